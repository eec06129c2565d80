//! Before and after one step of a game's engine.

use super::{Attachment, Environment, Finish, Push, Reading, Velocities};
use crate::error::Result;
use crate::integrate::coupling::{Carry, Correction};
use crate::integrate::step_model::{EngineState, StepModel, narrow, widen};
use crate::integrate::stepper::{Handover, Stepper};
use crate::physics::{Dependence, FieldAt, Forces, Integrator, Load, State, Vector};
use crate::warning::Warning;

/// In a step shorter than this, in seconds, a controller would only divide rounding by dt.
const SHORTEST_PILOTED_STEP: f64 = 1e-9;
/// A supported body that moves at this fraction of the sleep speed is creeping, not jittering.
const CREEP_FRACTION: f64 = 0.01;

/// What the corrected coupling remembers, during a step or between two.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum Coupling {
    Stepping(Correction, StepModel),
    Between(Option<Carry>),
}

impl Attachment {
    /// Runs the controller and works out the forces. Returns nothing for a body to be left alone:
    /// one that is asleep and not driven, or in a paused game.
    ///
    /// # Errors
    /// If the reading is out of range, or the custom force or wind field is missing or not finite.
    #[inline]
    pub fn before_step(
        &mut self,
        reading: &Reading,
        environment: &Environment,
    ) -> Result<Option<Push>> {
        reading.check()?;
        self.check_force()?;
        environment.check_wind()?;
        if reading.dt == 0.0 {
            return Ok(None);
        }
        self.step_warnings.clear();
        let state = reading.state.state();
        self.run_controller(reading, environment, &state);
        if reading.is_asleep && !self.is_driven() {
            return Ok(None);
        }
        self.push(Step { reading, environment, state: &state, held: self.load }).map(Some)
    }

    /// Sets a ship's load for the step, and adds its warnings.
    #[inline]
    fn run_controller(&mut self, reading: &Reading, environment: &Environment, state: &State) {
        if self.pilot.is_none() || reading.dt < SHORTEST_PILOTED_STEP {
            return;
        }
        let mut conditions = reading.conditions(environment, &self.drag);
        let field = self.field(environment.field());
        self.add_unmodelled(&mut conditions, state, field);
        if reading.is_held || reading.is_asleep || reading.locked_axes != [false; 2] {
            self.pilot.iter_mut().for_each(|pilot| pilot.note_held());
        }
        if let Some(rig) = &mut self.rig {
            rig.centre = widen(reading.centre_of_mass.into());
        }
        let around = environment.surroundings(widen(reading.gravity.into()));
        self.run_pilot(&conditions, state, &around);
        if let Some(pilot) = &self.pilot {
            pilot.warn(self.rig.as_deref(), &conditions, &mut self.step_warnings);
        }
    }

    /// Works out the force and torque for the step, and notes what is wrong with it.
    #[inline]
    fn push(&mut self, mut step: Step) -> Result<Push> {
        let Step { reading, state, .. } = step;
        if let Some(support) = reading.support.filter(|_| self.rolling_resistance > 0.0) {
            let (stepper, field) = step.stepper(self);
            let others = stepper.plain_load(state, field);
            step.held.torque += support.resistance(self.rolling_resistance, reading, &others);
        }
        let (stepper, field) = step.stepper(self);
        let is_corrected = stepper.integrator == Integrator::RapierCorrected;
        let may_be_stiff = self.stiffness.is_none() && stepper.may_be_stiff(state, field);
        let (mut load, mut launch) = match is_corrected {
            true => self.correct(&step),
            false => (stepper.plain_load(state, field), None),
        };
        if !(narrow(load.force).sum() + load.torque as f32).is_finite() {
            step.check_functions(self)?;
            // The game's functions are finite, so the motion itself has diverged. The engine gets a
            // NaN force, and disables the body.
            (load, launch) = (Load::DIVERGED, None);
        }
        if launch.is_none() {
            self.coupling = None;
        }
        if may_be_stiff {
            self.stiffness = step.stiffness(self);
        }
        self.note_limits(reading, launch.as_ref().unwrap_or(&reading.state), &load, is_corrected);
        Ok(Push {
            force: narrow(load.force).into(),
            torque: load.torque as f32,
            velocities: launch.as_ref().map(Velocities::of),
            wakes: self.is_driven()
                || (reading.sleep.is_due(reading.dt as f32) && step.is_accelerating(self)),
        })
    }

    /// The load of a corrected step, and the state to start it in if the body is in free flight.
    #[inline(never)]
    fn correct(&mut self, step: &Step) -> (Load, Option<EngineState>) {
        let (stepper, field) = step.stepper(self);
        let Some(Handover { load, correction, .. }) = step.hand_over(self, &stepper, field) else {
            return (Load::DIVERGED, None);
        };
        if let Some(correction) = correction {
            self.set_coupling(Coupling::Stepping(correction, step.reading.model()));
        }
        (load, correction.map(|correction| correction.launch))
    }

    /// [`Self::finish_step`] without its rotation, which is enough for any solver but Rapier's.
    #[inline]
    pub fn after_step(
        &mut self,
        state: &EngineState,
        environment: &Environment,
    ) -> Option<Velocities> {
        self.finish_step(state, environment).map(|finish| finish.velocities)
    }

