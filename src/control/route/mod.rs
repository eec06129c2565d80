//! Routes: passing waypoints in turn, no slower than the corners need.

mod corner;
mod course;
mod legs;
mod powered;
mod rocket;
mod timetable;

use super::goal::{Goal, Objective};

use super::rocket::Memory;
use super::situation::Situation;
use crate::error::{Result, finite_vector, positive, require};
use crate::physics::{Load, Vector, nearest_on_segment};
use crate::warning::Warning;
use legs::Legs;

/// Waypoints to pass in turn. The ship stops on the last, unless the route repeats.
///
/// ```
/// use dragline::{Body, Route, Ship, Simulation, State, World};
///
/// let mut space = Simulation::new(World::default().with_gravity([0.0, 0.0])?);
/// let scout = space.add_ship(Body::default(), State::default(), Ship::default())?;
/// space.set_route(scout, &Route::new([[9.0, 0.0], [31.0, 5.0]], 0.5)?)?;
/// while space.body(scout)?.next_waypoint() == Some(0) {
///     space.step()?;
/// }
/// assert!(space.body(scout)?.state().speed() > 7.9); // A gentle corner needs no braking.
/// # Ok::<(), dragline::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Route {
    waypoints: Vec<[f64; 2]>,
    pass_radius: f64,
    repeat: bool,
}

impl Route {
    /// Through one or more `waypoints`, coming within `pass_radius` of each. All are in metres.
    pub fn new(
        waypoints: impl IntoIterator<Item = impl Into<[f64; 2]>>,
        pass_radius: f64,
    ) -> Result<Self> {
        let checked = waypoints.into_iter().map(|point| Ok(finite_vector("route", point)?.into()));
        let waypoints: Vec<[f64; 2]> = checked.collect::<Result<_>>()?;
        require(!waypoints.is_empty(), "the number of waypoints", 0.0, "at least 1")?;
        Ok(Self { waypoints, pass_radius: positive("pass_radius", pass_radius)?, repeat: false })
    }

    /// In metres.
    pub fn waypoints(&self) -> &[[f64; 2]] {
        &self.waypoints
    }

    validated_fields! {
        /// How near the ship's centre must come to each waypoint, in metres. A larger one lets it
        /// take corners faster.
        pass_radius, with_pass_radius, positive;
    }

    settings! {
        /// Whether the ship goes on from the last waypoint to the first, for ever: a patrol.
        repeat, with_repeat: bool;
    }

    fn point(&self, index: usize) -> Vector {
        self.waypoints[index].into()
    }

    /// The waypoint after this one, if there is any.
    fn after(&self, index: usize) -> Option<usize> {
        let count = self.waypoints.len();
        (self.repeat || index + 1 < count).then_some((index + 1) % count)
    }
}

/// A ship's progress along a route.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Progress {
    pub route: Route,
    /// The index of the waypoint that the ship is flying to. At the end of a route that does not
    /// repeat, it stays on the last waypoint.
    pub next: usize,
    /// Made in the first tick, when the ship's position is known.
    legs: Option<Legs>,
    /// Where the ship was when the waypoints were last checked.
    position: Option<Vector>,
    /// The waypoint whose turn a ship that can push any way has begun.
    turning_at: Option<usize>,
    approach: Option<rocket::Approach>,
    timetable: timetable::Timetable,
    /// The latest waypoint that it gave up, and how near it came. A later lap may clear it.
    missed: Option<(usize, f64)>,
}

impl Progress {
    pub fn new(route: &Route) -> Self {
        Self {
            route: route.clone(),
            next: 0,
            legs: None,
            position: None,
            turning_at: None,
            approach: None,
            timetable: timetable::Timetable::default(),
            missed: None,
        }
    }

    /// Goes on from the same waypoint if `route` has the same ones, and says whether it has.
    pub fn carry_on_with(&mut self, route: &Route) -> bool {
        let is_same = self.route.waypoints == route.waypoints;
        if is_same && self.route != *route {
            *self = Self { next: self.next, ..Self::new(route) };
        }
        is_same
    }

    pub fn next_point(&self) -> [f64; 2] {
        self.route.waypoints[self.next]
    }

    /// Whether all that is left is to stop on the last waypoint.
    pub fn is_ending(&self) -> bool {
        self.route.after(self.next).is_none()
    }

    /// Says that the last load was not applied, so that any turn under way is void.
    pub fn interrupt(&mut self) {
        (self.turning_at, self.approach) = (None, None);
    }

    /// Gives up the next waypoint, for a ship that can get no nearer to it. Returns false for the last.
    pub fn give_up(&mut self, position: Vector) -> bool {
        let Some(after) = self.route.after(self.next) else { return false };
        self.missed = Some((self.next, (self.route.point(self.next) - position).norm()));
        self.next = after;
        self.interrupt();
        true
    }

    pub fn warning(&self) -> Option<Warning> {
        self.missed.map(|(index, distance)| Warning::WaypointMissed { index, distance })
    }

    /// Counts the waypoints that the ship has passed on its way to `position`.
    pub fn move_to(&mut self, position: Vector) {
        let mut from = self.position.replace(position).unwrap_or(position);
        for _ in 0..self.route.waypoints.len() {
            let Some(after) = self.route.after(self.next) else { break };
            let point = self.route.point(self.next);
            let (nearest, _) = nearest_on_segment(from - point, position - point);
            if nearest.norm() > self.route.pass_radius {
                break;
            }
            if let Some(approach) = &mut self.approach {
                approach.is_passed |= approach.waypoint == self.next;
            }
            self.missed.take_if(|(index, _)| *index == self.next);
            (from, self.next) = (point + nearest, after);
        }
    }

    /// The load for the coming tick, and what the ship is trying to do with it.
    pub fn fly(&mut self, now: &Situation, memory: &mut Memory) -> (Load, Objective) {
        let position = now.state.position;
        if self.position != Some(position) {
            // The game has moved the ship, which passes nothing on the way.
            self.position = None;
            self.move_to(position);
        }
        let legs = self.legs.get_or_insert_with(|| Legs::new(&self.route, self.next, position));
        let course = course::Course::new(now, &self.route, legs, self.next);
        let load = match now.holonomic_force {
            Some(limit) => powered::fly(&course, limit, &mut self.turning_at),
            None => rocket::fly(&course, &mut self.approach, &mut self.timetable, memory),
        };
        match course.onward {
            Some(_) => (load, Objective::Pass(course.point)),
            None => (load, Objective::Reach(Goal::still(course.point))),
        }
    }
}
