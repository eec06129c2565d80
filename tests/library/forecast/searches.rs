//! Aim that is worked out across frames, while the world moves on.

use std::cell::Cell;

use dragline::engine::ShotForecaster;
use dragline::rapier_0_36::{Bridge, Shot};
use dragline::*;
use rapier2d::prelude::*;

use super::levels::fly;
use super::puzzles::Puzzle;
use crate::aim_goals::kinds_of_shot;
use crate::support::{G, assert_near, closest_approach, seeded};

/// Calls `advance` with the frame's number until it is done. Returns the answer, and that number.
fn finish<T>(mut advance: impl FnMut(u32) -> Result<AimProgress<T>>) -> (LevelSolution<T>, u32) {
    for frame in 0..100_000 {
        match advance(frame).unwrap() {
            AimProgress::Searching(best) => assert!(!best.hits && best.angle.is_finite()),
            AimProgress::Done(answer) => return (answer, frame),
        }
    }
    panic!("the search never ended");
}

fn advance(
    puzzle: &Puzzle,
    aim: &Aim,
    search: &mut AimSearch,
) -> Result<AimProgress<ColliderHandle>> {
    Bridge::new().advance_aim(&puzzle.world, &puzzle.grenade.shot(), aim, search)
}

#[test]
fn the_budget_changes_when_the_answer_comes_and_not_what_it_is() {
    for seed in 0..u64::from(seeded(16).cases) {
        let puzzle = Puzzle::new(seed);
        let fuse = puzzle.aim().with_fuse(2.0).unwrap().with_speed_range(5.0..=30.0).unwrap();
        for aim in [puzzle.aim(), fuse] {
            let [(slow, many), (quick, few)] = [100, 5000].map(|budget| {
                let mut search = AimSearch::new(1).with_budget(budget);
                finish(|_| advance(&puzzle, &aim, &mut search))
            });
            assert!(slow == quick && many >= few);
            let at_once = Bridge::new().aim_through(&puzzle.world, &puzzle.grenade.shot(), &aim, 1);
            assert_eq!(slow.solution.hits, at_once.unwrap().solution.hits, "seed {seed}");
        }
    }
}

/// Counts the ticks that a simulation forecasts.
struct Metered<'a>(&'a Simulation, Body, &'a [Fin], &'a Cell<usize>);

impl ShotForecaster for Metered<'_> {
    type Thing = Touched;

    fn forecast(&mut self, launch: State, until: Until) -> Result<Forecast<Touched>> {
        let forecast = self.0.forecast_with_fins(&self.1, self.2, launch, until)?;
        self.3.set(self.3.get() + forecast.states.len());
        Ok(forecast)
    }
}

fn wall_of(height: f64) -> Result<Simulation> {
    let mut level = Simulation::new(World::default());
    level.set_walls([Wall::new([20.0, -90.0], [20.0, height])?]);
    Ok(level)
}

#[test]
fn no_call_forecasts_much_more_than_its_budget_and_each_names_what_blocks_it() -> Result<()> {
    for (body, fins, spin) in kinds_of_shot() {
        let (level, body, ticks) =
            (wall_of(900.0)?, body.with_solid(Solid::shot(0.1)?), Cell::new(0));
        let aim =
            Aim::new(State::default().with_spin(spin), 30.0, [40.0, 0.0])?.with_duration(5.0)?;
        let (predictor, mut search) = (level.predictor(&body).with_fins(&fins), AimSearch::new(1));
        let (answer, frames) = finish(|_| {
            assert!(ticks.take() <= 600 + 2 * 301);
            predictor.advance_aim(&mut Metered(&level, body, &fins, &ticks), &aim, &mut search)
        });
        assert!(frames > 20 && !answer.solution.hits);
        assert_eq!(answer.blocked_by.map(|hit| hit.what), Some(Touched::Wall(0)));
    }
    Ok(())
}

