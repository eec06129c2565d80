//! Fuses and resting points in random levels, against a dense scan and the real engine.

use std::f64::consts::TAU;

use dragline::rapier_0_36::{Bridge, Shot};
use dragline::*;
use rapier2d::prelude::*;

use super::levels::{Dice, fly};
use super::puzzles::Puzzle;
use crate::aim_goals::kinds_of_shot;
use crate::support::{G, assert_near, earth, seeded};

const SPEEDS: [f64; 2] = [4.0, 28.0];

/// A level, a shot, and where that must be after so many ticks.
struct Errand {
    puzzle: Puzzle,
    bridge: Bridge,
    shot: Shot,
    ticks: u64,
    must_rest: bool,
    bounces: u32,
}

impl Errand {
    fn new(seed: u64, must_rest: bool) -> Self {
        // Only the levels that are seen from the side have ground to rest on.
        let mut puzzle = Puzzle::new(if must_rest { 2 * seed + 1 } else { seed });
        let (mut dice, mut bridge) = (Dice(!seed), Bridge::new());
        bridge.set_wind([f64::from(dice.between(-4.0, 4.0)), 0.0]).unwrap();
        let mut shot = puzzle.grenade.shot();
        if must_rest {
            for (_, collider) in puzzle.world.colliders.iter_mut() {
                collider.set_restitution(0.3);
            }
            shot = shot.with_rolling_resistance(dice.between(0.3, 0.6).into()).unwrap();
            puzzle.world.step();
            let down = Ray::new(Vector::new(puzzle.target[0] as f32, 2.5), Vector::NEG_Y);
            let (_, depth) =
                puzzle.world.cast_ray(&down, 9.0, true, QueryFilter::default()).unwrap();
            puzzle.target[1] = f64::from(2.5 - depth + 0.1);
        }
        let ticks = if must_rest { 600 } else { dice.pick([120, 180, 240]) };
        let bounces = if must_rest { u32::MAX } else { dice.pick([1, 2, u32::MAX]) };
        Self { puzzle, bridge, shot, ticks, must_rest, bounces }
    }

    fn solve(&self) -> Solution {
        let seconds = self.ticks as f64 / 60.0;
        let aim = self.puzzle.aim().with_speed_range(SPEEDS[0]..=SPEEDS[1]).unwrap();
        let aim = if self.must_rest {
            aim.with_rest().with_duration(seconds)
        } else {
            aim.with_fuse(seconds)
        };
        let level = &self.puzzle.world;
        self.bridge.aim_through(level, &self.shot, &aim.unwrap(), self.bounces).unwrap().solution
    }

    fn is_met_by(&self, path: &[State]) -> bool {
        let [.., before, end] = path else { return false };
        path.len() as u64 > self.ticks
            && end.distance_to(&State::at(self.puzzle.target)) <= self.puzzle.radius
            && (!self.must_rest || before.position() == end.position())
    }

    /// Whether any of 180 angles at each of 25 speeds does it.
    fn scan(&self) -> bool {
        let until = Until::ticks(self.ticks).or_bounces(self.bounces);
        (0..180 * 25).any(|index| {
            let speed = SPEEDS[0] + (SPEEDS[1] - SPEEDS[0]) * f64::from(index / 180) / 24.0;
            let launch =
                self.puzzle.grenade.launch.launched(speed, TAU * f64::from(index % 180) / 180.0);
            let flight =
                self.bridge.forecast_shot(&self.puzzle.world, &self.shot, launch, until).unwrap();
            flight.end == End::Fuse && self.is_met_by(&flight.states)
        })
    }

    fn assert_really_met(mut self, shot: &Solution) {
        let (world, bridge) = (&mut self.puzzle.world, &mut self.bridge);
        let body =
            bridge.fire(&mut world.bodies, &mut world.colliders, &self.shot, shot.launch).unwrap();
        let path = fly((world, bridge), body, self.ticks as usize, &());
        assert!(self.is_met_by(&path) && (SPEEDS[0]..=SPEEDS[1]).contains(&shot.speed), "{shot:?}");
    }
}

