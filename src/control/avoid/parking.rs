//! Where a ship goes when its goal is taken: the nearest free spot.

use super::view::{View, Width};
use crate::control::scales::{DIRECTIONS, UNCERTAINTY};
use crate::physics::{Vector, angle_of, fan};
use crate::spatial::Bounds;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Parking {
    /// From the goal to the spot that the ship has chosen in its place.
    offset: Option<Vector>,
}

impl Parking {
    /// The spot to make for in place of `goal`, if that is taken. A ship that `stays` there also
    /// leaves it to one that is nearer and means to stay.
    pub fn update(&mut self, view: &View, goal: Vector, stays: bool) -> Option<Vector> {
        let (view, wanted) = (&view.with_width(Width::Full), view.full_clearance);
        let gap = |point: Vector| {
            let from_ships = if stays { gap_to_claims(view, point, wanted) } else { wanted };
            view.gap_at(point, wanted).min(from_ships)
        };
        // A goal that only just overlaps something, as on a landing pad, is not taken.
        if gap(goal) >= -view.now.ship.tolerance() / 2.0 {
            self.offset = None;
            return None;
        }
        let is_free = |offset: &Vector| gap(goal + offset) >= wanted / 4.0;
        self.offset = self.offset.filter(is_free).or_else(|| {
            let toward_ship = view.position() - goal;
            let spots = fan(angle_of(toward_ship), DIRECTIONS).filter_map(|way| {
                // This is sphere tracing: a step as long as the shortfall never passes a free spot.
                let step = |&offset: &Vector| Some(offset + way * (wanted - gap(goal + offset)));
                let mut steps = std::iter::successors(Some(Vector::zeros()), step).take(32);
                steps.find(|offset| gap(goal + offset) >= 0.8 * wanted)
            });
            // A spot on the ship's own side is worth being a little further from the goal.
            let cost = |offset: &Vector| 2.0 * offset.norm() + (offset - toward_ship).norm();
            spots.min_by(|a, b| cost(a).total_cmp(&cost(b)))
        });
        self.offset.map(|offset| goal + offset)
    }
}

/// The least gap between the ship at `point` and the destinations of ships that have a better claim
/// to theirs, or `most` if that is less.
fn gap_to_claims(view: &View, point: Vector, most: f64) -> f64 {
    let own = ((point - view.position()).norm(), view.own.map_or(0, |own| own.key));
    let gaps = view.peers(Bounds::at(point).grown(8.0 * view.radius + most)).filter_map(|peer| {
        let destination = peer.plan.destination?;
        let is_moving_alike = view.escort.is_some() == peer.plan.formation_stop.is_some();
        let needed = (1.0 + 2.0 * UNCERTAINTY) * (view.radius + peer.radius);
        let gap = (peer.position + destination - point).norm() - needed;
        (is_moving_alike && (destination.norm(), peer.key) < own).then_some(gap)
    });
    gaps.fold(most, f64::min)
}
