//! Landing, on flat ground and on planets.

use rapier2d::prelude::{Pose, SharedShape};

use super::*;

/// Half the height and half the width of the lander, in metres.
const HALF: [f32; 2] = [0.6, 0.8];

fn add_lander(arena: &mut Arena, start: State, drive: Drive, limits: [f64; 2]) -> Result<Vessel> {
    // A flat hull would rock on a round planet for ever, so it stands on two feet.
    let foot = |side: f32| {
        (Pose::translation(0.1 - HALF[0], side * (HALF[1] - 0.1)), SharedShape::ball(0.1))
    };
    let cabin = (Pose::translation(0.02, 0.0), SharedShape::cuboid(0.5, 0.6));
    let hull = ColliderBuilder::compound(vec![cabin, foot(1.0), foot(-1.0)]);
    arena.add_ship(hull, start, drive, limits)
}

/// Lays flat ground along the x axis, and returns where a lander's centre rests above the origin.
fn add_plain(arena: &mut Arena, gravity: f64) -> Vector {
    arena.world.gravity = narrow([0.0, -gravity]);
    arena.add_fixed(ColliderBuilder::cuboid(500.0, 1.0).translation(narrow([0.0, -1.0])));
    Vector::y() * f64::from(HALF[0])
}

/// Puts a planet on the origin, with this `gravity` at its surface.
fn add_planet(arena: &mut Arena, gravity: f64, radius: f64) -> Result<()> {
    let planet = Attractor::new([0.0; 2], gravity * radius * radius)?.with_radius(radius)?;
    arena.bridge.set_attractors([planet]);
    arena.add_fixed(ColliderBuilder::ball(radius as f32));
    Ok(())
}

fn land_on(point: Vector) -> Intent {
    Intent::Land { point: point.into(), touchdown_speed: 0.5 }
}

/// Flies until the first contact. Returns the state just before it, and the impulse spent, in N·s.
fn touch_down(arena: &mut Arena, vessel: Vessel) -> Result<(State, f64)> {
    let (mut before, mut spent) = (arena.state(vessel.body), 0.0);
    while arena.step_until(200.0)? && !arena.is_touching(vessel.body) {
        let throttle = arena.throttle(vessel, &before);
        assert!(throttle <= 1.0 + 1e-9);
        spent += throttle * vessel.ship.thrust() * arena.dt();
        before = arena.state(vessel.body);
    }
    Ok((before, spent))
}

#[test]
fn every_ship_lands_gently_and_upright_cuts_its_engines_and_takes_off_again() {
    let bounds = [
        ("m/s at touchdown", 1.0),
        ("degrees from upright", 5.0),
        ("metres from the point", 0.5),
        ("seconds to land", 120.0),
        ("not at rest with its engines off", 0.0),
        ("did not take off", 0.0),
    ];
    // In the hard seeds a rocket drifts off the middle of the pad just above the ground.
    assert_worst_with(200, &[1134, 2838, 5664, 9483], bounds, |seed| {
        let mut arena = Arena::new(seed);
        let (gravity, top) = (arena.between(1.5, 10.0), arena.between(8.0, 25.0));
        let (push, height) = (gravity * arena.between(1.5, 4.0), arena.between(40.0, 90.0));
        let (point, up, place, upright) = if seed % 3 > 0 {
            let place = Vector::new(arena.between(-80.0, 80.0), height);
            (add_plain(&mut arena, gravity), Vector::y(), place, PI / 2.0)
        } else {
            let (radius, up) = (arena.between(15.0, 100.0), arena.vector(1.0, 1.0));
            add_planet(&mut arena, gravity, radius)?;
            let place = arena.vector(radius + height, radius + height);
            (up * (radius + f64::from(HALF[0])), up, place, angle_of(place))
        };
        let start = arena.any_start(place, 6.0).with_heading(upright + arena.between(-1.5, 1.5));
        let mut vessel = add_lander(&mut arena, start, DRIVES[seed as usize % 5], [push, top])?;
        if arena.dice.one_in(3) {
            vessel.ship = vessel.ship.with_avoidance(1.0)?;
        }
        if arena.dice.one_in(2) {
            // The wind pushes with up to 15% of the weight, which a rocket leans 8.5° to hold.
            let wind = arena.between(-1.0, 1.0) * 8.0;
            arena.bridge.set_wind(Vector::new(up.y, -up.x) * wind)?;
            let drag = Drag::quadratic(0.15 * vessel.mass * gravity / 64.0)?;
            arena.bridge.set_drag(&arena.world, vessel.body, drag)?;
        }
        arena.steer(vessel, land_on(point))?;

        let (state, _) = touch_down(&mut arena, vessel)?;
        let time = arena.bridge.time();
        arena.fly(4.0)?;
        let rest = arena.state(vessel.body);
        let is_down = arena.bridge.has_arrived(vessel.body)
            && arena.bridge.load(vessel.body) == Load::default()
            && arena.warnings(vessel.body).is_empty()
            && rest.speed() < 0.02;
        arena.steer(vessel, Intent::Goto((point + up * 10.0).into()))?;
        arena.fly(15.0)?;
        let is_up = arena.bridge.has_arrived(vessel.body);
        let (tilt, miss) = (degrees_off(&state, angle_of(up)), (position(&rest) - point).norm());
        Ok([state.speed(), tilt, miss, time, f64::from(!is_down), f64::from(!is_up)])
    });
}

