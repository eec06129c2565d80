//! Aim in free flight: at the gun's own speed, at a fixed angle, or at the least speed that hits.

use std::f64::consts::PI;

use super::closest::descend;
use super::findings::{Findings, Wanted};
use super::problem::{Problem, Unknown};
use super::refine::Hit;
use super::scan::scan;
use super::settings::{Aim, HIT};
use super::slowest::{Attempt, PRECISION, slowest_hit};
use super::solution::Solution;
use super::survey::survey;
use crate::error::Result;
use crate::math;
use crate::physics::{Dependence, Field, State};
use crate::predict::Predictor;

/// The strips that a scan starts with. With the shots between them, that is one every 2.8°.
const STRIPS: u32 = 64;
/// The same over the angle under per-axis drag, whose paths cannot loop.
const PER_AXIS_STRIPS: u32 = 16;
/// With no range given, speeds are tried up to this many times the [typical](typical_speed) one.
/// Against drag, range grows only as the logarithm of the speed, so more would gain little.
const FASTEST: f64 = 1000.0;
/// The first rung of the ladder of speeds, as a fraction of the typical one. Bisection goes lower.
const SLOWEST: f64 = 1.0 / 16.0;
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
pub(super) fn solve(
    predictor: &Predictor<Field>,
    aim: &Aim,
    wanted: Wanted,
) -> Result<Vec<Solution>> {
    let aim = &aim.for_shot(predictor);
    predictor.check_force(&aim.launch(aim.speed, 0.0), 0)?;
    let problem = &Problem::new(predictor, aim)?;
    if let Some(angle) = aim.angle {
        if !aim.least_speed && wanted != Wanted::All {
            let own = problem.whole_pass(angle);
            if own.miss <= HIT.min(aim.tolerance()) {
                let arc = problem.arc_of(&own);
                return Ok(vec![Solution { arc, ..problem.free_solution(&own, true) }]);
            }
        }
        let (scale, range) = (SLOWEST * typical_speed(problem), speed_range(problem));
        let unknown = Unknown::Speed { angle, scale, range };
        return find(&Problem { unknown, ..*problem }, wanted)?.solutions();
    }
    if !aim.least_speed {
        let findings = find(problem, wanted)?;
        if aim.speed_range.is_none() || !findings.hits.is_empty() {
            return findings.solutions();
        }
    }
    Ok(vec![least_speed(problem)?])
}

/// Searches every setting of `problem`.
fn find<'a>(problem: &'a Problem<'a>, wanted: Wanted) -> Result<Findings<'a>> {
    let (aim, mut findings) = (problem.aim, Findings::new(problem, wanted));
    if (aim.target - aim.muzzle.position).norm() < HIT.min(aim.tolerance()) {
        // Every shot hits a target on the muzzle. Straight up is never into the ground.
        let pass = problem.pass(if problem.is_by_angle() { PI / 2.0 } else { 0.0 }, &(0.0..=0.0));
        findings.add(Hit { pass, is_direct: true });
    } else if problem.is_by_angle() && problem.dependence.is_empty() {
        survey(&mut findings)?;
        // The survey's scans cover only some angles, so their shots do not show the closest.
        findings.passes.clear();
    } else {
        let is_smooth = problem.is_by_angle() && problem.dependence == Dependence::AXES;
        let strips = if is_smooth { PER_AXIS_STRIPS } else { STRIPS };
        scan(&mut findings, problem.unknown.range(), strips)?;
    }
    Ok(findings)
}

/// Roughly the speed that the shot needs, in m/s: to climb the distance against the pull at the
/// muzzle, to cover it in the time allowed, and to make up for everything that moves.
fn typical_speed(&Problem { predictor, aim, .. }: &Problem) -> f64 {
    let motion = predictor.stepper.motion(predictor.field.at(predictor.clock.time()));
    let distance = (aim.target - aim.muzzle.position).norm().max(HIT);
    let moving = (aim.target_velocity - aim.muzzle.velocity).norm() + motion.forces.wind.norm();
    let pull =
        motion.acceleration(&State::at(aim.muzzle.position).with_velocity(motion.forces.wind), 0.0);
    (pull.norm() * distance).sqrt() + distance / aim.duration + moving
}

/// The slowest and fastest speeds to try.
fn speed_range(problem: &Problem) -> [f64; 2] {
    // Past this speed, one tick of drag turns the shot round, and its path means nothing.
    let stable = problem.predictor.stepper.stiff_airspeed_squared().sqrt();
    let fastest = (FASTEST * typical_speed(problem)).min(stable).max(problem.aim.speed);
    problem.aim.speed_range.unwrap_or([0.0, fastest.min(crate::error::LARGEST)])
}

/// The slowest hit, or else the closest shot.
fn least_speed(problem: &Problem) -> Result<Solution> {
    let [slowest, fastest] = speed_range(problem);
    let first = (SLOWEST * typical_speed(problem)).clamp(slowest, fastest);
    let rungs = (0..).map(|rung| first * math::powf(RUNG, rung.into()));
    let ladder = [slowest].into_iter().chain(rungs.take_while(|&speed| speed < fastest));
    // While narrowing, it is enough to follow one hit, from the latest angle to the best one nearby.
    let mut angle = 0.0;
    let mut attempt = |speed: f64, is_narrowing: bool| {
        let problem = problem.at_speed(speed);
        if !is_narrowing {
            return Ok(any_hit(&problem)?.inspect(|hit| angle = hit.angle).into());
        }
        let pass = descend(&problem, angle, [angle - SWING, angle + SWING]);
        angle = pass.setting;
        let hit = (pass.miss <= problem.goal).then(|| problem.free_solution(&pass, true));
        Ok(hit.map_or(Attempt::Miss(Some(pass.miss)), Attempt::Hit))
    };
    let ladder = ladder.chain([fastest]);
    let Some(mut best) = slowest_hit(ladder, MOST_ROUNDS, problem.goal, &mut attempt)? else {
        // The fastest shot may do worse than the gun's own, if drag is too stiff for the integrator.
        let closest = |problem: &Problem| find(problem, Wanted::Earliest)?.solutions();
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
    if problem.shot(0.0).0 == 0.0 {
        let dropped = problem.whole_pass(0.0);
        return Ok((dropped.miss <= problem.goal).then(|| problem.free_solution(&dropped, true)));
    }
    let findings = find(problem, Wanted::Earliest)?;
    Ok(if findings.hits.is_empty() { None } else { findings.solutions()?.pop() })
}
