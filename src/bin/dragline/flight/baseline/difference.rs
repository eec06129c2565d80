//! Where a flight first leaves its baseline.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Baseline, Flight, Lane, Sample, Tolerance, fly, followed, sample};
use crate::failure::Failure;
use crate::scenario::Scenario;
use crate::style::figure;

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

impl Baseline {
    /// The first difference in each lane.
    pub fn differences(&self, scenario: &Scenario) -> Result<Vec<Difference>, Failure> {
        let mut found = Vec::new();
        for (index, lane) in self.lanes.iter().enumerate() {
            let mut expected: BTreeMap<u64, BTreeMap<&str, &Sample>> = BTreeMap::new();
            for track in &lane.tracks {
                for sample in &track.samples {
                    expected.entry(sample.0).or_default().insert(&track.name, sample);
                }
            }
            let pin = (index > 0).then(|| lane.integrator.parse()).transpose()?;
            let mut first = None;
            let end = fly(scenario, pin, |flight| {
                if let Some(samples) =
                    expected.get(&flight.simulation.tick()).filter(|_| first.is_none())
                {
                    first = lane.difference_now(flight, samples.clone());
                }
            })?;
            found.extend(first.or_else(|| lane.difference_at_end(&end)));
        }
        Ok(found)
    }
}

impl Lane {
    fn difference(
        &self,
        flight: &Flight,
        body: Option<&str>,
        quantity: &'static str,
        what: &str,
    ) -> Difference {
        let (integrator, time) = (self.integrator.clone(), flight.simulation.time());
        let message = format!("on {integrator}, {what}, first seen at {time:.3} s");
        Difference {
            integrator,
            body: body.map(str::to_owned),
            quantity,
            time,
            size: None,
            tolerance: None,
            message,
        }
    }

    fn difference_now(
        &self,
        flight: &Flight,
        mut expected: BTreeMap<&str, &Sample>,
    ) -> Option<Difference> {
        let absence = |name: &str, what: &str| {
            self.difference(flight, Some(name), "presence", &format!("{name} {what}"))
        };
        for (name, body) in followed(flight) {
            let Some(old) = expected.remove(name.as_str()) else {
                return Some(absence(&name, "is not in the baseline"));
            };
            let mut gaps = gaps(&self.tolerance, old, &sample(old.0, &body)).into_iter();
            if let Some((quantity, unit, size, allowed)) =
                gaps.find(|&(_, _, size, allowed)| size > allowed)
            {
                let (shown, limit) = (figure(size), figure(allowed));
                let what = format!(
                    "the {quantity} of {name} is off by {shown} {unit} (tolerance {limit})"
                );
                let difference = self.difference(flight, Some(&name), quantity, &what);
                return Some(Difference {
                    size: Some(size),
                    tolerance: Some(allowed),
                    ..difference
                });
            }
        }
        expected
            .into_keys()
            .next()
            .map(|name| absence(name, "is in the baseline but not in the flight"))
    }

    fn difference_at_end(&self, end: &Flight) -> Option<Difference> {
        let ticks = end.simulation.tick();
        if end.diverged_at.is_some() != self.diverged {
            let what = if self.diverged {
                "the flight no longer diverges"
            } else {
                "the flight now diverges"
            };
            Some(self.difference(end, None, "divergence", what))
        } else if ticks != self.ticks {
            let what =
                format!("the flight lasts {ticks} ticks where the baseline has {}", self.ticks);
            Some(Difference {
                size: Some(ticks.abs_diff(self.ticks) as f64),
                ..self.difference(end, None, "ticks", &what)
            })
        } else {
            let newcomer = followed(end).next().filter(|_| self.tracks.is_empty());
            newcomer.and_then(|_| self.difference_now(end, BTreeMap::new()))
        }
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
    [
        (
            "position",
            "m",
            (new.1 - old.1).hypot(new.2 - old.2),
            allowed(tolerance.position, old.1.hypot(old.2)),
        ),
        (
            "velocity",
            "m/s",
            (new.3 - old.3).hypot(new.4 - old.4),
            allowed(tolerance.velocity, old.3.hypot(old.4)),
        ),
        ("heading", "°", turn.min(360.0 - turn), tolerance.heading),
        ("spin", "°/s", (new.6 - old.6).abs(), allowed(tolerance.spin, old.6.abs())),
    ]
}
