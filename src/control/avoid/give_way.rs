//! The rule of the road, which ends a deadlock between ships.
//!
//! A ship that others hold up publishes its lane. Those in it whose rank is worse move to a refuge
//! beside it, or back along it if there is none, and wait until it has passed. They pass the request
//! on to any ship that is in their own way, which is priority inheritance.

use super::Obstacle;
use super::traffic::{Rank, Request, Signal};
use super::view::{NARROW, View, Width};
use crate::control::scales::{DIRECTIONS, LOOKAHEAD};
use crate::physics::{Vector, fan};
use crate::spatial::Bounds;

/// The length of a lane, in the ship's radii.
const LANE_LENGTH: f64 = 30.0;
/// With no progress in this many sidesteps, a ship asks for its lane. After as many more the request
/// has failed, and loses its rank.
const ATTEMPT: f64 = 7.0;

type Lane = [Vector; 6];

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct GiveWay {
    /// What the ship asks of others, for its own sake or for one that it yields to.
    pub request: Option<Request>,
    pub yielding: Option<Yielding>,
    /// Seconds for which it has asked in vain, and how many attempts have failed before.
    asked_for: f64,
    failures: u32,
    /// Seconds for which it has crept beside terrain. Two ships that jostle in a door make a little
    /// progress now and then, so the time with none would not show that they are held up.
    crept_for: f64,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Yielding {
    /// The key of the ship that it yields to.
    pub to: u64,
    pub refuge: Vector,
    /// Seconds since the refuge was chosen.
    age: f64,
}

impl GiveWay {
    /// `path` is the ship's own, and `idle` is the time for which it has made no progress.
    pub fn update(
        &mut self,
        view: &View,
        path: impl Iterator<Item = Vector>,
        is_parked: bool,
        idle: f64,
    ) {
        let Some(own) = view.own else {
            *self = Self::default();
            return;
        };
        let (position, dt, lane) =
            (view.position(), view.now.dt, lane(path, LANE_LENGTH * view.radius));
        let was_asking = self.request.is_some() && self.yielding.is_none();
        // In the open a jam mostly clears by itself, and sooner than if ships stopped to take turns.
        let is_tight = |view: &View| view.gap_at(position, 2.0 * view.radius) < 2.0 * view.radius;
        let is_hemmed_in = || view.width == Width::Crowded || is_tight(view);
        // Among parked ships it is right to creep, so only terrain counts here.
        let creeps = !is_parked
            && view.is_creeping(Vector::zeros(), 3.0)
            && is_tight(&view.with_width(Width::Crowded));
        self.crept_for = if creeps { self.crept_for + dt } else { 0.0 };
        let [waited, crept] = [idle, self.crept_for].map(|time| time / view.sidestep_time());
        let is_held_up = waited > ATTEMPT || crept > 1.0 || (waited > 2.0 && is_hemmed_in());
        let asks = !is_parked && (was_asking || is_held_up) && {
            // It begins for a ship that is close ahead, and goes on until it has passed them all.
            let reach = if was_asking { 16.0 } else { 8.0 } * (view.radius + view.full_clearance);
            view.road_users(Bounds::at(position).grown(reach)).any(|peer| {
                let is_in_lane = distance_to(&lane, peer.position)
                    < lane_width(view, peer) + view.full_clearance;
                let is_close = (peer.position - position).norm() < reach / 2.0;
                (is_in_lane && is_close) || peer.plan.yields_to == Some(own.key)
            })
        };
        self.asked_for = if asks && was_asking { idle.min(self.asked_for + dt) } else { 0.0 };
        if self.asked_for > ATTEMPT * view.sidestep_time() {
            (self.asked_for, self.failures) = (0.0, self.failures + 1);
        } else if is_parked {
            self.failures = 0;
        }
        let rank = asks.then_some(Rank { failures: self.failures, key: own.key, depth: 0 });

        // A ship that is getting on well is soon out of the way as it is.
        let is_free = is_parked || waited.max(crept) > 0.5 || self.yielding.is_some();
        let candidates =
            view.road_users(Bounds::at(position).grown(8.0 * (view.radius + view.full_clearance)));
        let heeded = is_free.then_some(candidates).into_iter().flatten().filter_map(|peer| {
            let request = peer.plan.request?;
            // The limit on depth keeps a request from going round a ring for ever.
            let outranks = request.rank.key != own.key
                && request.rank.depth < LOOKAHEAD
                && rank.is_none_or(|own| request.rank < own);
            let width = lane_width(view, peer);
            let is_waiting = self.yielding.is_some_and(|it| it.to == peer.key);
            let is_in_the_way = distance_to(&request.lane, position) < width
                || (is_waiting && come_within(&request.lane, &lane, width));
            (outranks && is_in_the_way).then_some((request, peer))
        });
        let Some((request, peer)) = heeded.min_by_key(|(request, peer)| (request.rank, peer.key))
        else {
            (self.request, self.yielding) = (rank.map(|rank| Request { rank, lane }), None);
            return;
        };
        let view = view.with_width(Width::Crowded);
        let serves = |it: &Yielding| {
            let is_good = || {
                distance_to(&request.lane, it.refuge) >= lane_width(&view, peer)
                    && view.can_see(it.refuge)
            };
            it.to == peer.key && (it.age < view.sidestep_time() / 4.0 || is_good())
        };
        let (refuge, age) = match self.yielding.filter(serves) {
            Some(it) => (it.refuge, it.age + dt),
            None => (find_refuge(&view, peer, &request.lane), 0.0),
        };
        self.yielding = Some(Yielding { to: peer.key, refuge, age });
        let rank = Rank { depth: request.rank.depth + 1, ..request.rank };
        let is_there = (refuge - position).norm() < view.full_clearance / 2.0;
        self.request = (!is_there)
            .then(|| Request { rank, lane: self::lane([position, refuge].into_iter(), f64::MAX) });
    }
}

/// How far from the middle of a lane the other ship must be, in metres.
fn lane_width(view: &View, other: &Signal) -> f64 {
    (1.0 + NARROW) * (view.radius + other.radius)
}

/// The first `length` metres of `path`.
fn lane(mut path: impl Iterator<Item = Vector>, mut length: f64) -> Lane {
    let mut last = None::<Vector>;
    std::array::from_fn(|_| {
        let next = path.next().or(last).unwrap_or_default();
        let from = last.unwrap_or(next);
        let step = (next - from).cap_magnitude(length.max(0.0));
        length -= step.norm();
        *last.insert(from + step)
    })
}

fn segments(lane: &Lane) -> impl Iterator<Item = Obstacle> {
    lane.windows(2).map(|ends| Obstacle::capsule(ends[0], ends[1], 0.0))
}

fn distance_to(lane: &Lane, point: Vector) -> f64 {
    segments(lane).map(|it| it.offset_from(point).norm()).fold(f64::MAX, f64::min)
}

fn come_within(first: &Lane, second: &Lane, distance: f64) -> bool {
    segments(first).any(|it| {
        segments(second).any(|other| it.distance_to_path(other.from, other.to) < distance)
    })
}

/// A near point that is out of `lane` and in sight, or else the furthest one in sight along it.
fn find_refuge(view: &View, asker: &Signal, lane: &Lane) -> Vector {
    let (position, width) = (view.position(), lane_width(view, asker) + view.full_clearance);
    let passes = |ship: &Signal, point: Vector| {
        let disc = Obstacle::capsule(ship.position, ship.position, 0.0);
        // From nearer than a lane's width, the way must lead no nearer still.
        let needed = lane_width(view, ship).min((1.0 - 1e-10) * (ship.position - position).norm());
        disc.distance_to_path(position, point) >= needed
    };
    let rings = [0.6, 1.1, 1.7, 2.6, 4.0, 6.0]
        .into_iter()
        .flat_map(|size| fan(0.0, DIRECTIONS).map(move |way| position + way * (size * width)));
    let refuges = rings.filter(|&point| {
        distance_to(lane, point) >= width && passes(asker, point) && view.can_see(point)
    });
    // Each ship that would have to move in its turn counts as a longer way.
    let cost = |point: Vector| {
        let others = view.road_users(Bounds::between(position, point).grown(width));
        (point - position).norm()
            + 3.0 * width * others.filter(|ship| !passes(ship, point)).count() as f64
    };
    let best = refuges
        .take(2 * usize::from(DIRECTIONS))
        .map(|point| (cost(point), point))
        .min_by(|a, b| a.0.total_cmp(&b.0));
    let along =
        || lane.iter().rev().copied().find(|&point| passes(asker, point) && view.can_see(point));
    best.map(|(_, point)| point).or_else(along).unwrap_or(position)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lane_is_the_start_of_a_path() {
        let path = [[0.0, 0.0], [3.0, 0.0], [3.0, 9.0], [-5.0, 9.0]].map(Vector::from);
        let lane = lane(path.into_iter(), 5.0);
        assert_eq!((lane[1], lane[2], lane[5]), (path[1], [3.0, 2.0].into(), [3.0, 2.0].into()));
        assert_eq!(distance_to(&lane, Vector::new(3.0, 9.0)), 7.0);
    }
}
