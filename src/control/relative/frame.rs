//! A body's moving, turning axes, and motion round that body in polar coordinates.

use std::f64::consts::{FRAC_PI_4, PI};

use crate::control::braking::Braking;
use crate::control::goal::{Goal, Motion};
use crate::control::situation::{Situation, direction_of, fraction_within};
use crate::control::tracking::{self, PLANNED_FRACTION};
use crate::physics::{Vector, from_body, left_of, shorter_way, to_body, unit};

pub(super) struct Frame {
    pub centre: Goal,
    pub heading: f64,
    pub spin: f64,
    nose: Vector,
}

/// Where a ship is from a frame's centre.
pub(super) struct Polar {
    pub range: f64,
    /// The unit vector away from the centre.
    pub outward: Vector,
}

impl Frame {
    pub fn new(centre: Goal, heading: f64, spin: f64) -> Self {
        Self { centre, heading, spin, nose: unit(heading) }
    }

    /// From `[forward, left]` to world axes.
    pub fn to_world(&self, vector: Vector) -> Vector {
        from_body(vector, self.nose)
    }

    pub fn to_own(&self, vector: Vector) -> Vector {
        to_body(vector, self.nose)
    }

    /// The motion of the point that is fixed in the frame at `arm`, which is in world axes.
    pub fn point(&self, arm: Vector) -> Goal {
        let inward = -arm * (self.spin * self.spin);
        Goal {
            position: self.centre.position + arm,
            velocity: self.centre.velocity + left_of(arm) * self.spin,
            acceleration: self.centre.acceleration + inward,
            jerk: self.centre.jerk + left_of(inward) * self.spin,
        }
    }

    pub fn locate(&self, now: &Situation) -> Polar {
        let arm = now.state.position - self.centre.position;
        let outward = arm.try_normalize(0.0).unwrap_or_else(|| now.nose());
        Polar { range: arm.norm().max(now.ship.tolerance()), outward }
    }

    /// Motion at `radial` m/s away from the centre, and `tangential` m/s anticlockwise round it.
    pub fn motion(&self, now: &Situation, at: &Polar, radial: f64, tangential: f64) -> Motion {
        let (centre, along) = (&self.centre, left_of(at.outward));
        let relative = at.outward * radial + along * tangential;
        // A ship can only give chase to a centre that is past its top speed.
        let (top, base) = (now.ship.max_speed, centre.velocity);
        let is_cut = base.norm_squared() < top * top && (base + relative).norm() > top;
        let relative =
            if is_cut { relative * fraction_within(base, relative, top) } else { relative };
        // A ship keeps its range at the speed that it has, while that changes. A rocket that is to slow
        // down must begin to ease its turn early.
        let (present, wanted) =
            ((now.state.velocity - centre.velocity).dot(&along), relative.dot(&along));
        let is_easing = now.holonomic_force.is_none() && wanted.abs() < present.abs();
        let rate = if is_easing { wanted } else { present } / at.range;
        let inward = -at.outward * (rate * rate * at.range);
        Motion {
            velocity: centre.velocity + relative + now.integrator_lead(inward),
            acceleration: centre.acceleration + inward,
            jerk: centre.jerk + left_of(inward) * rate,
        }
    }

    /// The motion that takes a ship to the point that is fixed at `arm`, by going `angle` radians
    /// round the centre and never across it. Also the length of that way, in metres.
    pub fn round_to(&self, now: &Situation, at: &Polar, arm: Vector, angle: f64) -> (Motion, f64) {
        let (radius, point) = (arm.norm(), self.point(arm));
        let way = Vector::new(radius - at.range, angle * at.range.min(radius));
        let closing = direction_of(way) * closing_curve(now, &point).speed(way.norm());
        // From far outside the point's circle, the frame's turning comes to nothing.
        let carried = self.spin * at.range * (radius / at.range).min(1.0).powi(2);
        // The speed at which the turn takes all of the spare force.
        let fastest = (now.spare_acceleration(0.0) * at.range).sqrt();
        let needed = if spare_on(now, &point) > 0.0 { carried.abs() } else { 0.0 };
        let most = (PLANNED_FRACTION.sqrt() * fastest).max(needed.midpoint(needed.max(fastest)));
        (self.motion(now, at, closing.x, (carried + closing.y).clamp(-most, most)), way.norm())
    }
}

/// `angle`, by the shorter way. Near a half turn it keeps to the way that it went `last`, so that
/// ships which lag behind one turn do not meet head on.
pub(super) fn continued(last: f64, angle: f64) -> f64 {
    let same_way = last + shorter_way(angle - last);
    if same_way.abs() < PI + FRAC_PI_4 { same_way } else { shorter_way(angle) }
}

/// The force that the ship has left while it stays on `goal`, in newtons.
fn spare_on(now: &Situation, goal: &Goal) -> f64 {
    let needed = goal.acceleration * now.body.mass - now.hull_pull_at(goal.velocity);
    now.usable_force() - needed.norm()
}

/// How fast a ship may close on `goal`, for the distance that is left.
pub(super) fn closing_curve(now: &Situation, goal: &Goal) -> Braking {
    // A ship at its limit can still close, by easing its turn.
    let spare = spare_on(now, goal).max(now.spare_acceleration(0.0) * now.body.mass / 4.0);
    Braking::at(PLANNED_FRACTION * spare / now.body.mass).after(tracking::position_lag(now))
}
