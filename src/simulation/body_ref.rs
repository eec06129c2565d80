//! The view of one body that users get.

use super::Simulation;
use super::entry::Entry;
use crate::control::{Intent, Obstacles};
use crate::integrate::batch::Outcome;
use crate::physics::{Body, Fin, Load, State};

/// One body of a [`Simulation`](crate::Simulation), as it is now.
#[derive(Clone, Copy, Debug)]
pub struct BodyRef<'a> {
    pub(super) entry: &'a Entry,
    pub(super) simulation: &'a Simulation,
    pub(super) member: usize,
}

// It only reads plain data, so a panic can leave nothing behind it half changed.
impl std::panic::UnwindSafe for BodyRef<'_> {}
impl std::panic::RefUnwindSafe for BodyRef<'_> {}

impl BodyRef<'_> {
    /// Its state at the start of the next tick. A landed body is at rest where it landed.
    #[inline]
    pub fn state(&self) -> State {
        self.entry.batch.states.get(self.member)
    }

    /// Whether it has neither landed nor diverged.
    #[inline]
    pub fn is_flying(&self) -> bool {
        self.entry.batch.states.flying[self.member]
    }

    /// Its mass, drag and shape.
    pub fn body(&self) -> Body {
        self.entry.body
    }

    /// Its fins.
    pub fn fins(&self) -> &[Fin] {
        self.entry.attachment.fins()
    }

    /// The load that it will hold during the next tick; for a ship, its controller's.
    pub fn load(&self) -> Load {
        let avoids = self.entry.attachment.avoids();
        let obstacles = if avoids { self.simulation.obstacles() } else { Obstacles::NONE };
        self.entry.next_load(&self.simulation.next_tick(), obstacles)
    }

    /// Its landing and apex so far.
    pub fn outcome(&self) -> Outcome {
        self.entry.batch.outcome(self.member)
    }

    /// What it has been told to do, if it is a ship.
    pub fn intent(&self) -> Option<Intent> {
        self.entry.attachment.pilot.as_ref().map(|pilot| pilot.intent)
    }

    /// When its present unbroken stay at its order's point or heading began, in seconds.
    pub fn arrived_at(&self) -> Option<f64> {
        self.entry.attachment.pilot.as_ref()?.arrived_at
    }
}
