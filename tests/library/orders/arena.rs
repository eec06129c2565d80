//! A game's own Rapier world, with random ships in it.

use std::f64::consts::{PI, TAU};

use dragline::rapier_0_36::Bridge;
use dragline::*;
use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle};

use super::{Vector, polar};
use crate::forecast::levels::Dice;
use crate::support::assert_near;

/// Empty space at a random tick rate, with either coupling.
pub struct Arena {
    pub world: PhysicsWorld,
    pub bridge: Bridge,
    pub dice: Dice,
}

#[derive(Clone, Copy)]
pub struct Vessel {
    pub body: RigidBodyHandle,
    pub ship: Ship,
    pub mass: f64,
}

pub fn narrow(vector: impl Into<[f64; 2]>) -> rapier2d::prelude::Vector {
    vector.into().map(|part| part as f32).into()
}

pub fn placed(body: RigidBodyBuilder, state: State) -> RigidBodyBuilder {
    let body = body.translation(narrow(state.position())).linvel(narrow(state.velocity()));
    body.rotation(state.heading() as f32).angvel(state.spin() as f32)
}

/// How far `state` points from `heading`, in degrees.
pub fn degrees_off(state: &State, heading: f64) -> f64 {
    ((state.heading() - heading + PI).rem_euclid(TAU) - PI).abs().to_degrees()
}

pub fn angle_of(vector: Vector) -> f64 {
    vector.y.atan2(vector.x)
}

impl Arena {
    pub fn new(seed: u64) -> Self {
        let (mut dice, mut world) = (Dice(seed), PhysicsWorld::new());
        world.gravity = narrow([0.0; 2]);
        world.integration_parameters.dt = 1.0 / dice.pick([30.0, 60.0, 60.0, 120.0]);
        let bridge = if dice.one_in(3) { Bridge::corrected() } else { Bridge::new() };
        Self { world, bridge, dice }
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        self.dice.between(low as f32, high as f32).into()
    }

    /// A vector in any direction, with a length from `least` to `most`.
    pub fn vector(&mut self, least: f64, most: f64) -> Vector {
        polar(self.between(least, most), self.between(-PI, PI))
    }

    /// At `centre`, with any heading, and a speed of up to `speed`.
    pub fn any_start(&mut self, centre: Vector, speed: f64) -> State {
        let state = State::at(centre).with_velocity(self.vector(0.0, speed));
        state.with_heading(self.between(-PI, PI)).with_spin(self.between(-1.0, 1.0))
    }

    /// A ship with `push` m/s², and a random mass and turning.
    pub fn add_ship(
        &mut self,
        hull: ColliderBuilder,
        start: State,
        drive: Drive,
        [push, top_speed]: [f64; 2],
    ) -> Result<Vessel> {
        let mass = self.between(-1.0, 7.0).exp();
        let body = placed(RigidBodyBuilder::dynamic(), start);
        let (body, collider) = self.world.insert(body, hull.mass(mass as f32));
        self.bridge.avoid_collider(collider);
        let inertia = self.world.colliders[collider].mass_properties().principal_inertia();
        let ship = Ship::default().with_drive(drive).with_thrust(push * mass)?;
        let ship = ship.with_torque(f64::from(inertia) * self.between(8.0, 40.0))?;
        let ship = ship.with_max_speed(top_speed)?.with_max_turn_rate(self.between(2.5, 6.0))?;
        Ok(Vessel { body, ship, mass })
    }

    /// A round ship of radius 0.5 m.
    pub fn add_fighter(&mut self, start: State, drive: Drive, limits: [f64; 2]) -> Result<Vessel> {
        self.add_ship(ColliderBuilder::ball(0.5), start, drive, limits)
    }

    /// A body with no collider, which keeps its velocity and spin.
    pub fn add_drifter(&mut self, start: State) -> RigidBodyHandle {
        self.world.bodies.insert(placed(RigidBodyBuilder::kinematic_velocity_based(), start))
    }

    pub fn add_fixed(&mut self, shape: ColliderBuilder) {
        self.bridge.avoid_collider(self.world.insert_collider(shape, None));
    }

