//! From the survey's candidates to hits on the exact path.

use std::f64::consts::{PI, TAU};
use std::ops::RangeInclusive;

use super::Trajectory;
use super::survey::{CELLS, Candidate, Survey};
use super::trial::{AimProblem, Pass};
use crate::roots::least_between;

/// A closer miss than this is a hit, in metres.
const HIT: f64 = 1e-3;
/// How many times a survey may narrow. Each is about ten times finer than the last.
const DEEPEST: u32 = 3;
/// How many candidates that do not refine at once are looked into. A target that rides along the front
/// gives such candidates without end.
const MOST_EFFORT: u32 = 48;

/// The earliest or latest hit, or else the closest shot; and whether it hits.
pub(super) fn best(problem: &AimProblem) -> (Pass, bool) {
    let low = problem.aim.trajectory == Trajectory::Low;
    // Every angle hits a target that is on the muzzle. Straight up is the one that is always free.
    if (problem.aim.target - problem.aim.muzzle.position).norm() < HIT {
        return (problem.pass(PI / 2.0, &(0.0..=0.0)), true);
    }
    let mut search = Search { problem, hits: Vec::new(), effort_left: MOST_EFFORT };
    let mut survey = Survey::all_round(problem);
    let mut candidates = Vec::new();
    // Leads are followed in order of preference, until none that is left could beat a hit.
    while survey.advance(&mut candidates) {
        if low {
            candidates
                .drain(..)
                .for_each(|candidate| search.follow(&candidate, survey.cell_angle, 0));
            if search.hits.iter().any(|hit| hit.time < survey.time()) {
                break;
            }
        }
    }
    for candidate in candidates.iter().rev() {
        if !search.hits.iter().any(|hit| hit.time > *window_of(candidate, problem).end()) {
            search.follow(candidate, survey.cell_angle, 0);
        }
    }
    let preferred = |a: &Pass, b: &Pass| {
        if low { a.time.total_cmp(&b.time) } else { b.time.total_cmp(&a.time) }
    };
    match search.hits.into_iter().min_by(preferred) {
        Some(hit) => (hit, true),
        None => {
            let closest = closest_shot(problem);
            (closest, closest.miss < HIT)
        }
    }
}

/// The times between which a candidate's hit is looked for.
fn window_of(candidate: &Candidate, problem: &AimProblem) -> RangeInclusive<f64> {
    let slack = 2.0 * candidate.spacing + 2.0 * problem.dt + 0.02 * candidate.time;
    candidate.time - slack..=candidate.time + slack
}

struct Search<'a> {
    problem: &'a AimProblem<'a>,
    hits: Vec<Pass>,
    effort_left: u32,
}

