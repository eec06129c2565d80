//! Keeping a range, and going round.

use super::*;

/// The worst error in `range` over the next `seconds`, as a fraction of it, and the mean speed
/// round the centre.
fn measure(
    arena: &mut Arena,
    (vessel, centre): (Vessel, RigidBodyHandle),
    range: f64,
    seconds: f64,
) -> Result<[f64; 2]> {
    let (end, mut error, mut speeds) = (arena.bridge.time() + seconds, 0.0_f64, Vec::new());
    let mut before = arena.state(vessel.body);
    while arena.step_until(end)? {
        assert!(arena.throttle(vessel, &before) <= 1.0 + 1e-9);
        let (state, centre) = (arena.state(vessel.body), arena.state(centre));
        let arm = position(&state) - position(&centre);
        error = error.max((arm.norm() / range - 1.0).abs());
        speeds.push(arm.normalize().perp(&(velocity(&state) - velocity(&centre))));
        before = state;
    }
    Ok([error, speeds.iter().sum::<f64>() / speeds.len() as f64])
}

#[test]
fn a_ship_circles_a_moving_body_within_1_percent_of_the_range() {
    let bounds = [("range error", 0.01), ("speed error, m/s", 0.1), ("not arrived, or warns", 0.0)];
    assert_worst(100, bounds, |seed| {
        let mut arena = Arena::new(seed);
        let (push, top) = (arena.between(4.0, 25.0), arena.between(6.0, 14.0));
        let (place, drive) = (arena.vector(2.0, 50.0), DRIVES[seed as usize % 5]);
        let start = arena.any_start(place, top / 2.0);
        let mut vessel = arena.add_fighter(start, drive, [push, top])?;
        if arena.dice.one_in(2) {
            vessel.ship = vessel.ship.with_avoidance(0.5)?;
        }
        if arena.dice.one_in(2) {
            arena.world.gravity = narrow([0.0, arena.dice.pick([0.0, -0.15]) * push]);
            let wind = arena.vector(0.0, 0.2 * top);
            arena.bridge.set_wind(wind)?;
            let drag = Drag::quadratic(0.15 * vessel.mass * push / (top * top))?;
            arena.bridge.set_drag(&arena.world, vessel.body, drag)?;
        }
        let (start, range) =
            (arena.any_start(Vector::zeros(), 0.25 * top), arena.between(10.0, 25.0));
        let centre = arena.add_drifter(start);
        let fastest = (0.6 * top).min((0.5 * push * range).sqrt());
        let speed = arena.dice.pick([-1.0, 1.0, 1.0, 0.0]) * arena.between(0.3, 1.0) * fastest;
        arena.bridge.circle(&arena.world, vessel.body, vessel.ship, centre, range, speed)?;
        arena.fly(40.0)?;
        let [error, mean] = measure(&mut arena, (vessel, centre), range, 20.0)?;
        let is_well =
            arena.bridge.has_arrived(vessel.body) && arena.warnings(vessel.body).is_empty();
        Ok([error, (mean - speed).abs(), f64::from(!is_well)])
    });
}

#[test]
fn asked_for_too_much_it_flies_the_fastest_circle_and_warns() {
    assert_worst(30, [("range error", 0.01), ("speed short of the fastest", 0.03)], |seed| {
        let mut arena = Arena::new(seed);
        let (push, range) = (arena.between(4.0, 15.0), arena.between(8.0, 25.0));
        let (place, drag) = (arena.vector(5.0, 40.0), arena.dice.pick([0.0, 0.02, 0.05]));
        let start = arena.any_start(place, 3.0);
        let vessel = arena.add_fighter(start, DRIVES[seed as usize % 5], [push, 60.0])?;
        arena.bridge.set_drag(&arena.world, vessel.body, Drag::quadratic(drag * vessel.mass)?)?;
        let centre = arena.add_drifter(State::default());
        arena.bridge.circle(&arena.world, vessel.body, vessel.ship, centre, range, 50.0)?;
        arena.fly(50.0)?;
        let [error, speed] = measure(&mut arena, (vessel, centre), range, 10.0)?;
        assert_eq!(arena.warnings(vessel.body), ["circle-too-fast"], "seed {seed}");
        // v⁴·(1/R² + (k/m)²) = a².
        let fastest = (push / (1.0 / range).hypot(drag)).sqrt();
        Ok([error, 1.0 - speed / fastest])
    });
}

#[test]
fn with_no_speed_it_flees_from_a_body_that_comes_at_it() -> Result<()> {
    for drive in [Drive::Steer, Drive::Forward] {
        let mut arena = Arena::new(4);
        let vessel = arena.add_fighter(State::at([4.0, 0.0]), drive, [10.0, 8.0])?;
        let hunter = arena.add_fighter(State::default(), Drive::Steer, [2.0, 3.0])?;
        arena.bridge.intercept(&arena.world, hunter.body, hunter.ship, vessel.body, 1.0)?;
        arena.bridge.circle(&arena.world, vessel.body, vessel.ship, hunter.body, 15.0, 0.0)?;
        arena.fly(20.0)?;
        assert!(measure(&mut arena, (vessel, hunter.body), 15.0, 10.0)?[0] < 0.01, "{drive}");
        assert!(arena.state(vessel.body).speed() > 2.5 && !arena.bridge.has_arrived(hunter.body));
    }
    Ok(())
}
