//! One tick of a controller: from an intent to a load, with what it remembers in between.

use std::borrow::BorrowMut;

use super::goal::{Goal, Objective};
use super::intent::Levers;
use super::land::Descent;
use super::pursuit::Pursuit;
use super::relative::Relative;
use super::situation::Situation;
use super::target::Drift;
use super::{Arrival, Intent, drive, holonomic, recipes, rocket, turning};
use crate::physics::{Load, Vector};

/// A controller's decision for one tick, and all that it remembers. Start from the default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Command(pub(crate) Controller<Memory>);

/// What the orders remember between ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Memory {
    pub(super) rocket: rocket::Memory,
    pub(super) pursuit: Pursuit,
    pub(super) relative: Relative,
    pub(super) descent: Descent,
    drift: Drift,
}

/// The latest load and order. `M` holds the [`Memory`], which is large and which many orders never
/// use. A pilot boxes it, so that more of a fleet stays in the processor's cache.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Controller<M> {
    pub load: Load,
    pub intent: Intent,
    pub memory: Option<M>,
}

impl Command {
    /// The force and torque to hold for the tick. Drag and weight are not in it.
    pub fn load(&self) -> Load {
        self.0.load
    }
}

impl<M: BorrowMut<Memory> + Default> Controller<M> {
    pub fn memory(&mut self) -> &mut Memory {
        self.memory.get_or_insert_default().borrow_mut()
    }

    /// Takes up `intent`, and returns whether it is a new order. News of the same target is not.
    pub fn adopt(&mut self, intent: Intent) -> bool {
        if self.intent == intent {
            return false;
        }
        if !self.intent.is_same_kind(&intent) {
            self.forget();
        }
        let former = std::mem::replace(&mut self.intent, intent);
        self.memory.iter_mut().for_each(|memory| memory.borrow_mut().descent = Descent::default());
        if let Some((body, figures)) = intent.relative() {
            let is_changed = former.relative().is_none_or(|(_, old)| old != figures);
            if is_changed {
                self.memory().relative.restart();
            }
            return self.memory().relative.sight(body) || is_changed;
        }
        match intent {
            Intent::Follow(target) | Intent::Intercept(target) => {
                self.memory().pursuit.sight(target)
            }
            _ => true,
        }
    }

    /// Forgets all but the load, from which the next one may be eased.
    pub fn forget(&mut self) {
        *self = Self { load: self.load, ..Self::default() };
    }

    /// The load for the coming tick, and what the ship is trying to do with it.
    #[inline]
    pub(super) fn decide(&mut self, now: &Situation) -> (Load, Option<Objective>) {
        let is_planned = now.ship.arrival == Arrival::Planned;
        let by_hand = |levers: Levers| Load {
            force: drive::for_levers(now, levers, self.load.force),
            torque: turning::for_levers(now, levers),
        };
        match self.intent {
            Intent::Keys(keys) => (by_hand(keys.into()), None),
            Intent::Throttle { throttle, turn } => (by_hand(Levers::new(throttle, turn)), None),
            Intent::Stick(stick) => {
                let velocity = Vector::from(stick).cap_magnitude(1.0) * now.ship.max_speed;
                (drive::for_stick(now, velocity, self.load.force), Some(Objective::Hold(velocity)))
            }
            Intent::Face(heading) if is_planned => {
                (Load { force: Vector::zeros(), torque: turning::toward(now, heading) }, None)
            }
            Intent::Face(heading) => (recipes::face(now, heading), None),
            Intent::Goto(point) => {
                let mut goal = Goal::still(point.into());
                let load = if !is_planned {
                    recipes::goto(now, goal.position)
                } else if let Some(limit) = now.holonomic_force {
                    holonomic::goto(now, goal.position, limit)
                } else {
                    // A rocket must swing round to stop, so it cannot chase a point stop by stop.
                    let Memory { drift, rocket, .. } = self.memory();
                    goal = drift.goal(goal.position, now.ship.max_speed, now.dt);
                    rocket::reach(now, &goal, rocket)
                };
                (load, Some(Objective::Reach(goal)))
            }
            Intent::Follow(_) => {
                let Memory { pursuit, rocket, .. } = self.memory();
                let (load, objective) = pursuit.follow(now, rocket);
                (load, Some(objective))
            }
            intent @ (Intent::Formation { .. } | Intent::Circle { .. } | Intent::Dock { .. }) => {
                let Memory { relative, rocket, .. } = self.memory();
                let (load, objective) = relative.fly(now, intent, rocket);
                (load, Some(objective))
            }
            Intent::Land { point, touchdown_speed } => {
                let Memory { descent, rocket, .. } = self.memory();
                descent.fly(now, point.into(), touchdown_speed, rocket)
            }
            Intent::Intercept(target) => {
                let (load, objective) = self.memory().pursuit.intercept(now, target.radius);
                (load, Some(objective))
            }
        }
    }
}