impl Search<'_> {
    /// The miss at which refining stops: for Rapier, a little above f32's noise.
    fn goal(&self) -> f64 {
        if self.problem.predictor.stepper.integrator.is_engine() { 2e-4 } else { 1e-7 }
    }

    fn follow(&mut self, candidate: &Candidate, cell_angle: f64, depth: u32) {
        let window = window_of(candidate, self.problem);
        if let Some(hit) = self.refine(candidate, cell_angle, &window) {
            return self.hits.extend(hit.in_flight.then_some(hit));
        }
        let Some(left) = self.effort_left.checked_sub(1) else { return };
        self.effort_left = left;
        if depth < DEEPEST {
            let until = 1.25 * window.end();
            let mut survey = Survey::around(self.problem, candidate.angle, 1.5 * cell_angle, until);
            let mut candidates = Vec::new();
            while survey.advance(&mut candidates) {}
            candidates.retain(|finer| finer.time > 0.75 * window.start());
            for finer in &candidates {
                self.follow(finer, survey.cell_angle, depth + 1);
            }
        } else {
            // A graze at the very edge of range, where the two arcs are one.
            let (from, to) = (candidate.angle - cell_angle, candidate.angle + cell_angle);
            let angle =
                least_between(from, to, 1e-8, |angle| self.problem.pass(angle, &window).miss);
            let pass = self.problem.pass(angle, &window);
            self.hits.extend((pass.miss < HIT && pass.in_flight).then_some(pass));
        }
    }

    /// The secant method on the signed miss, kept inside a bracket once it has one. It gives up
    /// if it strays from the candidate, or finds the other arc's hit, whose slope has the other sign.
    fn refine(
        &self,
        candidate: &Candidate,
        cell_angle: f64,
        window: &RangeInclusive<f64>,
    ) -> Option<Pass> {
        let (mut angle, [sweep, travel]) = (candidate.angle, candidate.crossing?);
        let is_this_arc = |pass: &Pass| pass.closing.perp(&sweep) * travel.perp(&sweep) > 0.0;
        let mut pass = self.problem.pass(angle, window);
        let expected_slope = pass.closing.perp(&sweep) / pass.closing.norm();
        let (mut slope, mut best) = (expected_slope, pass);
        // The latest angles found on the negative and on the positive side.
        let mut sides: [Option<(f64, Pass)>; 2] = [None; 2];
        for attempt in 0..60 {
            if pass.miss < best.miss {
                best = pass;
            }
            if best.miss < self.goal() {
                break;
            }
            sides[usize::from(pass.side > 0.0)] = Some((angle, pass));
            let mut next = angle - pass.side / slope;
            if let [Some((a, below)), Some((b, above))] = sides {
                if (a - b).abs() < 1e-9 {
                    let gap = above.side - below.side;
                    if best.miss <= gap && gap < self.rounding_gap(&best) {
                        return is_this_arc(&best).then_some(best);
                    }
                    break;
                }
                let is_inside = (next - a) * (next - b) < 0.0;
                if !is_inside || (attempt > 4 && attempt % 2 == 0) {
                    next = (a + b) / 2.0;
                }
            } else if attempt > 8 || slope * expected_slope <= 0.0 {
                break;
            }
            if !(0.0..=cell_angle).contains(&(next - candidate.angle).abs()) {
                break;
            }
            let next_pass = self.problem.pass(next, window);
            // Between very near angles, rounding swamps the slope.
            if (next_pass.side - pass.side).abs() > self.goal() {
                slope = (next_pass.side - pass.side) / (next - angle);
            }
            (angle, pass) = (next, next_pass);
        }
        (best.miss < HIT && is_this_arc(&best)).then_some(best)
    }

    /// The widest gap that f32 can leave between the paths at neighbouring angles, in metres. A
    /// steady velocity rounds the same way in every substep, so a last bit counts many times over.
    fn rounding_gap(&self, pass: &Pass) -> f64 {
        let (problem, stepper) = (self.problem, &self.problem.predictor.stepper);
        if !stepper.integrator.is_engine() {
            return 0.0;
        }
        let extent =
            problem.aim.target_at(pass.time).norm().max(problem.aim.muzzle.position.norm());
        let substeps = (pass.time / problem.dt).ceil() * f64::from(stepper.model.substeps);
        // The cap keeps a path that jumps for any other reason from passing as a hit.
        (f64::from(f32::EPSILON) * extent * substeps).min(2e-4 * extent)
    }
}

/// The shot that comes nearest: the best of an even spread of angles, then refined.
fn closest_shot(problem: &AimProblem) -> Pass {
    let count = 2 * (CELLS + 1);
    let step = TAU / count as f64;
    let spread: Vec<Pass> = (0..count).map(|i| problem.real_pass(i as f64 * step - PI)).collect();
    let is_dip = |&i: &usize| {
        spread[i].miss <= spread[(i + 1) % count].miss.min(spread[(i + count - 1) % count].miss)
    };
    let mut dips: Vec<Pass> = (0..count).filter(is_dip).map(|i| spread[i]).collect();
    dips.sort_by(|a, b| a.miss.total_cmp(&b.miss));
    let refined = dips.iter().take(3).flat_map(|dip| {
        let miss = |angle: f64| problem.real_pass(angle).miss;
        [*dip, problem.real_pass(least_between(dip.angle - step, dip.angle + step, 1e-8, miss))]
    });
    refined.min_by(|a, b| a.miss.total_cmp(&b.miss)).unwrap_or(spread[0])
}
