//! Chooses the speed: the gun's own, the one for a fixed angle, or the least that hits.

use super::Solution;
use super::closest::descend;
use super::problem::{AimProblem, Unknown};
use super::search::{Findings, Wanted};
use super::settings::{Aim, HIT};
use crate::error::Result;
use crate::math;
use crate::physics::{Field, State};
use crate::predict::Predictor;

/// With no range given, speeds are tried up to this many times the [typical](typical_speed) one.
/// Against drag, range grows only as the logarithm of the speed, so more would gain little.
const FASTEST: f64 = 1000.0;
/// The first rung of the ladder of speeds, as a share of the typical one. Bisection goes lower.
const SLOWEST: f64 = 1.0 / 16.0;
/// The ratio between rungs. A faster shot nearly always reaches all that a slower one does, but
/// the ground or a planet can leave only a band of speeds, and one this wide is still found.
const RUNG: f64 = 1.2;
/// A least speed is put to the test by a whole search at this share of it.
const SLIGHTLY_SLOWER: f64 = 0.995;
/// How far the barrel may turn from one speed to the next, in radians. The low arc of a shot that
/// is one rung too fast is 0.4 below the best angle.
const SWING: f64 = 0.6;
/// The share of its miss that each step toward the least speed means to leave.
const LEFT_OVER: f64 = 0.03;
/// The least speed is found to this share of itself, which is about f32's last bit.
const PRECISION: f64 = 1e-7;
/// Enough for bisection alone to reach [`PRECISION`] twice over.
const MOST_ROUNDS: u32 = 50;

/// The solutions that were `wanted`, or else the closest shot; never none.
pub(super) fn solve(
    predictor: &Predictor<Field>,
    aim: &Aim,
    wanted: Wanted,
) -> Result<Vec<Solution>> {
    predictor.check_force(&aim.muzzle.launched(aim.speed, 0.0), 0)?;
    if let Some(angle) = aim.angle {
        return at_angle(predictor, aim, angle, wanted);
    }
    if !aim.least_speed {
        let own = aim.at_speed(aim.preferred_speed());
        let problem = AimProblem::new(predictor, &own, Unknown::Angle)?;
        let findings = Findings::search(&problem, wanted);
        if aim.speed_range.is_none() || !findings.hits.is_empty() {
            return findings.solutions();
        }
    }
    Ok(vec![least_speed(predictor, aim)?])
}

/// Roughly the speed that the shot needs, in m/s: to climb the distance against the pull at the
/// muzzle, to cover it in the time allowed, and to make up for everything that moves.
fn typical_speed(predictor: &Predictor<Field>, aim: &Aim) -> f64 {
    let motion = predictor.stepper.motion(predictor.field.at(predictor.clock.time()));
    let distance = (aim.target - aim.muzzle.position).norm().max(HIT);
    let moving = (aim.target_velocity - aim.muzzle.velocity).norm() + motion.forces.wind.norm();
    let pull =
        motion.acceleration(&State::at(aim.muzzle.position).with_velocity(motion.forces.wind), 0.0);
    (pull.norm() * distance).sqrt() + distance / aim.duration + moving
}

/// The slowest and fastest speeds to try.
fn speed_range(predictor: &Predictor<Field>, aim: &Aim) -> [f64; 2] {
    // Past this, one tick of drag turns the shot round, and its path means nothing.
    let sound = predictor.stepper.stiff_airspeed_squared().sqrt();
    let fastest = (FASTEST * typical_speed(predictor, aim)).min(sound).max(aim.speed);
    aim.speed_range.unwrap_or([0.0, fastest.min(crate::error::LARGEST)])
}

fn at_angle(
    predictor: &Predictor<Field>,
    aim: &Aim,
    angle: f64,
    wanted: Wanted,
) -> Result<Vec<Solution>> {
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
    Findings::search(&problem, wanted).solutions()
}

