//! Sleeping bodies near a path: left alone they raise no caveat, and disturbed they are seen.

use dragline::rapier_0_36::{Bridge, Effort, Level, copy_world};
use dragline::{Caveat, Drag, Until};
use rapier2d::prelude::*;

use super::levels::{Grenade, fly};

const TICKS: usize = 120;

/// A crate that sleeps on a rope, above where the grenade passes after 0.9 s.
fn hanging_crate() -> (PhysicsWorld, RigidBodyHandle, ImpulseJointHandle, Grenade) {
    let mut world = PhysicsWorld::new();
    world.insert_collider(ColliderBuilder::cuboid(80.0, 1.0).translation(Vector::NEG_Y), None);
    let hook = world.insert_body(RigidBodyBuilder::fixed().translation(Vector::new(18.0, 11.0)));
    let load = RigidBodyBuilder::dynamic().translation(Vector::new(18.0, 9.0));
    let (load, _) = world.insert(load, ColliderBuilder::cuboid(1.0, 1.0));
    let rope = world.insert_impulse_joint(hook, load, RopeJointBuilder::new(2.0));
    (0..120).for_each(|_| world.step());
    assert!(world.bodies[load].is_sleeping());
    (world, load, rope, Grenade::ball(0.2, [0.0, 2.0], [20.0, 7.5]))
}

/// The caveats at each effort. Each forecast is checked against the engine as far as it claims.
fn caveats(world: &PhysicsWorld, bridge: &Bridge, grenade: &Grenade) -> [Vec<Caveat>; 3] {
    let (mut copy, mut real_bridge) = (copy_world(world), bridge.clone());
    let body = grenade.fire(&mut copy, &mut real_bridge);
    let real = fly((&mut copy, &mut real_bridge), body, TICKS, &());
    [Effort::Quick, Effort::Balanced, Effort::Exact].map(|effort| {
        let (level, until) = (Level::from(world).with_effort(effort), Until::ticks(TICKS as u64));
        let forecast = bridge.forecast_shot(level, &grenade.shot(), grenade.launch, until).unwrap();
        assert_eq!(forecast.states[..=forecast.exact_ticks], real[..=forecast.exact_ticks]);
        forecast.caveats
    })
}

#[test]
fn a_sleeper_is_harmless_until_its_rope_is_cut() {
    let (mut world, load, rope, grenade) = hanging_crate();
    assert_eq!(caveats(&world, &Bridge::new(), &grenade), [[], [], []]);

    world.remove_impulse_joint(rope);
    assert!(world.bodies[load].is_sleeping());
    assert_eq!(
        caveats(&world, &Bridge::new(), &grenade),
        [vec![Caveat::MovingBodies], vec![], vec![]]
    );
    let until = Until::ticks(TICKS as u64);
    let forecast = Bridge::new().forecast_shot(&world, &grenade.shot(), grenade.launch, until);
    assert_eq!(forecast.unwrap().hits[0].what, world.bodies[load].colliders()[0]);
}

/// The sleeper is heavy and high up, but its energy is no use to a crowd that cannot reach it.
#[test]
fn a_sleeper_by_the_path_and_a_distant_crowd_raise_no_caveat() {
    let (mut world, load, _, grenade) = hanging_crate();
    world.bodies[load].set_additional_mass(1e4, true);
    let floor = ColliderBuilder::cuboid(50.0, 1.0).translation(Vector::new(250.0, -1.0));
    world.insert_collider(floor, None);
    for index in 0..40u8 {
        let body = RigidBodyBuilder::dynamic()
            .translation(Vector::new(210.0 + 2.0 * f32::from(index), 0.5));
        world.insert(body.can_sleep(false), ColliderBuilder::cuboid(0.5, 0.5));
    }
    (0..120).for_each(|_| world.step());
    assert_eq!(caveats(&world, &Bridge::new(), &grenade), [[], [], []]);
}

/// At 3 m/s the heavy body could never get to the path in time, but what it hits can.
#[test]
fn a_heavy_body_can_knock_a_light_one_into_the_path() {
    let mut world = PhysicsWorld { gravity: Vector::ZERO, ..PhysicsWorld::new() };
    // Each ball is a twentieth of the one behind it, and leaves nearly twice as fast.
    for index in 0..5u8 {
        let at = Vector::new(30.0, -40.0 + 1.1 * f32::from(index));
        let speed = if index == 0 { 3.0 } else { 0.0 };
        let ball = ColliderBuilder::ball(0.5).mass(1e6 / 20f32.powi(index.into())).restitution(1.0);
        world.insert(RigidBodyBuilder::dynamic().translation(at).linvel(Vector::Y * speed), ball);
    }
    let grenade = Grenade::ball(0.2, [29.0, 0.0], [1.0, 0.0]);
    let expected = [vec![Caveat::MovingBodies], vec![], vec![]];
    assert_eq!(caveats(&world, &Bridge::new(), &grenade), expected);
    let until = Until::ticks(TICKS as u64);
    let forecast = Bridge::new().forecast_shot(&world, &grenade.shot(), grenade.launch, until);
    assert!(!forecast.unwrap().hits.is_empty());
}

