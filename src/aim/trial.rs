//! Single trial shots, flown on the exact path.

use std::ops::RangeInclusive;

use super::escape::Escape;
use super::problem::Problem;
use crate::physics::{State, Vector, nearest_on_segment, squared_length};
use crate::predict::Steps;

/// Ticks between the tests of whether a shot has escaped. One costs about two ticks.
const ESCAPE_TEST_EVERY: u64 = 16;

/// A shot's closest approach to the target.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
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

impl Pass {
    /// The one with the smaller miss.
    pub fn nearer(self, other: Self) -> Self {
        if self.miss < other.miss { self } else { other }
    }
}

/// The point of a path that is nearest the target so far.
pub(super) struct Nearest {
    point: Vector,
    time: f64,
    /// The step that the point lies on.
    step: Vector,
    pub squared_miss: f64,
}

impl Nearest {
    pub fn new(start: Vector) -> Self {
        Self { point: start, time: 0.0, step: Vector::zeros(), squared_miss: f64::INFINITY }
    }

    /// Takes in the first `span` of a `step` that leaves `from` at `start` seconds and lasts `dt`.
    /// Returns whether it comes nearer than any before.
    #[inline(always)]
    pub fn update(&mut self, from: Vector, step: Vector, span: f64, start: f64, dt: f64) -> bool {
        let (point, fraction) = nearest_on_segment(from, from + step * span);
        let squared_miss = squared_length(point);
        let is_nearer = squared_miss < self.squared_miss;
        if is_nearer {
            *self = Self { point, time: start + fraction * span * dt, step, squared_miss };
        }
        is_nearer
    }

    #[inline(always)]
    pub fn pass(&self, setting: f64, dt: f64) -> Pass {
        let Self { point, time, step, .. } = *self;
        let (miss, side) = (point.norm(), step.perp(&point) / step.norm().max(f64::MIN_POSITIVE));
        Pass { setting, time, miss, side, closing: step / dt, in_flight: true, diverged_in: None }
    }
}

/// A shot on its way.
pub(super) struct Trial<'a> {
    problem: &'a Problem<'a>,
    setting: f64,
    path: Steps,
    state: State,
    /// How many ticks it has flown.
    tick: u64,
    /// When the straight line between ticks meets the ground, in seconds.
    landed_at: f64,
    /// When the curved path meets the ground.
    stopped_at: f64,
    /// When it touches a planet.
    struck_at: f64,
    has_diverged: bool,
    nearest: Nearest,
    /// On how many axes it may escape: none, down alone, or down and across.
    pub escape_axes: usize,
}

impl<'a> Trial<'a> {
    #[inline(always)]
    pub fn new(problem: &'a Problem<'a>, setting: f64) -> Self {
        Self::resumed(problem, setting, problem.launch(setting), 0)
    }

    /// A shot that is in `state` after `tick` ticks, under forces that do not depend on the time.
    #[inline(always)]
    fn resumed(problem: &'a Problem<'a>, setting: f64, state: State, tick: u64) -> Self {
        Self {
            problem,
            setting,
            path: problem.predictor.steps(state),
            state,
            tick,
            landed_at: f64::INFINITY,
            stopped_at: f64::INFINITY,
            struck_at: f64::INFINITY,
            has_diverged: false,
            nearest: Nearest::new(state.position - problem.target_at(0.0)),
            escape_axes: 2,
        }
    }

    #[inline(always)]
    fn time(&self) -> f64 {
        self.tick as f64 * self.problem.dt
    }

