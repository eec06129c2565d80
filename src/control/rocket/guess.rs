//! Rough manoeuvres for the planner to start from.

use std::f64::consts::TAU;

use super::chase::Chase;
use super::manoeuvre::{Burn, Manoeuvre, SEGMENTS, Segment};
use super::turn::Turn;
use crate::control::braking::Braking;
use crate::control::scales::MOMENT;
use crate::control::situation::direction_of;
use crate::physics::{Vector, angle_of, shorter_way};

/// A straight run and a stop, as if the ship did not drift while it turned.
pub(super) struct Guess {
    /// How hard it speeds up and slows down, in m/s².
    pub push: f64,
    /// The most that the engine may give, in m/s².
    pub most: f64,
    /// Whether it comes to rest before it makes for the goal.
    pub stops_first: bool,
    /// Whether it turns round by the longer way.
    pub is_long_way: bool,
}

impl Guess {
    pub fn plan(&self, chase: &Chase, upright: Option<f64>) -> Manoeuvre {
        let (now, push, velocity) = (chase.now, self.push, chase.velocity);
        let curve = Braking::at(push).after(chase.flip / 2.0);
        let stopping = direction_of(velocity) * curve.distance(velocity.norm());
        let remaining = if self.stops_first { chase.remaining - stopping } else { chase.remaining };
        // Speeding up and stopping take half of the distance each, and share the half turn.
        let speed = curve.speed(remaining.norm() / 2.0);
        let top = chase.closing_speed(direction_of(remaining), 0.9 * now.ship.max_speed);
        let cruise = direction_of(remaining) * speed.min(top);
        let spare_room = (remaining.norm() - top * (chase.flip + top / push)).max(0.0);
        let changes = if self.stops_first {
            [-velocity, cruise, -cruise, Vector::zeros()]
        } else {
            [cruise - velocity, Vector::zeros(), -cruise, Vector::zeros()]
        };

        let mut plan = Manoeuvre { heading: now.state.heading, ..Manoeuvre::default() };
        let (mut heading, mut spin) = (plan.heading, now.state.spin);
        for (index, change) in changes.into_iter().enumerate() {
            let thrust = direction_of(change) * push - chase.steady / now.body.mass;
            let coasts = change == Vector::zeros();
            let wanted = match upright {
                Some(upright) if index == SEGMENTS - 1 => upright,
                // A weak pull is not worth a turn of its own.
                _ if coasts && chase.sink() < 0.2 * push => heading,
                _ => angle_of(thrust),
            };
            let mut angle = shorter_way(wanted - heading);
            if self.is_long_way && index == 2 {
                angle -= TAU.copysign(angle);
            }
            let time = match index {
                _ if !coasts => change.norm() / push,
                1 => spare_room / top.max(0.1 * now.ship.max_speed),
                _ => MOMENT * chase.flip,
            };
            let turning = Burn { time: Turn::new(now, angle, spin).duration(), push: chase.sink() };
            (heading, spin) = (heading + angle, 0.0);
            let burns = [turning, Burn { time, push: thrust.norm().min(self.most) }];
            plan.segments[index] = Segment { heading, burns };
        }
        plan
    }
}
