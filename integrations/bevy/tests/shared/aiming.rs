//! Aim across frames, and at fuses, resting points and paths.

use super::*;

fn grenade(launch: Motion) -> impl Bundle {
    (ball(launch, 0.2, 0.5), AirDrag::quadratic(0.004), bouncy(0.4), RollingResistance(0.4))
}

/// A floor, with a wall 10 m along it. Returns the template of a grenade too.
fn yard() -> (Game, Entity) {
    let mut game = Game::on_earth(false);
    game.app.world_mut().resource_mut::<Environment>().wind = Vec2::X * -2.0;
    game.spawn((block(Vec2::NEG_Y * 0.5, Vec2::new(90.0, 0.5)), bouncy(0.4)));
    game.spawn(block(Vec2::new(10.0, 3.0), Vec2::new(0.3, 3.0)));
    let template = game.spawn((grenade(default()), POOLED));
    game.run(2);
    (game, template)
}

/// Runs the game while a search goes on. Returns the answer, and the frames that it took.
fn think(
    game: &mut Game,
    template: Entity,
    mut aim: impl FnMut(&mut Game) -> Aim,
) -> (bevy_dragline::Solution, u32) {
    let gunner = game.spawn(AimSearch::new(3).with_budget(300));
    for frame in 0..20_000 {
        let aim = aim(game);
        let system = move |previews: Previews, mut searches: Query<&mut AimSearch>| {
            previews.advance_aim(template, &aim, &mut searches.get_mut(gunner).unwrap()).unwrap()
        };
        match game.app.world_mut().run_system_once(system).unwrap() {
            AimProgress::Searching(best) => assert!(!best.hits),
            AimProgress::Done(answer) => return (answer, frame),
        }
        game.run(1);
    }
    panic!("the search never ended");
}

#[test]
fn a_grenade_from_inside_a_tank_is_timed_and_is_stopped_behind_a_wall() {
    let target = Vec2::new(20.0, 0.2);
    let aim = Aim::new(Vec2::Y * 1.0, 15.0, target).with_hit_radius(0.5).with_barrel(0.5, 0.3);
    let aim = aim.with_speed_range(5.0..=19.0).with_angle_range(0.2..=1.4);
    for (aim, ticks) in [(aim.clone().with_fuse(4.0), 256), (aim.with_rest(), 640)] {
        let (mut game, template) = yard();
        let tank = game.spawn(crate::levels::crate_at(Vec2::Y, 1.0));
        game.run(200);
        let (answer, frames) = think(&mut game, template, |_| aim.clone().with_shooter(tank));
        assert!(
            answer.hits && frames > 0 && (0.2..=1.4).contains(&answer.barrel_angle),
            "{answer:?}"
        );
        let reach = (answer.launch.position - Vec2::Y).abs().max_element();
        assert!((1.1..1.3).contains(&reach), "{reach}");
        let again =
            game.ask(move |it| it.clear_of(template, tank, Motion::new(Vec2::Y, Vec2::X))).unwrap();
        assert!((again.position.x - 1.22).abs() < 0.02, "{again:?}");

        let shot = game.spawn(grenade(answer.launch));
        game.run(ticks);
        assert!(game.motion(shot).position.distance(target) <= 0.5, "{:?}", game.motion(shot));
    }
}

#[test]
fn a_falling_body_is_hit_by_its_acceleration_or_by_its_path() {
    for is_path in [false, true] {
        let (mut game, template) = yard();
        let can = game.spawn((
            ball(Motion::new(Vec2::new(-20.0, 30.0), Vec2::X * 3.0), 0.1, 1.0),
            AirDrag::default(),
        ));
        game.run(2);
        let (answer, _) = think(&mut game, template, |game| {
            let can_now = game.motion(can);
            let aim = Aim::new(Vec2::Y * 2.0, 40.0, can_now.position).with_hit_radius(0.5);
            match is_path {
                true => aim
                    .with_target_path(game.ask(move |it| it.path(can, 2.0)).unwrap().points(), DT),
                false => aim
                    .with_target_velocity(can_now.velocity)
                    .with_target_acceleration(Vec2::NEG_Y * 9.81),
            }
        });
        let shot = game.spawn(grenade(answer.launch));
        game.run((answer.time / DT).round() as usize);
        let gap = game.motion(shot).position.distance(game.motion(can).position);
        assert!(answer.hits && gap <= 0.5, "{gap}");
    }
}

#[test]
fn a_fuse_or_a_path_that_cannot_be_aimed_with_is_refused() {
    let (mut game, template) = yard();
    let aim = Aim::new(Vec2::Y, 15.0, Vec2::X * 20.0);
    for (aim, words) in [
        (aim.clone().with_fuse(0.0), "fuse"),
        (aim.clone().with_speed_range(9.0..=8.0), "speed"),
        (aim.with_target_path([Vec2::ZERO, Vec2::NAN], DT), "path"),
    ] {
        let why = game.ask(move |previews| previews.aim(template, &aim)).unwrap_err();
        assert!(why.to_string().contains(words), "{why}");
    }
}
