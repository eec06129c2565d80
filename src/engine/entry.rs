//! One body or swarm in a simulation.

use crate::control::{Conditions, Pilot};
use crate::integrate::batch::Batch;
use crate::integrate::stepper::Stepper;
use crate::physics::{Body, Load, State, World};
use crate::warning::{self, Warning};

/// Names a body or a swarm in a [`Simulation`](crate::Simulation). Ids are never reused there,
/// and hold in its forks, but mean nothing in any other simulation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(pub(crate) u64);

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

    pub fn next_load(&self, world: &World) -> Option<Load> {
        let mut pilot = self.pilot.clone().filter(|_| self.batch.flying > 0)?;
        Some(pilot.decide(&Conditions::new(world, &self.body), &self.batch.states.get(0)))
    }

    pub fn hold_command(&mut self, world: &World) {
        if let Some(pilot) = self.pilot.as_mut().filter(|_| self.batch.flying > 0) {
            let conditions = Conditions::new(world, &self.body);
            self.load = pilot.decide(&conditions, &self.batch.states.get(0));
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
