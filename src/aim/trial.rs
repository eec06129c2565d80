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
    /// Whether the shot gets there before it lands, or strikes a planet.
    pub in_flight: bool,
    /// The tick in which the path diverged, if it did.
    pub diverged_in: Option<u64>,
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
    /// When it touches a planet.
    struck_at: f64,
    has_diverged: bool,
    /// The nearest point so far, its time, and the step that it lies on.
    nearest: (Vector, f64, Vector),
    /// That point's squared distance.
    least: f64,
}

impl<'a> Trial<'a> {
    #[inline(always)]
    pub fn new(problem: &'a AimProblem<'a>, setting: f64) -> Self {
        Self::resumed(problem, setting, problem.launch(setting), 0)
    }

    /// One that is in `state` after `tick` ticks, under forces that do not depend on the time.
    #[inline(always)]
    fn resumed(problem: &'a AimProblem<'a>, setting: f64, state: State, tick: u64) -> Self {
        Self {
            problem,
            setting,
            path: problem.path(state),
            state,
            tick,
            landed_at: f64::INFINITY,
            stopped_at: f64::INFINITY,
            struck_at: f64::INFINITY,
            has_diverged: false,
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
        let Some(after) = self.path.next(&self.problem.predictor.field) else {
            self.has_diverged = true;
            return false;
        };
        let (before, ground, dt) = (self.state, self.problem.ground, self.problem.dt);
        if ground.is_reached(&before, &after) && self.landed_at == f64::INFINITY {
            let fall = (before.position.y - after.position.y) * ground.up;
            let share = ground.height(before.position) / fall;
            self.landed_at = self.time() + share * dt;
            // A hop from the ground is aloft for this share, though its line dips at once.
            let rise = (before.velocity.y * ground.up).max(0.0) * dt;
            self.stopped_at = self.time() + share.max(rise / (rise + fall)) * dt;
        }
        if self.problem.predictor.field.attractors.is_some() && self.struck_at == f64::INFINITY {
            self.struck_at =
                self.time() + dt * self.problem.strike(before.position, after.position);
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

    /// Flies on through `window`, and stops early at a true closest point after the `expected` time.
    #[inline(always)]
    fn finish(mut self, window: &RangeInclusive<f64>, expected: f64) -> Pass {
        let dt = self.problem.dt;
        let last = ((window.end() / dt).ceil() as u64).min(self.problem.ticks);
        while self.tick < last {
            let (from, start) = (self.offset(), self.time());
            if !self.advance() {
                break;
            }
            let is_past = !self.draws_nearer(from, start, 1.0) && start > expected;
            if is_past && self.nearest.1 > *window.start() + dt {
                break;
            }
        }
        self.pass()
    }

    /// Flies one tick of the real flight. False once the shot has landed, diverged, or gone where
    /// it can come no nearer.
    #[inline(always)]
    pub fn fly_on(&mut self) -> bool {
        let (from, start) = (self.offset(), self.time());
        if !self.advance() {
            return false;
        }
        let end = self.landed_at.min(self.struck_at);
        let has_landed = end < f64::INFINITY;
        let span = if has_landed { (end - start) / self.problem.dt } else { 1.0 };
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
        // And likewise one on a planet's surface.
        let is_clear = time <= self.struck_at
            || (time - self.struck_at) * step.norm() <= 2.0 * miss * problem.dt;
        Pass {
            setting: self.setting,
            time,
            miss,
            side: step.perp(&point) / step.norm().max(f64::MIN_POSITIVE),
            closing: step / problem.dt,
            in_flight: time <= self.stopped_at + problem.dt
                && (time <= self.landed_at || is_level())
                && is_clear,
            diverged_in: self.has_diverged.then_some(self.tick),
        }
    }
}

impl AimProblem<'_> {
    /// The closest approach during `window`, even if the shot has gone through the ground by then.
    pub fn pass(&self, setting: f64, window: &RangeInclusive<f64>) -> Pass {
        let first = ((window.start() / self.dt) as u64).min(self.ticks);
        let (start, tick) = match self.run_up([setting], window) {
            Some(([state], tick)) => (state, tick),
            None => (self.launch(setting), 0),
        };
        let mut trial = Trial::resumed(self, setting, start, tick);
        while trial.tick < first && trial.advance() {}
        trial.finish(window, (window.start() + window.end()) / 2.0)
    }

    /// How far to the side three shots pass during `window`, if they can fly abreast.
    pub fn sides_abreast(
        &self,
        settings: [f64; 3],
        window: &RangeInclusive<f64>,
    ) -> Option<[f64; 3]> {
        let (states, tick) = self.run_up(settings, window)?;
        Some(std::array::from_fn(|lane| {
            Trial::resumed(self, settings[lane], states[lane], tick).finish(window, 0.0).side
        }))
    }

    /// The share of the way from `start` to `end` at which a shot touches a planet, or infinity.
    /// One that starts on a planet, or in it, may leave.
    #[inline(never)]
    fn strike(&self, start: Vector, end: Vector) -> f64 {
        let solid = self.predictor.field.attractors().iter().filter(|planet| planet.radius > 0.0);
        let shares = solid.filter_map(|planet| {
            let (from, step) = (start - planet.position, end - start);
            let outside = squared_length(from) - (planet.radius + self.predictor.radius).powi(2);
            let inward = -from.dot(&step);
            let discriminant = inward * inward - squared_length(step) * outside;
            (inward > 0.0 && discriminant >= 0.0)
                .then(|| outside.max(0.0) / (inward + discriminant.sqrt()))
        });
        shares.filter(|&share| share <= 1.0).fold(f64::INFINITY, f64::min)
    }

    /// The closest approach of the whole flight, up to its landing.
    pub fn real_pass(&self, setting: f64) -> Pass {
        let mut trial = Trial::new(self, setting);
        while trial.tick < self.ticks && trial.fly_on() {}
        trial.pass()
    }
}
