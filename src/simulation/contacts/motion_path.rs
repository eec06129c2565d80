//! A body's path through one tick, and whether it takes the body into something.

use std::f64::consts::TAU;

use super::outline::Outline;
use crate::physics::{Shape, Solid, State, Vector, shorter_way};
use crate::spatial::Bounds;

/// Bounds the search along one stretch of a path. Only a thin body with a huge spin needs as many.
const MOST_ADVANCES: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Pose {
    pub position: Vector,
    /// It counts whole turns, so that a difference is how far the body turned.
    pub heading: f64,
}

impl Pose {
    pub fn of(state: &State) -> Self {
        Self { position: state.position, heading: state.heading }
    }

    /// The pose `seconds` later, in `state`. The spin says how many whole turns came between.
    pub fn then(&self, state: &State, seconds: f64) -> Self {
        let expected = (state.spin * seconds).clamp(-TAU, TAU);
        let turn = expected + shorter_way(state.heading - self.heading - expected);
        Self { position: state.position, heading: self.heading + turn }
    }

    pub fn lerp(&self, other: &Self, fraction: f64) -> Self {
        Self {
            position: self.position + (other.position - self.position) * fraction,
            heading: self.heading + (other.heading - self.heading) * fraction,
        }
    }
}

/// Poses at equal times from the start of the tick to its end, with steady motion between them.
#[derive(Clone, Debug)]
pub(super) struct MotionPath {
    pub start: Pose,
    /// Empty unless the tick was flown in substeps.
    pub between: Vec<Pose>,
    pub end: Pose,
}

impl MotionPath {
    pub fn straight(start: Pose, end: Pose) -> Self {
        Self { start, between: Vec::new(), end }
    }

    /// The box round its centre's path.
    pub fn bounds(&self) -> Bounds {
        let ends = Bounds::between(self.start.position, self.end.position);
        self.between.iter().fold(ends, |bounds, pose| bounds.merged(&Bounds::at(pose.position)))
    }

    fn stretches(&self) -> usize {
        self.between.len() + 1
    }

    fn at(&self, fraction: f64) -> Pose {
        let pose = |index: usize| match index {
            0 => self.start,
            _ => self.between.get(index - 1).copied().unwrap_or(self.end),
        };
        let place = fraction * self.stretches() as f64;
        pose(place as usize).lerp(&pose(place as usize + 1), place.fract())
    }
}

/// Something with a place at every moment of the tick.
#[derive(Clone, Copy)]
pub(super) enum Moving<'a> {
    Fixed(&'a Outline),
    Body(&'a Solid, &'a MotionPath),
}

impl Moving<'_> {
    pub fn outline_at(&self, fraction: f64) -> Outline {
        match *self {
            Self::Fixed(outline) => *outline,
            Self::Body(solid, path) => {
                let pose = path.at(fraction);
                Outline::of(solid, pose.position, pose.heading)
            }
        }
    }

    fn stretches(&self) -> usize {
        if let Self::Body(_, path) = self { path.stretches() } else { 1 }
    }

    /// Between two fractions of the tick: how its centre moves, and how far its turning can move
    /// its edge.
    fn motion(&self, from: f64, to: f64) -> (Vector, f64) {
        let Self::Body(solid, path) = self else { return (Vector::zeros(), 0.0) };
        let (from, to) = (path.at(from), path.at(to));
        let arm = if matches!(solid.shape, Shape::Box { .. }) { solid.radius() } else { 0.0 };
        (to.position - from.position, (to.heading - from.heading).abs() * arm)
    }

    /// The most that the gap to `other` can shrink over the tick, if both move steadily.
    pub fn closing_on(&self, other: &Self) -> f64 {
        let ((ours, our_swing), (theirs, their_swing)) =
            (self.motion(0.0, 1.0), other.motion(0.0, 1.0));
        (theirs - ours).norm() + our_swing + their_swing
    }

    /// Whether the two come to overlap by `depth` metres during the tick.
    ///
    /// This is conservative advancement: the gap along a fixed normal cannot shrink faster than
    /// the bodies close along it, so it is safe to skip ahead until that gap could be used up.
    pub fn sinks_into(&self, other: &Self, depth: f64) -> bool {
        let stretches = self.stretches().max(other.stretches());
        let gap_at = |fraction: f64| self.outline_at(fraction).gap_to(&other.outline_at(fraction));
        (0..stretches).any(|stretch| {
            let [from, to] = [stretch, stretch + 1].map(|end| end as f64 / stretches as f64);
            let ((ours, our_swing), (theirs, their_swing)) =
                (self.motion(from, to), other.motion(from, to));
            let mut done = 0.0;
            for _ in 0..MOST_ADVANCES {
                let gap = gap_at(from + (to - from) * done);
                let clearance = gap.width + depth;
                let closing = (ours - theirs).dot(&gap.normal) + our_swing + their_swing;
                if clearance <= 0.0 || done == 1.0 || closing * (1.0 - done) < clearance {
                    return clearance <= 0.0;
                }
                // Each advance aims a little too deep, or the search would only approach its end.
                done = f64::min(done + (clearance + 0.1 * depth) / closing, 1.0);
            }
            gap_at(to).width <= -depth
        })
    }
}
