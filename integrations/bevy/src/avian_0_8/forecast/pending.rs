//! Changes that the game has made, and whose consequences Avian has yet to work out.
//!
//! A forecast reads most components as they are now. These are the ones that Avian derives other
//! state from: poses, bounding boxes, masses, and which bodies are asleep.

use avian2d::collider_tree::MovedProxies;
use avian2d::dynamics::rigid_body::mass_properties::components::RecomputeMassProperties;
use avian2d::physics_transform::PhysicsTransformConfig;
use avian2d::prelude::*;
use avian2d::schedule::LastPhysicsTick;
use bevy::ecs::change_detection::Tick;
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::system::{SystemChangeTick, SystemParam};
use bevy::prelude::*;

use super::super::reading::BodyItem;
use super::level::Scene;
use super::mirrors::{Mirrors, add_mirrors};
use crate::changes::{Changes, add_scans, change_ticks, note_sync, watch, watch_removal};

change_ticks! {
    Pose { position: Position, rotation: Rotation }
}

change_ticks! {
    /// What wakes a sleeping body when it changes, apart from the components that are mirrored.
    Wakers {
        velocity: LinearVelocity, spin: AngularVelocity, timer: SleepTimer, gravity: GravityScale,
        force: ConstantForce, torque: ConstantTorque, acceleration: ConstantLinearAcceleration,
        angular: ConstantAngularAcceleration,
    }
}

change_ticks! {
    /// What Avian computes a body's mass from, apart from the components that are mirrored.
    MassInputs { collider: Collider, of_collider: ColliderMassProperties }
}

/// The ticks between which Avian's interpolation last wrote transforms.
#[derive(Resource, Default)]
struct Easing([Tick; 2]);

pub(crate) fn watch_for_changes(app: &mut App) {
    fn note_easing<const END: usize>(mut easing: ResMut<Easing>, ticks: SystemChangeTick) {
        easing.0[END] = ticks.this_run();
    }
    let easing = (
        note_easing::<0>.before(TransformEasingSystems::Ease),
        note_easing::<1>.after(TransformEasingSystems::Ease),
    );
    app.init_resource::<Easing>()
        .add_systems(RunFixedMainLoop, easing.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop))
        .add_systems(
            PhysicsSchedule,
            note_sync.in_set(PhysicsStepSystems::First).ambiguous_with_all(),
        );
    MassInputs::watch_removals(app);
    watch_removal::<ColliderDensity>(app);
    watch_removal::<Mass>(app);
    watch_removal::<AngularInertia>(app);
    watch_removal::<CenterOfMass>(app);
    add_mirrors(app);
    watch::<FixedJoint>(app);
    watch::<RevoluteJoint>(app);
    watch::<PrismaticJoint>(app);
    watch::<DistanceJoint>(app);
    add_scans::<RigidBody, Collider>(app);
}

#[derive(SystemParam)]
pub(crate) struct Pending<'w, 's> {
    pub changes: Changes<'w, 's>,
    last_step: Res<'w, LastPhysicsTick>,
    easing: Res<'w, Easing>,
    config: Res<'w, PhysicsTransformConfig>,
    moved_proxies: Res<'w, MovedProxies>,
    lost_contacts: Res<'w, ContactStatusChangeQueue>,
    poses: Query<'w, 's, Pose>,
    wakers: Query<'w, 's, Wakers>,
    masses: Query<'w, 's, MassInputs>,
    queued_masses: Query<'w, 's, (), With<RecomputeMassProperties>>,
    shapes: Query<'w, 's, Ref<'static, Collider>>,
    mirrors: Mirrors<'w>,
    parents: Query<'w, 's, &'static ChildOf>,
}

impl Pending<'_, '_> {
    /// Whether anything has changed that a forecast for `subject` does not see. A template's own
    /// pose does not matter.
    pub fn affects(&self, scene: &Scene, subject: &BodyItem, is_template: bool) -> bool {
        let log = &self.changes.log;
        let is_other = |body: &BodyItem| body.entity != subject.entity && !is_pooled(body);
        let matters = |&entity: &Entity| {
            let mut lineage = std::iter::once(entity).chain(self.parents.iter_ancestors(entity));
            let body = lineage.find_map(|it| scene.bodies.get(it).ok());
            body.is_none_or(|body| body.entity == subject.entity || !is_pooled(&body))
        };
        let has_changed = |body: BodyItem| {
            self.has_new_scale(scene, &body)
                || self.has_new_transform(scene, &body)
                || (self.has_new_mass(body.entity) && !body.kind.is_static())
                || (!body.is_moving() && self.is_misplaced(scene, &body))
                || (body.is_asleep && self.is_woken(scene, &body))
        };
        log.edited.iter().chain(log.moved.keys()).any(matters)
            || self.has_new_scale(scene, subject)
            || (!is_template && self.has_new_transform(scene, subject))
            || self.has_new_contacts(scene, subject.entity)
            || scene.bodies.iter().filter(is_other).any(has_changed)
    }

    /// Whether the body or its colliders have been moved or reshaped since the latest step.
    pub fn is_misplaced(&self, scene: &Scene, body: &BodyItem) -> bool {
        let is_new = |tick| self.changes.is_newer(tick, self.last_step.0);
        self.poses.get(body.entity).is_ok_and(|pose| Pose::ticks(pose).any(is_new))
            || scene.shapes_of(body).any(|shape| {
                self.shapes.get(shape.entity).is_ok_and(|shape| is_new(shape.last_changed()))
            })
    }

