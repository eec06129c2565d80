//! Arrows that fly point first and stick, and a boat that crosses a river.
//! Run it with `cargo run --example archery`.

use dragline::rapier_0_36::{Bridge, Shot};
use dragline::{Aim, Drag, Drive, Error, Fin, Intent, Ship, State, WindField};
use rapier2d::prelude::*;

fn main() -> Result<(), Error> {
    shoot_arrows()?;
    cross_a_river()
}

fn shoot_arrows() -> Result<(), Error> {
    let mut world = PhysicsWorld::new();
    let butt = ColliderBuilder::cuboid(0.5, 4.0).translation(Vector::new(70.5, 4.0));
    let butt = world.insert_collider(butt, None);

    // At 90 m/s an arrow is too stiff for the plain bridge at 60 Hz, which would warn of it.
    let mut bridge = Bridge::corrected();
    bridge.set_wind_field(WindField::new(|[_, y], time| [-y - 2.0 * time.sin(), 0.0]));
    let shaft = ColliderBuilder::capsule_x(0.35, 0.004).mass(0.025);
    let arrow = Shot::new(RigidBodyBuilder::dynamic(), shaft)
        .with_drag(Drag::quadratic(6e-5)?)
        .with_fins(&[Fin::new([-0.35, 0.0], 0.0035, 1.225)?]);

    let bow = State::at([0.0, 1.6]);
    for (speed, height) in [(40.0, 1.0), (60.0, 2.0), (90.0, 3.0)] {
        let aim = Aim::new(bow, speed, [70.0, height])?;
        let shot = bridge.shot_predictor(&world, &arrow)?.aim(&aim)?;
        let launch = bow.with_velocity(shot.velocity).with_heading(shot.heading);
        let body = bridge.fire(&mut world.bodies, &mut world.colliders, &arrow, launch)?;

        // The arrow sticks before the step in which its point would strike, so it never bounces.
        let (point, heading) = loop {
            let (state, dt) = (bridge.state(&world, body)?, world.integration_parameters.dt);
            let tip = state.anchor([0.35, 0.0]).position().map(|part| part as f32);
            let ray = Ray::new(tip.into(), world.bodies[body].linvel());
            let target = &world.colliders[butt];
            if let Some(time) = target.shape().cast_ray(target.position(), &ray, 1.5 * dt, true) {
                let rigid = &mut world.bodies[body];
                rigid.set_translation(rigid.translation() + ray.dir * time, true);
                rigid.set_body_type(RigidBodyType::Fixed, true);
                bridge.release(body);
                break (ray.point_at(time), state.heading().to_degrees());
            }
            bridge.step(&mut world)?;
        };
        assert!((f64::from(point.y) - height).abs() < 0.05);
        println!("At {speed} m/s it stuck {:.2} m up, pointing at {heading:.1}°.", point.y);
    }
    Ok(())
}

fn cross_a_river() -> Result<(), Error> {
    let (mut world, mut bridge) = (PhysicsWorld::new(), Bridge::new());
    world.gravity = Vector::ZERO;
    // The river is 30 m wide, and flows along x at 2 m/s in the middle.
    let current = |[_, y]: [f64; 2], _time| [2.0 * (1.0 - (y / 15.0).powi(2)).max(0.0), 0.0];
    bridge.set_wind_field(WindField::new(current));

    let bank = RigidBodyBuilder::dynamic().translation(Vector::new(0.0, -16.0));
    let (boat, _) = world.insert(bank, ColliderBuilder::capsule_x(1.5, 0.6).mass(150.0));
    bridge.set_drag(&world, boat, Drag::quadratic(15.0)?.with_side_drag(120.0)?)?;
    let motor =
        Ship::default().with_drive(Drive::Forward).with_thrust(600.0)?.with_torque(500.0)?;
    bridge.steer(&world, boat, motor, Intent::Goto([0.0, 16.0]))?;
    while !bridge.has_arrived(boat) {
        assert!(bridge.time() < 60.0, "the boat is lost");
        bridge.step(&mut world)?;
    }
    println!("The boat reached the far bank in {:.1} s.", bridge.time());
    Ok(())
}
