//! Every order, within the bounds that hold outside Bevy.

use bevy_dragline::{Problem, Warning};

use super::*;

/// A random ship, at rest at the origin in space.
struct Trial {
    game: Game,
    ship: Entity,
    acceleration: f32,
    top_speed: f32,
    fastest: f32,
}

impl Trial {
    fn new(seed: u64, drive: Drive) -> Self {
        let (mut game, mut random) = (Game::in_space(seed % 2 == 1), Random::new(seed));
        let (mass, acceleration) = (random.between(0.5, 20.0), random.between(4.0, 15.0));
        let top_speed = random.between(5.0, 12.0);
        let limits = Ship::default()
            .with_thrust(mass * acceleration)
            .with_torque(mass * random.between(1.0, 4.0))
            .with_max_speed(top_speed)
            .with_drive(drive);
        let ship = game.spawn((ball(default(), 0.5, mass), limits));
        Self { game, ship, acceleration, top_speed, fastest: 0.0 }
    }

    /// The seconds that `order` takes.
    #[track_caller]
    fn time_of(&mut self, order: Order) -> f32 {
        self.game.insert(self.ship, order);
        self.game.arrivals.clear();
        for tick in 1..4_000 {
            self.game.run(1);
            self.fastest = self.fastest.max(self.motion().velocity.length());
            if !self.game.arrivals.is_empty() {
                assert_eq!(self.game.arrivals, [self.ship]);
                assert!(self.status().has_arrived);
                return tick as f32 * DT;
            }
        }
        panic!("it never arrived: {:?}, {:?}", self.motion(), self.game.warnings);
    }

    /// From rest to rest, for a ship that reaches its top speed.
    fn least_run(&self, distance: f32) -> f32 {
        distance / self.top_speed + self.top_speed / self.acceleration
    }

    fn motion(&self) -> Motion {
        self.game.motion(self.ship)
    }

    fn status(&self) -> ShipStatus {
        *self.game.app.world().get(self.ship).unwrap()
    }

    fn add_target(&mut self, motion: Motion) -> Entity {
        self.game.spawn((drifter(motion, 0.1), sensor()))
    }
}

#[track_caller]
fn assert_within(time: f32, factor: f32, least: f32) {
    assert!(time <= factor * least + 6.0 * DT && time > 0.9 * least, "{time} s, for {least} s");
}

#[test]
fn goto_is_within_3_percent_of_the_least_time_and_then_stays() {
    for seed in 0..10 {
        let (mut trial, goal) =
            (Trial::new(seed, Drive::Steer), Random::new(!seed).direction() * 40.0);
        assert_within(trial.time_of(Order::Goto(goal)), 1.03, trial.least_run(40.0));
        trial.game.run(200);
        assert!(trial.motion().position.distance(goal) < 0.01);
        assert!(trial.fastest <= trial.top_speed * 1.0001);
        assert_eq!((trial.game.arrivals.len(), trial.game.warnings.len()), (1, 0));
        // It may be asleep by now.
        assert_within(trial.time_of(Order::Goto(Vec2::ZERO)), 1.03, trial.least_run(40.0));
    }
}

#[test]
fn follow_is_within_5_percent_of_the_least_time() {
    for seed in 0..10 {
        let (mut trial, way) = (Trial::new(seed, Drive::Steer), Random::new(!seed).direction());
        let (a, top, flees) = (trial.acceleration, trial.top_speed, 0.4 * trial.top_speed);
        let offset = Vec2::new(-2.0, 3.0);
        let leader = trial.add_target(Motion::new(way * 30.0 - offset, way * flees));
        let least = (30.0 + (top * top + (top - flees).powi(2)) / (2.0 * a)) / (top - flees);
        assert_within(trial.time_of(Order::Follow { leader, offset }), 1.05, least);
        trial.game.run(100);
        let station = trial.game.motion(leader).position + offset;
        assert!(trial.motion().position.distance(station) < 0.01);
        assert!(trial.fastest <= top * 1.0001);
    }
}

