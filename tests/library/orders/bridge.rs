//! Orders in a game's own Rapier world, with its torques, damping, locks and pools.

use dragline::rapier_0_36::Bridge;
use dragline::{Drive, Error, Intent, Route, Ship};
use rapier2d::prelude::*;

use crate::support::assert_near;

#[derive(Default)]
struct Game {
    world: PhysicsWorld,
    bridge: Bridge,
}

impl Game {
    fn new(bridge: Bridge) -> Self {
        let mut game = Self { bridge, ..Self::default() };
        game.world.gravity = Vector::ZERO;
        game
    }

    /// A disc of 0.5 m, 1 kg and 1 kg·m².
    fn add(&mut self, body: RigidBodyBuilder, [x, y]: [f32; 2]) -> RigidBodyHandle {
        let mass = MassProperties::new(Vector::ZERO, 1.0, 1.0);
        let collider = ColliderBuilder::ball(0.5).mass_properties(mass);
        self.world.insert(body.translation(Vector::new(x, y)), collider).0
    }

    fn step(&mut self, ticks: usize) {
        (0..ticks).for_each(|_| self.bridge.step(&mut self.world).unwrap());
    }

    /// How many ticks a ship's order took, which must be no more than `most`.
    #[track_caller]
    fn finish(&mut self, ship: RigidBodyHandle, most: usize) -> usize {
        let is_done = |_: &usize| {
            self.step(1);
            self.bridge.has_arrived(ship)
        };
        (1..=most).find(is_done).expect("the order was not done in time")
    }

    fn gap(&self, a: RigidBodyHandle, b: RigidBodyHandle) -> Vector {
        self.world.bodies[a].translation() - self.world.bodies[b].translation()
    }

    fn warning_codes(&self) -> Vec<&'static str> {
        self.bridge.warnings().map(|(_, warning)| warning.code()).collect()
    }
}

fn each_drive_and_coupling() -> impl Iterator<Item = (Ship, Game)> {
    let couplings = |&drive| [Bridge::new(), Bridge::corrected()].map(|bridge| (drive, bridge));
    let all = Drive::ALL.iter().flat_map(couplings);
    all.map(|(drive, bridge)| (Ship::default().with_drive(drive), Game::new(bridge)))
}

#[test]
fn face_arrives_against_the_games_own_torque_and_damping() {
    for (torque, damping) in [(4.0, 0.0), (-7.0, 0.0), (0.0, 2.0), (3.0, 5.0)] {
        for bridge in [Bridge::new(), Bridge::corrected()] {
            let mut game = Game::new(bridge);
            let ship = game.add(RigidBodyBuilder::dynamic().angular_damping(damping), [0.0; 2]);
            game.world.bodies[ship].add_torque(torque, true);
            game.bridge.steer(&game.world, ship, Ship::default(), Intent::Face(2.5)).unwrap();
            for _ in 0..240 {
                game.step(1);
                assert!(game.world.bodies[ship].rotation().angle() < 2.5 + 0.1f32.to_radians());
            }
            assert!(game.bridge.has_arrived(ship), "{torque} N·m, {damping}/s");
            assert_near(game.bridge.load(ship).torque(), -f64::from(torque), 0.01);
        }
    }
}

#[test]
fn a_damped_ship_reaches_top_speed_and_its_point_against_the_games_own_load() {
    for (figures, mut game) in each_drive_and_coupling() {
        let body = RigidBodyBuilder::dynamic().linear_damping(0.6).angular_damping(1.0);
        let ship = game.add(body, [0.0; 2]);
        game.world.bodies[ship].add_torque(2.0, true);
        game.bridge.steer(&game.world, ship, figures, Intent::Goto([60.0, 20.0])).unwrap();
        game.step(300);
        assert_near(game.world.bodies[ship].linvel().length().into(), 8.0, 0.01);
        game.finish(ship, 900);
        assert!(game.warning_codes().is_empty());
    }
}

