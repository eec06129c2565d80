//! Single trial shots, flown on the exact path.

use std::ops::RangeInclusive;

use super::problem::AimProblem;
use crate::physics::{State, Vector, nearest_on_segment, squared_length};
use crate::predict::Steps;

/// Ticks between the tests of whether a shot has gone for good. One costs about two ticks.
const ESCAPE_TEST_EVERY: u64 = 16;

/// A shot's closest approach to the target.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pass {
    pub setting: f64,
    pub time: f64,
    pub miss: f64,
    /// The part of the miss that lies across the path, with a sign for the side.
    pub side: f64,
    /// The shot's velocity relative to the target there.
    pub closing: Vector,
    /// Whether the shot gets there before it lands.
    pub in_flight: bool,
}

/// A shot on its way, and the nearest that it has come.
pub(super) struct Trial<'a> {
    problem: &'a AimProblem<'a>,
    setting: f64,
    path: Steps,
    state: State,
    /// How many ticks it has flown.
    tick: u64,
    /// When the straight line between ticks meets the ground, in seconds.
    landed_at: f64,
    /// When the curve does.
    stopped_at: f64,
    /// The nearest point so far, its time, and the step that it lies on.
    nearest: (Vector, f64, Vector),
    /// That point's squared distance.
    least: f64,
}

impl<'a> Trial<'a> {
    #[inline(always)]
    pub fn new(problem: &'a AimProblem<'a>, setting: f64) -> Self {
        let state = problem.launch(setting);
        Self {
            problem,
            setting,
            path: problem.path(state),
            state,
            tick: 0,
            landed_at: f64::INFINITY,
            stopped_at: f64::INFINITY,
            nearest: (state.position - problem.aim.target, 0.0, Vector::zeros()),
            least: f64::INFINITY,
        }
    }

    #[inline(always)]
    fn time(&self) -> f64 {
        self.tick as f64 * self.problem.dt
    }

    /// Where it is, as the target sees it.
    #[inline(always)]
    pub fn offset(&self) -> Vector {
        self.state.position - self.problem.aim.target_at(self.time())
    }

    /// Flies one tick, through the ground if need be. False if the path has diverged.
    #[inline(always)]
    fn advance(&mut self) -> bool {
        let Some(after) = self.path.next(&self.problem.predictor.field) else { return false };
        let (before, ground, dt) = (self.state, self.problem.ground, self.problem.dt);
        if ground.is_reached(&before, &after) && self.landed_at == f64::INFINITY {
            let fall = (before.position.y - after.position.y) * ground.up;
            let share = ground.height(before.position) / fall;
            self.landed_at = self.time() + share * dt;
            // A hop from the ground is aloft for this share, though its line dips at once.
            let rise = (before.velocity.y * ground.up).max(0.0) * dt;
            self.stopped_at = self.time() + share.max(rise / (rise + fall)) * dt;
        }
        (self.state, self.tick) = (after, self.tick + 1);
        true
    }

    /// Looks at the first `span` of the tick that began at `from` and `start` seconds, and returns
    /// whether it comes nearer than any before.
    #[inline(always)]
    fn draws_nearer(&mut self, from: Vector, start: f64, span: f64) -> bool {
        let step = self.offset() - from;
        let (point, share) = nearest_on_segment(from, from + step * span);
        let is_nearer = squared_length(point) < self.least;
        if is_nearer {
            self.least = squared_length(point);
            self.nearest = (point, start + share * span * self.problem.dt, step);
        }
        is_nearer
    }

    /// Flies one tick of the real flight. False once the shot has landed, diverged, or gone where
    /// it can come no nearer.
    #[inline(always)]
    pub fn fly_on(&mut self) -> bool {
        let (from, start) = (self.offset(), self.time());
        if !self.advance() {
            return false;
        }
        let has_landed = self.landed_at < f64::INFINITY;
        let span = if has_landed { (self.landed_at - start) / self.problem.dt } else { 1.0 };
        let is_nearer = self.draws_nearer(from, start, span);
        let may_have_gone = !is_nearer && self.tick.is_multiple_of(ESCAPE_TEST_EVERY);
        !(has_landed || (may_have_gone && self.has_gone()))
    }

    #[inline(always)]
    fn has_gone(&self) -> bool {
        let (offset, state) = (self.offset(), self.state);
        let kept = self.problem.escape.map(|escape| escape.kept(offset, &state));
        kept.is_some_and(|kept| squared_length(kept) >= self.least)
    }

    #[inline(always)]
    pub fn pass(&self) -> Pass {
        let (problem, (point, time, step)) = (self.problem, self.nearest);
        let miss = point.norm();
        // A target on the ground is hit as the shot lands, give or take the miss.
        let is_level =
            || problem.ground.height(point + problem.aim.target_at(time)) >= -2.0 * miss - 1e-9;
        Pass {
            setting: self.setting,
            time,
            miss,
            side: step.perp(&point) / step.norm().max(f64::MIN_POSITIVE),
            closing: step / problem.dt,
            in_flight: time <= self.stopped_at + problem.dt
                && (time <= self.landed_at || is_level()),
        }
    }
}

impl AimProblem<'_> {
    /// The closest approach during `window`, even if the shot has gone through the ground by then.
    pub fn pass(&self, setting: f64, window: &RangeInclusive<f64>) -> Pass {
        let first = (window.start() / self.dt) as u64;
        let last = ((window.end() / self.dt).ceil() as u64).min(self.ticks);
        let middle = (window.start() + window.end()) / 2.0;
        let mut trial = Trial::new(self, setting);
        while trial.tick < first.min(last) && trial.advance() {}
        while (first..last).contains(&trial.tick) {
            let (from, start) = (trial.offset(), trial.time());
            if !trial.advance() {
                break;
            }
            // Past the time that was expected, and drawing away from a true closest point.
            let is_past = !trial.draws_nearer(from, start, 1.0) && start > middle;
            if is_past && trial.nearest.1 > *window.start() + self.dt {
                break;
            }
        }
        trial.pass()
    }

    /// The closest approach of the whole flight, up to its landing.
    pub fn real_pass(&self, setting: f64) -> Pass {
        let mut trial = Trial::new(self, setting);
        while trial.tick < self.ticks && trial.fly_on() {}
        trial.pass()
    }
}
