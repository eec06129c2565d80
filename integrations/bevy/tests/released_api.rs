//! Names every public item of the release at commit dcac711, with its type and its traits. If this
//! stops compiling, so would somebody's program: fix the crate, and never edit this to suit it.

#![allow(dead_code, reason = "compiling is most of the test")]

use std::convert::identity;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::RangeInclusive;

use bevy::ecs::system::{ReadOnlySystemParam, RunSystemOnce};
use bevy::prelude::{App, Component, Entity, Message, Plugin, Query, Resource, SystemSet};
use bevy::prelude::{MinimalPlugins, Transform, Vec2, Without};
use bevy_dragline::*;

macro_rules! traits {
    ($type:ty: $($bounds:tt)+) => {{
        fn has<T: Send + Sync + Unpin + Clone + Debug + $($bounds)+>() {}
        has::<$type>();
    }};
}

macro_rules! fields {
    ($type:ident { $($field:ident: $kind:ty),+ }) => {
        let _ = |value: $type| { $(let _: $kind = value.$field;)+ };
    };
}

fn reexports(ball: Ball, caveat: Caveat, drive: Drive, keys: Keys, arc: Trajectory) {
    let _: (dragline::Ball, dragline::Caveat, dragline::Drive) = (ball, caveat, drive);
    let _: (dragline::Keys, dragline::Trajectory) = (keys, arc);
    let _ = |result: Result<Warning>| -> dragline::Result<dragline::Warning> { result };
    let _ = |error: Error| -> dragline::Error { error };
}

fn forces() {
    traits!(AirDrag: Component + Default + PartialEq + From<dragline::Drag>);
    let _: [fn(f32) -> AirDrag; 1] = [AirDrag::quadratic];
    let _: fn(f32, f32, f32) -> AirDrag = AirDrag::sphere;
    let _: fn(Ball, f32, f32) -> AirDrag = AirDrag::ball;
    let _: fn(AirDrag, f32, f32, f32) -> AirDrag = AirDrag::with_lift;
    let _: [fn(AirDrag, f32) -> AirDrag; 2] = [AirDrag::with_linear, AirDrag::with_side_drag];
    traits!(CustomForce: Component);
    let _: CustomForce = CustomForce::new(|motion: Motion, time: f32| motion.velocity * time);
    traits!(Environment: Resource + Default + PartialEq);
    traits!(Attractor: Copy + Default + PartialEq);
    let attractor = Attractor { position: Vec2::X, strength: 1_f32, radius: 1_f32 };
    let _ = Environment { wind: Vec2::X, attractors: vec![attractor] };
}

fn ships(entity: Entity) {
    traits!(Ship: Component + Default + PartialEq + From<dragline::Ship>);
    let _: [fn(Ship, f32) -> Ship; 6] = [
        Ship::with_thrust,
        Ship::with_torque,
        Ship::with_max_speed,
        Ship::with_max_turn_rate,
        Ship::with_tolerance,
        Ship::with_avoidance,
    ];
    let _: fn(Ship, Drive) -> Ship = Ship::with_drive;
    traits!(Order: Component + Default + PartialEq);
    let _ = [
        Order::Keys(Keys::default()),
        Order::Throttle { throttle: 1_f32, turn: 1_f32 },
        Order::Stick(Vec2::X),
        Order::Goto(Vec2::X),
        Order::Face(1_f32),
        Order::Follow { leader: entity, offset: Vec2::X },
        Order::Intercept { target: entity, radius: 1_f32 },
        Order::Route { waypoints: vec![Vec2::X], pass_radius: 1_f32, repeat: true },
    ];
    traits!(ShipStatus: Component + Copy + Default + PartialEq);
    fields!(ShipStatus { has_arrived: bool, next_waypoint: Option<usize>, force: Vec2, torque: f32 });
    traits!(Obstacle: Component + PartialEq);
    let _: [Obstacle; 2] = [Obstacle::disc(1_f32), Obstacle::walls([Vec2::X, Vec2::Y])];
}

fn messages(problem: Problem) {
    traits!(Arrived: Message + Copy + Eq);
    fields!(Arrived { entity: Entity });
    traits!(FlightWarning: Message + PartialEq + Display);
    fields!(FlightWarning { entity: Option<Entity>, problem: Problem });
    traits!(Problem: PartialEq);
    match problem {
        Problem::Flight(warning) => _ = identity::<Warning>(warning),
        Problem::Refused(error) => _ = identity::<Error>(error),
        Problem::Timestep { remedy, .. } => _ = identity::<&'static str>(remedy),
        _ => {}
    }
    traits!(DraglineSystems: SystemSet + Copy + Eq + Hash);
    let _ = [DraglineSystems::Sync, DraglineSystems::BeforeStep, DraglineSystems::AfterStep];
}

