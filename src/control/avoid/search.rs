//! The path round obstacles: an A* search over their tangents, which can be spread over ticks.
//!
//! No graph is built, so a level can change at no cost. From each corner the search aims at the
//! goal. When an obstacle stops a line, the two tangents to that obstacle are tried in its place.
//! Each corner also goes on round its own obstacle, which follows a wall to its end as the Bug
//! algorithms do, and so finds the way out of a maze. A line that follows one wall and is stopped by
//! the next also leaves a corner there, since the far end of that wall may be out of sight.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::FRAC_PI_2;

use super::Obstacle;
use super::view::{View, Width};
use crate::control::scales::{PATIENCE, WORTH_A_CHANGE};
use crate::control::situation::direction_of;
use crate::math;
use crate::physics::{Vector, angle_of, shorter_way, unit};

/// A search gives up after this many lines, or at a path of this many times the direct distance.
/// Only the way round a half-space is longer.
const MOST_LINES: u32 = 400_000;
const LONGEST: f64 = 1000.0;

/// What a search has found.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Path {
    /// The corners on the way to the goal, last first.
    pub corners: Vec<Vector>,
    pub width: Width,
    /// If there is no way to the goal, the nearest point to it that there is a way to.
    pub dead_end: Option<Vector>,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Corner {
    point: Vector,
    /// The length of the path to it, in metres.
    cost: f64,
    parent: usize,
    width: Width,
}

/// A square of the plane, as reached by paths of one width that keep obstacles on one side.
type Cell = (Width, bool, i64, i64);

/// A width and a side as in a [`Cell`], and a square of the plane by the bits of its size and corner.
type Viewpoint = (Width, Option<bool>, [u64; 3]);

/// A line to try, from a corner to a point beside an obstacle, or to the goal.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Line {
    from: usize,
    to: Vector,
    cost: f64,
    /// The obstacle that it passes and the cell that it ends in, unless it goes to the goal.
    passes: Option<(Obstacle, Cell)>,
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Search {
    pub goal: Vector,
    /// How many lines it has tried.
    pub work: u32,
    offered: u32,
    /// The first ones are the start, once for each width.
    corners: Vec<Corner>,
    /// The lines to try, keyed by the estimated length of the whole path and a serial number for
    /// ties. The length is stored as its bits, which sort as a positive float does.
    open: BTreeMap<(u64, u32), Line>,
    reached: BTreeSet<Cell>,
    /// Each obstacle that has stopped a line, by the bits of its ends, and where that line was from.
    blocked: BTreeSet<([u64; 4], Viewpoint)>,
    /// The nearest that a line has come to the goal, and the corner that it was from.
    nearest: (Vector, usize),
    has_met_parked: bool,
}

impl Search {
    /// A search from where the ship is.
    pub fn new(view: &View, goal: Vector) -> Self {
        let mut search = Self { goal, nearest: (view.position(), 0), ..Self::default() };
        search.start(view, view.position(), Width::Full);
        search.start(view, view.position(), Width::Narrow);
        search
    }

    fn start(&mut self, view: &View, point: Vector, width: Width) {
        let parent = self.corners.len();
        self.corners.push(Corner { point, cost: 0.0, parent, width });
        self.offer(view, (parent, self.goal), None, 1.0);
    }

    /// Tries up to `lines` more lines, and returns the result once there is one.
    pub fn advance(&mut self, view: &View, lines: u32) -> Option<Path> {
        let limit = self.work + lines;
        while self.work < limit {
            let Some((_, line)) = self.open.pop_first().filter(|_| self.work < MOST_LINES) else {
                let (point, corner) = self.nearest;
                return Some(Path { dead_end: Some(point), ..self.path_to(corner) });
            };
            if line.passes.is_some_and(|(_, cell)| self.reached.contains(&cell)) {
                continue;
            }
            self.work += 1;
            if self.try_line(&view.with_width(self.corners[line.from].width), line) {
                return Some(self.path_to(line.from));
            }
        }
        None
    }

    /// Returns whether the line reaches the goal.
    fn try_line(&mut self, view: &View, Line { from, to, cost, passes }: Line) -> bool {
        let origin = self.corners[from].point;
        let Some(block) = view.block_between(origin, to) else {
            let Some((obstacle, cell)) = passes else { return true };
            self.reached.insert(cell);
            self.corners.push(Corner { point: to, cost, parent: from, width: view.width });
            self.offer(view, (self.corners.len() - 1, self.goal), None, 1.0);
            self.offer_tangent(view, self.corners.len() - 1, &obstacle, cell.1);
            return false;
        };
        let end =
            origin + direction_of(to - origin) * (block.distance - view.clearance / 2.0).max(0.0);
        // A longer path is worth it only if it ends clearly nearer.
        let width = view.radius + view.full_clearance;
        if passes.is_none() && (end - to).norm() + width < (self.nearest.0 - to).norm() {
            self.nearest = (end, from);
        }
        if block.obstacle.signal.is_some() && !std::mem::replace(&mut self.has_met_parked, true) {
            self.start(view, self.corners[0].point, Width::Crowded);
        }
        let Obstacle { from: first, to: second, .. } = *block.obstacle;
        // A small, far piece looks much the same from corners that are near each other, so only the
        // first tries its tangents. Otherwise the work on a curve would grow as the square of its pieces.
        let size = power_of_two_below((block.distance / 2.0).max(view.clearance / 8.0));
        let square = match first != second && (second - first).norm() < 2.0 * view.radius {
            true => [size, (origin.x / size).floor(), (origin.y / size).floor()],
            false => [0.0, origin.x, origin.y],
        };
        let square = square.map(f64::to_bits);
        let viewpoint = (view.width, passes.map(|(_, cell)| cell.1), square);
        let ends = [first.x, first.y, second.x, second.y].map(f64::to_bits);
        if self.blocked.insert((ends, viewpoint)) {
            // The right comes first and so wins a tie, for two ships that meet to agree.
            self.offer_tangent(view, from, block.obstacle, false);
            self.offer_tangent(view, from, block.obstacle, true);
            if let Some((_, cell)) = passes.filter(|_| first != second && block.distance > width) {
                // The tangents mostly serve, and in a maze these corners would multiply the work.
                self.offer_beside(view, (from, end), (block.obstacle, cell.1), PATIENCE);
            }
        }
        false
    }

