//! A landing point, as its ship sees it.

use crate::control::situation::Situation;
use crate::physics::{Vector, angle_between};

/// Where the ship is from its point, along the ground and above it.
pub(super) struct Site {
    /// The unit vector up, at the ship.
    pub up: Vector,
    pub height: f64,
    /// How far the point is to the left of the ship, in metres.
    pub across: f64,
    /// The ship's distance from the centre of the planet; infinite over flat ground.
    pub radius: f64,
    /// The pull of gravity on the point, in m/s², and the unit vector against it.
    pub gravity: f64,
    pub up_there: Vector,
}

impl Site {
    /// None if there is no gravity on the point.
    pub fn new(now: &Situation, point: Vector) -> Option<Self> {
        let offset = point - now.state.position;
        let gravity =
            now.world.gravity - now.world.unexplained + now.pull_change(offset) / now.body.mass;
        let up = (-gravity).try_normalize(f64::EPSILON * now.ship.thrust / now.body.mass)?;
        let (height, across) = (-offset.dot(&up), up.perp(&offset));
        let (radius, gravity) = (f64::INFINITY, gravity.norm());
        let flat = Self { up, height, across, radius, gravity, up_there: up };
        let mut planets = now.attractors.iter();
        let Some(planet) = planets.find(|it| -it.pull(point).dot(&up) > gravity / 2.0) else {
            return Some(flat);
        };
        let surface = (point - planet.position).norm();
        let arm = up * surface - offset;
        Some(Self {
            up: arm.try_normalize(0.0).unwrap_or(up),
            height: arm.norm() - surface,
            across: angle_between(arm, up) * surface,
            radius: arm.norm().max(now.ship.tolerance()),
            ..flat
        })
    }
}
