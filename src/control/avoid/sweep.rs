//! How deeply a predicted path cuts into the obstacles that a guard watches.

use super::view::{NARROW, Role, View};
use super::{Obstacle, Signal};
use crate::control::situation::direction_of;
use crate::physics::Vector;

/// What a guard keeps the ship clear of. Each is still in some frame, in which the ship can stop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Frame {
    /// Still obstacles, and other ships that avoid.
    World,
    /// The other followers of a leader that has this velocity.
    Formation(Vector),
    /// Obstacles that have this velocity.
    Body(Vector),
}

impl Frame {
    /// Which other ships keep their stops in it apart from the ship's.
    pub fn relation(self) -> fn(&Signal, &Signal) -> bool {
        match self {
            Self::World => Signal::stops_apart_from,
            Self::Formation(_) => Signal::is_in_formation_with,
            Self::Body(_) => |_, _| false,
        }
    }

    pub fn velocity(self) -> Vector {
        match self {
            Self::World => Vector::zeros(),
            Self::Formation(velocity) | Self::Body(velocity) => velocity,
        }
    }
}

/// A path in a frame, which grows piece by piece.
pub(super) struct Sweep<'a> {
    view: &'a View<'a>,
    frame: Frame,
    end: Vector,
    travelled: f64,
    /// The most by which it is nearer to an obstacle than it should be.
    depth: f64,
    /// How far it goes on after it first touches one.
    beyond: Option<f64>,
    /// The least clearance of the obstacles that it has come near.
    clearance: f64,
}

impl<'a> Sweep<'a> {
    /// A path that starts where the ship is.
    pub fn new(view: &'a View<'a>, frame: Frame) -> Self {
        let (end, clearance) = (view.position(), view.clearance);
        Self { view, frame, end, travelled: 0.0, depth: 0.0, beyond: None, clearance }
    }

    /// The least gap that it must leave anywhere, in metres, though never quite none.
    pub fn least_gap(&self) -> f64 {
        NARROW * self.clearance.max(self.view.now.ship.tolerance() / 2.0)
    }

    /// How bad it is, in metres: 0 if it is clear.
    pub fn intrusion(&self) -> f64 {
        self.depth + self.beyond.unwrap_or(0.0)
    }

    /// `uncertainty` is how wrong the path may be by now, as a fraction of its length.
    pub fn extend(&mut self, to: Vector, uncertainty: f64) {
        let (view, frame, from) = (self.view, self.frame, self.end);
        let (direction, length) = (direction_of(to - from), (to - from).norm());
        (self.end, self.travelled) = (to, self.travelled + length);
        self.beyond = self.beyond.map(|beyond| beyond + length);
        if length == 0.0 || matches!(frame, Frame::Formation(_)) {
            return;
        }
        let error = uncertainty * self.travelled;
        let mut check = |obstacle: &Obstacle, is_follower: bool| {
            let (clearance, gap) =
                (view.clearance_for(obstacle), view.gap(obstacle, view.position()));
            self.clearance = self.clearance.min(clearance);
            // A follower keeps its own distance, and its leader need only leave it time to.
            let least = if is_follower {
                NARROW * clearance.min(gap)
            } else {
                (NARROW * view.full_clearance).min(clearance / 2.0)
            };
            // A ship that is already nearer than that need only come no nearer.
            let needed = (least + error).min(least.max(gap / 2.0)).min(gap);
            let left = obstacle.distance_to_path(from, to) - view.contact(obstacle);
            if left < needed - 1e-9 * view.clearance {
                self.depth = self.depth.max(needed - left);
                let touch = obstacle.cast(from, direction, view.contact(obstacle));
                let beyond = touch.filter(|&at| at < length).map(|at| length - at);
                self.beyond = self.beyond.into_iter().chain(beyond).reduce(f64::max);
            }
        };
        let width = view.radius + view.clearance + error;
        for surface in view.wells.iter().map(|well| &well.surface).filter(|_| frame == Frame::World)
        {
            if (surface.from - from).norm_squared() < (surface.radius + width + length).powi(2) {
                check(surface, false);
            }
        }
        view.obstacles.along((from, direction), length, width, &mut |obstacle| {
            match (frame, view.role(obstacle)) {
                (_, Role::Ignored | Role::Peer(_)) => {}
                (Frame::World, Role::Still) => check(obstacle, false),
                (Frame::Body(velocity), role) => {
                    let nearest = view.position() + obstacle.offset_from(view.position());
                    if view.is_slow(obstacle.velocity_at(nearest) - velocity) {
                        check(obstacle, matches!(role, Role::Follower));
                    }
                }
                _ => {}
            }
            None
        });
    }
}
