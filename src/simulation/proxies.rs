//! The lab's engine lanes: free flight in a real Rapier world that has no colliders.

use rapier2d::prelude::{PhysicsWorld, RigidBodyHandle};

use super::entry::{Entry, Tick};
use crate::body_id::BodyId;
use crate::integrate::columns::PerMember;
use crate::integrate::coupling::{Carry, Correction};
use crate::integrate::rounding::RoundingLoss;
use crate::integrate::step_model::{EngineState, Vector32};
use crate::physics::{Body, Dependence, Forces, Integrator, Load, State, World};
use crate::rapier_0_36::bodies;
use crate::warning::Warning;

/// A Rapier world with no colliders, holding a proxy of each flying body.
#[derive(Default)]
pub(crate) struct ProxyWorld {
    physics: PhysicsWorld,
    /// The proxies are in order of id, as the entries are, so that each tick walks straight through
    /// both.
    proxies: Vec<(BodyId, Proxies)>,
    /// The world of the latest step.
    world: Option<World>,
}

/// Each list has one item per member.
#[derive(Default)]
struct Proxies {
    handles: PerMember<RigidBodyHandle>,
    /// How many of the handles still have a body.
    live: usize,
    /// The load for which the bodies already hold their next force. Setting it while their states
    /// are read back saves a second trip through Rapier's large bodies.
    primed_for: Option<Load>,
    /// The state of the corrected coupling. It is empty for plain `rapier`.
    couplings: Vec<Coupling>,
    rounding: PerMember<RoundingLoss>,
    /// In a fork that has no bodies yet, the cosine and sine that each is to start with.
    noses: Box<[Vector32]>,
}

#[derive(Clone, Copy, Default)]
struct Coupling {
    /// The correction for the step under way.
    correction: Option<Correction>,
    carry: Option<Carry>,
}

impl ProxyWorld {
    /// Calls `steer` on each entry and moves its flying bodies. Returns the force evaluations that
    /// it took.
    pub fn advance(
        &mut self,
        tick: &Tick,
        entries: &mut [Entry],
        may_collide: bool,
        mut steer: impl FnMut(&mut Entry),
    ) -> u64 {
        bodies::configure(&mut self.physics, tick.world);
        if self.proxies.len() != entries.len() {
            let mut known = std::mem::take(&mut self.proxies).into_iter().peekable();
            let proxies_of = |entry: &Entry| {
                known.next_if(|(id, _)| *id == entry.id).unwrap_or((entry.id, Proxies::default()))
            };
            self.proxies = entries.iter().map(proxies_of).collect();
        }
        let Self { physics, proxies, world } = self;
        if world.replace(*tick.world) != Some(*tick.world) {
            proxies.iter_mut().for_each(|(_, proxies)| proxies.primed_for = None);
        }
        let mut evaluations = 0;
        for ((_, proxies), entry) in proxies.iter_mut().zip(&mut *entries) {
            steer(entry);
            evaluations += proxies.prepare(physics, tick, entry);
        }
        physics.step();
        for ((_, proxies), entry) in proxies.iter_mut().zip(entries) {
            if entry.batch.flying > 0 {
                proxies.read_back(physics, tick, entry, may_collide);
            }
        }
        evaluations
    }

    /// Drops the proxies of a body that has gone or changed.
    pub fn forget(&mut self, id: BodyId) {
        if let Ok(index) = self.proxies.binary_search_by_key(&id, |(id, _)| *id) {
            for handle in self.proxies.remove(index).1.handles {
                self.physics.remove_body(handle);
            }
        }
    }
}

impl Clone for ProxyWorld {
    /// The copy keeps only what the states do not hold, and makes its Rapier bodies in its first step.
    fn clone(&self) -> Self {
        let nose = |&handle: &RigidBodyHandle| {
            self.physics.bodies.get(handle).map_or(Vector32::x(), |rigid| bodies::read(rigid).nose)
        };
        let fork = |proxies: &Proxies| Proxies {
            noses: proxies.handles.iter().map(nose).chain(proxies.noses.iter().copied()).collect(),
            couplings: proxies.couplings.clone(),
            rounding: proxies.rounding.clone(),
            ..Proxies::default()
        };
        let proxies = self.proxies.iter().map(|(id, proxies)| (*id, fork(proxies))).collect();
        Self { proxies, ..Self::default() }
    }
}