    pub fn steer(&mut self, vessel: Vessel, intent: Intent) -> Result<()> {
        self.bridge.steer(&self.world, vessel.body, vessel.ship, intent)
    }

    pub fn face(&mut self, vessel: Vessel, facing: Facing<RigidBodyHandle>) -> Result<()> {
        self.bridge.set_facing(&self.world, vessel.body, facing)
    }

    pub fn state(&self, body: RigidBodyHandle) -> State {
        let rigid = &self.world.bodies[body];
        let widen = |vector: rapier2d::prelude::Vector| vector.to_array().map(f64::from);
        let state = State::at(widen(rigid.center_of_mass())).with_velocity(widen(rigid.linvel()));
        state.with_heading(rigid.rotation().angle().into()).with_spin(rigid.angvel().into())
    }

    pub fn dt(&self) -> f64 {
        self.world.integration_parameters.dt.into()
    }

    /// Steps once, unless the clock has reached `time`.
    pub fn step_until(&mut self, time: f64) -> Result<bool> {
        let is_due = self.bridge.time() < time;
        if is_due {
            self.bridge.step(&mut self.world)?;
        }
        Ok(is_due)
    }

    pub fn fly(&mut self, seconds: f64) -> Result<()> {
        let end = self.bridge.time() + seconds;
        while self.step_until(end)? {}
        Ok(())
    }

    pub fn is_touching(&self, body: RigidBodyHandle) -> bool {
        let colliders = self.world.bodies[body].colliders().iter();
        let mut pairs = colliders.flat_map(|&it| self.world.narrow_phase.contact_pairs_with(it));
        pairs.any(|pair| pair.total_impulse_magnitude() > 0.0)
    }

    pub fn warnings(&self, body: RigidBodyHandle) -> Vec<&'static str> {
        self.bridge.warnings().filter(|it| it.0 == body).map(|it| it.1.code()).collect()
    }

    /// The ship's force in the latest step, as a fraction of its thrust. A rocket's must lie along
    /// the nose that it had `before` that step.
    #[track_caller]
    pub fn throttle(&self, vessel: Vessel, before: &State) -> f64 {
        let force = Vector::from(self.bridge.load(vessel.body).force()) / vessel.ship.thrust();
        if vessel.ship.drive() == Drive::Forward {
            assert_near(force.dot(&polar(1.0, before.heading())), force.norm(), 1e-5);
        }
        force.norm()
    }
}

/// Flies `count` seeds, and checks the worst of each figure against its named bound.
#[track_caller]
pub fn assert_worst<const N: usize>(
    count: u64,
    bounds: [(&str, f64); N],
    fly: impl Fn(u64) -> Result<[f64; N]>,
) {
    assert_worst_with(count, &[], bounds, fly);
}

/// The same, with further seeds that are known to be `hard`.
#[track_caller]
pub fn assert_worst_with<const N: usize>(
    count: u64,
    hard: &[u64],
    bounds: [(&str, f64); N],
    fly: impl Fn(u64) -> Result<[f64; N]>,
) {
    let count = std::env::var("AUTOPILOT_FLIGHTS").map_or(count, |more| more.parse().unwrap());
    let seeds = (0..count).chain(hard.iter().copied().filter(|&seed| seed >= count));
    let all: Vec<_> = seeds.map(|seed| (seed, fly(seed).unwrap())).collect();
    let mut failures = Vec::new();
    for (index, (name, bound)) in bounds.into_iter().enumerate() {
        let figures = all.iter().map(|(seed, figures)| (seed, figures[index]));
        let worst = figures.clone().map(|it| it.1).fold(f64::MIN, f64::max);
        println!("{name}: worst {worst:.4}, of {}", all.len());
        let over: Vec<_> = figures.filter(|it| it.1 > bound || it.1.is_nan()).collect();
        let first = &over[..over.len().min(12)];
        failures.extend(
            (!over.is_empty())
                .then(|| format!("{name}: {} are over {bound}, as in {first:.3?}", over.len())),
        );
    }
    assert!(failures.is_empty(), "by seed and figure:\n{}", failures.join("\n"));
}
