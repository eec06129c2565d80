//! The `planned` autopilot for a ship that can only push along its nose: aim, burn, turn round,
//! and burn again.

use crate::math;
use std::f64::consts::PI;

use super::approach::{coast, next_speed, stopping_distance};
use super::situation::{Situation, direction_of};
use super::{drive, hover, turning};
use crate::physics::{Load, Vector, angle_of, shorter_way};
use crate::roots::zero_between;

/// The share of its thrust that the ship plans to brake with.
const BRAKING_SHARE: f64 = 0.97;
/// How far off the wanted direction the engine may fire while mending the course, in radians.
const LOOSE_AIM: f64 = 0.2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Phase {
    /// Get on course, as fast as still leaves room to turn round and stop.
    #[default]
    Run,
    /// Turn round, and stop on the line of flight. Every miss ends here, and starts a fresh run
    /// from rest, so the ship never orbits the point.
    Brake,
    /// Lean on gravity or the wind, which a turn would otherwise hand the ship over to.
    Hover,
}

struct Plan<'a> {
    now: &'a Situation<'a>,
    room: Vector,
    /// Seconds for a half turn.
    flip: f64,
    /// In m/s².
    braking: f64,
}

pub(super) fn goto(now: &Situation, point: Vector, phase: &mut Phase) -> Load {
    let (room, flip) = (now.room_to(point), turning::time_to_turn(now, PI));
    if now.ship.thrust == 0.0 {
        return Load { force: Vector::zeros(), torque: now.torque_to_reach(0.0) };
    }
    if should_hover(now, room, flip, *phase) {
        *phase = Phase::Hover;
        return hover::goto(now, room);
    }
    let spare = BRAKING_SHARE * now.ship.thrust - now.pull_at_rest().norm();
    let plan = Plan { now, room, flip, braking: spare / now.body.mass };

    let (tolerance, speed) = (now.ship.tolerance(), now.state.speed());
    let is_there = room.norm() < 0.7 * tolerance;
    let is_still = speed < 1e-3 * tolerance;
    // Once braking, it takes a wide margin to run again, since each change costs a half turn.
    let test_speed =
        if *phase == Phase::Brake { 3.0 * speed } else { coast(speed, now.drag_help(), now.dt).1 };
    let must_brake = is_there || plan.room_needed(test_speed) > room.norm();
    *phase = if must_brake && !is_still { Phase::Brake } else { Phase::Run };
    match *phase {
        // A creep can be too slow to move an f32 position, so it is not waited for.
        Phase::Brake if is_there && speed < tolerance / 10.0 => plan.brake(0.0),
        Phase::Brake => plan.brake(room.dot(&now.state.velocity) / speed),
        _ if is_there => Load { force: Vector::zeros(), torque: now.torque_to_reach(0.0) },
        _ => plan.run(),
    }
}

/// Whether to hover rather than turn round and burn: always against a strong pull, and against a
/// weak one near the point, where the drift during a half turn of `flip` seconds would matter.
fn should_hover(now: &Situation, room: Vector, flip: f64, phase: Phase) -> bool {
    let steady = now.pull_at_rest().norm();
    if steady == 0.0 {
        return false;
    }
    let is_strong = steady > 0.2 * now.ship.thrust
        || now.world.gravity.norm() * flip > 0.5 * now.ship.max_speed;
    let (drift, speed) = (hover::drift_speed(now, flip), now.state.speed());
    let near = (5.0 * drift * flip).max(now.ship.tolerance());
    let needed = room.norm() + speed * speed * flip / (2.0 * drift);
    is_strong
        || match phase {
            Phase::Run => needed < near,
            // A hover brakes no harder than the pull, so the burn is finished first.
            Phase::Brake => needed < near && speed < 0.5 * drift,
            Phase::Hover => needed < 4.0 * near,
        }
}

impl Plan<'_> {
    /// The room that it takes to end this tick at `speed`, turn round, and stop.
    fn room_needed(&self, speed: f64) -> f64 {
        let help = self.now.drag_help();
        let (turning, left) = coast(speed, help, self.flip);
        speed * self.now.dt + turning + stopping_distance(left, self.braking, help)
    }

    fn run(&self) -> Load {
        let (now, distance, course) = (self.now, self.room.norm(), direction_of(self.room));
        let (tolerance, velocity) = (now.ship.tolerance(), now.state.velocity);
        // Downhill, it leaves room under top speed for what it will gain while it turns round.
        let top = now.ship.max_speed - now.world.gravity.dot(&course).max(0.0) * self.flip;
        // A ship that is only drifting out of its tolerance goes back without breaking it.
        let top = top.min(if distance < tolerance { tolerance / 2.0 } else { f64::MAX });
        let speed = if self.room_needed(top) <= distance {
            top
        } else {
            zero_between(0.0, top, 1e-9 * top, |speed| self.room_needed(speed) - distance)
        };

        // Sideways speed, and what gravity and wind will add to it while the ship turns.
        let lead = self.flip / 2.0;
        let gap = course * speed - velocity - now.pull() * (lead / now.body.mass);
        let drift = gap.perp(&course).abs();
        let on_course = drift * distance < speed * tolerance / 4.0;
        let heading = angle_of(if on_course { course } else { gap });

        // Fire only when that adds less error than there is already: from rest, next to none.
        let mending = if on_course { 0.0 } else { LOOSE_AIM * drift / gap.norm() };
        let allowed = (tolerance / (8.0 * distance) + mending).min(LOOSE_AIM);
        let push = if shorter_way(heading - now.state.heading).abs() <= allowed {
            now.force_to_reach(course * speed).dot(&now.nose).clamp(0.0, now.ship.thrust)
        } else {
            0.0
        };
        Load {
            force: drive::add_push(now, Vector::zeros(), now.nose * push),
            torque: turning::toward(now, heading),
        }
    }

    fn brake(&self, room_ahead: f64) -> Load {
        let now = self.now;
        let ahead = direction_of(now.state.velocity);
        let speed = next_speed(room_ahead, self.braking, now.drag_help(), now.dt);
        let retrograde = -ahead * (self.braking * now.body.mass) - now.pull_at_rest();
        let is_aimed = now.nose.dot(&direction_of(retrograde)) > math::cos(LOOSE_AIM);
        let push = if is_aimed {
            now.force_to_reach(ahead * speed).dot(&ahead) / now.nose.dot(&ahead)
        } else {
            0.0
        };
        Load {
            force: now.nose * push.clamp(0.0, now.ship.thrust),
            torque: turning::toward(now, angle_of(retrograde)),
        }
    }
}
