//! Predictions for a body in a game's engine.

use super::step::can_move_from_rest;
use super::{Attachment, Environment, Reading};
use crate::caveat::{Caveat, Caveats};
use crate::error::Result;
use crate::integrate::step_model::widen;
use crate::integrate::stepper::PredictionState;
use crate::physics::{Field, Ground};
use crate::predict::{Path, Predictor, Sleep};

impl Attachment {
    /// Predicts and aims for bodies like this one, with its present load held.
    pub fn predictor(
        &self,
        reading: &Reading,
        environment: &Environment,
    ) -> Result<Predictor<Field>> {
        Reading::check_world(reading.dt, reading.substeps.min(1), reading.gravity)?;
        reading.check()?;
        self.check_force()?;
        environment.check_wind()?;
        let dt = environment.predicted_step(reading.dt);
        let mut caveats = Caveats::default();
        caveats.add_if(self.pilot.is_some(), Caveat::Piloted);
        caveats.add_if(dt != reading.dt, Caveat::Paused);
        caveats.add_if(dt == reading.dt && environment.step_varies(), Caveat::VaryingStep);

        let reading = Reading { dt, ..*reading };
        let stepper = reading.stepper(environment, &self.drag, &self.load);
        let field = Field {
            fins: self.fins.clone(),
            custom: self.custom.clone(),
            ..environment.field.clone()
        };
        let fresh = Sleep { still_for: 0.0, ..reading.sleep };
        let is_pushed = self.is_driven() || can_move_from_rest(&stepper.forces(field.at(0.0)));
        let stays_awake = is_pushed && !fresh.is_due(reading.dt as f32);
        Ok(Predictor {
            stepper,
            field,
            ground: Ground::new(None, widen(reading.gravity.into())),
            clock: environment.clock.at_rate(1.0 / dt),
            radius: 0.0,
            is_elongated: false,
            is_held: reading.is_held,
            sleep: Some(if stays_awake { Sleep::default() } else { fresh }),
            caveats,
        })
    }

    /// The body's free flight from now on, with its present load held.
    pub fn predict(&self, reading: &Reading, environment: &Environment) -> Result<Path> {
        self.path_of(self.predictor(reading, environment)?, reading)
    }

    /// The body's own flight, for a `predictor` of its own.
    pub(crate) fn path_of(
        &self,
        mut predictor: Predictor<Field>,
        reading: &Reading,
    ) -> Result<Path> {
        predictor.caveats.add_if(reading.is_asleep && !self.is_driven(), Caveat::Asleep);
        if let Some(sleep) = &mut predictor.sleep {
            sleep.still_for = reading.sleep.still_for;
        }
        let (engine, carry) = (reading.state, self.carry().copied());
        let memory = PredictionState { engine, carry, is_held: reading.is_held, capped: false };
        predictor.path(engine.state().checked()?, memory)
    }
}
