//! A baseline as TOML: one line per sample, so that a diff shows what moved.

use std::fmt;

use serde::Deserialize;

use super::{Baseline, Owner, SampledFlight, Tolerance, Track, is_finite};
use crate::rapier_0_36::rapier2d;
use crate::scenario::check_format;
use crate::scenario::schema::shorten;
use crate::scenario::source::{Source, text_of};
use crate::scenario::table::quoted;
use crate::{Error, Integrator, Result};

/// The newest baseline format that this version reads, and the one that it writes.
pub const FORMAT: u32 = 1;

/// The versions stand in a comment, because the first release refuses a key that it does not know.
const MADE_WITH: &str = "# Made with ";

pub(super) fn versions() -> String {
    format!("Dragline {} and Rapier {}", env!("CARGO_PKG_VERSION"), rapier2d::VERSION)
}

impl Baseline {
    /// Fails if the file is from a newer version, which must not be overwritten as damaged.
    pub(super) fn check_version(name: &str, bytes: &[u8]) -> Result<()> {
        let Ok(source) = Source::decode(name, bytes) else { return Ok(()) };
        let Ok(document) = source.parse() else { return Ok(()) };
        let is_numbered =
            document.get_ref().get("format").is_some_and(|given| given.get_ref().is_integer());
        if is_numbered { check_format(&source, document.get_ref(), FORMAT) } else { Ok(()) }
    }

    pub fn read(name: &str, bytes: &[u8]) -> Result<Self> {
        let source = Source::decode(name, bytes)?;
        let mut baseline: Self =
            toml::from_str(&source.text).map_err(|error| source.syntax_error(&error))?;
        let versions = source.text.lines().find_map(|line| line.strip_prefix(MADE_WITH));
        baseline.made_with = versions.map(|versions| shorten(versions.trim()));
        let is_unknown = |flight: &SampledFlight| flight.integrator.parse::<Integrator>().is_err();
        let flaw = match (baseline.owner(), &baseline.flights) {
            (Owner::Scenario, flights) if flights.len() != 2 => Some("it must have two lanes"),
            (Owner::Scenario, flights) if flights.iter().any(is_unknown) => {
                Some("a lane's integrator is unknown")
            }
            (_, flights) => flights.iter().find_map(SampledFlight::flaw),
        };
        flaw.map_or(Ok(baseline), |flaw| Err(Error::File(format!("{name}: {flaw}"))))
    }

    /// What to add to a failure, if other versions wrote this baseline.
    pub(super) fn upgrade_note(&self) -> Option<String> {
        let (now, then) = (versions(), self.made_with.as_deref().unwrap_or("an earlier Dragline"));
        let cause = "the upgrade may be the cause";
        (now != then)
            .then(|| format!("the baseline was made with {then}, and this is {now}: {cause}"))
    }
}

/// Each flight's tolerance, where a damaged file still has it whole.
pub(super) fn salvage_tolerances(bytes: &[u8]) -> Vec<Option<Tolerance>> {
    #[derive(Deserialize)]
    struct Head {
        tolerance: Tolerance,
    }
    let (text, _) = text_of(bytes);
    let salvage = |lane: &str| {
        let head = lane.split("[[").next().unwrap_or_default().replace("[lane.", "[");
        // Line by line as well, since the damage may be in the head, as a merge conflict's is.
        let lines = head.lines().filter(|line| line.contains("tolerance"));
        let parts = [head.as_str()].into_iter().chain(lines);
        let found = parts.filter_map(|part| Some(toml::from_str::<Head>(part).ok()?.tolerance));
        found.filter(Tolerance::is_valid).max_by_key(Tolerance::is_edited)
    };
    text.split("[[lane]]").skip(1).take(2).map(salvage).collect()
}

impl SampledFlight {
    fn flaw(&self) -> Option<&'static str> {
        let mut samples = self.tracks.iter().flat_map(|track| &track.samples);
        let is_ordered = |track: &Track| {
            track.samples.is_sorted_by(|a, b| a.0 < b.0)
                && track.samples.last().is_some_and(|last| last.0 <= self.ticks)
        };
        if !self.tolerance.is_valid() {
            Some("a tolerance must be a finite number, zero or more")
        } else if self.tracks.len() != self.bodies {
            Some("a lane does not hold as many bodies as it says")
        } else if !self.tracks.iter().all(is_ordered) {
            Some("a body's samples are missing or out of order")
        } else if !samples.all(is_finite) {
            Some("a sample is not a finite number")
        } else {
            None
        }
    }
}

impl fmt::Display for Baseline {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let writer = match self.owner() {
            Owner::Scenario => "`dragline check --accept`",
            Owner::Game => "a test, under DRAGLINE_ACCEPT=1",
        };
        writeln!(formatter, "# Written by {writer}. The tolerances may be edited.")?;
        if let Some(versions) = &self.made_with {
            writeln!(formatter, "{MADE_WITH}{versions}")?;
        }
        let sample = "[tick, x, y, vx, vy, heading, spin]";
        writeln!(formatter, "# A sample is {sample}, in metres, degrees and seconds.")?;
        writeln!(formatter, "format = {}", self.format)?;
        for SampledFlight { integrator, ticks, diverged, tolerance, bodies, tracks } in
            &self.flights
        {
            let Tolerance { position, velocity, heading, spin, relative } = tolerance;
            writeln!(formatter, "\n[[lane]]\nintegrator = {}", quoted(integrator))?;
            writeln!(formatter, "ticks = {ticks}\ndiverged = {diverged}\nbodies = {bodies}")?;
            writeln!(
                formatter,
                "tolerance = {{ position = {position:e}, velocity = {velocity:e}, heading = {heading:e}, \
                 spin = {spin:e}, relative = {relative:e} }}"
            )?;
            for Track { name, samples } in tracks {
                writeln!(formatter, "\n[[lane.body]]\nname = {}\nsamples = [", quoted(name))?;
                for (tick, x, y, vx, vy, heading, spin) in samples {
                    let state = format!("{x:?}, {y:?}, {vx:?}, {vy:?}, {heading:?}, {spin:?}");
                    writeln!(formatter, "  [{tick}, {state}],")?;
                }
                writeln!(formatter, "]")?;
            }
        }
        Ok(())
    }
}
