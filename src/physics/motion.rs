//! The equation of motion, which every hand-written scheme samples.

use super::{Body, Drag, Load, State, Vector, World};

/// One body's acceleration during one tick, as a function of its state.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion {
    /// Gravity and the held force, in m/s².
    pub held: Vector,
    /// From the held torque, in rad/s².
    pub angular: f64,
    /// Divided by the mass.
    pub drag: Drag,
    pub wind: Vector,
}

impl Motion {
    pub fn new(world: &World, body: &Body, load: &Load) -> Self {
        Self {
            held: world.gravity + load.force / body.mass,
            angular: load.torque / body.inertia,
            drag: body.drag.per_mass(body.mass),
            wind: world.wind,
        }
    }

    /// In m/s².
    #[inline(always)]
    pub fn acceleration(&self, velocity: Vector, heading: f64) -> Vector {
        self.held + self.drag.against(velocity - self.wind, heading)
    }

    /// The rate of change of each part of `state`, in the shape of a state.
    #[inline(always)]
    pub fn rate(&self, state: &State) -> State {
        State {
            position: state.velocity,
            velocity: self.acceleration(state.velocity, state.heading),
            heading: state.spin,
            spin: self.angular,
        }
    }

    /// The velocity at which drag balances the rest, where the law gives it a closed form.
    pub fn terminal_velocity(&self) -> Option<Vector> {
        let pull = self.held.norm();
        (self.drag.is_plain() && self.drag.k > 0.0 && pull > 0.0)
            .then(|| self.wind + self.held / (pull * self.drag.k).sqrt())
    }

    /// z/dt, in 1/s: the rate at which drag takes away the airspeed. Drag that is frozen over a
    /// tick reverses a body above z = 1, and diverges above z = 2.
    pub fn stiffness(&self, state: &State) -> f64 {
        let airspeed = state.velocity - self.wind;
        -self.drag.against(airspeed, state.heading).dot(&airspeed)
            / airspeed.norm_squared().max(f64::MIN_POSITIVE)
    }
}
