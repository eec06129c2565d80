//! Aim across frames, among bodies that are out of reach, with lift, and at a moving target.

use criterion::{BatchSize, Criterion};
use dragline::rapier_0_36::Bridge;
use dragline::*;
use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, Vector};

use crate::levels::Grenade;
use crate::puzzles::Puzzle;
use crate::{group, shell};

/// A puzzle's level, with 12 crates that have settled on its hills.
fn among_crates(seed: u64) -> Puzzle {
    let mut puzzle = Puzzle::new(2 * seed + 1);
    for index in 0..12 {
        let body =
            RigidBodyBuilder::dynamic().translation(Vector::new(2.5 * index as f32 - 14.0, 3.0));
        puzzle.world.insert(body, ColliderBuilder::cuboid(0.5, 0.5));
    }
    (0..600).for_each(|_| puzzle.world.step());
    puzzle
}

/// The slowest call of a search is found by the least of five timings of each, and then measured.
pub fn slices(criterion: &mut Criterion) -> Result<()> {
    let (mut group, bridge) = (group(criterion, "slice", 100), Bridge::new());
    for seed in 0..12 {
        let puzzle = if seed % 2 == 0 { Puzzle::new(seed + 1) } else { among_crates(seed) };
        let (shot, world) = (puzzle.grenade.shot(), &puzzle.world);
        let timed = puzzle.aim().with_fuse(3.0)?.with_speed_range(4.0..=28.0)?;
        let aim = if seed % 3 == 0 { timed } else { puzzle.aim() };
        let advance = |search: &mut AimSearch| bridge.advance_aim(world, &shot, &aim, search);
        let (mut search, mut slowest) = (AimSearch::new(2), None);
        loop {
            let time = |_| {
                let (mut copy, started) = (search.clone(), std::time::Instant::now());
                advance(&mut copy).map(|_| started.elapsed()).expect("the aim is valid")
            };
            let least = (0..5).map(time).min();
            if slowest.as_ref().is_none_or(|(time, _)| least > *time) {
                slowest = Some((least, search.clone()));
            }
            if let AimProgress::Done(_) = advance(&mut search)? {
                break;
            }
        }
        let (_, before) = slowest.expect("there was a call");
        group.bench_function(format!("worst,{seed}"), |bencher| {
            bencher.iter_batched_ref(|| before.clone(), advance, BatchSize::SmallInput)
        });
        // Eight shots toward the target, each of which flies on through all its bounces.
        let launches =
            (0..8).map(|it| puzzle.grenade.launch.launched(25.0, 0.2 * f64::from(it) - 0.4));
        let forecast = |launch| bridge.forecast_shot(world, &shot, launch, Until::ticks(300));
        group.bench_function(format!("eight,{seed}"), |bencher| {
            bencher.iter(|| launches.clone().map(forecast).collect::<Vec<_>>())
        });
    }
    Ok(())
}

/// A wall that no shot gets past, with a row of crates 100 m away.
pub fn far_crates(criterion: &mut Criterion) -> Result<()> {
    let mut group = group(criterion, "blocked", 200);
    let aim = Aim::new(State::at([0.0, 2.0]), 20.0, [25.0, 2.0])?;
    let (body, shot) = (
        Body::default().with_solid(Solid::shot(0.1)?),
        Grenade::ball(0.1, [0.0; 2], [0.0; 2]).shot(),
    );
    let ends = [[[-50.0, 0.0], [400.0, 0.0]], [[15.0, 0.0], [15.0, 60.0]]];
    for (round, count) in (0..5).flat_map(|round| [(round, 0), (round, 100)]) {
        let (mut lab, mut world) = (Simulation::new(World::default()), PhysicsWorld::new());
        let wall = |[from, to]: [[f64; 2]; 2]| {
            Wall::new(from, to)?.with_restitution(0.3)?.with_friction(0.5)
        };
        lab.set_walls(ends.into_iter().map(wall).collect::<Result<Vec<_>>>()?);
        for [from, to] in ends.map(|ends| ends.map(|[x, y]| Vector::new(x as f32, y as f32))) {
            world.insert_collider(ColliderBuilder::segment(from, to), None);
        }
        for x in (0..count).map(|index| 100.0 + 2.0 * f64::from(index)) {
            lab.add(Body::default().with_solid(Solid::rectangle([1.0; 2])?), State::at([x, 0.5]))?;
            let place = RigidBodyBuilder::dynamic().translation(Vector::new(x as f32, 0.5));
            world.insert(place, ColliderBuilder::cuboid(0.5, 0.5));
        }
        world.step();
        assert!(lab.aim_through(&body, &aim, 1)?.blocked_by.is_some());
        group.bench_function(format!("lab-{count},{round}"), |bencher| {
            bencher.iter(|| lab.aim_through(&body, &aim, 1))
        });
        group.bench_function(format!("bridge-{count},{round}"), |bencher| {
            bencher.iter(|| Bridge::new().aim_through(&world, &shot, &aim, 1))
        });
    }
    Ok(())
}

