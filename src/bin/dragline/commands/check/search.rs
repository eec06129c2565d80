//! Finding scenarios in folders, and the baselines that go with them.

use std::path::{Path, PathBuf};

use dragline::baseline::staged::in_real_folder;
use dragline::baseline::{ENDING, Owner, Stored};
use walkdir::WalkDir;

use crate::failure::Failure;
use crate::flight::Notice;
use crate::terminal;

/// Settings of Rust's tools, which a project's folder holds beside its scenarios.
const NOT_SCENARIOS: [&str; 5] =
    ["cargo.toml", "rustfmt.toml", "clippy.toml", "rust-toolchain.toml", "deny.toml"];

fn lower_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// `a.toml` has `a.baseline.toml`. Any other ending is kept, so that no two files share one.
pub fn baseline_path(scenario: &Path) -> PathBuf {
    let is_toml = lower_name(scenario).ends_with(".toml");
    with_ending(&if is_toml { scenario.with_extension("") } else { scenario.to_owned() }, ENDING)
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
    let is_a_games = || Stored::open(baseline, Owner::Game).is_ok_and(|it| it.baseline().is_some());
    if !endings.iter().any(|ending| with_ending(&stem, ending).is_file()) && !is_a_games() {
        let message =
            format!("{} has no scenario beside it, so it checks nothing", baseline.display());
        terminal::warn(&Notice::general("no-scenario", &message));
    }
}

/// Each scenario once, and each path that gives none, with the reason.
pub fn find_scenarios(paths: &[PathBuf]) -> Vec<(PathBuf, Result<(), Failure>)> {
    let is_baseline = |path: &Path| lower_name(path).ends_with(ENDING);
    let is_skipped = |path: &Path| {
        let name = lower_name(path);
        name.starts_with('.')
            || NOT_SCENARIOS.contains(&name.as_str())
            || path.join("CACHEDIR.TAG").exists()
    };
    let (mut found, mut baselines) = (Vec::new(), Vec::new());
    for path in paths {
        let before = found.len();
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_skipped(entry.path())) {
            match entry {
                Ok(entry) if entry.path().is_dir() => {}
                Ok(entry) if is_baseline(entry.path()) => baselines.push(entry.into_path()),
                Ok(entry) if entry.depth() > 0 && !lower_name(entry.path()).ends_with(".toml") => {}
                Ok(entry) => found.push((entry.into_path(), Ok(()))),
                // A link back up leads only to what is being searched anyway.
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error) => {
                    let place = error.path().unwrap_or(path).to_owned();
                    if error.depth() > 0 && place.is_symlink() && !place.exists() {
                        if is_skipped(&place) || is_baseline(&place) {
                            continue;
                        } else if !lower_name(&place).ends_with(".toml") {
                            let message = format!("{} links to nothing", place.display());
                            terminal::warn(&Notice::general("broken-link", &message));
                            continue;
                        }
                    }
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
    found.retain(|(path, _)| seen.insert(in_real_folder(path)));
    found
}
