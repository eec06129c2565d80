//! A slot that turns with its leader.
//!
//! A leader can turn faster than its wingmen can swing round it. Each then keeps its place in world
//! axes until it has had time to match the leader's velocity, and only then swings after it. None of
//! that depends on where a wingman is, so a formation of like ships keeps its shape.

use super::frame::{Frame, closing_curve, continued};
use super::{Reference, Relative};
use crate::control::braking::Braking;
use crate::control::goal::{Goal, Motion, Objective};
use crate::control::pursuit::beyond_means;
use crate::control::scales::{PRECISION, RESERVE, WORTH_A_CHANGE};
use crate::control::situation::{Situation, direction_of};
use crate::control::tracking;
use crate::physics::{Vector, angle_between, left_of};

/// The heading by which a wingman keeps its slot, which lags if the leader has turned too fast.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Swing {
    /// For the coming tick, in radians.
    heading: f64,
    /// How far that is behind the leader's in radians, and how fast it is catching up in rad/s.
    behind: f64,
    gain: f64,
    /// Seconds before it starts to catch up.
    wait: f64,
    /// The leader's spin in the latest tick, in rad/s.
    spin: f64,
    /// Whether the wingman was in its slot, and the leader moving, when the present sharp turn
    /// began.
    was_in_shape: bool,
}

impl Relative {
    pub(super) fn formation(&mut self, now: &Situation, frame: &Frame, slot: Vector) -> Reference {
        let (at, radius, tolerance) = (frame.locate(now), slot.norm(), now.ship.tolerance());
        let (arm, was_close) = (frame.to_world(slot), self.is_close);
        let station = frame.point(arm);
        let distance = (station.position - now.state.position).norm();
        self.note_station(now, frame, station.position);
        self.heading = Some(self.frame);
        let last_spin = std::mem::replace(&mut self.swing.spin, frame.spin);
        let is_steady = (frame.spin - last_spin).abs() <= PRECISION * frame.spin.abs();
        let is_near = distance < radius / 2.0;
        // A ship that has joined up stays so for as long as a turn of its own could explain its lag.
        let lag = 2.0 * now.ship.max_speed * now.reversal_time();
        self.is_close = if was_close { at.range < 2.0 * radius + lag } else { is_near };

        let (goal, motion, remaining) = if self.is_close {
            if !was_close {
                self.swing = Swing { heading: frame.heading, spin: frame.spin, ..Swing::default() };
            }
            let goal = self.swing.advance(now, frame, slot, is_steady);
            let error = goal.position - now.state.position;
            let closing = direction_of(error) * closing_curve(now, &goal).speed(error.norm());
            let lead = now.integrator_lead(goal.acceleration - frame.centre.acceleration);
            let velocity = goal.velocity + closing + lead;
            let motion = Motion { velocity, acceleration: goal.acceleration, jerk: goal.jerk };
            (goal, motion, error.norm() + self.swing.behind.abs() * radius)
        } else {
            self.angle = continued(self.angle, angle_between(at.outward, arm));
            let (motion, remaining) = frame.round_to(now, &at, arm, self.angle);
            (station, motion, remaining)
        };
        // Rockets that were in shape all lag alike as a turn or a reversal begins, and avoidance would
        // only scatter them. Each swings round in its own time, though, so then they need it.
        let lags_alike = self.is_in_slot && self.swing.was_in_shape && self.swing.wait > 0.0;
        self.is_in_slot = self.is_close
            && match now.holonomic_force {
                Some(_) => (goal.position - now.state.position).norm() < RESERVE * radius,
                None => is_near || lags_alike,
            };
        // The warning counts the slot's motion round the leader only while the leader's spin is
        // steady. A leader that turns back and forth is no reason to warn.
        let lasting = if is_steady { &station } else { &frame.centre };
        let shortfall = beyond_means(now, lasting, now.usable_force());
        Reference {
            goal,
            motion: Some(motion),
            is_direct: self.swing.behind == 0.0 && remaining < (radius / 2.0).max(tolerance),
            // Wingmen keep apart in one frame, so they must agree on its velocity.
            objective: Objective::Reach(Goal { position: goal.position, ..frame.centre }),
            remaining,
            shortfall: shortfall.filter(|_| distance > tolerance),
        }
    }
}

impl Swing {
    /// Returns the point that the wingman should track in this tick: its slot, or a point that lags
    /// the slot while the leader turns too fast. `is_steady` is true if the leader's spin is the
    /// same as in the last tick.
    fn advance(&mut self, now: &Situation, frame: &Frame, slot: Vector, is_steady: bool) -> Goal {
        let (radius, dt, lag) = (slot.norm(), now.dt, tracking::position_lag(now));
        // Only the slot's distance counts here, so that ships on the two wings agree.
        let (centre, spare) = (&frame.centre, now.spare_acceleration(0.0));
        let needed = frame.spin * frame.spin * radius + centre.acceleration.norm();
        let speed = frame.spin.abs() * radius + centre.velocity.norm();
        let is_slight = frame.spin.abs() * radius < now.ship.tolerance();
        // While the leader's spin is changing, the wingman follows only if that takes under half of
        // its spare acceleration, since the spin may grow further.
        let is_within_means =
            speed <= now.ship.max_speed && needed < if is_steady { spare } else { spare / 2.0 };
        let can_follow = is_within_means || (is_steady && is_slight);
        let behind = continued(self.behind, frame.heading - self.heading);
        if can_follow && (self.behind == 0.0 || behind.abs() * radius < now.ship.tolerance()) {
            let (heading, goal) =
                (frame.heading + frame.spin * dt, frame.point(frame.to_world(slot)));
            let stray = (goal.position - now.state.position).norm()
                + (goal.velocity - now.state.velocity).norm() * lag;
            // A leader counts as moving above an eighth of the wingman's top speed, an empirical figure.
            let is_under_way = centre.velocity.norm() > RESERVE / 2.0 * now.ship.max_speed;
            let was_in_shape = is_under_way && stray < RESERVE * radius;
            *self = Self { heading, spin: frame.spin, was_in_shape, ..Self::default() };
            return goal;
        }

        let (last, push) = (self.gain, RESERVE * spare / radius);
        let acceleration = push.min(lag.powi(-2));
        self.wait = if can_follow { self.wait - dt } else { 2.0 * lag };
        let wanted =
            Braking::at(WORTH_A_CHANGE * acceleration).speed(behind.abs()).min(push.sqrt());
        let change = (wanted.copysign(behind) - last).clamp(-acceleration * dt, acceleration * dt);
        let [carried, gain, change] =
            if self.wait > 0.0 { [0.0; 3] } else { [frame.spin, last + change, change] };
        let own = Frame::new(frame.centre, self.heading, carried + gain);
        // `behind == 0.0` marks a wingman that turns with its leader, so one that lags must not reach zero.
        let behind = behind.abs().max(f64::MIN_POSITIVE).copysign(behind);
        *self = Self { heading: own.heading + own.spin * dt, behind, gain, ..*self };
        let (arm, goal) = (own.to_world(slot), own.point(own.to_world(slot)));
        Goal { acceleration: goal.acceleration + left_of(arm) * (change / dt), ..goal }
    }
}
