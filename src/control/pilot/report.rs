//! How an order is going: its progress, its arrival, and what keeps it from being done.

use std::f64::consts::TAU;

use super::Pilot;
use crate::control::avoid::Avoidance;
use crate::control::goal::Objective;
use crate::control::scales::REACTION_TIME;
use crate::control::situation::Situation;
use crate::control::watch::{self, Watch};
use crate::control::{Conditions, HEADING_TOLERANCE, Intent, Rig, turning};
use crate::physics::{State, Vector, shorter_way};
use crate::warning::Warning;

impl Pilot {
    #[inline]
    pub(super) fn watch_progress(&mut self, now: &Situation, objective: Option<Objective>) {
        let (ship, state) = (now.ship, now.state);
        let has_hit = self.arrived_at.is_some() && matches!(self.intent, Intent::Intercept(_));
        // A ship that keeps its range for only a part of each lap has not settled.
        let settling = match self.intent {
            Intent::Circle { range, speed, .. } if speed != 0.0 => TAU * range / speed.abs(),
            _ => 1.0,
        };
        if self.watch.has_settled(self.arrived_at.is_some(), settling, now.dt) {
            return;
        }
        let goal = objective.and_then(|objective| objective.goal());
        match (self.intent, goal) {
            (Intent::Face(heading), _) => {
                let angle = shorter_way(heading - state.heading).abs();
                let response = turning::time_to_turn(now, 1.0)
                    + state.spin.abs() * now.body.inertia / ship.torque;
                self.watch.update(angle, ship.max_turn_rate, response, now.dt);
            }
            (Intent::Land { .. }, _) => {
                let remaining = self.controller.memory().descent.remaining;
                self.watch_way(now, remaining);
            }
            (intent, _) if intent.relative().is_some() => {
                let remaining = self.controller.memory().relative.remaining;
                self.watch_way(now, remaining);
            }
            (intent, Some(goal)) if !has_hit => {
                if let Intent::Goto(_) = intent {
                    self.watch.aim_at(goal.position, state.position);
                }
                let distance = (goal.position - state.position).norm();
                let speed = (state.velocity - goal.velocity).norm();
                let response = watch::response_time(now, speed, distance);
                // No ship can stay nearer than this to a goal that swerves. A patrol may rest on its point.
                let lag = goal.acceleration.norm() * now.reversal_time().powi(2);
                let rests = self.progress.as_ref().is_some_and(|it| !it.is_ending())
                    && distance < ship.tolerance();
                if distance < lag || rests {
                    self.watch = Watch::default();
                }
                let avoidance = self.avoidance.as_deref();
                let remaining = avoidance.and_then(|it| it.path_length).unwrap_or(distance);
                // To wait for a turn among other ships is part of getting there. So is to come round again for
                // a target that has swerved.
                let is_pursuit = matches!(intent, Intent::Follow(_) | Intent::Intercept(_));
                let pace = if avoidance.is_some_and(Avoidance::is_in_traffic) {
                    0.25
                } else if is_pursuit {
                    0.4
                } else {
                    1.0
                };
                self.watch.update(remaining, ship.max_speed, response / pace, now.dt);
            }
            _ => self.watch = Watch::default(),
        }
    }

    /// Watches an order that measures its own way, of which `remaining` metres are left. Such an
    /// order lines up and closes gently, so it gets more patience than a `goto`.
    fn watch_way(&mut self, now: &Situation, remaining: f64) {
        let avoidance = self.avoidance.as_deref();
        let way = avoidance.and_then(|it| it.path_length).unwrap_or(0.0).max(remaining);
        let pace = if avoidance.is_some_and(Avoidance::is_in_traffic) { 0.125 } else { 0.25 };
        let response = watch::response_time(now, now.state.speed(), remaining).max(0.5);
        self.watch.update(way, now.ship.max_speed, response / pace, now.dt);
    }

