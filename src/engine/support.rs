//! Rolling resistance in a game's engine, as a torque that is held for one step.

use super::Reading;
use crate::integrate::step_model::widen;
use crate::physics::rolling::Friction;
use crate::physics::{Load, Vector, left_of};

/// A ball counts as rolling while its slip is under this fraction of its speed, or of the speed
/// that the normal force gives in one step. An engine's friction always leaves a little slip.
const ROLLING_SLIP: f64 = 0.05;

/// The contact that pressed hardest on a body in the latest step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Support {
    /// The normal force on the body, in newtons: the step's impulse over its length.
    pub force: [f32; 2],
    /// The distance from the body's centre of mass to the surface, in metres.
    pub radius: f32,
    /// The velocity of the surface at the contact, in m/s.
    pub velocity: [f32; 2],
    /// The spin of the surface, in rad/s.
    pub spin: f32,
}

impl Support {
    /// The torque of rolling resistance for the step of `reading`, in N·m. `others` is the rest of
    /// the load, apart from gravity.
    ///
    /// It is the torque that would stop the ball by the end of the step, up to its limit. So it
    /// never reverses the ball, and it holds one that is at rest on a gentle slope.
    pub(crate) fn resistance(&self, coefficient: f64, reading: &Reading, others: &Load) -> f64 {
        let (pressing, radius, dt) = (widen(self.force.into()), f64::from(self.radius), reading.dt);
        let Some(normal) = pressing.try_normalize(0.0).filter(|_| reading.inverse_inertia > 0.0)
        else {
            return 0.0;
        };
        let [mass, inertia] =
            [reading.inverse_mass, reading.inverse_inertia].map(|inverse| 1.0 / f64::from(inverse));
        // An anticlockwise spin rolls the ball along this tangent.
        let along = |vector: Vector| vector.dot(&left_of(normal));
        let speed = along(widen(reading.state.velocity) - widen(self.velocity.into()));
        let spin = f64::from(reading.state.spin);
        let slip = speed - radius * spin;
        let relative_spin = spin - f64::from(self.spin);

        // Each term is the angular momentum about the contact that the step would end with.
        let mut momentum = inertia * relative_spin + others.torque * dt;
        if slip.abs() <= ROLLING_SLIP * (speed.abs() + pressing.norm() / mass * dt) {
            let gravity = widen(reading.gravity.into()) * f64::from(reading.gravity_scale);
            let rolling_speed = speed - radius * f64::from(self.spin);
            momentum += radius * (mass * rolling_speed + along(others.force + gravity * mass) * dt);
        }
        Friction::holding(coefficient * pressing.norm() * radius).toward(-momentum / dt)
    }
}
