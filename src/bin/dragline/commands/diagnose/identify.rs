//! Which scheme, at which tick rate, gives every row of a trace to its last decimal.

use dragline::Integrator;

use super::grid::Grid;
use super::subject::{Budget, Law, Pace, Point, Scheme, Subject, distance};
use super::trace::Row;

/// Every count of ticks to a row is tried up to this. Past it, the size of the error gives the count.
const TRIED_IN_TURN: u64 = 16;
/// How many ticks are flown to gauge a scheme's error.
const GAUGED_TICKS: u64 = 4000;
/// The most ticks to a row that are looked for.
const MOST_TICKS_TO_A_ROW: f64 = 20_000.0;
/// Any times with three decimals lie on a grid of 1,000 Hz. An uneven grid past this rate is most
/// likely that accident, so no faster rate is tried on it.
const ACCIDENTAL_RATE: f64 = 500.0;
/// How far the reference may be from a closed form, as a share of the path's size.
const REFERENCE_ERROR: f64 = 1e-10;

/// What it takes, beyond the file's decimals, to explain the difference from a scheme.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Allowance {
    DoubleRounding,
    ReferenceError,
    SingleRounding,
}

#[derive(Clone, Copy)]
pub struct Match<'a> {
    pub scheme: Scheme<'a>,
    pub allowance: Allowance,
    /// The largest distance from a row, in metres.
    pub max_error: f64,
    rms_error: f64,
}

pub struct Search<'a> {
    /// In flight.
    pub rows: &'a [Row],
    pub grids: &'a [Grid],
    pub integrators: &'a [Integrator],
    pub is_single_precision: Option<bool>,
    /// Fitted values are off by what the file's rounding makes of them, and so is their path.
    pub is_fitted: bool,
    pub budget: &'a Budget,
}

