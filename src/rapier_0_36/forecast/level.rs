//! A game's world, as a forecast needs it.

use rapier2d::prelude::{
    BroadPhaseBvh, IslandManager, PhysicsHooks, PhysicsWorld, RigidBodyHandle, SoftBodySet,
};

use super::super::Sets;

/// Everything that a game passes to Rapier's `step`, borrowed for a forecast. A `&PhysicsWorld`
/// converts to one.
#[derive(Clone, Copy)]
pub struct Level<'a> {
    pub(super) sets: Sets<'a>,
    pub(super) islands: &'a IslandManager,
    pub(super) broad_phase: &'a BroadPhaseBvh,
    pub(super) soft_bodies: &'a SoftBodySet,
    pub(super) hooks: Option<&'a dyn PhysicsHooks>,
    pub(super) effort: Effort,
}

/// What a forecast does when only stepping a copy of the whole world would be sure to be exact.
/// Where it does not, it carries a [`Caveat`](crate::Caveat).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effort {
    /// It never flies bodies that are away from the path. For previews in crowded levels.
    Quick,
    /// It is exact among fixed colliders. Among dynamic bodies it is exact if at most 32 colliders
    /// are awake in the level.
    #[default]
    Balanced,
    /// It always steps the whole world, so it is exact whatever the level holds. It costs as much
    /// as that many of the game's own steps.
    Exact,
}

impl<'a> Level<'a> {
    /// For a game that holds its sets separately.
    pub fn new(
        sets: Sets<'a>,
        islands: &'a IslandManager,
        broad_phase: &'a BroadPhaseBvh,
        soft_bodies: &'a SoftBodySet,
    ) -> Self {
        Self { sets, islands, broad_phase, soft_bodies, hooks: None, effort: Effort::default() }
    }

    /// Gives it the hooks that the game steps with. They are called with the game's own handles,
    /// on a copy of its sets.
    #[must_use]
    pub fn with_hooks(self, hooks: &'a dyn PhysicsHooks) -> Self {
        Self { hooks: Some(hooks), ..self }
    }

    /// Chooses between time and exactness, for where a forecast cannot have both.
    #[must_use]
    pub fn with_effort(self, effort: Effort) -> Self {
        Self { effort, ..self }
    }

    /// Whether a body has a joint of any kind, enabled or not, or is tied to a soft body.
    #[inline]
    pub(super) fn is_constrained(&self, handle: RigidBodyHandle) -> bool {
        self.sets.impulse_joints.attached_joints(handle).next().is_some()
            || self.sets.multibody_joints.rigid_body_link(handle).is_some()
            || holds_particle(self.soft_bodies, handle)
    }
}

/// Whether a particle of a soft body is attached to this body.
#[inline]
pub(in crate::rapier_0_36) fn holds_particle(soft: &SoftBodySet, handle: RigidBodyHandle) -> bool {
    soft.iter().flat_map(|(_, soft)| soft.particle_attachments()).any(|tie| tie.body == handle)
}

impl<'a> From<&'a PhysicsWorld> for Level<'a> {
    fn from(world: &'a PhysicsWorld) -> Self {
        Self::new(world.into(), &world.islands, &world.broad_phase, &world.soft_bodies)
    }
}

impl std::fmt::Debug for Level<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("Level").field("effort", &self.effort).finish_non_exhaustive()
    }
}
