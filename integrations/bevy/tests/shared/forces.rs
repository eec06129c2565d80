//! Force laws against closed forms, and the life of a body.

use bevy_dragline::{Error, Problem};

use super::*;

const TERMINAL_SPEED: f32 = 4.429_447; // √(m·g/k), for 1 kg and k = 0.5.

fn dropped(game: &mut Game) -> Entity {
    game.spawn((ball(default(), 0.2, 1.0), AirDrag::quadratic(0.5)))
}

/// A body's motion after two seconds in space, plain and corrected, with what each may be off by.
fn after_two_seconds(
    environment: Environment,
    launch: Motion,
    forces: impl Bundle + Clone,
) -> [(Motion, f32); 2] {
    [(false, 0.03), (true, 2e-6)].map(|(is_corrected, share)| {
        let mut game = Game::in_space(is_corrected);
        game.app.insert_resource(environment.clone());
        let body = game.spawn((ball(launch, 0.2, 2.0), forces.clone()));
        game.run(128);
        assert_eq!(game.warnings, []);
        (game.motion(body), share)
    })
}

#[track_caller]
fn assert_near(real: Vec2, expected: Vec2, share: f32) {
    assert!(real.distance(expected) <= share * expected.length(), "{real} is not {expected}");
}

#[test]
fn quadratic_and_linear_drag_follow_their_closed_forms_in_a_wind() {
    let wind = Environment { wind: Vec2::new(-4.0, 0.0), ..default() };
    let launch = Motion::new(Vec2::ZERO, Vec2::new(16.0, 0.0));
    for (end, share) in after_two_seconds(wind.clone(), launch, AirDrag::quadratic(0.05)) {
        // u = u0/(1 + k·u0·t/m), so it goes (m/k)·ln(1 + k·u0·t/m) through the air.
        assert_near(end.velocity, Vec2::X * (20.0 / 2.0 - 4.0), share);
        assert_near(end.position, Vec2::X * (40.0 * 2_f32.ln() - 8.0), share);
    }
    for (end, share) in after_two_seconds(wind, launch, AirDrag::default().with_linear(0.5)) {
        assert_near(end.velocity, Vec2::X * (20.0 * (-0.5_f32).exp() - 4.0), share);
    }
}

#[test]
fn lift_turns_the_course_at_its_rate_even_past_the_engines_spin_cap() {
    let launch = Motion { spin: 80.0, ..Motion::new(Vec2::ZERO, Vec2::X * 10.0) };
    let rate = 0.5 * 1.2 * std::f32::consts::PI * 0.2_f32.powi(3) * 80.0 / 2.0;
    let lift = AirDrag::default().with_lift(1.0, 0.2, 1.2);
    for (end, share) in after_two_seconds(default(), launch, lift) {
        assert_near(end.velocity, Vec2::from_angle(rate * 2.0) * 10.0, share);
    }
}

#[test]
fn an_attractor_keeps_a_circular_orbit() {
    let attractors = vec![Attractor { position: Vec2::ZERO, strength: 250.0, radius: 1.0 }];
    let launch = Motion::new(Vec2::X * 10.0, Vec2::Y * 5.0);
    let planet = Environment { attractors, ..default() };
    for (end, share) in after_two_seconds(planet, launch, AirDrag::default()) {
        assert_near(end.position, Vec2::from_angle(1.0) * 10.0, share);
    }
}

#[test]
fn a_custom_force_sees_the_position_and_the_time() {
    // x'' = -x, and y'' = t.
    let force = CustomForce::new(|motion, time| 2.0 * Vec2::new(-motion.position.x, time));
    for (end, share) in after_two_seconds(default(), Motion::from(Vec2::X * 3.0), force) {
        assert_near(end.position, Vec2::new(3.0 * 2_f32.cos(), 8.0 / 6.0), share);
    }
}

#[test]
fn the_games_own_force_acts_as_it_does_without_us() {
    let [with, without] = [true, false].map(|has_drag| {
        let mut game = Game::on_earth(false);
        let body = game.spawn((ball(default(), 0.5, 2.0), own_force(Vec2::new(6.0, 30.0), 0.5)));
        if has_drag {
            game.insert(body, AirDrag::default());
        }
        game.run(64);
        game.insert(body, own_force(Vec2::new(-8.0, 0.0), 0.0));
        game.run(64);
        game.motion(body)
    });
    assert_eq!(with, without);
    assert_near(with.velocity, Vec2::new(3.0 - 4.0, 15.0 - 2.0 * 9.81), 1e-4);
}

