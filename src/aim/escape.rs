//! When a shot can come no nearer, so that a long duration costs no more than a short one.
//!
//! Under uniform gravity and wind, drag only ever draws the velocity toward a known value. So on
//! each of two axes, down and across, the future velocity lies in a known interval. If all of that
//! interval leads away from the target, the distance on that axis can never shrink.
//!
//! Lift turns the velocity, so it gives no such interval. But it does no work, so a shot can climb
//! back no higher than its speed allows.

use super::settings::Aim;
use crate::integrate::stepper::Stepper;
use crate::physics::{Dependence, State, Vector, left_of};

#[derive(Clone, Copy, Debug)]
pub(super) struct Escape {
    /// Gravity and the held force, in m/s².
    pull: f64,
    /// The direction of the pull, if there is any.
    pub down: Option<Vector>,
    wind: Vector,
    target_velocity: Vector,
    /// Quadratic drag over the mass, in 1/m.
    k: f64,
    /// Linear drag over the mass, in 1/s.
    linear: f64,
    has_lift: bool,
    /// The airspeed at which drag balances the pull, or more; in m/s.
    terminal: f64,
    /// Whether the engine's damping or speed cap may also draw the velocity toward zero.
    is_damped: bool,
    /// The braking rate past which a tick of drag overshoots, in 1/s.
    stiffest: f64,
}

impl Escape {
    /// None where the forces give no such bound.
    pub fn new(stepper: &Stepper, aim: &Aim, dependence: Dependence) -> Option<Self> {
        let (motion, model) = (stepper.motion(Default::default()), &stepper.model);
        let (pull, k, linear) =
            (motion.held.norm(), motion.forces.drag.k, motion.forces.drag.linear);
        let is_exact = stepper.integrator.is_error_controlled();
        let is_free = model.is_none_or(|model| model.inverse_mass.min() > 0.0);
        (is_free && Dependence::SPIN.contains(dependence)).then(|| Self {
            pull,
            down: (pull > 0.0).then(|| motion.held / pull),
            wind: stepper.wind,
            target_velocity: aim.target_velocity,
            k,
            linear,
            has_lift: !dependence.is_empty(),
            terminal: if pull > 0.0 { (pull / k).sqrt().min(pull / linear) } else { 0.0 },
            is_damped: model
                .is_some_and(|model| model.linear_damping > 0.0 || model.speed_cap.is_some()),
            stiffest: if is_exact { f64::INFINITY } else { 1.0 / stepper.dt },
        })
    }

    /// For a shot at `offset` from the target: that offset down and across, with zero in place of
    /// a part that may yet shrink. With no pull, down is the direction of the offset.
    pub fn clearance(&self, offset: Vector, shot: &State) -> Vector {
        let Some(down) = self.down.or_else(|| offset.try_normalize(0.0)) else { return offset };
        // The airspeed never rises past the larger of its present and terminal values.
        let airspeed = (shot.velocity - self.wind).norm().max(self.terminal);
        let braking = self.linear + if self.k > 0.0 { self.k * airspeed } else { 0.0 };
        let along = |axis: Vector, pull: f64, terminal: f64| {
            let [mut gap, now, wind, target] =
                [offset, shot.velocity, self.wind, self.target_velocity].map(|it| it.dot(&axis));
            let (mut least, mut most) = if braking >= self.stiffest {
                return 0.0;
            } else if self.has_lift {
                // This is twice the climb of u²/2g, since a first-order scheme gains energy in a turn.
                gap -= (shot.velocity - self.wind).norm_squared() / pull;
                (wind, f64::INFINITY)
            } else if braking > 0.0 {
                let sinks = if self.is_damped { 0.0 } else { pull / braking };
                (now.min(wind + sinks), now.max(wind + terminal))
            } else {
                (now, if pull > 0.0 { f64::INFINITY } else { now })
            };
            if self.is_damped {
                (least, most) = (least.min(0.0), most.max(0.0));
            }
            let recedes = if gap > 0.0 { least >= target } else { most <= target };
            if recedes { gap } else { 0.0 }
        };
        Vector::new(along(down, self.pull, self.terminal), along(left_of(down), 0.0, 0.0))
    }
}
