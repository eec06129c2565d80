//! The forces that own a list or a function, and so cannot be part of a `Copy` body.

use std::cell::Cell;
use std::sync::Arc;

use super::{Attractor, CustomForce, Fin, Load, State, Vector, WindField};
use crate::error::Error;

/// The attractors, wind field, fins and custom force that a [`Predictor`](crate::Predictor) allows
/// for.
#[derive(Clone, Debug, Default)]
pub struct Field {
    pub(crate) attractors: Option<Arc<[Attractor]>>,
    pub(crate) wind: Option<WindField>,
    pub(crate) fins: Option<Arc<[Fin]>>,
    pub(crate) custom: Option<CustomForce>,
}

/// The empty field, which is a plain `Predictor`'s.
impl From<()> for Field {
    fn from((): ()) -> Self {
        Self::default()
    }
}

/// A list that is cheap to clone, and needs no allocation when it is empty.
pub(crate) fn shared<T: Copy>(items: &[T]) -> Option<Arc<[T]>> {
    (!items.is_empty()).then(|| items.into())
}

impl Field {
    #[inline]
    pub(crate) fn attractors(&self) -> &[Attractor] {
        self.attractors.as_deref().unwrap_or_default()
    }

    pub(crate) fn is_empty(&self) -> bool {
        matches!(self, Self { attractors: None, wind: None, fins: None, custom: None })
    }

    #[inline]
    pub(crate) fn at(&self, time: f64) -> FieldAt<'_> {
        let (attractors, wind) = (self.attractors(), self.wind.as_ref().map(|wind| &*wind.0 as _));
        let shared = FieldAt { attractors, wind, time, ..FieldAt::default() };
        shared.on(self.fins.as_deref().unwrap_or_default(), self.custom.as_ref())
    }
}

/// A field during the tick that starts at `time`. The default is empty.
#[derive(Clone, Copy, Default)]
pub(crate) struct FieldAt<'a> {
    pub attractors: &'a [Attractor],
    pub wind: Option<&'a dyn Fn(Vector, f64) -> Vector>,
    pub fins: &'a [Fin],
    pub custom: Option<BorrowedForce<'a>>,
    pub time: f64,
}

type BorrowedForce<'a> = &'a dyn Fn(&State, f64) -> Load;

impl<'a> FieldAt<'a> {
    /// The part that all bodies share, with what belongs to one body.
    #[inline]
    pub fn on(self, fins: &'a [Fin], custom: Option<&'a CustomForce>) -> Self {
        Self { fins, custom: custom.map(|custom| &*custom.0 as _), ..self }
    }

    /// Runs `tick` from `start` in this field. Returns an error if one of the game's functions
    /// gave a value that is not finite, or too large for f32, for a bounded state.
    pub fn fault_in(&self, start: &State, tick: impl FnOnce(FieldAt)) -> Option<Error> {
        if self.wind.is_none() && self.custom.is_none() {
            return None;
        }
        let (time, position, fault) = (self.time, start.position(), Cell::new(None));
        let watch = |is_bounded: bool, parts: [f64; 3], error: Error| {
            let is_finite = parts.iter().all(|&part| (part as f32).is_finite());
            fault.set(fault.take().or((is_bounded && !is_finite).then_some(error)));
        };
        let wind = self.wind.map(|wind| {
            move |place: Vector, now: f64| {
                let wind = wind(place, now);
                let error = Error::WindNotFinite { time, position };
                watch(State::at(place).is_bounded(), [wind.x, wind.y, 0.0], error);
                wind
            }
        });
        let custom = self.custom.map(|custom| {
            move |state: &State, now: f64| {
                let load @ Load { force, torque } = custom(state, now);
                let error = Error::ForceNotFinite { time, position };
                watch(state.is_bounded(), [force.x, force.y, torque], error);
                load
            }
        });
        let (wind, custom) = (wind.as_ref().map(|it| it as _), custom.as_ref().map(|it| it as _));
        tick(FieldAt { wind, custom, ..*self });
        fault.take()
    }
}
