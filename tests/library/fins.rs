//! Fins, spin decay, custom torque and local wind, against closed forms and bare Rapier.

use std::f64::consts::{PI, SQRT_2, TAU};

use crate::support::*;
use dragline::rapier_0_36::{Bridge, Shot};
use dragline::{Integrator::*, *};
use proptest::prelude::*;
use rapier2d::prelude::{ColliderBuilder, MassProperties, PhysicsWorld, RigidBodyBuilder};

const AIR: f64 = 1.225;
/// The arrow's mass, inertia and lever, and K = ρ·A·`lift_slope`/2.
const MASS: f64 = 0.025;
const INERTIA: f64 = 1.17e-3;
const LEVER: f64 = 0.35;
const K: f64 = 0.0064;

fn arrow() -> Body {
    ball(MASS, 6e-5).with_inertia(INERTIA).unwrap()
}

fn fletching() -> Fin {
    Fin::new([-LEVER, 0.0], 2.0 * K / (3.0 * AIR), AIR).unwrap()
}

/// The nose starts 0.02 rad high.
fn loosed(speed: f64) -> State {
    State::default().launched(speed, 0.3).with_heading(0.32)
}

fn finned(world: World, body: Body, fins: &[Fin], state: State) -> Solo {
    let mut solo = Solo::new(world, body, state);
    solo.simulation.set_fins(solo.id, fins).unwrap();
    solo
}

fn arrow_shot() -> Shot {
    let mass = MassProperties::new([0.0, 0.0].into(), MASS as f32, INERTIA as f32);
    let shaft = ColliderBuilder::cuboid(0.35, 0.004).mass_properties(mass);
    Shot::new(RigidBodyBuilder::dynamic(), shaft)
        .with_drag(arrow().drag())
        .with_fins(&[fletching()])
}

fn attack(state: &State) -> f64 {
    let [vx, vy] = state.velocity();
    (state.heading() - vy.atan2(vx)).sin().abs().to_degrees()
}

fn gusts() -> WindField {
    WindField::new(|[x, y], time| [0.3 * y + (2.0 * time).sin(), (0.2 * x).cos()])
}

#[test]
fn a_small_swing_is_a_damped_oscillator() -> Result<()> {
    // The body is so heavy that its path stays straight.
    let (speed, start) = (10.0, 1e-7);
    let body = Body::new(1e9)?.with_inertia(INERTIA)?;
    let launch = shot(speed, 0.0).with_heading(start);
    let decay = K * speed * LEVER * LEVER / (2.0 * INERTIA);
    let frequency = (K * speed * speed * LEVER / INERTIA - decay * decay).sqrt();
    let states = finned(space(Reference, 60.0), body, &[fletching()], launch).fly(1.0);
    for (tick, state) in (1..).zip(states) {
        let time = f64::from(tick) / 60.0;
        let (sin, cos) = (frequency * time).sin_cos();
        let expected = (-decay * time).exp() * (cos + decay / frequency * sin);
        assert_near(state.heading() / start, expected, 1e-4);
    }
    Ok(())
}

#[test]
fn a_body_that_spins_in_place_slows_as_one_over_time() -> Result<()> {
    let (area, spin) = (0.05, 40.0);
    let fins = [Fin::new([LEVER, 0.0], area, AIR)?, Fin::new([-LEVER, 0.0], area, AIR)?];
    let rate = 2.0 * AIR * area * 1.2 / 2.0 * LEVER.powi(3) / INERTIA;
    for (integrator, tolerance) in [(Reference, 1e-10), (RapierCorrected, 1e-6)] {
        let start = State::default().with_spin(spin);
        let end = finned(space(integrator, 60.0), arrow(), &fins, start).after(2.0);
        assert_near(end.spin() * (1.0 + rate * spin * 2.0) / spin, 1.0, tolerance);
        let turned = (1.0 + rate * spin * 2.0).ln() / rate;
        assert_near((end.heading() - turned).sin(), 0.0, 10.0 * tolerance);
    }
    Ok(())
}

