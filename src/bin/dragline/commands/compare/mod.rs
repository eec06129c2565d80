//! `dragline compare`.

mod export;
mod measure;

use std::path::PathBuf;

use dragline::Integrator;
use serde_json::json;

use super::chart::{self, Theme};
use super::load::{Changes, create_output};
use super::{Answer, terminal};
use crate::failure::Failure;
use crate::flight::Notice;
use crate::output::{self, Output};
use crate::scenario::Scenario;
use crate::scenario::setup::check_ticks;
use crate::style::figure;
use measure::Measurement;

/// Measure every integrator against the reference, at several tick rates
#[derive(clap::Args, Default)]
#[command(
    after_help = "Example:\n  dragline compare cannon --tick-rates 30,60,120 --within 0.01 --plot errors.svg",
    mut_arg("integrator", |arg| arg.value_name("NAME,...")
        .help("Measure only these, such as explicit-euler,rk4 [default: all]"))
)]
pub struct Compare {
    /// A TOML file or a built-in name
    scenario: PathBuf,
    /// Tick rates in Hz [default: the scenario's, times 1, 2 and 4]
    #[arg(long, value_name = "HZ,...", value_delimiter = ',', allow_hyphen_values = true)]
    tick_rates: Vec<f64>,
    /// Say which choices keep the error within this, and which is cheapest; exit 1 if none does
    #[arg(long, value_name = "METRES", allow_hyphen_values = true)]
    within: Option<f64>,
    /// Write the table, one row per integrator and tick rate; `-` for standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Draw the paths, and the errors against time and step size; `-` for standard output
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
}

impl Compare {
    pub fn of(scenario: &str) -> Self {
        Self { scenario: scenario.into(), ..Self::default() }
    }

    pub fn execute(mut self) -> Result<Answer, Failure> {
        let integrators = chosen(self.changes.integrator.take().as_deref())?;
        let scenario = self.changes.load(&self.scenario)?;
        let rates = self.rates(&scenario)?;
        if let Some(within) = self.within.filter(|within| !(*within > 0.0 && within.is_finite())) {
            return Err(
                format!("--within must be a distance greater than zero, not {within}").into()
            );
        }
        output::check_clashes(Some(&self.scenario), &[&self.csv, &self.plot], self.json)?;
        let (csv, plot) = (create_output(&self.csv)?, create_output(&self.plot)?);

        let mut lanes = measure::all(&scenario, &integrators, &rates)?;
        if lanes.iter().all(|lane| lane.max_error.is_none() && lane.diverged_at.is_none()) {
            let message =
                "a body lands or hits something in the first tick, so there is no free flight";
            terminal::warn(&Notice::general("nothing-measured", message));
        }
        for lane in &mut lanes {
            lane.within =
                self.within.map(|within| lane.max_error.is_some_and(|error| error <= within));
        }
        // The reference is the yardstick, so it is no choice.
        let good = lanes
            .iter()
            .filter(|lane| lane.within == Some(true) && lane.scheme != Integrator::Reference);
        let cheapest = good.min_by(|a, b| {
            (a.cost(), a.max_error)
                .partial_cmp(&(b.cost(), b.max_error))
                .unwrap_or(std::cmp::Ordering::Equal)
        });

        csv.map_or(Ok(()), |csv| export::write_csv(&lanes, csv))?;
        plot.map_or(Ok(()), |plot| plot.write_whole(&export::draw(&lanes, &rates, self.theme)?))?;
        if self.json {
            let choice = cheapest
                .map(|lane| json!({ "integrator": lane.integrator, "tick_rate": lane.tick_rate }));
            Output::standard()?.write_json(&json!({ "lanes": lanes, "cheapest": choice }))?;
        } else if !self.csv.iter().chain(&self.plot).any(|path| output::is_standard(path)) {
            terminal::say(&self.describe(&lanes, cheapest))?;
        }
        Ok(Answer::yes_if(self.within.is_none() || cheapest.is_some()))
    }

    fn rates(&self, scenario: &Scenario) -> Result<Vec<f64>, Failure> {
        let stage = scenario.setup.stage;
        let check = |rate: f64| {
            check_ticks(
                &stage.world.with_tick_rate(rate).map_err(|error| error.to_string())?,
                stage.duration,
            )
        };
        if self.tick_rates.is_empty() {
            let rates = [1.0, 2.0, 4.0].map(|times| times * stage.world.tick_rate());
            return Ok(rates.into_iter().filter(|&rate| check(rate).is_ok()).collect());
        }
        for (index, &rate) in self.tick_rates.iter().enumerate() {
            check(rate).map_err(|why| format!("--tick-rates: {why}"))?;
            if self.tick_rates[..index].contains(&rate) {
                return Err(format!("--tick-rates: {rate} is given twice").into());
            }
        }
        Ok(self.tick_rates.clone())
    }

    fn describe(&self, lanes: &[Measurement], cheapest: Option<&Measurement>) -> String {
        let limit = self.within.map(|within| format!("within {within} m"));
        let mut header = vec![
            "integrator",
            "Hz",
            "max error (m)",
            "final error (m)",
            "order",
            "evaluations/tick",
        ];
        header.extend(limit.as_deref());
        let rows = lanes.iter().map(|lane| {
            let dash = || "-".to_owned();
            let diverged = lane.diverged_at.map(|time| format!("diverged at {time:.3} s"));
            let mut row = vec![
                lane.integrator.to_owned(),
                lane.tick_rate.to_string(),
                diverged.or(lane.max_error.map(figure)).unwrap_or_else(dash),
                lane.final_error.map_or_else(dash, figure),
                lane.order.map_or_else(dash, |order| format!("{order:.2}")),
                ((lane.evaluations_per_tick * 10.0).round() / 10.0).to_string(),
            ];
            row.extend(lane.within.map(|within| match within {
                _ if lane.scheme == Integrator::Reference => dash(),
                true if cheapest.is_some_and(|best| std::ptr::eq(best, lane)) => {
                    "cheapest".to_owned()
                }
                true => "yes".to_owned(),
                false => "no".to_owned(),
            }));
            row
        });
        let mut text = terminal::table(&header, 1, rows);
        if let Some(reference) = lanes.iter().find(|lane| lane.scheme == Integrator::Reference) {
            let (time, why) = (reference.measured_until, reference.stopped_by);
            text += &format!(
                "\n\nErrors are distances from the reference, up to {why} at {time:.2} s."
            );
            text += "\nThe order is left out for the first rate, and where rounding outweighs the error.";
        }
        match (limit, cheapest) {
            (Some(limit), Some(best)) => {
                let (name, rate, cost) = (best.integrator, best.tick_rate, best.cost());
                text + &format!(
                    "\nCheapest {limit}: {name} at {rate} Hz, with {cost:.0} force evaluations a second."
                )
            }
            (Some(limit), None) => text + &format!("\nNo choice is {limit}."),
            _ => text,
        }
    }
}

/// The integrators that `--integrator` lists, or all; and always the reference.
fn chosen(list: Option<&str>) -> Result<Vec<Integrator>, Failure> {
    let Some(list) = list else { return Ok(Integrator::ALL.to_vec()) };
    let named: Result<Vec<Integrator>, _> = list.split(',').map(str::parse).collect();
    let named = named.map_err(|error| format!("--integrator: {error}"))?;
    let is_wanted = |one: &Integrator| named.contains(one) || *one == Integrator::Reference;
    Ok(Integrator::ALL.iter().copied().filter(is_wanted).collect())
}
