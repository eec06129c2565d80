//! Which shot aim gives: its arc, its speed, and what counts as a hit.

use std::f64::consts::PI;

use crate::support::*;
use dragline::{Integrator::*, Trajectory::*, *};
use proptest::prelude::*;

/// No drag, and ticks so short that the lines between them sag by under a micrometre.
fn textbook() -> Predictor {
    Predictor::new(&earth(Rk4, 2000.0), &ball(1.0, 0.0))
}

fn from_origin(speed: f64, target: [f64; 2]) -> Aim {
    Aim::new(State::default(), speed, target).unwrap()
}

/// The miss when a simulation flies `shot` from `muzzle` at a target at rest.
fn flown_miss(world: World, body: Body, muzzle: [f64; 2], shot: &Solution, at: [f64; 2]) -> f64 {
    let launch = State::at(muzzle).with_velocity(shot.velocity);
    let path = Solo::new(world, body, launch).fly(shot.time + 0.1);
    let seen = |state: State| [0, 1].map(|axis| state.position()[axis] - at[axis]);
    closest_approach([launch].into_iter().chain(path).map(seen))
}

#[test]
fn a_lob_that_outlasts_the_duration_gives_the_flat_shot_and_says_so() {
    let predictor = Predictor::new(&World::default(), &ball(1.0, 0.0));
    let aim = from_origin(50.0, [40.0, 0.0]).with_trajectory(High);
    let flat = predictor.aim(&aim).unwrap();
    assert_eq!((flat.hits, flat.arc), (true, Low));
    assert_eq!(predictor.aim_all(&aim).unwrap(), [flat]);

    let longer = aim.with_duration(11.0).unwrap();
    let lob = predictor.aim(&longer).unwrap();
    assert_eq!((lob.hits, lob.arc, lob.speed), (true, High, 50.0));
    assert_near(lob.time, 10.16, 0.01);
    let arcs: Vec<_> = predictor.aim_all(&longer).unwrap().iter().map(|hit| hit.arc).collect();
    assert_eq!(arcs, [Low, High]);
}

#[test]
fn a_shot_that_closes_slowly_is_one_hit() {
    for integrator in [RapierCorrected, Rapier, Rk4] {
        let predictor = Predictor::new(&space(integrator, 60.0), &ball(1.0, 0.0));
        for (speed, lead) in [(100.0, 0.01), (30.0, 0.003), (300.0, 0.1), (50.0, 1.0)] {
            for across in [0.0, 0.3, 1.0] {
                let aim = from_origin(speed, [5.0 * lead, across * lead]);
                let aim = aim.with_target_velocity([speed - lead, 0.0]).unwrap();
                let hits = predictor.aim_all(&aim).unwrap();
                assert_eq!(hits.len(), 1, "{integrator}, {speed} m/s, {across}: {hits:?}");
                assert_eq!(predictor.aim(&aim.with_trajectory(High)).unwrap().arc, Low);
            }
        }
    }
}

#[test]
fn far_from_the_origin_a_gap_between_paths_is_a_hit_with_a_caveat_unless_a_radius_forbids_it() {
    let (world, body, muzzle, target) =
        (space(Rapier, 60.0), ball(1.0, 0.0), [2500.0, 2500.0], [2320.0, 2100.0]);
    let (predictor, aim) =
        (Predictor::new(&world, &body), Aim::new(State::at(muzzle), 300.0, target).unwrap());
    let shot = predictor.aim(&aim).unwrap();
    assert!(shot.hits && shot.miss > 1e-3 && shot.caveats == [Caveat::Coarse], "{shot:?}");
    assert_near(flown_miss(world, body, muzzle, &shot, target), shot.miss, 1e-9);

    let strict = predictor.aim(&aim.with_hit_radius(1e-3).unwrap()).unwrap();
    assert!(!strict.hits && strict.caveats == [Caveat::Coarse], "{strict:?}");
    let roomy = predictor.aim(&aim.with_hit_radius(0.5).unwrap()).unwrap();
    assert!(roomy.hits && roomy.caveats.is_empty(), "{roomy:?}");
}

#[test]
fn with_y_down_in_pixels_the_shots_are_those_with_y_up_in_metres() {
    let hits = |unit: f64, up: f64, target: [f64; 2], sinking: f64| {
        let place = |[x, y]: [f64; 2]| [unit * x, unit * (up * y + 9.0)];
        let world = World::default().with_gravity([0.0, -G * up * unit]).unwrap();
        let predictor = Predictor::new(&world, &ball(1.0, 0.006 / unit));
        let aim = Aim::new(State::at(place([0.0, 0.0])), 40.0 * unit, place(target)).unwrap();
        let aim = aim.with_target_velocity([0.0, -sinking * up * unit]).unwrap();
        predictor.with_ground(9.0 * unit).unwrap().aim_all(&aim).unwrap()
    };
    for (target, sinking, count) in [
        ([50.0, 0.0], 0.0, 2),
        ([50.0, 9.0], 0.0, 2),
        ([50.0, -7.0], 0.0, 2),
        ([50.0, 6.0], 2.0, 1),
    ] {
        let (metres, pixels) = (hits(1.0, 1.0, target, sinking), hits(50.0, -1.0, target, sinking));
        assert_eq!([metres.len(), pixels.len()], [count; 2], "{target:?}");
        for (one, other) in metres.iter().zip(&pixels) {
            assert_near(one.angle, -other.angle, 1e-4);
            assert_eq!(one.arc, other.arc);
        }
    }
}

