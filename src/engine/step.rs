//! Before and after one step of a game's engine.

use super::{Attachment, Environment, Reading};
use crate::control::Intent;
use crate::error::{Error, Result};
use crate::integrate::coupling::{Carry, Correction};
use crate::integrate::step_model::{EngineState, StepModel, narrow, widen};
use crate::integrate::stepper::Stepper;
use crate::physics::{FieldAt, Integrator, Load, State, Vector, squared_length};
use crate::warning::Warning;

/// In a step shorter than this, in seconds, a controller would only divide rounding by dt.
const SHORTEST_PILOTED_STEP: f64 = 1e-9;
/// A body on the ground that moves at this share of the sleep speed is moving, not trembling.
const CREEPING_SHARE: f64 = 0.01;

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

/// Where the corrected coupling has got to.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Coupling {
    Stepping(Correction, StepModel),
    Between(Option<Carry>),
}

impl Attachment {
    /// Runs the controller and works out the forces. Returns nothing for a body to be left alone:
    /// one that is asleep and not driven, or in a paused game.
    ///
    /// # Errors
    /// If the reading is out of range, or the custom force is missing or not finite.
    #[inline]
    pub fn before_step(
        &mut self,
        reading: &Reading,
        environment: &Environment,
    ) -> Result<Option<Push>> {
        reading.check()?;
        self.check_force()?;
        if reading.dt == 0.0 {
            return Ok(None);
        }
        self.run_controller(reading, environment);
        self.push(reading, environment)
    }

    /// Whether the forces on the body may depend on which way it points.
    #[inline(always)]
    fn feels_heading(&self) -> bool {
        self.custom.is_some() || !self.drag.is_round()
    }

    /// The first half of [`Self::before_step`]: sets a ship's load, and its first warnings.
    #[inline(always)]
    pub(crate) fn run_controller(&mut self, reading: &Reading, environment: &Environment) {
        let Some(pilot) = self.pilot.as_ref().filter(|_| !self.lacks_force()) else { return };
        let (state, rotation) = match pilot.needs_heading() || self.feels_heading() {
            true => (reading.state.state(), None),
            false => (reading.state.with_heading(0.0), Some(widen(reading.state.nose))),
        };
        self.step_warnings.clear();
        if reading.dt >= SHORTEST_PILOTED_STEP {
            let mut felt = reading.conditions(environment, &self.drag);
            let field = self.field(&environment.attractors, environment.time());
            self.add_felt(&mut felt, &state, field);
            self.run_pilot(&felt, &state, rotation, environment.surroundings());
            if let Some(pilot) = &self.pilot {
                pilot.warn(&felt, &mut self.step_warnings);
            }
        }
    }

    /// The second half.
    #[inline]
    pub(crate) fn push(
        &mut self,
        reading: &Reading,
        environment: &Environment,
    ) -> Result<Option<Push>> {
        self.check_force()?;
        self.clear_old_warnings();
        if reading.is_asleep && self.load == Load::default() {
            return Ok(None);
        }
        // An arctangent would be a large part of the cost of plain drag.
        let heading = if self.feels_heading() { reading.state.heading() } else { 0.0 };
        let state = &reading.state.with_heading(heading);
        match self.plain_push(reading, environment, state) {
            Some(push) => Ok(Some(push)),
            None => self.general_push(reading, environment, state),
        }
    }

    /// [`Self::push`] for a body that is awake, if the drag is round and the step is an everyday
    /// one. The push then depends on neither heading nor mass, so a mass that is a step old will do.
    #[inline(always)]
    pub(crate) fn quick_push(
        &mut self,
        reading: &Reading,
        environment: &Environment,
    ) -> Option<Push> {
        if !self.drag.is_round() || self.lacks_force() {
            return None;
        }
        self.clear_old_warnings();
        self.plain_push(reading, environment, &reading.state.with_heading(0.0))
    }

    /// A ship's were cleared before its controller ran.
    #[inline(always)]
    fn clear_old_warnings(&mut self) {
        if self.pilot.is_none() {
            self.step_warnings.clear();
        }
    }

    /// The push in an everyday step: the plain coupling, no field, and nothing to warn of. It is
    /// [`Self::general_push`] with no model of the engine's step, which is most of the cost.
    #[inline(always)]
    fn plain_push(
        &self,
        reading: &Reading,
        environment: &Environment,
        state: &State,
    ) -> Option<Push> {
        let wakes = self.load != Load::default();
        let has_more =
            environment.acts_on_all() || self.custom.is_some() || self.coupling.is_some();
        if has_more || (!wakes && reading.sleep.is_due(reading.dt as f32)) {
            return None;
        }
        let held = reading.load_with(&self.load);
        let force = narrow(held.force + self.drag.on(state, environment.wind));
        let airspeed = (state.velocity - environment.wind).abs().sum();
        let slowing = (self.drag.largest_k() * airspeed + self.drag.linear) * reading.dt;
        let is_everyday = slowing * f64::from(reading.inverse_mass) < 0.99
            && reading.is_far_from_limits(force, held.torque as f32);
        let (force, torque) = (force.into(), held.torque as f32);
        is_everyday.then_some(Push { force, torque, velocities: None, wakes })
    }