#[test]
fn a_glider_swings_with_lanchesters_period() -> Result<()> {
    // The tail is strong enough to hold the angle of attack, as Lanchester assumed.
    let wing = Fin::new([0.0, 0.0], 0.1, AIR)?.with_lift_slope(6.0)?.with_angle(0.02)?;
    let fins = [wing, Fin::new([-0.05, 0.0], 0.1, AIR)?];
    let speed = (G / (AIR * 0.1 / 2.0 * 6.0 * 0.02)).sqrt();
    let body = Body::new(1.0)?.with_inertia(1e-4)?;
    let states = finned(earth(Reference, 60.0), body, &fins, shot(1.02 * speed, -1.1)).fly(60.0);
    let is_peak = |tick: &usize| {
        let [before, now, after] = [tick - 1, *tick, tick + 1].map(|at| states[at].speed());
        before < now && now >= after
    };
    let peaks: Vec<usize> = (60..states.len() - 1).filter(is_peak).collect();
    let period = (peaks[1] - peaks[0]) as f64 / 60.0;
    assert_near(period / (PI * SQRT_2 * speed / G), 1.0, 0.02);
    Ok(())
}

#[test]
fn spin_decays_with_the_distance_through_the_air() -> Result<()> {
    let (decay, k, speed, wind) = (0.01, 0.02, 30.0, 5.0);
    let body = Body::new(1.0)?.with_drag(Drag::quadratic(k)?.with_spin_decay(decay)?);
    let distance = (1.0 + k * (speed + wind) * 2.0_f64).ln() / k;
    for (integrator, tolerance) in [(Reference, 1e-10), (RapierCorrected, 1e-6), (Rapier, 5e-3)] {
        let world = space(integrator, 60.0).with_wind([-wind, 0.0])?;
        let end = Solo::new(world, body, shot(speed, 0.0).with_spin(100.0)).after(2.0);
        assert_near(end.spin() / (100.0 * (-decay * distance).exp()), 1.0, tolerance);
    }
    Ok(())
}

#[test]
fn a_custom_torque_swings_a_body_as_a_spring_does() -> Result<()> {
    let spring =
        CustomForce::with_torque(|state, _| ([0.0; 2], -2.0 * TAU * TAU * state.heading()));
    for (integrator, tolerance) in [(Reference, 1e-9), (RapierCorrected, 1e-5), (Rk4, 1e-5)] {
        let body = Body::default().with_inertia(2.0)?;
        let mut solo = Solo::new(space(integrator, 60.0), body, State::default().with_heading(0.5));
        solo.simulation.set_force(solo.id, spring.clone())?;
        assert_near(solo.after(1.5).heading(), -0.5, tolerance);
    }
    Ok(())
}

#[test]
fn linear_drag_follows_a_wind_that_rises_steadily() -> Result<()> {
    // v' = b·(a·t - v), so v = a·t - (a/b)·(1 - exp(-b·t)).
    let body = Body::default().with_drag(Drag::default().with_linear(2.0)?);
    let wind = WindField::new(|_, time| [3.0 * time, 0.0]);
    let expected = 3.0 - 1.5 * (1.0 - (-2.0_f64).exp());
    let mut solo = Solo::new(space(Reference, 60.0), body, State::default());
    solo.simulation.set_wind_field(wind.clone());
    assert_near(solo.after(1.0).velocity()[0], expected, 1e-10);
    let predictor = Predictor::new(&space(Reference, 60.0), &body).with_wind_field(wind);
    let predicted = predictor.predict(State::default())?.nth(59).unwrap();
    assert_near(predicted.velocity()[0], expected, 1e-10);
    Ok(())
}

#[test]
fn each_fin_feels_the_wind_where_it_is() -> Result<()> {
    // In a whirl, a rotor comes to spin with the air.
    let fins = [Fin::new([0.5, 0.0], 1.0, AIR)?, Fin::new([-0.5, 0.0], 1.0, AIR)?];
    let mut solo = finned(space(Reference, 60.0), arrow(), &fins, State::default());
    solo.simulation.set_wind_field(WindField::new(|[x, y], _| [-3.0 * y, 3.0 * x]));
    let rate = AIR * 1.2 * 0.125 / INERTIA;
    assert_near(solo.after(1.0).spin(), 3.0 - 3.0 / (1.0 + rate * 3.0), 1e-8);
    Ok(())
}

