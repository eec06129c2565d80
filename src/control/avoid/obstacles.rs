//! A set of obstacles, indexed so that a ship looks only at those that are near its way.

use std::sync::Arc;

use rstar::{AABB, ParentNode, RTree, RTreeNode, RTreeObject};

use super::Obstacle;
use crate::physics::Vector;

/// The discs and walls that ships steer round. Any number of ships can share one set, and a clone
/// is cheap. The default is none.
///
/// Collect the level's once, and add whatever moves in each tick:
///
/// ```
/// use dragline::{Obstacle, Obstacles};
///
/// let level: Obstacles =
///     [Obstacle::disc([20.0, 0.0], 3.0)?, Obstacle::wall([0.0, -8.0], [60.0, -8.0])?]
///         .into_iter()
///         .collect();
/// let now = level.and([Obstacle::disc([35.0, 9.0], 1.0)?.with_velocity([0.0, -2.0])?]);
/// assert_eq!((level.len(), now.len()), (2, 3));
/// # Ok::<(), dragline::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Obstacles {
    layers: Vec<Arc<RTree<Indexed>>>,
    /// The speed of the fastest, in m/s.
    pub(super) fastest: f64,
}

/// Keeps the index's trait out of [`Obstacle`]'s public face.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Indexed(Obstacle);

impl RTreeObject for Indexed {
    type Envelope = AABB<[f64; 2]>;

    fn envelope(&self) -> Self::Envelope {
        let Obstacle { from, to, radius, .. } = self.0;
        let (low, high) = (from.inf(&to).add_scalar(-radius), from.sup(&to).add_scalar(radius));
        AABB::from_corners(low.into(), high.into())
    }
}

impl Obstacles {
    pub(crate) const NONE: &Self = &Self { layers: Vec::new(), fastest: 0.0 };

    /// These and `more`. The cost is that of `more` alone.
    #[must_use]
    pub fn and(&self, more: impl IntoIterator<Item = Obstacle>) -> Self {
        let more: Vec<_> = more.into_iter().map(Indexed).collect();
        let speeds = more.iter().map(|Indexed(obstacle)| obstacle.velocity.norm());
        let mut all = Self { fastest: speeds.fold(self.fastest, f64::max), ..self.clone() };
        all.layers.extend((!more.is_empty()).then(|| Arc::new(RTree::bulk_load(more))));
        all
    }

    /// These and the `others`, sharing the indices of both.
    pub(crate) fn joined(&self, others: &Self) -> Self {
        let layers = self.layers.iter().chain(&others.layers).cloned().collect();
        Self { layers, fastest: self.fastest.max(others.fastest) }
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.layers.iter().map(|layer| layer.size()).sum()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.layers.is_empty()
    }

    /// Visits each that may lie within `width` of the ray from `origin` along the unit vector
    /// `way`, up to `length`. `visit` may return a shorter length, to end the search sooner.
    pub(super) fn along<'a>(
        &'a self,
        (origin, way): (Vector, Vector),
        mut length: f64,
        width: f64,
        visit: &mut impl FnMut(&'a Obstacle) -> Option<f64>,
    ) {
        let ray = Ray { origin, per_way: way.map(|part| 1.0 / part), width };
        for layer in &self.layers {
            ray.descend(layer.root(), &mut length, visit);
        }
    }

    /// Visits each that may lie within `distance` of `point`.
    pub(super) fn near<'a>(
        &'a self,
        point: Vector,
        distance: f64,
        mut visit: impl FnMut(&'a Obstacle),
    ) {
        self.along((point, Vector::x()), 0.0, distance, &mut |obstacle| {
            visit(obstacle);
            None
        });
    }
}

impl FromIterator<Obstacle> for Obstacles {
    fn from_iter<T: IntoIterator<Item = Obstacle>>(obstacles: T) -> Self {
        Self::default().and(obstacles)
    }
}

struct Ray {
    origin: Vector,
    per_way: Vector,
    width: f64,
}

impl Ray {
    fn descend<'a>(
        &self,
        node: &'a ParentNode<Indexed>,
        length: &mut f64,
        visit: &mut impl FnMut(&'a Obstacle) -> Option<f64>,
    ) {
        for child in node.children() {
            match child {
                _ if !self.meets(&child.envelope(), *length) => {}
                RTreeNode::Parent(parent) => self.descend(parent, length, visit),
                RTreeNode::Leaf(Indexed(obstacle)) => *length = visit(obstacle).unwrap_or(*length),
            }
        }
    }

    /// The slab test, on a box grown by the ray's width.
    fn meets(&self, bounds: &AABB<[f64; 2]>, length: f64) -> bool {
        let (mut enters, mut leaves) = (0.0, length);
        for axis in 0..2 {
            let low = (bounds.lower()[axis] - self.width - self.origin[axis]) * self.per_way[axis];
            let high = (bounds.upper()[axis] + self.width - self.origin[axis]) * self.per_way[axis];
            (enters, leaves) = (low.min(high).max(enters), low.max(high).min(leaves));
        }
        enters <= leaves
    }
}
