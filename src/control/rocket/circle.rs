//! Staying with a goal that turns. A plan would be out of date before it was flown, so the ship
//! leans into the goal's turn, swings its nose round at the same rate, and trims that.

use super::chase::Chase;
use super::cruise::{force_for, heading_for};
use crate::control::braking::Braking;
use crate::control::scales::UNCERTAINTY;
use crate::control::situation::direction_of;
use crate::control::tracking::Burn;
use crate::control::turning;
use crate::physics::Load;

/// A goal whose acceleration swings through more radians than this in the ship's half turn is
/// turning. Below it, a plan for a steady acceleration does as well.
const TURNING: f64 = 0.1;

/// How fast the goal's acceleration swings round, in rad/s, if that is enough to matter.
pub(super) fn rate(chase: &Chase) -> Option<f64> {
    let (acceleration, jerk) = (chase.goal.acceleration, chase.goal.jerk);
    let rate = acceleration.perp(&jerk) / acceleration.norm_squared();
    (rate.abs() * chase.flip > TURNING).then_some(rate)
}

pub(super) fn fly(chase: &Chase, rate: f64) -> Load {
    let (now, goal, distance) = (chase.now, chase.goal, chase.remaining.norm());
    let (ship, mass) = (now.ship, now.body.mass);
    // From well outside the goal's circle, its turning comes to nothing.
    let diameter = 2.0 * goal.acceleration.norm() / (rate * rate);
    let fraction = 1.0 / (1.0 + (distance / diameter).powi(2));
    let lean = (goal.acceleration * (fraction * mass))
        .cap_magnitude((1.0 - 2.0 * UNCERTAINTY) * ship.thrust);
    let holding = lean - now.hull_pull_at(goal.velocity);

    // The same nested loops as in a hover.
    let velocity_lag = turning::lean_lag(now);
    let braking = 0.5 * (ship.thrust - holding.norm()).max(0.3 * ship.thrust) / mass;
    let closing = Braking::at(braking).after((2.5 * velocity_lag).max(chase.flip)).speed(distance);
    let wanted =
        (goal.velocity + direction_of(chase.remaining) * closing).cap_magnitude(ship.max_speed);
    let force = force_for(now, holding, wanted - now.state.velocity, velocity_lag, Burn::Late);

    // The force swings only as far as the lean is a part of it.
    let swing = rate * lean.dot(&force) / force.norm_squared().max(lean.norm_squared());
    let push = (force + now.hull_pull_at(now.state.velocity) - now.pull).dot(&now.nose());
    Load {
        force: now.along_nose(push),
        torque: turning::along_with(now, heading_for(now, force), swing),
    }
}
