//! Ships, their orders, and how far they have got.

use bevy::prelude::*;
use dragline::engine::Attachment;
use dragline::{Drive, Intent, Keys, Result, Route};

use crate::flight::Flight;
use crate::widen;

/// Makes a dynamic body a ship, which carries out its [`Order`] with its own force and torque.
/// Its nose is its x axis.
///
/// The default has 10 N, 10 N·m, 8 m/s and 200°/s. For the settings that have no method here,
/// convert from a [`dragline::Ship`]. A figure that is out of range leaves the ship adrift, with a
/// [`FlightWarning`](crate::FlightWarning).
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Flight, Order, ShipStatus)]
pub struct Ship(pub(crate) Result<dragline::Ship>);

impl Default for Ship {
    fn default() -> Self {
        dragline::Ship::default().into()
    }
}

impl From<dragline::Ship> for Ship {
    fn from(ship: dragline::Ship) -> Self {
        Self(Ok(ship))
    }
}

macro_rules! limits {
    ($($(#[$doc:meta])+ $setter:ident($value:ident);)+) => {$(
        $(#[$doc])+
        #[must_use]
        pub fn $setter(self, $value: f32) -> Self {
            Self(self.0.and_then(|ship| ship.$setter($value.into())))
        }
    )+};
}

impl Ship {
    limits! {
        /// Sets the largest force of its main engine.
        with_thrust(force);
        /// Sets its largest torque.
        with_torque(torque);
        /// Sets its top speed.
        with_max_speed(speed);
        /// Sets its fastest turn, in rad/s.
        with_max_turn_rate(rate);
        /// Sets how near a point counts as on it: by default 0.01, or 0.1 for the forward drive.
        with_tolerance(distance);
        /// Has it steer round every [`Obstacle`](crate::Obstacle), as a disc of this radius.
        with_avoidance(radius);
    }

    /// Sets how its force may point.
    #[must_use]
    pub fn with_drive(self, drive: Drive) -> Self {
        Self(self.0.map(|ship| ship.with_drive(drive)))
    }
}

/// What a [`Ship`] is to do. It is fine to set it in every frame. The default is no keys held.
#[derive(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Order {
    /// Fly by hand.
    Keys(Keys),
    /// The arrow keys as amounts from -1 to 1.
    Throttle {
        /// As Up if positive, and as Down if negative.
        throttle: f32,
        /// As Left if positive, and as Right if negative.
        turn: f32,
    },
    /// Fly at this fraction of top speed, in world axes. Each part is from -1 to 1.
    Stick(Vec2),
    /// Reach this point, and stay at rest on it.
    Goto(Vec2),
    /// Turn to this heading, and stay on it.
    Face(f32),
    /// Keep station on another body.
    Follow {
        /// Any entity with a rigid body. If it goes, the ship stops and warns.
        leader: Entity,
        /// From its centre of mass, in world axes.
        offset: Vec2,
    },
    /// Fly into another body, without braking.
    Intercept {
        /// Any entity with a rigid body. If it goes, the ship coasts.
        target: Entity,
        /// How near the two centres must come, to count as a hit.
        radius: f32,
    },
    /// Pass each waypoint, slowing only as much as the corners need.
    Route {
        /// One or more.
        waypoints: Vec<Vec2>,
        /// How near the ship must come to each.
        pass_radius: f32,
        /// Whether to go round for ever. If not, the ship stops on the last.
        repeat: bool,
    },
    /// Hold a slot that turns with another body.
    Formation {
        /// Any entity with a rigid body. If it goes, the ship stops and warns.
        leader: Entity,
        /// From its centre of mass, in its own axes.
        offset: Vec2,
    },
    /// Keep a range from another body, and go round it.
    Circle {
        /// Any entity with a rigid body. If it goes, the ship stops and warns.
        centre: Entity,
        /// Between the two centres of mass.
        range: f32,
        /// Anticlockwise. At 0 the ship only keeps the range.
        speed: f32,
    },
    /// Go round another body's colliders to its port, close gently, and stay there.
    Dock {
        /// Any entity with a rigid body. If it goes, the ship stops and warns.
        station: Entity,
        /// Where the ship's centre of mass ends, from the station's and in the station's axes.
        offset: Vec2,
        /// The speed at which it closes.
        touchdown_speed: f32,
    },
    /// Come down upright against the local gravity, and cut the engines.
    Land {
        /// Where the ship's centre of mass rests.
        point: Vec2,
        /// The speed at which it meets the ground.
        touchdown_speed: f32,
    },
}

impl Default for Order {
    fn default() -> Self {
        Self::Keys(Keys::default())
    }
}

impl Order {
    /// Gives the order to an attachment. The key of a target is its entity's bits.
    pub(crate) fn give(&self, ship: dragline::Ship, to: &mut Attachment) -> Result<()> {
        match *self {
            Self::Keys(keys) => to.steer(ship, Intent::Keys(keys)),
            Self::Throttle { throttle, turn } => {
                to.steer(ship, Intent::Throttle { throttle: throttle.into(), turn: turn.into() })
            }
            Self::Stick(stick) => to.steer(ship, Intent::Stick(widen(stick))),
            Self::Goto(point) => to.steer(ship, Intent::Goto(widen(point))),
            Self::Face(heading) => to.steer(ship, Intent::Face(heading.into())),
            Self::Follow { leader, offset } => to.follow(ship, leader.to_bits(), widen(offset)),
            Self::Intercept { target, radius } => {
                to.intercept(ship, target.to_bits(), radius.into())
            }
            Self::Formation { leader, offset } => {
                to.join_formation(ship, leader.to_bits(), widen(offset))
            }
            Self::Circle { centre, range, speed } => {
                to.circle(ship, centre.to_bits(), range.into(), speed.into())
            }
            Self::Dock { station, offset, touchdown_speed } => {
                to.dock(ship, station.to_bits(), widen(offset), touchdown_speed.into())
            }
            Self::Land { point, touchdown_speed } => to.steer(
                ship,
                Intent::Land { point: widen(point), touchdown_speed: touchdown_speed.into() },
            ),
            Self::Route { ref waypoints, pass_radius, repeat } => {
                let route = Route::new(waypoints.iter().copied().map(widen), pass_radius.into())?;
                to.set_route(ship, &route.with_repeat(repeat));
                Ok(())
            }
        }
    }

    pub(crate) fn target(&self) -> Option<Entity> {
        match *self {
            Self::Follow { leader: target, .. }
            | Self::Intercept { target, .. }
            | Self::Formation { leader: target, .. }
            | Self::Circle { centre: target, .. }
            | Self::Dock { station: target, .. } => Some(target),
            _ => None,
        }
    }
}

/// What a [`Ship`] did in the latest step. The plugin adds it, and keeps it up to date.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ShipStatus {
    /// Whether its order is done: it is at rest on its point or heading, is on station or its
    /// circle, has hit, docked or landed, or has stopped at the end of its route.
    pub has_arrived: bool,
    /// On a route, the index of the first waypoint that it has yet to pass.
    pub next_waypoint: Option<usize>,
    /// The force that its engines applied, in world axes. Use it to draw flames.
    pub force: Vec2,
    /// The torque that they applied.
    pub torque: f32,
    /// Whether it [attacks](crate::Facing::Attack), and a shot that it fires before the next step
    /// would hit a target that goes on as it is.
    pub would_hit: bool,
}