    /// Notes whether the ship has arrived, after a tick that ended at `time`. `state` is called
    /// only for a `Face` order, since finding an engine body's heading costs an arctangent.
    #[inline]
    pub fn note_arrival(
        &mut self,
        [mut position, mut velocity]: [Vector; 2],
        state: impl FnOnce() -> State,
        time: f64,
    ) {
        if let Some(whole) = self.assembly.as_ref().filter(|_| self.is_automatic()) {
            (position, velocity) = (position + whole.offset, velocity + whole.relative_velocity);
        }
        if let Some(progress) = &mut self.progress {
            progress.move_to(position);
            self.intent = Intent::Goto(progress.next_point());
        }
        self.helm.iter_mut().for_each(|helm| helm.gunner.confirm(velocity));
        let is_there = match self.intent {
            Intent::Formation { .. } | Intent::Circle { .. } | Intent::Dock { .. } => {
                self.controller.memory().relative.is_done
            }
            Intent::Land { .. } => self.controller.memory().descent.is_down(),
            Intent::Follow(_) => {
                let tolerance = self.limits().tolerance();
                self.controller.memory().pursuit.note_station([position, velocity], tolerance)
            }
            Intent::Intercept(_) => self.controller.memory().pursuit.is_done,
            // Only a hit on a target that has since gone leaves a time here.
            Intent::Keys(_) => self.arrived_at.is_some(),
            _ if self.progress.as_ref().is_some_and(|progress| !progress.is_ending()) => false,
            Intent::Goto(point) => self.limits().rests_on(point, [position, velocity]),
            Intent::Face(heading) => {
                // On-off jets change the spin in steps, so they cannot hold a heading more finely.
                let (state, step) =
                    (state(), self.equivalent.as_ref().map_or(0.0, |it| it.spin_step));
                if step > HEADING_TOLERANCE {
                    shorter_way(heading - state.heading).abs() <= REACTION_TIME * step
                        && state.spin.abs() < step
                } else {
                    self.limits().has_arrived(&state, self.intent)
                }
            }
            Intent::Stick(_) | Intent::Throttle { .. } => false,
        };
        self.arrived_at = is_there.then(|| self.arrived_at.unwrap_or(time));
    }

    /// Adds what keeps the ship from doing as it is told. Called in every step, so keep it cheap.
    #[inline]
    pub fn warn(&self, rig: Option<&Rig>, conditions: &Conditions, warnings: &mut Vec<Warning>) {
        // Any other warning would only follow from a fault in the thrusters.
        if let Some(fault) = rig.and_then(|rig| rig.layout.fault()) {
            return warnings.push(fault);
        }
        if self.has_lost_target {
            warnings.push(Warning::TargetLost);
        }
        if let Some(progress) = &self.progress {
            warnings.extend(progress.warning());
        }
        if let Some(helm) = &self.helm {
            let is_news = |it: &Warning| *it != Warning::TargetLost || !self.has_lost_target;
            warnings.extend(helm.warning().filter(is_news));
        }
        let explained = warnings.len();
        // A slot or a port that sweeps past something is not blocked by it.
        let is_passing = self.intent.relative().is_some() && !self.watch.has_stalled();
        let is_blocked = self.avoidance.as_deref().is_some_and(Avoidance::is_blocked);
        if is_blocked && self.arrived_at.is_none() && !is_passing {
            warnings.push(Warning::Blocked);
        }
        let (ship, thrust) = (self.limits(), self.limits().thrust);
        let holds_station = match self.intent {
            Intent::Keys(_) | Intent::Throttle { .. } => return,
            Intent::Face(_) | Intent::Intercept(_) | Intent::Land { .. } => false,
            Intent::Formation { .. } | Intent::Circle { .. } | Intent::Dock { .. } => true,
            Intent::Goto(_) | Intent::Follow(_) | Intent::Stick(_) => true,
        };
        let pull = conditions.pull_at_rest();
        // An interceptor that is still gaining on a fast target may yet hit it.
        let is_closing = !holds_station && self.watch.idle < 0.5;
        let is_weak = holds_station && pull.abs().sum() >= thrust && pull.norm() >= thrust;
        if is_weak {
            warnings.push(Warning::TooWeak { needed: pull.norm(), thrust });
        }
        if let Some(memory) = self.memory() {
            warnings.extend(memory.pursuit.warning().filter(|_| !is_weak && !is_closing));
            warnings.extend(memory.relative.warning().or(memory.descent.warning));
        }
        let is_stuck = !conditions.can_turn || ship.torque <= conditions.torque.abs();
        let must_face = self.helm.as_ref().is_some_and(|helm| helm.must_turn());
        if is_stuck && (self.arrived_at.is_none() || must_face) {
            let must_turn = must_face
                || matches!(self.intent, Intent::Face(_))
                || ship.holonomic_force(pull.norm()).is_none();
            warnings.extend(must_turn.then_some(Warning::CannotTurn {
                is_locked: !conditions.can_turn,
                torque: ship.torque,
                against: conditions.torque.abs(),
            }));
        }
        if self.watch.has_stalled() && warnings.len() == explained {
            warnings.push(Warning::Stalled { time: self.watch.idle });
        }
    }
}
