//! Thrusters, as child entities.

use std::f32::consts::FRAC_PI_2;

use bevy_dragline::{Error, Problem, Throttle, Thruster, Warning};

use super::*;

fn mount(game: &mut Game, parent: Entity, at: Vec2, angle: f32, thrust: f32) -> Entity {
    let place = Transform::from_translation(at.extend(0.0));
    let place = place.with_rotation(Quat::from_rotation_z(angle));
    game.spawn((Thruster::new(thrust), place, ChildOf(parent)))
}

fn throttle(game: &Game, thruster: Entity) -> f32 {
    **game.app.world().get::<Throttle>(thruster).unwrap()
}

#[test]
fn a_lopsided_ship_hovers_on_its_goal_and_says_when_an_engine_is_lost() {
    for is_corrected in [false, true] {
        let mut game = Game::on_earth(is_corrected);
        let ship =
            game.spawn((ball(Motion { angle: 1.5, ..default() }, 1.0, 2.0), Ship::default()));
        let pylon = game.spawn((Transform::from_xyz(-1.0, -0.5, 0.0), ChildOf(ship)));
        let near = mount(&mut game, ship, Vec2::new(-1.0, 0.5), 0.0, 30.0);
        let far = mount(&mut game, pylon, Vec2::new(0.0, -0.5), 0.0, 30.0);
        game.insert(ship, Order::Goto(Vec2::new(10.0, 5.0)));
        game.run(2000);
        assert!(game.arrivals.contains(&ship) && game.warnings.is_empty(), "{:?}", game.warnings);
        // The engine with half of the lever carries two thirds of the weight.
        for (engine, share) in [(near, 2.0 / 3.0), (far, 1.0 / 3.0)] {
            assert!((30.0 * throttle(&game, engine) - share * 2.0 * 9.81).abs() < 0.05);
        }

        game.app.world_mut().despawn(pylon);
        game.run(1);
        let problem = &game.warnings[0].problem;
        assert!(matches!(problem, Problem::Flight(Warning::Uncontrollable { .. })), "{problem:?}");
    }
}

#[test]
fn a_ship_allows_for_cargo_and_for_a_thruster_that_is_moved() {
    let mut game = Game::in_space(false);
    let ship = game.spawn((ball(default(), 1.0, 1.0), Ship::default()));
    game.spawn((child_ball(Vec2::Y * 0.5, 0.2, 1.0), ChildOf(ship)));
    let [left, right] = [1.0, -1.0].map(|y| mount(&mut game, ship, Vec2::Y * y, 0.0, 1.0));
    game.run(2);
    game.insert(ship, Order::Throttle { throttle: 1.0, turn: 0.0 });
    game.run(30);
    // The centre of mass is 0.25 m to the left, so the levers are 0.75 and 1.25 m.
    assert!(
        (throttle(&game, left) - 1.0).abs() < 1e-4 && (throttle(&game, right) - 0.6).abs() < 1e-4
    );
    game.insert(right, Transform::from_xyz(0.0, -2.75, 0.0));
    game.run(1);
    assert!((throttle(&game, right) - 0.25).abs() < 1e-4 && game.motion(ship).spin.abs() < 1e-4);
}

#[test]
fn a_thruster_with_no_ship_or_no_direction_is_refused() {
    for (has_ship, expected) in [(false, Error::NoShipToMount), (true, Error::NoDirection)] {
        let mut game = Game::in_space(false);
        let body = game.spawn(ball(default(), 1.0, 1.0));
        let thruster = mount(&mut game, body, Vec2::ZERO, 0.0, 1.0);
        if has_ship {
            game.insert(body, Ship::default());
            game.insert(thruster, Transform::from_rotation(Quat::from_rotation_y(FRAC_PI_2)));
        }
        game.run(3);
        let said: Vec<_> = game.warnings.iter().map(|it| (it.entity, &it.problem)).collect();
        assert_eq!(said, [(Some(thruster), &Problem::Refused(expected))]);
    }
}