#[test]
fn every_scheme_keeps_its_order_with_all_of_them_at_once() -> Result<()> {
    let body = arrow().with_drag(arrow().drag().with_spin_decay(0.05)?);
    // The crossflow term has a kink at zero angle of attack, which is not what is measured here.
    let fin = fletching().with_drag_coefficient(0.0)?;
    let end = |integrator, rate| {
        let mut solo = finned(earth(integrator, rate), body, &[fin], loosed(15.0).with_spin(2.0));
        solo.simulation.set_wind_field(gusts());
        let twist = CustomForce::with_torque(|_, time| ([0.0; 2], 0.01 * (3.0 * time).cos()));
        solo.simulation.set_force(solo.id, twist).unwrap();
        solo.after(0.5)
    };
    let truth = end(Reference, 60.0);
    let orders = [(Rapier, 1), (ExplicitEuler, 1), (SemiImplicitEuler, 1), (AveragedEuler, 1)];
    for (integrator, order) in orders.into_iter().chain([(Verlet, 2), (Midpoint, 2), (Rk4, 4)]) {
        let [coarse, fine] = [480.0, 960.0].map(|rate| end(integrator, rate));
        let error = |it: &State| it.distance_to(&truth) + (it.heading() - truth.heading()).abs();
        assert_near((error(&coarse) / error(&fine)).log2(), order.into(), 0.15);
    }
    Ok(())
}

#[test]
fn a_swarm_with_spin_decay_has_the_bits_of_single_bodies() -> Result<()> {
    let drag = Drag::ball(Ball::Golf, 0.02135, AIR)?.with_spin_decay(0.001)?;
    let (world, body) = (earth(Rk4, 60.0), Body::new(0.046)?.with_drag(drag));
    let starts: Vec<State> = (0..20).map(|it| shot(50.0, it.into()).with_spin(300.0)).collect();
    let mut swarm = Simulation::new(world);
    let id = swarm.add_swarm(body, &starts)?;
    (0..60).try_for_each(|_| swarm.step())?;
    for (member, start) in swarm.swarm(id)?.zip(starts) {
        assert_eq!(member.state(), Solo::new(world, body, start).after(1.0));
    }
    Ok(())
}

#[test]
fn a_held_torque_makes_a_fast_arrow_fishtail_and_the_rate_in_the_warning_cures_it() -> Result<()> {
    let worst = |world: World, speed: f64| {
        let mut solo = finned(world, arrow(), &[fletching()], loosed(speed));
        let states = solo.fly(1.0);
        let worst = states[states.len() / 3..].iter().map(attack).fold(0.0, f64::max);
        (worst, solo.simulation.warnings().next().map(|(_, warning)| warning))
    };
    let (calm, warning) = worst(earth(Rapier, 60.0), 60.0);
    assert!(calm < 0.2 && warning.is_none(), "{calm} {warning:?}");
    for &integrator in
        Integrator::ALL.iter().filter(|it| ![Reference, RapierCorrected].contains(it))
    {
        let speed = if integrator == Rapier { 90.0 } else { 150.0 };
        let mut solo = finned(earth(integrator, 60.0), arrow(), &[fletching()], loosed(speed));
        let _ = solo.simulation.step();
        let warning = solo.simulation.warnings().next().map(|(_, warning)| warning);
        let Some(Warning::StiffFins { safe_tick_rate, .. }) = warning else {
            panic!("{integrator}: {warning:?}")
        };
        let (calm, warning) = worst(earth(integrator, safe_tick_rate), speed);
        assert!(calm < 0.2 && warning.is_none(), "{integrator}: {calm} {warning:?}");
    }
    assert!(worst(earth(Rapier, 60.0), 90.0).0 > 5.0);
    Ok(())
}

