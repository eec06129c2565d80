//! Forecasts beside a copy of the world, and bank shots beside a scan.

use criterion::Criterion;
use dragline::rapier_0_36::Bridge;
use dragline::{Result, Until};
use rapier2d::prelude::*;

use crate::group;
use crate::levels::{Grenade, fly};
use crate::puzzles::Puzzle;

const TICKS: usize = 300;

/// To the scale: terrain of 400 segments, and 300 awake bodies that lie on it out of reach.
fn level(scale: usize) -> PhysicsWorld {
    let mut world = PhysicsWorld::new();
    let height = |x: f32| if x < 100.0 { (x / 5.0).sin() } else { 0.0 };
    let xs = (0..=400 * scale).rev().map(|index| 2.0 * index as f32 - 50.0);
    let terrain = xs.map(|x| Vector::new(x, height(x))).collect();
    world.insert_collider(ColliderBuilder::oriented_polyline(terrain, None), None);
    for index in 0..300 * scale {
        let place = Vector::new(300.0 + 1.4 * index as f32, 0.5);
        let body = RigidBodyBuilder::dynamic().translation(place).can_sleep(false);
        world.insert(body, ColliderBuilder::cuboid(0.5, 0.5));
    }
    (0..60).for_each(|_| world.step());
    world
}

fn copy(world: &PhysicsWorld) -> PhysicsWorld {
    PhysicsWorld {
        islands: world.islands.clone(),
        broad_phase: world.broad_phase.clone(),
        narrow_phase: world.narrow_phase.clone(),
        bodies: world.bodies.clone(),
        colliders: world.colliders.clone(),
        ..PhysicsWorld::default()
    }
}

pub fn forecasts(criterion: &mut Criterion) -> Result<()> {
    let mut group = group(criterion, "forecast", 300);
    // Grenades that bounce several times, and most of which end by rolling.
    let grenades: Vec<Grenade> = (0..8)
        .map(|index| Grenade::ball(0.15, [0.0, 3.0], [14.0, 2.0 * f64::from(index)]))
        .collect();
    let (small, large) = (level(1), level(10));
    let forecast = |world: &PhysicsWorld, grenade: &Grenade| {
        Bridge::new().forecast_shot(
            world,
            &grenade.shot(),
            grenade.launch,
            Until::ticks(TICKS as u64),
        )
    };
    let in_a_copy = |grenade: &Grenade| {
        let (mut world, mut bridge) = (copy(&small), Bridge::new());
        let body = grenade.fire(&mut world, &mut bridge);
        fly((&mut world, &mut bridge), body, TICKS, &())
    };
    for grenade in &grenades {
        let ahead = forecast(&small, grenade)?;
        assert!(ahead.caveats.is_empty() && ahead.states == in_a_copy(grenade));
    }
    for round in 0..5 {
        group.bench_function(format!("copy,{round}"), |bencher| {
            bencher.iter(|| grenades.iter().map(in_a_copy).collect::<Vec<_>>());
        });
        for (name, world) in [("small", &small), ("large", &large)] {
            group.bench_function(format!("{name},{round}"), |bencher| {
                bencher.iter(|| grenades.iter().map(|it| forecast(world, it)).collect::<Vec<_>>());
            });
        }
    }
    Ok(())
}

/// Random levels, in two lots: those in which the scan finds a shot, and the rest.
pub fn bank_shots(criterion: &mut Criterion) -> Result<()> {
    let mut group = group(criterion, "bank", 100);
    for seed in 0..24 {
        let puzzle = Puzzle::new(seed);
        let lot = if puzzle.scan(3600) > 0 { "found" } else { "rest" };
        group.bench_function(format!("scan-{lot},{seed}"), |bencher| {
            bencher.iter(|| puzzle.scan(3600))
        });
        group.bench_function(format!("aim-{lot},{seed}"), |bencher| {
            bencher.iter(|| puzzle.solve(1))
        });
    }
    Ok(())
}
