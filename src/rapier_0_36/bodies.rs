//! Real Rapier worlds, set up so that nothing but the step itself acts on a body.

use rapier2d::prelude::{
    MassProperties, PhysicsWorld, RigidBody, RigidBodyBuilder, RigidBodyHandle, Rotation,
    Vector as RapierVector,
};

use crate::engine::{Finish, Velocities};
use crate::integrate::step_model::{EngineState, Vector32, narrow};
use crate::physics::{Load, Vector, World};

#[inline]
pub(crate) fn to_rapier(vector: Vector32) -> RapierVector {
    RapierVector::new(vector.x, vector.y)
}

#[inline]
pub(crate) fn from_rapier(vector: RapierVector) -> Vector32 {
    Vector32::new(vector.x, vector.y)
}

#[inline]
pub(crate) fn rounded(vector: Vector) -> RapierVector {
    to_rapier(narrow(vector))
}

#[inline]
pub(crate) fn widened(vector: RapierVector) -> Vector {
    Vector::new(vector.x.into(), vector.y.into())
}

pub(crate) fn configure(physics: &mut PhysicsWorld, world: &World) {
    physics.gravity = rounded(world.gravity);
    let parameters = &mut physics.integration_parameters;
    parameters.dt = world.dt() as f32;
    parameters.num_solver_iterations = world.substeps as usize;
    // The default cap of 400 m/s would hide a divergence.
    parameters.normalized_max_linear_velocity = f32::MAX;
}

/// Adds a body at the origin, with no collider.
pub(crate) fn insert(physics: &mut PhysicsWorld, mass: f64, inertia: f64) -> RigidBodyHandle {
    let mass = MassProperties::new(RapierVector::ZERO, mass as f32, inertia as f32);
    let mut rigid = RigidBodyBuilder::dynamic()
        .additional_mass_properties(mass)
        // A slow body would otherwise fall asleep, even under thrust.
        .can_sleep(false)
        .allow_fast_rotation(true)
        .build();
    // Additional mass would otherwise count only from the first step.
    rigid.recompute_mass_properties_from_colliders(&physics.colliders);
    physics.insert_body(rigid)
}

#[inline]
pub(crate) fn read(rigid: &RigidBody) -> EngineState {
    EngineState {
        position: from_rapier(rigid.translation()),
        velocity: from_rapier(rigid.linvel()),
        nose: Vector32::new(rigid.rotation().re, rigid.rotation().im),
        spin: rigid.angvel(),
    }
}

/// Cheap to do every tick, since a body that is already in that state is left alone.
#[inline]
pub(crate) fn write(rigid: &mut RigidBody, state: &EngineState) {
    if read(rigid) == *state {
        return;
    }
    rigid.set_translation(to_rapier(state.position), false);
    rigid.set_rotation(Rotation::from_cos_sin_unchecked(state.nose.x, state.nose.y), false);
    set_velocities(rigid, Velocities::of(state));
}

#[inline]
pub(crate) fn set_velocities(rigid: &mut RigidBody, velocities: Velocities) {
    rigid.set_linvel(velocities.linear.into(), false);
    rigid.set_angvel(velocities.angular, false);
}

/// Gives a body the result of a corrected step. Its centre of mass stays where it is.
#[inline]
pub(crate) fn finish(rigid: &mut RigidBody, finish: Finish) {
    set_velocities(rigid, finish.velocities);
    if let Some([cos, sin]) = finish.rotation {
        let (centre, rotation) =
            (rigid.center_of_mass(), Rotation::from_cos_sin_unchecked(cos, sin));
        rigid.set_rotation(rotation, false);
        rigid.set_translation(centre - rotation * rigid.local_center_of_mass(), false);
    }
}

#[inline]
pub(crate) fn replace_load(rigid: &mut RigidBody, load: &Load) {
    replace_forces(rigid, narrow(load.force).into(), load.torque as f32);
}

/// Replaces the user force and torque, which Rapier would otherwise keep and add to.
#[inline]
pub(crate) fn replace_forces(rigid: &mut RigidBody, force: [f32; 2], torque: f32) {
    rigid.reset_forces(false);
    rigid.reset_torques(false);
    rigid.add_force(force.into(), false);
    rigid.add_torque(torque, false);
}
