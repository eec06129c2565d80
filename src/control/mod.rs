//! Ship controllers: pure functions from a state and an intent to a load.

mod approach;
mod conditions;
mod drive;
mod goal;
mod pilot;
mod planned;
mod recipes;
mod rocket;
mod ship;
mod situation;
mod tuning;
mod turning;

pub(crate) use conditions::Conditions;
pub(crate) use pilot::Pilot;
pub use ship::{Arrival, Drive, Settle, Ship, Turning};

use std::mem::discriminant;

use crate::error::{Result, finite, finite_vector};
use crate::physics::{Body, Load, State, Vector, World, shorter_way};
use situation::Situation;

/// How near a heading counts as on it, in radians; and how slow a spin as none, in rad/s.
const HEADING_TOLERANCE: f64 = 0.1 * std::f64::consts::PI / 180.0;

/// The arrow keys that are held. The default is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Keys {
    up: bool,
    down: bool,
    left: bool,
    right: bool,
}

impl Keys {
    settings! {
        /// Asks for top speed along the nose.
        up, with_up: bool;
        /// Asks to stop, and wins over Up. The `forward` drive cannot brake, so it coasts.
        down, with_down: bool;
        /// Asks to turn anticlockwise.
        left, with_left: bool;
        /// Asks to turn clockwise.
        right, with_right: bool;
    }
}

/// What a ship is asked to do. The default is no keys held.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Intent {
    /// Fly by hand.
    Keys(Keys),
    /// Reach this point, in metres, and stay at rest on it.
    Goto([f64; 2]),
    /// Turn to this heading, in radians, by the shorter way, and stay on it.
    Face(f64),
}

impl Default for Intent {
    fn default() -> Self {
        Self::Keys(Keys::default())
    }
}

impl Intent {
    /// Refuses NaN, and figures past the limit of ±1e12. Calls that store an intent do this too.
    pub fn checked(self) -> Result<Self> {
        match self {
            Self::Keys(_) => Ok(self),
            Self::Goto(point) => finite_vector("goto", point).map(|_| self),
            Self::Face(heading) => finite("face", heading).map(|_| self),
        }
    }
}

/// A controller's decision for one tick, and all that it remembers. Start from the default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Command {
    load: Load,
    intent: Intent,
    rocket: rocket::Memory,
}

impl Command {
    /// The force and torque to hold for the tick. Drag and weight are not in it.
    pub fn load(&self) -> Load {
        self.load
    }
}

impl Ship {
    /// Decides the load for one tick, and applies nothing. Pass the last tick's result as
    /// `previous`. The autopilot allows for how the world's integrator turns force into distance.
    ///
    /// ```
    /// use dragline::{Body, Command, Intent, Keys, Ship, State, World};
    ///
    /// let space = World::default().with_gravity([0.0, 0.0])?;
    /// let ship = Ship::default().with_thrust(25.0)?;
    /// let up = Intent::Keys(Keys::default().with_up(true));
    /// let command = ship.control(&space, &Body::new(2.0)?, &State::default(), up, Command::default());
    /// assert_eq!(command.load().force(), [25.0, 0.0]);
    /// # Ok::<(), dragline::Error>(())
    /// ```
    #[must_use]
    pub fn control(
        &self,
        world: &World,
        body: &Body,
        state: &State,
        intent: Intent,
        previous: Command,
    ) -> Command {
        self.command(&Conditions::new(world, body), state, intent, previous)
    }

    fn command(
        &self,
        conditions: &Conditions,
        state: &State,
        intent: Intent,
        previous: Command,
    ) -> Command {
        let now = Situation::new(self, conditions, state);
        let is_same_kind = discriminant(&previous.intent) == discriminant(&intent);
        let mut rocket = if is_same_kind { previous.rocket } else { Default::default() };
        let load = match (intent, self.arrival) {
            (Intent::Keys(keys), _) => Load {
                force: drive::for_keys(&now, keys, previous.load.force),
                torque: turning::for_keys(&now, keys),
            },
            (Intent::Goto(point), Arrival::Planned) => {
                planned::goto(&now, point.into(), &mut rocket)
            }
            (Intent::Goto(point), _) => recipes::goto(&now, point.into()),
            (Intent::Face(heading), Arrival::Planned) => {
                Load { force: Vector::zeros(), torque: turning::toward(&now, heading) }
            }
            (Intent::Face(heading), _) => recipes::face(&now, heading),
        };
        Command { load, intent, rocket }
    }

    /// Whether `state` is within [`Self::tolerance`] of the point and moves less than that per
    /// second; for a heading, 0.1° and 0.1°/s. False for keys.
    pub fn has_arrived(&self, state: &State, intent: Intent) -> bool {
        match intent {
            Intent::Keys(_) => false,
            Intent::Goto(point) => {
                state.distance_to(&State::at(point)) <= self.tolerance()
                    && state.speed() < self.tolerance()
            }
            Intent::Face(heading) => {
                shorter_way(heading - state.heading).abs() <= HEADING_TOLERANCE
                    && state.spin.abs() < HEADING_TOLERANCE
            }
        }
    }

    /// The force that it takes to stay still against gravity and wind, in newtons, if that is not
    /// less than [`Self::thrust`]: the ship is then too weak to hold station.
    pub fn too_weak_to_hold(&self, world: &World, body: &Body) -> Option<f64> {
        Situation::new(self, &Conditions::new(world, body), &State::default()).too_weak()
    }

    /// How far to roll the drawn hull at `heading`, in radians: looks only. It is level when
    /// pointing up or down, a quarter turn one way at 0 and the other at π, and linear between.
    pub fn bank(heading: f64) -> f64 {
        std::f64::consts::FRAC_PI_2 - shorter_way(heading).abs()
    }
}
