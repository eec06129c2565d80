//! How a path cuts into the still obstacles.

use super::view::View;
use crate::control::situation::direction_of;
use crate::physics::Vector;

/// The fraction of the clearance that even a stop leaves.
const LEAST_CLEARANCE: f64 = 0.25;

/// A path that grows piece by piece, and how it cuts into the obstacles.
pub(super) struct Track<'a> {
    view: &'a View<'a>,
    end: Vector,
    travelled: f64,
    /// The most by which it is nearer to an obstacle than it should be.
    depth: f64,
    /// How far it goes on after it first touches one.
    beyond: Option<f64>,
    /// The narrowest of the obstacles that it has come near.
    clearance: f64,
}

impl<'a> Track<'a> {
    /// From where the ship is.
    pub fn new(view: &'a View<'a>) -> Self {
        Self {
            view,
            end: view.position(),
            travelled: 0.0,
            depth: 0.0,
            beyond: None,
            clearance: view.clearance,
        }
    }

    /// The least gap that it must leave anywhere, in metres, though never quite none.
    pub fn least_clearance(&self) -> f64 {
        LEAST_CLEARANCE * self.clearance.max(self.view.now.ship.tolerance() / 2.0)
    }

    /// How bad it is, in metres: 0 if it is clear.
    pub fn trespass(&self) -> f64 {
        self.depth + self.beyond.unwrap_or(0.0)
    }

    /// `doubt` is how wrong the path may be by now, as a fraction of its length.
    pub fn extend(&mut self, to: Vector, doubt: f64) {
        let (view, from) = (self.view, self.end);
        let (way, length) = (direction_of(to - from), (to - from).norm());
        (self.end, self.travelled) = (to, self.travelled + length);
        self.beyond = self.beyond.map(|beyond| beyond + length);
        if length == 0.0 {
            return;
        }
        let unsure = doubt * self.travelled;
        view.obstacles.along(
            (from, way),
            length,
            view.radius + view.clearance + unsure,
            &mut |obstacle| {
                if !view.counts_as_still(obstacle) {
                    return None;
                }
                let (clearance, gap) =
                    (view.clearance_for(obstacle), view.gap(obstacle, view.position()));
                self.clearance = self.clearance.min(clearance);
                let least = LEAST_CLEARANCE * clearance;
                // A ship that is already nearer than that need only come no nearer.
                let needed = (least + unsure).min(least.max(gap / 2.0)).min(gap);
                let left = obstacle.distance_to_path(from, to) - view.contact(obstacle);
                if left < needed - 1e-9 * view.clearance {
                    self.depth = self.depth.max(needed - left);
                    let touch =
                        obstacle.cast(from, way, view.contact(obstacle)).filter(|&at| at < length);
                    self.beyond = [self.beyond, touch.map(|at| length - at)]
                        .into_iter()
                        .flatten()
                        .reduce(f64::max);
                }
                None
            },
        );
    }
}