#[test]
fn the_corrected_bridge_flies_a_fast_arrow_true_and_the_plain_one_warns() -> Result<()> {
    let truth = finned(earth(Reference, 60.0), arrow(), &[fletching()], loosed(95.0)).after(2.0);
    for (mut bridge, is_true) in [(Bridge::corrected(), true), (Bridge::new(), false)] {
        let mut world = PhysicsWorld::new();
        let body =
            bridge.fire(&mut world.bodies, &mut world.colliders, &arrow_shot(), loosed(95.0))?;
        for predicted in bridge.predict(&world, body)?.take(120) {
            bridge.step(&mut world)?;
            assert_eq!(bridge.state(&world, body)?, predicted);
        }
        let end = bridge.state(&world, body)?;
        let turn = (end.heading() - truth.heading()).abs().to_degrees();
        assert_eq!(end.distance_to(&truth) < 0.005 && turn < 0.3, is_true, "{end:?}");
        assert_eq!(bridge.warnings().any(|(_, it)| it.code() == "stiff-fins"), !is_true);
    }
    Ok(())
}

#[test]
fn the_plain_bridge_equals_a_hand_written_fin_in_bare_rapier() -> Result<()> {
    let (mut world, mut bare) = (PhysicsWorld::new(), PhysicsWorld::new());
    let mut bridge = Bridge::new();
    let shot = arrow_shot().with_drag(Drag::default());
    let ours = bridge.fire(&mut world.bodies, &mut world.colliders, &shot, loosed(40.0))?;
    let theirs = Bridge::new().fire(&mut bare.bodies, &mut bare.colliders, &shot, loosed(40.0))?;
    for _ in 0..120 {
        let body = &mut bare.bodies[theirs];
        let nose = *body.rotation() * rapier2d::prelude::Vector::X;
        let (arm, normal) = (nose * -LEVER as f32, nose.perp());
        let air = body.linvel() + arm.perp() * body.angvel();
        let coefficient = K as f32 * (air.dot(nose).abs() + 0.4 * air.dot(normal).abs());
        let force = normal * (-coefficient * air.dot(normal));
        body.reset_forces(true);
        body.reset_torques(true);
        body.add_force(force, true);
        body.add_torque(arm.perp_dot(force), true);
        bare.step();
        bridge.step(&mut world)?;
    }
    assert!(world.bodies[ours].translation().distance(bare.bodies[theirs].translation()) < 1e-3);
    Ok(())
}

#[test]
fn aimed_arrows_leave_nose_first_and_hit_through_gusts() -> Result<()> {
    for (mut bridge, x) in [(Bridge::new(), 60.0), (Bridge::corrected(), -45.0)] {
        let mut world = PhysicsWorld::new();
        world.insert_collider(
            ColliderBuilder::cuboid(200.0, 1.0).translation([0.0, -1.0].into()),
            None,
        );
        bridge.set_wind_field(gusts());
        // The muzzle points at the ground, which an arrow that kept its heading would strike.
        let aim = Aim::new(State::at([0.0, 0.3]).with_heading(-1.5), 40.0, [x, 2.0])?;
        let found = bridge.aim_through(&world, &arrow_shot(), &aim, 0)?;
        let (solution, states) = (found.solution, found.forecast.states);
        assert!(solution.hits && solution.heading == solution.angle, "{solution:?}");
        let body =
            bridge.fire(&mut world.bodies, &mut world.colliders, &arrow_shot(), states[0])?;
        let mut path = vec![[-x, -1.7]];
        for _ in 0..180 {
            bridge.step(&mut world)?;
            let at = bridge.state(&world, body)?.position();
            path.push([at[0] - x, at[1] - 2.0]);
        }
        assert!(closest_approach(path) < 1e-3);
    }
    Ok(())
}

#[test]
fn a_shot_with_a_length_is_aimed_nose_first_unless_told_otherwise() -> Result<()> {
    let (world, bridge) = (PhysicsWorld::new(), Bridge::new());
    let aim = Aim::new(State::default().with_heading(2.0), 30.0, [40.0, 0.0])?;
    let heading = |collider: ColliderBuilder, aim: Aim| {
        let shot = Shot::new(RigidBodyBuilder::dynamic(), collider);
        let solution = bridge.shot_predictor(&world, &shot)?.aim(&aim)?;
        Ok::<_, Error>((solution.heading == solution.angle, solution.heading == 2.0))
    };
    assert_eq!(heading(ColliderBuilder::capsule_x(0.3, 0.01), aim)?, (true, false));
    assert_eq!(
        heading(ColliderBuilder::capsule_x(0.3, 0.01), aim.with_nose_first(false))?,
        (false, true)
    );
    assert_eq!(heading(ColliderBuilder::cuboid(0.3, 0.3), aim)?, (false, true));
    Ok(())
}

