//! Where a ship keeps station, given the hull of the body that its order names.

use super::{Pilot, TargetOrder};
use crate::control::relative::Port;
use crate::control::situation::direction_of;
use crate::physics::{Vector, from_body, unit};

/// The sizes of a ship and of the body that its order names, in metres.
pub(crate) struct Hull {
    /// Of the circles that just fit inside and round the ship.
    pub ship_radii: [f64; 2],
    /// Of the circle round the other body.
    pub radius: f64,
    /// The other body's heading.
    pub heading: f64,
    /// From that body's centre to the ship's, in world axes.
    pub bearing: Vector,
}

impl Pilot {
    /// Whether it has a use for [`Self::see_hull`] before the coming tick.
    pub fn needs_hull(&self) -> bool {
        matches!(self.target, Some((_, TargetOrder::Follow { .. }))) || self.needs_fixed_hull()
    }

    /// The same, for a station that is fixed in the other body's axes. One look is enough for that,
    /// unless a port is blocked, since a hatch may yet open.
    pub fn needs_fixed_hull(&self) -> bool {
        match self.target {
            Some((_, TargetOrder::Formation { .. })) => self.station.is_none(),
            Some((_, TargetOrder::Dock { .. })) => self.port.is_none_or(|port| port.is_blocked()),
            _ => false,
        }
    }

    /// Shows it the shape of the body that its order names. `distance` gives how far a point is from
    /// that hull, or less than zero inside it. The point is from the body's centre, in world axes.
    pub fn see_hull(&mut self, hull: &Hull, distance: impl Fn(Vector) -> f64) {
        let in_own_axes = |point: Vector| distance(from_body(point, unit(hull.heading)));
        match self.target.map(|(_, order)| order) {
            Some(TargetOrder::Follow { offset }) => {
                self.clear_station(offset, hull.bearing, hull.ship_radii, &distance);
            }
            Some(TargetOrder::Formation { offset }) => {
                self.clear_station(offset, -Vector::x(), hull.ship_radii, in_own_axes);
                self.station.get_or_insert(offset.into());
            }
            Some(TargetOrder::Dock { offset, .. }) => {
                self.port = Some(Port::new(self.limits(), offset.into(), hull, in_own_axes));
            }
            _ => {}
        }
    }

    /// Moves a follower's station to just clear of its leader, if it is inside that. With no offset,
    /// it goes along `bearing`.
    fn clear_station(
        &mut self,
        offset: [f64; 2],
        bearing: Vector,
        [inner, outer]: [f64; 2],
        distance: impl Fn(Vector) -> f64,
    ) {
        let (mut station, tolerance) = (Vector::from(offset), self.limits().tolerance());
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

    /// Whether it keeps station on a named body.
    pub fn is_following(&self) -> bool {
        use TargetOrder::{Dock, Follow, Formation};
        matches!(self.target, Some((_, Follow { .. } | Formation { .. } | Dock { .. })))
    }
}