#[test]
fn a_ship_that_must_turn_and_cannot_says_so() {
    for (figures, mut game) in each_drive_and_coupling() {
        let ship = game.add(RigidBodyBuilder::dynamic().lock_rotations(), [0.0; 2]);
        game.bridge.steer(&game.world, ship, figures, Intent::Goto([0.0, 9.0])).unwrap();
        game.step(240);
        let is_rocket = figures.drive() == Drive::Forward;
        assert_eq!(game.bridge.has_arrived(ship), !is_rocket);
        assert_eq!(game.warning_codes(), ["cannot-turn"][..usize::from(is_rocket)]);

        game.world.bodies[ship].lock_rotations(false, true);
        game.world.bodies[ship].add_torque(11.0, true);
        game.bridge.steer(&game.world, ship, figures, Intent::Face(1.0)).unwrap();
        game.step(1);
        assert_eq!(game.warning_codes(), ["cannot-turn"]);
    }
}

#[test]
fn a_ship_docks_with_any_kind_of_body_and_stops_when_that_is_gone() {
    let moving = Vector::new(3.0, 1.0);
    let kinds = [
        RigidBodyBuilder::fixed(),
        RigidBodyBuilder::dynamic().linvel(moving),
        RigidBodyBuilder::kinematic_velocity_based().linvel(moving),
    ];
    for (kind, is_pooled) in kinds.into_iter().zip([false, true, false]) {
        for (figures, mut game) in each_drive_and_coupling() {
            let ship = game.add(RigidBodyBuilder::dynamic().linear_damping(0.3), [0.0; 2]);
            let carrier = game.add(kind.clone(), [20.0, 0.0]);
            game.bridge.follow(&game.world, ship, figures, carrier, [-2.0, 0.0]).unwrap();
            game.finish(ship, 1200);
            game.step(120);
            let off = (game.gap(ship, carrier) - Vector::new(-2.0, 0.0)).length();
            assert!(f64::from(off) <= figures.tolerance() && game.bridge.has_arrived(ship));
            assert_eq!(game.bridge.target(ship), Some(carrier));

            if is_pooled {
                game.world.bodies[carrier].set_enabled(false);
            } else {
                game.world.remove_body(carrier);
            }
            game.step(400);
            assert!(game.world.bodies[ship].linvel().length() < 0.05);
            assert_eq!(
                (game.bridge.target(ship), game.warning_codes()),
                (None, vec!["target-lost"])
            );
        }
    }
}

#[test]
fn a_solid_missile_reports_its_hit_and_can_be_fired_again_from_a_pool() {
    for (figures, mut game) in each_drive_and_coupling() {
        let missile = game.add(RigidBodyBuilder::dynamic(), [0.0; 2]);
        let foe = game.add(RigidBodyBuilder::dynamic().linvel(Vector::new(0.0, 3.0)), [20.0, 0.0]);
        for _ in 0..2 {
            game.bridge.intercept(&game.world, missile, figures, foe, 1.0).unwrap();
            assert!(!game.bridge.has_arrived(missile));
            assert!(game.finish(missile, 600) > 100);
            assert!(game.gap(missile, foe).length() < 1.15);

            game.world.bodies[missile].set_enabled(false);
            game.step(5);
            let start = game.world.bodies[foe].translation() - Vector::new(0.0, 15.0);
            game.world.bodies[foe].set_linvel(Vector::new(2.0, 0.0), true);
            game.world.bodies[missile].set_translation(start, true);
            game.world.bodies[missile].set_enabled(true);
        }
        let to_itself = game.bridge.intercept(&game.world, missile, figures, missile, 1.0);
        assert_eq!(to_itself, Err(Error::OwnTarget));
    }
}

#[test]
fn a_route_counts_its_waypoints_through_a_pause() {
    for (figures, mut game) in each_drive_and_coupling() {
        let ship = game.add(RigidBodyBuilder::dynamic(), [0.0; 2]);
        let route = Route::new([[9.0, 0.0], [20.0, 8.0], [5.0, 12.0]], 0.5).unwrap();
        game.bridge.set_route(&game.world, ship, figures, &route).unwrap();
        let mut seen = vec![game.bridge.next_waypoint(ship)];
        for tick in 0..1200 {
            game.world.integration_parameters.dt = if tick % 100 < 10 { 0.0 } else { 1.0 / 60.0 };
            game.step(1);
            seen.push(game.bridge.next_waypoint(ship));
        }
        seen.dedup();
        assert_eq!(seen, [Some(0), Some(1), Some(2), None]);
        assert!(game.bridge.has_arrived(ship));
    }
}