#[test]
fn a_search_across_frames_solves_for_the_speed_and_the_arc() -> Result<()> {
    let (level, shell) = (wall_of(20.0)?, Body::default().with_solid(Solid::shot(0.1)?));
    let aim = Aim::new(State::default(), 20.0, [40.0, 0.0])?;
    // A fin with no area changes no path, and makes the search do without its survey.
    for fins in [Vec::new(), vec![Fin::new([0.0, 0.0], 0.0, 1.2)?]] {
        let solve = |level: &Simulation, aim: Aim| {
            let mut search = AimSearch::new(0);
            let shot =
                finish(|_| level.advance_aim(&shell, &fins, None, &aim, &mut search)).0.solution;
            assert!(shot.hits && shot.miss <= 1e-3, "{shot:?}");
            shot
        };
        // A parabola over 40 m that tops out at h leaves at tan θ = h/10, with v² = 40·g/sin 2θ.
        let least = (40.0 * G / (2.0 * 2.01f64.atan()).sin()).sqrt();
        assert_near(solve(&level, aim.with_least_speed()).speed, least, 0.05);
        assert!(
            (least - 0.05..=30.0).contains(&solve(&level, aim.with_speed_range(5.0..=30.0)?).speed)
        );
        assert_near(
            solve(&level, aim.with_angle(75f64.to_radians())?).speed,
            (80.0 * G).sqrt(),
            0.02,
        );

        let (open, low) = (wall_of(-80.0)?, (G * 40.0 / 625.0).asin() / 2.0);
        assert_near(solve(&open, aim.with_least_speed()).speed, (40.0 * G).sqrt(), 0.05);
        for (arc, angle) in [(Trajectory::Low, low), (Trajectory::High, 90f64.to_radians() - low)] {
            let shot =
                solve(&open, Aim::new(State::default(), 25.0, [40.0, 0.0])?.with_trajectory(arc));
            assert!(shot.arc == arc && (shot.angle - angle).abs() < 2e-3, "{shot:?}");
        }
    }
    Ok(())
}

#[test]
fn an_answer_hits_the_target_where_it_has_got_to_and_then_follows_it_frame_by_frame() {
    let (mut hits, mut followed, mut frames) = (0, 0, 0);
    for seed in 0..u64::from(seeded(24).cases) {
        let (mut puzzle, mut search) = (Puzzle::new(seed), AimSearch::new(1));
        let start = puzzle.target;
        let place = |frame: u32| [start[0] + 0.01 * f64::from(frame), start[1]];
        let mut aim_in = |puzzle: &mut Puzzle, frame: u32| {
            puzzle.target = place(frame);
            advance(puzzle, &puzzle.aim(), &mut search)
        };
        let (mut answer, first) = finish(|frame| aim_in(&mut puzzle, frame));
        let mut frame = first;
        while answer.solution.hits && frame < first + 30 {
            let (next, waited) = finish(|more| aim_in(&mut puzzle, frame + 1 + more));
            (answer, frame) = (next, frame + 1 + waited);
            (followed, frames) = (followed + u32::from(waited == 0), frames + 1);
        }
        if answer.solution.hits {
            let (grenade, mut bridge) = (puzzle.fired_at(answer.solution.velocity), Bridge::new());
            let body = grenade.fire(&mut puzzle.world, &mut bridge);
            let path =
                fly((&mut puzzle.world, &mut bridge), body, answer.forecast.states.len() - 1, &());
            assert!(path == answer.forecast.states && puzzle.miss_of(&path) <= puzzle.radius);
            hits += 1;
        }
    }
    assert!(
        hits >= 12 && 20 * followed >= 19 * frames,
        "{hits} hits; {followed} of {frames} at once"
    );
}

#[test]
fn a_wall_that_goes_up_during_the_search_is_seen() -> Result<()> {
    let shell = Body::default().with_solid(Solid::shot(0.1)?);
    let aim = Aim::new(State::default(), 20.0, [40.0, 0.0])?.with_least_speed();
    let (low, high) = (wall_of(15.0)?, wall_of(900.0)?);
    let solve = |raised_in: u32| {
        let mut search = AimSearch::new(0);
        let level = |frame: u32| if frame < raised_in { &low } else { &high };
        finish(|frame| level(frame).advance_aim(&shell, &[], None, &aim, &mut search))
    };
    let (undisturbed, frames) = solve(u32::MAX);
    assert!(undisturbed.solution.hits && frames > 3);
    for raised_in in 1..=frames {
        let (answer, _) = solve(raised_in);
        assert!(!answer.solution.hits && answer.blocked_by.is_some(), "raised in {raised_in}");
    }
    Ok(())
}

#[test]
fn a_copy_of_a_search_goes_on_as_the_search_does() {
    let puzzle =
        (0..).map(Puzzle::new).find(|puzzle| puzzle.solve(1).solution.bounces == 1).unwrap();
    let mut search = AimSearch::new(1).with_budget(1);
    finish(|_| {
        let in_copy = advance(&puzzle, &puzzle.aim(), &mut search.clone());
        let progress = advance(&puzzle, &puzzle.aim(), &mut search);
        assert_eq!(in_copy, progress);
        progress
    });
}

