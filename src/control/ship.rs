//! A ship's limits, and its choice of controllers.

use crate::error::{Result, non_negative, positive};

named_choice! {
    /// How a ship's force may point.
    Drive {
        /// One force in any direction, at most `thrust`.
        #[default]
        Steer = "steer",
        /// A push along the nose of at most `thrust`, plus a brake of at most `brake` against
        /// drift and excess speed.
        Split = "split",
        /// At most `thrust` along the nose, plus at most `side_thrust` across it.
        Decomposed = "decomposed",
        /// Along the nose only, never backwards: a rocket.
        Forward = "forward",
    }
}

named_choice! {
    /// What the drive does as the velocity nears the one that the keys ask for.
    Settle {
        /// Just the force that closes the gap in one tick, allowing for drag and weight.
        #[default]
        Exact = "exact",
        /// Full force, or none once a tick of it would overshoot.
        DeadBand = "dead-band",
        /// Always full force, which chatters.
        None = "none",
    }
}

named_choice! {
    /// How the keys become torque.
    Turning {
        /// Just the torque that reaches the wanted spin in one tick, up to the limit.
        #[default]
        Exact = "exact",
        /// Torque in proportion to the missing spin, and spin damping once the keys are let go.
        Proportional = "proportional",
        /// Full torque until the spin is reached, and spin damping once the keys are let go.
        OnOff = "on-off",
    }
}

named_choice! {
    /// How the autopilot reaches a point or a heading. All but the first are common recipes, here
    /// to be compared with it.
    Arrival {
        /// Brakes at the last moment, worked out from mass, limits, drag, wind and weight.
        #[default]
        Planned = "planned",
        /// Inside a radius, brakes with a force that fades toward the point.
        BrakingRadius = "braking-radius",
        /// Inside that radius, switches on very strong damping.
        Damped = "damped",
        /// Top speed, then a creep, then a hold, each inside its own radius.
        Staged = "staged",
    }
}

/// A ship's limits and controllers. Its mass and drag are its [`Body`](crate::Body)'s.
///
/// The default has 10 N, 10 N·m, 8 m/s and 200°/s, and the default of each choice.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Ship {
    pub(super) thrust: f64,
    pub(super) torque: f64,
    pub(super) max_speed: f64,
    pub(super) max_turn_rate: f64,
    pub(super) thrust_turn_ratio: f64,
    pub(super) smoothing: f64,
    pub(super) drive: Drive,
    pub(super) settle: Settle,
    pub(super) turning: Turning,
    pub(super) arrival: Arrival,
    brake: Option<f64>,
    side_thrust: Option<f64>,
    spin_damping: Option<f64>,
    tolerance: Option<f64>,
    pub(super) slow_radius: Option<f64>,
    pub(super) hold_radius: Option<f64>,
    pub(super) creep_speed: Option<f64>,
    pub(super) avoidance: Option<f64>,
}

impl Default for Ship {
    fn default() -> Self {
        Self {
            thrust: 10.0,
            torque: 10.0,
            max_speed: 8.0,
            max_turn_rate: 200f64.to_radians(),
            thrust_turn_ratio: 0.5,
            smoothing: 0.0,
            drive: Drive::default(),
            settle: Settle::default(),
            turning: Turning::default(),
            arrival: Arrival::default(),
            brake: None,
            side_thrust: None,
            spin_damping: None,
            tolerance: None,
            slow_radius: None,
            hold_radius: None,
            creep_speed: None,
            avoidance: None,
        }
    }
}

