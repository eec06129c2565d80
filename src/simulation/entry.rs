//! One body or swarm in a simulation, and the view of it that users get.

use crate::control::{Command, Intent, Ship};
use crate::integrate::group::{Group, Outcome};
use crate::integrate::stepper::Stepper;
use crate::physics::{Body, Load, State, World};
use crate::warning::{self, Warning};

/// Names a body or a swarm in a [`Simulation`](crate::Simulation). Ids are never reused there,
/// and hold in its forks, but mean nothing in any other simulation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(pub(super) u64);

#[derive(Clone, Debug, Default)]
pub(super) struct Pilot {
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
pub(super) struct Entry {
    pub id: BodyId,
    pub body: Body,
    pub load: Load,
    pub group: Group,
    pub pilot: Option<Box<Pilot>>,
    /// False only if no member has spin, which lets them be stepped together.
    pub may_spin: bool,
}

impl Entry {
    pub fn new(id: BodyId, body: Body, states: &[State]) -> Self {
        let group = Group::new(states);
        Self {
            id,
            body,
            load: Load::default(),
            may_spin: group.states.any_spin(),
            group,
            pilot: None,
        }
    }

    pub fn members<'a>(&'a self, world: &'a World) -> impl ExactSizeIterator<Item = BodyRef<'a>> {
        (0..self.group.states.len()).map(move |member| BodyRef { entry: self, world, member })
    }

    pub fn stepper(&self, world: &World) -> Stepper {
        Stepper::new(world, &self.body, &self.load)
    }

    pub fn warnings(&self, world: &World) -> impl Iterator<Item = Warning> + use<> {
        let pilot = self.pilot.as_ref().map(|pilot| (&pilot.ship, pilot.intent));
        warning::about(world, &self.body, self.group.stiffness, pilot).into_iter().flatten()
    }

    fn next_command(&self, world: &World) -> Option<Command> {
        let pilot = self.pilot.as_ref().filter(|_| self.group.flying > 0)?;
        let state = self.group.states.get(0);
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
        let diverged = !self.group.noted.is_empty()
            && self.group.examine(&self.stepper(world), self.body.ground, start);
        if let Some(pilot) = self.pilot.as_mut().filter(|_| self.group.flying > 0) {
            pilot.note_arrival(&self.group.states.get(0), end);
        }
        diverged
    }
}

/// One body of a [`Simulation`](crate::Simulation), as it is now.
#[derive(Clone, Copy, Debug)]
pub struct BodyRef<'a> {
    entry: &'a Entry,
    world: &'a World,
    member: usize,
}

impl BodyRef<'_> {
    /// Its state at the start of the next tick. A landed body is at rest where it landed.
    #[inline]
    pub fn state(&self) -> State {
        self.entry.group.states.get(self.member)
    }

    /// Whether it has neither landed nor diverged.
    #[inline]
    pub fn is_flying(&self) -> bool {
        self.entry.group.states.flying[self.member]
    }

    /// Its mass, drag and shape.
    pub fn body(&self) -> Body {
        self.entry.body
    }

    /// The load that it will hold during the next tick; for a ship, its controller's.
    pub fn load(&self) -> Load {
        self.entry.next_command(self.world).map_or(self.entry.load, |command| command.load())
    }

    /// Its landing and apex so far.
    pub fn outcome(&self) -> Outcome {
        self.entry.group.outcome(self.member)
    }

    /// What it has been told to do, if it is a ship.
    pub fn intent(&self) -> Option<Intent> {
        self.entry.pilot.as_ref().map(|pilot| pilot.intent)
    }

    /// When its present unbroken stay at its order's point or heading began, in seconds.
    pub fn arrived_at(&self) -> Option<f64> {
        self.entry.pilot.as_ref()?.arrived_at
    }
}
