//! Linear drag, lift, real balls, attractors and custom forces.

use std::f64::consts::{PI, TAU};

use crate::support::*;
use dragline::Integrator::*;
use dragline::*;
use proptest::prelude::*;

const MPH: f64 = 0.44704;
const YARD: f64 = 0.9144;
const RPM: f64 = TAU / 60.0;

fn with_drag(mass: f64, drag: Result<Drag>) -> Body {
    Body::new(mass).unwrap().with_drag(drag.unwrap())
}

fn planet() -> Attractor {
    Attractor::new([0.0, 0.0], 3000.0).unwrap()
}

fn orbiter(integrator: Integrator, tick_rate: f64, start: State) -> Solo {
    let mut solo = Solo::new(space(integrator, tick_rate), Body::new(2.0).unwrap(), start);
    solo.simulation.set_attractors([planet()]);
    solo
}

/// At the far end of an orbit with a = 20 m and e = 0.6, by the vis-viva equation.
fn apoapsis() -> State {
    State::at([32.0, 0.0]).with_velocity([0.0, (3000.0f64 * (2.0 / 32.0 - 1.0 / 20.0)).sqrt()])
}

/// Kepler's third law.
fn period() -> f64 {
    TAU * (20.0f64.powi(3) / 3000.0).sqrt()
}

#[test]
fn linear_drag_decays_exponentially_and_has_its_terminal_speed() {
    let body = with_drag(2.0, Drag::default().with_linear(0.6));
    for (integrator, tolerance) in [(Reference, 1e-10), (Rk4, 1e-9), (RapierCorrected, 1e-5)] {
        let end = Solo::new(space(integrator, 60.0), body, shot(10.0, 0.0)).after(3.0);
        assert_near(end.velocity()[0], 10.0 * (-0.9f64).exp(), tolerance);
        assert_near(end.position()[0], 10.0 / 0.3 * (1.0 - (-0.9f64).exp()), tolerance);
    }
    let syrup = with_drag(1e-3, Drag::default().with_linear(1e4));
    let end = Solo::new(earth(Reference, 60.0), syrup, State::default()).after(1.0);
    assert_near(end.speed() / (1e-3 * G / 1e4), 1.0, 1e-9);
    let mut plain = Solo::new(
        earth(Rapier, 60.0),
        with_drag(1.0, Drag::default().with_linear(90.0)),
        shot(1.0, 0.0),
    );
    plain.step();
    assert_eq!(plain.warning_codes(), ["stiff-drag"]);
}

#[test]
fn lift_alone_turns_the_course_and_keeps_the_speed() {
    let body = with_drag(0.4, Drag::default().with_lift(1.3, 0.11, 1.2));
    for spin in [40.0, -40.0] {
        let turned = 2.0 * 0.5 * 1.2 * PI * 0.11f64.powi(3) * 1.3 * spin / 0.4;
        let end =
            Solo::new(space(Reference, 60.0), body, shot(20.0, 0.0).with_spin(spin)).after(2.0);
        assert_near(end.speed(), 20.0, 1e-9);
        assert_near(end.velocity()[1].atan2(end.velocity()[0]), turned, 1e-10);
    }
}

#[test]
fn a_baseball_follows_nathans_fit() {
    let body =
        with_drag(0.145291, Drag::ball(Ball::Baseball, 0.036888, 1.1938)).with_ground(0.0).unwrap();
    let hit = State::at([0.0, 0.9144]).launched(44.704, 28f64.to_radians()).with_spin(2000.0 * RPM);
    let (landing, _) = Solo::new(earth(Reference, 60.0), body, hit).land();
    assert_near(landing.position[0], 124.61, 0.005);
    assert_near(landing.time, 5.308, 0.0005);
}

/// The carry and the apex, over the table's.
fn golf_shares(&(mph, degrees, rpm, carry, apex): &(f64, f64, f64, f64, f64)) -> [f64; 2] {
    let body = with_drag(Ball::Golf.mass(), Drag::ball(Ball::Golf, Ball::Golf.radius(), 1.225));
    let launch = shot(mph * MPH, degrees).with_spin(rpm * RPM);
    let (landing, top) = Solo::new(earth(Rk4, 60.0), body.with_ground(0.0).unwrap(), launch).land();
    [landing.position[0] / YARD / carry, top.unwrap().position[1] / YARD / apex]
}

