//! What ships that avoid each other tell each other.
//!
//! Each publishes the path on which it would stop. For each span of time, two neighbours take the
//! line halfway between their paths, and each accepts a load only if its new path keeps to its own
//! side. To carry on with the old stop is always allowed, so the two keep apart for as long as the
//! published paths are true.

use std::collections::BTreeMap;

use crate::control::scales::UNCERTAINTY;
use crate::control::situation::direction_of;
use crate::physics::{Vector, nearest_on_segment};
use crate::spatial::{Bounds, BoundsTree};

/// How many straight pieces a stop is published as.
pub(super) const PIECES: usize = 12;

/// The path of a stop, from where the ship is, at equal steps of time.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Stop {
    pub points: [Vector; PIECES + 1],
    /// In seconds. The ship then stays on the last point.
    pub duration: f64,
}

impl Stop {
    /// The same path as `samples`, which are times and points, and start with zero of each.
    pub fn through(samples: &[(f64, Vector)]) -> Self {
        let (duration, end) = samples.last().copied().unwrap_or_default();
        let points = std::array::from_fn(|index| {
            let time = duration * index as f64 / PIECES as f64;
            let next = samples.partition_point(|sample| sample.0 <= time).max(1);
            let Some(&(later, to)) = samples.get(next) else { return end };
            let (earlier, from) = samples[next - 1];
            from.lerp(&to, (time - earlier) / (later - earlier))
        });
        Self { points, duration }
    }

    fn at(&self, time: f64) -> Vector {
        if time >= self.duration {
            return self.points[PIECES];
        }
        let place = time / self.duration * PIECES as f64;
        let index = (place as usize).min(PIECES - 1);
        self.points[index].lerp(&self.points[index + 1], place - index as f64)
    }

    /// The box round it, for a ship at `start`, with room for its uncertainty.
    pub fn bounds(&self, start: Vector) -> Bounds {
        let grow = |bounds: Bounds, point: &Vector| bounds.merged(&Bounds::at(start + point));
        let bounds = self.points.iter().fold(Bounds::at(start), grow);
        bounds.grown(UNCERTAINTY * (bounds.max - bounds.min).sum())
    }
}

/// A change from the stop that a ship has published to a new one, which starts a tick later.
pub(super) struct Revision {
    pub old: Stop,
    pub new: Stop,
    /// How far the ship moves in that tick, and how long it is.
    pub first_move: Vector,
    pub dt: f64,
}

impl Revision {
    fn shift_at(&self, time: f64) -> Vector {
        self.first_move + self.new.at(time - self.dt) - self.old.at(time)
    }

    fn times(&self, other: f64) -> impl Iterator<Item = f64> {
        let span = self.old.duration.max(self.new.duration).max(other);
        (0..=PIECES).map(move |index| self.dt + span * index as f64 / PIECES as f64)
    }

    /// The box that holds the stop of any ship whose side it could cross into.
    pub fn bounds(&self, start: Vector) -> Bounds {
        let shift = self.times(0.0).map(|time| self.shift_at(time).norm()).fold(0.0, f64::max);
        self.old.bounds(start).grown(2.0 * shift)
    }

    /// How far it crosses to the side of a ship that is at `offset` from this one, in metres. The
    /// two touch when their centres are `contact` metres apart.
    pub fn intrusion(&self, other: &Stop, offset: Vector, contact: f64) -> f64 {
        let mut samples = self.times(other.duration).map(|time| {
            let (own, theirs) = (self.old.at(time), other.at(time));
            let needed = contact + UNCERTAINTY * (contact + own.norm() + theirs.norm());
            (own - theirs - offset, self.shift_at(time), needed)
        });
        let (mut start, mut worst) = (samples.next().unwrap_or_default(), 0.0_f64);
        let (mut away, mut have_met) = (direction_of(-offset), false);
        for end in samples {
            // Once the paths have met there is no line between them, and the last one stands.
            let nearest = nearest_on_segment(start.0, end.0).0;
            have_met |= nearest.norm() < contact / 2.0;
            if !have_met {
                away = direction_of(nearest);
            }
            for (apart, shift, needed) in [start, end] {
                worst = worst.max(-shift.dot(&away) - (apart.dot(&away) - needed).max(0.0) / 2.0);
            }
            start = end;
        }
        if worst > 1e-6 * contact { worst } else { 0.0 }
    }
}

/// The order in which ships get their way: the least goes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Rank {
    /// How many times the ship that first asked has done so in vain.
    pub failures: u32,
    /// That ship's key.
    pub key: u64,
    /// How many ships have passed its request on.
    pub depth: u8,
}

/// A held-up ship's request that others clear its lane.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Request {
    pub rank: Rank,
    /// The vertices of the next part of its path. The last may repeat.
    pub lane: [Vector; 6],
}

/// What a ship has decided in the latest tick.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Plan {
    pub(super) stop: Stop,
    /// For a follower of a moving leader, its stop in the leader's frame.
    pub(super) formation_stop: Option<Stop>,
    /// Whether it may soon have to break formation: for terrain, or as its leader stops or turns.
    pub(super) is_constrained: bool,
    /// Whether it is a follower that has yet to match its leader's velocity.
    pub(super) is_manoeuvring: bool,
    /// Seconds until it would reach its next goal or waypoint at its present speed.
    pub(super) time_to_goal: f64,
    /// From the ship to where it means to stay, if it does.
    pub(super) destination: Option<Vector>,
    /// Whether it is there, or all but.
    pub(super) is_parked: bool,
    /// Whether it has joined a formation that turns with its leader.
    pub(super) is_in_slot: bool,
    /// Whether it must turn before it can push another way.
    pub(super) is_rocket: bool,
    pub(super) request: Option<Request>,
    /// The key of the ship that it is giving way to.
    pub(super) yields_to: Option<u64>,
}

