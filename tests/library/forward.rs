//! The `forward` drive in a current or in gravity: quick, within its top speed, and then at rest.

use std::f64::consts::PI;

use crate::arrival::{Trip, chatter, trips};
use crate::support::*;
use dragline::{Integrator::*, *};
use proptest::prelude::*;

/// The boat of the built-in scene, per kilogram.
fn boat(integrator: Integrator, distance: f64, bearing: f64) -> Trip {
    Trip {
        integrator,
        tick_rate: 60.0,
        mass: 40.0,
        push: 4.0,
        top_speed: 6.0,
        drag_share: 3.0 * 36.0 / 160.0,
        angular: 3.0,
        turn_rate: 70f64.to_radians(),
        distance,
        bearing,
    }
}

prop_compose! {
    /// From 5 to 30 m, with the thrust to hold top speed against drag.
    fn short_trips()(trip in trips(), distance in 5.0..30.0) -> Trip {
        Trip { distance, drag_share: trip.drag_share.min(1.0), ..trip }
    }
}

/// Turning toward the point, running there, turning round and stopping, in still water.
fn plain_time(trip: &Trip, heading: f64) -> f64 {
    let first_turn = (trip.bearing - heading + PI).rem_euclid(2.0 * PI) - PI;
    trip.turn_time(first_turn) + trip.least_time() + trip.turn_time(PI)
}

/// The ship at rest, with a keel of `keel` times the hull's drag.
fn launch(trip: Trip, world: World, keel: f64, heading: f64) -> Solo {
    let (k, ship) = (trip.c() * trip.mass, trip.ship(Drive::Forward));
    let drag = Drag::quadratic(k).unwrap().with_side_drag(keel * k).unwrap();
    let hull = ball(trip.mass, 0.0).with_inertia(trip.mass).unwrap().with_drag(drag);
    let start = State::default().with_heading(heading);
    Solo::ship(world, hull, start, ship, Intent::Goto(trip.point()))
}

/// Flies the trip, and checks every promise.
fn check(trip: Trip, world: World, keel: f64, heading: f64) -> Solo {
    let mut solo = launch(trip, world, keel, heading);
    let plain = plain_time(&trip, heading);
    let fastest = solo.fly(4.0 * plain).iter().map(State::speed).fold(0.0, f64::max);
    let time = solo.body().arrived_at().unwrap_or(f64::INFINITY);
    let ratio = (time - 6.0 / trip.tick_rate) / plain;
    println!(
        "goto, forward in weather: {ratio:.3}, at {:.3} of top speed",
        fastest / trip.top_speed
    );
    assert!(time <= 2.0 * plain + 6.0 / trip.tick_rate, "{time} s against {plain}");
    assert!(fastest <= 1.1 * trip.top_speed, "{fastest} m/s");
    solo
}

/// The most hull drag that a keel can add to, and still not be stiff.
fn with_room_for(keel: f64, trip: Trip, drag_share: f64) -> Trip {
    let stiffest = 0.2 * trip.top_speed * trip.tick_rate / trip.push / keel;
    Trip { drag_share: drag_share.min(stiffest), ..trip }
}

