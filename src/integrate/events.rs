//! Apexes and landings, located inside a tick.

use super::reference;
use crate::physics::{Motion, State, Vector};
use crate::roots::zero_between;

/// Of a tick.
const TIME_TOLERANCE: f64 = 1e-12;

/// How the path between the two ends of a tick is filled in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Filling {
    /// Hermite cubics. They are fourth order, so they hide no scheme's error.
    Cubic,
    /// Integrate again from the start of the tick, which holds however stiff the drag is.
    Exact,
    /// A straight line, for a tick with a bounce in it.
    Straight,
}

/// Whether the tick from `before` to `after` holds an apex.
#[inline(always)]
pub(crate) fn turns_over(before: &State, after: &State) -> bool {
    (before.velocity.y > 0.0) & (after.velocity.y <= 0.0)
}

/// Whether the tick from `before` to `after` comes down through the height `ground`.
///
/// Rapier rounds a height to f32, which alone can take a body from on the ground to below it.
/// So the body must also be descending.
#[inline(always)]
pub(crate) fn comes_down(before: &State, after: &State, ground: f64) -> bool {
    (before.position.y >= ground)
        & (after.position.y < ground)
        & ((before.velocity.y < 0.0) | (after.velocity.y < 0.0))
}

/// One body's path through one tick.
pub(crate) struct Span<'a> {
    pub motion: &'a Motion,
    pub before: State,
    pub after: State,
    pub dt: f64,
    pub filling: Filling,
}

impl Span<'_> {
    /// The share of the tick at which the body stops rising, if it does.
    pub fn apex(&self) -> Option<f64> {
        turns_over(&self.before, &self.after).then(|| {
            let slopes = self.accelerations();
            zero_between(0.0, 1.0, TIME_TOLERANCE, |share| self.velocity_with(slopes, share).y)
        })
    }

    /// The share of the tick at which the body comes down through `ground`, if it does. The
    /// search starts from the tick's `apex`, since a short hop also starts on the ground.
    pub fn landing(&self, ground: f64, apex: Option<f64>) -> Option<f64> {
        comes_down(&self.before, &self.after, ground).then(|| {
            let height = |share: f64| self.position(share).y - ground;
            let start = apex.filter(|&share| height(share) > 0.0).unwrap_or(0.0);
            zero_between(start, 1.0, TIME_TOLERANCE, height)
        })
    }

    pub fn position(&self, share: f64) -> Vector {
        let (before, after) = (&self.before, &self.after);
        match self.filling {
            Filling::Exact => self.integrated(share).position,
            Filling::Straight => before.position.lerp(&after.position, share),
            Filling::Cubic => self.hermite(
                [before.position, after.position],
                [before.velocity, after.velocity],
                share,
            ),
        }
    }

    pub fn velocity(&self, share: f64) -> Vector {
        self.velocity_with(self.accelerations(), share)
    }

    fn velocity_with(&self, accelerations: [Vector; 2], share: f64) -> Vector {
        let ends = [self.before.velocity, self.after.velocity];
        match self.filling {
            Filling::Exact => self.integrated(share).velocity,
            Filling::Straight => ends[0].lerp(&ends[1], share),
            Filling::Cubic => self.hermite(ends, accelerations, share),
        }
    }

    fn accelerations(&self) -> [Vector; 2] {
        [self.before, self.after].map(|end| self.motion.acceleration(end.velocity, end.heading))
    }

    fn integrated(&self, share: f64) -> State {
        reference::step(self.motion, &self.before, share * self.dt).0
    }

    #[inline]
    fn hermite(&self, [start, end]: [Vector; 2], slopes: [Vector; 2], share: f64) -> Vector {
        let (chord, rest) = (end - start, 1.0 - share);
        let bulge = (slopes[0] * self.dt - chord) * rest - (slopes[1] * self.dt - chord) * share;
        start + (chord + bulge * rest) * share
    }
}
