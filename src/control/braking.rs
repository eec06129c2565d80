//! The braking curve: how speed and stopping distance are related, for distances and angles alike.

use crate::math;

/// A stop that coasts for `delay`, and then slows with dv/dt = -(`deceleration` + `drag`·v²).
#[derive(Clone, Copy, Debug)]
pub(super) struct Braking {
    /// In m/s².
    pub deceleration: f64,
    /// In 1/m.
    pub drag: f64,
    /// In seconds. A rocket needs it to turn round.
    pub delay: f64,
}

impl Braking {
    /// A stop with no drag and no delay.
    pub fn at(deceleration: f64) -> Self {
        Self { deceleration, drag: 0.0, delay: 0.0 }
    }

    pub fn with_drag(self, drag: f64) -> Self {
        Self { drag, ..self }
    }

    pub fn after(self, delay: f64) -> Self {
        Self { delay, ..self }
    }

    /// The distance covered during the delay, and the speed left: v = v0/(1 + c·v0·t).
    pub fn coast(&self, speed: f64) -> (f64, f64) {
        let slowing = self.drag * speed * self.delay;
        (speed * self.delay * log_ratio(slowing), speed / (1.0 + slowing))
    }

    /// The stopping distance from `speed`. Integrating v·dv/dx = -(a + c·v²) gives
    /// ln(1 + c·v²/a)/2c for the part after the delay.
    pub fn distance(&self, speed: f64) -> f64 {
        let (coasted, speed) = self.coast(speed);
        let without_drag = speed * speed / (2.0 * self.deceleration);
        coasted + without_drag * log_ratio(2.0 * self.drag * without_drag)
    }

    /// The speed v that stops in `distance` with no help from drag: v·delay + v²/2a = distance.
    pub fn speed(&self, distance: f64) -> f64 {
        let lost = self.deceleration * self.delay;
        (lost * lost + 2.0 * self.deceleration * distance.max(0.0)).sqrt() - lost
    }

    /// The fastest that a tick of `dt` may end, if the body then brakes at once and must stop
    /// within `distance`.
    ///
    /// `distance` is measured from where the body would be if it stopped in this tick. Ending it at
    /// v = j·a·dt instead, then braking at a for j ticks, uses a·dt²·j·(j + 1)/2 of it. Between whole
    /// j the last tick brakes less, and the distance is linear in v. For j = 0 this gives
    /// v = distance/dt, which lands exactly on the point in two ticks.
    pub fn next_speed(&self, distance: f64, dt: f64) -> f64 {
        if self.deceleration <= 0.0 {
            return 0.0;
        }
        // j is 0, which is most of the time that a ship holds its heading or its position.
        if distance <= 0.99 * self.deceleration * dt * dt {
            return distance.max(0.0) / dt;
        }
        let step = self.mean_deceleration(distance, dt) * dt;
        let ticks = (((1.0 + 8.0 * distance / (step * dt)).sqrt() - 1.0) / 2.0).floor();
        distance / ((ticks + 1.0) * dt) + ticks * step / 2.0
    }

    /// [`Self::next_speed`], but no more than `top`.
    pub fn next_speed_within(&self, top: f64, distance: f64, dt: f64) -> f64 {
        let is_far = 2.0 * self.deceleration * (distance - 2.0 * top * dt) > top * top;
        if is_far { top } else { self.next_speed(distance, dt).min(top) }
    }

    /// The constant deceleration that stops in `distance` from the same speed as this curve does.
    ///
    /// With drag, v² = a·(e^(2c·x) - 1)/c on the curve, and the mean is v²/2x.
    pub fn mean_deceleration(&self, distance: f64, dt: f64) -> f64 {
        let stride = (2.0 * self.deceleration * distance).sqrt() * dt;
        // The lower limit keeps the quotient from being 0/0.
        let exponent = (2.0 * self.drag * (distance - stride)).clamp(1e-12, 50.0);
        self.deceleration * math::exp_m1(exponent) / exponent
    }
}

/// ln(1 + x)/x, which is 1 at 0.
fn log_ratio(x: f64) -> f64 {
    if x > 0.0 { math::ln_1p(x) / x } else { 1.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distance_and_speed_agree_with_the_closed_forms() {
        // 3 m of coasting, and 6²/(2·4) of braking.
        let curve = Braking::at(4.0).after(0.5);
        assert_eq!((curve.distance(6.0), curve.speed(7.5)), (7.5, 6.0));
        // With c·v² = a, the distance is ln(2)/2c.
        let distance = Braking::at(4.0).with_drag(0.25).distance(4.0);
        assert!((distance - 2.0 * std::f64::consts::LN_2).abs() < 1e-14);
    }

    #[test]
    fn ticks_along_the_curve_end_on_the_point_and_never_brake_too_hard() {
        let (curve, dt) = (Braking::at(4.0), 0.1);
        let (mut distance, mut speed) = (7.3, 0.0);
        for _ in 0..20 {
            let next = curve.next_speed(distance, dt);
            assert!(speed - next <= 4.0 * dt + 1e-9);
            (distance, speed) = (distance - next * dt, next);
        }
        assert!(distance.abs() < 1e-12 && speed < 1e-12, "{distance} m at {speed} m/s");
    }
}
