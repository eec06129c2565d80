//! Ship controllers: from a state and an intent to a load.
//!
//! | Layer | Modules | Job |
//! |---|---|---|
//! | Order | `command`, `pursuit`, `route`, `relative`, `land` | An objective, such as a moving goal to stay on |
//! | Path | `avoid` | The way round still things, and past moving ones |
//! | Tracking | `holonomic`, `follow`, `rocket` | The load that reaches a goal or holds a velocity |
//! | Heading | `facing`, `gunner` | Where the nose points, while the order has no need of it |
//! | Guard | `avoid` | No load after which the ship could not keep clear |
//! | Output | `thrusters` | The throttles that give the load, on a ship that has thrusters |
//! | Beside all | `disturbance`, `watch` | What the model misses, and whether there is progress |
//!
//! `pilot` runs them in turn, and `scales` has the figures that they share.

mod assembly;
mod avoid;
mod braking;
mod command;
mod conditions;
mod disturbance;
mod drag_fit;
mod drive;
mod facing;
mod follow;
mod goal;
mod gunner;
mod holonomic;
mod intent;
mod intercept;
mod land;
mod pilot;
mod pursuit;
mod recipes;
mod relative;
mod rocket;
mod route;
mod scales;
mod ship;
mod situation;
mod target;
mod thrusters;
mod tracking;
mod tuning;
mod turning;
mod watch;
mod weapon;

pub(crate) use assembly::Assembly;
pub(crate) use avoid::Surroundings;
pub use avoid::{Obstacle, Obstacles};
pub use command::Command;
#[cfg(feature = "serde")]
pub(crate) use command::Memory as CommandMemory;
pub(crate) use conditions::Conditions;
pub use facing::Facing;
pub use intent::{Intent, Keys};
pub(crate) use pilot::{Hull, Pilot, TargetOrder};
pub use route::Route;
pub use ship::{Arrival, Drive, Settle, Ship, Turning};
pub use target::Target;
#[cfg(feature = "serde")]
pub(crate) use thrusters::Firing;
pub(crate) use thrusters::Rig;
pub use thrusters::{Thruster, ThrusterLayout};
pub use weapon::Weapon;

use crate::physics::{Body, State, Vector, World, shorter_way};
use situation::Situation;

/// How near a heading counts as on it, in radians; and how slow a spin as none, in rad/s.
const HEADING_TOLERANCE: f64 = 0.1 * std::f64::consts::PI / 180.0;

impl Ship {
    /// Decides the load for one tick, and applies nothing. Pass the last tick's result as
    /// `previous`. The autopilot allows for how the world's integrator turns force into distance.
    ///
    /// It sees no obstacles and no other ships, so [`Self::with_avoidance`] has no effect here.
    /// A ship avoids things when a [`Simulation`](crate::Simulation), a
    /// [`Bridge`](crate::rapier_0_36::Bridge) or the Bevy plugin steers it.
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
        let conditions = Conditions::new(world, body);
        let now = Situation::new(self, &conditions, state, &[]);
        let Command(mut controller) = previous;
        controller.adopt(intent);
        controller.load = controller.decide(&now).0;
        Command(controller)
    }

    /// Whether `state` is within [`Self::tolerance`] of the point and moves less than that per
    /// second against it; for a heading, 0.1° and 0.1°/s. For an intercept, whether it is within
    /// that and the target's radius, and for a circle, within 1% of the range. False for flying by hand.
    pub fn has_arrived(&self, state: &State, intent: Intent) -> bool {
        match intent {
            Intent::Keys(_) | Intent::Stick(_) | Intent::Throttle { .. } => false,
            Intent::Follow(target) => {
                (state.position - target.position).norm() <= self.tolerance()
                    && (state.velocity - target.velocity).norm() < self.tolerance()
            }
            Intent::Formation { leader: body, offset }
            | Intent::Dock { station: body, offset, .. } => {
                self.has_arrived(state, Intent::Follow(body.anchor(offset).into()))
            }
            Intent::Circle { centre, range, .. } => {
                relative::is_on_circle(self, range, (state.position - centre.position).norm())
            }
            Intent::Land { point, touchdown_speed } => {
                state.distance_to(&State::at(point)) <= land::pad_radius(self, touchdown_speed)
                    && state.speed() < self.tolerance()
            }
            Intent::Intercept(target) => {
                (state.position - target.position).norm() <= target.radius + self.tolerance()
            }
            Intent::Goto(point) => self.rests_on(point, [state.position, state.velocity]),
            Intent::Face(heading) => {
                shorter_way(heading - state.heading).abs() <= HEADING_TOLERANCE
                    && state.spin.abs() < HEADING_TOLERANCE
            }
        }
    }

    fn rests_on(&self, point: [f64; 2], [position, velocity]: [Vector; 2]) -> bool {
        // The first test is quick, and rules out most ticks.
        velocity.amax() < self.tolerance()
            && (position - Vector::from(point)).norm() <= self.tolerance()
            && velocity.norm() < self.tolerance()
    }

    /// The force that it takes to stay still against gravity and wind, in newtons, if that is not
    /// less than [`Self::thrust`]: the ship is then too weak to hold station.
    pub fn too_weak_to_hold(&self, world: &World, body: &Body) -> Option<f64> {
        Some(Conditions::new(world, body).pull_at_rest().norm()).filter(|&pull| pull >= self.thrust)
    }

    /// How far to roll the drawn hull at `heading`, in radians: looks only. It is level when
    /// pointing up or down, a quarter turn one way at 0 and the other at π, and linear between.
    pub fn bank(heading: f64) -> f64 {
        std::f64::consts::FRAC_PI_2 - shorter_way(heading).abs()
    }
}
