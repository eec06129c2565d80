//! A private world in which Avian steps copies of a few bodies.

use std::sync::{Mutex, PoisonError};

use avian2d::collider_tree::{
    ColliderTreeProxyFlags, ColliderTreeProxyKey, ColliderTrees, MovedProxies,
};
use avian2d::collision::collider::EnlargedAabb;
use avian2d::dynamics::integrator::VelocityIntegrationData;
use avian2d::dynamics::solver::constraint_graph::ConstraintGraph;
use avian2d::dynamics::solver::islands::PhysicsIslands;
use avian2d::dynamics::solver::solver_body::{SolverBodies, SolverBodyFlags, SolverBodyIndex};
use avian2d::prelude::*;
use avian2d::schedule::LastPhysicsTick;
use bevy::ecs::entity::EntityHashMap;

use bevy::prelude::*;
use dragline::engine::Environment;

use super::super::reading::BodyItem;
use super::super::sync::Attached;
use super::super::{Shared, step};
use super::copies::{Dynamics, MassInputs, Surface};
use super::level::{Level, Scene, ShapeItem, Solid};
use super::subject::{Flier, Subject};
use crate::FlightWarning;

pub(super) type Masses = (ComputedMass, ComputedAngularInertia, ComputedCenterOfMass);

/// The sandboxes that are not in use. Systems that preview in parallel each take their own.
#[derive(Resource, Default)]
pub(crate) struct Sandboxes(Mutex<Vec<Sandbox>>);

impl Sandboxes {
    pub fn lend<T>(&self, work: impl FnOnce(&mut Sandbox) -> T) -> T {
        let idle = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let taken = idle().pop();
        let mut sandbox = taken.unwrap_or_else(Sandbox::new);
        let result = work(&mut sandbox);
        idle().push(sandbox);
        result
    }
}

pub(crate) struct Sandbox {
    world: World,
    /// From each of the game's bodies to its copy, and the same for its colliders.
    bodies: EntityHashMap<Entity>,
    colliders: EntityHashMap<Entity>,
    /// From the copy of each collider back to the game's.
    originals: EntityHashMap<Entity>,
}

impl Sandbox {
    fn new() -> Self {
        // The copies come with their masses and their colliders' bodies already worked out.
        let plugins = (PhysicsPlugins::default().build())
            .disable::<MassPropertyPlugin>()
            .disable::<ColliderHierarchyPlugin>()
            .disable::<PhysicsInterpolationPlugin>();
        let mut app = App::new();
        app.add_plugins(plugins).add_message::<FlightWarning>().init_resource::<Time>();
        app.world_mut().resource_mut::<ColliderTreeOptimization>().use_compute_task = false;
        step::add_systems(&mut app);
        app.finish();
        let (bodies, colliders, originals) = default();
        Self { world: std::mem::take(app.world_mut()), bodies, colliders, originals }
    }

    /// What Avian will compute for `body` from its components and those of its `descendants`.
    pub(super) fn compute_masses(
        &mut self,
        scene: &Scene,
        body: &BodyItem,
        descendants: impl Iterator<Item = Entity>,
        offsets: &EntityHashMap<ColliderTransform>,
    ) -> Masses {
        let root = self.world.spawn((*body.mass, *body.inertia, *body.place.local_centre)).id();
        for part in std::iter::once(body.entity).chain(descendants) {
            let is_root = part == body.entity;
            let mut copy =
                if is_root { self.world.entity_mut(root) } else { self.world.spawn(ChildOf(root)) };
            MassInputs::copy(scene, part, &mut copy);
            if let Some(offset) = offsets.get(&part) {
                copy.insert(*offset);
            }
            let collider = scene.copies.colliders.get(part).ok();
            if let Some((collider, density)) = collider.zip(scene.mirrors.density.get(part)) {
                copy.insert(ColliderMassProperties::from_shape(collider, density.0));
            }
        }
        let update = |In(root), mut helper: MassPropertyHelper| helper.update_mass_properties(root);
        self.world.run_system_cached_with(update, root).expect("the helper needs only queries");
        let masses = (self.get(root), self.get(root), self.get(root));
        self.world.despawn(root);
        masses
    }

