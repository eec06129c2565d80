//! The search among obstacles, where a path jumps as it starts to clip a corner.
//!
//! So no interval can be ruled out until it is very narrow. The likeliest go first: those whose two
//! paths go round the target, or pass it closely for how far apart they are. The rest are split in
//! order of width, until the flights run out.

use super::gun::Gun;
use super::trial::Trial;
use crate::aim::forecaster::ShotForecaster;
use crate::aim::problem::Unknown;
use crate::aim::search::{self, Family};
use crate::aim::solution::LevelSolution;
use crate::error::Result;

/// The most flights in one search, for each leg that a path may have, up to [`MOST_LEGS`].
const FLIGHTS_PER_LEG: u32 = 300;
const MOST_LEGS: u32 = 4;
/// An interval counts as smooth if its paths part by less than this many times what two straight
/// lines would. A glancing bounce off something round reaches that.
const STEEPEST: f64 = 20.0;
/// In radians. A jump is located to a sixtieth of a degree, and a smooth crossing to f32's last bit.
const NARROWEST_JUMP: f64 = 3e-4;
const NARROWEST: f64 = 1e-7;
/// How many times likelier an interval is to hide a hit than any other of its width: if its paths
/// pass close, if they go round the target, or if one would hit but for something in the way. Tuned
/// for the fewest flights over random levels; a third or three times as much does nearly as well.
const CLOSE_ODDS: f64 = 100.0;
const ENCLOSING_ODDS: f64 = 300.0;
const BLOCKED_ODDS: f64 = 30.0;
/// A hit is brought to within this fraction of the target's radius, if so many flights can do it.
const CENTRED: f64 = 0.05;
const CENTRING_FLIGHTS: usize = 4;

struct Bank<'a, 'b, L: ShotForecaster> {
    gun: &'a mut Gun<'b, L>,
    flights_left: u32,
    /// Whether estimates have proved wrong, so that trials need forecasts.
    needs_forecasts: bool,
    found: Option<LevelSolution<L::Thing>>,
}

/// Tries the settings of `seeds` in order, and then the intervals between them.
pub(super) fn search<L: ShotForecaster>(
    gun: &mut Gun<L>,
    unknown: Unknown,
    seeds: impl Iterator<Item = f64>,
) -> Result<Option<LevelSolution<L::Thing>>> {
    gun.problem.unknown = unknown;
    let flights_left = FLIGHTS_PER_LEG * gun.bounces.saturating_add(1).min(MOST_LEGS);
    let mut bank = Bank { gun, flights_left, needs_forecasts: false, found: None };
    let trials = seeds.map_while(|seed| bank.found.is_none().then(|| bank.try_shot(seed)));
    let mut trials = trials.collect::<Result<Vec<_>>>()?;
    trials.sort_by(|a, b| a.pass.setting.total_cmp(&b.pass.setting));
    search::search(&mut bank, trials)?;
    Ok(bank.found)
}

impl<L: ShotForecaster> Family for Bank<'_, '_, L> {
    type Shot = Trial;

    fn priority(&self, [a, b]: [&Trial; 2]) -> f64 {
        let (width, spread) = (b.pass.setting - a.pass.setting, a.spread(b));
        let is_smooth = spread < STEEPEST * width * a.length.max(b.length);
        let (encloses, is_blocked) = (a.encloses_with(b), a.is_blocked || b.is_blocked);
        if encloses && is_smooth && !is_blocked && width > NARROWEST {
            return f64::MAX / (1.0 + a.pass.miss.min(b.pass.miss));
        }
        if width < NARROWEST_JUMP {
            return 0.0;
        }
        if is_blocked {
            // A shot that hits off the centre may yet get past.
            return width * BLOCKED_ODDS;
        }
        // To hit, a path must go from one of the two to the target, and on to the other.
        let detour = a.pass.miss + b.pass.miss - 2.0 * self.gun.problem.aim.tolerance();
        let closeness = (spread / detour.max(f64::MIN_POSITIVE)).min(1.0);
        let enclosing = if encloses { ENCLOSING_ODDS } else { 0.0 };
        width * (1.0 + CLOSE_ODDS * closeness * closeness + enclosing)
    }

    fn split(&mut self, [a, b]: [&Trial; 2]) -> Result<Option<Trial>> {
        let (low, high) = (a.pass, b.pass);
        let straddles = a.bounces == b.bounces && low.side * high.side < 0.0 && a.encloses_with(b);
        // False position keeps off the ends, since it would creep up on a jump.
        let fraction = match straddles && !a.is_blocked && !b.is_blocked {
            true => (low.side / (low.side - high.side)).clamp(0.2, 0.8),
            false => 0.5,
        };
        self.try_shot(low.setting + fraction * (high.setting - low.setting)).map(Some)
    }

    fn is_finished(&self) -> bool {
        self.found.is_some() || self.flights_left == 0
    }
}

impl<L: ShotForecaster> Bank<'_, '_, L> {
    /// Flies a trial. If it hits, the best shot near it is confirmed by a forecast.
    fn try_shot(&mut self, setting: f64) -> Result<Trial> {
        self.flights_left = self.flights_left.saturating_sub(1);
        let trial = self.gun.trial(setting, self.needs_forecasts)?;
        if !trial.hits {
            return Ok(trial);
        }
        let best = self.centre(trial.clone())?.pass;
        let shot = self.gun.fire(best.setting, best.time, self.gun.bounces)?;
        self.found = Some(shot).filter(|shot| shot.solution.hits);
        // If the search goes on, then something moves, which estimates do not see.
        self.needs_forecasts = true;
        Ok(trial.blocked())
    }

    /// From a trial that hits, to a nearby one that hits better, by the secant method.
    fn centre(&mut self, mut best: Trial) -> Result<Trial> {
        // A radian moves a shot by about the length of its flight, and each bounce mirrors it.
        let mirror = if best.bounces.is_multiple_of(2) { 1.0 } else { -1.0 };
        let mut slope = mirror * best.pass.closing.norm() * best.pass.time;
        for _ in 0..CENTRING_FLIGHTS {
            let (here, tolerance) = (best.pass, self.gun.problem.aim.tolerance());
            let step = -here.side / slope;
            if here.miss <= CENTRED * tolerance || !(NARROWEST..1.0).contains(&step.abs()) {
                break;
            }
            let next = self.gun.trial(here.setting + step, self.needs_forecasts)?;
            slope = (next.pass.side - here.side) / step;
            if next.is_blocked {
                break;
            }
            if next.hits && next.pass.miss < here.miss && next.bounces == best.bounces {
                best = next;
            }
        }
        Ok(best)
    }
}
