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
            let body = body.angvel(launch.spin() as f32);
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
        add_drag(&mut self.0);
        self.0.step();
    }

    /// Steps with a further `force` on each body.
    pub fn step_with(&mut self, force: impl Fn(&RigidBody) -> Vector) {
        replace_forces(&mut self.0, |body| drag(body) + force(body));
        self.0.step();
    }

    /// Steps, and says where the first body is.
    pub fn step_and_locate(&mut self) -> Option<Vector> {
        self.step();
        self.0.bodies.iter().next().map(|(_, body)| body.translation())
    }
}

pub fn add_drag(world: &mut PhysicsWorld) {
    replace_forces(world, drag);
}

fn drag(body: &RigidBody) -> Vector {
    body.linvel() * (-crate::DRAG as f32 * body.linvel().length())
}

fn replace_forces(world: &mut PhysicsWorld, force: impl Fn(&RigidBody) -> Vector) {
    for (_, body) in world.bodies.iter_mut() {
        body.reset_forces(false);
        body.add_force(force(body), false);
    }
}
