//! One tick of a pilot: correct the model, run the order, and avoid what is in the way.

use super::Pilot;
use crate::control::avoid::{Signal, Surroundings};
use crate::control::disturbance::Disturbance;
use crate::control::situation::Situation;
use crate::control::{Arrival, Conditions, Facing, Intent, Rig};
use crate::physics::{Load, State, Vector};

impl Pilot {
    /// Says that a contact or a joint pushed the ship's own body in the latest tick.
    pub fn note_held(&mut self) {
        // A joint's force is either the assembly's own, or one to estimate.
        if self.assembly.is_none() {
            self.disturbance.ignore_tick();
        }
    }

    /// Whether it has felt a force that it did not expect, and so needs [`Self::note_held`].
    pub fn is_disturbed(&self) -> bool {
        self.disturbance.is_active()
    }

    /// Whether the `planned` autopilot flies it. Only that corrects its model of the ship.
    pub fn is_automatic(&self) -> bool {
        match self.intent {
            Intent::Keys(_) | Intent::Throttle { .. } | Intent::Stick(_) => false,
            Intent::Follow(_) | Intent::Intercept(_) | Intent::Land { .. } => true,
            Intent::Formation { .. } | Intent::Circle { .. } | Intent::Dock { .. } => true,
            Intent::Goto(_) | Intent::Face(_) => {
                self.ship.arrival == Arrival::Planned || self.progress.is_some()
            }
        }
    }

    /// What it tells other ships, if it steers round them. `key` is its engine's name for it.
    pub fn signal(&self, key: u64, position: Vector, team: u32) -> Option<Signal> {
        let position = position + self.assembly.map_or(Vector::zeros(), |it| it.offset);
        let (radius, plan) = (self.ship.avoidance?, self.avoidance.as_ref()?.plan?);
        // A ship that circles another keeps clear of it as of any ship.
        let target = self.target().filter(|_| !matches!(self.intent, Intent::Circle { .. }));
        let target = target.map(|key| (key, self.is_following()));
        Some(Signal { key, position, radius, team, target, plan })
    }

    /// The load to hold for the coming tick.
    pub fn decide(
        &mut self,
        rig: Option<&mut Rig>,
        conditions: &Conditions,
        state: &State,
        around: &Surroundings,
    ) -> Load {
        if let Some(rig) = rig {
            return self.decide_with(rig, conditions, state, around);
        }
        self.equivalent = None;
        self.decide_through(conditions, state, around, |load| [load; 2])
    }

    /// `output` takes the load that the controllers want. It returns what the ship's engines give on
    /// average, and what they give in this tick.
    #[inline]
    pub(super) fn decide_through(
        &mut self,
        conditions: &Conditions,
        state: &State,
        around: &Surroundings,
        output: impl FnOnce(Load) -> [Load; 2],
    ) -> Load {
        let ship = *self.limits();
        if !self.is_automatic() {
            self.disturbance = Disturbance::default();
            let now = Situation::new(&ship, conditions, state, around.field.attractors);
            let [_, load] = output(self.fly(&now, around));
            // Thrusters give their load about the centre of all jointed bodies, so it is moved to the ship's
            // own. An ideal ship's keys already push its own body.
            let whole = self.assembly.filter(|_| self.equivalent.is_some());
            return whole.map_or(load, |assembly| assembly.own_load(load));
        }
        let own = state;
        let (conditions, state) = match &self.assembly {
            Some(whole) => (&whole.conditions(conditions), &whole.state(state)),
            None => (conditions, state),
        };
        if self.assembly.is_some_and(|assembly| assembly.is_touching) {
            self.disturbance.ignore_tick();
        }
        let model = Situation::new(&ship, conditions, state, around.field.attractors);
        let load = match &self.disturbance.observe(&model) {
            Some(corrected) => self.fly(&model.under(corrected), around),
            None => self.fly(&model, around),
        };
        let [mean, load] = output(load);
        self.disturbance.expect(&model, own, mean);
        self.assembly.map_or(load, |assembly| assembly.own_load(load))
    }

    /// Runs the order, the facing, avoidance, and then the watch.
    fn fly(&mut self, now: &Situation, around: &Surroundings) -> Load {
        let (mut load, objective) = match &mut self.progress {
            Some(progress) => {
                let (load, objective) = progress.fly(now, &mut self.controller.memory().rocket);
                (load, Some(objective))
            }
            None => self.controller.decide(now),
        };
        let has_heading =
            self.helm.is_some() || self.memory().is_some_and(|it| it.relative.heading.is_some());
        let torque = has_heading.then(|| self.facing_torque(now, load, objective)).flatten();
        let is_free = has_heading && self.facing() == Facing::Free;
        load.torque = torque.unwrap_or(load.torque);
        if self.ship.avoidance.is_none() {
            self.avoidance = None;
        } else {
            let avoidance = self.avoidance.get_or_insert_default();
            let relative = self.controller.memory.as_ref().map(|it| &it.relative);
            avoidance.partner = relative.and_then(|it| it.partner);
            avoidance.is_wingman = matches!(self.intent, Intent::Formation { .. });
            avoidance.is_in_slot = relative.is_some_and(|it| it.is_in_slot);
            if let Some(other) = avoidance.amend(now, around, objective, load, self.watch.idle) {
                // Only a rocket needs its nose to keep clear.
                let kept = torque.filter(|_| is_free || now.holonomic_force.is_some());
                load = Load { torque: kept.unwrap_or(other.torque), ..other };
                self.controller.memory().rocket.interrupt();
                self.progress.iter_mut().for_each(|progress| progress.interrupt());
            }
            if avoidance.is_blocked()
                && self.progress.as_mut().is_some_and(|it| it.give_up(now.state.position))
            {
                avoidance.forget_goal();
            }
        }
        self.watch_progress(now, objective);
        self.aim_weapon(now, load, around);
        self.controller.load = load;
        load
    }
}
