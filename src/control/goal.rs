//! Where an order sends a ship.

use crate::physics::Vector;

/// A point to reach and then stay on, as it is at the start of the tick. It may be moving.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Goal {
    pub position: Vector,
    pub velocity: Vector,
    pub acceleration: Vector,
    /// How fast the acceleration changes, in m/s³.
    pub jerk: Vector,
}

impl Goal {
    pub fn still(position: Vector) -> Self {
        Self { position, ..Self::default() }
    }
}

/// The velocity, acceleration and jerk that an order wants its ship to have at the start of the tick,
/// in SI units. Unlike a [`Goal`], it has no position.
#[derive(Clone, Copy, Debug)]
pub(super) struct Motion {
    pub velocity: Vector,
    pub acceleration: Vector,
    pub jerk: Vector,
}

/// What an order wants in this tick, which is all that avoidance knows of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Objective {
    /// To stop on this goal, and stay with it.
    Reach(Goal),
    /// To fly through this point without stopping.
    Pass(Vector),
    /// To fly through `meeting`, and there hit the body that is now at `target`.
    Hit { meeting: Vector, target: Vector },
    /// To hold this velocity.
    Hold(Vector),
}

impl Objective {
    /// What the ship must get to, if anything.
    pub fn goal(&self) -> Option<Goal> {
        match *self {
            Self::Reach(goal) => Some(goal),
            Self::Pass(point) | Self::Hit { target: point, .. } => Some(Goal::still(point)),
            Self::Hold(_) => None,
        }
    }

    /// Where the ship is making for, if anywhere.
    pub fn point(&self) -> Option<Vector> {
        match *self {
            Self::Reach(goal) => Some(goal.position),
            Self::Pass(point) | Self::Hit { meeting: point, .. } => Some(point),
            Self::Hold(_) => None,
        }
    }
}
