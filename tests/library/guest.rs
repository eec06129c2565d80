//! What games do to their bodies and their clocks, and what the bridge must make of it.

use crate::support::*;
use dragline::rapier_0_36::{Bridge, Sets, Shot};
use dragline::*;
use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, Vector};

/// A ball of 2 kg with k/m = 0.006.
fn game(mut bridge: Bridge, body: RigidBodyBuilder) -> (PhysicsWorld, Bridge, RigidBodyHandle) {
    let mut world = PhysicsWorld::new();
    let (handle, _) = world.insert(body, ColliderBuilder::ball(0.1).mass(2.0));
    bridge.set_drag(&world, handle, Drag::quadratic(0.012).unwrap()).unwrap();
    (world, bridge, handle)
}

fn both() -> [Bridge; 2] {
    [Bridge::new(), Bridge::corrected()]
}

fn fly(
    world: &mut PhysicsWorld,
    bridge: &mut Bridge,
    body: RigidBodyHandle,
    ticks: usize,
) -> Vec<State> {
    let mut step = || bridge.step(world).and_then(|()| bridge.state(world, body)).unwrap();
    (0..ticks).map(|_| step()).collect()
}

fn miss(path: &[State], [x, y]: [f64; 2]) -> f64 {
    closest_approach(path.iter().map(|state| [state.position()[0] - x, state.position()[1] - y]))
}

fn codes(bridge: &Bridge) -> Vec<&'static str> {
    bridge.warnings().map(|(_, warning)| warning.code()).collect()
}

fn add_floor(world: &mut PhysicsWorld, friction: f32) {
    let rule = rapier2d::prelude::CoefficientCombineRule::Min;
    let floor = ColliderBuilder::cuboid(50.0, 0.5).friction(friction).friction_combine_rule(rule);
    world.insert_collider(floor.translation(Vector::Y * -0.6), None);
}

#[test]
fn a_pooled_body_keeps_its_mass() -> Result<()> {
    for bridge in both() {
        let (mut world, mut bridge, ball) =
            game(bridge, RigidBodyBuilder::dynamic().additional_mass(3.0));
        fly(&mut world, &mut bridge, ball, 1);
        world.bodies[ball].set_enabled(false);
        fly(&mut world, &mut bridge, ball, 3);
        world.bodies[ball].set_enabled(true);

        let aim = bridge.aim_at(&world, ball, 50.0, [80.0, 3.0])?;
        let shot = bridge.predictor(&world, ball)?.aim(&aim)?;
        world.bodies[ball].set_linvel(Vector::ZERO, true);
        world.bodies[ball].apply_impulse(shot.velocity.map(|part| 5.0 * part as f32).into(), true);
        assert_near(world.bodies[ball].linvel().length().into(), 50.0, 1e-4);
        assert!(miss(&fly(&mut world, &mut bridge, ball, 300), [80.0, 3.0]) < 1e-3);
    }
    Ok(())
}

#[test]
fn aiming_twice_gives_the_same_shot() -> Result<()> {
    let (mut world, bridge, ball) = game(Bridge::new(), RigidBodyBuilder::dynamic());
    let first = bridge.aim_at(&world, ball, 50.0, [40.0, 0.0])?;
    world.bodies[ball].set_linvel(Vector::new(30.0, 40.0), true);
    assert_eq!(bridge.aim_at(&world, ball, 50.0, [40.0, 0.0])?, first);
    assert_ne!(bridge.aim_from(&world, ball, 50.0, [40.0, 0.0])?, first);
    Ok(())
}

#[test]
fn a_shot_aimed_in_a_pause_hits_once_the_game_goes_on() -> Result<()> {
    for bridge in both() {
        let (mut world, mut bridge, ball) = game(bridge, RigidBodyBuilder::dynamic());
        let dt = 1.0 / 144.0;
        for halvings in [0; 5].into_iter().chain(1..160) {
            world.integration_parameters.dt = (f64::from(dt) * 0.5f64.powi(halvings)) as f32;
            bridge.step(&mut world)?;
        }
        assert_eq!(world.integration_parameters.dt, 0.0);
        let shot = bridge.predictor(&world, ball)?.aim(&bridge.aim_at(
            &world,
            ball,
            50.0,
            [80.0, 3.0],
        )?)?;
        assert_eq!((shot.hits, &shot.caveats[..]), (true, &[Caveat::Paused][..]));

        world.bodies[ball].set_linvel(shot.velocity.map(|part| part as f32).into(), true);
        world.integration_parameters.dt = dt;
        assert!(miss(&fly(&mut world, &mut bridge, ball, 500), [80.0, 3.0]) < 1e-3);
    }
    Ok(())
}

