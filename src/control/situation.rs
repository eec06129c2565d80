//! What every controller needs to know about the present tick.

use super::{Conditions, Ship};
use crate::physics::{Body, Drag, DragLaw, State, Vector, unit};

pub(super) struct Situation<'a> {
    pub ship: &'a Ship,
    pub world: &'a Conditions,
    pub body: &'a Body,
    pub state: &'a State,
    pub dt: f64,
    pub nose: Vector,
}

impl<'a> Situation<'a> {
    pub fn new(ship: &'a Ship, world: &'a Conditions, state: &'a State) -> Self {
        Self { ship, world, body: &world.body, state, dt: world.dt, nose: unit(state.heading) }
    }

    /// Weight and drag, in newtons, if the ship had this velocity and heading.
    pub fn pull_at(&self, velocity: Vector, heading: f64) -> Vector {
        self.world.gravity * self.body.mass
            + self.body.drag.against(velocity - self.world.wind, heading)
    }

    /// Weight and drag now, in newtons.
    pub fn pull(&self) -> Vector {
        self.pull_at(self.state.velocity, self.state.heading)
    }

    /// Weight and the wind's drag on a ship at rest, in newtons. The keel is left out, because
    /// the ship can turn to be rid of it.
    pub fn pull_at_rest(&self) -> Vector {
        let hull = Drag { side_drag: 0.0, ..self.body.drag };
        self.world.gravity * self.body.mass + hull.against(-self.world.wind, 0.0)
    }

    /// The force that staying still takes, in newtons, if the thrust is not more than that.
    pub fn too_weak(&self) -> Option<f64> {
        Some(self.pull_at_rest().norm()).filter(|&needed| needed >= self.ship.thrust)
    }

    /// The force that ends the tick at `velocity`, with no limit.
    pub fn force_to_reach(&self, velocity: Vector) -> Vector {
        (velocity - self.state.velocity) * (self.body.mass / self.dt) - self.pull()
    }

    /// The torque that ends the tick at `spin`, within the ship's limit.
    pub fn torque_to_reach(&self, spin: f64) -> f64 {
        let wanted = self.body.inertia * (spin - self.state.spin) / self.dt;
        wanted.clamp(-self.ship.torque, self.ship.torque)
    }

    /// For how long the present velocity would carry on if this tick brought it to zero. A tick
    /// covers (v·(1 - c) + v'·c)·dt, so this one figure is all that tells the integrators apart.
    pub fn run_on_time(&self) -> f64 {
        (1.0 - self.world.acceleration_share) * self.dt
    }

    /// From where the ship would be if it stopped in this tick, to `point`.
    pub fn room_to(&self, point: Vector) -> Vector {
        point - self.state.position - self.state.velocity * self.run_on_time()
    }

    /// c, in 1/m, such that drag adds at least c·v² to the braking that it gives at rest. In a
    /// tailwind w, it adds w² + (v - w)·|v - w|, which is never less than v²/2.
    pub fn drag_help(&self) -> f64 {
        let drag = self.body.drag.k / self.body.mass;
        match self.body.drag.law {
            DragLaw::PerAxis => 0.0,
            DragLaw::Quadratic if self.world.wind == Vector::zeros() => drag,
            DragLaw::Quadratic => drag / 2.0,
        }
    }
}

/// The unit vector along `vector`, or zero.
pub(super) fn direction_of(vector: Vector) -> Vector {
    vector.try_normalize(0.0).unwrap_or_default()
}
