//! Where a follower keeps station.

use super::{Pilot, TargetOrder};
use crate::control::situation::direction_of;
use crate::physics::Vector;

impl Pilot {
    /// Moves a follower's station to just clear of its leader, if it is inside that.
    ///
    /// `distance` gives how far a point is from the leader's hull, or less than zero inside it. That
    /// point and `bearing`, which is the follower's own position, are from the leader's centre. `radii`
    /// are those of the circles that just fit inside and round the follower.
    pub fn clear_station(
        &mut self,
        bearing: Vector,
        [inner, outer]: [f64; 2],
        distance: impl Fn(Vector) -> f64,
    ) {
        let Some((_, TargetOrder::Follow { offset })) = self.target else { return };
        let (mut station, tolerance) = (Vector::from(offset), self.ship.tolerance());
        if distance(station) >= inner - tolerance {
            self.station = None;
            return;
        }
        let sides = [station, self.station.unwrap_or(bearing), Vector::x()];
        let outward = direction_of(
            sides.into_iter().find(|side| *side != Vector::zeros()).unwrap_or_default(),
        );
        let wanted = 1.2 * outer.max(self.ship.avoidance.unwrap_or(0.0)) + 3.0 * tolerance;
        // This is sphere tracing: a step as long as the shortfall never goes too far.
        for _ in 0..32 {
            let shortfall = wanted - distance(station);
            if shortfall < tolerance / 100.0 {
                break;
            }
            station += outward * shortfall;
        }
        self.station = Some(station);
    }

    /// Whether it follows a named body.
    pub fn is_following(&self) -> bool {
        matches!(self.target, Some((_, TargetOrder::Follow { .. })))
    }
}
