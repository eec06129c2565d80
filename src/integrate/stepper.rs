//! One body through one tick, by hand or in an engine.

use super::coupling::{Carry, Correction, accurate_step, mean_load};
use super::schemes;
use super::step_model::{Caps, EngineState, StepModel, narrow};
use crate::error::Error;
use crate::physics::{Body, Drag, FieldAt, Forces, Integrator, Load, Motion, State, Vector, World};

/// A body's parameters and its integrator, fixed for a tick or for a whole prediction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stepper {
    pub integrator: Integrator,
    pub dt: f64,
    /// The engine's step. A hand-written scheme has none.
    pub model: Option<StepModel>,
    pub gravity: Vector,
    pub wind: Vector,
    pub mass: f64,
    pub inertia: f64,
    pub drag: Drag,
    pub load: Load,
}

/// What an engine must be given for one step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Handover {
    /// All the force and torque that the step must see, apart from gravity.
    pub load: Load,
    /// With the corrected coupling, for a body in free flight.
    pub correction: Option<Correction>,
    pub evaluations: u64,
}

/// What a prediction keeps between ticks, as the engine does, beyond a [`State`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct PredictionState {
    pub engine: EngineState,
    pub carry: Option<Carry>,
    /// Whether a contact holds the body as the next tick starts.
    pub is_held: bool,
    /// Whether one of the engine's caps has acted.
    pub capped: bool,
}

impl PredictionState {
    pub fn new(state: &State) -> Self {
        Self { engine: EngineState::new(state), carry: None, is_held: false, capped: false }
    }
}

impl Stepper {
    #[inline]
    pub fn new(world: &World, body: &Body, load: &Load) -> Self {
        let model = world.integrator.is_engine().then(|| StepModel::new(world, body));
        Self::with_model(world, body, load, model)
    }

    #[inline]
    pub fn with_model(world: &World, body: &Body, load: &Load, model: Option<StepModel>) -> Self {
        Self {
            integrator: world.integrator,
            dt: world.dt(),
            model,
            gravity: world.gravity,
            wind: world.wind,
            mass: body.mass,
            inertia: body.inertia,
            drag: body.drag,
            load: *load,
        }
    }

    #[inline]
    pub fn forces<'a>(&self, field: FieldAt<'a>) -> Forces<'a> {
        Forces::new(self.drag, self.wind, field, self.mass, self.inertia)
    }

    #[inline]
    pub fn motion<'a>(&self, field: FieldAt<'a>) -> Motion<'a> {
        Motion {
            held: self.gravity + self.load.force / self.mass,
            angular: self.load.torque / self.inertia,
            forces: self.forces(field).per_mass(),
        }
    }

    /// Whether the body may turn, or the step is one that [`Self::translate`] cannot take.
    #[inline]
    pub fn turns(&self, state: &State) -> bool {
        let is_flat = state.heading == 0.0 && state.spin == 0.0 && self.load.torque == 0.0;
        !is_flat || self.integrator != Integrator::Rapier
    }

    /// The load for a plain engine step from `state`: every force, frozen for the tick.
    #[inline(always)]
    pub fn plain_load(&self, state: &State, field: FieldAt) -> Load {
        self.forces(field).add_to(self.load, state, 0.0)
    }

    /// What to give the engine for the step from `engine`, whose heading is `heading`. The
    /// bridge, the lab and predictions all come through here. `is_held` says whether a contact or
    /// a joint holds the body. Returns nothing once the true path has run off to infinity.
    #[inline(always)]
    pub fn hand_over(
        &self,
        engine: &EngineState,
        heading: f64,
        carry: Option<&Carry>,
        is_held: bool,
        field: FieldAt,
    ) -> Option<Handover> {
        let state = engine.with_heading(heading);
        let (Some(model), Integrator::RapierCorrected) = (&self.model, self.integrator) else {
            let load = self.plain_load(&state, field);
            return Some(Handover { load, correction: None, evaluations: 1 });
        };
        self.corrected(model, engine, &state, carry, is_held, field)
    }

    /// [`Self::hand_over`] for the corrected coupling.
    #[inline(never)]
    fn corrected(
        &self,
        model: &StepModel,
        engine: &EngineState,
        state: &State,
        carry: Option<&Carry>,
        is_held: bool,
        field: FieldAt,
    ) -> Option<Handover> {
        let motion = self.motion(field);
        if is_held {
            // The correction would lift a resting body a little in every step, and keep it awake.
            let (end, evaluations) = accurate_step(&motion, state, self.dt);
            let load = mean_load(model, state, &end);
            return end.is_bounded().then_some(Handover { load, correction: None, evaluations });
        }
        let (correction, evaluations) = Correction::new(model, &motion, self.dt, engine, carry);
        let handover =
            Handover { load: correction.load, correction: Some(correction), evaluations };
        correction.is_bounded().then_some(handover)
    }

    /// One tick of plain `rapier`, for a body that does not [turn](Self::turns) and whose forces
    /// depend on its velocity alone.
    #[inline(always)]
    pub fn translate(&self, model: &StepModel, engine: &mut EngineState) -> Caps {
        let forces = self.forces(FieldAt::default()).assume_plain();
        let load = forces.add_to(self.load, &engine.with_heading(0.0), 0.0);
        model.translate(engine, narrow(load.force))
    }

    /// One tick of one body, with the step model standing in for the engine.
    pub fn step(&self, state: &State, memory: &mut PredictionState, field: FieldAt) -> State {
        let Some(model) = &self.model else {
            return schemes::step(self.integrator, &self.motion(field), state, self.dt).0;
        };
        let mut engine = memory.engine.moved_to(state);
        let (carry, is_held) = (memory.carry.take(), std::mem::take(&mut memory.is_held));
        let Some(handover) = self.hand_over(&engine, state.heading, carry.as_ref(), is_held, field)
        else {
            return State::diverged();
        };
        engine = handover.correction.map_or(engine, |correction| correction.launch);
        let capped = model.step(&mut engine, &handover.load).any();
        memory.capped |= capped;
        if let Some(correction) = &handover.correction {
            memory.carry = correction.finish(model, &mut engine, !capped);
        }
        memory.engine = engine;
        engine.state()
    }

    /// The error, if the tick from `state` fails because a game's function is not finite.
    pub fn fault(&self, state: &State, field: FieldAt) -> Option<Error> {
        field.fault_in(state, |field| _ = self.step(state, &mut PredictionState::new(state), field))
    }
}
