//! Obstacles in a tree of boxes, which finds those near a ray.
//!
//! Each box is halved across its longer side. A packed R-tree cuts both axes equally often, and so
//! slows down as a level gets longer than it is high, as most are.

use std::ops::Range;

use super::Obstacle;
use crate::physics::Vector;

/// The low corner and the high one.
type Bounds = [Vector; 2];

/// Each node holds a run of `obstacles`. Its first half is the next node, and its second half
/// comes after that half's 2n - 1 nodes.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Tree {
    obstacles: Vec<Obstacle>,
    nodes: Vec<Bounds>,
}

impl Tree {
    /// There must be at least one.
    pub fn new(mut obstacles: Vec<Obstacle>) -> Self {
        let mut nodes = Vec::with_capacity(2 * obstacles.len());
        add_nodes(&mut obstacles, &mut nodes);
        Self { obstacles, nodes }
    }

    pub fn len(&self) -> usize {
        self.obstacles.len()
    }

    /// Visits each whose box `ray` meets within `length`, which `visit` may shorten.
    pub fn along<'a>(
        &'a self,
        ray: &Ray,
        length: &mut f64,
        visit: &mut impl FnMut(&'a Obstacle) -> Option<f64>,
    ) {
        self.descend((0, 0..self.len()), ray, length, visit);
    }

    fn descend<'a>(
        &'a self,
        (node, run): (usize, Range<usize>),
        ray: &Ray,
        length: &mut f64,
        visit: &mut impl FnMut(&'a Obstacle) -> Option<f64>,
    ) {
        if !ray.meets(&self.nodes[node], *length) {
            return;
        }
        let half = run.len() / 2;
        if half == 0 {
            *length = visit(&self.obstacles[run.start]).unwrap_or(*length);
        } else {
            self.descend((node + 1, run.start..run.start + half), ray, length, visit);
            self.descend((node + 2 * half, run.start + half..run.end), ray, length, visit);
        }
    }
}

fn add_nodes(obstacles: &mut [Obstacle], nodes: &mut Vec<Bounds>) {
    let bounds_of = |&Obstacle { from, to, radius, .. }: &Obstacle| {
        [from.inf(&to).add_scalar(-radius), from.sup(&to).add_scalar(radius)]
    };
    let merged = |a: Bounds, b: Bounds| [a[0].inf(&b[0]), a[1].sup(&b[1])];
    let Some([low, high]) = obstacles.iter().map(bounds_of).reduce(merged) else { return };
    nodes.push([low, high]);
    let (half, axis) = (obstacles.len() / 2, usize::from(high.y - low.y > high.x - low.x));
    if half > 0 {
        let middle = |obstacle: &Obstacle| obstacle.from[axis] + obstacle.to[axis];
        // A stable sort gives the same tree under every compiler.
        obstacles.sort_by(|a, b| middle(a).total_cmp(&middle(b)));
        let (first, second) = obstacles.split_at_mut(half);
        add_nodes(first, nodes);
        add_nodes(second, nodes);
    }
}

/// A ray with a width.
pub(super) struct Ray {
    origin: Vector,
    per_way: Vector,
    width: f64,
}

impl Ray {
    /// Along the unit vector `way`, and reaching `width` to either side.
    pub fn new(origin: Vector, way: Vector, width: f64) -> Self {
        Self { origin, per_way: way.map(|part| 1.0 / part), width }
    }

    /// The slab test, on a box grown by the ray's width.
    #[inline]
    fn meets(&self, [lower, upper]: &Bounds, length: f64) -> bool {
        let (mut enters, mut leaves) = (0.0, length);
        for axis in 0..2 {
            let low = (lower[axis] - self.width - self.origin[axis]) * self.per_way[axis];
            let high = (upper[axis] + self.width - self.origin[axis]) * self.per_way[axis];
            (enters, leaves) = (low.min(high).max(enters), low.max(high).min(leaves));
        }
        enters <= leaves
    }
}