#[test]
fn a_boat_with_a_keel_holds_station_in_a_river() -> Result<()> {
    let boat =
        Body::new(50.0)?.with_inertia(20.0)?.with_drag(Drag::quadratic(8.0)?.with_side_drag(40.0)?);
    for &drive in Drive::ALL {
        let ship = Ship::default().with_drive(drive).with_thrust(300.0)?.with_torque(200.0)?;
        let goto = Intent::Goto([10.0, 2.0]);
        let mut solo = Solo::ship(space(Rapier, 60.0), boat, State::at([0.0, -12.0]), ship, goto);
        let river = |[_, y]: [f64; 2], _| [2.0 * (1.0 - (y / 10.0).powi(2)).max(0.0), 0.0];
        solo.simulation.set_wind_field(WindField::new(river));
        solo.fly(60.0);
        assert!(solo.body().arrived_at().is_some(), "{drive}: {:?}", solo.body().state());
    }
    Ok(())
}

#[test]
fn bad_input_is_refused() -> Result<()> {
    assert!(
        Fin::new([0.0, 0.0], -1.0, AIR)
            .unwrap_err()
            .to_string()
            .contains("area must be zero or more")
    );
    let (mut world, mut bridge) = (PhysicsWorld::new(), Bridge::new());
    let point = world.insert_body(RigidBodyBuilder::dynamic().additional_mass(1.0));
    assert_eq!(bridge.set_fins(&world, point, &[fletching()]), Err(Error::NoInertia));

    let storm = WindField::new(|_, time| [if time > 0.1 { f64::NAN } else { 0.0 }, 0.0]);
    for &integrator in Integrator::ALL {
        for contacts in [ContactModel::Lab, ContactModel::Engine] {
            let mut solo = Solo::new(earth(integrator, 60.0), arrow(), loosed(20.0));
            solo.simulation.set_wind_field(storm.clone());
            solo.simulation.set_contact_model(contacts);
            let result = (0..20).try_for_each(|_| solo.simulation.step());
            assert!(matches!(result, Err(Error::WindNotFinite { .. })), "{integrator}: {result:?}");
        }
    }
    bridge.set_wind_field(storm);
    bridge.fire(&mut world.bodies, &mut world.colliders, &arrow_shot(), loosed(20.0))?;
    let result = (0..20).try_for_each(|_| bridge.step(&mut world));
    assert!(matches!(result, Err(Error::WindNotFinite { .. })));
    Ok(())
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_fin_never_adds_energy_in_still_air(
        at in [-2.0..2.0, -2.0..2.0], angle in -4.0..4.0, heading in -4.0..4.0,
        velocity in [-50.0..50.0, -50.0..50.0], spin in -30.0..30.0,
    ) {
        let state = State::default().with_velocity(velocity).with_heading(heading).with_spin(spin);
        let load = Fin::new(at, 0.3, AIR)?.with_angle(angle)?.load(&state, [0.0, 0.0]);
        let [x, y] = load.force();
        prop_assert!(x * velocity[0] + y * velocity[1] + load.torque() * spin <= 0.0);
    }

    #[test]
    fn previews_of_finned_bodies_in_gusts_are_exact(
        integrator in any_integrator(), speed in 1.0..20.0, spin in -5.0..5.0,
    ) {
        let (fins, launch) = ([fletching()], shot(speed, 20.0).with_spin(spin));
        let mut solo = finned(earth(integrator, 60.0), arrow(), &fins, launch);
        solo.simulation.set_wind_field(gusts());
        let path = solo.simulation.predictor(&arrow()).with_fins(&fins).predict(launch)?;
        prop_assert_eq!(path.take(30).collect::<Vec<_>>(), solo.fly(0.5));
    }
}
