//! The plugin on a real bevy_rapier, with no window.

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
    (ball(launch, 0.2, 0.5), AirDrag::quadratic(0.004), Restitution::coefficient(0.6))
}

fn hills(game: &mut Game, random: &mut Random) -> Entity {
    let points = (-30..=30).map(|step| Vec2::new(step as f32 * 3.0, random.between(-1.0, 1.0)));
    game.spawn((Collider::polyline(points.collect(), None), Transform::default()))
}

#[test]
fn a_forecast_through_bounces_equals_the_engine() {
    let (mut bounces, mut exact) = (0, 0);
    for seed in 0..24 {
        let (mut game, mut random) = (Game::on_earth(seed % 2 == 1), Random::new(seed));
        let ground = hills(&mut game, &mut random);
        let template = game.spawn((grenade(default()), POOLED));
        game.run(2);
        let launch = Motion {
            angle: random.between(-3.0, 3.0),
            ..Motion::new(Vec2::new(0.0, 4.0), random.vector(12.0))
        };
        let preview = game.ask(move |it| it.shot_through(template, launch, 4.0, u32::MAX)).unwrap();
        assert!(preview.hits.iter().all(|hit| hit.entity == ground));
        assert_eq!((preview.motions.len(), preview.stopped_by), (257, None));
        bounces += preview.hits.len();
        if preview.caveats.is_empty() {
            let shot = game.spawn(grenade(launch));
            game.assert_flies(shot, &preview);
            exact += 1;
        }
    }
    assert!(bounces > 48 && exact > 20, "{bounces} bounces, {exact} exact");
}

#[test]
fn a_bank_shot_goes_round_a_block_and_arrives() {
    let mut game = Game::in_space(false);
    let bouncy = || Restitution::coefficient(0.6);
    let screen = game.spawn(block(Vec2::new(10.0, 0.0), Vec2::new(0.5, 3.0)));
    let ceiling = game.spawn((block(Vec2::new(10.0, 7.0), Vec2::new(30.0, 0.5)), bouncy()));
    let template = game.spawn((grenade(default()), POOLED));
    game.run(2);
    let target = Vec2::new(20.0, 0.0);
    let aim = Aim::new(Vec2::ZERO, 20.0, target).with_hit_radius(0.3);
    let (direct, bank) = game.ask(move |previews| {
        (previews.aim(template, &aim).unwrap(), previews.aim_through(template, &aim, 1).unwrap())
    });
    assert_eq!(direct.blocked_by.map(|hit| hit.entity), Some(screen));
    assert!(bank.hits);
    assert_eq!(bank.preview.hits.iter().map(|hit| hit.entity).collect::<Vec<_>>(), [ceiling]);
    let shot = game.spawn(grenade(bank.launch));
    assert!(game.closest_pass(shot, target.into(), 200) <= 0.3);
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
