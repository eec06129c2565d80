//! Changes that the game has made, and that bevy_rapier has yet to copy into Rapier.
//!
//! A forecast reads Rapier's own sets, so it sees none of them. Every component that bevy_rapier
//! reads is listed here.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::schedule::InternedScheduleLabel;
use bevy::ecs::system::{SystemChangeTick, SystemParam};
use bevy::prelude::*;
use bevy_rapier2d::prelude::*;
use bevy_rapier2d::rapier::prelude::RigidBody as RawBody;
use bevy_rapier2d::utils::iso_to_transform;
use dragline::Caveat;

use crate::changes::{
    ChangeLog, Changes, add_scan, add_scans, change_ticks, note_sync, watch, watch_removal,
};
use crate::flight::{Flight, ForceParts};
use crate::{AirDrag, CustomForce, Obstacle, Order, RollingResistance, Ship};

change_ticks! {
    /// The components that a system with `Previews` can change through a `ParamSet`.
    Build {
        kind: RigidBody, locks: LockedAxes, gravity: GravityScale, damping: Damping,
        added_mass: AdditionalMassProperties, collider: Collider, mass: ColliderMassProperties,
        friction: Friction, restitution: Restitution, groups: CollisionGroups,
    }
}

/// When bevy_rapier last finished writing the bodies' transforms.
#[derive(Resource, Default)]
struct Writeback(Tick);

pub(super) fn watch_for_changes(app: &mut App, schedule: InternedScheduleLabel) {
    macro_rules! each {
        ($function:ident: $($component:ty),+) => { $($function::<$component>(app);)+ };
    }
    Build::watch_removals(app);
    each!(watch_removal: ExternalForce, Sleeping, AirDrag, CustomForce, RollingResistance, RapierRigidBodyHandle);
    each!(watch: RigidBodyDisabled, Ccd, SoftCcd, Dominance, AllowFastRotation);
    each!(watch: AdditionalSolverIterations, AdditionalPgsIterations, Obstacle);
    each!(watch: ColliderDisabled, ColliderScale, Sensor, SolverGroups, ContactSkin);
    each!(watch: ActiveCollisionTypes, ActiveHooks, DeformableCollider);
    each!(watch: ImpulseJoint, ImpulseJointDisabled, MultibodyJoint, KinematicMultibodyJoint);
    each!(watch: MultibodyJointDamping, MultibodyJointFriction, MultibodyJointArmature);
    each!(watch: MultibodyJointSprings, MultibodyJointCouplings, MultibodySelfContactsDisabled);
    each!(watch: SoftBody, SoftBodyMaterial, SoftBodyDisabled, SoftBodyPinnedParticles);
    each!(watch: SoftBodyKinematicTargets, SoftBodyAttachments, SoftBodyVolumeFactor);
    each!(watch: SoftBodyExternalForce, SoftBodyExternalImpulse, SoftBodyCluster);
    each!(watch: SoftBodyClusterPinned, SoftBodyClusterKinematicTarget);
    each!(watch: SoftBodyClusterShapeMatching, SoftBodyClusterMaterial);
    each!(watch_removal: Ship);
    add_scan(app, scan_ships);
    add_scan(app, scan_bodies);
    let note_writeback =
        |mut last: ResMut<Writeback>, ticks: SystemChangeTick| last.0 = ticks.this_run();
    let markers = (
        note_sync.before(PhysicsSet::SyncBackend).before(RapierTransformPropagateSet),
        note_writeback.after(PhysicsSet::Writeback),
    );
    app.init_resource::<Writeback>().add_systems(schedule, markers);
    add_scans::<RigidBody, Collider>(app);
}

/// Logs each ship with new settings or a new order. Setting the same order again is no change.
fn scan_ships(world: &mut World, log: &mut ChangeLog) {
    let now = world.change_tick();
    let mut ships = world.query::<(Entity, Ref<Ship>, Ref<Order>, &Flight)>();
    for (entity, ship, order, flight) in ships.iter(world) {
        let has_new_order = log.is_pending(order.last_changed(), now) && !flight.follows(&order);
        if has_new_order || log.is_pending(ship.last_changed(), now) {
            log.edited.insert(entity);
        }
    }
}

