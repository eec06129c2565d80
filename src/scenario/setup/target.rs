//! The target that projectiles can aim at.

use crate::math;
use crate::physics::{Vector, nearest_on_segment};
use crate::scenario::table::{Checked, Table};

/// A point for projectiles to aim at. Nothing collides with it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Target {
    pub position: [f64; 2],
    pub velocity: [f64; 2],
    /// Seconds after which it starts again; 0 for never.
    pub(super) period: f64,
    /// A shot that touches a disc of this radius has hit, in metres.
    pub radius: f64,
}

impl Target {
    pub fn new(table: &Table) -> Checked<Self> {
        Ok(Self {
            position: table.vector("position").unwrap_or_default(),
            velocity: table.vector("velocity").unwrap_or_default(),
            period: table.amount("period")?.unwrap_or(0.0),
            radius: table.amount("radius")?.unwrap_or(0.0),
        })
    }

    pub fn at(&self, time: f64) -> [f64; 2] {
        [0, 1].map(|axis| self.position[axis] + self.velocity[axis] * self.age(time))
    }

    /// The position from which, moving at `velocity`, it would be at `point` at `time`.
    pub fn start_for(&self, point: [f64; 2], velocity: [f64; 2], time: f64) -> [f64; 2] {
        [0, 1].map(|axis| point[axis] - velocity[axis] * self.age(time))
    }

    /// How near a shot came that flew straight between `ends` in the `span` seconds from `time`;
    /// and at what fraction of the way, from 0 to 1.
    pub fn closest_approach(&self, ends: [[f64; 2]; 2], time: f64, span: f64) -> (f64, f64) {
        let [start, end] = ends.map(|point| Vector::from(point) - Vector::from(self.at(time)));
        let (nearest, fraction) =
            nearest_on_segment(start, end - Vector::from(self.velocity) * span);
        (math::hypot(nearest.x, nearest.y), fraction)
    }

    /// How many times it starts again in the `seconds` after `time`, jumping back as it does.
    pub fn jumps(&self, time: f64, seconds: f64) -> f64 {
        let can_jump = self.period > 0.0 && self.velocity != [0.0; 2];
        if can_jump { ((self.age(time) + seconds) / self.period).floor() } else { 0.0 }
    }

    fn age(&self, time: f64) -> f64 {
        if self.period > 0.0 { time % self.period } else { time }
    }
}
