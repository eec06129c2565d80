//! Dragline on bevy_rapier: an aiming line through bounces, and a chaser.
//!
//! The gun aims at the mouse, and a click fires. A chaser follows the latest shell.

use bevy::color::palettes::css::{AQUA, GOLD, LIME, TOMATO, WHITE};
use bevy::prelude::*;
use bevy_dragline::rapier_0_37::prelude::*;
use bevy_rapier2d::prelude::*;

const PIXELS_PER_METRE: f32 = 40.0;
const GUN: Vec2 = Vec2::new(-520.0, -220.0);

/// A disabled shell, which tells previews what is going to be fired.
#[derive(Resource)]
struct Template(Entity);

#[derive(Component)]
struct Shell;

fn main() {
    App::new()
        .add_plugins(DefaultPlugins)
        .insert_resource(TimestepMode::Fixed { dt: 1.0 / 64.0, substeps: 1 })
        .add_plugins(
            RapierPhysicsPlugin::<()>::pixels_per_meter(PIXELS_PER_METRE).in_fixed_schedule(),
        )
        .add_plugins(DraglinePlugin::default())
        .insert_resource(Environment { wind: Vec2::new(-120.0, 0.0), ..default() })
        .add_systems(Startup, set_up)
        .add_systems(Update, (aim_and_fire, draw))
        .run();
}

fn shell(launch: Motion) -> impl Bundle {
    let body = (RigidBody::Dynamic, launch.transform(), Velocity::linear(launch.velocity));
    let collider = (Collider::ball(6.0), ColliderMassProperties::Mass(1.0));
    (body, collider, Restitution::coefficient(0.9), AirDrag::quadratic(0.0002))
}

fn hills() -> Vec<Vec2> {
    let height = |x: f32| 260.0 * (-(x / 110.0).powi(2)).exp() + 14.0 * (x / 70.0).sin() - 280.0;
    (-32..=32).map(|step| step as f32 * 20.0).map(|x| Vec2::new(x, height(x))).collect()
}

fn set_up(mut commands: Commands) {
    commands.spawn(Camera2d);
    commands.spawn((Collider::polyline(hills(), None), Obstacle::walls(hills())));
    let template = commands.spawn((shell(default()), RigidBodyDisabled)).id();
    commands.insert_resource(Template(template));

    let ship = Ship::default().with_thrust(1_500.0).with_torque(3_000.0).with_max_speed(450.0);
    let perch = Vec2::new(400.0, 220.0);
    commands.spawn((
        (RigidBody::Dynamic, Collider::ball(12.0), ColliderMassProperties::Mass(1.0)),
        Motion::from(perch).transform(),
        ship.with_avoidance(20.0),
        Order::Goto(perch),
    ));
}

fn aim_and_fire(
    mut commands: Commands,
    (previews, template): (Previews, Res<Template>),
    (window, mouse): (Single<&Window>, Res<ButtonInput<MouseButton>>),
    mut chaser: Single<&mut Order>,
    mut gizmos: Gizmos,
) {
    let Some(cursor) = window.cursor_position() else { return };
    let target = (cursor - window.size() / 2.0) * Vec2::new(1.0, -1.0);
    let aim = Aim::new(GUN, 750.0, target).with_hit_radius(4.0);
    let Ok(solution) = previews.aim(template.0, &aim) else { return };

    let colour = if solution.hits { LIME } else { TOMATO };
    gizmos.circle_2d(target, 10.0, colour);
    if let Ok(preview) = previews.shot_through(template.0, solution.launch, 6.0, 2) {
        gizmos.linestrip_2d(preview.points(), colour);
    }
    if mouse.just_pressed(MouseButton::Left) {
        let leader = commands.spawn((shell(solution.launch), Shell)).id();
        **chaser = Order::Follow { leader, offset: Vec2::Y * 50.0 };
    }
}

fn draw(
    shells: Query<&Transform, With<Shell>>,
    chaser: Single<&Transform, With<Ship>>,
    mut gizmos: Gizmos,
) {
    gizmos.linestrip_2d(hills(), WHITE);
    gizmos.rect_2d(GUN, Vec2::splat(20.0), WHITE);
    for shell in &shells {
        gizmos.circle_2d(shell.translation.truncate(), 6.0, GOLD);
    }
    let hull = [(18.0, 0.0), (-12.0, 10.0), (-12.0, -10.0), (18.0, 0.0)];
    gizmos.linestrip(hull.map(|(x, y)| chaser.transform_point(Vec3::new(x, y, 0.0))), AQUA);
}
