//! When a fresh Rapier world can take a flight over with no change in any bit.
//!
//! Even in free flight Rapier keeps some history. It moves a collider's padded box only when the
//! collider leaves it, looks again at a pair only when it has drifted, and times how long a body
//! has been slow. A body that has gone fast enough for a few ticks renews all three in every tick,
//! so then a world that has just been given the body holds the same as the real one.

use rapier2d::prelude::Vector;

use super::constants::{PADDING, SLEEP_SPEED};
use super::level::Level;
use super::subject::Subject;

/// Allows for rounding in each of Rapier's thresholds.
const SPARE: f32 = 1.1;

pub(super) fn padding(level: &Level) -> f32 {
    PADDING[usize::from(level.broad_phase.adaptive_change_detection_margin)]
        * level.sets.integration_parameters.length_unit
}

#[derive(Clone, Copy)]
pub(super) struct Pace {
    /// A move in one tick below which the body may be falling asleep.
    drowsy: f32,
    /// One above which everything is renewed.
    brisk: f32,
    /// How far brisk moves must go to be sure of leaving the padded box that they started in.
    run_up: f32,
    /// How far a turn of one radian can move a side of the collider's box.
    wobble: f32,
    /// Along each axis, the sum of the latest unbroken run of brisk moves.
    run: Vector,
}

impl Pace {
    pub fn new(level: &Level, subject: &Subject) -> Self {
        let (parameters, padding) = (level.sets.integration_parameters, padding(level));
        let sleep = subject.rigid.activation().normalized_linear_threshold * parameters.length_unit;
        let drowsy = SPARE * SLEEP_SPEED * sleep * parameters.dt;
        let wobble = if subject.is_a_ball { 0.0 } else { subject.extent };
        Self {
            drowsy,
            brisk: drowsy.max(SPARE * padding.max(2.0 * parameters.prediction_distance())),
            run_up: 2.0 * (padding + wobble),
            wobble,
            run: Vector::ZERO,
        }
    }

    #[inline]
    pub fn is_drowsy(&self, moved: Vector) -> bool {
        moved.abs().max_element() < self.drowsy
    }

    /// Takes in a tick's move and turn. Returns whether a fresh world could now take over.
    #[inline]
    pub fn advance(&mut self, moved: Vector, turn: f32) -> bool {
        let brisk = self.brisk + self.wobble * turn.abs();
        let mut is_renewed = false;
        for axis in 0..2 {
            let (run, moved) = (&mut self.run[axis], moved[axis]);
            if moved.abs() <= brisk || *run * moved < 0.0 {
                *run = 0.0;
            }
            is_renewed |= run.abs() > self.run_up;
            if moved.abs() > brisk {
                *run += moved;
            }
        }
        is_renewed
    }
}
