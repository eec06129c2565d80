//! A comparison as CSV and as a plot.

use dragline::Integrator;

use super::measure::Measurement;
use crate::commands::chart::{self, Chart, Curve, Marks, Theme};
use crate::failure::Failure;
use crate::output::{CsvOutput, Output};
use crate::scenario::schema::shorten;

const HEADER: &str = "integrator,tick_rate,step,max_error,final_error,order,diverged_at,\
                      evaluations_per_tick,measured_until,within";

pub fn write_csv(lanes: &[Measurement], output: Output) -> Result<(), Failure> {
    let mut csv = CsvOutput::new(output);
    csv.row(HEADER.split(',').collect::<Vec<_>>())?;
    for lane in lanes {
        csv.row((
            lane.integrator,
            [lane.tick_rate, 1.0 / lane.tick_rate],
            [lane.max_error, lane.final_error, lane.order, lane.diverged_at],
            [lane.evaluations_per_tick, lane.measured_until],
            lane.within,
        ))?;
    }
    csv.commit()
}

/// `lanes` are by integrator, then in the order of `rates`.
pub fn draw(lanes: &[Measurement], rates: &[f64], theme: Theme) -> Result<String, Failure> {
    let by_integrator = lanes.chunks(rates.len());
    let contestants = by_integrator.clone().filter(|own| own[0].scheme != Integrator::Reference);
    let body = lanes.first().map(|lane| shorten(&lane.followed)).unwrap_or_default();

    let paths = by_integrator.map(|own| Curve::of(own[0].scheme, own[0].path.points()));
    let title = format!("Path of {body} at {} Hz", rates[0]);
    let mut charts = vec![Chart::new(title, ["x (m)", "y (m)"], paths.collect())];

    let errors = contestants.clone().map(|own| Curve::of(own[0].scheme, own[0].errors.points()));
    charts.push(Chart {
        is_logarithmic: [false, true],
        ..Chart::new("Distance from the reference", ["time (s)", "error (m)"], errors.collect())
    });

    if rates.len() > 1 {
        let curves = contestants.map(|own| {
            let point =
                |lane: &Measurement| (1.0 / lane.tick_rate, lane.max_error.unwrap_or(f64::NAN));
            let mut points: Vec<_> = own.iter().map(point).collect();
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            Curve { marks: Marks::LineAndDots, ..Curve::of(own[0].scheme, points) }
        });
        let title = "Error against step size: the slope is the order";
        charts.push(Chart {
            is_logarithmic: [true; 2],
            ..Chart::new(title, ["step (s)", "largest error (m)"], curves.collect())
        });
    }
    chart::svg(&charts, theme)
}
