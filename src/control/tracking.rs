//! Chooses between the controllers for a holonomic ship and for a rocket.

use super::goal::{Goal, Motion};
use super::situation::Situation;
use super::{follow, holonomic, rocket, turning};
use crate::physics::{Load, Vector};

/// The fraction of its spare force that a ship plans on when it moves along two axes at once. The
/// rest is for the other axis.
pub(super) const PLANNED_FRACTION: f64 = 0.6;

/// How soon a rocket fires its engine while it is still turning toward the wanted direction.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Burn {
    /// The engine fires before the turn is over, so the ship lags a moving goal as little as it
    /// can.
    Early,
    /// The engine waits until the nose is nearly on its heading, which causes the least sideways
    /// drift.
    Late,
}

/// The time constant with which [`track`] closes a gap in velocity, in seconds. A rocket can do so
/// no faster than its nose follows.
pub(super) fn velocity_lag(now: &Situation) -> f64 {
    match now.holonomic_force {
        Some(_) => now.dt,
        None => turning::lean_lag(now),
    }
}

/// The shortest time constant with which it can close a distance and not overshoot, in seconds.
pub(super) fn position_lag(now: &Situation) -> f64 {
    now.reversal_time() + 2.0 * velocity_lag(now)
}

/// The load that gives the ship the `wanted` motion, or brings it nearer.
pub(super) fn track(now: &Situation, wanted: &Motion, burn: Burn) -> Load {
    // A force is held for the whole tick, so it is the one for the middle of that.
    let acceleration = wanted.acceleration + wanted.jerk * (now.dt / 2.0);
    let top = now.ship.max_speed;
    let Some(limit) = now.holonomic_force else {
        let velocity = wanted.velocity.cap_magnitude(top);
        return rocket::track(now, &Motion { velocity, acceleration, ..*wanted }, burn);
    };
    let velocity = (wanted.velocity + acceleration * now.dt).cap_magnitude(top);
    let holding = acceleration * now.body.mass - now.pull;
    Load {
        force: holonomic::holding_up_first(now.force_to_reach(velocity), holding, limit),
        torque: holonomic::nose_along(now, velocity),
    }
}

/// The load that reaches `velocity` soonest and holds it.
pub(super) fn fly_at(now: &Situation, velocity: Vector) -> Load {
    match now.holonomic_force {
        Some(limit) => holonomic::fly_at(now, velocity, limit),
        None => rocket::fly_at(now, velocity),
    }
}

/// The load that takes the ship to `goal`, matches its velocity, and keeps it there.
pub(super) fn reach(now: &Situation, goal: &Goal, memory: &mut rocket::Memory) -> Load {
    match now.holonomic_force {
        Some(limit) if *goal == Goal::still(goal.position) => {
            holonomic::goto(now, goal.position, limit)
        }
        Some(limit) => follow::follow(now, goal, limit, false),
        None => rocket::reach(now, goal, memory),
    }
}
