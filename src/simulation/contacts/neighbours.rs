//! Which movers are near enough to what to meet it in this tick.

use super::mover::{Mover, Other, Pair};
use super::seams::CONTACT_DISTANCE;
use super::terrain::Terrain;
use crate::spatial::{Bounds, BoundsTree};

#[derive(Clone, Default)]
pub(super) struct Neighbours {
    /// A box that each mover stays within.
    boxes: Vec<Bounds>,
    /// The ships' and crates' boxes. They come first among the movers.
    pub hulls: BoundsTree,
    pub hull_count: usize,
    /// The pairs that may meet, in order.
    pub pairs: Vec<Pair>,
}

impl Neighbours {
    /// Starts a tick, with its ships and crates.
    pub fn place_hulls(&mut self, hulls: &[Mover]) {
        self.boxes.clear();
        self.boxes.extend(hulls.iter().map(padded_bounds));
        self.hull_count = hulls.len();
        self.hulls.update(&self.boxes);
    }

    /// Finds the pairs, once the shots that lean on those have joined the movers.
    pub fn pair_up(&mut self, terrain: &Terrain, movers: &[Mover]) {
        self.boxes.extend(movers[self.boxes.len()..].iter().map(padded_bounds));
        self.pairs.clear();
        let mut add = |hull: usize, mover: usize| {
            if movers[hull].solid.can_hit(&movers[mover].solid) {
                self.pairs.push((mover, Other::Mover(hull)));
            }
        };
        self.hulls.for_each_pair(&mut add);
        for (shot, bounds) in self.boxes.iter().enumerate().skip(self.hull_count) {
            self.hulls.overlapping(bounds).for_each(|hull| add(hull, shot));
        }
        for (mover, bounds) in self.boxes.iter().enumerate() {
            self.pairs.extend(terrain.near(bounds).map(|piece| (mover, Other::Piece(piece))));
        }
        self.pairs.sort_unstable();
    }

    /// Finds the pairs again, if a contact has thrown a mover out of its box.
    pub fn follow(&mut self, terrain: &Terrain, movers: &[Mover]) {
        let mut has_grown = false;
        for (bounds, mover) in self.boxes.iter_mut().zip(movers) {
            if mover.pushed.is_some()
                && !bounds.contains(&mover.path.bounds().grown(mover.solid.radius()))
            {
                *bounds = bounds.merged(&padded_bounds(mover));
                has_grown = true;
            }
        }
        if has_grown {
            self.hulls.update(&self.boxes[..self.hull_count]);
            self.pair_up(terrain, movers);
        }
    }

    /// The pieces of terrain near one mover.
    pub fn pieces_near(&self, mover: usize) -> impl Iterator<Item = usize> {
        let first = self.pairs.partition_point(|pair| pair.0 < mover);
        self.pairs[first..].iter().map_while(move |pair| match *pair {
            (owner, Other::Piece(piece)) if owner == mover => Some(piece),
            _ => None,
        })
    }
}

/// The box round a mover's path, padded so that a slow body can bounce back with no second search.
fn padded_bounds(mover: &Mover) -> Bounds {
    let (path, radius) = (&mover.path, mover.solid.radius());
    let rebound = (path.end.position - path.start.position).norm().min(radius);
    path.bounds().grown(radius + rebound + 2.0 * CONTACT_DISTANCE)
}