#[test]
fn intercept_is_within_its_bound_on_both_drives() {
    for seed in 0..12 {
        let drive = if seed % 4 < 2 { Drive::Steer } else { Drive::Forward };
        let (mut trial, mut random) = (Trial::new(seed, drive), Random::new(!seed));
        let (a, top) = (trial.acceleration, trial.top_speed);
        let quarry = Motion::new(random.direction() * 50.0, random.direction() * 0.4 * top);
        let target = trial.add_target(quarry);
        let at = |time: f32| quarry.position + quarry.velocity * time;
        let run =
            |t: f32| if a * t < top { a * t * t / 2.0 } else { top * t - top * top / (2.0 * a) };
        let least = (1..).map(|ms| ms as f32 / 1e3).find(|&t| run(t) >= at(t).length()).unwrap();
        let time = trial.time_of(Order::Intercept { target, radius: 0.3 });
        if drive == Drive::Steer {
            assert_within(time, 1.05, least);
        } else {
            let first_turn = Trial::new(seed, drive).time_of(Order::Face(at(least).to_angle()));
            assert_within(time, 1.15 + first_turn / least, least);
        }
        assert!(trial.motion().position.distance(at(time)) < 0.6);
    }
}

#[test]
fn a_route_along_a_line_takes_as_long_as_one_run() {
    for seed in 0..6 {
        let (mut trial, way) = (Trial::new(seed, Drive::Steer), Random::new(!seed).direction());
        let waypoints = vec![way * 10.0, way * 25.0, way * 45.0];
        let route = Order::Route { waypoints, pass_radius: 0.5, repeat: false };
        assert_within(trial.time_of(route), 1.05, trial.least_run(45.0));
    }
}

#[test]
fn a_patrol_goes_round_though_its_order_is_set_in_every_frame() {
    let mut trial = Trial::new(0, Drive::Forward);
    let waypoints = vec![Vec2::X * 10.0, Vec2::splat(10.0), Vec2::ZERO];
    let mut aimed_for = Vec::new();
    for _ in 0..2_000 {
        let waypoints = waypoints.clone();
        trial.game.insert(trial.ship, Order::Route { waypoints, pass_radius: 1.0, repeat: true });
        trial.game.run(1);
        aimed_for.extend(trial.status().next_waypoint);
    }
    aimed_for.dedup();
    assert_eq!(aimed_for[..5], [0, 1, 2, 0, 1]);
}

#[test]
fn every_drive_arrives_in_gravity_and_wind_with_the_games_own_damping() {
    let drives = [Drive::Steer, Drive::Split, Drive::Decomposed, Drive::Forward];
    for (seed, drive) in (0..8).zip(drives.into_iter().flat_map(|drive| [drive; 2])) {
        let (mut trial, goal) = (Trial::new(seed, drive), Vec2::new(-12.0, 7.0));
        trial.game.app.insert_resource(Environment { wind: Vec2::X * 2.0, ..default() });
        let weather = (AirDrag::quadratic(0.02), damping(0.1, 0.3), own_force(Vec2::NEG_Y, 0.05));
        trial.game.insert(trial.ship, weather);
        trial.time_of(Order::Goto(goal));
        assert!(trial.motion().position.distance(goal) <= 0.1, "{drive:?}");
    }
}

#[test]
fn face_stick_and_throttle_do_as_asked() {
    for seed in 0..2 {
        let mut trial = Trial::new(seed, Drive::Steer);
        trial.time_of(Order::Face(2.5));
        assert!((trial.motion().angle - 2.5).abs() < 0.01);
        trial.game.insert(trial.ship, Order::Stick(Vec2::new(0.3, -0.4)));
        trial.game.run(200);
        assert!(trial.motion().velocity.distance(Vec2::new(0.3, -0.4) * trial.top_speed) < 1e-3);

        let keys = Order::Keys(Keys::default().with_up(true).with_left(true));
        let [by_keys, by_throttle] =
            [keys, Order::Throttle { throttle: 1.0, turn: 1.0 }].map(|order| {
                let mut trial = Trial::new(seed, Drive::Forward);
                trial.game.insert(trial.ship, order);
                trial.game.run(50);
                trial.motion()
            });
        assert_eq!(by_keys, by_throttle);
        assert!((by_keys.spin - 100_f32.to_radians()).abs() < 1e-4);
    }
}

#[test]
fn a_ship_steers_round_obstacles() {
    let mut trial = Trial::new(2, Drive::Steer);
    let (rock, goal) = (Vec2::new(10.0, 0.3), Vec2::X * 40.0);
    trial.game.spawn((Obstacle::disc(3.0), Motion::from(rock).transform()));
    let fence = Obstacle::walls([Vec2::Y * -4.0, Vec2::Y * 4.0]);
    trial.game.spawn((fence, Motion::from(Vec2::X * 25.0).transform()));
    let careful = Ship::default().with_thrust(150.0).with_avoidance(0.5);
    trial.game.insert(trial.ship, (careful, Obstacle::disc(0.5), Order::Goto(goal)));
    for _ in 0..1_500 {
        trial.game.run(1);
        let position = trial.motion().position;
        let on_fence = Vec2::new(25.0, position.y.clamp(-4.0, 4.0));
        assert!(position.distance(rock) > 3.5 && position.distance(on_fence) > 0.5, "{position}");
    }
    assert!(trial.motion().position.distance(goal) < 0.01);
}