    /// Empties the sandbox, so that no flight depends on an earlier one, and puts the subject in.
    pub(super) fn enter(&mut self, scene: &Scene, subject: &Subject, flier: &Flier) {
        for (_, copy) in self.bodies.drain().chain(self.colliders.drain()) {
            // A collider goes with its body.
            let _ = self.world.try_despawn(copy);
        }
        self.originals.clear();
        let (world, settings, reading) = (&mut self.world, &scene.settings, &subject.reading);
        world.clear_trackers();
        world.insert_resource(ContactGraph::default());
        world.insert_resource(ContactStatusChangeQueue::default());
        world.insert_resource(ConstraintGraph::default());
        world.insert_resource(PhysicsIslands::default());
        world.insert_resource(ColliderTrees::default());
        world.insert_resource(MovedProxies::default());
        world.insert_resource(Gravity(settings.gravity.0));
        world.insert_resource(SubstepCount(reading.substeps));
        world.insert_resource(PhysicsLengthUnit(reading.length_unit));
        world.insert_resource(TimeToSleep(reading.sleep.delay));
        world.insert_resource(scene.narrow_phase.clone());
        world.insert_resource(scene.solver.clone());
        world.insert_resource(DefaultFriction(scene.materials.0.0));
        world.insert_resource(DefaultRestitution(scene.materials.1.0));

        let mut copy =
            self.add_body(scene, &subject.body, flier.pose, (flier.velocity, flier.spin));
        let attached = Attached { attachment: flier.attachment.clone(), ..default() };
        copy.insert((subject.masses, SleepTimer(flier.still_for), attached));
        if subject.body.never_sleeps {
            copy.insert(SleepingDisabled);
        }
        for (shape, bounds) in subject.shapes.iter().zip(&flier.bounds) {
            self.add_collider(scene, shape, shape.pose_on(flier.pose), *bounds);
        }
    }

    /// Copies a solid in, unless it is there already. A body that moves keeps its velocity.
    pub(super) fn add(&mut self, level: &Level, solid: &Solid, time: f32) {
        let (scene, shape) = (level.scene, &solid.shape);
        if self.colliders.contains_key(&shape.entity) {
            return;
        }
        if let Some(body) = solid.body.as_ref().filter(|it| !self.bodies.contains_key(&it.entity)) {
            let velocities =
                if body.is_asleep { default() } else { (body.velocity.0, body.spin.0) };
            let mut copy = self.add_body(scene, body, body.pose_after(time), velocities);
            copy.insert((*body.mass, *body.inertia, *body.place.local_centre, GravityScale(0.0)));
            if body.is_disabled {
                copy.insert(RigidBodyDisabled);
            }
        }
        let fitted = || shape.collider.aabb(solid.pose.0, solid.pose.1, scene.growth_of(shape));
        let bounds =
            if level.is_indexed(solid) { *shape.bounds } else { EnlargedAabb::new(fitted()) };
        let copy = self.add_collider(scene, shape, solid.pose, bounds);
        // In the game it is the subject that finds the pair, which makes it the first of the two.
        let key: ColliderTreeProxyKey = self.get(copy);
        self.world.resource_mut::<MovedProxies>().remove(&key);
        if let Some(proxy) = self.world.resource_mut::<ColliderTrees>().get_proxy_mut(key) {
            proxy
                .flags
                .set(ColliderTreeProxyFlags::BODY_DISABLED, scene.is_flagged_disabled(shape));
        }
    }

