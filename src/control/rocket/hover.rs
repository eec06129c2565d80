//! Holding station against gravity or a current. Like a lander, the ship throttles to climb and
//! leans to move sideways.

use super::chase::Chase;
use crate::control::braking::Braking;
use crate::control::scales::RESERVE;
use crate::control::situation::direction_of;
use crate::control::turning;
use crate::math;
use crate::physics::{Load, left_of, shorter_way, unit};
use crate::roots::zero_between;

/// In radians from upright. Further over, little of the push holds the ship up.
const STEEPEST_LEAN: f64 = 1.0;

pub(super) fn fly(chase: &Chase, upright: f64) -> Load {
    let (now, remaining, velocity) = (chase.now, chase.remaining, chase.velocity);
    let (ship, mass) = (now.ship, now.body.mass);
    let up = unit(upright);
    let weight = (-chase.steady.dot(&up)).max(0.0);
    let spare = (ship.thrust - weight).max(0.0);

    // Three nested loops, each slower than the one inside it: lean, velocity, position.
    let velocity_lag = turning::lean_lag(now);
    let position_lag = 2.5 * velocity_lag;
    // It brakes no harder than the pull or the spare thrust, and keeps some back for the lag.
    let growth = now.mean_pull_change(remaining).clamp(0.0, 0.9 * spare);
    let braking = 0.6 * weight.min(spare - growth) / mass;
    // v = √(2·a·x) far away, blending into v = x/position_lag near the point.
    let curve = Braking::at(braking).after(position_lag);
    let speed = curve.speed(remaining.norm()).min(0.9 * ship.max_speed);
    // Well inside the tolerance it only holds still, or it would lean after f32's rounding.
    let speed = if remaining.norm() < ship.tolerance() / 10.0 { 0.0 } else { speed };
    let wanted = (direction_of(remaining) * speed - velocity) * (mass / velocity_lag);

    // A keel's force depends on the lean, so the lean is solved for.
    let lift_at = |heading: f64| {
        let lift = (wanted - chase.pull_at(velocity, heading)).dot(&up);
        lift.max(RESERVE * weight).min(weight + 0.85 * spare)
    };
    let side_error = |lean: f64| {
        let side = (wanted - chase.pull_at(velocity, upright + lean)).dot(&left_of(up));
        lift_at(upright + lean) * math::tan(lean) - side
    };
    let steepest = math::acos((lift_at(upright) / ship.thrust).min(1.0)).min(STEEPEST_LEAN);
    // With the wind astern, a keel can turn a lean's effect round, so the nearest answer is taken.
    let slope = (side_error(1e-4) - side_error(-1e-4)) / 2e-4;
    let furthest = (-2.0 * side_error(0.0) / slope).max(-steepest).min(steepest);
    let lean = zero_between(0.0, furthest, 1e-9, side_error);

    let uprightness = now.nose().dot(&up);
    let push = if uprightness > 0.3 { lift_at(now.state.heading) / uprightness } else { 0.0 };
    Load { force: now.nose() * push.min(ship.thrust), torque: turning::toward(now, upright + lean) }
}

/// Whether the ship will stay within its tolerance if it only hovers from now on.
pub(super) fn will_stay(chase: &Chase, upright: Option<f64>) -> bool {
    let now = chase.now;
    let angle = upright.map_or(0.0, |upright| shorter_way(upright - now.state.heading).abs());
    let righting = turning::time_to_turn(now, angle.max(1e-9));
    let pull = chase.pull_at(chase.velocity, now.state.heading) / now.body.mass;
    let slipping = pull.norm() * angle.min(1.0) * righting;
    // A weak pull is slow to stop a drift. One that takes 30 half turns to matter can wait.
    let stopping = if upright.is_some() { chase.velocity.norm() / chase.sink() } else { 0.0 };
    let drift = chase.velocity * (chase.flip + stopping.min(30.0 * chase.flip));
    // Ticks limit how well a plan can end, and the stronger the pull, the more so.
    let grain = chase.sink() * now.dt * chase.flip;
    chase.remaining.norm().max((chase.remaining - drift).norm()) + slipping * chase.flip
        < (0.8 * now.ship.tolerance()).max(grain)
}
