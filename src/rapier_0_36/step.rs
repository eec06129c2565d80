//! The bridge's work on either side of the game's step.

use rapier2d::prelude::{PhysicsWorld, RigidBody, RigidBodyHandle, RigidBodySet};

use super::attachments::Slot;
use super::bodies::{self, from_rapier};
use super::reading::Massive;
use super::{Bridge, Sets, mass};
use crate::engine::{Attachment, EngineState, Environment, Push, Velocities};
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
        let mut stirring = std::mem::take(&mut self.stirring);
        self.attachments.find_stirring(sets.bodies, &mut stirring);
        self.sight_targets(sets.bodies, &stirring);
        self.locate_obstacles(sets.bodies, sets.colliders);
        for index in stirring.drain(..).filter(|_| dt != 0.0) {
            let slot = &mut self.attachments.slots[index];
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
        self.stirring = stirring;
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
    let dt = shared.integration_parameters.dt;
    let as_last_stepped = Massive::new(rigid, rigid.mass_properties().local_mprops).ok();
    let quick = as_last_stepped.filter(|_| attachment.pilot.is_none()).and_then(|body| {
        attachment.drag_only_push(&body.reading(&shared, dt, &attachment.drag), environment)
    });
    let push = match quick {
        Some(push) => Some(push),
        None => push_on(&shared, environment, handle, attachment)?,
    };
    let Some(Push { force, torque, velocities, wakes }) = push else { return Ok(None) };
    let (own_force, own_torque) = (rigid.user_force().into(), rigid.user_torque());
    let own_velocities = Velocities { linear: rigid.linvel().into(), angular: rigid.angvel() };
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
        force: own_force,
        torque: own_torque,
        velocities: own_velocities,
        lifts_spin_cap,
        awaits_result: attachment.awaits_result(),
    }))
}

/// With the mass that the body will have in the coming step.
#[inline(never)]
fn push_on(
    sets: &Sets,
    environment: &Environment,
    handle: RigidBodyHandle,
    attachment: &mut Attachment,
) -> Result<Option<Push>> {
    let (rigid, dt) = (&sets.bodies[handle], sets.integration_parameters.dt);
    let Ok(body) = Massive::new(rigid, mass::in_world(rigid, sets.colliders)) else {
        return Ok(None);
    };
    let mut reading = body.reading(sets, dt, &attachment.drag);
    if environment.integrator == Integrator::RapierCorrected || reading.sleep.is_due(dt) {
        reading.is_held = sets.is_held(handle, rigid);
    }
    let push = attachment.before_step(&reading, environment)?;
    if push.is_none() {
        // A ship that sleeps on its goal has still arrived.
        attachment.after_step(&reading.state, environment);
    }
    Ok(push)
}
