//! What is asked of aim: the gun, the target, and which shot is wanted.

use std::ops::RangeInclusive;

use crate::error::{Result, finite, finite_vector, non_negative, positive, require};
use crate::physics::{Field, State, Vector};
use crate::predict::Predictor;

/// A closer miss than this is a hit, unless the aim has a radius of its own; in metres. Near the
/// origin f32 can always do this well, and no player can see it.
pub(super) const HIT: f64 = 1e-3;

named_choice! {
    /// Which of the hits to aim for.
    Trajectory {
        /// The earliest: the direct shot.
        #[default]
        Low = "low",
        /// The latest, within the duration: the lob. Where there is only one hit you get that
        /// one, and [`Solution::arc`](crate::Solution::arc) says which it is.
        High = "high",
    }
}

/// A gun and its target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aim {
    pub(super) muzzle: State,
    pub(super) speed: f64,
    pub(super) target: Vector,
    pub(super) target_velocity: Vector,
    pub(super) duration: f64,
    pub(super) trajectory: Trajectory,
    pub(super) hit_radius: Option<f64>,
    pub(super) angle: Option<f64>,
    pub(super) least_speed: bool,
    pub(super) nose_first: Option<bool>,
    pub(super) speed_range: Option<[f64; 2]>,
}

impl Aim {
    /// A shot at `speed` m/s from `muzzle`, whose velocity is added to it, at a `target` at rest.
    /// The shot leaves with the muzzle's spin, and with its heading unless it is launched
    /// [nose first](Self::with_nose_first).
    pub fn new(muzzle: State, speed: f64, target: impl Into<[f64; 2]>) -> Result<Self> {
        Ok(Self {
            muzzle: muzzle.checked()?,
            speed: positive("speed", speed)?,
            target: finite_vector("target", target)?,
            target_velocity: Vector::zeros(),
            duration: 10.0,
            trajectory: Trajectory::default(),
            hit_radius: None,
            angle: None,
            least_speed: false,
            nose_first: None,
            speed_range: None,
        })
    }

    /// Says whether the shot leaves pointing along the barrel, or with the muzzle's heading. By
    /// default it points along the barrel if it has fins, or is longer along its nose than across.
    #[must_use]
    pub fn with_nose_first(self, nose_first: bool) -> Self {
        Self { nose_first: Some(nose_first), ..self }
    }

    /// This aim, with the choice of heading made for the shot that `predictor` flies.
    pub(super) fn for_shot(&self, predictor: &Predictor<Field>) -> Self {
        let has_nose = predictor.is_elongated || predictor.field.fins.is_some();
        self.with_nose_first(self.nose_first.unwrap_or(has_nose))
    }

    /// How a shot at `speed` and `angle` leaves the muzzle.
    #[inline]
    pub(super) fn launch(&self, speed: f64, angle: f64) -> State {
        let launch = self.muzzle.launched(speed, angle);
        if self.nose_first == Some(true) { launch.with_heading(angle) } else { launch }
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

    /// Sets what counts as a hit: the shot's centre passes within `radius` of the target's. For two
    /// discs that is the sum of their radii. Aim still goes for the centre wherever it can.
    ///
    /// Without this, a hit is within 0.001 units, or as near as f32 allows.
    pub fn with_hit_radius(self, radius: f64) -> Result<Self> {
        Ok(Self { hit_radius: Some(positive("hit_radius", radius)?), ..self })
    }

    /// Fixes the barrel at `angle` radians, and solves for the speed. If several speeds hit, you
    /// get the gun's own if it is one of them, and otherwise the slowest.
    pub fn with_angle(self, angle: f64) -> Result<Self> {
        Ok(Self { angle: Some(finite("angle", angle)?), ..self })
    }

    /// Solves for the slowest shot that hits, in place of one at the gun's speed.
    #[must_use]
    pub fn with_least_speed(self) -> Self {
        Self { least_speed: true, ..self }
    }

    /// Lets the gun fire at any of these speeds, in m/s, and at no other. Its own speed, or the
    /// nearest in the range, is tried first; if that cannot hit, you get the slowest that can.
    ///
    /// This also bounds [`Self::with_angle`] and [`Self::with_least_speed`].
    pub fn with_speed_range(self, speeds: RangeInclusive<f64>) -> Result<Self> {
        let slowest = non_negative("the slowest speed", *speeds.start())?;
        let fastest = positive("the fastest speed", *speeds.end())?;
        require(fastest >= slowest, "the fastest speed", fastest, "at least the slowest")?;
        Ok(Self { speed_range: Some([slowest, fastest]), ..self })
    }

    /// The same aim for a gun that turns freely and has this one speed.
    pub(super) fn at_speed(&self, speed: f64) -> Self {
        Self { speed, angle: None, least_speed: false, speed_range: None, ..*self }
    }

    /// The gun's own speed, or the nearest that its range allows.
    pub(super) fn preferred_speed(&self) -> f64 {
        self.speed_range.map_or(self.speed, |[slowest, fastest]| self.speed.clamp(slowest, fastest))
    }

    /// The widest miss that is a hit with no caveat, in metres.
    pub(super) fn tolerance(&self) -> f64 {
        self.hit_radius.unwrap_or(HIT)
    }

    #[inline(always)]
    pub(crate) fn target_at(&self, time: f64) -> Vector {
        self.target + self.target_velocity * time
    }
}
