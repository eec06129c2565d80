//! One thing to steer round, and its geometry.

use crate::error::{Result, finite_vector, non_negative};
use crate::physics::{
    Shape, Solid, State, Vector, Wall, distance_between_segments, left_of, nearest_on_segment, unit,
};

/// A disc or a wall that ships steer round, still or moving. Collect them into
/// [`Obstacles`](crate::Obstacles).
///
/// A ship ignores a disc that is centred inside it, so one set can hold all the ships too. It also
/// ignores the one that it is intercepting.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Obstacle {
    // Every point within `radius` of the segment.
    pub(super) from: Vector,
    pub(super) to: Vector,
    pub(super) radius: f64,
    pub(super) velocity: Vector,
    /// The centre of the body that it is part of, by which a ship knows itself and its target.
    pub(super) owner: Option<Vector>,
    /// As [`Solid::team`].
    pub(super) team: u32,
    // Games store obstacles, so the layout is fixed. Only those that are made afresh in each tick have
    // the fields below.
    /// About its middle, in rad/s.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) spin: f64,
    /// The place of its ship's [`Signal`](super::Signal) in the set.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) signal: Option<u32>,
}

impl Obstacle {
    /// A still disc, in metres.
    pub fn disc(centre: impl Into<[f64; 2]>, radius: f64) -> Result<Self> {
        let centre = finite_vector("centre", centre)?;
        Ok(Self::capsule(centre, centre, non_negative("radius", radius)?).part_of(centre))
    }

    /// A still wall with no thickness, in metres.
    pub fn wall(from: impl Into<[f64; 2]>, to: impl Into<[f64; 2]>) -> Result<Self> {
        Ok(Self::capsule(finite_vector("from", from)?, finite_vector("to", to)?, 0.0))
    }

    /// The same, moving at `velocity`, in m/s. Ships expect it to keep that velocity, but nothing
    /// here moves it: hand them a new one in each tick.
    pub fn with_velocity(self, velocity: impl Into<[f64; 2]>) -> Result<Self> {
        Ok(Self { velocity: finite_vector("velocity", velocity)?, ..self })
    }

    pub(crate) fn capsule(from: Vector, to: Vector, radius: f64) -> Self {
        let velocity = Vector::zeros();
        Self { from, to, radius, velocity, owner: None, team: 0, spin: 0.0, signal: None }
    }

    pub(crate) fn with_spin(self, spin: f64) -> Self {
        // A disc looks the same however it turns.
        Self { spin: if self.from == self.to || !spin.is_finite() { 0.0 } else { spin }, ..self }
    }

    pub(crate) fn with_signal(self, place: Option<usize>) -> Self {
        Self { signal: place.map(|place| place as u32), ..self }
    }

    /// The velocity of a point that is fixed to it.
    pub(super) fn velocity_at(&self, point: Vector) -> Vector {
        self.velocity + left_of(point - (self.from + self.to) / 2.0) * self.spin
    }

    /// The speed of its fastest part, at most.
    pub(super) fn top_speed(&self) -> f64 {
        self.velocity.norm() + self.spin.abs() * (self.to - self.from).norm() / 2.0
    }

    /// Makes it part of the body whose centre of mass is at `centre`. A ship then ignores it if that
    /// body is the ship itself, or the one that it is intercepting.
    #[must_use]
    pub fn part_of(self, centre: impl Into<[f64; 2]>) -> Self {
        Self { owner: Some(centre.into().into()), ..self }
    }

    /// The outline of a solid body: a disc, or four walls.
    pub(crate) fn outline(solid: &Solid, state: &State) -> impl Iterator<Item = Self> + use<> {
        let (state, centre, team) = (*state, state.position, solid.team);
        let (corners, sides, radius) = match solid.shape {
            Shape::Box { half_size } => {
                let nose = unit(state.heading);
                let (along, across) = (nose * half_size.x, left_of(nose) * half_size.y);
                ([along + across, across - along, -along - across, along - across], 4, 0.0)
            }
            _ => ([Vector::zeros(); 4], 1, solid.radius()),
        };
        (0..sides).map(move |side| {
            let (from, to) = (centre + corners[side], centre + corners[(side + 1) % 4]);
            let velocity = state.velocity + left_of((from + to) / 2.0 - centre) * state.spin;
            Self { velocity, owner: Some(centre), team, ..Self::capsule(from, to, radius) }
                .with_spin(state.spin)
        })
    }

    /// From `point` to the nearest point of the segment.
    pub(super) fn offset_from(&self, point: Vector) -> Vector {
        nearest_on_segment(self.from - point, self.to - point).0
    }

    /// The least distance between the segment and the path from `start` to `end`.
    pub(super) fn distance_to_path(&self, start: Vector, end: Vector) -> f64 {
        distance_between_segments([self.from, self.to], [start, end])
    }

    /// How far a ray goes along the unit vector `way` before it comes within `distance` of the
    /// segment. From inside that distance, it is stopped only by coming nearer still.
    pub(super) fn cast(&self, origin: Vector, way: Vector, distance: f64) -> Option<f64> {
        let distance = distance.min((1.0 - 1e-10) * self.offset_from(origin).norm());
        let into_end = |end: Vector| {
            let (along, across) = ((end - origin).dot(&way), (end - origin).perp(&way));
            let depth = distance * distance - across * across;
            (along > 0.0 && depth > 0.0).then(|| along - depth.sqrt())
        };
        let Some(along) = (self.to - self.from).try_normalize(0.0) else {
            return into_end(self.from);
        };
        let height = along.perp(&(origin - self.from));
        let closing = -along.perp(&way) * height.signum();
        let travel = (height.abs() - distance) / closing;
        let spot = origin + way * travel;
        let is_beside =
            (spot - self.from).dot(&along) >= 0.0 && (spot - self.to).dot(&along) <= 0.0;
        let into_side = (closing > 0.0 && travel >= 0.0 && is_beside).then_some(travel);
        [into_side, into_end(self.from), into_end(self.to)].into_iter().flatten().reduce(f64::min)
    }
}

impl From<Wall> for Obstacle {
    fn from(wall: Wall) -> Self {
        Self::capsule(wall.from, wall.to, 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wall() -> Obstacle {
        Obstacle::capsule(Vector::new(4.0, -1.0), Vector::new(4.0, 1.0), 0.0)
    }

    #[test]
    fn a_cast_stops_at_the_side_or_at_the_rounded_end() {
        let cast = |y: f64| wall().cast(Vector::new(0.0, y), Vector::x(), 1.25);
        // The end is met on a 3-4-5 triangle.
        assert_eq!([cast(0.5), cast(1.75), cast(2.5)], [Some(2.75), Some(3.0), None]);
    }

    #[test]
    fn a_cast_from_too_near_may_leave_but_not_come_nearer() {
        let cast = |direction| wall().cast(Vector::new(3.5, 0.0), direction, 1.0);
        assert_eq!([cast(-Vector::x()), cast(Vector::y())], [None, None]);
        assert!(cast(Vector::x()).is_some_and(|distance| distance < 1e-3));
    }

    #[test]
    fn the_distance_to_a_path_is_zero_only_where_they_cross() {
        let to = |x: f64, y: f64| wall().distance_to_path(Vector::new(0.0, y), Vector::new(x, y));
        assert_eq!([to(9.0, 0.5), to(3.0, 0.5), to(9.0, 3.0), to(1.0, 5.0)], [0.0, 1.0, 2.0, 5.0]);
    }
}
