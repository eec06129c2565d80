//! The short list of things that are known to add no energy to a level.
//!
//! Only bodies and colliders that pass these tests get a bound on their reach. Whatever fails
//! them may be harmless too, but a forecast then steps it or gives a caveat.

use rapier2d::prelude::{
    Collider, LockedAxes, RigidBody, RigidBodyHandle, RigidBodyType, ShapeType, Vector,
};

use super::super::Bridge;
use super::level::Level;

/// Whether contacts with a collider only ever take energy away.
#[inline]
pub(super) fn is_passive_collider(collider: &Collider) -> bool {
    collider.active_hooks().is_empty()
        && (0.0..=1.0).contains(&collider.restitution())
        && collider.friction() >= 0.0
        && collider.deformable_mesh_ref().is_none()
}

/// Whether nothing but gravity, contacts, damping and drag acts on a body.
#[inline]
pub(super) fn is_passive_body(
    (level, bridge): (&Level, &Bridge),
    handle: RigidBodyHandle,
    body: &RigidBody,
) -> bool {
    body.body_type() == RigidBodyType::Dynamic
        && body.gravity_scale() == 1.0
        && body.dominance_group() == 0
        && (body.user_force(), body.user_torque()) == (Vector::ZERO, 0.0)
        && body.linear_damping().min(body.angular_damping()) >= 0.0
        // A locked axis keeps whatever velocity it has, as a motor would.
        && (body.locked_axes().is_empty()
            || (body.locked_axes() == LockedAxes::ROTATION_LOCKED && body.angvel() == 0.0))
        && bridge.attachment(handle).is_none_or(|it| it.is_passive(bridge.environment.field()))
        && !level.is_constrained(handle)
}

/// Whether Rapier's contacts with this shape are known to depend on nothing that a fresh world
/// lacks. A triangle mesh, for one, keeps a list of nearby triangles from earlier steps.
pub(super) fn has_known_shape(collider: &Collider) -> bool {
    use ShapeType::*;
    let is_known = |shape: ShapeType| {
        matches!(shape, Ball | Cuboid | Capsule | Segment | Triangle | ConvexPolygon | HalfSpace)
            || matches!(shape, RoundCuboid | RoundTriangle | RoundConvexPolygon)
            || matches!(shape, Polyline | HeightField | Voxels)
    };
    let shape = collider.shape();
    collider.deformable_mesh_ref().is_none()
        && match shape.as_compound() {
            Some(compound) => compound.shapes().iter().all(|(_, part)| is_known(part.shape_type())),
            None => is_known(shape.shape_type()),
        }
}
