//! The `planned` autopilot for a holonomic ship, which can push in any direction.

use super::braking::Braking;
use super::scales::PRECISION;
use super::situation::{Situation, direction_of};
use super::turning;
use crate::physics::{Load, Vector, angle_of};

/// Reaches `point` and stops on it, with at most `limit` newtons.
#[inline]
pub(super) fn goto(now: &Situation, point: Vector, limit: f64) -> Load {
    let ship = now.ship;
    let remaining = now.remaining_to(point);
    let (distance, course) = (remaining.norm(), direction_of(remaining));
    let speed = if distance < ship.tolerance() && distance < on_the_spot(now, point) {
        0.0
    } else {
        let curve = Braking::at(braking(now, limit, Vector::zeros(), remaining));
        curve.with_drag(now.drag_factor()).next_speed_within(ship.max_speed, distance, now.dt)
    };

    let force = force_toward(now, course * speed, limit);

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

/// The load that reaches `velocity` soonest and holds it, with at most `limit` newtons.
pub(super) fn fly_at(now: &Situation, velocity: Vector, limit: f64) -> Load {
    Load { force: force_toward(now, velocity, limit), torque: nose_along(now, velocity) }
}

/// The force of at most `limit` that brings the velocity straight to `velocity`.
#[inline]
pub(super) fn force_toward(now: &Situation, velocity: Vector, limit: f64) -> Vector {
    holding_up_first(now.force_to_reach(velocity), -now.pull_at_rest, limit)
}

/// The torque that points the nose the way that the ship is to go, or a keel along the airflow.
pub(super) fn nose_along(now: &Situation, velocity: Vector) -> f64 {
    let way = if now.body.drag.side_drag > 0.0 { velocity - now.world.wind } else { velocity };
    // The direction of a slight drift is not worth turning to.
    if way.norm() > PRECISION * now.ship.max_speed {
        turning::toward(now, angle_of(way))
    } else {
        now.torque_to_reach(0.0)
    }
}

/// The distance inside which the ship only holds still, in metres. It is more than f32's rounding
/// of the point, which the ship would otherwise chase for ever.
fn on_the_spot(now: &Situation, point: Vector) -> f64 {
    let tolerance = now.ship.tolerance();
    (4.0 * f64::from(f32::EPSILON) * point.norm()).clamp(tolerance / 100.0, tolerance / 2.0)
}

/// The deceleration that the ship can plan on, in m/s², as it slows to the velocity `end` over the
/// straight line `remaining`. Gravity and wind have their part of `limit` first.
#[inline(always)]
pub(super) fn braking(now: &Situation, limit: f64, end: Vector, remaining: Vector) -> f64 {
    let course = direction_of(remaining);
    let speed = (now.state.velocity - end).dot(&course).max(0.0);
    let at_end = if end == Vector::zeros() { now.pull_at_rest } else { now.hull_pull_at(end) };
    let along = at_end.dot(&course) + now.mean_pull_change(remaining);
    let left = |across: f64| (limit * limit - across * across).max(0.0).sqrt() - along;
    let slow = left((at_end + now.pull_change(remaining)).perp(&course));
    // A crosswind pushes harder on a moving ship.
    let fast = left(now.pull_at(end + course * speed, now.state.heading).perp(&course));
    // A ship too weak to hold has no plan; it still makes for the point as best it can.
    (1.0 - PRECISION) * slow.min(fast).max(0.1 * slow).max(1e-3 * limit) / now.body.mass
}

/// `wanted`, limited in size by giving up only what it has beyond `holding`. Scaling the whole
/// force down would let gravity bend the path whenever the ship asks for more than it has.
#[inline]
pub(super) fn holding_up_first(wanted: Vector, holding: Vector, limit: f64) -> Vector {
    if wanted.norm() <= limit || holding.norm() >= limit {
        return wanted.cap_magnitude(limit);
    }
    let extra = direction_of(wanted - holding);
    let along = holding.dot(&extra);
    holding + extra * ((along * along + limit * limit - holding.norm_squared()).sqrt() - along)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limited_force_still_carries_the_whole_weight() {
        let force = holding_up_first(Vector::new(40.0, 3.0), Vector::new(0.0, 3.0), 5.0);
        assert_eq!(force, Vector::new(4.0, 3.0));
    }
}
