//! How to hit a target, solved for the integrator and tick rate that will fly the shot.
//!
//! A [`problem`] is a gun, a target and a kind of shot. With one unknown, the angle or the speed,
//! one [`search`] runs over it.
//!
//! - In free flight the search is a [`scan`], which [refines](refine) each candidate on the exact
//!   path. Under uniform forces a cheap [`survey`] goes first, and seldom leaves anything to scan.
//! - In a [`level`], it judges forecasts from any engine's [`ShotForecaster`], and can stop between
//!   any two. A fuse or a resting point has two unknowns, and is always solved this way.
//!
//! Both find a least speed with [`slowest`], and follow a moving target with a [`descent`]. A shot
//! counts as a hit only once it has been flown.

mod cell;
mod closest;
mod descent;
mod escape;
mod fan;
mod findings;
mod forecaster;
mod free;
mod free_flight;
mod level;
mod problem;
mod ray;
mod refine;
mod run_up;
mod scan;
mod search;
mod settings;
mod slowest;
mod solution;
mod survey;
mod target_path;
mod trial;

use findings::Wanted;
pub use forecaster::{ShotForecaster, clear_of_shooter};
use free_flight::FreeFlight;
pub use level::{AimProgress, AimSearch};
use problem::Problem;
use settings::Goal;
pub use settings::{Aim, Trajectory};
pub use solution::{LevelSolution, Solution};
pub use target_path::TargetPath;

use crate::error::Result;
use crate::physics::Field;
use crate::predict::Predictor;

impl<F: Clone + Into<Field>> Predictor<F> {
    /// The shot that hits the target, or else the closest possible one.
    ///
    /// A shot that lands first does not hit; but a target that starts below the body's ground
    /// lowers the ground to its own height.
    ///
    /// ```
    /// use dragline::{Aim, Body, Drag, Predictor, State, Trajectory, World};
    ///
    /// let shell = Body::new(1.0)?.with_drag(Drag::quadratic(0.006)?);
    /// let predictor = Predictor::new(&World::default(), &shell);
    /// let aim = Aim::new(State::default(), 50.0, [60.0, 5.0])?.with_target_velocity([-2.0, 0.0])?;
    ///
    /// let low = predictor.aim(&aim)?;
    /// let high = predictor.aim(&aim.with_trajectory(Trajectory::High))?;
    /// assert!(low.hits && high.hits && low.miss < 0.001 && low.time < high.time);
    /// # Ok::<(), dragline::Error>(())
    /// ```
    pub fn aim(&self, aim: &Aim) -> Result<Solution> {
        Ok(self.solutions(aim, None, Wanted::of(aim))?.swap_remove(0))
    }

    /// [`Self::aim`], at a target that follows `path`.
    pub fn aim_along(&self, aim: &Aim, path: &TargetPath) -> Result<Solution> {
        Ok(self.solutions(aim, Some(path), Wanted::of(aim))?.swap_remove(0))
    }

    /// Every shot that hits, earliest first; none if the target is out of reach. Under gravity and
    /// drag there are seldom more than two, but a path that loops or orbits can give many.
    ///
    /// At a [fixed angle](Aim::with_angle) there is one for each speed that hits, slowest first.
    /// For a [fuse](Aim::with_fuse) or a [resting point](Aim::with_rest) there is one at most.
    pub fn aim_all(&self, aim: &Aim) -> Result<Vec<Solution>> {
        let mut solutions = self.solutions(aim, None, Wanted::All)?;
        solutions.retain(|solution| solution.hits);
        Ok(solutions)
    }

    /// Aims through the level that `forecaster` sees, with up to `bounces` bounces on the way; 0
    /// asks for a clear shot. This predictor must be for the same shot in free flight.
    ///
    /// It is for an engine of your own: the [bridge](crate::rapier_0_36::Bridge::aim_through) and a
    /// [simulation](crate::Simulation::aim_through) each call it for you.
    pub fn aim_through<L: ShotForecaster>(
        &self,
        forecaster: &mut L,
        aim: &Aim,
        bounces: u32,
    ) -> Result<LevelSolution<L::Thing>> {
        let predictor = self.general();
        let aim = aim.for_shot(&predictor);
        level::solve(forecaster, Problem::new(&predictor, &aim, None)?, bounces)
    }

    /// Does one budget's work on `search`, in the level that `forecaster` sees. Like
    /// [`Self::aim_through`], it is for an engine of your own.
    pub fn advance_aim<L: ShotForecaster>(
        &self,
        forecaster: &mut L,
        aim: &Aim,
        search: &mut AimSearch,
    ) -> Result<AimProgress<L::Thing>> {
        let predictor = self.general();
        search.advance(forecaster, &predictor, &aim.for_shot(&predictor))
    }

    /// The solutions in free flight that were `wanted`, or else the closest shot; never none.
    fn solutions(
        &self,
        aim: &Aim,
        path: Option<&TargetPath>,
        wanted: Wanted,
    ) -> Result<Vec<Solution>> {
        let predictor = self.general();
        let aim = aim.for_shot(&predictor);
        let problem = Problem::new(&predictor, &aim, path)?;
        if aim.goal != Goal::Pass {
            return Ok(vec![level::solve(&mut FreeFlight(problem), problem, 0)?.solution]);
        }
        match (wanted != Wanted::All).then(|| free::follow(&problem)).flatten() {
            Some(followed) => Ok(vec![followed]),
            None => free::solve(&problem, wanted),
        }
    }
}