/// A golf ball at 3,000 rpm, beside one with its drag and no lift, on both arcs.
pub fn lift(criterion: &mut Criterion) -> Result<()> {
    let mut group = group(criterion, "lift", 100);
    let golf = Drag::ball(Ball::Golf, Ball::Golf.radius(), 1.225)?;
    let kinds = [("without", Drag::quadratic(golf.k())?, 0.0), ("with", golf, 314.0)];
    for (round, (name, drag, spin)) in (0..5).flat_map(|round| kinds.map(|kind| (round, kind))) {
        let body = Body::new(Ball::Golf.mass())?.with_drag(drag);
        let predictor = Predictor::new(&World::default(), &body);
        let aim = |index: u32| {
            let aim = Aim::new(
                State::default().with_spin(spin),
                50.0,
                [f64::from(20 + 10 * (index / 2)), 3.0],
            )?;
            predictor.aim(&aim.with_trajectory(Trajectory::ALL[index as usize % 2]))
        };
        assert!((0..16).all(|index| aim(index).is_ok_and(|shot| shot.hits)));
        group.bench_function(format!("{name},{round}"), |bencher| {
            bencher.iter(|| (0..16).map(aim).collect::<Vec<_>>())
        });
    }
    Ok(())
}

/// Sixty frames of a target that moves at 4 m/s in free flight, and at 1 m/s behind a screen.
pub fn following(criterion: &mut Criterion) -> Result<()> {
    let (mut group, predictor) =
        (group(criterion, "follow", 100), Predictor::new(&World::default(), &shell()?));
    let frames = |follows: bool,
                  solve: &dyn Fn(Aim) -> Result<Solution>,
                  aim: &dyn Fn(f64) -> Result<Aim>| {
        (0..60).try_fold(None, |last: Option<Solution>, frame| {
            let aim = aim(f64::from(frame) / 60.0)?;
            solve(last.filter(|_| follows).map_or(aim, |last| aim.starting_from(&last))).map(Some)
        })
    };
    let puzzles = (0..).map(Puzzle::new).filter(|puzzle| puzzle.solve(1).solution.hits);
    for (round, puzzle) in puzzles.take(8).enumerate() {
        let (shot, [x, y]) = (puzzle.grenade.shot(), puzzle.target);
        let in_level = |aim| Ok(Bridge::new().aim_through(&puzzle.world, &shot, &aim, 1)?.solution);
        let behind_screen = |time: f64| {
            Aim::new(puzzle.grenade.launch, 25.0, [x + time, y])?
                .with_hit_radius(puzzle.radius)?
                .with_duration(5.0)
        };
        let in_the_open = |time: f64| {
            let target = [20.0 + 8.0 * round as f64 - 4.0 * time, 5.0];
            let aim =
                Aim::new(State::default(), 50.0, target)?.with_target_velocity([-4.0, 0.0])?;
            Ok(aim.with_trajectory(Trajectory::ALL[round % 2]))
        };
        for (name, follows) in [("afresh", false), ("following", true)] {
            group.bench_function(format!("free-{name},{round}"), |bencher| {
                bencher.iter(|| frames(follows, &|aim| predictor.aim(&aim), &in_the_open))
            });
            group.bench_function(format!("level-{name},{round}"), |bencher| {
                bencher.iter(|| frames(follows, &in_level, &behind_screen))
            });
        }
    }
    Ok(())
}
