//! The files and links that a page keeps in its picker from one visit to the next.

use super::platform::Host;
use crate::failure::Failure;
use crate::scenario::Scenario;

/// The key of their names, one on each line and oldest first.
const LIST: &str = "opened";
/// How many are kept. A browser gives a page only some megabytes.
const MOST_KEPT: usize = 12;

/// The key of one scene's scenario, as it was opened.
fn key_of(name: &str) -> String {
    format!("{LIST}/{name}")
}

fn names(host: &dyn Host) -> Vec<String> {
    host.recall(LIST).unwrap_or_default().lines().map(str::to_owned).collect()
}

pub fn recall(host: &dyn Host) -> impl Iterator<Item = (String, Scenario)> {
    names(host).into_iter().filter_map(|name| {
        let scenario = Scenario::read(&name, host.recall(&key_of(&name))?.as_bytes()).ok()?;
        Some((name, scenario))
    })
}

/// The list is read again each time, so that what another tab has opened stays in it.
pub fn remember(host: &mut dyn Host, name: &str, scenario: &Scenario) -> Result<(), Failure> {
    let mut names = names(host);
    names.retain(|other| other != name);
    names.push(name.to_owned());
    host.remember(&key_of(name), Some(&scenario.to_string()))?;
    for oldest in names.drain(..names.len().saturating_sub(MOST_KEPT)) {
        host.remember(&key_of(&oldest), None)?;
    }
    host.remember(LIST, Some(&names.join("\n")))
}
