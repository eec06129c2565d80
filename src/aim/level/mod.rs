//! Aim that sees the level: clear shots, and bank shots.
//!
//! The free-flight answers are flown first. If none gets through, the search runs over angles or
//! speeds for a [`bank`] shot.

mod bank;
mod gun;
mod trial;

use gun::Gun;

use super::findings::Wanted;
use super::forecaster::ShotForecaster;
use super::free;
use super::problem::{Problem, Unknown};
use super::settings::{Aim, Trajectory};
use super::slowest::slowest_hit;
use super::solution::{LevelSolution, Solution};
use crate::caveat::Caveat;
use crate::error::Result;
use crate::physics::{Field, shorter_way};
use crate::predict::Predictor;

/// The first trials of a search: over angles, one every 15°.
const SEEDS: u32 = 24;
/// How many speeds are tried for a clear shot: a few, and then many if none of those hits.
const CLEAR_RUNGS: [u32; 2] = [24, 150];
/// How many speeds get a whole search over angles, when the speed is unknown too.
const BANK_RUNGS: u32 = 6;
/// With no range given, speeds go up to this many times what free flight needs. With no drag, that
/// lobs a shot eight times as high as the target is far.
const FASTEST: f64 = 4.0;
/// They go down to this fraction of it, for a shot that gets there by bouncing.
const SLOWEST: f64 = 1.0 / 16.0;
/// Halvings of the gap below the slowest hit so far: for clear shots, which take two flights each,
/// and for bank shots, which take a search.
const CLEAR_HALVINGS: u32 = 12;
const BANK_HALVINGS: u32 = 4;

type Found<L> = Result<Option<LevelSolution<<L as ShotForecaster>::Thing>>>;

pub(super) fn solve<L: ShotForecaster>(
    forecaster: &mut L,
    predictor: &Predictor<Field>,
    aim: &Aim,
    bounces: u32,
) -> Result<LevelSolution<L::Thing>> {
    let aim = &aim.for_shot(predictor);
    let free = predictor.aim(aim)?;
    let problem = Problem::new(predictor, aim)?.at_speed(free.speed);
    let mut gun = Gun { forecaster, problem, bounces };
    let mut direct = gun.fire(free.angle, free.time, 0)?;
    let first_hit = direct.forecast.hits.first().copied();
    // Free-flight aim also counts a miss that is only f32's rounding, so its verdict stands.
    let is_clear = first_hit.is_none_or(|hit| hit.time >= free.time);
    direct.solution.hits =
        free.hits && is_clear && direct.solution.miss <= free.miss * (1.0 + 1e-6);
    direct.solution.arc = free.arc;
    if direct.solution.hits {
        direct.solution.caveats.extend(free.caveats.iter().find(|it| **it == Caveat::Coarse));
        return Ok(direct);
    }
    let Some(mut found) = find(&mut gun, &free)? else {
        return Ok(LevelSolution { blocked_by: first_hit.filter(|_| free.hits), ..direct });
    };
    // A hit takes its arc from the free-flight hit that is nearest in angle.
    let turn = |other: &Solution| shorter_way(other.angle - found.solution.angle).abs();
    let arcs = predictor.aim_all(&aim.at_speed(found.solution.speed))?;
    found.solution.arc =
        arcs.iter().min_by(|a, b| turn(a).total_cmp(&turn(b))).unwrap_or(&free).arc;
    Ok(found)
}

