//! A moving point that a ship chases, and what the ship works out from watching it.

use super::goal::Goal;
use super::scales::REACTION_TIME;
use crate::error::{Result, finite_vector, non_negative};
use crate::physics::{State, Vector};

/// A moving point to follow or to intercept.
///
/// Hand the ship a fresh one whenever you have it, in every tick if you can. In between, the point
/// is taken to go on at its velocity. The ship works out its acceleration by itself.
///
/// ```
/// use dragline::{Intent, State, Target};
///
/// let leader = State::at([20.0, 5.0]).with_velocity([3.0, 0.0]);
/// let on_its_wing = Intent::Follow(Target::from(leader).offset_by([-2.0, 2.0]));
/// let into_it = Intent::Intercept(Target::from(leader).with_radius(0.5)?);
/// # Ok::<(), dragline::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Target {
    pub(super) position: Vector,
    pub(super) velocity: Vector,
    pub(super) radius: f64,
}

impl Target {
    /// At `position`, in metres, and moving at `velocity`, in m/s.
    pub fn new(position: impl Into<[f64; 2]>, velocity: impl Into<[f64; 2]>) -> Self {
        Self { position: position.into().into(), velocity: velocity.into().into(), radius: 0.0 }
    }

    /// The point that moves with this one, `offset` metres from it in world axes.
    #[must_use]
    pub fn offset_by(self, offset: impl Into<[f64; 2]>) -> Self {
        Self { position: self.position + Vector::from(offset.into()), ..self }
    }

    /// In metres.
    pub fn position(&self) -> [f64; 2] {
        self.position.into()
    }

    /// In m/s.
    pub fn velocity(&self) -> [f64; 2] {
        self.velocity.into()
    }

    validated_fields! {
        /// How near the ship's centre must come for an intercept to count as a hit, in metres:
        /// usually the two bodies' radii together. The ship's tolerance is added. 0 by default.
        radius, with_radius, non_negative;
    }

    pub(crate) fn state(self) -> State {
        State::at(self.position).with_velocity(self.velocity)
    }

    pub(super) fn checked(self) -> Result<Self> {
        finite_vector("target position", self.position)?;
        finite_vector("target velocity", self.velocity)?;
        Ok(self)
    }
}

/// A body's position and velocity.
impl From<State> for Target {
    fn from(state: State) -> Self {
        Self::new(state.position, state.velocity)
    }
}

/// What a ship remembers of the [`Target`]s that it has been handed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Tracker {
    latest: Option<Target>,
    /// Seconds from the latest sighting to the start of the coming tick.
    pub age: f64,
    /// Between the latest two sightings, in m/s².
    acceleration: Vector,
    /// How fast that changed, in m/s³.
    latest_jerk: Vector,
    /// As much of that as the sighting before agreed with. A sudden change is not carried on.
    jerk: Vector,
    /// Seconds between the latest two sightings.
    interval: f64,
}

impl Tracker {
    /// Takes `target` as true now.
    pub fn sight(&mut self, target: Target) {
        // A second sighting in one tick says nothing new about the acceleration.
        if let Some(latest) = self.latest.filter(|_| self.age > 0.0) {
            let acceleration = (target.velocity - latest.velocity) / self.age;
            let jerk = (acceleration - self.acceleration) / self.age;
            let agreed = jerk.dot(&self.latest_jerk) / jerk.norm_squared().max(f64::MIN_POSITIVE);
            self.jerk = jerk * if (0.5..2.0).contains(&agreed) { agreed.min(1.0) } else { 0.0 };
            (self.acceleration, self.latest_jerk, self.interval) = (acceleration, jerk, self.age);
        }
        (self.latest, self.age) = (Some(target), 0.0);
    }

    /// Whether `target` could be the same body as the latest, and not another or a teleport.
    pub fn continues_to(&self, target: &Target) -> bool {
        self.latest.is_some_and(|latest| {
            // Twice what the two speeds would cover allows for a bounce or a burst in between.
            let travel = 2.0 * (latest.velocity.norm() + target.velocity.norm()) * self.age;
            let rounding = 1e-5 * target.position.norm();
            (target.position - latest.position).norm() <= travel + rounding + target.radius
        })
    }

    /// Where the target is at the start of the coming tick.
    pub fn goal(&self) -> Goal {
        let latest = self.latest.unwrap_or_default();
        // An acceleration is trusted for a tenth of a second: long enough to bridge sightings that
        // come once a frame, and short enough to do no harm if they have stopped.
        let trusted = self.age.min(0.1);
        let gain = self.acceleration * trusted;
        // What was measured is the mean over the last interval; this is the mean over the next.
        let coming = self.acceleration + self.jerk * self.interval;
        Goal {
            position: latest.position
                + latest.velocity * self.age
                + gain * (self.age - trusted / 2.0),
            velocity: latest.velocity + gain,
            acceleration: if self.age > trusted { Vector::zeros() } else { coming },
            jerk: self.jerk,
        }
    }
}

/// The velocity of a `Goto` point that the game keeps moving.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Drift {
    point: Option<Vector>,
    /// Seconds since the point last moved.
    age: f64,
    /// Seconds between its last two moves, if they were part of one drift.
    interval: Option<f64>,
    velocity: Vector,
}

impl Drift {
    /// Moves further apart than this, in seconds, are separate orders. A game that thinks four
    /// times a second is inside it, and a player who clicks is not.
    const LONGEST_INTERVAL: f64 = 0.26;

    /// The goal for a tick of `dt` seconds in which the ship is sent to `point`. A move faster than
    /// `top_speed` is taken for a jump.
    pub fn goal(&mut self, point: Vector, top_speed: f64, dt: f64) -> Goal {
        let last = self.point.replace(point).unwrap_or(point);
        if last != point {
            let velocity = (point - last) / self.age;
            let is_drift = self.age <= Self::LONGEST_INTERVAL && velocity.norm() <= 2.0 * top_speed;
            // One move alone is a new order, so a drift starts with the second.
            self.velocity = if is_drift && self.interval.is_some() {
                self.velocity.lerp(&velocity, self.age / (self.age + REACTION_TIME))
            } else {
                Vector::zeros()
            };
            (self.interval, self.age) = (is_drift.then_some(self.age), 0.0);
        } else if self.interval.is_some_and(|interval| self.age > 2.0 * interval + dt) {
            (self.interval, self.velocity) = (None, Vector::zeros());
        }
        let position = point + self.velocity * self.age;
        self.age += dt;
        Goal { velocity: self.velocity, ..Goal::still(position) }
    }
}
