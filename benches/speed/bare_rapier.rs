//! What a game would write for itself: Rapier bodies with no colliders, and a drag loop.

use dragline::State;
use rapier2d::prelude::*;

pub struct BareWorld(PhysicsWorld);

impl BareWorld {
    pub fn new(launches: impl IntoIterator<Item = State>) -> Self {
        let mut world = PhysicsWorld::new();
        let single = |vector: [f64; 2]| Vector::from(vector.map(|part| part as f32));
        for launch in launches {
            let body = RigidBodyBuilder::dynamic().additional_mass(1.0).can_sleep(false);
            world.insert_body(
                body.translation(single(launch.position())).linvel(single(launch.velocity())),
            );
        }
        Self(world)
    }

    pub fn after_a_step(mut self) -> Self {
        self.step();
        self
    }

    pub fn step(&mut self) {
        for (_, body) in self.0.bodies.iter_mut() {
            let velocity = body.linvel();
            body.reset_forces(false);
            body.add_force(velocity * (-crate::DRAG as f32 * velocity.length()), false);
        }
        self.0.step();
    }

    /// Steps, and says where the first body is.
    pub fn step_and_locate(&mut self) -> Option<Vector> {
        self.step();
        self.0.bodies.iter().next().map(|(_, body)| body.translation())
    }
}
