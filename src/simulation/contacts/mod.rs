//! Contacts, which are the same whatever the integrator.
//!
//! After free flight, ships and crates fly the same tick again in a Rapier world with colliders
//! ([`hulls`]). Then each shot is swept against the terrain and their paths ([`shot`]). A body
//! that something pushed takes that result, and the rest keep their free flight to the bit.

mod bounce;
mod collider_world;
mod hooks;
mod hulls;
mod impulses;
mod islands;
mod motion_path;
mod mover;
mod neighbours;
mod outline;
mod plain_world;
mod report;
mod seams;
mod shot;
mod sweep;
mod terrain;
mod tick;
mod wheel;

pub(crate) use outline::Outline;
pub(crate) use plain_world::PlainWorld;
pub(crate) use report::ContactLog;
pub use report::{Contact, Hit, Touched};
pub(crate) use terrain::solid_planets;

use std::sync::Arc;

use crate::physics::{Attractor, Solid, State, Vector, Wall};
use crate::simulation::entry::{Entry, Tick};
use crate::warning::Warning;
use hulls::Hulls;
use shot::SEARCH_MARGIN;
use sweep::{Ballistic, Obstacle};
use terrain::Terrain;

named_choice! {
    /// Whose contacts a [`Simulation`](crate::Simulation) uses on the Rapier integrators. The
    /// hand-written integrators always use the lab's.
    ContactModel {
        /// The same contacts under every integrator, which mend several of Rapier's faults.
        #[default]
        Lab = "lab",
        /// One plain Rapier world, as a game would have it, faults and all.
        Engine = "engine",
    }
}

#[derive(Clone, Default)]
pub(crate) struct Contacts {
    terrain: Arc<Terrain>,
    hulls: Hulls,
    pub log: ContactLog,
}

impl Contacts {
    pub fn set_terrain(&mut self, walls: &[Wall], attractors: &[Attractor]) {
        (self.terrain, self.hulls) = (Arc::new(Terrain::new(walls, attractors)), Hulls::default());
    }

    /// The same terrain, with no memory of any body.
    pub fn terrain_only(&self) -> Self {
        Self { terrain: self.terrain.clone(), ..Self::default() }
    }

    /// Whether any flying body has something that it could hit.
    pub fn are_possible(&self, entries: &[Entry]) -> bool {
        let solids = || solids(entries).filter(|(_, entry, _)| entry.batch.flying > 0);
        if !self.terrain.pieces.is_empty() {
            return solids().next().is_some();
        }
        solids().filter(|(.., solid)| !solid.is_shot()).any(|(_, hull, solid)| {
            let mut others =
                solids().filter(|(_, other, _)| other.id != hull.id || hull.batch.flying > 1);
            others.any(|(.., other)| solid.can_hit(&other))
        })
    }

    /// Corrects the bodies that touched something in the tick just flown, which is number `count`.
    /// Every solid body must be among its entry's candidates. Returns whether any touched.
    pub fn settle(&mut self, tick: &Tick, count: u64, entries: &mut [Entry]) -> bool {
        let tick::Outcome { changes, mut touches, jammed } =
            tick::fly(tick, &self.terrain, &mut self.hulls, entries);
        self.log.record(count, &mut touches);
        for ((entry, candidate), flown) in changes {
            let landed = flown.landed.map(|elapsed| tick.time + elapsed);
            entries[entry].displace(candidate, &flown.state, landed);
        }
        for entry in jammed {
            entries[entry].note(Warning::Jammed { time: tick.time });
        }
        !touches.is_empty()
    }

    /// `launch`, moved back along the line from `from` to where a `solid` first touches anything.
    pub fn clear_muzzle(
        &self,
        entries: &[Entry],
        from: Vector,
        solid: &Solid,
        launch: State,
    ) -> State {
        let (barrel, radius) = (Ballistic::straight(from, launch.position, 1.0), solid.radius());
        let pieces = self.terrain.near(&barrel.bounds(1.0).grown(radius + SEARCH_MARGIN));
        let fixed = pieces.map(|piece| Obstacle::fixed(piece, &self.terrain.pieces[piece]));
        let hulls = solids(entries).filter(|(.., hull)| !hull.is_shot() && hull.can_hit(solid));
        let hulls = hulls.flat_map(|(index, entry, hull)| {
            let still = move |(_, state)| Obstacle::still(index, &hull, Outline::at(&hull, &state));
            entry.batch.states.in_flight().map(still)
        });
        let fraction = fixed
            .chain(hulls)
            .filter_map(|obstacle| obstacle.time_to_touch(&barrel, radius, 1.0))
            .reduce(f64::min);
        fraction.map_or(launch, |fraction| State {
            position: barrel.after(fraction).position,
            ..launch
        })
    }
}

fn solids(entries: &[Entry]) -> impl Iterator<Item = (usize, &Entry, Solid)> {
    entries.iter().enumerate().filter_map(|(index, entry)| Some((index, entry, entry.body.solid?)))
}
