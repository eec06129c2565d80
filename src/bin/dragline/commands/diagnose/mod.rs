//! `dragline diagnose`.

mod fit;
mod fit_schemes;
mod grid;
mod hints;
mod identify;
mod numbers;
mod report;
mod subject;
mod table;
mod trace;

use std::path::PathBuf;
use std::time::Duration;

use dragline::Integrator;
use indicatif::{ProgressBar, ProgressStyle};

use super::chart::{self, Theme};
use super::load::{Changes, create_output};
use super::{Answer, terminal};
use crate::failure::Failure;
use crate::flight::Notice;
use crate::output::{self, Output};
use crate::style::figure;
use fit_schemes::{fit_and_search, fit_notices};
use grid::Grid;
use identify::{Match, Search};
use report::{Diagnosis, tidy};
use subject::{Budget, Pace, Point, Subject, distance, extent};
use trace::{Reading, Row};

/// How far the reference is flown, at most.
const MOST_TICKS: f64 = 1e7;

/// Judge someone else's trace: how far it is from the truth, and which scheme made it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  dragline diagnose shot.toml student.csv --plot verdict.svg\n  \
                  dragline diagnose shot.toml video.csv --fit ball.drag --fit ball.speed --fit ball.angle",
    mut_arg("integrator", |arg| arg.help("Consider only this scheme [default: all]"))
)]
pub struct Diagnose {
    /// A TOML file or a built-in name
    scenario: PathBuf,
    /// A CSV file of times and positions of the scenario's first body; `-` for standard input
    trace: PathBuf,
    /// Find this key's value from the trace, such as ball.drag or world.wind.x; may be repeated
    #[arg(long, value_name = "NAME.KEY", value_delimiter = ',')]
    fit: Vec<String>,
    /// Draw the trace, the truth and the residuals; `-` for standard output
    #[arg(long, value_name = "FILE.svg", value_parser = chart::svg_path())]
    plot: Option<PathBuf>,
    /// The plot's colours
    #[arg(long, value_enum, default_value_t, requires = "plot")]
    theme: Theme,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    reading: Reading,
}

impl Diagnose {
    pub fn execute(self) -> Result<Answer, Failure> {
        let mut given =
            Subject::new(self.changes.load(&self.scenario)?, self.reading.body.as_deref())?;
        let keys = fit::keys(&given, &self.fit)?;
        for input in [&self.scenario, &self.trace] {
            output::check_clashes(Some(input), &[&self.plot], self.json)?;
        }
        let plot = create_output(&self.plot)?;
        let mut notices = Vec::new();
        let trace = self.reading.read(&self.trace, &given.label, &mut notices)?;
        given.absent_axis = trace.absent_axis;
        let end = trace.rows[trace.rows.len() - 1].time;
        if end * given.tick_rate() > MOST_TICKS {
            return Err(format!(
                "{}: the last row, at {end} s, is past the limit of 10,000,000 ticks at {} Hz; if \
                 the times do not start at 0 or are not seconds, pass --launch-time or --time-unit",
                self.trace.display(),
                given.tick_rate()
            )
            .into());
        }

        let (early, are_times_wrong) = hints::about_times(&given, &trace, &self.reading);
        notices.extend(early);
        notices.iter().for_each(terminal::warn);
        let warned = notices.len();
        if are_times_wrong && !keys.is_empty() {
            return Err(Failure::new(
                "--fit needs times in seconds from the launch; see the warning",
            ));
        }
        let progress = spinner(format!("Judging {} rows", trace.rows.len()));

        let rows = &trace.rows[..given.rows_in_flight(&trace.rows)];
        let (grids, budget) = (Grid::all(rows), Budget::for_rows(rows));
        let only = self
            .changes
            .integrator
            .is_some()
            .then(|| given.scenario.setup.stage.world.integrator());
        let search = Search {
            rows,
            grids: &grids,
            integrators: only.as_ref().map_or(Integrator::ALL, std::slice::from_ref),
            is_single_precision: trace.is_single_precision,
            is_fitted: !keys.is_empty(),
            budget: &budget,
        };
        let hints = || hints::about(&given, &trace, &self.reading);
        let (fit, matches) = match keys.is_empty() {
            true if are_times_wrong => (None, Vec::new()),
            true => (None, search.run(&given)),
            // The wrong units may be why a fit fails.
            false => fit_and_search(&given, &keys, &search)
                .inspect_err(|_| progress.suspend(|| hints().iter().for_each(terminal::warn)))?,
        };
        let subject = fit.as_ref().map_or(&given, |fit| &fit.subject);
        if matches.is_empty()
            && !are_times_wrong
            && fit.as_ref().is_none_or(|fit| fit.has_trend || fit.scatter > 0.02 * extent(rows))
        {
            notices.extend(hints());
        }
        notices.extend(fit.iter().flat_map(|fit| fit_notices(fit, !matches.is_empty())));
        if budget.is_spent() {
            let message = "the search reached its limit of work, so some schemes and tick rates \
                           went untried; a shorter trace, or fewer bodies, lets it finish";
            notices.push(Notice::general("search-cut-short", message));
        }

        // A ship's controller acts once a tick, so its true path is that of the loop's own rate.
        let matched = matches.iter().find(|one| one.is_truth()).or(matches.first());
        let tick_rate =
            matched.and_then(|best| best.scheme.tick_rate()).unwrap_or(subject.tick_rate());
        let truth = truth(subject, &trace.rows, tick_rate, &mut notices)?;
        let diagnosis = Diagnosis {
            subject,
            rows: &trace.rows,
            truth,
            tick_rate,
            matches: &matches,
            fit: fit.as_ref(),
        };
        notices.extend(
            matches.first().and_then(|best| rounded_times(best, rows, diagnosis.worst().1)),
        );

        progress.finish_and_clear();
        notices[warned..].iter().for_each(terminal::warn);
        plot.map_or(Ok(()), |plot| plot.write_whole(&diagnosis.plot(self.theme)?))?;
        if self.json {
            Output::standard()?.write_json(&diagnosis.json(&notices))?;
        } else if !self.plot.as_deref().is_some_and(output::is_standard) {
            terminal::say(&diagnosis.text())?;
        }
        Ok(Answer::Yes)
    }
}

