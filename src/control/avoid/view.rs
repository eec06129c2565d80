//! The obstacles as one ship sees them in one tick: what each is to it, and its clearance from each.

use super::traffic::Signal;
use super::wells::{self, Well};
use super::{Obstacle, Obstacles};
use crate::control::braking::Braking;
use crate::control::goal::{Goal, Objective};
use crate::control::scales::{RESERVE, UNCERTAINTY};
use crate::control::situation::{Situation, direction_of};
use crate::physics::Vector;
use crate::spatial::Bounds;

/// The fraction of its clearance that a ship keeps in a narrow gap, and that even a stop leaves.
pub(super) const NARROW: f64 = 0.25;

/// What an obstacle is to the ship.
#[derive(Clone, Copy)]
pub(super) enum Role<'a> {
    /// The ship itself, its team, or what it is intercepting.
    Ignored,
    /// It is still, or moves by less than the uncertainty of the ship's own path.
    Still,
    /// It moves with the ship's goal, as a leader does.
    Escorted,
    /// It follows the ship, and keeps out of the way by itself.
    Follower,
    /// It is expected to keep its velocity.
    Moving,
    /// It avoids the ship as the ship avoids it.
    Peer(&'a Signal),
}

/// How much a path asks for, from the most to the least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) enum Width {
    #[default]
    Full,
    Narrow,
    /// Narrow, and through parked ships, which will have to give way.
    Crowded,
}