    /// Its position relative to the target.
    #[inline(always)]
    pub fn offset(&self) -> Vector {
        self.state.position - self.problem.target_at(self.time())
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
            let fraction = ground.height(before.position) / fall;
            self.landed_at = self.time() + fraction * dt;
            // A hop from the ground is in the air for this fraction, though its line dips at once.
            let rise = (before.velocity.y * ground.up).max(0.0) * dt;
            self.stopped_at = self.time() + fraction.max(rise / (rise + fall)) * dt;
        }
        if self.problem.predictor.field.attractors.is_some() && self.struck_at == f64::INFINITY {
            self.struck_at =
                self.time() + dt * self.problem.strike(before.position, after.position);
        }
        (self.state, self.tick) = (after, self.tick + 1);
        true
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
            let is_nearer = self.nearest.update(from, self.offset() - from, 1.0, start, dt);
            if !is_nearer && start > expected && self.nearest.time > *window.start() + dt {
                break;
            }
        }
        self.pass()
    }

    /// Flies one tick of the real flight. False once the shot has landed, diverged, escaped or
    /// run out of time.
    #[inline(always)]
    pub fn fly_on(&mut self) -> bool {
        let (problem, from, start) = (self.problem, self.offset(), self.time());
        if self.tick >= problem.ticks || !self.advance() {
            return false;
        }
        let (end, offset) = (self.landed_at.min(self.struck_at), self.offset());
        let has_landed = end < f64::INFINITY;
        let span = if has_landed { (end - start) / problem.dt } else { 1.0 };
        let is_nearer = self.nearest.update(from, offset - from, span, start, problem.dt);
        let is_due = !is_nearer && self.tick.is_multiple_of(ESCAPE_TEST_EVERY);
        let (state, axes, least) = (self.state, self.escape_axes, self.nearest.squared_miss);
        let clearance =
            |escape: Escape| escape.clearance(offset, &state).rows(0, axes).norm_squared();
        let has_escaped = is_due && problem.escape.is_some_and(|escape| clearance(escape) > least);
        !(has_landed || has_escaped) && self.tick < problem.ticks
    }

    #[inline(always)]
    pub fn pass(&self) -> Pass {
        let (problem, pass) = (self.problem, self.nearest.pass(self.setting, self.problem.dt));
        let Pass { time, miss, closing, .. } = pass;
        // A target on the ground or on a planet is hit as the shot lands, give or take the miss.
        let position = self.nearest.point + problem.target_at(time);
        let is_above =
            time <= self.landed_at || problem.ground.height(position) >= -2.0 * miss - 1e-9;
        let is_outside =
            time <= self.struck_at || (time - self.struck_at) * closing.norm() <= 2.0 * miss;
        Pass {
            in_flight: time <= self.stopped_at + problem.dt && is_above && is_outside,
            diverged_in: self.has_diverged.then_some(self.tick),
            ..pass
        }
    }
}

impl Problem<'_> {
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

    /// How far to the side three shots pass during `window`, if they can be flown together.
    pub fn sides_together(
        &self,
        settings: [f64; 3],
        window: &RangeInclusive<f64>,
    ) -> Option<[f64; 3]> {
        let (states, tick) = self.run_up(settings, window)?;
        Some(std::array::from_fn(|lane| {
            Trial::resumed(self, settings[lane], states[lane], tick).finish(window, 0.0).side
        }))
    }

    /// The fraction of the way from `start` to `end` at which a shot touches a planet, or infinity.
    /// One that starts on a planet, or in it, may leave.
    #[inline(never)]
    pub fn strike(&self, start: Vector, end: Vector) -> f64 {
        let solid = self.predictor.field.attractors().iter().filter(|planet| planet.radius > 0.0);
        let fractions = solid.filter_map(|planet| {
            let (from, step) = (start - planet.position, end - start);
            let outside = squared_length(from) - (planet.radius + self.predictor.radius).powi(2);
            let inward = -from.dot(&step);
            let discriminant = inward * inward - squared_length(step) * outside;
            (inward > 0.0 && discriminant >= 0.0)
                .then(|| outside.max(0.0) / (inward + discriminant.sqrt()))
        });
        fractions.filter(|&fraction| fraction <= 1.0).fold(f64::INFINITY, f64::min)
    }

    /// The closest approach of the whole flight, up to its landing.
    pub fn whole_pass(&self, setting: f64) -> Pass {
        let mut trial = Trial::new(self, setting);
        while trial.fly_on() {}
        trial.pass()
    }
}
