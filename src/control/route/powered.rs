//! Flying a route, for a ship that can push in any direction.

use super::corner::{self, Agility};
use super::course::Course;
use crate::control::braking::Braking;
use crate::control::holonomic;
use crate::control::scales::UNCERTAINTY;
use crate::control::situation::direction_of;
use crate::physics::{Load, Vector};
use crate::roots::least_between;

/// `turning_at` is the waypoint whose turn the ship has begun.
pub(super) fn fly(course: &Course, limit: f64, turning_at: &mut Option<usize>) -> Load {
    let now = course.now;
    let spare = (limit - now.pull_at_rest.norm()).max(0.1 * limit) / now.body.mass;
    let corner =
        corner::plan(course, Agility { acceleration: (1.0 - UNCERTAINTY) * spare, lag: 0.0 });
    let toward = |velocity: Vector| holonomic::fly_at(now, velocity, limit);

    let is_turning = turning_at.take() == Some(course.waypoint);
    if let Some(onward) = course.onward {
        let exit = exit_velocity(course, onward, corner.speed, spare);
        let within = if is_turning { course.widest_cut() } else { course.cut() };
        if turn_passes(course, exit, spare, within) {
            *turning_at = Some(course.waypoint);
            return toward(exit);
        }
    }

    // Slowing to the corner's speed is the first part of a stop that lies further on.
    let braking =
        holonomic::braking(now, limit, Vector::zeros(), course.direction * course.distance);
    let curve = Braking::at(braking).with_drag(now.drag_factor());
    let beyond = (curve.distance(corner.speed) - corner.lead).max(0.0);
    let speed = curve.next_speed(course.distance + beyond, now.dt);
    let speed = speed.max(corner.speed).min(now.ship.max_speed);
    let without_swinging = speed_that_holds_the_line(course, spare);
    if course.onward.is_none() && speed <= without_swinging {
        return holonomic::goto(now, course.point, limit);
    }
    toward(course.direction * speed.min(without_swinging))
}

/// The most speed to ask for while the ship still drifts across its course. A ramp of Δ carries it
/// drift·|Δ|/2a sideways, so asking for top speed out of a corner would swing it wide.
fn speed_that_holds_the_line(course: &Course, acceleration: f64) -> f64 {
    let velocity = course.now.state.velocity;
    let drift = velocity.perp(&course.direction).abs();
    // The allowance is renewed in every tick, so it is only a quarter of the cut.
    let longest_ramp = 2.0 * acceleration * (course.cut() / 4.0) / drift;
    let gain = (longest_ramp * longest_ramp - drift * drift).max(0.0).sqrt();
    velocity.dot(&course.direction).max(0.0) + gain
}

/// The velocity with this `speed` that a turn started now would end at, pointing at `onward`. A ramp
/// that lasts t covers v·t/2 along the old velocity, and the rest along the new.
fn exit_velocity(course: &Course, onward: Vector, speed: f64, acceleration: f64) -> Vector {
    let (state, point) = (course.now.state, course.point);
    let time = (direction_of(onward - point) * speed - state.velocity).norm() / acceleration;
    let pivot = state.position + state.velocity * (time / 2.0);
    // Until the turn is near, that would aim from somewhere that the ship will not turn at.
    let pivot = point + (pivot - point).cap_magnitude(2.0 * course.route.pass_radius);
    direction_of(onward - pivot) * speed
}

/// Whether a turn to the velocity `exit`, started now, passes `within` metres of the waypoint.
fn turn_passes(course: &Course, exit: Vector, acceleration: f64, within: f64) -> bool {
    let (now, velocity) = (course.now, course.now.state.velocity);
    let (offset, change) = (course.point - now.state.position, exit - velocity);
    let time = change.norm() / acceleration;
    if !time.is_finite() || offset.norm() > velocity.norm().max(exit.norm()) * time + within {
        return false;
    }
    let drag = (now.hull_pull_at(velocity) - now.pull_at_rest) / now.body.mass;
    let push = direction_of(change) * acceleration + drag;
    let miss = |after: f64| (offset - (velocity + push * (after / 2.0)) * after).norm();
    miss(least_between(0.0, time, time / 100.0, miss)) <= within
}
