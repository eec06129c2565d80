//! The bridge is a good guest in a game's own Rapier world, and the model is that world's equal.

use crate::support::*;
use dragline::rapier_0_36::Bridge;
use dragline::{Caveat, Drag, DragLaw, Error, Integrator, Intent, Load, Ship, State, Warning};
use proptest::prelude::*;
use rapier2d::prelude::*;

fn with_ball(body: RigidBodyBuilder) -> (PhysicsWorld, RigidBodyHandle) {
    let mut world = PhysicsWorld::new();
    let (handle, _) = world.insert(body, ColliderBuilder::ball(0.5).density(3.0));
    (world, handle)
}

fn drag(k: f64) -> Drag {
    Drag::quadratic(k).unwrap()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_model_equals_rapier_after_every_step(
        rate in 20.0..240.0f32, substeps in 1..10usize, extra in 0..3usize, density in 0.05..500.0f32,
        damping in [prop_oneof![Just(0.0), 0.0..3.0f32], prop_oneof![Just(0.0), 0.0..3.0f32]],
        gravity_scale in -1.0..2.0f32, cap in prop_oneof![Just(400.0), 5.0..60.0f32], fast_rotation: bool,
        velocity in [-50.0..50.0f32, -50.0..50.0f32], heading in -3.0..3.0f32,
        spin in prop_oneof![Just(0.0), -90.0..90.0f32], own in [-9.0..9.0f32, -9.0..9.0f32, -0.1..0.1f32],
        c in prop_oneof![Just(0.0), 0.0..0.05], corrected: bool,
    ) {
        let mut world = PhysicsWorld::new();
        world.integration_parameters.dt = 1.0 / rate;
        world.integration_parameters.num_solver_iterations = substeps;
        world.integration_parameters.normalized_max_linear_velocity = cap;
        let body = RigidBodyBuilder::dynamic()
            .linvel(velocity.into()).rotation(heading).angvel(spin).can_sleep(false)
            .linear_damping(damping[0]).angular_damping(damping[1]).gravity_scale(gravity_scale)
            .allow_fast_rotation(fast_rotation).additional_solver_iterations(extra);
        let (handle, _) = world.insert(body, ColliderBuilder::ball(0.5).density(density));
        world.bodies[handle].add_force(Vector::new(own[0], own[1]), true);
        world.bodies[handle].add_torque(own[2], true);

        let mut bridge = if corrected { Bridge::corrected() } else { Bridge::new() };
        bridge.set_wind([2.0, -1.0])?;
        bridge.set_drag(&world, handle, drag(c * f64::from(density)))?;
        let mut path = bridge.predict(&world, handle)?;
        for step in 0..200 {
            // With no drag to add, the engine runs with nothing of the bridge's in it.
            if c == 0.0 && !corrected { world.step() } else { bridge.step(&mut world)? }
            prop_assert_eq!(path.next(), Some(bridge.state(&world, handle)?), "step {}", step);
        }
    }
}

#[test]
fn the_bridge_flies_as_the_rapier_integrators_do() {
    for (mut bridge, integrator) in
        [(Bridge::new(), Integrator::Rapier), (Bridge::corrected(), Integrator::Reference)]
    {
        let mut world = PhysicsWorld::new();
        let handle = world.insert_body(
            RigidBodyBuilder::dynamic().additional_mass(2.0).linvel([6.0, 5.0].into()),
        );
        bridge.set_drag(&world, handle, drag(0.16)).unwrap();
        let mut solo = Solo::new(
            earth(integrator, 60.0),
            ball(2.0, 0.16),
            State::default().with_velocity([6.0, 5.0]),
        );
        for _ in 0..60 {
            bridge.step(&mut world).unwrap();
            assert!(bridge.state(&world, handle).unwrap().distance_to(&solo.step()) < 3e-6);
        }
    }
}

#[test]
fn the_games_own_forces_are_left_alone_and_ours_never_pile_up() {
    for mut bridge in [Bridge::new(), Bridge::corrected()] {
        let (mut world, handle) = with_ball(RigidBodyBuilder::dynamic().gravity_scale(0.0));
        let mass = f64::from(world.bodies[handle].mass());
        bridge.set_load(&world, handle, Load::new([0.0, 3.0], 0.2).unwrap()).unwrap();
        world.bodies[handle].add_force(Vector::new(0.7, 0.0), true);
        for step in 1..=60 {
            bridge.step(&mut world).unwrap();
            let body = &world.bodies[handle];
            assert_eq!((body.user_force(), body.user_torque()), (Vector::new(0.7, 0.0), 0.0));
            assert_near(body.linvel().x.into(), 0.7 / mass * f64::from(step) / 60.0, 1e-5);
            assert_near(body.linvel().y.into(), 3.0 / mass * f64::from(step) / 60.0, 1e-5);
        }
    }
}

