//! Drives: from a wanted velocity to a force that the ship can give.

use super::situation::{Situation, direction_of};
use super::{Drive, Keys, Settle};
use crate::math;
use crate::physics::{Vector, left_of};

/// The force for the held keys, eased from the `previous` tick's.
pub(super) fn for_keys(now: &Situation, keys: Keys, previous: Vector) -> Vector {
    let ship = now.ship;
    let wanted = if keys.down && ship.drive != Drive::Forward {
        toward(now, Vector::zeros(), ship.settle)
    } else if keys.up && !keys.down {
        toward(now, now.nose * ship.max_speed, ship.settle)
    } else {
        Vector::zeros()
    };
    if ship.smoothing == 0.0 {
        return wanted;
    }
    // The exact decay over a tick, so that the tick rate does not change the feel.
    let ease = |from: Vector| wanted + (from - wanted) * math::exp(-now.dt / ship.smoothing);
    match ship.drive {
        // The engine turns with the ship, so it is the throttle that eases.
        Drive::Forward => ease(now.nose * previous.norm()),
        _ => within_top_speed(now, ease(previous)),
    }
}

/// As much of `force` as does not end the tick past top speed, or past the speed that the ship has
/// or would reach anyway. An eased force lags, and would still be pushing once the ship got there.
fn within_top_speed(now: &Situation, force: Vector) -> Vector {
    let per_newton = now.dt / now.body.mass;
    let (coasting, gain) = (now.state.velocity + now.pull() * per_newton, force * per_newton);
    let cap = now.ship.max_speed.max(now.state.speed()).max(coasting.norm());
    if (coasting + gain).norm() <= cap {
        return force;
    }
    // The larger root of |coasting + share·gain| = cap.
    let (along, size) = (coasting.dot(&gain), gain.norm_squared());
    let spare = (cap * cap - coasting.norm_squared()).max(0.0);
    force * (((along * along + size * spare).sqrt() - along) / size).clamp(0.0, 1.0)
}

/// The drive's force toward `velocity`.
pub(super) fn toward(now: &Situation, velocity: Vector, settle: Settle) -> Vector {
    let ship = now.ship;
    let demand = match settle {
        Settle::Exact => now.force_to_reach(velocity),
        _ => (velocity - now.state.velocity) * (now.body.mass / now.dt),
    };
    // `part` is the force that would close its share of the gap in one tick.
    let limited = |part: Vector, limit: f64| match settle {
        Settle::Exact => part.cap_magnitude(limit),
        Settle::DeadBand if part.norm() <= limit => Vector::zeros(),
        _ => direction_of(part) * limit,
    };
    let along = demand.dot(&now.nose);
    let ahead = now.nose * along.max(0.0);
    match ship.drive {
        Drive::Steer => limited(demand, ship.thrust),
        Drive::Forward => limited(ahead, ship.thrust),
        Drive::Split => {
            add_push(now, limited(demand - ahead, ship.brake()), limited(ahead, ship.thrust))
        }
        Drive::Decomposed => {
            let beam = left_of(now.nose);
            let across = limited(beam * demand.dot(&beam), ship.side_thrust());
            add_push(now, across, limited(now.nose * along, ship.thrust))
        }
    }
}

/// `other` plus `push`, which lies along the nose. A forward push is cut so that the tick ends no
/// faster than top speed, or than the present speed if that is more. Uncut, the forward speed
/// would be topped up while the drift was still there, and a turn would gain speed.
pub(super) fn add_push(now: &Situation, other: Vector, push: Vector) -> Vector {
    let per_newton = now.dt / now.body.mass;
    let unpushed = now.state.velocity + (other + now.pull()) * per_newton;
    let cap = now.ship.max_speed.max(now.state.speed());
    let fastest_ahead = (cap * cap - unpushed.perp(&now.nose).powi(2)).max(0.0).sqrt();
    let allowed = ((fastest_ahead - unpushed.dot(&now.nose)) / per_newton).max(0.0);
    other + if push.dot(&now.nose) > allowed { now.nose * allowed } else { push }
}
