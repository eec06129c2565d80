//! Reaching a moving point, and staying with it.

use super::*;

/// The least time to match a point at `distance` that moves away at `speed`, which may be negative,
/// along one line from rest.
fn least_along_a_line(craft: &Craft, distance: f64, speed: f64) -> f64 {
    let (a, top) = (craft.push, craft.top_speed);
    // Mirrored, if need be, so that the ship first accelerates toward the positive side.
    let sign = (distance + speed * speed.abs() / (2.0 * a)).signum();
    let (d, q) = (distance * sign, speed * sign);
    let peak = q + (a * d + q * q / 2.0).sqrt();
    if peak <= top {
        (2.0 * peak - q) / a
    } else {
        (d + (top * top + (top - q).powi(2)) / (2.0 * a)) / (top - q)
    }
}

/// A time that no ship can beat in matching the point `offset` + `velocity`·t, from rest.
///
/// For any multipliers p and m, a flight of T seconds has p·x + m·v at most the greatest value of
/// ∫ p·v dt + m·v(T). Pricing speed above the top by n(t) bounds that by ∫ a·|λ| + top·|n| dt, with
/// λ(t) = m + ∫ (p - n) from t to T. Here n = p during one span, and 0 outside it. T is too short
/// if any such choice falls short of what the target needs.
fn least_in_the_plane(craft: &Craft, offset: Vector, velocity: Vector) -> f64 {
    let (a, top) = (craft.push, craft.top_speed);
    let shortfall = |time: f64, [angle, x, y, span]: [f64; 4]| {
        let (p, m, span) = (polar(1.0, angle), Vector::new(x, y), span.clamp(0.0, time));
        // λ runs along a line; it rests for `span` where it is shortest.
        let ramps = time - span;
        let (along, across) = (m.dot(&p), m.perp(&p).abs().max(1e-9));
        let primitive =
            |s: f64| (s * s.hypot(across) + across * across * (s / across).asinh()) / 2.0;
        let resting = 0f64.clamp(along, along + ramps).hypot(across);
        let most = a * (primitive(along + ramps) - primitive(along) + resting * span) + top * span;
        p.dot(&(offset + velocity * time)) + m.dot(&velocity) - most
    };
    let is_too_short = |time: f64| {
        let end = offset + velocity * time;
        let ramps = time.min(2.0 * top / a);
        let mut best = [end.y.atan2(end.x), 0.0, 0.0, time - ramps];
        [best[1], best[2]] = (-end.normalize() * (ramps / 2.0)).into();
        let (mut value, mut step) = (shortfall(time, best), 0.5);
        while step > 1e-4 && value <= 0.0 {
            let before = value;
            for moved in 1..81 {
                let sizes = [1.0, ramps, ramps, ramps];
                let sign = |axis: usize| f64::from(moved / 3i32.pow(axis as u32) % 3) - 1.0;
                let tried =
                    std::array::from_fn(|axis| best[axis] + sign(axis) * step * sizes[axis]);
                if shortfall(time, tried) > value {
                    (value, best) = (shortfall(time, tried), tried);
                }
            }
            step *= if value > before + 1e-6 * offset.norm() { 1.0 } else { 0.5 };
        }
        value > 0.0
    };
    let along = |angle: f64| {
        least_along_a_line(craft, offset.dot(&polar(1.0, angle)), velocity.dot(&polar(1.0, angle)))
    };
    let mut time = (0..90).map(|step| along(f64::from(step) * PI / 90.0)).fold(0.0, f64::max);
    while is_too_short(time * 1.004) {
        time *= 1.004;
    }
    time
}

fn follower(craft: &Craft, drive: Drive, offset: Vector, velocity: Vector) -> Solo {
    let mut solo = craft.at_rest(drive);
    let leader = solo.add_drifter(offset, velocity);
    solo.simulation.follow(solo.id, leader, [0.0, 0.0]).unwrap();
    solo
}

/// Checks that the ship stays on station for two seconds with a steady force.
fn assert_holds(solo: &mut Solo, ship: &Ship) {
    solo.fly(0.5);
    let (since, mut last) = (solo.body().arrived_at(), Vector::from(solo.body().load().force()));
    for _ in 0..solo.simulation.world().ticks_in(2.0) {
        solo.step_within(ship);
        let force = Vector::from(solo.body().load().force());
        // A few of the position's last bits, mended over a second, are no chatter.
        let last_bit = f64::from(f32::EPSILON) * position(&solo.body().state()).norm();
        let rounding = 8.0 * last_bit * solo.body().body().mass() / solo.simulation.world().dt();
        assert!(
            (force - last).norm() < 0.01 * ship.thrust() + rounding,
            "{last:?}, {force:?} in {:?} {:?}",
            solo.simulation.world(),
            solo.body().state()
        );
        last = force;
    }
    assert!(since.is_some() && solo.body().arrived_at() == since, "{ship:?}");
    assert!(solo.simulation.warnings().all(|(id, _)| id != solo.id));
}

