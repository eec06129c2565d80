//! Error-controlled steps inside a tick: the Dormand-Prince 5(4) pair.

use super::schemes::States;
use crate::physics::{Dependence, Motion, State, Vector};

/// The relative tolerance of an inner step: a hundredth of the 1e-10 that is promised of a whole
/// flight.
const TOLERANCE: f64 = 1e-12;
/// This bounds the time spent on one tick of a path that runs off to infinity.
const MOST_STEPS: u64 = 200_000;
/// This bounds the retries for a force that is not finite. A step that merely overflows recovers
/// in far fewer.
const MOST_FAILURES: u32 = 100;
/// The least spin that an error is measured against, in rad/s. Below it, what matters is the error
/// of the heading in radians.
const LEAST_SPIN: f64 = 1.0;
/// A speed under this many times the allowed error cannot be told from rest.
const REST_MARGIN: f64 = 1e3;
/// A body that stays at rest for this many inner steps in a row is held there by a force that
/// reverses with its velocity, such as dry friction. One that only passes through zero gets away
/// in fewer, because each step may be five times as long as the last.
const STEPS_TO_STICK: u32 = 20;

/// When each stage samples the forces, as a fraction of the step.
const STAGE_TIMES: [f64; 6] = [1.0 / 5.0, 3.0 / 10.0, 4.0 / 5.0, 8.0 / 9.0, 1.0, 1.0];
/// The Butcher tableau. The last row is also the fifth-order result.
const STAGES: [&[f64]; 6] = [
    &[1.0 / 5.0],
    &[3.0 / 40.0, 9.0 / 40.0],
    &[44.0 / 45.0, -56.0 / 15.0, 32.0 / 9.0],
    &[19372.0 / 6561.0, -25360.0 / 2187.0, 64448.0 / 6561.0, -212.0 / 729.0],
    &[9017.0 / 3168.0, -355.0 / 33.0, 46732.0 / 5247.0, 49.0 / 176.0, -5103.0 / 18656.0],
    &[35.0 / 384.0, 0.0, 500.0 / 1113.0, 125.0 / 192.0, -2187.0 / 6784.0, 11.0 / 84.0],
];
/// The fifth-order weights less the fourth-order ones.
const ERROR_WEIGHTS: [f64; 7] = [
    71.0 / 57600.0,
    0.0,
    -71.0 / 16695.0,
    71.0 / 1920.0,
    -17253.0 / 339200.0,
    22.0 / 525.0,
    -1.0 / 40.0,
];

/// The true state after `dt`, and the force evaluations that it took.
pub(crate) fn step(motion: &Motion, state: &State, dt: f64) -> (State, u64) {
    step_within(TOLERANCE, motion, state, dt)
}

/// The same, to a chosen relative tolerance.
pub(crate) fn step_within(tolerance: f64, motion: &Motion, start: &State, dt: f64) -> (State, u64) {
    let (mut state, mut rate) = (*start, motion.rate(start, 0.0));
    let (mut elapsed, mut step, mut failures) = (0.0, dt, 0);
    let (least_scale, mut steps_at_rest) = (least_scale(tolerance, motion, start, &rate, dt), 0);
    for attempt in 1..=MOST_STEPS {
        let evaluations = 1 + 6 * attempt;
        let is_last = step >= dt - elapsed;
        step = step.min(dt - elapsed);
        let (next, next_rate, error) = attempt_step(motion, &state, &rate, elapsed, step);
        let scale = state.velocity.norm().max(next.velocity.norm()).max(least_scale);
        let spin_scale = state.spin.abs().max(next.spin.abs()).max(LEAST_SPIN);
        // A sum keeps a NaN in either part, which `max` would drop.
        let excess = (error.velocity.norm() * step / scale + error.spin.abs() * step / spin_scale)
            / tolerance;
        if excess <= 1.0 {
            (state, rate, elapsed) = (next, next_rate, elapsed + step);
            if is_last || !state.is_bounded() {
                return (state, evaluations);
            }
            let is_near = |velocity: Vector, margin: f64| {
                (state.velocity - velocity).norm() <= margin * tolerance * scale
            };
            // Coasting leaves out any torque but the held one.
            let is_at_rest = is_near(Vector::zeros(), REST_MARGIN) && rate.spin == motion.angular;
            steps_at_rest = if is_at_rest { steps_at_rest + 1 } else { 0 };
            let terminal = motion.terminal_velocity().filter(|&velocity| is_near(velocity, 10.0));
            let stuck = (steps_at_rest >= STEPS_TO_STICK).then(Vector::zeros);
            if let Some(velocity) = terminal.or(stuck) {
                return (coast(motion, &state, velocity, dt - elapsed), evaluations);
            }
        }
        failures += u32::from(excess.is_nan());
        if failures > MOST_FAILURES {
            return (State::diverged(), evaluations);
        }
        // The error goes as the fifth power of the step. An overflow gives NaN: shrink most.
        let growth = 0.9 * crate::math::powf(excess, -0.2);
        step *= if excess.is_nan() { 0.1 } else { growth.clamp(0.1, 5.0) };
    }
    (State::diverged(), 1 + 6 * MOST_STEPS)
}

/// The least speed, in m/s, that an error is measured against. At rest the forces cancel, and
/// their rounding errors do not shrink with the body's own speed.
fn least_scale(tolerance: f64, motion: &Motion, state: &State, rate: &State, dt: f64) -> f64 {
    let scale = motion.forces.wind.norm().max(motion.held.norm() * dt).max(f64::MIN_POSITIVE);
    if !motion.forces.dependence().contains(Dependence::POSITION) {
        return scale;
    }
    // A field also feels the rounding of the position. The bound keeps a fast flight far from the
    // origin at its full tolerance.
    let rounding = f64::EPSILON * state.position.norm() / dt;
    scale.max(rate.velocity.norm() * dt).max((rounding / tolerance).min(1.0))
}

/// The state after `step`, its rate, and the estimated error of the mean rate over the step.
/// Position and heading are the integrals of velocity and spin, so the errors of those two control
/// them all.
#[inline]
fn attempt_step(
    motion: &Motion,
    state: &State,
    rate: &State,
    elapsed: f64,
    step: f64,
) -> (State, State, State) {
    let combined = |weights: &[f64], rates: &[State]| {
        let terms = weights.iter().zip(rates);
        terms.fold(State::default(), |sum, (&weight, rate)| sum.advanced(rate, weight))
    };
    let mut rates = [*rate; 7];
    let mut next = *state;
    for (stage, weights) in STAGES.iter().enumerate() {
        next = state.advanced(&combined(weights, &rates), step);
        rates[stage + 1] = motion.rate(&next, elapsed + STAGE_TIMES[stage] * step);
    }
    // A held torque gives every stage the same rate of spin, and so no error, not even rounding.
    let varying = rates.map(|rate| rate.with_spin(rate.spin - motion.angular));
    (next, rates[6], combined(&ERROR_WEIGHTS, &varying))
}

/// The state after `time` at a steady `velocity`. Explicit steps would stay as short as the forces
/// are stiff, though nothing changes.
fn coast(motion: &Motion, state: &State, velocity: Vector, time: f64) -> State {
    State {
        position: state.position + velocity * time,
        velocity,
        heading: state.heading + (state.spin + motion.angular * time / 2.0) * time,
        spin: state.spin + motion.angular * time,
    }
}
