//! Free flight matches closed forms and outside figures, and each scheme shows its order.

use crate::support::*;
use dragline::{Integrator::*, *};

fn grounded(body: Body) -> Body {
    body.with_ground(0.0).unwrap()
}

fn per_axis(k: f64) -> Body {
    Body::default().with_drag(Drag::quadratic(k).unwrap().with_law(DragLaw::PerAxis))
}

/// The file comes from SciPy 1.17's DOP853 at tolerances of 1e-13, with g = 9.81; good to 1e-8.
#[test]
fn the_reference_matches_an_independent_solver_at_any_tick_rate() {
    let rows: Vec<_> = include_str!("../fixtures/shots.csv").lines().skip(1).collect();
    assert_eq!(rows.len(), 15);
    for (row, tick_rate) in rows.iter().flat_map(|row| [(row, 60.0), (row, 1.0)]) {
        let (law, numbers) = row.split_once(',').unwrap();
        let numbers: Vec<f64> = numbers.split(',').map(|cell| cell.parse().unwrap()).collect();
        let [speed, angle, height, mass, k, wind_x, wind_y, ref expected @ ..] = numbers[..] else {
            panic!("short row")
        };
        let drag = Drag::quadratic(k).unwrap().with_law(law.parse().unwrap());
        let world = earth(Reference, tick_rate).with_wind([wind_x, wind_y]).unwrap();
        let launch = State::at([0.0, height]).launched(speed, angle.to_radians());
        let (landing, apex) =
            Solo::new(world, grounded(ball(mass, 0.0).with_drag(drag)), launch).land();
        let (apex, [vx, vy]) = (apex.unwrap(), landing.velocity);
        let found = [
            landing.time,
            landing.position[0],
            vx,
            vy,
            apex.time,
            apex.position[0],
            apex.position[1],
        ];
        for (found, expected) in found.iter().zip(expected) {
            assert_near(*found, *expected, 1e-6);
        }
    }
}

/// Downey, Modeling and Simulation in Python, chapter 22. His step is coarse.
#[test]
fn a_baseball_flies_as_far_as_downey_found() {
    let world = earth(Reference, 60.0).with_gravity([0.0, -9.8]).unwrap();
    let baseball = Body::new(0.145).unwrap().with_drag(Drag::sphere(0.33, 0.0365, 1.2).unwrap());
    let launch = State::at([0.0, 1.0]).launched(40.0, 45f64.to_radians());
    let (landing, _) = Solo::new(world, grounded(baseball), launch).land();
    assert_near(landing.position[0], 99.305, 0.01);
    assert_near(landing.time, 5.0045, 0.001);
}

/// OpenStax, College Physics, "Drag Forces".
#[test]
fn a_skydiver_falls_at_44_metres_a_second_under_every_integrator() {
    let drag = Drag::sphere(1.0, (0.70 / std::f64::consts::PI).sqrt(), 1.21).unwrap();
    for &integrator in Integrator::ALL {
        let world = earth(integrator, 60.0).with_gravity([0.0, -9.8]).unwrap();
        let mut diver =
            Solo::new(world, Body::new(85.0).unwrap().with_drag(drag), State::default());
        assert_near(diver.after(40.0).speed(), 44.0, 0.5);
    }
}

#[test]
fn drag_alone_and_a_drop_follow_their_closed_forms() {
    let (mass, k) = (2.5, 0.3);
    let mut coasting = Solo::new(space(Reference, 60.0), ball(mass, k), shot(20.0, 30.0));
    let mut dropped = Solo::new(earth(Reference, 60.0), ball(mass, k), State::default());
    let terminal = (mass * G / k).sqrt();
    for tick in 1..=600 {
        let time = f64::from(tick) / 60.0;
        assert_near(coasting.step().speed(), 20.0 / (1.0 + k * 20.0 * time / mass), 1e-9);
        assert_near(dropped.step().speed(), terminal * (G * time / terminal).tanh(), 1e-9);
    }
}

#[test]
fn each_scheme_shows_its_order_in_the_path_and_in_the_landing() {
    let orders = [
        (Rapier, 1.0),
        (ExplicitEuler, 1.0),
        (SemiImplicitEuler, 1.0),
        (AveragedEuler, 1.0),
        (Midpoint, 2.0),
        (Rk4, 4.0),
    ];
    let (mass, k, time) = (2.5, 0.3, 2.0);
    let terminal = (mass * G / k).sqrt();
    let depth = terminal * terminal / G * (G * time / terminal).cosh().ln();
    for (integrator, order) in orders {
        let errors = |rate: f64| {
            let mut free = Solo::new(earth(integrator, rate), ball(mass, k), State::default());
            // Off the ticks at both rates, so that the landing has to be located.
            let early = time - 0.013;
            let ground = -terminal * terminal / G * (G * early / terminal).cosh().ln();
            let body = ball(mass, k).with_ground(ground).unwrap();
            let (landing, _) = Solo::new(earth(integrator, rate), body, State::default()).land();
            [free.after(time).position()[1] + depth, landing.time - early]
        };
        for (coarse, fine) in errors(30.0).into_iter().zip(errors(60.0)) {
            assert_near((coarse / fine).log2(), order, 0.15);
        }
    }
}

