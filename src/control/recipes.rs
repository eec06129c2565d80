//! The common recipes for arriving, with their faults left in.

use super::situation::{Situation, direction_of};
use super::{Arrival, Drive, Settle, drive, turning};
use crate::physics::{Load, Vector, angle_of, shorter_way};

/// Per second.
const STRONG_DAMPING: f64 = 50.0;

/// A move to a point. A turn to a heading is the same move along one axis.
struct Move {
    offset: Vector,
    velocity: Vector,
    acceleration: f64,
    top_speed: f64,
    creep_speed: Option<f64>,
    slow_radius: Option<f64>,
    hold_radius: Option<f64>,
}

/// What a recipe does in one tick.
struct Action {
    /// The velocity to drive toward, with which fraction of full force; or none, to coast.
    drive: Option<(Vector, f64)>,
    damping: f64,
}

impl Move {
    fn action(&self, arrival: Arrival, dt: f64) -> Action {
        let (distance, course) = (self.offset.norm(), direction_of(self.offset));
        let head_at = |speed: f64| Some((course * speed.min(distance / dt), 1.0));
        let free = |drive| Action { drive, damping: 0.0 };
        // A force that fades to nothing over R does the work a·R/2, which must equal v²/2.
        let radius = self.top_speed.powi(2) / self.acceleration;
        match arrival {
            Arrival::BrakingRadius if distance < radius => {
                free(Some((Vector::zeros(), distance / radius)))
            }
            Arrival::Damped if distance < radius => {
                Action { drive: head_at(self.top_speed), damping: STRONG_DAMPING }
            }
            Arrival::Staged => {
                let creep = self.creep_speed.unwrap_or(self.top_speed / 10.0);
                if distance > self.slow_radius.unwrap_or(0.6 * radius) {
                    free(head_at(self.top_speed))
                } else if distance > self.hold_radius.unwrap_or(creep * creep / self.acceleration) {
                    free(head_at(creep))
                } else if self.velocity.norm() > creep {
                    free(head_at(0.0))
                } else if self.velocity.dot(&self.offset) < 0.0 {
                    free(head_at(creep))
                } else {
                    Action { drive: None, damping: STRONG_DAMPING }
                }
            }
            _ => free(head_at(self.top_speed)),
        }
    }
}

pub(super) fn goto(now: &Situation, point: Vector) -> Load {
    let (ship, velocity) = (now.ship, now.state.velocity);
    let trip = Move {
        offset: point - now.state.position,
        velocity,
        acceleration: ship.thrust / now.body.mass,
        top_speed: ship.max_speed,
        creep_speed: ship.creep_speed,
        slow_radius: ship.slow_radius,
        hold_radius: ship.hold_radius,
    };
    let action = trip.action(ship.arrival, now.dt);
    let mut force = velocity * (now.body.mass * turning::damping_rate(action.damping, now.dt));
    let mut pointing = Vector::zeros();
    if let Some((wanted, fraction)) = action.drive {
        let full = drive::toward(now, wanted, Settle::Exact, 1.0);
        force += if fraction < 1.0 { full.cap_magnitude(fraction * ship.thrust) } else { full };
        pointing = if ship.drive == Drive::Forward { now.force_to_reach(wanted) } else { wanted };
    }
    let torque = if pointing.norm() > 0.0 && trip.offset.norm() > ship.tolerance() {
        turning::toward(now, angle_of(pointing))
    } else {
        now.torque_to_reach(0.0)
    };
    Load { force, torque }
}

pub(super) fn face(now: &Situation, heading: f64) -> Load {
    let (ship, spin) = (now.ship, now.state.spin);
    let turn = Move {
        offset: Vector::x() * shorter_way(heading - now.state.heading),
        velocity: Vector::x() * spin,
        acceleration: ship.torque / now.body.inertia,
        top_speed: ship.max_turn_rate,
        creep_speed: None,
        slow_radius: None,
        hold_radius: None,
    };
    let action = turn.action(ship.arrival, now.dt);
    let driven = action.drive.map_or(0.0, |(wanted, fraction)| {
        now.torque_to_reach(wanted.x).clamp(-fraction * ship.torque, fraction * ship.torque)
    });
    let damping = now.body.inertia * spin * turning::damping_rate(action.damping, now.dt);
    Load { force: Vector::zeros(), torque: driven + damping }
}
