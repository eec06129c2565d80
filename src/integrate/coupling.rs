//! The corrected coupling: what to hand an engine so that its step lands on an accurate one.

use super::reference;
use super::step_model::{EngineState, Solver, StepModel, narrow, widen};
use crate::physics::{Load, Motion, State, Vector, shorter_way, unit};

/// The relative tolerance of the accurate step. It is below f32's rounding, so a tighter one would
/// change nothing.
const TOLERANCE: f64 = 1e-9;
/// A heading error below this, in radians, is left for the next step's spin to take up. Setting a
/// body's rotation wakes it and its neighbours, so a body that turns slowly is spared that.
const HEADING_TOLERANCE: f64 = 1e-6;

/// The user load which, frozen over a tick, takes the velocity and spin of
/// `from` to those of `to`.
pub(crate) fn mean_load(model: &StepModel, from: &State, to: &State) -> Load {
    let dt = f64::from(model.dt);
    load_for(model, (to.velocity - from.velocity) / dt, (to.spin - from.spin) / dt)
}

fn load_for(model: &StepModel, acceleration: Vector, angular: f64) -> Load {
    let needed =
        |rate: f64, inverse: f32| if inverse > 0.0 { rate / f64::from(inverse) } else { 0.0 };
    let force = Vector::new(
        needed(acceleration.x, model.inverse_mass.x),
        needed(acceleration.y, model.inverse_mass.y),
    );
    Load { force: force - widen(model.weight), torque: needed(angular, model.inverse_inertia) }
}

/// The corrected coupling for one body, over one tick.
///
/// The engine's step is x' = x + v·dt + c·a·dt² and v' = v + a·dt, with c = (n+1)/2n for n substeps.
/// Choosing both v and a makes it land on any wanted x' and v':
/// a = (v'·dt - Δx) / ((1-c)·dt²), and v = v' - a·dt.
/// With one substep c = 1, and only one of the two can be had. The step then takes the body to
/// x', and [`Correction::finish`] gives it v'.
///
/// Rotation is the same, except that a Rapier substep turns by atan(w·h) and not by w·h. Handing
/// it a larger spin would make up for that, but a contact would then meet the wrong spin. So the
/// step gets the true spin, and [`Correction::finish`] puts the heading right afterwards.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Correction {
    /// What to set the body to before the step.
    pub launch: EngineState,
    /// All the user force and torque that the step must see.
    pub load: Load,
    /// The accurate state at the end of the tick, before the engine's damping.
    accurate: State,
}

/// The accurate state that a corrected step aimed for, and where the engine really put the body.
/// Going on from the first stops f32's rounding from adding up over a flight.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Carry {
    accurate: State,
    engine: EngineState,
}

impl Correction {
    /// Plans the step from `engine`, and counts the force evaluations that it took.
    pub fn new(
        model: &StepModel,
        motion: &Motion,
        dt: f64,
        engine: &EngineState,
        carry: Option<&Carry>,
    ) -> (Self, u64) {
        let actual = engine.state();
        // A body that anything else has moved starts afresh.
        let start = carry.filter(|carry| carry.engine == *engine).map_or(actual, |c| c.accurate);
        let (accurate, evaluations) = accurate_step(motion, &start, dt);
        let travel = accurate.position - actual.position;
        let turn = accurate.heading - start.heading + shorter_way(start.heading - actual.heading);

        let (engine_dt, substeps) = (f64::from(model.dt), f64::from(model.substeps));
        let (velocity, acceleration) = if model.substeps == 1 {
            (travel / engine_dt, Vector::zeros())
        } else {
            let lag = (substeps - 1.0) / (2.0 * substeps) * engine_dt * engine_dt;
            let acceleration = (accurate.velocity * engine_dt - travel) / lag;
            (accurate.velocity - acceleration * engine_dt, acceleration)
        };
        let (spin, angular) = spin_for(model, turn, accurate.spin);
        let correction = Self {
            launch: EngineState { velocity: narrow(velocity), spin: spin as f32, ..*engine },
            load: load_for(model, acceleration, angular),
            accurate,
        };
        (correction, evaluations)
    }

    /// Whether there is a step to take: false once the true path has run off to infinity.
    pub fn is_bounded(&self) -> bool {
        self.accurate.is_bounded()
    }

    /// Given the body after a step, sets its velocity and spin to the accurate ones, damped as the
    /// engine damps them, and returns what the next tick goes on from. With two substeps or more
    /// that changes them by rounding only. It also sets a heading that Rapier left behind.
    ///
    /// Unless the step `was_free` of contacts and caps, the engine's result stands.
    pub fn finish(
        &self,
        model: &StepModel,
        engine: &mut EngineState,
        was_free: bool,
    ) -> Option<Carry> {
        let accurate = State {
            velocity: self.accurate.velocity * model.left_by(model.linear_damping),
            spin: self.accurate.spin * model.left_by(model.angular_damping),
            ..self.accurate
        };
        if !was_free {
            // Nothing can have changed the spin of a body that cannot turn, so it gets it back.
            if model.inverse_inertia == 0.0
                && engine.spin.abs() < model.spin_cap.unwrap_or(f32::MAX)
            {
                engine.spin = accurate.spin as f32;
            }
            return None;
        }
        (engine.velocity, engine.spin) = (narrow(accurate.velocity), accurate.spin as f32);
        if model.solver == Solver::Rapier {
            let nose = unit(accurate.heading);
            if (nose - widen(engine.nose)).norm() > HEADING_TOLERANCE {
                engine.nose = narrow(nose);
            }
        }
        Some(Carry { accurate, engine: *engine })
    }
}

pub(crate) fn accurate_step(motion: &Motion, state: &State, dt: f64) -> (State, u64) {
    reference::step_within(TOLERANCE, motion, state, dt)
}

/// The starting spin and angular acceleration with which substeps that each turn by w·h make
/// `turn` and end at `end_spin`. The spin stays within one tick's change of the true one.
fn spin_for(model: &StepModel, turn: f64, end_spin: f64) -> (f64, f64) {
    let (dt, substeps) = (f64::from(model.dt), f64::from(model.substeps));
    let mean_spin = turn / dt;
    if model.substeps == 1 || model.inverse_inertia == 0.0 {
        return (mean_spin, 0.0);
    }
    let gain = 2.0 * (end_spin - mean_spin) / (substeps - 1.0);
    (end_spin - gain * substeps, gain / (dt / substeps))
}