    /// Given the centre of mass after the step, and the advanced environment: notes arrival, and
    /// finishes a corrected step. Returns what to give the body, if anything.
    #[inline]
    pub fn finish_step(
        &mut self,
        state: &EngineState,
        environment: &Environment,
    ) -> Option<Finish> {
        if let Some(pilot) = &mut self.pilot {
            let motion = [state.position, state.velocity].map(widen);
            pilot.note_arrival(motion, || state.state(), environment.time());
        }
        let Some(Coupling::Stepping(correction, model)) = self.coupling.as_deref() else {
            return None;
        };
        // Anything but free flight changes the velocity, and then the engine's result stands.
        let (mut free, mut finished) = (correction.launch, *state);
        let was_free = !model.step(&mut free, &correction.load).any()
            && (state.velocity, state.spin) == (free.velocity, free.spin);
        let carry = correction.finish(model, &mut finished, was_free);
        // Continuous collision detection can stop the body short with no change of velocity.
        self.set_coupling(Coupling::Between(carry.filter(|_| state.position == free.position)));
        let turns = state.nose == free.nose && finished.nose != state.nose;
        let rotation = turns.then(|| finished.nose.into());
        Some(Finish { velocities: Velocities::of(&finished), rotation })
    }

    #[inline]
    pub(crate) fn carry(&self) -> Option<&Carry> {
        match self.coupling.as_deref()? {
            Coupling::Between(carry) => carry.as_ref(),
            Coupling::Stepping(..) => None,
        }
    }

    /// Takes over what a prediction has carried so far.
    pub(crate) fn set_carry(&mut self, carry: Option<Carry>) {
        self.coupling = carry.map(|carry| Box::new(Coupling::Between(Some(carry))));
    }

    fn set_coupling(&mut self, coupling: Coupling) {
        **self.coupling.get_or_insert_with(|| Box::new(coupling)) = coupling;
    }

    #[inline]
    fn note_limits(
        &mut self,
        reading: &Reading,
        launch: &EngineState,
        load: &Load,
        is_corrected: bool,
    ) {
        let model = &reading.model();
        if model.nears_cap(launch, load) {
            let caps = reading.model().step(&mut { *launch }, load);
            let [speed, spin] = [(caps.speed, reading.speed_cap), (caps.spin, reading.spin_cap)]
                .map(|(acts, cap)| cap.filter(|_| acts).map(f64::from));
            self.step_warnings.extend(speed.map(|cap| Warning::SpeedCap { cap }));
            self.step_warnings.extend(spin.map(|cap| Warning::SpinCap { cap }));
        }
        if let Some(spacing) = self.rounding.note(model, launch, is_corrected) {
            self.step_warnings.push(Warning::Coarse { spacing: spacing.into(), is_corrected });
        }
    }
}

/// Whether the wind or a field could move a body that is at rest, at any place or heading.
pub(super) fn can_move_from_rest(forces: &Forces) -> bool {
    let dependence = forces.dependence();
    dependence.intersects(Dependence::POSITION | Dependence::TIME)
        || (dependence.contains(Dependence::HEADING) && forces.wind != Vector::zeros())
        || forces.add_to(Load::default(), &State::default(), 0.0) != Load::default()
}

/// One body's coming step.
///
/// The methods that few steps need are never inlined, and each builds its own `Stepper`. Passing one
/// to them would force it out of registers in every step, which costs the bridge an eighth of its time.
struct Step<'a> {
    reading: &'a Reading,
    environment: &'a Environment,
    state: &'a State,
    /// The force and torque set by the game or the ship's controller, plus any rolling resistance.
    held: Load,
}

impl<'a> Step<'a> {
    #[inline(always)]
    fn stepper(&self, body: &'a Attachment) -> (Stepper, FieldAt<'a>) {
        let stepper = self.reading.stepper(self.environment, &body.drag, &self.held);
        (stepper, body.field(self.environment.field()))
    }

    fn hand_over(&self, body: &Attachment, stepper: &Stepper, field: FieldAt) -> Option<Handover> {
        let Reading { state, is_held, .. } = self.reading;
        stepper.hand_over(state, self.state.heading, body.carry(), *is_held, field)
    }

    /// Refuses a custom force or a wind that is not finite in this step.
    #[inline(never)]
    fn check_functions(&self, body: &'a Attachment) -> Result<()> {
        let (stepper, field) = self.stepper(body);
        let fault = field.fault_in(self.state, |field| _ = self.hand_over(body, &stepper, field));
        fault.map_or(Ok(()), Err)
    }

    #[inline(never)]
    fn stiffness(&self, body: &'a Attachment) -> Option<Warning> {
        let (stepper, field) = self.stepper(body);
        stepper.stiffness(self.state, field)
    }

    /// Whether the wind or a field is accelerating the body. If so, it must be kept awake, or the
    /// engine would put it to sleep while it is still slow.
    #[inline(never)]
    fn is_accelerating(&self, body: &'a Attachment) -> bool {
        let (stepper, field) = self.stepper(body);
        let (forces, Self { reading, state, .. }) = (stepper.forces(field), self);
        if !reading.is_held {
            return can_move_from_rest(&forces);
        }
        let force = forces.add_to(Load::default(), &state.with_velocity([0.0; 2]), 0.0).force;
        state.velocity.dot(&force) > CREEP_FRACTION * f64::from(reading.sleep.speed) * force.norm()
    }
}
