//! A saved world and bridge go on to the same bits. This needs Rapier's `serde-serialize` and
//! `enhanced-determinism`, and Dragline's `serde` and `libm`.

use dragline::rapier_0_36::{Bridge, Shot};
use dragline::{
    Aim, AimSearch, Attractor, Body, CustomForce, Drag, Drive, Error, Facing, Intent, Route, Ship,
    State, TargetPath, Weapon,
};
use rapier2d::prelude::*;

type Game = (PhysicsWorld, Bridge);

/// Ships of every drive under every order, and a spinning ball, among rocks and a planet.
fn game(mut bridge: Bridge) -> Result<Game, Error> {
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::new(0.0, -1.0);
    bridge.set_wind([1.0, 0.0])?;
    bridge.set_attractors([Attractor::new([0.0, -60.0], 500.0)?]);
    for x in [8.0, 17.0] {
        let rock = ColliderBuilder::ball(2.0).translation(Vector::new(x, x / 2.0));
        bridge.avoid_collider(world.insert_collider(rock, None));
    }
    let thrown = RigidBodyBuilder::dynamic().linvel(Vector::new(5.0, 3.0)).angvel(60.0);
    let (ball, _) = world.insert(thrown, ColliderBuilder::ball(0.3).mass(1.0).restitution(0.8));
    bridge.set_drag(&world, ball, Drag::quadratic(0.01)?.with_lift(0.2, 0.3, 1.2)?)?;
    let turning = RigidBodyBuilder::kinematic_velocity_based().translation(Vector::new(15.0, 45.0));
    let (station, _) = world.insert(turning.angvel(0.2), ColliderBuilder::cuboid(2.0, 3.0));

    for (index, &drive) in (0..).zip(Drive::ALL.iter().cycle().take(32)) {
        let body = RigidBodyBuilder::dynamic().translation(Vector::new(-5.0, 2.0 * index as f32));
        let (body, _) = world.insert(body, ColliderBuilder::ball(0.5).mass(1.0));
        bridge.set_drag(&world, body, Drag::quadratic(0.02)?)?;
        let ship = Ship::default().with_drive(drive).with_avoidance(0.5)?;
        let patrol = Route::new([[25.0, 0.0], [25.0, 20.0], [0.0, 9.0]], 1.0)?.with_repeat(true);
        match index / 4 {
            0 => bridge.steer(&world, body, ship, Intent::Goto([30.0, 3.0 * f64::from(index)]))?,
            1 => bridge.follow(&world, body, ship, ball, [0.0, f64::from(index)])?,
            2 => bridge.intercept(&world, body, ship, ball, 0.8)?,
            3 => bridge.set_route(&world, body, ship, &patrol)?,
            4 => bridge.join_formation(&world, body, ship, station, [f64::from(index) - 12.0, 5.0])?,
            5 => bridge.circle(&world, body, ship, ball, f64::from(index), 3.0)?,
            6 => bridge.dock(&world, body, ship, station, [2.6, f64::from(index) - 25.5], 0.5)?,
            _ => {
                let point = [2.0 * f64::from(index) - 70.0, 55.0];
                let pad = Vector::new(point[0] as f32, 54.0);
                world.insert_collider(ColliderBuilder::cuboid(0.9, 0.5).translation(pad), None);
                bridge.steer(&world, body, ship, Intent::Land { point, touchdown_speed: 0.5 })?
            }
        }
        let attack = Facing::Attack { target: ball, weapon: Weapon::new(&Body::default(), 30.0)?, radius: 0.3 };
        let facings = [Facing::Auto, Facing::Heading(1.0), Facing::Body(ball), attack, Facing::Free];
        bridge.set_facing(&world, body, facings[index as usize % 5])?;
    }
    Ok((world, bridge))
}

fn restored(game: &Game) -> Game {
    postcard::from_bytes(&postcard::to_allocvec(game).unwrap()).unwrap()
}

fn step((world, bridge): &mut Game) -> Result<Vec<State>, Error> {
    bridge.step(world)?;
    world.bodies.iter().map(|(handle, _)| bridge.state(world, handle)).collect()
}

