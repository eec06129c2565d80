//! The plugin on a real Avian, with no window.

#[path = "levels/avian.rs"]
mod levels;
mod shared;

/// What the shared tests need of an engine.
mod engine {
    use avian2d::prelude::*;
    use bevy::prelude::*;
    pub use bevy_dragline::avian_0_8::prelude::*;

    pub type Body = RigidBody;
    pub type Pooled = RigidBodyDisabled;
    pub const POOLED: Pooled = RigidBodyDisabled;

    pub fn add_to(app: &mut App, gravity: Vec2, unit: f32) {
        app.add_plugins(PhysicsPlugins::default().with_length_unit(unit))
            .insert_resource(Gravity(gravity));
    }

    pub fn ball(launch: Motion, radius: f32, mass: f32) -> impl Bundle {
        let inertia = AngularInertia(mass * radius * radius / 2.0);
        (RigidBody::Dynamic, Collider::circle(radius), Mass(mass), inertia, moving(launch))
    }

    pub fn moving(launch: Motion) -> impl Bundle {
        let place = (Position(launch.position), Rotation::radians(launch.angle));
        (launch.transform(), place, LinearVelocity(launch.velocity), AngularVelocity(launch.spin))
    }

    pub fn block(centre: Vec2, half: Vec2) -> impl Bundle {
        let shape = Collider::rectangle(2.0 * half.x, 2.0 * half.y);
        (RigidBody::Static, shape, Motion::from(centre).transform())
    }

    pub fn drifter(launch: Motion, radius: f32) -> impl Bundle {
        (RigidBody::Kinematic, Collider::circle(radius), moving(launch))
    }

    pub fn terrain(points: Vec<Vec2>) -> impl Bundle {
        (RigidBody::Static, Collider::polyline(points, None))
    }

    pub fn bouncy(restitution: f32) -> impl Bundle {
        Restitution::new(restitution)
    }

    pub fn child_ball(offset: Vec2, radius: f32, mass: f32) -> impl Bundle {
        (Collider::circle(radius), Mass(mass), Motion::from(offset).transform())
    }

    pub fn collider_off() -> impl Bundle {
        ColliderDisabled
    }

    pub fn sensor() -> impl Bundle {
        Sensor
    }

    pub fn on_own_layer() -> impl Bundle {
        CollisionLayers::new(0b10, LayerMask::NONE)
    }

    pub fn own_force(force: Vec2, torque: f32) -> impl Bundle {
        (ConstantForce(force), ConstantTorque(torque))
    }

    pub fn damping(linear: f32, angular: f32) -> impl Bundle {
        (LinearDamping(linear), AngularDamping(angular))
    }

    pub fn locked_rotation() -> impl Bundle {
        LockedAxes::ROTATION_LOCKED
    }

    pub fn gravity_scale(scale: f32) -> impl Bundle {
        GravityScale(scale)
    }

    pub fn is_asleep(body: EntityRef) -> bool {
        body.contains::<Sleeping>()
    }

    pub fn velocities(body: EntityRef) -> (Vec2, f32) {
        (body.get::<LinearVelocity>().unwrap().0, body.get::<AngularVelocity>().unwrap().0)
    }

    /// The cosine and sine that the engine holds. A transform rounds them again.
    pub fn rotation(world: &World, body: Entity) -> Vec2 {
        world.get::<Rotation>(body).map(|it| Vec2::new(it.cos, it.sin)).unwrap()
    }
}

use avian2d::prelude::*;
use bevy::prelude::*;
use bevy_dragline::Problem;
use engine::*;
use shared::Game;

fn shell(game: &mut Game, more: impl Bundle) -> Entity {
    let launch = Motion { spin: 2.0, ..Motion::new(Vec2::ZERO, Vec2::new(20.0, 15.0)) };
    let shell = game.spawn((ball(launch, 0.2, 1.5), AirDrag::quadratic(0.01), more));
    game.run(2);
    shell
}

#[test]
fn caps_and_locked_axes_are_previewed_exactly() {
    let mut game = Game::on_earth(false);
    let spinning_up = (MaxAngularSpeed(3.0), ConstantTorque(1.0));
    let capped = shell(&mut game, (MaxLinearSpeed(12.0), spinning_up));
    let preview = game.ask(move |previews| previews.path(capped, 3.0)).unwrap();
    assert_eq!(preview.caveats, [Caveat::Capped]);
    game.assert_flies(capped, &preview);

    let mut game = Game::on_earth(true);
    let locked = shell(&mut game, LockedAxes::new().lock_translation_y());
    let preview = game.ask(move |previews| previews.path(locked, 3.0)).unwrap();
    game.assert_flies(locked, &preview);
}

