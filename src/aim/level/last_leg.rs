//! Trials with nothing in the way of their last leg.
//!
//! That is cheap, and it shows where a shot would go if it got through a narrow gap. The nearer a
//! trial comes, the more exactly it is flown: in leaps, then tick by tick, then through the level.

use super::trial::{Launch, Trial};
use super::{Care, Gunner, Range};
use crate::aim::leap::{STAND_IN_ERROR, longest_leap};
use crate::aim::problem::{AimProblem, Unknown};
use crate::error::Result;
use crate::forecast::{End, Recorder, Until};
use crate::integrate::schemes::rk4;
use crate::integrate::stepper::PredictionState;
use crate::physics::{State, squared_length};

/// A trial is flown in full if it misses by less than this share of its length. Free flight from
/// the last bounce is not exact for every body, but it is this good.
const CLOSE: f64 = 1e-3;
/// The most ticks in a leap. Its chord is then as near the path as an engine's own step is.
const LONGEST_STRIDE: usize = 12;

impl<R: Range> Gunner<'_, R> {
    pub(super) fn trial(&mut self, launch: Launch, care: Care) -> Result<Trial> {
        let (aim, start, bounces) = (self.aim, self.state_of(launch), self.bounces);
        let until = Until::ticks(self.ticks).or_bounces(bounces);
        let mut forecast = match bounces {
            0 => Recorder::new(start, self.dt, Until::ticks(0))?.finish(),
            _ => self.flight(start, until.or_leaving(), care)?,
        };
        let flown = forecast.ticks();
        if forecast.end != End::Fuse || flown as u64 >= self.ticks {
            return Ok(Trial::new(aim, launch, &forecast, self.dt, bounces));
        }
        let is_wide = |trial: &Trial, share| trial.miss > aim.tolerance() + share * trial.length;
        if let Some(stride) = self.stride_for(launch)? {
            self.extend_in_leaps(&mut forecast.states, stride);
            let sketch = Trial::new(aim, launch, &forecast, self.dt, bounces);
            if is_wide(&sketch, STAND_IN_ERROR) {
                return Ok(sketch);
            }
            forecast.states.truncate(flown + 1);
        }
        self.extend_in_ticks(&mut forecast.states);
        let open = Trial::new(aim, launch, &forecast, self.dt, bounces);
        if open.time < flown as f64 * self.dt || is_wide(&open, CLOSE) {
            return Ok(open);
        }
        let until = Until::ticks(self.ticks.min(self.ticks_past(open.time))).or_bounces(bounces);
        let forecast = self.flight(start, until, care)?;
        let real = Trial::new(aim, launch, &forecast, self.dt, bounces);
        Ok(if forecast.end == End::Fuse || self.hits(&real) {
            open.with_pass_of(&real)
        } else {
            open.blocked()
        })
    }

    /// Whether the shot's turning makes no difference to its flight.
    fn is_plain(&self) -> bool {
        self.predictor.dependence().is_empty()
    }

    /// How many ticks one leap can stand in for, if leaps will do.
    fn stride_for(&self, launch: Launch) -> Result<Option<usize>> {
        if !self.is_plain() {
            return Ok(None);
        }
        let aim = self.aim.at_speed(launch.speed);
        let longest = longest_leap(&AimProblem::new(self.predictor, &aim, Unknown::Angle)?);
        Ok(longest.map(|seconds| ((seconds / self.dt) as usize).min(LONGEST_STRIDE)))
    }

    fn extend_in_ticks(&self, states: &mut Vec<State>) {
        let (predictor, mut start) = (self.predictor, states[states.len() - 1]);
        // Flight without a turn is much cheaper.
        if self.is_plain() {
            start = start.with_heading(0.0).with_spin(0.0);
        }
        let memory = PredictionState::new(&start);
        let mut steps = predictor.steps_after(states.len() as u64 - 1, start, memory);
        self.extend(states, || steps.next(&predictor.field));
    }

    /// The ticks inside each leap lie along its chord.
    fn extend_in_leaps(&self, states: &mut Vec<State>, stride: usize) {
        let motion = self.predictor.stepper.motion(Default::default()).assume_plain();
        let mut state = states[states.len() - 1];
        let (mut change, mut left) = (State::default(), 0);
        self.extend(states, || {
            if left == 0 {
                let end = rk4(&motion, &state, stride as f64 * self.dt);
                change.position = (end.position - state.position) / stride as f64;
                change.velocity = (end.velocity - state.velocity) / stride as f64;
                left = stride;
            }
            left -= 1;
            state.position += change.position;
            state.velocity += change.velocity;
            Some(state)
        });
    }

    /// Adds ticks from `next` to `states`, until the shot has left the target behind.
    #[inline]
    fn extend(&self, states: &mut Vec<State>, mut next: impl FnMut() -> Option<State>) {
        let offset =
            |state: &State, tick: usize| state.position - self.aim.target_at(tick as f64 * self.dt);
        let mut before = states[states.len() - 1];
        let far = squared_length(offset(&before, states.len() - 1));
        while states.len() as u64 <= self.ticks {
            let Some(after) = next() else { break };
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
}
