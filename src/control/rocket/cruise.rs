//! Holding a velocity with an engine that only pushes along the nose.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use crate::control::scales::{PRECISION, RESERVE};
use crate::control::situation::{Situation, direction_of};
use crate::control::tracking::Burn;
use crate::control::turning;
use crate::physics::{Load, Vector, angle_of, shorter_way, unit};
use crate::roots::zero_between;

/// A turn of more than this many radians takes about as long either way.
const RIGHT_ROUND: f64 = 2.4;
/// The furthest that a rocket turns its nose from the wanted force to cancel its keel's side force,
/// in radians. At this angle 88% of the thrust is still along the wanted force.
const STEEPEST_TRIM: f64 = 0.5;

/// Turns and burns to hold `velocity`, never burning past top speed.
pub(in crate::control) fn fly_at(now: &Situation, velocity: Vector) -> Load {
    fly_at_turning(now, velocity, 0.0)
}

/// The same, but it turns right round to the left if `side` is 1, and to the right if it is -1.
pub(in crate::control) fn fly_at_turning(now: &Situation, velocity: Vector, side: f64) -> Load {
    let gap = velocity - now.state.velocity;
    let lag = turning::lean_lag(now);
    let holding = -now.hull_pull_at(velocity);
    let is_idle = holding == Vector::zeros() && gap.norm() < close_enough(now, velocity);
    let heading = if !is_idle {
        heading_for(now, force_for(now, holding, gap, lag, Burn::Late))
    } else if velocity == Vector::zeros() {
        now.state.heading + now.state.spin * now.run_on_time()
    } else {
        angle_of(velocity)
    };

    let angle = shorter_way(heading - now.state.heading);
    let angle = if angle * side < -RIGHT_ROUND { angle + side * TAU } else { angle };

    let push = closing_push(now, gap, (heading, angle), Burn::Late) - now.pull.dot(&now.nose());
    Load { force: now.along_nose(push), torque: turning::through(now, angle) }
}

/// The push that closes a `gap` in velocity, with `angle` radians still to turn to `heading`.
pub(super) fn closing_push(
    now: &Situation,
    gap: Vector,
    (heading, angle): (f64, f64),
    burn: Burn,
) -> f64 {
    // The gap is closed over `spread` times the time left in the turn, and the push fades as the
    // nose points further off. Wingmen stray least with a `spread` from 0.3 to 0.5.
    let spread = if burn == Burn::Early { 0.4 } else { 2.0 };
    let aim = now.nose().dot(&unit(heading)).max(0.0);
    let left = turning::time_to_turn(now, angle.abs().max(1e-9));
    let time = (spread * (left - 3.0 * now.dt)).max(now.dt);
    let closing = gap.dot(&now.nose()) * now.body.mass / time;
    closing.min(closing * aim.powi(8))
}

/// The gap from `velocity` that is not worth a turn, in m/s.
pub(super) fn close_enough(now: &Situation, velocity: Vector) -> f64 {
    (PRECISION / 2.0 * velocity.norm()).max(1e-3 * now.ship.tolerance())
}

/// The force that holds the ship up and closes `gap` over `lag` seconds, as far as it has thrust.
pub(super) fn force_for(
    now: &Situation,
    holding: Vector,
    gap: Vector,
    lag: f64,
    burn: Burn,
) -> Vector {
    let (mass, thrust) = (now.body.mass, now.ship.thrust);
    let (weight, up) = (holding.norm(), direction_of(holding));
    let mut extra = gap * (mass / lag);
    // Pointing the engine down costs two half turns, so a rocket does not do it for speed that
    // falling would give in that time. A wingman waits for only one half turn, or it would
    // overshoot its slot.
    let half_turns = if burn == Burn::Early { 1.0 } else { 2.0 };
    let free = half_turns * weight * turning::time_to_turn(now, PI) / lag;
    // While it sinks it carries some of its weight, which keeps the nose up to stop the fall.
    let sinking = -extra.dot(&up) - (1.0 - RESERVE) * weight;
    extra += up * sinking.clamp(0.0, free);
    if (holding + extra).norm() <= thrust || weight >= thrust {
        return holding + extra;
    }
    let direction = direction_of(extra);
    let along = holding.dot(&direction);
    holding + direction * ((along * along + thrust * thrust - weight * weight).sqrt() - along)
}

/// The heading at which the engine and the keel together give `force`, as nearly as they can.
pub(super) fn heading_for(now: &Situation, force: Vector) -> f64 {
    let (velocity, wanted) = (now.state.velocity, angle_of(force));
    let airflow = velocity - now.world.wind;
    if now.body.drag.side_drag == 0.0 || airflow == Vector::zeros() {
        return wanted;
    }
    // The keel does nothing along the airflow, bow or stern first, and helps from there on.
    let off = shorter_way(angle_of(airflow) - wanted);
    let streamlined = wanted + if off.abs() > FRAC_PI_2 { shorter_way(off + PI) } else { off };
    let hull = now.hull_pull_at(velocity);
    let across =
        |heading: f64| (force + hull - now.pull_at(velocity, heading)).perp(&unit(heading));
    // If the wanted force points against the ship's motion, the keel's side force spoils it. The
    // nose then turns a little toward the direction of motion, so that the engine cancels that
    // force.
    let leaning = wanted + STEEPEST_TRIM.copysign(off);
    let can_lean = off.abs() > FRAC_PI_2 && across(leaning) * across(wanted) < 0.0;
    zero_between(if can_lean { leaning } else { streamlined }, wanted, 1e-6, across)
}
