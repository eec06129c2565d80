//! A small game that owns its Rapier world: a floor, a drone on patrol, and a turret that shoots
//! it through drag, wind and the game's own updraught. Run it with `cargo run --example game`.

use dragline::rapier_0_36::Bridge;
use dragline::{Drag, Error, Trajectory};
use rapier2d::prelude::*;

/// In m/s.
const MUZZLE_SPEED: f64 = 45.0;
/// In metres.
const DRONE_RADIUS: f32 = 0.05;

fn main() -> Result<(), Error> {
    let mut world = PhysicsWorld::new();
    world.insert_collider(
        ColliderBuilder::cuboid(500.0, 0.5).translation(Vector::new(0.0, -0.5)),
        None,
    );
    let patrol = RigidBodyBuilder::kinematic_velocity_based()
        .translation(Vector::new(70.0, 12.0))
        .linvel(Vector::new(-3.0, 0.2));
    let (drone, _) = world.insert(patrol, ColliderBuilder::ball(DRONE_RADIUS).sensor(true));

    let mut bridge = Bridge::new();
    bridge.set_wind([-4.0, 0.0])?;

    for trajectory in [Trajectory::Low, Trajectory::High] {
        let muzzle = RigidBodyBuilder::dynamic().translation(Vector::new(0.0, 1.0));
        let (shell, _) = world.insert(muzzle, ColliderBuilder::ball(0.05).mass(2.0));
        // The game's own force stays as it is, and the aim allows for it.
        world.bodies[shell].add_force(Vector::new(0.0, 1.5), true);
        bridge.set_drag(&world, shell, Drag::quadratic(0.01)?)?;

        let target = &world.bodies[drone];
        let aim = bridge
            .aim_from(&world, shell, MUZZLE_SPEED, target.translation().as_dvec2())?
            .with_target_velocity(target.linvel().as_dvec2())?
            .with_trajectory(trajectory);
        let shot = bridge.predictor_in(&world, shell)?.with_ground(0.0)?.aim(&aim)?;
        world.bodies[shell].set_linvel(shot.velocity.map(|part| part as f32).into(), true);

        // The game loop. A shell moves further than its size in a step, so it is swept.
        let offset = |world: &PhysicsWorld| {
            world.bodies[shell].translation() - world.bodies[drone].translation()
        };
        let mut miss = f32::MAX;
        while world.bodies[shell].translation().y > 0.5 {
            let before = offset(&world);
            bridge.step(&mut world)?;
            let step = offset(&world) - before;
            let share = (-before.dot(step) / step.length_squared()).clamp(0.0, 1.0);
            miss = (before + step * share).length();
            if miss <= DRONE_RADIUS && share < 1.0 {
                break;
            }
        }
        assert!(shot.hits && miss <= DRONE_RADIUS, "the {trajectory} shot missed");
        println!(
            "{trajectory} arc: fired at {:.3}°, hit after {:.2} s, {:.2} mm from the drone's centre",
            shot.angle.to_degrees(),
            shot.time,
            miss * 1e3
        );
        world.remove_body(shell);
    }
    Ok(())
}
