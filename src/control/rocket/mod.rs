//! The `planned` autopilot for a ship that can only push along its nose.
//!
//! With no keel and nothing pulling, [`flip`] has the answer in closed form. Otherwise the ship
//! drifts or carves in every turn, so it [`cruise`]s until it is near, flies a [`manoeuvre`] that
//! the [`planner`] has tried out on a model, and then [`hover`]s. It [`circle`]s with a goal that
//! turns.

mod chase;
mod circle;
mod cruise;
pub(super) mod flip;
mod guess;
mod hover;
mod idle;
mod manoeuvre;
mod navigator;
mod planner;
mod track;
pub(super) mod turn;

pub(super) use cruise::{fly_at, fly_at_turning};
pub(super) use idle::can_spare_nose;
pub(super) use track::track;

use std::f64::consts::PI;

use super::goal::Goal;
use super::situation::{Situation, direction_of};
use crate::physics::{Load, Vector};
pub(super) use chase::Chase;
use navigator::Navigator;

/// What the autopilot keeps from tick to tick. It stays good when the goal changes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Memory {
    phase: flip::Phase,
    navigator: Navigator,
    /// Where the goal should be in the next tick.
    expected: Option<Vector>,
    /// How fast the goal has lately strayed from that, in m/s.
    wander: f64,
    /// Whether something else flew the ship in the last tick.
    is_interrupted: bool,
}

impl Memory {
    /// The memory to start from when another controller has brought the ship near its goal. It
    /// starts in the braking phase, since the nose may already point backward.
    pub fn closing() -> Self {
        Self { phase: flip::Phase::Brake, ..Self::default() }
    }

    /// Says that the last load was not applied, so that any plan is void.
    pub fn interrupt(&mut self) {
        (self.navigator, self.is_interrupted) = (Navigator::default(), true);
    }

    fn watch(&mut self, now: &Situation, goal: &Goal) {
        let strayed = self.expected.map_or(0.0, |at| (goal.position - at).norm() / now.dt);
        // A goal that moves further in a tick than the ship could is a new one.
        if strayed > now.ship.max_speed {
            *self = Self::default();
        } else {
            // A mean over some ten ticks, since a game may move a goal in only some of them.
            self.wander += (strayed - self.wander) / 10.0;
        }
        let mean_velocity = goal.velocity + goal.acceleration * (now.dt - now.run_on_time());
        self.expected = Some(goal.position + mean_velocity * now.dt);
    }
}

/// The load that takes the ship to `goal`, matches its velocity, and keeps it there.
pub(super) fn reach(now: &Situation, goal: &Goal, memory: &mut Memory) -> Load {
    let ship = now.ship;
    if ship.thrust == 0.0 {
        return now.coasting();
    }
    let was_interrupted = std::mem::take(&mut memory.is_interrupted);
    memory.watch(now, goal);
    let chase = Chase::new(now, *goal, memory.wander);
    let (upright, course) = (chase.upright(), direction_of(chase.remaining));
    let top = chase.closing_speed(course, ship.max_speed);
    let cruise = || fly_at(now, (goal.velocity + course * top).cap_magnitude(ship.max_speed));
    let swing = PI * now.world.turning_drift();
    let mut without_a_plan = || match upright {
        Some(upright) => hover::fly(&chase, upright),
        // An unplanned turn would only throw such a ship further off.
        None if swing > 0.0 => now.coasting(),
        None => flip::fly(&chase, &mut memory.phase),
    };
    if goal.velocity.norm() > ship.max_speed {
        return cruise();
    }
    if let Some(rate) = circle::rate(&chase) {
        memory.navigator = Navigator::default();
        return circle::fly(&chase, rate);
    }
    let coasts_straight = upright.is_none() && !chase.has_keel() && swing == 0.0;
    if coasts_straight || ship.torque == 0.0 || chase.steady.norm() >= ship.thrust {
        return without_a_plan();
    }

    // A plan begins a little outside the room to stop, and is given up only well outside it.
    let stopping = flip::room_needed(&chase, top.max(chase.velocity.norm()));
    let near = (stopping + top * chase.flip / 2.0 + swing).max(2.0 * ship.tolerance());
    if chase.remaining.norm() > if memory.navigator.is_busy() { 3.0 * near } else { near } {
        memory.navigator = Navigator::default();
        return cruise();
    }
    // With no gravity or current, the planner could refine a finished plan for ever and make the
    // ship twitch. So the plan is dropped once the ship is at rest.
    let rests = upright.is_none() && chase.velocity.norm() < ship.tolerance() / 10.0;
    let is_free = rests || !memory.navigator.is_busy();
    // Planning is expensive, so it waits until the ship has been left alone for a tick.
    if was_interrupted || is_free && hover::will_stay(&chase, upright) {
        memory.navigator = Navigator::default();
        return without_a_plan();
    }
    memory.navigator.fly(&chase, upright).unwrap_or_else(without_a_plan)
}
