//! Which way a ship points, and its gun.

use bevy::prelude::*;
use dragline::{Body, Result};

use crate::{AirDrag, Motion, widen};

/// Which way a [`Ship`](crate::Ship) points, beside its [`Order`](crate::Order). It is fine to set
/// it in every frame. A ship with the forward drive faces only while it needs no thrust.
///
/// If the body that it names goes, the ship points as its order likes, and warns.
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Facing {
    /// As the order likes, which is mostly the way that it is going.
    #[default]
    Auto,
    /// The autopilot applies no torque, and leaves turning to the game.
    Free,
    /// This heading. In formation or at a dock, it is from the other body's heading.
    Heading(f32),
    /// At any entity with a rigid body.
    Body(Entity),
    /// So that a shot would meet a body. Fire when
    /// [`ShipStatus::would_hit`](crate::ShipStatus::would_hit) says so.
    Attack {
        /// Any entity with a rigid body.
        target: Entity,
        /// The ship's gun.
        weapon: Weapon,
        /// How near the centres of the shot and the target must come, to count as a hit.
        radius: f32,
    },
}

impl Facing {
    pub(crate) fn body(&self) -> Option<Entity> {
        match *self {
            Self::Body(target) | Self::Attack { target, .. } => Some(target),
            Self::Auto | Self::Free | Self::Heading(_) => None,
        }
    }

    pub(crate) fn to_core(&self) -> Result<dragline::Facing<Entity>> {
        Ok(match *self {
            Self::Auto => dragline::Facing::Auto,
            Self::Free => dragline::Facing::Free,
            Self::Heading(heading) => dragline::Facing::Heading(heading.into()),
            Self::Body(body) => dragline::Facing::Body(body),
            Self::Attack { target, ref weapon, radius } => dragline::Facing::Attack {
                target,
                weapon: weapon.0.clone()?,
                radius: radius.into(),
            },
        })
    }
}

/// A gun that fires along its ship's nose, for [`Facing::Attack`]. A figure that is out of range
/// gives a [`FlightWarning`](crate::FlightWarning) there.
///
/// It is not in the prelude, since many games have a type of this name.
#[derive(Clone, Debug, PartialEq)]
pub struct Weapon(Result<dragline::Weapon>);

impl Weapon {
    /// A gun at the ship's centre of mass, which fires shots with this `mass` and `drag` at `speed`.
    pub fn new(mass: f32, drag: &AirDrag, speed: f32) -> Self {
        let shot = drag.drag.clone().and_then(|drag| Ok(Body::new(mass.into())?.with_drag(drag)));
        Self(shot.and_then(|shot| dragline::Weapon::new(&shot, speed.into())))
    }

    /// Moves the muzzle to this point, in the ship's axes and from its centre of mass.
    #[must_use]
    pub fn with_muzzle(self, muzzle: Vec2) -> Self {
        Self(self.0.and_then(|weapon| weapon.with_muzzle(widen(muzzle))))
    }

    /// How a shot starts when its ship has this motion.
    pub fn launch(&self, ship: Motion) -> Result<Motion> {
        Ok(Motion::of(&self.0.clone()?.launch(ship.state())))
    }
}
