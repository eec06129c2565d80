//! Quadratic drag, exact previews and aiming, and a ship's autopilot for 2D Rapier games; and
//! hand-written integrators to compare the engine with.
//!
//! | To | Start at |
//! |---|---|
//! | Add drag, aim or a ship to your own Rapier world | [`rapier_0_36::Bridge`] |
//! | Predict a path, or aim a shot | [`Predictor`] |
//! | Steer a ship in any engine | [`Ship::control`] |
//! | Fly bodies under any [`Integrator`], and change it in flight | [`Simulation`] |
//!
//! Units are SI, y is up, and angles are radians anticlockwise from +x. Vectors come in as
//! anything that converts to `[f64; 2]`, and go out as that. Builders refuse what is out of range.
//!
//! ```
//! use dragline::{Body, Intent, Ship, Simulation, State, World};
//!
//! let mut space = Simulation::new(World::default().with_gravity([0.0, 0.0])?);
//! let scout = space.add_ship(Body::new(2.0)?, State::default(), Ship::default())?;
//! space.set_intent(scout, Intent::Goto([30.0, 10.0]))?;
//! while space.body(scout)?.arrived_at().is_none() {
//!     space.step()?;
//! }
//! assert!(space.body(scout)?.state().distance_to(&State::at([30.0, 10.0])) < 0.01);
//! # Ok::<(), dragline::Error>(())
//! ```
//!
//! With `default-features = false` the crate is this library alone, with no graphics.

#[macro_use]
mod macros;

mod aim;
#[cfg(all(feature = "baseline", not(target_arch = "wasm32")))]
#[doc(hidden)]
pub mod baseline;
mod body_id;
mod caveat;
mod choice;
mod control;
pub mod engine;
mod error;
mod forecast;
mod integrate;
mod math;
mod physics;
mod predict;
pub mod rapier_0_36;
mod roots;
#[cfg(feature = "serde")]
mod save;
#[cfg(feature = "serde")]
mod save_version;
#[cfg(feature = "scenario")]
#[doc(hidden)]
pub mod scenario;
mod simulation;
mod spatial;
mod warning;

pub use aim::{Aim, AimProgress, AimSearch, LevelSolution, Solution, TargetPath, Trajectory};
#[cfg(all(feature = "baseline", not(target_arch = "wasm32")))]
#[doc(inline)]
pub use baseline::Recorder;
pub use body_id::BodyId;
pub use caveat::Caveat;
pub use control::{
    Arrival, Command, Drive, Facing, Intent, Keys, Obstacle, Obstacles, Route, Settle, Ship,
    Target, Thruster, ThrusterLayout, Turning, Weapon,
};
pub use error::{Error, Result};
pub use forecast::{End, Forecast, Impact, Until};
pub use integrate::batch::Outcome;
pub use physics::{
    Apex, Attractor, Ball, Body, CustomForce, Drag, DragLaw, Field, Fin, Integrator, Landing, Load,
    Parabola, Solid, State, Wall, WindField, World,
};
pub use predict::{Path, Predictor};
#[cfg(feature = "scenario")]
#[doc(inline)]
pub use scenario::{Cue, Replay, Scenario};
pub use simulation::{BodyRef, Contact, ContactModel, Hit, Simulation, Touched};
pub use warning::Warning;

/// The manual's examples are tests too.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/aiming.md")]
#[doc = include_str!("../docs/forces.md")]
#[doc = include_str!("../docs/headings.md")]
#[doc = include_str!("../docs/in-a-game.md")]
#[doc = include_str!("../docs/previews.md")]
#[doc = include_str!("../docs/thrusters.md")]
struct Manual;
