//! The corrected coupling brings real Rapier bodies onto the true path.

use crate::support::*;
use dragline::rapier_0_36::{Bridge, Shot};
use dragline::{Integrator::*, *};
use proptest::prelude::*;
use rapier2d::prelude::{ColliderBuilder, MassProperties, PhysicsWorld, RigidBodyBuilder};

/// The largest errors of position and heading, while within 100 m of the origin.
fn errors(world: World, body: Body, launch: State, load: Load) -> [f64; 2] {
    let flight = |world: World| {
        let mut solo = Solo::new(world, body, launch);
        solo.simulation.set_load(solo.id, load).unwrap();
        solo.fly(3.0)
    };
    let pairs = flight(world).into_iter().zip(flight(world.with_integrator(Reference)));
    let near = pairs.take_while(|(_, truth)| length(truth.position()) < 100.0);
    near.fold([0.0, 0.0], |[position, heading], (state, truth)| {
        let turn = ((state.heading() - truth.heading()) / 2.0).sin().abs() * 2.0;
        [state.distance_to(&truth).max(position), turn.max(heading)]
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn it_is_300_times_closer_than_plain_rapier_in_position_and_heading(
        mass in magnitudes(0.05, 500.0), c in prop_oneof![Just(0.0), 0.0..0.1], substeps in 1..9u32,
        start in [-45.0..45.0, 0.0..45.0], speed in 2.0..30.0, angle in 0.0..3.1,
        spin in -8.0..8.0, angular in 1.0..5.0,
    ) {
        let body = ball(mass, c * mass).with_inertia(mass)?;
        let launch = State::at(start).launched(speed, angle).with_spin(spin);
        let load = Load::new([0.0, 0.0], angular * mass)?;
        let errors_of = |integrator| errors(earth(integrator, 60.0).with_substeps(substeps).unwrap(), body, launch, load);
        for (plain, corrected) in errors_of(Rapier).into_iter().zip(errors_of(RapierCorrected)) {
            prop_assert!(300.0 * corrected < plain, "{corrected} against {plain}");
        }
    }
}

#[test]
fn it_is_right_to_one_percent_at_z_50() {
    let (c, speed) = (100.0, 30.0);
    for substeps in [1, 4] {
        let world = space(RapierCorrected, 60.0).with_substeps(substeps).unwrap();
        let mut solo = Solo::new(world, ball(0.002, 0.002 * c), shot(speed, 0.0));
        for tick in 1..=60 {
            let (state, slowing) = (solo.step(), 1.0 + c * speed * f64::from(tick) / 60.0);
            assert_near(state.velocity()[0] / (speed / slowing), 1.0, 0.01);
            assert_near(state.position()[0] / (slowing.ln() / c), 1.0, 0.01);
        }
    }
}

/// With no force the plain bridge is the bare engine, and its flight is the true one. A ball with
/// I = m·r²/2 that grips leaves at (2·v - r·w)/3 along the surface, which Rapier misses by up to
/// a tenth of v.
#[test]
fn a_bounce_meets_the_true_backspin() {
    let radius = Ball::Golf.radius();
    for (spin, substeps) in [(100.0, 4), (281.0, 4), (974.0, 4), (974.0, 1), (-500.0, 8)] {
        let [plain, corrected] = [Bridge::new(), Bridge::corrected()].map(|mut bridge| {
            let mut world = PhysicsWorld::new();
            world.gravity *= 0.0;
            world.integration_parameters.num_solver_iterations = substeps;
            let floor = ColliderBuilder::cuboid(50.0, 1.0).translation([0.0, -1.0].into());
            world.insert_collider(floor.friction(0.6).restitution(0.3), None);
            let casing = ColliderBuilder::ball(radius as f32).friction(0.6).restitution(0.3);
            let ball = Shot::new(RigidBodyBuilder::dynamic().allow_fast_rotation(true), casing);
            let launch = State::at([0.0, 2.0]).with_velocity([13.0, -17.6]).with_spin(spin);
            let ball = bridge.fire(&mut world.bodies, &mut world.colliders, &ball, launch).unwrap();
            (0..20).for_each(|_| bridge.step(&mut world).unwrap());
            bridge.state(&world, ball).unwrap().velocity()[0]
        });
        assert_near(corrected, plain, 0.02);
        assert_near(corrected, (2.0 * 13.0 - radius * spin) / 3.0, 1.3);
    }
}

#[test]
fn the_engine_steps_with_the_true_spin_and_ends_on_the_true_heading() -> Result<()> {
    let (torque, dt) = (6.0, f64::from(1.0f32 / 60.0));
    for (spin, offset) in [(0.5, 0.0), (30.0, 0.0), (974.0, 0.0), (-200.0, 0.3)] {
        let (mut world, mut bridge) = (PhysicsWorld::new(), Bridge::corrected());
        let mass = MassProperties::new([offset, 0.0].into(), 1.0, 1.0);
        let body = RigidBodyBuilder::dynamic().additional_mass_properties(mass);
        let body = world.insert_body(body.allow_fast_rotation(true).angvel(spin as f32));
        bridge.set_load(&world, body, Load::new([0.0, 0.0], torque)?)?;
        for tick in 1..=60 {
            let time = f64::from(tick) * dt;
            bridge.step_with(&mut world, |world| {
                let handed = world.bodies[body].angvel().into();
                assert_near(handed, spin + torque * (time - dt), torque * dt);
                world.step();
            })?;
            let state = bridge.state(&world, body)?;
            let lag = state.heading() - (spin + torque * time / 2.0) * time;
            // A centre of mass that is off the origin starts each tick from f32's spin.
            assert_near((lag / 2.0).sin() * 2.0, 0.0, if offset == 0.0 { 2e-6 } else { 1e-3 });
            assert_near(state.position()[0], offset.into(), 1e-5);
        }
    }
    Ok(())
}

/// The most force evaluations that any tick of a new simulation takes in its first `seconds`.
fn worst_tick(solo: &mut Solo, seconds: f64) -> f64 {
    let total = |lab: &Simulation| lab.evaluations_per_tick() * lab.tick() as f64;
    let ticks = (0..solo.simulation.world().ticks_in(seconds)).map(|_| {
        let before = total(&solo.simulation);
        solo.step();
        total(&solo.simulation) - before
    });
    ticks.fold(0.0, f64::max)
}

proptest! {
    #![proptest_config(seeded(60))]

    /// One inner step takes 7 evaluations, and each further one 6.
    #[test]
    fn a_boat_at_rest_in_a_current_costs_what_it_does_under_way(
        mass in magnitudes(1.0, 50.0), drag in 0.01..0.1, keel in 0.1..0.6,
        current in [-2.0..2.0, -2.0..2.0], goal in [-30.0..30.0, -30.0..30.0],
        drive in prop::sample::select(vec![Drive::Steer, Drive::Split, Drive::Decomposed]),
        integrator in prop::sample::select(vec![RapierCorrected, Reference]),
    ) {
        let drag = Drag::quadratic(drag * mass)?.with_side_drag(keel * mass)?;
        let ship = Ship::default().with_drive(drive).with_thrust(10.0 * mass)?;
        let river = space(integrator, 30.0).with_wind(current)?;
        let body = Body::new(mass)?.with_drag(drag);
        let mut boat = Solo::ship(river, body, State::default(), ship, Intent::Goto(goal));
        let worst = worst_tick(&mut boat, 40.0);
        prop_assert!(worst < if integrator == Reference { 400.0 } else { 120.0 }, "{worst}");
        prop_assert!(boat.body().state().distance_to(&State::at(goal)) < 0.1);
    }
}

#[test]
fn a_damped_spring_comes_to_rest_cheaply_far_from_the_origin() {
    for integrator in [RapierCorrected, Reference] {
        let mut solo = Solo::new(earth(integrator, 60.0), ball(1.0, 0.0), State::at([0.0, 300.0]));
        let spring = |state: &State, _| {
            [0.0, 100.0 * (300.0 - state.position()[1]) - 10.0 * state.velocity()[1]]
        };
        solo.simulation.set_force(solo.id, CustomForce::new(spring)).unwrap();
        let worst = worst_tick(&mut solo, 12.0);
        assert!(worst < 200.0, "{integrator}: {worst}");
        assert_near(solo.body().state().position()[1], 300.0 - G / 100.0, 1e-4);
    }
}

/// Under a steady deceleration a, a body stops in v²/(2·a).
#[test]
fn dry_friction_stops_a_body_and_holds_it() {
    for (integrator, tolerance) in [(RapierCorrected, 1e-5), (Reference, 1e-9)] {
        for slope in [0.0, 1.0] {
            let world = space(integrator, 60.0).with_gravity([slope, 0.0]).unwrap();
            let mut solo = Solo::new(world, ball(1.0, 0.0), shot(5.0, 0.0));
            let friction = |state: &State, _| [-3.0 * state.velocity()[0].signum(), 0.0];
            solo.simulation.set_force(solo.id, CustomForce::new(friction)).unwrap();
            let worst = worst_tick(&mut solo, 4.0);
            assert!(worst < 1000.0, "{integrator}: {worst}");
            assert_near(solo.body().state().position()[0], 12.5 / (3.0 - slope), tolerance);
        }
    }
}
