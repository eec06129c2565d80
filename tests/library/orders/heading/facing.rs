//! A facing beside an order.

use super::*;

#[test]
fn a_ship_that_pushes_any_way_faces_within_2_degrees_and_moves_as_it_would_have() {
    let bounds = [("degrees off", 2.0), ("metres from the plain flight", 1e-3), ("warnings", 0.0)];
    assert_worst(60, bounds, |seed| {
        let launch = |has_facing: bool| {
            let mut arena = Arena::new(seed);
            let (start, drive) = (arena.any_start(Vector::zeros(), 4.0), arena.dice.pick(ANY_WAY));
            let limits = [arena.between(4.0, 25.0), arena.between(5.0, 12.0)];
            let mut vessel = arena.add_fighter(start, drive, limits)?;
            arena.world.gravity = narrow([0.0, arena.dice.pick([0.0, -0.3]) * limits[0]]);
            let goal = arena.vector(30.0, 40.0);
            if arena.dice.one_in(2) {
                vessel.ship = vessel.ship.with_avoidance(0.5)?;
                arena.add_fixed(ColliderBuilder::ball(2.0).translation(narrow(goal / 2.0)));
            }
            let [leader, faced] = [goal, arena.vector(70.0, 90.0)].map(|centre| {
                let start = arena.any_start(centre, 1.5);
                arena.add_drifter(start)
            });
            let (heading, Vessel { body, ship, .. }) = (arena.between(-PI, PI), vessel);
            let (world, bridge) = (&arena.world, &mut arena.bridge);
            match seed % 5 {
                0 => bridge.steer(world, body, ship, Intent::Goto(goal.into())),
                1 => bridge.follow(world, body, ship, leader, [1.0, 1.0]),
                2 => bridge.intercept(world, body, ship, leader, 1.0),
                3 => bridge.circle(world, body, ship, leader, 6.0, 2.0),
                _ => bridge.set_route(world, body, ship, &Route::new([goal, -goal], 1.0)?),
            }?;
            if has_facing {
                arena.face(
                    vessel,
                    [Facing::Heading(heading), Facing::Body(faced)][seed as usize % 2],
                )?;
            }
            Ok::<_, Error>((arena, body, faced, heading))
        };
        let ((mut arena, body, faced, heading), (mut plain, ..)) = (launch(true)?, launch(false)?);
        let mut worst = [0.0_f64; 3];
        while arena.step_until(10.0)? && plain.step_until(10.0)? {
            let state = arena.state(body);
            let sight = angle_of(position(&arena.state(faced)) - position(&state));
            // The slowest of these ships takes 1.6 s over a half turn.
            if arena.bridge.time() > 2.0 {
                worst[0] = worst[0].max(degrees_off(&state, [heading, sight][seed as usize % 2]));
            }
            worst[1] = worst[1].max(state.distance_to(&plain.state(body)));
            worst[2] += arena.warnings(body).len() as f64;
        }
        Ok(worst)
    });
}

#[test]
fn a_rocket_faces_once_it_needs_no_thrust() {
    let bounds = [("degrees off", 2.0), ("metres off", 0.1), ("warnings", 0.0)];
    assert_worst(40, bounds, |seed| {
        let mut arena = Arena::new(seed);
        let (start, goal) = (arena.any_start(Vector::zeros(), 4.0), arena.vector(5.0, 60.0));
        let limits = [arena.between(4.0, 25.0), arena.between(5.0, 12.0)];
        let (vessel, heading) =
            (arena.add_fighter(start, Drive::Forward, limits)?, arena.between(-PI, PI));
        let drift = arena.vector(0.0, 2.0) * (seed % 2) as f64;
        let leader = arena.add_drifter(State::at(goal).with_velocity(drift));
        match seed % 2 {
            0 => arena.steer(vessel, Intent::Goto(goal.into()))?,
            _ => arena.bridge.follow(&arena.world, vessel.body, vessel.ship, leader, [0.0; 2])?,
        }
        arena.face(vessel, Facing::Heading(heading))?;
        let mut warnings = 0;
        while arena.step_until(40.0)? {
            warnings += arena.warnings(vessel.body).len();
        }
        let state = arena.state(vessel.body);
        Ok([degrees_off(&state, heading), state.distance_to(&arena.state(leader)), warnings as f64])
    });
}

#[test]
fn a_rocket_that_must_hover_keeps_its_place_and_says_that_it_cannot_face() -> Result<()> {
    let mut arena = Arena::new(1);
    arena.world.gravity = narrow([0.0, -4.0]);
    let upright = State::default().with_heading(PI / 2.0);
    let vessel = arena.add_fighter(upright, Drive::Forward, [10.0, 8.0])?;
    arena.steer(vessel, Intent::Goto([5.0, 5.0]))?;
    arena.face(vessel, Facing::Heading(0.0))?;
    arena.fly(15.0)?;
    assert!(arena.bridge.has_arrived(vessel.body));
    assert_eq!(arena.warnings(vessel.body), ["cannot-face"]);
    Ok(())
}

#[test]
fn a_game_can_keep_the_torque_for_itself() -> Result<()> {
    let mut arena = Arena::new(2);
    let vessel = arena.add_fighter(State::default(), Drive::Steer, [10.0, 8.0])?;
    arena.steer(vessel, Intent::Goto([10.0, 5.0]))?;
    arena.face(vessel, Facing::Free)?;
    // A disc of radius 0.5 m has an inertia of m/8, so this gives it 0.5 rad/s².
    arena.world.bodies[vessel.body].add_torque((vessel.mass / 16.0) as f32, true);
    arena.fly(6.0)?;
    assert_near(arena.state(vessel.body).spin(), 0.5 * arena.bridge.time(), 1e-3);
    assert!(arena.bridge.has_arrived(vessel.body) && arena.warnings(vessel.body).is_empty());
    Ok(())
}

#[test]
fn a_ship_whose_faced_body_is_gone_carries_on_and_warns() -> Result<()> {
    let mut arena = Arena::new(3);
    let vessel = arena.add_fighter(State::default(), Drive::Steer, [10.0, 8.0])?;
    let faced = arena.add_drifter(State::at([0.0, 30.0]));
    arena.steer(vessel, Intent::Goto([20.0, 0.0]))?;
    arena.face(vessel, Facing::Body(faced))?;
    arena.fly(1.0)?;
    arena.world.remove_body(faced);
    arena.fly(5.0)?;
    assert!(arena.bridge.has_arrived(vessel.body));
    assert_eq!(arena.warnings(vessel.body), ["target-lost"]);
    arena.face(vessel, Facing::Auto)?;
    arena.fly(0.1)?;
    assert!(arena.warnings(vessel.body).is_empty());
    Ok(())
}
