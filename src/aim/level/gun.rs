//! Fires a problem's shots into the level, and counts the work.

use super::trial::{Tracer, Trial};
use crate::aim::descent::{Probe, Standing};
use crate::aim::forecaster::ShotForecaster;
use crate::aim::problem::{Problem, Shot};
use crate::aim::settings::Goal;
use crate::error::Result;
use crate::forecast::{End, Forecast, ForecastBuilder, Until, bounces_in};
use crate::integrate::stepper::PredictionState;
use crate::physics::{State, shorter_way, squared_length};

/// A trial is flown in full if it misses by less than this fraction of its length. Free flight from
/// the last bounce is not exact for every body, but it is this good.
const CLOSE: f64 = 1e-3;
/// The most ticks in one step of that free flight. Under gravity, a chord of so many lies 5 mm from
/// its arc at 60 Hz.
const LONGEST_STRIDE: u32 = 4;
/// A flight goes on for this fraction past the time at which it is expected at the target.
const OVERRUN: f64 = 0.05;
/// A shot that has yet to stop is judged as if it went on for this many seconds.
const ROLL_ON: f64 = 0.5;
/// Work is counted in ticks of a forecast. Starting a flight costs about as much as this many, and
/// a tick of free flight under drag alone costs about one over the second figure.
const WORK_TO_START: u64 = 30;
const PLAIN_TICKS_PER_WORK: u64 = 8;

/// How truly a shot is flown, from the cheapest to the most expensive.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Fidelity {
    /// In free flight, through everything.
    Free,
    Estimate,
    Exact,
}

pub(super) struct Gun<'a, L> {
    pub forecaster: &'a mut L,
    /// The same shots in free flight.
    pub problem: Problem<'a>,
    /// The work done so far.
    pub work: &'a mut u64,
}

