//! Orders with a heading, within the bounds that hold outside Bevy.

use std::f32::consts::FRAC_PI_2;

use bevy_dragline::{Error, Problem, Warning, Weapon};

use super::*;

fn add_ship(game: &mut Game, start: Motion, drive: Drive) -> Entity {
    let ship = Ship::default().with_thrust(20.0).with_torque(3.0).with_drive(drive);
    game.spawn((ball(start, 0.5, 1.0), ship))
}

fn status(game: &Game, ship: Entity) -> ShipStatus {
    *game.app.world().get(ship).unwrap()
}

/// The point that is fixed at `offset` in a body's own axes.
fn anchor(body: Motion, offset: Vec2) -> Motion {
    let arm = Vec2::from_angle(body.angle).rotate(offset);
    Motion::new(body.position + arm, body.velocity + arm.perp() * body.spin)
}

fn degrees_off(ship: Motion, way: Vec2) -> f32 {
    Vec2::from_angle(ship.angle).angle_to(way).abs().to_degrees()
}

#[test]
fn one_ship_holds_a_turning_slot_while_another_circles_and_faces() {
    for drive in [Drive::Steer, Drive::Forward] {
        let mut game = Game::in_space(drive == Drive::Forward);
        let leader = game.spawn(drifter(Motion { velocity: Vec2::X, spin: 0.4, ..default() }, 0.5));
        let (wingman, offset) =
            (add_ship(&mut game, (Vec2::Y * 6.0).into(), drive), Vec2::new(-3.0, 2.0));
        let raider = add_ship(&mut game, (Vec2::Y * -20.0).into(), Drive::Steer);
        game.insert(wingman, Order::Formation { leader, offset });
        game.insert(
            raider,
            (Order::Circle { centre: leader, range: 12.0, speed: 4.0 }, Facing::Body(leader)),
        );
        game.run(1500);
        let [leader, wingman, raider] = [leader, wingman, raider].map(|body| game.motion(body));
        assert!(wingman.position.distance(anchor(leader, offset).position) < 0.1);
        assert!((raider.position.distance(leader.position) - 12.0).abs() < 0.12);
        assert!(((raider.velocity - leader.velocity).length() - 4.0).abs() < 0.05);
        assert!(degrees_off(raider, leader.position - raider.position) < 2.0);
        assert!(game.warnings.is_empty(), "{:?}", game.warnings);
    }
}

#[test]
fn a_ship_goes_round_all_of_a_stations_colliders_and_docks_gently() {
    for drive in [Drive::Steer, Drive::Forward] {
        let mut game = Game::in_space(false);
        let station =
            game.spawn(drifter(Motion { velocity: Vec2::Y, spin: 0.1, ..default() }, 3.0));
        // This reaches much further out than the port, so the ship must see it to miss it.
        let pod = Vec2::new(0.0, 6.0);
        game.spawn((child_ball(pod, 2.5, 0.0), ChildOf(station)));
        let (ship, offset) =
            (add_ship(&mut game, Vec2::new(-20.0, 12.0).into(), drive), Vec2::X * 3.6);
        game.insert(ship, Order::Dock { station, offset, touchdown_speed: 0.5 });
        for _ in 0..3000 {
            game.run(1);
            let (ship, station) = (game.motion(ship), game.motion(station));
            let port = anchor(station, offset);
            assert!(ship.position.distance(anchor(station, pod).position) > 3.05);
            if ship.position.distance(station.position) < 3.8 {
                assert!(
                    ship.position.distance(port.position) < 0.5
                        && ship.velocity.distance(port.velocity) < 1.0
                );
            }
        }
        assert!(status(&game, ship).has_arrived && game.warnings.is_empty(), "{:?}", game.warnings);

        game.insert(ship, Order::Dock { station, offset: pod, touchdown_speed: 0.5 });
        game.run(5);
        assert!(matches!(game.warnings[0].problem, Problem::Flight(Warning::PortBlocked { .. })));
    }
}

