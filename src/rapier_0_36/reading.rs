//! A game's bodies and settings, in Dragline's terms.

use rapier2d::prelude::{PhysicsWorld, RigidBody, RigidBodyHandle};

use super::bodies::{self, from_rapier};
use crate::error::{Error, Result};
use crate::integrate::step_model::{EngineState, StepModel, widen};
use crate::integrate::stepper::Stepper;
use crate::physics::{Body, Drag, Integrator, Load, World};

/// A copy of a dynamic body with its mass up to date, which Rapier sees to only in a step.
pub(super) fn with_mass(world: &PhysicsWorld, handle: RigidBodyHandle) -> Result<RigidBody> {
    let mut rigid = world.bodies.get(handle).ok_or(Error::NoSuchBody)?.clone();
    rigid.recompute_mass_properties_from_colliders(&world.colliders);
    if takes_forces(&rigid) { Ok(rigid) } else { Err(Error::NoMass) }
}

pub(super) fn takes_forces(rigid: &RigidBody) -> bool {
    rigid.is_dynamic() && rigid.mass() > 0.0
}

pub(super) fn centre_of(rigid: &RigidBody) -> EngineState {
    EngineState { position: from_rapier(rigid.center_of_mass()), ..bodies::read(rigid) }
}

/// The world as one body feels it, and that body's figures.
pub(super) fn figures_of(air: &World, rigid: &RigidBody, drag: Drag) -> (World, Body) {
    let mass = rigid.mass_properties();
    let is_locked = mass.effective_inv_mass.min_element() == 0.0;
    let air = World {
        gravity: air.gravity * f64::from(rigid.gravity_scale()),
        substeps: air.substeps + rigid.additional_solver_iterations() as u32,
        // The correction moves a body by its velocity, which a locked axis would not hold back.
        integrator: if is_locked { Integrator::Rapier } else { air.integrator },
        ..*air
    };
    let body = Body {
        mass: 1.0 / f64::from(mass.local_mprops.inv_mass),
        // A body that cannot turn takes no notice of torque.
        inertia: (1.0 / f64::from(mass.effective_world_inv_inertia)).min(1e30),
        drag,
        ..Body::default()
    };
    (air, body)
}

pub(super) fn own_load(rigid: &RigidBody) -> Load {
    Load { force: widen(from_rapier(rigid.user_force())), torque: rigid.user_torque().into() }
}

pub(super) fn stepper_for(
    world: &PhysicsWorld,
    rigid: &RigidBody,
    air: &World,
    body: &Body,
    ours: &Load,
) -> Stepper {
    let (parameters, mass, own) =
        (&world.integration_parameters, rigid.mass_properties(), own_load(rigid));
    let load = Load { force: own.force + ours.force, torque: own.torque + ours.torque };
    let speed_cap = parameters.max_linear_velocity();
    let model = StepModel {
        dt: parameters.dt,
        substeps: air.substeps,
        weight: from_rapier(world.gravity * mass.effective_mass() * rigid.gravity_scale()),
        inverse_mass: from_rapier(mass.effective_inv_mass),
        inverse_inertia: mass.effective_world_inv_inertia,
        linear_damping: rigid.linear_damping(),
        angular_damping: rigid.angular_damping(),
        speed_cap: (speed_cap != f32::MAX).then_some(speed_cap),
        spin_cap: (!rigid.is_fast_rotation_allowed())
            .then(|| std::f32::consts::FRAC_PI_4 * parameters.inv_dt()),
    };
    Stepper { model, ..Stepper::new(air, body, &load) }
}

/// Whether a body touches something, or hangs from a joint.
pub(super) fn is_held(world: &PhysicsWorld, handle: RigidBodyHandle, rigid: &RigidBody) -> bool {
    let mut pairs =
        rigid.colliders().iter().flat_map(|&collider| world.contact_pairs_with(collider));
    pairs.any(|pair| pair.has_any_active_contact())
        || world.impulse_joints_with(handle).next().is_some()
        || world.multibody_joints_with(handle).next().is_some()
}
