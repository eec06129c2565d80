//! Passing waypoints in turn.

use super::*;

/// What a flight along a route came to.
struct Flown {
    time: f64,
    /// The speed at which each waypoint was passed.
    speeds: Vec<f64>,
}

/// Flies until the ship has stopped or passed `count` waypoints, checking each pass for itself.
fn fly_route(solo: &mut Solo, ship: &Ship, route: &Route, count: usize, seconds: f64) -> Flown {
    let points: Vec<Vector> = route.waypoints().iter().map(|&point| point.into()).collect();
    let mut flown = Flown { time: f64::INFINITY, speeds: Vec::new() };
    solo.simulation.set_route(solo.id, route).unwrap();
    while solo.simulation.time() < seconds {
        let (before, after) = (position(&solo.body().state()), solo.step_within(ship));
        let now = position(&after);
        while solo
            .body()
            .next_waypoint()
            .is_some_and(|next| next != flown.speeds.len() % points.len())
        {
            let point = points[flown.speeds.len() % points.len()];
            let miss = closest_approach([(before - point).into(), (now - point).into()]);
            assert!(miss <= route.pass_radius() * (1.0 + 1e-9), "passed {miss} m off");
            flown.speeds.push(after.speed());
        }
        if solo.body().arrived_at().is_some() || flown.speeds.len() >= count {
            flown.time = solo.simulation.time();
            break;
        }
    }
    flown
}

fn stopping_at_each(solo: &mut Solo, points: &[Vector]) -> f64 {
    for &point in points {
        solo.order(Intent::Goto(point.into()));
        while solo.body().arrived_at().is_none() {
            assert!(solo.simulation.time() < 3000.0);
            solo.step();
        }
    }
    solo.simulation.time()
}

fn drives() -> impl Strategy<Value = Drive> {
    prop_oneof![Just(Drive::Forward), prop::sample::select(Drive::ALL)]
}

/// Two to five legs of 2 to 50 m, at any angles.
fn zigzags() -> impl Strategy<Value = Vec<Vector>> {
    let turns = prop_oneof![bearings(), -0.7..0.7];
    prop::collection::vec((magnitudes(2.0, 50.0), turns), 2..6).prop_map(|legs| {
        let (mut point, mut course) = (Vector::zeros(), 0.0);
        let walk = |(length, turn)| {
            course += turn;
            point += polar(length, course);
            point
        };
        legs.into_iter().map(walk).collect()
    })
}

#[test]
fn waypoints_along_a_line_cost_no_more_than_one_straight_run() {
    let shares = prop::collection::vec(0.0..1.0, 1..40);
    let all = cases(100, (crafts(), drives(), 20.0..150.0, bearings(), shares));
    assert_ratios(
        "route, along a line",
        1.05,
        &all,
        |(craft, drive, distance, bearing, shares)| {
            let mut shares: Vec<f64> = shares.iter().copied().chain([1.0]).collect();
            shares.sort_by(f64::total_cmp);
            let points: Vec<_> =
                shares.iter().map(|share| polar(share * distance, *bearing)).collect();
            let run = stopping_at_each(&mut craft.at_rest(*drive), &points[points.len() - 1..]);
            let (route, ship) = (Route::new(points, 0.5).unwrap(), craft.ship(*drive));
            let flown = fly_route(&mut craft.at_rest(*drive), &ship, &route, usize::MAX, 2.0 * run);
            (flown.time - craft.six_ticks()) / run
        },
    );
}

type Zigzag = (Craft, Vec<Vector>, f64);

fn routes(count: u32) -> Vec<Zigzag> {
    cases(count, (crafts(), zigzags(), magnitudes(0.25, 2.0)))
}

/// The route's time over that of stopping at each waypoint.
fn against_stopping(
    (craft, points, radius): &Zigzag,
    drive: Drive,
    launch: impl Fn(&Craft) -> Solo,
) -> f64 {
    let stopping = stopping_at_each(&mut launch(craft), points);
    let (route, ship) = (Route::new(points.clone(), *radius).unwrap(), craft.ship(drive));
    let flown = fly_route(&mut launch(craft), &ship, &route, usize::MAX, 3.0 * stopping);
    (flown.time - craft.six_ticks()) / stopping
}

fn in_weather(craft: &Craft, drive: Drive, weight: f64, keel: f64) -> Solo {
    let world = craft.world().with_gravity([0.0, -weight * craft.push]).unwrap();
    let body = craft.body(0.4);
    let stiffest = 0.2 * craft.mass * craft.tick_rate / craft.top_speed;
    let drag = body.drag().with_side_drag((keel * body.drag().k()).min(stiffest)).unwrap();
    let world = world.with_wind([0.1 * craft.top_speed, 0.0]).unwrap();
    let start = State::default().with_heading(PI / 2.0);
    Solo::ship(world, body.with_drag(drag), start, craft.ship(drive), Intent::default())
}

