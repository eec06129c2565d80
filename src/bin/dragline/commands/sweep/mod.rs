//! `dragline sweep`.

mod grid;

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use serde_json::json;

use super::chart::{self, Chart, Curve, Theme};
use super::load::{self, Changes, create_output, launch_notices};
use super::{Answer, terminal};
use crate::failure::Failure;
use crate::output::{self, Output, as_text};
use crate::scenario::schema::shorten;
use grid::{Axis, Grid, tidy};

/// A plot shows at most this many values of the first key, and of the second.
const PLOTTED: [u64; 2] = [600, chart::MOST_CURVES as u64];

/// Fly a grid of shots on all cores, and tabulate where they land
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  dragline sweep cannon --vary ball.angle=5:85:81 --vary ball.speed=10:40:4 \\\n    --csv ranges.csv --plot ranges.svg"
)]
pub struct Sweep {
    /// A TOML file or a built-in name
    scenario: PathBuf,
    /// A numeric key of the shot or the world, and its values; the last one given changes fastest
    #[arg(long, required = true, value_name = "NAME.KEY=FROM:TO:COUNT")]
    vary: Vec<String>,
    /// Write one row per shot; `-` for standard output
    #[arg(long, value_name = "FILE")]
    csv: PathBuf,
    /// Draw range against the first key, with one curve per value of the second
    #[arg(long, value_name = "FILE.svg", value_parser = chart::svg_path())]
    plot: Option<PathBuf>,
    /// The plot's colours
    #[arg(long, value_enum, default_value_t, requires = "plot")]
    theme: Theme,
    /// How many threads to use [default: one per core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    changes: Changes,
}

/// What is kept of some shots once their rows are written.
#[derive(Default)]
struct Tally {
    landed: u64,
    diverged: u64,
    /// The distance, and the first shot to reach it.
    longest: Option<(f64, u64)>,
    /// Points by the second key's step.
    curves: BTreeMap<u64, Vec<(f64, f64)>>,
}

impl Tally {
    fn consider(&mut self, (distance, shot): (f64, u64)) {
        if self.longest.is_none_or(|(longest, _)| distance > longest) {
            self.longest = Some((distance, shot));
        }
    }

    fn add(&mut self, later: Self) {
        self.landed += later.landed;
        self.diverged += later.diverged;
        later.longest.into_iter().for_each(|longest| self.consider(longest));
        for (step, points) in later.curves {
            self.curves.entry(step).or_default().extend(points);
        }
    }
}

impl Sweep {
    pub fn execute(self) -> Result<Answer, Failure> {
        let scenario = self.changes.load(&self.scenario)?;
        let grid = Grid::new(&scenario, &self.vary)?;
        let projectile = load::projectile(&scenario, grid.projectile)?;
        load::warn_of_free_flight(&scenario, projectile, "");
        load::warn_of_fuse(projectile, "");
        let name = &projectile.name;
        let mut warned = HashSet::new();
        for corner in grid.corners()? {
            let notices = launch_notices(
                name,
                corner.stage.world,
                (corner.body, &corner.fins),
                corner.launch,
            )?;
            notices.iter().filter(|notice| warned.insert(notice.code)).for_each(terminal::warn);
        }
        output::check_clashes(
            Some(&self.scenario),
            &[&Some(self.csv.clone()), &self.plot],
            self.json,
        )?;
        let (mut csv, plot) = (Output::create(&self.csv)?, create_output(&self.plot)?);

        let Some(tally) = self.fly(&grid, &mut csv)? else { return Ok(Answer::Yes) };
        csv.commit()?;
        plot.map_or(Ok(()), |plot| plot.write_whole(&draw(&grid, &tally, self.theme)?))?;

        let airborne = grid.shots - tally.landed - tally.diverged;
        if self.json {
            let longest = tally.longest.map(|(range, shot)| {
                let values = grid
                    .axes
                    .iter()
                    .zip(grid.values(shot))
                    .map(|(axis, value)| (axis.path.clone(), json!(value)));
                json!({ "range": range, "values": values.collect::<serde_json::Map<_, _>>() })
            });
            Output::standard()?.write_json(&json!({
                "shots": grid.shots, "landed": tally.landed, "never_landed": airborne,
                "diverged": tally.diverged, "longest": longest,
            }))?;
            return Ok(Answer::Yes);
        }
        let shots = terminal::counted(grid.shots, "shot");
        let summary = format!(
            "{shots}: {} landed, {airborne} never landed, {} diverged.\n",
            tally.landed, tally.diverged
        ) + &match tally.longest {
            Some((range, shot)) => {
                format!("Longest shot: {range:.3} m, at {}.", grid.describe(shot))
            }
            None => "A shot lands only if the world has a `ground`, and within its `duration`."
                .to_owned(),
        };
        if output::is_standard(&self.csv) || self.plot.as_deref().is_some_and(output::is_standard) {
            terminal::note(&summary);
        } else {
            terminal::say(&summary)?;
        }
        Ok(Answer::Yes)
    }