#[test]
fn a_game_that_is_restored_again_and_again_keeps_its_bits() -> Result<(), Error> {
    for bridge in [Bridge::new(), Bridge::corrected()] {
        let (mut straight, mut rolled) = (game(bridge.clone())?, game(bridge)?);
        for tick in 0..600 {
            if tick % 7 == 0 {
                rolled = restored(&rolled);
            }
            assert_eq!(step(&mut straight)?, step(&mut rolled)?, "tick {tick}");
        }
    }
    Ok(())
}

#[test]
fn a_custom_force_must_be_given_again() -> Result<(), Error> {
    let give = |(world, bridge): &mut Game| {
        let ball = world.bodies.iter().next().unwrap().0;
        let magnet = CustomForce::new(|state, time| [time - state.position()[0], 0.0]);
        bridge.attach(&world.bodies, &world.colliders, ball).map(|ball| ball.set_force(magnet))
    };
    let mut straight = game(Bridge::corrected())?;
    give(&mut straight)?;
    step(&mut straight)?;
    assert_eq!(step(&mut restored(&straight)), Err(Error::ForceNotRestored));

    let mut rolled = restored(&straight);
    give(&mut rolled)?;
    (0..60).try_for_each(|_| Ok(assert_eq!(step(&mut straight)?, step(&mut rolled)?)))
}

#[test]
fn predictions_are_exact_under_enhanced_determinism() -> Result<(), Error> {
    let (mut world, mut bridge) = (PhysicsWorld::new(), Bridge::new());
    let thrown = RigidBodyBuilder::dynamic().linvel(Vector::new(30.0, 20.0)).angvel(9.0);
    let (ball, _) = world.insert(thrown, ColliderBuilder::cuboid(0.3, 0.2));
    bridge.set_drag(&world, ball, Drag::quadratic(0.01)?.with_side_drag(0.02)?)?;
    for predicted in bridge.predict(&world, ball)?.take(300) {
        bridge.step(&mut world)?;
        assert_eq!(bridge.state(&world, ball)?, predicted);
    }
    Ok(())
}

#[test]
fn a_search_that_is_restored_in_every_frame_gives_the_same_shots() -> Result<(), Error> {
    let (mut world, bridge) = (PhysicsWorld::new(), Bridge::new());
    let wall = |half: Vector, at: Vector| ColliderBuilder::cuboid(half.x, half.y).translation(at).restitution(0.9);
    world.insert_collider(wall(Vector::new(60.0, 1.0), Vector::new(0.0, -1.0)), None);
    world.insert_collider(wall(Vector::new(0.5, 9.0), Vector::new(15.0, 12.0)), None);
    let shot = Shot::new(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(0.1).restitution(0.9));
    let aim = Aim::new(State::at([0.0, 6.0]), 20.0, [25.0, 4.0])?.with_hit_radius(0.3)?;
    // A shot that bounces after 1 s clears the wall's foot, and is back down to 4 m at 2.4 s.
    for aim in [aim, aim.with_fuse(2.4)?] {
        let mut straight = AimSearch::new(1).with_budget(200);
        straight.set_target_path(TargetPath::new([[25.0, 4.0], [26.0, 4.0]], 5.0)?);
        let (mut rolled, mut hits) = (straight.clone(), Vec::new());
        for frame in 0..150 {
            rolled = match frame % 2 {
                0 => postcard::from_bytes(&postcard::to_allocvec(&rolled).unwrap()).unwrap(),
                _ => serde_json::from_str(&serde_json::to_string(&rolled).unwrap()).unwrap(),
            };
            let progress = bridge.advance_aim(&world, &shot, &aim, &mut straight)?;
            assert_eq!(progress, bridge.advance_aim(&world, &shot, &aim, &mut rolled)?, "frame {frame}");
            hits.push(progress.solution().hits);
        }
        assert!(!hits[0] && hits[149]);

        let saved = serde_json::to_string(&rolled).unwrap();
        let why = |text: String| serde_json::from_str::<AimSearch>(&text).unwrap_err().to_string();
        assert!(why(saved.replace("\"memory\":[", "\"memory\":[7,")).contains("damaged"));
        assert!(why(saved.replace("\"version\":", "\"version\":9")).contains("newer"));
    }
    Ok(())
}
