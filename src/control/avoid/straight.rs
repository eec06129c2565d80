//! A stop along the line of flight, for a ship whose path nothing bends. A rocket coasts until it
//! has turned round, and then both kinds brake at a constant rate.

use super::sweep::Frame;
use super::traffic::{PIECES, Stop};
use super::view::View;
use crate::control::braking::Braking;
use crate::control::rocket::flip;
use crate::control::rocket::turn::Turn;
use crate::control::scales::{PRECISION, UNCERTAINTY};
use crate::control::situation::direction_of;
use crate::control::{holonomic, turning};
use crate::physics::{Load, State, Vector, angle_of, shorter_way};

pub(super) struct Straight {
    frame: Vector,
    /// The ship's velocity in that frame.
    velocity: Vector,
    curve: Braking,
}

impl Straight {
    /// Whether the ship can stop in `frame` without leaving its line.
    pub fn suits(view: &View, frame: Frame) -> bool {
        let now = view.now;
        let carried = view.holonomic.map_or(Vector::zeros(), |_| now.world.gravity * now.body.mass);
        now.body.drag.side_drag == 0.0
            && now.attractors.iter().all(|attractor| attractor.strength == 0.0)
            && now.hull_pull_at(frame.velocity()) == carried
    }

    /// The stop from `state`.
    pub fn new(view: &View, frame: Frame, state: &State) -> Self {
        let (now, frame) = (view.now, frame.velocity());
        let velocity = state.velocity - frame;
        let curve = Braking::at((1.0 - PRECISION) * now.spare_acceleration(0.0));
        if view.holonomic.is_some() || velocity == Vector::zeros() {
            return Self { frame, velocity, curve };
        }
        let angle = shorter_way(angle_of(-velocity) - state.heading);
        // The drift that a burn this far off its line leaves is within the uncertainty of a stop.
        let is_aimed = angle.abs() + state.spin * state.spin * now.body.inertia / now.ship.torque
            < UNCERTAINTY / 2.0;
        // A turn in ticks, and against the game's torque or damping, is slower than the ideal one.
        let ideal = |angle, spin| Turn::new(now, angle, spin).duration();
        let slowness = (view.flip - 3.0 * now.dt) / ideal(std::f64::consts::PI, 0.0);
        let delay =
            if is_aimed { 0.0 } else { (slowness * ideal(angle, state.spin) + now.dt).min(1e9) };
        Self { frame, velocity, curve: curve.after(delay) }
    }

    /// The load for this tick, from the ship's present state. A holonomic ship keeps `torque`.
    pub fn load(&self, view: &View, torque: f64) -> Load {
        let now = view.now;
        let change = -self.velocity.cap_magnitude(self.curve.deceleration * now.dt);
        let wanted = self.frame + self.velocity + change;
        match view.holonomic {
            // It is never worth thrust to keep drag from slowing the ship sooner.
            Some(_) if now.force_to_reach(wanted).dot(&change) < -now.pull_at_rest.dot(&change) => {
                Load { force: -now.pull_at_rest.cap_magnitude(now.ship.thrust), torque }
            }
            Some(limit) => Load { force: holonomic::force_toward(now, wanted, limit), torque },
            // A creep this slow is not worth a turn.
            None if self.velocity.norm() * view.flip < 1e-4 * view.radius => {
                Load { force: Vector::zeros(), torque: turning::through(now, 0.0) }
            }
            None => flip::burn(
                now,
                angle_of(change),
                now.force_to_reach(wanted).dot(&now.nose()),
                UNCERTAINTY / 2.0,
            ),
        }
    }

    pub fn path(&self, view: &View) -> Stop {
        let (now, speed) = (view.now, self.velocity.norm());
        let Braking { deceleration, delay, .. } = self.curve;
        // Only a rocket coasts, and so is slowed by drag.
        let coasting =
            |time: f64| self.curve.with_drag(now.drag_factor()).after(time.min(delay)).coast(speed);
        let burn = coasting(delay).1 / deceleration;
        // The integrator carries the body on for a part of a tick, at the speed that it has lost.
        let lag = now.run_on_time() - now.dt / 2.0;
        let points = std::array::from_fn(|index| {
            let time = (delay + burn) * index as f64 / PIECES as f64;
            let ((coasted, left), braked) = (coasting(time), (time - delay).max(0.0));
            let distance = coasted + (left - deceleration * (braked / 2.0 - lag.max(0.0))) * braked;
            // The last tick brakes with less than the full force, and so covers a little more.
            let distance =
                distance + (deceleration * now.dt / 8.0).min(speed / 2.0) * now.dt.min(braked);
            direction_of(self.velocity) * distance
        });
        Stop { points, duration: delay + burn }
    }
}
