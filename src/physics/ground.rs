//! The level at which a body lands, in a world whose y points either way.

use super::{State, Vector};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ground {
    /// A y coordinate. With no ground it is infinitely far down.
    pub level: f64,
    /// 1, or -1 where gravity pulls toward +y, as on a screen.
    pub up: f64,
}

impl Ground {
    pub fn new(level: Option<f64>, gravity: Vector) -> Self {
        let up = if gravity.y > 0.0 { -1.0 } else { 1.0 };
        Self { level: level.unwrap_or(up * f64::NEG_INFINITY), up }
    }

    /// How far above it `position` is, in metres.
    #[inline(always)]
    pub fn height(&self, position: Vector) -> f64 {
        (position.y - self.level) * self.up
    }

    /// This ground, or one at `position` if that is lower.
    pub fn lowered_to(self, position: Vector) -> Self {
        if self.height(position) < 0.0 { Self { level: position.y, ..self } } else { self }
    }

    /// Whether the tick from `before` to `after` holds an apex.
    #[inline(always)]
    pub fn turns_over(&self, before: &State, after: &State) -> bool {
        if self.up > 0.0 {
            (before.velocity.y > 0.0) & (after.velocity.y <= 0.0)
        } else {
            (before.velocity.y < 0.0) & (after.velocity.y >= 0.0)
        }
    }

    /// Whether the tick from `before` to `after` lands.
    ///
    /// Rapier rounds a height to f32, which alone can take a body from on the ground to below it.
    /// So the body must also be descending.
    #[inline(always)]
    pub fn is_reached(&self, before: &State, after: &State) -> bool {
        let (from, to) = (before.position.y, after.position.y);
        let toward_minus =
            (to < self.level) & ((before.velocity.y < 0.0) | (after.velocity.y < 0.0));
        if self.up > 0.0 {
            return (from >= self.level) & toward_minus;
        }
        // Gravity toward +y may also mean a balloon over a floor. So the ground stops a body from
        // either side, and lets it leave either way.
        let is_aloft = from < self.level || (from == self.level && before.velocity.y < 0.0);
        (is_aloft && to > self.level && (before.velocity.y > 0.0 || after.velocity.y > 0.0))
            || (from > self.level && toward_minus)
    }
}
