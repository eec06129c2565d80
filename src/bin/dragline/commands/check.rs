//! `dragline check`.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::json;
use walkdir::WalkDir;

use super::Answer;
use super::load::{Changes, read_bytes};
use super::terminal::{self, BAD, GOOD};
use crate::failure::Failure;
use crate::flight::Notice;
use crate::flight::baseline::{Baseline, Difference};
use crate::output::Output;
use crate::scenario::source::SIZE_LIMIT;

const BASELINE_ENDING: &str = ".baseline.toml";
/// Settings of Rust's tools, which a project's folder holds beside its scenarios.
const NOT_SCENARIOS: [&str; 5] =
    ["cargo.toml", "rustfmt.toml", "clippy.toml", "rust-toolchain.toml", "deny.toml"];

/// Compare scenarios with the baselines stored beside them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dragline check flights --accept\n  dragline check flights")]
pub struct Check {
    /// Scenario files, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write the baselines that are missing, damaged or different
    #[arg(long)]
    accept: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    changes: Changes,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Passed,
    Accepted,
    Failed,
    Missing,
    Error,
}

#[derive(Serialize)]
struct Verdict {
    scenario: String,
    status: Status,
    /// What is wrong, and what to do next.
    message: Option<String>,
    differences: Vec<Difference>,
}

impl Verdict {
    fn new(path: &Path, status: Status, message: Option<String>) -> Self {
        Self { scenario: path.display().to_string(), status, message, differences: Vec::new() }
    }
}

impl Check {
    pub fn execute(self) -> Result<Answer, Failure> {
        if self.accept && !self.changes.is_empty() {
            return Err(Failure::new(
                "--accept stores a scenario as its file has it: make the change there",
            ));
        }
        // A reader that stops early must not stop the checks, or hide their exit code.
        let unless_closed =
            |result| if let Err(Failure::ClosedPipe) = result { Ok(()) } else { result };
        let say = |text: &str| if self.json { Ok(()) } else { unless_closed(terminal::say(text)) };
        let mut verdicts = Vec::new();
        for (path, found) in find_scenarios(&self.paths) {
            let verdict = found.and_then(|()| self.check(&path));
            let verdict = verdict
                .unwrap_or_else(|why| Verdict::new(&path, Status::Error, Some(why.to_string())));
            say(&describe(&verdict))?;
            if let (Status::Error, Some(message)) = (verdict.status, &verdict.message) {
                terminal::error(message);
            }
            verdicts.push(verdict);
        }

        let count = |wanted: &[Status]| {
            verdicts.iter().filter(|verdict| wanted.contains(&verdict.status)).count()
        };
        let (passed, accepted) = (count(&[Status::Passed]), count(&[Status::Accepted]));
        let (failed, errors) = (count(&[Status::Failed, Status::Missing]), count(&[Status::Error]));
        let written = if self.accept { format!(", {accepted} accepted") } else { String::new() };
        say(&format!(
            "\n{passed} passed, {failed} failed, {}{written}",
            terminal::counted(errors as u64, "error")
        ))?;
        if self.json {
            let report = json!({ "passed": passed, "failed": failed, "errors": errors, "accepted": accepted, "results": verdicts });
            unless_closed(Output::standard()?.write_json(&report))?;
        }
        Ok(if errors > 0 { Answer::BadInput } else { Answer::yes_if(failed == 0) })
    }

    fn check(&self, path: &Path) -> Result<Verdict, Failure> {
        let scenario = self.changes.load(path)?;
        if scenario.setup.body_count() == 0 {
            return Err(
                format!("{} has no bodies, so there is nothing to check", path.display()).into()
            );
        }
        let stored = baseline_path(path);
        let (name, command) =
            (stored.display().to_string(), format!("`dragline check {} --accept`", path.display()));
        let mut old = None;
        if stored.exists() {
            let bytes = read_bytes(&stored)?;
            Baseline::check_version(&name, &bytes)?;
            match Baseline::read(&name, &bytes) {
                Err(why) if !self.accept => {
                    return Err(format!(
                        "damaged baseline {why}\n  Restore it, or write it afresh with {command}"
                    )
                    .into());
                }
                read => old = read.ok(),
            }
        }
        let differences = old.as_ref().map(|old| old.differences(&scenario)).transpose()?;
        if differences.as_ref().is_some_and(Vec::is_empty) {
            return Ok(Verdict::new(path, Status::Passed, None));
        }
        let (status, message) = if self.accept {
            let baseline = Baseline::record(&scenario, old.as_ref())?;
            let text = baseline.to_string();
            if text.len() > SIZE_LIMIT {
                return Err(format!(
                    "{name} would be past the limit of 16 MiB: split the scenario"
                )
                .into());
            }
            Output::create(&stored)?.write_whole(&text)?;
            let caution = if baseline.diverges() { ", in which the flight diverges" } else { "" };
            (Status::Accepted, format!("wrote {name}{caution}"))
        } else if differences.is_some() {
            (Status::Failed, format!("if the change is meant, run {command}; if not, undo it"))
        } else {
            (Status::Missing, format!("there is no baseline {name}; write it with {command}"))
        };
        Ok(Verdict {
            differences: differences.unwrap_or_default(),
            ..Verdict::new(path, status, Some(message))
        })
    }
}

