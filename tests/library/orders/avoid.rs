//! Steering round obstacles.

use dragline::rapier_0_36::Bridge;
use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};

use super::*;

const RADIUS: f64 = 0.5;

/// A planet with no pull.
fn rock(centre: Vector, radius: f64) -> Attractor {
    Attractor::new(centre, 0.0).unwrap().with_radius(radius).unwrap()
}

pub fn pilot(craft: &Craft, drive: Drive) -> (Solo, Ship) {
    let ship = craft.ship(drive).with_avoidance(RADIUS).unwrap();
    let body = craft.body(0.0).with_solid(Solid::disc(RADIUS).unwrap());
    (Solo::ship(craft.world(), body, State::default(), ship, Intent::default()), ship)
}

pub fn usual() -> Craft {
    let (integrator, tick_rate) = (Rapier, 60.0);
    Craft {
        integrator,
        tick_rate,
        mass: 1.0,
        push: 10.0,
        top_speed: 8.0,
        angular: 10.0,
        turn_rate: 3.5,
    }
}

/// Rocks and walls between x = 8 and x = 52, one in each cell of a grid, so that there is a way.
fn fields() -> impl Strategy<Value = (Vec<Attractor>, Vec<Wall>)> {
    let thing = (-1.5..1.5, -1.5..1.5, 0.5..2.5, bearings(), any::<bool>());
    prop::collection::vec(thing, 12).prop_map(|things| {
        let (mut rocks, mut walls) = (Vec::new(), Vec::new());
        for (cell, (x, y, size, angle, is_rock)) in (0..).zip(things) {
            let centre =
                Vector::new(12.0 * f64::from(cell / 3 + 1) + x, 12.0 * f64::from(cell % 3 - 1) + y);
            if is_rock {
                rocks.push(rock(centre, size));
            } else {
                walls.push(
                    Wall::new(centre - polar(size, angle), centre + polar(size, angle)).unwrap(),
                );
            }
        }
        (rocks, walls)
    })
}

#[test]
fn every_drive_and_order_crosses_a_field_and_touches_nothing() {
    let all = cases(120, (crafts(), prop::sample::select(Drive::ALL), fields(), 0..4, -12.0..12.0));
    assert_ratios("avoid", 1.0, &all, |(craft, drive, (rocks, walls), order, side)| {
        let (mut solo, ship) = pilot(craft, *drive);
        solo.simulation.set_attractors(rocks.iter().copied());
        solo.simulation.set_walls(walls.iter().copied());
        let (goal, id) = (Vector::new(62.0, *side), solo.id);
        let drifter = solo.add_drifter(goal, Vector::new(0.1 * craft.top_speed, 0.0));
        match order {
            0 => solo.simulation.set_intent(id, Intent::Goto(goal.into())),
            1 => solo.simulation.follow(id, drifter, [0.0, 2.0]),
            2 => solo.simulation.intercept(id, drifter, 1.0),
            _ => {
                solo.simulation.set_route(id, &Route::new([[30.0, 6.0], goal.into()], 1.0).unwrap())
            }
        }
        .unwrap();
        // The straight run, and time to stop and turn round twice for each row of the field.
        let stop =
            (craft.top_speed / craft.push).min((12.0 / craft.push).sqrt()) + craft.turn_time(PI);
        let patience = 70.0 / craft.top_speed + 10.0 * stop;
        while solo.body().arrived_at().is_none() && solo.simulation.time() < 2.0 * patience {
            solo.step_within(&ship);
            assert_eq!(solo.body().last_contact(), None, "{drive}, order {order}, {craft:?}");
        }
        solo.simulation.time() / patience
    });
}

#[test]
fn a_clear_way_is_flown_as_without_avoidance() {
    for &drive in Drive::ALL {
        let (mut careful, mut careless) = (pilot(&usual(), drive).0, usual().at_rest(drive));
        careful.simulation.set_attractors([rock(Vector::new(10.0, 40.0), 2.0)]);
        for solo in [&mut careful, &mut careless] {
            solo.order(Intent::Goto([20.0, -3.0]));
        }
        assert_eq!(careful.fly(8.0), careless.fly(8.0), "{drive}");
    }
}

#[test]
fn a_ship_that_is_shut_in_or_pushed_at_a_wall_stops_and_says_so() {
    let pen = [[-9.0, -9.0], [9.0, -9.0], [9.0, 9.0], [-9.0, 9.0], [-9.0, -9.0]];
    for &drive in Drive::ALL {
        for order in [Intent::Goto([30.0, 1.0]), Intent::Stick([1.0, 0.0])] {
            let (mut solo, _) = pilot(&usual(), drive);
            solo.simulation.set_walls(Wall::chain(pen).unwrap());
            solo.order(order);
            solo.fly(15.0);
            assert_eq!(solo.body().last_contact(), None, "{drive}, {order:?}");
            assert_eq!(solo.warning_codes(), ["blocked"], "{drive}, {order:?}");

            solo.simulation.set_walls([]);
            assert!(solo.after(10.0).position()[0] > 20.0 && solo.warning_codes().is_empty());
        }
    }
}

