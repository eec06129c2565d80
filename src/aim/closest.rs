//! The shot that comes nearest, when none passes through the target.

use std::cell::Cell;

use super::problem::Problem;
use super::trial::Pass;
use crate::roots::least_near;

/// How many of the smallest local minima are refined. Two can tie, as the low and high arcs do.
const MINIMA: usize = 3;

/// The best of `passes`, which is in order of setting and not empty, refined between its neighbours.
pub(super) fn closest(problem: &Problem, passes: &[Pass]) -> Pass {
    let beside = |i: usize| [passes[i.saturating_sub(1)], passes[(i + 1).min(passes.len() - 1)]];
    let is_minimum = |&i: &usize| beside(i).iter().all(|other| passes[i].miss <= other.miss);
    let mut minima: Vec<usize> = (0..passes.len()).filter(is_minimum).collect();
    minima.sort_by(|&a, &b| passes[a].miss.total_cmp(&passes[b].miss));
    let refine = |i: usize| descend(problem, passes[i].setting, beside(i).map(|pass| pass.setting));
    let refined = minima.into_iter().take(MINIMA).map(refine);
    refined.min_by(|a, b| a.miss.total_cmp(&b.miss)).unwrap_or(passes[0])
}

/// The pass with the least miss between two settings, from `start`, to well within the goal.
pub(super) fn descend(problem: &Problem, start: f64, ends: [f64; 2]) -> Pass {
    let best = Cell::new(problem.whole_pass(start));
    // The square of the miss is a parabola, both at a near miss and through a hit.
    let squared_miss = |setting: f64| {
        let pass = if setting == start { best.get() } else { problem.whole_pass(setting) };
        best.set(pass.nearer(best.get()));
        pass.miss * pass.miss
    };
    least_near(start, ends, 0.0, squared_miss, |width, rival| {
        let (pass, goal) = (best.get(), problem.goal);
        // Turning the barrel moves the shot by about the length of its flight, per radian.
        let moves = width * pass.closing.norm() * pass.time;
        let is_flat = rival.sqrt() - pass.miss < goal / 10.0;
        pass.miss < goal / 2.0 || is_flat || (0.0 < moves && moves < goal / 100.0)
    });
    best.get()
}
