//! Finds the bodies that fixed joints hold to a ship.

use rapier2d::prelude::{
    GenericJoint, JointAxesMask, JointEnabled, MassProperties, RigidBodyHandle, Vector,
};

use super::bodies::widened;
use super::{Sets, mass};
use crate::control::Assembly;

impl Sets<'_> {
    /// The assembly of a ship that has any joint. Bodies for which `is_ship` holds are left out,
    /// since each has an engine of its own to move it.
    pub(super) fn assembly(
        &self,
        ship: RigidBodyHandle,
        is_ship: impl Fn(RigidBodyHandle) -> bool,
    ) -> Option<Assembly> {
        if !self.is_jointed(ship) {
            return None;
        }
        let (mut members, mut next) = (vec![ship], 0);
        while let Some(&member) = members.get(next) {
            for other in self.fixed_to(member) {
                let is_carried =
                    |it: &rapier2d::prelude::RigidBody| it.is_dynamic() && it.is_enabled();
                if self.bodies.get(other).is_some_and(is_carried)
                    && !members.contains(&other)
                    && !is_ship(other)
                {
                    members.push(other);
                }
            }
            next += 1;
        }

        // The sums are taken from the ship's own centre, to keep f32's precision far from the origin.
        let hull = &self.bodies[ship];
        let origin = mass::in_world(hull, self.colliders).world_com(hull.position());
        let (mut total, mut momentum, mut is_touching) =
            (MassProperties::default(), Vector::ZERO, false);
        for rigid in members.into_iter().map(|member| &self.bodies[member]) {
            let own = mass::in_world(rigid, self.colliders);
            total += MassProperties { local_com: own.world_com(rigid.position()) - origin, ..own };
            momentum += (rigid.linvel() - hull.linvel()) * own.mass();
            is_touching |= self.is_pushed(rigid);
        }
        (total.mass() > 0.0 && total.principal_inertia() > 0.0).then(|| Assembly {
            mass: total.mass().into(),
            inertia: total.principal_inertia().into(),
            offset: widened(total.local_com),
            relative_velocity: widened(momentum / total.mass()),
            is_touching,
        })
    }

    /// The bodies that one fixed joint, of either kind, holds to `body`.
    fn fixed_to(&self, body: RigidBodyHandle) -> impl Iterator<Item = RigidBodyHandle> {
        let is_fixed = |joint: &GenericJoint| {
            joint.enabled != JointEnabled::Disabled
                && joint.locked_axes.contains(JointAxesMask::LOCKED_FIXED_AXES)
        };
        let impulse = self.impulse_joints.attached_joints(body);
        let impulse = impulse.filter(move |it| is_fixed(&it.3.data)).map(|it| (it.0, it.1));
        let links = self.multibody_joints.attached_joints(body).filter(move |it| {
            let link = self.multibody_joints.get(it.2).and_then(|(tree, link)| tree.link(link));
            link.is_some_and(|link| is_fixed(&link.joint.data))
        });
        let pairs = impulse.chain(links.map(|it| (it.0, it.1)));
        pairs.map(move |(first, second)| if first == body { second } else { first })
    }
}
