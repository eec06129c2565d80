//! The way round still obstacles: an A* search over their tangents.
//!
//! No graph is built. From each corner the search aims at the goal. When a line is stopped by an
//! obstacle, the two tangents to that obstacle are tried in its place, so only obstacles that are
//! in the way are ever looked at.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};
use std::f64::consts::FRAC_PI_2;

use super::Obstacle;
use super::view::View;
use crate::control::situation::direction_of;
use crate::math;
use crate::physics::{Vector, angle_of, shorter_way, unit};

/// How many lines one search may try. It is ample for rocks, hills and rooms, and keeps a maze
/// from stalling the tick.
const BUDGET: usize = 1000;
/// The weight of the distance still to go. Above 1, the search tries far fewer lines, for a way
/// that is at most this much longer than the shortest.
const GREED: f64 = 1.15;

pub(super) enum Way {
    /// The corners of a way to the goal, last first.
    Whole(Vec<Vector>),
    /// The same, to the nearest point that was found within the budget.
    Partial(Vec<Vector>),
    Shut,
}

struct Corner {
    point: Vector,
    /// The length of the way to it, in metres.
    cost: f64,
    parent: usize,
}

/// An obstacle's address. Only whether two are the same has any effect on the result.
type Identity = *const Obstacle;
/// Which obstacle a line passes, by which side and end, and on which short stretch of its rim.
type Place = (Identity, bool, bool, i32);

/// A line to try, from a corner to a point beside an obstacle, or to the goal.
#[derive(Clone, Copy)]
struct Line {
    from: usize,
    to: Vector,
    cost: f64,
    /// None for the goal.
    place: Option<Place>,
}

struct Search<'a> {
    view: &'a View<'a>,
    goal: Vector,
    corners: Vec<Corner>,
    lines: Vec<Line>,
    /// Each line's estimate and index. The bits of a positive float sort as it does.
    open: BinaryHeap<Reverse<(u64, usize)>>,
}

pub(super) fn find(view: &View, goal: Vector) -> Way {
    let start = Corner { point: view.position(), cost: 0.0, parent: 0 };
    let mut search =
        Search { view, goal, corners: vec![start], lines: vec![], open: BinaryHeap::new() };
    let (mut reached, mut seen) = (BTreeSet::new(), BTreeSet::new());
    search.offer(0, goal, None);
    for _ in 0..BUDGET {
        let Some(Reverse((_, index))) = search.open.pop() else { return Way::Shut };
        let Line { from, to, cost, place } = search.lines[index];
        if reached.contains(&place) {
            continue;
        }
        match view.block_between(search.corners[from].point, to) {
            // Nothing gets nearer to a goal that is inside something.
            Some(block) if place.is_none() && view.covers_goal(block.obstacle) => {
                return Way::Whole(search.way_to(from));
            }
            Some(block) if seen.insert((from, block.obstacle as Identity)) => {
                // The right comes first and so wins a tie, for two ships that meet to agree.
                search.offer_tangent(from, block.obstacle, -1.0);
                search.offer_tangent(from, block.obstacle, 1.0);
            }
            Some(_) => {}
            None if place.is_none() => return Way::Whole(search.way_to(from)),
            None => {
                reached.insert(place);
                search.corners.push(Corner { point: to, cost, parent: from });
                search.offer(search.corners.len() - 1, goal, None);
            }
        }
    }
    let left = |&index: &usize| (search.corners[index].point - goal).norm();
    let nearest = (0..search.corners.len()).min_by(|a, b| left(a).total_cmp(&left(b)));
    Way::Partial(search.way_to(nearest.unwrap_or(0)))
}

impl Search<'_> {
    fn offer(&mut self, from: usize, to: Vector, place: Option<Place>) {
        let (corner, view) = (&self.corners[from], self.view);
        let mut cost = corner.cost + (to - corner.point).norm();
        if from == 0 {
            // A change of course costs the room that it takes.
            let state = view.now.state;
            let change = direction_of(to - corner.point) * state.speed() - state.velocity;
            cost += view.room_to_stop(change.norm());
        }
        let estimate = cost + GREED * (self.goal - to).norm();
        self.open.push(Reverse((estimate.to_bits(), self.lines.len())));
        self.lines.push(Line { from, to, cost, place });
    }

    fn offer_tangent(&mut self, from: usize, obstacle: &Obstacle, side: f64) {
        let origin = self.corners[from].point;
        let Tangent { way, length, end, stretch } = tangent(self.view, origin, obstacle, side);
        self.offer(from, origin + way * length, Some((obstacle, side > 0.0, end, stretch)));
    }

    fn way_to(&self, corner: usize) -> Vec<Vector> {
        std::iter::successors(Some(corner), |&index| Some(self.corners[index].parent))
            .take_while(|&index| index != 0)
            .map(|index| self.corners[index].point)
            .collect()
    }
}

/// A line that grazes an obstacle at its clearance.
struct Tangent {
    /// A unit vector.
    way: Vector,
    /// In metres, to a little past where it grazes.
    length: f64,
    /// Which end of the obstacle it grazes, and which short stretch of the rim there.
    end: bool,
    stretch: i32,
}

/// From `origin`, passing to the left of `obstacle` if `side` is 1, and to the right if it is -1.
fn tangent(view: &View, origin: Vector, obstacle: &Obstacle, side: f64) -> Tangent {
    let keep = view.contact(obstacle) + view.clearance_for(obstacle).max(0.0);
    // The line runs on until it is a third of a clearance further out, so that the next one can turn.
    let run_on = (2.0 * keep * view.clearance / 3.0).sqrt();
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
        let swing = side * shorter_way(angle_of(end - origin) - nearest) + half_width;
        (swing, (distance * distance - keep * keep).max(0.0).sqrt() + run_on)
    };
    let first = past(obstacle.from);
    let second = if obstacle.to == obstacle.from { first } else { past(obstacle.to) };
    let end = second.0 > first.0;
    let (swing, length) = if end { second } else { first };
    let bearing = shorter_way(nearest + side * swing);
    Tangent { way: unit(bearing), length, end, stretch: (bearing * keep / run_on).floor() as i32 }
}
