//! Aim in free flight: at the gun's own speed, at a fixed angle, or at the least speed that hits.

use std::f64::consts::PI;

use super::cell::window;
use super::closest::descend;
use super::descent::{Descent, Probe};
use super::findings::{Findings, Wanted};
use super::problem::Problem;
use super::refine::Hit;
use super::scan::scan;
use super::settings::HIT;
use super::slowest::{Attempt, PRECISION, slowest_hit};
use super::solution::Solution;
use super::survey::survey;
use crate::error::Result;
use crate::physics::Dependence;

/// The strips that a scan starts with. With the shots between them, that is one every 2.8°.
const STRIPS: u32 = 64;
/// The same over the angle under per-axis drag, whose paths cannot loop.
const PER_AXIS_STRIPS: u32 = 16;
/// The ratio between rungs. A faster shot nearly always reaches all that a slower one does, but
/// the ground or a planet can leave only a band of speeds, and one this wide is still found.
const RUNG: f64 = 1.2;
/// A least speed is checked by a whole search at this fraction of it.
const SLIGHTLY_SLOWER: f64 = 0.995;
/// How far the barrel may turn from one speed to the next, in radians. The low arc of a shot that
/// is one rung too fast is 0.4 below the best angle.
const SWING: f64 = 0.6;
/// Enough for bisection alone to reach [`PRECISION`] twice over.
const MOST_ROUNDS: u32 = 50;

/// The solutions that were `wanted`, or else the closest shot; never none.
pub(super) fn solve(problem: &Problem, wanted: Wanted) -> Result<Vec<Solution>> {
    let aim = problem.aim;
    if let Some(angle) = aim.angle {
        if !aim.least_speed && wanted != Wanted::All {
            let own = problem.whole_pass(angle);
            if own.miss <= HIT.min(aim.tolerance()) {
                let arc = problem.arc_of(&own);
                return Ok(vec![problem.free_solution(&own, true).on_arc(arc)]);
            }
        }
        return find(&problem.at_speeds(problem.speed_range()), wanted).solutions();
    }
    if !aim.least_speed {
        let findings = find(problem, wanted);
        if aim.speed_range.is_none() || !findings.hits.is_empty() {
            return findings.solutions();
        }
    }
    Ok(vec![least_speed(problem)?])
}

/// A hit near the aim's last answer, if that is still the shot that it asks for.
pub(super) fn follow(problem: &Problem) -> Option<Solution> {
    let aim = problem.aim;
    let last = aim.last.filter(|last| last.suits(aim) && last.probe.bounces == 0)?;
    let is_own_speed = last.probe.shot.speed == aim.preferred_speed();
    if aim.angle.is_none() && !(is_own_speed && last.arc == Some(aim.trajectory)) {
        return None;
    }
    let mut descent = Descent::resumed(problem, &last);
    while let Some(shot) = descent.next(problem) {
        let problem = problem.at_speed(shot.speed);
        let pass = problem.pass(shot.angle, &window(descent.time(), problem.dt, problem.dt));
        descent.tell(&problem, Probe::of_pass(&problem, shot, &pass));
        if pass.in_flight && pass.miss <= problem.near_enough() {
            let solution = Solution { lead: descent.lead(), ..problem.free_solution(&pass, true) };
            return Some(solution.on_arc(last.arc?));
        }
    }
    None
}

/// Searches every setting of `problem`.
pub(super) fn find<'a>(problem: &'a Problem<'a>, wanted: Wanted) -> Findings<'a> {
    let (aim, mut findings) = (problem.aim, Findings::new(problem, wanted));
    let distance = (problem.target_at(0.0) - aim.muzzle.position).norm();
    if distance + aim.barrel_length < HIT.min(aim.tolerance()) {
        // Every shot hits a target on the muzzle. Straight up is never into the ground.
        let setting = if problem.is_by_angle() { aim.limited(PI / 2.0) } else { 0.0 };
        findings.add(Hit { pass: problem.pass(setting, &(0.0..=0.0)), is_direct: true });
    } else if problem.suits_survey() {
        survey(&mut findings);
        // The survey's scans cover only some angles, so their shots do not show the closest.
        findings.passes.clear();
    } else {
        let is_smooth = problem.is_by_angle() && problem.dependence == Dependence::AXES;
        let strips = if is_smooth { PER_AXIS_STRIPS } else { STRIPS };
        scan(&mut findings, problem.unknown.range(), strips);
    }
    findings
}

/// The slowest hit, or else the closest shot.
fn least_speed(problem: &Problem) -> Result<Solution> {
    let [slowest, fastest] = problem.speed_range();
    let first = problem.ladder(RUNG).next().unwrap_or(fastest);
    // While narrowing, it is enough to follow one hit, from the latest angle to the best one nearby.
    let mut angle = 0.0;
    let mut attempt = |speed: f64, is_narrowing: bool| -> Result<_> {
        let problem = problem.at_speed(speed);
        if !is_narrowing {
            return Ok(any_hit(&problem)?.inspect(|hit| angle = hit.angle).into());
        }
        let (start, limits) = (problem.aim.limited(angle), problem.aim.angle_range);
        let [least, greatest] = limits.unwrap_or([f64::MIN, f64::MAX]);
        let pass =
            descend(&problem, start, [least.max(start - SWING), greatest.min(start + SWING)]);
        angle = pass.setting;
        let hit = (pass.miss <= problem.goal).then(|| problem.free_solution(&pass, true));
        Ok(hit.map_or(Attempt::Miss(Some(pass.miss)), Attempt::Hit))
    };
    let ladder = [slowest].into_iter().chain(problem.ladder(RUNG));
    let Some(mut best) = slowest_hit(ladder, MOST_ROUNDS, problem.goal, &mut attempt)? else {
        // The fastest shot may do worse than the gun's own, if drag is too stiff for the integrator.
        let closest = |problem: &Problem| find(problem, Wanted::Earliest).solutions();
        let (own, top) =
            (closest(problem)?.remove(0), closest(&problem.at_speed(fastest))?.remove(0));
        return Ok(if top.miss < own.miss { top } else { own });
    };
    // Round a planet, another family of paths may reach the target more slowly still.
    loop {
        let slower = (SLIGHTLY_SLOWER * best.speed).max(slowest);
        if best.speed - slower <= PRECISION * first || any_hit(&problem.at_speed(slower))?.is_none()
        {
            return Ok(best);
        }
        let ladder = [(slower / RUNG).max(slowest), slower];
        best = slowest_hit(ladder, MOST_ROUNDS, problem.goal, &mut attempt)?.unwrap_or(best);
    }
}

/// The earliest hit at the problem's speed, which may be zero.
fn any_hit(problem: &Problem) -> Result<Option<Solution>> {
    if problem.shot(0.0).speed == 0.0 {
        let dropped = problem.whole_pass(problem.aim.limited(0.0));
        return Ok((dropped.miss <= problem.goal).then(|| problem.free_solution(&dropped, true)));
    }
    Ok(find(problem, Wanted::Earliest).wanted_hits()?.pop())
}
