//! `dragline diagnose`.

mod fit;
mod grid;
mod hints;
mod identify;
mod numbers;
mod report;
mod subject;
mod table;
mod trace;

use std::path::PathBuf;

use dragline::Integrator;

use super::chart::{self, Theme};
use super::load::{Changes, create_output};
use super::{Answer, terminal};
use crate::failure::Failure;
use crate::flight::Notice;
use crate::output::{self, Output};
use crate::style::figure;
use fit::{Fit, Key, Problem};
use grid::Grid;
use identify::{Match, Search, own_multiple};
use report::{Diagnosis, tidy};
use subject::{Budget, Pace, Point, Scheme, Subject, distance};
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
        let given = Subject::new(self.changes.load(&self.scenario)?, self.reading.body.as_deref())?;
        let keys = fit::keys(&given, &self.fit)?;
        for input in [&self.scenario, &self.trace] {
            output::check_clashes(Some(input), &[&self.plot], self.json)?;
        }
        let plot = create_output(&self.plot)?;
        let mut notices = Vec::new();
        let trace = self.reading.read(&self.trace, &given.label, &mut notices)?;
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
            true => (None, search.run(&given)),
            // The wrong units may be why a fit fails.
            false => fit_and_search(&given, &keys, &search)
                .inspect_err(|_| hints().iter().for_each(terminal::warn))?,
        };
        let subject = fit.as_ref().map_or(&given, |fit| &fit.subject);
        if matches.is_empty()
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
        let matched = matches.first().filter(|_| !matches.iter().any(Match::is_truth));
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

        notices.iter().for_each(terminal::warn);
        plot.map_or(Ok(()), |plot| plot.write_whole(&diagnosis.plot(self.theme)?))?;
        if self.json {
            Output::standard()?.write_json(&diagnosis.json(&notices))?;
        } else if !self.plot.as_deref().is_some_and(output::is_standard) {
            terminal::say(&diagnosis.text())?;
        }
        Ok(Answer::Yes)
    }
}

/// How far the trace goes from its first row.
fn extent(rows: &[Row]) -> f64 {
    rows.iter().map(|row| distance(row.position, rows[0].position)).fold(0.0, f64::max)
}

/// Fits the true path. A loop's own error would bias that fit, so where a scheme can be made to
/// give every row, its fit is taken instead.
fn fit_and_search<'a>(
    given: &Subject,
    keys: &[Key],
    search: &Search<'a>,
) -> Result<(Option<Fit>, Vec<Match<'a>>), Failure> {
    let rows = search.rows;
    let model = |subject: &Subject| subject.truth(rows, subject.tick_rate()).unwrap_or_default();
    let plain = Problem { subject: given, keys, rows, model: &model }.solve()?;
    let matches = search.run(&plain.subject);
    // Rows that jump about, and by much more than their own rounding, were measured.
    let rounding = rows.iter().map(|row| {
        row.rounding[0].max(row.rounding[1])
            + row.time_rounding * extent(&rows[..2]) / (rows[1].time - rows[0].time)
    });
    let is_noisy =
        rows.len() > 30 && !plain.has_trend && plain.scatter > rounding.fold(0.0, f64::max);
    if !matches.is_empty() || is_noisy {
        return Ok((Some(plain), matches));
    }

    let mut paces = Vec::new();
    if let Some(grid) = search.grids.first() {
        let multiples = [1].into_iter().chain(own_multiple(given, grid).filter(|&own| own > 1));
        paces.extend(multiples.map(|multiple| Pace::Fixed { grid, multiple }));
    }
    // The corrected coupling is the true path again, but for rounding.
    let integrators = search.integrators.iter().filter(|&&one| one != Integrator::RapierCorrected);
    let mut fits: Vec<(Match, Fit)> = Vec::new();
    for law in plain.subject.laws() {
        for (&pace, &integrator) in
            paces.iter().flat_map(|pace| integrators.clone().map(move |one| (pace, one)))
        {
            let scheme = Scheme { integrator, pace, law };
            let model = |subject: &Subject| {
                subject.path(scheme, rows, search.budget).map(|(point, _)| point).collect()
            };
            let fit =
                Problem { subject: given, keys: &plain.keys, rows, model: &model }.solve().ok();
            fits.extend(fit.and_then(|fit| Some((search.attempt(&fit.subject, scheme)?, fit))));
        }
        if !fits.is_empty() {
            break;
        }
    }
    let matches = search.ranked(given, fits.iter().map(|(found, _)| *found).collect());
    let kind = |found: &Match| (found.scheme.integrator, found.scheme.tick_rate());
    let best = fits.into_iter().find(|(found, _)| matches.first().map(kind) == Some(kind(found)));
    Ok((Some(best.map_or(plain, |(_, fit)| fit)), matches))
}

fn fit_notices(fit: &Fit, is_matched: bool) -> Vec<Notice> {
    let at_limit = fit.keys.iter().filter(|key| key.is_at_limit).map(|key| {
        let message = format!("{} stopped at 0, which is the least that it may be", key.path);
        Notice::general("fit-at-limit", &message)
    });
    let trend = "the residuals follow a curve, so the standard errors are too small; fit more \
                 keys, or look for a force that the scenario lacks";
    let unsettled = "the fit did not settle; start it from better values, with --set";
    let others = [
        (fit.has_trend && !is_matched).then(|| Notice::general("poor-fit", trend)),
        (!fit.has_settled).then(|| Notice::general("fit-unsettled", unsettled)),
    ];
    at_limit.chain(others.into_iter().flatten()).collect()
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
