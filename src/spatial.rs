//! The library's spatial index: axis-aligned bounding boxes in parry's bounding volume hierarchy.

use rapier2d::parry::bounding_volume::Aabb;
use rapier2d::parry::partitioning::{Bvh, BvhBuildStrategy, BvhWorkspace, TraversalAction};
use rapier2d::prelude::Vector as RapierVector;

use crate::physics::Vector;

/// Coordinates are clamped to this, in metres, because the tree multiplies them together in f32.
const FURTHEST: f64 = 1e15;
/// Refitting a tree is cheaper than building one, but leaves it slower as its boxes move about.
const REFITS_PER_BUILD: u32 = 32;

/// An axis-aligned bounding box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub min: Vector,
    pub max: Vector,
}

impl Bounds {
    /// The box that overlaps nothing.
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

    #[inline]
    pub fn shifted(&self, by: Vector) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.min <= other.max && other.min <= self.max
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
#[derive(Clone, Debug, Default)]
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

    /// Visits each box that `ray` may meet within `length` metres. `visit` may return a shorter
    /// length, which then holds for the rest of the search.
    pub fn along(&self, ray: &Ray, length: &mut f64, mut visit: impl FnMut(usize) -> Option<f64>) {
        self.bvh.traverse(|node| {
            if !ray.meets(&node.aabb(), *length) {
                return TraversalAction::Prune;
            }
            if let Some(leaf) = node.leaf_data() {
                *length = visit(leaf as usize).unwrap_or(*length);
            }
            TraversalAction::Continue
        });
    }

    /// Visits each pair of boxes that overlap once, with the lower number first.
    pub fn for_each_pair(&self, mut visit: impl FnMut(usize, usize)) {
        let mut ordered = |a: u32, b: u32| visit(a.min(b) as usize, a.max(b) as usize);
        self.bvh.traverse_bvtt_single_tree::<false>(&mut BvhWorkspace::default(), &mut ordered);
    }
}

/// A ray with a width.
pub(crate) struct Ray {
    origin: Vector,
    inverse_direction: Vector,
    half_width: f64,
}

impl Ray {
    /// A ray along the unit vector `direction`, which reaches `half_width` metres to either side.
    pub fn new(origin: Vector, direction: Vector, half_width: f64) -> Self {
        Self { origin, inverse_direction: direction.map(|part| 1.0 / part), half_width }
    }

    /// The slab test, on a box that is grown by the ray's width and by its own rounding to f32.
    #[inline]
    fn meets(&self, aabb: &Aabb, length: f64) -> bool {
        let (mut enters, mut leaves) = (0.0_f64, length);
        for axis in 0..2 {
            let [low, high] = [aabb.mins[axis], aabb.maxs[axis]].map(f64::from);
            let margin = self.half_width + f64::from(f32::EPSILON) * (low.abs() + high.abs());
            let [first, second] = [low - margin, high + margin]
                .map(|side| (side - self.origin[axis]) * self.inverse_direction[axis]);
            // A ray that runs exactly along a side gives NaN, which these comparisons ignore.
            let (near, far) = if first > second { (second, first) } else { (first, second) };
            enters = if near > enters { near } else { enters };
            leaves = if far < leaves { far } else { leaves };
        }
        enters <= leaves
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Unit squares along the x axis, with their left sides at 0, 2, 4 and so on.
    fn row(offset: f64) -> Vec<Bounds> {
        let corner = |index: u32| Vector::new(offset + 2.0 * f64::from(index), 0.0);
        (0..10).map(|index| Bounds::between(corner(index), corner(index).add_scalar(1.0))).collect()
    }

    fn met(tree: &BoundsTree, ray: &Ray, mut length: f64) -> Vec<usize> {
        let mut found = Vec::new();
        tree.along(ray, &mut length, |index| {
            found.push(index);
            None
        });
        found.sort_unstable();
        found
    }

    #[test]
    fn a_ray_meets_the_boxes_within_its_length_and_width() {
        let tree = BoundsTree::new(row(0.0).into_iter());
        let above = |half_width| Ray::new(Vector::new(1.5, 1.5), Vector::x(), half_width);
        assert_eq!(met(&tree, &above(0.4), 100.0), [0; 0]);
        assert_eq!(met(&tree, &above(0.5), 4.5), [0, 1, 2, 3]);
        let down = Ray::new(Vector::new(4.5, 9.0), -Vector::y(), 0.0);
        assert_eq!((met(&tree, &down, 7.9), met(&tree, &down, 8.0)), (vec![], vec![2]));
    }

    #[test]
    fn rounding_to_f32_loses_no_box() {
        let far = 1e9 + 0.25;
        let tree = BoundsTree::new(row(far).into_iter());
        let point = Vector::new(far + 6.5, 0.5);
        assert!(met(&tree, &Ray::new(point, Vector::y(), 0.0), 0.0).contains(&3));
        assert!(tree.overlapping(&Bounds::at(point)).any(|index| index == 3));
    }

    #[test]
    fn an_updated_tree_finds_the_pairs_that_now_overlap() {
        let (mut boxes, mut pairs) = (row(0.0), Vec::new());
        let mut tree = BoundsTree::new(boxes.iter().copied());
        boxes[9] = Bounds::between(Vector::new(0.5, 0.5), Vector::new(2.5, 0.6));
        tree.update(&boxes);
        tree.for_each_pair(|first, second| pairs.push((first, second)));
        pairs.sort_unstable();
        assert_eq!(pairs, [(0, 9), (1, 9)]);
    }
}
