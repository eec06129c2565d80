//! The quickest way through the corners ahead, for a rocket that coasts straight while it swings.
//!
//! A leg is up to three burns with a swing before each: ahead, to a peak speed; astern, down to the
//! corner's speed; and across, through the corner. Each swing takes time, and room if the ship is
//! moving, so a sluggish ship may do better to keep one speed, or to stop. Dynamic programming over
//! a ladder of corner speeds finds the best; stopping at every corner is one of its choices.

use std::f64::consts::{FRAC_PI_2, PI};

use super::course::Course;
use crate::control::scales::{LOOKAHEAD, UNCERTAINTY};
use crate::control::situation::Situation;
use crate::control::turning;
use crate::math;
use crate::physics::{Vector, angle_between, shorter_way};

/// How many entries of the tables are worked out in one tick.
const ENTRIES_PER_TICK: usize = 2;
/// The rungs of the ladder of speeds. The first is a stop, and the rest fall from top speed.
const RUNGS: usize = 21;
/// From one rung to the next. The lowest is then a fortieth of top speed.
const RUNG_RATIO: f64 = 0.82;

/// How to fly the present leg, in m/s.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Speeds {
    /// What the burn ahead reaches, if there is one.
    pub peak: Option<f64>,
    /// At the corner; 0 for a stop.
    pub corner: f64,
}

/// For each rung, the least time from a corner that is taken at that speed, in seconds.
type Table = [f64; RUNGS];

/// The tables of the corners ahead. They are worked out a few entries at a time, from the last
/// corner back, so that no one tick is expensive.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Timetable {
    /// By waypoint, furthest first.
    ready: Vec<(usize, Table)>,
    draft: Option<Draft>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Draft {
    /// Each leg, its cut, and the waypoint that ends it. Each is dropped once it has been timed.
    legs: Vec<(Vector, f64, usize)>,
    /// The turn at the end of the last of them, in radians.
    turn: f64,
    tables: Vec<(usize, Table)>,
    /// The table in hand, and how many of its entries are done.
    table: Table,
    done: usize,
}

impl Timetable {
    /// Does one tick's work on the tables from the ship's waypoint on.
    pub fn update(&mut self, course: &Course) {
        if self.draft.is_none() && self.ready.last().is_none_or(|it| it.0 != course.waypoint) {
            let legs: Vec<_> = course.legs_ahead().take(LOOKAHEAD.into()).collect();
            let stop = std::array::from_fn(|rung| if rung == 0 { 0.0 } else { f64::INFINITY });
            let tables = legs.last().map(|leg| (leg.2, stop)).into_iter().collect();
            self.draft = Some(Draft { legs, turn: 0.0, tables, table: stop, done: 0 });
        }
        let Some(draft) = &mut self.draft else { return };
        if !(0..ENTRIES_PER_TICK).all(|_| draft.add_entry(course.now)) {
            self.ready = std::mem::take(&mut draft.tables);
            self.draft = None;
        }
    }

    /// How to fly the present leg, once its table is ready. `must_burn` is for a ship that is off
    /// its course, and needs a burn ahead to correct that.
    pub fn plan(&self, course: &Course, must_burn: bool) -> Option<Speeds> {
        let (_, onward) = self.ready.iter().rfind(|it| it.0 == course.waypoint)?;
        let (now, mut legs) = (course.now, course.legs_ahead());
        let (along, cut, _) = legs.next()?;
        let turn = legs.next().map_or(0.0, |next| angle_between(along, next.0));
        let leg = LegTiming::new(now, angle_between(along, now.nose()), turn, cut);
        let start = now.state.velocity.dot(&course.direction).max(0.0);
        Some(leg.best(start, along.norm(), onward, must_burn).unwrap_or_default().1)
    }
}

impl Draft {
    /// Returns false if there is none left to add.
    fn add_entry(&mut self, now: &Situation) -> bool {
        let (&[.., (incoming, _, corner), (along, cut, _)], Some((_, onward))) =
            (&self.legs[..], self.tables.last())
        else {
            return false;
        };
        let start = ladder(now.ship.max_speed).nth(self.done).unwrap_or(0.0);
        // A stop leaves the nose astern of the last leg, and a corner leaves it along its burn.
        let before = angle_between(incoming, along);
        let nose =
            if start == 0.0 { PI - before } else { FRAC_PI_2.copysign(before) - before / 2.0 };
        let leg = LegTiming::new(now, nose, self.turn, cut);
        let length = along.norm() - start * start * math::sin(before.abs() / 2.0) / leg.push;
        self.table[self.done] =
            leg.best(start, length, onward, false).map_or(f64::INFINITY, |it| it.0);
        self.done = (self.done + 1) % RUNGS;
        if self.done == 0 {
            self.tables.push((corner, self.table));
            self.legs.pop();
            self.turn = before;
        }
        true
    }
}

