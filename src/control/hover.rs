//! The `planned` autopilot for a ship that can only push along its nose, and must keep pushing
//! against gravity or wind. Like a lander, it throttles to climb and leans to move sideways.

use super::situation::{Situation, direction_of};
use super::turning;
use crate::physics::{Load, Vector, angle_of, left_of};
use crate::roots::zero_between;

/// In radians from upright.
const STEEPEST_LEAN: f64 = 1.0;

/// Whether to hover rather than turn round and burn: always against a strong pull, and against a
/// weak one near the point, where the drift during a half turn of `flip` seconds would matter.
pub(super) fn suits(now: &Situation, room: Vector, flip: f64, is_hovering: bool) -> bool {
    let steady = now.pull_at_rest().norm();
    let broadside = steady + now.body.drag.side_drag * now.world.wind.norm_squared();
    if steady == 0.0 {
        return false;
    }
    let drift = broadside / now.body.mass;
    let reach = (20.0 * drift * flip * flip).max(now.ship.tolerance());
    let needed = room.norm() + now.state.speed().powi(2) / (2.0 * drift);
    broadside > 0.2 * now.ship.thrust || needed < reach * if is_hovering { 4.0 } else { 1.0 }
}

pub(super) fn goto(now: &Situation, room: Vector) -> Load {
    let (ship, mass, velocity) = (now.ship, now.body.mass, now.state.velocity);
    let steady = now.pull_at_rest();
    let (weight, up) = (steady.norm(), direction_of(-steady));
    let spare = (ship.thrust - weight).max(0.0);

    // Three nested loops, each slower than the one inside it: lean, velocity, position.
    let velocity_lag = turning::time_to_turn(now, STEEPEST_LEAN) + now.dt;
    let position_lag = 3.5 * velocity_lag;
    let braking = 0.4 * weight.min(spare) / mass;
    // v = √(2·a·x) far away, blending into v = x/position_lag near the point.
    let blend = braking * position_lag;
    let speed =
        ((blend * blend + 2.0 * braking * room.norm()).sqrt() - blend).min(0.9 * ship.max_speed);
    // Well inside the tolerance it only holds still, or it would lean after f32's rounding.
    let speed = if room.norm() < ship.tolerance() / 10.0 { 0.0 } else { speed };
    let wanted = (direction_of(room) * speed - velocity) * (mass / velocity_lag);

    // A keel's force depends on the lean, so the lean is solved for.
    let upright = angle_of(up);
    let lift_at = |heading: f64| {
        let lift = (wanted - now.pull_at(velocity, heading)).dot(&up);
        lift.max(0.25 * weight).min(weight + 0.85 * spare)
    };
    let side_error = |lean: f64| {
        let side = (wanted - now.pull_at(velocity, upright + lean)).dot(&left_of(up));
        lift_at(upright + lean) * lean.tan() - side
    };
    let steepest = (lift_at(upright) / ship.thrust).min(1.0).acos().min(STEEPEST_LEAN);
    let lean = zero_between(-steepest, steepest, 1e-9, side_error);

    let uprightness = now.nose.dot(&up);
    let push = if uprightness > 0.3 { lift_at(now.state.heading) / uprightness } else { 0.0 };
    Load { force: now.nose * push.min(ship.thrust), torque: turning::toward(now, upright + lean) }
}
