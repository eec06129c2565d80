//! Where a ship keeps station, given the hull of the body that its order names.

use super::{Pilot, TargetOrder};
use crate::control::Ship;
use crate::control::relative::Port;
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
        matches!(self.named_target(), Some((_, TargetOrder::Follow { .. })))
            || self.needs_fixed_hull()
    }

    /// The same, for a station that is fixed in the other body's axes. One look is enough for that,
    /// unless a port is blocked, since a hatch may yet open.
    pub fn needs_fixed_hull(&self) -> bool {
        self.target.as_ref().is_some_and(|named| match named.order {
            TargetOrder::Formation { .. } => named.station.is_none(),
            TargetOrder::Dock { .. } => named.port.is_none_or(|port| port.is_blocked()),
            _ => false,
        })
    }

    /// Shows it the shape of the body that its order names. `distance` gives how far a point is from
    /// that hull, or less than zero inside it. The point is from the body's centre, in world axes.
    pub fn see_hull(&mut self, hull: &Hull, distance: impl Fn(Vector) -> f64) {
        let in_own_axes = |point: Vector| distance(from_body(point, unit(hull.heading)));
        let ship = *self.limits();
        let Some(named) = &mut self.target else { return };
        match named.order {
            TargetOrder::Follow { offset } => {
                let side = named.station.unwrap_or(hull.bearing);
                named.station = clear_station(&ship, offset, side, hull, &distance);
            }
            TargetOrder::Formation { offset } => {
                let moved = clear_station(&ship, offset, -Vector::x(), hull, in_own_axes);
                named.station = moved.or(Some(offset.into()));
            }
            TargetOrder::Dock { offset, .. } => {
                named.port = Some(Port::new(&ship, offset.into(), hull, in_own_axes));
            }
            TargetOrder::Intercept { .. } | TargetOrder::Circle { .. } => {}
        }
    }

    /// Whether it keeps station on a named body.
    pub fn is_following(&self) -> bool {
        use TargetOrder::{Dock, Follow, Formation};
        matches!(self.named_target(), Some((_, Follow { .. } | Formation { .. } | Dock { .. })))
    }
}

/// If `offset` would put the ship inside its leader's hull, returns a point just outside it. That
/// point lies along `offset`, or along `side` if `offset` is zero.
fn clear_station(
    ship: &Ship,
    offset: [f64; 2],
    side: Vector,
    &Hull { ship_radii: [inner, outer], .. }: &Hull,
    distance: impl Fn(Vector) -> f64,
) -> Option<Vector> {
    let (mut station, tolerance) = (Vector::from(offset), ship.tolerance());
    if distance(station) >= inner - tolerance {
        return None;
    }
    let outward = [station, side].into_iter().find_map(|side| side.try_normalize(0.0));
    let wanted = 1.2 * outer.max(ship.avoidance.unwrap_or(0.0)) + 3.0 * tolerance;
    // This is sphere tracing: a step as long as the shortfall never goes too far.
    for _ in 0..32 {
        let shortfall = wanted - distance(station);
        if shortfall < tolerance / 100.0 {
            break;
        }
        station += outward.unwrap_or(Vector::x()) * shortfall;
    }
    Some(station)
}
