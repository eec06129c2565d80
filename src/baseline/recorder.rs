//! A game's own flight, recorded in its own test and compared with a baseline.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::staged::{Staged, destination};
use super::{
    Baseline, Comparison, Difference, ENDING, End, GAME, Owner, SampledFlight, Stored, Tolerance,
    Verdict, is_finite, sample,
};
use crate::scenario::file::cannot;
use crate::scenario::schema::shorten;
use crate::{Error, Result, State};

const ACCEPT_VARIABLE: &str = "DRAGLINE_ACCEPT";
const ACCEPT_COMMAND: &str = "`DRAGLINE_ACCEPT=1 cargo test`";
/// A flight is cut into this many stretches, with two samples each: enough to say when a change
/// began, and few enough to read in a diff.
const STRETCHES: usize = 24;

/// The baselines that this process has accepted. Two tests that gave one file different flights
/// would otherwise both pass, and the later would win.
static ACCEPTED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

/// Records named bodies from a game's own loop, on any engine, and compares them with a baseline.
///
/// ```no_run
/// # struct Game;
/// # impl Game { fn step(&mut self) {} fn ship(&self) -> dragline::State { Default::default() } }
/// # let mut game = Game;
/// let mut recorder = dragline::Recorder::new(60.0);
/// for tick in 1..=300 {
///     game.step();
///     recorder.record(tick, "ship", game.ship());
/// }
/// recorder.assert_matches("tests/turn.baseline.toml");
/// ```
///
/// A missing baseline fails. Nothing is written unless the environment has `DRAGLINE_ACCEPT=1`.
#[derive(Clone, Debug)]
pub struct Recorder {
    tick_rate: f64,
    /// Each name, with the number by which `ticks` knows it.
    names: BTreeMap<String, usize>,
    ticks: BTreeMap<u64, BTreeMap<usize, State>>,
    /// The first thing that makes this recording unfit to compare or to store.
    flaw: Option<String>,
}

impl Recorder {
    /// For a game that steps `tick_rate` times a second. Messages use it to give times in seconds.
    pub fn new(tick_rate: f64) -> Self {
        let flaw = crate::error::positive("tick_rate", tick_rate).err().map(|why| why.to_string());
        Self { tick_rate, names: BTreeMap::new(), ticks: BTreeMap::new(), flaw }
    }

    /// Notes a body's state after `tick` steps. Bodies may come and go, in any order.
    ///
    /// A state that is not finite, or a name that is given twice in one tick, fails the comparison.
    pub fn record(&mut self, tick: u64, name: &str, state: State) {
        let body = self.names.get(name).copied().unwrap_or_else(|| {
            self.names.insert(name.to_owned(), self.names.len());
            self.names.len() - 1
        });
        let flaw = if self.ticks.entry(tick).or_default().insert(body, state).is_some() {
            "was recorded twice; give each body its own name"
        } else if !is_finite(&sample(tick, &state)) {
            "has a state that is not finite"
        } else {
            return;
        };
        self.flaw.get_or_insert_with(|| format!("in tick {tick}, {} {flaw}", shorten(name)));
    }

    /// Compares the flight with the baseline at `path`, whose name must end in `.baseline.toml`.
    /// Under `cargo test`, a relative path starts at the package's folder.
    ///
    /// With `DRAGLINE_ACCEPT=1` it writes a baseline that is missing, damaged or different.
    ///
    /// # Panics
    ///
    /// If the flight differs, or the baseline is missing or damaged, with what to do next.
    #[track_caller]
    pub fn assert_matches(&self, path: impl AsRef<Path>) {
        let path = path.as_ref();
        let accepts = std::env::var_os(ACCEPT_VARIABLE).is_some_and(|value| value == "1");
        let outcome =
            if accepts { self.accept(path).map(|()| None) } else { self.difference(path) };
        if let Some(why) = outcome.unwrap_or_else(|error| Some(error.to_string())) {
            panic!("check {} ... FAILED\n    {why}", path.display());
        }
    }

    /// How the flight differs from the baseline at `path`, in words, if it does. It never writes,
    /// so it can show that a test would notice a change. A missing or damaged baseline is an error.
    pub fn difference(&self, path: impl AsRef<Path>) -> Result<Option<String>> {
        let (stored, differences) = self.compare(path.as_ref())?;
        match stored.verdict(&differences, ACCEPT_COMMAND)? {
            Verdict::Passed => Ok(None),
            Verdict::Missing(advice) => Err(Error::File(advice)),
            Verdict::Failed(advice) => {
                let lines = differences.into_iter().map(|difference| difference.message);
                Ok(Some(lines.chain([advice]).collect::<Vec<_>>().join("\n    ")))
            }
        }
    }

