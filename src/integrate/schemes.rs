//! The hand-written fixed-step schemes. Each serves single bodies and swarms alike.

use crate::physics::{Integrator, Motion, State};

/// `state`, moved on for `time` at a constant `rate`.
#[inline(always)]
pub(crate) fn advanced(state: &State, rate: &State, time: f64) -> State {
    State {
        position: state.position + rate.position * time,
        velocity: state.velocity + rate.velocity * time,
        heading: state.heading + rate.heading * time,
        spin: state.spin + rate.spin * time,
    }
}

/// Euler's update of the velocity, moving with `share` of the new velocity and the rest of the old.
#[inline(always)]
fn euler(motion: &Motion, state: &State, dt: f64, share: f64) -> State {
    let rate = motion.rate(state);
    let moving = advanced(state, &rate, share * dt);
    advanced(state, &State { position: moving.velocity, heading: moving.spin, ..rate }, dt)
}

#[inline(always)]
pub(crate) fn explicit_euler(motion: &Motion, state: &State, dt: f64) -> State {
    advanced(state, &motion.rate(state), dt)
}

#[inline(always)]
pub(crate) fn semi_implicit_euler(motion: &Motion, state: &State, dt: f64) -> State {
    euler(motion, state, dt, 1.0)
}

#[inline(always)]
pub(crate) fn averaged_euler(motion: &Motion, state: &State, dt: f64) -> State {
    euler(motion, state, dt, 0.5)
}

#[inline(always)]
pub(crate) fn midpoint(motion: &Motion, state: &State, dt: f64) -> State {
    let halfway = advanced(state, &motion.rate(state), dt / 2.0);
    advanced(state, &motion.rate(&halfway), dt)
}

#[inline(always)]
pub(crate) fn rk4(motion: &Motion, state: &State, dt: f64) -> State {
    let first = motion.rate(state);
    let second = motion.rate(&advanced(state, &first, dt / 2.0));
    let third = motion.rate(&advanced(state, &second, dt / 2.0));
    let fourth = motion.rate(&advanced(state, &third, dt));
    let weighted = advanced(&advanced(&first, &fourth, 1.0), &advanced(&second, &third, 1.0), 2.0);
    advanced(state, &weighted, dt / 6.0)
}

/// Evaluates `$with` with `$scheme` bound to the integrator's function and `$evaluations` to its
/// force evaluations per tick, or `$otherwise` for an integrator that is not a fixed-step scheme.
/// A macro, so that each scheme is inlined into its own copy of a loop.
macro_rules! with_scheme {
    ($integrator:expr, |$scheme:ident, $evaluations:pat_param| $with:expr, else $otherwise:expr) => {
        $crate::integrate::schemes::with_scheme!(@each $integrator, $scheme, $evaluations, $with, $otherwise,
            ExplicitEuler explicit_euler 1,
            SemiImplicitEuler semi_implicit_euler 1,
            AveragedEuler averaged_euler 1,
            Midpoint midpoint 2,
            Rk4 rk4 4)
    };
    (@each $integrator:expr, $scheme:ident, $evaluations:pat_param, $with:expr, $otherwise:expr,
        $($variant:ident $function:ident $count:literal),+) => {
        match $integrator {
            $($crate::Integrator::$variant => {
                use $crate::integrate::schemes::$function as $scheme;
                let $evaluations = $count;
                $with
            })+
            _ => $otherwise,
        }
    };
}
pub(crate) use with_scheme;

/// One tick by hand, and the force evaluations that it took.
pub(crate) fn step(
    integrator: Integrator,
    motion: &Motion,
    state: &State,
    dt: f64,
) -> (State, u64) {
    with_scheme!(
        integrator,
        |scheme, evaluations| (scheme(motion, state, dt), evaluations),
        else super::reference::step(motion, state, dt)
    )
}