#[test]
fn a_body_that_cannot_turn_keeps_its_spin() {
    let body = RigidBodyBuilder::dynamic().lock_rotations().angvel(3.0);
    let (mut world, mut bridge, ball) = game(Bridge::corrected(), body);
    let end = fly(&mut world, &mut bridge, ball, 60)[59];
    assert_near(end.heading(), 3.0, 1e-5);
    assert!(fly(&mut world, &mut bridge, ball, 600).iter().all(|state| state.spin() == 3.0));
}

#[test]
fn a_body_that_the_wind_is_moving_stays_awake() -> Result<()> {
    for (bridge, on_ice) in
        both().into_iter().flat_map(|each| [(each.clone(), false), (each, true)])
    {
        let (mut world, mut bridge, ball) = game(bridge, RigidBodyBuilder::dynamic());
        if on_ice {
            add_floor(&mut world, 0.0)
        } else {
            world.gravity = Vector::ZERO
        }
        bridge.set_wind([5.0, 0.0])?;
        // The airspeed decays as u/(1 + k·u·t/m).
        let expected = 5.0 - 5.0 / (1.0 + 0.006 * 5.0 * 10.0);
        assert_near(fly(&mut world, &mut bridge, ball, 600)[599].velocity()[0], expected, 1e-3);
    }
    Ok(())
}

#[test]
fn a_body_that_friction_holds_sleeps_in_the_wind() -> Result<()> {
    for bridge in both() {
        let (mut world, mut bridge, ball) =
            game(bridge, RigidBodyBuilder::dynamic().lock_rotations());
        add_floor(&mut world, 0.5);
        bridge.set_wind([5.0, 0.0])?;
        fly(&mut world, &mut bridge, ball, 120);
        assert!(world.bodies[ball].is_sleeping());
    }
    Ok(())
}

#[test]
fn a_shot_from_the_ground_is_predicted_exactly_and_says_that_it_touches() -> Result<()> {
    for bridge in both() {
        let (mut world, mut bridge, ball) = game(bridge, RigidBodyBuilder::dynamic());
        add_floor(&mut world, 0.5);
        fly(&mut world, &mut bridge, ball, 20);
        let shot = bridge.predictor(&world, ball)?.aim(&bridge.aim_at(
            &world,
            ball,
            30.0,
            [40.0, 9.0],
        )?)?;
        assert_eq!(shot.caveats, [Caveat::Touching]);
        world.bodies[ball].set_linvel(shot.velocity.map(|part| part as f32).into(), true);
        let path: Vec<State> = bridge.predict(&world, ball)?.take(120).collect();
        assert_eq!(fly(&mut world, &mut bridge, ball, 120), path);
        assert!(miss(&path, [40.0, 9.0]) < 1e-3);
    }
    Ok(())
}

#[test]
fn the_ground_is_where_gravity_pulls() -> Result<()> {
    let (mut world, bridge, ball) = game(Bridge::new(), RigidBodyBuilder::dynamic());
    let [upright, flipped] = [-1.0, 1.0].map(|down| {
        world.gravity = Vector::Y * 9.81 * down as f32;
        let predictor = bridge.predictor(&world, ball).unwrap().with_ground(0.0).unwrap();
        let shot = predictor.aim(&Aim::new(State::default(), 30.0, [40.0, 0.0]).unwrap()).unwrap();
        let outcome =
            predictor.outcomes(&[State::default().with_velocity(shot.velocity)], 9.0).unwrap()[0];
        assert!(shot.hits);
        [
            -down * shot.angle,
            outcome.landing.unwrap().position[0],
            -down * outcome.apex.unwrap().position[1],
        ]
    });
    assert_near(flipped[1], 40.0, 0.01);
    upright.into_iter().zip(flipped).for_each(|(a, b)| assert_near(a, b, 1e-3));
    Ok(())
}

#[test]
fn caps_are_reported_while_they_act() {
    let fast =
        RigidBodyBuilder::dynamic().linvel(Vector::X * 900.0).angvel(100.0).angular_damping(1.0);
    let (mut world, mut bridge, ball) = game(Bridge::new(), fast);
    fly(&mut world, &mut bridge, ball, 1);
    assert_eq!(codes(&bridge), ["speed-cap", "spin-cap"]);
    fly(&mut world, &mut bridge, ball, 1);
    assert_eq!(codes(&bridge), [""; 0]);
}

