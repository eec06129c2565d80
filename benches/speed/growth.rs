//! What ten times the ships, shots, walls or duration cost among contacts.

use criterion::{BatchSize, Criterion};
use dragline::{Body, Intent, Result, Ship, Simulation, Solid, State, Wall, World};

use crate::{fan, group, shell};

/// A simulation at some scale, and how many ticks to fly it for.
type Scene = fn(usize) -> Result<(Simulation, usize)>;

fn space() -> Result<Simulation> {
    Ok(Simulation::new(World::default().with_gravity([0.0, 0.0])?))
}

/// 300 solid ships to the scale, 4 m apart, at 8 m/s every way. The rows keep their length, so
/// that a ship has as many collisions at any scale.
fn ships(scale: usize) -> Result<(Simulation, usize)> {
    let (mut space, body) = (space()?, Body::default().with_solid(Solid::disc(0.5)?));
    let side = 17;
    for index in 0..300 * scale {
        let place = State::at([index % side, index / side].map(|cell| 4.0 * cell as f64));
        space.add_ship(body, place.launched(8.0, 2.4 * index as f64), Ship::default())?;
    }
    Ok((space, 60))
}

/// A fan that comes down on rough ground, 400 m of it in so many walls.
fn rain(shots: usize, walls: usize, ticks: usize) -> Result<(Simulation, usize)> {
    let mut level = Simulation::new(World::default());
    let xs = (0..=walls).map(|index| 400.0 * index as f64 / walls as f64 - 200.0);
    let ground = Wall::chain(xs.map(|x| [x, (x / 3.0).sin() - 2.0]))?;
    let ground = ground.into_iter().map(|wall| wall.with_restitution(0.3)?.with_friction(0.5));
    level.set_walls(ground.collect::<Result<Vec<_>>>()?);
    level
        .add_swarm(shell()?.with_solid(Solid::shot(0.1)?), &fan(shots, 15.0).collect::<Vec<_>>())?;
    Ok((level, ticks))
}

/// The same once it has all come to rest.
fn resting(scale: usize) -> Result<(Simulation, usize)> {
    let (mut level, _) = rain(200, 200, 0)?;
    (0..600).try_for_each(|_| level.step())?;
    Ok((level, 600 * scale))
}

/// 20 ships to the scale, in line abreast, which steer through a field of rocks.
fn avoiding(scale: usize) -> Result<(Simulation, usize)> {
    let (mut space, body) = (space()?, Body::default().with_solid(Solid::disc(0.5)?));
    let rock = |index: usize| {
        let [x, y] = [15.0 + 12.0 * (index % 3) as f64, 3.3 * index as f64];
        Wall::chain([[x - 1.5, y], [x, y - 1.5], [x + 1.5, y], [x, y + 1.5], [x - 1.5, y]])
    };
    space.set_walls((0..24 * scale).map(rock).collect::<Result<Vec<_>>>()?.concat());
    for y in (0..20 * scale).map(|index| 4.0 * index as f64) {
        let id = space.add_ship(body, State::at([0.0, y]), Ship::default().with_avoidance(0.5)?)?;
        space.set_intent(id, Intent::Goto([55.0, y]))?;
    }
    Ok((space, 480))
}

pub fn growth(criterion: &mut Criterion) -> Result<()> {
    let mut group = group(criterion, "growth", 100);
    let scenes: [(&str, Scene); 5] = [
        ("ships", ships),
        ("shots", |scale| rain(1000 * scale, 200, 240)),
        ("walls", |scale| rain(1000, 200 * scale, 240)),
        ("duration", resting),
        ("avoid", avoiding),
    ];
    for (round, (name, scene)) in (0..5).flat_map(|round| scenes.map(|scene| (round, scene))) {
        for scale in [1, 10] {
            let (start, ticks) = scene(scale)?;
            group.bench_function(format!("{name}-{scale},{round}"), |bencher| {
                let fly = |copy: &mut Simulation| (0..ticks).try_for_each(|_| copy.step());
                bencher.iter_batched_ref(|| start.fork(), fly, BatchSize::PerIteration);
            });
        }
    }
    Ok(())
}