/// Logs each body with a new context, or new settings for sleep. bevy_rapier writes both of those
/// components itself, so they are compared by value.
fn scan_bodies(world: &mut World, log: &mut ChangeLog) {
    type Body<'a> =
        (Entity, &'a RapierRigidBodyHandle, &'a RapierContextEntityLink, Option<&'a Sleeping>);
    for (entity, handle, link, sleep) in world.query::<Body>().iter(world) {
        let rigid =
            world.get::<RapierRigidBodySet>(link.0).and_then(|set| set.bodies.get(handle.0));
        let held =
            rigid.filter(|it| it.user_data == entity.to_bits().into()).map(RawBody::activation);
        let is_synced = held.is_some_and(|held| {
            sleep.is_none_or(|it| {
                (it.sleeping, it.time_until_sleep) == (held.sleeping, held.time_until_sleep)
                    && it.normalized_linear_threshold == held.normalized_linear_threshold
                    && it.angular_threshold == held.angular_threshold
            })
        });
        if !is_synced {
            log.edited.insert(entity);
        }
    }
}

/// bevy_rapier writes some of these itself, so they are compared by value.
type Flying = (
    (Entity, Option<&'static Flight>, ForceParts),
    (Option<&'static Velocity>, Option<&'static ExternalForce>, Option<&'static ExternalImpulse>),
    (Option<Ref<'static, Transform>>, Has<ChildOf>, Has<TransformInterpolation>),
);
type Physical = Or<(With<RigidBody>, With<Collider>)>;
type Controlled = Or<(With<PdController>, With<PidController>, With<KinematicCharacterController>)>;

#[derive(SystemParam)]
pub(super) struct Pending<'w, 's> {
    pub changes: Changes<'w, 's>,
    writeback: Res<'w, Writeback>,
    flying: Query<'w, 's, Flying, With<RigidBody>>,
    builds: Query<'w, 's, (Entity, Build), Physical>,
    pooled: Query<'w, 's, (), With<RigidBodyDisabled>>,
    controlled: Query<'w, 's, (), (Controlled, Without<RigidBodyDisabled>)>,
    obstacles: Query<'w, 's, Entity, With<Obstacle>>,
    ships: Query<'w, 's, (), (With<Ship>, Without<RigidBodyDisabled>)>,
    pub parents: Query<'w, 's, &'static ChildOf>,
}

impl Pending<'_, '_> {
    /// The caveats for what the game does to a context's bodies outside Rapier's step. A template's
    /// own motion does not matter, nor does anything about another body in a pool.
    pub fn caveats(
        &self,
        set: &RapierRigidBodySet,
        subject: Entity,
        is_template: bool,
    ) -> impl Iterator<Item = Caveat> + use<> {
        let rigid = |entity: Entity| set.bodies.get(*set.entity2body().get(&entity)?);
        let is_idle = |body: Entity| {
            self.pooled.contains(body) && rigid(body).is_some_and(|it| !it.is_enabled())
        };
        let matters =
            |entity: Entity| self.body_of(entity).is_none_or(|it| it == subject || !is_idle(it));
        let has_new_flight = |entity: Entity| {
            let is_ignored =
                if entity == subject { is_template && is_idle(entity) } else { is_idle(entity) };
            !is_ignored && rigid(entity).is_some_and(|rigid| self.has_new_flight(entity, rigid))
        };
        let is_stale =
            self.edited().any(matters) || self.flying.iter().any(|it| has_new_flight(it.0.0));
        // The plugin moves an obstacle with its body, and a forecast does not.
        let can_move =
            |obstacle| self.body_of(obstacle).and_then(rigid).is_some_and(|it| !it.is_fixed());
        let caveats = [
            (
                Caveat::NotSynced,
                is_stale
                    || (is_template
                        && rigid(subject).is_none_or(|it| self.has_new_build(subject, it))),
            ),
            (Caveat::OwnForce, !self.controlled.is_empty()),
            (Caveat::Piloted, !self.ships.is_empty() && self.obstacles.iter().any(can_move)),
        ];
        caveats.into_iter().filter_map(|(caveat, applies)| applies.then_some(caveat))
    }

    /// Whether a template's mass, shape, force or the like differs from that of Rapier's `rigid`.
    pub fn has_new_build(&self, body: Entity, rigid: &RawBody) -> bool {
        let Ok((_, (_, force, _), (transform, ..))) = self.flying.get(body) else { return true };
        let collider = self.builds.get(body).ok().and_then(|(_, build)| build.collider);
        let is_rescaled = transform.is_some_and(|it| {
            self.changes.is_pending(it.last_changed())
                && self.pooled.contains(body)
                && collider.is_none_or(|shape| !shape.scale().abs_diff_eq(it.scale.xy(), 1e-6))
        });
        is_rescaled
            || is_new_force(force, rigid)
            || self.edited().any(|entity| self.body_of(entity) == Some(body))
    }

    /// The rigid body that an entity is, or is under.
    pub fn body_of(&self, entity: Entity) -> Option<Entity> {
        let mut lineage = std::iter::once(entity).chain(self.parents.iter_ancestors(entity));
        lineage.find(|it| self.flying.contains(*it))
    }

    fn edited(&self) -> impl Iterator<Item = Entity> {
        let log = &self.changes.log;
        let rebuilt = self.builds.iter().filter_map(|(entity, build)| {
            Build::ticks(build).any(|tick| self.changes.is_pending(tick)).then_some(entity)
        });
        log.edited.iter().chain(log.moved.keys()).copied().chain(rebuilt)
    }

    /// Whether its motion or its forces differ from those of Rapier's `rigid`.
    fn has_new_flight(&self, body: Entity, rigid: &RawBody) -> bool {
        let Ok(((_, flight, parts), (velocity, force, impulse), place)) = self.flying.get(body)
        else {
            return true;
        };
        let (transform, has_parent, is_eased) = place;
        let held = iso_to_transform(rigid.position());
        // A system with no order against bevy_rapier's can write before `Writeback` is noted.
        let has_moved = |now: Ref<Transform>| {
            let differs =
                (now.translation.xy(), now.rotation) != (held.translation.xy(), held.rotation);
            self.changes.is_newer(now.last_changed(), self.writeback.0)
                || (differs
                    && !has_parent
                    && !is_eased
                    && self.changes.is_pending(now.last_changed()))
        };
        flight.is_some_and(|flight| flight.has_old_forces(&parts))
            || velocity
                .is_some_and(|now| (now.linear, now.angular) != (rigid.linvel(), rigid.angvel()))
            || is_new_force(force, rigid)
            || impulse.is_some_and(|impulse| *impulse != ExternalImpulse::default())
            || transform.is_some_and(has_moved)
    }
}

fn is_new_force(force: Option<&ExternalForce>, rigid: &RawBody) -> bool {
    force.is_some_and(|now| (now.force, now.torque) != (rigid.user_force(), rigid.user_torque()))
}
