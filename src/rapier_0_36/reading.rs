//! A game's bodies and settings, in the core's terms.

use rapier2d::prelude::{
    ColliderSet, ContactPair, LockedAxes, MassProperties, RigidBody, RigidBodyHandle, RigidBodySet,
};

use super::bodies::{self, from_rapier};
use super::{Sets, mass};
use crate::engine::{Attachment, EngineState, Reading, Sleep, Solver, Support};
use crate::error::{Error, Result};
use crate::physics::Fin;

/// A dynamic body, with the mass that it will have in the coming step.
#[derive(Clone, Copy)]
pub(super) struct Massive<'a> {
    pub rigid: &'a RigidBody,
    pub mass: MassProperties,
}

impl<'a> Massive<'a> {
    #[inline]
    pub fn new(rigid: &'a RigidBody, mass: MassProperties) -> Result<Self> {
        let takes_forces = rigid.is_dynamic() && mass.inv_mass > 0.0;
        if takes_forces { Ok(Self { rigid, mass }) } else { Err(Error::NoMass) }
    }

    pub fn find(
        bodies: &'a RigidBodySet,
        colliders: &ColliderSet,
        handle: RigidBodyHandle,
    ) -> Result<Self> {
        let rigid = bodies.get(handle).ok_or(Error::NoSuchBody)?;
        Self::new(rigid, mass::in_world(rigid, colliders))
    }

    /// Refuses fins on a body that their torque could not turn.
    pub fn check_fins(&self, fins: &[Fin]) -> Result<()> {
        let can_turn = self.mass.inv_principal_inertia > 0.0;
        if can_turn || fins.is_empty() { Ok(()) } else { Err(Error::NoInertia) }
    }

    #[inline]
    pub fn centre(&self) -> EngineState {
        let position = from_rapier(self.mass.world_com(self.rigid.position()));
        EngineState { position, ..bodies::read(self.rigid) }
    }

    /// `world` is from [`Sets::reading`]. Whether the body is held is left for the caller, since
    /// that is expensive to find.
    #[inline]
    pub fn reading(&self, world: &Reading, attachment: &Attachment) -> Reading {
        let rigid = self.rigid;
        let (locks, activation) = (rigid.locked_axes(), rigid.activation());
        let can_turn = !locks.contains(LockedAxes::ROTATION_LOCKED_Z);
        let is_capped = !rigid.is_fast_rotation_allowed() && !attachment.needs_fast_rotation();
        let more_substeps = rigid.additional_solver_iterations().try_into().unwrap_or(u32::MAX);
        Reading {
            substeps: world.substeps.saturating_add(more_substeps),
            gravity_scale: rigid.gravity_scale(),
            state: self.centre(),
            centre_of_mass: self.mass.local_com.into(),
            inverse_mass: self.mass.inv_mass,
            inverse_inertia: if can_turn { self.mass.inv_principal_inertia } else { 0.0 },
            locked_axes: [LockedAxes::TRANSLATION_LOCKED_X, LockedAxes::TRANSLATION_LOCKED_Y]
                .map(|axis| locks.contains(axis)),
            linear_damping: rigid.linear_damping(),
            angular_damping: rigid.angular_damping(),
            spin_cap: world.spin_cap.filter(|_| is_capped),
            force: rigid.user_force().into(),
            torque: rigid.user_torque(),
            is_asleep: activation.sleeping,
            sleep: Sleep {
                // Rapier compares half of a step's move with its threshold.
                speed: (2.0 * activation.normalized_linear_threshold * world.length_unit).max(0.0),
                delay: activation.time_until_sleep,
                still_for: activation.time_since_can_sleep,
            },
            ..*world
        }
    }
}

