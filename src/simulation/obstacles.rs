//! What ships steer round in a simulation: everything solid.

use std::sync::OnceLock;

use super::Simulation;
use crate::control::{Obstacle, Obstacles};

/// No ship steers round a body with less than this fraction of the lightest ship's mass. A hit from one
/// at 1,000 m/s changes a ship's velocity by at most 2 mm/s. The `squadron` scene's shots rely on it.
const HARMLESS: f64 = 1e-6;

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
            let (mut outlines, mut signals) = (Vec::new(), Vec::new());
            let ships = self.entries.iter().filter(|entry| entry.attachment.pilot.is_some());
            let least = HARMLESS * ships.map(|ship| ship.body.mass).reduce(f64::min).unwrap_or(0.0);
            for entry in self.entries.iter().filter(|entry| entry.body.mass >= least) {
                let Some(solid) = entry.body.solid else { continue };
                for (member, state) in entry.batch.states.in_flight() {
                    let pilot = entry.attachment.pilot.as_ref().filter(|_| member == 0);
                    let signal =
                        pilot.and_then(|it| it.signal(entry.id.0, state.position, solid.team));
                    let place = signal.as_ref().map(|_| signals.len());
                    signals.extend(signal);
                    outlines
                        .extend(Obstacle::outline(&solid, &state).map(|it| it.with_signal(place)));
                }
            }
            self.solids.walls.get_or_init(walls).and(outlines).with_signals(signals)
        })
    }
}