#[test]
fn no_drive_is_slower_than_stopping_at_each_waypoint() {
    for (&drive, count) in Drive::ALL.iter().zip([150, 40, 40, 150]) {
        assert_ratios(&format!("route, {drive}"), 1.0, &routes(count), |route| {
            against_stopping(route, drive, |craft| craft.at_rest(drive))
        });
    }
    assert_ratios("route, steer in weather", 1.0, &routes(60), |route| {
        against_stopping(route, Drive::Steer, |craft| in_weather(craft, Drive::Steer, 0.3, 0.0))
    });
}

/// Their paths bend in every turn of the nose, so a corner can cost more than a stop.
#[test]
fn a_lander_and_a_boat_are_little_slower_than_stopping_at_each_waypoint() {
    for (name, weight, keel) in [("lander", 0.3, 0.0), ("boat", 0.0, 15.0)] {
        let launch = |craft: &Craft| in_weather(craft, Drive::Forward, weight, keel);
        assert_ratios(&format!("route, {name}"), 1.1, &routes(100), |route| {
            against_stopping(route, Drive::Forward, launch)
        });
    }
}

fn default_ship(integrator: Integrator, drive: Drive) -> (Solo, Ship) {
    let (world, ship) = (space(integrator, 60.0), Ship::default().with_drive(drive));
    (Solo::ship(world, Body::default(), State::default(), ship, Intent::default()), ship)
}

#[test]
fn a_corner_is_taken_at_near_the_speed_that_its_radius_allows() {
    for (drive, integrator) in
        [(Drive::Steer, Rapier), (Drive::Steer, Rk4), (Drive::Forward, Rapier)]
    {
        for degrees in [5.0, 20.0, 45.0, 90.0, 135.0] {
            let half = f64::to_radians(degrees / 2.0);
            let points = [Vector::new(40.0, 0.0), Vector::new(40.0, 0.0) + polar(40.0, 2.0 * half)];
            let (mut solo, ship) = default_ship(integrator, drive);
            let flown = fly_route(&mut solo, &ship, &Route::new(points, 0.5).unwrap(), 9, 30.0);
            // A parabola at 10 m/s² that passes 0.5 m inside the corner, at its slowest point.
            let allowed = (f64::sqrt(2.0 * 10.0 * 0.5) / half.sin()).min(8.0) * half.cos();
            assert!(flown.speeds[0] > 0.5 * allowed, "{drive}, {degrees}°: {:?}", flown.speeds);
        }
    }
}

#[test]
fn a_dense_curve_is_flown_at_near_the_speed_that_its_bend_allows() {
    let (mut solo, ship) = default_ship(Rapier, Drive::Steer);
    let circle = (0..200).map(|step| polar(4.0, f64::from(step) * PI / 100.0));
    let route = Route::new(circle, 0.3).unwrap().with_repeat(true);
    let flown = fly_route(&mut solo, &ship, &route, 600, 30.0);
    let mean = flown.speeds[200..].iter().sum::<f64>() / 400.0;
    // v² = a·r
    assert!(mean > 0.8 * f64::sqrt(10.0 * 4.0), "{mean}");
}

#[test]
fn a_patrol_repeats_and_loses_nothing_when_it_is_given_again() {
    for &drive in Drive::ALL {
        let square = [[0.0, 0.0], [20.0, 0.0], [20.0, 20.0], [0.0, 20.0], [0.0, 0.0]];
        let route = Route::new(square, 0.5).unwrap().with_repeat(true);
        let (mut once, ship) = default_ship(Rapier, drive);
        assert!(fly_route(&mut once, &ship, &route, 15, 90.0).time < 90.0, "{drive}");
        assert_eq!(once.body().arrived_at(), None);

        let (mut always, _) = default_ship(Rapier, drive);
        while always.simulation.tick() < once.simulation.tick() {
            always.simulation.set_route(always.id, &route).unwrap();
            always.step();
        }
        assert_eq!(always.body().state(), once.body().state());
    }
}

#[test]
fn odd_routes_are_flown_or_refused() {
    let there_and_back = vec![[10.0, 0.0], [5.0, 0.0], [20.0, 0.0], [0.0, 0.0]];
    let repeated = vec![[6.0, 2.0], [6.0, 2.0], [6.1, 2.0], [0.0, 9.0], [0.0, 9.0]];
    for points in [there_and_back, repeated, vec![[0.0, 0.0]], vec![[3.0, 3.0]; 3]] {
        for &drive in Drive::ALL {
            let (mut solo, ship) = default_ship(Rapier, drive);
            let route = Route::new(points.clone(), 0.5).unwrap();
            assert!(
                fly_route(&mut solo, &ship, &route, 99, 40.0).time < 40.0,
                "{drive}, {points:?}"
            );
            assert!(ship.has_arrived(&solo.body().state(), Intent::Goto(points[points.len() - 1])));
            assert_eq!(solo.body().next_waypoint(), None);
            solo.simulation.set_route(solo.id, &route.with_repeat(true)).unwrap();
            assert!(solo.after(10.0).speed() <= 8.001);
        }
    }
    assert!(Route::new(Vec::<[f64; 2]>::new(), 0.5).is_err());
    assert!(Route::new([[f64::NAN, 0.0]], 0.5).is_err() && Route::new([[1.0, 0.0]], 0.0).is_err());
}
