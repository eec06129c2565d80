//! A disturbance observer: an estimate of the force and torque that the ship's model misses, such
//! as those of a towed load or an unknown wind.
//!
//! It compares each tick's change in velocity with what the model expected. While the two agree to
//! within rounding the estimate is exactly zero, so that a flight with a true model stays exact.

use super::Conditions;
use super::scales::{NEGLIGIBLE, REACTION_TIME, RESERVE};
use super::situation::Situation;
use crate::physics::{Load, State, Vector};

/// The time constant with which a ship forgets how wrong its model has been, in seconds. A towed
/// load is not felt at a steady speed, but is still there when the ship brakes.
const MEMORY: f64 = 30.0;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Disturbance {
    expected: Option<Expected>,
    /// The estimates of what the model misses. They are `None` while all are zero, which skips
    /// their update in most ticks.
    errors: Option<Errors>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Errors {
    /// In m/s².
    linear: Estimate,
    /// In rad/s², along x.
    angular: Estimate,
    /// The largest recent linear estimate, as a fraction of the ship's spare acceleration.
    peak: f64,
}

/// What the model said of the latest tick.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Expected {
    velocity: Vector,
    spin: f64,
    dt: f64,
    /// The forces and the torque that were not the ship's own, as the tick began.
    pull: Vector,
    torque: f64,
    /// By how much that pull is known to be wrong, in newtons.
    slack: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Estimate {
    value: Vector,
    last_error: Vector,
}

impl Estimate {
    /// Takes in a tick's `error`, of which `noise` is no news. `most` is the ship's own
    /// acceleration, and `spare` is what the known forces leave of that.
    fn update(&mut self, error: Vector, noise: f64, [most, spare]: [f64; 2], dt: f64) {
        let is_news = error.norm() > noise + NEGLIGIBLE * most && error.sum().is_finite();
        let error = if is_news { error } else { Vector::zeros() };
        // The milder of two ticks is believed, so that a single impulse is ignored.
        let last = std::mem::replace(&mut self.last_error, error);
        let is_milder = (last - self.value).norm() < (error - self.value).norm();
        let believed = if is_milder { last } else { error };
        // A slight error is averaged for up to ten times as long. It may come of the ship's own spin,
        // and a rocket that turned to oppose it would keep it going.
        let slightness =
            if is_news { (50.0 * NEGLIGIBLE * most / error.norm()).clamp(1.0, 10.0) } else { 1.0 };
        self.value = self.value.lerp(&believed, dt / (dt + slightness * REACTION_TIME));
        // What holds the ship may be a constraint, which resists with whatever it is given.
        self.value = self.value.cap_magnitude((1.0 - RESERVE) * spare.max(0.0));
        if !is_news && self.value.norm() <= NEGLIGIBLE * most {
            self.value = Vector::zeros();
        }
    }
}

impl Errors {
    #[inline(never)]
    fn update(&mut self, model: &Situation, expected: Expected) {
        let (ship, world, state, body) = (model.ship, model.world, model.state, model.body);
        let Expected { velocity, spin, dt, pull, torque, slack } = expected;
        // An integrator may follow the forces through the tick, and an engine rounds to f32.
        let rounding = |speed: f64| 16.0 * f64::from(f32::EPSILON) * speed / dt;
        let most = ship.thrust / body.mass;
        let noise = ((model.pull - pull).norm() + slack) / body.mass
            + world.linear_damping * dt * most
            + rounding(state.speed());
        let limits = [most, model.spare_acceleration(0.0)];
        self.linear.update((state.velocity - velocity) / dt, noise, limits, dt);
        let faded = Some(self.peak * MEMORY / (MEMORY + dt)).filter(|&peak| peak > NEGLIGIBLE);
        self.peak = faded.unwrap_or(0.0).max(self.linear.value.norm() / limits[1]);

        let most = ship.torque / body.inertia;
        let noise = (world.torque - torque).abs() / body.inertia
            + world.angular_damping * dt * most
            + rounding(state.spin.abs());
        let limits = [most, most - world.torque.abs() / body.inertia];
        self.angular.update(Vector::x() * ((state.spin - spin) / dt), noise, limits, dt);
    }
}

impl Disturbance {
    /// Whether the model has been wrong lately. Only then does it matter what the ship touches.
    #[inline]
    pub fn is_active(&self) -> bool {
        self.errors.as_ref().is_some_and(|it| [it.linear, it.angular] != [Estimate::default(); 2])
    }

    /// Discards the latest tick, in which a contact pushed the ship.
    pub fn ignore_tick(&mut self) {
        self.expected = None;
    }

    /// Compares the present state with what was expected. Returns the conditions with the estimate
    /// added, unless that is zero.
    #[inline(always)]
    pub fn observe(&mut self, model: &Situation) -> Option<Conditions> {
        let (ship, world, state, body) = (model.ship, model.world, model.state, model.body);
        if let Some(expected) = self.expected.take() {
            let impulse = (state.velocity - expected.velocity).abs().sum() * body.mass;
            let twist = (state.spin - expected.spin).abs() * body.inertia;
            let is_right = impulse <= NEGLIGIBLE * ship.thrust * expected.dt
                && twist <= NEGLIGIBLE * ship.torque * expected.dt;
            if !is_right || self.errors.is_some() {
                self.errors.get_or_insert_default().update(model, expected);
                self.errors.take_if(|errors| *errors == Errors::default());
            }
        }
        self.errors.as_ref().map(|Errors { linear, angular, peak }| {
            let is_felt = linear.value.norm() * body.mass > NEGLIGIBLE * ship.thrust;
            let unexplained = if is_felt { linear.value } else { Vector::zeros() };
            Conditions {
                model_error: 2.0 * peak,
                unexplained,
                gravity: world.gravity + unexplained,
                torque: world.torque + angular.value.x * body.inertia,
                ..*world
            }
        })
    }

    /// Notes what `load` should do in the coming tick. Drag acts on the ship's `own` body, which
    /// swings round the centre of an assembly as that turns.
    #[inline(always)]
    pub fn expect(&mut self, model: &Situation, own: &State, load: Load) {
        let (world, state, body, dt) = (model.world, model.state, model.body, model.dt);
        let (pull, torque) = (model.pull, world.torque);
        let swings = own.velocity != state.velocity;
        let slack =
            if swings { (model.pull_at(own.velocity, own.heading) - pull).norm() } else { 0.0 };
        let gain = (load.force + pull) * (dt / body.mass / (1.0 + world.linear_damping * dt));
        let spin = state.spin + (load.torque + torque) / body.inertia * dt;
        let spin = spin / (1.0 + world.angular_damping * dt);
        self.expected =
            Some(Expected { velocity: state.velocity + gain, spin, dt, pull, torque, slack });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(errors: impl IntoIterator<Item = f64>) -> f64 {
        let mut estimate = Estimate::default();
        for error in errors {
            estimate.update(Vector::x() * error, 0.01, [10.0, 8.0], 0.1);
        }
        estimate.value.x
    }

    #[test]
    fn it_ignores_noise_and_impulses_and_settles_on_a_steady_error_within_its_limit() {
        assert_eq!([after([0.015; 50]), after([0.0, 900.0, 0.0])], [0.0; 2]);
        assert!((after([2.0; 50]) - 2.0).abs() < 1e-6 && (after([50.0; 50]) - 6.0).abs() < 1e-12);
        assert_eq!(after([2.0; 50].into_iter().chain([0.0; 20])), 0.0);
    }
}
