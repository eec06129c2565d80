//! The most that the bridge and motors can add to other bodies' motion.

use rapier2d::prelude::{ImpulseJoint, RigidBodyHandle};

use super::super::{Bridge, Sets};
use crate::engine::Attachment;

/// Stands for an acceleration that nothing is known about. It is finite, so sums with it are too.
const UNBOUNDED: f32 = 1e15;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Drive {
    pub speed: f32,
    pub acceleration: f32,
}

impl Drive {
    fn max(self, other: Self) -> Self {
        Self {
            speed: self.speed.max(other.speed),
            acceleration: self.acceleration.max(other.acceleration),
        }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            speed: self.speed + other.speed,
            acceleration: self.acceleration + other.acceleration,
        }
    }
}

pub(super) struct Drives<'a> {
    bridge: &'a Bridge,
    sets: Sets<'a>,
    /// The wind, and the pull at the attractors' surfaces.
    shared: Drive,
    /// No body but the shot has more.
    pub top: Drive,
}

impl<'a> Drives<'a> {
    pub fn new(bridge: &'a Bridge, sets: Sets<'a>, shot: Option<RigidBodyHandle>) -> Self {
        let environment = &bridge.environment;
        let pulls =
            environment.attractors.iter().map(|it| it.strength.abs() / (it.radius * it.radius));
        let acceleration = pulls.fold(0.0, |sum, pull| sum + (pull as f32).min(UNBOUNDED));
        let shared = Drive { speed: environment.wind.norm() as f32, acceleration };
        let mut drives = Self { bridge, sets, shared, top: Drive::default() };

        let others = bridge.attachments.slots.iter().filter(|slot| Some(slot.handle()) != shot);
        let attached = others.map(|slot| drives.of_attachment(slot.handle(), &slot.attachment));
        let motors = sets.impulse_joints.iter().map(|(_, joint)| drives.of_joint(joint));
        let has_multibodies = sets.multibody_joints.multibodies().next().is_some();
        let motors = motors.chain(has_multibodies.then(|| drives.motor(0.0)));
        drives.top = strongest(attached).plus(strongest(motors));
        drives
    }

    pub fn of(&self, handle: RigidBodyHandle) -> Drive {
        let sets = self.sets;
        // Neither the wind nor a field wakes a body.
        let is_asleep = sets.bodies[handle].is_sleeping();
        let attached = (self.bridge.attachment(handle))
            .filter(|it| !is_asleep || it.pilot.is_some() || it.load != Default::default())
            .map(|attachment| self.of_attachment(handle, attachment));
        let joints = sets.impulse_joints.attached_joints(handle);
        let link = sets.multibody_joints.rigid_body_link(handle).map(|_| self.motor(0.0));
        let motors = joints.map(|(.., joint)| self.of_joint(joint)).chain(link);
        attached.unwrap_or_default().plus(strongest(motors.filter(|_| !is_asleep)))
    }

    #[inline]
    fn of_attachment(&self, handle: RigidBodyHandle, attachment: &Attachment) -> Drive {
        let ship = attachment.pilot.as_ref().map(|pilot| &pilot.ship);
        let engines = ship.map_or(0.0, |ship| ship.thrust().max(ship.brake()) + ship.side_thrust());
        let (force, torque) =
            (engines + attachment.load.force.abs().sum(), attachment.load.torque.abs());
        let body = (force + torque > 0.0).then(|| self.sets.bodies.get(handle)).flatten();
        let pushed = body.map_or(0.0, |body| {
            let mass = body.mass_properties();
            // A torque rolls it along. A ship's only turns it.
            let rolling = if ship.is_some() { 0.0 } else { torque as f32 * mass.max_extent() };
            force as f32 * mass.local_mprops.inv_mass + rolling * mass.effective_world_inv_inertia
        });
        let acceleration = if attachment.custom.is_some() { UNBOUNDED } else { pushed };
        self.shared.plus(Drive { speed: 0.0, acceleration })
    }

    fn of_joint(&self, joint: &ImpulseJoint) -> Drive {
        if joint.data.motor_axes.is_empty() {
            return Drive::default();
        }
        let extent =
            |body| self.sets.bodies.get(body).map_or(0.0, |it| it.mass_properties().max_extent());
        let [x, y, turn] = joint.data.motors.map(|motor| motor.target_vel.abs());
        self.motor(x + y + turn * extent(joint.body1()).max(extent(joint.body2())))
    }

    /// A motor moves its machine by friction, which gives about as much as gravity does.
    fn motor(&self, speed: f32) -> Drive {
        Drive { speed, acceleration: self.sets.gravity.length() }
    }
}

fn strongest(drives: impl Iterator<Item = Drive>) -> Drive {
    drives.fold(Drive::default(), Drive::max)
}
