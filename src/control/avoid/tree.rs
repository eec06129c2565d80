//! Obstacles in a tree of boxes, which finds those near a ray.
//!
//! Each box is halved across its longer side. A packed R-tree cuts both axes equally often, and so
//! slows down as a level gets longer than it is high, as most are.

use super::Obstacle;
use crate::physics::Vector;

/// The low corner and the high one.
type Bounds = [Vector; 2];

/// In the order of a search: a node, then all of its first half, then all of its second.
#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Tree {
    obstacles: Vec<Obstacle>,
    /// Each box, and how many obstacles it holds. With n, it heads a run of 2n - 1 nodes.
    nodes: Vec<(Bounds, usize)>,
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
        let (mut node, mut passed) = (0, 0);
        while let Some(&(ref bounds, count)) = self.nodes.get(node) {
            if !ray.meets(bounds, *length) {
                (node, passed) = (node + 2 * count - 1, passed + count);
                continue;
            }
            if count == 1 {
                *length = visit(&self.obstacles[passed]).unwrap_or(*length);
                passed += 1;
            }
            node += 1;
        }
    }
}

fn add_nodes(obstacles: &mut [Obstacle], nodes: &mut Vec<(Bounds, usize)>) {
    let bounds_of = |&Obstacle { from, to, radius, .. }: &Obstacle| {
        [from.inf(&to).add_scalar(-radius), from.sup(&to).add_scalar(radius)]
    };
    let merged = |a: Bounds, b: Bounds| [a[0].inf(&b[0]), a[1].sup(&b[1])];
    let Some([low, high]) = obstacles.iter().map(bounds_of).reduce(merged) else { return };
    nodes.push(([low, high], obstacles.len()));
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
        // `f64::min` and `max` take care over NaN, which here means only that the ray grazes a side.
        let ordered = |a: f64, b: f64| if a < b { (a, b) } else { (b, a) };
        let (mut enters, mut leaves) = (0.0, length);
        for axis in 0..2 {
            let low = (lower[axis] - self.width - self.origin[axis]) * self.per_way[axis];
            let high = (upper[axis] + self.width - self.origin[axis]) * self.per_way[axis];
            let (near, far) = ordered(low, high);
            enters = if near > enters { near } else { enters };
            leaves = if far < leaves { far } else { leaves };
        }
        enters <= leaves
    }
}
