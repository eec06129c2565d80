//! The quickest way through the corners ahead, for a rocket that coasts straight while it swings.
//!
//! A leg is up to three burns with a swing before each: ahead, to a peak speed; astern, down to the
//! corner's speed; and across, through the corner. Each swing takes time, and room if the ship is
//! moving, so a sluggish ship may do better to keep one speed, or to stop. Dynamic programming over
//! a ladder of corner speeds finds the best; stopping at every corner is one of its choices.

use std::f64::consts::{FRAC_PI_2, PI};

use super::course::Course;
use crate::control::situation::Situation;
use crate::control::turning;
use crate::math;
use crate::physics::{Vector, angle_between, shorter_way};

/// How many corners ahead the plan takes the ship to stop. Those further on seldom matter.
const HORIZON: usize = 8;
/// The rungs of the ladder of speeds. The first is a stop, and the rest fall from top speed.
const RUNGS: usize = 21;
/// From one rung to the next. The lowest is then a fortieth of top speed.
const RUNG_RATIO: f64 = 0.82;
/// The fraction of its thrust that the ship plans with. The rest makes up for a late swing.
pub(super) const THRUST_FRACTION: f64 = 0.96;
/// A leg at speed counts this much longer than it is, since a stop is the surer of the two.
const RISK: f64 = 1.03;

/// How to fly the present leg, in m/s.
#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Speeds {
    /// What the burn ahead reaches, if there is one.
    pub peak: Option<f64>,
    /// At the corner; 0 for a stop.
    pub corner: f64,
}

/// `must_burn` is for a ship that is off its course, and needs a burn ahead to correct that.
pub(super) fn plan(course: &Course, must_burn: bool) -> Speeds {
    let now = course.now;
    let (push, top) = (THRUST_FRACTION * now.ship.thrust / now.body.mass, now.ship.max_speed);
    let mut ladder = [0.0; RUNGS];
    for rung in 1..RUNGS {
        ladder[rung] = if rung == 1 { top } else { ladder[rung - 1] * RUNG_RATIO };
    }
    let legs: Vec<(Vector, f64)> = course.legs_ahead().take(HORIZON).collect();
    let turn_after = |index: usize| Some(angle_between(legs[index].0, legs.get(index + 1)?.0));

    // The least time from the end of the leg in hand, at each speed.
    let mut onward = [f64::INFINITY; RUNGS];
    onward[0] = 0.0;
    for (index, &(along, cut)) in legs.iter().enumerate().rev() {
        let turn = turn_after(index).unwrap_or(0.0);
        let sharpness = math::sin(turn.abs() / 2.0);
        let fastest = (2.0 * push * cut).sqrt() / sharpness;
        let leg_from = |nose: f64| LegTiming::new(now, push, nose, turn);
        let best = |leg: &LegTiming, start: f64, length: f64, must_burn: bool| {
            let choices = ladder.iter().zip(onward).filter(|(end, _)| **end <= fastest);
            let timed = choices.filter(|(_, rest)| rest.is_finite()).filter_map(|(&end, rest)| {
                let half_burn = end * sharpness / push;
                let (time, peak) = leg.quickest(start, end, length - end * half_burn, must_burn)?;
                let risk = if start == 0.0 && end == 0.0 { 1.0 } else { RISK };
                Some((risk * (time + 2.0 * half_burn) + rest, Speeds { peak, corner: end }))
            });
            timed.min_by(|a, b| a.0.total_cmp(&b.0))
        };
        if index == 0 {
            let start = now.state.velocity.dot(&course.direction).max(0.0);
            let leg = leg_from(angle_between(along, now.nose()));
            return best(&leg, start, along.norm(), must_burn).unwrap_or_default().1;
        }
        // A stop leaves the nose astern of the last leg, and a corner leaves it along its burn.
        let before = angle_between(legs[index - 1].0, along);
        let after_stop = leg_from(PI - before);
        let after_corner = leg_from(FRAC_PI_2.copysign(before) - before / 2.0);
        let lead = math::sin(before.abs() / 2.0) / push;
        onward = ladder.map(|start| {
            let leg = if start == 0.0 { &after_stop } else { &after_corner };
            let length = along.norm() - start * start * lead;
            best(leg, start, length, false).map_or(f64::INFINITY, |(time, _)| time)
        });
    }
    Speeds::default()
}

/// How long the nose takes to swing through `angle` by the shorter way, in seconds.
pub(super) fn turn_time(now: &Situation, angle: f64) -> f64 {
    turning::time_to_turn(now, shorter_way(angle).abs().max(1e-9))
}

/// A ship on one leg: its acceleration and top speed, and the seconds that each swing takes.
struct LegTiming {
    push: f64,
    top: f64,
    to_ahead: f64,
    to_astern: f64,
    to_corner: f64,
    ahead_to_astern: f64,
    ahead_to_corner: f64,
    astern_to_corner: f64,
}

impl LegTiming {
    /// For a ship that starts with its `nose` at this angle to the leg, which ends in this `turn`.
    fn new(now: &Situation, push: f64, nose: f64, turn: f64) -> Self {
        let corner = FRAC_PI_2.copysign(turn) + turn / 2.0;
        Self {
            push,
            top: now.ship.max_speed,
            to_ahead: turn_time(now, nose),
            to_astern: turn_time(now, PI - nose),
            to_corner: turn_time(now, corner - nose),
            ahead_to_astern: turn_time(now, PI),
            ahead_to_corner: turn_time(now, corner),
            astern_to_corner: turn_time(now, PI - corner),
        }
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
