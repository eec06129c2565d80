//! The ship as its goal sees it. In the goal's frame the goal is still, its velocity is one more
//! current, and its acceleration one more gravity.

use std::f64::consts::{FRAC_PI_2, PI};

use crate::control::goal::Goal;
use crate::control::situation::{Situation, most_along};
use crate::control::turning;
use crate::physics::{Vector, angle_of, unit};
use crate::roots::zero_between;

pub(in crate::control) struct Chase<'a> {
    pub now: &'a Situation<'a>,
    pub goal: Goal,
    /// The ship's, less the goal's.
    pub velocity: Vector,
    /// From where the ship would be if it matched the goal's velocity in this tick, to the goal.
    pub remaining: Vector,
    /// What the engine must oppose to stay with the goal, in newtons. The keel is left out,
    /// because the ship can turn to be rid of it.
    pub steady: Vector,
    /// Seconds for a half turn.
    pub flip: f64,
    /// How near it is worth aiming, in metres: the ship's tolerance, or more if the goal wanders.
    pub tolerance: f64,
}

impl<'a> Chase<'a> {
    /// `wander` is how fast the goal has moved beyond what its velocity explains, in m/s.
    pub fn new(now: &'a Situation<'a>, mut goal: Goal, wander: f64) -> Self {
        let flip = turning::time_to_turn(now, PI);
        // An acceleration that cannot matter may be only rounding, and would spin the ship about.
        if goal.acceleration.norm() * flip * flip < now.ship.tolerance() / 10.0 {
            goal.acceleration = Vector::zeros();
        }
        let velocity = now.state.velocity - goal.velocity;
        let remaining = goal.position - now.state.position - velocity * now.run_on_time();
        let steady = now.hull_pull_at(goal.velocity) - goal.acceleration * now.body.mass;
        let tolerance = now.ship.tolerance().max(wander * flip);
        Self { now, goal, velocity, remaining, steady, flip, tolerance }
    }

    /// Weight, drag and the goal's getting away, in newtons, at this relative velocity.
    pub fn pull_at(&self, velocity: Vector, heading: f64) -> Vector {
        self.now.pull_at(velocity + self.goal.velocity, heading)
            - self.goal.acceleration * self.now.body.mass
    }

    /// The force that ends the tick at the relative `velocity`, with no limit.
    pub fn force_to_reach(&self, velocity: Vector) -> Vector {
        let goal = self.goal.velocity + self.goal.acceleration * self.now.dt;
        self.now.force_to_reach(velocity + goal)
    }

    /// The steady pull, in m/s².
    pub fn sink(&self) -> f64 {
        self.steady.norm() / self.now.body.mass
    }

    pub fn has_keel(&self) -> bool {
        self.now.body.drag.side_drag > 0.0
    }

    /// The fastest that the ship may close along the unit vector `course`, within `top` m/s in
    /// the world.
    pub fn closing_speed(&self, course: Vector, top: f64) -> f64 {
        most_along(self.goal.velocity, course, top).max(0.0)
    }

    /// The heading at which the engine alone holds the ship on the goal, if anything pulls. It
    /// opposes the pull, unless gravity keeps a keel across the wind.
    pub fn upright(&self) -> Option<f64> {
        let opposed = (self.steady != Vector::zeros()).then(|| angle_of(-self.steady))?;
        if !self.has_keel() {
            return Some(opposed);
        }
        let across = |heading: f64| self.pull_at(Vector::zeros(), heading).perp(&unit(heading));
        if across(opposed).abs() <= 1e-9 * self.steady.norm() {
            return Some(opposed);
        }
        Some(zero_between(opposed - FRAC_PI_2, opposed + FRAC_PI_2, 1e-9, across))
    }
}
