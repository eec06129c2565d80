//! A model of each engine's step in free flight, equal to the engine bit for bit.
//!
//! Every operation is the engine's, in its order and in f32, so nothing here may be rearranged.

use crate::math;
use crate::physics::{Body, Load, State, Vector, World};

pub(crate) type Vector32 = nalgebra::Vector2<f32>;

#[inline(always)]
pub(crate) fn narrow(vector: Vector) -> Vector32 {
    Vector32::new(vector.x as f32, vector.y as f32)
}

#[inline(always)]
pub(crate) fn widen(vector: Vector32) -> Vector {
    Vector::new(vector.x.into(), vector.y.into())
}

/// The state of a centre of mass as an engine holds it, in f32.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct EngineState {
    pub(crate) position: Vector32,
    pub(crate) velocity: Vector32,
    /// The heading's cosine and sine.
    pub(crate) nose: Vector32,
    pub(crate) spin: f32,
}

impl EngineState {
    /// `rotation` is the cosine and sine that the engine keeps: an angle would lose a bit.
    pub fn from_parts(
        position: [f32; 2],
        velocity: [f32; 2],
        rotation: [f32; 2],
        spin: f32,
    ) -> Self {
        Self { position: position.into(), velocity: velocity.into(), nose: rotation.into(), spin }
    }

    pub(crate) fn new(state: &State) -> Self {
        Self {
            nose: narrow(crate::physics::unit(state.heading)),
            spin: state.spin as f32,
            ..Self::translating(state)
        }
    }

    /// `state` without its heading and spin, which spares the trigonometry.
    #[inline(always)]
    pub(crate) fn translating(state: &State) -> Self {
        let (position, velocity) = (narrow(state.position), narrow(state.velocity));
        Self { position, velocity, nose: Vector32::new(1.0, 0.0), spin: 0.0 }
    }

    /// `state`, for an engine that now holds this one. The engine's own cosine and sine are kept
    /// where they give the same heading, since a round trip through the angle can change a bit.
    #[inline]
    pub(crate) fn moved_to(&self, state: &State) -> Self {
        if self.heading() != state.heading {
            return Self::new(state);
        }
        Self { nose: self.nose, spin: state.spin as f32, ..Self::translating(state) }
    }

    #[inline]
    pub(crate) fn heading(&self) -> f64 {
        // Most shots never turn, and an arctangent would be much of the cost of their step.
        if self.nose == Vector32::x() { 0.0 } else { crate::physics::angle_of(widen(self.nose)) }
    }

    #[inline(always)]
    pub(crate) fn with_heading(&self, heading: f64) -> State {
        let (position, velocity) = (widen(self.position), widen(self.velocity));
        State { position, velocity, heading, spin: self.spin.into() }
    }

    /// The same, in f64 and with an angle.
    #[inline]
    pub fn state(&self) -> State {
        self.with_heading(self.heading())
    }
}

/// Which engine's step moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Solver {
    /// `rapier2d` 0.36.
    #[default]
    Rapier,
    /// `avian2d` 0.8, given the force as an acceleration: the force times the inverse mass.
    Avian {
        /// In seconds, as Avian has it: rounded to whole nanoseconds.
        substep: f32,
    },
}

/// Which of the engine's caps acted in a step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Caps {
    pub speed: bool,
    pub spin: bool,
}

impl Caps {
    #[inline(always)]
    pub fn any(self) -> bool {
        self.speed | self.spin
    }
}

/// The settings of the world and the body that an engine's free flight depends on.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct StepModel {
    pub solver: Solver,
    pub dt: f32,
    pub substeps: u32,
    /// Gravity × mass × gravity scale, in newtons.
    pub weight: Vector32,
    /// Gravity × gravity scale, in m/s², for an engine that adds accelerations.
    pub gravity: Vector32,
    /// Per axis; zero along a locked one.
    pub inverse_mass: Vector32,
    pub inverse_inertia: f32,
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub speed_cap: Option<f32>,
    pub spin_cap: Option<f32>,
    /// How many of the game's units make a metre.
    pub length_unit: f32,
}

impl StepModel {
    /// The model of a body in Dragline's own Rapier world, which has no damping and no caps.
    pub fn new(world: &World, body: &Body) -> Self {
        let inverse_mass = 1.0 / body.mass as f32;
        Self {
            solver: Solver::Rapier,
            dt: world.dt() as f32,
            substeps: world.substeps,
            weight: narrow(world.gravity) * (1.0 / inverse_mass),
            gravity: narrow(world.gravity),
            inverse_mass: Vector32::repeat(inverse_mass),
            inverse_inertia: 1.0 / body.inertia as f32,
            linear_damping: 0.0,
            angular_damping: 0.0,
            speed_cap: None,
            spin_cap: None,
            length_unit: 1.0,
        }
    }

    /// One step under `load`, which stands for all user forces.
    #[inline]
    pub fn step(&self, state: &mut EngineState, load: &Load) -> Caps {
        let caps = self.translate(state, narrow(load.force));
        Caps { spin: self.rotate(state, load.torque as f32), ..caps }
    }

    /// Whether a cap could act in that step. This is far cheaper than taking it.
    #[inline]
    pub fn nears_cap(&self, state: &EngineState, load: &Load) -> bool {
        let gain = (narrow(load.force) + self.weight).component_mul(&self.inverse_mass) * self.dt;
        let speed = state.velocity.abs().sum() + gain.abs().sum();
        let spin = state.spin.abs() + (self.inverse_inertia * load.torque as f32 * self.dt).abs();
        let is_near = |bound: f32, cap: Option<f32>| cap.is_some_and(|cap| bound > 0.99 * cap);
        is_near(speed, self.speed_cap) || is_near(spin, self.spin_cap)
    }

