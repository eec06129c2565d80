//! Where a flight first leaves its baseline.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::{End, GAME, Sample, SampledFlight, Tolerance, sample};
use crate::State;
use crate::math::hypot;
use crate::scenario::display::figure;

#[derive(Debug, Serialize)]
pub struct Difference {
    pub integrator: String,
    pub body: Option<String>,
    /// `position`, `velocity`, `heading`, `spin`, `presence`, `ticks` or `divergence`.
    pub quantity: &'static str,
    pub time: f64,
    pub size: Option<f64>,
    pub tolerance: Option<f64>,
    pub message: String,
}

/// Is shown a flight tick by tick, and keeps its first difference from a stored one.
pub struct Comparison<'a> {
    stored: &'a SampledFlight,
    /// The samples still to come, by tick and name.
    expected: BTreeMap<u64, BTreeMap<&'a str, &'a Sample>>,
    names: BTreeSet<&'a str>,
    first: Option<Difference>,
}

impl<'a> Comparison<'a> {
    pub fn new(stored: &'a SampledFlight) -> Self {
        let mut expected: BTreeMap<u64, BTreeMap<&str, &Sample>> = BTreeMap::new();
        // The last tick counts even with no samples, or a baseline with no bodies would match any.
        expected.entry(stored.ticks).or_default();
        for track in &stored.tracks {
            for sample in &track.samples {
                expected.entry(sample.0).or_default().insert(&track.name, sample);
            }
        }
        let names = stored.tracks.iter().map(|track| track.name.as_str()).collect();
        Self { stored, expected, names, first: None }
    }

    pub(super) fn sampled_ticks(&self) -> impl Iterator<Item = u64> {
        self.expected.keys().copied()
    }

    /// `bodies` is left unread unless the tick has samples.
    pub fn watch(
        &mut self,
        tick: u64,
        time: f64,
        bodies: impl Iterator<Item = (impl AsRef<str>, State)>,
    ) {
        if let Some(expected) = self.expected.remove(&tick).filter(|_| self.first.is_none()) {
            self.first = self.difference_now(time, expected, bodies);
        }
    }

    /// For a baseline that has a sample of every body: notices a new one, however short its life.
    pub(super) fn expect_known<'n>(&mut self, time: f64, mut names: impl Iterator<Item = &'n str>) {
        if self.first.is_none() {
            let newcomer = names.find(|name| !self.names.contains(name));
            self.first = newcomer.map(|name| self.absence(time, name, "is not in the baseline"));
        }
    }

    pub fn finish(mut self, end: End) -> Option<Difference> {
        let (End { ticks, time, diverged }, stored) = (end, self.stored.ticks);
        if self.first.is_some() {
            self.first.take()
        } else if diverged != self.stored.diverged {
            let what =
                if diverged { "the flight now diverges" } else { "the flight no longer diverges" };
            Some(self.difference(time, None, "divergence", what))
        } else if ticks != stored {
            let what = format!("the flight lasts {ticks} ticks where the baseline has {stored}");
            let size = Some(ticks.abs_diff(stored) as f64);
            Some(Difference { size, ..self.difference(time, None, "ticks", &what) })
        } else {
            None
        }
    }

    fn difference_now(
        &self,
        time: f64,
        mut expected: BTreeMap<&str, &Sample>,
        bodies: impl Iterator<Item = (impl AsRef<str>, State)>,
    ) -> Option<Difference> {
        for (name, state) in bodies {
            let name = name.as_ref();
            let Some(old) = expected.remove(name) else {
                return Some(self.absence(time, name, "is not in the baseline"));
            };
            let mut gaps = gaps(&self.stored.tolerance, old, &sample(old.0, &state)).into_iter();
            if let Some((quantity, unit, size, allowed)) =
                gaps.find(|&(_, _, size, allowed)| size > allowed)
            {
                let (shown, limit) = (figure(size), figure(allowed));
                let what = format!(
                    "the {quantity} of {name} is off by {shown} {unit} (tolerance {limit})"
                );
                let difference = self.difference(time, Some(name), quantity, &what);
                let (size, tolerance) = (Some(size), Some(allowed));
                return Some(Difference { size, tolerance, ..difference });
            }
        }
        let lost = expected.into_keys().next();
        lost.map(|name| self.absence(time, name, "is in the baseline but not in the flight"))
    }

    fn absence(&self, time: f64, name: &str, what: &str) -> Difference {
        self.difference(time, Some(name), "presence", &format!("{name} {what}"))
    }

    fn difference(
        &self,
        time: f64,
        body: Option<&str>,
        quantity: &'static str,
        what: &str,
    ) -> Difference {
        let (integrator, body) = (self.stored.integrator.clone(), body.map(str::to_owned));
        let place = if integrator == GAME { "in the" } else { "on" };
        let message = format!("{place} {integrator}, {what}, first seen at {time:.3} s");
        Difference { integrator, body, quantity, time, size: None, tolerance: None, message }
    }
}

/// Each quantity's name and unit, how far it has moved, and how far it may.
fn gaps(
    tolerance: &Tolerance,
    old: &Sample,
    new: &Sample,
) -> [(&'static str, &'static str, f64, f64); 4] {
    let allowed = |absolute: f64, size: f64| absolute + tolerance.relative * size;
    let turn = (new.5 - old.5).rem_euclid(360.0);
    let [moved, position] = [hypot(new.1 - old.1, new.2 - old.2), hypot(old.1, old.2)];
    let [gained, speed] = [hypot(new.3 - old.3, new.4 - old.4), hypot(old.3, old.4)];
    [
        ("position", "m", moved, allowed(tolerance.position, position)),
        ("velocity", "m/s", gained, allowed(tolerance.velocity, speed)),
        ("heading", "°", turn.min(360.0 - turn), tolerance.heading),
        ("spin", "°/s", (new.6 - old.6).abs(), allowed(tolerance.spin, old.6.abs())),
    ]
}
