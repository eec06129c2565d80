//! The shot that comes nearest, when none passes through the target.

use std::f64::consts::{PI, TAU};

use super::problem::AimProblem;
use super::trial::Pass;

/// Shots all round, where the miss changes smoothly with the angle.
const SPREAD: usize = 64;
/// With no gravity the shots stay on a circle, so a few will do; and each may fly for all the time.
const WEIGHTLESS_SPREAD: usize = 12;
/// How many of the nearest dips are refined. Two can tie, as the low and high arcs do.
const DIPS: usize = 3;
/// Golden sections alone take a whole turn to f64's last bit in this many flights.
const MOST_FLIGHTS: u32 = 75;
/// The share of an interval that a golden section cuts off.
const GOLDEN: f64 = 0.381_966_011_250_105;

/// An even spread of angles, once round.
pub(super) fn all_round(problem: &AimProblem) -> Vec<Pass> {
    let is_weightless = problem.escape.is_some_and(|escape| !escape.has_fixed_axes());
    let count = if is_weightless { WEIGHTLESS_SPREAD } else { SPREAD };
    let angle = |index: usize| TAU * index as f64 / count as f64 - PI;
    (0..=count).map(|index| problem.real_pass(angle(index))).collect()
}

/// The best of `spread`, which is in order of setting and not empty, refined between its neighbours.
pub(super) fn closest(problem: &AimProblem, spread: &[Pass]) -> Pass {
    let beside = |i: usize| [spread[i.saturating_sub(1)], spread[(i + 1).min(spread.len() - 1)]];
    let is_dip = |&i: &usize| beside(i).iter().all(|other| spread[i].miss <= other.miss);
    let mut dips: Vec<usize> = (0..spread.len()).filter(is_dip).collect();
    dips.sort_by(|&a, &b| spread[a].miss.total_cmp(&spread[b].miss));
    let refined = dips.into_iter().take(DIPS).map(|dip| {
        let ends = beside(dip).map(|pass| pass.setting);
        descend(spread[dip].setting, ends, problem.goal, |setting| problem.real_pass(setting))
    });
    refined.min_by(|a, b| a.miss.total_cmp(&b.miss)).unwrap_or(spread[0])
}

/// The pass with the least miss between two settings, from `start`, to well within `goal`.
///
/// This is Brent's method on the square of the miss, which is a parabola both at a near miss and
/// through a hit: a step to the lowest point of one where that is safe, and else a golden section.
pub(super) fn descend(
    start: f64,
    [mut low, mut high]: [f64; 2],
    goal: f64,
    fly: impl Fn(f64) -> Pass,
) -> Pass {
    let mut best = [fly(start); 3];
    let mut steps = [0.0_f64; 2];
    for _ in 0..MOST_FLIGHTS {
        let [first, second, third] = best;
        let here = first.setting;
        let (to_second, to_third) = (second.setting - here, third.setting - here);
        let rise = |other: Pass| other.miss * other.miss - first.miss * first.miss;
        let (p, q) = (to_second * rise(third), to_third * rise(second));
        let vertex = (to_second * p - to_third * q) / (2.0 * (p - q));
        let is_safe = vertex.abs() < steps[0].abs() / 2.0
            && (low..high).contains(&(here + vertex))
            && vertex != 0.0;
        let is_flat = to_second * to_third < 0.0 && third.miss - first.miss < goal / 10.0;
        // Turning the barrel moves the shot by about the length of its flight, per radian.
        let moves = (high - low) * first.closing.norm() * first.time;
        if first.miss < goal / 2.0 || is_flat || (0.0 < moves && moves < goal / 100.0) {
            break;
        }
        let room = if here - low < high - here { high - here } else { low - here };
        steps = if is_safe { [steps[1], vertex] } else { [room, GOLDEN * room] };
        let next = fly(here + steps[1]);
        let worse = if next.miss < first.miss { first } else { next };
        if (next.miss < first.miss) == (next.setting < here) {
            high = worse.setting;
        } else {
            low = worse.setting;
        }
        if next.miss < first.miss {
            best = [next, first, second];
        } else if next.miss < second.miss || to_second == 0.0 {
            best = [first, next, second];
        } else if next.miss < third.miss || to_third == 0.0 || to_third == to_second {
            best = [first, second, next];
        }
    }
    best[0]
}
