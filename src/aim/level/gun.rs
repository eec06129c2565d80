//! Fires a problem's shots into the level.

use super::trial::Trial;
use crate::aim::forecaster::ShotForecaster;
use crate::aim::problem::Problem;
use crate::aim::solution::{LevelSolution, Solution};
use crate::error::Result;
use crate::forecast::{End, Forecast, Recorder, Until};
use crate::integrate::stepper::PredictionState;
use crate::physics::{State, squared_length};

/// A trial is flown in full if it misses by less than this fraction of its length. Free flight from
/// the last bounce is not exact for every body, but it is this good.
const CLOSE: f64 = 1e-3;

pub(super) struct Gun<'a, L> {
    pub forecaster: &'a mut L,
    /// The same shots in free flight.
    pub problem: Problem<'a>,
    /// The most bounces that a hit may have.
    pub bounces: u32,
}

impl<L: ShotForecaster> Gun<'_, L> {
    /// Stops just after `time`, or at the hit after `bounces`.
    fn until(&self, time: f64, bounces: u32) -> Until {
        let ticks = (time / self.problem.dt) as u64 + 2;
        Until::ticks(ticks.min(self.problem.ticks)).or_bounces(bounces)
    }

    /// Forecasts a shot that should reach the target at `time`, and judges it.
    pub fn fire(
        &mut self,
        setting: f64,
        time: f64,
        bounces: u32,
    ) -> Result<LevelSolution<L::Thing>> {
        let forecast = self.fly(setting, self.until(time, bounces), true)?;
        let trial = Trial::new(&self.problem, setting, &forecast, bounces);
        let solution = self.problem.solution(&trial.pass, trial.hits);
        let solution =
            Solution { bounces: trial.bounces, caveats: forecast.caveats.clone(), ..solution };
        Ok(LevelSolution { solution, forecast, blocked_by: None })
    }

    /// Whether, by a cheap estimate, a shot reaches the target at `time` with no bounce.
    pub fn may_be_clear(&mut self, setting: f64, time: f64) -> Result<bool> {
        let forecast = self.fly(setting, self.until(time, 0), false)?;
        Ok(Trial::new(&self.problem, setting, &forecast, 0).hits)
    }

    fn fly(&mut self, setting: f64, until: Until, is_exact: bool) -> Result<Forecast<L::Thing>> {
        let launch = self.problem.launch(setting);
        match is_exact {
            true => self.forecaster.forecast(launch, until),
            false => self.forecaster.estimate(launch, until),
        }
    }

    /// A trial that goes on from its last bounce in free flight. That is cheap, and it shows where
    /// a shot would go if it got through a narrow gap. One that comes close is then flown in full.
    pub fn trial(&mut self, setting: f64, is_exact: bool) -> Result<Trial> {
        let (problem, bounces) = (self.problem, self.bounces);
        let until = Until::ticks(problem.ticks).or_bounces(bounces).or_leaving();
        let mut forecast = match bounces {
            0 => Recorder::new(problem.launch(setting), problem.dt, Until::ticks(0))?.finish(),
            _ => self.fly(setting, until, is_exact)?,
        };
        let flown = forecast.ticks();
        if forecast.end != End::Fuse || flown as u64 >= problem.ticks {
            return Ok(Trial::new(&problem, setting, &forecast, bounces));
        }
        extend(&problem, &mut forecast.states);
        let open = Trial::new(&problem, setting, &forecast, bounces);
        let is_wide = open.pass.miss > problem.aim.tolerance() + CLOSE * open.length;
        if is_wide || open.pass.time < flown as f64 * problem.dt {
            return Ok(open);
        }
        let forecast = self.fly(setting, self.until(open.pass.time, bounces), is_exact)?;
        let real = Trial::new(&problem, setting, &forecast, bounces);
        Ok(if forecast.end == End::Fuse || real.hits {
            open.with_pass_of(&real)
        } else {
            open.blocked()
        })
    }
}

/// Adds ticks of free flight to `states`, until the shot has left the target behind.
fn extend(&Problem { predictor, aim, ticks, dt, .. }: &Problem, states: &mut Vec<State>) {
    let (flown, mut before) = (states.len() - 1, states[states.len() - 1]);
    // Flight without a turn is much cheaper, and the same if the forces do not depend on it.
    if predictor.dependence().is_empty() {
        before = before.with_heading(0.0).with_spin(0.0);
    }
    let mut steps = predictor.steps_after(flown as u64, before, PredictionState::new(&before));
    let offset = |state: &State, tick: usize| state.position - aim.target_at(tick as f64 * dt);
    let far = 4.0 * squared_length(offset(&before, flown));
    while states.len() as u64 <= ticks {
        let Some(after) = steps.next(&predictor.field) else { break };
        let (away, velocity) = (offset(&after, states.len()), after.velocity - aim.target_velocity);
        states.push(after);
        let is_leaving =
            away.dot(&velocity) > 0.0 && away.dot(&(after.velocity - before.velocity)) >= 0.0;
        if is_leaving && squared_length(away) > far {
            break;
        }
        before = after;
    }
}
