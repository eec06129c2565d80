//! What a game does to its level between two steps.

use dragline::{Drag, Load};
use rapier2d::prelude::*;

use super::playground::Playground;

impl Playground {
    fn any_of<T: Copy>(&mut self, all: Vec<T>) -> Option<T> {
        (!all.is_empty()).then(|| all[self.dice.below(all.len())])
    }

    /// A body that can be forecast.
    pub fn any_dynamic_body(&mut self) -> Option<RigidBodyHandle> {
        let dynamic = self.world.bodies.iter().filter(|(_, body)| body.is_dynamic());
        self.any_of(dynamic.map(|(handle, _)| handle).collect())
    }

    /// Rapier does not support every change to the parts of soft bodies and multibodies.
    fn is_ordinary(&self, body: RigidBodyHandle) -> bool {
        !self.world.bodies[body].is_soft_frame()
            && self.world.multibody_joints.rigid_body_link(body).is_none()
    }

    fn any_body(&mut self) -> Option<RigidBodyHandle> {
        let handles = self.world.bodies.iter().map(|(handle, _)| handle);
        self.any_of(handles.filter(|&body| self.is_ordinary(body)).collect())
    }

    pub fn disturb(&mut self) {
        let done = match self.dice.below(10) {
            0..4 => self.change_body(),
            4..7 => self.change_collider(),
            7 | 8 => self.change_joint(),
            _ => {
                self.add_feature();
                None
            }
        };
        self.log.extend(done);
    }

    fn change_body(&mut self) -> Option<&'static str> {
        let (handle, place) = (self.any_body()?, self.place());
        let (wakes, nudge) = (self.dice.one_in(2), self.dice.point([-1.0, 1.0], [-1.0, 1.0]));
        let body = &mut self.world.bodies[handle];
        let (name, ()) = match self.dice.below(15) {
            0 => ("teleport", body.set_translation(place, wakes)),
            1 => ("shift", body.set_translation(body.translation() + 2.0 * nudge, wakes)),
            2 => ("turn", body.set_rotation(Rotation::new(nudge.x), wakes)),
            3 => ("throw", body.set_linvel(20.0 * nudge, wakes)),
            4 => ("spin", body.set_angvel(30.0 * nudge.x, wakes)),
            5 => ("push", body.add_force(40.0 * nudge, wakes)),
            6 => ("pool", body.set_enabled(!body.is_enabled())),
            7 => ("sleep", body.sleep()),
            8 => ("place", body.set_next_kinematic_translation(body.translation() + nudge / 4.0)),
            9 => ("weigh", body.set_additional_mass(20.0, wakes)),
            10 => {
                use RigidBodyType::*;
                let kind = self.dice.pick([Fixed, Dynamic, KinematicVelocityBased]);
                ("retype", body.set_body_type(kind, wakes))
            }
            11 => ("remove", _ = self.world.remove_body(handle)),
            12 => ("wake", self.world.wake_up(handle, wakes)),
            13 => {
                let load = Load::new((20.0 * nudge).as_dvec2(), 0.0).unwrap();
                ("load", self.bridge.set_load(&self.world, handle, load).ok()?)
            }
            _ => {
                self.bridge.set_drag(&self.world, handle, Drag::quadratic(0.1).unwrap()).ok()?;
                self.bridge.set_wind((15.0 * nudge).as_dvec2()).unwrap();
                ("wind", self.bridge.wake_in_wind(&mut self.world.bodies))
            }
        };
        Some(name)
    }

    fn change_collider(&mut self) -> Option<&'static str> {
        let ordinary = (self.world.colliders.iter())
            .filter(|(_, it)| it.parent().is_none_or(|body| self.is_ordinary(body)));
        let handle = self.any_of(ordinary.map(|(handle, _)| handle).collect())?;
        let nudge = self.dice.point([-1.0, 1.0], [-0.5, 0.5]);
        let collider = &mut self.world.colliders[handle];
        // The ground stays, so that most shots have something to hit.
        let choice = self.dice.below(if collider.parent().is_some() { 9 } else { 3 });
        let (name, ()) = match choice {
            0 if collider.parent().is_some() => {
                ("offset", collider.set_translation_wrt_parent(nudge))
            }
            0 => ("move", collider.set_translation(collider.translation() + nudge)),
            1 => ("ice", collider.set_friction(0.0)),
            2 => ("rubber", collider.set_restitution(self.dice.pick([0.9, 1.5]))),
            3 => ("make sensor", collider.set_sensor(!collider.is_sensor())),
            4 => ("regroup", collider.set_collision_groups(InteractionGroups::none())),
            5 => ("solver groups", collider.set_solver_groups(InteractionGroups::none())),
            6 => ("reshape", collider.set_shape(SharedShape::ball(1.2 + nudge.x))),
            7 => ("toggle", collider.set_enabled(!collider.is_enabled())),
            _ => ("remove collider", _ = self.world.remove_collider(handle)),
        };
        Some(name)
    }

    fn change_joint(&mut self) -> Option<&'static str> {
        let joints = self.world.impulse_joints.iter().map(|(handle, _)| handle).collect();
        let (wakes, choice) = (!self.dice.one_in(4), self.dice.below(5));
        let Some(handle) = self.any_of(joints).filter(|_| choice > 0) else {
            let (first, second, joint) = (self.any_body()?, self.any_body()?, self.joint(2.0));
            (first != second)
                .then(|| self.world.impulse_joints.insert(first, second, joint, wakes))?;
            return Some("join");
        };
        let joints = &mut self.world.impulse_joints;
        let (name, ()) = match choice {
            1 | 2 => ("cut", _ = joints.remove(handle, wakes)),
            3 => ("disable joint", joints.get_mut(handle, wakes)?.data.set_enabled(false)),
            _ => {
                let joint = &mut joints.get_mut(handle, wakes)?.data;
                ("motor", _ = joint.set_motor_velocity(JointAxis::AngX, 9.0, 200.0))
            }
        };
        Some(name)
    }
}
