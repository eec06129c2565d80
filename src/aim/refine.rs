//! From a candidate to a hit on the exact path.

use std::ops::RangeInclusive;

use super::cell::Candidate;
use super::problem::AimProblem;
use super::settings::HIT;
use super::trial::Pass;

/// Flights with which to get the target between two paths. Far from the origin f32 makes many
/// settings fly alike, and steps that triple cross any such stretch in this many.
const MOST_TO_BRACKET: u32 = 16;
/// Flights in all: every second one halves the bracket, and 30 halvings take a cell to its last bit.
const MOST_FLIGHTS: u32 = MOST_TO_BRACKET + 64;
/// Settings closer than this give the same launch in f32, which has seven digits.
const ENGINE_RESOLUTION: f64 = 1e-9;
/// The same in f64.
const MANUAL_RESOLUTION: f64 = 1e-15;
/// How far apart the first three shots are, as a share of the reach. That is about how far out a
/// survey's candidate is, so the parabola through them is at its best where it is needed.
const ABREAST: f64 = 0.02;

/// How the shots near a hit pass the target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Crossing {
    /// A higher setting passes further to the left, as every shot does just out of the muzzle.
    Direct,
    /// Further to the right: the path has crossed its neighbours, as a lob does on its way down.
    Reversed,
    /// They all pass on one side, as at the very edge of range.
    Graze,
}

/// A shot that is on the target, or as near to it as rounding lets it come.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    pub pass: Pass,
    pub crossing: Crossing,
}

/// The secant method on the signed miss, kept inside a bracket once it has one. It gives up if it
/// strays more than `reach` from the candidate, or finds the other arc's hit, whose slope has the
/// other sign. The hit may be one that comes after the landing.
pub(super) fn refine(problem: &AimProblem, candidate: &Candidate, reach: f64) -> Option<Hit> {
    let ([sweep, travel], window) = (candidate.crossing?, candidate.window(problem.dt));
    let resolution = if problem.is_engine() { ENGINE_RESOLUTION } else { MANUAL_RESOLUTION };
    let rounding = || problem.rounding_gap(candidate.setting, *window.end());
    let (mut pass, measured_slope) = first_pass(problem, candidate, reach, &window);
    let expected_slope = pass.closing.perp(&sweep) / pass.closing.norm();
    let mut slope = measured_slope.unwrap_or(expected_slope);
    let (mut best, mut near_enough) = (pass, HIT.max(problem.goal));
    // The latest passes on the negative and on the positive side.
    let mut sides: [Option<Pass>; 2] = [None; 2];
    let mut stride = 1.0;
    for flight in 0..MOST_FLIGHTS {
        if best.miss < problem.goal {
            break;
        }
        sides[usize::from(pass.side > 0.0)] = Some(pass);
        let mut next = pass.setting - pass.side / slope;
        if let [Some(below), Some(above)] = sides {
            let (a, b) = (below.setting, above.setting);
            if (a - b).abs() < resolution {
                near_enough = near_enough.max(rounding_miss(problem, &below, &above));
                break;
            }
            // The secant is given a few flights; after that, every second one is a sure halving.
            let is_inside = (next - a) * (next - b) < 0.0;
            if !is_inside || (flight > 4 && flight % 2 == 0) {
                next = (a + b) / 2.0;
            }
        } else if flight > MOST_TO_BRACKET || slope * expected_slope <= 0.0 {
            break;
        } else {
            next += (stride - 1.0) * (next - pass.setting);
        }
        if !(0.0..=reach).contains(&(next - candidate.setting).abs()) {
            break;
        }
        let next_pass = problem.pass(next, &window);
        let change = next_pass.side - pass.side;
        let measured = change / (next - pass.setting);
        // A change that rounding could have made says nothing of the slope, unless it agrees.
        let agrees = (0.5..2.0).contains(&(measured / slope));
        if change.abs() > problem.goal && (agrees || change.abs() > rounding()) {
            slope = measured;
        } else if !agrees {
            stride *= 3.0;
        }
        pass = next_pass;
        if pass.miss < best.miss {
            best = pass;
        }
    }
    let turn = best.closing.perp(&sweep);
    let crossing = if turn > 0.0 { Crossing::Direct } else { Crossing::Reversed };
    (best.miss <= near_enough && turn * travel.perp(&sweep) > 0.0)
        .then_some(Hit { pass: best, crossing })
}

/// The pass to start from, and the slope of the miss there if that was measured.
///
/// A parabola through the misses of three shots flown abreast nearly always points to a hit, where
/// the secant method would take four flights.
fn first_pass(
    problem: &AimProblem,
    candidate: &Candidate,
    reach: f64,
    window: &RangeInclusive<f64>,
) -> (Pass, Option<f64>) {
    let (setting, apart) = (candidate.setting, ABREAST * reach);
    let sides = problem.sides_abreast([setting - apart, setting, setting + apart], window);
    let root = sides.map(|[below, middle, above]| {
        let slope = (above - below) / (2.0 * apart);
        let curve = (above - 2.0 * middle + below) / (2.0 * apart * apart);
        let slope_at_root = (slope * slope - 4.0 * curve * middle).sqrt().copysign(slope);
        (-2.0 * middle / (slope + slope_at_root), slope_at_root)
    });
    match root {
        Some((step, slope)) if step.abs() < reach / 2.0 => {
            (problem.pass(setting + step, window), Some(slope))
        }
        _ => (problem.pass(setting, window), None),
    }
}

/// The miss that rounding accounts for, where neighbouring settings pass either side of the target.
/// It is zero if the path jumps for another reason, such as a different stretch being the nearest.
fn rounding_miss(problem: &AimProblem, below: &Pass, above: &Pass) -> f64 {
    let (gap, widest) = (above.side - below.side, problem.rounding_gap(below.setting, below.time));
    let along = (above.time - below.time).abs() * below.closing.norm();
    if gap.max(along) < widest { gap } else { 0.0 }
}
