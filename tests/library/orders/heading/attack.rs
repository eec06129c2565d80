//! Leading a target. Each shot is a body in the engine, and is judged by how near it passes.

use super::*;
use crate::support::closest_approach;

/// How near a shot must pass the target's centre, in metres.
const RADIUS: f64 = 0.5;

/// Fires whenever the ship says that a shot would hit, up to four times a second, for `seconds`.
/// Returns how near each shot passed.
fn fire_at(
    arena: &mut Arena,
    (vessel, target): (Vessel, RigidBodyHandle),
    (weapon, shot): (Weapon, Body),
    seconds: f64,
) -> Result<Vec<f64>> {
    arena.face(vessel, Facing::Attack { target, weapon, radius: RADIUS })?;
    let (mut shots, mut loaded_at) = (Vec::<(RigidBodyHandle, Vec<[f64; 2]>)>::new(), 0.0);
    while arena.step_until(seconds + 6.0)? {
        let time = arena.bridge.time();
        if arena.bridge.would_hit(vessel.body) && (loaded_at..seconds).contains(&time) {
            let launch =
                placed(RigidBodyBuilder::dynamic(), weapon.launch(arena.state(vessel.body)));
            let hull = ColliderBuilder::ball(0.01).sensor(true).mass(shot.mass() as f32);
            let (body, _) = arena.world.insert(launch, hull);
            arena.bridge.set_drag(&arena.world, body, shot.drag())?;
            shots.push((body, Vec::new()));
            loaded_at = time + 0.25;
        }
        for (body, path) in &mut shots {
            path.push((position(&arena.state(*body)) - position(&arena.state(target))).into());
        }
    }
    Ok(shots.into_iter().map(|(_, path)| closest_approach(path)).collect())
}

#[test]
fn shots_hit_a_steady_target_through_drag_wind_gravity_and_the_ships_own_motion() {
    let counts = std::cell::Cell::new([0, 0]);
    assert_worst(60, [("shots short of 8", 0.0), ("miss, over the radius", 1.0)], |seed| {
        let mut arena = Arena::new(seed);
        let (place, drive) = (arena.vector(10.0, 25.0), DRIVES[seed as usize % 4]);
        let start = arena.any_start(place, 3.0);
        let vessel = arena.add_fighter(start, drive, [15.0, 10.0])?;
        let start = arena.any_start(Vector::zeros(), 2.0);
        let (target, wind) = (arena.add_drifter(start), arena.vector(0.0, 8.0));
        arena.bridge.set_wind(wind)?;
        // A rocket has its nose to spare only while it coasts.
        let Vessel { body, ship, .. } = vessel;
        if drive != Drive::Forward {
            arena.world.gravity = narrow([0.0, arena.dice.pick([0.0, -5.0])]);
        }
        match arena.dice.below(3) {
            0 => arena.steer(vessel, Intent::Stick((velocity(&start) / 8.0).into()))?,
            1 if drive != Drive::Forward => {
                arena.bridge.circle(&arena.world, body, ship, target, 15.0, 6.0)?
            }
            _ => arena.bridge.follow(&arena.world, body, ship, target, place)?,
        }
        let shot = Body::new(0.05)?.with_drag(Drag::quadratic(arena.between(0.0, 0.001))?);
        let weapon = Weapon::new(&shot, arena.between(25.0, 80.0))?;
        let weapon = weapon.with_muzzle([0.6, arena.between(-0.4, 0.4)])?;
        let misses = fire_at(&mut arena, (vessel, target), (weapon, shot), 12.0)?;
        let [fired, hit] = counts.get();
        counts.set([fired + misses.len(), hit + misses.iter().filter(|&&it| it < RADIUS).count()]);
        Ok([8.0 - misses.len() as f64, misses.into_iter().fold(0.0, f64::max) / RADIUS])
    });
    println!("fired and hit: {:?}", counts.get());
}

#[test]
fn with_no_drag_the_lead_is_that_of_the_collision_triangle() -> Result<()> {
    let mut arena = Arena::new(8);
    let vessel = arena.add_fighter(State::default(), Drive::Steer, [10.0, 8.0])?;
    let target = arena.add_drifter(State::at([40.0, -18.0]).with_velocity([0.0, 6.0]));
    let weapon = Weapon::new(&Body::default(), 10.0)?;
    arena.steer(vessel, Intent::Stick([0.0; 2]))?;
    arena.face(vessel, Facing::Attack { target, weapon, radius: RADIUS })?;
    arena.fly(3.0 - 1e-3)?;
    // The target is now crossing the line of sight, so the sine of the lead is 6/10.
    assert!(degrees_off(&arena.state(vessel.body), 0.6_f64.asin()) < 0.1);
    assert!(arena.bridge.would_hit(vessel.body));
    Ok(())
}

#[test]
fn a_target_out_of_reach_gets_a_warning_and_no_shot() -> Result<()> {
    let mut arena = Arena::new(9);
    // In this gravity a shot at 10 m/s carries v²/g = 20 m at most.
    arena.world.gravity = narrow([0.0, -5.0]);
    let vessel = arena.add_fighter(State::default(), Drive::Steer, [10.0, 8.0])?;
    let (target, shot) = (arena.add_drifter(State::at([22.0, 0.0])), Body::default());
    arena.steer(vessel, Intent::Goto([0.0; 2]))?;
    let gun = (Weapon::new(&shot, 10.0)?, shot);
    assert!(fire_at(&mut arena, (vessel, target), gun, 3.0)?.is_empty());
    assert_eq!(arena.warnings(vessel.body), ["out-of-reach"]);

    arena.steer(vessel, Intent::Goto([4.0, 0.0]))?;
    let misses = fire_at(&mut arena, (vessel, target), gun, 15.0)?;
    assert!(misses.len() > 8 && misses.iter().all(|&miss| miss < RADIUS), "{misses:?}");
    assert!(arena.warnings(vessel.body).is_empty());
    Ok(())
}
