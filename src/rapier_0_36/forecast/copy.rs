//! The shot's flight in a copy of the game's world.

use std::collections::BTreeSet;

use rapier2d::prelude::{PhysicsWorld, RigidBodyHandle, RigidBodyType};

use super::doubts::{Doubts, Flight};
use super::forecaster::Forecaster;
use super::stage::Stage;
use super::survey::Nearby;
use crate::error::Result;
use crate::forecast::Until;

/// Which of the other dynamic bodies move in a copy.
#[derive(Clone, Copy)]
pub(super) enum Moving<'a> {
    All,
    /// These, and all that touches them. The rest sleep until something wakes them.
    Only(&'a [RigidBodyHandle]),
}

impl Forecaster<'_> {
    pub(super) fn fly_in_copy(&self, until: Until, moving: Moving) -> Result<Flight> {
        let (mut world, mut bridge) = (self.copy_of_world(), self.bridge.clone());
        let shot = self.subject.enter(&mut world, &mut bridge);
        if let Moving::Only(kept) = moving {
            for handle in put_to_sleep(&mut world, kept, shot) {
                bridge.release(handle);
            }
        }
        let mut stage = Stage::new(world, bridge, shot, Vec::new());
        let (mut recorder, mut doubts) = (self.recorder(until)?, Doubts::default());
        let mut nearby = Nearby::new(&self.survey, &self.subject.groups);
        while recorder.goes_on() {
            let tick = recorder.tick();
            let step = stage.step(self.level.hooks.unwrap_or(&()), &mut recorder)?;
            self.watch(&mut doubts, &mut nearby, &step, tick);
        }
        Ok(Flight { forecast: recorder.finish(), doubts })
    }

    fn copy_of_world(&self) -> Box<PhysicsWorld> {
        let (level, sets) = (&self.level, self.level.sets);
        Box::new(PhysicsWorld {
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
            ..PhysicsWorld::new()
        })
    }
}

/// Returns the bodies that now sleep. Rapier sleeps an island, a set of touching bodies, only whole.
fn put_to_sleep(
    world: &mut PhysicsWorld,
    kept: &[RigidBodyHandle],
    shot: RigidBodyHandle,
) -> Vec<RigidBodyHandle> {
    let island_of = |handle| world.islands.persistent_island_of(&world.bodies, handle);
    let kept = || kept.iter().copied().chain([shot]);
    let islands: BTreeSet<u32> = kept().filter_map(island_of).collect();
    let is_kept = |handle| match island_of(handle) {
        Some(island) => islands.contains(&island),
        None => kept().any(|kept| kept == handle),
    };
    let sleepers: Vec<RigidBodyHandle> = (world.bodies.iter())
        .filter(|(_, body)| body.body_type() == RigidBodyType::Dynamic && !body.is_sleeping())
        .map(|(handle, _)| handle)
        .filter(|&handle| !is_kept(handle))
        .collect();
    for &handle in &sleepers {
        world.bodies[handle].sleep();
    }
    sleepers
}
