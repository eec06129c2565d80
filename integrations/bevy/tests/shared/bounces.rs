//! Previews and aim through bounces.

use super::*;

fn grenade(launch: Motion) -> impl Bundle {
    (ball(launch, 0.2, 0.5), AirDrag::quadratic(0.004), bouncy(0.6))
}

fn hills(game: &mut Game, random: &mut Random) -> Entity {
    let points = (-30..=30).map(|step| Vec2::new(step as f32 * 3.0, random.between(-1.0, 1.0)));
    game.spawn(terrain(points.collect()))
}

#[test]
fn a_forecast_through_bounces_equals_the_engine() {
    let (mut bounces, mut exact) = (0, 0);
    for seed in 0..24 {
        let (mut game, mut random) = (Game::on_earth(seed % 2 == 1), Random::new(seed));
        let ground = hills(&mut game, &mut random);
        let template = game.spawn((grenade(default()), POOLED));
        game.run(2);
        let launch = Motion {
            angle: random.between(-3.0, 3.0),
            ..Motion::new(Vec2::new(0.0, 4.0), random.vector(12.0))
        };
        let preview = game.ask(move |it| it.shot_through(template, launch, 4.0, u32::MAX)).unwrap();
        assert!(preview.hits.iter().all(|hit| hit.entity == ground));
        assert_eq!((preview.motions.len(), preview.stopped_by), (257, None));
        bounces += preview.hits.len();
        if preview.caveats.is_empty() {
            let shot = game.spawn(grenade(launch));
            game.assert_flies(shot, &preview);
            exact += 1;
        }
    }
    assert!(bounces > 48 && exact > 20, "{bounces} bounces, {exact} exact");
}

#[test]
fn a_bank_shot_goes_round_a_block_and_arrives() {
    let mut game = Game::in_space(false);
    let screen = game.spawn(block(Vec2::new(10.0, 0.0), Vec2::new(0.5, 3.0)));
    let ceiling = game.spawn((block(Vec2::new(10.0, 7.0), Vec2::new(30.0, 0.5)), bouncy(0.6)));
    let template = game.spawn((grenade(default()), POOLED));
    game.run(2);
    let target = Vec2::new(20.0, 0.0);
    let aim = Aim::new(Vec2::ZERO, 20.0, target).with_hit_radius(0.3);
    let (direct, bank) = game.ask(move |previews| {
        (previews.aim(template, &aim).unwrap(), previews.aim_through(template, &aim, 1).unwrap())
    });
    assert_eq!(direct.blocked_by.map(|hit| hit.entity), Some(screen));
    assert!(bank.hits);
    assert_eq!(bank.preview.hits.iter().map(|hit| hit.entity).collect::<Vec<_>>(), [ceiling]);
    let shot = game.spawn(grenade(bank.launch));
    assert!(game.closest_pass(shot, target.into(), 200) <= 0.3);
}

#[test]
fn sleepers_beside_the_path_are_no_caveat_until_one_is_disturbed() {
    let mut game = Game::on_earth(false);
    game.spawn(block(Vec2::NEG_Y * 0.5, Vec2::new(50.0, 0.5)));
    let shelf = game.spawn(block(Vec2::new(10.0, 8.0), Vec2::new(2.0, 0.2)));
    let sleeper = game.spawn(crate::levels::crate_at(Vec2::new(10.0, 8.7), 0.5));
    let template = game.spawn((grenade(default()), POOLED));
    game.run(200);
    assert!(is_asleep(game.app.world().entity(sleeper)));
    let launch = Motion::new(Vec2::Y * 2.0, Vec2::new(9.0, 1.0));
    let ask = move |it: &Previews| it.shot_through(template, launch, 2.0, u32::MAX).unwrap();
    let preview = game.ask(ask);
    assert_eq!((&preview.caveats[..], preview.exact_ticks), (&[][..], 128));
    assert!(!preview.hits.is_empty());
    let shot = game.spawn(grenade(launch));
    game.assert_flies(shot, &preview);

    game.app.world_mut().despawn(shot);
    game.run(2);
    game.app.world_mut().despawn(shelf);
    let preview = game.ask(ask);
    assert!(preview.caveats.contains(&Caveat::NotSynced) && preview.exact_ticks == 0);
}

#[test]
fn aim_finds_a_speed_that_clears_a_wall_and_a_ceiling() {
    let mut game = Game::on_earth(false);
    game.spawn(block(Vec2::X * 10.0, Vec2::new(0.2, 4.0)));
    game.spawn(block(Vec2::new(10.0, 9.0), Vec2::new(20.0, 0.5)));
    let template = game.spawn((grenade(default()), POOLED));
    game.run(2);
    let target = Vec2::X * 20.0;
    let aim = Aim::new(Vec2::ZERO, 30.0, target).with_hit_radius(0.1);
    let (fixed, free) = game.ask(move |previews| {
        let any_speed = aim.clone().with_speed_range(10.0..=30.0);
        (previews.aim(template, &aim).unwrap(), previews.aim(template, &any_speed).unwrap())
    });
    assert!(!fixed.hits && free.hits, "{free:?}");
    let shot = game.spawn(grenade(free.launch));
    assert!(game.closest_pass(shot, target.into(), 200) <= 0.1);
}

#[test]
fn a_shot_leaves_at_any_angle_as_its_aim_foretold() {
    let mut game = Game::in_space(false);
    let template = game.spawn((grenade(default()), POOLED));
    for degrees in -180..180 {
        game.run(2);
        let muzzle = Motion { angle: (degrees as f32).to_radians(), spin: 4.0, ..default() };
        let aim = Aim::new(muzzle, 20.0, Vec2::X);
        let solution = game.ask(move |previews| previews.aim(template, &aim)).unwrap();
        assert!(solution.preview.caveats.is_empty() && solution.preview.motions.len() > 3);
        let shot = game.spawn(grenade(solution.launch));
        game.assert_flies(shot, &solution.preview);
        game.app.world_mut().despawn(shot);
    }
}
