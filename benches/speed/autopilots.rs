//! Fleets of autopilots. Those figures that are not means go to `table.py` in a file.

use std::fmt::Write;
use std::time::Instant;

use criterion::{BatchSize, Criterion};
use dragline::{Body, Drag, Drive, Facing, Result, Ship, Simulation, State, Weapon, World};

use crate::fleets::{cross_circle, ramming, routes};
use crate::group;

/// The worst of the first 600 steps over the median one. Flights repeat exactly, so the least of
/// five runs is a step's own time, without the machine's interruptions.
fn worst_step(scene: fn() -> Result<Simulation>) -> Result<f64> {
    let mut times = [f64::MAX; 600];
    for _ in 0..5 {
        let mut simulation = scene()?;
        for least in &mut times {
            let started = Instant::now();
            simulation.step()?;
            *least = least.min(started.elapsed().as_secs_f64());
        }
    }
    times.sort_by(f64::total_cmp);
    Ok(times[599] / times[300])
}

/// Writes a name and a figure on each line of the file that `AUTOPILOT_FIGURES` names, if it is set.
pub fn autopilots(_: &mut Criterion) -> Result<()> {
    let Some(path) = std::env::var_os("AUTOPILOT_FIGURES") else { return Ok(()) };
    let mut text = format!("ramming {}\nroutes {}\n", worst_step(ramming)?, worst_step(routes)?);
    for (drive, push) in [(Drive::Steer, 4.0), (Drive::Steer, 1.0), (Drive::Forward, 4.0)] {
        let (time, touched) = cross_circle(drive, push)?;
        _ = writeln!(text, "{drive}-{push} {time}\n{drive}-{push}-touched {touched}");
    }
    std::fs::write(path, text).expect("the figures' file can be written");
    Ok(())
}

/// 60 ships round one body that drifts in a wind. They follow it, or else circle it and attack.
fn pack(attacks: bool) -> Result<Simulation> {
    let mut space =
        Simulation::new(World::default().with_gravity([0.0, 0.0])?.with_wind([3.0, 0.0])?);
    let target = space.add(Body::default(), State::default().with_velocity([2.0, 1.0]))?;
    let weapon = Weapon::new(&Body::new(0.05)?.with_drag(Drag::quadratic(0.0005)?), 30.0)?;
    for index in (0..60).map(f64::from) {
        let (range, bearing) = (10.0 + index / 4.0, State::default().with_heading(2.4 * index));
        let [start, station] = [30.0, range].map(|it| bearing.anchor([it, 0.0]).position());
        let id = space.add_ship(Body::default(), State::at(start), Ship::default())?;
        if attacks {
            space.circle(id, target, range, 4.0)?;
            space.set_facing(id, Facing::Attack { target, weapon, radius: 0.5 })?;
        } else {
            space.follow(id, target, station)?;
        }
    }
    Ok(space)
}

pub fn attackers(criterion: &mut Criterion) -> Result<()> {
    let mut group = group(criterion, "pack", 100);
    for round in 0..5 {
        for (name, start) in [("follow", pack(false)?), ("attack", pack(true)?)] {
            group.bench_function(format!("{name},{round}"), |bencher| {
                let fly = |copy: &mut Simulation| (0..600).try_for_each(|_| copy.step());
                bencher.iter_batched_ref(|| start.fork(), fly, BatchSize::PerIteration);
            });
        }
    }
    Ok(())
}