#[test]
fn the_hit_radius_decides_what_hits_and_aim_still_goes_for_the_centre() {
    let predictor = textbook().with_ground(0.0).unwrap();
    let shot = |x: f64, radius: f64| {
        predictor.aim(&from_origin(20.0, [x, 0.0]).with_hit_radius(radius).unwrap()).unwrap()
    };
    let range = 400.0 / G;
    for (radius, hits) in [(0.51, true), (0.49, false)] {
        let beyond = shot(range + 0.5, radius);
        assert_eq!(beyond.hits, hits);
        assert_near(beyond.miss, 0.5, 1e-4);
    }
    assert!(shot(30.0, 2.0).miss < 1e-6);
    assert!(shot(30.0, 1e-10).hits && shot(30.0, 1e-10).miss <= 1e-10);
    assert!(!shot(range + 5e-4, 1e-4).hits);
    assert!(from_origin(1.0, [1.0, 0.0]).with_hit_radius(0.0).is_err());
}

#[test]
fn at_a_fixed_angle_the_speed_is_the_textbooks() {
    for (degrees, x, y, arc) in [
        (30.0, 50.0, 8.0, Low),
        (70.0, 50.0, 8.0, High),
        (135.0, -3.0, -20.0, High),
        (-10.0, 40.0, -30.0, Low),
        (1.0, 900.0, 0.0, Low),
    ] {
        let angle = f64::to_radians(degrees);
        let shot = textbook().aim(&from_origin(1.0, [x, y]).with_angle(angle).unwrap()).unwrap();
        let speed = (G * x * x / (2.0 * (x * angle.tan() - y))).sqrt() / angle.cos().abs();
        assert_eq!((shot.hits, shot.angle, shot.arc), (true, angle, arc), "{degrees}°");
        assert_near(shot.speed / speed, 1.0, 1e-7);
    }
    let under = textbook().aim(&from_origin(1.0, [10.0, 20.0]).with_angle(PI / 4.0).unwrap());
    let under = under.unwrap();
    assert!(!under.hits);
    assert_near(under.miss, 10.0 / 2f64.sqrt(), 1e-3);
}

#[test]
fn a_barrel_that_hits_at_every_speed_gives_the_guns_own_or_the_least() {
    let up = from_origin(30.0, [0.0, 20.0]).with_angle(PI / 2.0).unwrap();
    assert_eq!(textbook().aim(&up).unwrap().speed, 30.0);
    let least = textbook().aim(&up.with_least_speed()).unwrap();
    assert!(least.hits);
    assert_near(least.speed, (2.0 * G * 20.0).sqrt(), 1e-5);

    let coasting = Predictor::new(&space(Rapier, 60.0), &ball(1.0, 0.0));
    let along = from_origin(1.0, [40.0, 30.0]).with_angle(0.75f64.atan()).unwrap();
    let slowest = coasting.aim(&along).unwrap();
    assert!(slowest.hits);
    assert_near(slowest.speed, 5.0, 0.2);
}

#[test]
fn the_least_speed_is_the_textbooks() {
    for [x, y] in [[50.0, 8.0], [-30.0, 0.0], [12.0, -40.0], [0.0, 20.0], [0.3, 0.1]] {
        let shot = textbook().aim(&from_origin(1.0, [x, y]).with_least_speed()).unwrap();
        assert!(shot.hits && shot.miss < 1e-6, "{shot:?}");
        assert_near(shot.speed, (G * (y + length([x, y]))).sqrt(), 1e-5);
        // The barrel halves the angle between the target and straight up.
        let bearing = x.atan2(y);
        assert_near(shot.angle, PI / 2.0 - bearing / 2.0, 2e-3);
    }
    let dropped = textbook().aim(&from_origin(1.0, [0.0, -5.0]).with_least_speed()).unwrap();
    assert_eq!((dropped.hits, dropped.speed), (true, 0.0));
    // With nothing to climb, only the duration sets a least speed.
    let coasting = Predictor::new(&space(Rk4, 60.0), &ball(1.0, 0.0));
    let shot = coasting.aim(&from_origin(1.0, [40.0, 30.0]).with_least_speed()).unwrap();
    assert_near(shot.speed, 5.0, 1e-5);
}

