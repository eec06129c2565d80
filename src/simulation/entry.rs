//! One body or swarm in a simulation.

use std::borrow::Cow;

use crate::body_id::BodyId;
use crate::control::{Conditions, Obstacles, Surroundings};
use crate::engine::Attachment;
use crate::error::{Error, Result};
use crate::integrate::batch::Batch;
use crate::integrate::columns::EventFilter;
use crate::integrate::stepper::Stepper;
use crate::physics::{Body, FieldAt, Ground, State, World};
use crate::warning::Warning;

/// What all bodies share during one tick.
#[derive(Clone, Copy)]
pub(crate) struct Tick<'a> {
    pub world: &'a World,
    /// The attractors and the wind field.
    pub field: FieldAt<'a>,
    /// When it starts, in seconds.
    pub time: f64,
}

impl<'a> Tick<'a> {
    fn surroundings(&self, obstacles: &'a Obstacles) -> Surroundings<'a> {
        let (World { gravity, wind, .. }, field) = (*self.world, self.field);
        Surroundings { obstacles, gravity, wind, field }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub id: BodyId,
    pub body: Body,
    /// Its load, pilot and custom force. A swarm shares one.
    pub attachment: Attachment,
    pub batch: Batch,
    /// The first warning of each kind from the engine and the contacts.
    noted: Vec<Warning>,
    /// Whether a contact has moved one of its bodies, or its forces have changed, since the
    /// engine's last step.
    pub is_displaced: bool,
}

impl Entry {
    pub fn new(id: BodyId, body: Body, states: &[State]) -> Self {
        let attachment = Attachment { drag: body.drag, ..Attachment::default() };
        let batch = Batch::new(states);
        Self { id, body, attachment, batch, noted: Vec::new(), is_displaced: false }
    }

    pub fn stepper(&self, world: &World) -> Stepper {
        Stepper::new(world, &self.body, &self.attachment.load)
    }

    pub fn field<'a>(&'a self, tick: &Tick<'a>) -> FieldAt<'a> {
        self.attachment.field(tick.field)
    }

    pub fn ground(&self, world: &World) -> Ground {
        Ground::new(self.body.ground, world.gravity)
    }

    /// The ticks to look at again. When `may_collide`, that is all of a solid body's.
    pub fn filter(&self, tick: &Tick, stepper: &Stepper, may_collide: bool) -> EventFilter {
        let mut filter = self.batch.filter(stepper, self.field(tick), self.ground(tick.world));
        filter.everything |= may_collide && self.body.solid.is_some();
        filter
    }

    /// What a ship's controller is told, and the ship's state. Other bodies have neither.
    fn situation(&self, tick: &Tick) -> Option<(Conditions, State)> {
        let is_ship = self.attachment.pilot.is_some() && self.batch.states.len() > 0;
        let state = is_ship.then(|| self.batch.states.get(0))?;
        let mut conditions = Conditions::new(tick.world, &self.body);
        self.attachment.add_unmodelled(&mut conditions, &state, self.field(tick));
        Some((conditions, state))
    }

    pub fn warnings(&self, tick: &Tick) -> Vec<Warning> {
        let mut warnings: Vec<_> = self.attachment.drag_warnings(self.batch.stiffness).collect();
        if let (Some(pilot), Some((conditions, state))) =
            (&self.attachment.pilot, self.situation(tick))
        {
            // The thrusters, or the order, may have changed since the latest tick.
            let (mut pilot, mut rig) = (Cow::Borrowed(pilot), self.attachment.rig.clone());
            if let Some(rig) = &mut rig {
                pilot.to_mut().fit_to(rig, &conditions, &state);
            }
            pilot.warn(rig.as_deref(), &conditions, &mut warnings);
        }
        warnings.extend(&self.noted);
        warnings
    }

    /// Keeps `warning`, unless it has had one of that kind already.
    pub fn note(&mut self, warning: Warning) {
        if self.noted.iter().all(|noted| noted.code() != warning.code()) {
            self.noted.push(warning);
        }
    }

    /// Its attachment as it will be during the tick, with the load that it will hold.
    pub fn next_attachment(&self, tick: &Tick, obstacles: &Obstacles) -> Cow<'_, Attachment> {
        let mut next = Cow::Borrowed(&self.attachment);
        if let Some((conditions, state)) = self.situation(tick).filter(|_| self.batch.flying > 0) {
            next.to_mut().run_pilot(&conditions, &state, &tick.surroundings(obstacles));
        }
        next
    }

    pub fn run_pilot(&mut self, tick: &Tick, obstacles: &Obstacles) {
        if let Some((conditions, state)) = self.situation(tick).filter(|_| self.batch.flying > 0) {
            self.attachment.run_pilot(&conditions, &state, &tick.surroundings(obstacles));
        }
    }

    /// Moves its bodies with no engine, and returns the force evaluations that it took.
    pub fn advance_by_hand(&mut self, tick: &Tick, may_collide: bool) -> u64 {
        let stepper = self.stepper(tick.world);
        let filter = self.filter(tick, &stepper, may_collide);
        self.batch.advance(&stepper, self.attachment.field(tick.field), &filter)
    }

    /// Ends a candidate's tick in `state`, where a contact took it. It may have `landed` there, at
    /// that time.
    pub fn displace(&mut self, candidate: usize, state: &State, landed: Option<f64>) {
        let candidate = &mut self.batch.candidates[candidate];
        let member = candidate.member;
        (candidate.touched, self.is_displaced) = (true, true);
        self.attachment.pilot.iter_mut().for_each(|pilot| pilot.note_held());
        self.batch.may_spin |= state.spin != 0.0;
        match landed {
            Some(time) => self.batch.land(member, time, state),
            None => self.batch.displace(member, state),
        }
    }

    /// Drops the candidates that were picked only for the contacts to look at.
    pub fn drop_uneventful(&mut self, tick: &Tick) {
        if self.body.solid.is_some() && !self.batch.candidates.is_empty() {
            let (filter, states) =
                (self.filter(tick, &self.stepper(tick.world), false), &self.batch.states);
            self.batch.candidates.retain(|one| filter.picks(&one.before, &states.get(one.member)));
        }
    }

    /// Looks over the tick, which has ended at `end`. Fails if a body diverged in it.
    pub fn finish_tick(&mut self, tick: &Tick, end: f64) -> Result<()> {
        self.batch.may_spin |= self.attachment.load.torque != 0.0;
        let result =
            if self.batch.candidates.is_empty() { Ok(()) } else { self.examine(tick, end) };
        if let Some(pilot) = self.attachment.pilot.as_mut().filter(|_| self.batch.flying > 0) {
            let state = self.batch.states.get(0);
            pilot.note_arrival([state.position, state.velocity], || state, end);
        }
        result
    }

    fn examine(&mut self, tick: &Tick, end: f64) -> Result<()> {
        let (stepper, ground) = (self.stepper(tick.world), self.ground(tick.world));
        let field = self.attachment.field(tick.field);
        let Some(member) = self.batch.examine(&stepper, field, ground, tick.time) else {
            return Ok(());
        };
        let last = self.batch.states.get(member);
        Err(stepper.fault(&last, field).unwrap_or(Error::Diverged { time: end, body: self.id }))
    }
}
