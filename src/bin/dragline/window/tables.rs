//! Kept shots as tables, for the screen and for CSV files.

use super::lab::KeptShot;
use crate::failure::Failure;

pub const COLUMNS: [&str; 16] = [
    "body",
    "integrator",
    "range (m)",
    "apex (m)",
    "time (s)",
    "ending",
    "speed (m/s)",
    "angle (deg)",
    "spin (deg/s)",
    "mass (kg)",
    "drag (kg/m)",
    "gravity x (m/s2)",
    "gravity y (m/s2)",
    "wind x (m/s)",
    "wind y (m/s)",
    "air (kg/m3)",
];

/// A shot's cells, in the order of [`COLUMNS`]. `write` formats each number.
pub fn row(shot: &KeptShot, write: impl Fn(f64) -> String) -> Vec<String> {
    let (fired, mut row) = (&shot.launch.shot, vec![shot.name(), shot.integrators()]);
    row.extend([shot.range(), shot.apex, shot.time].map(&write));
    row.push(shot.ending.to_owned() + if shot.is_disturbed { "; world changed" } else { "" });
    let settings = [
        fired.speed,
        fired.angle,
        fired.spin_at(fired.angle),
        fired.body.mass(),
        fired.body.drag().k(),
    ];
    row.extend(settings.into_iter().chain(shot.conditions).map(&write));
    row
}

pub fn shots_csv(shots: &[KeptShot]) -> Result<String, Failure> {
    csv(&COLUMNS, shots.iter().map(|shot| row(shot, |number| number.to_string())))
}

pub fn traces_csv(shots: &[KeptShot]) -> Result<String, Failure> {
    let rows = shots.iter().flat_map(|shot| {
        shot.trace.iter().map(|point| {
            let ([x, y], [vx, vy]) = (point.state.position(), point.state.velocity());
            let numbers = [point.time, x, y, vx, vy].map(|number| number.to_string());
            [shot.name()].into_iter().chain(numbers).collect()
        })
    });
    csv(&["body", "t (s)", "x (m)", "y (m)", "vx (m/s)", "vy (m/s)"], rows)
}

fn csv(header: &[&str], mut rows: impl Iterator<Item = Vec<String>>) -> Result<String, Failure> {
    let (mut bytes, failure) = (Vec::new(), |error: csv::Error| Failure::new(error.to_string()));
    let mut writer = csv::Writer::from_writer(&mut bytes);
    writer.write_record(header).map_err(failure)?;
    rows.try_for_each(|row| writer.write_record(row)).map_err(failure)?;
    drop(writer);
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
