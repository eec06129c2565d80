//! A shot built from a template's components, for when Rapier's copy is missing or out of date.
//!
//! It has what decides a free flight and a plain bounce. Its previews carry `NotSynced`.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_rapier2d::prelude::*;
use bevy_rapier2d::rapier::prelude::{ColliderBuilder, Pose, RigidBodyBuilder};
use dragline::rapier_0_36::Shot;
use dragline::{Error, Result};

use super::pending::Pending;

type Body = (
    (&'static RigidBody, Option<&'static Transform>, Option<&'static AdditionalMassProperties>),
    (Option<&'static LockedAxes>, Option<&'static GravityScale>, Option<&'static Damping>),
    Option<&'static ExternalForce>,
);
type Shape = (
    (&'static Collider, Option<&'static ColliderMassProperties>, Has<Sensor>),
    (Option<&'static Friction>, Option<&'static Restitution>, Option<&'static CollisionGroups>),
);

#[derive(SystemParam)]
pub(super) struct Templates<'w, 's> {
    bodies: Query<'w, 's, Body>,
    shapes: Query<'w, 's, Shape>,
}

impl Templates<'_, '_> {
    pub fn shot(&self, pending: &Pending, template: Entity, subdivisions: u32) -> Result<Shot> {
        let ((kind, transform, added_mass), (locks, gravity, damping), force) =
            self.bodies.get(template).map_err(|_| Error::NoSuchBody)?;
        let damping = damping.copied().unwrap_or_default();
        let body = RigidBodyBuilder::new((*kind).into())
            .locked_axes(locks.copied().unwrap_or_default().into())
            .gravity_scale(gravity.copied().unwrap_or_default().0)
            .linear_damping(damping.linear_damping)
            .angular_damping(damping.angular_damping);
        let mut body = match added_mass {
            Some(AdditionalMassProperties::Mass(mass)) => body.additional_mass(*mass),
            Some(AdditionalMassProperties::MassProperties(mass)) => {
                body.additional_mass_properties(mass.into_rapier())
            }
            None => body,
        }
        .build();
        if let Some(force) = force {
            body.add_force(force.force, false);
            body.add_torque(force.torque, false);
        }
        let root = Transform::from_scale(transform.map_or(Vec3::ONE, |it| it.scale));
        let parts = pending.changes.subtree(template, root).into_iter();
        let own = parts.filter(|(part, _)| pending.body_of(*part) == Some(template));
        let mut colliders =
            own.filter_map(|(part, offset)| self.collider(part, offset, subdivisions));
        // A shot needs a collider, so a bare body gets one that has no mass and meets nothing.

        let first = colliders
            .next()
            .unwrap_or_else(|| ColliderBuilder::ball(1.0).density(0.0).sensor(true));
        Ok(colliders.fold(Shot::new(body, first), Shot::with_collider))
    }

    /// The collider on `entity`, if it has one, at this `offset` from the body.
    fn collider(
        &self,
        entity: Entity,
        offset: Transform,
        subdivisions: u32,
    ) -> Option<ColliderBuilder> {
        let ((shape, mass, is_sensor), (friction, restitution, groups)) =
            self.shapes.get(entity).ok()?;
        let mut shape = shape.clone();
        shape.set_scale(offset.scale.xy(), subdivisions);
        let (friction, restitution) =
            (friction.copied().unwrap_or_default(), restitution.copied().unwrap_or_default());
        let collider = ColliderBuilder::new(shape.raw)
            .position(Pose::new(offset.translation.xy(), offset.rotation.to_scaled_axis().z))
            .sensor(is_sensor)
            .friction(friction.coefficient)
            .friction_combine_rule(friction.combine_rule.into())
            .restitution(restitution.coefficient)
            .restitution_combine_rule(restitution.combine_rule.into())
            .collision_groups(groups.copied().unwrap_or_default().into());
        Some(match mass.copied().unwrap_or_default() {
            ColliderMassProperties::Density(density) => collider.density(density),
            ColliderMassProperties::Mass(mass) => collider.mass(mass),
            ColliderMassProperties::MassProperties(mass) => {
                collider.mass_properties(mass.into_rapier())
            }
        })
    }
}
