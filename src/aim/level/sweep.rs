//! The search over one unknown among obstacles, where a path jumps as it starts to clip a corner.
//!
//! So no interval can be ruled out until it is very narrow. The likeliest go first: those whose two
//! paths go round the target, or pass it closely for how far apart they are. The sweep ends when
//! only unlikely ones are left, or when its flights run out.

use std::f64::consts::{PI, TAU};

use super::gun::{Fidelity, Gun};
use super::trial::Trial;
use crate::aim::descent::Probe;
use crate::aim::forecaster::ShotForecaster;
use crate::aim::problem::{Problem, Unknown};
use crate::aim::search::Intervals;
use crate::aim::settings::Trajectory;
use crate::error::Result;
use crate::physics::shorter_way;

/// The first trials of a sweep: over a whole turn, one every 15°.
const SEEDS: u32 = 24;
/// An interval counts as smooth if its paths part by less than this many times what two straight
/// lines would. A glancing bounce off something round reaches that.
const STEEPEST: f64 = 20.0;
/// In radians. A smooth crossing is located to f32's last bit.
const NARROWEST: f64 = 1e-7;
/// How many times likelier an interval is to hide a hit than any other of its width: if its paths
/// go round the target, or if one would hit but for something in the way.
/// Both were tuned for the fewest flights over the tests' random levels.
const ENCLOSING_ODDS: f64 = 300.0;
const BLOCKED_ODDS: f64 = 30.0;
/// The odds for paths that pass close are this times their closeness squared. The formula and the
/// figure were fitted to 2,400 of those levels, the benchmark's among them, and checked on 600 more.
const CLOSE_ODDS: f64 = 0.4;
/// An interval is dropped if its width in radians, times its odds, is less than this. A lower
/// figure finds a few more narrow openings, and takes longer to find that there is none.
const LEAST_PRIORITY: f64 = 0.08;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Sweep {
    unknown: Unknown,
    pub bounces: u32,
    pub fidelity: Fidelity,
    /// The settings that are yet to be tried first, in reverse order.
    seeds: Vec<f64>,
    flown: Vec<Trial>,
    /// Those between the seeds, once all are flown.
    intervals: Option<Intervals<Trial>>,
    /// How many more intervals may be split.
    splits_left: u32,
}

impl Sweep {
    /// Over angles, it starts from `first` and works outwards. Over speeds, it starts slowest.
    pub fn new(
        unknown: Unknown,
        first: f64,
        bounces: u32,
        fidelity: Fidelity,
        splits: u32,
    ) -> Self {
        let unknown = match unknown {
            Unknown::Angle { speed, range: [least, most] } if most - least >= TAU => {
                Unknown::Angle { speed, range: [first - PI, first + PI] }
            }
            limited => limited,
        };
        let mut seeds: Vec<f64> = unknown.spread(SEEDS).collect();
        seeds.dedup();
        if let Unknown::Angle { .. } = unknown {
            seeds.sort_by(|a, b| {
                shorter_way(a - first).abs().total_cmp(&shorter_way(b - first).abs())
            });
        }
        seeds.reverse();
        let (flown, intervals) = (Vec::new(), None);
        Self { unknown, bounces, fidelity, seeds, flown, intervals, splits_left: splits }
    }

    /// Flies the next trial, if any is left. One that hits is taken to be a false hit, since the
    /// sweep goes on only if it is.
    pub fn step<L: ShotForecaster>(&mut self, gun: &mut Gun<L>) -> Result<Option<Probe>> {
        let problem = Problem { unknown: self.unknown, ..gun.problem };
        let (bounces, fidelity) = (self.bounces, self.fidelity);
        let mut fly = |setting: f64, is_doubted: bool| {
            let (shot, how) =
                (problem.shot(setting), if is_doubted { Fidelity::Exact } else { fidelity });
            let trial = gun.trial(shot, setting, bounces, how)?;
            let probe = trial.probe(&problem, shot);
            let is_doubted = (is_doubted || trial.hits) && fidelity != Fidelity::Free;
            let mut trial = if trial.hits { trial.blocked() } else { trial };
            trial.is_doubted = is_doubted;
            Ok((probe, trial))
        };
        if let Some(seed) = self.seeds.pop() {
            let (probe, trial) = fly(seed, false)?;
            self.flown.push(trial);
            return Ok(Some(probe));
        }
        let priority = |ends: [&Trial; 2]| priority(&problem, ends);
        let intervals = self.intervals.get_or_insert_with(|| {
            self.flown.sort_by(|a, b| a.pass.setting.total_cmp(&b.pass.setting));
            Intervals::between(std::mem::take(&mut self.flown), priority)
        });
        let Some(ends) = intervals.pop().filter(|_| self.splits_left > 0) else { return Ok(None) };
        self.splits_left -= 1;
        let is_doubted = ends.iter().any(|end| end.is_doubted);
        let (probe, trial) = fly(setting_between([&ends[0], &ends[1]]), is_doubted)?;
        intervals.split(&ends, trial, priority);
        Ok(Some(probe))
    }
}

fn priority(problem: &Problem, [a, b]: [&Trial; 2]) -> f64 {
    let (width, spread) = (b.pass.setting - a.pass.setting, a.spread(b));
    let length = a.length.max(b.length);
    let is_smooth = spread < STEEPEST * width * length;
    let (encloses, is_blocked) = (a.encloses_with(b), a.is_blocked || b.is_blocked);
    if encloses && is_smooth && !is_blocked && width > NARROWEST {
        // Such an interval is sure to hold a hit, so the one that was asked for goes first.
        let time = a.pass.time.min(b.pass.time);
        let lateness = match problem.aim.trajectory {
            _ if !problem.is_by_angle() => a.pass.setting,
            Trajectory::Low => time,
            Trajectory::High => 1.0 / (1.0 + time),
        };
        return f64::MAX / (1.0 + lateness);
    }
    let odds = if is_blocked {
        // A shot that hits off the centre may yet get past.
        BLOCKED_ODDS
    } else {
        // To hit, a path must go from one of the two to the target, and on to the other.
        let detour = a.pass.miss + b.pass.miss - 2.0 * problem.aim.tolerance();
        // A shot that bounces near the target can hit it over a wider range of rebound angles, so
        // closeness is divided by the distance from the bounce to the target.
        let distance = a.nearest_bounce().min(b.nearest_bounce());
        let closeness = spread * length / (detour * distance).max(f64::MIN_POSITIVE);
        1.0 + (CLOSE_ODDS * closeness * closeness).min(ENCLOSING_ODDS)
            + if encloses { ENCLOSING_ODDS } else { 0.0 }
    };
    if width * odds < LEAST_PRIORITY { 0.0 } else { width * odds }
}

/// Where to split an interval: by false position if the target is between its paths.
fn setting_between([a, b]: [&Trial; 2]) -> f64 {
    let (low, high) = (a.pass, b.pass);
    let straddles = a.bounces == b.bounces && low.side * high.side < 0.0 && a.encloses_with(b);
    // False position keeps off the ends, since it would creep up on a jump.
    let fraction = match straddles && !a.is_blocked && !b.is_blocked {
        true => (low.side / (low.side - high.side)).clamp(0.2, 0.8),
        false => 0.5,
    };
    low.setting + fraction * (high.setting - low.setting)
}