    fn add_body(
        &mut self,
        scene: &Scene,
        body: &BodyItem,
        (position, rotation): (Vec2, Rot2),
        (velocity, spin): (Vec2, f32),
    ) -> EntityWorldMut<'_> {
        let motion = (LinearVelocity(velocity), AngularVelocity(spin));
        let mut copy =
            self.world.spawn((*body.kind, Position(position), Rotation::from(rotation), motion));
        Dynamics::copy(scene, body.entity, &mut copy);
        Surface::copy(scene, body.entity, &mut copy);
        self.bodies.insert(body.entity, copy.id());
        copy
    }

    fn add_collider(
        &mut self,
        scene: &Scene,
        shape: &ShapeItem,
        (position, rotation): (Vec2, Rot2),
        bounds: EnlargedAabb,
    ) -> Entity {
        let body = shape.body().and_then(|body| self.bodies.get(&body)).copied();
        let pose = (Position(position), Rotation::from(rotation));
        let mut copy = match body {
            Some(body) if shape.body() == Some(shape.entity) => self.world.entity_mut(body),
            Some(body) => self.world.spawn((pose, ChildOf(body))),
            None => self.world.spawn(pose),
        };
        // Inserting the real shape would have Avian rescale it and compute its mass.
        copy.insert((Collider::circle(1.0), *shape.layers));
        copy.get_mut::<Collider>().expect("it was just inserted").clone_from(shape.collider);
        let margin = ColliderAabbMargin::from_bounding_radius(
            shape.collider.bounding_radius(),
            scene.settings.length_unit.0,
        );
        copy.insert((bounds, margin));
        Surface::copy(scene, shape.entity, &mut copy);
        if shape.is_sensor {
            copy.insert(Sensor);
        }
        // Each of these puts the collider into the broad phase afresh, with the box that it now has.
        match body {
            Some(body) => {
                copy.insert(ColliderOf { body }).insert(shape.offset.copied().unwrap_or_default())
            }
            None => copy.insert(ColliderDisabled).remove::<ColliderDisabled>(),
        };
        if shape.is_disabled {
            copy.insert(ColliderDisabled);
        }
        let copy = copy.id();
        self.colliders.insert(shape.entity, copy);
        self.originals.insert(copy, shape.entity);
        copy
    }

    /// Copies one of the game's pairs of colliders that do not touch, with what it remembers.
    pub(super) fn add_pair(&mut self, pair: &ContactPair) {
        let copies = [pair.collider1, pair.collider2].map(|it| self.colliders.get(&it));
        let [Some(&first), Some(&second)] = copies else { return };
        let bodies = [pair.body1, pair.body2].map(|body| self.bodies.get(&body?).copied());
        let edge =
            ContactEdge { body1: bodies[0], body2: bodies[1], ..ContactEdge::new(first, second) };
        self.world.resource_mut::<ContactGraph>().add_edge_with(edge, |copy| {
            [copy.body1, copy.body2] = bodies;
            copy.flags = pair.flags - ContactPairFlags::MODIFY_CONTACTS;
            copy.speculative_distance = pair.speculative_distance;
            copy.recycling_cache.clone_from(&pair.recycling_cache);
        });
    }

    /// Runs one of Avian's steps, and returns the subject after it.
    pub(super) fn step(&mut self, subject: &Subject, environment: &mut Environment) -> Flier {
        let (world, copy) = (&mut self.world, self.bodies[&subject.body.entity]);
        if let Some(mut step) = world.get_mut::<VelocityIntegrationData>(copy) {
            let given = subject.game_gives;
            (step.linear_increment, step.angular_increment) = (given.xy(), given.z);
        }
        // Avian would take new copies for bodies that the game has moved.
        world.resource_mut::<LastPhysicsTick>().0 = world.increment_change_tick();
        world.resource_mut::<Time<Physics>>().advance_by(subject.step);
        let substep = subject.step.div_f64(subject.reading.substeps.into());
        world.resource_mut::<Time<Substeps>>().advance_by(substep);
        *world.resource_mut::<Time>() = world.resource::<Time<Physics>>().as_generic();
        world.insert_resource(Shared { environment: environment.clone(), is_fixed: true });
        world.run_schedule(PhysicsSchedule);
        world.resource_mut::<Messages<FlightWarning>>().clear();
        environment.advance(subject.reading.dt);

        let attached = world.get::<Attached>(copy).expect("the subject is attached");
        Flier {
            attachment: attached.attachment.clone(),
            pose: (self.get::<Position>(copy).0, self.get::<Rotation>(copy).into()),
            velocity: self.get::<LinearVelocity>(copy).0,
            spin: self.get::<AngularVelocity>(copy).0,
            still_for: self.get::<SleepTimer>(copy).0,
            bounds: subject.shapes.iter().map(|it| self.get(self.colliders[&it.entity])).collect(),
        }
    }

    /// The pairs that the subject's colliders are in. Each comes with the game's entity for the
    /// other collider, and with whether the subject's is the first.
    pub(super) fn pairs(
        &self,
        subject: &Subject,
    ) -> impl Iterator<Item = (&ContactPair, Entity, bool)> {
        let graph = self.world.resource::<ContactGraph>();
        subject.shapes.iter().map(|shape| self.colliders[&shape.entity]).flat_map(move |own| {
            graph.contact_pairs_with(own).map(move |pair| {
                let is_first = pair.collider1 == own;
                (
                    pair,
                    self.originals[if is_first { &pair.collider2 } else { &pair.collider1 }],
                    is_first,
                )
            })
        })
    }

    /// Whether continuous collision detection cut the subject's latest step short.
    pub(super) fn was_swept(&self, subject: &Subject) -> bool {
        let index = self.world.get::<SolverBodyIndex>(self.bodies[&subject.body.entity]);
        let solved = index.and_then(|index| self.world.resource::<SolverBodies>().get(*index));
        solved.is_some_and(|body| body.flags.contains(SolverBodyFlags::HAD_TIME_OF_IMPACT))
    }

    pub(super) fn is_asleep(&self, subject: &Subject) -> bool {
        self.world.entity(self.bodies[&subject.body.entity]).contains::<Sleeping>()
    }

    fn get<C: Component + Clone>(&self, copy: Entity) -> C {
        self.world.get::<C>(copy).expect("Avian requires this component").clone()
    }
}
