//! Shapes in place, and the gaps between them, in f64.

use crate::physics::{Shape, Solid, State, Vector, from_body, left_of, to_body, unit};
use crate::spatial::Bounds;

/// A rectangle or a disc. A wall is a rectangle with no width.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outline {
    pub centre: Vector,
    /// The unit vector along its length.
    pub nose: Vector,
    /// Zero for a disc.
    pub half_size: Vector,
    /// Zero for a rectangle.
    pub radius: f64,
}

/// How far apart two shapes are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    /// Along the normal, in metres. It is negative where they overlap.
    pub width: f64,
    /// A unit vector from the first shape towards the second.
    pub normal: Vector,
}

impl Outline {
    pub fn disc(centre: Vector, radius: f64) -> Self {
        Self { centre, nose: Vector::x(), half_size: Vector::zeros(), radius }
    }

    pub fn line(from: Vector, to: Vector) -> Self {
        let (along, length) = (to - from, (to - from).norm());
        let half_size = Vector::new(length / 2.0, 0.0);
        Self { centre: from + along / 2.0, nose: along / length, half_size, radius: 0.0 }
    }

    pub fn of(solid: &Solid, centre: Vector, heading: f64) -> Self {
        match solid.shape {
            Shape::Box { half_size } => {
                Self { centre, nose: unit(heading), half_size, radius: 0.0 }
            }
            Shape::Disc { radius } | Shape::Shot { radius } => Self::disc(centre, radius),
        }
    }

    pub fn at(solid: &Solid, state: &State) -> Self {
        Self::of(solid, state.position, state.heading)
    }

    pub fn is_disc(&self) -> bool {
        self.half_size.x == 0.0
    }

    /// A line's two ends.
    pub fn ends(&self) -> [Vector; 2] {
        [-1.0, 1.0].map(|sign| self.centre + self.nose * (sign * self.half_size.x))
    }

    pub fn bounds(&self) -> Bounds {
        let half = Vector::new(self.extent_along(Vector::x()), self.extent_along(Vector::y()));
        Bounds { min: self.centre - half, max: self.centre + half }
    }

    /// A gap below this is a touch, in metres. It is well above the rounding of the coordinates.
    #[inline]
    pub fn skin(&self) -> f64 {
        1e-9 + 1e-14 * (self.centre.x.abs() + self.centre.y.abs() + self.half_size.x + self.radius)
    }

    /// A vector's parts along and across the nose.
    #[inline]
    pub fn to_local(self, vector: Vector) -> Vector {
        to_body(vector, self.nose)
    }

    #[inline]
    pub fn to_world(self, local: Vector) -> Vector {
        from_body(local, self.nose)
    }

    /// The exact distance to `point`.
    #[inline]
    pub fn gap_to_point(&self, point: Vector) -> Gap {
        let local = self.to_local(point - self.centre);
        let beyond = local.abs() - self.half_size;
        let (distance, outward) = if beyond.x > 0.0 && beyond.y > 0.0 {
            let distance = beyond.norm().max(f64::MIN_POSITIVE);
            (distance, beyond / distance)
        } else if beyond.x > beyond.y {
            (beyond.x, Vector::x())
        } else {
            (beyond.y, Vector::y())
        };
        let normal = self.to_world(outward.zip_map(&local, f64::copysign));
        Gap { width: distance - self.radius, normal }
    }

    /// Exact, except that two rectangles that are corner to corner are further apart than this.
    pub fn gap_to(&self, other: &Self) -> Gap {
        if other.is_disc() {
            let gap = self.gap_to_point(other.centre);
            return Gap { width: gap.width - other.radius, ..gap };
        }
        if self.is_disc() {
            let gap = other.gap_to(self);
            return Gap { normal: -gap.normal, ..gap };
        }
        let along = |axis: Vector| {
            let apart = (other.centre - self.centre).dot(&axis);
            let width = apart.abs() - self.extent_along(axis) - other.extent_along(axis);
            Gap { width, normal: axis * apart.signum() }
        };
        let others = [self.nose, left_of(other.nose), other.nose].map(along);
        let wider = |best: Gap, gap: Gap| if gap.width > best.width { gap } else { best };
        others.into_iter().fold(along(left_of(self.nose)), wider)
    }

    /// Its point that is furthest along `direction`, or the middle of a side that faces that
    /// direction.
    pub fn furthest_along(&self, direction: Vector) -> Vector {
        let side = |part: f64| if part.abs() < 1e-3 { 0.0 } else { part.signum() };
        let corner = self.to_local(direction).map(side).component_mul(&self.half_size);
        self.centre + self.to_world(corner) + direction * self.radius
    }

    fn extent_along(&self, axis: Vector) -> f64 {
        self.to_local(axis).abs().dot(&self.half_size) + self.radius
    }
}
