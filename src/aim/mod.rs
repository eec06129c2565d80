//! How to hit a target, solved for the integrator and tick rate that will fly the shot.
//!
//! A [`problem`] has one unknown, the angle or the speed, and one [`search`] runs over it.
//!
//! - In free flight the search is a [`scan`], which [refines](refine) each candidate on the exact
//!   path. Under uniform forces a cheap [`survey`] goes first, and seldom leaves anything to scan.
//! - In a [`level`], it judges forecasts from any engine's [`ShotForecaster`].
//!
//! Both find a least speed with [`slowest`]. A shot counts as a hit only once it has been flown.

mod cell;
mod closest;
mod escape;
mod fan;
mod findings;
mod forecaster;
mod free;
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
mod trial;

use findings::Wanted;
pub use forecaster::{ForecastBuilder, ShotForecaster};
pub use settings::{Aim, Trajectory};
pub use solution::{LevelSolution, Solution};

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
        let low = aim.trajectory == Trajectory::Low;
        let wanted = if low { Wanted::Earliest } else { Wanted::Latest };
        Ok(free::solve(&self.general(), aim, wanted)?.swap_remove(0))
    }

    /// Every shot that hits, earliest first; none if the target is out of reach. Under gravity and
    /// drag there are seldom more than two, but a path that loops or orbits can give many.
    ///
    /// At a [fixed angle](Aim::with_angle) there is one for each speed that hits, slowest first.
    pub fn aim_all(&self, aim: &Aim) -> Result<Vec<Solution>> {
        let mut solutions = free::solve(&self.general(), aim, Wanted::All)?;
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
        level::solve(forecaster, &self.general(), aim, bounces)
    }
}