#[test]
fn a_ship_lands_cuts_its_engines_and_takes_off_again() {
    for drive in [Drive::Steer, Drive::Forward] {
        let mut game = Game::on_earth(drive == Drive::Steer);
        game.spawn(block(Vec2::NEG_Y, Vec2::new(50.0, 1.0)));
        let start = Motion { angle: 1.2, ..Motion::new(Vec2::new(-15.0, 25.0), Vec2::NEG_X) };
        let (ship, point) = (add_ship(&mut game, start, drive), Vec2::Y * 0.5);
        game.insert(ship, Order::Land { point, touchdown_speed: 0.5 });
        for _ in 0..2000 {
            game.run(1);
            let motion = game.motion(ship);
            if motion.position.y < 0.51 {
                assert!(
                    motion.velocity.length() < 1.0
                        && (motion.angle - FRAC_PI_2).abs() < 5_f32.to_radians()
                );
            }
        }
        let landed = status(&game, ship);
        assert!(landed.has_arrived && landed.force == Vec2::ZERO, "{landed:?}");
        assert!(game.motion(ship).position.distance(point) < 0.3);
        game.insert(ship, Order::Goto(Vec2::Y * 10.0));
        game.run(600);
        assert!(status(&game, ship).has_arrived && game.warnings.is_empty(), "{:?}", game.warnings);
    }
}

#[test]
fn a_shot_that_is_fired_when_the_ship_says_so_hits() {
    let mut game = Game::on_earth(false);
    game.app.world_mut().resource_mut::<Environment>().wind = Vec2::new(-4.0, 0.0);
    let target = game.spawn((drifter(Motion::new(Vec2::X * 15.0, Vec2::Y), 0.5), sensor()));
    let (ship, drag) = (add_ship(&mut game, default(), Drive::Steer), AirDrag::quadratic(0.001));
    let weapon = Weapon::new(0.05, &drag, 40.0).with_muzzle(Vec2::X * 0.7);
    let attack = Facing::Attack { target, weapon: weapon.clone(), radius: 0.5 };
    game.insert(ship, (Order::Circle { centre: target, range: 15.0, speed: 4.0 }, attack));
    game.run(200);
    for _ in 0..8 {
        assert!(status(&game, ship).would_hit);
        let shot =
            game.spawn((ball(weapon.launch(game.motion(ship)).unwrap(), 0.05, 0.05), drag.clone()));
        assert!(game.closest_pass(shot, game.motion(target), 64) < 0.5);
    }
}

#[test]
fn a_facing_is_refused_for_the_ship_itself_and_waits_for_a_body_that_is_gone() {
    let mut game = Game::in_space(false);
    let ship = add_ship(&mut game, default(), Drive::Steer);
    game.insert(ship, (Order::Goto(Vec2::X * 5.0), Facing::Body(ship)));
    game.run(200);
    assert!(status(&game, ship).has_arrived);
    assert!(matches!(
        game.warnings[..],
        [FlightWarning { problem: Problem::Refused(Error::OwnTarget), .. }]
    ));

    let buoy = game.spawn((drifter(Vec2::new(5.0, 9.0).into(), 0.5), POOLED));
    game.insert(ship, Facing::Body(buoy));
    game.run(50);
    assert!(matches!(
        game.warnings[1..],
        [FlightWarning { problem: Problem::Flight(Warning::TargetLost), .. }]
    ));
    game.remove::<Pooled>(buoy);
    game.run(100);
    assert!(degrees_off(game.motion(ship), Vec2::Y) < 2.0);

    game.remove::<Facing>(ship);
    game.insert(ship, Order::Goto(Vec2::X * -50.0));
    game.run(100);
    assert!(degrees_off(game.motion(ship), Vec2::NEG_X) < 2.0 && game.warnings.len() == 2);
}
