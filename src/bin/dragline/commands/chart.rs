//! Charts as SVG.

use std::ops::Range;
use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};
use dragline::Integrator;
use plotters::coord::Shift;
use plotters::prelude::*;

use crate::failure::Failure;
use crate::style::{self, BACKGROUND, TEXT};

/// Of one chart without its legend, in pixels.
const SIZE: (u32, u32) = (750, 420);
/// As many curves as a legend has room for.
pub const MOST_CURVES: usize = 14;

/// The window's colours, or dark lines on white for print.
#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Theme {
    #[default]
    Dark,
    Light,
}

impl Theme {
    fn background(self) -> RGBColor {
        let [red, green, blue] = if self == Self::Dark { BACKGROUND } else { [255; 3] };
        RGBColor(red, green, blue)
    }

    /// A colour that was chosen for a dark ground, as it is drawn in this theme.
    fn ink(self, [red, green, blue]: [u8; 3]) -> RGBColor {
        let luma = 0.3 * f64::from(red) + 0.59 * f64::from(green) + 0.11 * f64::from(blue);
        // Half brightness stands out on white. What was near white becomes near black.
        let share = match self {
            Self::Dark => 1.0,
            Self::Light if red.min(green).min(blue) > 200 => 0.12,
            Self::Light => (135.0 / luma).min(1.0),
        };
        let dimmed = |channel: u8| (f64::from(channel) * share) as u8;
        RGBColor(dimmed(red), dimmed(green), dimmed(blue))
    }
}

/// Reads the value of `--plot`, refusing a name that promises another format.
pub fn svg_path() -> impl TypedValueParser<Value = PathBuf> {
    const OTHERS: &str = "png jpg jpeg gif bmp webp avif tif tiff pdf eps ps emf wmf svgz";
    PathBufValueParser::new().try_map(|path| {
        let extension = path.extension().unwrap_or_default();
        if OTHERS.split(' ').any(|other| extension.eq_ignore_ascii_case(other)) {
            let fixed = path.with_extension("svg");
            return Err(format!("plots are SVG: name it {}, and convert that", fixed.display()));
        }
        Ok(path)
    })
}

pub struct Chart {
    pub title: String,
    pub axes: [String; 2],
    /// For x and y.
    pub is_logarithmic: [bool; 2],
    pub curves: Vec<Curve>,
}

