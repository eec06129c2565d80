//! The bridge's work on either side of the game's step.

use rapier2d::prelude::{MassProperties, PhysicsWorld, RigidBody, RigidBodyHandle, RigidBodySet};

use super::attachments::Stirring;
use super::bodies::{self, from_rapier};
use super::reading::Massive;
use super::{Bridge, Sets, mass};
use crate::engine::{Attachment, EngineState, Environment, Push, Reading, Velocities};
use crate::error::{Error, Result};
use crate::physics::Integrator;

/// Bodies that go through the stages of a step together, and stay in the nearest cache meanwhile.
const BLOCK: usize = 16;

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
    /// See [`Attachment::awaited_speed`].
    awaited_speed: f64,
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
        if dt != 0.0
            && let Err(error) = self.apply_to(&mut sets, &stirring)
        {
            for applied in self.applied.drain(..) {
                applied.restore(&mut sets.bodies[applied.handle]);
                bodies::set_velocities(&mut sets.bodies[applied.handle], applied.velocities);
            }
            return Err(error);
        }
        stirring.clear();
        self.stirring = stirring;
        self.stepping = Some(dt);
        Ok(())
    }

    fn apply_to(
        &mut self,
        sets: &mut Sets<&mut RigidBodySet>,
        stirring: &[Stirring],
    ) -> Result<()> {
        let world = sets.shared().reading(sets.integration_parameters.dt);
        for block in stirring.chunks(BLOCK) {
            self.run_pilots(&sets.shared(), &world, block);
            for body in block {
                let slot = &mut self.attachments.slots[body.slot];
                slot.update_passive();
                let (handle, attachment) = (slot.handle(), &mut *slot.attachment);
                // To write to a sleeper would make Rapier look at it again.
                if !body.is_asleep {
                    let rigid = &mut sets.bodies[handle];
                    if let Some(push) = quick_push(rigid, &world, &self.environment, attachment) {
                        self.applied.push(apply(rigid, (handle, body.slot), attachment, push));
                        continue;
                    }
                }
                let push = full_push(&sets.shared(), &self.environment, handle, attachment)?;
                let apply =
                    |push| apply(&mut sets.bodies[handle], (handle, body.slot), attachment, push);
                self.applied.extend(push.map(apply));
            }
        }
        Ok(())
    }

    /// Sets the loads of the ships in `block`. Masses, controllers and pushes each get a loop of
    /// their own, in which the processor can work on one ship while it waits for the last.
    #[inline(never)]
    fn run_pilots(&mut self, sets: &Sets, world: &Reading, block: &[Stirring]) {
        let slots = &mut self.attachments.slots;
        let (mut ships, mut masses) = ([None; BLOCK], [MassProperties::default(); BLOCK]);
        for (at, body) in block.iter().enumerate() {
            let slot = &slots[body.slot];
            if !slot.is_passive && slot.attachment.pilot.is_some() {
                let rigid = ships[at].insert(&sets.bodies[slot.handle()]);
                masses[at] = mass::in_world(rigid, sets.colliders);
            }
        }
        for (at, body) in block.iter().enumerate() {
            if let Some(Ok(ship)) = ships[at].map(|rigid| Massive::new(rigid, masses[at])) {
                let attachment = &mut *slots[body.slot].attachment;
                attachment
                    .run_controller(&ship.reading(world, &attachment.drag), &self.environment);
            }
        }
    }

    /// Gives the bodies their own forces back, finishes the corrected coupling, and notes arrivals.
    pub fn after_step(&mut self, bodies: &mut RigidBodySet) {
        let Some(dt) = self.stepping.take() else { return };
        self.environment.advance(dt.into());
        for applied in self.applied.drain(..) {
            let Some(rigid) = bodies.get_mut(applied.handle) else { continue };
            applied.restore(rigid);
            let is_too_fast = f64::from(rigid.linvel().abs().max_element()) > applied.awaited_speed;
            if !is_too_fast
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
#[inline(always)]
fn apply(
    rigid: &mut RigidBody,
    (handle, slot): (RigidBodyHandle, usize),
    attachment: &Attachment,
    push: Push,
) -> Applied {
    let applied = Applied {
        handle,
        slot,
        force: rigid.user_force().into(),
        torque: rigid.user_torque(),
        velocities: Velocities { linear: rigid.linvel().into(), angular: rigid.angvel() },
        // Rapier's cap on spin would take most of a golf ball's lift away.
        lifts_spin_cap: attachment.drag.spin.is_some() && !rigid.is_fast_rotation_allowed(),
        awaited_speed: attachment.awaited_speed(),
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

/// With the mass that the body had in the latest step.
#[inline(always)]
fn quick_push(
    rigid: &RigidBody,
    world: &Reading,
    environment: &Environment,
    attachment: &mut Attachment,
) -> Option<Push> {
    let body = Massive::new(rigid, rigid.mass_properties().local_mprops).ok()?;
    attachment.quick_push(&body.reading(world, &attachment.drag), environment)
}

/// With the mass that it will have in the coming one.
#[inline(never)]
fn full_push(
    sets: &Sets,
    environment: &Environment,
    handle: RigidBodyHandle,
    attachment: &mut Attachment,
) -> Result<Option<Push>> {
    let (rigid, dt) = (&sets.bodies[handle], sets.integration_parameters.dt);
    let Ok(body) = Massive::new(rigid, mass::in_world(rigid, sets.colliders)) else {
        return Ok(None);
    };
    let mut reading = body.reading(&sets.reading(dt), &attachment.drag);
    if environment.integrator == Integrator::RapierCorrected || reading.sleep.is_due(dt) {
        reading.is_held = sets.is_held(handle, rigid);
    }
    let push = attachment.push(&reading, environment)?;
    if push.is_none() {
        // A ship that sleeps on its goal has still arrived.
        attachment.after_step(&reading.state, environment);
    }
    Ok(push)
}
