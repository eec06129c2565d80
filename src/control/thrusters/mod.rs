//! Ships that are moved by a set of thrusters.
//!
//! | Module | Job |
//! |---|---|
//! | `allocation` | From a wanted force and torque to throttles, as a linear program |
//! | `simplex` | Solves that program |
//! | `layout` | What a set of thrusters can do |
//! | `equivalent` | The ideal ship that the controllers fly in its place |
//! | `rig` | What one body's thrusters remember between ticks, and their pulses |

mod allocation;
mod equivalent;
mod layout;
mod rig;
mod simplex;

pub(super) use equivalent::Equivalent;
pub use layout::ThrusterLayout;
#[cfg(feature = "serde")]
pub(crate) use rig::Firing;
pub(crate) use rig::Rig;

use crate::error::{Result, finite, finite_vector, fraction, non_negative};
use crate::physics::Vector;

/// An engine that is fixed to a ship, and pushes one way.
///
/// A ship that has any is moved by them alone. Its [`Ship`](crate::Ship) still gives the top speed,
/// the turn rate and the feel of the keys, but not the thrust, the torque or the drive.
///
/// ```
/// use dragline::{Body, Intent, Ship, Simulation, State, Thruster, World};
///
/// let twin = [Thruster::new([-1.0, 0.5], 0.0, 30.0)?, Thruster::new([-1.0, -1.0], 0.0, 30.0)?];
/// let mut sky = Simulation::new(World::default());
/// let tug = sky.add_ship(Body::new(2.0)?, State::default().with_heading(1.5), Ship::default())?;
/// sky.set_thrusters(tug, &twin)?;
/// sky.set_intent(tug, Intent::Goto([10.0, 5.0]))?;
/// (0..1800).try_for_each(|_| sky.step())?;
///
/// // It hovers on its goal. The engine with half of the lever carries twice the weight.
/// let tug = sky.body(tug)?;
/// assert!(tug.arrived_at().is_some());
/// assert!((tug.throttles()[0] / tug.throttles()[1] - 2.0).abs() < 0.01);
/// # Ok::<(), dragline::Error>(())
/// ```
#[doc(alias("jet", "rcs", "nozzle"))]
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Thruster {
    // Saves store these fields by name and by position, so none may be renamed or moved.
    at: Vector,
    angle: f64,
    thrust: f64,
    least: f64,
}

impl Thruster {
    /// A thruster that pushes the ship with up to `thrust` newtons, at `angle` radians anticlockwise
    /// from the nose. `at` is `[forward, left]` in metres from the body's origin, so it stays put when
    /// the centre of mass moves.
    pub fn new(at: impl Into<[f64; 2]>, angle: f64, thrust: f64) -> Result<Self> {
        Ok(Self {
            at: finite_vector("at", at)?,
            angle: finite("angle", angle)?,
            thrust: non_negative("thrust", thrust)?,
            least: 0.0,
        })
    }

    /// Where it is, as `[forward, left]` from the body's origin, in metres.
    pub fn at(&self) -> [f64; 2] {
        self.at.into()
    }

    /// The way that it pushes the ship, in radians anticlockwise from the nose.
    pub fn angle(&self) -> f64 {
        self.angle
    }

    validated_fields! {
        /// Its force at full throttle, in newtons. One that is knocked out has 0.
        thrust, with_thrust, non_negative;
        /// Its lowest throttle but off; 0 by default, and 1 for an on-off jet. It pulses to give less.
        least, with_least, fraction;
    }
}
