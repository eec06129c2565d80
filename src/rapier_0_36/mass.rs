//! The mass that a body will have in the coming step.
//!
//! Rapier brings a body's mass up to date only inside a step. Asking it to do so earlier would
//! mark the body as changed, which is slow, and would lose the mass of a pooled body. So the sum is
//! made here, in Rapier's order and so to the same bits.

use rapier2d::prelude::{
    Collider, ColliderSet, MassProperties, Pose, RigidBody, RigidBodyAdditionalMassProps, Vector,
};

/// The mass of a body in a world.
#[inline]
pub(super) fn in_world(rigid: &RigidBody, colliders: &ColliderSet) -> MassProperties {
    if rigid.is_soft_frame() {
        return rigid.mass_properties().local_mprops;
    }
    // For one centred collider the sum below would change no bit, and it is expensive.
    if let &[only] = rigid.colliders()
        && rigid.mass_properties().additional_local_mprops.is_none()
        && let Some(collider) = colliders.get(only).filter(|it| it.is_enabled())
        && *offset_of(collider) == Pose::IDENTITY
    {
        return collider.mass_properties();
    }
    let attached = rigid.colliders().iter().filter_map(|&handle| colliders.get(handle));
    with_colliders(rigid, attached)
}

/// The mass of a body with these colliders, which need not be in a world.
#[inline]
pub(super) fn with_colliders<'a>(
    rigid: &RigidBody,
    colliders: impl Iterator<Item = &'a Collider> + Clone,
) -> MassProperties {
    let colliders = colliders.filter(|collider| collider.is_enabled() || awaits_parent(collider));
    let mut total = sum(colliders.clone(), Collider::mass_properties);
    match rigid.mass_properties().additional_local_mprops.as_deref() {
        None => {}
        Some(RigidBodyAdditionalMassProps::MassProps(added)) => total += *added,
        Some(RigidBodyAdditionalMassProps::Mass(added)) if total.mass() > 0.0 => {
            total.set_mass(total.mass() + added, true);
        }
        // Colliders with no density lend their shapes to the added mass.
        Some(&RigidBodyAdditionalMassProps::Mass(added)) => {
            let mut shapes = sum(colliders, |collider| collider.shape().mass_properties(1.0));
            if shapes.mass() > 0.0 {
                shapes.set_mass(added, true);
                total += shapes;
            } else {
                total.set_mass(added, true);
            }
        }
    }
    total
}

#[inline]
fn sum<'a>(
    colliders: impl Iterator<Item = &'a Collider>,
    of: impl Fn(&Collider) -> MassProperties,
) -> MassProperties {
    let mut total = MassProperties::default();
    for collider in colliders {
        total += of(collider).transform_by(offset_of(collider));
    }
    total
}

/// Where a collider sits on its body.
#[inline]
pub(super) fn offset_of(collider: &Collider) -> &Pose {
    collider.position_wrt_parent().unwrap_or(collider.position())
}

/// Where the next step will find a collider. It follows its body only in a step, so after a teleport
/// its own position is old.
#[inline]
pub(super) fn pose_of(collider: &Collider, parent: Option<&RigidBody>) -> Pose {
    match (parent, collider.position_wrt_parent()) {
        (Some(body), Some(offset)) => body.position() * offset,
        _ => *collider.position(),
    }
}

/// The radius of a circle round `centre`, in its body's axes, that holds a collider.
pub(super) fn reach(collider: &Collider, centre: Vector) -> f32 {
    let sphere = collider.shape().compute_bounding_sphere(offset_of(collider));
    sphere.center.distance(centre) + sphere.radius
}

/// Whether a disabled collider is so only because its body is, or was in the latest step. Rapier
/// does not say, but such a collider is the one kind that cannot be enabled by hand.
#[cold]
pub(super) fn awaits_parent(collider: &Collider) -> bool {
    let mut copy = collider.clone();
    copy.set_enabled(true);
    !copy.is_enabled()
}
