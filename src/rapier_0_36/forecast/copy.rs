//! The shot's flight in a copy of the game's world.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, Ordering};

use rapier2d::prelude::{
    CCDSolver, CollisionPipeline, ContactModificationContext, PairFilterContext, PhysicsHooks,
    PhysicsPipeline, PhysicsWorld, RigidBodyHandle, RigidBodyType, SolverFlags,
};

use super::doubts::{Doubts, Flight};
use super::forecaster::Forecaster;
use super::level::Level;
use super::reach::earliest;
use super::stage::Stage;
use super::sweep::Nearby;
use crate::error::Result;
use crate::forecast::Until;

/// A copy of a world, which gives bit-identical results from here on. Use it for rollback, with
/// a clone of the [`Bridge`](super::Bridge), since a `PhysicsWorld` is not `Clone`.
///
/// It takes a `&PhysicsWorld`, or a [`Level`] for separate sets. Only the pipelines are new: they
/// hold scratch memory, counters and, with Rapier's `parallel` feature, a thread pool.
pub fn copy_world<'a>(world: impl Into<Level<'a>>) -> PhysicsWorld {
    let level = world.into();
    let sets = level.sets;
    // Every field is named, so that this stops compiling if Rapier adds one.
    PhysicsWorld {
        gravity: sets.gravity,
        integration_parameters: *sets.integration_parameters,
        islands: level.islands.clone(),
        broad_phase: level.broad_phase.clone(),
        narrow_phase: sets.narrow_phase.clone(),
        bodies: sets.bodies.clone(),
        colliders: sets.colliders.clone(),
        impulse_joints: sets.impulse_joints.clone(),
        multibody_joints: sets.multibody_joints.clone(),
        soft_bodies: level.soft_bodies.clone(),
        physics_pipeline: PhysicsPipeline::new(),
        collision_pipeline: CollisionPipeline::new(),
        ccd_solver: CCDSolver::new(),
    }
}

impl Forecaster<'_> {
    /// Flies the shot in a copy of the world. If `only` is given, just those bodies and all that
    /// touch them move, and the rest sleep until something wakes them.
    pub(super) fn fly_in_copy(
        &self,
        until: Until,
        only: Option<&[RigidBodyHandle]>,
    ) -> Result<Flight> {
        let (mut world, mut bridge) = (Box::new(copy_world(self.level)), self.bridge.clone());
        let shot = self.subject.enter(&mut world, &mut bridge);
        let awake: HashSet<RigidBodyHandle> = (world.bodies.iter())
            .filter(|(_, body)| body.body_type() == RigidBodyType::Dynamic && !body.is_sleeping())
            .map(|(handle, _)| handle)
            .collect();
        let mut stage = Stage::new(world, bridge, shot, Vec::new());
        let (mut recorder, mut doubts) = (self.recorder(until)?, Doubts::default());
        let mut nearby = Nearby::new(&self.survey, &self.subject.groups);
        let missing = MissingHooks::default();
        while recorder.needs_tick() {
            let tick = recorder.tick();
            let step = stage.step(self.level.hooks.unwrap_or(&missing), &mut recorder)?;
            if missing.was_called.load(Ordering::Relaxed) {
                earliest(&mut doubts.hooks, tick);
            }
            self.note_doubts(&mut doubts, &mut nearby, &step, tick);
            // Rapier's islands are up to date only once a step has taken in the game's changes.
            if let (Some(kept), 0) = (only, tick) {
                put_to_sleep(&mut stage, &awake, kept);
            }
        }
        Ok(Flight { forecast: recorder.finish([]), doubts })
    }

    /// The bodies that are awake after one real step, or None if any might wake later by itself.
    ///
    /// Rapier keeps to itself what the game has changed since the latest step, and which sleepers
    /// that will wake. Stepping a copy shows it, whatever the change was.
    pub(super) fn awake_after_trial_step(&self) -> Option<HashSet<RigidBodyHandle>> {
        let (mut world, mut bridge) = (copy_world(self.level), self.bridge.clone());
        let hooks = self.level.hooks.unwrap_or(&());
        bridge.step_with(&mut world, |world| world.step_with_events(hooks, &())).ok()?;
        let mut awake: HashSet<_> = world.islands.active_bodies().collect();
        // A ship's controller can start its engines in any tick.
        let mut ships = bridge.attachments.slots.iter().filter(|it| it.attachment.pilot.is_some());
        let sleeps =
            |ship| world.bodies.get(ship).is_some_and(|it| it.is_enabled() && it.is_sleeping());
        if ships.any(|ship| sleeps(ship.handle)) {
            return None;
        }
        self.subject.handle.inspect(|own| _ = awake.remove(own));
        Some(awake)
    }
}

/// Stands in for hooks that the game did not give, and notes when Rapier calls for them.
#[derive(Default)]
struct MissingHooks {
    was_called: AtomicBool,
}

impl PhysicsHooks for MissingHooks {
    fn filter_contact_pair(&self, _: &PairFilterContext) -> Option<SolverFlags> {
        self.was_called.store(true, Ordering::Relaxed);
        Some(SolverFlags::default())
    }

    fn modify_solver_contacts(&self, _: &mut ContactModificationContext) {
        self.was_called.store(true, Ordering::Relaxed);
    }
}

/// Puts to sleep each island of touching bodies that holds only bodies from `awake`, and neither
/// the shot nor one of `kept`.
fn put_to_sleep(stage: &mut Stage, awake: &HashSet<RigidBodyHandle>, kept: &[RigidBodyHandle]) {
    let world = &mut *stage.world;
    let island_of = |handle| world.islands.persistent_island_of(&world.bodies, handle);
    let stays = |body: &RigidBodyHandle| {
        *body == stage.shot || kept.contains(body) || !awake.contains(body)
    };
    let islands: HashSet<u32> =
        world.islands.active_bodies().filter(stays).filter_map(island_of).collect();
    let is_left_out =
        |&body: &RigidBodyHandle| island_of(body).is_some_and(|it| !islands.contains(&it));
    for handle in world.islands.active_bodies().filter(is_left_out).collect::<Vec<_>>() {
        world.bodies[handle].sleep();
        stage.bridge.release(handle);
    }
}