#[test]
fn a_range_of_speeds_gives_the_guns_own_or_else_the_slowest_that_hits() {
    let least = (G * 50.0).sqrt();
    let shot = |own: f64, speeds| {
        textbook().aim(&from_origin(own, [50.0, 0.0]).with_speed_range(speeds).unwrap()).unwrap()
    };
    assert_eq!(shot(30.0, 10.0..=40.0).speed, 30.0);
    assert_eq!(shot(90.0, 10.0..=40.0).speed, 40.0);
    assert_near(shot(15.0, 10.0..=40.0).speed, least, 1e-5);
    let short = shot(15.0, 10.0..=20.0);
    assert_eq!((short.hits, short.speed), (false, 20.0));

    let aim = from_origin(30.0, [50.0, 0.0]).with_speed_range(25.0..=40.0).unwrap();
    assert_eq!(textbook().aim(&aim.with_least_speed()).unwrap().speed, 25.0);
    let too_fast = textbook().aim(&aim.with_angle(PI / 4.0).unwrap()).unwrap();
    assert!(!too_fast.hits);
    assert_near(too_fast.speed, 25.0, 1e-6);
    assert!(aim.with_speed_range(5.0..=4.0).is_err() && aim.with_speed_range(-1.0..=4.0).is_err());
}

#[test]
fn a_long_duration_changes_no_answer() {
    for integrator in [Rapier, RapierCorrected, ExplicitEuler] {
        let predictor = Predictor::new(&earth(integrator, 60.0), &ball(1.0, 0.006));
        for target in [[1000.0, 0.0], [0.0, 300.0], [60.0, 5.0], [-400.0, -200.0]] {
            let aim = from_origin(50.0, target).with_trajectory(High);
            let [minute, hours] =
                [60.0, 1e4].map(|time| predictor.aim(&aim.with_duration(time).unwrap()).unwrap());
            assert_eq!(minute, hours);
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_shot_is_found_again_from_its_angle_and_none_slower_than_the_least_hits(
        integrator in prop::sample::select(&[Rapier, Rapier, RapierCorrected, SemiImplicitEuler][..]),
        speed in 5.0..60.0, angle in -1.2..4.3, tick in 10..300usize, k in magnitudes(0.0005, 0.05),
        wind in [-8.0..8.0, -2.0..2.0],
    ) {
        let (world, body) = (earth(integrator, 60.0).with_wind(wind)?, ball(1.0, k));
        let (predictor, launch) = (Predictor::new(&world, &body), State::default().launched(speed, angle));
        let target = predictor.predict(launch)?.nth(tick).unwrap().position();

        let again = predictor.aim(&from_origin(1.0, target).with_angle(angle)?)?;
        prop_assert!(again.hits && again.speed < speed * 1.001, "{again:?}");
        prop_assert!(flown_miss(world, body, [0.0; 2], &again, target) <= again.miss + 1e-9);

        let least = predictor.aim(&from_origin(1.0, target).with_least_speed())?;
        prop_assert!(least.hits && least.speed < speed * 1.0001, "{least:?}");
        prop_assert!(flown_miss(world, body, [0.0; 2], &least, target) < 1e-3);
        let slower = predictor.aim(&from_origin(least.speed * 0.999, target))?;
        prop_assert!(slower.miss > 2e-4, "{slower:?} beats {least:?}");
    }

    #[test]
    fn a_target_in_reach_is_a_hit_wherever_the_gun_is_and_in_any_unit(
        integrator in prop::sample::select(&[Rapier, Rapier, RapierCorrected][..]),
        far in magnitudes(10.0, 1e5), bearing in -PI..PI, unit in prop::sample::select(&[1.0, 50.0, 100.0][..]),
        gravity in prop::sample::select(&[0.0, -G, G][..]), k in prop::sample::select(&[0.0, 0.006][..]),
        speed in 30.0..300.0, towards in -PI..PI, distance in 1.0..50.0, arc in prop::sample::select(Trajectory::ALL),
    ) {
        // At 30 m/s the reach is over 25 m in any direction, and it grows with the speed.
        let distance = unit * distance * f64::min(speed / 60.0, 1.0);
        let muzzle = [far * bearing.cos(), far * bearing.sin()];
        let target = [muzzle[0] + distance * towards.cos(), muzzle[1] + distance * towards.sin()];
        let world = earth(integrator, 60.0).with_gravity([0.0, gravity * unit])?;
        let body = ball(1.0, k / unit);
        let aim = Aim::new(State::at(muzzle), speed * unit, target)?.with_trajectory(arc);
        let shot = Predictor::new(&world, &body).aim(&aim)?;
        prop_assert!(shot.hits && (shot.miss > 1e-3) == shot.caveats.contains(&Caveat::Coarse), "{shot:?}");
        prop_assert!((flown_miss(world, body, muzzle, &shot, target) - shot.miss).abs() < 1e-6);
    }
}