fn compare_with_scan(levels: u32, must_rest: bool) {
    let (mut both, mut search_alone, mut missed) = (0, 0, Vec::new());
    for seed in 0..u64::from(seeded(levels).cases) {
        let errand = Errand::new(seed, must_rest);
        let (shot, is_possible) = (errand.solve(), errand.scan());
        match (shot.hits, is_possible) {
            (true, true) => both += 1,
            (true, false) => search_alone += 1,
            (false, true) => missed.push(seed),
            (false, false) => {}
        }
        if shot.hits {
            errand.assert_really_met(&shot);
        }
    }
    println!("found {both} of the scan's shots, and {search_alone} more; missed {missed:?}");
    assert!(both >= levels as usize / 3 && 19 * missed.len() <= both, "{missed:?}");
}

#[test]
fn a_timed_shot_is_found_where_a_dense_scan_finds_one() {
    compare_with_scan(24, false);
}

#[test]
fn a_resting_shot_is_found_where_a_dense_scan_finds_one() {
    compare_with_scan(8, true);
}

fn green(integrator: Integrator) -> Result<Simulation> {
    let mut level = Simulation::new(earth(integrator, 60.0));
    level.set_walls([Wall::new([-50.0, 0.0], [90.0, 0.0])?
        .with_friction(0.8)?
        .with_restitution(0.3)?]);
    Ok(level)
}

#[test]
fn a_putt_has_the_speed_that_sliding_and_rolling_call_for() -> Result<()> {
    // It slides for v²·β·(2 + β)/(2·f·g·(1 + β)²), and then rolls at v/(1 + β). Rolling resistance
    // also acts during the slide, which shortens the whole by under 2%.
    let (beta, resistance, friction) = (0.4, 0.1, 0.8);
    let sliding = beta * (2.0 + beta) / (2.0 * friction * G * (1.0 + beta) * (1.0 + beta));
    let rolling = 1.0 / (2.0 * resistance * G * (1.0 + beta));
    let ball = Body::new(1.0)?.with_inertia(beta * 0.01)?.with_solid(Solid::ball(0.1, resistance)?);
    let aim = Aim::new(State::at([0.0, 0.1]), 1.0, [9.0, 0.1])?.with_rest().with_angle(0.0)?;
    for integrator in [Integrator::Rapier, Integrator::Rk4] {
        let putt = green(integrator)?.aim_through(&ball, &aim, 0)?;
        let (shot, end) = (&putt.solution, putt.forecast.last());
        assert!(
            shot.hits && end.speed() == 0.0 && (end.position()[0] - 9.0).abs() < 1e-3,
            "{shot:?}"
        );
        assert_near(shot.speed * shot.speed * (sliding + rolling) / 9.0, 1.0, 0.1);

        let short =
            green(integrator)?.aim_through(&ball, &aim.with_speed_range(0.5..=3.0)?, 0)?.solution;
        assert!(!short.hits && short.speed == 3.0);
        assert_near(short.miss, 9.0 - 9.0 * (3.0 / shot.speed).powi(2), 0.05);
    }
    let endless = ball.with_solid(Solid::ball(0.1, 0.0)?);
    let shot = green(Integrator::Rk4)?.aim_through(&endless, &aim, 0)?.solution;
    assert!(!shot.hits && shot.caveats == [Caveat::StillMoving]);
    Ok(())
}

#[test]
fn lift_and_fins_are_timed_and_stopped_behind_a_wall_in_the_lab() -> Result<()> {
    for (body, fins, spin) in kinds_of_shot() {
        let mut level = green(Integrator::Rapier)?;
        level.set_world(level.world().with_wind([2.0, 0.0])?);
        level.set_walls([level.walls()[0], Wall::new([10.0, 0.0], [10.0, 6.0])?]);
        let solid = if fins.is_empty() { Solid::shot(0.1)? } else { Solid::rod(0.6, 0.1)? };
        let (body, muzzle) = (body.with_solid(solid), State::at([0.0, 1.0]).with_spin(spin));
        let aim =
            Aim::new(muzzle, 15.0, [20.0, 0.1])?.with_hit_radius(0.4)?.with_barrel(0.5, 0.0)?;
        for (aim, ticks) in [(aim.with_fuse(4.0)?, 240), (aim.with_rest(), 600)] {
            let shot = level.aim_through_with_fins(&body, &fins, &aim, 9)?.solution;
            let mut game = level.fork();
            let id = game.add(body, shot.launch)?;
            game.set_fins(id, &fins)?;
            (0..ticks).try_for_each(|_| game.step())?;
            let miss = game.body(id)?.state().distance_to(&State::at([20.0, 0.1]));
            assert!(shot.hits && miss <= 0.4 && miss == shot.miss, "{ticks} {body:?}: {shot:?}");
        }
    }
    Ok(())
}
