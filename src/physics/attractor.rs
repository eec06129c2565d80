//! Planets and stars.

use super::{Vector, squared_length};
use crate::error::{Result, finite, finite_vector, non_negative};

/// A fixed planet or star, which pulls every body with strength/distance² per unit of mass.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Attractor {
    pub(crate) position: Vector,
    pub(crate) strength: f64,
    pub(crate) radius: f64,
}

impl Attractor {
    /// A point at `position`, with `strength` G·M in m³/s². A negative strength repels.
    pub fn new(position: impl Into<[f64; 2]>, strength: f64) -> Result<Self> {
        let position = finite_vector("position", position)?;
        Ok(Self { position, strength: finite("strength", strength)?, radius: 0.0 })
    }

    /// Of its centre, in metres.
    pub fn position(&self) -> [f64; 2] {
        self.position.into()
    }

    /// G·M, in m³/s².
    pub fn strength(&self) -> f64 {
        self.strength
    }

    validated_fields! {
        /// Of its surface, in metres; 0 by default, for none. Aim keeps shots outside it, and in
        /// a [`Simulation`](crate::Simulation) it is solid. In a game, give it a collider.
        radius, with_radius, non_negative;
    }

    /// The potential energy of a body at `position`, in J/kg. It is zero far away.
    pub fn potential(&self, position: impl Into<[f64; 2]>) -> f64 {
        let distance = (Vector::from(position.into()) - self.position).norm();
        if distance < self.radius {
            -self.strength * (3.0 - (distance / self.radius).powi(2)) / (2.0 * self.radius)
        } else {
            -self.strength / distance
        }
    }

    /// In m/s². Under the surface the pull fades toward the centre, as in a uniform planet.
    #[inline(always)]
    pub(crate) fn pull(&self, position: Vector) -> Vector {
        let inward = self.position - position;
        // The small term makes the pull zero, and not NaN, at the very centre of a point.
        let (squared, least) = (squared_length(inward), self.radius * self.radius + 1e-100);
        let squared = if squared > least { squared } else { least };
        inward * (self.strength / (squared * squared.sqrt()))
    }
}
