//! How to hit a target, solved for the integrator and tick rate that will fly the shot.
//!
//! Many trial shots show roughly where the hits are: a quick [`survey`] where the forces are
//! uniform, and a thorough [`scan`] where paths can curve back, or where the speed is the unknown.
//! Each candidate is then [refined](refine) on the exact path, and counts only once that path has
//! been flown and has hit. [`search`] runs those steps, and [`speed`] chooses among speeds.

mod cell;
mod closest;
mod escape;
mod forecaster;
mod leap;
mod level;
mod problem;
mod ray;
mod refine;
mod run_up;
mod scan;
mod search;
mod settings;
mod speed;
mod survey;
mod trial;

pub use forecaster::{ForecastBuilder, ShotForecaster};
pub use level::LevelSolution;
use search::Wanted;
pub use settings::{Aim, Trajectory};

use crate::caveat::Caveat;
use crate::error::Result;
use crate::physics::Field;
use crate::predict::Predictor;

/// A shot that hits, or the one that comes closest.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// Whether it hits: [`Self::miss`] is within the aim's [radius](Aim::with_hit_radius).
    ///
    /// With no radius set, the miss is under a millimetre; or, for Rapier, neighbouring shots pass
    /// either side of the target with only f32's rounding between them, and a caveat says so.
    pub hits: bool,
    /// Of the barrel, in radians, from -π to π.
    pub angle: f64,
    /// Along the barrel, in m/s.
    pub speed: f64,
    /// The velocity to give the shot, with the muzzle's own included, in m/s.
    pub velocity: [f64; 2],
    /// Of the closest approach, in seconds.
    pub time: f64,
    /// The closest approach in metres, along straight lines between ticks.
    pub miss: f64,
    /// Which arc this is: `Low` for the direct shot, `High` for a lob or any later hit. It is not
    /// the one asked for if that one cannot hit, as when the lob outlasts [`Aim::duration`].
    /// At the edge of range and beyond it the arcs are one, and this is the one asked for.
    pub arc: Trajectory,
    /// How many times it bounces on the way; none in free flight.
    pub bounces: u32,
    /// What to know about the shot.
    pub caveats: Vec<Caveat>,
}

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
        Ok(speed::solve(&self.general(), aim, wanted)?.swap_remove(0))
    }

    /// Every shot that hits, earliest first; none if the target is out of reach. Under gravity and
    /// drag there are seldom more than two, but a path that loops or orbits can give many.
    ///
    /// At a [fixed angle](Aim::with_angle) there is one for each speed that hits, slowest first.
    pub fn aim_all(&self, aim: &Aim) -> Result<Vec<Solution>> {
        let mut solutions = speed::solve(&self.general(), aim, Wanted::All)?;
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
