//! The `planned` autopilot for a ship that can only push along its nose, and must keep pushing
//! against gravity or wind. Like a lander, it throttles to climb and leans to move sideways.

use crate::math;
use std::f64::consts::FRAC_PI_2;

use super::situation::{Situation, direction_of};
use super::turning;
use crate::physics::{Load, Vector, angle_of, left_of, unit};
use crate::roots::zero_between;

/// In radians from upright.
const STEEPEST_LEAN: f64 = 1.0;

/// The most speed that gravity and wind give a ship at rest in `time` seconds, in m/s. The wind
/// can give it no more than its own.
pub(super) fn drift_speed(now: &Situation, time: f64) -> f64 {
    let (drag, wind) = (now.body.drag, now.world.wind.norm());
    let broadside = (drag.k + drag.side_drag) * wind * wind / now.body.mass;
    now.world.gravity.norm() * time + (broadside * time).min(wind)
}

/// The heading at which the engine alone holds the ship still. It opposes the pull, unless
/// gravity keeps a keel across the wind.
fn upright(now: &Situation) -> f64 {
    let opposed = angle_of(-now.pull_at_rest());
    if now.body.drag.side_drag == 0.0 || now.world.gravity == Vector::zeros() {
        return opposed;
    }
    let across = |heading: f64| now.pull_at(Vector::zeros(), heading).perp(&unit(heading));
    zero_between(opposed - FRAC_PI_2, opposed + FRAC_PI_2, 1e-9, across)
}

pub(super) fn goto(now: &Situation, room: Vector) -> Load {
    let (ship, mass, velocity) = (now.ship, now.body.mass, now.state.velocity);
    let upright = upright(now);
    let up = unit(upright);
    let weight = (-now.pull_at_rest().dot(&up)).max(0.0);
    let spare = (ship.thrust - weight).max(0.0);

    // Three nested loops, each slower than the one inside it: lean, velocity, position.
    let velocity_lag = 0.8 * turning::time_to_turn(now, STEEPEST_LEAN) + now.dt;
    let position_lag = 2.5 * velocity_lag;
    let braking = 0.6 * weight.min(spare) / mass;
    // v = √(2·a·x) far away, blending into v = x/position_lag near the point.
    let blend = braking * position_lag;
    let speed =
        ((blend * blend + 2.0 * braking * room.norm()).sqrt() - blend).min(0.9 * ship.max_speed);
    // Well inside the tolerance it only holds still, or it would lean after f32's rounding.
    let speed = if room.norm() < ship.tolerance() / 10.0 { 0.0 } else { speed };
    let wanted = (direction_of(room) * speed - velocity) * (mass / velocity_lag);

    // A keel's force depends on the lean, so the lean is solved for.
    let lift_at = |heading: f64| {
        let lift = (wanted - now.pull_at(velocity, heading)).dot(&up);
        lift.max(0.25 * weight).min(weight + 0.85 * spare)
    };
    let side_error = |lean: f64| {
        let side = (wanted - now.pull_at(velocity, upright + lean)).dot(&left_of(up));
        lift_at(upright + lean) * math::tan(lean) - side
    };
    let steepest = math::acos((lift_at(upright) / ship.thrust).min(1.0)).min(STEEPEST_LEAN);
    let lean = zero_between(-steepest, steepest, 1e-9, side_error);

    let uprightness = now.nose.dot(&up);
    let push = if uprightness > 0.3 { lift_at(now.state.heading) / uprightness } else { 0.0 };
    Load { force: now.nose * push.min(ship.thrust), torque: turning::toward(now, upright + lean) }
}
