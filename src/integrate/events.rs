//! Apexes and landings, located inside a tick.

use super::reference;
use crate::physics::{Ground, Motion, State, Vector};
use crate::roots::zero_between;

/// Of a tick.
const TIME_TOLERANCE: f64 = 1e-12;

/// How the path between the two ends of a tick is filled in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Interpolation {
    /// Hermite cubics. They are fourth order, so they hide no scheme's error.
    Cubic,
    /// Integrate again from the start of the tick, which holds however stiff the drag is.
    Exact,
    /// A straight line, for a tick with a bounce in it.
    Straight,
}

/// One body's path through one tick.
pub(crate) struct Span<'a> {
    pub motion: &'a Motion<'a>,
    pub ground: Ground,
    pub before: State,
    pub after: State,
    pub dt: f64,
    pub interpolation: Interpolation,
}

impl Span<'_> {
    /// The fraction of the tick at which the body stops rising, if it does.
    pub fn apex(&self) -> Option<f64> {
        self.ground.turns_over(&self.before, &self.after).then(|| {
            let slopes = self.accelerations();
            zero_between(0.0, 1.0, TIME_TOLERANCE, |fraction| {
                self.velocity_with(slopes, fraction).y
            })
        })
    }

    /// The fraction of the tick at which the body comes down through the ground, if it does. The
    /// search starts from the tick's `apex`, since a short hop also starts on the ground.
    pub fn landing(&self, apex: Option<f64>) -> Option<f64> {
        self.ground.is_reached(&self.before, &self.after).then(|| {
            let height = |fraction: f64| self.ground.height(self.position(fraction));
            let start = apex.filter(|&fraction| height(fraction) > 0.0).unwrap_or(0.0);
            zero_between(start, 1.0, TIME_TOLERANCE, height)
        })
    }

    pub fn position(&self, fraction: f64) -> Vector {
        let (before, after) = (&self.before, &self.after);
        match self.interpolation {
            Interpolation::Exact => self.integrated(fraction).position,
            Interpolation::Straight => before.position.lerp(&after.position, fraction),
            Interpolation::Cubic => self.hermite(
                [before.position, after.position],
                [before.velocity, after.velocity],
                fraction,
            ),
        }
    }

    pub fn velocity(&self, fraction: f64) -> Vector {
        self.velocity_with(self.accelerations(), fraction)
    }

    fn velocity_with(&self, accelerations: [Vector; 2], fraction: f64) -> Vector {
        let ends = [self.before.velocity, self.after.velocity];
        match self.interpolation {
            Interpolation::Exact => self.integrated(fraction).velocity,
            Interpolation::Straight => ends[0].lerp(&ends[1], fraction),
            Interpolation::Cubic => self.hermite(ends, accelerations, fraction),
        }
    }

    fn accelerations(&self) -> [Vector; 2] {
        [
            self.motion.acceleration(&self.before, 0.0),
            self.motion.acceleration(&self.after, self.dt),
        ]
    }

    fn integrated(&self, fraction: f64) -> State {
        reference::step(self.motion, &self.before, fraction * self.dt).0
    }

    #[inline]
    fn hermite(&self, [start, end]: [Vector; 2], slopes: [Vector; 2], fraction: f64) -> Vector {
        let (chord, rest) = (end - start, 1.0 - fraction);
        let bulge = (slopes[0] * self.dt - chord) * rest - (slopes[1] * self.dt - chord) * fraction;
        start + (chord + bulge * rest) * fraction
    }
}
