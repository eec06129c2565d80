//! What a body is made of, and the load that it holds.

use super::{Drag, Solid, Vector};
use crate::error::{Result, finite, finite_vector, positive};

/// A body's mass, inertia and drag, and what stops it. The default is 1 kg and 1 kg·m², with no
/// drag, passing through everything.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub(crate) mass: f64,
    pub(crate) inertia: f64,
    pub(crate) drag: Drag,
    pub(crate) ground: Option<f64>,
    pub(crate) solid: Option<Solid>,
}

impl Default for Body {
    fn default() -> Self {
        Self { mass: 1.0, inertia: 1.0, drag: Drag::default(), ground: None, solid: None }
    }
}

impl Body {
    /// A body of `mass` kg, otherwise the default.
    pub fn new(mass: f64) -> Result<Self> {
        Self::default().with_mass(mass)
    }

    validated_fields! {
        /// In kg.
        mass, with_mass, positive;
        /// In kg·m².
        inertia, with_inertia, positive;
    }

    settings! {
        /// The drag that the wind puts on it.
        drag, with_drag: Drag;
    }

    /// The height, in metres, at which it lands and stops when it comes down through it. Where
    /// gravity pulls toward +y, as on a screen, that is down.
    pub fn ground(&self) -> Option<f64> {
        self.ground
    }

    /// Sets [`Self::ground`].
    pub fn with_ground(self, ground: f64) -> Result<Self> {
        Ok(Self { ground: Some(finite("ground", ground)?), ..self })
    }

    /// Its shape in collisions, if it has any.
    pub fn solid(&self) -> Option<Solid> {
        self.solid
    }

    /// Sets [`Self::solid`].
    #[must_use]
    pub fn with_solid(self, solid: Solid) -> Self {
        Self { solid: Some(solid), ..self }
    }
}

/// A world-frame force and a torque that stay on a body until replaced. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Load {
    pub(crate) force: Vector,
    pub(crate) torque: f64,
}

impl Load {
    /// The NaN load that an engine is given for a body whose motion has grown without bound.
    pub(crate) const DIVERGED: Self = Self { force: Vector::new(f64::NAN, f64::NAN), torque: 0.0 };

    /// A `force` in newtons through the centre of mass, and a `torque` in N·m, anticlockwise.
    pub fn new(force: impl Into<[f64; 2]>, torque: f64) -> Result<Self> {
        Ok(Self { force: finite_vector("force", force)?, torque: finite("torque", torque)? })
    }

    /// In newtons, in the world frame.
    pub fn force(&self) -> [f64; 2] {
        self.force.into()
    }

    /// In N·m, anticlockwise.
    pub fn torque(&self) -> f64 {
        self.torque
    }
}
