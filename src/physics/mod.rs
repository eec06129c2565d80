//! States, bodies, forces and the equation of motion.

mod attractor;
mod body;
mod clock;
mod custom;
mod drag;
mod field;
mod fin;
mod forces;
mod ground;
mod motion;
mod parabola;
pub(crate) mod rolling;
mod solid;
mod spin;
mod state;
mod world;

use std::f64::consts::TAU;

pub use attractor::Attractor;
pub use body::{Body, Load};
pub(crate) use clock::Clock;
pub use custom::{CustomForce, WindField};
pub use drag::{Drag, DragLaw};
pub use field::Field;
pub(crate) use field::{FieldAt, shared};
pub use fin::Fin;
pub(crate) use forces::{Dependence, Forces};
pub(crate) use ground::Ground;
pub(crate) use motion::Motion;
pub use parabola::Parabola;
pub(crate) use solid::Shape;
pub use solid::{Solid, Wall};
pub use spin::Ball;
pub(crate) use spin::{SpinForce, SpinLaw};
pub use state::{Apex, Landing, State};
pub use world::{Integrator, World};

pub(crate) type Vector = nalgebra::Vector2<f64>;

/// The unit vector at `angle` radians from +x.
#[inline]
pub(crate) fn unit(angle: f64) -> Vector {
    let (sin, cos) = crate::math::sin_cos(angle);
    Vector::new(cos, sin)
}

/// `count` evenly spaced unit vectors, from the angle `first` anticlockwise.
pub(crate) fn fan(first: f64, count: u8) -> impl Iterator<Item = Vector> {
    (0..count).map(move |index| unit(first + TAU * f64::from(index) / f64::from(count)))
}

pub(crate) fn angle_of(vector: Vector) -> f64 {
    crate::math::atan2(vector.y, vector.x)
}

/// From `from` to `to`, in radians anticlockwise.
#[inline]
pub(crate) fn angle_between(from: Vector, to: Vector) -> f64 {
    crate::math::atan2(from.perp(&to), from.dot(&to))
}

/// `vector`, rotated by a quarter turn anticlockwise.
#[inline]
pub(crate) fn left_of(vector: Vector) -> Vector {
    Vector::new(-vector.y, vector.x)
}

/// A vector in the world's axes, from its `[forward, left]` parts on a body with this unit `nose`.
#[inline]
pub(crate) fn from_body(local: Vector, nose: Vector) -> Vector {
    nose * local.x + left_of(nose) * local.y
}

/// The inverse of [`from_body`].
#[inline]
pub(crate) fn to_body(vector: Vector, nose: Vector) -> Vector {
    Vector::new(nose.dot(&vector), nose.perp(&vector))
}

/// The dot product is written out, because nalgebra's `norm` keeps loops over bodies from being
/// vectorised.
#[inline(always)]
pub(crate) fn squared_length(vector: Vector) -> f64 {
    vector.x * vector.x + vector.y * vector.y
}

/// The same direction as `angle`, within a half turn of zero.
#[inline]
pub(crate) fn shorter_way(angle: f64) -> f64 {
    // Most angles are within that range already, and rounding is a call into the maths library.
    if angle.abs() < 3.0 {
        return angle;
    }
    angle - TAU * (angle / TAU).round()
}

/// The point of the segment from `start` to `end` that is nearest the origin, and how far along
/// the segment it lies, from 0 to 1.
#[inline(always)]
pub(crate) fn nearest_on_segment(start: Vector, end: Vector) -> (Vector, f64) {
    let along = end - start;
    let length = squared_length(along).max(f64::MIN_POSITIVE);
    let fraction = (-(start.x * along.x + start.y * along.y) / length).clamp(0.0, 1.0);
    (start + along * fraction, fraction)
}

/// The least distance between two segments, each given by its ends.
#[inline]
pub(crate) fn distance_between_segments(first: [Vector; 2], second: [Vector; 2]) -> f64 {
    let to_ends = |[start, end]: [Vector; 2], points: [Vector; 2]| {
        points.map(|point| nearest_on_segment(start - point, end - point).0.norm_squared())
    };
    if first[0] == first[1] {
        return nearest_on_segment(second[0] - first[0], second[1] - first[0]).0.norm();
    }
    let straddles = |[start, end]: [Vector; 2], points: [Vector; 2]| {
        points.iter().map(|point| (end - start).perp(&(point - start))).product::<f64>() < 0.0
    };
    if straddles(first, second) && straddles(second, first) {
        return 0.0;
    }
    let ([a, b], [c, d]) = (to_ends(second, first), to_ends(first, second));
    a.min(b).min(c).min(d).sqrt()
}
