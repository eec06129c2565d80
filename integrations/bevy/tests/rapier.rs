//! The plugin on a real bevy_rapier, with no window.

#[path = "levels/rapier.rs"]
mod levels;
mod shared;

/// What the shared tests need of an engine.
mod engine {
    use bevy::prelude::*;
    pub use bevy_dragline::rapier_0_37::prelude::*;
    use bevy_rapier2d::prelude::*;

    pub type Body = RigidBody;
    pub type Pooled = RigidBodyDisabled;
    pub const POOLED: Pooled = RigidBodyDisabled;

    pub fn add_to(app: &mut App, gravity: Vec2, unit: f32) {
        app.insert_resource(TimestepMode::Fixed { dt: crate::shared::DT, substeps: 1 })
            .add_plugins(
                RapierPhysicsPlugin::<NoUserData>::pixels_per_meter(unit).in_fixed_schedule(),
            )
            .add_systems(Startup, move |mut world: Single<&mut RapierConfiguration>| {
                world.gravity = gravity;
            });
    }

    pub fn ball(launch: Motion, radius: f32, mass: f32) -> impl Bundle {
        let collider = (Collider::ball(radius), ColliderMassProperties::Mass(mass));
        (RigidBody::Dynamic, collider, moving(launch), Sleeping::default())
    }

    pub fn moving(launch: Motion) -> impl Bundle {
        (launch.transform(), Velocity { linear: launch.velocity, angular: launch.spin })
    }

    pub fn block(centre: Vec2, half: Vec2) -> impl Bundle {
        (Collider::cuboid(half.x, half.y), Motion::from(centre).transform())
    }

    pub fn drifter(launch: Motion, radius: f32) -> impl Bundle {
        (RigidBody::KinematicVelocityBased, Collider::ball(radius), moving(launch))
    }

    pub fn terrain(points: Vec<Vec2>) -> impl Bundle {
        (Collider::polyline(points, None), Transform::default())
    }

    pub fn bouncy(restitution: f32) -> impl Bundle {
        Restitution::coefficient(restitution)
    }

    pub fn child_ball(offset: Vec2, radius: f32, mass: f32) -> impl Bundle {
        (
            Collider::ball(radius),
            ColliderMassProperties::Mass(mass),
            Motion::from(offset).transform(),
        )
    }

    pub fn collider_off() -> impl Bundle {
        ColliderDisabled
    }

    pub fn sensor() -> impl Bundle {
        Sensor
    }

    pub fn on_own_layer() -> impl Bundle {
        CollisionGroups::new(Group::GROUP_2, Group::NONE)
    }

    pub fn own_force(force: Vec2, torque: f32) -> impl Bundle {
        ExternalForce { force, torque }
    }

    pub fn damping(linear_damping: f32, angular_damping: f32) -> impl Bundle {
        Damping { linear_damping, angular_damping }
    }

    pub fn locked_rotation() -> impl Bundle {
        LockedAxes::ROTATION_LOCKED
    }

    pub fn gravity_scale(scale: f32) -> impl Bundle {
        GravityScale(scale)
    }

    pub fn is_asleep(body: EntityRef) -> bool {
        body.get::<Sleeping>().unwrap().sleeping
    }

    pub fn velocities(body: EntityRef) -> (Vec2, f32) {
        body.get::<Velocity>().map(|it| (it.linear, it.angular)).unwrap()
    }

    /// The cosine and sine that the engine holds. A transform rounds them again.
    pub fn rotation(world: &World, body: Entity) -> Vec2 {
        let Some(link) = world.get::<RapierContextEntityLink>(body) else { return Vec2::X };
        let set = world.get::<RapierRigidBodySet>(link.0).unwrap();
        let rotation = set.bodies[set.entity2body()[&body]].rotation();
        Vec2::new(rotation.re, rotation.im)
    }
}

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_dragline::Problem;
use bevy_rapier2d::prelude::*;
use engine::*;
use shared::{Game, Random};

fn grenade(launch: Motion) -> impl Bundle {
    (ball(launch, 0.2, 0.5), AirDrag::quadratic(0.004), bouncy(0.6))
}

#[test]
fn a_change_that_rapier_has_yet_to_see_is_a_caveat() {
    let mut game = Game::on_earth(false);
    let shot = game.spawn(grenade(default()));
    game.run(2);
    let caveats = |game: &mut Game| game.ask(move |it| it.path(shot, 1.0)).unwrap().caveats;
    assert_eq!(caveats(&mut game), []);
    game.insert(shot, Velocity::linear(Vec2::X));
    assert_eq!(caveats(&mut game), [Caveat::NotSynced]);
    game.run(1);
    game.insert(shot, AirDrag::quadratic(1.0));
    assert_eq!(caveats(&mut game), [Caveat::NotSynced]);
    game.run(1);
    game.insert(shot, GravityScale(2.0));
    assert_eq!(caveats(&mut game), [Caveat::NotSynced]);
    game.run(1);
    assert_eq!(caveats(&mut game), []);
}

