//! When a fresh Rapier world can take a flight over with no change in any bit.
//!
//! Even in free flight Rapier keeps some history. It moves a collider's padded box only when the
//! collider leaves it, recomputes a pair's contacts only when it has drifted, and times how long a body
//! has been slow. Once a body has gone fast enough for a few ticks, every tick resets all three.
//! A new world that is given the body is then in the same state as the real one.

use rapier2d::prelude::Vector;

use super::constants::{PADDING, SLEEP_SPEED};
use super::level::Level;
use super::subject::Subject;

/// This allows for rounding in each of Rapier's thresholds.
const SAFETY_FACTOR: f32 = 1.1;

/// The most that Rapier pads a collider's box by, in this level.
pub(super) fn padding(level: &Level) -> f32 {
    PADDING[usize::from(level.broad_phase.adaptive_change_detection_margin)]
        * level.sets.integration_parameters.length_unit
}

/// A body's latest moves, as far as they bear on Rapier's history.
#[derive(Clone, Copy)]
pub(super) struct MoveHistory {
    /// A move in one tick below which the body may be falling asleep.
    sleep_move: f32,
    /// A move in one tick above which Rapier resets its history.
    fast_move: f32,
    /// How far fast moves must go to be sure of leaving the padded box that they started in.
    exit_distance: f32,
    /// How far a turn of one radian can move a side of the collider's box.
    turn_radius: f32,
    /// Along each axis, the sum of the latest unbroken run of fast moves.
    run: Vector,
}

impl MoveHistory {
    pub fn new(level: &Level, subject: &Subject) -> Self {
        let (parameters, padding) = (level.sets.integration_parameters, padding(level));
        let sleep = subject.rigid.activation().normalized_linear_threshold * parameters.length_unit;
        let sleep_move = SAFETY_FACTOR * SLEEP_SPEED * sleep * parameters.dt;
        let turn_radius = if subject.is_a_ball { 0.0 } else { subject.extent };
        Self {
            sleep_move,
            fast_move: sleep_move
                .max(SAFETY_FACTOR * padding.max(2.0 * parameters.prediction_distance())),
            exit_distance: 2.0 * (padding + turn_radius),
            turn_radius,
            run: Vector::ZERO,
        }
    }

    #[inline]
    pub fn may_sleep(&self, moved: Vector) -> bool {
        moved.abs().max_element() < self.sleep_move
    }

    /// Takes in a tick's move and turn. Returns whether a fresh world could now take over.
    #[inline]
    pub fn advance(&mut self, moved: Vector, turn: f32) -> bool {
        let fast_move = self.fast_move + self.turn_radius * turn.abs();
        let mut is_renewed = false;
        for axis in 0..2 {
            let (run, moved) = (&mut self.run[axis], moved[axis]);
            if moved.abs() <= fast_move || *run * moved < 0.0 {
                *run = 0.0;
            }
            is_renewed |= run.abs() > self.exit_distance;
            if moved.abs() > fast_move {
                *run += moved;
            }
        }
        is_renewed
    }
}