    /// What the engine's own `damping` leaves of a velocity after one step.
    pub fn left_by(&self, damping: f32) -> f64 {
        match self.solver {
            Solver::Rapier => f64::from(1.0 / (1.0 + self.dt * damping)),
            Solver::Avian { substep } => {
                math::powf(f64::from(1.0 + substep * damping), -f64::from(self.substeps))
            }
        }
    }

    /// How many times in a step a move is added to the position, and so rounded.
    #[inline(always)]
    pub fn roundings(&self) -> u32 {
        if self.solver == Solver::Rapier { self.substeps } else { 1 }
    }

    #[inline(always)]
    pub fn translate(&self, state: &mut EngineState, force: Vector32) -> Caps {
        if let Solver::Avian { substep } = self.solver {
            let (moved, caps) = self.translated_in_avian(*state, force, substep);
            *state = moved;
            return caps;
        }
        let substep = self.dt / self.substeps as f32;
        let gain = (force + self.weight).component_mul(&self.inverse_mass) * substep;
        // No substep comes near the cap unless this bound does, which spares each a square root.
        let bound = state.velocity.abs().sum() + gain.abs().sum() * self.substeps as f32;
        let near_cap = self.speed_cap.filter(|cap| bound > 0.99 * cap);
        let mut capped = false;
        for _ in 0..self.substeps {
            state.velocity += gain;
            if let Some(cap) = near_cap.filter(|&cap| length(state.velocity) > cap) {
                (state.velocity, capped) = (cut_to(state.velocity, cap), true);
            }
            state.position += state.velocity * substep;
        }
        state.velocity *= 1.0 / (1.0 + self.dt * self.linear_damping);
        Caps { speed: capped, spin: false }
    }

    #[inline]
    fn rotate(&self, state: &mut EngineState, torque: f32) -> bool {
        if let Solver::Avian { substep } = self.solver {
            return self.rotate_in_avian(state, torque, substep);
        }
        let substep = self.dt / self.substeps as f32;
        let gain = self.inverse_inertia * torque * substep;
        let mut capped = false;
        for _ in 0..self.substeps {
            state.spin += gain;
            if let Some(cap) = self.spin_cap.filter(|&cap| state.spin.abs() > cap) {
                state.spin = cap.copysign(state.spin);
                capped = true;
            }
            // A step along the tangent, then back onto the circle: a turn of atan(spin·substep).
            let (turn, nose) = (state.spin * substep, state.nose);
            let tangent = Vector32::new(nose.x - turn * nose.y, nose.y + turn * nose.x);
            state.nose = tangent / length(tangent);
        }
        state.spin *= 1.0 / (1.0 + self.dt * self.angular_damping);
        capped
    }

    /// By value, so that a loop over Rapier's step can keep its state in registers.
    #[inline(always)]
    fn translated_in_avian(
        &self,
        mut state: EngineState,
        force: Vector32,
        substep: f32,
    ) -> (EngineState, Caps) {
        let gain = (force.component_mul(&self.inverse_mass) + self.gravity) * substep;
        let kept = 1.0 / (1.0 + substep * self.linear_damping);
        let (mut moved, mut caps) = (Vector32::zeros(), Caps::default());
        for _ in 0..self.substeps {
            state.velocity = state.velocity * kept + gain;
            let squared = squared_length(state.velocity);
            if let Some(cap) = self.speed_cap.filter(|cap| squared > cap * cap) {
                state.velocity *= cap / squared.sqrt();
                caps.speed = true;
            }
            moved += state.velocity * substep;
        }
        state.position += moved;
        (state, caps)
    }

    fn rotate_in_avian(&self, state: &mut EngineState, torque: f32, substep: f32) -> bool {
        let then = |first: Vector32, second: Vector32| {
            let cos = second.x * first.x - second.y * first.y;
            Vector32::new(cos, second.y * first.x + second.x * first.y)
        };
        let gain = self.inverse_inertia * torque * substep;
        let kept = 1.0 / (1.0 + substep * self.angular_damping);
        let (mut turned, mut capped) = (Vector32::x(), false);
        for _ in 0..self.substeps {
            state.spin = state.spin * kept + gain;
            if let Some(cap) = self.spin_cap.filter(|&cap| state.spin.abs() > cap) {
                state.spin = cap.copysign(state.spin);
                capped = true;
            }
            let (sin, cos) = math::sin_cos_32(state.spin * substep);
            turned = then(turned, Vector32::new(cos, sin));
        }
        // One step of Newton's method takes it back towards length 1.
        let nose = then(state.nose, turned);
        state.nose = nose * (0.5 * (3.0 - squared_length(nose)));
        capped
    }
}

/// Out of line, or the compiler would divide in every substep and then pick a result. Each substep
/// would wait for that.
#[cold]
#[inline(never)]
fn cut_to(velocity: Vector32, cap: f32) -> Vector32 {
    velocity * (cap / length(velocity))
}

#[inline(always)]
fn squared_length(vector: Vector32) -> f32 {
    vector.x * vector.x + vector.y * vector.y
}

#[inline(always)]
pub(crate) fn length(vector: Vector32) -> f32 {
    squared_length(vector).sqrt()
}
