//! `dragline check`.

mod search;

use std::path::{Path, PathBuf, is_separator};

use dragline::baseline::{Difference, Owner, Stored, Verdict};
use serde::Serialize;
use serde_json::json;

use super::Answer;
use super::load::Changes;
use super::terminal::{self, BAD, GOOD};
use crate::failure::Failure;
use crate::flight::baseline;
use crate::output::{self, Output};
use search::{baseline_path, find_scenarios};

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
struct Finding {
    scenario: String,
    status: Status,
    /// What is wrong, and what to do next.
    message: Option<String>,
    differences: Vec<Difference>,
}

impl Finding {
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
        let say = |text: &str| if self.json { Ok(()) } else { terminal::say(text) };
        let mut findings = Vec::new();
        for (path, found) in find_scenarios(&self.paths) {
            let finding = found.and_then(|()| self.check(&path));
            let finding = finding
                .unwrap_or_else(|why| Finding::new(&path, Status::Error, Some(why.to_string())));
            say(&describe(&finding))?;
            if let (Status::Error, Some(message)) = (finding.status, &finding.message) {
                terminal::error(message);
            }
            findings.push(finding);
        }

        let count = |wanted: &[Status]| {
            findings.iter().filter(|finding| wanted.contains(&finding.status)).count()
        };
        let (passed, accepted) = (count(&[Status::Passed]), count(&[Status::Accepted]));
        let (failed, errors) = (count(&[Status::Failed, Status::Missing]), count(&[Status::Error]));
        let written = if self.accept { format!(", {accepted} accepted") } else { String::new() };
        say(&format!(
            "\n{passed} passed, {failed} failed, {}{written}",
            terminal::counted(errors as u64, "error")
        ))?;
        if self.json {
            let report = json!({ "passed": passed, "failed": failed, "errors": errors, "accepted": accepted, "results": findings });
            Output::standard()?.write_json(&report)?;
        }
        Ok(if errors > 0 { Answer::BadInput } else { Answer::yes_if(failed == 0) })
    }

    fn check(&self, path: &Path) -> Result<Finding, Failure> {
        let scenario = self.changes.load(path)?;
        if scenario.setup.body_count() == 0 {
            return Err(
                format!("{} has no bodies, so there is nothing to check", path.display()).into()
            );
        }
        let file = baseline_path(path);
        if output::is_same(path, &file) {
            let (file, path) = (file.display(), path.display());
            return Err(format!("{file} and {path} are one file: remove the link").into());
        }
        let stored = Stored::open(&file, Owner::Scenario)?;
        let differences = stored.baseline().map(|old| baseline::differences(old, &scenario));
        let differences = differences.transpose()?.unwrap_or_default();
        let command = format!("`dragline check {} --accept`", quoted(path));
        let (status, message) = match stored.verdict(&differences, &command) {
            Ok(Verdict::Passed) => (Status::Passed, None),
            _ if self.accept => {
                let (text, note) = stored.replaced_by(baseline::record(&scenario)?)?;
                Output::create(&file)?.write_whole(&text)?;
                (Status::Accepted, Some(note))
            }
            Ok(Verdict::Failed(advice)) => (Status::Failed, Some(advice)),
            Ok(Verdict::Missing(advice)) => (Status::Missing, Some(advice)),
            Err(damage) => return Err(damage.into()),
        };
        Ok(Finding { differences, ..Finding::new(path, status, message) })
    }
}

fn describe(finding: &Finding) -> String {
    let (style, word) = match finding.status {
        Status::Passed => (GOOD, "ok"),
        Status::Accepted => (GOOD, "accepted"),
        Status::Failed | Status::Missing => (BAD, "FAILED"),
        Status::Error => (BAD, "ERROR"),
    };
    let advice = finding.message.iter().filter(|_| finding.status != Status::Error);
    let details = finding.differences.iter().map(|difference| &difference.message).chain(advice);
    details.fold(format!("check {} ... {style}{word}{style:#}", finding.scenario), |text, line| {
        text + "\n    " + line
    })
}

/// A path as one word of a shell command.
fn quoted(path: &Path) -> String {
    let text = path.display().to_string();
    // A leading dash would be taken for a flag, in quotes or not.
    let text = if text.starts_with('-') { format!("./{text}") } else { text };
    let is_plain =
        |letter: char| letter.is_alphanumeric() || is_separator(letter) || "._-+:".contains(letter);
    if text.chars().all(is_plain) {
        text
    } else if cfg!(windows) {
        format!("\"{text}\"")
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