/// A ship that steers round others, as they see it.
#[derive(Clone, Debug)]
pub(crate) struct Signal {
    pub key: u64,
    pub position: Vector,
    pub radius: f64,
    pub team: u32,
    /// The key of the body that it pursues, and whether it follows that or intercepts it.
    pub target: Option<(u64, bool)>,
    pub plan: Plan,
}

impl Signal {
    fn pursues(&self, other: &Self) -> bool {
        self.target.is_some_and(|(key, _)| key == other.key)
    }

    pub(super) fn follows(&self, other: &Self) -> bool {
        self.target == Some((other.key, true))
    }

    /// Whether the two share the job of keeping apart. A pursuer and its target do not.
    pub(super) fn is_peer_of(&self, other: &Self) -> bool {
        self.can_hit(other) && !self.pursues(other) && !other.pursues(self)
    }

    /// Whether one follows the other, and could hit it.
    pub(super) fn is_escort_with(&self, other: &Self) -> bool {
        self.can_hit(other) && (self.follows(other) || other.follows(self))
    }

    fn can_hit(&self, other: &Self) -> bool {
        self.key != other.key
            && (self.team == 0 || self.team != other.team)
            && !self.is_rigid_with(other)
    }

    /// Whether the two are in one formation that turns as a whole, whose slots keep them apart.
    pub(super) fn is_rigid_with(&self, other: &Self) -> bool {
        let leader = |it: &Self| it.target.filter(|_| it.plan.is_in_slot).map(|(key, _)| key);
        let (ours, theirs) = (leader(self), leader(other));
        ours == Some(other.key) || theirs == Some(self.key) || (ours.is_some() && ours == theirs)
    }

    /// Whether the two keep their stops in the world apart. A formation could not fly close and fast if
    /// it had to, so its ships do so only while they are constrained, or are still forming up.
    pub(super) fn stops_apart_from(&self, other: &Self) -> bool {
        let either = |holds: fn(&Plan) -> bool| holds(&self.plan) || holds(&other.plan);
        if self.is_escort_with(other) {
            either(|plan| plan.is_constrained)
        } else if self.is_in_formation_with(other) {
            either(|plan| plan.is_constrained || plan.is_manoeuvring)
        } else {
            self.is_peer_of(other)
        }
    }

    /// Whether both follow one moving leader. They then keep apart in its frame.
    pub(super) fn is_in_formation_with(&self, other: &Self) -> bool {
        self.can_hit(other)
            && self.target.is_some()
            && self.target == other.target
            && self.plan.formation_stop.is_some()
            && other.plan.formation_stop.is_some()
    }
}

/// The signals of one tick, indexed by where each ship may go.
#[derive(Debug)]
pub(super) struct Traffic {
    pub signals: Vec<Signal>,
    /// The place of each, by its key.
    places: BTreeMap<u64, usize>,
    tree: BoundsTree,
}

impl Traffic {
    pub fn new(signals: Vec<Signal>) -> Self {
        let bounds = |Signal { position, radius, plan, .. }: &Signal| {
            let stops = plan.formation_stop.iter().map(|stop| stop.bounds(*position));
            let lane = plan.request.iter().flat_map(|request| request.lane).map(Bounds::at);
            let all =
                stops.chain(lane).fold(plan.stop.bounds(*position), |all, it| all.merged(&it));
            all.grown((1.0 + UNCERTAINTY) * radius)
        };
        let places = signals.iter().enumerate().map(|(place, it)| (it.key, place)).collect();
        Self { tree: BoundsTree::new(signals.iter().map(bounds)), places, signals }
    }

    pub fn leader_of(&self, ship: &Signal) -> Option<&Signal> {
        let (key, _) = ship.target.filter(|&(_, follows)| follows)?;
        Some(&self.signals[*self.places.get(&key)?])
    }

    /// The ships whose stops or lanes may overlap `bounds`.
    pub fn within(&self, bounds: Bounds) -> impl Iterator<Item = &Signal> {
        self.tree.overlapping(&bounds).map(|index| &self.signals[index])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn along_x(distance: f64) -> Stop {
        Stop::through(&[(0.0, Vector::zeros()), (1.0, Vector::x() * distance)])
    }

    fn revision(old: f64, new: f64) -> Revision {
        Revision { old: along_x(old), new: along_x(new), first_move: Vector::zeros(), dt: 0.0 }
    }

    #[test]
    fn a_ship_may_take_half_of_the_gap_and_no_more() {
        // Two ships at rest need 1.04 m of the 5.04 m between them.
        let intrusion =
            |distance| revision(0.0, distance).intrusion(&along_x(0.0), Vector::x() * 5.04, 1.0);
        assert_eq!([intrusion(1.99), intrusion(-9.0)], [0.0; 2]);
        assert!((intrusion(2.5) - 0.5).abs() < 1e-12);
    }

    #[test]
    fn ships_in_line_may_stop_where_the_one_ahead_now_is() {
        assert_eq!(revision(10.0, 10.2).intrusion(&along_x(10.0), Vector::x() * 3.0, 1.0), 0.0);
    }
}
