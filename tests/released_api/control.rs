//! Ships and their orders, as released at commit dcac711.

use super::*;

fn arrival() {
    traits!(Arrival: Auto + Clone + Copy + Debug + Default + PartialEq + Eq + Hash + Display + FromStr<Err = Error>);
    #[cfg(feature = "serde")]
    traits!(Arrival: serde::Serialize + serde::de::DeserializeOwned);
    numbered!(Arrival: Planned, BrakingRadius, Damped, Staged);
    let _: &'static [Arrival] = Arrival::ALL;
    let _: &'static [&'static str] = Arrival::NAMES;
    functions! { Arrival:
        name(it: Arrival) -> &'static str;
    }
}

fn command() {
    traits!(Command: Auto + Clone + Copy + Debug + Default + PartialEq);
    #[cfg(feature = "serde")]
    traits!(Command: serde::Serialize + serde::de::DeserializeOwned);
    functions! { Command:
        load(it: &Command) -> Load;
    }
}

fn drive() {
    traits!(Drive: Auto + Clone + Copy + Debug + Default + PartialEq + Eq + Hash + Display + FromStr<Err = Error>);
    #[cfg(feature = "serde")]
    traits!(Drive: serde::Serialize + serde::de::DeserializeOwned);
    numbered!(Drive: Steer, Split, Decomposed, Forward);
    let _: &'static [Drive] = Drive::ALL;
    let _: &'static [&'static str] = Drive::NAMES;
    functions! { Drive:
        name(it: Drive) -> &'static str;
    }
}

fn intent() {
    traits!(Intent: Auto + Clone + Copy + Debug + PartialEq + Default);
    #[cfg(feature = "serde")]
    traits!(Intent: serde::Serialize + serde::de::DeserializeOwned);
    built!(Intent: Intent::Keys { 0: Keys });
    built!(Intent: Intent::Goto { 0: [f64; 2] });
    built!(Intent: Intent::Face { 0: f64 });
    built!(Intent: Intent::Follow { 0: Target });
    built!(Intent: Intent::Intercept { 0: Target });
    built!(Intent: Intent::Stick { 0: [f64; 2] });
    built!(Intent: Intent::Throttle { throttle: f64, turn: f64 });
    functions! { Intent:
        checked(it: Intent) -> Result<Intent>;
    }
}

fn keys() {
    traits!(Keys: Auto + Clone + Copy + Debug + Default + PartialEq + Eq);
    #[cfg(feature = "serde")]
    traits!(Keys: serde::Serialize + serde::de::DeserializeOwned);
    functions! { Keys:
        up(it: &Keys) -> bool;
        with_up(it: Keys, up: bool) -> Keys;
        down(it: &Keys) -> bool;
        with_down(it: Keys, down: bool) -> Keys;
        left(it: &Keys) -> bool;
        with_left(it: Keys, left: bool) -> Keys;
        right(it: &Keys) -> bool;
        with_right(it: Keys, right: bool) -> Keys;
    }
}

fn obstacle() {
    traits!(Obstacle: Auto + Clone + Copy + Debug + PartialEq + From<Wall>);
    traits!(Obstacles: FromIterator<Obstacle>);
    #[cfg(feature = "serde")]
    traits!(Obstacle: serde::Serialize + serde::de::DeserializeOwned);
    functions! { Obstacle:
        disc(centre: impl Into<[f64; 2]>, radius: f64) -> Result<Obstacle>;
        wall(from: impl Into<[f64; 2]>, to: impl Into<[f64; 2]>) -> Result<Obstacle>;
        with_velocity(it: Obstacle, velocity: impl Into<[f64; 2]>) -> Result<Obstacle>;
        part_of(it: Obstacle, centre: impl Into<[f64; 2]>) -> Obstacle;
    }
}

fn obstacles() {
    traits!(Obstacles: Auto + Clone + Debug + Default + FromIterator<Obstacle>);
    #[cfg(feature = "serde")]
    traits!(Obstacles: serde::Serialize + serde::de::DeserializeOwned);
    functions! { Obstacles:
        and(it: &Obstacles, more: impl IntoIterator<Item = Obstacle>) -> Obstacles;
        len(it: &Obstacles) -> usize;
        is_empty(it: &Obstacles) -> bool;
    }
}

fn route() {
    traits!(Route: Auto + Clone + Debug + PartialEq);
    #[cfg(feature = "serde")]
    traits!(Route: serde::Serialize + serde::de::DeserializeOwned);
    functions! { Route:
        new(waypoints: impl IntoIterator<Item = impl Into<[f64; 2]>>, pass_radius: f64) -> Result<Route>;
        waypoints(it: &Route) -> &[[f64; 2]];
        pass_radius(it: &Route) -> f64;
        with_pass_radius(it: Route, pass_radius: f64) -> Result<Route>;
        repeat(it: &Route) -> bool;
        with_repeat(it: Route, repeat: bool) -> Route;
    }
}

