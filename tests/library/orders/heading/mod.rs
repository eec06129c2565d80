//! Orders with a heading, flown from random starts in a game's own Rapier world.
//!
//! `AUTOPILOT_FLIGHTS` asks for more flights than the sample. `--nocapture` prints the worst figures.

mod attack;
mod circle;
mod dock;
mod facing;
mod formation;
mod land;

use std::f64::consts::{PI, TAU};

use dragline::rapier_0_36::Bridge;
use dragline::*;
use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle};

use super::{Vector, polar, position, velocity};
use crate::forecast::levels::Dice;
use crate::support::assert_near;

const ANY_WAY: [Drive; 3] = [Drive::Steer, Drive::Split, Drive::Decomposed];
const DRIVES: [Drive; 5] =
    [Drive::Steer, Drive::Split, Drive::Decomposed, Drive::Forward, Drive::Forward];

/// Empty space at a random tick rate, with either coupling.
struct Arena {
    world: PhysicsWorld,
    bridge: Bridge,
    dice: Dice,
}

#[derive(Clone, Copy)]
struct Vessel {
    body: RigidBodyHandle,
    ship: Ship,
    mass: f64,
}

fn narrow(vector: impl Into<[f64; 2]>) -> rapier2d::prelude::Vector {
    vector.into().map(|part| part as f32).into()
}

fn placed(body: RigidBodyBuilder, state: State) -> RigidBodyBuilder {
    let body = body.translation(narrow(state.position())).linvel(narrow(state.velocity()));
    body.rotation(state.heading() as f32).angvel(state.spin() as f32)
}

/// How far `state` points from `heading`, in degrees.
fn degrees_off(state: &State, heading: f64) -> f64 {
    ((state.heading() - heading + PI).rem_euclid(TAU) - PI).abs().to_degrees()
}

fn angle_of(vector: Vector) -> f64 {
    vector.y.atan2(vector.x)
}

impl Arena {
    fn new(seed: u64) -> Self {
        let (mut dice, mut world) = (Dice(seed), PhysicsWorld::new());
        world.gravity = narrow([0.0; 2]);
        world.integration_parameters.dt = 1.0 / dice.pick([30.0, 60.0, 60.0, 120.0]);
        let bridge = if dice.one_in(3) { Bridge::corrected() } else { Bridge::new() };
        Self { world, bridge, dice }
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        self.dice.between(low as f32, high as f32).into()
    }

    /// A vector in any direction, with a length from `least` to `most`.
    fn vector(&mut self, least: f64, most: f64) -> Vector {
        polar(self.between(least, most), self.between(-PI, PI))
    }

    /// At `centre`, with any heading, and a speed of up to `speed`.
    fn any_start(&mut self, centre: Vector, speed: f64) -> State {
        let state = State::at(centre).with_velocity(self.vector(0.0, speed));
        state.with_heading(self.between(-PI, PI)).with_spin(self.between(-1.0, 1.0))
    }

    /// A ship with `push` m/s², and a random mass and turning.
    fn add_ship(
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
    fn add_fighter(&mut self, start: State, drive: Drive, limits: [f64; 2]) -> Result<Vessel> {
        self.add_ship(ColliderBuilder::ball(0.5), start, drive, limits)
    }

    /// A body with no collider, which keeps its velocity and spin.
    fn add_drifter(&mut self, start: State) -> RigidBodyHandle {
        self.world.bodies.insert(placed(RigidBodyBuilder::kinematic_velocity_based(), start))
    }

    fn add_fixed(&mut self, shape: ColliderBuilder) {
        self.bridge.avoid_collider(self.world.insert_collider(shape, None));
    }

    fn steer(&mut self, vessel: Vessel, intent: Intent) -> Result<()> {
        self.bridge.steer(&self.world, vessel.body, vessel.ship, intent)
    }

    fn face(&mut self, vessel: Vessel, facing: Facing<RigidBodyHandle>) -> Result<()> {
        self.bridge.set_facing(&self.world, vessel.body, facing)
    }

    fn state(&self, body: RigidBodyHandle) -> State {
        let rigid = &self.world.bodies[body];
        let widen = |vector: rapier2d::prelude::Vector| vector.to_array().map(f64::from);
        let state = State::at(widen(rigid.center_of_mass())).with_velocity(widen(rigid.linvel()));
        state.with_heading(rigid.rotation().angle().into()).with_spin(rigid.angvel().into())
    }

    fn dt(&self) -> f64 {
        self.world.integration_parameters.dt.into()
    }

    /// Steps once, unless the clock has reached `time`.
    fn step_until(&mut self, time: f64) -> Result<bool> {
        let is_due = self.bridge.time() < time;
        if is_due {
            self.bridge.step(&mut self.world)?;
        }
        Ok(is_due)
    }

    fn fly(&mut self, seconds: f64) -> Result<()> {
        let end = self.bridge.time() + seconds;
        while self.step_until(end)? {}
        Ok(())
    }

    fn is_touching(&self, body: RigidBodyHandle) -> bool {
        let colliders = self.world.bodies[body].colliders().iter();
        let mut pairs = colliders.flat_map(|&it| self.world.narrow_phase.contact_pairs_with(it));
        pairs.any(|pair| pair.total_impulse_magnitude() > 0.0)
    }

    fn warnings(&self, body: RigidBodyHandle) -> Vec<&'static str> {
        self.bridge.warnings().filter(|it| it.0 == body).map(|it| it.1.code()).collect()
    }

