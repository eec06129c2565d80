//! The ideal ship that the controllers fly in place of a set of thrusters.
//!
//! It has the force and the torque that the thrusters can be relied on for. One that cannot push every
//! way is a rocket, whose nose the controllers take to be its best direction.

use super::ThrusterLayout;
use crate::control::scales::{RESERVE, UNCERTAINTY, WORTH_A_CHANGE};
use crate::control::{Conditions, Drive, Intent, Ship};
use crate::physics::{Vector, angle_of, to_body};

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(in crate::control) struct Equivalent {
    pub ship: Ship,
    /// From the real nose to this ship's, in radians.
    pub nose: f64,
    /// The least change of spin that its pulses can be relied on for, in rad/s.
    pub spin_step: f64,
    /// See [`Conditions::turning_force`].
    turning_force: [Vector; 2],
}

impl Equivalent {
    /// `steps` are the least changes of velocity and spin that its pulses can be relied on for.
    pub fn new(
        layout: &ThrusterLayout,
        (given, intent): (Ship, Intent),
        conditions: &Conditions,
        [speed_step, spin_step]: [f64; 2],
    ) -> Self {
        let is_by_hand = matches!(intent, Intent::Keys(_) | Intent::Throttle { .. });
        let holding = if is_by_hand { 0.0 } else { conditions.pull_at_rest().norm() };
        let (best, ahead) = (layout.best.norm(), layout.ahead);
        let with = |thrust: f64, side: f64| given.with_forces(Drive::Decomposed, thrust, side);
        let is_rocket = with(best, layout.all_round).holonomic_force(holding).is_none();
        // A rocket's plans count on its thrust while it turns.
        let shares = is_rocket && !is_by_hand;
        let [(best, best_turning), (ahead, ahead_turning)] =
            [(best, 0), (ahead, 1)].map(|(thrust, way)| {
                if shares { share(thrust, layout.together[way], holding) } else { (thrust, 1.0) }
            });
        // A player expects Up to go along the nose, and a lander must come down on its legs.
        let nose_will_do = match intent {
            _ if is_by_hand => with(best, ahead).holonomic_force(holding).is_some(),
            Intent::Land { .. } => ahead > holding / WORTH_A_CHANGE,
            _ => ahead >= WORTH_A_CHANGE * best && ahead > holding / WORTH_A_CHANGE,
        };
        let keeps_nose = !is_rocket || nose_will_do || matches!(intent, Intent::Face(_));
        let (way, thrust, turning) = match keeps_nose || best == 0.0 {
            true => (Vector::x(), ahead, ahead_turning),
            false => (layout.best.normalize(), best, best_turning),
        };

        let mut ship = match shares {
            true => given.with_forces(Drive::Forward, thrust, 0.0),
            false => with(thrust, layout.all_round),
        };
        let [left, right] = layout.torques();
        ship.torque = if is_by_hand { left.max(right) } else { turning * left.min(right) };
        let stray = layout.turns.iter().map(|turn| turn.stray.norm()).fold(0.0, f64::max);
        if stray > 0.0 && !is_by_hand {
            // A turn must not push so hard, or leave it so fast, that its engine cannot make up for it.
            let body = conditions.body;
            ship.torque = ship.torque.min(RESERVE * best / stray);
            let rate = RESERVE * ship.max_speed / (stray * body.inertia / body.mass);
            ship.max_turn_rate = ship.max_turn_rate.min(rate);
        }
        Self {
            ship: ship.with_tolerance_at_least(speed_step),
            nose: if way == Vector::x() { 0.0 } else { angle_of(way) },
            spin_step,
            turning_force: layout.turns.map(|turn| to_body(turn.stray, way)),
        }
    }

    /// The conditions as this ship sees them.
    pub fn conditions(&self, real: &Conditions) -> Conditions {
        let mut conditions = Conditions { turning_force: self.turning_force, ..*real };
        if self.nose != 0.0 {
            // A keel would be at the wrong angle in the model, so it is left to the estimate.
            conditions.body.drag.side_drag = 0.0;
        }
        conditions
    }
}

/// A thrust, and a fraction of the torque, that can be given at once, if the fraction `together` of both
/// can. Every point between that pair and the whole `thrust` with no torque is within reach too. The
/// more that they compete, the more it favours the thrust, of which it keeps enough for `holding` newtons.
fn share(thrust: f64, together: f64, holding: f64) -> (f64, f64) {
    let contested = 1.0 - together;
    let needed = (holding / WORTH_A_CHANGE / thrust - together) / contested;
    let favour = contested.max(needed.min(1.0 - UNCERTAINTY));
    (thrust * (together + favour * contested), together * (1.0 - favour))
}
