//! Turning: from the keys, or a wanted heading, to a torque.

use super::Turning;
use super::braking::Braking;
use super::goal::Goal;
use super::intent::Levers;
use super::scales::NEGLIGIBLE;
use super::situation::Situation;
use crate::math;
use crate::physics::{State, angle_of, shorter_way};

/// A turn stops this far short, in radians. It is more than f32's rounding of a heading, so the
/// torque rests once there.
const ON_HEADING: f64 = 1e-6;

/// A heading that is turning, in radians and rad/s.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Bearing {
    pub angle: f64,
    pub rate: f64,
}

impl Bearing {
    /// The line of sight to `target`. A ship that is on the target keeps its heading.
    pub fn of(target: &Goal, from: &State) -> Self {
        let offset = target.position - from.position;
        let rate = offset.perp(&(target.velocity - from.velocity)) / offset.norm_squared();
        if rate.is_finite() {
            Self { angle: angle_of(offset), rate }
        } else {
            Self { angle: from.heading, rate: 0.0 }
        }
    }
}

pub(super) fn for_levers(now: &Situation, levers: Levers) -> f64 {
    let (ship, spin) = (now.ship, now.state.spin);
    let rate = ship.max_turn_rate * (ship.thrust_turn_ratio * levers.up + (1.0 - levers.up));
    let wanted = rate * levers.turn;
    let damping = if wanted == 0.0 {
        now.body.inertia * spin * damping_rate(ship.spin_damping(), now.dt)
    } else {
        0.0
    };
    match ship.turning {
        Turning::Exact => now.torque_to_reach(wanted),
        Turning::Proportional => {
            let missing = (wanted - spin) / rate.max(f64::MIN_POSITIVE);
            ship.torque * missing.clamp(-1.0, 1.0) + damping
        }
        Turning::OnOff if (wanted - spin) * wanted > 0.0 => ship.torque.copysign(wanted),
        Turning::OnOff => damping,
    }
}

/// The acceleration, per unit of velocity, that gives v' = v/(1 + `damping`·dt) when held.
pub(super) fn damping_rate(damping: f64, dt: f64) -> f64 {
    -damping / (1.0 + damping * dt)
}

/// The torque that reaches `heading` soonest and stops on it.
#[inline]
pub(super) fn toward(now: &Situation, heading: f64) -> f64 {
    through(now, shorter_way(heading - now.state.heading))
}

/// The torque that turns through `angle` radians soonest, even if that is the longer way.
#[inline]
pub(super) fn through(now: &Situation, angle: f64) -> f64 {
    now.torque_to_reach(closing_spin(now, angle, now.state.spin))
}

/// The torque that reaches a `heading` which turns at `rate` rad/s, and then turns with it.
pub(super) fn along_with(now: &Situation, heading: f64, rate: f64) -> f64 {
    let closing =
        closing_spin(now, shorter_way(heading - now.state.heading), now.state.spin - rate);
    let top = now.ship.max_turn_rate;
    now.torque_to_reach((rate + closing).clamp(-top, top))
}

/// The spin to end the tick with, to stop `angle` radians on from a present `spin`.
#[inline]
fn closing_spin(now: &Situation, angle: f64, spin: f64) -> f64 {
    let remaining = angle - spin * now.run_on_time();
    // The game's own torque may drive the turn on, and that leaves less to stop it with.
    let spare = now.ship.torque - now.world.torque * remaining.signum();
    let curve = Braking::at((1.0 - 2.0 * NEGLIGIBLE) * spare / now.body.inertia);
    let top = now.ship.max_turn_rate;
    curve.next_speed_within(top, remaining.abs() - ON_HEADING, now.dt).copysign(remaining)
}

/// How long [`toward`] takes over `angle` radians from rest to rest, at most, in seconds.
pub(super) fn time_to_turn(now: &Situation, angle: f64) -> f64 {
    let spare = (now.ship.torque - now.world.torque.abs()).max(0.0);
    let acceleration = (1.0 - 2.0 * NEGLIGIBLE) * spare / now.body.inertia;
    // Damping takes all of the torque at a spin of acceleration/damping.
    let top = now.ship.max_turn_rate.min(acceleration / now.world.angular_damping);
    let peak = top.min((angle * acceleration).sqrt());
    let achieved = now.world.turn_substep.map_or(peak, |h| math::atan(peak * h) / h);
    let time = angle / achieved + peak / acceleration + 3.0 * now.dt;
    // With no torque this is 0/0. Any time longer than a flight will do.
    if time.is_finite() { time } else { 1e12 }
}

/// The time constant with which a rocket can close a gap in velocity, in seconds. It is most of the
/// time to lean by a radian: any less, and the nose would fall behind and swing about.
pub(super) fn lean_lag(now: &Situation) -> f64 {
    0.8 * time_to_turn(now, 1.0) + now.dt
}

impl Situation<'_> {
    /// Seconds before the ship can push the opposite way.
    #[inline]
    pub fn reversal_time(&self) -> f64 {
        match self.holonomic_force {
            Some(_) => self.dt,
            None => time_to_turn(self, std::f64::consts::PI),
        }
    }
}
