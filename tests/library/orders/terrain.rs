//! Planets, terrain in many pieces, mazes, and what a ship says when it gets nowhere.

use super::avoid::{pilot, usual};
use super::campaign::terrain::maze;
use super::*;
use crate::forecast::levels::Dice;

/// When the ship arrives, which must be within `seconds`, with no touch and no warning.
#[track_caller]
fn arrive(solo: &mut Solo, seconds: f64) -> f64 {
    while solo.body().arrived_at().is_none() {
        let (state, time) = (solo.step(), solo.simulation.time());
        assert!(time < seconds && solo.body().last_contact().is_none(), "{state:?} at {time} s");
        assert_eq!(solo.warning_codes(), [""; 0], "{state:?} at {time} s");
    }
    solo.simulation.time()
}

#[test]
fn a_ship_brakes_for_the_pull_along_its_way_down_to_a_planet() {
    for (&drive, avoids) in Drive::ALL.iter().flat_map(|drive| [(drive, false), (drive, true)]) {
        // The thrust is 1.8 times the weight at the goal, and 96 times that at the start.
        let craft = Craft { push: 15.0, top_speed: 30.0, ..usual() };
        let (mut solo, ship) = pilot(&craft, drive);
        solo.simulation.set_ship(solo.id, if avoids { ship } else { craft.ship(drive) }).unwrap();
        let planet = Attractor::new([80.0, 0.0], 1000.0).unwrap().with_radius(10.0).unwrap();
        solo.simulation.set_attractors([planet]);
        solo.order(Intent::Goto([69.0, 0.0]));
        arrive(&mut solo, 15.0);
        // It takes off again, for a point on the far side.
        if avoids {
            solo.order(Intent::Goto([120.0, 2.0]));
            arrive(&mut solo, 45.0);
        }
    }
}

#[test]
fn a_hill_takes_as_long_to_cross_in_many_pieces_as_in_few() {
    let corners =
        [[-60.0, -3.0], [9.0, -3.0], [24.0, 48.0], [39.0, -3.0], [99.0, -3.0]].map(Vector::from);
    for &drive in Drive::ALL {
        let [few, many] = [1, 250].map(|pieces| {
            let (mut solo, _) = pilot(&usual(), drive);
            let cut = |ends: &[Vector]| {
                let (from, to) = (ends[0], ends[1]);
                (0..=pieces).map(move |piece| from.lerp(&to, f64::from(piece) / f64::from(pieces)))
            };
            solo.simulation.set_walls(Wall::chain(corners.windows(2).flat_map(cut)).unwrap());
            solo.order(Intent::Goto([44.0, 0.0]));
            arrive(&mut solo, 30.0)
        });
        assert_near(many, few, 0.02 * few);
    }
}

#[test]
fn a_ship_finds_its_way_through_a_maze() {
    for (seed, drive) in
        (0..6).zip([Drive::Steer, Drive::Steer, Drive::Forward].into_iter().cycle())
    {
        let (mut solo, _) = pilot(&usual(), drive);
        let moved = |end: rapier2d::prelude::Vector| [f64::from(end.x) + 25.0, end.y.into()];
        let walls = maze(&mut Dice(seed), 10, 4.0).into_iter();
        solo.simulation
            .set_walls(walls.map(|[from, to]| Wall::new(moved(from), moved(to)).unwrap()));
        solo.order(Intent::Goto([50.0, 0.0]));
        // No way is longer than all 100 cells, at 2 s each or 4 s for a rocket.
        arrive(&mut solo, if drive == Drive::Forward { 400.0 } else { 200.0 });
    }
}

#[test]
fn a_ship_that_is_blocked_goes_on_once_a_crater_opens_a_way() {
    for &drive in Drive::ALL {
        let (mut solo, _) = pilot(&usual(), drive);
        let pen =
            Wall::chain((0..=200).map(|step| polar(12.0, f64::from(step) * PI / 100.0))).unwrap();
        solo.simulation.set_walls(pen.iter().copied());
        solo.order(Intent::Goto([30.0, 0.0]));
        assert!(solo.after(20.0).speed() < 0.1 && solo.warning_codes() == ["blocked"], "{drive}");
        // The gap is 3 m wide, on the far side from the goal.
        solo.simulation.set_walls(pen[..96].iter().chain(&pen[104..]).copied());
        solo.fly(40.0);
        assert!(solo.body().arrived_at().is_some() && solo.body().hits() == 0, "{drive}");
    }
}

#[test]
fn a_patrol_passes_a_taken_waypoint_as_near_as_it_can_and_says_so() {
    for &drive in Drive::ALL {
        let (mut solo, _) = pilot(&usual(), drive);
        let cargo = Body::default().with_solid(Solid::rectangle([4.0, 4.0]).unwrap());
        solo.simulation.add(cargo, State::at([15.0, 0.0])).unwrap();
        let route = Route::new([[15.0, 0.0], [15.0, 15.0], [30.0, 15.0]], 0.5).unwrap();
        solo.simulation.set_route(solo.id, &route).unwrap();
        solo.fly(30.0);
        assert!(solo.body().arrived_at().is_some() && solo.body().hits() == 0, "{drive}");
        let warnings: Vec<_> = solo.simulation.warnings().map(|it| it.1).collect();
        let [Warning::WaypointMissed { index: 0, distance, .. }] = warnings[..] else {
            panic!("{warnings:?}")
        };
        // It touches the crate at 2.5 m.
        assert!((2.5..3.7).contains(&distance), "{drive}: {distance} m");
    }
}

#[test]
fn a_ship_that_does_not_avoid_a_wall_says_that_it_has_stalled() {
    for &drive in Drive::ALL {
        let (mut solo, _) = pilot(&usual(), drive);
        solo.simulation.set_ship(solo.id, usual().ship(drive)).unwrap();
        solo.simulation.set_walls([Wall::new([8.0, -50.0], [8.0, 50.0]).unwrap()]);
        solo.order(Intent::Goto([20.0, 0.0]));
        solo.fly(3.0);
        assert_eq!(solo.warning_codes(), [""; 0], "{drive}");
        solo.fly(17.0);
        assert_eq!(solo.warning_codes(), ["stalled"], "{drive}");
        solo.simulation.set_walls([]);
        solo.fly(2.5);
        assert_eq!(solo.warning_codes(), [""; 0], "{drive}");
    }
}

#[test]
fn an_interceptor_does_not_warn_of_a_wall_that_its_target_will_stop_short_of() {
    let (mut solo, _) = pilot(&usual(), Drive::Steer);
    let room = [[-62.0, -11.0], [28.0, -11.0], [28.0, 79.0], [-62.0, 79.0], [-62.0, -11.0]];
    solo.simulation.set_walls(Wall::chain(room).unwrap());
    let target = solo.simulation.add(Body::default(), State::at([-45.0, 22.0])).unwrap();
    solo.simulation.set_intent(target, Intent::Goto([-53.0, 0.0])).unwrap();
    solo.simulation.intercept(solo.id, target, 1.0).unwrap();
    arrive(&mut solo, 9.0);
}
