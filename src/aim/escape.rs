//! When a shot has gone for good, so that a long duration costs no more than a short one.
//!
//! Under uniform gravity and wind, drag only ever draws the velocity toward a known value. So on
//! each of two axes, down and across, the future velocity lies in a known interval. If all of that
//! interval leads away from the target, the distance on that axis can never shrink.
//!
//! Lift turns the velocity, so it gives no such interval. But it does no work, so a shot can climb
//! back no higher than its speed allows.

use super::problem::has_lift;
use super::settings::Aim;
use crate::physics::{Field, State, Vector, left_of};
use crate::predict::Predictor;

#[derive(Clone, Copy, Debug)]
pub(super) struct Escape {
    /// Gravity and the held force, in m/s².
    pull: f64,
    /// The way that they pull, if they do.
    down: Option<Vector>,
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
    pub fn new(predictor: &Predictor<Field>, aim: &Aim) -> Option<Self> {
        let stepper = &predictor.stepper;
        let (motion, model) = (stepper.motion(Default::default()), &stepper.model);
        let (pull, k, linear) =
            (motion.held.norm(), motion.forces.drag.k, motion.forces.drag.linear);
        let is_exact = stepper.integrator.is_error_controlled();
        let is_free = model.is_none_or(|model| model.inverse_mass.min() > 0.0);
        (crate::physics::Dependence::SPIN.contains(predictor.dependence()) && is_free).then(|| {
            Self {
                pull,
                down: (pull > 0.0).then(|| motion.held / pull),
                wind: motion.forces.wind,
                target_velocity: aim.target_velocity,
                k,
                linear,
                has_lift: has_lift(predictor, aim),
                terminal: if pull > 0.0 { (pull / k).sqrt().min(pull / linear) } else { 0.0 },
                is_damped: model
                    .is_some_and(|model| model.linear_damping > 0.0 || model.speed_cap.is_some()),
                stiffest: if is_exact { f64::INFINITY } else { 1.0 / stepper.dt },
            }
        })
    }

    /// Whether [`Self::kept`] has the same axes for every shot.
    pub fn has_fixed_axes(&self) -> bool {
        self.down.is_some()
    }

    /// For a shot at `offset` from the target: that offset down and across, with zero in place of
    /// a part that may yet shrink. The shot never comes nearer than the length of this.
    pub fn kept(&self, offset: Vector, shot: &State) -> Vector {
        let Some(down) = self.down.or_else(|| offset.try_normalize(0.0)) else { return offset };
        // The airspeed never rises past the larger of its present and terminal values.
        let airspeed = (shot.velocity - self.wind).norm().max(self.terminal);
        let braking = self.linear + if self.k > 0.0 { self.k * airspeed } else { 0.0 };
        if braking >= self.stiffest {
            return Vector::zeros();
        }
        if self.has_lift {
            // Twice the climb of u²/2g, since a first-order scheme gains energy in a turn.
            let depth = offset.dot(&down) - (shot.velocity - self.wind).norm_squared() / self.pull;
            let air = self.wind.dot(&down);
            let least = if self.is_damped { air.min(0.0) } else { air };
            let is_kept = least >= self.target_velocity.dot(&down);
            return Vector::new(if is_kept { depth.max(0.0) } else { 0.0 }, 0.0);
        }
        let on_axis = |axis: Vector, settles: [f64; 2]| {
            let (now, wind) = (shot.velocity.dot(&axis), self.wind.dot(&axis));
            let (mut least, mut most) = (now, now);
            if braking > 0.0 {
                (least, most) = (now.min(wind + settles[0]), now.max(wind + settles[1]));
            } else if settles[1] > 0.0 {
                most = f64::INFINITY;
            }
            if self.is_damped {
                (least, most) = (least.min(0.0), most.max(0.0));
            }
            let (gap, target) = (offset.dot(&axis), self.target_velocity.dot(&axis));
            let is_kept = if gap > 0.0 { least >= target } else { most <= target };
            if is_kept { gap } else { 0.0 }
        };
        let sinks = if self.is_damped { 0.0 } else { self.pull / braking };
        Vector::new(on_axis(down, [sinks, self.terminal]), on_axis(left_of(down), [0.0; 2]))
    }
}
