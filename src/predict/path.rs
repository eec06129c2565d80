//! A predicted flight, tick by tick, and what is noticed along it.

use crate::caveat::{Caveat, Caveats};
use crate::integrate::rounding::RoundingLoss;
use crate::integrate::step_model::{StepModel, length};
use crate::integrate::stepper::{PredictionState, Stepper};
use crate::physics::{Clock, Field, Integrator, State};

/// The ticks of a flight and nothing else, for searches that fly many.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Steps {
    stepper: Stepper,
    state: State,
    pub memory: PredictionState,
    clock: Clock,
    /// The engine's step, for a shot that only [translates](Stepper::translate). Its whole state
    /// is then in `memory`.
    flat: Option<StepModel>,
}

impl Steps {
    #[inline]
    pub(super) fn new(
        stepper: Stepper,
        field: &Field,
        clock: Clock,
        state: State,
        memory: PredictionState,
    ) -> Self {
        let is_flat =
            !stepper.turns(&state) && stepper.forces(field.at(0.0)).dependence().is_empty();
        Self { stepper, state, memory, clock, flat: stepper.model.filter(|_| is_flat) }
    }

    /// Makes each step span so many `ticks` under one force, if the shot only translates.
    pub fn lengthen(&mut self, ticks: u32) {
        if let Some(model) = &mut self.flat {
            (model.dt, model.substeps) = (model.dt * ticks as f32, model.substeps * ticks);
        }
    }

    /// The state after one more tick, unless it diverges. `field` is the predictor's.
    #[inline(always)]
    pub fn next(&mut self, field: &Field) -> Option<State> {
        if let Some(model) = &self.flat {
            let mut engine = self.memory.engine;
            self.memory.capped |= self.stepper.translate(model, &mut engine).any();
            self.memory.engine = engine;
            return Some(engine.with_heading(0.0)).filter(State::is_bounded);
        }
        // These are copied because, once the address of a field of `self` is taken, the compiler
        // no longer keeps the loop above in registers.
        let (stepper, state, mut memory) = (self.stepper, self.state, self.memory);
        let next = stepper.step(&state, &mut memory, field.at(self.clock.time()));
        next.is_bounded().then(|| {
            (self.state, self.memory) = (next, memory);
            self.clock.ticks += 1;
            next
        })
    }
}

/// When an engine puts a body to sleep.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sleep {
    /// The speed under which a body counts as still, in m/s. At 0 it never sleeps.
    pub speed: f32,
    /// For how long it must be still, in seconds.
    pub delay: f32,
    /// For how long it has been, in seconds.
    pub still_for: f32,
}

impl Sleep {
    /// Whether the body may fall asleep in a step of `dt`. An engine's count can lag by a step.
    pub(crate) fn is_due(&self, dt: f32) -> bool {
        self.speed > 0.0 && self.still_for + 2.0 * dt >= self.delay
    }
}

/// A predicted flight: an iterator over the state after each tick.
#[derive(Clone, Debug)]
pub struct Path {
    pub(super) steps: Steps,
    pub(super) field: Field,
    pub(super) caveats: Caveats,
    /// For a body in a game's own world.
    pub(super) sleep: Option<Sleep>,
    pub(super) rounding: RoundingLoss,
}

impl Path {
    /// What to know about the part of the path taken so far.
    pub fn caveats(&self) -> Vec<Caveat> {
        let mut caveats = self.caveats;
        caveats.add_if(self.steps.memory.capped, Caveat::Capped);
        caveats.iter().collect()
    }

    #[inline(never)]
    fn next_in_game(&mut self) -> Option<State> {
        let before = self.steps.memory.engine;
        let next = self.steps.next(&self.field)?;
        let (stepper, after) = (&self.steps.stepper, &self.steps.memory.engine);
        if let (Some(model), Some(sleep)) = (&stepper.model, &mut self.sleep) {
            let is_corrected = stepper.integrator == Integrator::RapierCorrected;
            let is_coarse = self.rounding.note(model, &before, is_corrected).is_some();
            self.caveats.add_if(is_coarse, Caveat::Coarse);
            self.caveats.add_if(sleep.is_due(model.dt), Caveat::Asleep);
            // The margin covers the rounding in the engine's own test.
            let is_still = length(after.position - before.position) < 1.05 * sleep.speed * model.dt;
            sleep.still_for = if is_still { sleep.still_for + model.dt } else { 0.0 };
        }
        Some(next)
    }

    #[cold]
    fn explain_end(&mut self) {
        let Steps { stepper, state, clock, .. } = &self.steps;
        let is_bad = stepper.fault(state, self.field.at(clock.time())).is_some();
        self.caveats.add_if(is_bad, Caveat::ForceNotFinite);
    }
}

impl Iterator for Path {
    type Item = State;

    #[inline(always)]
    fn next(&mut self) -> Option<State> {
        let next =
            if self.sleep.is_some() { self.next_in_game() } else { self.steps.next(&self.field) };
        if next.is_none() {
            self.explain_end();
        }
        next
    }
}
