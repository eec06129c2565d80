//! What ships steer round in a simulation: everything solid.

use std::sync::OnceLock;

use super::Simulation;
use crate::control::{Obstacle, Obstacles};

/// Each is worked out when a ship first needs it, and forgotten when what it shows changes.
#[derive(Clone, Debug, Default)]
pub(super) struct Solids {
    walls: OnceLock<Obstacles>,
    all: OnceLock<Obstacles>,
}

impl Solids {
    pub fn forget_bodies(&mut self) {
        self.all.take();
    }
}

impl Simulation {
    /// The walls and the solid bodies in flight, as they are now.
    pub(super) fn obstacles(&self) -> &Obstacles {
        self.solids.all.get_or_init(|| {
            let walls = || self.walls.iter().map(|&wall| Obstacle::from(wall)).collect();
            let solid = self.entries.iter().filter_map(|entry| Some((entry.body.solid?, entry)));
            self.solids.walls.get_or_init(walls).and(solid.flat_map(|(solid, entry)| {
                let states = &entry.batch.states;
                let flying = (0..states.len()).filter(|&member| states.flying[member]);
                flying.flat_map(move |member| Obstacle::outline(&solid, &states.get(member)))
            }))
        })
    }
}
