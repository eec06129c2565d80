//! Changes that the game has made to a body, and that bevy_rapier has yet to copy into Rapier.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::system::{SystemChangeTick, SystemParam};
use bevy::prelude::*;
use bevy_rapier2d::prelude::*;
use bevy_rapier2d::rapier::prelude::RigidBody as RawBody;
use bevy_rapier2d::utils::iso_to_transform;

use crate::flight::{Flight, ForceParts};

/// bevy_rapier writes some of these itself, so they are compared by value.
type Flying = (
    (Option<&'static Flight>, ForceParts),
    (Option<&'static Velocity>, Option<&'static ExternalForce>, Option<&'static ExternalImpulse>),
    (Option<&'static Transform>, Has<ChildOf>, Has<TransformInterpolation>),
);

macro_rules! build {
    ($($name:ident: $component:ty),+) => {
        type Build = ($(Option<Ref<'static, $component>>,)+);

        fn changes_to(($($name,)+): ($(Option<Ref<$component>>,)+)) -> impl Iterator<Item = Tick> {
            [$($name.map(|it| it.last_changed())),+].into_iter().flatten()
        }
    };
}

build! {
    kind: RigidBody, locks: LockedAxes, gravity: GravityScale, damping: Damping,
    added_mass: AdditionalMassProperties, collider: Collider, mass: ColliderMassProperties,
    friction: Friction, restitution: Restitution, groups: CollisionGroups
}

#[derive(SystemParam)]
pub(super) struct Pending<'w, 's> {
    flying: Query<'w, 's, Flying, With<RigidBody>>,
    builds: Query<'w, 's, Build, With<RigidBody>>,
    ticks: SystemChangeTick,
}

impl Pending<'_, '_> {
    /// Whether a body's mass, shape or the like has changed since the step that was `latest`.
    pub fn has_new_build(&self, body: Entity, latest: Tick) -> bool {
        let is_new = |change: Tick| change.is_newer_than(latest, self.ticks.this_run());
        self.builds.get(body).is_ok_and(|build| changes_to(build).any(is_new))
    }

    /// Whether its motion or its forces differ from those of Rapier's `rigid`.
    pub fn has_new_flight(&self, body: Entity, rigid: &RawBody) -> bool {
        let Ok(((flight, parts), (velocity, force, impulse), place)) = self.flying.get(body) else {
            return true;
        };
        let (transform, has_parent, is_eased) = place;
        let held = iso_to_transform(rigid.position());
        let has_moved = |now: &Transform| {
            (now.translation.truncate(), now.rotation)
                != (held.translation.truncate(), held.rotation)
        };
        let (velocities, load) =
            ((rigid.linvel(), rigid.angvel()), (rigid.user_force(), rigid.user_torque()));
        flight.is_some_and(|flight| flight.has_old_forces(&parts))
            || velocity.is_some_and(|now| (now.linear, now.angular) != velocities)
            || force.is_some_and(|now| (now.force, now.torque) != load)
            || impulse.is_some_and(|impulse| *impulse != ExternalImpulse::default())
            || transform.filter(|_| !has_parent && !is_eased).is_some_and(has_moved)
    }
}
