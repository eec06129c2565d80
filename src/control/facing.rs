//! Which way a ship points while it carries out an order.

use super::Weapon;
use crate::error::{Result, finite, positive};

/// Which way a ship points, beside its order. `B` names a body, as a [`BodyId`](crate::BodyId) or
/// an engine's handle does. It stays in force when the order changes.
///
/// A ship that can push any way moves just as it would have. One with the `forward` drive faces
/// only while it needs no thrust, and [warns](crate::Warning::CannotFace) if that never comes.
/// [`Intent::Face`](crate::Intent::Face), the turning keys and a landing's last part come first.
///
/// ```
/// use dragline::{Body, Facing, Intent, Ship, Simulation, State, World};
///
/// let mut space = Simulation::new(World::default().with_gravity([0.0, 0.0])?);
/// let buoy = space.add(Body::default(), State::at([10.0, 10.0]))?;
/// let scout = space.add_ship(Body::default(), State::default(), Ship::default())?;
/// space.set_intent(scout, Intent::Goto([10.0, 0.0]))?;
/// space.set_facing(scout, Facing::Body(buoy))?;
/// (0..300).try_for_each(|_| space.step())?;
/// assert!((space.body(scout)?.state().heading().to_degrees() - 90.0).abs() < 0.1);
/// # Ok::<(), dragline::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[doc(alias = "strafe", alias = "look_at")]
pub enum Facing<B> {
    /// As the order likes, which is mostly the way that it is going.
    #[default]
    Auto,
    /// The autopilot applies no torque, and leaves turning to the game.
    Free,
    /// This heading, in radians. In formation or at a dock, it is from the other body's heading.
    Heading(f64),
    /// At a body's centre of mass.
    Body(B),
    /// So that a shot from `weapon` would meet a body. It allows for gravity, planets, drag, wind
    /// and the motion of both, but not for what is in the way.
    Attack {
        /// The body to hit.
        target: B,
        /// The ship's gun.
        weapon: Weapon,
        /// How near the two centres must come to count as a hit, in metres: usually the radii of
        /// the shot and the target together.
        radius: f64,
    },
}

impl<B: Copy> Facing<B> {
    /// The body that it names, if any.
    pub fn body(&self) -> Option<B> {
        match *self {
            Self::Body(target) | Self::Attack { target, .. } => Some(target),
            Self::Auto | Self::Free | Self::Heading(_) => None,
        }
    }

    /// The same, with another name for its body.
    pub fn map<C>(self, rename: impl FnOnce(B) -> C) -> Facing<C> {
        match self {
            Self::Auto => Facing::Auto,
            Self::Free => Facing::Free,
            Self::Heading(heading) => Facing::Heading(heading),
            Self::Body(body) => Facing::Body(rename(body)),
            Self::Attack { target, weapon, radius } => {
                Facing::Attack { target: rename(target), weapon, radius }
            }
        }
    }

    pub(crate) fn checked(self) -> Result<Self> {
        match self {
            Self::Heading(heading) => finite("facing", heading).map(|_| self),
            Self::Attack { radius, .. } => positive("radius", radius).map(|_| self),
            Self::Auto | Self::Free | Self::Body(_) => Ok(self),
        }
    }
}