#[test]
fn a_force_applied_in_every_tick_acts_and_is_previewed() {
    let mut game = Game::in_space(false);
    game.app.add_systems(FixedUpdate, |mut bodies: Query<Forces>| {
        bodies.iter_mut().for_each(|mut body| body.apply_force(Vec2::new(0.0, 8.0)));
    });
    let pushed = game.spawn((ball(default(), 0.2, 0.7), AirDrag::quadratic(0.5)));
    game.run(2);
    let preview = game.ask(move |previews| previews.path(pushed, 5.0)).unwrap();
    game.assert_flies(pushed, &preview);
    assert!((game.motion(pushed).velocity.y - 4.0).abs() < 1e-3);
}

#[test]
fn what_a_preview_leaves_out_is_a_caveat() {
    let caveats = |change: fn(&mut Game, Entity)| {
        let mut game = Game::on_earth(false);
        let body = shell(&mut game, ());
        change(&mut game, body);
        game.run(1);
        game.ask(move |previews| previews.path(body, 2.0)).unwrap().caveats
    };
    assert_eq!(caveats(|_, _| ()), []);
    let local = caveats(|game, body| game.insert(body, ConstantLocalForce::new(1.0, 0.0)));
    assert_eq!(local, [Caveat::OwnForce]);
    let off_centre = caveats(|game, body| game.insert(body, CenterOfMass::new(0.1, 0.0)));
    assert_eq!(off_centre, [Caveat::OffCentreMass]);
    assert_eq!(caveats(|game, body| game.remove::<AirDrag>(body)), [Caveat::NotAttached]);
    let falling = caveats(|game, _| _ = game.spawn(ball(Vec2::new(25.0, 18.0).into(), 1.0, 1.0)));
    assert_eq!(falling, [Caveat::MovingBodies]);
}

#[test]
fn slow_motion_and_other_substeps_stay_exact() {
    let mut game = Game::on_earth(false);
    game.app.insert_resource(SubstepCount(11));
    game.app.world_mut().resource_mut::<Time<Physics>>().set_relative_speed(0.3);
    let body = shell(&mut game, ());
    game.run(3);
    let preview = game.ask(move |previews| previews.path(body, 1.0)).unwrap();
    assert_eq!(preview.caveats, []);
    game.assert_flies(body, &preview);
}

#[test]
fn a_schedule_that_is_not_fixed_warns_once() {
    let mut game = Game::with(false, |app| _ = app.add_plugins(PhysicsPlugins::new(PostUpdate)));
    let body = shell(&mut game, ());
    game.run(5);
    let preview = game.ask(move |previews| previews.path(body, 1.0)).unwrap();
    assert_eq!(preview.caveats, [Caveat::VaryingStep]);
    assert!(
        matches!(&game.warnings[..], [only] if matches!(only.problem, Problem::Timestep { .. }))
    );
}

#[test]
fn a_preview_stops_short_by_both_margins() {
    let mut game = Game::in_space(false);
    game.spawn((block(Vec2::X * 10.0, Vec2::new(0.5, 30.0)), CollisionMargin(0.3)));
    let body = shell(&mut game, CollisionMargin(0.1));
    let preview = game.ask(move |previews| previews.path(body, 2.0)).unwrap();
    let stop = preview.stopped_by.unwrap().position.x;
    assert!((stop - (9.5 - 0.3 - 0.1 - 0.2)).abs() < 1e-3, "{stop}");
    game.assert_flies(body, &preview);
}

/// Previews a bullet along +x in space, among what `build` spawns, and flies it.
fn fire_bullet(
    speed: f32,
    more: impl Bundle + Clone,
    build: impl FnOnce(&mut Game),
) -> bevy_dragline::Preview {
    let mut game = Game::in_space(false);
    let bullet = || (RigidBody::Dynamic, Collider::circle(0.1), AirDrag::default(), more.clone());
    let template = game.spawn((bullet(), POOLED));
    build(&mut game);
    game.run(60);
    let launch = Motion::new(Vec2::ZERO, Vec2::X * speed);
    let mut preview = game.ask(move |it| it.shot_through(template, launch, 1.0, 9)).unwrap();
    let shot = game.spawn((bullet(), launched(launch)));
    preview.motions.truncate(preview.exact_ticks + 1);
    game.assert_flies(shot, &preview);
    preview
}