    fn accept(&self, path: &Path) -> Result<()> {
        let failure = |error| Error::File(cannot(&format!("write {}", path.display()), &error));
        let mut accepted = ACCEPTED.lock().unwrap_or_else(PoisonError::into_inner);
        let (stored, differences) = self.compare(path)?;
        path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(failure)?;
        let is_first = accepted.insert(destination(path));
        match differences.first() {
            None if stored.baseline().is_some() => return Ok(()),
            Some(Difference { message, .. }) if !is_first => {
                let advice =
                    "another test has a different flight under this name; give each its own";
                return Err(Error::File(format!("{message}\n    {advice}")));
            }
            _ => {}
        }
        let (text, note) = stored.replaced_by(Baseline::new(vec![self.sampled()]))?;
        let mut staged = Staged::create(path).map_err(failure)?;
        staged
            .scratch
            .write_all(text.as_bytes())
            .and_then(|()| staged.commit())
            .map_err(failure)?;
        // The test harness hides what `eprintln!` prints in a test that passes.
        let _ = writeln!(std::io::stderr(), "{note}");
        Ok(())
    }

    fn compare(&self, path: &Path) -> Result<(Stored, Vec<Difference>)> {
        let is_named_well = path.to_string_lossy().to_lowercase().ends_with(ENDING);
        let flaw = (self.flaw.clone())
            .or_else(|| self.ticks.is_empty().then(|| "nothing was recorded".to_owned()))
            .or_else(|| {
                (!is_named_well).then(|| format!("a baseline's name must end in {ENDING}"))
            });
        if let Some(flaw) = flaw {
            return Err(Error::File(flaw));
        }
        let stored = Stored::open(path, Owner::Game)?;
        let difference = stored.baseline().and_then(|baseline| {
            let (mut comparison, names) = (Comparison::new(&baseline.flights[0]), self.names());
            // A tick that the game has left out counts as one with no bodies.
            let ticks = self.ticks.keys().copied().chain(comparison.sampled_ticks());
            let end = self.end();
            for tick in ticks.filter(|&tick| tick <= end.ticks).collect::<BTreeSet<_>>() {
                let bodies = || self.ticks.get(&tick).into_iter().flatten();
                let time = tick as f64 / self.tick_rate;
                comparison.watch(tick, time, bodies().map(|(&body, &state)| (names[body], state)));
                comparison.expect_known(time, bodies().map(|(&body, _)| names[body]));
            }
            comparison.finish(end)
        });
        Ok((stored, Vec::from_iter(difference)))
    }

    /// In the order of their numbers.
    fn names(&self) -> Vec<&str> {
        let mut names = vec![""; self.names.len()];
        self.names.iter().for_each(|(name, &body)| names[body] = name);
        names
    }

    fn end(&self) -> End {
        let ticks = self.ticks.keys().next_back().copied().unwrap_or(0);
        End { ticks, time: ticks as f64 / self.tick_rate, diverged: false }
    }

    fn sampled(&self) -> SampledFlight {
        let names = self.names();
        let samples = self.ticks_to_sample().into_iter().flat_map(|tick| {
            let (bodies, names) = (self.ticks[&tick].iter(), &names);
            bodies.map(move |(&body, &state)| (tick, names[body].to_owned(), state))
        });
        SampledFlight::new(GAME, self.end(), Tolerance::SINGLE, samples)
    }

    fn ticks_to_sample(&self) -> BTreeSet<u64> {
        let ticks: Vec<_> = self.ticks.iter().map(|(&tick, bodies)| (tick, bodies)).collect();
        let mut chosen = BTreeSet::from([self.end().ticks]);
        // An autopilot ends on its point whatever the thrust is, so a manoeuvre between two even
        // samples would go unchecked. The tick whose motion differs most from the first is in it.
        for stretch in ticks.chunks(ticks.len().div_ceil(STRETCHES)) {
            let (start, before) = stretch[0];
            let change = |bodies: &BTreeMap<usize, State>| -> f64 {
                let pairs = bodies.iter().filter_map(|(body, now)| Some((before.get(body)?, now)));
                pairs.map(|(a, b)| (a.velocity - b.velocity).norm() + (a.spin - b.spin).abs()).sum()
            };
            let changes = stretch.iter().map(|&(tick, bodies)| (change(bodies), tick));
            let busiest = changes.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, tick)| tick);
            chosen.extend([start].into_iter().chain(busiest));
        }
        // A shot may live and die between two samples. Each body needs one after its first tick,
        // unless that is its only one.
        let mut lives: BTreeMap<usize, (u64, bool)> = BTreeMap::new();
        for (tick, bodies) in ticks {
            for &body in bodies.keys() {
                let is_checked = lives.get(&body).map(|life| life.1 || chosen.contains(&tick));
                lives.insert(body, (tick, is_checked.unwrap_or(false)));
            }
        }
        chosen.extend(lives.into_values().filter(|life| !life.1).map(|(last, _)| last));
        chosen
    }
}
