//! The hand-written fixed-step schemes. Each serves single bodies and swarms alike.

use crate::physics::{Integrator, Motion, State};

/// The states of one body or of several, or their rates of change: what a scheme works on.
pub(crate) trait States: Copy {
    /// The rates of change, `elapsed` seconds into the tick.
    fn rate(&self, motion: &Motion, elapsed: f64) -> Self;

    /// Moved on for `time` at constant `rates`.
    fn advanced(&self, rates: &Self, time: f64) -> Self;

    /// These rates, with those of position and heading taken from the velocity and spin of
    /// `moving`.
    fn moving_as(&self, moving: &Self) -> Self;
}

impl States for State {
    #[inline(always)]
    fn rate(&self, motion: &Motion, elapsed: f64) -> Self {
        motion.rate(self, elapsed)
    }

    #[inline(always)]
    fn advanced(&self, rates: &Self, time: f64) -> Self {
        Self {
            position: self.position + rates.position * time,
            velocity: self.velocity + rates.velocity * time,
            heading: self.heading + rates.heading * time,
            spin: self.spin + rates.spin * time,
        }
    }

    #[inline(always)]
    fn moving_as(&self, moving: &Self) -> Self {
        Self { position: moving.velocity, heading: moving.spin, ..*self }
    }
}

/// Bodies that go through a scheme's stages interleaved. Each stage waits for the last one's square
/// root, and with several bodies at once the processor has other work to do meanwhile.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bodies<const N: usize>(pub [State; N]);

impl<const N: usize> States for Bodies<N> {
    #[inline(always)]
    fn rate(&self, motion: &Motion, elapsed: f64) -> Self {
        let mut rates = *self;
        for state in &mut rates.0 {
            *state = motion.rate(state, elapsed);
        }
        rates
    }

    #[inline(always)]
    fn advanced(&self, rates: &Self, time: f64) -> Self {
        let mut moved = *self;
        for (state, rate) in moved.0.iter_mut().zip(&rates.0) {
            *state = state.advanced(rate, time);
        }
        moved
    }

    #[inline(always)]
    fn moving_as(&self, moving: &Self) -> Self {
        let mut rates = *self;
        for (rate, moving) in rates.0.iter_mut().zip(&moving.0) {
            *rate = rate.moving_as(moving);
        }
        rates
    }
}

/// Euler's update of the velocity, moving with `fraction` of the new velocity and the rest of the
/// old.
#[inline(always)]
fn euler<S: States>(start: &S, rates: &S, dt: f64, fraction: f64) -> S {
    start.advanced(&rates.moving_as(&start.advanced(rates, fraction * dt)), dt)
}

#[inline(always)]
pub(crate) fn explicit_euler<S: States>(motion: &Motion, start: &S, dt: f64) -> S {
    start.advanced(&start.rate(motion, 0.0), dt)
}

#[inline(always)]
pub(crate) fn semi_implicit_euler<S: States>(motion: &Motion, start: &S, dt: f64) -> S {
    euler(start, &start.rate(motion, 0.0), dt, 1.0)
}

#[inline(always)]
pub(crate) fn averaged_euler<S: States>(motion: &Motion, start: &S, dt: f64) -> S {
    euler(start, &start.rate(motion, 0.0), dt, 0.5)
}

/// x' = x + v·dt + a·dt²/2, and v' = v + (a + a')·dt/2. Drag needs a velocity for a', and Euler's
/// guess at it keeps the scheme second order.
#[inline(always)]
pub(crate) fn verlet<S: States>(motion: &Motion, start: &S, dt: f64) -> S {
    let first = start.rate(motion, 0.0);
    let second = euler(start, &first, dt, 0.5).rate(motion, dt);
    start.advanced(&first.advanced(&second, 1.0), dt / 2.0)
}

#[inline(always)]
pub(crate) fn midpoint<S: States>(motion: &Motion, start: &S, dt: f64) -> S {
    let halfway = start.advanced(&start.rate(motion, 0.0), dt / 2.0);
    start.advanced(&halfway.rate(motion, dt / 2.0), dt)
}

#[inline(always)]
pub(crate) fn rk4<S: States>(motion: &Motion, start: &S, dt: f64) -> S {
    let first = start.rate(motion, 0.0);
    let second = start.advanced(&first, dt / 2.0).rate(motion, dt / 2.0);
    let third = start.advanced(&second, dt / 2.0).rate(motion, dt / 2.0);
    let fourth = start.advanced(&third, dt).rate(motion, dt);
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
            Verlet verlet 2,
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
