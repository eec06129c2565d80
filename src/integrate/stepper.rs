//! One body's figures and one integrator, fixed for a tick or a whole prediction.

use super::columns::{EventCandidate, EventFilter, StateColumns, advance_together};
use super::coupling::{Carry, Correction};
use super::schemes::{self, with_scheme};
use super::step_model::{EngineState, StepModel, narrow, widen};
use crate::physics::{Body, Drag, Integrator, Load, Motion, State, World};

/// Moves states through ticks. For Rapier it runs the model, or prepares the real engine's step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stepper {
    pub integrator: Integrator,
    pub dt: f64,
    pub motion: Motion,
    pub model: StepModel,
    pub drag: Drag,
    pub load: Load,
}

/// What the model keeps between ticks, as the engine does, beyond a [`State`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct PredictionState {
    pub engine: EngineState,
    pub carry: Option<Carry>,
    /// Whether one of Rapier's caps has acted.
    pub capped: bool,
}

/// Drag that is too stiff for a plain scheme.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stiffness {
    pub z: f64,
    pub safe_tick_rate: f64,
}

impl PredictionState {
    pub fn new(state: &State) -> Self {
        Self { engine: EngineState::new(state), carry: None, capped: false }
    }
}

impl Stepper {
    pub fn new(world: &World, body: &Body, load: &Load) -> Self {
        Self {
            integrator: world.integrator,
            dt: world.dt(),
            motion: Motion::new(world, body, load),
            model: StepModel::new(world, body),
            drag: body.drag,
            load: *load,
        }
    }

    /// How stiff the tick from `state` is, if too much so for this integrator.
    pub fn stiffness(&self, state: &State) -> Option<Stiffness> {
        let motion = &self.motion;
        let z = motion.stiffness(state) * self.dt;
        (z > 1.0 && !self.integrator.is_error_controlled()).then(|| {
            // The airspeed never rises past the larger of its present and terminal values. Half
            // of z's limit also keeps the approach to terminal speed from oscillating.
            let worst = motion.drag.k + motion.drag.side_drag;
            let terminal = (motion.held.norm() * worst).sqrt();
            let rate = (worst * (state.velocity - motion.wind).norm()).max(terminal);
            Stiffness { z, safe_tick_rate: (2.0 * rate).ceil() }
        })
    }

    /// False for the common shot, which is spared all trigonometry.
    #[inline]
    pub fn turns(&self, state: &State) -> bool {
        let is_flat = state.heading == 0.0 && state.spin == 0.0 && self.load.torque == 0.0;
        !is_flat || self.integrator != Integrator::Rapier
    }

    /// `state` for an engine that now holds `held`. The engine's own cosine and sine are kept
    /// where they give the same heading, since a round trip through the angle can change a bit.
    #[inline]
    pub fn resume(&self, state: &State, held: &EngineState) -> EngineState {
        if self.turns(state) && held.heading() != state.heading {
            return EngineState::new(state);
        }
        let flat = EngineState::translating(state);
        if self.turns(state) {
            EngineState { nose: held.nose, spin: state.spin as f32, ..flat }
        } else {
            flat
        }
    }

    /// The user load for a plain Rapier step from `engine`, whose heading is `heading`.
    #[inline(always)]
    pub fn plain_load(&self, engine: &EngineState, heading: f64) -> Load {
        let drag = self.drag.against(widen(engine.velocity) - self.motion.wind, heading);
        Load { force: self.load.force + drag, ..self.load }
    }

    pub fn correction(&self, engine: &EngineState, carry: Option<&Carry>) -> Correction {
        Correction::new(&self.model, &self.motion, self.dt, engine, carry)
    }

    /// The state that an engine step from `before` ended in.
    #[inline]
    pub fn result(&self, before: &State, engine: &EngineState) -> State {
        if self.turns(before) { engine.state() } else { engine.with_heading(before.heading) }
    }

