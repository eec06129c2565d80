//! The bridge's short cuts for many bodies change no result.

use crate::support::*;
use dragline::rapier_0_36::Bridge;
use dragline::{Body, Command, Drag, Intent, Ship, World};
use proptest::prelude::*;
use rapier2d::prelude::*;

fn space() -> PhysicsWorld {
    PhysicsWorld { gravity: Vector::ZERO, ..PhysicsWorld::new() }
}

fn add_ball(world: &mut PhysicsWorld, index: usize) -> RigidBodyHandle {
    let body = RigidBodyBuilder::dynamic().translation(Vector::new(0.0, 3.0 * index as f32));
    world.insert(body, ColliderBuilder::ball(0.5).mass(1.0)).0
}

#[test]
fn a_sleeper_that_is_kicked_has_drag_at_once_and_one_that_is_removed_is_forgotten() {
    // The bridge finds its bodies in one way when it holds most of the world's, and another when few.
    for every in [1, 2, 10] {
        let (mut world, mut bridge) = (space(), Bridge::new());
        let all: Vec<_> = (0..100).map(|index| add_ball(&mut world, index)).collect();
        let ours: Vec<_> = all.into_iter().step_by(every).collect();
        for &handle in &ours {
            bridge.set_drag(&world, handle, Drag::quadratic(0.06).unwrap()).unwrap();
        }
        (0..120).for_each(|_| bridge.step(&mut world).unwrap());
        assert!(world.bodies.iter().all(|(_, body)| body.is_sleeping()));

        // New bodies take the places of the first two that go. Only one of them is given drag.
        let gone = [ours[0], ours[4], ours[5], ours[ours.len() - 1]];
        gone[..2].iter().for_each(|&handle| _ = world.remove_body(handle));
        let [bare, dragged] = [100, 101].map(|index| add_ball(&mut world, index));
        gone[2..].iter().for_each(|&handle| _ = world.remove_body(handle));
        bridge.set_drag(&world, dragged, Drag::quadratic(0.06).unwrap()).unwrap();
        let kicked = [(ours[1], 9.9), (ours[6], 9.9), (dragged, 9.9), (bare, 10.0)];
        for (handle, _) in kicked {
            world.bodies[handle].set_linvel(Vector::new(10.0, 0.0), true);
        }
        bridge.step(&mut world).unwrap();

        // k·v²·dt/m is 0.1 m/s.
        for (handle, speed) in kicked {
            assert_near(world.bodies[handle].linvel().x.into(), speed, 1e-5);
        }
        for handle in ours {
            assert_eq!(bridge.attachment(handle).is_none(), gone.contains(&handle));
        }
    }
}

#[test]
fn each_ship_of_a_fleet_arrives_in_the_tick_in_which_it_comes_to_rest_on_its_point() {
    let (mut world, mut bridge, ship) = (space(), Bridge::new(), Ship::default());
    let mut fleet = Vec::new();
    for index in 0..60 {
        let handle = add_ball(&mut world, index);
        bridge.set_drag(&world, handle, Drag::quadratic(0.01).unwrap()).unwrap();
        if index % 3 > 0 {
            let order = Intent::Goto([index as f64 - 30.5, 3.0 * index as f64]);
            bridge.steer(&world, handle, ship, order).unwrap();
            fleet.push((handle, order));
        }
    }
    for _ in 0..360 {
        bridge.step(&mut world).unwrap();
        for &(handle, order) in &fleet {
            let state = bridge.state(&world, handle).unwrap();
            assert_eq!(bridge.has_arrived(handle), ship.has_arrived(&state, order));
        }
    }
    assert!(fleet.iter().all(|&(handle, _)| bridge.has_arrived(handle)));
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_games_ship_turns_to_its_goal_as_the_plain_controller_does(
        heading in prop_oneof![Just(0.0), -3.1..3.1f32], spin in prop_oneof![Just(0.0), -3.0..3.0f32],
        // Dead astern, either way round is as short.
        goal in prop_oneof![Just([-20.0, 0.0]), [-40.0..40.0, -40.0..40.0]],
    ) {
        let (mut world, mut bridge, ship) = (space(), Bridge::new(), Ship::default());
        world.integration_parameters.dt = 1.0 / 64.0;
        let body = RigidBodyBuilder::dynamic().rotation(heading).angvel(spin);
        let (handle, collider) = world.insert(body, ColliderBuilder::ball(0.5).mass(1.0));
        bridge.steer(&world, handle, ship, Intent::Goto(goal))?;
        let same = World::default().with_gravity([0.0, 0.0])?.with_tick_rate(64.0)?;
        for tick in 0..150 {
            // Rapier itself learns of a new mass only in the step.
            let mass = if tick < 20 { 1.0 } else { 2.0 };
            world.colliders[collider].set_mass(mass as f32);
            let body = Body::new(mass)?.with_inertia(mass / 8.0)?;
            let state = bridge.state(&world, handle)?;
            let wanted = ship.control(&same, &body, &state, Intent::Goto(goal), Command::default());
            bridge.step(&mut world)?;
            let (wanted, found) = (wanted.load(), bridge.load(handle));
            assert_near(found.torque(), wanted.torque(), 1e-4);
            assert_near(found.force()[0], wanted.force()[0], 1e-4);
        }
    }
}
