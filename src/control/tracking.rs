//! Chooses between the controllers for a holonomic ship and for a rocket.

use super::situation::Situation;
use super::{holonomic, rocket};
use crate::physics::{Load, Vector};

/// The load that reaches `velocity` soonest and holds it.
pub(super) fn fly_at(now: &Situation, velocity: Vector) -> Load {
    match now.holonomic_force() {
        Some(limit) => holonomic::fly_at(now, velocity, limit),
        None => rocket::fly_at(now, velocity),
    }
}
