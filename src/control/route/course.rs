//! The route ahead, as a ship sees it in one tick.

use super::Route;
use super::legs::Legs;
use crate::control::scales::{RESERVE, UNCERTAINTY};
use crate::control::situation::{Situation, direction_of};
use crate::physics::{Vector, nearest_on_segment};

pub(super) struct Course<'a> {
    pub now: &'a Situation<'a>,
    pub route: &'a Route,
    legs: &'a Legs,
    /// The one that the ship makes for.
    pub waypoint: usize,
    pub point: Vector,
    /// From where the ship would be if it stopped in this tick, to that waypoint.
    pub distance: f64,
    pub direction: Vector,
    /// The corner after it, unless the ship is to stop.
    pub onward: Option<Vector>,
}

impl<'a> Course<'a> {
    pub fn new(now: &'a Situation<'a>, route: &'a Route, legs: &'a Legs, next: usize) -> Self {
        // The ship makes for the end of its leg, unless it is so far off that it would miss `next`.
        let (end, near) = (legs.of(next).end, route.point(next));
        let (gap, _) = nearest_on_segment(now.state.position - near, route.point(end) - near);
        // Nor does a rocket that falls a long way in a turn, since it would not keep to the line.
        let fall = now.pull_at_rest.norm() / now.body.mass * now.reversal_time().powi(2) / 2.0;
        let keeps_line = now.holonomic_force.is_some() || fall < route.pass_radius;
        let waypoint = if keeps_line && gap.norm() < (1.0 - UNCERTAINTY) * route.pass_radius {
            end
        } else {
            next
        };
        let point = route.point(waypoint);
        let remaining = now.remaining_to(point);
        let (distance, direction) = (remaining.norm(), direction_of(remaining));
        let course = Self { now, route, legs, waypoint, point, distance, direction, onward: None };
        Self { onward: course.corner_after(waypoint).map(|corner| route.point(corner)), ..course }
    }

    /// The present leg and those that follow, each with the [`Self::cut`] and the waypoint at its
    /// end. A patrol's never run out.
    pub fn legs_ahead(&self) -> impl Iterator<Item = (Vector, f64, usize)> {
        let first = (self.direction * self.distance, self.waypoint);
        let legs = std::iter::successors(Some(first), |&(_, from)| {
            let to = self.corner_after(from)?;
            Some((self.route.point(to) - self.route.point(from), to))
        });
        legs.map(|(along, end)| (along, self.cut_at(end), end))
    }

    /// How far from its waypoint the ship may plan to pass, in metres.
    pub fn cut(&self) -> f64 {
        self.cut_at(self.waypoint)
    }

    /// How much further out than it planned the ship may be let to pass, in metres.
    pub fn slack(&self) -> f64 {
        (RESERVE - UNCERTAINTY) * self.route.pass_radius
    }

    pub fn widest_cut(&self) -> f64 {
        self.cut() + self.slack()
    }

    /// The next corner, unless the route ends here or goes nowhere else.
    fn corner_after(&self, waypoint: usize) -> Option<usize> {
        let corner = self.legs.of(self.route.after(waypoint)?).end;
        (self.route.point(corner) != self.route.point(waypoint)).then_some(corner)
    }

    fn cut_at(&self, waypoint: usize) -> f64 {
        let after = self.route.after(waypoint).unwrap_or(waypoint);
        let stray = self.legs.of(waypoint).stray.max(self.legs.of(after).stray);
        (1.0 - RESERVE) * self.route.pass_radius - stray
    }
}
