//! What all of a game's bodies share: the wind, the attractors, the coupling and the time.

use crate::control::{Obstacles, Surroundings};
use crate::error::{Error, Result, finite_vector};
use crate::physics::{Attractor, Clock, Field, FieldAt, Integrator, Vector, WindField, shared};

/// A step shorter than this counts as paused in predictions, in seconds. It is a world's limit of
/// 100,000 Hz, less f32's rounding.
pub(super) const SHORTEST_STEP: f64 = 0.999e-5;
/// How many equal steps in a row make a steady one. Easing into a pause can repeat a value once.
const STEADY_RUN: u32 = 3;

/// The wind, the attractors, the coupling and the time, which all of a game's bodies share.
#[derive(Clone, Debug, Default)]
pub struct Environment {
    pub(crate) wind: Vector,
    /// The attractors and the wind field.
    pub(crate) field: Field,
    /// A function cannot be saved, so this shows that a restored wind field is missing.
    pub(crate) has_wind_field: bool,
    pub(crate) obstacles: Obstacles,
    pub(crate) integrator: Integrator,
    pub(crate) clock: Clock,
    /// The latest step that was not zero, and how many in a row were that long.
    pub(crate) latest: (f64, u32),
    /// What a paused game is expected to go on with, in seconds.
    pub(crate) steady: Option<f64>,
}

impl Environment {
    /// Still air. Each force is worked out once in a step, and held through it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Still air, with the corrected coupling: free flight is accurate to f32's rounding, and
    /// stable however stiff the drag is.
    pub fn corrected() -> Self {
        Self { integrator: Integrator::RapierCorrected, ..Self::default() }
    }

    /// Sets the velocity of the air, or of the water, in m/s.
    pub fn set_wind(&mut self, wind: impl Into<[f64; 2]>) -> Result<()> {
        self.wind = finite_vector("wind", wind)?;
        Ok(())
    }

    /// Adds a wind that varies with place and time to the steady one, or takes it away.
    pub fn set_wind_field(&mut self, wind: impl Into<Option<WindField>>) {
        self.field.wind = wind.into();
        self.has_wind_field = self.field.wind.is_some();
    }

    #[inline]
    pub(crate) fn check_wind(&self) -> Result<()> {
        let is_missing = self.has_wind_field && self.field.wind.is_none();
        if is_missing { Err(Error::WindNotRestored) } else { Ok(()) }
    }

    /// The field that all bodies share in the coming step.
    #[inline]
    pub(crate) fn field(&self) -> FieldAt<'_> {
        self.field.at(self.time())
    }

    /// Replaces the attractors, which pull every attached body.
    pub fn set_attractors(&mut self, attractors: impl IntoIterator<Item = Attractor>) {
        self.field.attractors = shared(&Vec::from_iter(attractors));
    }

    /// Replaces what ships [with avoidance](crate::Ship::with_avoidance) steer round.
    pub fn set_obstacles(&mut self, obstacles: Obstacles) {
        self.obstacles = obstacles;
    }

    #[inline]
    pub(super) fn surroundings(&self, gravity: Vector) -> Surroundings<'_> {
        Surroundings { obstacles: &self.obstacles, gravity, wind: self.wind, field: self.field() }
    }

    /// The sum of the steps so far, in seconds: the time that a custom force is given.
    #[inline]
    pub fn time(&self) -> f64 {
        self.clock.time()
    }

    /// Counts a step of `dt` seconds. Call it once for each of the engine's steps, after it.
    pub fn advance(&mut self, dt: f64) {
        if !dt.is_normal() || dt < 0.0 {
            return;
        }
        self.advance_by(dt, 1);
        let run = match self.latest {
            (_, 0) => STEADY_RUN,
            (latest, run) if latest == dt => run.saturating_add(1),
            _ => 1,
        };
        self.latest = (dt, run);
        if run >= STEADY_RUN && dt >= SHORTEST_STEP {
            self.steady = Some(dt);
        }
    }

    /// Counts `steps` steps of `dt` seconds, for the time alone.
    pub(crate) fn advance_by(&mut self, dt: f64, steps: u64) {
        self.clock = self.clock.at_rate(1.0 / dt);
        self.clock.ticks += steps;
    }

    /// Whether the latest two steps differed.
    pub(super) fn step_varies(&self) -> bool {
        self.latest.1 == 1
    }

    /// The step to predict with, given the engine's. A paused game is expected to go on with its
    /// last steady one, or with 1/60 s if it has had none.
    pub(crate) fn predicted_step(&self, dt: f64) -> f64 {
        if dt >= SHORTEST_STEP { dt } else { self.steady.unwrap_or(f64::from(1.0_f32 / 60.0)) }
    }

    /// Whether it changes the flight even of a body whose attachment is empty.
    pub(crate) fn acts_on_all(&self) -> bool {
        self.integrator != Integrator::Rapier || self.field.attractors.is_some()
    }
}
