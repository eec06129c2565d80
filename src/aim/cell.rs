//! The quadrilateral that two neighbouring shots sweep out between two samples.
//!
//! Positions are relative to the target, so a hit lies wherever a cell covers the origin.

use std::ops::RangeInclusive;

use crate::physics::{Vector, nearest_on_segment, squared_length};

/// An estimate of a hit.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub setting: f64,
    pub time: f64,
    /// The time between the two samples that found it, in seconds.
    pub spacing: f64,
    /// The derivative of the shot's position by the setting.
    pub sweep: Vector,
    /// The direction in which the shot moves.
    pub travel: Vector,
}

/// The times between which to look for a hit that is expected at `time`. A cell's straight sides
/// can put it out by two samples of this `spacing`, and coarse steps by 2% of the flight.
pub(super) fn window(time: f64, spacing: f64, dt: f64) -> RangeInclusive<f64> {
    let slack = 2.0 * spacing + 2.0 * dt + 0.02 * time;
    time - slack..=time + slack
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    /// The two shots at the earlier sample.
    pub old: [Vector; 2],
    /// The same two at the later sample.
    pub new: [Vector; 2],
}

impl Cell {
    #[inline(always)]
    pub fn covers_origin(&self) -> bool {
        // The origin is inside a triangle when it is on the same side of all three edges.
        let inside = |a: Vector, b: Vector, c: Vector| {
            let turn = |p: Vector, q: Vector| p.x * q.y - p.y * q.x;
            let (ab, bc, ca) = (turn(a, b), turn(b, c), turn(c, a));
            (((ab >= 0.0) & (bc >= 0.0) & (ca >= 0.0)) | ((ab <= 0.0) & (bc <= 0.0) & (ca <= 0.0)))
                & (ab + bc + ca != 0.0)
        };
        let ([a, b], [c, d]) = (self.old, self.new);
        inside(a, b, c) | inside(d, c, b)
    }

    /// Whether any of it is within `distance` of the origin.
    #[inline]
    pub fn is_within(&self, distance: f64) -> bool {
        let ([a, b], [c, d]) = (self.old, self.new);
        // Nearly every cell is far off, and its bounding box says so cheaply.
        let (least, most) = (a.inf(&b).inf(&c.inf(&d)), a.sup(&b).sup(&c.sup(&d)));
        if least.x.max(least.y) > distance || most.x.min(most.y) < -distance {
            return false;
        }
        let is_near = |(from, to): (Vector, Vector)| {
            squared_length(nearest_on_segment(from, to).0) <= distance * distance
        };
        self.covers_origin() || [(a, b), (c, d), (a, c), (b, d)].into_iter().any(is_near)
    }

    /// How far the second shot passes to the left of the first, in metres. It changes sign where
    /// neighbouring paths cross, which is the edge of range.
    pub fn thickness(&self) -> f64 {
        let travel = self.new[0] - self.old[0];
        travel.perp(&(self.new[1] - self.new[0])) / travel.norm().max(f64::MIN_POSITIVE)
    }

    /// Where it covers the origin, for shots at these two `settings` and samples at these `times`.
    pub fn candidates(&self, settings: [f64; 2], times: [f64; 2]) -> [Option<Candidate>; 2] {
        let ([a, b], [c, d]) = (self.old, self.new);
        let (width, spacing) = (settings[1] - settings[0], times[1] - times[0]);
        // Each of two triangles has a corner, an edge across the paths and an edge along one.
        [(a, b, c, 1.0), (d, c, b, -1.0)].map(|(corner, beside, beyond, sign)| {
            let (across, along) = (beside - corner, beyond - corner);
            let area = across.perp(&along);
            let (u, v) = (along.perp(&corner) / area, corner.perp(&across) / area);
            (u >= 0.0 && v >= 0.0 && u + v <= 1.0).then(|| {
                let (further, later) = if sign > 0.0 { (u, v) } else { (1.0 - u, 1.0 - v) };
                Candidate {
                    setting: settings[0] + further * width,
                    time: times[0] + later * spacing,
                    spacing,
                    sweep: (b - a).lerp(&(d - c), later) / width,
                    travel: along * sign,
                }
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two shots that fly 4 m along +x, the second 2 m to the left of the first.
    fn rectangle(x: f64, y: f64) -> Cell {
        let side = |x: f64| [Vector::new(x, y), Vector::new(x, y + 2.0)];
        Cell { old: side(x), new: side(x + 4.0) }
    }

    #[test]
    fn a_candidate_is_interpolated_in_either_triangle() {
        for (x, y, setting, time) in [(-1.0, -0.5, 0.25, 11.0), (-3.0, -1.5, 0.75, 13.0)] {
            let found = rectangle(x, y).candidates([0.0, 1.0], [10.0, 14.0]);
            let found: Vec<_> = found.iter().flatten().map(|it| (it.setting, it.time)).collect();
            assert!(rectangle(x, y).covers_origin() && found == [(setting, time)]);
        }
    }

    #[test]
    fn a_cell_beside_the_origin_is_as_far_as_its_nearest_corner() {
        let cell = rectangle(3.0, 4.0);
        assert!(!cell.covers_origin() && cell.is_within(5.01) && !cell.is_within(4.99));
        assert_eq!(cell.thickness(), 2.0);
    }
}
