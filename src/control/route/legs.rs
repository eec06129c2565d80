//! A route as straight legs. Waypoints that lie almost on a leg are no corners, so a path finder's
//! dense output is flown as fast as its real bends allow.

use super::Route;
use crate::control::scales::RESERVE;
use crate::physics::{Vector, nearest_on_segment};

/// For each waypoint, the leg that it lies on or ends.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Legs(Vec<Leg>);

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Leg {
    /// The waypoint that ends it.
    pub end: usize,
    /// How far the furthest of its waypoints lies off it, in metres.
    pub stray: f64,
}

impl Legs {
    /// For a ship at `start` that has yet to pass `next`. This is the Douglas-Peucker method: a
    /// leg is split at its worst waypoint until none lies too far off.
    pub fn new(route: &Route, next: usize, start: Vector) -> Self {
        let count = route.waypoints.len();
        // A patrol is a loop from its first waypoint, since every lap shares the legs.
        let (first, start) = if route.repeat { (1, route.point(0)) } else { (next, start) };
        let last = if route.repeat { count } else { count - 1 };
        let mut legs = vec![Leg::default(); count];
        let mut unchecked = vec![(start, first, last)];
        while let Some((from, first, last)) = unchecked.pop() {
            let (worst, stray) = furthest_off(route, from, first, last);
            // The other half of what a turn may use is for cutting the corners at the leg's ends.
            if stray > (1.0 - RESERVE) * route.pass_radius / 2.0 {
                unchecked.extend([(from, first, worst), (route.point(worst), worst + 1, last)]);
            } else {
                (first..=last).for_each(|on| legs[on % count] = Leg { end: last % count, stray });
            }
        }
        Self(legs)
    }

    pub fn of(&self, waypoint: usize) -> Leg {
        self.0[waypoint]
    }
}

/// Which of the waypoints from `first` to just before `last` is furthest off the leg from `from`
/// to `last`, and how far. One that lies behind an earlier one is that much further off.
fn furthest_off(route: &Route, from: Vector, first: usize, last: usize) -> (usize, f64) {
    let to = route.point(last % route.waypoints.len());
    let (mut worst, mut reached) = ((first, 0.0), from);
    for index in first..last {
        let point = route.point(index);
        let (gap, _) = nearest_on_segment(reached - point, to - point);
        reached = point + gap;
        if gap.norm() > worst.1 {
            worst = (index, gap.norm());
        }
    }
    worst
}
