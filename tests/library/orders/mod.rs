//! Follow, intercept, routes and analogue input: their times, their limits and their warnings.
//!
//! With `--nocapture`, the tests of a bound print the worst case that they met.

mod analogue;
mod arena;
mod avoid;
mod bridge;
mod campaign;
#[allow(dead_code, reason = "the benchmarks use the rest")]
mod fleets;
mod follow;
mod heading;
mod intercept;
mod model;
mod route;
mod terrain;
mod thrusters;
mod traffic;

use std::f64::consts::PI;

use crate::support::*;
use dragline::{Integrator::*, *};
use nalgebra::Vector2;
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

type Vector = Vector2<f64>;

fn polar(length: f64, angle: f64) -> Vector {
    Vector::new(angle.cos(), angle.sin()) * length
}

fn position(state: &State) -> Vector {
    state.position().into()
}

fn velocity(state: &State) -> Vector {
    state.velocity().into()
}

/// A ship by its accelerations, in the world that it flies in.
#[derive(Clone, Copy, Debug)]
struct Craft {
    integrator: Integrator,
    tick_rate: f64,
    mass: f64,
    push: f64,
    top_speed: f64,
    angular: f64,
    turn_rate: f64,
}

prop_compose! {
    fn crafts()(
        integrator in prop_oneof![Just(Rapier), any_integrator()], tick_rate in 30.0..144.0,
        mass in magnitudes(0.1, 1000.0), push in magnitudes(1.0, 60.0),
        top_speed in magnitudes(3.0, 40.0), angular in magnitudes(0.5, 100.0),
        turn_rate in magnitudes(0.7, 10.0),
    ) -> Craft {
        Craft { integrator, tick_rate, mass, push, top_speed, angular, turn_rate }
    }
}

impl Craft {
    fn ship(&self, drive: Drive) -> Ship {
        let ship = Ship::default().with_drive(drive).with_thrust(self.push * self.mass).unwrap();
        let ship = ship.with_torque(self.angular * self.mass).unwrap();
        ship.with_max_speed(self.top_speed).unwrap().with_max_turn_rate(self.turn_rate).unwrap()
    }

    /// With drag that takes `share` of the thrust at top speed.
    fn body(&self, share: f64) -> Body {
        let k = share * self.push * self.mass / self.top_speed.powi(2);
        ball(self.mass, k).with_inertia(self.mass).unwrap()
    }

    fn world(&self) -> World {
        space(self.integrator, self.tick_rate)
    }

    fn at_rest(&self, drive: Drive) -> Solo {
        let (body, ship) = (self.body(0.0), self.ship(drive));
        Solo::ship(self.world(), body, State::default(), ship, Intent::default())
    }

    /// What every bound allows on top, in seconds.
    fn six_ticks(&self) -> f64 {
        6.0 / self.tick_rate
    }

    /// From rest to rest.
    fn turn_time(&self, angle: f64) -> f64 {
        let peak = self.turn_rate.min((angle.abs() * self.angular).sqrt());
        if peak == 0.0 { 0.0 } else { angle.abs() / peak + peak / self.angular }
    }
}

impl Solo {
    /// Adds a body that keeps its velocity, in a world with no gravity.
    fn add_drifter(&mut self, position: Vector, velocity: Vector) -> BodyId {
        self.simulation.add(Body::default(), State::at(position).with_velocity(velocity)).unwrap()
    }

    /// One tick, in which the ship must keep within its force and torque.
    fn step_within(&mut self, ship: &Ship) -> State {
        let (load, nose) = (self.body().load(), polar(1.0, self.body().state().heading()));
        let force = Vector::from(load.force());
        assert!(force.norm() <= ship.thrust() * (1.0 + 1e-9), "{force:?} of {ship:?}");
        assert!(load.torque().abs() <= ship.torque());
        if ship.drive() == Drive::Forward {
            assert_near(force.dot(&nose), force.norm(), 1e-9 * ship.thrust());
        }
        self.step()
    }

    /// When the order was done, if within `seconds`. The ship may never pass its top speed.
    fn done_within(&mut self, ship: &Ship, seconds: f64) -> f64 {
        while self.body().arrived_at().is_none() && self.simulation.time() < seconds {
            let speed = self.step_within(ship).speed();
            assert!(speed <= ship.max_speed() * (1.0 + 1e-5), "{speed} m/s in {ship:?}");
        }
        self.body().arrived_at().unwrap_or(f64::INFINITY)
    }
}

/// Seeded cases, the same on every run. `PROPTEST_CASES` asks for more of them.
fn cases<S: Strategy>(count: u32, strategy: S) -> Vec<S::Value> {
    let mut runner = TestRunner::new(seeded(count));
    let count = runner.config().cases;
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

/// Checks that `ratio` is at most `bound` in every case, and prints the median and the worst.
#[track_caller]
fn assert_ratios<T: std::fmt::Debug>(name: &str, bound: f64, all: &[T], ratio: impl Fn(&T) -> f64) {
    let mut ratios: Vec<_> = all.iter().map(|case| (ratio(case), case)).collect();
    ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (median, (worst, case)) = (ratios[all.len() / 2].0, ratios[all.len() - 1]);
    let over = ratios.iter().filter(|(ratio, _)| *ratio > bound).count();
    println!("{name}: median {median:.3}, worst {worst:.3}, of {}", all.len());
    assert!(worst <= bound, "{name}: {over} are over {bound}; the worst is {worst} in {case:?}");
}

/// A direction, in radians.
fn bearings() -> std::ops::Range<f64> {
    -PI..PI
}
