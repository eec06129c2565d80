//! The shot that comes nearest, when none passes through the target.

use std::f64::consts::{PI, TAU};

use super::problem::AimProblem;
use super::trial::Pass;
use crate::roots::least_between;

/// Shots all round, where the miss changes smoothly with the angle.
const SPREAD: usize = 64;
/// How many of the nearest dips are refined. Two can tie, as the low and high arcs do.
const DIPS: usize = 3;
/// How closely the best setting is found. At a kilometre's range this is 0.01 mm.
pub(super) const SETTING_TOLERANCE: f64 = 1e-8;

/// An even spread of angles, once round.
pub(super) fn all_round(problem: &AimProblem) -> Vec<Pass> {
    let angle = |index: usize| TAU * index as f64 / SPREAD as f64 - PI;
    (0..=SPREAD).map(|index| problem.real_pass(angle(index))).collect()
}

/// The best of `spread`, which is in order of setting and not empty, refined between its neighbours.
pub(super) fn closest(problem: &AimProblem, spread: &[Pass]) -> Pass {
    let beside = |i: usize| [spread[i.saturating_sub(1)], spread[(i + 1).min(spread.len() - 1)]];
    let is_dip = |&i: &usize| beside(i).iter().all(|other| spread[i].miss <= other.miss);
    let mut dips: Vec<usize> = (0..spread.len()).filter(is_dip).collect();
    dips.sort_by(|&a, &b| spread[a].miss.total_cmp(&spread[b].miss));
    let refined = dips.into_iter().take(DIPS).flat_map(|dip| {
        let ([from, to], miss) = (beside(dip), |setting: f64| problem.real_pass(setting).miss);
        let best = least_between(from.setting, to.setting, SETTING_TOLERANCE, miss);
        [spread[dip].setting, best].map(|setting| problem.real_pass(setting))
    });
    refined.min_by(|a, b| a.miss.total_cmp(&b.miss)).unwrap_or(spread[0])
}