impl<L: ShotForecaster> Gun<'_, L> {
    /// The state that `shot` starts in.
    pub fn launch(&mut self, shot: Shot) -> Result<State> {
        self.forecaster.start(self.problem.aim.launch(shot.speed, shorter_way(shot.angle)))
    }

    /// Whether `shot` starts elsewhere than free-flight aim takes it to.
    pub fn moves_launch(&mut self, shot: Shot) -> Result<bool> {
        Ok(self.launch(shot)? != self.problem.aim.launch(shot.speed, shorter_way(shot.angle)))
    }

    /// Judges a shot that is expected at the target after `time`, with up to `bounces` on the way.
    pub fn probe(&mut self, shot: Shot, time: f64, bounces: u32, how: Fidelity) -> Result<Probe> {
        if self.problem.aim.goal == Goal::Pass && how != Fidelity::Exact {
            return Ok(self.trial(shot, 0.0, bounces, how)?.probe(&self.problem, shot));
        }
        Ok(self.fire(shot, time, bounces, how)?.0)
    }

    /// The same, with the flight itself, which is in the level all the way.
    pub fn fire(
        &mut self,
        shot: Shot,
        time: f64,
        bounces: u32,
        how: Fidelity,
    ) -> Result<(Probe, Forecast<L::Thing>)> {
        let (launch, whole) = (self.launch(shot)?, Until::ticks(self.problem.ticks));
        let until = match self.problem.aim.goal {
            Goal::Pass => self.until((1.0 + OVERRUN) * time, bounces),
            Goal::Fuse(_) => whole.or_bounces(bounces),
            Goal::Rest if how == Fidelity::Exact => whole,
            Goal::Rest => whole.or_resting(),
        };
        let forecast = self.fly(launch, until, how)?;
        let probe = match self.problem.aim.goal {
            Goal::Pass => {
                let trial = Tracer::new(&self.problem, &forecast, bounces).finish(0.0);
                let is_blocked = forecast.end == End::Hit && !trial.hits && trial.ends_nearest;
                if is_blocked { trial.blocked() } else { trial }.probe(&self.problem, shot)
            }
            Goal::Fuse(_) => self.at_fuse(shot, &forecast),
            Goal::Rest => self.at_rest(shot, &forecast),
        };
        Ok((probe, forecast))
    }

    fn at_fuse(&mut self, shot: Shot, forecast: &Forecast<L::Thing>) -> Probe {
        let Problem { ticks, dt, .. } = self.problem;
        let (mut end, flown) = (forecast.last(), forecast.ticks() as u64);
        let standing = match forecast.end {
            End::Landed if flown == ticks => Standing::Valid,
            End::Landed => Standing::Guide,
            End::Hit | End::Diverged => Standing::Blocked,
            End::Fuse if flown == ticks => Standing::Valid,
            End::Fuse => Standing::Guide,
        };
        if forecast.end == End::Landed || (forecast.end == End::Fuse && flown < ticks) {
            // Flying on through the ground keeps the error smooth.
            let aloft = forecast.ticks() - usize::from(forecast.end == End::Landed);
            self.fly_on(aloft, forecast.states[aloft], 1, |_, _, after| {
                end = *after;
                true
            });
        }
        let probe = Probe::at(&self.problem, shot, end.position, ticks as f64 * dt);
        Probe { standing, bounces: bounces_in(&forecast.hits), ..probe }
    }

    fn at_rest(&self, shot: Shot, forecast: &Forecast<L::Thing>) -> Probe {
        let (end, dt) = (forecast.last(), self.problem.dt);
        let stopped = forecast.steady_from(|state| state.position).map(|tick| tick as f64 * dt);
        let (standing, time, position) = match forecast.landing.map(|it| it.time).or(stopped) {
            _ if forecast.end == End::Diverged => (Standing::Blocked, 0.0, end.position),
            Some(time) => (Standing::Valid, time, end.position),
            None => {
                let time = forecast.ticks() as f64 * dt;
                (Standing::Guide, time, end.position + end.velocity * ROLL_ON)
            }
        };
        let probe = Probe::at(&self.problem, shot, position, time);
        Probe { standing, bounces: bounces_in(&forecast.hits), ..probe }
    }

    /// Stops just after `time`, or at the hit after `bounces`.
    fn until(&self, time: f64, bounces: u32) -> Until {
        let ticks = ((time / self.problem.dt) as u64).saturating_add(2);
        Until::ticks(ticks.min(self.problem.ticks)).or_bounces(bounces)
    }

    /// For free flight it gives the launch alone, which [`Self::fly_on`] then carries on.
    fn fly(&mut self, launch: State, until: Until, how: Fidelity) -> Result<Forecast<L::Thing>> {
        let forecast = match how {
            Fidelity::Free => {
                ForecastBuilder::new(launch, self.problem.dt, Until::ticks(0))?.finish([])
            }
            Fidelity::Estimate => self.forecaster.estimate(launch, until)?,
            Fidelity::Exact => self.forecaster.forecast(launch, until)?,
        };
        if how != Fidelity::Free {
            *self.work += WORK_TO_START + forecast.ticks() as u64;
        }
        Ok(forecast)
    }

    /// A trial that goes on from its last bounce in free flight. That is cheap, and it shows where
    /// a shot would go if it got through a narrow gap. One that comes close is then flown in full.
    pub fn trial(
        &mut self,
        shot: Shot,
        setting: f64,
        bounces: u32,
        how: Fidelity,
    ) -> Result<Trial> {
        let (problem, launch) = (self.problem, self.launch(shot)?);
        let until = Until::ticks(problem.ticks).or_bounces(bounces).or_leaving();
        let forecast = self.fly(launch, until, if bounces == 0 { Fidelity::Free } else { how })?;
        let (mut tracer, flown) = (Tracer::new(&problem, &forecast, bounces), forecast.ticks());
        if forecast.end != End::Fuse || flown as u64 >= problem.ticks {
            return Ok(tracer.finish(setting));
        }
        // It stops once it has left the target behind. A target that curves may come back to it.
        let far = if problem.is_target_steady() {
            4.0 * squared_length(tracer.latest())
        } else {
            f64::MAX
        };
        let stride =
            if how == Fidelity::Free { 1 } else { coarse_stride(&problem, &forecast.last()) };
        self.fly_on(flown, forecast.last(), stride, |time, before, after| {
            let away = tracer.add(after.position, time);
            squared_length(away) <= far
                || away.dot(&(after.velocity - problem.aim.target_velocity)) <= 0.0
                || away.dot(&(after.velocity - before.velocity)) < 0.0
        });
        let open = tracer.finish(setting);
        let is_wide = open.pass.miss > problem.aim.tolerance() + CLOSE * open.length;
        if is_wide || open.pass.time < flown as f64 * problem.dt || how == Fidelity::Free {
            return Ok(open);
        }
        let forecast = self.fly(launch, self.until(open.pass.time, bounces), how)?;
        let real = Tracer::new(&problem, &forecast, bounces).finish(setting);
        Ok(if forecast.end == End::Fuse || real.hits {
            open.with_pass_of(&real)
        } else {
            open.blocked()
        })
    }

    /// Goes on in free flight from a shot that is in `state` after `flown` ticks, until the time is
    /// up, in steps of `stride` ticks. `goes_on` is given the end time of each step, and the states
    /// before and after it.
    #[inline(always)]
    fn fly_on(
        &mut self,
        flown: usize,
        mut state: State,
        stride: u32,
        mut goes_on: impl FnMut(f64, &State, &State) -> bool,
    ) {
        let Problem { predictor, ticks, dt, .. } = self.problem;
        // Flight without a turn is much cheaper, and the same if the forces do not depend on it.
        let is_plain = predictor.dependence().is_empty();
        if is_plain {
            state = state.with_heading(0.0).with_spin(0.0);
        }
        let mut tick = flown as u64;
        let mut steps = predictor.steps_after(tick, state, PredictionState::new(&state));
        steps.lengthen(stride);
        while tick < ticks {
            let Some(after) = steps.next(&predictor.field) else { break };
            tick += u64::from(stride);
            if !goes_on(tick as f64 * dt, &state, &after) {
                break;
            }
            state = after;
        }
        let added = (tick - flown as u64) / u64::from(stride);
        *self.work += 1 + if is_plain { added / PLAIN_TICKS_PER_WORK } else { added };
    }
}

/// How many ticks of a trial's last leg may share one drag force. Holding it for n ticks puts the
/// path out by under n·dt times the braking rate, as a fraction of the distance that drag costs.
fn coarse_stride(problem: &Problem, from: &State) -> u32 {
    let stepper = &problem.predictor.stepper;
    if stepper.turns(&State::default()) || !problem.predictor.dependence().is_empty() {
        return 1;
    }
    let airspeed = (from.velocity - stepper.wind).norm();
    let braking = (stepper.drag.k * airspeed + stepper.drag.linear) / stepper.mass;
    let lost = (braking * problem.ticks as f64 * problem.dt / 2.0).min(1.0);
    ((CLOSE / (braking * problem.dt * lost / 2.0)) as u32).clamp(1, LONGEST_STRIDE)
}