#[test]
fn a_body_comes_to_rest_on_a_floor_and_sleeps_until_it_is_driven() {
    for mut bridge in [Bridge::new(), Bridge::corrected()] {
        let (mut world, handle) =
            with_ball(RigidBodyBuilder::dynamic().translation([0.0, 3.0].into()));
        world.insert_collider(ColliderBuilder::cuboid(50.0, 0.5).restitution(0.5), None);
        bridge.set_drag(&world, handle, drag(0.1)).unwrap();
        (0..400).for_each(|_| bridge.step(&mut world).unwrap());
        assert!(world.bodies[handle].is_sleeping());
        assert_near(world.bodies[handle].translation().y.into(), 1.0, 0.01);

        let ship = Ship::default().with_thrust(60.0).unwrap();
        bridge.steer(&world, handle, ship, Intent::Goto([8.0, 6.0])).unwrap();
        (0..400).for_each(|_| bridge.step(&mut world).unwrap());
        assert!(ship.has_arrived(&bridge.state(&world, handle).unwrap(), Intent::Goto([8.0, 6.0])));
        assert_near(
            bridge.load(handle).force()[1],
            f64::from(world.bodies[handle].mass()) * G,
            1e-3,
        );
    }
}

#[test]
fn bodies_that_would_ignore_forces_are_refused_and_removed_ones_forgotten() {
    let (mut world, handle) = with_ball(RigidBodyBuilder::dynamic());
    let massless = world.insert_body(RigidBodyBuilder::dynamic());
    let point_mass = world.insert_body(RigidBodyBuilder::dynamic().additional_mass(1.0));
    let mut bridge = Bridge::new();
    assert_eq!(bridge.set_drag(&world, massless, drag(0.1)), Err(Error::NoMass));
    assert_eq!(
        bridge.steer(&world, point_mass, Ship::default(), Intent::default()),
        Err(Error::NoInertia)
    );
    bridge.set_drag(&world, handle, drag(0.1)).unwrap();
    world.remove_body(handle);
    assert_eq!(bridge.step(&mut world), Ok(()));
    assert_eq!(bridge.predict(&world, handle).err(), Some(Error::NoSuchBody));
}

#[test]
fn the_bridge_warns_as_a_simulation_does() {
    let warnings = |bridge: &Bridge| bridge.warnings().collect::<Vec<_>>();
    for (mut bridge, is_plain) in [(Bridge::new(), true), (Bridge::corrected(), false)] {
        let mut world = PhysicsWorld::new();
        let pellet = RigidBodyBuilder::dynamic().additional_mass(0.004).linvel([30.0, 0.0].into());
        let pellet = world.insert_body(pellet);
        bridge.set_drag(&world, pellet, drag(0.01)).unwrap();
        (0..5).for_each(|_| bridge.step(&mut world).unwrap());
        match warnings(&bridge)[..] {
            [(body, Warning::StiffDrag { z, .. })] if is_plain && body == pellet => {
                assert_near(z, 0.01 * 30.0 / 60.0 / 0.004, 1e-6);
            }
            ref other => assert!(!is_plain && other.is_empty(), "{other:?}"),
        }
        bridge.set_drag(&world, pellet, drag(1e-4).with_law(DragLaw::PerAxis)).unwrap();
        bridge.step(&mut world).unwrap();
        assert_eq!(warnings(&bridge), [(pellet, Warning::PerAxisDrag)]);
        bridge.release(pellet);

        // It can lift its own weight, but not the game's force as well.
        let (drone, _) =
            world.insert(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.5).mass(2.0));
        let ship = Ship::default().with_thrust(25.0).unwrap();
        bridge.steer(&world, drone, ship, Intent::Goto([0.0, 5.0])).unwrap();
        bridge.step(&mut world).unwrap();
        assert_eq!(warnings(&bridge), []);
        world.bodies[drone].add_force(Vector::new(0.0, -8.0), true);
        bridge.step(&mut world).unwrap();
        let [(_, Warning::TooWeak { needed, .. })] = warnings(&bridge)[..] else { panic!() };
        assert_near(needed, 2.0 * G + 8.0, 1e-5);
    }
}

#[test]
fn a_predictor_given_the_games_floor_lands_on_it() {
    let (world, handle) = with_ball(RigidBodyBuilder::dynamic());
    let predictor =
        Bridge::corrected().predictor(&world, handle).unwrap().with_ground(-5.0).unwrap();
    let landing = predictor.outcomes(&[State::default()], 10.0).unwrap()[0].landing.unwrap();
    assert_near(landing.time, (10.0 / G).sqrt(), 1e-6);
}

#[test]
fn a_cap_and_an_off_centre_mass_are_told_of() {
    let caveats = |world: &PhysicsWorld, handle| {
        let mut path = Bridge::new().predict(world, handle).unwrap();
        path.nth(10);
        path.caveats()
    };
    let (mut world, plain) = with_ball(RigidBodyBuilder::dynamic());
    assert_eq!(caveats(&world, plain), []);
    let aim = Bridge::new().aim_from(&world, plain, 900.0, [80.0, 0.0]).unwrap();
    let solution = Bridge::new().predictor(&world, plain).unwrap().aim(&aim).unwrap();
    assert_eq!((solution.hits, solution.caveats), (true, vec![Caveat::Capped]));

    world.bodies[plain].set_linvel([900.0, 0.0].into(), true);
    assert_eq!(caveats(&world, plain), [Caveat::Capped]);
    let (lopsided, _) = world
        .insert(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.5).translation(Vector::X));
    assert_eq!(caveats(&world, lopsided), [Caveat::OffCentreMass]);
}