#[test]
fn straight_down_it_uses_within_10_percent_of_the_least_fuel() {
    assert_worst(60, [("fuel over the least", 1.1), ("m/s at touchdown", 1.0)], |seed| {
        let mut arena = Arena::new(seed);
        let (gravity, height) = (arena.between(1.5, 10.0), arena.between(20.0, 150.0));
        let (push, speed) = (gravity * arena.between(1.5, 4.0), arena.between(0.0, 4.0));
        let point = add_plain(&mut arena, gravity);
        let start = State::at(point + Vector::y() * height).with_velocity([0.0, -speed]);
        let start = start.with_heading(PI / 2.0);
        let vessel = add_lander(&mut arena, start, DRIVES[seed as usize % 5], [push, 100.0])?;
        arena.steer(vessel, land_on(point))?;
        let (state, spent) = touch_down(&mut arena, vessel)?;
        // The least is a free fall, and then full thrust from the height (v² + 2·g·h)/(2·a).
        let burn_height = (speed * speed + 2.0 * gravity * height) / (2.0 * push);
        let least = vessel.ship.thrust() * (2.0 * burn_height / (push - gravity)).sqrt();
        Ok([spent / least, state.speed()])
    });
}

#[test]
fn a_landing_that_cannot_be_flown_says_why_and_touches_nothing() -> Result<()> {
    for drive in [Drive::Steer, Drive::Forward] {
        for warning in ["too-weak", "no-ground", "no-gravity"] {
            let (mut arena, point) = (Arena::new(6), Vector::y() * 20.6);
            match warning {
                "too-weak" => add_planet(&mut arena, 12.0, 20.0)?,
                "no-ground" => _ = add_plain(&mut arena, 4.0),
                _ => {}
            }
            let start = State::at([5.0, 60.0]).with_heading(PI / 2.0);
            let vessel = add_lander(&mut arena, start, drive, [10.0, 8.0])?;
            arena.steer(vessel, land_on(point))?;
            while arena.step_until(60.0)? {
                assert!(!arena.is_touching(vessel.body), "{drive}, {warning}");
            }
            assert_eq!(arena.warnings(vessel.body), [warning], "{drive}");
            assert!(
                arena.state(vessel.body).speed() < 0.1 && !arena.bridge.has_arrived(vessel.body)
            );
        }
    }
    Ok(())
}

#[test]
fn a_point_under_the_ground_is_not_called_a_landing() -> Result<()> {
    let mut arena = Arena::new(7);
    let point = add_plain(&mut arena, 4.0) - Vector::y() * 3.0;
    let start = State::at([5.0, 20.0]).with_heading(PI / 2.0);
    let vessel = add_lander(&mut arena, start, Drive::Forward, [10.0, 8.0])?;
    arena.steer(vessel, land_on(point))?;
    arena.fly(40.0)?;
    assert_eq!(arena.warnings(vessel.body), ["stopped-short"]);
    assert!(!arena.bridge.has_arrived(vessel.body));
    Ok(())
}
