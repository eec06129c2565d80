//! Free flight through one tick, in the engine or by hand.
//!
//! The simulation owns the states. The engine is handed them before each step, so a toggle or a
//! contact needs no handover of its own.

use super::entry::{BodyId, Entry, Tick};
use crate::prefetch::read_ahead;
use crate::rapier_0_36::twins::TwinWorld;

pub(super) enum Backend {
    Manual,
    Engine(Box<TwinWorld>),
    /// The step model in place of the engine: quicker, but not exact after a contact.
    Model,
}

impl Backend {
    /// One that goes on to the same bits.
    pub fn fork(&self) -> Self {
        match self {
            Self::Manual => Self::Manual,
            Self::Model => Self::Model,
            Self::Engine(engine) => Self::Engine(Box::new(engine.fork())),
        }
    }

    /// Moves every flying body, and returns the force evaluations that it took. When `crowded`,
    /// every solid body is reported, for the contacts to look at.
    pub fn advance(&mut self, tick: &Tick, entries: &mut [Entry], crowded: bool) -> u64 {
        match (tick.world.integrator.is_engine(), &mut *self) {
            (true, Self::Engine(engine)) => engine.advance(tick, entries, crowded),
            (true, Self::Manual) => {
                *self = Self::Engine(Box::default());
                self.advance(tick, entries, crowded)
            }
            (is_engine, _) => {
                if !is_engine {
                    *self = Self::Manual;
                }
                let flying = read_ahead(entries).filter(|entry| entry.batch.flying > 0);
                flying.map(|entry| entry.advance_by_hand(tick, crowded)).sum()
            }
        }
    }

    /// Drops the engine's copy of a body that has gone or changed.
    pub fn forget(&mut self, id: BodyId) {
        if let Self::Engine(engine) = self {
            engine.forget(id);
        }
    }
}
