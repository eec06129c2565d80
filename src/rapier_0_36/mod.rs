//! Drag, ships, prediction and aim for bodies in a game's own `rapier2d` 0.36 world.
//!
//! ```
//! use dragline::Drag;
//! use dragline::rapier_0_36::Bridge;
//! use rapier2d::prelude::*;
//!
//! let mut world = PhysicsWorld::new();
//! let (ball, _) = world.insert(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.5));
//!
//! let mut bridge = Bridge::new();
//! bridge.set_drag(&world, ball, Drag::quadratic(0.02)?)?;
//! let aim = bridge.aim_from(&world, ball, 50.0, [40.0, 2.0])?;
//! let shot = bridge.predictor(&world, ball)?.aim(&aim)?;
//! assert!(shot.hits, "out of reach by {} m", shot.miss);
//! world.bodies[ball].set_linvel(shot.velocity.map(|part| part as f32).into(), true);
//!
//! let preview: Vec<_> = bridge.predict(&world, ball)?.take(60).collect();
//! for _ in 0..60 {
//!     bridge.step(&mut world)?; // In place of `world.step()`.
//! }
//! assert_eq!(bridge.state(&world, ball)?, preview[59]);
//! # Ok::<(), dragline::Error>(())
//! ```

pub(crate) mod bodies;
pub(crate) mod contacts;
mod reading;

use std::collections::BTreeMap;

/// The Rapier that this module works with.
pub use rapier2d;
use rapier2d::prelude::{PhysicsWorld, RigidBody, RigidBodyHandle};

use crate::aim::Aim;
use crate::control::{Command, Intent, Ship};
use crate::error::{Error, Result};
use crate::integrate::coupling::{Carry, Correction, accurate_step, mean_load};
use crate::integrate::step_model::{StepModel, widen};
use crate::integrate::stepper::{PredictionState, Stiffness};
use crate::physics::{Drag, Integrator, Load, State, World};
use crate::predict::{Path, Predictor};
use crate::warning::{self, Warning};
use bodies::from_rapier;
use reading::{centre_of, figures_of, is_held, own_load, stepper_for, takes_forces, with_mass};

/// What Dragline adds to one of the game's bodies.
#[derive(Clone, Copy, Debug, Default)]
struct Attachment {
    drag: Drag,
    load: Load,
    pilot: Option<(Ship, Intent)>,
    command: Command,
    carry: Option<Carry>,
    /// From the first stiff step with this drag.
    stiffness: Option<Stiffness>,
    warnings: [Option<Warning>; 3],
}

/// Adds drag and ships' loads to bodies in a game's world, for the length of each step.
///
/// Mass, gravity, the time step, substeps, damping and caps are read from the world every time.
/// States are those of the centre of mass. A body that the game removes is forgotten.
#[derive(Clone, Debug, Default)]
pub struct Bridge {
    /// Holds the wind and the coupling.
    air: World,
    /// By a handle's raw parts. The order in which bodies are touched must be the same in every
    /// run, or the game would lose its determinism.
    attachments: BTreeMap<(u32, u32), Attachment>,
}

/// What a step must undo or finish for one body.
struct Applied {
    handle: RigidBodyHandle,
    /// The game's own user force and torque.
    own: Load,
    correction: Option<(Correction, StepModel)>,
}

impl Bridge {
    /// A bridge that adds drag as a plain force, as the `rapier` integrator does.
    pub fn new() -> Self {
        Self::default()
    }

    /// A bridge with the corrected coupling, as in `rapier-corrected`: free flight is accurate
    /// to f32's rounding, and stable however stiff the drag is.
    pub fn corrected() -> Self {
        Self {
            air: World::default().with_integrator(Integrator::RapierCorrected),
            ..Self::default()
        }
    }

    /// Sets the velocity of the air, or of the water, in m/s.
    pub fn set_wind(&mut self, wind: impl Into<[f64; 2]>) -> Result<()> {
        self.air = self.air.with_wind(wind)?;
        Ok(())
    }

    /// Gives a body drag in every step from now on. Drag wakes no body.
    pub fn set_drag(
        &mut self,
        world: &PhysicsWorld,
        handle: RigidBodyHandle,
        drag: Drag,
    ) -> Result<()> {
        let attachment = self.attachment(world, handle)?;
        if attachment.drag != drag {
            (attachment.drag, attachment.stiffness) = (drag, None);
        }
        Ok(())
    }

