//! The obstacles as one ship sees them in one tick: which count, and how wide a berth each gets.

use std::f64::consts::PI;

use super::{Obstacle, Obstacles};
use crate::control::goal::Wish;
use crate::control::situation::Situation;
use crate::control::{planned, turning};
use crate::physics::Vector;

/// An obstacle slower than this share of the ship's top speed is steered round as if it were still.
const STILL: f64 = 0.05;
/// The share of its spare force that the ship counts on when it picks a speed. It leaves enough to
/// steer with, and keeps the guard from having to step in.
const EASY_SHARE: f64 = 0.7;
/// A way counts as clear with this share of the berth. Being under 1, it lets a course that
/// skirts an obstacle at the full berth stay clear from one tick to the next.
const CLEAR_SHARE: f64 = 0.7;
/// The share of its berth that a ship keeps when there is no way with all of it.
const SQUEEZE: f64 = 0.25;

pub(super) struct View<'a> {
    pub now: &'a Situation<'a>,
    pub obstacles: &'a Obstacles,
    /// The ship's.
    pub radius: f64,
    /// The gap that it likes to keep, in metres.
    pub berth: f64,
    usual_berth: f64,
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
    pub fn new(now: &'a Situation<'a>, obstacles: &'a Obstacles, radius: f64, wish: &Wish) -> Self {
        let (ship, any_way) = (now.ship, planned::any_way_force(now));
        let target = if let Wish::Hit { target, .. } = *wish { Some(target) } else { None };
        let flip = if any_way.is_some() { now.dt } else { turning::time_to_turn(now, PI) };
        // A rocket follows a curve less closely, and a current sweeps its keel along in each turn.
        let (current, keel) = (now.world.wind.norm(), now.body.drag.side_drag / now.body.mass);
        let swept = (keel * current * current * flip / 2.0).min(current) * flip / 4.0;
        let berth =
            2.0 * ship.tolerance() + if any_way.is_some() { radius / 2.0 } else { radius + swept };
        let goal = wish.point();
        let mut view = Self {
            now,
            obstacles,
            radius,
            berth,
            usual_berth: berth,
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
        self.push = EASY_SHARE * self.spare;
    }

    /// Narrows the berth, for a gap that the ship only just fits, or restores it.
    pub fn squeeze(&mut self, is_narrow: bool) {
        self.berth = self.usual_berth * if is_narrow { SQUEEZE } else { 1.0 };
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
    pub fn berth_for(&self, obstacle: &Obstacle) -> f64 {
        match self.goal.map(|goal| self.gap(obstacle, goal)) {
            Some(gap) if gap < self.berth && !self.covers_goal(obstacle) => gap,
            _ => self.berth,
        }
    }

    /// The first still obstacle that the ship would come too near, going from `origin` to `end`.
    pub fn block_between(&self, origin: Vector, end: Vector) -> Option<Block<'a>> {
        let (way, length) = ((end - origin).try_normalize(0.0)?, (end - origin).norm());
        let mut first = None::<Block>;
        self.obstacles.along((origin, way), length, self.radius + self.berth, &mut |obstacle| {
            if !self.counts_as_still(obstacle) {
                return None;
            }
            let berth = self.berth_for(obstacle);
            let keep = self.contact(obstacle) + berth.min(CLEAR_SHARE * berth);
            let distance = obstacle.cast(origin, way, keep)?;
            (distance < first.map_or(length, |block| block.distance)).then(|| {
                first = Some(Block { obstacle, distance });
                distance
            })
        });
        first
    }

    /// Whether the ship at `point` would be more than `room` metres from every still obstacle.
    pub fn is_open(&self, point: Vector, room: f64) -> bool {
        let mut is_open = true;
        self.obstacles.near(point, self.radius + room, |obstacle| {
            is_open =
                is_open && !(self.counts_as_still(obstacle) && self.gap(obstacle, point) <= room);
        });
        is_open
    }

    /// How far ahead the ship looks at `speed`: far enough to swerve before it would have to brake.
    pub fn lookahead(&self, speed: f64) -> f64 {
        1.5 * self.room_to_stop(speed) + 4.0 * self.radius
    }

    /// The room in which the ship stops from `speed` with ease, in metres.
    pub fn room_to_stop(&self, speed: f64) -> f64 {
        speed * self.flip + speed * speed / (2.0 * self.push)
    }

    /// The speed from which it stops with ease in `room`.
    pub fn speed_for(&self, room: f64) -> f64 {
        let coast = self.push * self.flip;
        (coast * coast + 2.0 * self.push * room.max(0.0)).sqrt() - coast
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
