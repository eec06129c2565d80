//! Bounding boxes, and a tree that finds the ones that overlap.

use rapier2d::parry::bounding_volume::Aabb;
use rapier2d::parry::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace};
use rapier2d::prelude::Vector as RapierVector;

use crate::physics::Vector;

/// The tree multiplies lengths together in f32, so it takes none above this.
const FURTHEST: f64 = 1e15;
/// Refitting a tree is cheaper than building one, but leaves it slower as its boxes move about.
const REFITS_PER_BUILD: u32 = 32;

/// A box along the axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub min: Vector,
    pub max: Vector,
}

impl Bounds {
    /// Overlaps nothing.
    pub const EMPTY: Self = Self {
        min: Vector::new(f64::INFINITY, f64::INFINITY),
        max: Vector::new(f64::NEG_INFINITY, f64::NEG_INFINITY),
    };

    #[inline]
    pub fn at(point: Vector) -> Self {
        Self { min: point, max: point }
    }

    #[inline]
    pub fn between(first: Vector, second: Vector) -> Self {
        Self::at(first).merged(&Self::at(second))
    }

    #[inline]
    pub fn merged(&self, other: &Self) -> Self {
        Self {
            min: self.min.zip_map(&other.min, f64::min),
            max: self.max.zip_map(&other.max, f64::max),
        }
    }

    #[inline]
    pub fn grown(&self, margin: f64) -> Self {
        Self { min: self.min.add_scalar(-margin), max: self.max.add_scalar(margin) }
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.merged(other) == *self
    }

    /// Rounding keeps the order of numbers, so boxes that overlap still do afterwards.
    #[inline]
    fn rounded(&self) -> Aabb {
        let part = |value: f64| value.clamp(-FURTHEST, FURTHEST) as f32;
        let corner = |corner: Vector| RapierVector::new(part(corner.x), part(corner.y));
        Aabb::new(corner(self.min), corner(self.max))
    }
}

/// Numbered boxes. What a search finds does not depend on the tree's shape, but its order does.
#[derive(Clone, Default)]
pub(crate) struct BoundsTree {
    bvh: Bvh,
    count: usize,
    refits: u32,
}

impl BoundsTree {
    pub fn new(boxes: impl ExactSizeIterator<Item = Bounds>) -> Self {
        let count = boxes.len();
        let leaves = boxes.map(|bounds| bounds.rounded()).enumerate();
        Self { bvh: Bvh::from_iter(BvhBuildStrategy::Binned, leaves), count, refits: 0 }
    }

    /// Replaces the boxes, in linear time if there are as many as before.
    pub fn update(&mut self, boxes: &[Bounds]) {
        if boxes.len() != self.count || self.refits == REFITS_PER_BUILD {
            *self = Self::new(boxes.iter().copied());
            return;
        }
        for (index, bounds) in boxes.iter().enumerate() {
            self.bvh.insert_or_update_partially(bounds.rounded(), index as u32, 0.0);
        }
        self.bvh.refit_without_opt();
        self.refits += 1;
    }

    /// The boxes that overlap `bounds`.
    #[inline]
    pub fn overlapping(&self, bounds: &Bounds) -> impl Iterator<Item = usize> + use<'_> {
        use rapier2d::parry::bounding_volume::BoundingVolume;
        let aabb = bounds.rounded();
        self.bvh.leaves(move |node| node.aabb().intersects(&aabb)).map(|leaf| leaf as usize)
    }

    /// Visits each pair of boxes that overlap once, with the lower number first.
    pub fn for_each_pair(&self, mut visit: impl FnMut(usize, usize)) {
        let mut ordered = |a: u32, b: u32| visit(a.min(b) as usize, a.max(b) as usize);
        self.bvh.traverse_bvtt_single_tree::<false>(&mut BvhWorkspace::default(), &mut ordered);
    }
}
