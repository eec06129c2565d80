//! The long first part of an engine shot's flight under drag alone, in a loop with nothing else.
//!
//! This is where aim spends its time. Each tick waits for a square root, and meanwhile the
//! processor can fly other shots, so three together cost little more than one.

use std::ops::RangeInclusive;

use super::problem::Problem;
use crate::integrate::step_model::{EngineState, StepModel, widen};
use crate::physics::State;

/// The run-up ends this many ticks before the middle shot passes the target, since the others get
/// there a tick or two sooner or later.
const TICKS_SHORT: f64 = 4.0;

impl Problem<'_> {
    /// Flies shots until the middle one is about to land, or to pass the target during `window`.
    /// Returns their states and the ticks flown; or none, unless this loop applies to them.
    pub fn run_up<const N: usize>(
        &self,
        settings: [f64; N],
        window: &RangeInclusive<f64>,
    ) -> Option<([State; N], u64)> {
        let stepper = &self.predictor.stepper;
        let is_flat = !stepper.turns(&self.aim.muzzle) && self.dependence.is_empty();
        let model = stepper.model.filter(|_| is_flat)?;
        let launches = settings.map(|setting| self.launch(setting));
        let engines = launches.map(|launch| EngineState::translating(&launch));
        // Rapier's own count, known at compile time, lets the substeps unroll.
        let (engines, ticks) = match model.substeps {
            4 => self.coast(engines, StepModel { substeps: 4, ..model }, window),
            _ => self.coast(engines, model, window),
        };
        let states = engines.map(|engine| engine.with_heading(0.0));
        // A launch has more bits than the engine keeps, and a divergence must be met tick by tick.
        let is_usable = ticks > 0 && states.iter().all(State::is_bounded);
        Some(if is_usable { (states, ticks) } else { (launches, 0) })
    }

    #[inline(always)]
    fn coast<const N: usize>(
        &self,
        mut engines: [EngineState; N],
        model: StepModel,
        window: &RangeInclusive<f64>,
    ) -> ([EngineState; N], u64) {
        let (stepper, ground, dt) = (self.predictor.stepper, self.ground, self.dt);
        let [first, last] = [window.start(), window.end()].map(|time| (time / dt) as u64);
        let last = last.saturating_sub(1).min(self.ticks.saturating_sub(1));
        for tick in 0..last {
            let middle = engines[N / 2];
            if tick >= first {
                let closing = widen(middle.velocity) - self.target_velocity_at(tick as f64 * dt);
                let offset = widen(middle.position) - self.target_at(tick as f64 * dt);
                if (offset + closing * (TICKS_SHORT * dt)).dot(&closing) > 0.0 {
                    return (engines, tick);
                }
            }
            let mut next = engines;
            for engine in &mut next {
                stepper.translate(&model, engine);
            }
            // A batch only reports which side of the target each shot passes, so it need not stop
            // at the ground.
            if N == 1 && ground.height(widen(next[0].position)) <= 0.0 {
                return (engines, tick);
            }
            engines = next;
        }
        (engines, last)
    }
}
