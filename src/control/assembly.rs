//! A ship together with the bodies that are jointed to it.

use super::Conditions;
use crate::physics::{Load, State, Vector};

/// The ship's own body and all that fixed joints hold to it, as one rigid body.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Assembly {
    /// In kg.
    pub mass: f64,
    /// About the common centre of mass, in kg·m².
    pub inertia: f64,
    /// From the ship's own centre of mass to the common one, in world axes.
    pub offset: Vector,
    /// The common centre's velocity, less that of the ship's own.
    pub relative_velocity: Vector,
    /// Whether a contact pushed any part of it in the latest step.
    pub is_touching: bool,
}

impl Assembly {
    /// The state of the common centre, given that of the ship's own.
    pub(super) fn state(&self, own: &State) -> State {
        let velocity = own.velocity + self.relative_velocity;
        State { position: own.position + self.offset, velocity, ..*own }
    }

    pub(super) fn conditions(&self, own: &Conditions) -> Conditions {
        let mut all = *own;
        all.body.mass = self.mass;
        all.has_offset_keel = own.body.drag.side_drag > 0.0 && self.offset != Vector::zeros();
        all.body.inertia = if own.can_turn { self.inertia } else { own.body.inertia };
        all
    }

    /// The load on the ship's own body that acts as `load` would on the common centre.
    pub(super) fn own_load(&self, load: Load) -> Load {
        Load { torque: load.torque + self.offset.perp(&load.force), ..load }
    }
}
