//! `dragline play`, and `dragline` alone.

use std::path::PathBuf;

use super::compare::Compare;
use super::load::Changes;
use super::{Answer, terminal};
use crate::failure::Failure;

/// Open the window, and fly
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dragline play ship --record flight.toml --csv trace.csv")]
pub struct Play {
    /// A built-in name, or a TOML file, which reloads when it changes
    #[arg(default_value = "ship")]
    scenario: PathBuf,
    /// Write the driving lane's state in every tick; `-` for standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Save what was flown as a scenario that replays it; `-` for standard output
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// On closing, print the flight's report and the frame rate as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    changes: Changes,
}

impl Play {
    pub fn execute(self) -> Result<Answer, Failure> {
        let why = self.open()?;
        Err(format!("{why}. `dragline run` and `dragline compare` need no window").into())
    }

    /// Runs the window to the end of the program, or says why there can be none.
    #[cfg(feature = "window")]
    fn open(self) -> Result<String, Failure> {
        let request = crate::window::platform::Request {
            scenario: self.scenario,
            changes: self.changes,
            csv: self.csv,
            record: self.record,
            json: self.json,
        };
        crate::window::platform::open(request)
    }

    #[cfg(not(feature = "window"))]
    fn open(self) -> Result<String, Failure> {
        Ok("this build has no window; build it with the `window` feature".to_owned())
    }
}

pub fn open_or_compare() -> Result<Answer, Failure> {
    let play = Play {
        scenario: "ship".into(),
        csv: None,
        record: None,
        json: false,
        changes: Changes::default(),
    };
    let why = play.open()?;
    terminal::note(&format!("Note: {why}. Here is `dragline compare cannon` instead.\n"));
    Compare::of("cannon").execute()
}
