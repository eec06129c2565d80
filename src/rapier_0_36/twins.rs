//! The lab's engine lanes: free flight in a real Rapier world that has no colliders.

use std::collections::BTreeMap;

use rapier2d::prelude::{PhysicsWorld, RigidBodyHandle};

use super::bodies;
use crate::integrate::coupling::{Carry, Correction};
use crate::integrate::rounding::RoundingLoss;
use crate::integrate::step_model::{EngineState, Vector32};
use crate::physics::{Integrator, Load, State, World};
use crate::simulation::entry::{BodyId, Entry, Tick};
use crate::warning::Warning;

/// A Rapier world with no colliders, holding a twin of each flying body.
#[derive(Default)]
pub(crate) struct TwinWorld {
    physics: PhysicsWorld,
    twins: BTreeMap<BodyId, Twins>,
}

/// Each list has one item per member; corrections and carries are empty for plain `rapier`.
#[derive(Default)]
struct Twins {
    handles: Vec<RigidBodyHandle>,
    /// How many of the handles still have a body.
    live: usize,
    /// The world and load for which the bodies already hold their next force. Setting it while
    /// their states are read back saves a second trip through Rapier's large bodies.
    primed_for: Option<(World, Load)>,
    corrections: Vec<Option<Correction>>,
    carries: Vec<Option<Carry>>,
    rounding: Vec<RoundingLoss>,
    /// In a fork that has no bodies yet, the cosine and sine that each is to start with.
    noses: Vec<Vector32>,
}

impl TwinWorld {
    /// Moves every flying body, and returns the force evaluations that it took.
    pub fn advance(&mut self, tick: &Tick, entries: &mut [Entry], crowded: bool) -> u64 {
        bodies::configure(&mut self.physics, tick.world);
        let evaluations = entries.iter().map(|entry| self.prepare(tick, entry)).sum();
        self.physics.step();
        for entry in entries.iter_mut().filter(|entry| entry.batch.flying > 0) {
            self.read_back(tick, entry, crowded);
        }
        evaluations
    }

    /// One that goes on to the same bits. It takes only what the states do not say, and makes its
    /// bodies in its first step.
    pub fn fork(&self) -> Self {
        let nose = |&handle: &RigidBodyHandle| {
            self.physics.bodies.get(handle).map_or(Vector32::x(), |rigid| bodies::read(rigid).nose)
        };
        let fork = |twins: &Twins| Twins {
            noses: twins.handles.iter().map(nose).chain(twins.noses.iter().copied()).collect(),
            carries: twins.carries.clone(),
            rounding: twins.rounding.clone(),
            ..Twins::default()
        };
        let twins = self.twins.iter().map(|(&id, twins)| (id, fork(twins))).collect();
        Self { physics: PhysicsWorld::default(), twins }
    }

    /// Drops the twins of a body that has gone or changed.
    pub fn forget(&mut self, id: BodyId) {
        for handle in self.twins.remove(&id).unwrap_or_default().handles {
            self.physics.remove_body(handle);
        }
    }

    fn prepare(&mut self, tick: &Tick, entry: &Entry) -> u64 {
        let (world, field) = (tick.world, entry.field(tick));
        let states = &entry.batch.states;
        let twins = self.twins.entry(entry.id).or_default();
        if twins.handles.is_empty() {
            twins
                .handles
                .extend((0..states.len()).map(|_| bodies::insert(&mut self.physics, &entry.body)));
            for (&handle, nose) in twins.handles.iter().zip(std::mem::take(&mut twins.noses)) {
                let rigid = &mut self.physics.bodies[handle];
                bodies::write(rigid, &EngineState { nose, ..bodies::read(rigid) });
            }
            twins.live = states.len();
            twins.rounding.resize(states.len(), RoundingLoss::default());
        }
        if twins.live > entry.batch.flying {
            for (&handle, _) in
                twins.handles.iter().zip(&states.flying).filter(|(_, flies)| !**flies)
            {
                self.physics.remove_body(handle);
            }
            twins.live = entry.batch.flying;
        }
        if twins.live == 0 {
            return 0;
        }
        let is_primed = twins.primed_for == Some((*world, entry.attachment.load));
        if is_primed && field.is_empty() && !entry.is_displaced {
            return twins.live as u64;
        }
        let corrected = world.integrator == Integrator::RapierCorrected;
        let remembered = if corrected { states.len() } else { 0 };
        twins.corrections.resize(remembered, None);
        twins.carries.resize(remembered, None);

        let stepper = entry.stepper(world);
        let mut evaluations = 0;
        for (member, &handle) in twins.handles.iter().enumerate() {
            let Some(rigid) = self.physics.bodies.get_mut(handle) else { continue };
            let state = states.get(member);
            let start = stepper.resume(&state, &bodies::read(rigid));
            let carry = twins.carries.get(member).and_then(Option::as_ref);
            let handover = stepper.hand_over(&start, state.heading, carry, false, field);
            let correction = handover.and_then(|handover| handover.correction);
            if corrected {
                twins.corrections[member] = correction;
            }
            bodies::write(rigid, &correction.map_or(start, |correction| correction.launch));
            if let Some(handover) = handover {
                bodies::replace_load(rigid, &handover.load);
                evaluations += handover.evaluations;
            }
        }
        evaluations
    }

    fn read_back(&mut self, tick: &Tick, entry: &mut Entry, crowded: bool) {
        let (world, stepper) = (tick.world, entry.stepper(tick.world));
        let (Some(twins), Some(model)) = (self.twins.get_mut(&entry.id), &stepper.model) else {
            return;
        };
        let filter = entry.filter(&stepper, crowded);
        let is_corrected = world.integrator == Integrator::RapierCorrected;
        // A body that a contact moved will likely be moved again, and need another force.
        let was_displaced = std::mem::take(&mut entry.is_displaced);
        let primes = !is_corrected && !was_displaced && entry.field(tick).is_empty();
        twins.primed_for = primes.then_some((*world, entry.attachment.load));
        let batch = &mut entry.batch;
        batch.states.advance_each(&filter, &mut batch.candidates, |member, before| {
            let rigid = &mut self.physics.bodies[twins.handles[member]];
            // Rapier disables a body whose force or state is no longer finite.
            if !rigid.is_enabled() {
                return State::diverged();
            }
            let mut after = bodies::read(rigid);
            match twins.corrections.get(member) {
                Some(None) => return State::diverged(),
                Some(Some(correction)) => {
                    twins.carries[member] = correction.finish(model, &mut after, true);
                }
                None => {}
            }
            if let Some(spacing) = twins.rounding[member].note(model, &after, is_corrected) {
                entry
                    .coarse
                    .get_or_insert(Warning::Coarse { spacing: spacing.into(), is_corrected });
            }
            let state = stepper.result(before, &after);
            if primes {
                bodies::replace_load(rigid, &stepper.plain_load(&state, Default::default()));
            }
            state
        });
    }
}
