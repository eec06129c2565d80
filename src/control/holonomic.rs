//! The `planned` autopilot for a ship that can push in any direction.

use super::braking::{is_far, next_speed_within};
use super::situation::{Situation, direction_of};
use super::{Drive, Ship, rocket, turning};
use crate::physics::{Load, Vector, angle_of};

/// The fraction of its force that the ship plans to brake with. The rest corrects the difference
/// between the plan's drag and the integrator's.
const BRAKING_FRACTION: f64 = 0.99;
/// Below this fraction of top speed, the direction of a velocity is not worth turning to.
const ADRIFT: f64 = 0.01;

/// The force that the drive can give whichever way the nose points, in newtons, unless that is so
/// little that the ship had better fly as a rocket.
pub(super) fn any_way_force(now: &Situation) -> Option<f64> {
    force_any_way(now.ship, || now.pull_at_rest().norm())
}

/// The same, for a ship that needs `holding` newtons to stay still.
pub(super) fn force_any_way(ship: &Ship, holding: impl FnOnce() -> f64) -> Option<f64> {
    let limit = match ship.drive {
        Drive::Steer => ship.thrust,
        Drive::Split => ship.thrust.min(ship.brake()),
        Drive::Decomposed => ship.thrust.min(ship.side_thrust()),
        Drive::Forward => 0.0,
    };
    let is_rocket = limit < ship.thrust && limit <= (0.1 * ship.thrust).max(1.1 * holding());
    (!is_rocket).then_some(limit)
}

/// Reaches `point` and stops on it, with at most `limit` newtons.
#[inline(always)]
pub(super) fn goto(now: &Situation, point: Vector, limit: f64) -> Load {
    let ship = now.ship;
    let remaining = now.remaining_to(point);
    let (distance, course) = (remaining.norm(), direction_of(remaining));
    let speed = if distance < ship.tolerance() && distance < on_the_spot(now, point) {
        0.0
    } else if is_far(ship.max_speed, distance, least_braking(now, limit), now.dt) {
        ship.max_speed
    } else {
        let braking = braking(now, limit, Vector::zeros(), course);
        next_speed_within(ship.max_speed, distance, braking, now.drag_factor(), now.dt)
    };

    let force = force_toward(now, course * speed, limit);

    // A keel is least trouble along the airflow; without one, the nose just shows the way.
    let airflow = course * speed - now.world.wind;
    let torque = if now.body.drag.side_drag > 0.0 && now.world.wind != Vector::zeros() {
        let ahead = if distance > 100.0 * ship.tolerance() { airflow } else { -now.world.wind };
        turning::toward(now, angle_of(ahead))
    } else if distance > 100.0 * ship.tolerance() {
        turning::along(now, remaining)
    } else {
        now.torque_to_reach(0.0)
    };
    Load { force, torque }
}

/// The load that reaches `velocity` soonest and holds it, for any drive.
pub(super) fn fly_at(now: &Situation, velocity: Vector) -> Load {
    match any_way_force(now) {
        Some(limit) => {
            Load { force: force_toward(now, velocity, limit), torque: nose_along(now, velocity) }
        }
        None => rocket::fly_at(now, velocity),
    }
}

/// The force of at most `limit` that brings the velocity straight to `velocity`.
#[inline]
pub(super) fn force_toward(now: &Situation, velocity: Vector, limit: f64) -> Vector {
    holding_up_first(now.force_to_reach(velocity), -now.pull_at_rest(), limit)
}

/// The torque that points the nose the way that the ship is to go, or a keel along the airflow.
pub(super) fn nose_along(now: &Situation, velocity: Vector) -> f64 {
    let way = if now.body.drag.side_drag > 0.0 { velocity - now.world.wind } else { velocity };
    if way.norm() > ADRIFT * now.ship.max_speed {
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

/// The least deceleration along `course` that the ship can plan on, in m/s², as it slows to the
/// velocity `end`. Gravity and wind have their fraction of `limit` first.
pub(super) fn braking(now: &Situation, limit: f64, end: Vector, course: Vector) -> f64 {
    let speed = (now.state.velocity - end).dot(&course).max(0.0);
    let at_end = if end == Vector::zeros() { now.pull_at_rest() } else { now.hull_pull_at(end) };
    let left =
        |across: f64| (limit * limit - across * across).max(0.0).sqrt() - at_end.dot(&course);
    let slow = left(at_end.perp(&course));
    // A crosswind pushes harder on a moving ship.
    let fast = left(now.pull_at(end + course * speed, now.state.heading).perp(&course));
    // A ship too weak to hold has no plan; it still makes for the point as best it can.
    BRAKING_FRACTION * slow.min(fast).max(0.1 * slow).max(1e-3 * limit) / now.body.mass
}

/// A quick lower bound on [`braking`] to rest along any course, which does for most of a flight.
#[inline(always)]
fn least_braking(now: &Situation, limit: f64) -> f64 {
    let (world, drag, mass) = (now.world, &now.body.drag, now.body.mass);
    // No part of a vector is longer than the sum of its parts along the axes.
    let speed = now.state.velocity.abs().sum();
    let airspeed = speed + world.wind.abs().sum();
    let pull = (world.gravity.abs().sum() + world.linear_damping * speed) * mass
        + (drag.largest_k() * airspeed + drag.linear) * airspeed;
    // One pull may push the ship on, and another push it aside.
    BRAKING_FRACTION * BRAKING_FRACTION * (limit - 2.0 * pull).max(0.0) / mass
}

/// `wanted`, limited in size by giving up only what it has beyond `holding`. Scaling the whole
/// force down would let gravity bend the path whenever the ship asks for more than it has.
#[inline(always)]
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
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::control::Conditions;
    use crate::physics::{Body, Drag, DragLaw, State, World, unit};

    proptest! {
        #![proptest_config(ProptestConfig { cases: 5000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn the_quick_bound_never_promises_more_braking_than_there_is(
            [gravity, wind, velocity] in prop::array::uniform3([-9.0..9.0, -9.0..9.0]),
            [k, keel, linear, damping] in prop::array::uniform4(prop_oneof![Just(0.0), 0.0..0.5]),
            [heading, course] in [-3.2..3.2, -3.2..3.2], limit in 1.0..300.0, is_per_axis: bool,
        ) {
            let law = if is_per_axis { DragLaw::PerAxis } else { DragLaw::Quadratic };
            let drag = Drag::quadratic(k)?.with_side_drag(keel)?.with_linear(linear)?.with_law(law);
            let world = World::default().with_gravity(gravity)?.with_wind(wind)?;
            let plain = Conditions::new(&world, &Body::new(2.0)?.with_drag(drag));
            let conditions = Conditions { linear_damping: damping, ..plain };
            let state = State::default().with_velocity(velocity).with_heading(heading);
            let ship = Ship::default();
            let now = Situation::new(&ship, &conditions, &state);
            prop_assert!(least_braking(&now, limit) <= braking(&now, limit, Vector::zeros(), unit(course)));
        }
    }
}
