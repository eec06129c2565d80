//! The spin of a shot that rolls, as its contacts change it.

use crate::physics::rolling::{Friction, Roll};
use crate::physics::{Body, State, Vector, left_of};

/// A speed under this, in m/s, is what rounding leaves of one that has reached zero.
pub(super) const STILL: f64 = 1e-9;

#[derive(Clone, Copy, Debug)]
pub(super) struct Wheel {
    radius: f64,
    /// Its inertia over m·r².
    pub beta: f64,
    resistance: f64,
    pub heading: f64,
    pub spin: f64,
    /// Its angular acceleration in free flight, in rad/s².
    pub free_rate: f64,
    /// Its angular acceleration on the present arc, in rad/s².
    rate: f64,
}

impl Wheel {
    /// For a body that rolls, and that free flight would take from `before` to `free` in `dt`.
    pub fn of(body: &Body, before: &State, free: &State, dt: f64) -> Option<Self> {
        let (radius, resistance) = (body.solid?.radius(), body.solid?.rolling?);
        let (beta, rate) =
            (body.inertia / (body.mass * radius * radius), (free.spin - before.spin) / dt);
        let State { heading, spin, .. } = *before;
        Some(Self { radius, beta, resistance, heading, spin, free_rate: rate, rate })
    }

    /// The velocity that its spin adds at the point that touches a surface with this `normal`.
    pub fn rim_velocity(&self, normal: Vector) -> Vector {
        left_of(normal) * (-self.radius * self.spin)
    }

    /// Applies the torque of a `change` in velocity that was given at that point, and then the
    /// rolling resistance that goes with it. `velocity` is relative to the surface, after the
    /// change. Returns the further change that the resistance makes.
    pub fn take_impulse(&mut self, velocity: Vector, normal: Vector, change: Vector) -> Vector {
        self.spin -= normal.perp(&change) / (self.beta * self.radius);
        // Passing the resistance on to the centre takes less friction than the resistance itself.
        self.grip(velocity, normal * change.dot(&normal), self.resistance)
    }

    /// The change in `velocity` from the friction in a bounce, whose normal impulse is `push` per
    /// unit of mass. It changes the spin too.
    pub fn grip(&mut self, velocity: Vector, push: Vector, friction: f64) -> Vector {
        // Bounces in a corner shrink until the square of the impulse underflows.
        let Some(normal) = push.try_normalize(0.0) else { return Vector::zeros() };
        let (pressing, tangent) = (push.norm(), left_of(normal));
        let before = Roll { centre: velocity.dot(&tangent), rim: self.radius * self.spin };
        let [grip, resistance] = [friction, self.resistance]
            .map(|coefficient| Friction::holding(coefficient * pressing));
        let after = before.resisted(self.beta, grip, resistance);
        self.spin = after.rim / self.radius;
        tangent * (after.centre - before.centre)
    }

    /// Starts an arc in which nothing holds it.
    pub fn fly(&mut self) {
        self.rate = self.free_rate;
    }

    /// Starts an arc on a surface that gives it `support` m/s² and leaves `along` of its
    /// acceleration. `is_blocked` says whether a wall is in the way of an acceleration.
    ///
    /// Returns its acceleration, and the seconds until it stops slipping or turning.
    pub fn roll(
        &mut self,
        velocity: Vector,
        (along, support): (Vector, Vector),
        friction: f64,
        is_blocked: impl Fn(Vector) -> bool,
    ) -> (Vector, f64) {
        let (pressing, tangent) = (support.norm(), left_of(support.normalize()));
        let settled = |speed: f64| if speed.abs() < STILL { 0.0 } else { speed };
        let speed = velocity.dot(&tangent);
        let slip = settled(speed - self.radius * self.spin);
        let rim = settled(if slip == 0.0 { speed } else { self.radius * self.spin });
        self.spin = rim / self.radius;

        let grip = Friction::against(slip, friction * pressing);
        let resistance = Friction::against(rim, self.resistance * pressing);
        let free = Roll { centre: along.dot(&tangent), rim: self.radius * self.free_rate };
        let mut rates = free.resisted(self.beta, grip, resistance);
        if is_blocked(tangent * rates.centre) {
            // The wall holds the centre still, so both frictions act on the spin alone.
            let both = Friction::against(rim, (friction + self.resistance) * pressing);
            let rim = free.rim + both.toward(-self.beta * free.rim) / self.beta;
            rates = Roll { centre: 0.0, rim };
        }
        self.rate = rates.rim / self.radius;
        let time_to_stop =
            |speed: f64, rate: f64| if speed * rate < 0.0 { -speed / rate } else { f64::INFINITY };
        let until = time_to_stop(slip, rates.centre - rates.rim).min(time_to_stop(rim, rates.rim));
        (tangent * rates.centre, until)
    }

    pub fn advance(&mut self, seconds: f64) {
        self.heading += (self.spin + self.rate * seconds / 2.0) * seconds;
        self.spin += self.rate * seconds;
    }
}
