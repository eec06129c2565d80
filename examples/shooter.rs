//! A small space shooter whose enemies have no steering or aiming code. A leader patrols round some
//! rocks with two wingmen in a V, a gunship circles the player and fires, a missile hunts the player,
//! and a freighter docks at a turning station. Run it with `cargo run --example shooter`.

use dragline::rapier_0_36::Bridge;
use dragline::{Body, Drag, Drive, Error, Facing, Intent, Route, Ship, Weapon};
use rapier2d::prelude::*;

/// Of every ship, in metres.
const RADIUS: f32 = 0.5;

fn main() -> Result<(), Error> {
    let (mut world, mut bridge) = (PhysicsWorld::new(), Bridge::new());
    world.gravity = Vector::ZERO;
    for centre in [[15.0, 0.0], [30.0, 12.0], [12.0, 24.0], [-12.0, 10.0]] {
        let rock = ColliderBuilder::ball(2.5).translation(centre.into());
        bridge.avoid_collider(world.insert_collider(rock, None));
    }
    let turning = RigidBodyBuilder::kinematic_velocity_based().angvel(0.2);
    let (station, hull) =
        world.insert(turning.translation([60.0, 0.0].into()), ColliderBuilder::cuboid(5.0, 2.0));
    bridge.avoid_collider(hull);
    let starts = [
        [-20.0, 60.0],
        [0.0, 0.0],
        [-6.0, 4.0],
        [-6.0, -6.0],
        [0.0, 80.0],
        [40.0, -20.0],
        [80.0, 9.0],
    ];
    let [player, leader, left, right, gunship, missile, freighter] = starts.map(|start| {
        let body = RigidBodyBuilder::dynamic().translation(start.into());
        let (body, hull) = world.insert(body, ColliderBuilder::ball(RADIUS).mass(1.0));
        bridge.avoid_collider(hull);
        body
    });

    let fighter = Ship::default().with_avoidance(RADIUS.into())?;
    let patrol = Route::new([[30.0, 0.0], [30.0, 24.0], [0.0, 24.0], [0.0, 0.0]], 1.0)?;
    let slow = fighter.with_thrust(6.0)?.with_max_speed(5.0)?.with_max_turn_rate(1.0)?;
    bridge.set_route(&world, leader, slow, &patrol.with_repeat(true))?;
    let escort = fighter.with_thrust(20.0)?.with_max_speed(12.0)?;
    bridge.join_formation(&world, left, escort, leader, [-2.0, 2.0])?;
    bridge.join_formation(&world, right, escort, leader, [-2.0, -2.0])?;
    let rocket = escort.with_drive(Drive::Forward);
    bridge.intercept(&world, missile, rocket, player, (2.0 * RADIUS).into())?;
    bridge.dock(&world, freighter, fighter, station, [-5.6, 0.0], 0.5)?;

    let bullet = Body::new(0.01)?.with_drag(Drag::quadratic(0.0001)?);
    let weapon = Weapon::new(&bullet, 40.0)?.with_muzzle([0.7, 0.0])?;
    bridge.circle(&world, gunship, escort, player, 12.0, 6.0)?;
    let attack = Facing::Attack { target: player, weapon, radius: RADIUS.into() };
    bridge.set_facing(&world, gunship, attack)?;

    let mut news = vec![(left, "the V has formed"), (freighter, "the freighter has docked")];
    let (mut bullets, mut loaded_at, mut fired, mut hits) = (Vec::new(), 0.0, 0, 0);
    while bridge.time() < 30.0 {
        // A real game would read a gamepad here.
        let stick = [0.4, 0.2 * (bridge.time() / 4.0).sin()];
        bridge.steer(&world, player, fighter, Intent::Stick(stick))?;
        bridge.step(&mut world)?;

        let time = bridge.time();
        for (_, what) in news.extract_if(.., |(ship, _)| bridge.has_arrived(*ship)) {
            println!("{time:5.2} s  {what}");
        }
        if bridge.has_arrived(missile) {
            println!("{time:5.2} s  the missile hits you");
            world.remove_body(missile);
            bridge.release(missile);
        }
        if bridge.would_hit(gunship) && time >= loaded_at {
            let launch = weapon.launch(bridge.state(&world, gunship)?);
            let [position, velocity] =
                [launch.position(), launch.velocity()].map(|it| it.map(|part| part as f32).into());
            let body = RigidBodyBuilder::dynamic().translation(position).linvel(velocity);
            let shape = ColliderBuilder::ball(0.05).mass(bullet.mass() as f32).sensor(true);
            let (body, _) = world.insert(body, shape);
            bridge.set_drag(&world, body, bullet.drag())?;
            bullets.push(body);
            (loaded_at, fired) = (time + 1.0, fired + 1);
        }
        let you = world.bodies[player].translation();
        let is_hit =
            |body: &mut RigidBodyHandle| world.bodies[*body].translation().distance(you) < RADIUS;
        for body in bullets.extract_if(.., is_hit).collect::<Vec<_>>() {
            world.remove_body(body);
            bridge.release(body);
            hits += 1;
        }
    }
    println!("the gunship fired {fired} shots, and {hits} hit you");
    assert!(news.is_empty() && !world.bodies.contains(missile) && hits > 20);
    Ok(())
}