    pub fn has_new_mass(&self, body: Entity) -> bool {
        let parts = std::iter::once(body).chain(self.changes.children.iter_descendants(body));
        let Mirrors { density, mass, inertia, centre, .. } = &self.mirrors;
        let ticks = |part: Entity| {
            let mirrored = [
                density.changed_at(part),
                mass.changed_at(part),
                inertia.changed_at(part),
                centre.changed_at(part),
            ];
            let read = self.masses.get(part).into_iter().flat_map(MassInputs::ticks);
            read.chain(mirrored.into_iter().flatten())
        };
        self.queued_masses.contains(body)
            || parts.flat_map(ticks).any(|tick| self.changes.is_pending(tick))
    }

    /// Where the body's child colliders are about to be on it, if any has been added or moved.
    pub fn new_offsets(&self, body: Entity) -> EntityHashMap<ColliderTransform> {
        let scale = self.mirrors.transform.get(body).map_or(Vec3::ONE, |transform| transform.scale);
        let parts = self.changes.subtree(body, Transform::from_scale(scale));
        let has_moved = parts.iter().any(|(part, _)| self.changes.log.moved.contains_key(part));
        let children = parts.into_iter().skip(1).filter(|_| has_moved);
        children.map(|(child, transform)| (child, transform.into())).collect()
    }

    /// The frame of the body's parent, unless that is the world's.
    pub fn frame_of(&self, body: Entity) -> Option<GlobalTransform> {
        let frame = self.changes.frames.get(self.parents.get(body).ok()?.parent()).ok()?;
        Some(*frame).filter(|frame| *frame != GlobalTransform::IDENTITY)
    }

    fn is_woken(&self, scene: &Scene, body: &BodyItem) -> bool {
        let is_new = |tick| self.changes.is_newer(tick, self.last_step.0);
        let Mirrors { local_force, local_acceleration, .. } = &self.mirrors;
        body.never_sleeps
            || local_force.changed_at(body.entity).is_some_and(is_new)
            || local_acceleration.changed_at(body.entity).is_some_and(is_new)
            || self.wakers.get(body.entity).is_ok_and(|wakers| Wakers::ticks(wakers).any(is_new))
            || self.changes.is_pending(scene.settings.gravity.last_changed())
            || self.changes.is_pending(scene.settings.joints.last_changed())
    }

    /// Whether a still collider is about to look for new contacts, or a sleeper has lost one.
    fn has_new_contacts(&self, scene: &Scene, subject: Entity) -> bool {
        let body = |entity: Entity| scene.bodies.get(entity).ok().filter(|_| entity != subject);
        let proxies = self.moved_proxies.proxies().iter();
        let mut moved = (proxies.filter_map(|key| scene.trees.get_proxy(*key)))
            .filter(|proxy| !proxy.is_sensor())
            .filter_map(|proxy| body(proxy.body?));
        let wakes = |change: &ContactStatusChange| match *change {
            ContactStatusChange::StoppedGeneratingConstraints { body1, body2, .. } => {
                [body1, body2].into_iter().filter_map(body).any(|body| body.is_asleep)
            }
            _ => true,
        };
        moved.any(|body| !body.is_moving() && !is_pooled(&body))
            || self.lost_contacts.iter().any(wakes)
    }

    /// The body's transform, if the game has written it since the latest step.
    fn edited_transform(&self, body: Entity) -> Option<Transform> {
        let transforms = &self.mirrors.transform;
        let (transform, change) = (transforms.get(body)?, transforms.changed_at(body)?);
        let [start, end] = self.easing.0;
        let is_eased = self.changes.is_newer(change, start) && !self.changes.is_newer(change, end);
        (self.changes.is_pending(change) && !is_eased).then_some(*transform)
    }

    /// Whether Avian is about to move the body to its `Transform`. The bounds are a little tighter
    /// than those below which Avian ignores a difference.
    fn has_new_transform(&self, scene: &Scene, body: &BodyItem) -> bool {
        let edited =
            self.edited_transform(body.entity).filter(|_| self.config.transform_to_position);
        let Some(transform) = edited else { return false };
        let placed = self.frame_of(body.entity).unwrap_or_default() * transform;
        let shift = (placed.translation().truncate() - body.place.position.0).abs().max_element();
        let nose = placed.affine().matrix3.x_axis.truncate() * placed.scale().x.signum();
        let turn = nose.normalize_or_zero().distance(*body.place.rotation * Vec2::X);
        shift > 0.9e-5 * scene.settings.length_unit.0 || turn > 1.5e-3
    }

    /// Whether Avian is about to rescale the body's colliders.
    fn has_new_scale(&self, scene: &Scene, body: &BodyItem) -> bool {
        let Some(transform) = self.mirrors.transform.get(body.entity) else { return false };
        let is_reshaped = |shape: Ref<Collider>| self.changes.is_pending(shape.last_changed());
        let is_edited = self.edited_transform(body.entity).is_some();
        let scale = self.frame_of(body.entity).map_or(Vec3::ONE, |frame| frame.scale());
        let scale = (scale * transform.scale).truncate();
        scene.shapes_of(body).any(|shape| {
            let is_reshaped = self.shapes.get(shape.entity).is_ok_and(is_reshaped);
            if shape.entity == body.entity {
                return (is_edited || is_reshaped) && shape.collider.scale() != scale;
            }
            // A child's own `Transform` is out of reach, so its last global one gives its factor.
            let relative = self.changes.frames.get_many([shape.entity, body.entity]);
            let relative = relative.map_or(Vec3::ONE, |[own, body]| own.scale() / body.scale());
            let expected = scale * relative.truncate();
            is_reshaped || (is_edited && !shape.collider.scale().abs_diff_eq(expected, 1e-5))
        })
    }
}

/// Whether it is a shot that waits in a pool, and so can push nothing.
fn is_pooled(body: &BodyItem) -> bool {
    body.is_disabled && body.kind.is_dynamic()
}