#[test]
fn without_drag_the_averaged_scheme_lies_on_the_parabola_and_the_eulers_either_side() {
    let launch = State::at([1.0, 3.0]).launched(8.0, 0.9);
    let parabola = Parabola::new(&World::default(), &launch);
    let schemes = [(AveragedEuler, 0.0), (ExplicitEuler, 1.0), (SemiImplicitEuler, -1.0)];
    for (integrator, side) in schemes {
        let mut solo = Solo::new(earth(integrator, 60.0), ball(3.0, 0.0), launch);
        for tick in 1..=120 {
            let time = f64::from(tick) / 60.0;
            let ideal = 3.0 + 8.0 * 0.9f64.sin() * time - G * time * time / 2.0;
            assert_near(parabola.at(time).position()[1], ideal, 1e-12);
            assert_near(solo.step().position()[1] - ideal, side * G * time / 120.0, 1e-12);
        }
    }
    let (landing, apex) =
        Solo::new(earth(AveragedEuler, 60.0), grounded(ball(3.0, 0.0)), launch).land();
    assert_near(landing.position[0], parabola.landing(0.0).unwrap().position[0], 1e-10);
    assert_near(apex.unwrap().position[1], parabola.apex().unwrap().position[1], 1e-10);
    assert_near(
        parabola.apex().unwrap().position[1],
        3.0 + (8.0 * 0.9f64.sin()).powi(2) / (2.0 * G),
        1e-12,
    );
}

#[test]
fn a_parabola_that_never_comes_down_has_no_landing() {
    let weightless = space(Rk4, 60.0);
    assert_eq!(Parabola::new(&weightless, &shot(5.0, 10.0)).landing(-1.0), None);
    assert_eq!(Parabola::new(&World::default(), &shot(5.0, 10.0)).landing(9.0), None);
    assert_near(
        Parabola::new(&weightless, &shot(5.0, -90.0)).landing(-1.0).unwrap().time,
        0.2,
        1e-15,
    );
}

#[test]
fn rapier_drops_further_than_the_textbook_by_its_substeps() {
    for (substeps, depth) in [(4, -4.92544), (1, -4.98675)] {
        let world = earth(Rapier, 60.0).with_substeps(substeps).unwrap();
        let end = Solo::new(world, ball(7.0, 0.0), State::default()).after(1.0);
        assert_near(end.position()[1], depth, 2e-5);
    }
}

#[test]
fn leftward_shots_go_further_only_under_the_per_axis_law() {
    let cases =
        [(ball(1.0, 0.08), [4.72332, -4.72332], 0), (per_axis(0.08), [4.92181, -8.23486], 1)];
    for (body, ranges, warnings) in cases {
        for (angle, range) in [45.0, 135.0].into_iter().zip(ranges) {
            let mut solo = Solo::new(earth(Reference, 60.0), grounded(body), shot(8.0, angle));
            assert_near(solo.land().0.position[0], range, 1e-5);
            assert_eq!(solo.warning_codes(), ["per-axis-drag"][..warnings]);
        }
    }
}

#[test]
fn a_long_per_axis_fall_stops_with_an_error_under_every_integrator() {
    for &integrator in Integrator::ALL {
        let mut solo = Solo::new(earth(integrator, 60.0), per_axis(0.08), shot(8.0, 45.0));
        let error = (0..600).find_map(|_| solo.simulation.step().err());
        let Some(Error::Diverged { time, .. }) = error else { panic!("{integrator} flew on") };
        let latest = if matches!(integrator, Reference | RapierCorrected) {
            2.306 + 1.0 / 60.0
        } else {
            2.6
        };
        assert!((2.306..latest).contains(&time), "{integrator} diverged at {time}");
        assert!(solo.body().outcome().diverged && solo.body().state().speed().is_finite());
    }
}

#[test]
fn a_light_body_in_water_warns_on_plain_schemes_and_slows_on_the_others() {
    for &integrator in Integrator::ALL {
        let launch = |rate| Solo::new(space(integrator, rate), ball(0.001, 0.01), shot(30.0, 0.0));
        let slows = |solo: &mut Solo| {
            let speeds: Vec<_> = solo.fly(1.0).iter().map(|state| state.velocity()[0]).collect();
            speeds.windows(2).all(|pair| 0.0 < pair[1] && pair[1] < pair[0])
                && solo.warning_codes().is_empty()
        };
        let mut solo = launch(60.0);
        if matches!(integrator, Reference | RapierCorrected) {
            assert!(slows(&mut solo));
            continue;
        }
        solo.step();
        let Some((_, Warning::StiffDrag { z, safe_tick_rate, .. })) =
            solo.simulation.warnings().next()
        else {
            panic!("{integrator} did not warn")
        };
        assert_near(z, 5.0, 1e-9);
        assert!(slows(&mut launch(safe_tick_rate)), "{integrator} at {safe_tick_rate} Hz");
    }
}

