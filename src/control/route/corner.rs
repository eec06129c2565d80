//! How fast a corner can be taken.
//!
//! A ship turns with one straight ramp in velocity, which traces a parabola inside the corner. At
//! speed s through an angle θ, with h = sin(θ/2), the ramp starts s²·h/a before the waypoint and
//! passes s²·h²/2a from it.

use super::course::Course;
use crate::control::braking::Braking;
use crate::control::scales::RESERVE;
use crate::control::situation::direction_of;
use crate::physics::Vector;

/// Past this many corners ahead, the plan takes the route to end. It bounds the cost of a tick.
const FURTHEST_CORNER: usize = 32;

/// What a ship can do about corners.
#[derive(Clone, Copy)]
pub(super) struct Agility {
    /// In m/s², any way.
    pub acceleration: f64,
    /// The seconds that it takes to push the other way. A ship with any lag turns only once it has
    /// passed a waypoint, and so swings wide of the next leg.
    pub lag: f64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Corner {
    /// The fastest that it can be taken, with all that follows allowed for, in m/s.
    pub speed: f64,
    /// How far before the waypoint the turn starts, in metres.
    pub lead: f64,
}

/// The corner at the ship's waypoint.
pub(super) fn plan(course: &Course, agility: Agility) -> Corner {
    // Close to the waypoint its bearing swings about, and the way that the ship moves is truer.
    let moving = direction_of(course.now.state.velocity) * (4.0 * course.route.pass_radius);
    let incoming = direction_of(course.direction * course.distance + moving);
    let top = course.now.ship.max_speed;
    let horizon = top * (2.0 * agility.lag + 2.0 * top / agility.acceleration);
    let mut legs = course.legs_ahead().skip(1).take(FURTHEST_CORNER);
    corner_after(course, agility, (incoming, f64::INFINITY, course.cut()), &mut legs, horizon)
}

/// The corner that ends a leg with this direction, length and cut. No corner that is more than
/// `horizon` metres further on can matter.
fn corner_after(
    course: &Course,
    agility: Agility,
    (incoming, length_in, cut): (Vector, f64, f64),
    legs: &mut impl Iterator<Item = (Vector, f64, usize)>,
    horizon: f64,
) -> Corner {
    let Some((leg, next_cut, _)) = legs.next() else { return Corner::default() };
    let (length, outgoing) = (leg.norm(), direction_of(leg));
    let (push, sharpness) = (agility.acceleration, (outgoing - incoming).norm() / 2.0);
    let lag = agility.lag * sharpness.sqrt() / 2.0;
    let turns_late = agility.lag > 0.0;
    let mut speed = course.now.ship.max_speed;
    if sharpness > 0.0 {
        let within_width = if turns_late {
            let width = course.route.pass_radius + length / 10.0;
            Braking::at(push).after(lag).speed(width) / (2.0 * sharpness)
        } else {
            (2.0 * push * cut).sqrt() / sharpness
        };
        // The turns at a leg's two ends leave some of it to brake in.
        let fraction = (1.0 - RESERVE) * length.min(length_in) / 2.0;
        speed = speed
            .min(within_width)
            .min(Braking::at(push / (2.0 * sharpness)).after(lag).speed(fraction));
    }
    let lead = |speed: f64| if turns_late { 0.0 } else { speed * speed * sharpness / push };
    if length < horizon {
        let next =
            corner_after(course, agility, (outgoing, length, next_cut), legs, horizon - length);
        let curve = Braking::at(push);
        let remaining = (length - next.lead - lead(speed)).max(0.0) + curve.distance(next.speed);
        speed = speed.min(curve.after(agility.lag).speed(remaining).max(next.speed));
    }
    Corner { speed, lead: lead(speed) }
}