/// Builders for the figures that follow from others until they are set.
macro_rules! overrides {
    ($($(#[$doc:meta])+ $field:ident, $setter:ident, $check:path;)+) => {$(
        $(#[$doc])+
        pub fn $setter(self, $field: f64) -> Result<Self> {
            Ok(Self { $field: Some($check(stringify!($field), $field)?), ..self })
        }
    )+};
}

impl Ship {
    validated_fields! {
        /// The largest force of the main engine, in newtons.
        thrust, with_thrust, non_negative;
        /// The largest torque, in N·m.
        torque, with_torque, non_negative;
        /// In m/s.
        max_speed, with_max_speed, positive;
        /// In rad/s.
        max_turn_rate, with_max_turn_rate, positive;
        /// What the keys' turn rate is multiplied by while Up is held; 0.5 by default.
        thrust_turn_ratio, with_thrust_turn_ratio, non_negative;
        /// The time constant, in seconds, with which the keys' force eases in and out; 0 for none.
        smoothing, with_smoothing, non_negative;
    }

    settings! {
        /// How its force may point.
        drive, with_drive: Drive;
        /// What the keys' force does near the wanted velocity.
        settle, with_settle: Settle;
        /// How the keys become torque.
        turning, with_turning: Turning;
        /// How the autopilot flies.
        arrival, with_arrival: Arrival;
    }

    overrides! {
        /// Sets [`Self::brake`].
        brake, with_brake, non_negative;
        /// Sets [`Self::side_thrust`].
        side_thrust, with_side_thrust, non_negative;
        /// Sets [`Self::spin_damping`].
        spin_damping, with_spin_damping, non_negative;
        /// Sets [`Self::tolerance`].
        tolerance, with_tolerance, positive;
        /// Sets where `staged` slows to a creep, in metres. By default, a fifth further out than
        /// it takes to stop from top speed.
        slow_radius, with_slow_radius, positive;
        /// Sets where `staged` stops creeping, in metres. By default, twice what it takes to stop
        /// from a creep.
        hold_radius, with_hold_radius, positive;
        /// Sets how fast `staged` creeps, in m/s. By default, a tenth of top speed.
        creep_speed, with_creep_speed, positive;
        /// Has the autopilot steer round [`Obstacles`](crate::Obstacles), as a disc of this radius
        /// in metres. The keys and the throttle are never overruled.
        avoidance, with_avoidance, positive;
    }

    /// The radius with which it steers round obstacles, if it does.
    pub fn avoidance(&self) -> Option<f64> {
        self.avoidance
    }

    /// The force that the drive can give whichever way the nose points, in newtons. It is `None`
    /// if that is so little, beside the thrust or the `holding` newtons that staying still takes,
    /// that the ship had better fly as a rocket.
    pub(super) fn holonomic_force(&self, holding: f64) -> Option<f64> {
        let limit = match self.drive {
            Drive::Steer => self.thrust,
            Drive::Split => self.thrust.min(self.brake()),
            Drive::Decomposed => self.thrust.min(self.side_thrust()),
            Drive::Forward => 0.0,
        };
        let is_rocket = limit < self.thrust && limit <= (0.1 * self.thrust).max(1.1 * holding);
        (!is_rocket).then_some(limit)
    }

    /// The same ship with other engines.
    pub(super) fn with_forces(self, drive: Drive, thrust: f64, side_thrust: f64) -> Self {
        Self { drive, thrust, side_thrust: Some(side_thrust), ..self }
    }

    /// Widens the default tolerance to `distance`. One that the game has set stands.
    pub(super) fn with_tolerance_at_least(self, distance: f64) -> Self {
        Self { tolerance: self.tolerance.or(Some(self.tolerance().max(distance))), ..self }
    }

    /// The `split` drive's brake, in newtons; [`Self::thrust`] by default.
    pub fn brake(&self) -> f64 {
        self.brake.unwrap_or(self.thrust)
    }

    /// The `decomposed` drive's force across the nose, in newtons; [`Self::thrust`] by default.
    pub fn side_thrust(&self) -> f64 {
        self.side_thrust.unwrap_or(self.thrust)
    }

    /// c in w' = w/(1 + c·dt), per second, which acts while the keys ask for no turn. By default
    /// 20 for `proportional` and 50 for `on-off`; `exact` uses none.
    pub fn spin_damping(&self) -> f64 {
        self.spin_damping.unwrap_or(match self.turning {
            Turning::Exact => 0.0,
            Turning::Proportional => 20.0,
            Turning::OnOff => 50.0,
        })
    }

    /// How near a point counts as on it, in metres: 0.01 by default, or 0.1 for `forward`.
    pub fn tolerance(&self) -> f64 {
        self.tolerance.unwrap_or(if self.drive == Drive::Forward { 0.1 } else { 0.01 })
    }
}