/// Whether an entry's forces are the same everywhere and always, so that they can be set early.
fn is_uniform(entry: &Entry, tick: &Tick) -> bool {
    let forces = Forces::new(entry.body.drag, tick.world.wind, entry.field(tick), 1.0, 1.0);
    !forces.dependence().intersects(Dependence::POSITION | Dependence::TIME)
}

impl Proxies {
    fn prepare(&mut self, physics: &mut PhysicsWorld, tick: &Tick, entry: &Entry) -> u64 {
        let (world, field) = (tick.world, entry.field(tick));
        let states = &entry.batch.states;
        if self.handles.is_empty() {
            let Body { mass, inertia, .. } = entry.body;
            self.handles.extend((0..states.len()).map(|_| bodies::insert(physics, mass, inertia)));
            for (&handle, nose) in self.handles.iter().zip(std::mem::take(&mut self.noses)) {
                let rigid = &mut physics.bodies[handle];
                bodies::write(rigid, &EngineState { nose, ..bodies::read(rigid) });
            }
            self.live = states.len();
            self.rounding.resize(states.len(), RoundingLoss::default());
        }
        if self.live > entry.batch.flying {
            let stopped = self.handles.iter().zip(&states.flying).filter(|(_, flies)| !**flies);
            for (&handle, _) in stopped {
                physics.remove_body(handle);
            }
            self.live = entry.batch.flying;
        }
        if self.live == 0 {
            return 0;
        }
        let is_primed = self.primed_for == Some(entry.attachment.load);
        if is_primed && is_uniform(entry, tick) && !entry.is_displaced {
            return self.live as u64;
        }
        let corrected = world.integrator == Integrator::RapierCorrected;
        self.couplings.resize(if corrected { states.len() } else { 0 }, Coupling::default());

        let stepper = entry.stepper(world);
        let mut evaluations = 0;
        for (member, &handle) in self.handles.iter().enumerate() {
            let Some(rigid) = physics.bodies.get_mut(handle) else { continue };
            let state = states.get(member);
            let start = bodies::read(rigid).moved_to(&state);
            let carry = self.couplings.get(member).and_then(|coupling| coupling.carry.as_ref());
            let handover = stepper.hand_over(&start, state.heading, carry, false, field);
            let correction = handover.and_then(|handover| handover.correction);
            if corrected {
                self.couplings[member].correction = correction;
            }
            bodies::write(rigid, &correction.map_or(start, |correction| correction.launch));
            if let Some(handover) = handover {
                bodies::replace_load(rigid, &handover.load);
                evaluations += handover.evaluations;
            }
        }
        evaluations
    }

    fn read_back(
        &mut self,
        physics: &mut PhysicsWorld,
        tick: &Tick,
        entry: &mut Entry,
        may_collide: bool,
    ) {
        let stepper = entry.stepper(tick.world);
        let Some(model) = &stepper.model else { return };
        let filter = entry.filter(tick, &stepper, may_collide);
        let is_corrected = tick.world.integrator == Integrator::RapierCorrected;
        // A body that a contact moved will likely be moved again, and need another force.
        let was_displaced = std::mem::take(&mut entry.is_displaced);
        let primes = !is_corrected && !was_displaced && is_uniform(entry, tick);
        self.primed_for = primes.then_some(entry.attachment.load);
        let field = entry.attachment.field(tick.field);
        let mut coarse = None;
        let (batch, handles, rounding) = (&mut entry.batch, &*self.handles, &mut *self.rounding);
        batch.states.advance_each(&filter, &mut batch.candidates, |member, _| {
            let rigid = &mut physics.bodies[handles[member]];
            // Rapier disables a body whose force or state is no longer finite.
            if !rigid.is_enabled() {
                return State::diverged();
            }
            let mut after = bodies::read(rigid);
            if let Some(coupling) = self.couplings.get_mut(member) {
                let Some(correction) = &coupling.correction else { return State::diverged() };
                coupling.carry = correction.finish(model, &mut after, true);
                bodies::write(rigid, &after);
            }
            if let Some(spacing) = rounding[member].note(model, &after, is_corrected) {
                coarse.get_or_insert(Warning::Coarse { spacing: spacing.into(), is_corrected });
            }
            let state = after.state();
            if primes {
                bodies::replace_load(rigid, &stepper.plain_load(&state, field));
            }
            state
        });
        coarse.into_iter().for_each(|warning| entry.note(warning));
    }
}
