//! The game whose saves are in `tests/fixtures/saves`. It uses only what the first save format had,
//! so that every release can write its own fixtures from it.

use dragline::rapier_0_36::Bridge;
use dragline::{
    Attractor, Ball, CustomForce, Drag, Drive, Error, Intent, Keys, Load, Obstacle, Route, Ship,
    Target,
};
use rapier2d::prelude::*;

/// The ticks after which the game is saved.
pub const TICKS: usize = 150;
pub const WIND: [f64; 2] = [0.5, 0.0];

/// One ship of each drive has each of these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Goto,
    Face,
    Keys,
    Stick,
    Throttle,
    FollowPoint,
    InterceptPoint,
    Follow,
    Intercept,
    Route,
    Patrol,
    /// It has hit its target already.
    Hit,
    /// Its leader is gone.
    Lost,
}

pub const ORDERS: [Order; 13] = {
    use Order::*;
    [
        Goto,
        Face,
        Keys,
        Stick,
        Throttle,
        FollowPoint,
        InterceptPoint,
        Follow,
        Intercept,
        Route,
        Patrol,
        Hit,
        Lost,
    ]
};

/// A ship, in a lane of its own along x, with a rock and a kinematic leader.
pub struct Lane {
    pub order: Order,
    pub y: f64,
    pub body: RigidBodyHandle,
    pub leader: RigidBodyHandle,
}

pub struct Game {
    pub world: PhysicsWorld,
    pub bridge: Bridge,
    pub lanes: Vec<Lane>,
    pub ball: RigidBodyHandle,
    pub magnet: RigidBodyHandle,
}

pub fn ball_drag() -> Result<Drag, Error> {
    Drag::ball(Ball::Golf, 0.3, 1.2)?.with_linear(0.01)?.with_side_drag(0.02)
}

pub fn magnet() -> CustomForce {
    CustomForce::new(|state, time| [time - state.velocity()[0], 0.0])
}

pub fn route(y: f64) -> Result<Route, Error> {
    Route::new([[3.0, y], [40.0, y + 6.0], [70.0, y]], 1.0)
}

/// The game as it is when it is saved.
pub fn play(mut bridge: Bridge) -> Result<Game, Error> {
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::new(0.0, -0.5);
    bridge.set_wind(WIND)?;
    bridge.set_attractors([Attractor::new([0.0, -500.0], 50_000.0)?.with_radius(20.0)?]);
    let mut add =
        |body: RigidBodyBuilder| world.insert(body, ColliderBuilder::ball(0.5).mass(1.0)).0;
    let ball = add(RigidBodyBuilder::dynamic().translation(Vector::new(-50.0, 0.0)).angvel(30.0));
    let magnet = add(RigidBodyBuilder::dynamic().translation(Vector::new(-90.0, 0.0)));
    bridge.set_drag(&world, ball, ball_drag()?)?;
    bridge.set_load(&world, ball, Load::new([0.0, 2.0], 0.25)?)?;
    bridge.attach(&world.bodies, &world.colliders, magnet)?.set_force(self::magnet());

    let (mut lanes, mut discs) = (Vec::new(), Vec::new());
    let all = ORDERS.iter().flat_map(|&order| Drive::ALL.iter().map(move |&drive| (order, drive)));
    for (index, (order, drive)) in (0..).zip(all) {
        let y = 60.0 * f64::from(index);
        let at = |x: f32| Vector::new(x, y as f32);
        let ship = RigidBodyBuilder::dynamic().translation(at(0.0));
        let (body, _) = world.insert(ship, ColliderBuilder::ball(0.5).mass(1.0));
        let leader = RigidBodyBuilder::kinematic_velocity_based().linvel(Vector::new(0.5, 0.0));
        let leader =
            world.insert_body(leader.translation(at(if order == Order::Hit { 3.0 } else { 50.0 })));
        bridge.avoid_collider(
            world.insert_collider(
                ColliderBuilder::ball(2.0).translation(at(22.0)).sensor(true),
                None,
            ),
        );
        discs.push(Obstacle::disc([34.0, y - 0.5], 2.0)?);
        bridge.set_drag(&world, body, Drag::quadratic(0.02)?)?;

        let ship = Ship::default().with_drive(drive).with_thrust(12.0)?.with_avoidance(0.5)?;
        let point = Target::new([50.0, y], [0.5, 0.0]);
        let mut steer = |intent: Intent| bridge.steer(&world, body, ship, intent);
        match order {
            Order::Goto => steer(Intent::Goto([50.0, y]))?,
            Order::Face => steer(Intent::Face(2.0))?,
            Order::Keys => steer(Intent::Keys(Keys::default().with_up(true).with_left(true)))?,
            Order::Stick => steer(Intent::Stick([-0.5, 0.0]))?,
            Order::Throttle => steer(Intent::Throttle { throttle: 0.5, turn: -0.5 })?,
            Order::FollowPoint => steer(Intent::Follow(Target::new([50.0, y], [0.0, 0.0])))?,
            Order::InterceptPoint => steer(Intent::Intercept(point.with_radius(1.0)?))?,
            Order::Follow | Order::Lost => {
                bridge.follow(&world, body, ship, leader, [-2.0, 3.0])?
            }
            Order::Intercept | Order::Hit => bridge.intercept(&world, body, ship, leader, 1.0)?,
            Order::Route => bridge.set_route(&world, body, ship, &route(y)?)?,
            Order::Patrol => bridge.set_route(&world, body, ship, &route(y)?.with_repeat(true))?,
        }
        if order == Order::Lost {
            world.remove_body(leader);
        }
        lanes.push(Lane { order, y, body, leader });
    }
    bridge.set_obstacles(discs.into_iter().collect());
    for _ in 0..TICKS {
        bridge.step(&mut world)?;
    }
    Ok(Game { world, bridge, lanes, ball, magnet })
}
