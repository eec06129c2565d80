//! A survey's fan, flown in long RK4 steps that stand in for many ticks.

use multiversion::multiversion;

use super::survey::RAYS;
use crate::integrate::schemes::{Bodies, rk4};
use crate::physics::{Drag, Motion, State, Vector};

/// Shots in each vector lane, so that the processor has work to do while a square root is taken.
const ABREAST: usize = 2;
const LANES: usize = RAYS / ABREAST;

/// Positions and velocities by column. Unlike a swarm's it allocates nothing and watches for
/// nothing, which matters when a whole survey takes a few microseconds.
#[derive(Clone, Copy)]
pub(super) struct LeapingFan {
    pub x: [f64; RAYS],
    pub y: [f64; RAYS],
    vx: [f64; RAYS],
    vy: [f64; RAYS],
}

impl LeapingFan {
    pub fn new(starts: &[State; RAYS]) -> Self {
        Self {
            x: std::array::from_fn(|ray| starts[ray].position.x),
            y: std::array::from_fn(|ray| starts[ray].position.y),
            vx: std::array::from_fn(|ray| starts[ray].velocity.x),
            vy: std::array::from_fn(|ray| starts[ray].velocity.y),
        }
    }

    #[inline(always)]
    pub fn get(&self, ray: usize) -> State {
        let position = Vector::new(self.x[ray], self.y[ray]);
        let velocity = Vector::new(self.vx[ray], self.vy[ray]);
        State { position, velocity, heading: 0.0, spin: 0.0 }
    }

    #[inline(always)]
    fn advance(&mut self, motion: &Motion, seconds: f64) {
        for lane in 0..LANES {
            let before = Bodies([self.get(lane), self.get(lane + LANES)]);
            for (row, after) in rk4(motion, &before, seconds).0.iter().enumerate() {
                let ray = lane + row * LANES;
                [self.x[ray], self.y[ray]] = after.position();
                [self.vx[ray], self.vy[ray]] = after.velocity();
            }
        }
    }
}

/// One step under the uniform pull and the quadratic and linear drag of `motion`.
#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
pub(super) fn leap(fan: &mut LeapingFan, motion: &Motion, seconds: f64) {
    // With the other laws left out as constants, the loop has no branch.
    let plain = motion.assume_plain();
    fan.advance(
        &Motion { drag: Drag { linear: motion.drag.linear, ..plain.drag }, ..plain },
        seconds,
    );
}
