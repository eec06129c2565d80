//! From a candidate to a hit on the exact path.

use std::ops::RangeInclusive;

use super::cell::{Candidate, window};
use super::problem::Problem;
use super::settings::HIT;
use super::trial::Pass;
use crate::roots::{edge_between, zero_between};

/// Flights with which to get the target between two paths. Far from the origin f32 makes many
/// settings fly alike, and steps that triple cross any such stretch in this many.
const MOST_TO_BRACKET: u32 = 16;
/// Settings closer than this give the same launch in f32, which has seven digits.
const ENGINE_RESOLUTION: f64 = 1e-9;
/// The same in f64.
const MANUAL_RESOLUTION: f64 = 1e-15;
/// How far apart the first three shots are, as a fraction of the reach. That is about the error of
/// a survey's candidate, so the parabola through them is at its best where it is needed.
const FIRST_SPREAD: f64 = 0.02;

/// A shot that is on the target, or as near to it as rounding lets it come.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    pub pass: Pass,
    /// Whether a higher setting passes further to the left, as it does just out of the muzzle.
    /// That reverses once a path has crossed its neighbours, as a lob does on its way down.
    pub is_direct: bool,
}

/// Finds a zero of the signed miss within `reach` of the candidate's setting. It rejects the other
/// arc's hit, whose slope has the other sign. The hit may be one that comes after the landing.
pub(super) fn refine(problem: &Problem, candidate: &Candidate, reach: f64) -> Option<Hit> {
    let window = window(candidate.time, candidate.spacing, problem.dt);
    let mut best = problem.pass(first_setting(problem, candidate, reach, &window), &window);
    let mut near_enough = HIT.max(problem.goal);
    if best.miss >= problem.goal {
        let [mut below, mut above] = bracket(problem, candidate, best, reach, &window);
        best = below.nearer(above);
        let is_engine = problem.predictor.stepper.integrator.is_engine();
        let resolution = if is_engine { ENGINE_RESOLUTION } else { MANUAL_RESOLUTION };
        let ends = [below.setting, above.setting];
        // Once there is nothing more to gain this gives zero, which stops both solvers from flying.
        let mut side_at = |setting: f64| {
            if best.miss < problem.goal || (above.setting - below.setting).abs() < resolution {
                return 0.0;
            }
            let known = [below, above].into_iter().find(|pass| pass.setting == setting);
            let pass = known.unwrap_or_else(|| problem.pass(setting, &window));
            *(if pass.side > 0.0 { &mut above } else { &mut below }) = pass;
            best = pass.nearer(best);
            pass.side
        };
        zero_between(ends[0], ends[1], resolution, &mut side_at);
        // False position can stall on the steps that f32 makes, and bisection cannot.
        edge_between(ends[0], ends[1], |setting| side_at(setting) > 0.0);
        // The target may lie in the gap that rounding leaves between two paths. A wider jump has
        // another cause, such as a different stretch of the path being the nearest.
        let gap = above.side - below.side;
        let along = (above.time - below.time).abs() * below.closing.norm();
        if gap.max(along) < problem.rounding_gap(below.setting, below.time) {
            near_enough = near_enough.max(gap);
        }
    }
    let turn = best.closing.perp(&candidate.sweep);
    (best.miss <= near_enough && turn * candidate.travel.perp(&candidate.sweep) > 0.0)
        .then_some(Hit { pass: best, is_direct: turn > 0.0 })
}

/// Two passes on the negative and the positive side of the target, found by Newton steps of growing
/// length. If one pass reaches the goal first, or there are no such two, it is the nearest twice.
fn bracket(
    problem: &Problem,
    candidate: &Candidate,
    mut pass: Pass,
    reach: f64,
    window: &RangeInclusive<f64>,
) -> [Pass; 2] {
    let slope = pass.closing.perp(&candidate.sweep) / pass.closing.norm();
    let (mut best, mut gain) = (pass, 1.0);
    for _ in 0..MOST_TO_BRACKET {
        let setting = pass.setting - gain * pass.side / slope;
        if best.miss < problem.goal || !(0.0..=reach).contains(&(setting - candidate.setting).abs())
        {
            break;
        }
        let next = problem.pass(setting, window);
        if (next.side > 0.0) != (pass.side > 0.0) {
            return if next.side > 0.0 { [pass, next] } else { [next, pass] };
        }
        (pass, best, gain) = (next, next.nearer(best), 3.0 * gain);
    }
    [best; 2]
}

/// The setting to fly first. A parabola through the misses of three shots that are flown together
/// nearly always points to a hit, where the root finder would take four flights.
fn first_setting(
    problem: &Problem,
    candidate: &Candidate,
    reach: f64,
    window: &RangeInclusive<f64>,
) -> f64 {
    let (setting, apart) = (candidate.setting, FIRST_SPREAD * reach);
    let sides = problem.sides_together([setting - apart, setting, setting + apart], window);
    let step = sides.map(|[below, middle, above]| {
        let slope = (above - below) / (2.0 * apart);
        let curve = (above - 2.0 * middle + below) / (2.0 * apart * apart);
        -2.0 * middle / (slope + (slope * slope - 4.0 * curve * middle).sqrt().copysign(slope))
    });
    setting + step.filter(|step| step.abs() < reach / 2.0).unwrap_or(0.0)
}
