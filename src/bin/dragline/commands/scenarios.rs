//! `dragline scenarios`.

use serde_json::json;

use super::{Answer, terminal};
use crate::failure::Failure;
use crate::output::Output;
use crate::scenario::builtin;

/// List the built-in scenarios, or print one to start from
#[derive(clap::Args)]
#[command(after_help = "Example:\n  dragline scenarios cannon > mine.toml")]
pub struct Scenarios {
    /// The one to print
    name: Option<String>,
    /// Print the list as JSON
    #[arg(long, conflicts_with = "name")]
    json: bool,
}

impl Scenarios {
    pub fn execute(self) -> Result<Answer, Failure> {
        if let Some(name) = &self.name {
            Output::standard()?.write_whole(builtin::ALL[builtin::find(name)?].1)?;
            return Ok(Answer::Yes);
        }
        let mut list = Vec::new();
        for (index, (name, _)) in builtin::ALL.iter().enumerate() {
            let description = builtin::load(index)?.description;
            if self.json {
                list.push(json!({ "name": name, "description": description }));
            } else {
                terminal::say(&format!("{name:<12} {description}"))?;
            }
        }
        if self.json {
            Output::standard()?.write_json(&json!({ "scenarios": list }))?;
        }
        Ok(Answer::Yes)
    }
}
