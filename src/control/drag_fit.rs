//! Finds the drag in a game's own force, by sampling it at other velocities and headings.
//!
//! Taken as a constant, a keel's force at speed would look like a gale that never lets up. As drag,
//! the controllers can plan with it.

use std::f64::consts::FRAC_PI_2;

use super::Conditions;
use crate::physics::{Drag, State, Vector};

impl Conditions {
    /// The same conditions in `state`, with as much of `force` as acts like drag counted as drag and
    /// not as gravity. It is sampled at up to `speed` m/s through the air.
    pub fn with_fitted_drag(
        self,
        state: &State,
        speed: f64,
        force: impl Fn(&State) -> Vector,
    ) -> Self {
        let at = |velocity, heading| force(&State { velocity, heading, spin: 0.0, ..*state });

        // A quarter turn changes a keel's force by s·(|ux|·ux, -|uy|·uy), where u is the airspeed.
        // The signed root of that is √s·u, which is linear in the velocity.
        let [ahead, astern] = [speed, -speed].map(Vector::repeat).map(|velocity| {
            let change = at(velocity, 0.0) - at(velocity, FRAC_PI_2);
            Vector::new(change.x, -change.y).map(|part| part.abs().sqrt().copysign(part))
        });
        let root = (ahead - astern) / (2.0 * speed);
        let has_keel = root.x > 0.0 && (root.x - root.y).abs() < 0.01 * root.x;
        let (side_drag, wind) = match has_keel {
            true => (root.x * root.x, (ahead + astern) / (-2.0 * root.x)),
            false => (0.0, self.wind),
        };

        // Along the nose, the force over the airspeed u is k·u + b.
        let [fast, slow] = [speed, speed / 2.0].map(|airspeed| {
            let flow = Vector::x() * airspeed;
            (at(wind - flow, 0.0) - at(wind + flow, 0.0)).x / (2.0 * airspeed)
        });
        let k = (2.0 * (fast - slow) / speed).max(0.0);
        let linear = (fast - k * speed).max(0.0);

        let (mut fitted, own) = (Self { wind, ..self }, self.body.drag);
        fitted.body.drag = Drag {
            k: own.k + k,
            linear: own.linear + linear,
            side_drag: own.side_drag + side_drag,
            ..own
        };
        let pull = |it: &Self| it.pull(&it.body.drag, state.velocity, state.heading) / it.body.mass;
        fitted.gravity += pull(&self) - pull(&fitted);
        // What is left of a force that is all drag is rounding, which a rocket would lean against.
        if fitted.gravity.norm() * self.dt < 1e-9 * speed {
            fitted.gravity = Vector::zeros();
        }
        if fitted.gravity.sum().is_finite() { fitted } else { self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::error::Result;
    use crate::physics::{Body, World};

    #[test]
    fn a_keel_in_a_current_is_recovered() -> Result<()> {
        let keel = Drag::quadratic(15.0)?.with_linear(4.0)?.with_side_drag(600.0)?;
        let force = |state: &State| Vector::from(keel.force(state, [2.0, -0.5]));
        let state = State::default().with_velocity([1.0, 3.0]).with_heading(0.4);
        let mut conditions = Conditions::new(&World::default(), &Body::new(400.0)?);
        conditions.gravity += force(&state) / 400.0;
        let Conditions { body, wind, gravity, .. } =
            conditions.with_fitted_drag(&state, 8.0, force);
        let Drag { k, linear, side_drag, .. } = body.drag;
        let found = [k, linear, side_drag, wind.x, wind.y, gravity.x, gravity.y];
        for (found, expected) in found.into_iter().zip([15.0, 4.0, 600.0, 2.0, -0.5, 0.0, -9.81]) {
            assert!((found - expected).abs() < 1e-9, "{found} is not {expected}");
        }
        Ok(())
    }
}