/// Climbs a ladder of speeds until one hits, and then follows that hit down to the edge of range.
fn least_speed(predictor: &Predictor<Field>, aim: &Aim) -> Result<Solution> {
    let [slowest, fastest] = speed_range(predictor, aim);
    let first = (SLOWEST * typical_speed(predictor, aim)).clamp(slowest, fastest);
    let rungs = (0..).map(|rung| first * math::powf(RUNG, rung.into()));
    let rungs = rungs.skip_while(|&speed| speed <= slowest).take_while(|&speed| speed < fastest);
    let mut too_slow = None;
    for speed in [slowest].into_iter().chain(rungs).chain([fastest]) {
        let Some(mut hit) = any_hit(predictor, &aim.at_speed(speed))? else {
            too_slow = Some(speed);
            continue;
        };
        let Some(too_slow) = too_slow else { return Ok(hit) };
        // Round a planet, another family of paths may reach the target more slowly still.
        loop {
            hit = slow_down(predictor, aim, too_slow, hit)?;
            let slower = (SLIGHTLY_SLOWER * hit.speed).max(too_slow);
            match any_hit(predictor, &aim.at_speed(slower))? {
                Some(other) if hit.speed - slower > PRECISION * first => hit = other,
                _ => return Ok(hit),
            }
        }
    }
    // The fastest shot may do worse than the gun's own, if drag is too stiff for the integrator.
    let closest = |speed: f64| solve(predictor, &aim.at_speed(speed), Wanted::Earliest);
    let (own, top) = (closest(aim.preferred_speed())?.remove(0), closest(fastest)?.remove(0));
    Ok(if top.miss < own.miss { top } else { own })
}

/// The earliest hit at the aim's own speed, which may be zero.
fn any_hit(predictor: &Predictor<Field>, aim: &Aim) -> Result<Option<Solution>> {
    let problem = AimProblem::new(predictor, aim, Unknown::Angle)?;
    if aim.speed == 0.0 {
        let dropped = problem.real_pass(0.0);
        return Ok((dropped.miss <= problem.goal).then(|| problem.solution(&dropped, true)));
    }
    let findings = Findings::search(&problem, Wanted::Earliest);
    Ok(if findings.hits.is_empty() { None } else { findings.solutions()?.pop() })
}

/// The least speed, between `too_slow` and that of `hit`, at which a shot like `hit` still hits.
/// Short of the edge of range the miss falls in a straight line with the speed, so two misses point
/// to the edge. Only a miss says how far there is to go, so each step stops a little short of it.
fn slow_down(
    predictor: &Predictor<Field>,
    aim: &Aim,
    mut too_slow: f64,
    mut hit: Solution,
) -> Result<Solution> {
    let goal = AimProblem::new(predictor, aim, Unknown::Angle)?.goal;
    // The two latest speeds that fell short, each with its miss.
    let mut short: [Option<(f64, f64)>; 2] = [None; 2];
    let (mut angle, mut overshot) = (hit.angle, false);
    for _ in 0..MOST_ROUNDS {
        let width = hit.speed - too_slow;
        if width <= PRECISION * hit.speed {
            break;
        }
        let (mut speed, mut is_last) = (too_slow + width / 2.0, false);
        if let ([Some((a, miss_a)), Some((b, miss_b))], false) = (short, overshot) {
            let left = LEFT_OVER * miss_b;
            let step = (miss_b - left.max(goal / 4.0)) / (miss_a - miss_b) * (b - a);
            if 0.0 < step && step < width {
                (speed, is_last) = (too_slow + step, left < goal);
            }
        }
        let own = aim.at_speed(speed);
        let problem = AimProblem::new(predictor, &own, Unknown::Angle)?;
        let ends = [angle - SWING, angle + SWING];
        let pass = descend(angle, ends, goal, |angle| problem.real_pass(angle));
        (angle, overshot) = (pass.setting, pass.miss <= goal);
        if overshot {
            hit = problem.solution(&pass, true);
        } else {
            (too_slow, short) = (speed, [short[1], Some((speed, pass.miss))]);
        }
        if overshot && is_last {
            break;
        }
    }
    Ok(Solution { arc: aim.trajectory, ..hit })
}
