//! What is asked of aim: the gun, the target, and which shot is wanted.

use std::f64::consts::{PI, TAU};
use std::ops::RangeInclusive;

use super::descent::Lead;
use super::solution::Solution;
use crate::error::{Result, finite, finite_vector, non_negative, positive, require};
use crate::physics::{Field, State, Vector, shorter_way};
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

/// When a shot must be at the target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Goal {
    /// At any moment of its flight.
    Pass,
    /// After this many seconds.
    Fuse(f64),
    /// When it has stopped.
    Rest,
}

/// A gun and its target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aim {
    pub(super) muzzle: State,
    pub(super) speed: f64,
    pub(super) target: Vector,
    pub(super) target_velocity: Vector,
    pub(super) target_acceleration: Vector,
    pub(super) goal: Goal,
    pub(super) duration: f64,
    pub(super) trajectory: Trajectory,
    pub(super) hit_radius: Option<f64>,
    pub(super) angle: Option<f64>,
    pub(super) least_speed: bool,
    pub(super) nose_first: Option<bool>,
    pub(super) speed_range: Option<[f64; 2]>,
    pub(super) angle_range: Option<[f64; 2]>,
    /// In metres.
    pub(super) barrel_length: f64,
    /// In rad/s.
    pub(super) barrel_spin: f64,
    pub(super) last: Option<Lead>,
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
            target_acceleration: Vector::zeros(),
            goal: Goal::Pass,
            duration: 10.0,
            trajectory: Trajectory::default(),
            hit_radius: None,
            angle: None,
            least_speed: false,
            nose_first: None,
            speed_range: None,
            angle_range: None,
            barrel_length: 0.0,
            barrel_spin: 0.0,
            last: None,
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
        let launch = self.tip(angle).launched(speed, angle);
        if self.nose_first == Some(true) { launch.with_heading(angle) } else { launch }
    }

    /// The end of the barrel when it points along `angle`, with the muzzle's heading and spin.
    #[inline]
    pub(super) fn tip(&self, angle: f64) -> State {
        if self.barrel_length == 0.0 {
            return self.muzzle;
        }
        let barrel = self.muzzle.with_heading(angle).with_spin(self.barrel_spin);
        let State { position, velocity, .. } = barrel.anchor([self.barrel_length, 0.0]);
        State { position, velocity, ..self.muzzle }
    }

    /// Gives the gun a barrel that is `length` metres long, and pivots on the muzzle given to
    /// [`Self::new`]. The shot leaves from its tip, which [`Solution::launch`] holds.
    ///
    /// `spin` is how fast the gun turns as it fires, in rad/s anticlockwise. That carries the tip,
    /// and so the shot, sideways.
    pub fn with_barrel(self, length: f64, spin: f64) -> Result<Self> {
        let barrel_length = non_negative("the barrel's length", length)?;
        Ok(Self { barrel_length, barrel_spin: finite("the barrel's spin", spin)?, ..self })
    }

    /// Limits the barrel to these angles, in radians anticlockwise from +x. For a gun on a body
    /// that turns, add the body's heading to both ends.
    pub fn with_angle_range(self, angles: RangeInclusive<f64>) -> Result<Self> {
        let least = finite("the least angle", *angles.start())?;
        let greatest = finite("the greatest angle", *angles.end())?;
        require(greatest >= least, "the greatest angle", greatest, "at least the least angle")?;
        let whole_turns = least - shorter_way(least);
        let range = [least - whole_turns, greatest - whole_turns];
        Ok(Self { angle_range: (greatest - least < TAU).then_some(range), ..self })
    }

    /// The least and the greatest angle to search. With no limits they start straight down, where
    /// hits are rarest.
    pub(super) fn angles(&self) -> [f64; 2] {
        self.angle_range.unwrap_or([-PI / 2.0, 1.5 * PI])
    }

    /// The angle within the barrel's limits that is nearest in direction to `angle`.
    pub(super) fn limited(&self, angle: f64) -> f64 {
        let Some([least, greatest]) = self.angle_range else { return angle };
        let middle = (least + greatest) / 2.0;
        let is_within_half_turn = (angle - middle).abs() <= PI;
        let near = if is_within_half_turn { angle } else { middle + shorter_way(angle - middle) };
        near.clamp(least, greatest)
    }

    /// Whether the barrel can point along `angle`, to within the rounding of whole turns.
    pub(super) fn allows(&self, angle: f64) -> bool {
        shorter_way(self.limited(angle) - angle).abs() < 1e-12
    }

    /// Makes the target move at this velocity, in m/s, from the moment of the shot.
    pub fn with_target_velocity(self, velocity: impl Into<[f64; 2]>) -> Result<Self> {
        Ok(Self { target_velocity: finite_vector("target_velocity", velocity)?, ..self })
    }

    /// Makes the target accelerate steadily, in m/s², as one that falls does. For any other
    /// motion, give a [`TargetPath`](crate::TargetPath).
    pub fn with_target_acceleration(self, acceleration: impl Into<[f64; 2]>) -> Result<Self> {
        let target_acceleration = finite_vector("target_acceleration", acceleration)?;
        Ok(Self { target_acceleration, ..self })
    }

    /// Asks for a shot that is at the target when a fuse of so many `seconds` ends, to the nearest
    /// tick. Aim then solves for the angle and the speed together, and the fuse takes the place of
    /// the duration.
    #[doc(alias = "at_time")]
    pub fn with_fuse(self, seconds: f64) -> Result<Self> {
        Ok(Self { goal: Goal::Fuse(positive("fuse", seconds)?), ..self })
    }

    /// Asks for a shot that comes to rest at the target within the duration, as a putt does. Aim
    /// then solves for the angle and the speed together, and allows any number of bounces.
    #[must_use]
    #[doc(alias = "at_rest")]
    pub fn with_rest(self) -> Self {
        Self { goal: Goal::Rest, ..self }
    }

    /// Starts from an earlier answer, which makes it cheap to follow a moving target. While a shot
    /// near that one hits you get it, even if a new search would find another way.
    #[must_use]
    #[doc(alias = "warm_start")]
    pub fn starting_from(self, last: &Solution) -> Self {
        Self { last: Some(last.lead).filter(|_| last.hits), ..self }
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
    /// This also bounds [`Self::with_angle`], [`Self::with_least_speed`], [`Self::with_fuse`] and
    /// [`Self::with_rest`].
    pub fn with_speed_range(self, speeds: RangeInclusive<f64>) -> Result<Self> {
        let slowest = non_negative("the slowest speed", *speeds.start())?;
        let fastest = positive("the fastest speed", *speeds.end())?;
        require(fastest >= slowest, "the fastest speed", fastest, "at least the slowest")?;
        Ok(Self { speed_range: Some([slowest, fastest]), ..self })
    }

    /// Whether aim may choose the speed.
    pub(super) fn finds_speed(&self) -> bool {
        let is_asked = self.angle.is_some() || self.least_speed || self.speed_range.is_some();
        is_asked || self.goal != Goal::Pass
    }

    /// The gun's own speed, or the nearest that its range allows.
    pub(super) fn preferred_speed(&self) -> f64 {
        self.speed_range.map_or(self.speed, |[slowest, fastest]| self.speed.clamp(slowest, fastest))
    }

    /// The widest miss that is a hit with no caveat, in metres.
    pub(super) fn tolerance(&self) -> f64 {
        self.hit_radius.unwrap_or(HIT)
    }

    /// Where the target is after `time` seconds, unless it has a path.
    #[inline(always)]
    pub(crate) fn target_at(&self, time: f64) -> Vector {
        self.target + (self.target_velocity + self.target_acceleration * (time / 2.0)) * time
    }
}
