//! A game with its own thrust and drag, on Rapier. `.ci/game` builds it outside the checkout.

use rapier2d::prelude::*;

/// In newtons.
const THRUST: f32 = 40.0;
/// In N·m.
const TORQUE: f32 = 0.5;
/// In kg/m.
const DRAG: f32 = 0.3;

pub struct Game {
    world: PhysicsWorld,
    hull: RigidBodyHandle,
}

impl Game {
    pub fn new(mass: f32) -> Self {
        let mut world = PhysicsWorld::new();
        let shape = ColliderBuilder::ball(0.5).mass(mass);
        let (hull, _) = world.insert(RigidBodyBuilder::dynamic().gravity_scale(0.0), shape);
        Self { world, hull }
    }

    pub fn ship(&self) -> &RigidBody {
        &self.world.bodies[self.hull]
    }

    pub fn step(&mut self, is_burning: bool, is_turning: bool) {
        let ship = &mut self.world.bodies[self.hull];
        let nose = Vector::from_angle(ship.rotation().angle());
        let drag = -DRAG * ship.linvel().length() * ship.linvel();
        ship.reset_forces(true);
        ship.reset_torques(true);
        ship.add_force(nose * THRUST * f32::from(is_burning) + drag, true);
        ship.add_torque(TORQUE * f32::from(is_turning), true);
        self.world.step();
    }
}
