//! A ship's figures, from how it should feel.

use crate::math;
use std::f64::consts::PI;

use super::Ship;
use crate::error::{Error, Result, positive};
use crate::physics::Body;
use crate::roots::zero_between;

impl Ship {
    /// Sets the thrust with which `body` reaches 90% of [`Self::max_speed`] in `seconds`, from
    /// rest, with no gravity or wind.
    ///
    /// Fails if a ship that weak could not hold its top speed against the body's drag.
    ///
    /// ```
    /// use dragline::{Body, Ship};
    ///
    /// let body = Body::new(2.0)?;
    /// let ship = Ship::default().with_max_speed(10.0)?.with_time_to_speed(&body, 1.5)?;
    /// assert!((ship.thrust() - 2.0 * 9.0 / 1.5).abs() < 1e-12);
    /// # Ok::<(), dragline::Error>(())
    /// ```
    pub fn with_time_to_speed(self, body: &Body, seconds: f64) -> Result<Self> {
        let seconds = positive("time_to_speed", seconds)?;
        let (mass, k, speed) = (body.mass, body.drag.k, 0.9 * self.max_speed);
        let without_drag = mass * speed / seconds;
        if k == 0.0 {
            return self.with_thrust(without_drag);
        }
        // m·dv/dt = F - k·v² gives v = √(F/k)·tanh(t·√(F·k)/m).
        let time_with =
            |thrust: f64| mass * math::atanh(speed * (k / thrust).sqrt()) / (thrust * k).sqrt();
        let least = k * self.max_speed.powi(2);
        if seconds > time_with(least) {
            return Err(Error::Impossible(format!(
                "holding {} m/s against this drag takes {least:.4} N, which reaches 90% of it in \
                 {:.3} s: ask for that time or less, or lower the drag",
                self.max_speed,
                time_with(least)
            )));
        }
        let most = without_drag + least;
        self.with_thrust(zero_between(least, most, 1e-14 * most, |thrust| {
            time_with(thrust) - seconds
        }))
    }

    /// Sets the torque with which `body` makes a half turn in `seconds`, from rest to rest.
    ///
    /// Fails if [`Self::max_turn_rate`] is too low for that at any torque.
    pub fn with_half_turn_time(self, body: &Body, seconds: f64) -> Result<Self> {
        let seconds = positive("half_turn_time", seconds)?;
        // A rate above 2π/t is never reached. Below it, t = π/w + w/α.
        let rate = self.max_turn_rate.min(2.0 * PI / seconds);
        let spin_up = seconds - PI / rate;
        if spin_up <= 0.0 {
            return Err(Error::Impossible(format!(
                "at {:.1}°/s a half turn takes more than {:.3} s whatever the torque: allow more \
                 time, or raise the turn rate",
                rate.to_degrees(),
                PI / rate
            )));
        }
        self.with_torque(body.inertia * rate / spin_up)
    }
}
