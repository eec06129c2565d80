//! The view of one body that users get.

use std::borrow::Cow;

use super::Simulation;
use super::entry::Entry;
use crate::control::{Intent, Obstacles, Thruster, ThrusterLayout};
use crate::engine::Attachment;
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
        self.next_attachment().load
    }

    /// Its thrusters.
    pub fn thrusters(&self) -> &[Thruster] {
        self.entry.attachment.thrusters()
    }

    /// What its thrusters can do, if it has any.
    pub fn layout(&self) -> Option<&ThrusterLayout> {
        self.entry.attachment.layout()
    }

    /// The throttle of each thruster during the next tick, from 0 to 1.
    pub fn throttles(&self) -> Vec<f64> {
        self.next_attachment().throttles().to_vec()
    }

    /// The impulse that its thrusters have spent so far, in N·s.
    pub fn impulse(&self) -> f64 {
        self.entry.attachment.impulse()
    }

    fn next_attachment(&self) -> Cow<'_, Attachment> {
        let avoids = self.entry.attachment.avoids();
        let obstacles = if avoids { self.simulation.obstacles() } else { Obstacles::NONE };
        self.entry.next_attachment(&self.simulation.next_tick(), obstacles)
    }

    /// Its landing and apex so far.
    pub fn outcome(&self) -> Outcome {
        self.entry.batch.outcome(self.member)
    }

    /// What it has been told to do, if it is a ship.
    pub fn intent(&self) -> Option<Intent> {
        self.entry.attachment.intent()
    }

    /// When its present unbroken stay at its order's point or heading began, in seconds.
    pub fn arrived_at(&self) -> Option<f64> {
        self.entry.attachment.arrived_at()
    }
}
