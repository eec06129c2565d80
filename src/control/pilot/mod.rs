//! A ship under an order, with all that its controller remembers between ticks.

mod flight;
mod heading;
mod report;
mod station;
mod thrusters;

pub(crate) use station::Hull;

use super::avoid::Avoidance;
use super::command::{Controller, Memory};
use super::disturbance::Disturbance;
use super::relative::Port;
use super::route::Progress;
use super::thrusters::Equivalent;
use super::watch::Watch;
use super::{Assembly, Intent, Route, Ship, Target};
use crate::error::{Result, finite_vector, non_negative};
use crate::physics::{State, Vector};
use heading::Helm;

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Pilot {
    pub ship: Ship,
    /// On a route, `Goto` its next waypoint.
    pub intent: Intent,
    /// When its present unbroken stay at its goal began, or when it first hit, in seconds.
    pub arrived_at: Option<f64>,
    controller: Controller<Box<Memory>>,
    progress: Option<Box<Progress>>,
    avoidance: Option<Box<Avoidance>>,
    target: Option<Box<Named>>,
    /// Whether its last order ended because the target was gone.
    pub has_lost_target: bool,
    helm: Option<Box<Helm>>,
    /// Itself and what is jointed to it, as the engine last found them.
    pub assembly: Option<Assembly>,
    /// The ideal ship that it flies in place of its thrusters, if it has any.
    equivalent: Option<Box<Equivalent>>,
    disturbance: Disturbance,
    watch: Watch,
}

/// The body that a ship's order names.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Named {
    /// The physics engine's identifier for the body.
    key: u64,
    order: TargetOrder,
    /// Where the ship keeps station, if the offset that it was given is inside that body.
    station: Option<Vector>,
    /// The port that the ship docks at. It is `None` until the ship has been shown the body's hull.
    port: Option<Port>,
}

/// What a ship does about a body that it has been given by name. Saves hold this, so variants may
/// only be appended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) enum TargetOrder {
    Follow { offset: [f64; 2] },
    Intercept { radius: f64 },
    Formation { offset: [f64; 2] },
    Circle { range: f64, speed: f64 },
    Dock { offset: [f64; 2], touchdown_speed: f64 },
}

impl TargetOrder {
    /// Refuses figures that are out of range.
    pub fn check(self) -> Result<()> {
        match self {
            Self::Follow { offset } => finite_vector("offset", offset).map(drop),
            Self::Intercept { radius } => non_negative("radius", radius).map(drop),
            _ => self.about(State::default(), None).checked().map(drop),
        }
    }

    /// The intent for a tick in which the body is in `state`. A `station` replaces the offset.
    pub fn about(self, state: State, station: Option<Vector>) -> Intent {
        let (seen, moved) = (Target::from(state), |offset| station.map_or(offset, Into::into));
        match self {
            Self::Follow { offset } => Intent::Follow(seen.offset_by(moved(offset))),
            Self::Intercept { radius } => Intent::Intercept(Target { radius, ..seen }),
            Self::Formation { offset } => {
                Intent::Formation { leader: state, offset: moved(offset) }
            }
            Self::Circle { range, speed } => Intent::Circle { centre: seen, range, speed },
            Self::Dock { offset, touchdown_speed } => {
                Intent::Dock { station: state, offset, touchdown_speed }
            }
        }
    }
}

impl Pilot {
    /// Returns whether the order is a new one. News of the same target is not.
    pub fn set_intent(&mut self, intent: Intent) -> bool {
        self.target = None;
        self.controller.memory.iter_mut().for_each(|memory| memory.relative.port = None);
        self.take_up(intent)
    }

    fn take_up(&mut self, intent: Intent) -> bool {
        if self.progress.take().is_some() {
            self.controller.forget();
            self.arrived_at = None;
        }
        let is_moved_point = matches!((self.intent, intent), (Intent::Goto(_), Intent::Goto(_)));
        let is_new = self.controller.adopt(intent);
        (self.intent, self.has_lost_target) = (intent, false);
        if is_new {
            self.arrived_at = None;
            // The watch allows for a point that the game keeps moving.
            if !is_moved_point {
                self.watch = Watch::default();
            }
        }
        is_new
    }

    /// A route with the same waypoints as the present one goes on from where the ship is.
    pub fn set_route(&mut self, route: &Route) {
        if !self.progress.as_mut().is_some_and(|progress| progress.carry_on_with(route)) {
            let progress = Progress::new(route);
            self.controller.forget();
            self.intent = Intent::Goto(progress.next_point());
            (self.arrived_at, self.target, self.has_lost_target) = (None, None, false);
            (self.progress, self.watch) = (Some(Box::new(progress)), Watch::default());
        }
    }

