//! The bridge's work on either side of the game's step.

use rapier2d::prelude::{PhysicsWorld, RigidBody, RigidBodyHandle, RigidBodySet};

use super::bodies::{self, from_rapier};
use super::reading::Massive;
use super::{Bridge, Sets, mass};
use crate::engine::{Attachment, EngineState, Push, Reading, Velocities};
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
}

impl Applied {
    /// Sets a body up for one step, and records what to put back.
    #[inline]
    fn new(
        rigid: &mut RigidBody,
        (handle, slot): (RigidBodyHandle, usize),
        attachment: &Attachment,
        push: Push,
    ) -> Self {
        let applied = Self {
            handle,
            slot,
            force: rigid.user_force().into(),
            torque: rigid.user_torque(),
            velocities: Velocities { linear: rigid.linvel().into(), angular: rigid.angvel() },
            // Rapier's cap on spin would take most of a golf ball's lift away, and make a putt
            // skid.
            lifts_spin_cap: attachment.needs_fast_rotation() && !rigid.is_fast_rotation_allowed(),
        };
        if push.wakes {
            rigid.wake_up(true);
        }
        if applied.lifts_spin_cap {
            rigid.set_allow_fast_rotation(true);
        }
        if let Some(velocities) = push.velocities {
            bodies::set_velocities(rigid, velocities);
        }
        bodies::replace_forces(rigid, push.force, push.torque);
        applied
    }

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
        let active = self.attachments.find_active(sets.bodies);
        self.brief_pilots(&sets.shared(), &active);
        self.locate_obstacles(sets.bodies, sets.colliders);
        let world = sets.shared().reading(dt);
        let result = active.into_iter().try_for_each(|slot| self.apply(&mut sets, &world, slot));
        if result.is_ok() {
            self.stepping = Some(dt);
        } else {
            for applied in self.applied.drain(..) {
                applied.restore(&mut sets.bodies[applied.handle]);
                bodies::set_velocities(&mut sets.bodies[applied.handle], applied.velocities);
            }
        }
        result
    }

    /// One body's part in a step: read it, run its controller, work out its load, and apply that.
    #[inline]
    fn apply(
        &mut self,
        sets: &mut Sets<&mut RigidBodySet>,
        world: &Reading,
        place: usize,
    ) -> Result<()> {
        let slot = &mut self.attachments.slots[place];
        let (handle, attachment) = (slot.handle, &mut *slot.attachment);
        let rigid = &sets.bodies[handle];
        let Ok(body) = Massive::new(rigid, mass::in_world(rigid, sets.colliders)) else {
            return Ok(());
        };
        let mut reading = body.reading(world, attachment);
        // Searching a body's contacts is expensive, and only these need the answer.
        let is_corrected = self.environment.integrator == Integrator::RapierCorrected;
        let is_disturbed = attachment.pilot.as_ref().is_some_and(|pilot| pilot.is_disturbed());
        if is_corrected || is_disturbed || reading.sleep.is_due(reading.dt as f32) {
            reading.is_held = sets.shared().is_held(handle, rigid);
        }
        if attachment.rolling_resistance > 0.0 {
            reading.support = sets.shared().support(&body);
        }
        match attachment.before_step(&reading, &self.environment)? {
            Some(push) => {
                let rigid = &mut sets.bodies[handle];
                self.applied.push(Applied::new(rigid, (handle, place), attachment, push));
            }
            None if reading.dt == 0.0 => {}
            // A ship that sleeps on its goal has still arrived.
            None => _ = attachment.after_step(&reading.state, &self.environment),
        }
        slot.update_passive();
        Ok(())
    }

    /// Gives the bodies their own forces back, finishes the corrected coupling, and notes arrivals.
    pub fn after_step(&mut self, bodies: &mut RigidBodySet) {
        let Some(dt) = self.stepping.take() else { return };
        self.environment.advance(dt.into());
        for applied in self.applied.drain(..) {
            let Some(rigid) = bodies.get_mut(applied.handle) else { continue };
            applied.restore(rigid);
            if let Some(attachment) = self.attachments.get_mut_near(applied.handle, applied.slot) {
                let position = from_rapier(rigid.center_of_mass());
                let centre = EngineState { position, ..bodies::read(rigid) };
                if let Some(finish) = attachment.finish_step(&centre, &self.environment) {
                    bodies::finish(rigid, finish);
                }
            }
        }
    }

    /// In mid-step the bodies hold our forces, which would be taken for the game's own.
    pub(super) fn check_between_steps(&self) -> Result<()> {
        if self.stepping.is_none() { Ok(()) } else { Err(Error::StepUnfinished) }
    }
}
