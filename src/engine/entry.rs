//! One body or swarm in a simulation.

use crate::control::{Command, Intent, Ship};
use crate::integrate::batch::Batch;
use crate::integrate::stepper::Stepper;
use crate::physics::{Body, Load, State, World};
use crate::warning::{self, Warning};

/// Names a body or a swarm in a [`Simulation`](crate::Simulation). Ids are never reused there,
/// and hold in its forks, but mean nothing in any other simulation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(pub(crate) u64);

#[derive(Clone, Debug, Default)]
pub(crate) struct Pilot {
    pub ship: Ship,
    pub intent: Intent,
    pub arrived_at: Option<f64>,
    command: Command,
}

impl Pilot {
    pub fn note_arrival(&mut self, state: &State, time: f64) {
        let is_there = self.ship.has_arrived(state, self.intent);
        self.arrived_at = is_there.then(|| self.arrived_at.unwrap_or(time));
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub id: BodyId,
    pub body: Body,
    pub load: Load,
    pub batch: Batch,
    pub pilot: Option<Box<Pilot>>,
    /// False only if no member has spin, which lets them be stepped together.
    pub may_spin: bool,
}

impl Entry {
    pub fn new(id: BodyId, body: Body, states: &[State]) -> Self {
        let batch = Batch::new(states);
        Self {
            id,
            body,
            load: Load::default(),
            may_spin: batch.states.any_spin(),
            batch,
            pilot: None,
        }
    }

    pub fn stepper(&self, world: &World) -> Stepper {
        Stepper::new(world, &self.body, &self.load)
    }

    pub fn warnings(&self, world: &World) -> impl Iterator<Item = Warning> + use<> {
        let pilot = self.pilot.as_ref().map(|pilot| (&pilot.ship, pilot.intent));
        warning::about(world, &self.body, self.batch.stiffness, pilot).into_iter().flatten()
    }

    pub fn next_command(&self, world: &World) -> Option<Command> {
        let pilot = self.pilot.as_ref().filter(|_| self.batch.flying > 0)?;
        let state = self.batch.states.get(0);
        Some(pilot.ship.control(world, &self.body, &state, pilot.intent, pilot.command))
    }

    pub fn hold_command(&mut self, world: &World) {
        if let (Some(command), Some(pilot)) = (self.next_command(world), &mut self.pilot) {
            (pilot.command, self.load) = (command, command.load());
        }
    }

    /// Looks over the tick from `start` to `end`. Returns whether a body diverged in it.
    pub fn finish_tick(&mut self, world: &World, start: f64, end: f64) -> bool {
        self.may_spin |= self.load.torque != 0.0;
        let diverged = !self.batch.candidates.is_empty()
            && self.batch.examine(&self.stepper(world), self.body.ground, start);
        if let Some(pilot) = self.pilot.as_mut().filter(|_| self.batch.flying > 0) {
            pilot.note_arrival(&self.batch.states.get(0), end);
        }
        diverged
    }
}
