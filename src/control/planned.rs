//! The `planned` autopilot for a ship that can push in any direction.

use super::approach::next_speed;
use super::goal::Goal;
use super::rocket;
use super::situation::{Situation, direction_of};
use super::{Drive, turning};
use crate::physics::{Load, Vector, angle_of};

/// The share of its force that the ship plans to brake with. The rest mends the difference
/// between the plan's drag and the integrator's.
const BRAKING_SHARE: f64 = 0.99;

pub(super) fn goto(now: &Situation, point: Vector, memory: &mut rocket::Memory) -> Load {
    let ship = now.ship;
    // The force that the drive can give whichever way the nose points.
    let limit = match ship.drive {
        Drive::Steer => ship.thrust,
        Drive::Split => ship.thrust.min(ship.brake()),
        Drive::Decomposed => ship.thrust.min(ship.side_thrust()),
        Drive::Forward => 0.0,
    };
    let steady = now.pull_at_rest();
    if limit < ship.thrust && limit <= (0.1 * ship.thrust).max(1.1 * steady.norm()) {
        return rocket::reach(now, &Goal::still(point), memory);
    }

    let room = now.room_to(point);
    let (distance, course) = (room.norm(), direction_of(room));
    let speed = if distance < on_the_spot(now, point) {
        0.0
    } else {
        let braking = BRAKING_SHARE * braking_force(now, limit, course) / now.body.mass;
        next_speed(distance, braking, now.drag_help(), now.dt).min(ship.max_speed)
    };
    let force = holding_up_first(now.force_to_reach(course * speed), -steady, limit);

    // A keel is least trouble along the airflow; without one, the nose just shows the way.
    let airflow = course * speed - now.world.wind;
    let torque = if now.body.drag.side_drag > 0.0 && now.world.wind != Vector::zeros() {
        let ahead = if distance > 100.0 * ship.tolerance() { airflow } else { -now.world.wind };
        turning::toward(now, angle_of(ahead))
    } else if distance > 100.0 * ship.tolerance() {
        turning::toward(now, angle_of(course))
    } else {
        now.torque_to_reach(0.0)
    };
    Load { force, torque }
}

/// The distance inside which the ship only holds still, in metres. It is more than f32's rounding
/// of the point, which the ship would otherwise chase for ever.
fn on_the_spot(now: &Situation, point: Vector) -> f64 {
    let tolerance = now.ship.tolerance();
    (4.0 * f64::from(f32::EPSILON) * point.norm()).clamp(tolerance / 100.0, tolerance / 2.0)
}

/// The least force that will be left for braking along `course`, once gravity and wind have had
/// their share of `limit`.
fn braking_force(now: &Situation, limit: f64, course: Vector) -> f64 {
    let speed = now.state.velocity.dot(&course).max(0.0);
    let at_rest = now.pull_at_rest();
    let left =
        |across: f64| (limit * limit - across * across).max(0.0).sqrt() - at_rest.dot(&course);
    let slow = left(at_rest.perp(&course));
    // A crosswind pushes harder on a moving ship.
    let fast = left(now.pull_at(course * speed, now.state.heading).perp(&course));
    // A ship too weak to hold has no plan; it still makes for the point as best it can.
    slow.min(fast).max(0.1 * slow).max(1e-3 * limit)
}

/// `wanted`, limited in size by giving up only what it has beyond `holding`. Scaling the whole
/// force down would let gravity bend the path whenever the ship asks for more than it has.
fn holding_up_first(wanted: Vector, holding: Vector, limit: f64) -> Vector {
    if wanted.norm() <= limit || holding.norm() >= limit {
        return wanted.cap_magnitude(limit);
    }
    let extra = direction_of(wanted - holding);
    let along = holding.dot(&extra);
    holding + extra * ((along * along + limit * limit - holding.norm_squared()).sqrt() - along)
}