/// A ship that starts nose down falls until it has turned, whatever its autopilot does. One that
/// would pass top speed by then starts upright.
fn fair_heading(trip: &Trip, gravity: f64, heading: f64) -> f64 {
    if gravity * trip.turn_time(PI) < trip.top_speed { heading } else { PI / 2.0 }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_built_in_boat_is_quick_in_any_current(
        integrator in prop_oneof![Just(Rapier), any_integrator()], distance in 5.0..30.0,
        current in prop_oneof![Just(0.0), Just(0.3), Just(1.5), 0.0..2.5],
        bearing in -PI..PI, heading in -PI..PI,
    ) {
        let trip = boat(integrator, distance, bearing);
        check(trip, trip.world().with_wind([current, 0.0])?, 20.0, heading);
    }

    #[test]
    fn any_boat_is_quick_in_any_current(
        trip in short_trips(), drag_share in magnitudes(0.2, 1.0), keel in magnitudes(2.0, 40.0),
        current in 0.0..0.5, heading in -PI..PI,
    ) {
        let trip = with_room_for(keel, trip, drag_share);
        check(trip, trip.world().with_wind([current * trip.top_speed, 0.0])?, keel, heading);
    }

    #[test]
    fn a_rocket_is_quick_in_gravity_and_wind_and_then_holds_still(
        trip in short_trips(), weight in prop_oneof![magnitudes(0.003, 0.7), 0.1..0.7],
        wind in [-0.2..0.2, -0.2..0.2], down in -PI..PI, heading in -PI..PI,
    ) {
        let gravity = weight * trip.push;
        let world = trip.world().with_gravity([gravity * down.cos(), gravity * down.sin()])?;
        let world = world.with_wind(wind.map(|share| share * trip.top_speed))?;
        let heading = fair_heading(&trip, gravity, heading) + down + PI / 2.0;
        let chatter = chatter(&mut check(trip, world, 0.0, heading), &trip.ship(Drive::Forward));
        prop_assert!(chatter < 1e-2, "{chatter}");
    }

    #[test]
    fn so_is_one_with_fins_unless_the_wind_blows_upward(
        trip in short_trips(), drag_share in magnitudes(0.02, 1.0), keel in magnitudes(2.0, 40.0),
        weight in magnitudes(0.003, 0.7), wind in [-0.2..0.2, -0.2..0.0], heading in -PI..PI,
    ) {
        let (trip, gravity) = (with_room_for(keel, trip, drag_share), weight * trip.push);
        let world = trip.world().with_gravity([0.0, -gravity])?;
        let world = world.with_wind(wind.map(|share| share * trip.top_speed))?;
        check(trip, world, keel, fair_heading(&trip, gravity, heading));
    }
}

/// A ship that the wind can carry is as quick as in any weather. One that is just too heavy for that
/// is tossed up in each turn, by less than 20 m in all, and comes down only as fast as it sinks.
#[test]
fn a_rocket_with_fins_settles_in_an_updraught_that_all_but_carries_it() {
    for share in [0.8, 0.95, 1.05, 1.2, 1.5] {
        let trip = Trip { drag_share: 0.2, ..boat(Rapier, 12.0, 0.7) };
        let world = trip.world().with_gravity([0.0, -share * trip.c() * 4.0]).unwrap();
        let mut solo = launch(trip, world.with_wind([0.2, 2.0]).unwrap(), 20.0, 0.0);
        // Its terminal airspeed is 2·√share m/s, in an updraught of 2 m/s.
        let sinking = if share > 1.0 { 20.0 / (2.0 * f64::sqrt(share) - 2.0) } else { 0.0 };
        solo.fly(plain_time(&trip, 0.0) + sinking);
        assert!(solo.body().arrived_at().is_some(), "{share}");
    }
}

#[test]
fn a_boat_in_pixels_far_from_the_origin_takes_as_long_as_one_in_metres() {
    let time = |scale: f64, origin: f64| {
        let trip = boat(Rapier, 14.0 * scale, 1.0);
        let trip = Trip { push: trip.push * scale, top_speed: trip.top_speed * scale, ..trip };
        let k = trip.c() * trip.mass;
        let drag = Drag::quadratic(k).unwrap().with_side_drag(20.0 * k).unwrap();
        let hull = ball(40.0, 0.0).with_inertia(40.0).unwrap().with_drag(drag);
        let ship = trip.ship(Drive::Forward).with_tolerance(0.1 * scale).unwrap();
        let river = trip.world().with_wind([0.3 * scale, 0.0]).unwrap();
        let goal = Intent::Goto(trip.point().map(|x| x + origin));
        let mut solo = Solo::ship(river, hull, State::at([origin; 2]), ship, goal);
        solo.fly(40.0);
        solo.body().arrived_at().unwrap()
    };
    assert_near(time(20.0, 4000.0), time(1.0, 0.0), 0.5);
}
