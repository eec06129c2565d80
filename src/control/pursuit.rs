//! How a follow or an intercept is going: where its target is, whether it is done, and what keeps
//! it from being done.

use super::goal::{Goal, Objective};
use super::scales::REACTION_TIME;
use super::situation::Situation;
use super::target::{Target, Tracker};
use super::{follow, intercept, rocket};
use crate::physics::{Load, Vector};
use crate::warning::Warning;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Pursuit {
    tracker: Tracker,
    /// From the ship to the target at the start of the latest tick.
    offset: Option<Vector>,
    /// Whether that offset had moved by less than the tolerance per second.
    is_steady: bool,
    /// Whether it is on station, or has hit.
    pub is_done: bool,
    /// What the target asks that the ship cannot give, and for how many seconds it has.
    shortfall: Option<(Warning, f64)>,
}

impl Pursuit {
    /// Takes `target` as true now. Returns whether it is another target than the last.
    pub fn sight(&mut self, target: Target) -> bool {
        let is_new = !self.tracker.continues_to(&target);
        if is_new {
            *self = Self::default();
        }
        self.tracker.sight(target);
        is_new
    }

    pub fn follow(&mut self, now: &Situation, memory: &mut rocket::Memory) -> (Load, Objective) {
        let goal = self.tracker.goal();
        let any_way = now.holonomic_force;
        let load = match any_way {
            Some(limit) => follow::follow(now, &goal, limit, self.is_done),
            None => rocket::reach(now, &goal, memory),
        };
        let (offset, tolerance) = (goal.position - now.state.position, now.ship.tolerance());
        let last = self.offset.replace(offset);
        self.is_steady = last.is_some_and(|last| (offset - last).norm() < tolerance * now.dt);
        let limit = any_way.unwrap_or(now.ship.thrust);
        let is_off_station = offset.norm() > tolerance;
        self.end_tick(now, if is_off_station { beyond_means(now, &goal, limit) } else { None });
        (load, Objective::Reach(goal))
    }

    pub fn intercept(&mut self, now: &Situation, radius: f64) -> (Load, Objective) {
        let goal = self.tracker.goal();
        let plan = intercept::intercept(now, &goal, radius);
        // A ship that the game has moved, as it does one from a pool, has yet to hit.
        let offset = goal.position - now.state.position;
        let travel = 4.0 * (goal.velocity.norm() + now.state.speed() + now.ship.max_speed) * now.dt;
        self.is_done &=
            self.offset.replace(offset).is_none_or(|last| (offset - last).norm() < travel);
        let within = radius + now.ship.tolerance();
        self.is_done |= intercept::touches(now, &goal, plan.load.force, within);
        let speed = goal.velocity.norm();
        let too_fast = plan.outrun_at.map(|top_speed| Warning::TargetTooFast { speed, top_speed });
        self.end_tick(now, too_fast);
        (plan.load, Objective::Hit { meeting: plan.meeting, target: goal.position })
    }

    fn end_tick(&mut self, now: &Situation, shortfall: Option<Warning>) {
        let since = self.shortfall.map_or(0.0, |(_, since)| since) + now.dt;
        self.shortfall = shortfall.map(|warning| (warning, since));
        self.tracker.age += now.dt;
    }

    /// Whether a follower has come to rest on its point, and not left it since.
    pub fn note_station(&mut self, [position, velocity]: [Vector; 2], tolerance: f64) -> bool {
        let goal = self.tracker.goal();
        // An engine's damping makes a body's velocity read lower than its position moves, so a
        // steady offset counts as well as equal velocities.
        let is_matched = self.is_steady || (goal.velocity - velocity).norm() < tolerance;
        self.is_done =
            (goal.position - position).norm() <= tolerance && (self.is_done || is_matched);
        self.is_done
    }

    pub fn warning(&self) -> Option<Warning> {
        let lasting = self.shortfall.filter(|&(_, since)| since > REACTION_TIME && !self.is_done);
        lasting.map(|(warning, _)| warning)
    }
}

/// Why a ship with `limit` newtons could not stay with `goal`, if it could not.
pub(super) fn beyond_means(now: &Situation, goal: &Goal, limit: f64) -> Option<Warning> {
    let (speed, top_speed) = (goal.velocity.norm(), now.ship.max_speed);
    if follow::outruns(speed, top_speed) {
        return Some(Warning::TargetTooFast { speed, top_speed });
    }
    let needed = (goal.acceleration * now.body.mass - now.hull_pull_at(goal.velocity)).norm();
    (needed > limit).then_some(Warning::TargetTooAgile { needed, available: limit })
}
