//! One shot of a scan, kept as the points at which it was seen.

use super::problem::AimProblem;
use super::trial::{Pass, Trial};
use crate::physics::Vector;

/// The evenly spaced moments at which a scan looks at its shots. Look 0 is the launch.
#[derive(Clone, Copy, Debug)]
pub(super) struct Looks {
    /// In ticks.
    stride: u64,
    /// In seconds.
    spacing: f64,
}

impl Looks {
    pub fn every(stride: u64, problem: &AimProblem) -> Self {
        Self { stride, spacing: stride as f64 * problem.dt }
    }

    pub fn time(&self, look: usize) -> f64 {
        look as f64 * self.spacing
    }

    /// The last look at or before `time`.
    pub fn before(&self, time: f64) -> usize {
        (time / self.spacing) as usize
    }
}

pub(super) struct Ray {
    /// Its closest approach, as far as it was flown.
    pub pass: Pass,
    /// As the target sees them.
    points: Vec<Vector>,
    /// How far it was moving in a look when it stopped.
    onward: Vector,
}

impl Ray {
    /// Flies a shot until `last_look`, or until it stops.
    pub fn fly(problem: &AimProblem, setting: f64, looks: Looks, last_look: usize) -> Self {
        let mut trial = Trial::new(problem, setting);
        let (mut points, mut onward) = (vec![trial.offset()], Vector::zeros());
        let (mut ticks_left, mut until_look) = (problem.ticks, looks.stride);
        while points.len() <= last_look {
            let from = trial.offset();
            (ticks_left, until_look) = (ticks_left - 1, until_look - 1);
            let flies_on = trial.fly_on() && ticks_left > 0;
            if until_look == 0 || !flies_on {
                let step = trial.offset() - from;
                points.push(trial.offset() + step * until_look as f64);
                (onward, until_look) = (step * looks.stride as f64, looks.stride);
            }
            if !flies_on {
                break;
            }
        }
        Self { pass: trial.pass(), points, onward }
    }

    pub fn setting(&self) -> f64 {
        self.pass.setting
    }

    pub fn last_look(&self) -> usize {
        self.points.len() - 1
    }

    /// Once it has stopped it goes on in a straight line, so that it still bounds a strip for a
    /// neighbour that is in the air. A target on the ground lies in just such a strip.
    #[inline]
    pub fn at(&self, look: usize) -> Vector {
        match self.points.get(look) {
            Some(&point) => point,
            None => self.points[self.last_look()] + self.onward * (look - self.last_look()) as f64,
        }
    }
}
