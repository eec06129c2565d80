//! A baseline as TOML: one line per sample, so that a diff shows what moved.

use std::fmt;

use dragline::Integrator;

use super::{Baseline, Lane, Tolerance};
use crate::failure::Failure;
use crate::scenario::check_format;
use crate::scenario::source::Source;
use crate::scenario::table::quoted;

/// The newest baseline format that this version reads, and the one that it writes.
pub const FORMAT: u32 = 1;

impl Baseline {
    /// Fails if the file is from a newer version, which must not be overwritten as damaged.
    pub fn check_version(name: &str, bytes: &[u8]) -> Result<(), Failure> {
        let Ok(source) = Source::decode(name, bytes) else { return Ok(()) };
        let Ok(document) = source.parse() else { return Ok(()) };
        let is_numbered =
            document.get_ref().get("format").is_some_and(|given| given.get_ref().is_integer());
        if is_numbered { Ok(check_format(&source, document.get_ref(), FORMAT)?) } else { Ok(()) }
    }

    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, Failure> {
        let source = Source::decode(name, bytes)?;
        let baseline: Self =
            toml::from_str(&source.text).map_err(|error| source.syntax_error(&error))?;
        let flaw = match baseline.lanes.len() {
            2 => baseline.lanes.iter().find_map(Lane::flaw),
            _ => Some("it must have two lanes"),
        };
        flaw.map_or(Ok(baseline), |flaw| Err(Failure::new(format!("{name}: {flaw}"))))
    }
}

impl Lane {
    fn flaw(&self) -> Option<&'static str> {
        let Tolerance { position, velocity, heading, spin, relative } = self.tolerance;
        let mut samples = self.tracks.iter().flat_map(|track| &track.samples);
        let is_ordered = |track: &super::Track| {
            track.samples.is_sorted_by(|a, b| a.0 < b.0)
                && track.samples.last().is_some_and(|last| last.0 <= self.ticks)
        };
        if self.integrator.parse::<Integrator>().is_err() {
            Some("a lane's integrator is unknown")
        } else if ![position, velocity, heading, spin, relative]
            .iter()
            .all(|t| (0.0..f64::INFINITY).contains(t))
        {
            Some("a tolerance must be a finite number, zero or more")
        } else if self.tracks.len() != self.bodies {
            Some("a lane does not hold as many bodies as it says")
        } else if !self.tracks.iter().all(is_ordered) {
            Some("a body's samples are missing or out of order")
        } else if samples
            .any(|s| ![s.1, s.2, s.3, s.4, s.5, s.6].iter().all(|part| part.is_finite()))
        {
            Some("a sample is not a finite number")
        } else {
            None
        }
    }
}

impl fmt::Display for Baseline {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            formatter,
            "# Written by `dragline check --accept`. The tolerances may be edited."
        )?;
        writeln!(
            formatter,
            "# A sample is [tick, x, y, vx, vy, heading, spin], in metres, degrees and seconds."
        )?;
        writeln!(formatter, "format = {}", self.format)?;
        for lane in &self.lanes {
            let Tolerance { position, velocity, heading, spin, relative } = lane.tolerance;
            writeln!(formatter, "\n[[lane]]\nintegrator = {}", quoted(&lane.integrator))?;
            writeln!(
                formatter,
                "ticks = {}\ndiverged = {}\nbodies = {}",
                lane.ticks, lane.diverged, lane.bodies
            )?;
            writeln!(
                formatter,
                "tolerance = {{ position = {position:e}, velocity = {velocity:e}, heading = {heading:e}, \
                 spin = {spin:e}, relative = {relative:e} }}"
            )?;
            for track in &lane.tracks {
                writeln!(
                    formatter,
                    "\n[[lane.body]]\nname = {}\nsamples = [",
                    quoted(&track.name)
                )?;
                for (tick, x, y, vx, vy, heading, spin) in &track.samples {
                    writeln!(
                        formatter,
                        "  [{tick}, {x:?}, {y:?}, {vx:?}, {vy:?}, {heading:?}, {spin:?}],"
                    )?;
                }
                writeln!(formatter, "]")?;
            }
        }
        Ok(())
    }
}
