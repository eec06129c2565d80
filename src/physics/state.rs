//! Where a body is, and the two events that a flight reports.

use super::{Vector, from_body, left_of, squared_length, unit};
use crate::error::{Result, finite, finite_vector};

/// A speed or spin past this has diverged. No valid figure comes near it, and its square fits f32.
const RUNAWAY_SPEED: f64 = 1e15;

/// Position, velocity, heading and spin. The default is at rest on the origin, facing +x.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct State {
    pub(crate) position: Vector,
    pub(crate) velocity: Vector,
    pub(crate) heading: f64,
    pub(crate) spin: f64,
}

impl State {
    /// At rest at `position`, facing +x.
    pub fn at(position: impl Into<[f64; 2]>) -> Self {
        Self { position: position.into().into(), ..Self::default() }
    }

    /// Sets [`Self::velocity`].
    #[must_use]
    pub fn with_velocity(self, velocity: impl Into<[f64; 2]>) -> Self {
        Self { velocity: velocity.into().into(), ..self }
    }

    /// Adds `speed` m/s at `angle` radians to the velocity, as a gun does to its shot.
    #[must_use]
    pub fn launched(self, speed: f64, angle: f64) -> Self {
        Self { velocity: self.velocity + unit(angle) * speed, ..self }
    }

    /// In metres.
    #[inline]
    pub fn position(&self) -> [f64; 2] {
        self.position.into()
    }

    /// In m/s.
    #[inline]
    pub fn velocity(&self) -> [f64; 2] {
        self.velocity.into()
    }

    /// The size of the velocity, in m/s.
    pub fn speed(&self) -> f64 {
        self.velocity.norm()
    }

    settings! {
        /// Where the nose points, in radians anticlockwise from +x. It may hold whole turns.
        heading, with_heading: f64;
        /// In rad/s, anticlockwise.
        spin, with_spin: f64;
    }

    /// The distance between two states' positions, in metres.
    pub fn distance_to(&self, other: &Self) -> f64 {
        (self.position - other.position).norm()
    }

    /// The state of a point fixed to the body, given as `[forward, left]` in metres. Its velocity
    /// includes the spin, so a shot launched from it inherits both.
    #[must_use]
    pub fn anchor(self, offset: impl Into<[f64; 2]>) -> Self {
        let arm = from_body(offset.into().into(), unit(self.heading));
        Self {
            position: self.position + arm,
            velocity: self.velocity + left_of(arm) * self.spin,
            ..self
        }
    }

    /// Refuses NaN, and figures past the limit of ±1e12. Calls that take a state do this too.
    pub fn checked(self) -> Result<Self> {
        finite_vector("position", self.position)?;
        finite_vector("velocity", self.velocity)?;
        finite("heading", self.heading)?;
        finite("spin", self.spin)?;
        Ok(self)
    }

    /// False once the motion has diverged, NaN included. It has no branches, so it vectorises.
    #[inline(always)]
    pub(crate) fn is_bounded(&self) -> bool {
        (squared_length(self.velocity) < RUNAWAY_SPEED * RUNAWAY_SPEED)
            & (squared_length(self.position) < f64::MAX)
            & (self.spin.abs() < RUNAWAY_SPEED)
    }

    /// What a step returns when it cannot be taken.
    pub(crate) fn diverged() -> Self {
        Self::default().with_velocity([f64::NAN; 2])
    }
}

/// Where a body came down through its ground level, located inside the tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Landing {
    /// In seconds.
    pub time: f64,
    /// In metres.
    pub position: [f64; 2],
    /// Just before it stopped, in m/s.
    pub velocity: [f64; 2],
}

/// The highest point at which a body turned from rising to falling, located inside the tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Apex {
    /// In seconds.
    pub time: f64,
    /// In metres.
    pub position: [f64; 2],
}