#[test]
fn tunnelling_and_speculative_contacts_are_previewed_exactly() {
    let plank = || block(Vec2::X * 10.0, Vec2::new(0.05, 2.0));
    let stopped = fire_bullet(100.0, Restitution::new(0.5), |game| _ = game.spawn(plank()));
    assert_eq!((stopped.hits.len(), &stopped.caveats[..]), (1, &[][..]));
    let unswept = SweptCcd::new().with_filter(CcdFilter::NONE);
    let tunnelled = fire_bullet(100.0, unswept, |game| _ = game.spawn(plank()));
    assert_eq!((tunnelled.hits.len(), &tunnelled.caveats[..]), (0, &[][..]));
    let through_sleeper = fire_bullet(100.0, (), |game| {
        let plank = game.spawn(plank());
        game.insert(plank, RigidBody::Dynamic);
    });
    assert_eq!((through_sleeper.hits.len(), &through_sleeper.caveats[..]), (0, &[][..]));
    // The bullet would clear this wall by 1 cm.
    let wall = block(Vec2::new(10.0, -2.11), Vec2::new(0.5, 2.0));
    let deflected = fire_bullet(100.0, SpeculativeCcd::default(), |game| _ = game.spawn(wall));
    assert_eq!((deflected.hits.len(), &deflected.caveats[..]), (1, &[][..]));
}

#[test]
fn a_body_that_could_get_to_the_path_is_a_caveat_and_one_that_could_not_is_none() {
    let pushed_from = |height: f32| {
        let body = (ball(Vec2::new(10.0, height).into(), 0.5, 1.0), ConstantForce::new(0.0, -20.0));
        fire_bullet(20.0, (), |game| _ = game.spawn(body))
    };
    let (near, far) = (pushed_from(22.0), pushed_from(200.0));
    assert_eq!((&near.caveats[..], &far.caveats[..]), (&[Caveat::MovingBodies][..], &[][..]));
    assert!(near.exact_ticks > 10);
    let swept = fire_bullet(20.0, (), |game| {
        let hub = game.spawn(drifter(Motion { spin: 8.0, ..Vec2::new(10.0, 5.0).into() }, 0.5));
        game.spawn((child_ball(Vec2::X * 5.0, 3.0, 0.001), ChildOf(hub)));
    });
    assert_eq!(swept.caveats.first(), Some(&Caveat::MovedByGame));
}

#[test]
fn a_new_mass_is_seen_and_a_force_applied_once_is_a_caveat() {
    let mut game = Game::on_earth(false);
    let body = shell(&mut game, ());
    game.app.world_mut().get_mut::<Mass>(body).unwrap().0 = 0.2;
    let preview = game.ask(move |previews| previews.path(body, 1.0)).unwrap();
    assert_eq!(preview.caveats, []);
    game.assert_flies(body, &preview);

    // A sensor has no mass of its own.
    let hull = (RigidBody::Dynamic, Collider::circle(1.0), AirDrag::quadratic(0.5));
    let hull = game.spawn((hull, launched(Motion::new(Vec2::Y * 900.0, Vec2::X * 9.0))));
    game.spawn((child_ball(Vec2::ZERO, 0.1, 1.0), ChildOf(hull)));
    game.run(2);
    game.insert(hull, Sensor);
    let preview = game.ask(move |previews| previews.path(hull, 1.0)).unwrap();
    game.assert_flies(hull, &preview);

    let world = game.app.world_mut();
    world.query::<Forces>().get_mut(world, body).unwrap().apply_force(Vec2::X);
    for expected in [&[Caveat::NotSynced][..], &[Caveat::OwnForce], &[]] {
        assert_eq!(game.ask(move |previews| previews.path(body, 1.0)).unwrap().caveats, expected);
        game.run(1);
    }
}

#[test]
fn an_interpolated_transform_is_no_change() {
    let mut game = Game::on_earth(false);
    let body = shell(&mut game, TransformInterpolation);
    let frame = std::time::Duration::from_millis(10);
    game.app.insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(frame));
    for _ in 0..8 {
        game.run(1);
        assert_eq!(game.ask(move |previews| previews.path(body, 1.0)).unwrap().caveats, []);
    }
    game.app.world_mut().get_mut::<Transform>(body).unwrap().translation.y += 0.01;
    let preview = game.ask(move |previews| previews.path(body, 1.0)).unwrap();
    assert_eq!(preview.caveats, [Caveat::NotSynced]);
}
