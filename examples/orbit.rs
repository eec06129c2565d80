//! Previews and aims a shot round a planet, through the game's own wind, and then fires it.
//! Run it with `cargo run --example orbit`.

use dragline::rapier_0_36::{Bridge, Shot};
use dragline::{Aim, Attractor, CustomForce, Drag, Error, State};
use rapier2d::prelude::*;

/// In metres.
const PLANET_RADIUS: f64 = 20.0;

fn main() -> Result<(), Error> {
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::ZERO;
    world.insert_collider(ColliderBuilder::ball(PLANET_RADIUS as f32), None);

    let mut bridge = Bridge::new();
    bridge.set_attractors([Attractor::new([0.0, 0.0], 4000.0)?.with_radius(PLANET_RADIUS)?]);

    // The game's own weather: a gusty wind that circles the planet, in air that thins with height.
    let sea_level = Drag::quadratic(0.004)?;
    let weather = CustomForce::new(move |state, time| {
        let [x, y] = state.position();
        let distance = x.hypot(y);
        let turn_rate = (5.0 + 2.0 * time.sin()) / distance;
        let density = ((PLANET_RADIUS - distance) / 8.0).exp().min(1.0);
        sea_level.force(state, [y * turn_rate, -x * turn_rate]).map(|part| part * density)
    });
    let shell = Shot::new(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.2).mass(1.0))
        .with_force(weather);

    // The gun is at the north pole, and the target hangs over the south one.
    let (gun, target) = (State::at([0.0, 22.0]), State::at([0.0, -23.0]));
    let predictor = bridge.shot_predictor(&world, &shell)?;
    let shot = predictor.aim(&Aim::new(gun, 14.0, target.position())?.with_duration(20.0)?)?;
    assert!(shot.hits, "out of reach by {} m", shot.miss);

    let launch = gun.with_velocity(shot.velocity);
    let ticks = (shot.time * 60.0).round() as usize;
    let preview: Vec<State> = predictor.predict(launch)?.take(ticks).collect();

    let body = bridge.fire(&mut world.bodies, &mut world.colliders, &shell, launch)?;
    for dot in &preview {
        bridge.step(&mut world)?;
        assert_eq!(bridge.state(&world, body)?, *dot);
    }
    // It moves 0.2 m in a tick, so the nearest tick is within half of that.
    assert!(bridge.state(&world, body)?.distance_to(&target) < 0.15);
    println!(
        "Fired at {:.2}°, it passed {:.2} mm from the target after {:.2} s.",
        shot.angle.to_degrees(),
        shot.miss * 1e3,
        shot.time
    );
    println!("All {ticks} dots of the preview were the engine's own, bit for bit.");
    Ok(())
}