    /// Holds a load on a body until it is replaced. Any load but zero keeps the body awake.
    pub fn set_load(
        &mut self,
        world: &PhysicsWorld,
        handle: RigidBodyHandle,
        load: Load,
    ) -> Result<()> {
        let attachment = self.attachment(world, handle)?;
        (attachment.load, attachment.pilot) = (load, None);
        Ok(())
    }

    /// Has `ship`'s controller set the body's load in every step, until the next call.
    pub fn steer(
        &mut self,
        world: &PhysicsWorld,
        handle: RigidBodyHandle,
        ship: Ship,
        intent: Intent,
    ) -> Result<()> {
        if with_mass(world, handle)?.mass_properties().local_mprops.inv_principal_inertia == 0.0 {
            return Err(Error::NoInertia);
        }
        self.attachment(world, handle)?.pilot = Some((ship, intent.checked()?));
        Ok(())
    }

    /// The load that a body held in the latest step, or has been given since: for a ship, what
    /// its engines did. Drag is not in it.
    pub fn load(&self, handle: RigidBodyHandle) -> Load {
        self.attachments
            .get(&handle.into_raw_parts())
            .map(|attachment| attachment.load)
            .unwrap_or_default()
    }

    /// What was wrong in the latest step, body by body. A warning of stiff drag stays until that
    /// body's drag is changed.
    pub fn warnings(&self) -> impl Iterator<Item = (RigidBodyHandle, Warning)> {
        self.attachments.iter().flat_map(|(key, attachment)| {
            attachment.warnings.into_iter().flatten().map(|warning| (handle_of(key), warning))
        })
    }

    /// Stops adding anything to a body.
    pub fn release(&mut self, handle: RigidBodyHandle) {
        self.attachments.remove(&handle.into_raw_parts());
    }

    /// The state of a body's centre of mass.
    pub fn state(&self, world: &PhysicsWorld, handle: RigidBodyHandle) -> Result<State> {
        Ok(centre_of(&with_mass(world, handle)?).state())
    }

    /// A body's free flight from now on, with its present forces held. A ship's controller does
    /// not run along the path: its latest load is held too.
    pub fn predict(&self, world: &PhysicsWorld, handle: RigidBodyHandle) -> Result<Path> {
        let engine = centre_of(&with_mass(world, handle)?);
        let carry =
            self.attachments.get(&handle.into_raw_parts()).and_then(|attachment| attachment.carry);
        let memory = PredictionState { engine, carry, capped: false };
        Ok(self.predictor(world, handle)?.path(engine.state().checked()?, memory))
    }

    /// Predicts and aims for bodies like this one, with its present forces held.
    pub fn predictor(&self, world: &PhysicsWorld, handle: RigidBodyHandle) -> Result<Predictor> {
        let rigid = with_mass(world, handle)?;
        let attachment =
            self.attachments.get(&handle.into_raw_parts()).copied().unwrap_or_default();
        let (air, body) = figures_of(&self.air_of(world)?, &rigid, attachment.drag);
        Ok(Predictor {
            world: air,
            stepper: stepper_for(world, &rigid, &air, &body, &attachment.load),
            ground: None,
            off_centre: rigid.local_center_of_mass().length_squared() > 0.0,
        })
    }

    /// An [`Aim`] from where a body is now, with its present velocity as the shooter's.
    pub fn aim_from(
        &self,
        world: &PhysicsWorld,
        handle: RigidBodyHandle,
        speed: f64,
        target: impl Into<[f64; 2]>,
    ) -> Result<Aim> {
        Aim::new(self.state(world, handle)?, speed, target)
    }

    /// Steps the world once, with drag and loads added for that step only.
    pub fn step(&mut self, world: &mut PhysicsWorld) -> Result<()> {
        self.step_with(world, PhysicsWorld::step)
    }

    /// The same, for a game that steps the world in its own way, with hooks or events. `step`
    /// must step it exactly once. Add the game's forces before this call, not inside `step`.
    ///
    /// # Errors
    /// If the world's time step, substeps or gravity are out of range. It is then not stepped.
    pub fn step_with(
        &mut self,
        world: &mut PhysicsWorld,
        step: impl FnOnce(&mut PhysicsWorld),
    ) -> Result<()> {
        let air = self.air_of(world)?;
        self.attachments.retain(|key, _| world.bodies.contains(handle_of(key)));
        let applied: Vec<Applied> = (self.attachments.iter_mut())
            .filter_map(|(key, attachment)| apply(world, &air, handle_of(key), attachment))
            .collect();
        step(world);
        for Applied { handle, own, correction } in applied {
            let Some(rigid) = world.bodies.get_mut(handle) else { continue };
            bodies::replace_load(rigid, &own);
            let carry =
                correction.and_then(|(correction, model)| finish(rigid, &correction, &model));
            self.attachments
                .entry(handle.into_raw_parts())
                .and_modify(|attachment| attachment.carry = carry);
        }
        Ok(())
    }

