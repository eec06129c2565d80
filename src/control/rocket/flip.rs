//! Flip and burn: aim, burn, turn round, and burn again. With no keel and nothing pulling, the
//! ship coasts straight while it turns, so all of it has a closed form.

use super::chase::Chase;
use crate::control::braking::{coast, next_speed, stopping_distance};
use crate::control::situation::direction_of;
use crate::control::{drive, turning};
use crate::math;
use crate::physics::{Load, Vector, angle_of, shorter_way};
use crate::roots::zero_between;

/// The fraction of its thrust that the ship plans to brake with. The rest makes up for a late turn.
const BRAKING_FRACTION: f64 = 0.97;
/// How far off the wanted direction the engine may fire while correcting the course, in radians.
/// At this angle 98% of the push is useful, and a fifth of it is new drift.
const LOOSE_AIM: f64 = 0.2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Phase {
    /// Get on course, as fast as still leaves room to turn round and stop.
    #[default]
    Run,
    /// Turn round, and stop on the line of flight. Every miss ends here, and starts a fresh run
    /// from rest, so the ship never orbits the point.
    Brake,
}

pub(super) fn fly(chase: &Chase, phase: &mut Phase) -> Load {
    let (now, remaining) = (chase.now, chase.remaining);
    let (tolerance, speed) = (now.ship.tolerance(), chase.velocity.norm());
    let is_there = remaining.norm() < 0.7 * tolerance;
    let is_still = speed < 1e-3 * tolerance;
    // Once braking, it takes a wide margin to run again, since each change costs a half turn.
    let test_speed = if *phase == Phase::Brake {
        3.0 * speed
    } else {
        coast(speed, now.drag_factor(), now.dt).1
    };
    let must_brake = is_there || room_needed(chase, test_speed) > remaining.norm();
    *phase = if must_brake && !is_still { Phase::Brake } else { Phase::Run };
    match *phase {
        // A creep can be too slow to move an f32 position, so it is not waited for.
        Phase::Brake if is_there && speed < tolerance / 10.0 => brake(chase, 0.0),
        Phase::Brake => brake(chase, remaining.dot(&chase.velocity) / speed),
        _ if is_there => Load { force: Vector::zeros(), torque: now.torque_to_reach(0.0) },
        _ => run(chase),
    }
}

/// In m/s².
fn braking(chase: &Chase) -> f64 {
    (BRAKING_FRACTION * chase.now.ship.thrust - chase.steady.norm()) / chase.now.body.mass
}

/// The room that it takes to end this tick at `speed`, turn round, and stop.
pub(super) fn room_needed(chase: &Chase, speed: f64) -> f64 {
    let drag = chase.now.drag_factor();
    let (turning, left) = coast(speed, drag, chase.flip);
    speed * chase.now.dt + turning + stopping_distance(left, braking(chase), drag)
}

fn run(chase: &Chase) -> Load {
    let (now, distance, course) =
        (chase.now, chase.remaining.norm(), direction_of(chase.remaining));
    let tolerance = now.ship.tolerance();
    // Downhill, it leaves room under top speed for what it will gain while it turns round.
    let gain = chase.steady.dot(&course).max(0.0) * chase.flip / now.body.mass;
    let top = chase.closing_speed(course, now.ship.max_speed - gain);
    // A ship that is only drifting out of its tolerance goes back without breaking it.
    let top = top.min(if distance < tolerance { tolerance / 2.0 } else { f64::MAX });
    let speed = if room_needed(chase, top) <= distance {
        top
    } else {
        zero_between(0.0, top, 1e-9 * top, |speed| room_needed(chase, speed) - distance)
    };

    // Sideways speed, and what the pull will add to it while the ship turns.
    let pull = chase.pull_at(chase.velocity, now.state.heading);
    let gap = course * speed - chase.velocity - pull * (chase.flip / 2.0 / now.body.mass);
    let drift = gap.perp(&course).abs();
    let on_course = drift * distance < speed * chase.tolerance / 4.0;
    let heading = angle_of(if on_course { course } else { gap });

    // Fire only when that adds less error than there is already: from rest, next to none.
    let correcting = if on_course { 0.0 } else { LOOSE_AIM * drift / gap.norm() };
    let allowed = (chase.tolerance / (8.0 * distance) + correcting).min(LOOSE_AIM);
    let push = if shorter_way(heading - now.state.heading).abs() <= allowed {
        chase.force_to_reach(course * speed).dot(&now.nose()).clamp(0.0, now.ship.thrust)
    } else {
        0.0
    };
    Load {
        force: drive::add_push(now, Vector::zeros(), now.nose() * push),
        torque: turning::toward(now, heading),
    }
}

fn brake(chase: &Chase, room_ahead: f64) -> Load {
    let (now, braking) = (chase.now, braking(chase));
    let ahead = direction_of(chase.velocity);
    let speed = next_speed(room_ahead, braking, now.drag_factor(), now.dt);
    let retrograde = -ahead * (braking * now.body.mass) - chase.steady;
    let is_aimed = now.nose().dot(&direction_of(retrograde)) > math::cos(LOOSE_AIM);
    let push = if is_aimed {
        chase.force_to_reach(ahead * speed).dot(&ahead) / now.nose().dot(&ahead)
    } else {
        0.0
    };
    Load {
        force: now.nose() * push.clamp(0.0, now.ship.thrust),
        torque: turning::toward(now, angle_of(retrograde)),
    }
}
