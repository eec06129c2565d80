//! A diagnosis as text, as JSON and as a plot.

use dragline::{DragLaw, Integrator};
use serde_json::{Value, json};

use super::fit::Fit;
use super::identify::{Allowance, Match};
use super::subject::{Law, Pace, Point, Subject, distance};
use super::trace::Row;
use crate::commands::chart::{self, Chart, Curve, Marks, Theme, Thinned};
use crate::commands::terminal;
use crate::failure::Failure;
use crate::flight::Notice;
use crate::scenario::schema::shorten;
use crate::style::figure;

/// How many points of the true path a plot joins.
const PLOTTED_POINTS: u32 = 120;

pub struct Diagnosis<'a> {
    /// With any fitted values.
    pub subject: &'a Subject,
    pub rows: &'a [Row],
    /// For each row, until the true path diverges; never empty.
    pub truth: Vec<Point>,
    /// The tick rate at which the truth was flown.
    pub tick_rate: f64,
    /// The likeliest first.
    pub matches: &'a [Match<'a>],
    pub fit: Option<&'a Fit>,
}

impl Diagnosis<'_> {
    /// Each row's time, and its distance from the truth.
    fn errors(&self) -> impl Iterator<Item = (f64, f64)> {
        self.rows
            .iter()
            .zip(&self.truth)
            .map(|(row, &truth)| (row.time, distance(row.position, truth)))
    }

    pub fn worst(&self) -> (f64, f64) {
        self.errors().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    }

    fn final_error(&self) -> f64 {
        self.errors().last().unwrap_or_default().1
    }

    pub fn json(&self, notices: &[Notice]) -> Value {
        let mut matches = self.matches.iter().map(|found| {
            json!({
                "integrator": found.scheme.integrator.name(),
                "tick_rate": found.scheme.tick_rate(),
                "max_error": found.max_error,
                "drag_law": found.scheme.law.name(),
            })
        });
        let fitted = self.fit.iter().flat_map(|fit| &fit.keys).map(|key| {
            (key.path.clone(), json!({ "value": key.value, "uncertainty": key.uncertainty }))
        });
        json!({
            "rows": self.rows.len(),
            "max_error": self.worst().1,
            "final_error": self.final_error(),
            "match": matches.next(),
            "indistinguishable": matches.collect::<Vec<_>>(),
            "fitted": fitted.collect::<serde_json::Map<_, _>>(),
            "warnings": notices,
        })
    }

    pub fn text(&self) -> String {
        let (when, worst) = self.worst();
        let mut paragraphs = vec![format!(
            "{} of {}, from {} to {} s.\nDistance from the {} path: at most {} m, at {} s; {} m in the last row.",
            terminal::counted(self.rows.len() as u64, "row"),
            shorten(&self.subject.label),
            tidy(self.rows[0].time),
            tidy(self.rows[self.rows.len() - 1].time),
            if self.fit.is_some() { "fitted" } else { "true" },
            figure(worst),
            tidy(when),
            figure(self.final_error()),
        )];
        paragraphs.extend(self.fit.map(fit_table));
        paragraphs.push(self.verdict());
        paragraphs.extend(self.rivals());
        paragraphs.join("\n\n")
    }

    fn verdict(&self) -> String {
        let Some(best) = self.matches.first() else {
            return "No scheme that Dragline knows fits every row.".to_owned()
                + match self.fit {
                    Some(_) => " With measured data, none should.",
                    None => {
                        "\nIf a loop made it, check its gravity, mass, drag and launch against the scenario's.\n\
                             If it was measured, --fit finds those."
                    }
                };
        };
        let is_true = self.matches.iter().any(Match::is_truth);
        let mut text = match best.scheme.pace {
            _ if best.is_truth() => "This is the true path".to_owned(),
            _ if is_true => format!("This is the true path, as {} gives it", name(best)),
            Pace::Fixed { grid, multiple } if grid.is_even && multiple > 1 => {
                format!("This is {}, with a row every {multiple} ticks", name(best))
            }
            _ => format!("This is {}", name(best)),
        };
        if self.is_mistaken(best) && is_true {
            text = text.replace("true path", "exact path of the wrong drag");
        }
        text += &format!(": it fits every row to {} m.", figure(best.max_error));
        if best.allowance == Allowance::SingleRounding {
            text += "\nThat is more than the file's decimals explain, but no more than 32-bit floats do.";
        }
        if self.is_mistaken(best) {
            text += match best.scheme.law {
                Law::Named(DragLaw::PerAxis) => {
                    "\nIts drag is worked out per axis, as -k·vx² and -k·vy², which speeds up \
                     leftward and falling motion.\nReal drag is -k·|v|·vx and -k·|v|·vy, where |v| is the speed."
                }
                Law::SignedPerAxis => {
                    "\nIts drag is worked out per axis, as -k·|vx|·vx and -k·|vy|·vy, which is too \
                     weak on a slant.\nReal drag is -k·|v|·vx and -k·|v|·vy, where |v| is the speed."
                }
                Law::Named(_) => "\nIts drag is -k·|v|·v, and not the scenario's `drag_law`.",
            };
        }
        text
    }

    fn is_mistaken(&self, found: &Match) -> bool {
        found.scheme.law != Law::Named(self.subject.body.drag().law())
    }

    fn rivals(&self) -> Option<String> {
        let (best, rivals) = self.matches.split_first().filter(|(_, rivals)| !rivals.is_empty())?;
        let is_true = self.matches.iter().any(Match::is_truth);
        let mut text = "This trace cannot tell it apart from:".to_owned();
        let mut listed: Vec<&Match> = Vec::new();
        for rival in rivals {
            let kind = |one: &Match| {
                (one.scheme.integrator, one.scheme.law, one.scheme.tick_rate().is_some())
            };
            if listed.iter().any(|earlier| kind(earlier) == kind(rival)) {
                continue;
            }
            listed.push(rival);
            let rates = rivals.iter().filter(|one| kind(one) == kind(rival));
            let fastest = rates.filter_map(|one| one.scheme.tick_rate()).reduce(f64::max);
            text += &format!("\n  {}", name(rival));
            match fastest {
                Some(_) if is_true && !self.subject.is_ship() => text += " or faster",
                Some(rate) if fastest != rival.scheme.tick_rate() => {
                    text += &format!(", and at rates up to {} Hz", tidy(rate))
                }
                _ => {}
            }
            if rival.scheme.law != best.scheme.law {
                text += &format!(", with {} drag", rival.scheme.law.name());
            }
        }
        Some(text + "\nSchemes differ more with stronger drag, longer ticks and more decimals.")
    }

    pub fn plot(&self, theme: Theme) -> Result<String, Failure> {
        let thinned = |point: &dyn Fn(&Row, Point) -> (f64, f64)| {
            let mut points = Thinned::default();
            self.rows
                .iter()
                .zip(&self.truth)
                .for_each(|(row, &truth)| points.push(point(row, truth)));
            points.points()
        };
        let dots = |index, label: &str, points| Curve {
            marks: Marks::Dots,
            ..Curve::numbered(index, label.into(), points)
        };
        // The truth is drawn between the rows as well, so that a few rows still give a curve.
        let last = self.rows[self.subject.rows_in_flight(self.rows) - 1];
        let times = (0..=PLOTTED_POINTS).map(|step| Row {
            time: last.time * f64::from(step) / f64::from(PLOTTED_POINTS),
            ..last
        });
        let mut truth = self.subject.truth(&times.collect::<Vec<_>>(), self.tick_rate)?;
        truth.extend(self.truth.last());
        let label = if self.fit.is_some() { "truth, fitted" } else { "truth" }.to_owned();
        let truth = Curve {
            label,
            dashes: None,
            ..Curve::of(Integrator::Reference, truth.into_iter().map(Into::into).collect())
        };

        let verdict = self
            .matches
            .first()
            .filter(|best| !best.is_truth())
            .map(|best| format!(": {}", name(best)));
        let title =
            format!("Path of {}{}", shorten(&self.subject.label), verdict.unwrap_or_default());
        let trace = dots(0, "trace", thinned(&|row, _| row.position.into()));
        let residuals = [0, 1].map(|axis| {
            dots(
                1 + 2 * axis,
                ["x", "y"][axis],
                thinned(&|row, truth| (row.time, row.position[axis] - truth[axis])),
            )
        });
        let charts = [
            Chart::new(title, ["x (m)", "y (m)"], vec![truth, trace]),
            Chart::new(
                "Residuals: the trace less the truth",
                ["time (s)", "residual (m)"],
                residuals.into(),
            ),
        ];
        chart::svg(&charts, theme)
    }
}

/// "explicit-euler at 25 Hz".
fn name(found: &Match) -> String {
    match found.scheme.tick_rate() {
        Some(rate) => format!("{} at {} Hz", found.scheme.integrator, tidy(rate)),
        None => format!("{} with one tick from each row to the next", found.scheme.integrator),
    }
}

/// To six significant figures, with no trailing zeros.
pub fn tidy(number: f64) -> f64 {
    format!("{number:.5e}").parse().unwrap_or(number)
}

fn fit_table(fit: &Fit) -> String {
    let rows = fit.keys.iter().map(|key| {
        // The value goes as far as the second digit of its error.
        let decimals = (1.0 - key.uncertainty.log10().floor()).clamp(0.0, 12.0) as usize;
        let error = if decimals < 7 {
            format!("{:.decimals$}", key.uncertainty)
        } else {
            format!("{:.1e}", key.uncertainty)
        };
        vec![shorten(&key.path), format!("{:.decimals$}", key.value), error]
    });
    let table = terminal::table(&["fitted", "value", "standard error"], 1, rows);
    format!("{table}\n\nThe rows scatter by {} m about the fit, on each axis.", figure(fit.scatter))
}
