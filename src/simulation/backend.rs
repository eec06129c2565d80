//! Free flight through one tick, in the engine or by hand.
//!
//! The simulation owns the states. The engine is handed them before each step, so a toggle or a
//! contact needs no handover of its own.

use super::contacts::PlainWorld;
use super::entry::{Entry, Tick};
use super::proxies::ProxyWorld;
use crate::body_id::BodyId;
use crate::physics::Wall;

#[derive(Clone, Default)]
pub(super) enum Backend {
    #[default]
    Manual,
    Engine(Box<ProxyWorld>),
    /// The engine, with its own contacts. The simulation steps this one itself.
    Plain(Box<PlainWorld>),
    /// The step model in place of the engine: quicker, but not exact after a contact.
    Model,
}

impl Backend {
    /// Calls `steer` on each entry and moves its flying bodies. Returns the force evaluations that
    /// it took. When `may_collide`, every solid body is reported, for the contacts to look at.
    pub fn advance(
        &mut self,
        tick: &Tick,
        entries: &mut [Entry],
        may_collide: bool,
        mut steer: impl FnMut(&mut Entry),
    ) -> u64 {
        match (tick.world.integrator.is_engine(), &*self) {
            (true, Self::Manual | Self::Plain(_)) => *self = Self::Engine(Box::default()),
            (true, _) => {}
            (false, _) => *self = Self::Manual,
        }
        if let Self::Engine(engine) = self {
            return engine.advance(tick, entries, may_collide, steer);
        }
        let advance = |entry: &mut Entry| {
            steer(entry);
            if entry.batch.flying > 0 { entry.advance_by_hand(tick, may_collide) } else { 0 }
        };
        entries.iter_mut().map(advance).sum()
    }

    /// Drops the engine's copy of a body that has gone or changed.
    pub fn forget(&mut self, id: BodyId) {
        match self {
            Self::Engine(engine) => engine.forget(id),
            Self::Plain(world) => world.forget(id),
            Self::Manual | Self::Model => {}
        }
    }

    /// Drops a world that has colliders for the old walls and planets.
    pub fn forget_terrain(&mut self) {
        if matches!(self, Self::Plain(_)) {
            *self = Self::Manual;
        }
    }

    /// The plain Rapier world, which is made from the present states if there is none for this
    /// integrator.
    pub fn plain_world(&mut self, tick: &Tick, walls: &[Wall]) -> &mut PlainWorld {
        if !matches!(self, Self::Plain(world) if world.integrator == tick.world.integrator) {
            *self = Self::Plain(Box::new(PlainWorld::new(tick, walls)));
        }
        let Self::Plain(world) = self else { unreachable!("it was made just above") };
        world
    }
}