fn settle() {
    traits!(Settle: Auto + Clone + Copy + Debug + Default + PartialEq + Eq + Hash + Display + FromStr<Err = Error>);
    #[cfg(feature = "serde")]
    traits!(Settle: serde::Serialize + serde::de::DeserializeOwned);
    numbered!(Settle: Exact, DeadBand, None);
    let _: &'static [Settle] = Settle::ALL;
    let _: &'static [&'static str] = Settle::NAMES;
    functions! { Settle:
        name(it: Settle) -> &'static str;
    }
}

fn ship() {
    traits!(Ship: Auto + Clone + Copy + Debug + PartialEq + Default);
    #[cfg(feature = "serde")]
    traits!(Ship: serde::Serialize + serde::de::DeserializeOwned);
    functions! { Ship:
        thrust(it: &Ship) -> f64;
        with_thrust(it: Ship, thrust: f64) -> Result<Ship>;
        torque(it: &Ship) -> f64;
        with_torque(it: Ship, torque: f64) -> Result<Ship>;
        max_speed(it: &Ship) -> f64;
        with_max_speed(it: Ship, max_speed: f64) -> Result<Ship>;
        max_turn_rate(it: &Ship) -> f64;
        with_max_turn_rate(it: Ship, max_turn_rate: f64) -> Result<Ship>;
        thrust_turn_ratio(it: &Ship) -> f64;
        with_thrust_turn_ratio(it: Ship, thrust_turn_ratio: f64) -> Result<Ship>;
        smoothing(it: &Ship) -> f64;
        with_smoothing(it: Ship, smoothing: f64) -> Result<Ship>;
        drive(it: &Ship) -> Drive;
        with_drive(it: Ship, drive: Drive) -> Ship;
        settle(it: &Ship) -> Settle;
        with_settle(it: Ship, settle: Settle) -> Ship;
        turning(it: &Ship) -> Turning;
        with_turning(it: Ship, turning: Turning) -> Ship;
        arrival(it: &Ship) -> Arrival;
        with_arrival(it: Ship, arrival: Arrival) -> Ship;
        with_brake(it: Ship, brake: f64) -> Result<Ship>;
        with_side_thrust(it: Ship, side_thrust: f64) -> Result<Ship>;
        with_spin_damping(it: Ship, spin_damping: f64) -> Result<Ship>;
        with_tolerance(it: Ship, tolerance: f64) -> Result<Ship>;
        with_slow_radius(it: Ship, slow_radius: f64) -> Result<Ship>;
        with_hold_radius(it: Ship, hold_radius: f64) -> Result<Ship>;
        with_creep_speed(it: Ship, creep_speed: f64) -> Result<Ship>;
        with_avoidance(it: Ship, avoidance: f64) -> Result<Ship>;
        avoidance(it: &Ship) -> Option<f64>;
        brake(it: &Ship) -> f64;
        side_thrust(it: &Ship) -> f64;
        spin_damping(it: &Ship) -> f64;
        tolerance(it: &Ship) -> f64;
        with_time_to_speed(it: Ship, body: &Body, seconds: f64) -> Result<Ship>;
        with_half_turn_time(it: Ship, body: &Body, seconds: f64) -> Result<Ship>;
        control(it: &Ship, world: &World, body: &Body, state: &State, intent: Intent, previous: Command) -> Command;
        has_arrived(it: &Ship, state: &State, intent: Intent) -> bool;
        too_weak_to_hold(it: &Ship, world: &World, body: &Body) -> Option<f64>;
        bank(heading: f64) -> f64;
    }
}

fn target() {
    traits!(Target: Auto + Clone + Copy + Debug + Default + PartialEq + From<State>);
    #[cfg(feature = "serde")]
    traits!(Target: serde::Serialize + serde::de::DeserializeOwned);
    functions! { Target:
        new(position: impl Into<[f64; 2]>, velocity: impl Into<[f64; 2]>) -> Target;
        offset_by(it: Target, offset: impl Into<[f64; 2]>) -> Target;
        position(it: &Target) -> [f64; 2];
        velocity(it: &Target) -> [f64; 2];
        radius(it: &Target) -> f64;
        with_radius(it: Target, radius: f64) -> Result<Target>;
    }
}

fn turning() {
    traits!(Turning: Auto + Clone + Copy + Debug + Default + PartialEq + Eq + Hash + Display + FromStr<Err = Error>);
    #[cfg(feature = "serde")]
    traits!(Turning: serde::Serialize + serde::de::DeserializeOwned);
    numbered!(Turning: Exact, Proportional, OnOff);
    let _: &'static [Turning] = Turning::ALL;
    let _: &'static [&'static str] = Turning::NAMES;
    functions! { Turning:
        name(it: Turning) -> &'static str;
    }
}
