//! Fins, spin decay, torque, local wind and rolling, against closed forms and in previews.

use super::*;

fn gusts() -> WindField {
    WindField::new(|position, time| Vec2::new(0.3 * position.y + time.sin(), 0.0))
}

/// A ball with a tail, which is enough to make it fly like a dart.
fn dart(launch: Motion) -> impl Bundle {
    let tail = Fin::new([-0.5, 0.0], 0.01, 1.225).unwrap();
    (ball(launch, 0.2, 0.5), AirDrag::quadratic(0.001).with_fin(tail))
}

#[test]
fn spin_decays_and_a_custom_torque_acts_as_their_closed_forms_say() {
    for (is_corrected, tolerance) in [(false, 0.01), (true, 1e-5)] {
        let mut game = Game::in_space(is_corrected);
        game.app.insert_resource(WindField::new(|_, _| Vec2::X * -5.0));
        let launch = Motion { spin: 80.0, ..Motion::new(Vec2::ZERO, Vec2::X * 15.0) };
        let spinner =
            game.spawn((ball(launch, 0.2, 2.0), AirDrag::default().with_spin_decay(0.02)));
        let twist = CustomForce::with_torque(|motion, _| (Vec2::ZERO, 0.02 * (3.0 - motion.spin)));
        let twisted = game.spawn((ball((Vec2::Y * 9.0).into(), 0.2, 2.0), twist));
        game.run(128);
        let expected =
            [(spinner, 80.0 * (-0.8_f32).exp()), (twisted, 3.0 * (1.0 - (-1.0_f32).exp()))];
        for (body, spin) in expected {
            assert!(
                (game.motion(body).spin / spin - 1.0).abs() < tolerance,
                "{:?}",
                game.motion(body)
            );
        }
        assert_eq!(game.warnings, []);
    }
}

#[test]
fn a_dart_is_aimed_nose_first_through_gusts_and_flies_its_preview() {
    for is_corrected in [false, true] {
        let mut game = Game::on_earth(is_corrected);
        let template = game.spawn((dart(default()), POOLED));
        game.run(2);
        game.app.insert_resource(gusts());
        let target = Vec2::new(40.0, 3.0);
        let aim = Aim::new(Vec2::ZERO, 25.0, target).with_hit_radius(0.01);
        let shot = game.ask(move |previews| previews.aim(template, &aim)).unwrap();
        assert!(shot.hits && shot.launch.angle == shot.barrel_angle, "{shot:?}");
        assert_eq!(shot.preview.caveats, []);
        let body = game.spawn(dart(shot.launch));
        game.assert_flies(body, &shot.preview);
        let end = game.motion(body);
        assert!(
            end.position.distance(target) < 1.0 && end.velocity.y < 0.0 && end.angle < 0.0,
            "{end:?}"
        );
    }
}

#[test]
fn a_rolling_ball_stops_where_it_should_and_its_preview_is_exact() {
    let putt = |launch| (ball(launch, 0.5, 1.0), RollingResistance(0.1));
    for is_corrected in [false, true] {
        let mut game = Game::on_earth(is_corrected);
        game.spawn(block(Vec2::NEG_Y, Vec2::new(50.0, 1.0)));
        let template = game.spawn((putt(default()), POOLED));
        game.run(2);
        let launch = Motion { spin: -4.0, ..Motion::new(Vec2::Y * 0.5, Vec2::X * 2.0) };
        let preview =
            game.ask(move |previews| previews.shot_through(template, launch, 3.0, 99)).unwrap();
        let body = game.spawn(putt(launch));
        assert_eq!(preview.caveats, []);
        game.assert_flies(body, &preview);
        game.run(128);
        // A disc stops in (1 + 1/2)·v²/(2·μ·g).
        let end = game.motion(body);
        assert!((end.position.x / (1.5 * 4.0 / (0.2 * 9.81)) - 1.0).abs() < 0.02, "{end:?}");
        assert!(end.velocity.length() < 1e-3, "{end:?}");
    }
}
