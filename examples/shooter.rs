//! A small space shooter whose enemies have no steering code: a leader patrols round some rocks,
//! a wingman holds formation on it, and a missile hunts the player. Run it with
//! `cargo run --example shooter`.

use dragline::rapier_0_36::Bridge;
use dragline::{Drive, Error, Intent, Route, Ship};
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
    let starts = [[-20.0, 40.0], [0.0, 0.0], [-6.0, -6.0], [40.0, -20.0]];
    let [player, leader, wingman, missile] = starts.map(|start| {
        let body = RigidBodyBuilder::dynamic().translation(start.into());
        let (body, hull) = world.insert(body, ColliderBuilder::ball(RADIUS).mass(1.0));
        bridge.avoid_collider(hull);
        body
    });

    let fighter = Ship::default().with_avoidance(RADIUS.into())?;
    let patrol = Route::new([[30.0, 0.0], [30.0, 24.0], [0.0, 24.0], [0.0, 0.0]], 1.0)?;
    bridge.set_route(&world, leader, fighter.with_thrust(6.0)?, &patrol.with_repeat(true))?;
    let escort = fighter.with_thrust(20.0)?.with_max_speed(12.0)?;
    bridge.follow(&world, wingman, escort, leader, [-2.0, -2.0])?;
    let rocket = escort.with_drive(Drive::Forward);
    bridge.intercept(&world, missile, rocket, player, (2.0 * RADIUS).into())?;

    let (mut waypoint, mut has_formed_up) = (Some(0), false);
    while bridge.time() < 20.0 {
        // A real game would read a gamepad here.
        let stick = [0.5, 0.4 * bridge.time().sin()];
        bridge.steer(&world, player, fighter, Intent::Stick(stick))?;
        bridge.step(&mut world)?;

        let time = bridge.time();
        if let Some(passed) = std::mem::replace(&mut waypoint, bridge.next_waypoint(leader))
            && Some(passed) != waypoint
        {
            println!("{time:5.2} s  the leader passes waypoint {}", passed + 1);
        }
        if !has_formed_up && bridge.has_arrived(wingman) {
            println!("{time:5.2} s  the wingman is on station");
            has_formed_up = true;
        }
        if bridge.has_arrived(missile) {
            println!("{time:5.2} s  the missile hits you");
            world.remove_body(missile);
            bridge.release(missile);
        }
    }
    assert!(has_formed_up && !world.bodies.contains(missile));
    Ok(())
}
