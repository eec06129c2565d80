//! Which families of launches to search, and in what order.

use std::f64::consts::{PI, TAU};

use super::search::{Found, search};
use super::trial::Launch;
use super::{Care, Gunner, Range};
use crate::aim::{Aim, Solution, Trajectory};
use crate::error::Result;
use crate::math;
use crate::physics::shorter_way;

/// The first trials of a search over angles: one every 15°.
const FAN: i32 = 24;
/// The most flights in one search, for each leg that a path may have, up to [`MOST_LEGS`].
const FLIGHTS_PER_LEG: usize = 300;
const MOST_LEGS: usize = 4;
/// The first trials of a search over speeds.
const RUNGS: i32 = 24;
/// How many speeds get a whole search over angles, when the speed is free too.
const SPEEDS: i32 = 6;
/// With no range given, speeds go up to this many times what free flight needs. With no drag, that
/// lobs a shot eight times as high as the target is far.
const FASTEST: f64 = 4.0;
/// And down to this share of it, at a fixed angle, for a shot that gets there by bouncing.
const SLOWEST: f64 = 1.0 / 16.0;
/// Halvings of the gap below the slowest hit so far: for clear shots, which take two flights each,
/// and for bank shots, which take a search.
const CLEAR_HALVINGS: u32 = 12;
const BANK_HALVINGS: u32 = 4;

type Outcome<R> = Result<Option<Found<<R as Range>::Thing>>>;

