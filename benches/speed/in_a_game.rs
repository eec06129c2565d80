//! What the bridge adds to a game's step, and what the other forces cost in a swarm.

use criterion::{BatchSize, Criterion};
use dragline::rapier_0_36::Bridge;
use dragline::{Attractor, Body, Drag, Integrator, Intent, Result, Ship, Simulation, World};
use rapier2d::prelude::*;

use crate::bare_rapier::{BareWorld, add_drag};
use crate::{DRAG, TICKS, fan, group};

const ROUNDS: usize = 15;

/// Balls of 1 kg on a grid, too far apart to meet. Those that do not move are asleep.
fn game(count: usize, speed: f32) -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::ZERO;
    for index in 0..count {
        let place = Vector::new((index % 40) as f32 - 20.0, (index / 40) as f32 - 12.0) * 5.0;
        let body = RigidBodyBuilder::dynamic().translation(place).linvel(Vector::splat(speed));
        world.insert(body, ColliderBuilder::ball(0.5).mass(1.0));
    }
    (0..if speed == 0.0 { 60 } else { 2 }).for_each(|_| world.step());
    world
}

fn bridged(world: PhysicsWorld, is_piloted: bool) -> Result<(PhysicsWorld, Bridge)> {
    let mut bridge = Bridge::new();
    for (handle, body) in world.bodies.iter() {
        bridge.set_drag(&world, handle, Drag::quadratic(DRAG)?)?;
        if is_piloted {
            let goal = (body.translation() + Vector::splat(30.0)).as_dvec2();
            bridge.steer(&world, handle, Ship::default(), Intent::Goto(goal.into()))?;
        }
    }
    Ok((world, bridge))
}

/// 2,000 sleepers with drag, and so many `awake` bodies that the bridge is not told of.
fn sleepers_among(awake: usize) -> Result<(PhysicsWorld, Bridge)> {
    let (mut world, bridge) = bridged(game(2000, 0.0), false)?;
    assert!(world.bodies.iter().all(|(_, body)| body.is_sleeping()));
    for index in 0..awake {
        let body = RigidBodyBuilder::dynamic().translation(Vector::new(3.0 * index as f32, -100.0));
        world.insert(body.linvel(Vector::X).can_sleep(false), ColliderBuilder::ball(0.5));
    }
    Ok((world, bridge))
}

pub fn bridge(criterion: &mut Criterion) -> Result<()> {
    let mut group = group(criterion, "game", 150);
    let moving = || game(1000, 4.0);
    let step = |(world, bridge): &mut (PhysicsWorld, Bridge)| {
        (0..TICKS).try_for_each(|_| bridge.step(world)).expect("the world is sound");
    };
    for round in 0..ROUNDS {
        group.bench_function(format!("bare,{round}"), |bencher| {
            let step = |world: &mut PhysicsWorld| {
                for _ in 0..TICKS {
                    add_drag(world);
                    world.step();
                }
            };
            bencher.iter_batched_ref(moving, step, BatchSize::PerIteration);
        });
        for (name, is_piloted) in [("drag", false), ("pilots", true)] {
            let setup = || bridged(moving(), is_piloted).expect("the bodies have mass");
            group.bench_function(format!("{name},{round}"), |bencher| {
                bencher.iter_batched_ref(setup, step, BatchSize::PerIteration);
            });
        }
        for awake in [100, 0] {
            let mut level = sleepers_among(awake)?;
            group.bench_function(format!("bare-asleep-{awake},{round}"), |bencher| {
                bencher.iter(|| (0..TICKS).for_each(|_| level.0.step()));
            });
            group.bench_function(format!("asleep-{awake},{round}"), |bencher| {
                bencher.iter(|| step(&mut level))
            });
        }
    }
    Ok(())
}

/// Each force, on top of quadratic drag, on `rk4` and in a bare Rapier loop.
pub fn forces(criterion: &mut Criterion) -> Result<()> {
    let mut group = group(criterion, "forces", 300);
    let (plain, planet) = (Drag::quadratic(DRAG)?, Attractor::new([0.0, -50.0], 3000.0)?);
    type Force = fn(&RigidBody) -> Vector;
    // The lift is ½·ρ·A·r·lift·w, times the velocity turned left.
    let cases: [(&str, Drag, Option<Attractor>, f64, Force); 3] = [
        ("lift", plain.with_lift(1.0, 0.1, 1.2)?, None, 30.0, |body| {
            body.linvel().perp() * (0.001885 * body.angvel())
        }),
        ("linear", plain.with_linear(0.1)?, None, 0.0, |body| body.linvel() * -0.1),
        ("planet", plain, Some(planet), 0.0, |body| {
            let inward = Vector::new(0.0, -50.0) - body.translation();
            inward * (3000.0 / inward.length().powi(3))
        }),
    ];
    for (round, (name, drag, planet, spin, force)) in
        (0..5).flat_map(|round| cases.map(|case| (round, case)))
    {
        let starts: Vec<_> = fan(10_000, 50.0).map(|start| start.with_spin(spin)).collect();
        group.bench_function(format!("bare-{name},{round}"), |bencher| {
            let setup = || BareWorld::new(starts.iter().copied()).after_a_step();
            let fly = |world: &mut BareWorld| (0..TICKS).for_each(|_| world.step_with(force));
            bencher.iter_batched_ref(setup, fly, BatchSize::PerIteration);
        });
        let mut start = Simulation::new(World::default().with_integrator(Integrator::Rk4));
        start.set_attractors(planet);
        start.add_swarm(Body::default().with_drag(drag), &starts)?;
        group.bench_function(format!("{name},{round}"), |bencher| {
            let fly = |simulation: &mut Simulation| (0..TICKS).try_for_each(|_| simulation.step());
            bencher.iter_batched_ref(|| start.fork(), fly, BatchSize::PerIteration);
        });
    }
    Ok(())
}
