//! Before and after one step of a game's engine.

use super::{Attachment, Environment, Reading};
use crate::error::Result;
use crate::integrate::coupling::{Carry, Correction};
use crate::integrate::step_model::{EngineState, StepModel, narrow, widen};
use crate::physics::{Dependence, FieldAt, Forces, Integrator, Load, State, Vector};
use crate::warning::Warning;

/// In a step shorter than this, in seconds, a controller would only divide rounding by dt.
const SHORTEST_PILOTED_STEP: f64 = 1e-9;
/// A supported body that moves at this fraction of the sleep speed is creeping, not jittering.
const CREEP_FRACTION: f64 = 0.01;

/// What to apply to one body for one step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Push {
    /// All the force that the step must see, apart from gravity, in newtons. The game's own
    /// [`Reading::force`] is in it, so it takes the place of that for this step.
    pub force: [f32; 2],
    /// The same, for the torque, in N·m.
    pub torque: f32,
    /// With the corrected coupling, what the body must start the step with.
    pub velocities: Option<Velocities>,
    /// Whether to wake the body, and start its wait for sleep afresh.
    pub wakes: bool,
}

/// What to give a body after a corrected step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finish {
    /// Its velocity and spin.
    pub velocities: Velocities,
    /// The cosine and sine of a heading to turn it to, about its centre of mass. Only Rapier's
    /// step needs this, since it turns a body that spins fast by too little.
    pub rotation: Option<[f32; 2]>,
}

/// A velocity and a spin to give a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Velocities {
    /// In m/s.
    pub linear: [f32; 2],
    /// In rad/s, anticlockwise.
    pub angular: f32,
}

impl Velocities {
    pub(crate) fn of(state: &EngineState) -> Self {
        Self { linear: state.velocity.into(), angular: state.spin }
    }
}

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
        self.push(reading, environment, &state).map(Some)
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
        self.fit_drag(&mut conditions, state, field);
        if reading.is_held || reading.is_asleep || reading.locked_axes != [false; 2] {
            self.pilot.iter_mut().for_each(|pilot| pilot.note_held());
        }
        if let Some(rig) = &mut self.rig {
            rig.centre = widen(reading.centre_of_mass.into());
        }
        self.run_pilot(
            &conditions,
            state,
            &environment.surroundings(widen(reading.gravity.into())),
        );
        if let Some(pilot) = &self.pilot {
            pilot.warn_with(self.rig.as_deref(), &conditions, &mut self.step_warnings);
        }
    }

    /// Works out the force and torque for the step, and notes what is wrong with it.
    #[inline]
    fn push(
        &mut self,
        reading: &Reading,
        environment: &Environment,
        state: &State,
    ) -> Result<Push> {
        let (world, body) = (reading.world(environment), reading.body(self.drag));
        let is_corrected = world.integrator == Integrator::RapierCorrected;
        let (model, field) = (reading.model(), self.field(environment.field()));
        let mut stepper = reading.stepper(&world, &body, &self.load);
        if let Some(support) = reading.support.filter(|_| self.rolling_resistance > 0.0) {
            let others = stepper.plain_load(state, field);
            stepper.load.torque += support.resistance(self.rolling_resistance, reading, &others);
        }
        let hand_over = |field: FieldAt| {
            stepper.hand_over(&reading.state, state.heading, self.carry(), reading.is_held, field)
        };
        let is_finite = |load: Load| (narrow(load.force).sum() + load.torque as f32).is_finite();
        let handover = hand_over(field).filter(|handover| is_finite(handover.load));
        if handover.is_none()
            && let Some(error) = field.fault_in(state, |field| _ = hand_over(field))
        {
            return Err(error);
        }
        let stiffness = self.stiffness.or_else(|| stepper.stiffness(state, field));
        let wakes = self.is_driven()
            || (reading.sleep.is_due(reading.dt as f32)
                && is_accelerating(reading, &stepper.forces(field), state));
        // A flight that has run off to infinity is left to the engine, which disables the body.
        let (load, correction) = match handover {
            Some(handover) => (handover.load, handover.correction),
            None => (Load { force: Vector::repeat(f64::NAN), torque: 0.0 }, None),
        };

        let launch = correction.as_ref().map_or(&reading.state, |correction| &correction.launch);
        self.note_limits(&model, launch, &load, is_corrected);
        self.stiffness = stiffness;
        match correction {
            Some(correction) => self.set_coupling(Coupling::Stepping(correction, model)),
            None => self.coupling = None,
        }
        Ok(Push {
            force: narrow(load.force).into(),
            torque: load.torque as f32,
            velocities: correction.map(|correction| Velocities::of(&correction.launch)),
            wakes,
        })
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
        model: &StepModel,
        launch: &EngineState,
        load: &Load,
        is_corrected: bool,
    ) {
        let caps = model.caps_in(launch, load);
        if let Some(cap) = model.speed_cap.filter(|_| caps.speed) {
            self.step_warnings.push(Warning::SpeedCap { cap: cap.into() });
        }
        if let Some(cap) = model.spin_cap.filter(|_| caps.spin) {
            self.step_warnings.push(Warning::SpinCap { cap: cap.into() });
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

/// Whether the wind or a field is accelerating this body. If so, it must be kept awake, or the
/// engine would put it to sleep while it is still slow.
fn is_accelerating(reading: &Reading, forces: &Forces, state: &State) -> bool {
    if !reading.is_held {
        return can_move_from_rest(forces);
    }
    let force = forces.add_to(Load::default(), &state.with_velocity([0.0; 2]), 0.0).force;
    state.velocity.dot(&force) > CREEP_FRACTION * f64::from(reading.sleep.speed) * force.norm()
}