impl<R: Range> Gunner<'_, R> {
    /// A hit, given that `free`, the best shot in free flight, is not one.
    pub(super) fn find(&mut self, free: &Solution) -> Outcome<R> {
        let aim = self.aim;
        if !free.hits && self.bounces == 0 {
            return Ok(None);
        }
        let needed = if free.hits { free.speed } else { aim.speed };
        let widest = [SLOWEST * needed, (FASTEST * needed).max(aim.speed)];
        let speeds = aim.speed_range.unwrap_or(widest);
        if let Some(angle) = aim.angle {
            return self.at_angle(angle, speeds);
        }
        if !aim.least_speed {
            let own = aim.preferred_speed();
            let clear = self.through_the_centre(&aim.at_speed(own))?;
            if clear.is_some() || aim.speed_range.is_none() {
                return clear.map_or_else(|| self.at_speed(own, free.angle), |hit| Ok(Some(hit)));
            }
        }
        let clear = self.clear_between(speeds)?;
        match clear {
            Some(_) if !aim.least_speed || self.bounces == 0 => Ok(clear),
            _ => self.searched_between(speeds, free.angle, clear),
        }
    }

    fn budget(&self) -> usize {
        FLIGHTS_PER_LEG * (self.bounces as usize + 1).min(MOST_LEGS)
    }

    /// The first of `aim`'s free-flight hits that nothing is in the way of.
    fn through_the_centre(&mut self, aim: &Aim) -> Outcome<R> {
        let mut solutions = self.predictor.aim_all(aim)?;
        if aim.trajectory == Trajectory::High && aim.angle.is_none() {
            solutions.reverse();
        }
        for solution in solutions {
            let trial = self.trial(Launch::of(&solution), Care::Rough)?;
            if self.hits(&trial) && trial.bounces == 0 {
                let found = self.confirm(&trial)?;
                if self.hits(&found.trial) {
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }

    /// Searches every angle, starting from `first` and working outwards.
    fn at_speed(&mut self, speed: f64, first: f64) -> Outcome<R> {
        let family = |turn: f64| Some(Launch { speed, angle: shorter_way(first + turn) });
        let turns = (0..=FAN).map(|at| f64::from((at + 1) / 2 * if at % 2 == 0 { -1 } else { 1 }));
        let seeds = turns.map(|turn| (turn * TAU / f64::from(FAN)).clamp(-PI, PI));
        search(self, &family, seeds, self.budget())
    }

    /// Searches every speed, slowest first. A path changes with the logarithm of the speed about
    /// as it does with the angle.
    fn at_angle(&mut self, angle: f64, [slowest, fastest]: [f64; 2]) -> Outcome<R> {
        let clear = self.through_the_centre(self.aim)?;
        if clear.is_some() {
            return Ok(clear);
        }
        let lowest = math::ln((slowest / fastest).max(SLOWEST / FASTEST));
        let speed_at = |place: f64| (fastest * math::exp(place)).clamp(slowest, fastest);
        let family =
            |place: f64| Some(Launch { speed: speed_at(place), angle: shorter_way(angle) });
        let seeds = (0..=RUNGS).rev().map(|rung| lowest * f64::from(rung) / f64::from(RUNGS));
        search(self, &family, seeds, self.budget())
    }

    /// Searches the shots that would hit in free flight, slowest first. They form one family: from
    /// the fastest direct shot at -1, through the slowest shot at 0, to the fastest lob at 1.
    fn clear_between(&mut self, speeds: [f64; 2]) -> Outcome<R> {
        let (aim, predictor) = (self.aim, self.predictor);
        let least = predictor.aim(&Aim { least_speed: true, speed_range: Some(speeds), ..*aim })?;
        if !least.hits {
            return Ok(None);
        }
        // The two arcs part as the square root of the speed to spare.
        let speed_at = |place: f64| least.speed + place * place * (speeds[1] - least.speed);
        let family = |place: f64| {
            let arc = if place < 0.0 { Trajectory::Low } else { Trajectory::High };
            let shot = predictor.aim(&aim.at_speed(speed_at(place)).with_trajectory(arc));
            shot.ok().map(|shot| Launch::of(&shot))
        };
        let wanted = if aim.trajectory == Trajectory::Low { -1.0 } else { 1.0 };
        let rungs = (1..=RUNGS).map(|rung| f64::from(rung) / f64::from(RUNGS));
        let seeds = [0.0].into_iter().chain(rungs.flat_map(|at| [wanted * at, -wanted * at]));
        let bounces = std::mem::take(&mut self.bounces);
        let found = search(self, &family, seeds, FLIGHTS_PER_LEG).and_then(|found| match found {
            Some(found) if aim.least_speed => {
                let attempt =
                    |gunner: &mut Self, speed| gunner.through_the_centre(&aim.at_speed(speed));
                let spare =
                    ((found.trial.launch.speed - least.speed) / (speeds[1] - least.speed)).sqrt();
                let too_slow = speed_at((spare - 1.0 / f64::from(RUNGS)).max(0.0));
                self.slow_down(found, too_slow, CLEAR_HALVINGS, attempt)
            }
            found => Ok(found),
        });
        self.bounces = bounces;
        found
    }

    /// Searches every angle at each of a few speeds. Only a slower hit can better `clear`.
    fn searched_between(
        &mut self,
        [slowest, fastest]: [f64; 2],
        first: f64,
        clear: Option<Found<R::Thing>>,
    ) -> Outcome<R> {
        let top = clear.as_ref().map_or(fastest, |clear| clear.trial.launch.speed);
        let step = (top - slowest) / f64::from(SPEEDS);
        let own = (!self.aim.least_speed).then(|| self.aim.preferred_speed());
        let mut speeds: Vec<f64> =
            (0..=SPEEDS).map(|at| top - f64::from(SPEEDS - at) * step).collect();
        speeds.dedup();
        for speed in own.into_iter().chain(speeds).filter(|speed| *speed > 0.0) {
            let Some(found) = self.at_speed(speed.max(slowest), first)? else { continue };
            let halvings = if self.aim.least_speed { BANK_HALVINGS } else { 0 };
            let attempt = |gunner: &mut Self, speed| gunner.at_speed(speed, first);
            let found = self.slow_down(found, (speed - step).max(slowest), halvings, attempt)?;
            let is_slower = |found: &Found<_>| clear.is_none() || found.trial.launch.speed < top;
            return Ok(found.filter(is_slower).or(clear));
        }
        Ok(clear)
    }

    /// Bisects between `too_slow` and the speed of `found`.
    fn slow_down(
        &mut self,
        mut found: Found<R::Thing>,
        mut too_slow: f64,
        halvings: u32,
        attempt: impl Fn(&mut Self, f64) -> Outcome<R>,
    ) -> Outcome<R> {
        for _ in 0..halvings {
            let speed = (too_slow + found.trial.launch.speed) / 2.0;
            if speed <= too_slow {
                break;
            }
            match attempt(self, speed)? {
                Some(slower) => found = slower,
                None => too_slow = speed,
            }
        }
        Ok(Some(found))
    }
}