impl Sets<'_> {
    /// What the readings of all bodies share, in a step of `dt`.
    #[inline]
    pub(super) fn reading(&self, dt: f32) -> Reading {
        let parameters = self.integration_parameters;
        Reading {
            solver: Solver::Rapier,
            dt: dt.into(),
            substeps: parameters.num_solver_iterations.try_into().unwrap_or(u32::MAX),
            gravity: self.gravity.into(),
            length_unit: parameters.length_unit,
            speed_cap: Some(parameters.max_linear_velocity()).filter(|&cap| cap != f32::MAX),
            spin_cap: Some(std::f32::consts::FRAC_PI_4 * (1.0 / dt)),
            ..Reading::default()
        }
    }

    /// Refuses a time step, substeps or gravity that are out of range.
    pub(super) fn check(&self) -> Result<()> {
        let world = self.reading(self.integration_parameters.dt);
        Reading::check_world(world.dt, world.substeps, world.gravity)
    }

    /// Whether a contact pushed a body in the latest step, or it hangs from a joint.
    pub(super) fn is_held(&self, handle: RigidBodyHandle, rigid: &RigidBody) -> bool {
        self.is_pushed(rigid) || self.is_jointed(handle)
    }

    pub(super) fn is_pushed(&self, rigid: &RigidBody) -> bool {
        self.contacts(rigid).any(|pair| pair.total_impulse_magnitude() > 0.0)
    }

    /// The contact that pressed hardest on a body in the latest step, if any did.
    pub(super) fn support(&self, body: &Massive) -> Option<Support> {
        let (pair, impulse) = (self.contacts(body.rigid).map(|pair| (pair, pair.total_impulse())))
            .max_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()))?;
        // Rapier's normal points from the first collider to the second.
        let (ours, theirs, impulse) = match body.rigid.colliders().contains(&pair.collider1) {
            true => (pair.collider1, pair.collider2, -impulse),
            false => (pair.collider2, pair.collider1, impulse),
        };
        let (down, collider) = (-impulse.try_normalize()?, self.colliders.get(ours)?);
        let centre = body.mass.world_com(body.rigid.position());
        let pose = body.rigid.position() * mass::offset_of(collider);
        let radius = match collider.shape().as_support_map() {
            Some(shape) => (shape.support_point(&pose, down) - centre).dot(down),
            None => body.rigid.mass_properties().max_extent(),
        };
        let surface = self.colliders.get(theirs)?.parent().and_then(|it| self.bodies.get(it));
        let velocity = surface.map(|surface| surface.velocity_at_point(centre + down * radius));
        Some(Support {
            force: (impulse / self.integration_parameters.dt).into(),
            radius,
            velocity: velocity.unwrap_or_default().into(),
            spin: surface.map_or(0.0, RigidBody::angvel),
        })
    }

    pub(super) fn is_touching(&self, rigid: &RigidBody) -> bool {
        self.contacts(rigid).next().is_some()
    }

    fn contacts(&self, rigid: &RigidBody) -> impl Iterator<Item = &ContactPair> {
        let colliders = rigid.colliders().iter();
        let pairs = colliders.flat_map(|&collider| self.narrow_phase.contact_pairs_with(collider));
        pairs.filter(|pair| pair.has_any_active_contact())
    }

    pub(super) fn is_jointed(&self, handle: RigidBodyHandle) -> bool {
        // A pooled body's joints come back with it, though they read as disabled until a step.
        let acts = |(first, second, _, joint): (_, _, _, &rapier2d::prelude::ImpulseJoint)| {
            let other: RigidBodyHandle = if first == handle { second } else { first };
            joint.data.enabled != rapier2d::prelude::JointEnabled::Disabled
                && self.bodies.get(other).is_some_and(RigidBody::is_enabled)
        };
        self.impulse_joints.attached_joints(handle).any(acts)
            || self.multibody_joints.attached_joints(handle).next().is_some()
    }

    pub(super) fn has_soft_body(&self) -> bool {
        self.bodies.iter().any(|(_, rigid)| rigid.is_soft_frame())
    }

    /// Whether one body can change how Rapier cuts up another's step.
    pub(super) fn shares_steps(&self) -> bool {
        let asks_for_more = |rigid: &RigidBody| {
            rigid.additional_solver_iterations() + rigid.additional_pgs_iterations() > 0
                || rigid.is_soft_frame()
        };
        let has_extra = || self.bodies.iter().any(|(_, rigid)| asks_for_more(rigid));
        self.integration_parameters.max_ccd_substeps > 1
            || (self.multibody_joints.multibodies().next().is_some() && has_extra())
    }
}
