//! A game's world, however the game holds it.

use rapier2d::prelude::{
    ColliderSet, ImpulseJointSet, IntegrationParameters, MultibodyJointSet, NarrowPhase,
    PhysicsWorld, RigidBodySet, Vector,
};

/// The parts of a Rapier world that Dragline reads, for a game that keeps them separately.
///
/// Wherever a call takes this, a `&PhysicsWorld` will do too. `bodies` is a `&mut RigidBodySet`
/// for [`Bridge::before_step`](super::Bridge::before_step), and may be either kind elsewhere.
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "each is the argument of that name to Rapier's step")]
pub struct Sets<'a, Bodies = &'a RigidBodySet> {
    pub gravity: Vector,
    pub integration_parameters: &'a IntegrationParameters,
    pub bodies: Bodies,
    pub colliders: &'a ColliderSet,
    pub narrow_phase: &'a NarrowPhase,
    pub impulse_joints: &'a ImpulseJointSet,
    pub multibody_joints: &'a MultibodyJointSet,
}

/// The sets of `$world`, which has fields of these names, with `$bodies` as its bodies.
macro_rules! sets_of {
    ($world:ident, $bodies:expr) => {
        Sets {
            gravity: $world.gravity,
            integration_parameters: &$world.integration_parameters,
            bodies: $bodies,
            colliders: &$world.colliders,
            narrow_phase: &$world.narrow_phase,
            impulse_joints: &$world.impulse_joints,
            multibody_joints: &$world.multibody_joints,
        }
    };
}

impl<'a> From<&'a PhysicsWorld> for Sets<'a> {
    fn from(world: &'a PhysicsWorld) -> Self {
        sets_of!(world, &world.bodies)
    }
}

impl<'a> From<&'a mut PhysicsWorld> for Sets<'a, &'a mut RigidBodySet> {
    fn from(world: &'a mut PhysicsWorld) -> Self {
        sets_of!(world, &mut world.bodies)
    }
}

impl<'a> From<Sets<'a, &'a mut RigidBodySet>> for Sets<'a> {
    fn from(sets: Sets<'a, &'a mut RigidBodySet>) -> Self {
        sets_of!(sets, &*sets.bodies)
    }
}

impl Sets<'_, &mut RigidBodySet> {
    #[inline]
    pub(super) fn shared(&self) -> Sets<'_> {
        sets_of!(self, &*self.bodies)
    }
}

impl<Bodies> std::fmt::Debug for Sets<'_, Bodies> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Sets").field("gravity", &self.gravity).finish_non_exhaustive()
    }
}
