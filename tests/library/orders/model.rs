//! Ships whose model is wrong or incomplete: joints, loads, and a game's own forces.

use dragline::rapier_0_36::Bridge;
use dragline::{CustomForce, Drag, Drive, Intent, Ship, State};
use rapier2d::prelude::*;

use crate::support::assert_near;

fn space() -> (PhysicsWorld, Bridge) {
    (PhysicsWorld { gravity: Vector::ZERO, ..PhysicsWorld::new() }, Bridge::new())
}

/// Seconds until `ship` has arrived, with no warning on the way. `before` is called in each tick,
/// and the force `wind` is added where the bridge cannot see it.
#[track_caller]
fn arrive(
    (world, bridge): (&mut PhysicsWorld, &mut Bridge),
    ship: RigidBodyHandle,
    wind: Vector,
    mut before: impl FnMut(&mut PhysicsWorld, &mut Bridge),
) -> f64 {
    let has_arrived = |_: &u32| {
        before(world, bridge);
        let step = |world: &mut PhysicsWorld| {
            world.bodies[ship].add_force(wind, true);
            world.step();
        };
        bridge.step_with(world, step).unwrap();
        assert_eq!(bridge.warnings().next(), None);
        bridge.has_arrived(ship)
    };
    f64::from((1..3600).find(has_arrived).expect("it did not arrive in a minute")) / 60.0
}

#[test]
fn a_ship_with_pods_on_fixed_joints_flies_as_one_body_does() {
    for &drive in Drive::ALL {
        let [whole, jointed] = [false, true].map(|is_jointed| {
            let (mut world, mut bridge) = space();
            let (hull, _) = world
                .insert(RigidBodyBuilder::dynamic(), ColliderBuilder::cuboid(1.5, 0.8).mass(10.0));
            // The pods differ, so the common centre is off the line of thrust.
            for (at, mass) in [(Vector::new(-2.0, 0.8), 4.0), (Vector::new(-2.0, -0.8), 1.0)] {
                let pod = ColliderBuilder::ball(0.4).mass(mass);
                if is_jointed {
                    let (pod, _) = world.insert(RigidBodyBuilder::dynamic().translation(at), pod);
                    world.insert_impulse_joint(
                        hull,
                        pod,
                        FixedJointBuilder::new().local_anchor1(at),
                    );
                } else {
                    world.insert_collider(pod.translation(at), Some(hull));
                }
            }
            let ship = Ship::default()
                .with_drive(drive)
                .with_thrust(200.0)
                .unwrap()
                .with_torque(60.0)
                .unwrap();
            bridge.steer(&world, hull, ship, Intent::Goto([40.0, 25.0])).unwrap();
            arrive((&mut world, &mut bridge), hull, Vector::ZERO, |_, _| {})
        });
        assert_near(jointed, whole, 0.05 * whole);
    }
}

#[test]
fn a_keel_that_is_a_custom_force_gives_the_same_voyage() {
    let keel = Drag::quadratic(15.0).unwrap().with_side_drag(600.0).unwrap();
    let [known, custom] = [false, true].map(|is_custom| {
        let (mut world, mut bridge) = space();
        let (boat, _) = world
            .insert(RigidBodyBuilder::dynamic(), ColliderBuilder::capsule_x(2.0, 0.8).mass(400.0));
        if is_custom {
            let force = CustomForce::new(move |state, _| keel.force(state, [2.0, 0.0]));
            bridge.attach(&world.bodies, &world.colliders, boat).unwrap().set_force(force);
        } else {
            bridge.set_wind([2.0, 0.0]).unwrap();
            bridge.set_drag(&world, boat, keel).unwrap();
        }
        let ship = Ship::default().with_drive(Drive::Forward).with_thrust(1200.0).unwrap();
        let ship = ship.with_torque(1500.0).unwrap().with_tolerance(1.0).unwrap();
        bridge.steer(&world, boat, ship, Intent::Goto([0.0, 40.0])).unwrap();
        arrive((&mut world, &mut bridge), boat, Vector::ZERO, |_, _| {})
    });
    assert_near(custom, known, 0.05 * known);
}

#[test]
fn a_ship_holds_station_against_a_wind_that_it_is_not_told_of() {
    for &drive in Drive::ALL {
        let (mut world, mut bridge) = space();
        let (ship, _) =
            world.insert(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.5).mass(1.0));
        bridge
            .steer(&world, ship, Ship::default().with_drive(drive), Intent::Goto([20.0, 5.0]))
            .unwrap();
        let mut fly = || arrive((&mut world, &mut bridge), ship, Vector::new(3.0, -2.0), |_, _| {});
        assert!(fly() < 15.0, "{drive}");
        // It stays there in each of the next 300 ticks.
        assert!((0..300).all(|_| fly() < 0.02), "{drive}");
        let [x, y] = bridge.load(ship).force();
        assert!((x + 3.0).hypot(y - 2.0) < 0.05, "{drive}: {x}, {y}");
    }
}

#[test]
fn a_ship_that_avoids_reaches_a_port_on_a_turning_hull() {
    let (mut world, mut bridge) = space();
    let turning = RigidBodyBuilder::kinematic_velocity_based().angvel(0.25);
    let (station, hull) = world.insert(turning, ColliderBuilder::cuboid(10.0, 4.0));
    bridge.avoid_collider(hull);
    let start = RigidBodyBuilder::dynamic().translation(Vector::new(60.0, 0.0));
    let (ship, nose) = world.insert(start, ColliderBuilder::ball(1.2).mass(1.0));
    let figures = Ship::default().with_tolerance(0.2).unwrap().with_avoidance(1.2).unwrap();
    let time = arrive((&mut world, &mut bridge), ship, Vector::ZERO, |world, bridge| {
        let heading = world.bodies[station].rotation().angle().into();
        let port = State::default().with_heading(heading).with_spin(0.25).anchor([12.0, 0.0]);
        bridge.steer(&*world, ship, figures, Intent::Follow(port.into())).unwrap();
        assert!(
            world.contact_pair(hull, nose).is_none_or(|it| it.total_impulse_magnitude() == 0.0)
        );
    });
    assert!(time < 15.0, "{time} s");
}

#[test]
fn a_games_follower_with_no_offset_stops_just_clear_of_its_leader() {
    let (mut world, mut bridge) = space();
    let (ship, _) = world.insert(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.5).mass(1.0));
    let long = RigidBodyBuilder::dynamic().translation(Vector::new(9.0, 0.0));
    let (leader, _) = world.insert(long, ColliderBuilder::cuboid(1.0, 6.0));
    bridge.follow(&world, ship, Ship::default(), leader, [0.0, 0.0]).unwrap();
    arrive((&mut world, &mut bridge), ship, Vector::ZERO, |_, _| {});
    assert_near(world.bodies[ship].translation().x.into(), 7.4, 0.1);
    assert_eq!(world.bodies[leader].linvel(), Vector::ZERO);
}
