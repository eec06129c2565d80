//! Fleets of autopilots. These figures are not means, so they go to `table.py` in a file.

use std::fmt::Write;
use std::time::Instant;

use criterion::Criterion;
use dragline::{Drive, Result, Simulation};

use crate::fleets::{cross_circle, ramming, routes};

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
