//! Previews and aim, against the engine itself.

use bevy_dragline::Error;

use super::*;

/// A random world, and a way to make random but equal bodies in it.
fn random_game(seed: u64) -> (Game, f32, impl Fn(&mut Game, Motion) -> Entity) {
    let mut random = Random::new(seed);
    let unit = if random.one_in(2) { 1.0 } else { 50.0 };
    let gravity = Vec2::Y * unit * if random.one_in(4) { 9.81 } else { -9.81 };
    let mut game = Game::with(seed % 2 == 1, |app| engine::add_to(app, gravity, unit));
    let planet =
        Attractor { position: Vec2::Y * 150.0 * unit, strength: 9e4 * unit.powi(3), radius: 0.0 };
    let attractors = Vec::from_iter(random.one_in(3).then_some(planet));
    game.app.insert_resource(Environment { wind: random.vector(5.0 * unit), attractors });
    let make = move |game: &mut Game, launch: Motion| {
        let mut random = Random::new(!seed);
        let (radius, mass) = (random.between(0.1, 0.5) * unit, random.between(0.3, 9.0));
        let (plain, air) = (AirDrag::quadratic(0.004 * mass / unit), 1.2 / unit.powi(3));
        let drag = match seed / 2 % 5 {
            0 => plain,
            1 => plain.with_linear(0.1 * mass),
            2 => plain.with_lift(0.2, radius, air),
            3 => plain.with_side_drag(0.01 * mass / unit),
            _ => AirDrag::ball(Ball::Golf, 0.1 * unit, air),
        };
        let body = game.spawn((ball(launch, radius, mass), drag));
        if random.one_in(3) {
            game.insert(body, damping(random.between(0.0, 0.5), random.between(0.0, 0.5)));
        }
        if random.one_in(3) {
            game.insert(body, own_force(random.vector(mass * unit), 0.01 * unit * unit));
        }
        if random.one_in(3) {
            game.insert(body, gravity_scale(random.between(0.3, 1.5)));
        }
        if random.one_in(4) {
            game.insert(body, locked_rotation());
        }
        if random.one_in(3) {
            let gust =
                move |motion: Motion, time: f32| Vec2::X * (unit * time - 0.01 * motion.position.y);
            game.insert(body, CustomForce::new(gust));
        }
        body
    };
    (game, unit, make)
}

fn random_launch(random: &mut Random, unit: f32) -> Motion {
    Motion {
        position: random.vector(40.0 * unit),
        velocity: random.direction() * random.between(10.0, 30.0) * unit,
        angle: random.between(-3.0, 3.0),
        spin: random.between(-20.0, 20.0),
    }
}

#[test]
fn a_bodys_path_equals_the_engine_bit_for_bit() {
    for seed in 0..60 {
        let (mut game, unit, make) = random_game(seed);
        let body = make(&mut game, random_launch(&mut Random::new(seed + 100), unit));
        game.run(3);
        let preview = game.ask(move |previews| previews.path(body, 2.0)).unwrap();
        assert_eq!((preview.motions.len(), &preview.caveats[..]), (129, &[][..]), "seed {seed}");
        game.assert_flies(body, &preview);
    }
}

#[test]
fn a_shot_equals_the_engine_when_spawned_and_when_taken_from_a_pool() {
    for seed in 0..40 {
        let (mut game, unit, make) = random_game(seed);
        let template = make(&mut game, default());
        game.run(seed as usize % 3);
        game.insert(template, POOLED);
        game.run(4);
        // In the same frame as the preview.
        game.app.world_mut().resource_mut::<Environment>().wind *= -1.0;
        let launch = random_launch(&mut Random::new(seed + 100), unit);
        let preview = game.ask(move |previews| previews.shot(template, launch, 2.0)).unwrap();
        assert_eq!((preview.motions.len(), &preview.caveats[..]), (129, &[][..]), "seed {seed}");
        let shot = if seed % 4 < 2 { make(&mut game, launch) } else { template };
        game.remove::<Pooled>(shot);
        game.insert(shot, moving(launch));
        game.assert_flies(shot, &preview);
    }
}

fn shell(launch: Motion) -> impl Bundle {
    (ball(launch, 0.25, 2.0), AirDrag::quadratic(0.01))
}

#[test]
fn a_preview_stops_at_the_first_solid_thing_and_says_what() {
    let mut game = Game::on_earth(false);
    let wall = |x: f32| block(Vec2::X * x, Vec2::new(0.5, 30.0));
    game.spawn((wall(5.0), sensor()));
    game.spawn((wall(10.0), on_own_layer()));
    let solid = game.spawn(wall(15.0));
    game.spawn(wall(20.0));
    let template = game.spawn((shell(default()), POOLED));
    game.run(2);
    let launch = Motion::new(Vec2::ZERO, Vec2::new(20.0, 6.0));
    let preview = game.ask(move |previews| previews.shot(template, launch, 5.0)).unwrap();
    let hit = preview.stopped_by.unwrap();
    assert_eq!((hit.entity, preview.hits.len(), preview.motions.len()), (solid, 1, hit.tick));
    assert!((hit.point.x - 14.5).abs() < 0.02 && (hit.position.x - 14.25).abs() < 0.02, "{hit:?}");
    assert!(hit.normal.distance(Vec2::NEG_X) < 1e-3);
    assert_eq!((preview.points().last(), &preview.caveats[..]), (Some(hit.position), &[][..]));
    let shot = game.spawn(shell(launch));
    game.assert_flies(shot, &preview);
    game.run(3);
    assert!(game.motion(shot).velocity.x < 1.0);
}