#[test]
fn the_wind_wakes_sleepers_only_when_the_game_asks() {
    let (mut world, mut bridge) = (PhysicsWorld::new(), Bridge::new());
    world.insert_collider(ColliderBuilder::cuboid(500.0, 1.0).translation(Vector::NEG_Y), None);
    let [ball, anvil, bare] = [(0.0, 1.0), (-10.0, 900.0), (-20.0, 1.0)].map(|(x, mass)| {
        let body = RigidBodyBuilder::dynamic().translation(Vector::new(x, 0.5));
        let shape =
            if mass > 1.0 { ColliderBuilder::cuboid(0.5, 0.5) } else { ColliderBuilder::ball(0.5) };
        world.insert(body, shape.mass(mass)).0
    });
    for body in [ball, anvil] {
        bridge.set_drag(&world, body, Drag::quadratic(0.05).unwrap()).unwrap();
    }
    let asleep =
        |world: &PhysicsWorld| [ball, anvil, bare].map(|it| world.bodies[it].is_sleeping());
    fly((&mut world, &mut bridge), ball, 90, &());
    bridge.wake_in_wind(&mut world.bodies);
    bridge.set_wind([10.0, 0.0]).unwrap();
    fly((&mut world, &mut bridge), ball, 1, &());
    assert_eq!(asleep(&world), [true; 3]);

    bridge.wake_in_wind(&mut world.bodies);
    assert_eq!(asleep(&world), [false, false, true]);
    let rolled = fly((&mut world, &mut bridge), ball, 120, &())[120];
    assert!(rolled.position()[0] > 2.0);
    assert_eq!(asleep(&world), [false, true, true]);
}

#[test]
fn a_body_tied_to_a_soft_body_is_jointed() {
    let (mut world, bridge) = (PhysicsWorld::new(), Bridge::new());
    let (load, _) = world.insert(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.2));
    let rope = SoftBodyBuilder::rope(Vector::X, Vector::X * 3.0, 4).pinned_particles([3]);
    let rope = world.insert_soft_body(rope);
    world.soft_bodies[rope].attach_particle(0, load, &world.bodies);
    assert!(bridge.predict(&world, load).unwrap().caveats().contains(&Caveat::Jointed));
    assert!(bridge.predict_in(&world, load).unwrap().caveats().contains(&Caveat::Jointed));
    let path =
        bridge.predictor_in(&world, load).unwrap().predict(dragline::State::default()).unwrap();
    assert!(path.caveats().contains(&Caveat::Jointed));
    let forecast = bridge.forecast(&world, load, Until::ticks(60)).unwrap();
    assert!(forecast.caveats.is_empty());
    assert_eq!(forecast.states, fly((&mut world, &mut bridge.clone()), load, 60, &()));

    let apart = RigidBodyBuilder::dynamic().translation(Vector::X * 50.0);
    let (free, _) = world.insert(apart, ColliderBuilder::ball(0.2));
    assert!(!bridge.predict(&world, free).unwrap().caveats().contains(&Caveat::Jointed));
}

#[test]
fn a_copy_of_a_world_keeps_its_settings_and_joints() {
    let (mut world, load, ..) = hanging_crate();
    world.gravity = Vector::new(30.0, -490.0);
    world.integration_parameters.num_solver_iterations = 7;
    world.bodies[load].set_linvel(Vector::X * 5.0, true);
    let [real, copied] = [copy_world(&world), world]
        .map(|mut world| fly((&mut world, &mut Bridge::new()), load, 60, &()));
    assert_eq!(real, copied);
}

#[test]
fn a_state_needs_no_mass() {
    let (mut world, mut bridge) = (PhysicsWorld::new(), Bridge::new());
    let station = RigidBodyBuilder::kinematic_velocity_based().translation(Vector::X).angvel(0.25);
    let (station, _) = world.insert(station, ColliderBuilder::cuboid(10.0, 4.0));
    let marker = world.insert_body(RigidBodyBuilder::fixed().translation(Vector::Y));
    bridge.step(&mut world).unwrap();
    let state = bridge.state(&world, station).unwrap();
    assert_eq!((state.position(), state.spin()), ([1.0, 0.0], 0.25));
    assert_eq!(bridge.state(&world, marker).unwrap().position(), [0.0, 1.0]);
}