/// TrackMan's PGA and LPGA tour averages: ball mph, launch degrees, rpm, carry and apex in yards.
#[test]
fn a_golf_ball_carries_as_on_tour() {
    let fitted = [
        (167.0, 10.9, 2686.0, 275.0, 32.0),
        (152.0, 9.4, 4350.0, 230.0, 31.0),
        (142.0, 10.4, 4630.0, 212.0, 27.0),
        (132.0, 12.1, 5361.0, 194.0, 31.0),
        (120.0, 16.3, 7097.0, 172.0, 32.0),
        (109.0, 20.4, 8647.0, 148.0, 30.0),
        (102.0, 24.2, 9304.0, 136.0, 29.0),
        (140.0, 13.2, 2611.0, 218.0, 25.0),
        (128.0, 12.1, 4501.0, 185.0, 26.0),
        (116.0, 14.3, 4801.0, 169.0, 24.0),
        (109.0, 17.1, 5943.0, 152.0, 25.0),
        (100.0, 20.8, 7494.0, 130.0, 25.0),
        (86.0, 25.6, 8403.0, 107.0, 23.0),
    ];
    let held_out = [
        (158.0, 9.2, 3655.0, 243.0, 30.0),
        (146.0, 10.2, 4437.0, 225.0, 29.0),
        (137.0, 11.0, 4836.0, 203.0, 28.0),
        (127.0, 14.1, 6231.0, 183.0, 30.0),
        (115.0, 18.1, 7998.0, 160.0, 31.0),
        (123.0, 12.7, 4693.0, 174.0, 25.0),
        (112.0, 14.8, 5081.0, 161.0, 23.0),
        (104.0, 19.0, 6699.0, 141.0, 26.0),
        (93.0, 23.9, 7589.0, 119.0, 26.0),
    ];
    for [carry, apex] in fitted.iter().chain(&held_out).map(golf_shares) {
        assert_near(carry, 1.0, 0.03);
        assert_near(apex, 1.0, 0.12);
    }
    // The LPGA 3-wood was held out too. Its apex is the one miss, as docs/forces.md says.
    assert_near(golf_shares(&(132.0, 11.2, 2704.0, 195.0, 23.0))[0], 1.0, 0.03);
}

#[test]
fn a_golf_ball_with_no_spin_has_no_lift_and_a_cd_of_a_quarter() {
    let (radius, state) = (Ball::Golf.radius(), shot(60.0, 0.0));
    let [along, across] = Drag::ball(Ball::Golf, radius, 1.225).unwrap().force(&state, [0.0, 0.0]);
    assert_near(along, -0.25 * 0.5 * 1.225 * PI * radius * radius * 3600.0, 1e-12);
    assert_eq!(across, 0.0);
}

#[test]
fn an_eccentric_orbit_closes() {
    for (integrator, tolerance) in [(Reference, 1e-8), (RapierCorrected, 1e-4), (Rk4, 1e-4)] {
        let mut solo = orbiter(integrator, 600.0 / period(), apoapsis());
        let states: Vec<State> = (0..600).map(|_| solo.step()).collect();
        assert!(states[299].distance_to(&State::at([-8.0, 0.0])) < tolerance, "{integrator}");
        assert!(states[599].distance_to(&apoapsis()) < tolerance, "{integrator}");
    }
}

#[test]
fn every_scheme_keeps_its_order_under_forces_of_position_and_time() {
    // x = sin 2t and y = t² is a solution, whatever the drag, since the force is built from it.
    let exact = |t: f64| {
        let state = State::at([30.0 + (2.0 * t).sin(), t * t]).with_spin(30.0);
        state.with_velocity([2.0 * (2.0 * t).cos(), 2.0 * t])
    };
    let drag =
        Drag::quadratic(0.1).and_then(|drag| drag.with_linear(0.2)?.with_lift(1.0, 0.2, 1.2));
    let body = with_drag(2.0, drag);
    let force = CustomForce::new(move |state, t| {
        let ([x, y], air) = (exact(t).position(), body.drag().force(&exact(t), [0.0, 0.0]));
        let pull = -3000.0 / x.hypot(y).powi(3);
        let spring = [x - state.position()[0], y - state.position()[1]];
        let wanted = [-4.0 * (2.0 * t).sin() - pull * x, 2.0 - pull * y];
        [0, 1].map(|axis| 2.0 * wanted[axis] - air[axis] + 3.0 * spring[axis])
    });
    let error = |integrator: Integrator, tick_rate: f64| {
        let predictor =
            Predictor::new(&space(integrator, tick_rate), &body).with_attractors(&[planet()]);
        let mut path = predictor.with_force(force.clone()).predict(exact(0.0)).unwrap();
        path.nth(2 * tick_rate as usize - 1).unwrap().distance_to(&exact(2.0))
    };
    let eulers = [Rapier, ExplicitEuler, SemiImplicitEuler, AveragedEuler].map(|each| (each, 1.0));
    for (integrator, order) in
        eulers.into_iter().chain([(Midpoint, 2.0), (Verlet, 2.0), (Rk4, 4.0)])
    {
        let measured = (error(integrator, 80.0) / error(integrator, 160.0)).log2();
        assert!((measured - order).abs() < 0.15, "{integrator} has order {measured}");
    }
    assert!(error(Reference, 10.0) < 1e-9 && error(RapierCorrected, 10.0) < 1e-5);
}

