//! Hitting a moving body as soon as can be, without braking.
//!
//! The quickest way to a point is one straight ramp in velocity, and a cruise if that ends at top
//! speed. The ship finds the first time at which such a flight meets the target, and makes for the
//! velocity at the end of its ramp. It plans again in every tick.

use super::follow::outruns;
use super::goal::Goal;
use super::scales::REACTION_TIME;
use super::situation::{Situation, direction_of};
use super::tracking;
use crate::physics::{Load, Vector, nearest_on_segment};
use crate::roots::{least_between, zero_between};

/// Each time that the search tries is this much later than the last.
const SEARCH_RATIO: f64 = 1.3;
/// Enough tries to look 10,000 times further ahead than the soonest meeting conceivable.
const SEARCH_STEPS: usize = 36;
/// The least fraction of its acceleration that the ship plans with, however hard its target weaves.
const LEAST_FRACTION: f64 = 0.4;
/// A pass is pressed if it misses by less than this times a·t². The ship alone can correct a half.
const GRAZING_FRACTION: f64 = 0.6;

pub(super) struct Interception {
    pub load: Load,
    /// Where the ship expects to meet the target.
    pub meeting: Vector,
    /// The ship's top speed, if the target is getting away at more than that.
    pub outrun_at: Option<f64>,
}

pub(super) fn intercept(now: &Situation, goal: &Goal, radius: f64) -> Interception {
    let limit = now.usable_force();
    let engagement = Engagement::new(now, goal, limit);
    let meeting = engagement.first_meeting();
    let graze =
        engagement.graze(radius).filter(|&time| meeting.is_none_or(|first| first > 1.5 * time));
    let (time, wanted) = match graze.or(meeting) {
        // Nothing that it does in this tick will bring it nearer.
        Some(time) if time <= now.dt && engagement.closest_approach() > 0.0 => {
            (time, engagement.velocity)
        }
        Some(time) => (time, engagement.velocity + engagement.change(time).0),
        None => {
            let time = engagement.offset.norm() / engagement.top_speed;
            (time, direction_of(engagement.target_at(time)) * engagement.top_speed)
        }
    };
    let wanted = wanted.cap_magnitude(now.ship.max_speed);
    let load = tracking::fly_at(now, wanted);
    let is_outrun = meeting.is_none() && outruns(goal.velocity.norm(), engagement.top_speed);
    Interception {
        load,
        meeting: now.state.position + engagement.target_at(time),
        outrun_at: is_outrun.then_some(engagement.top_speed),
    }
}

/// Whether the ship comes within `distance` of the target during this tick, under `force`. It is
/// asked before the tick, because a contact would turn both bodies aside.
pub(super) fn touches(now: &Situation, goal: &Goal, force: Vector, distance: f64) -> bool {
    let start = goal.position - now.state.position;
    let gain = (goal.acceleration - (force + now.pull) / now.body.mass) * now.dt;
    let closing = goal.velocity - now.state.velocity + gain * now.world.acceleration_share;
    nearest_on_segment(start, start + closing * now.dt).0.norm() <= distance
}

struct Engagement {
    /// From the ship to the target.
    offset: Vector,
    target_velocity: Vector,
    target_acceleration: Vector,
    velocity: Vector,
    /// What the ship can count on, in m/s².
    acceleration: f64,
    top_speed: f64,
    /// How much longer a held acceleration acts in this integrator than in truth, in seconds.
    head_start: f64,
    dt: f64,
}

