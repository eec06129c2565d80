//! The equation of motion, which every hand-written scheme samples.

use super::{Forces, Load, State, Vector};

/// One body's acceleration during one tick, as a function of its state.
#[derive(Clone, Copy)]
pub(crate) struct Motion<'a> {
    /// The acceleration from gravity and the held force, in m/s².
    pub held: Vector,
    /// The angular acceleration from the held torque, in rad/s².
    pub angular: f64,
    /// The other forces, per unit of mass.
    pub forces: Forces<'a>,
}

impl Motion<'_> {
    /// In m/s², `elapsed` seconds into the tick.
    #[inline(always)]
    pub fn acceleration(&self, state: &State, elapsed: f64) -> Vector {
        self.rate(state, elapsed).velocity
    }

    /// The rate of change of each part of `state`, in the shape of a state.
    #[inline(always)]
    pub fn rate(&self, state: &State, elapsed: f64) -> State {
        let held = Load { force: self.held, torque: self.angular };
        let Load { force, torque } = self.forces.add_to(held, state, elapsed);
        State { position: state.velocity, velocity: force, heading: state.spin, spin: torque }
    }

    /// See [`Forces::assume_plain`].
    #[inline(always)]
    pub fn assume_plain(self) -> Self {
        Self { forces: self.forces.assume_plain(), ..self }
    }

    /// The velocity at which drag balances the rest, where the law gives it a closed form.
    pub fn terminal_velocity(&self) -> Option<Vector> {
        let (pull, drag) = (self.held.norm(), &self.forces.drag);
        if !(self.forces.dependence().is_empty() && pull > 0.0) {
            return None;
        }
        // pull = k·v² + b·v, so pull/v is the larger root of r² - b·r - k·pull.
        let half = drag.linear / 2.0;
        let rate = half + (half * half + pull * drag.k).sqrt();
        (rate > 0.0).then(|| self.forces.wind + self.held / rate)
    }
}
