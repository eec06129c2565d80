//! Orders that are flown about another body: a slot in its frame, a circle round it, and a dock.
//!
//! Each gives a [`Reference`] in every tick, and leaves the load to the tracking layer.

mod circle;
mod dock;
mod formation;
mod frame;

pub(super) use circle::is_on_circle;
pub(crate) use dock::Port;

use super::goal::{Goal, Motion, Objective};
use super::situation::Situation;
use super::target::{Target, Tracker};
use super::tracking::{self, Burn};
use super::turning::{self, Bearing};
use super::{Intent, rocket};
use crate::physics::{Load, State, Vector};
use crate::warning::Warning;
use formation::Swing;
use frame::Frame;

/// What an order asks for in one tick.
struct Reference {
    /// Where the ship belongs now.
    goal: Goal,
    /// How it should be moving, from where it is. With none, it goes to the goal as it likes.
    motion: Option<Motion>,
    /// Whether it is so near that it may go straight to the goal.
    is_direct: bool,
    objective: Objective,
    /// The length of the path that the ship has left, in metres.
    remaining: f64,
    /// What it cannot do of what it is told.
    shortfall: Option<Warning>,
}

impl Reference {
    fn toward(goal: Goal, motion: Option<Motion>, remaining: f64) -> Self {
        let objective = Objective::Reach(goal);
        Self { goal, motion, is_direct: false, objective, remaining, shortfall: None }
    }
}

/// What such an order remembers between ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Relative {
    tracker: Tracker,
    /// The other body's heading and spin when it was last seen.
    seen: Bearing,
    /// The angle that the ship has yet to go round that body, in radians.
    angle: f64,
    swing: Swing,
    /// What a circling ship adds to the range that it steers for, in metres.
    trim: f64,
    /// Whether it is in formation, which then keeps it apart from the others.
    pub is_in_slot: bool,
    /// From the ship to its station in the latest tick, in that body's axes.
    error: Option<Vector>,
    /// Whether it is in formation, or on the last straight to its port.
    is_close: bool,
    /// The port, if the engine has shown the station's hull.
    pub port: Option<Port>,
    pub is_done: bool,
    /// The heading and spin of the leader or the station in the latest tick. `Facing::Heading` is
    /// measured from it.
    pub frame: Bearing,
    /// The heading that the order prefers, which applies unless the game has set a facing.
    pub heading: Option<Bearing>,
    /// The centre of a body that the order itself keeps clear of, and that avoidance must ignore.
    pub partner: Option<Vector>,
    pub remaining: f64,
    /// What it cannot do, and the seconds left before that is reported.
    shortfall: Option<(Warning, f64)>,
}

impl Relative {
    /// Takes `body` as true now. Returns whether it is another body than the last.
    pub fn sight(&mut self, body: State) -> bool {
        let is_new = !self.tracker.continues_to(&Target::from(body));
        if is_new {
            *self = Self { port: self.port, ..Self::default() };
        }
        self.tracker.sight(body.into());
        self.seen = Bearing { angle: body.heading, rate: body.spin };
        is_new
    }

    /// Starts a new order about the same body.
    pub fn restart(&mut self) {
        *self = Self { tracker: self.tracker, ..Self::default() };
    }

    pub fn fly(
        &mut self,
        now: &Situation,
        intent: Intent,
        memory: &mut rocket::Memory,
    ) -> (Load, Objective) {
        let Bearing { angle, rate } = self.seen;
        let frame = Frame::new(self.tracker.goal(), angle + rate * self.tracker.age, rate);
        self.frame = Bearing { angle: frame.heading, rate };
        let reference = match intent {
            Intent::Formation { offset, .. } => self.formation(now, &frame, offset.into()),
            Intent::Dock { offset, touchdown_speed, .. } => {
                self.dock(now, &frame, offset.into(), touchdown_speed)
            }
            Intent::Circle { range, speed, .. } => self.circle(now, &frame, range, speed),
            _ => unreachable!("only these three orders are relative"),
        };
        self.tracker.age += now.dt;
        self.remaining = reference.remaining.max(now.ship.tolerance());
        // A body that turns round is beyond a ship's means for a moment, which is no fault.
        self.shortfall = reference.shortfall.map(|warning| {
            let patience = || match warning {
                Warning::TargetTooFast { .. } | Warning::TargetTooAgile { .. } => {
                    turning::time_to_turn(now, std::f64::consts::PI).min(1.0) * 2.0
                }
                _ => 0.0,
            };
            (warning, self.shortfall.map_or_else(patience, |(_, left)| left) - now.dt)
        });

        let Reference { goal, motion, is_direct, .. } = reference;
        let load = match motion {
            None => tracking::reach(now, &goal, memory),
            Some(_) if is_direct && is_coasting_rocket(now, &goal) => {
                let coasting = Goal { velocity: goal.velocity, ..Goal::still(goal.position) };
                rocket::reach(now, &coasting, memory)
            }
            Some(motion) => {
                *memory = rocket::Memory::closing();
                let is_wingman = matches!(intent, Intent::Formation { .. });
                tracking::track(now, &motion, if is_wingman { Burn::Early } else { Burn::Late })
            }
        };
        (load, reference.objective)
    }

    /// Notes whether the ship has come to rest on `station`, and not left it since.
    fn note_station(&mut self, now: &Situation, frame: &Frame, station: Vector) {
        let (error, tolerance) = (frame.to_own(station - now.state.position), now.ship.tolerance());
        let last = self.error.replace(error);
        let is_steady = last.is_some_and(|last| (error - last).norm() < tolerance * now.dt);
        self.is_done = error.norm() <= tolerance && (self.is_done || is_steady);
    }

    pub fn warning(&self) -> Option<Warning> {
        self.shortfall.filter(|&(_, left)| left < 0.0).map(|(warning, _)| warning)
    }
}

/// Whether the ship is a rocket that would stay on `goal` with its engine off. Tracking never quite
/// settles then, and a flip and burn does.
fn is_coasting_rocket(now: &Situation, goal: &Goal) -> bool {
    let needed = goal.acceleration - now.hull_pull_at(goal.velocity) / now.body.mass;
    now.holonomic_force.is_none()
        && needed.norm() * now.reversal_time().powi(2) < now.ship.tolerance() / 10.0
}
