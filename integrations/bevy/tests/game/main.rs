//! A whole headless game: a turret in a crosswind shoots down a drone that the autopilot flies.
//! `.ci/bevy` builds it outside the checkout.

use std::time::Duration;

use avian2d::prelude::*;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_dragline::avian_0_8::prelude::*;

#[derive(Resource)]
struct Template(Entity);

fn main() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, PhysicsPlugins::default()))
        .add_plugins(DraglinePlugin::default())
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 64))
        .insert_resource(Environment { wind: Vec2::new(-6.0, 0.0), ..default() })
        .add_systems(Startup, set_up)
        .add_systems(Update, (fire_at_arrivals, end_on_a_hit));
    assert_eq!(app.run(), AppExit::Success, "the drone was not hit");
}

fn shell() -> impl Bundle {
    (RigidBody::Dynamic, Collider::circle(0.1), Mass(1.0), AirDrag::quadratic(0.006))
}

fn set_up(mut commands: Commands) {
    let template = commands.spawn((shell(), RigidBodyDisabled)).id();
    commands.insert_resource(Template(template));
    let hull = (RigidBody::Dynamic, Collider::circle(0.5), CollisionEventsEnabled);
    let flight = (Ship::default().with_thrust(30.0), Order::Goto(Vec2::new(60.0, 12.0)));
    commands.spawn((hull, flight, Transform::from_xyz(40.0, 0.0, 0.0)));
}

fn fire_at_arrivals(
    mut commands: Commands,
    mut arrivals: MessageReader<Arrived>,
    (previews, template): (Previews, Res<Template>),
    places: Query<&Position>,
) -> Result {
    for arrived in arrivals.read() {
        let aim = Aim::new(Vec2::ZERO, 50.0, places.get(arrived.entity)?.0).with_hit_radius(0.7);
        let shot = previews.aim(template.0, &aim)?;
        commands.spawn((shell(), shot.launch.transform(), LinearVelocity(shot.launch.velocity)));
    }
    Ok(())
}

fn end_on_a_hit(
    hits: MessageReader<CollisionStart>,
    time: Res<Time>,
    mut exit: MessageWriter<AppExit>,
) {
    if !hits.is_empty() {
        println!("The drone is hit, {:.2} s into the game.", time.elapsed_secs());
        exit.write(AppExit::Success);
    } else if time.elapsed_secs() > 20.0 {
        exit.write(AppExit::error());
    }
}
