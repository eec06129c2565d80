//! The obstacles as one ship sees them in one tick: which count, and how wide a clearance each gets.

use std::f64::consts::PI;

use super::{Obstacle, Obstacles};
use crate::control::goal::Objective;
use crate::control::situation::Situation;
use crate::control::{braking::Braking, turning};
use crate::physics::Vector;

/// An obstacle slower than this fraction of the ship's top speed is steered round as if it were still.
const STILL: f64 = 0.05;
/// The fraction of its spare force that the ship counts on when it picks a speed. It leaves enough to
/// steer with, and keeps the guard from having to step in.
const EASY_FRACTION: f64 = 0.7;
/// A way counts as clear with this fraction of the clearance. Being under 1, it lets a course that
/// skirts an obstacle at the full clearance stay clear from one tick to the next.
const CLEAR_FRACTION: f64 = 0.7;
/// The fraction of its clearance that a ship keeps when there is no way with all of it.
const SQUEEZE: f64 = 0.25;

pub(super) struct View<'a> {
    pub now: &'a Situation<'a>,
    pub obstacles: &'a Obstacles,
    /// The ship's.
    pub radius: f64,
    /// The gap that it likes to keep, in metres.
    pub clearance: f64,
    usual_clearance: f64,
    /// The force that it can give any way, unless it flies as a rocket.
    pub any_way: Option<f64>,
    /// Seconds before it can push the opposite way.
    pub flip: f64,
    /// The acceleration that it has left, whichever way gravity and wind pull, in m/s².
    pub spare: f64,
    /// The part of that which it counts on.
    pub push: f64,
    /// The point that its order must be able to reach, however near an obstacle that is.
    goal: Option<Vector>,
    target: Option<Vector>,
}

/// Where a ray is stopped.
#[derive(Clone, Copy)]
pub(super) struct Block<'a> {
    pub obstacle: &'a Obstacle,
    pub distance: f64,
}

impl<'a> View<'a> {
    pub fn new(
        now: &'a Situation<'a>,
        obstacles: &'a Obstacles,
        radius: f64,
        objective: &Objective,
    ) -> Self {
        let (ship, any_way) = (now.ship, now.holonomic_force());
        let target =
            if let Objective::Hit { target, .. } = *objective { Some(target) } else { None };
        let flip = if any_way.is_some() { now.dt } else { turning::time_to_turn(now, PI) };
        // A rocket follows a curve less closely, and a current sweeps its keel along in each turn.
        let (current, keel) = (now.world.wind.norm(), now.body.drag.side_drag / now.body.mass);
        let swept = (keel * current * current * flip / 2.0).min(current) * flip / 4.0;
        let clearance =
            2.0 * ship.tolerance() + if any_way.is_some() { radius / 2.0 } else { radius + swept };
        let goal = objective.point();
        let mut view = Self {
            now,
            obstacles,
            radius,
            clearance,
            usual_clearance: clearance,
            any_way,
            flip,
            spare: 0.0,
            push: 0.0,
            goal,
            target,
        };
        view.allow_for(0.0);
        view
    }

    /// Plans for gravity to be stronger by `growth` m/s² before the ship has stopped.
    pub fn allow_for(&mut self, growth: f64) {
        let (now, force) = (self.now, self.any_way.unwrap_or(self.now.ship.thrust));
        let spare = force - now.pull_at_rest().norm() - growth * now.body.mass;
        // A ship that is too weak to stop still makes its way as best it can.
        self.spare = spare.max(0.02 * force) / now.body.mass;
        self.push = EASY_FRACTION * self.spare;
    }

    /// Narrows the clearance, for a gap that the ship only just fits, or restores it.
    pub fn squeeze(&mut self, is_narrow: bool) {
        self.clearance = self.usual_clearance * if is_narrow { SQUEEZE } else { 1.0 };
    }

    pub fn position(&self) -> Vector {
        self.now.state.position
    }

