//! The engine's own contacts: one plain Rapier world, driven through the public bridge.
//!
//! This is what a user's game would do. The world has Rapier's defaults, its caps and its sleep
//! included, and nothing amends the result of its step.

use std::collections::BTreeMap;

use rapier2d::prelude::{
    ActiveHooks, ColliderBuilder, ColliderHandle, ContactPair, MassProperties, PairFilterContext,
    PhysicsHooks, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, SolverFlags,
    Vector as RapierVector,
};

use super::collider_world::{collider_of, with_surface};
use super::report::{Contact, ContactLog, Key, Onset, Touch, Touched};
use super::terrain::{PLANET_SURFACE, Surface, solid_planets};
use crate::body_id::BodyId;
use crate::integrate::step_model::EngineState;
use crate::physics::{Body, Integrator, State, Wall, WindField};
use crate::rapier_0_36::bodies::{self, rounded, widened};
use crate::rapier_0_36::{Bridge, copy_world};
use crate::simulation::entry::{Entry, Tick};
use crate::warning::Warning;

pub(crate) struct PlainWorld {
    physics: PhysicsWorld,
    bridge: Bridge,
    /// Which coupling the bridge has.
    pub integrator: Integrator,
    /// Each entry's bodies, by member. One that has stopped flying has none.
    handles: BTreeMap<BodyId, Vec<Option<RigidBodyHandle>>>,
    /// What each collider stands for, by the index in its handle.
    things: Vec<Touched>,
}

impl Clone for PlainWorld {
    fn clone(&self) -> Self {
        let Self { physics, bridge, integrator, handles, things } = self;
        let (bridge, handles, things) = (bridge.clone(), handles.clone(), things.clone());
        Self { physics: copy_world(physics), bridge, integrator: *integrator, handles, things }
    }
}

/// Lets bodies of one team pass through each other. A collider's user data is its team.
struct Teams;

impl PhysicsHooks for Teams {
    fn filter_contact_pair(&self, context: &PairFilterContext) -> Option<SolverFlags> {
        let teams =
            [context.collider1, context.collider2].map(|it| context.colliders[it].user_data);
        (teams[0] != teams[1]).then(SolverFlags::default)
    }
}

impl PlainWorld {
    /// A world with the walls and planets, and no bodies yet, for a flight that goes on from
    /// `tick`.
    pub fn new(tick: &Tick, walls: &[Wall]) -> Self {
        let integrator = tick.world.integrator;
        let bridge =
            if integrator == Integrator::Rapier { Bridge::new() } else { Bridge::corrected() };
        let mut world = Self {
            physics: PhysicsWorld::new(),
            bridge: bridge.starting_at(tick.time),
            integrator,
            handles: BTreeMap::new(),
            things: Vec::new(),
        };
        for (index, wall) in walls.iter().enumerate() {
            let segment = ColliderBuilder::segment(rounded(wall.from), rounded(wall.to));
            let segment = with_surface(segment, Surface::of_wall(wall));
            world.add_collider(segment, None, Touched::Wall(index));
        }
        for (index, planet) in solid_planets(tick.field.attractors) {
            let disc =
                ColliderBuilder::ball(planet.radius as f32).translation(rounded(planet.position));
            world.add_collider(with_surface(disc, PLANET_SURFACE), None, Touched::Attractor(index));
        }
        world
    }

    /// Removes the bodies of an entry that has gone or changed.
    pub fn forget(&mut self, id: BodyId) {
        for handle in self.handles.remove(&id).into_iter().flatten().flatten() {
            self.physics.remove_body(handle);
        }
    }

    /// Steps every flying body with the load that it holds, and logs what they touched in this
    /// tick, which is number `count`. Returns whether any touched.
    pub fn advance(
        &mut self,
        (tick, count): (&Tick, u64),
        wind_field: Option<&WindField>,
        entries: &mut [Entry],
        log: &mut ContactLog,
    ) -> bool {
        self.physics.gravity = rounded(tick.world.gravity);
        self.physics.integration_parameters.dt = tick.world.dt() as f32;
        self.physics.integration_parameters.num_solver_iterations = tick.world.substeps as usize;
        self.bridge.set_wind(tick.world.wind).expect("a world's wind is in range");
        self.bridge.set_wind_field(wind_field.cloned());
        self.bridge.set_attractors(tick.field.attractors.iter().copied());
        entries.iter().for_each(|entry| self.prepare(entry));

        let step = |physics: &mut PhysicsWorld| physics.step_with_events(&Teams, &());
        // A force that is not finite stops the bridge. Its body is dropped, and the rest go on.
        while self.bridge.step_with(&mut self.physics, step).is_err() {
            if !self.disable_failing(tick, entries) {
                break;
            }
        }
        let pairs = self.physics.contact_pairs();
        let mut touches = pairs.filter_map(|it| self.touch(it, tick, entries)).collect();
        log.record(count, &mut touches);
        entries.iter_mut().for_each(|entry| self.read_back(tick, entry, &touches));
        !touches.is_empty()
    }

    fn add_collider(
        &mut self,
        shape: ColliderBuilder,
        parent: Option<RigidBodyHandle>,
        thing: Touched,
    ) {
        let index = self.physics.insert_collider(shape, parent).into_raw_parts().0 as usize;
        self.things.resize(self.things.len().max(index + 1), thing);
        self.things[index] = thing;
    }