    #[inline(never)]
    fn general_push(
        &mut self,
        reading: &Reading,
        environment: &Environment,
        &state: &State,
    ) -> Result<Option<Push>> {
        let (world, body) = (reading.world(environment), reading.body(self.drag));
        let is_corrected = world.integrator == Integrator::RapierCorrected;
        let (heading, time) = (state.heading, environment.time());
        let is_driven = self.load != Load::default();
        let stepper = reading.stepper(&world, &body, &self.load);
        let field = self.field(&environment.attractors, time);
        let hand_over = |field: FieldAt| {
            stepper.hand_over(&reading.state, heading, self.carry(), reading.is_held, field)
        };
        let handover =
            hand_over(field).filter(|handover| narrow(handover.load.force).sum().is_finite());
        if handover.is_none() && field.fails_in(|field| _ = hand_over(field)) {
            return Err(Error::ForceNotFinite { time, position: state.position() });
        }
        let wakes = is_driven
            || (reading.sleep.is_due(reading.dt as f32)
                && is_stirred(reading, &stepper, &state, field));
        // A flight that has run off to infinity is left to the engine, which disables the body.
        let (load, correction) = match handover {
            Some(handover) => (handover.load, handover.correction),
            None => (Load { force: Vector::repeat(f64::NAN), torque: 0.0 }, None),
        };

        let Some(model) = &stepper.model else { return Ok(None) };
        let launch = correction.as_ref().map_or(&reading.state, |correction| &correction.launch);
        self.note_limits(model, launch, &load, is_corrected);
        if self.stiffness.is_none()
            && squared_length(state.velocity - stepper.wind) > stepper.stiff_airspeed_squared()
        {
            self.stiffness = stepper.stiffness(&state);
        }
        match correction {
            Some(correction) => self.set_coupling(Coupling::Stepping(correction, *model)),
            None => self.coupling = None,
        }
        Ok(Some(Push {
            force: narrow(load.force).into(),
            torque: load.torque as f32,
            velocities: correction.map(|correction| Velocities::of(&correction.launch)),
            wakes,
        }))
    }

    /// Given the centre of mass after the step, and the advanced environment: notes arrival, and
    /// finishes a corrected step. Returns what to give the body, if anything.
    #[inline]
    pub fn after_step(
        &mut self,
        state: &EngineState,
        environment: &Environment,
    ) -> Option<Velocities> {
        if let Some(pilot) = &mut self.pilot {
            let is_facing = matches!(pilot.intent, Intent::Face(_));
            let heading = if is_facing { state.heading() } else { 0.0 };
            pilot.note_arrival(&state.with_heading(heading), environment.time());
        }
        let Some(Coupling::Stepping(correction, model)) = self.coupling.as_deref() else {
            return None;
        };
        // Anything but free flight changes the velocity, and then the engine's result stands.
        let (mut free, mut finished) = (correction.launch, *state);
        let was_free = !model.step(&mut free, &correction.load).any()
            && (state.velocity, state.spin) == (free.velocity, free.spin);
        let carry = correction.finish(model, &mut finished, was_free);
        // A sweep that stopped the body short leaves nothing to go on from.
        self.set_coupling(Coupling::Between(carry.filter(|_| state.position == free.position)));
        Some(Velocities::of(&finished))
    }

    /// [`Self::after_step`] has nothing to do for a body that ends faster than this, in m/s.
    #[inline]
    pub(crate) fn awaited_speed(&self) -> f64 {
        match &self.pilot {
            _ if self.coupling.is_some() => f64::INFINITY,
            Some(pilot) => pilot.arrival_speed(),
            None => f64::NEG_INFINITY,
        }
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

/// Whether the wind or a field can move a body that is at rest.
pub(super) fn can_stir(stepper: &Stepper, field: FieldAt) -> bool {
    !field.is_empty() || stepper.drag.against(-stepper.wind, 0.0) != Vector::zeros()
}

/// Whether they are moving this one, which the engine would put to sleep as it gathers speed.
fn is_stirred(reading: &Reading, stepper: &Stepper, state: &State, field: FieldAt) -> bool {
    if !reading.is_held {
        return can_stir(stepper, field);
    }
    let wind = stepper.drag.against(-stepper.wind, state.heading) / stepper.mass;
    let push = field.add_to(wind, state, 0.0, stepper.mass);
    state.velocity.dot(&push) > CREEPING_SHARE * f64::from(reading.sleep.speed) * push.norm()
}
