//! A private Rapier world with the shot in it, stepped through a bridge as the game's own is.

use std::sync::mpsc::{Receiver, channel};

use rapier2d::prelude::{
    ActiveEvents, ChannelEventCollector, ColliderHandle, CollisionEvent, ContactPair, PhysicsHooks,
    PhysicsWorld, RigidBody, RigidBodyHandle, SolverFlags, Vector,
};

use super::super::bodies::{self, from_rapier};
use super::super::{Bridge, mass};
use crate::engine::EngineState;
use crate::error::Result;
use crate::forecast::{End, ForecastBuilder, Impact};

/// The cosine of 30°. A surface that turns by less from one tick to the next is rolled along, and
/// one that turns by more is hit again.
const SAME_SURFACE: f32 = 0.866;
/// The sine of 6°. A shot that leaves a surface more flatly may be sliding along it.
const LEAST_REBOUND: f32 = 0.1;

pub(super) struct Stage {
    pub world: Box<PhysicsWorld>,
    pub bridge: Bridge,
    pub shot: RigidBodyHandle,
    /// The game's handle for each collider here, by index; empty if the handles are the game's.
    names: Vec<ColliderHandle>,
    /// The pairs that had contacts in the latest step.
    touching: Vec<[ColliderHandle; 2]>,
    /// The colliders that pushed the shot in the latest step, and their normals.
    pushing: Vec<(ColliderHandle, Vector)>,
    has_stepped: bool,
    /// Only an event tells of a sensor that the shot crosses whole within a step.
    events: (ChannelEventCollector, Receiver<CollisionEvent>),
}

/// What the shot did in one step.
#[derive(Default)]
pub(super) struct Step {
    pub from: Vector,
    pub to: Vector,
    /// Where it was going, if Rapier swept it and so may have stopped it short.
    pub swept_to: Option<Vector>,
    /// Its pairs of colliders with contacts, and how many of those had none a step ago.
    pub pairs: usize,
    pub new_pairs: usize,
    /// Contact manifolds after each pair's first, and how many pairs have any.
    pub extra_manifolds: usize,
    pub pairs_with_extras: usize,
    /// Whether any of those pairs has a dynamic body in it, or asks for hooks.
    pub meets_dynamic: bool,
    pub meets_hooks: bool,
}

impl Stage {
    pub fn new(
        mut world: Box<PhysicsWorld>,
        bridge: Bridge,
        shot: RigidBodyHandle,
        names: Vec<ColliderHandle>,
    ) -> Self {
        for &handle in world.bodies[shot].colliders() {
            let collider = &mut world.colliders[handle];
            collider.set_active_events(collider.active_events() | ActiveEvents::COLLISION_EVENTS);
        }
        let (sender, receiver) = channel();
        let mut stage = Self {
            world,
            bridge,
            shot,
            names,
            touching: Vec::new(),
            pushing: Vec::new(),
            has_stepped: false,
            events: (ChannelEventCollector::new(sender, channel().0, channel().0), receiver),
        };
        // A contact that the body already has is not a hit.
        stage.read_contacts(&mut Step::default(), |_, _, _| {});
        stage
    }

    /// Makes Rapier forget the shot's pairs and its padded boxes, as if it had just been inserted.
    pub fn forget_contacts(&mut self) {
        if !std::mem::take(&mut self.has_stepped) {
            return;
        }
        let world = &mut *self.world;
        let enable = |world: &mut PhysicsWorld, enabled: bool| {
            for &handle in world.bodies[self.shot].colliders() {
                world.colliders[handle].set_enabled(enabled);
            }
        };
        enable(world, false);
        // A step of no length takes in changes and moves nothing.
        let dt = std::mem::take(&mut world.integration_parameters.dt);
        world.step();
        world.integration_parameters.dt = dt;
        enable(world, true);
        world.bodies[self.shot].recompute_mass_properties_from_colliders(&world.colliders);
        self.events.1.try_iter().for_each(drop);
        self.touching.clear();
        self.pushing.clear();
    }

    pub fn rigid(&self) -> &RigidBody {
        &self.world.bodies[self.shot]
    }

    /// Whether the shot is moving away from all that pushed it in the latest step.
    pub fn is_rebounding(&self) -> bool {
        let heading = self.rigid().linvel().normalize_or_zero();
        self.pushing.iter().all(|(_, normal)| heading.dot(*normal) > LEAST_REBOUND)
    }

    /// The shot's centre of mass. Rapier's own figure is stale for a new or disabled body.
    fn centre(&self) -> Vector {
        mass::in_world(self.rigid(), &self.world.colliders).world_com(self.rigid().position())
    }