#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub now: &'a Situation<'a>,
    pub obstacles: &'a Obstacles,
    pub wells: &'a [Well],
    /// The ship's own signal, if other ships can see it.
    pub own: Option<&'a Signal>,
    /// The ship's radius, in metres.
    pub radius: f64,
    /// The gap that it keeps on its present path, and the one that it likes to keep, in metres.
    pub clearance: f64,
    pub full_clearance: f64,
    pub width: Width,
    /// The force that it can give in any direction, unless it flies as a rocket.
    pub holonomic: Option<f64>,
    /// Seconds before it can push the opposite way.
    pub flip: f64,
    /// The acceleration that it counts on, whichever way gravity and wind pull, in m/s².
    pub push: f64,
    /// The point that it must be able to reach, however near an obstacle that is.
    pub goal: Option<Vector>,
    /// The goal that it is to stay with, if that is moving.
    pub escort: Option<Goal>,
    /// Whether paths go round what moves with that goal, and not round what is still.
    pub is_relative: bool,
    /// Whether the ship is a wingman whose leader is turning hard. A path planned round the leader
    /// would soon be out of date, so the formation order steers round the leader instead.
    pub is_turning: bool,
    /// Where the body that it is intercepting is.
    pub target: Option<Vector>,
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
        (obstacles, wells): (&'a Obstacles, &'a [Well]),
        radius: f64,
        objective: &Objective,
    ) -> Self {
        let (holonomic, flip, position) =
            (now.holonomic_force, now.reversal_time(), now.state.position);
        // A rocket follows a curve less closely, and a current sweeps its keel along in each turn.
        let (current, keel) = (now.world.wind.norm(), now.body.drag.side_drag / now.body.mass);
        let swept = (keel * current * current * flip / 2.0).min(current) * flip / 4.0;
        let clearance = 2.0 * now.ship.tolerance()
            + if holonomic.is_some() { radius / 2.0 } else { radius + swept };
        let clearance = clearance * (1.0 + now.world.model_error);
        let own = obstacles.traffic.as_deref().and_then(|traffic| {
            traffic
                .within(Bounds::at(position))
                .find(|it| (it.position - position).norm() < NARROW * radius)
        });
        let is_hit = matches!(objective, Objective::Hit { .. });
        let is_moving = |goal: &Goal| goal.velocity.norm() > UNCERTAINTY * now.ship.max_speed;
        Self {
            now,
            obstacles,
            wells,
            own,
            radius,
            clearance,
            full_clearance: clearance,
            width: Width::Full,
            holonomic,
            flip,
            push: (1.0 - RESERVE) * now.spare_acceleration(wells::growth(now, radius, flip))
                / (1.0 + now.world.model_error),
            goal: objective.point(),
            escort: objective.goal().filter(is_moving),
            is_relative: false,
            is_turning: false,
            target: objective.goal().filter(|_| is_hit).map(|goal| goal.position),
        }
    }

    pub fn with_width(&self, width: Width) -> Self {
        let fraction = if width == Width::Full { 1.0 } else { NARROW };
        Self { width, clearance: fraction * self.full_clearance, ..*self }
    }

    pub fn position(&self) -> Vector {
        self.now.state.position
    }

    /// The velocity of the frame in which paths are found.
    pub fn frame(&self) -> Vector {
        self.escort.filter(|_| self.is_relative).map_or(Vector::zeros(), |goal| goal.velocity)
    }

    pub fn role(&self, obstacle: &Obstacle) -> Role<'a> {
        let team = self.now.body.solid.map_or(0, |solid| solid.team);
        let is_ignored = |centre: Vector| {
            let is_target = |at: Vector| (centre - at).norm() <= obstacle.radius.max(self.radius);
            (centre - self.position()).norm() < self.radius || self.target.is_some_and(is_target)
        };
        if (team != 0 && team == obstacle.team) || obstacle.owner.is_some_and(is_ignored) {
            return Role::Ignored;
        }
        let signal = obstacle.signal.zip(self.obstacles.traffic.as_deref());
        let signal = signal.map(|(place, traffic)| &traffic.signals[place as usize]);
        let moves_with = |goal: Goal| {
            let mut points = [goal.position, obstacle.owner.unwrap_or(goal.position)].into_iter();
            points.any(|point| self.is_slow(obstacle.velocity_at(point) - goal.velocity))
        };
        match (self.own, signal) {
            (Some(own), Some(other)) if own.is_peer_of(other) => Role::Peer(other),
            // A rocket in its slot is too slow to get out of its leader's way.
            (Some(own), Some(other))
                if other.follows(own) && (other.plan.is_rocket || !other.plan.is_in_slot) =>
            {
                Role::Follower
            }
            (Some(own), Some(other)) if own.is_rigid_with(other) => Role::Ignored,
            _ if obstacle.top_speed() <= UNCERTAINTY * self.now.ship.max_speed => Role::Still,
            _ if self.escort.is_some_and(moves_with) => Role::Escorted,
            _ => Role::Moving,
        }
    }

    pub fn is_slow(&self, velocity: Vector) -> bool {
        velocity.norm_squared() <= (UNCERTAINTY * self.now.ship.max_speed).powi(2)
    }

    /// The ships that share the job of keeping apart, and may go within `bounds`.
    pub fn peers(&self, bounds: Bounds) -> impl Iterator<Item = &'a Signal> + use<'a> {
        self.ships(bounds, Signal::is_peer_of)
    }

    /// The same, with the ship's leader and its followers: all that give way to each other.
    pub fn road_users(&self, bounds: Bounds) -> impl Iterator<Item = &'a Signal> + use<'a> {
        self.ships(bounds, |own, other| own.is_peer_of(other) || own.is_escort_with(other))
    }

    /// The ships that may go within `bounds`, and stand in this `relation` to the ship.
    pub fn ships(
        &self,
        bounds: Bounds,
        relation: fn(&Signal, &Signal) -> bool,
    ) -> impl Iterator<Item = &'a Signal> + use<'a> {
        let both = self.own.zip(self.obstacles.traffic.as_deref()).into_iter();
        both.flat_map(move |(own, traffic)| {
            traffic.within(bounds).filter(move |it| relation(own, it))
        })
    }

    /// Whether a path must go round `obstacle`.
    pub fn bars_path(&self, obstacle: &Obstacle) -> bool {
        match self.role(obstacle) {
            Role::Still => !self.is_relative,
            Role::Escorted => self.is_relative,
            Role::Peer(peer) => {
                peer.plan.is_parked
                    && self.width != Width::Crowded
                    && self.is_slow(obstacle.velocity - self.frame())
            }
            Role::Ignored | Role::Follower | Role::Moving => false,
        }
    }

    /// How near the ship's centre is to the obstacle's segment when the two touch.
    pub fn contact(&self, obstacle: &Obstacle) -> f64 {
        self.radius + obstacle.radius
    }

    /// The gap that there would be with the ship at `point`. It is negative if they would overlap.
    pub fn gap(&self, obstacle: &Obstacle, point: Vector) -> f64 {
        obstacle.offset_from(point).norm() - self.contact(obstacle)
    }

    /// The gap to keep from `obstacle`: less than the usual, if the goal is nearer to it than that.
    /// The goal may overlap it by half of the ship's tolerance, as on a landing pad.
    pub fn clearance_for(&self, obstacle: &Obstacle) -> f64 {
        let at_goal = self.goal.map(|goal| self.gap(obstacle, goal));
        let at_goal = at_goal.filter(|&gap| gap >= -self.now.ship.tolerance() / 2.0);
        at_goal.map_or(self.clearance, |gap| gap.min(self.clearance))
    }

    fn rims(&self) -> impl Iterator<Item = &'a Obstacle> + use<'a> {
        let wells = if self.is_relative { &[] } else { self.wells };
        wells.iter().map(|well| &well.rim)
    }

    /// The first obstacle that bars a path from `origin` to `end`.
    pub fn block_between(&self, origin: Vector, end: Vector) -> Option<Block<'a>> {
        let (direction, length) = ((end - origin).try_normalize(0.0)?, (end - origin).norm());
        let mut first = None::<Block>;
        let mut cast = |obstacle: &'a Obstacle| {
            let clearance = self.clearance_for(obstacle);
            // With a reserve, a path that skirts an obstacle stays clear from one tick to the next.
            let keep = self.contact(obstacle) + clearance.min((1.0 - RESERVE) * clearance);
            let distance = obstacle.cast(origin, direction, keep)?;
            (distance < first.map_or(length, |block| block.distance)).then(|| {
                first = Some(Block { obstacle, distance });
                distance
            })
        };
        let width = self.radius + self.clearance;
        for rim in self.rims() {
            if (rim.from - origin).perp(&direction).abs() < rim.radius + width {
                cast(rim);
            }
        }
        self.obstacles.along((origin, direction), length, width, &mut |obstacle| {
            self.bars_path(obstacle).then(|| cast(obstacle))?
        });
        first
    }

    pub fn can_see(&self, point: Vector) -> bool {
        self.block_between(self.position(), point).is_none()
    }

    /// The least gap between the ship at `point` and what bars a path, or `most` if that is less.
    pub fn gap_at(&self, point: Vector, most: f64) -> f64 {
        let mut least = self.rims().map(|rim| self.gap(rim, point)).fold(most, f64::min);
        self.obstacles.near(point, self.radius + most, |obstacle| {
            if self.bars_path(obstacle) {
                least = least.min(self.gap(obstacle, point));
            }
        });
        least
    }

    /// The stop that the ship makes with ease.
    pub fn braking(&self) -> Braking {
        Braking::at(self.push).after(self.flip)
    }

    /// Whether the ship could come to rest in a frame with this velocity within so many `widths`,
    /// each its radius and its clearance.
    pub fn is_creeping(&self, frame: Vector, widths: f64) -> bool {
        let speed = (self.now.state.velocity - frame).norm();
        self.braking().distance(speed) < widths * (self.radius + self.full_clearance)
    }

    /// How far ahead the ship looks at `speed`: far enough to swerve before it would have to brake.
    pub fn lookahead(&self, speed: f64) -> f64 {
        1.5 * self.braking().distance(speed) + 4.0 * self.radius
    }

    /// Roughly how long the ship takes to step aside by its own width, in seconds.
    pub fn sidestep_time(&self) -> f64 {
        self.flip + (8.0 * self.radius / self.push).sqrt()
    }

    /// Whether the goal's path curves by more than the ship's clearance within
    /// [`Self::sidestep_time`].
    pub fn goal_turns(&self) -> bool {
        self.escort.is_some_and(|goal| {
            let across = goal.acceleration.perp(&direction_of(goal.velocity)).abs();
            across * self.sidestep_time().powi(2) / 2.0 > self.clearance
        })
    }

    /// `velocity`, slowed until the ship could stop with ease short of whatever bars its path.
    pub fn limit_speed(&self, velocity: Vector) -> Vector {
        let Some(direction) = velocity.try_normalize(0.0) else { return velocity };
        let end = self.position() + direction * self.braking().distance(velocity.norm());
        let block = self.block_between(self.position(), end);
        block.map_or(velocity, |block| direction * self.braking().speed(block.distance))
    }
}
