//! The closed-form path with no drag.

use super::{Apex, Landing, State, Vector, World};

/// The path that a launch would take with no drag.
///
/// ```
/// use dragline::{Parabola, State, World};
///
/// let launch = State::at([0.0, 0.0]).launched(8.0, 45f64.to_radians());
/// let landing = Parabola::new(&World::default(), &launch).landing(0.0).unwrap();
/// assert!((landing.position[0] - 8.0 * 8.0 / 9.81).abs() < 1e-12);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Parabola {
    start: State,
    gravity: Vector,
}

impl Parabola {
    /// The parabola from `start` under the world's gravity.
    pub fn new(world: &World, start: &State) -> Self {
        Self { start: *start, gravity: world.gravity }
    }

    /// The state `time` seconds after the launch.
    pub fn at(&self, time: f64) -> State {
        let start = self.start;
        State {
            position: start.position + (start.velocity + self.gravity * (time / 2.0)) * time,
            velocity: start.velocity + self.gravity * time,
            heading: start.heading + start.spin * time,
            spin: start.spin,
        }
    }

    /// Its highest point, if it rises and then falls.
    pub fn apex(&self) -> Option<Apex> {
        let time = -self.start.velocity.y / self.gravity.y;
        (self.start.velocity.y > 0.0 && self.gravity.y < 0.0)
            .then(|| Apex { time, position: self.at(time).position() })
    }

    /// Where it comes down through the height `ground`, if it does.
    pub fn landing(&self, ground: f64) -> Option<Landing> {
        let (height, climb) = (self.start.position.y - ground, self.start.velocity.y);
        let sink = (climb * climb - 2.0 * self.gravity.y * height).sqrt();
        // Two forms of the same root, each free of cancellation where it is used.
        let time = if climb < 0.0 {
            2.0 * height / (sink - climb)
        } else {
            (climb + sink) / -self.gravity.y
        };
        let state = self.at(time);
        (time.is_finite() && time >= 0.0).then(|| Landing {
            time,
            position: [state.position.x, ground],
            velocity: state.velocity(),
        })
    }
}
