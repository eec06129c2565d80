//! The view of one body that users get.

use super::entry::{Entry, Tick};
use crate::control::Intent;
use crate::integrate::batch::Outcome;
use crate::physics::{Body, Load, State};
use crate::rapier_0_36::contacts::ContactLog;

/// One body of a [`Simulation`](crate::Simulation), as it is now.
#[derive(Clone, Copy, Debug)]
pub struct BodyRef<'a> {
    pub(super) entry: &'a Entry,
    pub(super) tick: Tick<'a>,
    pub(super) log: &'a ContactLog,
    pub(super) member: usize,
}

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

    /// The load that it will hold during the next tick; for a ship, its controller's.
    pub fn load(&self) -> Load {
        self.entry.next_load(&self.tick)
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
