//! One shot of a scan, kept as its positions at evenly spaced ticks.

use super::problem::Problem;
use super::trial::{Pass, Trial};
use crate::physics::Vector;

/// A path runs away if it ends by receding in steps that each grow by this factor. Per-axis drag
/// and stiff drag can do that, and such paths part so fast that no strip between them is straight.
const RUNAWAY: f64 = 1.1;

pub(super) struct Ray {
    /// Its closest approach, as far as it was flown.
    pub pass: Pass,
    /// The last sample at which it could hit. That leaves out the tail of a path that runs away.
    pub reach: usize,
    /// Relative to the target. Sample 0 is the launch.
    points: Vec<Vector>,
    /// How far it was moving per sample when it stopped.
    onward: Vector,
}

impl Ray {
    /// Flies a shot until `last_sample`, or until it stops, with a sample every `stride` ticks.
    pub fn fly(problem: &Problem, setting: f64, stride: u64, last_sample: usize) -> Self {
        let mut trial = Trial::new(problem, setting);
        // Rays that escape on opposite sides of the target can have a hit between them.
        trial.escape_axes = match problem.escape.and_then(|escape| escape.down) {
            _ if !problem.is_by_angle() => 2,
            Some(_) => 1,
            None => 0,
        };
        let (mut points, mut onward) = (vec![trial.offset()], Vector::zeros());
        let (mut flies_on, mut until_sample) = (true, stride);
        while flies_on && points.len() <= last_sample {
            let from = trial.offset();
            (flies_on, until_sample) = (trial.fly_on(), until_sample - 1);
            if until_sample == 0 || !flies_on {
                let step = trial.offset() - from;
                points.push(trial.offset() + step * until_sample as f64);
                (onward, until_sample) = (step * stride as f64, stride);
            }
        }
        // A path that has diverged ends with a step of zero.
        let runs_away = |at: &[Vector]| {
            let (earlier, later) = ((at[1] - at[0]).norm(), (at[2] - at[1]).norm());
            at[2].norm() >= at[1].norm() && (later > RUNAWAY * earlier || later == 0.0)
        };
        let tail = points.windows(3).rev().take_while(|at| runs_away(at)).count();
        Self { pass: trial.pass(), reach: points.len() - 1 - tail, points, onward }
    }

    pub fn last_sample(&self) -> usize {
        self.points.len() - 1
    }

    /// Once it has stopped it is extended in a straight line, so that it still bounds a strip for
    /// a neighbour that is in the air. A target on the ground lies in just such a strip.
    #[inline]
    pub fn at(&self, sample: usize) -> Vector {
        let last = self.last_sample();
        let extended = || self.points[last] + self.onward * (sample - last) as f64;
        self.points.get(sample).copied().unwrap_or_else(extended)
    }
}