#[test]
fn steer_matches_a_fleeing_target_in_near_the_least_time_and_holds() {
    let all = cases(200, (crafts(), 20.0..150.0, 0.0..0.7, bearings()));
    assert_ratios("follow, fleeing", 1.05, &all, |&(craft, distance, share, bearing)| {
        let (speed, ship) = (share * craft.top_speed, craft.ship(Drive::Steer));
        let least = least_along_a_line(&craft, distance, speed);
        let mut solo =
            follower(&craft, Drive::Steer, polar(distance, bearing), polar(speed, bearing));
        let time = solo.done_within(&ship, 2.0 * least);
        assert!(time > 0.98 * least - craft.six_ticks(), "{time} beats the least, {least}");
        // Further out, f32 moves a position by more than the tolerance in a second.
        if !craft.integrator.is_engine() || position(&solo.body().state()).norm() < 250.0 {
            assert_holds(&mut solo, &ship);
        }
        (time - craft.six_ticks()) / least
    });
}

#[test]
fn steer_matches_a_target_on_any_course_in_near_the_least_time() {
    let all = cases(200, (crafts(), magnitudes(2.0, 150.0), 0.0..0.7, bearings(), bearings()));
    assert_ratios(
        "follow, any course",
        1.05,
        &all,
        |&(craft, distance, share, bearing, course)| {
            let (offset, velocity) =
                (polar(distance, bearing), polar(share * craft.top_speed, course));
            let least = least_in_the_plane(&craft, offset, velocity);
            let mut solo = follower(&craft, Drive::Steer, offset, velocity);
            let time = solo.done_within(&craft.ship(Drive::Steer), 2.0 * least);
            assert!(time > 0.95 * least - craft.six_ticks(), "{time} beats the least, {least}");
            (time - craft.six_ticks()) / least
        },
    );
}

#[test]
fn every_drive_docks_through_drag_wind_and_gravity() {
    let drives = prop::sample::select(Drive::ALL);
    let weather =
        (prop_oneof![Just(0.0), 0.05..0.8], prop_oneof![Just(0.0), 0.05..0.4], bearings());
    let all = cases(80, (crafts(), drives, weather, 0.0..0.5, bearings()));
    assert_ratios("follow, in weather", 1.0, &all, |&(craft, drive, weather, share, course)| {
        let (drag, weight, wind) = weather;
        let world = craft.world().with_gravity([0.0, -weight * craft.push]).unwrap();
        let world = world.with_wind(polar(0.15 * craft.top_speed, wind)).unwrap();
        let (ship, speed) = (craft.ship(drive), share * craft.top_speed);
        // Given once, the point goes on by itself.
        let order = Intent::Follow(Target::new([30.0, 10.0], polar(speed, course)));
        let mut solo = Solo::ship(world, craft.body(drag), State::default(), ship, order);
        let patience = 4.0 * least_along_a_line(&craft, 32.0, speed) + 20.0 * craft.turn_time(PI);
        while solo.body().arrived_at().is_none() && solo.simulation.time() < 2.0 * patience {
            solo.step_within(&ship);
        }
        let point = Vector::new(30.0, 10.0) + polar(speed, course) * solo.simulation.time();
        let is_there = (position(&solo.body().state()) - point).norm() <= 1.001 * ship.tolerance();
        if is_there { solo.simulation.time() / patience } else { f64::INFINITY }
    });
}

/// The ship's greatest distance, after its first `seconds`, from a point that goes round a circle.
fn worst_gap_on_a_circle(solo: &mut Solo, speed: f64, acceleration: f64, seconds: f64) -> f64 {
    let (radius, rate) = (speed * speed / acceleration, acceleration / speed);
    let mut worst: f64 = 0.0;
    while solo.simulation.time() < 2.0 * seconds {
        let angle = rate * solo.simulation.time();
        let point = Vector::new(15.0, 0.0) + polar(radius, angle);
        solo.order(Intent::Follow(Target::new(point, polar(speed, angle + PI / 2.0))));
        if solo.simulation.time() > seconds {
            worst = worst.max((position(&solo.body().state()) - point).norm());
        }
        solo.step();
    }
    worst
}

fn default_ship(integrator: Integrator, drive: Drive) -> Solo {
    let ship = Ship::default().with_drive(drive);
    Solo::ship(space(integrator, 60.0), Body::default(), State::default(), ship, Intent::default())
}

