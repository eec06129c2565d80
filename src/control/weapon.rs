//! A gun that is fixed along a ship's nose.

use crate::error::{Result, finite_vector, positive};
use crate::physics::{Body, Drag, State, Vector};

/// A gun that fires along its ship's nose, for [`Facing::Attack`](crate::Facing::Attack).
///
/// ```
/// use dragline::{Body, Drag, State, Weapon};
///
/// let shot = Body::new(0.05)?.with_drag(Drag::quadratic(0.0005)?);
/// let gun = Weapon::new(&shot, 20.0)?.with_muzzle([0.5, 0.0])?;
/// let fired = gun.launch(State::default().with_velocity([0.0, 3.0]));
/// assert_eq!((fired.position(), fired.velocity()), ([0.5, 0.0], [20.0, 3.0]));
/// # Ok::<(), dragline::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Weapon {
    // Saves hold this, so the layout is fixed.
    pub(crate) mass: f64,
    pub(crate) drag: Drag,
    pub(crate) speed: f64,
    pub(crate) muzzle: Vector,
}

impl Weapon {
    /// A gun at the ship's centre of mass, which fires bodies with the mass and drag of `shot` at
    /// `speed` m/s.
    pub fn new(shot: &Body, speed: f64) -> Result<Self> {
        let speed = positive("speed", speed)?;
        Ok(Self { mass: shot.mass, drag: shot.drag, speed, muzzle: Vector::zeros() })
    }

    /// Moves the muzzle to `[forward, left]` metres from the ship's centre of mass.
    pub fn with_muzzle(self, muzzle: impl Into<[f64; 2]>) -> Result<Self> {
        Ok(Self { muzzle: finite_vector("muzzle", muzzle)?, ..self })
    }

    /// How a shot starts when its ship is in `state`. It has the muzzle's velocity, and no spin.
    pub fn launch(&self, state: State) -> State {
        state.anchor(self.muzzle).launched(self.speed, state.heading).with_spin(0.0)
    }
}