impl<'a> Search<'a> {
    /// Every scheme that the trace cannot be told from, the likeliest first.
    pub fn run(&self, subject: &Subject) -> Vec<Match<'a>> {
        let mut found: Vec<Match> = Vec::new();
        for (index, law) in subject.laws().into_iter().enumerate() {
            // No mistake is looked for in a trace that the scenario's own law explains.
            if index == 1 && found.iter().any(|one| one.allowance < Allowance::SingleRounding) {
                break;
            }
            for grid in self.grids {
                found.extend(self.on_grid(subject, grid, law));
            }
            if !self.grids.iter().any(|grid| grid.is_even) || found.is_empty() {
                let schemes = self.integrators.iter().map(|&integrator| Scheme {
                    integrator,
                    pace: Pace::PerRow,
                    law,
                });
                found.extend(schemes.filter_map(|scheme| self.attempt(subject, scheme)));
            }
        }
        self.ranked(subject, found)
    }

    fn on_grid(&self, subject: &Subject, grid: &'a Grid, law: Law) -> Vec<Match<'a>> {
        let scheme =
            |integrator, multiple| Scheme { integrator, pace: Pace::Fixed { grid, multiple }, law };
        let mut found: Vec<Match> = Vec::new();
        let mut tried = Vec::new();
        let mut try_once = |found: &mut Vec<_>, integrator, multiple| {
            // Once the truth fits, so does every faster rate of a scheme that fits.
            let has = |wanted| found.iter().any(|one: &Match| one.scheme.integrator == wanted);
            let is_settled = has(Integrator::Reference) && has(integrator);
            if !is_settled && !tried.contains(&(integrator, multiple)) {
                tried.push((integrator, multiple));
                found.extend(self.attempt(subject, scheme(integrator, multiple)));
            }
        };
        let is_accidental = !grid.is_even && grid.tick_rate(1) >= ACCIDENTAL_RATE;
        let most = if is_accidental { 1 } else { TRIED_IN_TURN };
        for multiple in (1..=most).chain(own_multiple(subject, grid)) {
            self.integrators.iter().for_each(|&one| try_once(&mut found, one, multiple));
        }
        if !is_accidental && !found.iter().any(Match::is_truth) {
            let own = scheme(Integrator::Reference, own_multiple(subject, grid).unwrap_or(1));
            let truth: Vec<Point> = self.opening(subject, own, TRIED_IN_TURN);
            for &integrator in self.integrators.iter().filter(|&&one| one != Integrator::Reference)
            {
                let fly = |multiple| self.opening(subject, scheme(integrator, multiple), multiple);
                let Some(guess) = self.multiple_from_error(&truth, fly) else { continue };
                let near = guess.saturating_sub(3).max(1)..=guess + 3;
                near.for_each(|multiple| try_once(&mut found, integrator, multiple));
            }
        }
        found
    }

    /// A scheme's path through the rows that `multiple` ticks a step reach in a short flight.
    fn opening(&self, subject: &Subject, scheme: Scheme, multiple: u64) -> Vec<Point> {
        let Pace::Fixed { grid, .. } = scheme.pace else { return Vec::new() };
        let count = grid.steps.partition_point(|&steps| steps <= GAUGED_TICKS / multiple);
        subject
            .path(scheme, self.rows, self.budget)
            .take(count.max(2))
            .map(|(point, _)| point)
            .collect()
    }

    /// A scheme's error keeps its shape, and shrinks as a power of the tick rate. If the trace's
    /// error has that shape, its size says how many ticks there are to a step.
    fn multiple_from_error(&self, truth: &[Point], fly: impl Fn(u64) -> Vec<Point>) -> Option<u64> {
        let errors = |path: &[Point]| -> Vec<f64> {
            path.iter()
                .zip(truth)
                .flat_map(|(at, truth)| [at[0] - truth[0], at[1] - truth[1]])
                .collect()
        };
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let positions: Vec<Point> =
            self.rows.iter().take(truth.len()).map(|row| row.position).collect();
        let theirs = errors(&positions);
        let [coarse, mut ours] =
            [TRIED_IN_TURN / 2, TRIED_IN_TURN].map(|multiple| errors(&fly(multiple)));
        let order = (dot(&coarse, &ours) / dot(&ours, &ours)).log2().round();
        let mut multiple = TRIED_IN_TURN;
        for _ in 0..3 {
            let theirs = &theirs[..ours.len()];
            let share = dot(theirs, &ours) / dot(&ours, &ours);
            let is_alike = share * dot(theirs, &ours) > 0.5 * dot(theirs, theirs);
            let better = (multiple as f64 * share.powf(-1.0 / order)).round();
            if !(order >= 1.0 && is_alike && (1.0..=MOST_TICKS_TO_A_ROW).contains(&better)) {
                return (multiple > TRIED_IN_TURN).then_some(multiple);
            } else if better as u64 == multiple || better as u64 <= TRIED_IN_TURN {
                break;
            }
            multiple = better as u64;
            ours = errors(&fly(multiple));
        }
        Some(multiple)
    }

    /// Flies a scheme until a row is further from it than rounding can explain.
    pub fn attempt(&self, subject: &Subject, scheme: Scheme<'a>) -> Option<Match<'a>> {
        let mut found =
            Match { scheme, allowance: Allowance::DoubleRounding, max_error: 0.0, rms_error: 0.0 };
        let (mut reach, mut count, mut worst_excess) = (0.0f64, 0, 0.0f64);
        let margin = if self.is_fitted { 2.0 } else { 1.0 };
        for (row, (point, ticks)) in
            self.rows.iter().zip(subject.path(scheme, self.rows, self.budget))
        {
            reach = reach.max(distance(point, [0.0; 2]));
            let beyond = |axis: usize| {
                (row.position[axis] - point[axis]).abs() - margin * row.rounding[axis]
            };
            let (excess, ticks) = (beyond(0).max(beyond(1)), ticks as f64);
            // A steady step rounds the same way each time, so roundings add up rather than cancel.
            let allowance = if excess <= f64::EPSILON * reach * (64.0 + ticks) {
                Allowance::DoubleRounding
            } else if scheme.integrator == Integrator::Reference
                && excess <= REFERENCE_ERROR * reach
            {
                Allowance::ReferenceError
            } else if self.is_single_precision != Some(false)
                && excess <= f64::from(f32::EPSILON) * reach * (4.0 + ticks / 2.0)
            {
                Allowance::SingleRounding
            } else {
                return None;
            };
            let error = distance(row.position, point);
            found.allowance = found.allowance.max(allowance);
            found.max_error = found.max_error.max(error);
            found.rms_error = found.rms_error.hypot(error / (self.rows.len() as f64).sqrt());
            (count, worst_excess) = (count + 1, worst_excess.max(excess));
        }
        let is_whole = count == self.rows.len();
        let is_sure = || {
            found.allowance < Allowance::SingleRounding
                || self.is_single_precision == Some(true)
                || self.explains_most(subject, worst_excess)
        };
        (is_whole && is_sure()).then_some(found)
    }

    /// With no sign of `f32` in the file, a near miss may as well be some other accurate scheme.
    /// It counts only if it is small beside the trace's own distance from the truth.
    fn explains_most(&self, subject: &Subject, unexplained: f64) -> bool {
        let (integrator, law) = (Integrator::Reference, subject.laws()[0]);
        let pace =
            self.grids.first().map_or(Pace::PerRow, |grid| Pace::Fixed { grid, multiple: 1 });
        let truth = subject.path(Scheme { integrator, pace, law }, self.rows, self.budget);
        self.rows.iter().zip(truth).any(|(row, (point, _))| {
            distance(row.position, point) - distance(row.rounding, [0.0; 2]) > 20.0 * unexplained
        })
    }

    /// Keeps the matches that fit best, and puts the likeliest first.
    pub fn ranked(&self, subject: &Subject, found: Vec<Match<'a>>) -> Vec<Match<'a>> {
        let least = found.iter().map(|one| one.allowance).min();
        let (mut found, looser): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|one| Some(one.allowance) == least);
        let closest =
            |found: &[Match]| found.iter().map(|one| one.rms_error).fold(f64::MAX, f64::min);
        if least == Some(Allowance::SingleRounding) {
            // That allowance is for the worst case, so it lets in schemes that fit far less well.
            let limit = 3.0 * closest(&found);
            found.retain(|one| one.rms_error <= limit);
        }
        // A loop that steps by its frame time is likelier than one that logs ticks far apart.
        let gaps = self.rows.windows(2).map(|pair| pair[1].time - pair[0].time);
        let frame_rate = 4.0 / gaps.fold(f64::MAX, f64::min);
        let simplicity = |one: &Match| {
            let integrator = one.scheme.integrator;
            let kind = u8::from(one.is_truth()) + 2 * u8::from(integrator.is_engine());
            (one.scheme.tick_rate().unwrap_or(frame_rate), kind)
        };
        found.sort_by(|a, b| {
            simplicity(a).partial_cmp(&simplicity(b)).unwrap_or(std::cmp::Ordering::Equal)
        });
        // Where the truth fits, any fast enough scheme does, and a closer fit is luck.
        let rivals = match found.iter().any(Match::is_truth) {
            true => found.partition_point(|one| simplicity(one) == simplicity(&found[0])),
            false => found.len(),
        };
        let tie = 1.05 * closest(&found[..rivals]) + 1e-12;
        let tied = (0..rivals).filter(|&index| found[index].rms_error <= tie);
        let first =
            tied.min_by_key(|&index| found[index].scheme.tick_rate() != Some(subject.tick_rate()));
        first.into_iter().for_each(|index| found[..=index].rotate_right(1));
        // A scheme that fits as closely, but for f32 tipping a last digit, is a rival too.
        let limit = 1.2 * closest(&found);
        found.extend(looser.into_iter().filter(|one| one.rms_error <= limit));
        found
    }
}

impl Match<'_> {
    pub fn is_truth(&self) -> bool {
        self.scheme.integrator == Integrator::Reference
    }
}

/// How many of the scenario's own ticks make a step, if a whole number do.
pub fn own_multiple(subject: &Subject, grid: &Grid) -> Option<u64> {
    let multiple = (subject.tick_rate() / grid.tick_rate(1)).round().max(1.0) as u64;
    (grid.tick_rate(multiple) == subject.tick_rate()).then_some(multiple)
}
