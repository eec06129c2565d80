//! Line charts as SVG.

use plotters::coord::Shift;
use plotters::prelude::*;

use crate::failure::Failure;
use crate::style::{BACKGROUND, TEXT};

const SIZE: (u32, u32) = (960, 420);
const LEGEND_WIDTH: u32 = 210;

pub struct Chart {
    pub title: String,
    pub axes: [String; 2],
    pub is_logarithmic: bool,
    pub curves: Vec<Curve>,
}

pub struct Curve {
    pub label: String,
    pub colour: [u8; 3],
    pub dashes: Option<[f32; 2]>,
    /// A y of NaN breaks the line.
    pub points: Vec<(f64, f64)>,
}

/// An evenly thinned series of points that never holds more than a thousand.
#[derive(Default)]
pub struct Thinned {
    kept: Vec<(f64, f64)>,
    latest: Option<(f64, f64)>,
    seen: u64,
    halvings: u32,
}

impl Thinned {
    pub fn push(&mut self, point: (f64, f64)) {
        if self.kept.len() == 1000 {
            self.kept = self.kept.iter().copied().step_by(2).collect();
            self.halvings += 1;
        }
        if self.seen.is_multiple_of(1 << self.halvings) {
            self.kept.push(point);
        }
        (self.latest, self.seen) = (Some(point), self.seen + 1);
    }

    pub fn points(&self) -> Vec<(f64, f64)> {
        self.kept.iter().copied().chain(self.latest).collect()
    }
}

/// The charts, one above another.
pub fn svg(charts: &[Chart]) -> Result<String, Failure> {
    let mut text = String::new();
    let page = SVGBackend::with_string(&mut text, (SIZE.0, SIZE.1 * charts.len() as u32))
        .into_drawing_area();
    let drawn = page.fill(&rgb(BACKGROUND)).and_then(|()| {
        let areas = page.split_evenly((charts.len(), 1));
        charts.iter().zip(&areas).try_for_each(|(chart, area)| draw(chart, area))?;
        page.present()
    });
    drawn.map_err(|error| format!("cannot draw the plot: {error}"))?;
    drop(page);
    Ok(text)
}

fn rgb([red, green, blue]: [u8; 3]) -> RGBColor {
    RGBColor(red, green, blue)
}

type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

fn draw(chart: &Chart, area: &DrawingArea<SVGBackend, Shift>) -> Drawn {
    let font = |size: u32| ("sans-serif", size).into_font().color(&rgb(TEXT));
    let height = |y: f64| if chart.is_logarithmic { y.log10() } else { y };
    let lines: Vec<Vec<(f64, f64)>> = chart
        .curves
        .iter()
        .map(|curve| curve.points.iter().map(|&(x, y)| (x, height(y))).collect())
        .collect();
    let points = || lines.iter().flatten().filter(|point| point.1.is_finite());
    let (across, mut up) =
        (span(points().map(|point| point.0)), span(points().map(|point| point.1)));
    if chart.is_logarithmic {
        up = up.start.floor()..up.end.ceil().max(up.start.floor() + 2.0);
    }

    let (left, legend) = area.split_horizontally(SIZE.0 - LEGEND_WIDTH);
    let decades = (up.end - up.start) as usize;
    let mut plot = ChartBuilder::on(&left)
        .caption(&chart.title, font(22))
        .margin(14)
        .x_label_area_size(46)
        .y_label_area_size(72)
        .build_cartesian_2d(across, up)?;
    let number = |value: &f64| match value.abs() {
        0.0 | 1e-3..1e6 => ((value * 1e6).round() / 1e6 + 0.0).to_string(),
        _ => format!("{value:.1e}"),
    };
    plot.configure_mesh()
        .x_desc(&chart.axes[0])
        .y_desc(&chart.axes[1])
        .y_labels(if chart.is_logarithmic { decades.min(9) + 1 } else { 8 })
        .x_label_formatter(&number)
        .y_label_formatter(&|y| if chart.is_logarithmic { format!("1e{y:.0}") } else { number(y) })
        .label_style(font(16))
        .axis_style(rgb(TEXT).mix(0.5))
        .bold_line_style(rgb(TEXT).mix(0.12))
        .max_light_lines(0)
        .draw()?;

    for (row, (curve, line)) in chart.curves.iter().zip(&lines).enumerate() {
        let stroke = rgb(curve.colour).stroke_width(2);
        let [dash, gap] =
            curve.dashes.map_or([1 << 20, 0], |lengths| lengths.map(|length| length as i32));
        for piece in line.split(|point| !point.1.is_finite()).filter(|piece| !piece.is_empty()) {
            match curve.dashes {
                _ if piece.len() == 1 => {
                    plot.draw_series([Circle::new(piece[0], 3, stroke.filled())])?
                }
                None => plot.draw_series(LineSeries::new(piece.to_vec(), stroke))?,
                Some(_) => {
                    plot.draw_series(DashedLineSeries::new(piece.to_vec(), dash, gap, stroke))?
                }
            };
        }
        let y = 62 + 24 * row as i32;
        for x in (0..40).step_by((dash + gap) as usize) {
            legend.draw(&PathElement::new([(x, y), ((x + dash).min(40), y)], stroke))?;
        }
        legend.draw(&Text::new(curve.label.clone(), (48, y - 6), font(16)))?;
    }
    Ok(())
}

/// The range of some values with a margin, and never empty.
fn span(values: impl Iterator<Item = f64>) -> std::ops::Range<f64> {
    let (low, high) =
        values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
    if low > high {
        return 0.0..1.0;
    }
    let size = low.abs().max(high.abs());
    let margin =
        if high - low > 1e-9 * size.max(1.0) { 0.03 * (high - low) } else { (0.1 * size).max(1.0) };
    low - margin..high + margin
}
