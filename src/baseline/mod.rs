//! Baselines: sampled states with their tolerances, for `dragline check` and for a game's tests.
//!
//! Only [`Recorder`] is part of the API. The rest is public so that the `dragline` binary can
//! reach it, and may change in any release.

mod difference;
mod file;
mod recorder;
pub mod staged;
mod stored;

use std::collections::BTreeMap;

use serde::Deserialize;

pub use difference::{Comparison, Difference};
pub use recorder::Recorder;
pub use stored::{ENDING, Stored, Verdict};

use crate::State;
use crate::scenario::display::compass;

/// What a game's flight has in place of an integrator's name.
const GAME: &str = "game";

/// The tick, then x, y, vx, vy, heading and spin, in metres, degrees and seconds.
type Sample = (u64, f64, f64, f64, f64, f64, f64);

#[derive(Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct Baseline {
    format: u32,
    /// The versions that wrote it, if it says.
    #[serde(skip)]
    made_with: Option<String>,
    /// A game has one. A scenario has two: as written, and on the other side of the toggle.
    #[serde(rename = "lane")]
    pub flights: Vec<SampledFlight>,
}

/// Whose flight a baseline holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Owner {
    Scenario,
    Game,
}

impl Baseline {
    pub fn new(flights: Vec<SampledFlight>) -> Self {
        Self { format: file::FORMAT, made_with: Some(file::versions()), flights }
    }

    pub fn owner(&self) -> Owner {
        match &self.flights[..] {
            [only] if only.integrator == GAME => Owner::Game,
            _ => Owner::Scenario,
        }
    }
}

/// One `[[lane]]` of the file.
#[derive(Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct SampledFlight {
    pub integrator: String,
    ticks: u64,
    diverged: bool,
    tolerance: Tolerance,
    /// How many tracks follow, so that a file that was cut short is noticed.
    bodies: usize,
    #[serde(default, rename = "body")]
    tracks: Vec<Track>,
}

impl SampledFlight {
    /// `samples` are ticks, names and states, in order of tick.
    pub fn new(
        integrator: &str,
        end: End,
        tolerance: Tolerance,
        samples: impl IntoIterator<Item = (u64, String, State)>,
    ) -> Self {
        let (mut tracks, mut track_of) = (Vec::new(), BTreeMap::new());
        for (tick, name, state) in samples {
            let index = *track_of.entry(name).or_insert_with_key(|name| {
                tracks.push(Track { name: name.clone(), samples: Vec::new() });
                tracks.len() - 1
            });
            tracks[index].samples.push(sample(tick, &state));
        }
        let (integrator, End { ticks, diverged, .. }) = (integrator.to_owned(), end);
        Self { integrator, ticks, diverged, tolerance, bodies: tracks.len(), tracks }
    }
}

/// How a flight ended.
#[derive(Clone, Copy)]
pub struct End {
    pub ticks: u64,
    /// In seconds.
    pub time: f64,
    pub diverged: bool,
}

/// A difference passes if it is within the quantity's tolerance plus `relative` × its size.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct Tolerance {
    position: f64,
    velocity: f64,
    heading: f64,
    spin: f64,
    relative: f64,
}

impl Tolerance {
    /// Another maths library can change the last bit of a sine. In f32 that starts a random walk
    /// of about √(substeps flown) × 6e-8 of each value: 3e-6 after ten seconds.
    pub const SINGLE: Self =
        Self { position: 1e-4, velocity: 1e-3, heading: 1e-2, spin: 1e-1, relative: 2e-5 };
    /// Far above f64's rounding, and far below any change of parameters.
    pub const DOUBLE: Self =
        Self { position: 1e-7, velocity: 1e-7, heading: 1e-5, spin: 1e-4, relative: 1e-9 };

    fn is_edited(&self) -> bool {
        ![Self::SINGLE, Self::DOUBLE].contains(self)
    }

    fn is_valid(&self) -> bool {
        let parts = [self.position, self.velocity, self.heading, self.spin, self.relative];
        parts.iter().all(|part| (0.0..f64::INFINITY).contains(part))
    }
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
struct Track {
    name: String,
    samples: Vec<Sample>,
}

fn sample(tick: u64, state: &State) -> Sample {
    let ([x, y], [vx, vy]) = (state.position(), state.velocity());
    (tick, x, y, vx, vy, compass(state.heading()), state.spin().to_degrees())
}

fn is_finite(&(_, x, y, vx, vy, heading, spin): &Sample) -> bool {
    [x, y, vx, vy, heading, spin].iter().all(|part| part.is_finite())
}