#[test]
fn it_dodges_what_would_have_hit_it() {
    for (&drive, bearing) in
        Drive::ALL.iter().flat_map(|drive| [0.0, 0.8, 1.6, -2.2].map(|at| (drive, at)))
    {
        let hits = [true, false].map(|avoids| {
            let (mut solo, ship) = pilot(&usual(), drive);
            solo.simulation
                .set_ship(solo.id, if avoids { ship } else { usual().ship(drive) })
                .unwrap();
            // From rest at 10 m/s², the ship is at 8 m/s and 28.8 m after 4 s.
            let start = State::at(Vector::new(28.8, 0.0) + polar(16.0, bearing))
                .with_velocity(polar(-4.0, bearing));
            solo.simulation
                .add(Body::default().with_solid(Solid::disc(1.5).unwrap()), start)
                .unwrap();
            solo.order(Intent::Goto([60.0, 0.0]));
            solo.fly(25.0);
            assert!(solo.body().arrived_at().is_some());
            solo.body().hits()
        });
        assert!(hits[0] == 0 && hits[1] > 0, "{drive} from {bearing}: {hits:?}");
    }
}

#[test]
fn two_hundred_solid_ships_cross_a_field_of_rocks() {
    let mut field = Simulation::new(space(Rapier, 60.0));
    let place = |index: u32| {
        let wobble = f64::from(index * index % 7) - 3.0;
        Vector::new(
            30.0 + 12.0 * f64::from(index % 5) + wobble,
            10.0 * f64::from(index / 5) - wobble,
        )
    };
    field
        .set_attractors((0..100).map(|index| rock(place(index), 1.0 + f64::from(index % 3) / 2.0)));
    let ship = Ship::default().with_avoidance(RADIUS).unwrap();
    let body = Body::default().with_solid(Solid::disc(RADIUS).unwrap());
    let ships: Vec<BodyId> = (0..200)
        .map(|index| {
            let [x, y] = [4.0 * f64::from(index % 4), 4.0 * f64::from(index / 4)];
            let id = field.add_ship(body, State::at([x, y]), ship).unwrap();
            field.set_intent(id, Intent::Goto([100.0 + x, y])).unwrap();
            id
        })
        .collect();
    while ships.iter().any(|&id| field.body(id).unwrap().arrived_at().is_none()) {
        field.step().unwrap();
        assert!(field.time() < 60.0);
        assert!(field.hits().iter().all(|hit| matches!(hit.contact.with, Touched::Body(..))));
    }
    let bumped = ships.iter().filter(|&&id| field.body(id).unwrap().hits() > 0).count();
    assert_eq!(bumped, 0);
}

#[test]
fn a_game_names_colliders_and_describes_discs() {
    for is_named in [true, false] {
        let (mut world, mut bridge) = (PhysicsWorld::new(), Bridge::corrected());
        world.gravity *= 0.0;
        let (scout, hull) = world.insert(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.5));
        let zone = ColliderBuilder::ball(3.0).translation([15.0, 0.0].into()).sensor(true);
        let zone = world.insert_collider(zone, None);
        if is_named {
            [zone, hull].into_iter().for_each(|collider| bridge.avoid_collider(collider));
        } else {
            bridge.set_obstacles([Obstacle::disc([15.0, 0.0], 3.0).unwrap()].into_iter().collect());
        }
        let mut nearest_on_the_way_to = |bridge: &mut Bridge, goal| {
            let ship = Ship::default().with_avoidance(0.5).unwrap();
            bridge.steer(&world, scout, ship, Intent::Goto(goal)).unwrap();
            let distances = (0..600).map(|_| {
                bridge.step(&mut world).unwrap();
                world.bodies[scout].translation().distance([15.0, 0.0].into())
            });
            let nearest = distances.fold(f32::MAX, f32::min);
            assert!(bridge.has_arrived(scout));
            nearest
        };
        assert!(nearest_on_the_way_to(&mut bridge, [30.0, 0.0]) > 3.5);
        bridge.ignore_collider(zone);
        bridge.set_obstacles(Obstacles::default());
        assert!(nearest_on_the_way_to(&mut bridge, [0.0, 0.0]) < 0.2);
    }
}