    /// Names a body to pursue. [`Self::see_target`] must say where it is before each tick.
    pub fn pursue(&mut self, key: u64, order: TargetOrder) {
        if self.target() != Some(key) {
            self.set_intent(Intent::default());
        }
        // A missile from a pool is fired at the same body again, and has yet to hit it.
        if self.target.is_none() || matches!(order, TargetOrder::Intercept { .. }) {
            self.arrived_at = None;
            self.controller.memory().pursuit.is_done = false;
        }
        if self.named_target() != Some((key, order)) {
            self.target = Some(Box::new(Named { key, order, station: None, port: None }));
        }
    }

    pub fn target(&self) -> Option<u64> {
        self.target.as_ref().map(|named| named.key)
    }

    pub fn named_target(&self) -> Option<(u64, TargetOrder)> {
        self.target.as_ref().map(|named| (named.key, named.order))
    }

    /// Whether the pilot needs to be told about other bodies before a step: it has a target or a
    /// facing, or had jointed parts in the last step.
    #[inline]
    pub fn depends_on_others(&self) -> bool {
        self.target.is_some() || self.helm.is_some() || self.assembly.is_some()
    }

    /// The controller's state between ticks. It is `None` until an order needs any.
    fn memory(&self) -> Option<&Memory> {
        self.controller.memory.as_deref()
    }

    /// Says where the named body is now, or that it is gone.
    pub fn see_target(&mut self, seen: Option<State>) {
        let Some(&Named { order, station, port, .. }) = self.target.as_deref() else { return };
        let Some(seen) = seen.filter(|seen| seen.checked().is_ok()) else {
            return self.lose_target(order);
        };
        let intent = order.about(seen, station);
        self.take_up(intent);
        // Even a sighting that is the same as the last is true now.
        if let Intent::Follow(target) | Intent::Intercept(target) = intent {
            self.controller.memory().pursuit.sight(target);
        } else {
            self.controller.memory().relative.port = port;
            self.controller.memory().relative.sight(seen);
        }
    }

    /// Says that the ship has run into the body with this key.
    pub fn note_contact(&mut self, key: u64) {
        if matches!(self.named_target(), Some((target, TargetOrder::Intercept { .. })) if target == key)
        {
            self.controller.memory().pursuit.is_done = true;
        }
    }

    /// A missile coasts on, and any other ship stops.
    fn lose_target(&mut self, order: TargetOrder) {
        let (hit_at, instead) = match order {
            TargetOrder::Intercept { .. } => (self.arrived_at, Intent::default()),
            _ => (None, Intent::Stick([0.0; 2])),
        };
        self.set_intent(instead);
        // A target that is gone after the hit is the order's success.
        (self.arrived_at, self.has_lost_target) = (hit_at, hit_at.is_none());
    }

    pub fn route(&self) -> Option<&Route> {
        self.progress.as_deref().map(|progress| &progress.route)
    }

    /// Unless it has no route, or has stopped on the end of it.
    pub fn next_waypoint(&self) -> Option<usize> {
        self.progress.as_deref().filter(|_| self.arrived_at.is_none()).map(|it| it.next)
    }
}

/// What a save reads and restores, for a release that cannot use the controller's memory.
#[cfg(feature = "serde")]
impl Pilot {
    pub fn route_progress(&self) -> Option<(Route, usize)> {
        self.progress.as_deref().map(|progress| (progress.route.clone(), progress.next))
    }

    /// Takes up `route`, with the waypoints before `next` already passed.
    pub fn resume_route(&mut self, route: &Route, next: usize) {
        self.set_route(route);
        self.progress.iter_mut().for_each(|progress| progress.next = next);
    }

    /// Goes on with `intent`, which may stand for a route or a named target, from `load`.
    pub fn resume(
        &mut self,
        intent: Intent,
        load: crate::physics::Load,
        arrived_at: Option<f64>,
        has_lost_target: bool,
    ) {
        if self.progress.is_none() {
            self.controller.adopt(intent);
        }
        self.controller.load = load;
        if let Some(memory) = &mut self.controller.memory {
            memory.pursuit.is_done = arrived_at.is_some();
        }
        (self.intent, self.arrived_at, self.has_lost_target) =
            (intent, arrived_at, has_lost_target);
    }
}
