//! What the plugin tells the game.

use std::collections::HashSet;
use std::fmt;

use bevy::prelude::*;
use dragline::{Error, Warning};

/// A ship has done its order; see [`ShipStatus::has_arrived`](crate::ShipStatus::has_arrived).
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Arrived {
    /// The ship.
    pub entity: Entity,
}

/// Something is not as the game is likely to have meant. It is sent once, as it starts, and the
/// first of each kind is logged. It displays as a sentence that says what to do.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FlightWarning {
    /// The body or obstacle, unless it is about the whole world.
    pub entity: Option<Entity>,
    /// What is wrong.
    pub problem: Problem,
}

/// What a [`FlightWarning`] is about.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Problem {
    /// The body flies, but not well.
    Flight(Warning),
    /// A component or the environment cannot be used, and is left out.
    Refused(Error),
    /// The engine's timestep cannot give exact previews. Forces and ships still work.
    #[non_exhaustive]
    Timestep {
        /// The lines of code that fix it.
        remedy: &'static str,
    },
}

impl FlightWarning {
    pub(crate) fn refused(entity: Option<Entity>, error: Error) -> Self {
        Self { entity, problem: Problem::Refused(error) }
    }

    pub(crate) fn timestep(remedy: &'static str) -> Self {
        Self { entity: None, problem: Problem::Timestep { remedy } }
    }
}

impl fmt::Display for FlightWarning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(entity) = self.entity {
            write!(formatter, "entity {entity}: ")?;
        }
        match &self.problem {
            Problem::Flight(warning) => warning.fmt(formatter),
            Problem::Refused(error) => error.fmt(formatter),
            Problem::Timestep { remedy } => write!(
                formatter,
                "previews and aim cannot be exact under this timestep; to mend that:\n{remedy}"
            ),
        }
    }
}

/// Logs one warning of each kind, so that a thousand bullets with one mistake write one line.
pub(crate) fn log_first_of_each_kind(
    mut warnings: MessageReader<FlightWarning>,
    mut logged: Local<HashSet<String>>,
) {
    for warning in warnings.read() {
        let kind = match &warning.problem {
            Problem::Flight(warning) => warning.code().to_owned(),
            Problem::Refused(Error::OutOfRange { name, .. }) => (*name).to_owned(),
            Problem::Refused(error) => format!("{:?}", std::mem::discriminant(error)),
            Problem::Timestep { remedy } => (*remedy).to_owned(),
        };
        if logged.insert(kind) {
            warn!("{warning}");
        }
    }
}

/// Keeps a lasting error from being sent in every tick.
#[derive(Clone, Debug, Default)]
pub(crate) struct LatestError(Option<String>);

impl LatestError {
    pub fn note(
        &mut self,
        result: dragline::Result<()>,
        entity: Option<Entity>,
        warnings: &mut MessageWriter<FlightWarning>,
    ) {
        // Errors are compared by their text, since one that holds NaN is not equal to itself.
        let text = result.as_ref().err().map(Error::to_string);
        if let Some(error) = result.err().filter(|_| text != self.0) {
            warnings.write(FlightWarning::refused(entity, error));
        }
        self.0 = text;
    }

    pub fn is_some(&self) -> bool {
        self.0.is_some()
    }
}
