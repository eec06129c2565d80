//! Chooses the vectorised loop for a swarm, where one fits.

use super::columns::{EventCandidate, EventFilter, PerMember, StateColumns, advance_together};
use super::schemes::{Bodies, with_scheme};
use super::step_model::{EngineState, Solver, StepModel};
use super::stepper::Stepper;
use super::wide::{self, advance_wide};
use crate::physics::FieldAt;

impl Stepper {
    /// Whether [`Self::advance_together`] can step a swarm. `may_spin` if any of it has spin.
    pub fn vectorises(&self, field: FieldAt, may_spin: bool) -> bool {
        if self.integrator.is_error_controlled() {
            return false;
        }
        match &self.model {
            Some(model) => {
                let is_branchless = model.speed_cap.is_none() && model.solver == Solver::Rapier;
                is_branchless && self.only_translates(field, may_spin)
            }
            None => wide::SUPPORTED.contains(self.forces(field).dependence()),
        }
    }

    /// Whether the swarm's headings stay as they are, and only its velocities decide its forces.
    fn only_translates(&self, field: FieldAt, may_spin: bool) -> bool {
        self.forces(field).dependence().is_empty() && self.load.torque == 0.0 && !may_spin
    }

    /// One tick of a swarm for which [`Self::vectorises`] holds. Returns the force evaluations
    /// per body.
    pub fn advance_together(
        &self,
        field: FieldAt,
        may_spin: bool,
        columns: &mut StateColumns,
        filter: &EventFilter,
        candidates: &mut PerMember<EventCandidate>,
    ) -> u64 {
        if let Some(model) = self.model {
            self.translate_together(model, columns, filter, candidates);
            return 1;
        }
        let (motion, dt) = (self.motion(field), self.dt);
        with_scheme!(self.integrator, |scheme, evaluations| {
            if self.only_translates(field, may_spin) {
                advance_together(columns, filter, candidates, #[inline(always)] move |bodies| {
                    scheme(&motion.assume_plain(), &bodies, dt)
                });
            } else {
                advance_wide(columns, filter, candidates, #[inline(always)] move |wide| {
                    scheme(&motion, wide, dt)
                });
            }
            evaluations
        }, else unreachable!("error-controlled steps are not vectorised"))
    }

    fn translate_together(
        &self,
        model: StepModel,
        columns: &mut StateColumns,
        filter: &EventFilter,
        candidates: &mut PerMember<EventCandidate>,
    ) {
        let stepper = *self;
        // A count known at compile time lets the substeps unroll, and so the loop vectorise.
        macro_rules! with_substeps {
            ($substeps:expr) => {
                advance_together(
                    columns,
                    filter,
                    candidates,
                    #[inline(always)]
                    move |Bodies(mut bodies)| {
                        let (solver, substeps) = (Solver::Rapier, $substeps);
                        let model = StepModel { solver, substeps, speed_cap: None, ..model };
                        for state in &mut bodies {
                            let mut engine = EngineState::translating(state);
                            stepper.translate(&model, &mut engine);
                            *state = engine.with_heading(0.0);
                        }
                        Bodies(bodies)
                    },
                )
            };
        }
        match model.substeps {
            1 => with_substeps!(1),
            2 => with_substeps!(2),
            4 => with_substeps!(4),
            8 => with_substeps!(8),
            _ => with_substeps!(model.substeps),
        }
    }
}