    /// The ship's force in the latest step, as a fraction of its thrust. A rocket's must lie along
    /// the nose that it had `before` that step.
    #[track_caller]
    fn throttle(&self, vessel: Vessel, before: &State) -> f64 {
        let force = Vector::from(self.bridge.load(vessel.body).force()) / vessel.ship.thrust();
        if vessel.ship.drive() == Drive::Forward {
            assert_near(force.dot(&polar(1.0, before.heading())), force.norm(), 1e-5);
        }
        force.norm()
    }
}

/// Flies `count` seeds, and checks the worst of each figure against its named bound.
#[track_caller]
fn assert_worst<const N: usize>(
    count: u64,
    bounds: [(&str, f64); N],
    fly: impl Fn(u64) -> Result<[f64; N]>,
) {
    let count = std::env::var("AUTOPILOT_FLIGHTS").map_or(count, |more| more.parse().unwrap());
    let all: Vec<_> = (0..count).map(|seed| fly(seed).unwrap()).collect();
    let mut failures = Vec::new();
    for (index, (name, bound)) in bounds.into_iter().enumerate() {
        let figures = all.iter().map(|figures| figures[index]);
        println!("{name}: worst {:.4}, of {count}", figures.clone().fold(f64::MIN, f64::max));
        let over: Vec<_> = figures.enumerate().filter(|it| it.1 > bound || it.1.is_nan()).collect();
        let first = &over[..over.len().min(12)];
        failures.extend(
            (!over.is_empty())
                .then(|| format!("{name}: {} are over {bound}, as in {first:.3?}", over.len())),
        );
    }
    assert!(failures.is_empty(), "by seed and figure:\n{}", failures.join("\n"));
}

#[test]
fn an_order_that_names_its_own_ship_or_a_missing_body_or_a_bad_figure_is_refused() -> Result<()> {
    let mut arena = Arena::new(0);
    let Vessel { body, ship, .. } = arena.add_fighter(State::default(), Drive::Steer, [9.0; 2])?;
    let [gone, other] = [(); 2].map(|()| arena.add_drifter(State::at([9.0, 0.0])));
    arena.world.remove_body(gone);
    let (Arena { world, bridge, .. }, weapon) = (&mut arena, Weapon::new(&Body::default(), 9.0)?);
    for (target, error) in [(body, Error::OwnTarget), (gone, Error::NoSuchBody)] {
        let results = [
            bridge.join_formation(&*world, body, ship, target, [1.0, 1.0]),
            bridge.circle(&*world, body, ship, target, 5.0, 1.0),
            bridge.dock(&*world, body, ship, target, [3.0, 0.0], 0.5),
            bridge.set_facing(&*world, body, Facing::Body(target)),
            bridge.set_facing(&*world, body, Facing::Attack { target, weapon, radius: 1.0 }),
        ];
        assert!(results.iter().all(|result| *result == Err(error.clone())), "{results:?}");
    }
    let results = [
        bridge.join_formation(&*world, body, ship, other, [f64::NAN, 1.0]),
        bridge.circle(&*world, body, ship, other, 0.0, 1.0),
        bridge.circle(&*world, body, ship, other, 5.0, f64::INFINITY),
        bridge.dock(&*world, body, ship, other, [3.0, 0.0], 0.0),
        bridge.steer(&*world, body, ship, Intent::Land { point: [0.0; 2], touchdown_speed: -1.0 }),
        bridge.set_facing(&*world, body, Facing::Heading(f64::NAN)),
        bridge.set_facing(&*world, body, Facing::Attack { target: other, weapon, radius: 0.0 }),
    ];
    assert!(results.iter().all(|it| matches!(it, Err(Error::OutOfRange { .. }))), "{results:?}");
    Ok(())
}
