//! The patch that two neighbouring shots sweep out between two looks, as the target sees it.
//!
//! The target is at the origin, so a hit lies wherever a cell covers the origin.

use std::ops::RangeInclusive;

use crate::physics::{Vector, nearest_on_segment, squared_length};

/// Somewhere to look more closely.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub setting: f64,
    pub time: f64,
    /// The time between the two looks that found it, in seconds.
    pub spacing: f64,
    /// For a cell that covers the target: how the shot's position changes with the setting, and
    /// the way that it is moving. For a front that only came near and drew back, none.
    pub crossing: Option<[Vector; 2]>,
}

impl Candidate {
    /// The times between which its hit is looked for, with ticks of `dt`. A cell's straight sides
    /// can put it out by a look or two, and a stand-in for the integrator by 2% of the flight.
    pub fn window(&self, dt: f64) -> RangeInclusive<f64> {
        let slack = 2.0 * self.spacing + 2.0 * dt + 0.02 * self.time;
        self.time - slack..=self.time + slack
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    /// The two shots at the earlier look.
    pub old: [Vector; 2],
    /// And at the later one.
    pub new: [Vector; 2],
}

impl Cell {
    #[inline(always)]
    pub fn covers_origin(&self) -> bool {
        // The origin is inside a triangle when it sees all three sides turn the same way.
        let inside = |a: Vector, b: Vector, c: Vector| {
            let turn = |p: Vector, q: Vector| p.x * q.y - p.y * q.x;
            let (ab, bc, ca) = (turn(a, b), turn(b, c), turn(c, a));
            (((ab >= 0.0) & (bc >= 0.0) & (ca >= 0.0)) | ((ab <= 0.0) & (bc <= 0.0) & (ca <= 0.0)))
                & (ab + bc + ca != 0.0)
        };
        let ([a, b], [c, d]) = (self.old, self.new);
        inside(a, b, c) | inside(d, c, b)
    }

    /// Moved by one vector at the earlier look, and by another at the later.
    #[inline]
    pub fn shifted(&self, [earlier, later]: [Vector; 2]) -> Self {
        Self {
            old: self.old.map(|point| point + earlier),
            new: self.new.map(|point| point + later),
        }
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

    /// Where it covers the origin, for shots at these two `settings` and looks at these `times`.
    pub fn candidates(&self, settings: [f64; 2], times: [f64; 2]) -> [Option<Candidate>; 2] {
        let ([a, b], [c, d]) = (self.old, self.new);
        let (width, spacing) = (settings[1] - settings[0], times[1] - times[0]);
        // Each of two triangles has a corner, a side across the fan and a side along a path.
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
                    crossing: Some([(b - a).lerp(&(d - c), later) / width, along * sign]),
                }
            })
        })
    }
}