#[test]
fn a_body_in_flight_is_hit_on_its_forecast_path() -> Result<()> {
    let (mut world, mut bridge) = (PhysicsWorld::new(), Bridge::new());
    let floor =
        ColliderBuilder::cuboid(90.0, 1.0).translation(Vector::new(0.0, -1.0)).restitution(0.9);
    world.insert_collider(floor, None);
    let can = Shot::new(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.4).restitution(0.9));
    let thrown = State::at([40.0, 3.0]).with_velocity([-4.0, 0.0]);
    let can = bridge.fire(&mut world.bodies, &mut world.colliders, &can, thrown)?;
    let pellet = Shot::new(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.1).sensor(true));
    let aim = Aim::new(State::at([0.0, 2.0]), 25.0, [0.0; 2])?.with_hit_radius(0.05)?;

    let mut search = AimSearch::new(0).with_budget(1);
    let (answer, frames) = finish(|_| {
        bridge.step(&mut world)?;
        let path = bridge.forecast(&world, can, Until::fuse(4.0)?)?;
        search.set_target_path(TargetPath::new(path.points(), 1.0 / 60.0)?);
        bridge.advance_aim(&world, &pellet, &aim, &mut search)
    });
    assert!(answer.solution.hits && frames > 0);
    let pellet =
        bridge.fire(&mut world.bodies, &mut world.colliders, &pellet, answer.solution.launch)?;
    let gaps = (0..240).map(|_| {
        bridge.step(&mut world).unwrap();
        (world.bodies[pellet].translation() - world.bodies[can].translation()).as_dvec2().into()
    });
    assert!(closest_approach(gaps) <= 0.05);
    Ok(())
}

#[test]
fn a_shot_ignores_its_shooter_until_it_is_clear_and_no_longer() -> Result<()> {
    let (mut world, mut bridge) = (PhysicsWorld::new(), Bridge::new());
    let (tank, hull) = world.insert(RigidBodyBuilder::fixed(), ColliderBuilder::cuboid(3.0, 1.0));
    world.insert_collider(ColliderBuilder::ball(1.2).translation(Vector::Y), Some(tank));
    let shell = Shot::new(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.2));
    let aim = Aim::new(State::default(), 20.0, [30.0, 0.0])?;
    assert!(!bridge.aim_through(&world, &shell, &aim, 0)?.solution.hits);

    let shell = shell.with_shooter(tank);
    let mut search = AimSearch::new(0);
    let across_frames = finish(|_| bridge.advance_aim(&world, &shell, &aim, &mut search)).0;
    assert!(across_frames.solution.hits);
    let dribble = State::default().with_velocity([1.0, 0.7]);
    assert_eq!(bridge.forecast_shot(&world, &shell, dribble, Until::ticks(60))?.hits[0].what, hull);

    let answer = bridge.aim_through(&world, &shell, &aim, 0)?;
    let launch = State::default().with_velocity(answer.solution.velocity);
    let body = bridge.fire(&mut world.bodies, &mut world.colliders, &shell, launch)?;
    let path = fly((&mut world, &mut bridge), body, answer.forecast.states.len() - 1, &());
    assert!(
        answer.solution.hits && path == answer.forecast.states && answer.forecast.hits.is_empty()
    );
    assert!(
        closest_approach(path.iter().map(|it| [it.position()[0] - 30.0, it.position()[1]])) < 1e-3
    );
    // It starts a tenth of its radius clear of the hull's corner.
    assert_near(path[0].distance_to(&State::at([3.0, 1.0])), 0.2 * 1.1, 1e-3);
    Ok(())
}

#[test]
fn a_shot_in_the_lab_starts_clear_of_its_shooter() -> Result<()> {
    let mut level = Simulation::new(World::default().with_gravity([0.0; 2])?);
    let ship = level.add(Body::new(50.0)?.with_solid(Solid::disc(2.0)?), State::default())?;
    let (shell, mut search) = (Body::default().with_solid(Solid::shot(0.1)?), AimSearch::new(0));
    let aim = Aim::new(State::default(), 20.0, [30.0, 40.0])?;
    let answer = finish(|_| level.advance_aim(&shell, &[], Some(ship), &aim, &mut search)).0;
    assert!(answer.solution.hits && answer.forecast.hits.is_empty());
    assert_near(answer.solution.time, (50.0 - 2.11) / 20.0, 1e-4);
    Ok(())
}
