//! A target whose motion is given point by point.

use std::sync::Arc;

use crate::error::{Result, finite_vector, positive, require};
use crate::physics::Vector;

/// Where a target will be, for one that turns, or is itself a body in flight. It takes the place of
/// an [`Aim`](crate::Aim)'s target and its motion. No shot is aimed past the end of the path.
///
/// ```
/// use dragline::{Aim, Body, Predictor, State, TargetPath, World};
///
/// let (world, body) = (World::default(), Body::new(1.0)?);
/// let clay = State::at([40.0, 1.0]).launched(20.0, 2.0);
/// let flight = Predictor::new(&world, &body).predict(clay)?.take(200);
/// let points = [clay].into_iter().chain(flight).map(|state| state.position());
/// let path = TargetPath::new(points, world.dt())?;
///
/// let aim = Aim::new(State::default(), 60.0, clay.position())?;
/// assert!(Predictor::new(&world, &body).aim_along(&aim, &path)?.hits);
/// # Ok::<(), dragline::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct TargetPath {
    pub(super) points: Arc<[Vector]>,
    /// In seconds.
    pub(super) interval: f64,
}

impl TargetPath {
    /// The target is at the first of `points` at the moment of the shot, and reaches each of the
    /// rest `interval` seconds after the one before, in a straight line.
    ///
    /// # Errors
    /// If there are fewer than two points, or one is not finite.
    pub fn new(points: impl IntoIterator<Item: Into<[f64; 2]>>, interval: f64) -> Result<Self> {
        let interval = positive("the interval of the target's path", interval)?;
        let points = points.into_iter().map(|it| finite_vector("a point of the target's path", it));
        let points = points.collect::<Result<Arc<[Vector]>>>()?;
        let count = points.len() as f64;
        require(count >= 2.0, "the number of points on the target's path", count, "at least 2")?;
        Ok(Self { points, interval })
    }

    /// In seconds.
    pub(super) fn duration(&self) -> f64 {
        (self.points.len() - 1) as f64 * self.interval
    }

    /// Where the target is after `time` seconds. Past the end, its last step is carried on.
    #[inline(never)]
    pub(crate) fn at(&self, time: f64) -> Vector {
        let steps = time / self.interval;
        let index = (steps as usize).min(self.points.len() - 2);
        self.points[index].lerp(&self.points[index + 1], steps - index as f64)
    }
}