/// A hit, given that `free`, the best shot in free flight, is not one.
fn find<L: ShotForecaster>(gun: &mut Gun<L>, free: &Solution) -> Found<L> {
    let aim = gun.problem.aim;
    if !free.hits && gun.bounces == 0 {
        return Ok(None);
    }
    let needed = if free.hits { free.speed } else { aim.speed };
    let range = aim.speed_range.unwrap_or([SLOWEST * needed, (FASTEST * needed).max(aim.speed)]);
    let own = aim.preferred_speed();
    if let Some(angle) = aim.angle {
        let unknown = Unknown::Speed { angle, scale: range[1] * SLOWEST / FASTEST, range };
        let clear = clear_shot(gun, aim)?.map(Ok);
        return clear
            .or_else(|| bank::search(gun, unknown, unknown.spread(SEEDS)).transpose())
            .transpose();
    }
    if !aim.least_speed
        && let Some(clear) = clear_shot(gun, &aim.at_speed(own))?
    {
        return Ok(Some(clear));
    }
    if !aim.least_speed && aim.speed_range.is_none() {
        return bank_shot(gun, own, free.angle);
    }
    let clear = slowest_clear_shot(gun, range)?;
    if clear.is_some() && (!aim.least_speed || gun.bounces == 0) {
        return Ok(clear);
    }
    if !aim.least_speed
        && let Some(bank) = bank_shot(gun, own, free.angle)?
    {
        return Ok(Some(bank));
    }
    // Only a slower bank shot can better a clear one.
    let top = clear.as_ref().map_or(range[1], |clear| clear.solution.speed);
    let rung = |rung: u32| {
        (range[0] + (top - range[0]) * f64::from(rung) / f64::from(BANK_RUNGS)).min(top)
    };
    let halvings = if aim.least_speed { BANK_HALVINGS } else { 0 };
    let attempt = |speed: f64, _| Ok(bank_shot(gun, speed, free.angle)?.into());
    let bank = slowest_hit((0..=BANK_RUNGS).map(rung), halvings, 0.0, attempt)?;
    Ok(bank.filter(|bank| clear.is_none() || bank.solution.speed < top).or(clear))
}

/// The first of `aim`'s free-flight hits that nothing is in the way of.
fn clear_shot<L: ShotForecaster>(gun: &mut Gun<L>, aim: &Aim) -> Found<L> {
    let mut solutions = free::solve(gun.problem.predictor, aim, Wanted::All)?;
    if aim.trajectory == Trajectory::High && aim.angle.is_none() {
        solutions.reverse();
    }
    for free in solutions.iter().filter(|free| free.hits) {
        gun.problem = gun.problem.at_speed(free.speed);
        if gun.may_be_clear(free.angle, free.time)? {
            let shot = gun.fire(free.angle, free.time, 0)?;
            if shot.solution.hits {
                return Ok(Some(shot));
            }
        }
    }
    Ok(None)
}

/// A clear shot among the speeds in `range` that reach the target in free flight, slowest first.
fn slowest_clear_shot<L: ShotForecaster>(gun: &mut Gun<L>, range: [f64; 2]) -> Found<L> {
    let Problem { predictor, aim, .. } = gun.problem;
    let least = predictor.aim(&Aim { least_speed: true, speed_range: Some(range), ..*aim })?;
    let halvings = if aim.least_speed { CLEAR_HALVINGS } else { 0 };
    for rungs in CLEAR_RUNGS.into_iter().filter(|_| least.hits) {
        // The two arcs part as the square root of the speed to spare.
        let fractions = (0..=rungs).map(|rung| f64::from(rung) / f64::from(rungs));
        let ladder =
            fractions.map(|at| (least.speed + at * at * (range[1] - least.speed)).min(range[1]));
        let attempt = |speed: f64, _| Ok(clear_shot(gun, &aim.at_speed(speed))?.into());
        if let Some(clear) = slowest_hit(ladder, halvings, 0.0, attempt)? {
            return Ok(Some(clear));
        }
    }
    Ok(None)
}

/// Searches every angle at `speed`, starting from `first` and working outwards.
fn bank_shot<L: ShotForecaster>(gun: &mut Gun<L>, speed: f64, first: f64) -> Found<L> {
    if speed == 0.0 {
        return Ok(None);
    }
    let step = std::f64::consts::TAU / f64::from(SEEDS);
    let turns =
        (0..=SEEDS).map(|at| f64::from(at.div_ceil(2)) * if at % 2 == 0 { -step } else { step });
    bank::search(gun, Unknown::Angle { speed }, turns.map(|turn| first + turn))
}
