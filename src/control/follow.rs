//! Reaching a moving point and staying with it, for a ship that can push in any direction.
//!
//! The plan is made in the goal's frame: one straight ramp in velocity, a cruise if top speed is
//! reached, and one straight ramp down to the goal's velocity. Top speed is the world's.

use super::braking::Braking;
use super::goal::Goal;
use super::holonomic;
use super::scales::NEGLIGIBLE;
use super::situation::{Situation, direction_of, most_along};
use crate::physics::{Load, Vector};
use crate::roots::zero_between;

/// The time constant, in seconds, of the last part of the approach. Arrival asks for less than
/// the tolerance per second, so it cannot be much shorter.
const SETTLING_TIME: f64 = 1.0;
/// The time constant of the band outside that, in ticks. Rounding shakes the force that many times
/// less than if it were corrected in one.
const HOLDING_TICKS: f64 = 12.0;

/// Whether a goal at `speed` cannot be caught. The margin covers a leader with the same top speed,
/// beside which the ship would otherwise fly for ever.
pub(super) fn outruns(speed: f64, top_speed: f64) -> bool {
    speed > (1.0 - NEGLIGIBLE) * top_speed
}

pub(super) fn follow(now: &Situation, goal: &Goal, limit: f64, is_on_station: bool) -> Load {
    let relative = now.state.velocity - goal.velocity;
    let remaining = goal.position - now.state.position - relative * now.run_on_time();
    let (distance, course) = (remaining.norm(), direction_of(remaining));
    let top_speed = now.sustained_speed(goal.velocity + course * now.ship.max_speed, limit);
    let matching = goal.velocity + goal.acceleration * now.dt;
    let approach = Approach { remaining, relative, matching, top_speed, dt: now.dt };

    // The goal's acceleration may turn any way before the ship gets there, so it never helps.
    let braking = holonomic::braking(now, limit, goal.velocity, remaining);
    let curve = Braking::at((braking - goal.acceleration.norm()).max(0.1 * braking))
        .with_drag(now.drag_factor_at(goal.velocity, course));
    let soft = soft_radius(now, goal);
    // Once on station, a second band takes up a drift that is too fast for the first.
    let band = if is_on_station { (distance - soft).clamp(0.0, 0.8 * soft) } else { 0.0 };
    let speed = curve.next_speed(distance - soft - band, now.dt)
        + band / (HOLDING_TICKS * now.dt)
        + distance.min(soft) / SETTLING_TIME.max(now.dt);

    let mut wanted = approach.velocity(course, speed);
    if distance > soft && now.force_to_reach(wanted).norm() > limit {
        let acceleration = curve.mean_deceleration(distance, now.dt);
        wanted = approach.after_ramp(acceleration).unwrap_or(wanted);
    }
    // On station it points the way that the goal goes, as a wingman does.
    let way = if distance > 100.0 * now.ship.tolerance() { wanted } else { goal.velocity };
    Load {
        force: holonomic::force_toward(now, wanted, limit),
        torque: holonomic::nose_along(now, way),
    }
}

/// The distance inside which the ship closes gently, in metres. In f32 a moving position drifts by
/// up to a few last bits in each tick, and a ship that corrected that at once would chatter.
fn soft_radius(now: &Situation, goal: &Goal) -> f64 {
    let drift = 4.0 * f64::from(f32::EPSILON) * goal.position.norm() / now.dt;
    let tolerance = now.ship.tolerance();
    (drift * SETTLING_TIME).clamp(tolerance / 100.0, tolerance / 2.0)
}

struct Approach {
    /// From where the ship would be if it matched the goal's velocity in this tick, to the goal.
    remaining: Vector,
    /// The ship's velocity, less the goal's.
    relative: Vector,
    /// The goal's velocity at the end of the tick.
    matching: Vector,
    top_speed: f64,
    dt: f64,
}

impl Approach {
    /// The world velocity that closes along `course` at `speed`, or as near that as top speed lets.
    fn velocity(&self, course: Vector, speed: f64) -> Vector {
        if outruns(self.matching.norm(), self.top_speed) {
            return (self.matching + course * speed).cap_magnitude(self.top_speed);
        }
        self.matching + course * speed.min(most_along(self.matching, course, self.top_speed))
    }

    /// The velocity to make for, if it takes more than this tick to reach.
    ///
    /// A ramp from u to w that lasts t longer than this tick covers (u + w)·t/2, and all that
    /// follows lies along w. So w points along room - u·t/2, with the speed s that just stops in
    /// that length: s·(t + dt)/2 + s²/2a. That leaves t, which is when |w - u| = a·(t + dt).
    fn after_ramp(&self, acceleration: f64) -> Option<Vector> {
        let wanted = |time: f64| {
            let left = self.remaining - self.relative * (time / 2.0);
            let curve = Braking::at(acceleration).after((time + self.dt) / 2.0);
            self.velocity(direction_of(left), curve.speed(left.norm()))
        };
        let short = |time: f64| {
            (wanted(time) - self.matching - self.relative).norm() - acceleration * (time + self.dt)
        };
        let fastest = (2.0 * acceleration * self.remaining.norm()).sqrt();
        let longest = (2.0 * self.relative.norm() + self.matching.norm() + fastest) / acceleration;
        (acceleration > 0.0 && short(0.0) > 0.0)
            .then(|| wanted(zero_between(0.0, longest, 1e-3 * self.dt, short)))
    }
}