#[test]
fn a_slow_drift_far_away_moves_or_is_warned_of() -> Result<()> {
    for (x, corrected, warns) in [(1e4, false, true), (1e4, true, false), (10.0, false, false)] {
        let start = State::at([x, 0.0]).with_velocity([0.1, 0.0]);
        let expected: &[&str] = if warns { &["coarse-f32"] } else { &[] };
        let integrator = if corrected { Integrator::RapierCorrected } else { Integrator::Rapier };
        let mut lab = Solo::new(space(integrator, 60.0), Body::default(), start);
        let moved = lab.after(10.0).position()[0] - x;
        assert_eq!(lab.warning_codes(), expected);
        assert_near(moved, if warns { 0.0 } else { 1.0 }, 2e-3);

        let (mut world, mut bridge) = (PhysicsWorld::new(), both()[usize::from(corrected)].clone());
        world.gravity = Vector::ZERO;
        let shot =
            Shot::new(RigidBodyBuilder::dynamic().can_sleep(false), ColliderBuilder::ball(0.5));
        let body = bridge.fire(&mut world.bodies, &mut world.colliders, &shot, start)?;
        let mut path = bridge.predict(&world, body)?;
        assert_eq!(path.nth(599), fly(&mut world, &mut bridge, body, 600).pop());
        assert_eq!(
            (codes(&bridge), path.caveats() == [Caveat::Coarse]),
            (expected.to_vec(), warns)
        );
    }
    Ok(())
}

#[test]
fn the_spin_cap_does_not_take_a_golf_balls_lift() -> Result<()> {
    let (mut world, mut bridge, golf) = (PhysicsWorld::new(), Bridge::corrected(), Ball::Golf);
    let shape = ColliderBuilder::ball(golf.radius() as f32).mass(golf.mass() as f32);
    let drive = Shot::new(RigidBodyBuilder::dynamic(), shape).with_drag(Drag::ball(
        golf,
        golf.radius(),
        1.225,
    )?);
    let launch = shot(167.0 * 0.44704, 10.9).with_spin(2686.0 / 60.0 * std::f64::consts::TAU);
    let ball = bridge.fire(&mut world.bodies, &mut world.colliders, &drive, launch)?;
    let path = fly(&mut world, &mut bridge, ball, 600);
    let carry = path.iter().find(|state| state.position()[1] < 0.0).unwrap().position()[0];
    assert_near(carry / 0.9144, 275.0, 0.03 * 275.0);
    assert!(!world.bodies[ball].is_fast_rotation_allowed(), "the game's own setting is put back");
    Ok(())
}

#[test]
fn separate_sets_fly_as_the_bundle_does() -> Result<()> {
    for bridge in both() {
        let body = RigidBodyBuilder::dynamic().linvel(Vector::new(9.0, 4.0));
        let (mut bundle, mut bridge, ball) = game(bridge, body.clone());
        let (mut parts, mut twin, _) = game(bridge.clone(), body);
        for expected in fly(&mut bundle, &mut bridge, ball, 50) {
            twin.before_step(Sets {
                gravity: parts.gravity,
                integration_parameters: &parts.integration_parameters,
                bodies: &mut parts.bodies,
                colliders: &parts.colliders,
                narrow_phase: &parts.narrow_phase,
                impulse_joints: &parts.impulse_joints,
                multibody_joints: &parts.multibody_joints,
            })?;
            assert_eq!(twin.before_step(&mut parts), Err(Error::StepUnfinished));
            assert_eq!(twin.predict(&parts, ball).err(), Some(Error::StepUnfinished));
            parts.step();
            twin.after_step(&mut parts.bodies);
            assert_eq!(twin.state_in(&parts, ball)?, expected);
            assert_eq!(parts.bodies[ball].user_force(), Vector::ZERO);
        }
    }
    Ok(())
}

#[test]
fn a_force_that_is_not_finite_leaves_the_world_as_it_was() -> Result<()> {
    for bridge in both() {
        let (mut world, mut bridge, ball) =
            game(bridge, RigidBodyBuilder::dynamic().linvel(Vector::X));
        let bad = Shot::new(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.1))
            .with_force(CustomForce::new(|_, _| [f64::NAN, 0.0]));
        let other =
            bridge.fire(&mut world.bodies, &mut world.colliders, &bad, State::at([9.0, 0.0]))?;
        assert!(matches!(bridge.step(&mut world), Err(Error::ForceNotFinite { .. })));
        assert_eq!(
            (world.bodies[ball].linvel(), world.bodies[ball].user_force()),
            (Vector::X, Vector::ZERO)
        );
        assert_eq!(bridge.predictor(&world, other).err(), Some(Error::FieldLeftOut));
        bridge.release(other);
        bridge.step(&mut world)?;
    }
    Ok(())
}
