//! One body and the coming step, as an engine holds them.

use super::Support;
use super::environment::{Environment, SHORTEST_STEP};
use crate::control::Conditions;
use crate::error::{Error, Result, finite_vector, non_negative};
use crate::integrate::step_model::{EngineState, Solver, StepModel, Vector32, widen};
use crate::integrate::stepper::Stepper;
use crate::physics::{Body, Drag, Integrator, Load, State, World};
use crate::predict::Sleep;

/// One body and the settings of the coming step, read from an engine.
///
/// Start from the default, a free body of 1 kg in Rapier's default world, and set the fields.
/// Copy each number as the engine holds it: a prediction repeats the engine's own arithmetic.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Reading {
    /// Whose step will move the body.
    pub solver: Solver,
    /// The length of the step, in seconds; 0 while the game is paused.
    pub dt: f64,
    /// How many parts the engine cuts this body's step into.
    pub substeps: u32,
    /// The world's gravity, in m/s².
    pub gravity: [f32; 2],
    /// What gravity is multiplied by for this body.
    pub gravity_scale: f32,
    /// How many of the game's units make a metre.
    pub length_unit: f32,
    /// The state of the centre of mass.
    pub state: EngineState,
    /// The centre of mass, from the body's origin and in its own axes. Only thrusters need it.
    pub centre_of_mass: [f32; 2],
    /// In 1/kg, whatever is locked.
    pub inverse_mass: f32,
    /// In 1/(kg·m²); 0 if the body cannot turn.
    pub inverse_inertia: f32,
    /// Whether motion along x, and along y, is locked.
    pub locked_axes: [bool; 2],
    /// The engine's own damping, in 1/s.
    pub linear_damping: f32,
    /// The same, for the spin.
    pub angular_damping: f32,
    /// The engine's limit on speed, in m/s.
    pub speed_cap: Option<f32>,
    /// The engine's limit on spin, in rad/s.
    pub spin_cap: Option<f32>,
    /// The force that the game itself has put on the body for this step, in newtons.
    pub force: [f32; 2],
    /// The game's own torque, in N·m.
    pub torque: f32,
    /// Whether a contact pushed the body in the latest step, or a joint holds it. It matters only
    /// to the corrected coupling, and to a body that has been still.
    pub is_held: bool,
    /// What the body rested or rolled on in the latest step. Only rolling resistance needs it.
    pub support: Option<Support>,
    /// Whether the engine has put the body to sleep.
    pub is_asleep: bool,
    /// When the engine would put it to sleep.
    pub sleep: Sleep,
}

impl Default for Reading {
    fn default() -> Self {
        Self {
            solver: Solver::default(),
            dt: f64::from(1.0_f32 / 60.0),
            substeps: 4,
            gravity: [0.0, -9.81],
            gravity_scale: 1.0,
            length_unit: 1.0,
            state: EngineState::translating(&State::default()),
            centre_of_mass: [0.0; 2],
            inverse_mass: 1.0,
            inverse_inertia: 1.0,
            locked_axes: [false; 2],
            linear_damping: 0.0,
            angular_damping: 0.0,
            speed_cap: None,
            spin_cap: None,
            force: [0.0; 2],
            torque: 0.0,
            is_held: false,
            support: None,
            is_asleep: false,
            sleep: Sleep::default(),
        }
    }
}

impl Reading {
    /// Refuses a world that no engine could step.
    pub(crate) fn check_world(dt: f64, substeps: u32, gravity: [f32; 2]) -> Result<()> {
        non_negative("dt", dt)?;
        finite_vector("gravity", gravity.map(f64::from))?;
        World::default().with_substeps(substeps).map(|_| ())
    }

    #[inline]
    pub(super) fn check(&self) -> Result<()> {
        if !(self.dt >= 0.0 && self.dt <= 1e12 && self.substeps > 0) {
            Self::check_world(self.dt, self.substeps, self.gravity)?;
        }
        if self.inverse_mass > 0.0 { Ok(()) } else { Err(Error::NoMass) }
    }

    /// The world as this body feels it.
    #[inline]
    fn world(&self, environment: &Environment) -> World {
        // The correction moves a body by its velocity, which a locked axis would not hold back. In
        // a tiny step it would need a huge one, and the plain coupling has no error to speak of.
        let is_plain = self.locked_axes != [false; 2] || self.dt < SHORTEST_STEP;
        World {
            gravity: widen(self.gravity.into()) * f64::from(self.gravity_scale),
            wind: environment.wind,
            tick_rate: 1.0 / self.dt,
            substeps: self.substeps,
            integrator: if is_plain { Integrator::Rapier } else { environment.integrator },
        }
    }

    #[inline]
    fn body(&self, drag: Drag) -> Body {
        Body {
            mass: 1.0 / f64::from(self.inverse_mass),
            // A body that cannot turn takes no notice of torque.
            inertia: (1.0 / f64::from(self.inverse_inertia)).min(1e30),
            drag: if self.inverse_inertia > 0.0 { drag } else { Drag { spin_decay: 0.0, ..drag } },
            ..Body::default()
        }
    }

    #[inline]
    pub(super) fn conditions(&self, environment: &Environment, drag: &Drag) -> Conditions {
        let plain = Conditions::new(&self.world(environment), &self.body(*drag));
        Conditions {
            turn_substep: plain.turn_substep.filter(|_| self.solver == Solver::Rapier),
            // To a controller, the game's own force counts as more gravity.
            gravity: plain.gravity + widen(self.force.into()) * f64::from(self.inverse_mass),
            torque: self.torque.into(),
            linear_damping: self.linear_damping.into(),
            angular_damping: self.angular_damping.into(),
            can_turn: self.inverse_inertia > 0.0,
            ..plain
        }
    }

    /// The stepper for a body that holds `ours` as well as the game's own load.
    #[inline(always)]
    pub(super) fn stepper(&self, environment: &Environment, drag: &Drag, ours: &Load) -> Stepper {
        let load = Load {
            force: widen(self.force.into()) + ours.force,
            torque: f64::from(self.torque) + ours.torque,
        };
        Stepper::with_model(&self.world(environment), &self.body(*drag), &load, Some(self.model()))
    }

    #[inline]
    pub(super) fn model(&self) -> StepModel {
        let free = |amount: f32| self.locked_axes.map(|locked| if locked { 0.0 } else { amount });
        let mass = Vector32::from(free(1.0 / self.inverse_mass));
        let scale = Vector32::from(free(self.gravity_scale));
        StepModel {
            solver: self.solver,
            dt: self.dt as f32,
            substeps: self.substeps,
            weight: Vector32::from(self.gravity).component_mul(&mass) * self.gravity_scale,
            gravity: Vector32::from(self.gravity).component_mul(&scale),
            inverse_mass: free(self.inverse_mass).into(),
            inverse_inertia: self.inverse_inertia,
            linear_damping: self.linear_damping,
            angular_damping: self.angular_damping,
            speed_cap: self.speed_cap,
            spin_cap: self.spin_cap,
            length_unit: self.length_unit,
        }
    }
}
