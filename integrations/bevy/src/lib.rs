//! Dragline in Bevy: drag as one component, ships that fly on orders, and previews and aim that
//! equal the engine bit for bit.
//!
//! Turn on the feature for your engine, and use the prelude of its module: `rapier_0_37` or
//! `avian_0_8`. Each has a `DraglinePlugin`, and a `Previews` system parameter.
//!
//! | To | Use |
//! |---|---|
//! | Give a body drag, lift or fins | [`AirDrag`] |
//! | Bring a rolling ball to rest | [`RollingResistance`] |
//! | Add wind or planets | the [`Environment`] and [`WindField`] resources |
//! | Add a force that previews can see | [`CustomForce`] |
//! | Aim a little in each frame | [`AimSearch`] |
//! | Fly a ship | [`Ship`] and [`Order`]; read [`ShipStatus`] and [`Arrived`] |
//! | Point a ship, or its gun | [`Facing`] and [`Weapon`] |
//! | Build a ship from engines | [`Thruster`] on its children; read [`Throttle`] |
//! | Steer round things | [`Ship::with_avoidance`] and [`Obstacle`] |
//! | Learn of a mistake | [`FlightWarning`], which is logged too |
//!
//! Lengths are in the game's own unit, and angles in radians anticlockwise from +x.

// With no engine, nothing calls what the engines share.
#![cfg_attr(
    not(any(feature = "bevy_rapier_0_37", feature = "avian_0_8")),
    allow(dead_code, unused_imports, unused_macros)
)]

mod aim;
#[cfg(feature = "avian_0_8")]
pub mod avian_0_8;
mod changes;
mod facing;
mod flight;
mod forces;
mod messages;
mod obstacle;
mod plugin;
mod preview;
#[cfg(feature = "bevy_rapier_0_37")]
pub mod rapier_0_37;
mod ship;
mod thruster;

pub use aim::{Aim, AimProgress, AimSearch, Solution};
/// The library that this is built on.
pub use dragline;
pub use dragline::{Ball, Caveat, Drive, Error, Fin, Keys, Result, Trajectory, Warning};
pub use facing::{Facing, Weapon};
pub use forces::{AirDrag, Attractor, CustomForce, Environment, RollingResistance, WindField};
pub use messages::{Arrived, FlightWarning, Problem};
pub use obstacle::Obstacle;
pub use plugin::DraglineSystems;
pub use preview::{Hit, Motion, Preview};
pub use ship::{Order, Ship, ShipStatus};
pub use thruster::{Throttle, Thruster};

/// What both engines' preludes hold.
#[allow(unused_imports, reason = "each engine is optional")]
mod prelude {
    pub use crate::{
        Aim, AimProgress, AimSearch, AirDrag, Arrived, Attractor, Ball, Caveat, CustomForce,
        DraglineSystems, Drive, Environment, Facing, Fin, FlightWarning, Keys, Motion, Obstacle,
        Order, RollingResistance, Ship, ShipStatus, Trajectory, WindField,
    };
}

fn widen(vector: bevy::math::Vec2) -> [f64; 2] {
    vector.as_dvec2().to_array()
}

fn narrow(vector: [f64; 2]) -> bevy::math::Vec2 {
    bevy::math::DVec2::from_array(vector).as_vec2()
}

#[cfg(all(doctest, feature = "bevy_rapier_0_37", feature = "avian_0_8"))]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