    /// Flies a few stretches at a time and writes them in order, so that memory stays flat.
    /// Gives up if the rows are all that was asked for, and their reader has stopped.
    fn fly(&self, grid: &Grid, csv: &mut Output) -> Result<Option<Tally>, Failure> {
        let names = grid.axes.iter().map(|axis| as_text(&axis.path));
        let header: Vec<_> =
            names.chain(["landing_time", "landing_x", "apex_y"].map(Into::into)).collect();
        csv.write_bytes(&csv_rows([header])?)?;

        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, usize::from))
            .build();
        let pool = pool.map_err(|error| format!("cannot start the threads: {error}"))?;
        let style =
            ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} shots, {eta} left");
        let progress = ProgressBar::new(grid.shots)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));

        let length = (grid.shots / 64).clamp(64, 4096);
        let at_once = (16 * pool.current_num_threads()).min(256);
        let fly_from = |first: u64| {
            let stretches = (0..at_once).into_par_iter().with_max_len(1).map(|offset| {
                let start = |index: u64| (index * length).min(grid.shots);
                let stretch = start(first + offset as u64)..start(first + offset as u64 + 1);
                progress.inc(stretch.end - stretch.start);
                tabulate(grid, stretch, self.plot.is_some())
            });
            stretches.collect::<Vec<_>>()
        };
        let mut tally = Tally::default();
        let mut write = |batch: Vec<Result<(Vec<u8>, Tally), Failure>>| {
            batch.into_iter().try_for_each(|flown| {
                let (rows, part) = flown?;
                tally.add(part);
                csv.write_bytes(&rows)
            })?;
            Ok::<_, Failure>(csv.is_unread())
        };
        // One thread writes a batch while the rest start on the next.
        let mut batch = Vec::new();
        for first in (0..grid.shots.div_ceil(length)).step_by(at_once) {
            let (is_unread, next) = pool.join(|| write(batch), || fly_from(first));
            if is_unread? && self.plot.is_none() && !self.json {
                progress.finish_and_clear();
                return Ok(None);
            }
            batch = next;
        }
        write(batch)?;
        progress.finish_and_clear();
        Ok(Some(tally))
    }
}

fn csv_rows(rows: impl IntoIterator<Item = impl serde::Serialize>) -> Result<Vec<u8>, Failure> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new());
    rows.into_iter()
        .try_for_each(|row| writer.serialize(row))
        .map_err(|error| error.to_string())?;
    Ok(writer.into_inner().map_err(|error| error.to_string())?)
}

fn tabulate(
    grid: &Grid,
    stretch: Range<u64>,
    is_plotted: bool,
) -> Result<(Vec<u8>, Tally), Failure> {
    let mut tally = Tally::default();
    let rows = stretch.clone().zip(grid.fly(stretch)?).map(|(shot, (start, outcome))| {
        let range = outcome.landing.map(|landing| landing.position[0] - start);
        tally.landed += u64::from(range.is_some());
        tally.diverged += u64::from(outcome.diverged);
        range.into_iter().for_each(|range| tally.consider((range.abs(), shot)));
        if is_plotted && grid.axes.iter().enumerate().all(|(rank, axis)| is_shown(rank, axis, shot))
        {
            let (first, curve) =
                (&grid.axes[0], grid.axes.get(1).map_or(0, |second| second.step_of(shot)));
            tally
                .curves
                .entry(curve)
                .or_default()
                .push((first.value(first.step_of(shot)), range.unwrap_or(f64::NAN)));
        }
        let landing = outcome
            .landing
            .map_or([None; 2], |landing| [Some(landing.time), Some(landing.position[0])]);
        let apex = outcome.apex.filter(|_| !outcome.diverged).map(|apex| apex.position[1]);
        (grid.values(shot).collect::<Vec<_>>(), landing, apex)
    });
    Ok((csv_rows(rows)?, tally))
}

/// A plot has evenly spaced values of the first two keys, and the first value of any other.
fn is_shown(rank: usize, axis: &Axis, shot: u64) -> bool {
    axis.step_of(shot).is_multiple_of(axis.count.div_ceil(PLOTTED.get(rank).copied().unwrap_or(1)))
}

fn draw(grid: &Grid, tally: &Tally, theme: Theme) -> Result<String, Failure> {
    let label =
        |axis: &Axis, step: u64| format!("{} = {}", shorten(&axis.path), tidy(axis.value(step)));
    let curves = tally.curves.iter().enumerate().map(|(index, (&step, points))| {
        let name = grid.axes.get(1).map_or("range".to_owned(), |second| label(second, step));
        Curve::numbered(index, name, points.clone())
    });
    let fixed = grid.axes.iter().skip(2).map(|axis| format!(", at {}", label(axis, 0)));
    let first = shorten(&grid.axes[0].path);
    let title = format!("Range against {first}{}", fixed.collect::<String>());
    chart::svg(&[Chart::new(title, [&first, "range (m)"], curves.collect())], theme)
}
