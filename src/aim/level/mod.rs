//! Aim that sees the level: clear shots, and bank shots.
//!
//! The free-flight answers are flown first. If none gets through, a [`search`] runs over angles or
//! speeds, as [`plan`] decides. It learns of the level only by flying shots through a [`Range`].

mod plan;
mod search;
mod trial;

use search::Found;
use trial::{Launch, Trial};

use super::{Aim, Solution};
use crate::caveat::Caveat;
use crate::error::Result;
use crate::forecast::{End, Forecast, Impact, Recorder, Until};
use crate::integrate::stepper::PredictionState;
use crate::physics::{Field, State, shorter_way, squared_length};
use crate::predict::Predictor;

/// A trial is flown in full if it misses by less than this share of its length. Free flight from
/// the last bounce is not exact for every body, but it is this good.
const CLOSE: f64 = 1e-3;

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
pub(crate) enum Care {
    /// It only guides the search, so it need not be exact.
    Rough,
    Full,
}

/// A level with a shot in it, ready to be fired again and again.
pub(crate) trait Range {
    type Thing: Copy;

    fn fly(&mut self, launch: State, until: Until, care: Care) -> Result<Forecast<Self::Thing>>;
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

    fn hits(&self, trial: &Trial) -> bool {
        trial.miss <= self.aim.tolerance() && !trial.is_blocked
    }

    /// Enough ticks to be past `time`.
    fn ticks_past(&self, time: f64) -> u64 {
        (time / self.dt) as u64 + 2
    }

    /// Flies a launch with nothing in the way of its last leg. That is cheap, and it shows where a
    /// shot would go if it got through a narrow gap. One that comes close is then flown in full.
    fn trial(&mut self, launch: Launch, care: Care) -> Result<Trial> {
        let (start, bounces) = (self.state_of(launch), self.bounces);
        let until = Until::ticks(self.ticks).or_bounces(bounces);
        let mut forecast = match bounces {
            0 => Recorder::new(start, self.dt, Until::ticks(0))?.finish(),
            _ => self.range.fly(start, until.or_leaving(), care)?,
        };
        let left_at = forecast.ticks() as f64 * self.dt;
        let is_cut_short = forecast.end == End::Fuse && (forecast.ticks() as u64) < self.ticks;
        if is_cut_short {
            self.extend(&mut forecast.states);
        }
        let open = Trial::new(self.aim, launch, &forecast, self.dt, bounces);
        if !is_cut_short
            || open.time < left_at
            || open.miss > self.aim.tolerance() + CLOSE * open.length
        {
            return Ok(open);
        }
        let until = Until::ticks(self.ticks.min(self.ticks_past(open.time))).or_bounces(bounces);
        let forecast = self.range.fly(start, until, care)?;
        let real = Trial::new(self.aim, launch, &forecast, self.dt, bounces);
        Ok(if forecast.end == End::Fuse || self.hits(&real) {
            open.with_pass_of(&real)
        } else {
            open.blocked()
        })
    }

    /// Adds free flight to `states`, until it has left the target behind.
    fn extend(&self, states: &mut Vec<State>) {
        let offset =
            |state: &State, tick: usize| state.position - self.aim.target_at(tick as f64 * self.dt);
        let mut before = states[states.len() - 1];
        let far = squared_length(offset(&before, states.len() - 1));
        // Plain drag takes no notice of a turn, and flight without one is much cheaper.
        if self.predictor.stepper.drag.is_plain() && self.predictor.field.is_empty() {
            before = before.with_heading(0.0).with_spin(0.0);
        }
        let mut steps = self.predictor.steps_after(
            states.len() as u64 - 1,
            before,
            PredictionState::new(&before),
        );
        while states.len() as u64 <= self.ticks {
            let Some(after) = steps.next(&self.predictor.field) else { break };
            let away = offset(&after, states.len());
            states.push(after);
            let velocity = after.velocity - self.aim.target_velocity;
            let is_leaving =
                away.dot(&velocity) > 0.0 && away.dot(&(after.velocity - before.velocity)) >= 0.0;
            if is_leaving && squared_length(away) > 4.0 * far {
                break;
            }
            before = after;
        }
    }

    /// Flies a trial again with full care, as far as the target.
    fn confirm(&mut self, trial: &Trial) -> Result<Found<R::Thing>> {
        self.fly(trial.launch, self.ticks.min(self.ticks_past(trial.time)), self.bounces)
    }

    fn fly(&mut self, launch: Launch, ticks: u64, bounces: u32) -> Result<Found<R::Thing>> {
        let until = Until::ticks(ticks).or_bounces(bounces);
        let forecast = self.range.fly(self.state_of(launch), until, Care::Full)?;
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
