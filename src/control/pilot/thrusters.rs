//! A pilot whose ship has thrusters: it flies the equivalent ideal ship, and they give the load.

use super::Pilot;
use crate::control::avoid::Surroundings;
use crate::control::scales::UNCERTAINTY;
use crate::control::{Conditions, Intent, Rig, Ship};
use crate::physics::{Load, State, to_body, unit};

impl Pilot {
    /// The ship that the controllers fly.
    #[inline]
    pub(super) fn limits(&self) -> &Ship {
        self.equivalent.as_ref().map_or(&self.ship, |equivalent| &equivalent.ship)
    }

    /// From the real nose to the one that the controllers steer by, in radians.
    #[inline]
    pub(super) fn nose_offset(&self) -> f64 {
        self.equivalent.as_ref().map_or(0.0, |equivalent| equivalent.nose)
    }

    /// Finds the ideal ship that stands for `rig` now. Returns the conditions of the whole assembly.
    pub fn fit_to(&mut self, rig: &mut Rig, conditions: &Conditions, state: &State) -> Conditions {
        let whole = self.assembly.map_or(*conditions, |it| it.conditions(conditions));
        let offset = self.assembly.map(|it| to_body(it.offset, unit(state.heading)));
        rig.follow_centre(offset.unwrap_or_default(), conditions.can_turn);
        let equivalent = rig.equivalent((self.ship, self.intent), &whole);
        **self.equivalent.get_or_insert_with(|| Box::new(equivalent)) = equivalent;
        whole
    }

    /// Whether the ship turns only to point the way that it is going.
    fn turns_for_show(&self, ship: &Ship) -> bool {
        let is_a_move =
            matches!(self.intent, Intent::Goto(_) | Intent::Follow(_) | Intent::Intercept(_));
        is_a_move && self.helm.is_none() && ship.side_thrust() > 0.0
    }

    /// [`Self::decide`] for a ship with thrusters. It sets the throttles, and returns the load that they give.
    pub(super) fn decide_with(
        &mut self,
        rig: &mut Rig,
        conditions: &Conditions,
        state: &State,
        around: &Surroundings,
    ) -> Load {
        let whole = self.fit_to(rig, conditions, state);
        let Some(&equivalent) = self.equivalent.as_deref() else { return Load::default() };
        let settled = rig.settled(state, &whole.body, whole.dt);
        let seen = State { heading: settled.heading + equivalent.nose, ..settled };
        // Smoothing on the keys can leave the force off the nose, where such a ship has no thrust.
        let is_off_axis = !self.is_automatic() && equivalent.ship.side_thrust() == 0.0;
        let turns_for_show = self.turns_for_show(&equivalent.ship);
        self.decide_through(&equivalent.conditions(conditions), &seen, around, |wanted| {
            let force = match is_off_axis {
                true => unit(seen.heading) * wanted.force.dot(&unit(seen.heading)),
                false => wanted.force,
            };
            // Force and torque share the thrusters, so a cosmetic turn gets only what the move leaves spare.
            let Ship { torque: most, .. } = equivalent.ship;
            let spare = 1.0 - force.norm() / equivalent.ship.side_thrust();
            let most = if turns_for_show { most * spare.max(UNCERTAINTY) } else { f64::MAX };
            let torque = wanted.torque.clamp(-most, most);
            rig.fire(Load { force, torque }, [settled.heading, state.heading], whole.dt)
        })
    }
}