fn describe(verdict: &Verdict) -> String {
    let (style, word) = match verdict.status {
        Status::Passed => (GOOD, "ok"),
        Status::Accepted => (GOOD, "accepted"),
        Status::Failed | Status::Missing => (BAD, "FAILED"),
        Status::Error => (BAD, "ERROR"),
    };
    let advice = verdict.message.iter().filter(|_| verdict.status != Status::Error);
    let details = verdict.differences.iter().map(|difference| &difference.message).chain(advice);
    details.fold(format!("check {} ... {style}{word}{style:#}", verdict.scenario), |text, line| {
        text + "\n    " + line
    })
}

fn lower_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// `a.toml` has `a.baseline.toml`. Any other ending is kept, so that no two files share one.
fn baseline_path(scenario: &Path) -> PathBuf {
    let is_toml = lower_name(scenario).ends_with(".toml");
    with_ending(
        &if is_toml { scenario.with_extension("") } else { scenario.to_owned() },
        BASELINE_ENDING,
    )
}

fn with_ending(stem: &Path, ending: &str) -> PathBuf {
    let mut path = stem.as_os_str().to_owned();
    path.push(ending);
    path.into()
}

/// A scenario that was moved or renamed would otherwise drop out of the checks unnoticed.
fn warn_if_orphan(baseline: &Path) {
    let stem = baseline.with_extension("").with_extension("");
    let endings = ["", ".toml", ".TOML", ".Toml"];
    if !endings.iter().any(|ending| with_ending(&stem, ending).is_file()) {
        let message =
            format!("{} has no scenario beside it, so it checks nothing", baseline.display());
        terminal::warn(&Notice::general("no-scenario", &message));
    }
}

/// Each scenario once, and each path that gives none, with the reason.
fn find_scenarios(paths: &[PathBuf]) -> Vec<(PathBuf, Result<(), Failure>)> {
    let is_baseline = |path: &Path| lower_name(path).ends_with(BASELINE_ENDING);
    let is_skipped = |entry: &walkdir::DirEntry| {
        let name = lower_name(entry.path());
        name.starts_with('.')
            || NOT_SCENARIOS.contains(&name.as_str())
            || entry.path().join("CACHEDIR.TAG").exists()
    };
    let (mut found, mut baselines) = (Vec::new(), Vec::new());
    for path in paths {
        let before = found.len();
        let walk = WalkDir::new(path).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_skipped(entry)) {
            match entry {
                Ok(entry) if entry.path().is_dir() => {}
                Ok(entry) if is_baseline(entry.path()) => baselines.push(entry.into_path()),
                Ok(entry) if entry.depth() > 0 && !lower_name(entry.path()).ends_with(".toml") => {}
                Ok(entry) => found.push((entry.into_path(), Ok(()))),
                Err(error) => {
                    let place = error.path().unwrap_or(path).to_owned();
                    let cause = error
                        .into_io_error()
                        .unwrap_or_else(|| std::io::Error::other("its links form a loop"));
                    let failure = Failure::io(&format!("read {}", place.display()), &cause);
                    found.push((place, Err(failure)));
                }
            }
        }
        // A shell's `*.toml` names the baselines along with their scenarios.
        if found.len() == before
            && !(is_baseline(path) && paths.iter().any(|other| baseline_path(other) == *path))
        {
            found.push((
                path.clone(),
                Err(format!("there are no scenarios in {}", path.display()).into()),
            ));
        }
    }
    baselines.iter().for_each(|baseline| warn_if_orphan(baseline));
    let mut seen = std::collections::HashSet::new();
    found.retain(|(path, _)| {
        seen.insert(std::path::absolute(path).unwrap_or_else(|_| path.clone()))
    });
    found
}
