//! Clear shots and bank shots in a game's world. Each answer is fired in the real engine.

use dragline::rapier_0_36::{Bridge, Effort, Level, Shot};
use dragline::{Aim, Drag, LevelSolution, Solution, State, Trajectory};
use rapier2d::prelude::*;

use super::levels::{Grenade, fly};
use super::puzzles::Puzzle;
use crate::support::{G, assert_near, seeded};

fn assert_really_hits(mut puzzle: Puzzle, shot: &Solution) {
    let (grenade, mut bridge) = (puzzle.fired_at(shot.velocity), Bridge::new());
    let body = grenade.fire(&mut puzzle.world, &mut bridge);
    let path = fly((&mut puzzle.world, &mut bridge), body, (shot.time * 60.0) as usize + 1, &());
    assert!(shot.hits && puzzle.miss_of(&path) <= puzzle.radius, "{shot:?}");
}

/// A target 40 m off, behind a wall of this height at half way. There is no drag.
fn behind_a_wall(height: f32) -> (Puzzle, ColliderHandle) {
    let mut world = PhysicsWorld::new();
    let wall = ColliderBuilder::cuboid(0.1, height).translation(Vector::new(20.0, 0.0));
    let wall = world.insert_collider(wall, None);
    let grenade = Grenade { drag: Drag::default(), ..Grenade::ball(0.1, [0.0; 2], [0.0; 2]) };
    (Puzzle { world, grenade, target: [40.0, 0.0], radius: 0.01 }, wall)
}

fn solve(puzzle: &Puzzle, speed: f64, more: impl Fn(Aim) -> Aim) -> LevelSolution<ColliderHandle> {
    let aim = more(Aim::new(puzzle.grenade.launch, speed, puzzle.target).unwrap());
    Bridge::new().aim_through(&puzzle.world, &puzzle.grenade.shot(), &aim, 0).unwrap()
}

#[test]
fn a_clear_shot_goes_over_or_names_what_blocks_it() {
    let (puzzle, _) = behind_a_wall(8.0);
    let lob = solve(&puzzle, 25.0, |aim| aim);
    assert!(lob.solution.arc == Trajectory::High && lob.forecast.hits.is_empty());
    assert_near(
        lob.solution.angle.to_degrees(),
        90.0 - (G * 40.0 / 625.0).asin().to_degrees() / 2.0,
        0.05,
    );
    assert_really_hits(puzzle, &lob.solution);

    let (puzzle, wall) = behind_a_wall(40.0);
    let blocked = solve(&puzzle, 25.0, |aim| aim);
    let blocker = blocked.blocked_by.unwrap();
    assert_eq!((blocked.solution.hits, blocker.what), (false, wall));
    assert_near(blocker.point[0], 19.9, 0.01);

    let too_slow = solve(&puzzle, 5.0, |aim| aim);
    assert_eq!((too_slow.solution.hits, too_slow.blocked_by), (false, None));
}

#[test]
fn the_least_speed_just_clears_the_wall() {
    // A parabola over 40 m that tops out at h leaves at tan θ = h/10, with v² = 40·g/sin 2θ.
    let least = (40.0 * G / (2.0 * 2.01f64.atan()).sin()).sqrt();
    let (puzzle, _) = behind_a_wall(20.0);
    let slowest = solve(&puzzle, 20.0, Aim::with_least_speed).solution;
    assert_near(slowest.speed, least, 0.05);
    assert!(
        !solve(&puzzle, 20.0, |aim| aim.with_speed_range(5.0..=least - 0.2).unwrap()).solution.hits
    );
    let any = solve(&puzzle, 20.0, |aim| aim.with_speed_range(5.0..=30.0).unwrap()).solution;
    assert!((least - 0.05..=30.0).contains(&any.speed));

    let at =
        |degrees: f64| solve(&puzzle, 20.0, |aim| aim.with_angle(degrees.to_radians()).unwrap());
    let steep = at(75.0).solution;
    assert_near(steep.speed, (80.0 * G).sqrt(), 0.02);
    assert!(at(45.0).blocked_by.is_some());
    for shot in [slowest, any, steep] {
        assert_really_hits(behind_a_wall(20.0).0, &shot);
    }
}

#[test]
fn a_bank_shot_is_found_wherever_a_scan_of_3600_angles_finds_one() {
    let (mut found, mut missed, mut banked) = (0, Vec::new(), 0);
    for seed in 0..u64::from(seeded(100).cases) {
        let puzzle = Puzzle::new(seed);
        let shot = puzzle.solve(1).solution;
        if shot.hits {
            assert!(shot.bounces <= 1);
            (found, banked) = (found + 1, banked + shot.bounces);
            assert_really_hits(puzzle, &shot);
        } else if puzzle.scan(3600) > 0 {
            missed.push(seed);
        }
    }
    println!("bank shots: {found} found, {banked} of them with a bounce; missed {missed:?}");
    assert!(2 * banked > found && 99 * missed.len() <= found as usize, "{missed:?}");
}

#[test]
fn an_earlier_shot_on_the_same_arc_is_not_in_the_way() {
    let (mut world, mut bridge) = (PhysicsWorld::new(), Bridge::new());
    let hill = ColliderBuilder::cuboid(1.0, 10.0).translation(Vector::new(20.0, 0.0));
    world.insert_collider(hill, None);
    let shell = Shot::new(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.2));
    let aim = Aim::new(State::default(), 30.0, [40.0, 0.0]).unwrap().with_hit_radius(0.1).unwrap();
    for (round, effort) in (0..12).zip([Effort::Balanced, Effort::Quick].into_iter().cycle()) {
        let answer =
            bridge.aim_through(Level::from(&world).with_effort(effort), &shell, &aim, 0).unwrap();
        assert!(answer.solution.hits, "round {round}: {:?}", answer.blocked_by);
        let launch = answer.forecast.states[0];
        bridge.fire(&mut world.bodies, &mut world.colliders, &shell, launch).unwrap();
        (0..25).for_each(|_| bridge.step(&mut world).unwrap());
    }
}
