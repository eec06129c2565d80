//! Ships and crates: one ordinary Rapier step, as a game would take it.

mod substeps;

use super::collider_world::ColliderWorld;
use super::islands::limit_energy;
use super::mover::{Impulse, Mover, Other, Pair, Scene};
use super::neighbours::Neighbours;
use super::outline::Outline;
use super::seams::{CONTACT_DISTANCE, seams_near};
use crate::physics::State;

/// Rapier's sweep leaves a body within 5 mm of the wall, give or take a quarter.
const SWEEP_GAP: f64 = 0.0075;

#[derive(Clone, Default)]
pub(super) struct Hulls {
    pub neighbours: Neighbours,
    /// Made when something first comes near.
    world: Option<ColliderWorld>,
    was_near: bool,
}

impl Hulls {
    /// Sets each mover's `pushed` and `path`, and returns what pushed what.
    pub fn settle(&mut self, scene: &Scene, movers: &mut [Mover]) -> Settled {
        self.neighbours.pair_up(scene.terrain, movers);
        let is_near = self.neighbours.pairs.iter().any(|&(mover, other)| {
            let (ours, theirs) = (movers[mover].moving(), other.moving(scene.terrain, movers));
            let gap = ours.outline_at(0.0).gap_to(&theirs.outline_at(0.0));
            gap.width < ours.closing_on(&theirs) + 2.0 * CONTACT_DISTANCE
        });
        // One more step after the last near thing has gone lets Rapier drop its contacts.
        if !(std::mem::replace(&mut self.was_near, is_near) || is_near) {
            return Settled::default();
        }
        let world = self.world.get_or_insert_with(|| ColliderWorld::new(scene.terrain));
        let mut tick = Tick {
            scene,
            substeps: vec![1; movers.len()],
            movers,
            neighbours: &mut self.neighbours,
            impulses: Vec::new(),
        };
        let tripped = tick.step_all(world);
        let jammed = tick.resolve_penetrations(world, tripped);
        limit_energy(tick.movers, &tick.impulses, scene.world.dt());
        Settled { impulses: tick.impulses, jammed }
    }
}

#[derive(Default)]
pub(super) struct Settled {
    pub impulses: Vec<Impulse>,
    /// The movers that had to be held still.
    pub jammed: Vec<usize>,
}

struct Tick<'a> {
    scene: &'a Scene<'a>,
    movers: &'a mut [Mover],
    neighbours: &'a mut Neighbours,
    impulses: Vec<Impulse>,
    /// In how many steps each mover was last flown.
    substeps: Vec<u32>,
}

impl Tick<'_> {
    /// Rapier's own step. Returns the pairs in which its sweep stopped a body at a seam.
    fn step_all(&mut self, world: &mut ColliderWorld) -> Vec<Pair> {
        let (scene, all) = (self.scene, Vec::from_iter(0..self.movers.len()));
        self.populate(world, &all);
        self.impulses = world.step(scene.world, scene.terrain, self.movers, 0.0);
        self.impulses.sort_by_key(|push| push.pair);

        // A shot that only the terrain pushed is better flown by itself.
        let mut is_pushed = vec![false; all.len()];
        for &Impulse { pair: (mover, other), .. } in &self.impulses {
            is_pushed[mover] |= !self.movers[mover].solid.is_shot() || other.mover().is_some();
            other.mover().into_iter().for_each(|other| is_pushed[other] = true);
        }
        self.impulses.retain(|push| is_pushed[push.pair.0]);
        let stops: Vec<Pair> = (self.neighbours.pairs.iter().copied())
            .filter(|&pair| !self.movers[pair.0].solid.is_shot() && self.was_stopped(world, pair))
            .collect();
        stops.iter().for_each(|pair| is_pushed[pair.0] = true);
        for (index, mover) in self.movers.iter_mut().enumerate() {
            if is_pushed[index]
                && let Some(state) = world.state(index)
            {
                mover.pushed = Some(state);
                mover.path.end = mover.path.start.then(&state, scene.world.dt());
            }
        }
        self.impulses
            .extend(stops.iter().map(|&pair| Impulse::between(pair, 1.0, scene, self.movers)));
        let is_at_seam = |&(mover, other): &Pair| {
            let outline = self.movers[mover].moving().outline_at(1.0);
            matches!(other, Other::Piece(piece) if seams_near(&scene.terrain.pieces[piece], &outline).next().is_some())
        };
        stops.into_iter().filter(is_at_seam).collect()
    }

    fn populate(&self, world: &mut ColliderWorld, members: &[usize]) {
        for piece in members.iter().flat_map(|&member| self.neighbours.pieces_near(member)) {
            world.add_piece(self.scene.terrain, piece);
        }
        world.admit(self.movers, members);
    }

    /// Whether Rapier's sweep stopped a body on a piece of terrain. It does so with no impulse:
    /// the bounce comes in the next step.
    fn was_stopped(&self, world: &ColliderWorld, (index, other): Pair) -> bool {
        let (Other::Piece(piece), true) = (other, world.was_swept(index)) else { return false };
        let (mover, Some(after)) = (&self.movers[index], world.state(index)) else { return false };
        let piece = &self.scene.terrain.pieces[piece].outline;
        let gap = |state: &State| piece.gap_to(&Outline::at(&mover.solid, state)).width;
        let has_landed = mover.ground.is_reached(&mover.before, &after);
        gap(&after) < SWEEP_GAP && gap(&mover.before) > SWEEP_GAP && !has_landed
    }
}
