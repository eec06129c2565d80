//! What a tick with 1,000 bodies costs, beside the same game with a hand-written drag system.
//!
//! The two games are stepped in turn, so that both meet the same machine, and the median of the
//! ticks' ratios is printed.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_dragline::{AirDrag, Motion};

const BODIES: u16 = 1_000;
const TICKS: usize = 1_000;
const K: f32 = 0.002;

fn headless(set_up: impl FnOnce(&mut App)) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 64));
    set_up(&mut app);
    app.finish();
    app.cleanup();
    app
}

/// Side by side, so that none touches another.
fn launches() -> impl Iterator<Item = Motion> {
    (0..BODIES).map(|index| Motion::new(Vec2::X * 3.0 * f32::from(index), Vec2::new(20.0, 30.0)))
}

fn on_rapier(by_hand: bool) -> App {
    use bevy_rapier2d::prelude::*;
    fn drag(mut bodies: Query<(&Velocity, &mut ExternalForce)>) {
        for (velocity, mut external) in &mut bodies {
            external.force = -K * velocity.linear.length() * velocity.linear;
        }
    }
    headless(|app| {
        app.insert_resource(TimestepMode::Fixed { dt: 1.0 / 64.0, substeps: 1 })
            .add_plugins(RapierPhysicsPlugin::<NoUserData>::default().in_fixed_schedule());
        match by_hand {
            true => app.add_systems(FixedUpdate, drag.before(PhysicsSet::SyncBackend)),
            false => app.add_plugins(bevy_dragline::rapier_0_37::DraglinePlugin::default()),
        };
        for launch in launches() {
            let motion = (launch.transform(), Velocity::linear(launch.velocity));
            let mut body = app.world_mut().spawn((RigidBody::Dynamic, Collider::ball(0.5), motion));
            match by_hand {
                true => body.insert(ExternalForce::default()),
                false => body.insert(AirDrag::quadratic(K)),
            };
        }
    })
}

fn on_avian(by_hand: bool) -> App {
    use avian2d::prelude::*;
    fn drag(mut bodies: Query<Forces>) {
        for mut body in &mut bodies {
            let velocity = body.linear_velocity();
            body.apply_force(-K * velocity.length() * velocity);
        }
    }
    headless(|app| {
        app.add_plugins(PhysicsPlugins::default());
        match by_hand {
            true => app.add_systems(FixedUpdate, drag),
            false => app.add_plugins(bevy_dragline::avian_0_8::DraglinePlugin::default()),
        };
        for launch in launches() {
            let motion = (launch.transform(), LinearVelocity(launch.velocity));
            let mut body =
                app.world_mut().spawn((RigidBody::Dynamic, Collider::circle(0.5), motion));
            if !by_hand {
                body.insert(AirDrag::quadratic(K));
            }
        }
    })
}

fn seconds_of_tick(app: &mut App) -> f64 {
    let start = Instant::now();
    app.update();
    start.elapsed().as_secs_f64()
}

fn mean_height(app: &mut App) -> f32 {
    let mut places = app.world_mut().query::<&Transform>();
    places.iter(app.world()).map(|place| place.translation.y).sum::<f32>() / f32::from(BODIES)
}

fn main() {
    for (engine, game) in [("bevy_rapier", on_rapier as fn(bool) -> App), ("Avian", on_avian)] {
        let (mut ours, mut by_hand) = (game(false), game(true));
        let ticks = (0..TICKS).map(|_| [&mut ours, &mut by_hand].map(seconds_of_tick));
        let mut ticks: Vec<[f64; 2]> = ticks.collect();
        ticks.sort_by(|a, b| (a[0] / a[1]).total_cmp(&(b[0] / b[1])));
        let [with_ours, with_theirs] = ticks[TICKS / 2];
        let gap = mean_height(&mut ours) - mean_height(&mut by_hand);
        assert!(gap.abs() < 0.05, "the two games must do the same work, but are {gap} m apart");
        let (ratio, micros) = (with_ours / with_theirs, with_theirs * 1e6);
        println!("{engine}: {ratio:.2} times a hand-written drag system's tick of {micros:.0} µs");
    }
}