#[test]
fn a_preview_meets_a_platform_where_it_will_be() {
    let mut game = Game::in_space(false);
    let template = game.spawn((shell(default()), POOLED));
    game.spawn(drifter(Motion::new(Vec2::X * 8.0, Vec2::Y * 10.0), 1.0));
    let coming = game.spawn(drifter(Motion::new(Vec2::new(15.0, -8.0), Vec2::Y * 10.0), 1.0));
    game.run(2);
    let launch = Motion::new(Vec2::ZERO, Vec2::X * 20.0);
    let preview = game.ask(move |previews| previews.shot(template, launch, 3.0)).unwrap();
    assert_eq!(preview.stopped_by.map(|hit| hit.entity), Some(coming));
    let shot = game.spawn(shell(launch));
    game.assert_flies(shot, &preview);
    game.run(4);
    assert!(game.motion(shot).velocity.x < 12.0);
}

#[test]
fn an_aimed_shot_hits_a_moving_target_within_a_millimetre() {
    for seed in 0..12 {
        let (mut game, mut random) = (Game::on_earth(seed % 2 == 1), Random::new(seed));
        game.app.insert_resource(Environment { wind: random.vector(4.0), ..default() });
        let template = game.spawn((shell(default()), POOLED));
        game.run(2);
        let target = Motion::new(Vec2::X * 35.0 + random.vector(10.0), random.vector(2.0));
        let arc = if seed % 4 < 2 { Trajectory::Low } else { Trajectory::High };
        let aim = Aim::new(Vec2::ZERO, 35.0, target.position)
            .with_target_velocity(target.velocity)
            .with_trajectory(arc);
        let solution = game.ask(move |previews| previews.aim(template, &aim)).unwrap();
        assert!(solution.hits, "seed {seed}: {solution:?}");
        assert_eq!(solution.barrel_angle > 0.9, arc == Trajectory::High);
        let shot = game.spawn(shell(solution.launch));
        assert!(game.closest_pass(shot, target, (solution.time / DT) as usize + 5) < 1e-3);
    }
}

#[test]
fn aim_lobs_over_a_hill_and_names_a_wall_that_it_cannot_clear() {
    let mut game = Game::on_earth(false);
    let template = game.spawn((shell(default()), POOLED));
    game.spawn(block(Vec2::X * 20.0, Vec2::new(1.0, 10.0)));
    let wall = game.spawn(block(Vec2::X * -20.0, Vec2::new(1.0, 200.0)));
    game.spawn(block(Vec2::X * 40.0, Vec2::splat(0.5)));
    game.run(2);
    let mut aim_at = |x: f32| {
        let aim = Aim::new(Vec2::ZERO, 30.0, Vec2::X * x).with_hit_radius(1.0);
        game.ask(move |previews| previews.aim(template, &aim)).unwrap()
    };
    let (lob, blocked, far) = (aim_at(40.0), aim_at(-40.0), aim_at(400.0));
    assert!(lob.hits && lob.barrel_angle > 1.0 && lob.blocked_by.is_none(), "{lob:?}");
    assert_eq!((blocked.hits, blocked.blocked_by.map(|hit| hit.entity)), (false, Some(wall)));
    assert_eq!((far.hits, far.blocked_by), (false, None));
    let shot = game.spawn(shell(lob.launch));
    assert!(game.closest_pass(shot, (Vec2::X * 40.0).into(), 500) < 1.0);
}

#[test]
fn bad_questions_get_errors() {
    let mut game = Game::on_earth(false);
    let (nothing, template) = (game.spawn(()), game.spawn((shell(default()), POOLED)));
    game.run(2);
    game.ask(move |previews| {
        assert_eq!(previews.path(nothing, 1.0), Err(Error::NoSuchBody));
        for seconds in [f32::NAN, -1.0, 1e9] {
            assert!(previews.shot(template, default(), seconds).is_err());
        }
        assert!(previews.shot(template, Vec2::NAN.into(), 1.0).is_err());
        let refused = previews.aim(template, &Aim::new(Vec2::ZERO, -1.0, Vec2::X)).unwrap_err();
        assert!(refused.to_string().contains("speed must be greater than zero"));
    });
}

#[test]
fn a_system_that_previews_can_give_orders_and_turn_a_barrel() {
    let mut game = Game::on_earth(false);
    let barrel = game.spawn(Transform::default());
    type Barrels<'w, 's> = Query<'w, 's, &'static mut Transform, Without<Body>>;
    let turn = move |_: Previews, _: Query<&mut Order>, mut barrels: Barrels| {
        barrels.get_mut(barrel).unwrap().rotate_z(1.0);
    };
    game.app.world_mut().run_system_once(turn).unwrap();
    assert_ne!(game.app.world().get::<Transform>(barrel), Some(&Transform::default()));
}

#[test]
fn a_template_with_its_collider_off_still_hits_and_a_bare_one_says_so() {
    let mut game = Game::on_earth(true);
    let wall = game.spawn(block(Vec2::X * 10.0, Vec2::new(0.5, 30.0)));
    let template = game.spawn((ball(default(), 0.25, 2.0), POOLED, collider_off()));
    game.run(2);
    let launch = Motion::new(Vec2::ZERO, Vec2::X * 20.0);
    let preview = game.ask(move |previews| previews.shot(template, launch, 2.0)).unwrap();
    assert_eq!(preview.stopped_by.map(|hit| hit.entity), Some(wall));
    assert_eq!(preview.caveats, [Caveat::NotAttached]);
}