    fn attachment(
        &mut self,
        world: &PhysicsWorld,
        handle: RigidBodyHandle,
    ) -> Result<&mut Attachment> {
        with_mass(world, handle)?;
        Ok(self.attachments.entry(handle.into_raw_parts()).or_default())
    }

    fn air_of(&self, world: &PhysicsWorld) -> Result<World> {
        let parameters = &world.integration_parameters;
        // A paused game steps by zero, which moves nothing; any rate will do for that.
        let rate = if parameters.dt == 0.0 { 60.0 } else { 1.0 / f64::from(parameters.dt) };
        (self.air.with_gravity(widen(from_rapier(world.gravity)))?)
            .with_tick_rate(rate)?
            .with_substeps(parameters.num_solver_iterations.try_into().unwrap_or(u32::MAX))
    }
}

fn handle_of(&(index, generation): &(u32, u32)) -> RigidBodyHandle {
    RigidBodyHandle::from_raw_parts(index, generation)
}

/// Sets one body up for a step.
fn apply(
    world: &mut PhysicsWorld,
    air: &World,
    handle: RigidBodyHandle,
    attachment: &mut Attachment,
) -> Option<Applied> {
    world.bodies[handle].recompute_mass_properties_from_colliders(&world.colliders);
    let rigid =
        Some(&world.bodies[handle]).filter(|rigid| takes_forces(rigid) && rigid.is_enabled())?;
    let (air, body) = figures_of(air, rigid, attachment.drag);
    let (centre, own) = (centre_of(rigid), own_load(rigid));
    let state = centre.state();
    // To the controller, the game's own force is so much more gravity.
    let felt = World { gravity: air.gravity + own.force / body.mass, ..air };
    if let Some((ship, intent)) = attachment.pilot {
        attachment.command = ship.control(&felt, &body, &state, intent, attachment.command);
        attachment.load = attachment.command.load();
    }
    let is_driven = attachment.load != Load::default();
    let moves = world.integration_parameters.dt != 0.0 && (is_driven || !rigid.is_sleeping());
    let stepper = moves.then(|| stepper_for(world, rigid, &air, &body, &attachment.load));
    attachment.stiffness = attachment.stiffness.or_else(|| stepper.as_ref()?.stiffness(&state));
    let pilot = attachment.pilot.as_ref().map(|(ship, intent)| (ship, *intent));
    attachment.warnings = warning::about(&felt, &body, attachment.stiffness, pilot);

    let stepper = stepper?;
    let mut correction = None;
    let load = if air.integrator == Integrator::Rapier {
        stepper.plain_load(&centre, state.heading)
    } else if is_held(world, handle, rigid) {
        // The correction would lift a resting body a little in every step, and keep it awake.
        mean_load(&stepper.model, &state, &accurate_step(&stepper.motion, &state, stepper.dt).0)
    } else {
        correction.insert(stepper.correction(&centre, attachment.carry.as_ref())).load
    };
    let rigid = &mut world.bodies[handle];
    if is_driven {
        rigid.wake_up(true);
    }
    if let Some(correction) = &correction {
        bodies::write_velocities(rigid, &correction.launch);
    }
    bodies::replace_load(rigid, &load);
    Some(Applied {
        handle,
        own,
        correction: correction.map(|correction| (correction, stepper.model)),
    })
}

/// Completes a corrected step, unless something other than free flight changed the velocity.
fn finish(rigid: &mut RigidBody, correction: &Correction, model: &StepModel) -> Option<Carry> {
    let mut free = correction.launch;
    let capped = model.step(&mut free, &correction.load);
    let mut after = centre_of(rigid);
    if capped || (after.velocity, after.spin) != (free.velocity, free.spin) {
        return None;
    }
    let carry = correction.finish(model, &mut after);
    bodies::write_velocities(rigid, &after);
    // A sweep that stopped the body short leaves nothing to go on from.
    (after.position == free.position).then_some(carry)
}
