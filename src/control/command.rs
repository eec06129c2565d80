//! One tick of a controller: from an intent to a load, with what it remembers in between.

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
pub struct Command {
    pub(super) load: Load,
    pub(super) intent: Intent,
    pub(super) rocket: rocket::Memory,
    pub(super) pursuit: Pursuit,
    pub(super) relative: Relative,
    pub(super) descent: Descent,
    drift: Drift,
}

/// What a [`Command`] holds apart from its load and its intent.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct CommandMemory(rocket::Memory, Pursuit, Relative, Descent, Drift);

#[cfg(feature = "serde")]
impl Command {
    /// A command that carries on with `intent`, and has yet to plan.
    pub(crate) fn resumed(load: Load, intent: Intent) -> Self {
        let mut command = Self { load, ..Self::default() };
        command.adopt(intent);
        command
    }

    pub(crate) fn parts(&self) -> (Load, Intent, CommandMemory) {
        let Self { load, intent, rocket, pursuit, relative, descent, drift } = *self;
        (load, intent, CommandMemory(rocket, pursuit, relative, descent, drift))
    }

    pub(crate) fn with_memory(
        self,
        CommandMemory(rocket, pursuit, relative, descent, drift): CommandMemory,
    ) -> Self {
        Self { rocket, pursuit, relative, descent, drift, ..self }
    }
}

impl Command {
    /// The force and torque to hold for the tick. Drag and weight are not in it.
    pub fn load(&self) -> Load {
        self.load
    }

    /// Takes up `intent`, and returns whether it is a new order. News of the same target is not.
    pub(super) fn adopt(&mut self, intent: Intent) -> bool {
        if self.intent == intent {
            return false;
        }
        if !self.intent.is_same_kind(&intent) {
            self.forget();
        }
        let former = std::mem::replace(&mut self.intent, intent);
        self.descent = Descent::default();
        if let Some((body, figures)) = intent.relative() {
            let is_changed = former.relative().is_none_or(|(_, old)| old != figures);
            if is_changed {
                self.relative.restart();
            }
            return self.relative.sight(body) || is_changed;
        }
        match intent {
            Intent::Follow(target) | Intent::Intercept(target) => self.pursuit.sight(target),
            _ => true,
        }
    }

    /// Forgets all but the load, from which the next one may be eased.
    pub(super) fn forget(&mut self) {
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
                } else if let Some(limit) = now.holonomic_force() {
                    holonomic::goto(now, goal.position, limit)
                } else {
                    // A rocket must swing round to stop, so it cannot chase a point stop by stop.
                    goal = self.drift.goal(goal.position, now.ship.max_speed, now.dt);
                    rocket::reach(now, &goal, &mut self.rocket)
                };
                (load, Some(Objective::Reach(goal)))
            }
            Intent::Follow(_) => {
                let (load, objective) = self.pursuit.follow(now, &mut self.rocket);
                (load, Some(objective))
            }
            Intent::Formation { .. } | Intent::Circle { .. } | Intent::Dock { .. } => {
                let (load, objective) = self.relative.fly(now, self.intent, &mut self.rocket);
                (load, Some(objective))
            }
            Intent::Land { point, touchdown_speed } => {
                self.descent.fly(now, point.into(), touchdown_speed, &mut self.rocket)
            }
            Intent::Intercept(target) => {
                let (load, objective) = self.pursuit.intercept(now, target.radius);
                (load, Some(objective))
            }
        }
    }
}
