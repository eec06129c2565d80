//! Flip and burn: aim, burn, turn round, and burn again. With no keel and nothing pulling, the
//! ship coasts straight while it turns, so all of it has a closed form.

use super::chase::Chase;
use crate::control::braking::Braking;
use crate::control::scales::PRECISION;
use crate::control::situation::{Situation, direction_of};
use crate::control::turning;

use crate::physics::{Load, Vector, angle_of, shorter_way};
use crate::roots::zero_between;

/// How far off the wanted direction the engine may fire while correcting the course, in radians.
/// At this angle 98% of the push is useful, and a fifth of it is new drift.
pub(in crate::control) const LOOSE_AIM: f64 = 0.2;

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
    // A ship that each turn pushes would spin for ever to stop the last of its drift.
    let is_still = speed < tolerance * if now.world.has_offset_keel { 0.1 } else { 1e-3 };
    // Once braking, it takes a wide margin to run again, since each change costs a half turn.
    let test_speed = if *phase == Phase::Brake {
        3.0 * speed
    } else {
        curve(chase).after(now.dt).coast(speed).1
    };
    let must_brake = is_there || room_needed(chase, test_speed) > remaining.norm();
    *phase = if must_brake && !is_still { Phase::Brake } else { Phase::Run };
    match *phase {
        // A creep can be too slow to move an f32 position, so it is not waited for.
        Phase::Brake if is_there && speed < tolerance / 10.0 => brake(chase, 0.0, 0.0),
        Phase::Brake => brake(chase, remaining.dot(&chase.velocity) / speed, 0.0),
        _ if is_there => now.coasting(),
        _ => run(chase, run_speed(chase), chase.tolerance / 4.0),
    }
}

/// The ship's braking curve, once it has turned round.
pub(in crate::control) fn curve(chase: &Chase) -> Braking {
    let now = chase.now;
    let growth = now.mean_pull_change(chase.remaining).max(0.0);
    let spare = (1.0 - PRECISION) * now.ship.thrust - chase.steady.norm();
    let spare = (spare - growth).max(spare.min(0.02 * now.ship.thrust));
    Braking::at(spare / now.body.mass).with_drag(now.drag_factor())
}

/// The distance that it takes to end this tick at `speed`, turn round, and stop.
pub(super) fn room_needed(chase: &Chase, speed: f64) -> f64 {
    speed * chase.now.dt + curve(chase).after(chase.flip).distance(speed)
}

/// The fastest that the ship may close on its goal, and still stop on it.
fn run_speed(chase: &Chase) -> f64 {
    let (now, distance, course) =
        (chase.now, chase.remaining.norm(), direction_of(chase.remaining));
    let tolerance = now.ship.tolerance();
    // Downhill, it leaves room under top speed for what it will gain while it turns round.
    let gain = chase.steady.dot(&course).max(0.0) * chase.flip / now.body.mass;
    let top = chase.closing_speed(course, now.ship.max_speed - gain);
    // A ship that is only drifting out of its tolerance goes back without breaking it.
    let top = top.min(if distance < tolerance { tolerance / 2.0 } else { f64::MAX });
    if room_needed(chase, top) <= distance {
        top
    } else {
        zero_between(0.0, top, 1e-9 * top, |speed| room_needed(chase, speed) - distance)
    }
}

/// Turns and burns to close on the goal at `speed`, on a line that passes within `miss` metres.
pub(in crate::control) fn run(chase: &Chase, speed: f64, miss: f64) -> Load {
    let (now, distance, course) =
        (chase.now, chase.remaining.norm(), direction_of(chase.remaining));

    // Sideways speed, and what the pull will add to it while the ship turns.
    let pull = chase.pull_at(chase.velocity, now.state.heading);
    let gap = course * speed - chase.velocity - pull * (chase.flip / 2.0 / now.body.mass);
    let drift = gap.perp(&course).abs();
    let on_course = drift * distance < speed * miss;
    let heading = angle_of(if on_course { course } else { gap });

    // Fire only when that adds less error than there is already: from rest, next to none.
    let correcting = if on_course { 0.0 } else { LOOSE_AIM * drift / gap.norm() };
    let allowed = (miss / (2.0 * distance) + correcting).min(LOOSE_AIM);
    burn(now, heading, chase.force_to_reach(course * speed).dot(&now.nose()), allowed)
}

/// Turns round, and burns at the last moment to be down to the speed `end` after `distance` metres.
pub(in crate::control) fn brake(chase: &Chase, distance: f64, end: f64) -> Load {
    let (now, curve, ahead) = (chase.now, curve(chase), direction_of(chase.velocity));
    let speed = curve.next_speed(distance + curve.distance(end), now.dt).max(end);
    let retrograde = -ahead * (curve.deceleration * now.body.mass) - chase.steady;
    let push = chase.force_to_reach(ahead * speed).dot(&ahead) / now.nose().dot(&ahead);
    burn(now, angle_of(retrograde), push, LOOSE_AIM)
}

/// Turns to `heading`, and pushes with `push` newtons once the nose is `within` radians of it.
pub(in crate::control) fn burn(now: &Situation, heading: f64, push: f64, within: f64) -> Load {
    let is_aimed = shorter_way(heading - now.state.heading).abs() <= within;
    let force = if is_aimed && push > 0.0 { now.along_nose(push) } else { Vector::zeros() };
    Load { force, torque: turning::toward(now, heading) }
}