    /// False for the ship itself, its team and its target.
    pub fn counts(&self, obstacle: &Obstacle) -> bool {
        let is_own = |centre: Vector| (centre - self.position()).norm() < self.radius;
        let is_target = |centre: Vector| {
            self.target.is_some_and(|at| (centre - at).norm() <= obstacle.radius.max(self.radius))
        };
        let team = self.now.body.solid.map_or(0, |solid| solid.team);
        (team == 0 || team != obstacle.team)
            && !obstacle.owner.is_some_and(|centre| is_own(centre) || is_target(centre))
    }

    pub fn counts_as_still(&self, obstacle: &Obstacle) -> bool {
        self.is_slow(obstacle.velocity) && self.counts(obstacle)
    }

    pub fn is_slow(&self, velocity: Vector) -> bool {
        velocity.norm_squared() <= (STILL * self.now.ship.max_speed).powi(2)
    }

    /// How near the ship's centre is to the obstacle's segment when the two touch.
    pub fn contact(&self, obstacle: &Obstacle) -> f64 {
        self.radius + obstacle.radius
    }

    /// The gap that there would be with the ship at `point`. It is negative if they would overlap.
    pub fn gap(&self, obstacle: &Obstacle, point: Vector) -> f64 {
        obstacle.offset_from(point).norm() - self.contact(obstacle)
    }

    /// Whether the ship could not be on its goal without overlapping `obstacle`. One that would
    /// only just, like a landing pad, does not count.
    pub fn covers_goal(&self, obstacle: &Obstacle) -> bool {
        self.goal.is_some_and(|goal| self.gap(obstacle, goal) < -self.now.ship.tolerance() / 2.0)
    }

    /// The gap to keep from `obstacle`: less than the usual, if the goal is nearer to it than that.
    pub fn clearance_for(&self, obstacle: &Obstacle) -> f64 {
        match self.goal.map(|goal| self.gap(obstacle, goal)) {
            Some(gap) if gap < self.clearance && !self.covers_goal(obstacle) => gap,
            _ => self.clearance,
        }
    }

    /// The first still obstacle that the ship would come too near, going from `origin` to `end`.
    pub fn block_between(&self, origin: Vector, end: Vector) -> Option<Block<'a>> {
        let (way, length) = ((end - origin).try_normalize(0.0)?, (end - origin).norm());
        let mut first = None::<Block>;
        self.obstacles.along(
            (origin, way),
            length,
            self.radius + self.clearance,
            &mut |obstacle| {
                if !self.counts_as_still(obstacle) {
                    return None;
                }
                let clearance = self.clearance_for(obstacle);
                let keep = self.contact(obstacle) + clearance.min(CLEAR_FRACTION * clearance);
                let distance = obstacle.cast(origin, way, keep)?;
                (distance < first.map_or(length, |block| block.distance)).then(|| {
                    first = Some(Block { obstacle, distance });
                    distance
                })
            },
        );
        first
    }

    /// Whether the ship at `point` would be more than `remaining` metres from every still obstacle.
    pub fn is_open(&self, point: Vector, remaining: f64) -> bool {
        let mut is_open = true;
        self.obstacles.near(point, self.radius + remaining, |obstacle| {
            is_open = is_open
                && !(self.counts_as_still(obstacle) && self.gap(obstacle, point) <= remaining);
        });
        is_open
    }

    /// How far ahead the ship looks at `speed`: far enough to swerve before it would have to brake.
    pub fn lookahead(&self, speed: f64) -> f64 {
        1.5 * self.room_to_stop(speed) + 4.0 * self.radius
    }

    /// The room in which the ship stops from `speed` with ease, in metres.
    pub fn room_to_stop(&self, speed: f64) -> f64 {
        Braking::at(self.push).after(self.flip).distance(speed)
    }

    /// The speed from which it stops with ease in `remaining`.
    pub fn speed_for(&self, remaining: f64) -> f64 {
        Braking::at(self.push).after(self.flip).speed(remaining)
    }

    /// `velocity`, slowed until the ship could stop with ease short of whatever is that way.
    pub fn unhurried(&self, velocity: Vector) -> Vector {
        let Some(way) = velocity.try_normalize(0.0) else { return velocity };
        self.block_between(
            self.position(),
            self.position() + way * self.room_to_stop(velocity.norm()),
        )
        .map_or(velocity, |block| way * self.speed_for(block.distance))
    }
}