    fn add_body(&mut self, (id, member): Key, body: &Body, state: &State) -> RigidBodyHandle {
        let mut rigid = RigidBodyBuilder::dynamic();
        let mass = MassProperties::new(RapierVector::ZERO, body.mass as f32, body.inertia as f32);
        if body.solid.is_none() {
            rigid = rigid.additional_mass_properties(mass);
        }
        let mut rigid = rigid.build();
        bodies::write(&mut rigid, &EngineState::new(state));
        let handle = self.physics.insert_body(rigid);
        if let Some(solid) = body.solid {
            let mut shape = collider_of(&solid).user_data(solid.team.into());
            // A shot with no inertia of its own gets that of its shape, as it would in a game.
            shape = if solid.slides() {
                shape.mass(body.mass as f32)
            } else {
                shape.mass_properties(mass)
            };
            if solid.team != 0 {
                shape = shape.active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS);
            }
            self.add_collider(shape, Some(handle), Touched::Body(id, member));
        }
        handle
    }

    /// Adds and removes an entry's bodies as they start and stop flying, and sets their forces.
    fn prepare(&mut self, entry: &Entry) {
        let states = &entry.batch.states;
        let mut handles =
            self.handles.remove(&entry.id).unwrap_or_else(|| vec![None; states.len()]);
        for (member, handle) in handles.iter_mut().enumerate() {
            if !states.flying[member] {
                handle.take().map(|handle| self.physics.remove_body(handle));
                continue;
            }
            let handle = *handle.get_or_insert_with(|| {
                self.add_body((entry.id, member), &entry.body, &states.get(member))
            });
            let PhysicsWorld { bodies, colliders, .. } = &self.physics;
            let Ok(attachment) = self.bridge.attach(bodies, colliders, handle) else { continue };
            attachment.set_drag(entry.body.drag);
            attachment.set_fins(entry.attachment.fins());
            attachment.set_force(entry.attachment.custom.clone());
            attachment.set_load(entry.attachment.load);
            let resistance = entry.body.solid.map_or(0.0, |solid| solid.rolling_resistance());
            attachment.set_rolling_resistance(resistance).expect("a solid's figures are in range");
        }
        self.handles.insert(entry.id, handles);
    }

    /// Disables the bodies whose forces are not finite, and returns whether there were any.
    fn disable_failing(&mut self, tick: &Tick, entries: &[Entry]) -> bool {
        let mut found = false;
        for entry in entries {
            for (member, handle) in self.handles[&entry.id].iter().enumerate() {
                let Some(rigid) = handle.and_then(|it| self.physics.bodies.get_mut(it)) else {
                    continue;
                };
                let state = entry.batch.states.get(member);
                if rigid.is_enabled()
                    && entry.stepper(tick.world).fault(&state, entry.field(tick)).is_some()
                {
                    rigid.set_enabled(false);
                    found = true;
                }
            }
        }
        found
    }

    /// The touch in a pair of colliders, if they exchanged an impulse in the step just taken.
    /// `entries` must still hold the states from before it.
    fn touch(&self, pair: &ContactPair, tick: &Tick, entries: &[Entry]) -> Option<Touch> {
        let (impulse, normal) = pair.max_impulse();
        let (manifold, deepest) = pair.find_deepest_contact().filter(|_| impulse > 0.0)?;
        let thing = |handle: ColliderHandle| self.things[handle.into_raw_parts().0 as usize];
        let on_first =
            manifold.subshape_pos1().map_or(deepest.local_p1, |it| it * deepest.local_p1);
        let point = widened(self.physics.colliders.get(pair.collider1)?.position() * on_first);
        // Rapier's normal points from the first collider to the second.
        let (key, with, normal) = match [pair.collider1, pair.collider2].map(thing) {
            [with, Touched::Body(id, member)] => ((id, member), with, normal),
            [Touched::Body(id, member), with] => ((id, member), with, -normal),
            _ => return None,
        };
        let normal = widened(normal);
        let velocity = |thing: Touched| {
            let Touched::Body(id, member) = thing else { return None };
            let entry = &entries[entries.binary_search_by_key(&id, |entry| entry.id).ok()?];
            Some(entry.batch.states.get(member).velocity)
        };
        let ours = velocity(Touched::Body(key.0, key.1))?;
        let speed = (velocity(with).unwrap_or_default() - ours).dot(&normal).max(0.0);
        let contact =
            Contact { time: tick.time, with, point: point.into(), normal: normal.into(), speed };
        let onset = Onset::Hard.or_gentle(speed, tick.world.gravity.norm(), tick.world.dt());
        Some(Touch { key, contact, onset })
    }

    /// Takes an entry's states from the world. `touches` are in order of key.
    fn read_back(&self, tick: &Tick, entry: &mut Entry, touches: &[Touch]) {
        let (handles, filter) =
            (&self.handles[&entry.id], entry.filter(tick, &entry.stepper(tick.world), false));
        let batch = &mut entry.batch;
        batch.may_spin = true;
        batch.states.advance_each(&filter, &mut batch.candidates, |member, _| {
            // Rapier disables a body whose force or state is no longer finite.
            let rigid =
                handles[member].map(|it| &self.physics.bodies[it]).filter(|it| it.is_enabled());
            rigid.map_or(State::diverged(), |rigid| bodies::read(rigid).state())
        });
        for candidate in &mut batch.candidates {
            let key = (entry.id, candidate.member);
            candidate.touched = touches.binary_search_by_key(&key, |touch| touch.key).is_ok();
        }
        let attachments = handles.iter().flatten().filter_map(|&it| self.bridge.attachment(it));
        let is_engines = |it: &Warning| {
            matches!(
                it,
                Warning::SpeedCap { .. } | Warning::SpinCap { .. } | Warning::Coarse { .. }
            )
        };
        attachments.flat_map(|it| it.warnings()).filter(is_engines).for_each(|it| entry.note(it));
    }
}