/// The speed of each rung, in m/s.
fn ladder(top: f64) -> impl Iterator<Item = f64> {
    [0.0].into_iter().chain(std::iter::successors(Some(top), |speed| Some(speed * RUNG_RATIO)))
}

/// How long the nose takes to swing through `angle` by the shorter way, in seconds.
pub(super) fn turn_time(now: &Situation, angle: f64) -> f64 {
    turning::time_to_turn(now, shorter_way(angle).abs().max(1e-9))
}

/// A ship on one leg: its acceleration and top speed, and the seconds that each swing takes.
struct LegTiming {
    push: f64,
    top: f64,
    /// The sine of half of the turn at its end, and the fastest that the corner can be taken.
    sharpness: f64,
    fastest: f64,
    to_ahead: f64,
    to_astern: f64,
    to_corner: f64,
    ahead_to_astern: f64,
    ahead_to_corner: f64,
    astern_to_corner: f64,
}

impl LegTiming {
    /// For a ship that starts with its `nose` at this angle to the leg, which ends in this `turn`.
    fn new(now: &Situation, nose: f64, turn: f64, cut: f64) -> Self {
        let push = (1.0 - UNCERTAINTY) * now.ship.thrust / now.body.mass;
        let sharpness = math::sin(turn.abs() / 2.0);
        let corner = FRAC_PI_2.copysign(turn) + turn / 2.0;
        Self {
            push,
            top: now.ship.max_speed,
            sharpness,
            fastest: (2.0 * push * cut).sqrt() / sharpness,
            to_ahead: turn_time(now, nose),
            to_astern: turn_time(now, PI - nose),
            to_corner: turn_time(now, corner - nose),
            ahead_to_astern: turn_time(now, PI),
            ahead_to_corner: turn_time(now, corner),
            astern_to_corner: turn_time(now, PI - corner),
        }
    }

    /// The least time over `length` and onward from the speed `start`, and how to fly the leg for it.
    fn best(
        &self,
        start: f64,
        length: f64,
        onward: &Table,
        must_burn: bool,
    ) -> Option<(f64, Speeds)> {
        let choices = ladder(self.top)
            .zip(onward)
            .filter(|(end, rest)| *end <= self.fastest && rest.is_finite());
        let timed = choices.filter_map(|(end, rest)| {
            let half_burn = end * self.sharpness / self.push;
            let (time, peak) = self.quickest(start, end, length - end * half_burn, must_burn)?;
            // A stop is surer than a leg at speed.
            let risk = if start == 0.0 && end == 0.0 { 1.0 } else { 1.0 + UNCERTAINTY };
            Some((risk * (time + 2.0 * half_burn) + rest, Speeds { peak, corner: end }))
        });
        timed.min_by(|a, b| a.0.total_cmp(&b.0))
    }

    /// The least time over `length` from the speed `start` to `end`, and the peak speed if that
    /// needs a burn ahead; or nothing, if the swings do not fit.
    fn quickest(
        &self,
        start: f64,
        end: f64,
        length: f64,
        must_burn: bool,
    ) -> Option<(f64, Option<f64>)> {
        // Swinging at `start`, burning to `peak`, cruising while it swings, burning to `end` and
        // swinging again.
        let run = |first: f64, peak: f64, middle: f64, last: f64| {
            let burns = (2.0 * peak * peak - start * start - end * end) / (2.0 * self.push);
            let cruise = (length - start * first - burns - end * last) / peak;
            let time = first + (2.0 * peak - start - end) / self.push + cruise + last;
            (cruise >= middle * (1.0 - 1e-9)).then_some(time)
        };
        let last = if end == 0.0 { 0.0 } else { self.astern_to_corner };
        let remaining = length - start * self.to_ahead - end * last;
        let lost = self.push * self.ahead_to_astern / 2.0;
        let reach = lost * lost + self.push * remaining + (start * start + end * end) / 2.0;
        let peak = (reach.sqrt() - lost).min(self.top);
        let both = (reach > 0.0 && peak > start.max(end))
            .then(|| Some((run(self.to_ahead, peak, self.ahead_to_astern, last)?, Some(peak))));
        let ahead = (end > 0.0 && end >= 0.99 * start)
            .then(|| Some((run(self.to_ahead, end, self.ahead_to_corner, 0.0)?, Some(end))));
        let astern = (start > end && !must_burn)
            .then(|| Some((run(0.0, start, self.to_astern, last)?, None)));
        // Drag leaves a ship between two rungs, and it then counts as on the upper one.
        let neither = (RUNG_RATIO * end < start && start <= 1.01 * end && !must_burn)
            .then(|| (length >= start * self.to_corner).then_some((length / start, None)));
        [both, ahead, astern, neither]
            .into_iter()
            .flatten()
            .flatten()
            .min_by(|a, b| a.0.total_cmp(&b.0))
    }
}
