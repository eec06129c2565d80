//! Long RK4 steps that stand in for many ticks, and a survey's fan flown in them.

use multiversion::multiversion;

use super::problem::AimProblem;
use super::survey::RAYS;
use crate::integrate::schemes::{Bodies, rk4};
use crate::physics::{Motion, State, Vector};

/// Shots in each vector lane, so that the processor has work to do while a square root is taken.
const ABREAST: usize = 2;
const LANES: usize = RAYS / ABREAST;
/// The longest leap, as a share of the time in which the velocity could change by the muzzle
/// speed. RK4 is then stable, and good to a small part of a cell.
const LONGEST_LEAP: f64 = 0.35;
/// Leaps stand in for a path that is off the true one by less than this share, which is what a
/// candidate's window allows. A first-order scheme is off by about its tick over the change time.
pub(super) const STAND_IN_ERROR: f64 = 0.02;

/// The longest leap along a problem's shots, in seconds, if a tick changes the velocity so little
/// that every integrator is near the true path. It takes no account of a field or of lift.
pub(super) fn longest_leap(problem: &AimProblem) -> Option<f64> {
    let (stepper, aim) = (&problem.predictor.stepper, problem.aim);
    let motion = stepper.motion(Default::default());
    let (pull, drag, fastest) =
        (motion.held.norm(), motion.forces.drag, problem.fastest_airspeed());
    // Seconds in which the velocity could change by as much as the muzzle speed.
    let change_time = aim.speed / (2.0 * pull + (drag.k * fastest + drag.linear) * fastest);
    let is_free = crate::physics::Dependence::SPIN.contains(motion.forces.dependence())
        && stepper.model.is_none_or(|model| {
            model.linear_damping == 0.0
                && model.inverse_mass.min() > 0.0
                && model.speed_cap.is_none_or(|cap| fastest + pull * aim.duration < cap.into())
        });
    // An error-controlled scheme is on the true path, so leaps pay once they span two ticks.
    let is_exact = stepper.integrator.is_error_controlled();
    let longest_ticks = if is_exact { LONGEST_LEAP / 2.0 } else { STAND_IN_ERROR };
    // Far from the origin, f32 rounds away part of each substep's move.
    let is_fine = problem.rounding_gap(0.0, problem.dt) < STAND_IN_ERROR * aim.speed * problem.dt;
    (is_free && is_fine && problem.dt < longest_ticks * change_time)
        .then_some(LONGEST_LEAP * change_time)
}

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
    fan.advance(&plain, seconds);
}
