//! Arrows on the plain bridge, beside the loop that a game would write for the same fin.

use criterion::{BatchSize, Criterion};
use dragline::rapier_0_36::{Bridge, Shot};
use dragline::{Drag, Fin, Result, State};
use rapier2d::prelude::*;

use crate::{TICKS, group};

/// The arrow's k in kg/m, and its fin's place in m and area in m².
const DRAG: f32 = 6e-5;
const LEVER: f32 = -0.35;
const AREA: f32 = 0.0035;

/// 1,000 arrows on a grid, too far apart to meet.
fn volley() -> Result<(PhysicsWorld, Bridge)> {
    let (mut world, mut bridge) = (PhysicsWorld::new(), Bridge::new());
    let shaft = ColliderBuilder::capsule_x(0.35, 0.004).mass(0.025);
    let arrow = Shot::new(RigidBodyBuilder::dynamic(), shaft)
        .with_drag(Drag::quadratic(DRAG.into())?)
        .with_fins(&[Fin::new([LEVER.into(), 0.0], AREA.into(), 1.225)?]);
    for index in 0..1000 {
        let place = [f64::from(index % 40) * 5.0, f64::from(index / 40) * 5.0];
        let launch = State::at(place).launched(40.0, 0.3).with_heading(0.32);
        bridge.fire(&mut world.bodies, &mut world.colliders, &arrow, launch)?;
    }
    bridge.step(&mut world)?;
    Ok((world, bridge))
}

fn step_by_hand(world: &mut PhysicsWorld) {
    for (_, body) in world.bodies.iter_mut() {
        let nose = *body.rotation() * Vector::X;
        let (arm, normal, velocity) = (nose * LEVER, nose.perp(), body.linvel());
        let air = velocity + arm.perp() * body.angvel();
        let coefficient = 3.0 * air.dot(nose).abs() + 1.2 * air.dot(normal).abs();
        let force = normal * (-1.225 * AREA / 2.0 * coefficient * air.dot(normal));
        body.reset_forces(false);
        body.reset_torques(false);
        body.add_force(force - velocity * (DRAG * velocity.length()), false);
        body.add_torque(arm.perp_dot(force), false);
    }
    world.step();
}

pub fn arrows(criterion: &mut Criterion) -> Result<()> {
    let mut group = group(criterion, "arrows", 150);
    let setup = || volley().expect("the arrows have mass");
    for round in 0..9 {
        group.bench_function(format!("bare,{round}"), |bencher| {
            let fly = |game: &mut (PhysicsWorld, Bridge)| {
                (0..TICKS).for_each(|_| step_by_hand(&mut game.0))
            };
            bencher.iter_batched_ref(setup, fly, BatchSize::PerIteration);
        });
        group.bench_function(format!("bridge,{round}"), |bencher| {
            let fly = |(world, bridge): &mut (PhysicsWorld, Bridge)| {
                (0..TICKS).try_for_each(|_| bridge.step(world))
            };
            bencher.iter_batched_ref(setup, fly, BatchSize::PerIteration);
        });
    }
    Ok(())
}
