//! Chooses the speed: the gun's own, the one for a fixed angle, or the least that hits.

use super::Solution;
use super::problem::{AimProblem, Unknown};
use super::refine::Crossing;
use super::search::{Findings, Wanted};
use super::settings::{Aim, HIT};
use crate::error::Result;
use crate::math;
use crate::predict::Predictor;

/// With no range given, speeds are tried up to this many times the [typical](typical_speed) one.
/// Against drag, range grows only as the logarithm of the speed, so more would gain little.
const FASTEST: f64 = 1000.0;
/// The first rung of the ladder of speeds, as a share of the typical one. Bisection goes lower.
const SLOWEST: f64 = 1.0 / 16.0;
/// The ratio between rungs. A faster shot nearly always reaches all that a slower one does, but
/// the ground or a planet can leave only a band of speeds, and one this wide is still found.
const RUNG: f64 = 1.2;
/// The least speed is found to this share of itself, which is about f32's last bit.
const PRECISION: f64 = 1e-7;
/// Enough for bisection alone to reach [`PRECISION`] twice over.
const MOST_ROUNDS: u32 = 50;

/// The solutions that were `wanted`, or else the closest shot; never none.
pub(super) fn solve(predictor: &Predictor, aim: &Aim, wanted: Wanted) -> Result<Vec<Solution>> {
    if let Some(angle) = aim.angle {
        return at_angle(predictor, aim, angle, wanted);
    }
    if !aim.least_speed {
        let own = aim.at_speed(aim.preferred_speed());
        let problem = AimProblem::new(predictor, &own, Unknown::Angle)?;
        let findings = Findings::search(&problem, wanted);
        if aim.speed_range.is_none() || !findings.hits.is_empty() {
            return Ok(findings.solutions());
        }
    }
    Ok(vec![least_speed(predictor, aim)?])
}

/// Roughly the speed that the shot needs, in m/s: to climb the distance against the pull at the
/// muzzle, to cover it in the time allowed, and to make up for everything that moves.
fn typical_speed(predictor: &Predictor, aim: &Aim) -> f64 {
    let motion = &predictor.stepper.motion;
    let distance = (aim.target - aim.muzzle.position).norm().max(HIT);
    let moving = (aim.target_velocity - aim.muzzle.velocity).norm() + motion.wind.norm();
    (motion.held.norm() * distance).sqrt() + distance / aim.duration + moving
}

/// The slowest and fastest speeds to try.
fn speed_range(predictor: &Predictor, aim: &Aim) -> [f64; 2] {
    let fastest = (FASTEST * typical_speed(predictor, aim)).max(aim.speed);
    aim.speed_range.unwrap_or([0.0, fastest.min(crate::error::LARGEST)])
}

fn at_angle(predictor: &Predictor, aim: &Aim, angle: f64, wanted: Wanted) -> Result<Vec<Solution>> {
    let (scale, range) = (SLOWEST * typical_speed(predictor, aim), speed_range(predictor, aim));
    if !aim.least_speed && wanted != Wanted::All {
        let own = aim.at_speed(aim.preferred_speed());
        let problem = AimProblem::new(predictor, &own, Unknown::Angle)?;
        let pass = problem.real_pass(angle);
        if pass.miss <= HIT.min(aim.tolerance()) {
            return Ok(vec![Solution {
                arc: problem.arc_of(&pass),
                ..problem.solution(&pass, true)
            }]);
        }
    }
    let problem = AimProblem::new(predictor, aim, Unknown::Speed { angle, scale, range })?;
    Ok(Findings::search(&problem, wanted).solutions())
}

/// Climbs a ladder of speeds until one hits, and then closes in on the edge of range.
fn least_speed(predictor: &Predictor, aim: &Aim) -> Result<Solution> {
    let [slowest, fastest] = speed_range(predictor, aim);
    let first = (SLOWEST * typical_speed(predictor, aim)).clamp(slowest, fastest);
    let rungs = (0..).map(|rung| first * math::powf(RUNG, rung.into()));
    let rungs = rungs.skip_while(|&speed| speed <= slowest).take_while(|&speed| speed < fastest);
    let mut too_slow = None;
    for speed in [slowest].into_iter().chain(rungs).chain([fastest]) {
        if let Some((hit, _)) = attempt(predictor, &aim.at_speed(speed), false)? {
            return match too_slow {
                Some(too_slow) => close_in(predictor, aim, too_slow, hit),
                None => Ok(hit),
            };
        }
        too_slow = Some(speed);
    }
    // The fastest shot may do worse than the gun's own, if drag is too stiff for the integrator.
    let closest = |speed: f64| solve(predictor, &aim.at_speed(speed), Wanted::Earliest);
    let (own, top) = (closest(aim.preferred_speed())?.remove(0), closest(fastest)?.remove(0));
    Ok(if top.miss < own.miss { top } else { own })
}

/// The earliest hit at the aim's speed; or, if asked, the closest shot in place of nothing. With
/// it comes how far it falls short: its miss, or zero if neighbouring shots straddle the target.
fn attempt(predictor: &Predictor, aim: &Aim, or_closest: bool) -> Result<Option<(Solution, f64)>> {
    let problem = AimProblem::new(predictor, aim, Unknown::Angle)?;
    if aim.speed == 0.0 {
        let dropped = problem.real_pass(0.0);
        let hits = dropped.miss <= problem.goal;
        return Ok((hits || or_closest).then(|| (problem.solution(&dropped, hits), dropped.miss)));
    }
    let findings = Findings::search(&problem, Wanted::Earliest);
    if findings.hits.is_empty() && !or_closest {
        return Ok(None);
    }
    let crosses = findings.hits.iter().any(|hit| hit.crossing != Crossing::Graze);
    let solution = findings.solutions().remove(0);
    let shortfall = if crosses { 0.0 } else { solution.miss };
    Ok(Some((solution, shortfall)))
}

/// The least speed between `too_slow` and that of `hit`. Just short of the edge of range the miss
/// falls in a straight line with the speed, so two misses point to the edge.
fn close_in(
    predictor: &Predictor,
    aim: &Aim,
    mut too_slow: f64,
    mut hit: Solution,
) -> Result<Solution> {
    let goal = AimProblem::new(predictor, aim, Unknown::Angle)?.goal;
    // The two latest speeds that fell short, each with its miss.
    let mut short: [Option<(f64, f64)>; 2] = [None; 2];
    let mut overshot = 0;
    for _ in 0..MOST_ROUNDS {
        let width = hit.speed - too_slow;
        if width <= PRECISION * hit.speed {
            break;
        }
        let share = match short {
            [Some((a, miss_a)), Some((b, miss_b))] if overshot < 2 => {
                // Aimed a little short of the edge, since only a miss says how far there is to go.
                (miss_b - goal / 2.0) / (miss_a - miss_b) * (b - a) / width
            }
            _ => 0.5,
        };
        let share = match share {
            0.0..1.0 if overshot == 0 => share,
            0.0..1.5 if short[0].is_some() && overshot < 2 => 0.9 * share.min(1.0),
            _ => 0.5,
        };
        let speed = too_slow + share * width;
        let Some((solution, shortfall)) = attempt(predictor, &aim.at_speed(speed), true)? else {
            break;
        };
        if shortfall > goal {
            (too_slow, short, overshot) = (speed, [short[1], Some((speed, shortfall))], 0);
        } else if shortfall > 0.0 {
            return Ok(solution);
        } else {
            (hit, overshot) = (solution, overshot + 1);
        }
    }
    Ok(Solution { arc: aim.trajectory, ..hit })
}