#[test]
fn it_keeps_up_with_a_target_that_turns_within_its_means() {
    for (&drive, integrator) in Drive::ALL.iter().flat_map(|d| [(d, Rapier), (d, Rk4)]) {
        for (speed, acceleration) in [(5.0, 1.0), (6.0, 5.0), (7.0, 8.5)] {
            let mut solo = default_ship(integrator, drive);
            let gap = worst_gap_on_a_circle(&mut solo, speed, acceleration, 30.0);
            let tolerance = Ship::default().with_drive(drive).tolerance();
            assert!(gap <= tolerance, "{drive} on {integrator}: {gap} m at {acceleration} m/s²");
            assert!(solo.warning_codes().is_empty());
        }
    }
}

#[test]
fn a_wingman_stays_with_a_leader_who_is_flown_by_hand() {
    for integrator in [Rapier, Rk4] {
        let mut solo = default_ship(integrator, Drive::Steer);
        let slower = Ship::default().with_thrust(7.0).unwrap().with_max_speed(7.0).unwrap();
        let leader =
            solo.simulation.add_ship(Body::default(), State::at([2.0, 0.0]), slower).unwrap();
        solo.simulation.follow(solo.id, leader, [-2.0, 0.0]).unwrap();
        let up = Keys::default().with_up(true);
        for keys in
            [up, up.with_left(true), up.with_down(true), up.with_right(true), Keys::default()]
        {
            solo.simulation.set_intent(leader, Intent::Keys(keys)).unwrap();
            for _ in 0..90 {
                let gap = position(&solo.step())
                    - position(&solo.simulation.body(leader).unwrap().state());
                assert!((gap - Vector::new(-2.0, 0.0)).norm() <= 0.01, "{gap:?}");
            }
        }
    }
}

#[test]
fn it_warns_of_a_target_beyond_its_means_and_still_gives_chase() {
    for &drive in Drive::ALL {
        let mut solo = default_ship(Rapier, drive);
        solo.order(Intent::Follow(Target::new([0.0, 10.0], [0.0, 9.0])));
        assert_near(solo.after(5.0).velocity()[1], 8.0, 0.1);
        assert_eq!(solo.warning_codes(), ["target-too-fast"], "{drive}");

        let mut solo = default_ship(Rapier, drive);
        let gap = worst_gap_on_a_circle(&mut solo, 6.0, 13.0, 10.0);
        assert!(gap < 15.0, "{drive}: {gap} m");
        assert_eq!(solo.warning_codes(), ["target-too-agile"], "{drive}");
    }
}

#[test]
fn a_goto_that_changes_in_every_tick_makes_steady_progress() {
    for (&drive, ticks) in Drive::ALL.iter().flat_map(|drive| [(drive, 1), (drive, 6)]) {
        for course in [0.0, 1.5, 3.0] {
            let mut solo = default_ship(Rapier, drive);
            let goal = |time: f64| Vector::new(10.0, 10.0) + polar(5.0 * time, course);
            for tick in 0..1200 {
                if tick % ticks == 0 {
                    solo.order(Intent::Goto(goal(solo.simulation.time()).into()));
                }
                let gap = (position(&solo.step()) - goal(solo.simulation.time())).norm();
                // A ship that may have to stop trails by its braking distance, 1.25 m.
                assert!(tick < 720 || gap < 2.0, "{drive}, {ticks}, {course}: {gap} m at {tick}");
            }
        }
    }
}

#[test]
fn a_follower_whose_leader_is_removed_stops_and_says_so() {
    for &drive in Drive::ALL {
        let mut solo = default_ship(Rapier, drive);
        let leader = solo.add_drifter(Vector::new(5.0, 0.0), Vector::new(3.0, 0.0));
        solo.simulation.follow(solo.id, leader, [0.0, 2.0]).unwrap();
        solo.fly(10.0);
        assert_eq!(
            (solo.body().target(), solo.body().arrived_at().is_some()),
            (Some(leader), true)
        );
        solo.simulation.remove(leader).unwrap();
        assert!(solo.after(5.0).speed() < 0.05);
        assert_eq!((solo.body().target(), solo.body().arrived_at()), (None, None));
        assert_eq!(solo.warning_codes(), ["target-lost"]);
        assert_eq!(solo.simulation.follow(solo.id, leader, [0.0; 2]), Err(Error::NoSuchBody));
        assert_eq!(solo.simulation.follow(solo.id, solo.id, [0.0; 2]), Err(Error::OwnTarget));
        solo.order(Intent::default());
        assert!(solo.warning_codes().is_empty());
    }
}