    pub fn step(
        &mut self,
        hooks: &dyn PhysicsHooks,
        recorder: &mut ForecastBuilder<ColliderHandle>,
    ) -> Result<Step> {
        let (from, was_enabled) = (self.centre(), self.rigid().is_enabled());
        self.has_stepped = true;
        let events = &self.events.0;
        self.bridge.step_with(&mut self.world, |world| world.step_with_events(hooks, events))?;

        let (rigid, dt) = (self.rigid(), self.world.integration_parameters.dt);
        let mut step = Step { from, to: self.centre(), ..Step::default() };
        let state = EngineState { position: from_rapier(step.to), ..bodies::read(rigid) }.state();
        // Rapier disables a body that overflows.
        if rigid.is_enabled() != was_enabled || !state.is_bounded() {
            recorder.end(End::Diverged);
            return Ok(Step { to: from, ..step });
        }
        step.swept_to = rigid.is_ccd_active().then(|| from + rigid.linvel() * dt);
        let time = recorder.tick() as f64 * f64::from(dt);
        recorder.record(state);
        for event in self.events.1.try_iter().filter(|it| it.started() && it.sensor()) {
            let (first, second) = (event.collider1(), event.collider2());
            for (own, other) in [(first, second), (second, first)] {
                if self.rigid().colliders().contains(&own) {
                    recorder.enter(self.name_of(other));
                }
            }
        }
        self.read_contacts(&mut step, |what, point, normal| {
            let [point, normal, position] = [point, normal, from].map(|at| at.as_dvec2().into());
            recorder.hit(Impact { what, tick: recorder.tick(), time, point, normal, position });
        });
        if self.pushing.is_empty() {
            recorder.note_no_push();
        }
        Ok(step)
    }

    fn name_of(&self, handle: ColliderHandle) -> ColliderHandle {
        self.names.get(handle.into_raw_parts().0 as usize).copied().unwrap_or(handle)
    }

    /// Counts the shot's contacts, and calls `hit` with each new push, its point and its normal.
    fn read_contacts(
        &mut self,
        step: &mut Step,
        mut hit: impl FnMut(ColliderHandle, Vector, Vector),
    ) {
        let (touched, pushed) = (self.touching.len(), self.pushing.len());
        let world = &*self.world;
        for &own in world.bodies[self.shot].colliders() {
            for pair in world.contact_pairs_with(own).filter(|pair| pair.has_any_active_contact()) {
                let is_first = pair.collider1 == own;
                let other = if is_first { pair.collider2 } else { pair.collider1 };
                let (ours, theirs) = (&world.colliders[own], world.colliders.get(other));
                // The game may have removed it since its latest step.
                let Some(theirs) = theirs else { continue };
                step.meets_dynamic |=
                    theirs.parent().is_some_and(|body| world.bodies[body].is_dynamic());
                step.meets_hooks |= !(ours.active_hooks() | theirs.active_hooks()).is_empty();
                step.pairs += 1;
                step.new_pairs += usize::from(!self.touching[..touched].contains(&[own, other]));
                self.touching.push([own, other]);
                let manifolds = pair.manifolds().iter();
                let extras = manifolds.filter(|m| !m.data.solver_contacts.is_empty()).count();
                step.extra_manifolds += extras.saturating_sub(1);
                step.pairs_with_extras += usize::from(extras > 1);

                for (point, normal) in pushes_of(world, pair, is_first) {
                    let goes_on = |&(earlier, along): &(ColliderHandle, Vector)| {
                        earlier == other && along.dot(normal) > SAME_SURFACE
                    };
                    if !self.pushing.iter().any(goes_on) {
                        hit(self.name_of(other), point, normal);
                    }
                    self.pushing.push((other, normal));
                }
            }
        }
        self.touching.drain(..touched);
        self.pushing.drain(..pushed);
    }
}

/// For each manifold that pushed in the latest step: the point on the other collider that pushed
/// hardest, and the normal towards the shot.
fn pushes_of(
    world: &PhysicsWorld,
    pair: &ContactPair,
    is_first: bool,
) -> impl Iterator<Item = (Vector, Vector)> {
    pair.manifolds().iter().filter_map(move |manifold| {
        let data = &manifold.data;
        let impulses = data.solver_contacts.iter().map(|contact| {
            (contact, manifold.points[contact.contact_indices()[0] as usize].data.impulse)
        });
        let (contact, impulse) = impulses.max_by(|a, b| a.1.total_cmp(&b.1))?;
        // A soft body's contacts are solved apart, and still report their impulses here.
        let is_soft = || {
            [pair.collider1, pair.collider2].map(|c| world.colliders[c].deformable_mesh_ref())
                != [None; 2]
        };
        let is_solved =
            data.solver_flags.contains(SolverFlags::COMPUTE_RIGID_IMPULSES) || is_soft();
        (impulse > 0.0 && is_solved).then(|| {
            let (first, second) = data.solver_contact_world_points(contact, &world.bodies);
            if is_first { (second, -data.normal) } else { (first, data.normal) }
        })
    })
}
