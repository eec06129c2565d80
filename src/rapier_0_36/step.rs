//! The bridge's work on either side of the game's step.

use rapier2d::prelude::{PhysicsWorld, RigidBody, RigidBodyHandle, RigidBodySet};

use super::attachments::Slot;
use super::bodies::{self, from_rapier};
use super::reading::Massive;
use super::{Bridge, Sets, mass};
use crate::engine::{EngineState, Environment, Push, Velocities};
use crate::error::{Error, Result};
use crate::physics::Integrator;

/// What a step has changed in one body, to be put back.
#[derive(Clone, Copy, Debug)]
pub(super) struct Applied {
    handle: RigidBodyHandle,
    /// Its place among the attachments, unless the game has changed them since.
    slot: usize,
    /// The game's own force and torque, and the body's velocities.
    force: [f32; 2],
    torque: f32,
    velocities: Velocities,
    lifts_spin_cap: bool,
    awaits_result: bool,
}

impl Applied {
    #[inline]
    fn restore(&self, rigid: &mut RigidBody) {
        bodies::replace_forces(rigid, self.force, self.torque);
        if self.lifts_spin_cap {
            rigid.set_allow_fast_rotation(false);
        }
    }
}

impl Bridge {
    /// Steps the world once, with drag and loads added for that step only.
    pub fn step(&mut self, world: &mut PhysicsWorld) -> Result<()> {
        self.step_with(world, PhysicsWorld::step)
    }

    /// The same, for a game that steps the world in its own way, with hooks or events. `step`
    /// must step it exactly once. Add the game's forces before this call, not inside `step`.
    ///
    /// # Errors
    /// As for [`Self::before_step`]. The world is then not stepped.
    pub fn step_with(
        &mut self,
        world: &mut PhysicsWorld,
        step: impl FnOnce(&mut PhysicsWorld),
    ) -> Result<()> {
        self.before_step(&mut *world)?;
        step(world);
        self.after_step(&mut world.bodies);
        Ok(())
    }

    /// Adds drag and loads for the coming step. Call it last thing before the game's own step,
    /// and [`Self::after_step`] first thing after it.
    ///
    /// # Errors
    /// If the time step, substeps or gravity are out of range, or a custom force is not finite.
    /// The bodies then have their own forces back.
    pub fn before_step<'a>(
        &mut self,
        sets: impl Into<Sets<'a, &'a mut RigidBodySet>>,
    ) -> Result<()> {
        self.apply_all(sets.into())
    }

    fn apply_all(&mut self, mut sets: Sets<&mut RigidBodySet>) -> Result<()> {
        self.check_between_steps()?;
        sets.shared().check()?;
        let dt = sets.integration_parameters.dt;
        self.sight_targets(sets.bodies);
        self.locate_obstacles(sets.bodies, sets.colliders);
        let mut any_removed = false;
        for (index, slot) in self.attachments.slots.iter_mut().enumerate() {
            let Some(rigid) = sets.bodies.get(slot.handle()) else {
                any_removed = true;
                continue;
            };
            // Only reading a body leaves it unmarked, which keeps a sleeping one cheap for Rapier.
            if (slot.is_passive && rigid.is_sleeping()) || !rigid.is_enabled() || dt == 0.0 {
                continue;
            }
            match apply(&mut sets, &self.environment, slot, index) {
                Ok(applied) => self.applied.extend(applied),
                Err(error) => {
                    for applied in self.applied.drain(..) {
                        applied.restore(&mut sets.bodies[applied.handle]);
                        bodies::set_velocities(
                            &mut sets.bodies[applied.handle],
                            applied.velocities,
                        );
                    }
                    return Err(error);
                }
            }
        }
        if any_removed {
            self.attachments.slots.retain(|slot| sets.bodies.contains(slot.handle()));
        }
        self.stepping = Some(dt);
        Ok(())
    }

    /// Gives the bodies their own forces back, finishes the corrected coupling, and notes arrivals.
    pub fn after_step(&mut self, bodies: &mut RigidBodySet) {
        let Some(dt) = self.stepping.take() else { return };
        self.environment.advance(dt.into());
        for applied in self.applied.drain(..) {
            let Some(rigid) = bodies.get_mut(applied.handle) else { continue };
            applied.restore(rigid);
            if applied.awaits_result
                && let Some(attachment) =
                    self.attachments.get_mut_near(applied.handle, applied.slot)
            {
                let position = from_rapier(rigid.center_of_mass());
                let centre = EngineState { position, ..bodies::read(rigid) };
                if let Some(velocities) = attachment.after_step(&centre, &self.environment) {
                    bodies::set_velocities(rigid, velocities);
                }
            }
        }
    }

    /// In mid-step the bodies hold our forces, which would be taken for the game's own.
    pub(super) fn check_between_steps(&self) -> Result<()> {
        if self.stepping.is_none() { Ok(()) } else { Err(Error::StepUnfinished) }
    }
}

/// Sets one body up for a step.
#[inline]
fn apply(
    sets: &mut Sets<&mut RigidBodySet>,
    environment: &Environment,
    slot: &mut Slot,
    index: usize,
) -> Result<Option<Applied>> {
    slot.update_passive();
    let (handle, attachment, shared) = (slot.handle(), &mut *slot.attachment, sets.shared());
    let rigid = &shared.bodies[handle];
    let Ok(body) = Massive::new(rigid, mass::in_world(rigid, shared.colliders)) else {
        return Ok(None);
    };
    let dt = shared.integration_parameters.dt;
    let mut reading = body.reading(&shared, dt, &attachment.drag);
    if environment.integrator == Integrator::RapierCorrected || reading.sleep.is_due(dt) {
        reading.is_held = shared.is_held(handle, rigid);
    }
    let Some(Push { force, torque, velocities, wakes }) =
        attachment.before_step(&reading, environment)?
    else {
        // A ship that sleeps on its goal has still arrived.
        attachment.after_step(&reading.state, environment);
        return Ok(None);
    };
    // Rapier's cap on spin would take most of a golf ball's lift away.
    let lifts_spin_cap = attachment.drag.spin.is_some() && !rigid.is_fast_rotation_allowed();

    let rigid = &mut sets.bodies[handle];
    if wakes {
        rigid.wake_up(true);
    }
    if lifts_spin_cap {
        rigid.set_allow_fast_rotation(true);
    }
    if let Some(velocities) = velocities {
        bodies::set_velocities(rigid, velocities);
    }
    bodies::replace_forces(rigid, force, torque);
    Ok(Some(Applied {
        handle,
        slot: index,
        force: reading.force,
        torque: reading.torque,
        velocities: Velocities::of(&reading.state),
        lifts_spin_cap,
        awaits_result: attachment.awaits_result(),
    }))
}