/// The figures in docs/engine-and-manual.md are what this prints.
#[test]
fn the_symplectic_schemes_keep_an_orbits_energy() {
    let energy = |state: &State| state.speed().powi(2) / 2.0 + planet().potential(state.position());
    assert_near(energy(&apoapsis()), -3000.0 / 40.0, 1e-12);
    for &integrator in Integrator::ALL {
        let states = orbiter(integrator, 60.0, apoapsis()).fly(50.0 * period());
        let worst = |states: &[State]| {
            states.iter().map(|state| (energy(state) / -75.0 - 1.0).abs()).fold(0.0, f64::max)
        };
        let (early, all) = (worst(&states[..states.len() / 50]), worst(&states));
        println!("{integrator}: {early:.1e} in the first orbit, {all:.1e} in fifty");
        match integrator {
            SemiImplicitEuler | Verlet => assert!(all < 1.01 * early, "{integrator}"),
            RapierCorrected | Reference => assert!(all < 1e-6, "{integrator}"),
            _ => assert!(all > 2.0 * early, "{integrator}"),
        }
    }
}

#[test]
fn textbook_names_mean_our_schemes() {
    let names = ["euler", "Forward_Euler", "euler-cromer", "symplectic-euler", "verlet"];
    let schemes = [ExplicitEuler, ExplicitEuler, SemiImplicitEuler, SemiImplicitEuler, Verlet];
    assert_eq!(names.map(|name| name.parse::<Integrator>().unwrap()), schemes);
}

#[test]
fn the_autopilot_holds_station_beside_a_planet() {
    for integrator in [Rapier, Rk4] {
        let mut solo = orbiter(integrator, 60.0, apoapsis());
        solo.simulation.set_ship(solo.id, Ship::default().with_thrust(40.0).unwrap()).unwrap();
        solo.order(Intent::Goto([0.0, 20.0]));
        solo.after(15.0);
        assert!(solo.body().arrived_at().is_some());
        assert_near(solo.body().load().force()[1], 2.0 * 3000.0 / 400.0, 0.01);
        solo.simulation.set_ship(solo.id, Ship::default()).unwrap();
        assert_eq!(solo.warning_codes(), ["too-weak"]);
    }
}

#[test]
fn a_force_that_is_not_finite_is_an_error_in_every_integrator() {
    let force = CustomForce::new(|state, _| [0.0, (1.0 - state.position()[0]).sqrt()]);
    for &integrator in Integrator::ALL {
        let (world, launch) = (earth(integrator, 60.0), shot(9.0, 0.0));
        let mut solo = Solo::new(world, Body::default(), launch);
        solo.simulation.set_force(solo.id, force.clone()).unwrap();
        let error = (0..60).find_map(|_| solo.simulation.step().err());
        assert!(matches!(error, Some(Error::ForceNotFinite { .. })), "{integrator}: {error:?}");

        let predictor = Predictor::new(&world, &Body::default()).with_force(force.clone());
        let mut path = predictor.predict(launch).unwrap();
        assert!(path.by_ref().count() < 9 && path.caveats() == [Caveat::ForceNotFinite]);
        assert!(matches!(predictor.outcomes(&[launch], 1.0), Err(Error::ForceNotFinite { .. })));
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn a_swarm_a_lone_body_and_a_prediction_have_the_same_bits(
        integrator in any_integrator(), law in 0..4usize, linear in prop_oneof![Just(0.0), 0.0..0.05],
        planets in 0..4usize, spin in prop_oneof![Just(0.0), -400.0..400.0], gusty: bool, count in 2..70usize,
    ) {
        let drag = [
            Drag::quadratic(0.001)?,
            Drag::quadratic(0.001)?.with_lift(1.0, 0.04, 1.2)?,
            Drag::ball(Ball::Golf, 0.04, 1.2)?,
            Drag::ball(Ball::Baseball, 0.04, 1.2)?,
        ][law];
        let body = with_drag(0.15, drag.with_linear(linear));
        let mut simulation = Simulation::new(earth(integrator, 50.0).with_wind([2.0, 0.0])?);
        simulation.set_attractors((0..planets).map(|i| Attractor::new([9.0 * i as f64, -30.0], 900.0).unwrap()));
        simulation.step()?;

        let starts: Vec<_> = (0..count).map(|i| shot(30.0, i as f64).with_spin(spin + i as f64)).collect();
        let (swarm, lone) = (simulation.add_swarm(body, &starts)?, simulation.add(body, starts[count - 1])?);
        let mut predictor = simulation.predictor(&body);
        if gusty {
            let gust = CustomForce::new(|state, time| [0.1 * state.position()[1] * time.sin(), 0.0]);
            [swarm, lone].into_iter().try_for_each(|id| simulation.set_force(id, gust.clone()))?;
            predictor = predictor.with_force(gust);
        }
        for predicted in predictor.predict(starts[count - 1])?.take(40) {
            simulation.step()?;
            prop_assert_eq!(simulation.body(lone)?.state(), predicted);
            prop_assert_eq!(simulation.swarm(swarm)?.last().unwrap().state(), predicted);
        }
    }
}