#[test]
fn any_stiffness_ends_at_terminal_speed_on_the_error_controlled_integrators() {
    for integrator in [Reference, RapierCorrected] {
        let mut dust = Solo::new(earth(integrator, 60.0), ball(1e-9, 1e6), shot(30.0, 20.0));
        assert_near(dust.after(2.0).speed() / (1e-9 * G / 1e6).sqrt(), 1.0, 1e-6);
    }
}

#[test]
fn a_vertical_shot_stays_on_its_line() {
    for &integrator in Integrator::ALL {
        for (height, angle) in [(0.0, 90f64), (30.0, 270.0)] {
            let launch = State::at([0.0, height]).launched(20.0, angle.to_radians());
            let (landing, apex) =
                Solo::new(earth(integrator, 60.0), grounded(ball(2.0, 0.05)), launch).land();
            assert_near(landing.position[0], 0.0, 1e-13);
            assert_eq!(apex.is_some(), angle == 90.0);
        }
    }
}

#[test]
fn a_hop_shorter_than_a_tick_lands_where_it_should_and_stays() {
    let mut solo = Solo::new(earth(Rk4, 60.0), grounded(Body::default()), shot(0.05, 45.0));
    assert_near(solo.land().0.position[0], 0.05 * 0.05 / G, 1e-14);
    let landed = solo.body().state();
    assert_eq!((solo.after(1.0), landed.speed()), (landed, 0.0));
}

#[test]
fn a_held_load_acts_the_same_in_every_tick() {
    for &integrator in Integrator::ALL {
        let body = ball(4.0, 0.0).with_inertia(0.5).unwrap();
        let mut solo = Solo::new(space(integrator, 50.0), body, State::default());
        solo.simulation.set_load(solo.id, Load::new([2.0, 0.0], -1.0).unwrap()).unwrap();
        for tick in 1..=50 {
            let state = solo.step();
            assert_near(state.velocity()[0], 0.01 * f64::from(tick), 2e-6);
            assert_near(state.spin(), -0.04 * f64::from(tick), 1e-5);
        }
    }
}

#[test]
fn rapier_has_no_hidden_caps_and_no_sleep() {
    let mut fast =
        Solo::new(space(Rapier, 60.0), Body::default(), shot(900.0, 0.0).with_spin(100.0));
    let end = fast.after(1.0);
    assert_eq!((end.speed(), end.spin()), (900.0, 100.0));
    let mut slow = Solo::new(space(Rapier, 60.0), Body::default(), shot(0.01, 0.0));
    assert_near(slow.after(5.0).position()[0], 0.05, 1e-6);
}

#[test]
fn a_toggle_makes_no_jump_and_there_and_back_changes_nothing() {
    for (first, second) in [(Rapier, Rk4), (Rk4, Rapier), (RapierCorrected, Midpoint)] {
        let launch =
            || Solo::new(earth(first, 60.0), ball(2.0, 0.1), shot(9.0, 50.0).with_spin(2.0));
        let (mut toggled, mut steady) = (launch(), launch());
        for _ in 0..30 {
            toggled.switch_to(second);
            toggled.switch_to(first);
            assert_eq!(toggled.step(), steady.step());
        }
        toggled.switch_to(second);
        assert_eq!(toggled.body().state(), steady.body().state());
        // The two differ by less than a whole a·dt² over the next tick.
        let gap = toggled.step().distance_to(&steady.step());
        assert!(0.0 < gap && gap < G / 3600.0, "{gap}");
    }
}

#[test]
fn ticks_are_counted_by_quotient() {
    // 0.07 × 100 is 7.000000000000001, and 0.29 × 100 is 28.999999999999996.
    let world = earth(Rapier, 100.0);
    assert_eq!([0.0, 0.07, 0.29, 0.071].map(|seconds| world.ticks_in(seconds)), [0, 7, 29, 8]);
}

#[test]
fn bad_figures_and_stale_ids_are_refused_by_name() {
    for mass in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(Body::new(mass).unwrap_err().to_string().starts_with("mass must be"));
    }
    assert!(World::default().with_tick_rate(100_001.0).unwrap_err().to_string().contains("limit"));
    assert_eq!("SEMI_implicit-Euler".parse(), Ok(SemiImplicitEuler));
    let mut solo = Solo::new(World::default(), Body::default(), State::default());
    assert!(solo.simulation.add(Body::default(), State::at([f64::NAN, 0.0])).is_err());
    solo.step();
    solo.simulation.remove(solo.id).unwrap();
    solo.simulation.step().unwrap();
    assert_eq!(solo.simulation.body(solo.id).err(), Some(Error::NoSuchBody));
}