impl Engagement {
    fn new(now: &Situation, goal: &Goal, limit: f64) -> Self {
        let (offset, velocity) = (goal.position - now.state.position, now.state.velocity);
        let way = velocity + direction_of(offset) * (0.1 * now.ship.max_speed);
        let top_speed = now.sustained_speed(way, limit);
        let at_rest = now.pull_at_rest;
        let drag = (now.hull_pull_at(direction_of(way) * top_speed) - at_rest).norm();
        // A ramp to terminal speed v loses ln(2)·v/a seconds, and one with no drag v/2a. That is
        // as if drag took 28% of the force.
        let push = (limit - at_rest.norm() - 0.28 * drag).max(0.1 * limit) / now.body.mass;
        Self {
            offset,
            target_velocity: goal.velocity,
            target_acceleration: goal.acceleration,
            velocity,
            // To answer a reversal of the target's acceleration takes twice that acceleration.
            acceleration: (push - 2.0 * goal.acceleration.norm()).max(LEAST_FRACTION * push),
            top_speed: top_speed.max(velocity.norm()),
            head_start: (now.world.acceleration_share - 0.5) * now.dt,
            dt: now.dt,
        }
    }

    /// Where the target will be in `time` seconds, from where the ship is now.
    fn target_at(&self, time: f64) -> Vector {
        // A weave soon turns back, so an acceleration is not trusted for as long as a trend.
        let trusted = time.min(REACTION_TIME / 2.0);
        self.offset
            + self.target_velocity * time
            + self.target_acceleration * (trusted * (time - trusted / 2.0))
    }

    /// The change of velocity that meets the target after `time`, and by how much that is more
    /// than the ship can do, in m/s.
    ///
    /// A ramp of Δ takes |Δ|/a, and so gains Δ·(t - |Δ|/2a) on a coasting ship. That must equal
    /// the miss that coasting would leave.
    fn change(&self, time: f64) -> (Vector, f64) {
        let miss = self.target_at(time) - self.velocity * time;
        let acting = time + self.head_start;
        let spare = acting * acting - 2.0 * miss.norm() / self.acceleration;
        let change = miss * (2.0 / (acting + spare.max(0.0).sqrt()));
        let too_fast = (self.velocity + change).norm() - self.top_speed;
        (change, too_fast.max(-spare * self.acceleration / acting))
    }

    /// When a coasting ship would pass nearest the target.
    fn closest_approach(&self) -> f64 {
        let closing = self.velocity - self.target_velocity;
        self.offset.dot(&closing) / closing.norm_squared().max(f64::MIN_POSITIVE)
    }

    /// The first time at which the ship can be where the target is.
    fn first_meeting(&self) -> Option<f64> {
        let excess = |time: f64| self.change(time).1;
        let root = |low: f64, high: f64| Some(zero_between(low, high, 1e-9 * high, excess));
        let fastest = 1.2 * (self.top_speed + self.target_velocity.norm());
        let mut time = (self.offset.norm() / fastest).max(self.dt);
        let (mut earlier, mut at_earlier, mut at_time) = (time, f64::INFINITY, excess(time));
        if at_time <= 0.0 {
            return Some(time);
        }
        let closest = self.closest_approach();
        for _ in 0..SEARCH_STEPS {
            // A fast pass can be met only in a short window, round the closest approach.
            let step = time * SEARCH_RATIO;
            let later = if time < closest && closest < step { closest } else { step };
            let at_later = excess(later);
            if at_later <= 0.0 {
                return root(time, later);
            }
            if at_time < at_earlier && at_time < at_later {
                let best = least_between(earlier, later, 1e-3 * time, excess);
                if excess(best) <= 0.0 {
                    return root(earlier, best);
                }
            }
            (earlier, at_earlier, time, at_time) = (time, at_time, later, at_later);
        }
        None
    }

    /// When the ship will pass the target, if it may yet come within `radius` of it then. Such a
    /// pass is worth pressing: the target may turn back, and the next chance is far off.
    fn graze(&self, radius: f64) -> Option<f64> {
        let time = self.closest_approach();
        let miss = (self.target_at(time) - self.velocity * time).norm();
        let reach = radius + GRAZING_FRACTION * self.acceleration * time * time;
        let closing = (self.velocity - self.target_velocity).norm();
        let is_fast = closing > self.acceleration * time;
        (time > 0.0 && is_fast && miss < reach).then_some(time.max(self.dt))
    }
}
