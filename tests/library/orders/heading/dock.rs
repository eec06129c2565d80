//! Docking at a station that moves and turns.

use super::*;

/// A station of one of three shapes, and a port where a ship of radius 0.5 m is `gap` off its hull.
fn add_station(
    arena: &mut Arena,
    start: State,
    size: f64,
    gap: f64,
) -> (RigidBodyHandle, [f64; 2]) {
    let (station, half, off) = (arena.add_drifter(start), size as f32, 0.5 + gap);
    let (along, bearing) = (arena.between(-0.8, 0.8) * size, arena.between(-PI, PI));
    let bar = ColliderBuilder::cuboid(half, 0.4 * half);
    let (shapes, port) = match arena.dice.below(4) {
        0 => (vec![ColliderBuilder::ball(half)], polar(size + off, bearing).into()),
        1 => (vec![bar], [-size - off, 0.3 * along]),
        2 => (vec![bar], [along, 0.4 * size + off]),
        _ => (vec![bar, ColliderBuilder::cuboid(0.2 * half, half)], [size + off, 0.0]),
    };
    for shape in shapes {
        arena.bridge.avoid_collider(arena.world.insert_collider(shape, Some(station)));
    }
    (station, port)
}

/// The ship's distance from the port and its speed against it.
fn from_port(ship: &State, station: &State, [forward, left]: [f64; 2]) -> [f64; 2] {
    let arm = polar(forward, station.heading()) + polar(left, station.heading() + PI / 2.0);
    let carried = velocity(station) + Vector::new(-arm.y, arm.x) * station.spin();
    [(position(ship) - position(station) - arm).norm(), (velocity(ship) - carried).norm()]
}

#[test]
fn every_ship_meets_its_port_gently_and_touches_nothing_else() {
    let bounds = [
        ("ticks in contact away from the port", 0.0),
        ("speed at the port, over the touchdown speed", 2.0),
        ("seconds to dock", 120.0),
        ("metres from the port 5 s later", 0.15),
        ("ticks with a warning", 0.0),
        ("throttle", 1.0 + 1e-9),
    ];
    // In one hard seed a rocket is turning the wrong way when it must brake. In the other it has
    // already turned to brake as it nears the port.
    assert_worst_with(200, &[903, 1194], bounds, |seed| {
        let mut arena = Arena::new(seed);
        let (push, top) = (arena.between(4.0, 25.0), arena.between(6.0, 14.0));
        let (size, place) = (arena.between(2.0, 10.0), arena.vector(25.0, 60.0));
        let start = arena.any_start(place, top / 3.0);
        let mut vessel = arena.add_fighter(start, DRIVES[seed as usize % 5], [push, top])?;
        // The station drifts away from the ship's side, where there may be a rock.
        let drift =
            polar(arena.between(0.0, 0.2 * top), angle_of(-place) + arena.between(-1.5, 1.5));
        let spin = arena.between(-1.0, 1.0) * (0.3 * top / (size + 3.0)).min(0.3);
        let start = State::default().with_velocity(drift).with_spin(spin);
        let (gap, touchdown) =
            (arena.dice.pick([0.0, 0.05, 0.5]), arena.dice.pick([0.3, 0.5, 1.0]));
        let (station, port) = add_station(&mut arena, start, size, gap);
        if seed % 2 == 1 {
            vessel.ship = vessel.ship.with_avoidance(0.5)?;
            if place.norm() > 45.0 {
                arena.add_fixed(ColliderBuilder::ball(2.0).translation(narrow(place * 0.65)));
            }
        }
        arena.bridge.dock(&arena.world, vessel.body, vessel.ship, station, port, touchdown)?;

        let (mut worst, mut end) = ([0.0, 0.0, f64::INFINITY, 0.0, 0.0, 0.0], 150.0);
        let mut before = arena.state(vessel.body);
        while arena.step_until(end)? {
            let state = arena.state(vessel.body);
            let [distance, speed] = from_port(&state, &arena.state(station), port);
            if distance > 0.25 {
                worst[0] += f64::from(arena.is_touching(vessel.body));
            } else {
                worst[1] = worst[1].max(speed / touchdown);
            }
            if worst[2].is_infinite() && arena.bridge.has_arrived(vessel.body) {
                (worst[2], end) = (arena.bridge.time(), arena.bridge.time() + 5.0);
            }
            worst[3] = distance;
            worst[4] += arena.warnings(vessel.body).len() as f64;
            worst[5] = worst[5].max(arena.throttle(vessel, &before));
            before = state;
        }
        Ok(worst)
    });
}

#[test]
fn a_ship_waits_outside_and_says_why_if_its_port_is_in_the_hull_or_turns_too_fast() -> Result<()> {
    let cases = [([2.0, 0.0], 0.1, "port-blocked"), ([5.5, 0.0], 3.0, "target-too-fast")];
    for (drive, (port, spin, warning)) in
        DRIVES[2..4].iter().flat_map(|&it| cases.map(|case| (it, case)))
    {
        let mut arena = Arena::new(5);
        let vessel = arena.add_fighter(State::at([-30.0, 4.0]), drive, [10.0, 8.0])?;
        let station = arena.add_drifter(State::default().with_velocity([1.0, 0.0]).with_spin(spin));
        arena.world.insert_collider(ColliderBuilder::cuboid(5.0, 2.0), Some(station));
        arena.bridge.dock(&arena.world, vessel.body, vessel.ship, station, port, 0.5)?;
        while arena.step_until(40.0)? {
            assert!(!arena.is_touching(vessel.body) && !arena.bridge.has_arrived(vessel.body));
        }
        assert_eq!(arena.warnings(vessel.body), [warning], "{drive}");
    }
    Ok(())
}
