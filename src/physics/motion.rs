//! The equation of motion, which every hand-written scheme samples.

use super::{Drag, FieldAt, State, Vector};

/// One body's acceleration during one tick, as a function of its state.
#[derive(Clone, Copy)]
pub(crate) struct Motion<'a> {
    /// Gravity and the held force, in m/s².
    pub held: Vector,
    /// From the held torque, in rad/s².
    pub angular: f64,
    /// Divided by the mass.
    pub drag: Drag,
    pub wind: Vector,
    pub field: FieldAt<'a>,
    pub mass: f64,
}

impl Motion<'_> {
    /// In m/s², `elapsed` seconds into the tick.
    #[inline(always)]
    pub fn acceleration(&self, state: &State, elapsed: f64) -> Vector {
        let uniform = self.held + self.drag.on(state, self.wind);
        self.field.add_to(uniform, state, elapsed, self.mass)
    }

    /// The rate of change of each part of `state`, in the shape of a state.
    #[inline(always)]
    pub fn rate(&self, state: &State, elapsed: f64) -> State {
        State {
            position: state.velocity,
            velocity: self.acceleration(state, elapsed),
            heading: state.spin,
            spin: self.angular,
        }
    }

    /// This motion with all but plain quadratic drag left out, so that a loop has no branches.
    #[inline(always)]
    pub fn assume_plain(self) -> Self {
        Self { drag: self.drag.assume_plain(), field: FieldAt::default(), ..self }
    }

    /// The velocity at which drag balances the rest, where the law gives it a closed form.
    pub fn terminal_velocity(&self) -> Option<Vector> {
        let (pull, drag) = (self.held.norm(), &self.drag);
        if !(drag.is_round() && drag.spin.is_none() && self.field.is_empty() && pull > 0.0) {
            return None;
        }
        // pull = k·v² + b·v, so pull/v is the larger root of r² - b·r - k·pull.
        let half = drag.linear / 2.0;
        let rate = half + (half * half + pull * drag.k).sqrt();
        (rate > 0.0).then(|| self.wind + self.held / rate)
    }

    /// z/dt, in 1/s: the rate at which drag takes away the airspeed. Drag that is frozen over a
    /// tick reverses a body above z = 1, and diverges above z = 2.
    pub fn stiffness(&self, state: &State) -> f64 {
        let airspeed = state.velocity - self.wind;
        -self.drag.on(state, self.wind).dot(&airspeed)
            / airspeed.norm_squared().max(f64::MIN_POSITIVE)
    }
}