#[test]
fn a_follower_whose_leader_is_despawned_stops_and_warns_once() {
    for has_flown in [false, true] {
        let mut trial = Trial::new(4, Drive::Steer);
        let leader = trial.add_target(Motion::new(Vec2::X * 9.0, Vec2::X * 2.0));
        trial.game.insert(trial.ship, Order::Follow { leader, offset: Vec2::ZERO });
        trial.game.run(if has_flown { 100 } else { 0 });
        trial.game.app.world_mut().despawn(leader);
        trial.game.run(400);
        assert!(trial.motion().velocity.length() < 0.01);
        let problems: Vec<_> = trial.game.warnings.iter().map(|it| it.problem.clone()).collect();
        assert_eq!(problems, [Problem::Flight(Warning::TargetLost)]);
    }
}

#[test]
fn a_body_that_is_no_longer_a_ship_coasts() {
    let mut trial = Trial::new(6, Drive::Steer);
    trial.game.insert(trial.ship, Order::Goto(Vec2::X * 100.0));
    trial.game.run(10);
    assert!(trial.status().force.x > 0.0);
    let velocity = trial.motion().velocity;
    trial.game.remove::<Ship>(trial.ship);
    trial.game.run(50);
    assert_eq!(trial.motion().velocity, velocity);
}

#[test]
fn a_missile_from_a_pool_hits_the_same_target_again() {
    let mut trial = Trial::new(8, Drive::Steer);
    let target = trial.add_target((Vec2::X * 20.0).into());
    let first = trial.time_of(Order::Intercept { target, radius: 0.5 });
    trial.game.insert(trial.ship, POOLED);
    trial.game.run(2);
    assert_eq!(trial.status(), default());
    trial.game.remove::<Pooled>(trial.ship);
    trial.game.insert(trial.ship, moving(default()));
    assert_eq!(trial.time_of(Order::Intercept { target, radius: 0.5 }), first);
}

#[test]
fn a_follower_takes_up_a_leader_that_comes_back() {
    let mut trial = Trial::new(8, Drive::Steer);
    let leader = trial.add_target((Vec2::X * 20.0).into());
    let order = Order::Follow { leader, offset: Vec2::ZERO };
    trial.game.insert(trial.ship, order.clone());
    trial.game.run(10);
    trial.game.insert(leader, POOLED);
    trial.game.run(3);
    trial.game.remove::<Pooled>(leader);
    trial.time_of(order);
    assert!(trial.motion().position.distance(Vec2::X * 20.0) < 0.01);
}

#[test]
fn removing_a_ship_with_what_it_requires_leaves_its_drag() {
    let mut trial = Trial::new(6, Drive::Steer);
    trial.game.insert(trial.ship, (Order::Goto(Vec2::X * 100.0), AirDrag::quadratic(0.5)));
    trial.game.run(30);
    trial.game.app.world_mut().entity_mut(trial.ship).remove_with_requires::<Ship>();
    let speed = trial.motion().velocity.x;
    trial.game.run(50);
    assert!(trial.motion().velocity.x < 0.99 * speed);
}

#[test]
fn a_ship_avoids_neither_its_own_walls_nor_a_pooled_obstacle() {
    let mut trial = Trial::new(2, Drive::Steer);
    let rock = trial.game.spawn((drifter((Vec2::X * 10.0).into(), 3.0), Obstacle::disc(3.0)));
    trial.game.insert(rock, POOLED);
    let hull = [Vec2::X, Vec2::Y, Vec2::NEG_ONE, Vec2::X].map(|corner| corner / 2.0);
    let careful = Ship::default().with_thrust(150.0).with_avoidance(0.5);
    trial.game.insert(trial.ship, (careful, Obstacle::walls(hull), Order::Goto(Vec2::X * 30.0)));
    for _ in 0..500 {
        trial.game.run(1);
        assert_eq!(trial.motion().position.y, 0.0);
    }
    assert!(trial.status().has_arrived);
}