#[test]
fn a_removed_component_and_a_controller_are_caveats() {
    type Change = fn(&mut Game, Entity);
    let changes: [(Change, Caveat); 6] = [
        (|game, body| game.remove::<GravityScale>(body), Caveat::NotSynced),
        (|game, body| game.remove::<Damping>(body), Caveat::NotSynced),
        (|game, body| game.remove::<ExternalForce>(body), Caveat::NotSynced),
        (|game, body| game.remove::<LockedAxes>(body), Caveat::NotSynced),
        (|game, body| game.remove::<AdditionalMassProperties>(body), Caveat::NotSynced),
        (|game, body| game.insert(body, PdController::default()), Caveat::OwnForce),
    ];
    for (change, caveat) in changes {
        let mut game = Game::on_earth(false);
        let forces = (gravity_scale(0.5), damping(0.1, 0.1), own_force(Vec2::X, 0.0));
        let body = game.spawn((
            grenade(default()),
            forces,
            locked_rotation(),
            AdditionalMassProperties::Mass(1.0),
        ));
        game.run(2);
        assert_eq!(game.ask(move |it| it.path(body, 1.0)).unwrap().caveats, []);
        change(&mut game, body);
        assert_eq!(game.ask(move |it| it.path(body, 1.0)).unwrap().caveats, [caveat]);
    }
}

#[test]
fn a_pooled_entity_that_gets_a_new_body_bounces_as_previewed() {
    let mut game = Game::on_earth(true);
    game.spawn(block(Vec2::NEG_Y, Vec2::new(50.0, 0.5)));
    let (template, pooled) = (game.spawn((grenade(default()), POOLED)), game.spawn(()));
    for round in 1..=4 {
        game.run(2);
        let launch = Motion { spin: 3.0, ..Motion::new(Vec2::Y, Vec2::X * round as f32) };
        let preview = game.ask(move |it| it.shot_through(template, launch, 2.0, 9)).unwrap();
        assert!(preview.caveats.is_empty() && preview.hits.len() > 1);
        game.insert(pooled, grenade(launch));
        game.assert_flies(pooled, &preview);
        game.remove::<(RigidBody, Collider)>(pooled);
    }
}

#[test]
fn every_timestep_mode_flies_and_warns_once() {
    let modes = [
        TimestepMode::default(),
        TimestepMode::Variable { max_dt: 0.05, time_scale: 0.5, substeps: 3 },
        TimestepMode::Interpolated { dt: 0.01, time_scale: 1.0, substeps: 2 },
        TimestepMode::Fixed { dt: 0.02, substeps: 4 },
    ];
    for (mode, is_corrected) in modes.into_iter().flat_map(|mode| [(mode, false), (mode, true)]) {
        let mut game = Game::with(is_corrected, |app| {
            app.insert_resource(mode).add_plugins(RapierPhysicsPlugin::<NoUserData>::default());
        });
        let falling = game.spawn((ball(Vec2::X.into(), 0.2, 1.0), AirDrag::quadratic(0.5)));
        let (start, goal) = (Vec2::new(-5.0, 0.0), Vec2::new(-20.0, 6.0));
        let rigging = (Ship::default().with_thrust(30.0), Order::Goto(goal));
        let ship = game.spawn((ball(start.into(), 0.5, 1.0), rigging));
        let mut random = Random::new(5);
        for _ in 0..900 {
            let frame = Duration::from_secs_f32(random.between(0.004, 0.03));
            game.app.insert_resource(TimeUpdateStrategy::ManualDuration(frame));
            game.run(1);
        }
        let terminal_speed = (9.81_f32 / 0.5).sqrt();
        assert!((game.motion(falling).velocity.y + terminal_speed).abs() < 1e-3, "{mode:?}");
        assert!(game.motion(ship).position.distance(goal) < 0.01, "{mode:?}");
        let preview = game.ask(move |previews| previews.path(falling, 1.0)).unwrap();
        assert_eq!(preview.caveats, [Caveat::VaryingStep], "{mode:?}");
        let [warning] = &game.warnings[..] else { panic!("{mode:?}: {:?}", game.warnings) };
        assert!(matches!(warning.problem, Problem::Timestep { .. }));
        let text = warning.to_string();
        assert!(text.contains("TimestepMode::Fixed") && text.contains("in_fixed_schedule"));
    }
}

#[test]
fn each_context_has_its_own_bodies() {
    let mut game = Game::on_earth(false);
    let moon = RapierConfiguration { gravity: Vec2::NEG_Y * 1.62, ..RapierConfiguration::new(1.0) };
    let moon = game.spawn((RapierContextSimulation::default(), moon));
    let falling = || (ball(default(), 0.2, 1.0), AirDrag::quadratic(0.5));
    let (here, there) =
        (game.spawn(falling()), game.spawn((falling(), RapierContextEntityLink(moon))));
    game.run(640);
    for (body, gravity) in [(here, 9.81_f32), (there, 1.62)] {
        assert!((game.motion(body).velocity.y + (gravity / 0.5).sqrt()).abs() < 1e-3);
    }
}
