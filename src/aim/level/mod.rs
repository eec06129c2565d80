//! Aim that sees the level: clear shots, bank shots, fuses and resting points.
//!
//! A [`plan`] says what to try, starting with the answers of free flight. Each attempt is a
//! [`task`]: a [`sweep`] over one unknown, or a [`scatter`] over two. A [`run`] takes them a flight
//! at a time, so that an [`AimSearch`] can stop wherever its budget ends.

mod gun;
mod plan;
mod run;
#[cfg(feature = "serde")]
mod save;
mod scatter;
mod sweep;
mod task;
mod trial;

use run::Run;

use super::descent::Lead;
use super::forecaster::ShotForecaster;
use super::problem::Problem;
use super::settings::Aim;
use super::solution::{LevelSolution, Solution};
use super::target_path::TargetPath;
use crate::error::Result;
use crate::physics::Field;
use crate::predict::Predictor;

/// The work in one call, unless the game says otherwise: about two ordinary forecasts.
const DEFAULT_BUDGET: u32 = 600;

/// An aim that is worked out a little in each frame.
///
/// Give it to the [bridge](crate::rapier_0_36::Bridge::advance_aim) or a
/// [simulation](crate::Simulation::advance_aim) once a frame, with the aim as it is then. Once it
/// is done, the next call starts a new search from that answer, so a turret can keep one for good.
///
/// It counts work and not time, so a replay repeats it exactly. For rollback, clone it or save it
/// with the `serde` feature.
///
/// ```
/// use dragline::{Aim, AimProgress, AimSearch, Body, Simulation, Solid, State, Wall, World};
///
/// let mut level = Simulation::new(World::default());
/// level.set_walls([Wall::new([15.0, 0.0], [15.0, 9.0])?]);
/// let shell = Body::new(1.0)?.with_solid(Solid::shot(0.1)?);
/// let aim = Aim::new(State::default(), 20.0, [30.0, 0.0])?;
///
/// let mut search = AimSearch::new(0);
/// let answer = loop {
///     match level.advance_aim(&shell, &[], None, &aim, &mut search)? {
///         AimProgress::Searching(_) => level.step()?,
///         AimProgress::Done(answer) => break answer,
///     }
/// };
/// assert!(answer.solution.hits);
/// # Ok::<(), dragline::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct AimSearch {
    bounces: u32,
    budget: u32,
    path: Option<TargetPath>,
    run: Option<Box<Run>>,
    /// The latest answer, if it was a hit.
    last: Option<Lead>,
}

/// How far an [`AimSearch`] has got. `T` names a thing in the level.
#[derive(Clone, Debug, PartialEq)]
#[allow(clippy::large_enum_variant, reason = "one is returned in a frame, and none is stored")]
pub enum AimProgress<T> {
    /// It needs more calls. This is the best shot so far, for a barrel to turn toward. It is never
    /// called a hit, and its miss is only an estimate.
    Searching(Solution),
    /// This is the answer. It was flown in this very call, in the level as it is now.
    Done(LevelSolution<T>),
}

impl<T> AimProgress<T> {
    /// The answer, or the best shot so far.
    pub fn solution(&self) -> &Solution {
        match self {
            Self::Searching(solution) | Self::Done(LevelSolution { solution, .. }) => solution,
        }
    }
}

impl AimSearch {
    /// A search for a shot with up to `bounces` bounces on the way; 0 asks for a clear shot.
    pub fn new(bounces: u32) -> Self {
        Self { bounces, budget: DEFAULT_BUDGET, path: None, run: None, last: None }
    }

    /// Sets the work in each call, in ticks of a forecast; 600 by default. A call makes at least one
    /// flight, and finishes the one in which its budget runs out.
    ///
    /// With `u32::MAX` there is no limit, and the first call gives the answer.
    #[must_use]
    pub fn with_budget(self, ticks: u32) -> Self {
        Self { budget: ticks, ..self }
    }

    /// Has the target follow `path`, from the moment of the shot; or, with none, move as the aim
    /// says. Give a new path in each frame, as the target goes on.
    pub fn set_target_path(&mut self, path: impl Into<Option<TargetPath>>) {
        self.path = path.into();
    }

    /// Where the target is at the moment of the shot.
    pub(crate) fn target_of(&self, aim: &Aim) -> crate::physics::Vector {
        self.path.as_ref().map_or(aim.target, |path| path.at(0.0))
    }

    pub(super) fn advance<L: ShotForecaster>(
        &mut self,
        forecaster: &mut L,
        predictor: &Predictor<Field>,
        aim: &Aim,
    ) -> Result<AimProgress<L::Thing>> {
        let aim = Aim { last: aim.last.or(self.last), ..*aim };
        let now = Problem::new(predictor, &aim, self.path.as_ref())?;
        let is_unlimited = self.budget == u32::MAX;
        let budget = if is_unlimited { u64::MAX } else { self.budget.max(1).into() };
        // After an error, the next call starts afresh.
        let mut run =
            self.run.take().unwrap_or_else(|| Run::new(&now, self.bounces, is_unlimited).into());
        let Some(answer) = run.advance(forecaster, now, budget)? else {
            let best = run.best(&now);
            self.run = Some(run);
            return Ok(AimProgress::Searching(best));
        };
        self.last = answer.solution.hits.then_some(answer.solution.lead);
        Ok(AimProgress::Done(answer))
    }
}

/// A whole search in one go.
pub(super) fn solve<L: ShotForecaster>(
    forecaster: &mut L,
    problem: Problem,
    bounces: u32,
) -> Result<LevelSolution<L::Thing>> {
    let mut run = Run::new(&problem, bounces, true);
    loop {
        if let Some(answer) = run.advance(forecaster, problem, u64::MAX)? {
            return Ok(answer);
        }
    }
}
