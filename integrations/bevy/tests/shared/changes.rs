//! Previews in the same frame as a change.

use super::*;

fn shell(launch: Motion) -> impl Bundle {
    (ball(launch, 0.25, 2.0), AirDrag::quadratic(0.05))
}

#[test]
fn a_template_works_as_soon_as_it_is_spawned_and_while_the_game_is_paused() {
    for (is_paused, has_child) in [(false, false), (false, true), (true, false), (true, true)] {
        let mut game = Game::on_earth(false);
        if is_paused {
            game.run(2);
            game.app.world_mut().resource_mut::<Time<Virtual>>().pause();
        }
        let template = game.spawn((shell((Vec2::Y * 90.0).into()), POOLED));
        if has_child {
            game.spawn((child_ball(Vec2::X, 0.25, 1.0), ChildOf(template)));
        }
        game.run(usize::from(is_paused) * 3);
        let launch = Motion { spin: 2.0, ..Motion::new(Vec2::ZERO, Vec2::new(20.0, 15.0)) };
        let early = game.ask(move |previews| previews.shot(template, launch, 2.0)).unwrap();
        game.app.world_mut().resource_mut::<Time<Virtual>>().unpause();
        game.run(3);
        let late = game.ask(move |previews| previews.shot(template, launch, 2.0)).unwrap();
        assert!(!late.caveats.contains(&Caveat::NotSynced));
        assert_eq!((early.motions.len(), &early.motions), (129, &late.motions));
    }
}

/// Whether each preview so far had `NotSynced`.
#[derive(Resource, Default)]
struct Flagged(Vec<bool>);

#[test]
fn a_scheduled_system_learns_of_what_an_earlier_one_changed_in_place() {
    type Loose<'w, 's> = Query<'w, 's, &'static mut Transform, Without<Body>>;
    let mut game = Game::with(false, |app| {
        engine::add_to(app, Vec2::ZERO, 1.0);
        let world = app.world_mut();
        let template = world.spawn((shell(default()), POOLED)).id();
        let group = world.spawn(Transform::default()).id();
        world.spawn((block(Vec2::X * 10.0, Vec2::ONE), ChildOf(group)));
        let barrel = world.spawn(Transform::default()).id();
        let move_wall = move |mut loose: Loose, flagged: Res<Flagged>| {
            if flagged.0.len() == 5 {
                loose.get_mut(group).unwrap().translation.y += 5.0;
            }
        };
        let aim = move |previews: Previews, mut loose: Loose, mut flagged: ResMut<Flagged>| {
            loose.get_mut(barrel).unwrap().rotate_z(0.1);
            let preview = previews.shot(template, Motion::new(Vec2::ZERO, Vec2::X), 1.0).unwrap();
            flagged.0.push(preview.caveats.contains(&Caveat::NotSynced));
        };
        app.init_resource::<Flagged>().add_systems(Update, (move_wall, aim).chain());
    });
    game.run(3);
    // A new system has the schedule built again.
    game.app.add_systems(Update, || {});
    game.run(4);
    let flagged = &game.app.world().resource::<Flagged>().0;
    assert_eq!(flagged[3..], [false, false, true, false, false]);
}
