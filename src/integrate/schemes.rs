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

/// Bodies that go through a scheme's stages abreast. Each stage waits for the last one's square
/// root, and with several bodies in hand the processor has other work to do meanwhile.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bodies<const N: usize>(pub [State; N]);

impl<const N: usize> Bodies<N> {
    #[inline(always)]
    fn rate(mut self, motion: &Motion) -> Self {
        for state in &mut self.0 {
            *state = motion.rate(state);
        }
        self
    }

    #[inline(always)]
    fn advanced(mut self, rates: &Self, time: f64) -> Self {
        for (state, rate) in self.0.iter_mut().zip(&rates.0) {
            *state = advanced(state, rate, time);
        }
        self
    }
}

/// Euler's update of the velocity, moving with `share` of the new velocity and the rest of the old.
#[inline(always)]
fn euler<const N: usize>(motion: &Motion, start: Bodies<N>, dt: f64, share: f64) -> Bodies<N> {
    let mut rates = start.rate(motion);
    let moving = start.advanced(&rates, share * dt);
    for (rate, moving) in rates.0.iter_mut().zip(&moving.0) {
        (rate.position, rate.heading) = (moving.velocity, moving.spin);
    }
    start.advanced(&rates, dt)
}

#[inline(always)]
pub(crate) fn explicit_euler<const N: usize>(
    motion: &Motion,
    start: Bodies<N>,
    dt: f64,
) -> Bodies<N> {
    start.advanced(&start.rate(motion), dt)
}

#[inline(always)]
pub(crate) fn semi_implicit_euler<const N: usize>(
    motion: &Motion,
    start: Bodies<N>,
    dt: f64,
) -> Bodies<N> {
    euler(motion, start, dt, 1.0)
}

#[inline(always)]
pub(crate) fn averaged_euler<const N: usize>(
    motion: &Motion,
    start: Bodies<N>,
    dt: f64,
) -> Bodies<N> {
    euler(motion, start, dt, 0.5)
}

#[inline(always)]
pub(crate) fn midpoint<const N: usize>(motion: &Motion, start: Bodies<N>, dt: f64) -> Bodies<N> {
    let halfway = start.advanced(&start.rate(motion), dt / 2.0);
    start.advanced(&halfway.rate(motion), dt)
}

#[inline(always)]
pub(crate) fn rk4<const N: usize>(motion: &Motion, start: Bodies<N>, dt: f64) -> Bodies<N> {
    let first = start.rate(motion);
    let second = start.advanced(&first, dt / 2.0).rate(motion);
    let third = start.advanced(&second, dt / 2.0).rate(motion);
    let fourth = start.advanced(&third, dt).rate(motion);
    let weighted = first.advanced(&fourth, 1.0).advanced(&second.advanced(&third, 1.0), 2.0);
    start.advanced(&weighted, dt / 6.0)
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
        |scheme, evaluations| (scheme(motion, Bodies([*state]), dt).0[0], evaluations),
        else super::reference::step(motion, state, dt)
    )
}
