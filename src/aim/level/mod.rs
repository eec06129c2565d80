//! Aim that sees the level: clear shots, and bank shots.
//!
//! The free-flight answers are flown first. If none gets through, a [`search`] runs over angles or
//! speeds, as [`plan`] decides. It learns of the level only by flying shots through a [`Range`].

mod last_leg;
mod plan;
mod search;
mod trial;

use search::Found;
use trial::{Launch, Trial};

use super::{Aim, ShotForecaster as Range, Solution};
use crate::caveat::Caveat;
use crate::error::Result;
use crate::forecast::{Forecast, Impact, Until};
use crate::physics::{Field, State, shorter_way};
use crate::predict::Predictor;

/// A shot through a level that hits, or else the news of what is in the way. `T` names a thing in
/// that level.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelSolution<T> {
    /// How to fire, and whether that hits. If nothing does, it is the shot that would be best in
    /// free flight, with the miss that it has in the level.
    pub solution: Solution,
    /// That very shot, from its launch to the target, or to whatever stops it.
    pub forecast: Forecast<T>,
    /// If nothing hits: the first thing in the way of a shot that would hit in free flight. With
    /// no hit and nothing here, the target is out of reach.
    pub blocked_by: Option<Impact<T>>,
}

/// How much trouble to take over a flight.
#[derive(Clone, Copy, PartialEq)]
enum Care {
    /// It only guides the search, so it need not be exact.
    Rough,
    Full,
}

/// One aiming problem.
struct Gunner<'a, R> {
    range: &'a mut R,
    /// For the same shot in free flight.
    predictor: &'a Predictor<Field>,
    aim: &'a Aim,
    bounces: u32,
    ticks: u64,
    dt: f64,
}

pub(crate) fn solve<R: Range>(
    range: &mut R,
    predictor: &Predictor<Field>,
    aim: &Aim,
    bounces: u32,
) -> Result<LevelSolution<R::Thing>> {
    let (ticks, dt) = (predictor.ticks_in(aim.duration)?, predictor.stepper.dt);
    let mut gunner = Gunner { range, predictor, aim, bounces, ticks, dt };
    let free = predictor.aim(aim)?;
    let direct = gunner.fly(Launch::of(&free), ticks.min(gunner.ticks_past(free.time)), 0)?;
    // Free-flight aim also counts a miss that is only f32's rounding, so its verdict stands.
    let is_clear = direct.forecast.hits.first().is_none_or(|hit| hit.time >= free.time);
    if free.hits && is_clear && direct.trial.miss <= free.miss * (1.0 + 1e-6) {
        let rounding = free.caveats.iter().copied().find(|caveat| *caveat == Caveat::Coarse);
        let mut answer = gunner.answer(direct, free, true);
        answer.solution.caveats.extend(rounding);
        return Ok(answer);
    }
    if let Some(found) = gunner.find(&free)? {
        let at_its_speed = Aim { angle: None, ..aim.at_speed(found.trial.launch.speed) };
        let turn = |other: &Solution| shorter_way(other.angle - found.trial.launch.angle).abs();
        let arcs = predictor.aim_all(&at_its_speed)?;
        let nearest = arcs.into_iter().min_by(|a, b| turn(a).total_cmp(&turn(b)));
        return Ok(gunner.answer(found, nearest.unwrap_or(free), true));
    }
    let blocked_by = direct.forecast.hits.first().copied().filter(|_| free.hits);
    Ok(LevelSolution { blocked_by, ..gunner.answer(direct, free, false) })
}

impl<R: Range> Gunner<'_, R> {
    fn state_of(&self, launch: Launch) -> State {
        self.aim.muzzle.launched(launch.speed, launch.angle)
    }

    fn flight(&mut self, start: State, until: Until, care: Care) -> Result<Forecast<R::Thing>> {
        match care {
            Care::Rough => self.range.estimate(start, until),
            Care::Full => self.range.forecast(start, until),
        }
    }

    fn hits(&self, trial: &Trial) -> bool {
        trial.miss <= self.aim.tolerance() && !trial.is_blocked
    }

    /// Enough ticks to be past `time`.
    fn ticks_past(&self, time: f64) -> u64 {
        (time / self.dt) as u64 + 2
    }

    /// Flies a trial again with full care, as far as the target.
    fn confirm(&mut self, trial: &Trial) -> Result<Found<R::Thing>> {
        self.fly(trial.launch, self.ticks.min(self.ticks_past(trial.time)), self.bounces)
    }

    fn fly(&mut self, launch: Launch, ticks: u64, bounces: u32) -> Result<Found<R::Thing>> {
        let until = Until::ticks(ticks).or_bounces(bounces);
        let forecast = self.range.forecast(self.state_of(launch), until)?;
        Ok(Found { trial: Trial::new(self.aim, launch, &forecast, self.dt, bounces), forecast })
    }

    /// `like` is the free-flight shot whose arc it shares.
    fn answer(
        &self,
        found: Found<R::Thing>,
        like: Solution,
        hits: bool,
    ) -> LevelSolution<R::Thing> {
        let Found { trial, forecast } = found;
        let solution = Solution {
            hits,
            angle: trial.launch.angle,
            speed: trial.launch.speed,
            velocity: self.state_of(trial.launch).velocity(),
            time: trial.time,
            miss: trial.miss,
            bounces: trial.bounces,
            caveats: forecast.caveats.clone(),
            ..like
        };
        LevelSolution { solution, forecast, blocked_by: None }
    }
}
