//! A ship under an order, with all that its controller remembers between ticks.

use super::situation::Situation;
use super::{Command, Conditions, Intent, Ship};
use crate::physics::{Load, State};
use crate::warning::Warning;

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Pilot {
    pub ship: Ship,
    pub intent: Intent,
    /// When its present unbroken stay at its goal began, in seconds.
    pub arrived_at: Option<f64>,
    command: Command,
}

impl Pilot {
    /// Returns whether the order is a new one.
    pub fn set_intent(&mut self, intent: Intent) -> bool {
        let is_new = self.intent != intent;
        if is_new {
            (self.intent, self.arrived_at) = (intent, None);
        }
        is_new
    }

    /// The load to hold for the coming tick.
    pub fn decide(&mut self, conditions: &Conditions, state: &State) -> Load {
        self.command = self.ship.command(conditions, state, self.intent, self.command);
        self.command.load()
    }

    /// Given the state after a tick that ended at `time`.
    pub fn note_arrival(&mut self, state: &State, time: f64) {
        let is_there = self.ship.has_arrived(state, self.intent);
        self.arrived_at = is_there.then(|| self.arrived_at.unwrap_or(time));
    }

    /// Adds what keeps the ship from doing as it is told. Called in every step, so keep it cheap.
    pub fn warn(&self, conditions: &Conditions, warnings: &mut Vec<Warning>) {
        if matches!(self.intent, Intent::Goto(_)) {
            let needed = Situation::new(&self.ship, conditions, &State::default()).too_weak();
            let thrust = self.ship.thrust();
            warnings.extend(needed.map(|needed| Warning::TooWeak { needed, thrust }));
        }
    }
}
