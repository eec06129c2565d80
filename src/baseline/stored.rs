//! A baseline on disk: what a comparison with it comes to, and what may take its place.

use std::path::Path;

use super::{Baseline, Difference, Owner, Tolerance, file};
use crate::scenario::file::read_bytes;
use crate::scenario::source::SIZE_LIMIT;
use crate::{Error, Result};

/// How the name of every baseline ends.
pub const ENDING: &str = ".baseline.toml";

pub struct Stored {
    name: String,
    contents: Contents,
}

enum Contents {
    Missing,
    /// With each flight's tolerance, where it can still be read.
    Damaged {
        why: Error,
        tolerances: Vec<Option<Tolerance>>,
    },
    Sound(Baseline),
}

/// Each failure comes with what to do next.
pub enum Verdict {
    Passed,
    Failed(String),
    Missing(String),
}

impl Stored {
    /// Refuses a file that is not `owner`'s to replace, however damaged it may seem.
    pub fn open(path: &Path, owner: Owner) -> Result<Self> {
        let name = path.display().to_string();
        if !path.exists() {
            return Ok(Self { name, contents: Contents::Missing });
        }
        let bytes = read_bytes(path)?;
        Baseline::check_version(&name, &bytes)?;
        let target = super::staged::destination(path);
        let refuse = |why: &str| Err(Error::File(format!("{name} {why}")));
        let contents = match Baseline::read(&name, &bytes) {
            Ok(baseline) if baseline.owner() == owner => Contents::Sound(baseline),
            Ok(_) if owner == Owner::Game => {
                return refuse("is a scenario's baseline: give the game's another name");
            }
            Ok(_) => return refuse("is a game's baseline: give it, or the scenario, another name"),
            Err(_) if !target.to_string_lossy().to_lowercase().ends_with(ENDING) => {
                let target = target.display();
                return refuse(&format!(
                    "links to {target}, which is no baseline: remove the link"
                ));
            }
            Err(why) => Contents::Damaged { why, tolerances: file::salvage_tolerances(&bytes) },
        };
        Ok(Self { name, contents })
    }

    pub fn baseline(&self) -> Option<&Baseline> {
        if let Contents::Sound(baseline) = &self.contents { Some(baseline) } else { None }
    }

    /// `differences` are from [`Self::baseline`], and `accept` is the command that writes it.
    pub fn verdict(&self, differences: &[Difference], accept: &str) -> Result<Verdict> {
        match &self.contents {
            Contents::Missing => Ok(Verdict::Missing(format!(
                "there is no baseline {}; write it with {accept}",
                self.name
            ))),
            Contents::Damaged { why, .. } => Err(Error::File(format!(
                "damaged baseline {why}\n  Restore it, or write it afresh with {accept}"
            ))),
            Contents::Sound(_) if differences.is_empty() => Ok(Verdict::Passed),
            Contents::Sound(baseline) => Ok(Verdict::Failed(format!(
                "{}if the change is meant, run {accept}; if not, undo it",
                baseline.upgrade_note().map(|note| note + "\n    ").unwrap_or_default()
            ))),
        }
    }

    /// The text to write in this one's place, with the tolerances that someone has edited; and
    /// what to tell them once it is written.
    pub fn replaced_by(&self, mut fresh: Baseline) -> Result<(String, String)> {
        let old = match &self.contents {
            Contents::Missing => Vec::new(),
            Contents::Damaged { tolerances, .. } => tolerances.clone(),
            Contents::Sound(old) => old.flights.iter().map(|old| Some(old.tolerance)).collect(),
        };
        let mut reset = Vec::new();
        for (index, flight) in fresh.flights.iter_mut().enumerate() {
            match old.get(index).copied().flatten() {
                Some(tolerance) if tolerance.is_edited() => flight.tolerance = tolerance,
                Some(_) => {}
                None => reset.push(flight.integrator.clone()),
            }
        }
        let (name, text) = (&self.name, fresh.to_string());
        if text.len() > SIZE_LIMIT {
            let why = format!("{name} would be past the limit of 16 MiB: split the flight");
            return Err(Error::File(why));
        }
        let mut note = format!("wrote {name}");
        if fresh.flights.iter().any(|flight| flight.diverged) {
            note += ", in which the flight diverges";
        }
        if let Contents::Damaged { why, .. } = &self.contents {
            note += &format!("\n    the old one was damaged: {why}\n    ");
            note += &if reset.is_empty() {
                "its tolerances are kept".to_owned()
            } else {
                let lanes = reset.join(" and ");
                format!(
                    "its tolerances for {lanes} could not be read, so those are the defaults again"
                )
            };
        }
        Ok((text, note))
    }
}