    /// One tick of the model of plain Rapier, for a body that does not [turn](Self::turns).
    /// Returns whether the speed cap acted.
    #[inline(always)]
    pub fn translate(&self, engine: &mut EngineState) -> bool {
        let force = narrow(self.plain_load(engine, 0.0).force);
        self.model.translate(engine, force)
    }

    /// One tick of one body.
    pub fn step(&self, state: &State, memory: &mut PredictionState) -> State {
        if !self.integrator.is_engine() {
            return schemes::step(self.integrator, &self.motion, state, self.dt).0;
        }
        let mut engine = self.resume(state, &memory.engine);
        if self.integrator == Integrator::Rapier {
            let load = self.plain_load(&engine, state.heading);
            memory.capped |= self.model.step(&mut engine, &load);
        } else {
            let correction = self.correction(&engine, memory.carry.as_ref());
            if !correction.is_bounded() {
                return State::diverged();
            }
            engine = correction.launch;
            let capped = self.model.step(&mut engine, &correction.load);
            memory.capped |= capped;
            memory.carry = (!capped).then(|| correction.finish(&self.model, &mut engine));
        }
        memory.engine = engine;
        self.result(state, &engine)
    }

    /// Whether [`Self::advance_together`] can step bodies that have no spin.
    pub fn vectorises(&self) -> bool {
        let branchless = match self.integrator {
            Integrator::Rapier => self.model.speed_cap.is_none(),
            other => !other.is_error_controlled(),
        };
        branchless && self.drag.is_plain() && self.load.torque == 0.0
    }

    /// One tick of a swarm with no spin, where [`Self::vectorises`] holds. Returns the force
    /// evaluations per body.
    pub fn advance_together(
        &self,
        columns: &mut StateColumns,
        filter: &EventFilter,
        candidates: &mut Vec<EventCandidate>,
    ) -> u64 {
        let this = *self;
        // A count known at compile time lets the substeps unroll, and so the loop vectorise.
        macro_rules! with_substeps {
            ($substeps:expr) => {
                advance_together(
                    columns,
                    filter,
                    candidates,
                    #[inline(always)]
                    move |mut bodies| {
                        let model =
                            StepModel { substeps: $substeps, speed_cap: None, ..this.model };
                        let plain = Self { model, drag: this.drag.assume_plain(), ..this };
                        for state in &mut bodies.0 {
                            let mut engine = EngineState::translating(state);
                            plain.translate(&mut engine);
                            *state = engine.with_heading(0.0);
                        }
                        bodies
                    },
                )
            };
        }
        with_scheme!(self.integrator, |scheme, evaluations| {
            advance_together(columns, filter, candidates, #[inline(always)] move |bodies| {
                let motion = Motion { drag: this.motion.drag.assume_plain(), ..this.motion };
                scheme(&motion, bodies, this.dt)
            });
            evaluations
        }, else {
            match self.model.substeps {
                1 => with_substeps!(1),
                2 => with_substeps!(2),
                4 => with_substeps!(4),
                8 => with_substeps!(8),
                _ => with_substeps!(this.model.substeps),
            }
            1
        })
    }
}

/// Bodies that a [`Stepper`] moves outside any simulation, together where it can.
pub(crate) struct Formation {
    /// Empty when the bodies are stepped together.
    memories: Vec<PredictionState>,
}

impl Formation {
    pub fn new(stepper: &Stepper, starts: &[State]) -> Self {
        let together = stepper.vectorises() && starts.iter().all(|start| start.spin == 0.0);
        Self {
            memories: if together {
                Vec::new()
            } else {
                starts.iter().map(PredictionState::new).collect()
            },
        }
    }

    pub fn advance(
        &mut self,
        stepper: &Stepper,
        columns: &mut StateColumns,
        filter: &EventFilter,
        candidates: &mut Vec<EventCandidate>,
    ) {
        if self.memories.is_empty() {
            stepper.advance_together(columns, filter, candidates);
        } else {
            columns.advance_each(filter, candidates, |member, state| {
                stepper.step(state, &mut self.memories[member])
            });
        }
    }
}
