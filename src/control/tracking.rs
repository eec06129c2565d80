//! Chooses between the controllers for a holonomic ship and for a rocket.

use super::goal::Goal;
use super::situation::Situation;
use super::{follow, holonomic, rocket};
use crate::physics::{Load, Vector};

/// The load that reaches `velocity` soonest and holds it.
pub(super) fn fly_at(now: &Situation, velocity: Vector) -> Load {
    match now.holonomic_force() {
        Some(limit) => holonomic::fly_at(now, velocity, limit),
        None => rocket::fly_at(now, velocity),
    }
}

/// The load that takes the ship to `goal`, matches its velocity, and keeps it there.
pub(super) fn reach(now: &Situation, goal: &Goal, memory: &mut rocket::Memory) -> Load {
    match now.holonomic_force() {
        Some(limit) if *goal == Goal::still(goal.position) => {
            holonomic::goto(now, goal.position, limit)
        }
        Some(limit) => follow::follow(now, goal, limit, false),
        None => rocket::reach(now, goal, memory),
    }
}