#[test]
fn a_body_with_drag_sleeps_on_the_ground_and_one_in_a_wind_does_not() {
    for is_corrected in [false, true] {
        let mut game = Game::on_earth(is_corrected);
        game.spawn(block(Vec2::NEG_Y * 2.0, Vec2::new(20.0, 0.5)));
        let resting = dropped(&mut game);
        game.run(400);
        assert!(is_asleep(game.app.world().entity(resting)));

        let mut game = Game::in_space(is_corrected);
        game.app.insert_resource(Environment { wind: Vec2::X * 5.0, ..default() });
        let blown = game.spawn((ball(default(), 0.2, 1.0), AirDrag::quadratic(0.001)));
        game.run(640);
        assert_near(game.motion(blown).velocity, Vec2::X * (5.0 - 5.0 / 1.05), 1e-3);
    }
}

#[test]
fn drag_can_be_changed_removed_and_despawned() {
    let mut game = Game::on_earth(false);
    let body = dropped(&mut game);
    game.run(320);
    assert_near(game.motion(body).velocity, Vec2::NEG_Y * TERMINAL_SPEED, 1e-4);
    game.insert(body, AirDrag::quadratic(2.0));
    game.run(320);
    assert_near(game.motion(body).velocity, Vec2::NEG_Y * TERMINAL_SPEED / 2.0, 1e-4);
    game.remove::<AirDrag>(body);
    game.run(64);
    assert_near(game.motion(body).velocity, Vec2::NEG_Y * (TERMINAL_SPEED / 2.0 + 9.81), 1e-4);
    game.insert(body, AirDrag::quadratic(0.5));
    game.run(320);
    assert_near(game.motion(body).velocity, Vec2::NEG_Y * TERMINAL_SPEED, 1e-4);

    game.app.world_mut().despawn(body);
    game.run(1);
    let heir = game.spawn(ball(default(), 0.2, 1.0));
    game.run(64);
    assert_near(game.motion(heir).velocity, Vec2::NEG_Y * 9.81, 1e-4);
    assert_eq!(game.warnings, []);
}

#[test]
fn a_mistake_is_told_once_and_costs_no_other_body_its_drag() {
    let mut game = Game::on_earth(false);
    let sound = dropped(&mut game);
    let at = |x: f32| ball((Vec2::X * x).into(), 0.2, 1.0);
    let negative = game.spawn((at(5.0), AirDrag::quadratic(-1.0)));
    let wild = CustomForce::new(|_, time| if time > 1.0 { Vec2::NAN } else { Vec2::ZERO });
    let wild = game.spawn((at(10.0), AirDrag::quadratic(0.5), wild));
    let lost = game.spawn((at(15.0), Ship::default(), Order::Goto(Vec2::NAN)));
    game.run(320);
    game.app.insert_resource(Environment { wind: Vec2::INFINITY, ..default() });
    game.run(5);
    for body in [sound, wild] {
        assert_near(game.motion(body).velocity, Vec2::NEG_Y * TERMINAL_SPEED, 1e-4);
    }
    let told = |entity: Option<Entity>| {
        let mut own = game.warnings.iter().filter(|warning| warning.entity == entity);
        let (Some(only), None) = (own.next(), own.next()) else { panic!("{:?}", game.warnings) };
        only.clone()
    };
    assert!(told(Some(negative)).to_string().contains("drag must be zero or more, not -1"));
    assert!(matches!(told(Some(wild)).problem, Problem::Refused(Error::ForceNotFinite { .. })));
    assert!(told(Some(lost)).to_string().contains("goto must be"));
    assert!(told(None).to_string().contains("wind must be"));
    assert_eq!(game.warnings.len(), 4);
}

#[test]
fn stiff_drag_warns_when_plain_and_never_reverses_when_corrected() {
    for is_corrected in [false, true] {
        let mut game = Game::in_space(is_corrected);
        let launch = Motion::new(Vec2::ZERO, Vec2::X * 30.0);
        let feather = game.spawn((ball(launch, 0.2, 0.001), AirDrag::quadratic(0.01)));
        game.run(if is_corrected { 16 } else { 100 });
        let is_stiff = |it: &&FlightWarning| it.to_string().contains("one tick of drag takes");
        assert_eq!(game.warnings.iter().filter(is_stiff).count(), usize::from(!is_corrected));
        if is_corrected {
            assert_near(game.motion(feather).velocity, Vec2::X * 30.0 / 76.0, 1e-5);
        }
    }
}