impl Chart {
    /// With linear axes.
    pub fn new(title: impl Into<String>, axes: [&str; 2], curves: Vec<Curve>) -> Self {
        Self { title: title.into(), axes: axes.map(Into::into), is_logarithmic: [false; 2], curves }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Marks {
    Line,
    Dots,
    LineAndDots,
}

pub struct Curve {
    pub label: String,
    pub colour: [u8; 3],
    pub dashes: Option<[f32; 2]>,
    pub marks: Marks,
    /// A y of NaN breaks the line.
    pub points: Vec<(f64, f64)>,
}

impl Curve {
    /// A line with the integrator's name, colour and dashes.
    pub fn of(integrator: Integrator, points: Vec<(f64, f64)>) -> Self {
        let (colour, dashes) = (style::colour(integrator), style::dashes(integrator));
        Self { label: integrator.name().to_owned(), colour, dashes, marks: Marks::Line, points }
    }

    /// The line at `index` in a chart whose curves stand for no integrator.
    pub fn numbered(index: usize, label: String, points: Vec<(f64, f64)>) -> Self {
        use Integrator as I;
        // Neighbours in this order differ most.
        const STYLES: [Integrator; 8] = [
            I::Rapier,
            I::AveragedEuler,
            I::Midpoint,
            I::ExplicitEuler,
            I::SemiImplicitEuler,
            I::Rk4,
            I::RapierCorrected,
            I::Reference,
        ];
        let dashes = style::dashes(STYLES[(index + index / STYLES.len()) % STYLES.len()]);
        Self { label, dashes, ..Self::of(STYLES[index % STYLES.len()], points) }
    }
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
        let mut points: Vec<_> = self.kept.iter().copied().chain(self.latest).collect();
        // What never moves is then one point, which is drawn as a dot.
        points.dedup();
        points
    }
}

/// The charts, one above another.
pub fn svg(charts: &[Chart], theme: Theme) -> Result<String, Failure> {
    let labels = charts.iter().flat_map(|chart| &chart.curves).map(|curve| &curve.label);
    // The sample of the line, and a generous width for each letter.
    let legend = 60 + 8 * labels.map(|label| label.chars().count()).max().unwrap_or(0) as u32;
    let size = (SIZE.0 + legend.max(210), SIZE.1 * charts.len() as u32);
    let mut text = String::new();
    let page = SVGBackend::with_string(&mut text, size).into_drawing_area();
    let drawn = page.fill(&theme.background()).and_then(|()| {
        let areas = page.split_evenly((charts.len(), 1));
        charts.iter().zip(&areas).try_for_each(|(chart, area)| draw(chart, area, theme))?;
        page.present()
    });
    drawn.map_err(|error| format!("cannot draw the plot: {error}"))?;
    drop(page);
    // A name may hold characters that XML forbids, even as escapes.
    let is_forbidden = |letter: char| {
        (letter < ' ' && !letter.is_ascii_whitespace())
            || matches!(letter, '\u{c}' | '\u{fffe}' | '\u{ffff}')
    };
    Ok(text.replace(is_forbidden, "\u{fffd}"))
}

type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

fn draw(chart: &Chart, area: &DrawingArea<SVGBackend, Shift>, theme: Theme) -> Drawn {
    let text = theme.ink(TEXT);
    let font = |size: u32| ("sans-serif", size).into_font().color(&text);
    let scaled =
        |axis: usize, value: f64| if chart.is_logarithmic[axis] { value.log10() } else { value };
    let lines: Vec<Vec<(f64, f64)>> = (chart.curves.iter())
        .map(|curve| curve.points.iter().map(|&(x, y)| (scaled(0, x), scaled(1, y))).collect())
        .collect();
    let is_drawn = |point: &(f64, f64)| point.0.is_finite() && point.1.is_finite();
    let [across, up] = [0, 1].map(|axis| {
        let points = lines.iter().flatten().filter(|point| is_drawn(point));
        let values = points.map(|&(x, y)| [x, y][axis]);
        if chart.is_logarithmic[axis] { decades(values) } else { span(values) }
    });
    // On a logarithmic axis, no more labels than there are whole powers of ten.
    let label_count = |axis: usize, range: &Range<f64>| match chart.is_logarithmic[axis] {
        true => ((range.end - range.start) as usize).min(9) + 1,
        false => [10, 8][axis],
    };
    let label_counts = [label_count(0, &across), label_count(1, &up)];
    let label = |axis: usize, value: f64| match value.abs() {
        _ if chart.is_logarithmic[axis] => format!("1e{:.0}", value + 0.0),
        0.0 | 1e-3..1e6 => ((value * 1e6).round() / 1e6 + 0.0).to_string(),
        _ => format!("{value:.1e}"),
    };

    let (left, legend) = area.split_horizontally(SIZE.0);
    let mut plot = ChartBuilder::on(&left)
        .caption(&chart.title, font(22))
        .margin(14)
        .margin_right(24)
        .x_label_area_size(46)
        .y_label_area_size(72)
        .build_cartesian_2d(across, up)?;
    plot.configure_mesh()
        .x_desc(&chart.axes[0])
        .y_desc(&chart.axes[1])
        .x_labels(label_counts[0])
        .y_labels(label_counts[1])
        .x_label_formatter(&|x| label(0, *x))
        .y_label_formatter(&|y| label(1, *y))
        .label_style(font(16))
        .axis_style(text.mix(0.5))
        .bold_line_style(text.mix(0.12))
        .max_light_lines(0)
        .draw()?;

    for (row, (curve, line)) in chart.curves.iter().zip(&lines).enumerate() {
        let stroke = theme.ink(curve.colour).stroke_width(2);
        let [dash, gap] =
            curve.dashes.map_or([1 << 20, 0], |lengths| lengths.map(|length| length as i32));
        for piece in line.split(|point| !is_drawn(point)).filter(|piece| !piece.is_empty()) {
            if curve.marks != Marks::Line || piece.len() == 1 {
                let radius = if piece.len() > 100 { 2 } else { 3 };
                plot.draw_series(piece.iter().map(|&at| Circle::new(at, radius, stroke.filled())))?;
            }
            if curve.marks != Marks::Dots && piece.len() > 1 {
                let piece = piece.to_vec();
                match curve.dashes {
                    None => plot.draw_series(LineSeries::new(piece, stroke))?,
                    Some(_) => plot.draw_series(DashedLineSeries::new(piece, dash, gap, stroke))?,
                };
            }
        }
        let y = 62 + 24 * row as i32;
        if curve.marks == Marks::Dots {
            legend.draw(&Circle::new((20, y), 3, stroke.filled()))?;
        } else {
            for x in (0..40).step_by((dash + gap) as usize) {
                legend.draw(&PathElement::new([(x, y), ((x + dash).min(40), y)], stroke))?;
            }
        }
        legend.draw(&Text::new(curve.label.clone(), (48, y - 6), font(16)))?;
    }
    Ok(())
}

/// The least and the greatest of some values; 0 and 1 if there are none.
fn extremes(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let pairs = values.map(|value| (value, value));
    pairs.reduce(|(low, high), (value, _)| (low.min(value), high.max(value))).unwrap_or((0.0, 1.0))
}

/// The whole powers of ten round some logarithms.
fn decades(logarithms: impl Iterator<Item = f64>) -> Range<f64> {
    let (low, high) = extremes(logarithms);
    low.floor()..high.ceil().max(low.floor() + 1.0)
}

/// The range of some values with a margin, and never empty.
fn span(values: impl Iterator<Item = f64>) -> Range<f64> {
    let (low, high) = extremes(values);
    let size = low.abs().max(high.abs());
    let margin = if high - low > (1e-9 * size).max(1e-18) {
        0.03 * (high - low)
    } else {
        (0.1 * size).max(1.0)
    };
    low - margin..high + margin
}
