//! How to hit a target, solved for the integrator and tick rate that will fly the shot.
//!
//! A fan of trial shots shows roughly where the hits are ([`survey`]). Each is then refined on the
//! exact path, and counts only once that path has been flown and has hit ([`search`]).

mod search;
mod survey;
mod trial;

use crate::error::{Result, finite_vector, positive};
use crate::physics::{State, Vector};
use crate::predict::{Caveat, Predictor};

named_choice! {
    /// Which of the hits to aim for.
    Trajectory {
        /// The earliest.
        #[default]
        Low = "low",
        /// The latest, within the duration. Where there is only one hit, it is both.
        High = "high",
    }
}

/// A gun and its target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aim {
    muzzle: State,
    speed: f64,
    target: Vector,
    target_velocity: Vector,
    duration: f64,
    trajectory: Trajectory,
}

impl Aim {
    /// A shot at `speed` m/s from `muzzle`, whose velocity is added to it, at a `target` at rest.
    pub fn new(muzzle: State, speed: f64, target: impl Into<[f64; 2]>) -> Result<Self> {
        Ok(Self {
            muzzle: muzzle.checked()?,
            speed: positive("speed", speed)?,
            target: finite_vector("target", target)?,
            target_velocity: Vector::zeros(),
            duration: 10.0,
            trajectory: Trajectory::default(),
        })
    }

    /// Makes the target move at a constant velocity, in m/s, from the moment of the shot.
    pub fn with_target_velocity(self, velocity: impl Into<[f64; 2]>) -> Result<Self> {
        Ok(Self { target_velocity: finite_vector("target_velocity", velocity)?, ..self })
    }

    validated_fields! {
        /// The longest flight to consider, in seconds; 10 by default.
        duration, with_duration, positive;
    }

    settings! {
        /// The low arc, by default, or the high one.
        trajectory, with_trajectory: Trajectory;
    }

    fn launch(&self, angle: f64) -> State {
        self.muzzle.launched(self.speed, angle)
    }

    fn target_at(&self, time: f64) -> Vector {
        self.target + self.target_velocity * time
    }
}

/// A shot that hits, or the one that comes closest.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// Whether it hits: [`Self::miss`] is under a millimetre, or, for Rapier, the paths at
    /// neighbouring angles pass either side of the target with only f32's rounding between them.
    pub hits: bool,
    /// Of the barrel, in radians, from -π to π.
    pub angle: f64,
    /// The velocity to give the shot, with the muzzle's own included, in m/s.
    pub velocity: [f64; 2],
    /// Of the closest approach, in seconds.
    pub time: f64,
    /// The closest approach in metres, along straight lines between ticks.
    pub miss: f64,
    /// What to know about the path. Only a game's own world has any.
    pub caveats: Vec<Caveat>,
}

impl Predictor {
    /// The launch angle that hits the target, or else the closest possible shot.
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
        let problem = trial::AimProblem::new(self, aim)?;
        let (pass, hits) = search::best(&problem);
        Ok(Solution {
            hits,
            angle: pass.angle,
            velocity: aim.launch(pass.angle).velocity(),
            time: pass.time,
            miss: pass.miss,
            caveats: problem.caveats(&pass),
        })
    }
}