/// Shows on a terminal, and nowhere else, that the work goes on. It is cleared when dropped.
fn spinner(message: String) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {msg}: {elapsed}");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_spinner());
    let progress = ProgressBar::new_spinner().with_style(style).with_message(message);
    progress.enable_steady_tick(Duration::from_millis(200));
    progress
}

/// The truth for every row. One that lies on the ground is held against the true landing.
fn truth(
    subject: &Subject,
    rows: &[Row],
    tick_rate: f64,
    notices: &mut Vec<Notice>,
) -> Result<Vec<Point>, Failure> {
    let flying = subject.rows_in_flight(rows);
    let mut truth = subject.truth(&rows[..rows.len().min(flying + 1)], tick_rate)?;
    if let Some((row, &in_flight)) = rows.get(flying).zip(truth.get(flying)) {
        // The row may instead be a tick that happens to end on the ground.
        let landing = subject.true_landing(row.time, tick_rate)?;
        let is_nearer =
            |landing: &Point| distance(*landing, row.position) < distance(in_flight, row.position);
        truth.truncate(flying);
        truth.push(landing.filter(is_nearer).unwrap_or(in_flight));
        truth.resize(rows.len(), landing.unwrap_or(in_flight));
    }
    if let Some(unjudged) = rows.get(truth.len()) {
        let message = format!("the true path diverges before {} s", tidy(unjudged.time));
        if truth.is_empty() {
            return Err(format!("{message}, so no row can be judged").into());
        }
        notices.push(Notice::general(
            "truth-diverged",
            &format!("{message}, so the errors stop there"),
        ));
    }
    Ok(truth)
}

/// Errors are taken at the file's times. This says so when their rounding is much of the error.
fn rounded_times(best: &Match, rows: &[Row], max_error: f64) -> Option<Notice> {
    let Pace::Fixed { grid, multiple } = best.scheme.pace else { return None };
    let step = multiple as f64 / grid.tick_rate(multiple);
    let effects = rows.windows(2).zip(grid.steps.windows(2)).map(|(pair, steps)| {
        let speed =
            distance(pair[0].position, pair[1].position) / ((steps[1] - steps[0]) as f64 * step);
        speed * (pair[1].time - steps[1] as f64 * step).abs()
    });
    let effect = effects.fold(0.0, f64::max);
    let message = format!(
        "the times are rounded, which alone puts rows up to {} m from the truth",
        figure(effect)
    );
    (effect > 0.1 * max_error && effect > 1e-9).then(|| Notice::general("rounded-times", &message))
}