fn previews_and_aim(preview: Preview) {
    traits!(Motion: Copy + Default + PartialEq + From<Vec2>);
    let motion = Motion { position: Vec2::X, velocity: Vec2::X, angle: 1_f32, spin: 1_f32 };
    let _: fn(Vec2, Vec2) -> Motion = Motion::new;
    let _: fn(&Motion) -> Transform = Motion::transform;
    traits!(Hit: Copy + PartialEq);
    fields!(Hit {
        entity: Entity,
        time: f32,
        tick: usize,
        point: Vec2,
        normal: Vec2,
        position: Vec2
    });
    traits!(Preview: Default + PartialEq);
    fields!(Preview { motions: Vec<Motion>, hits: Vec<Hit>, stopped_by: Option<Hit>, caveats: Vec<Caveat> });
    let _: Option<Vec2> = preview.points().next();
    traits!(Aim: PartialEq);
    let _: [Aim; 2] = [Aim::new(motion, 1_f32, Vec2::X), Aim::new(Vec2::Y, 1_f32, Vec2::X)];
    let _: [fn(Aim, f32) -> Aim; 3] = [Aim::with_hit_radius, Aim::with_duration, Aim::with_angle];
    let _: fn(Aim, Vec2) -> Aim = Aim::with_target_velocity;
    let _: fn(Aim, Trajectory) -> Aim = Aim::with_trajectory;
    let _: fn(Aim) -> Aim = Aim::with_least_speed;
    let _: fn(Aim, RangeInclusive<f32>) -> Aim = Aim::with_speed_range;
    traits!(Solution: PartialEq);
    fields!(Solution { hits: bool, launch: Motion, barrel_angle: f32, time: f32, miss: f32 });
    fields!(Solution { blocked_by: Option<Hit>, preview: Preview });
}

/// What both engines' modules have.
macro_rules! engine {
    ($module:ident) => {
        #[allow(unused_imports, reason = "importing them is the test")]
        use $module::prelude::{
            Aim, AirDrag, Arrived, Attractor, Ball, Caveat, CustomForce, DraglinePlugin,
            DraglineSystems, Drive, Environment, FlightWarning, Keys, Motion, Obstacle, Order,
            Previews, Ship, ShipStatus, Trajectory,
        };
        traits!($module::DraglinePlugin: Plugin + Copy + Default);
        let _: fn() -> DraglinePlugin = DraglinePlugin::corrected;
        fn is_read_only<T: ReadOnlySystemParam + Send + Sync>() {}
        is_read_only::<$module::Previews<'static, 'static>>();
        let _ = |previews: &Previews, body: Entity, launch: Motion, aim: &Aim| {
            let _: Result<Preview> = previews.path(body, 1_f32);
            let _: Result<Preview> = previews.shot(body, launch, 1_f32);
            let _: Result<Solution> = previews.aim(body, aim);
        };
    };
}

/// The release says that a system with `Previews` may borrow these mutably.
type Free<'w, 's, Body> =
    (Query<'w, 's, &'static mut Order>, Query<'w, 's, &'static mut Transform, Without<Body>>);

fn app_with<M>(plugins: impl bevy::app::Plugins<M>) -> App {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins).add_plugins(plugins).finish();
    app
}

#[test]
fn on_avian() {
    engine!(avian_0_8);
    let mut app = app_with((avian2d::PhysicsPlugins::default(), DraglinePlugin::default()));
    let system = |_: Previews, _: Free<avian2d::prelude::RigidBody>| {};
    app.world_mut().run_system_once(system).unwrap();
}

#[test]
fn on_bevy_rapier() {
    use bevy_rapier2d::prelude::{ImpulseJoint, RapierPhysicsPlugin, RigidBody, Sleeping};
    engine!(rapier_0_37);
    let _ = |previews: &Previews, body: Entity, launch: Motion, aim: &Aim| {
        let _: Result<Preview> = previews.path_through(body, 1_f32, 1_u32);
        let _: Result<Preview> = previews.shot_through(body, launch, 1_f32, 1_u32);
        let _: Result<Solution> = previews.aim_through(body, aim, 1_u32);
    };
    let mut app = app_with((RapierPhysicsPlugin::<()>::default(), DraglinePlugin::default()));
    let system = |_: Previews, _: Free<RigidBody>, _: Query<(&mut ImpulseJoint, &mut Sleeping)>| {};
    app.world_mut().run_system_once(system).unwrap();
}

/// Bevy panics if a system's parameters conflict, and these did not.
#[test]
fn avian_previews_leave_components_free_to_change() {
    use avian2d::prelude::*;

    type Masses<'a> = (&'a mut Mass, &'a mut AngularInertia, &'a mut CenterOfMass);
    type Materials<'a> = (&'a mut Friction, &'a mut Restitution, &'a mut ColliderDensity);
    type Thrust<'a> = (&'a mut ConstantLocalForce, &'a mut ConstantLocalLinearAcceleration);
    type Others<'a> = (&'a mut Transform, &'a mut Dominance, &'a mut SweptCcd);
    let mut app =
        app_with((PhysicsPlugins::default(), bevy_dragline::avian_0_8::DraglinePlugin::default()));
    let system =
        |_: bevy_dragline::avian_0_8::Previews, _: Query<(Masses, Materials, Thrust, Others)>| {};
    assert!(app.world_mut().run_system_once(system).is_ok());
}
