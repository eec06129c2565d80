//! What a forecast reports, when it stops, and which of the game's rules it honours.

use dragline::rapier_0_36::{Bridge, Level};
use dragline::{Caveat, Drag, End, Forecast, Until};
use rapier2d::prelude::*;

use super::levels::{Grenade, fly};
use crate::support::{G, assert_near};

/// A floor whose top is at y = 0, and a ball of 0.5 m that has 5 m to fall to it.
fn drop_test(
    dress: fn(ColliderBuilder) -> ColliderBuilder,
) -> (PhysicsWorld, ColliderHandle, Grenade) {
    let mut world = PhysicsWorld::new();
    let floor = ColliderBuilder::cuboid(50.0, 1.0).translation(Vector::NEG_Y).restitution(0.6);
    let floor = world.insert_collider(dress(floor), None);
    (world, floor, Grenade { drag: Drag::default(), ..Grenade::ball(0.5, [0.0, 5.5], [0.0, 0.0]) })
}

fn forecast(level: Level, ball: &Grenade, until: Until) -> Forecast<ColliderHandle> {
    Bridge::new().forecast_shot(level, &ball.shot(), ball.launch, until).unwrap()
}

#[test]
fn it_says_what_is_hit_and_stops_where_it_is_asked_to() {
    let (world, floor, ball) = drop_test(|floor| floor);
    let (fall, long) = ((2.0 * 5.0 / G).sqrt(), Until::ticks(900));

    let first = forecast((&world).into(), &ball, long.or_first_hit());
    let hit = first.hits[0];
    assert_eq!(
        (first.end, first.hits.len(), hit.what, hit.normal),
        (End::Hit, 1, floor, [0.0, 1.0])
    );
    assert_near(hit.time, fall, 1.5 / 60.0);
    assert_near(hit.point[1], 0.0, 0.02);
    assert_eq!(first.states.len(), hit.tick + 1);

    let second = forecast((&world).into(), &ball, long.or_bounces(1));
    assert_eq!((second.end, second.hits.len()), (End::Hit, 2));
    assert_near(second.hits[1].time, fall * (1.0 + 2.0 * 0.6), 3.0 / 60.0);

    let fuse = forecast((&world).into(), &ball, Until::fuse(0.5).unwrap());
    assert_eq!((fuse.end, fuse.states.len(), fuse.rests_from()), (End::Fuse, 31, None));

    let whole = forecast((&world).into(), &ball, long);
    assert!(whole.rests_from().is_some());
    assert_near(whole.last().position()[1], 0.5, 0.01);
    assert!(
        Bridge::new()
            .forecast_shot(&world, &ball.shot(), ball.launch, Until::ticks(u64::MAX))
            .is_err()
    );
}

#[test]
fn it_falls_through_a_sensor_and_through_another_group() {
    let (world, floor, ball) = drop_test(|floor| floor.sensor(true));
    let through = forecast((&world).into(), &ball, Until::ticks(120));
    assert!(through.hits.is_empty() && through.last().position()[1] < -10.0);
    assert_eq!(through.sensors.iter().map(|entry| entry.0).collect::<Vec<_>>(), [floor]);

    let (world, _, ball) = drop_test(|floor| floor.collision_groups(InteractionGroups::none()));
    let unseen = forecast((&world).into(), &ball, Until::ticks(120));
    assert_eq!((unseen.states, unseen.sensors), (through.states, Vec::new()));
}

/// Lets everything through one collider.
struct Trapdoor(ColliderHandle);

impl PhysicsHooks for Trapdoor {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        (![pair.collider1, pair.collider2].contains(&self.0)).then(SolverFlags::default)
    }
}

#[test]
fn it_calls_the_games_hooks_or_says_that_it_was_given_none() {
    let (mut world, floor, ball) =
        drop_test(|floor| floor.active_hooks(ActiveHooks::FILTER_CONTACT_PAIRS));
    let (hooks, until) = (Trapdoor(floor), Until::ticks(120));
    assert_eq!(forecast((&world).into(), &ball, until).caveats, [Caveat::NoHooks]);

    let hooked = forecast(Level::from(&world).with_hooks(&hooks), &ball, until);
    assert!(hooked.caveats.is_empty() && hooked.hits.is_empty());
    let mut bridge = Bridge::new();
    let body = ball.fire(&mut world, &mut bridge);
    assert_eq!(hooked.states, fly((&mut world, &mut bridge), body, 120, &hooks));
}

#[test]
fn a_platform_that_the_game_moves_is_a_caveat() {
    let (mut world, _, ball) = drop_test(|floor| floor);
    let lift = RigidBodyBuilder::kinematic_position_based().translation(Vector::new(4.0, 2.0));
    let (lift, _) = world.insert(lift, ColliderBuilder::cuboid(1.0, 0.2));
    world.bodies[lift].set_next_kinematic_translation(Vector::new(3.9, 2.0));
    let doubted = forecast((&world).into(), &ball, Until::ticks(120));
    assert_eq!(doubted.caveats, [Caveat::MovedByGame]);
    assert!(doubted.exact_ticks < 60);
}
