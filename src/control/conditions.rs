//! What a controller is told about its body and the coming tick, whatever engine moves it.

use crate::physics::{Body, Drag, FieldAt, Forces, Integrator, Load, State, Vector, World};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Conditions {
    /// Mass, inertia and drag. The inertia is huge, but finite, if the body cannot turn.
    pub body: Body,
    /// All that pulls the body where it is, drag aside, in m/s²: gravity, attractors, and the
    /// game's own forces.
    pub gravity: Vector,
    pub wind: Vector,
    pub dt: f64,
    /// c in x' = x + v·dt + c·a·dt²: how much of a held acceleration a tick turns into distance.
    pub acceleration_share: f64,
    /// h, for an engine that turns a body by atan(w·h) in each substep, a little short of w·h.
    pub turn_substep: Option<f64>,
    /// The game's own torque, in N·m.
    pub torque: f64,
    /// c in v' = v/(1 + c·dt), which the engine applies, in 1/s.
    pub linear_damping: f64,
    /// The same, for the spin.
    pub angular_damping: f64,
    /// False if the game has locked the body's rotation.
    pub can_turn: bool,
    /// Whether its keel is off its centre of mass, so that a turn on the spot pushes it.
    pub has_offset_keel: bool,
    /// The force that comes with each N·m to the left, and to the right, in the ship's axes. It is zero
    /// but for thrusters that cannot turn their ship on the spot.
    pub turning_force: [Vector; 2],
    /// The part of the gravity that is only an estimate of what the model misses.
    pub unexplained: Vector,
    /// How much longer a stop may be than the model says, as a fraction of its length.
    pub model_error: f64,
}

impl Conditions {
    /// In a world with nothing but gravity and wind.
    #[inline(always)]
    pub fn new(world: &World, body: &Body) -> Self {
        let substep = world.dt() / f64::from(world.substeps);
        Self {
            body: *body,
            gravity: world.gravity,
            wind: world.wind,
            dt: world.dt(),
            acceleration_share: world.acceleration_share(),
            turn_substep: (world.integrator == Integrator::Rapier).then_some(substep),
            torque: 0.0,
            linear_damping: 0.0,
            angular_damping: 0.0,
            can_turn: true,
            has_offset_keel: false,
            turning_force: [Vector::zeros(); 2],
            unexplained: Vector::zeros(),
            model_error: 0.0,
        }
    }

    /// Takes the wind where the body is, and adds all forces but drag as more gravity and torque. A
    /// controller has a model of drag alone.
    #[inline]
    pub fn add_unmodelled(&mut self, state: &State, field: FieldAt) {
        let Body { mass, inertia, drag, .. } = self.body;
        let mut forces = Forces::new(drag, self.wind, field, mass, inertia);
        if forces.dependence().is_empty() {
            return;
        }
        forces.drag = Drag { k: 0.0, linear: 0.0, side_drag: 0.0, ..drag };
        let load = forces.add_to(Load::default(), state, 0.0);
        self.gravity += load.force / mass;
        self.torque += load.torque;
        self.wind = forces.wind_at(state.position, 0.0);
    }

    /// The same without the estimate's help in slowing from `velocity`, since that may be drag, and
    /// fade. Near rest, as against `top_speed`, all of it is kept, since it may be weight.
    pub(super) fn without_unexplained_help(&self, velocity: Vector, top_speed: f64) -> Self {
        let speed = velocity.norm();
        let help = self.unexplained.dot(&velocity).min(0.0)
            / (speed * speed).max(top_speed * top_speed / 64.0);
        Self { gravity: self.gravity - velocity * help, ..*self }
    }

    /// The force that comes with `torque`, in the ship's axes.
    pub(super) fn force_with(&self, torque: f64) -> Vector {
        self.turning_force[usize::from(torque < 0.0)] * torque.abs()
    }

    /// How far the ship's own thrusters move it for each radian that it turns, in metres.
    pub(super) fn turning_drift(&self) -> f64 {
        let [left, right] = self.turning_force;
        left.norm().max(right.norm()) * self.body.inertia / self.body.mass
    }

    /// Weight, `drag` and the engine's damping, in newtons, at this velocity and heading.
    #[inline]
    pub(super) fn pull(&self, drag: &Drag, velocity: Vector, heading: f64) -> Vector {
        let pull = self.gravity * self.body.mass + drag.against(velocity - self.wind, heading);
        if self.linear_damping == 0.0 {
            return pull;
        }
        pull - velocity * (self.body.mass * self.linear_damping)
    }

    /// The same for the body's own drag, with its keel left out.
    pub(super) fn hull_pull(&self, velocity: Vector) -> Vector {
        self.pull(&Drag { side_drag: 0.0, ..self.body.drag }, velocity, 0.0)
    }

    #[inline(always)]
    pub(super) fn pull_at_rest(&self) -> Vector {
        if self.wind == Vector::zeros() {
            return self.gravity * self.body.mass;
        }
        self.hull_pull(Vector::zeros())
    }
}
