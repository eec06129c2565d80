//! Drives: from a wanted velocity to a force that the ship can give.

use super::intent::Levers;
use super::situation::{Situation, direction_of, fraction_within};
use super::{Drive, Settle, holonomic, tracking};
use crate::math;
use crate::physics::{Load, Vector, left_of};

/// The force for the keys or the throttle, eased from the `previous` tick's.
pub(super) fn for_levers(now: &Situation, levers: Levers, previous: Vector) -> Vector {
    let ship = now.ship;
    let wanted = if levers.down > 0.0 && ship.drive != Drive::Forward {
        toward(now, Vector::zeros(), ship.settle, levers.down)
    } else if levers.up > 0.0 && levers.down == 0.0 {
        toward(now, now.nose() * ship.max_speed, ship.settle, levers.up)
    } else {
        Vector::zeros()
    };
    eased(now, wanted, previous)
}

/// The load for a stick that asks for `velocity`. The force settles and eases as the keys' does.
pub(super) fn for_stick(now: &Situation, velocity: Vector, previous: Vector) -> Load {
    let ship = now.ship;
    // The autopilot's way also holds the ship up, and swings a rocket's engine where it is needed.
    let is_exact_steer = (ship.drive, ship.settle) == (Drive::Steer, Settle::Exact);
    let load = if is_exact_steer || now.holonomic_force.is_none() {
        tracking::fly_at(now, velocity)
    } else {
        let force = toward(now, velocity, ship.settle, 1.0);
        Load { force, torque: holonomic::nose_along(now, velocity) }
    };
    Load { force: eased(now, load.force, previous), ..load }
}

fn eased(now: &Situation, wanted: Vector, previous: Vector) -> Vector {
    let ship = now.ship;
    if ship.smoothing == 0.0 {
        return wanted;
    }
    // The exact decay over a tick, so that the tick rate does not change the feel.
    let ease = |from: Vector| wanted + (from - wanted) * math::exp(-now.dt / ship.smoothing);
    match ship.drive {
        // The engine turns with the ship, so it is the throttle that eases.
        Drive::Forward => ease(now.nose() * previous.norm()),
        _ => within_top_speed(now, ease(previous)),
    }
}

/// As much of `force` as does not end the tick past top speed, or past the speed that the ship has
/// or would reach anyway. An eased force lags, and would still be pushing once the ship got there.
fn within_top_speed(now: &Situation, force: Vector) -> Vector {
    let per_newton = now.dt / now.body.mass;
    let (coasting, gain) = (now.state.velocity + now.pull * per_newton, force * per_newton);
    let cap = now.ship.max_speed.max(now.state.speed()).max(coasting.norm());
    if (coasting + gain).norm() <= cap {
        return force;
    }
    force * fraction_within(coasting, gain, cap).clamp(0.0, 1.0)
}

/// The drive's force toward `velocity`, using at most `fraction` of each of its limits.
pub(super) fn toward(now: &Situation, velocity: Vector, settle: Settle, fraction: f64) -> Vector {
    let ship = now.ship;
    let demand = match settle {
        Settle::Exact => now.force_to_reach(velocity),
        _ => (velocity - now.state.velocity) * (now.body.mass / now.dt),
    };
    // `part` is the force that would close its fraction of the gap in one tick.
    let limited = |part: Vector, limit: f64| match settle {
        Settle::Exact => part.cap_magnitude(fraction * limit),
        Settle::DeadBand if part.norm() <= fraction * limit => Vector::zeros(),
        _ => direction_of(part) * (fraction * limit),
    };
    let along = demand.dot(&now.nose());
    let ahead = now.nose() * along.max(0.0);
    match ship.drive {
        Drive::Steer => limited(demand, ship.thrust),
        Drive::Forward => limited(ahead, ship.thrust),
        Drive::Split => {
            now.add_push(limited(demand - ahead, ship.brake()), limited(ahead, ship.thrust))
        }
        Drive::Decomposed => {
            let beam = left_of(now.nose());
            let across = limited(beam * demand.dot(&beam), ship.side_thrust());
            now.add_push(across, limited(now.nose() * along, ship.thrust))
        }
    }
}
