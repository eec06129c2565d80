//! Orders, on random layouts.

use rapier2d::prelude::ColliderBuilder;

use super::*;

/// A flight that is not over after this many seconds is judged as it stands.
const TIME_LIMIT: f64 = 1200.0;

#[derive(Debug, PartialEq)]
enum Outcome {
    Arrived,
    /// The layout cannot be controlled, or cannot carry the ship's weight, and the ship says so.
    Unfit,
    Warned(&'static str),
    Silent,
}

/// Returns how it went, and whether the ship turns on the spot.
fn fly_random_ship(seed: u64) -> Result<(Outcome, bool)> {
    let mut arena = Arena::new(seed);
    let (start, goal) = (arena.any_start(Vector::zeros(), 2.0), arena.vector(15.0, 40.0));
    let start = start.with_spin(0.0);
    let mut vessel = arena.add_ship(ColliderBuilder::ball(1.0), start, Drive::Steer, [1.0, 8.0])?;
    let thrusters = random_layout(&mut arena, 1.0, 10.0 * vessel.mass)?;
    let layout = ThrusterLayout::new(&thrusters, [0.0; 2])?;
    let push = layout.best_direction().map_or(0.0, |best| layout.reach(best)) / vessel.mass;
    arena.bridge.set_thrusters(&arena.world, vessel.body, &thrusters)?;
    let order = seed % 7;
    if order == 6 || arena.dice.one_in(3) {
        arena.world.gravity = narrow([0.0, -arena.between(0.1, 0.4) * push]);
    }
    if arena.dice.one_in(3) {
        vessel.ship = vessel.ship.with_avoidance(1.0)?;
        arena.add_fixed(ColliderBuilder::ball(2.0).translation(narrow(goal / 2.0)));
    }
    let drift = goal.normalize() * arena.between(0.0, 1.0);
    let other = arena.add_drifter(State::at(goal).with_velocity(drift));
    let (world, bridge, Vessel { body, ship, .. }) = (&arena.world, &mut arena.bridge, vessel);
    match order {
        0 => bridge.steer(world, body, ship, Intent::Goto(goal.into())),
        1 => bridge.follow(world, body, ship, other, [0.0; 2]),
        2 => bridge.intercept(world, body, ship, other, 1.0),
        3 => bridge.set_route(world, body, ship, &Route::new([goal, 1.2 * goal.yx()], 1.0)?),
        4 => bridge.circle(world, body, ship, other, 8.0, push.sqrt().min(3.0)),
        5 => bridge.dock(world, body, ship, other, [3.0, 0.0], 0.5),
        _ => bridge.steer(
            world,
            body,
            ship,
            Intent::Land { point: goal.into(), touchdown_speed: 0.5 },
        ),
    }?;
    if order == 6 {
        let pad = ColliderBuilder::cuboid(2.0, 0.2).translation(narrow(goal - Vector::y() * 1.2));
        // With no avoidance, a ship that starts lower would climb into the pad.
        arena.world.bodies[body].set_translation(narrow([0.0, goal.y + 30.0]), true);
        arena.add_fixed(pad);
    }

    let (mut held, mut warned) = (0.0, Outcome::Silent);
    while held < 1.0 && arena.step_until(TIME_LIMIT)? {
        held = if arena.bridge.has_arrived(body) { held + arena.dt() } else { 0.0 };
        if layout.fault().is_some() && arena.warnings(body) == ["uncontrollable"] {
            return Ok((Outcome::Unfit, false));
        }
        // A ship that keeps passing near its goal takes `stalled` back for a while each time.
        if let Some(code) =
            arena.warnings(body).first().filter(|_| arena.bridge.time() > TIME_LIMIT / 2.0)
        {
            warned = Outcome::Warned(code);
        }
    }
    Ok((if held >= 1.0 { Outcome::Arrived } else { warned }, layout.turns_on_the_spot()))
}

/// `AUTOPILOT_FLIGHTS` asks for more than the sample. `--nocapture` prints the rates.
#[test]
fn a_layout_that_can_be_controlled_arrives_or_says_why() -> Result<()> {
    let count = std::env::var("AUTOPILOT_FLIGHTS").map_or(140, |more| more.parse().unwrap());
    let flights = (0..count).map(fly_random_ship).collect::<Result<Vec<_>>>()?;
    for (seed, flight) in flights.iter().enumerate() {
        if !matches!(flight.0, Outcome::Arrived | Outcome::Unfit) {
            println!("seed {seed}, order {}: {flight:?}", seed % 7);
        }
    }
    let rate = |on_the_spot: bool| {
        let fit = flights.iter().filter(|it| it.0 != Outcome::Unfit && it.1 == on_the_spot);
        let (arrived, all) =
            (fit.clone().filter(|it| it.0 == Outcome::Arrived).count(), fit.count());
        println!("turns on the spot, {on_the_spot}: {arrived} of {all}");
        arrived as f64 / all as f64
    };
    let [with_couple, without] = [true, false].map(rate);
    assert!(flights.iter().all(|flight| flight.0 != Outcome::Silent));
    assert!(with_couple >= 0.99 && without >= 0.5);
    Ok(())
}

#[test]
fn a_layout_equal_to_a_steer_ship_takes_at_most_a_tenth_longer() {
    assert_worst(40, [("time over the steer ship's", 1.1)], |seed| {
        let mut arena = Arena::new(seed);
        let (goal, heading) = (arena.vector(5.0, 100.0), arena.between(-PI, PI));
        let mut times = [0.0; 2];
        for (time, has_thrusters) in times.iter_mut().zip([false, true]) {
            let mut space = Simulation::new(World::default().with_gravity([0.0, 0.0])?);
            let start = State::default().with_heading(heading);
            let id = space.add_ship(Body::default(), start, Ship::default())?;
            if has_thrusters {
                // Like the default ship, it has 10 N every way, and 10 N·m.
                space.set_thrusters(id, &cross(0.5, 5.0)?)?;
            }
            space.set_intent(id, Intent::Goto(goal.into()))?;
            fly(&mut space, 20)?;
            *time = space.body(id)?.arrived_at().unwrap_or(f64::NAN);
        }
        Ok([times[1] / times[0]])
    });
}

#[test]
fn throttles_do_not_chatter_in_a_hover() {
    assert_worst(60, [("change of throttle in a tick", 1e-3)], |seed| {
        let thrusters = random_layout(&mut Arena::new(seed), 1.0, 20.0)?;
        let layout = ThrusterLayout::new(&thrusters, [0.0; 2])?;
        let Some(best) = layout.best_direction().filter(|_| layout.turns_on_the_spot()) else {
            return Ok([0.0]);
        };
        let (mut space, id) = in_space(&thrusters, Integrator::Rk4)?;
        space.set_world(space.world().with_gravity([0.0, -layout.reach(best) / 8.0])?);
        space.set_intent(id, Intent::Goto([5.0, 2.0]))?;
        fly(&mut space, 60)?;
        let mut worst = 0.0_f64;
        for _ in 0..60 {
            let before = space.body(id)?.throttles();
            space.step()?;
            let changes =
                before.iter().zip(space.body(id)?.throttles()).map(|(a, b)| (a - b).abs());
            worst = changes.fold(worst, f64::max);
        }
        Ok([worst])
    });
}
