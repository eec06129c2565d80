//! The seam: free flight through one tick, in the engine or by hand.
//!
//! The simulation owns the states. The engine is handed them before each step, so a toggle, a
//! contact or a fork needs no handover of its own.

use std::collections::BTreeMap;

use rapier2d::prelude::{PhysicsWorld, RigidBodyHandle};

use crate::engine::entry::{BodyId, Entry};
use crate::integrate::columns::EventFilter;
use crate::integrate::coupling::{Carry, Correction};
use crate::integrate::schemes;
use crate::integrate::stepper::Stepper;
use crate::physics::{Integrator, Load, State, World};
use crate::rapier_0_36::bodies;

pub(super) enum Backend {
    Manual,
    Engine(Box<Engine>),
}

impl Backend {
    /// Moves every flying body, and returns the force evaluations that it took. When `crowded`,
    /// every solid body is reported, for the contacts to look at.
    pub fn advance(&mut self, world: &World, entries: &mut [Entry], crowded: bool) -> u64 {
        match (world.integrator.is_engine(), &mut *self) {
            (true, Self::Engine(engine)) => engine.advance(world, entries, crowded),
            (true, Self::Manual) => {
                *self = Self::Engine(Box::default());
                self.advance(world, entries, crowded)
            }
            (false, _) => {
                *self = Self::Manual;
                let flying = entries.iter_mut().filter(|entry| entry.batch.flying > 0);
                flying.map(|entry| advance_by_hand(world, entry, crowded)).sum()
            }
        }
    }

    /// Drops the engine's copy of a body that has gone or changed.
    pub fn forget(&mut self, id: BodyId) {
        if let Self::Engine(engine) = self {
            for handle in engine.twins.remove(&id).unwrap_or_default().handles {
                engine.physics.remove_body(handle);
            }
        }
    }
}

fn filter_for(entry: &Entry, stepper: &Stepper, crowded: bool) -> EventFilter {
    let everything = crowded && entry.body.solid.is_some();
    EventFilter { everything, ..entry.batch.filter(stepper, entry.body.ground) }
}

fn advance_by_hand(world: &World, entry: &mut Entry, crowded: bool) -> u64 {
    let stepper = entry.stepper(world);
    let filter = filter_for(entry, &stepper, crowded);
    let batch = &mut entry.batch;
    if stepper.vectorises() && !entry.may_spin && batch.states.len() > 1 {
        let each = stepper.advance_together(&mut batch.states, &filter, &mut batch.candidates);
        return each * batch.flying as u64;
    }
    let mut evaluations = 0;
    batch.states.advance_each(&filter, &mut batch.candidates, |_, state| {
        let (next, count) = schemes::step(world.integrator, &stepper.motion, state, stepper.dt);
        evaluations += count;
        next
    });
    evaluations
}

/// A Rapier world with no colliders, holding a twin of each flying body.
#[derive(Default)]
pub(super) struct Engine {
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
}

impl Engine {
    fn advance(&mut self, world: &World, entries: &mut [Entry], crowded: bool) -> u64 {
        bodies::configure(&mut self.physics, world);
        let evaluations = entries.iter().map(|entry| self.prepare(world, entry)).sum();
        self.physics.step();
        for entry in entries.iter_mut().filter(|entry| entry.batch.flying > 0) {
            self.read_back(world, entry, crowded);
        }
        evaluations
    }

    fn prepare(&mut self, world: &World, entry: &Entry) -> u64 {
        let states = &entry.batch.states;
        let twins = self.twins.entry(entry.id).or_insert_with(|| Twins {
            handles: (0..states.len())
                .map(|_| bodies::insert(&mut self.physics, &entry.body))
                .collect(),
            live: states.len(),
            ..Twins::default()
        });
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
        if twins.primed_for == Some((*world, entry.load)) {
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
            let mut launch = stepper.resume(&state, &bodies::read(rigid));
            let load = if corrected {
                let correction = stepper.correction(&launch, twins.carries[member].as_ref());
                twins.corrections[member] = correction.is_bounded().then_some(correction);
                evaluations += correction.evaluations;
                launch = correction.launch;
                correction.load
            } else {
                evaluations += 1;
                stepper.plain_load(&launch, state.heading)
            };
            bodies::write(rigid, &launch);
            bodies::replace_load(rigid, &load);
        }
        evaluations
    }

    fn read_back(&mut self, world: &World, entry: &mut Entry, crowded: bool) {
        let Some(twins) = self.twins.get_mut(&entry.id) else { return };
        let stepper = entry.stepper(world);
        let filter = filter_for(entry, &stepper, crowded);
        // A contact may yet change a state, and with it the force.
        let primes = world.integrator == Integrator::Rapier && !filter.everything;
        twins.primed_for = primes.then_some((*world, entry.load));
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
                    twins.carries[member] = Some(correction.finish(&stepper.model, &mut after));
                }
                None => {}
            }
            let state = stepper.result(before, &after);
            if primes {
                bodies::replace_load(rigid, &stepper.plain_load(&after, state.heading));
            }
            state
        });
    }
}