    /// The line waits its turn as if its path were `handicap` times as long.
    fn offer(
        &mut self,
        view: &View,
        (from, to): (usize, Vector),
        passes: Option<(Obstacle, Cell)>,
        handicap: f64,
    ) {
        let corner = self.corners[from];
        let mut cost = corner.cost + (to - corner.point).norm();
        if corner.parent == from {
            // A change of course costs the distance that it takes.
            let velocity = view.now.state.velocity - view.frame();
            let change = direction_of(to - corner.point) * velocity.norm() - velocity;
            cost += view.braking().distance(change.norm());
        }
        // An overestimate saves most of the lines, for a path that is longer by less than is worth a change.
        let to_go = (self.goal - to).norm() / WORTH_A_CHANGE.sqrt();
        // The fixed part keeps a short path from being narrow for the sake of a small gain.
        let length = cost + to_go + 16.0 * view.radius;
        let direct = (self.goal - self.corners[0].point).norm() + 100.0 * view.radius;
        if length < LONGEST * direct {
            // Each step down in width must be worth a change twice over.
            let penalty = WORTH_A_CHANGE * WORTH_A_CHANGE;
            let estimate = (0..corner.width as u8).fold(length, |length, _| length / penalty);
            self.offered += 1;
            let priority = ((handicap * estimate).to_bits(), self.offered);
            self.open.insert(priority, Line { from, to, cost, passes });
        }
    }

    fn offer_tangent(&mut self, view: &View, from: usize, obstacle: &Obstacle, is_left: bool) {
        let keep = view.contact(obstacle) + view.clearance_for(obstacle).max(0.0);
        let side = if is_left { 1.0 } else { -1.0 };
        let to = tangent(self.corners[from].point, obstacle, side, keep, run_on(view, keep));
        self.offer_beside(view, (from, to), (obstacle, is_left), 1.0);
    }

    /// Offers the line to a point beside `obstacle`, unless a path already leads there.
    fn offer_beside(
        &mut self,
        view: &View,
        (from, to): (usize, Vector),
        (obstacle, is_left): (&Obstacle, bool),
        handicap: f64,
    ) {
        // A cell is smaller than the shortest line, so that no step round a corner is lost.
        let place = to / (0.7 * run_on(view, view.radius));
        let cell = (view.width, is_left, place.x.floor() as i64, place.y.floor() as i64);
        if !self.reached.contains(&cell) {
            self.offer(view, (from, to), Some((*obstacle, cell)), handicap);
        }
    }

    fn path_to(&self, corner: usize) -> Path {
        let ancestors =
            std::iter::successors(Some(corner), |&index| Some(self.corners[index].parent));
        let turns = ancestors.take_while(|&index| self.corners[index].parent != index);
        let corners = turns.map(|index| self.corners[index].point).collect();
        Path { corners, width: self.corners[corner].width, dead_end: None }
    }
}

/// How far a tangent to a circle of this `radius` runs on. It ends a third of a clearance further
/// out, so that the next line can turn.
fn run_on(view: &View, radius: f64) -> f64 {
    (2.0 * radius * view.clearance / 3.0).sqrt()
}

/// Clears the mantissa of a positive number.
fn power_of_two_below(value: f64) -> f64 {
    f64::from_bits(value.to_bits() >> 52 << 52)
}

/// The end of the line from `origin` that passes `keep` metres from the obstacle's segment, and goes
/// on for `run_on` more. It passes to the left if `side` is 1, and to the right if it is -1.
fn tangent(origin: Vector, obstacle: &Obstacle, side: f64, keep: f64, run_on: f64) -> Vector {
    // Both ends lie within a quarter turn of the nearest point, so angles from it do not wrap.
    let nearest = angle_of(obstacle.offset_from(origin));
    let past = |end: Vector| {
        let distance = (end - origin).norm();
        let half_width = if distance > keep {
            math::asin(keep / distance)
        } else {
            // From inside the clearance it edges out again.
            FRAC_PI_2 + math::atan((keep - distance) / run_on)
        };
        let angle = side * shorter_way(angle_of(end - origin) - nearest) + half_width;
        (angle, (distance * distance - keep * keep).max(0.0).sqrt() + run_on)
    };
    let first = past(obstacle.from);
    let second = if obstacle.to == obstacle.from { first } else { past(obstacle.to) };
    let (angle, length) = if second.0 > first.0 { second } else { first };
    origin + unit(nearest + side * angle) * length
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tangent_grazes_the_end_of_a_wall_on_the_side_that_is_asked_for() {
        let wall = Obstacle::capsule(Vector::new(5.0, 0.0), Vector::new(5.0, -9.0), 0.0);
        // A 3-4-5 triangle, and one metre more.
        let end = tangent(Vector::zeros(), &wall, 1.0, 3.0, 1.0);
        assert!((end - Vector::new(4.0, 3.0)).norm() < 1e-12, "{end}");
        assert!(tangent(Vector::zeros(), &wall, -1.0, 3.0, 1.0).y < -9.0);
    }
}
