//! A trace that is far from the truth may only be in other units or axes. This names the flags.

use dragline::Integrator;

use super::grid::Grid;
use super::identify::Search;
use super::subject::{Budget, Point, Subject, distance};
use super::trace::{LENGTHS, Reading, Row, Trace};
use crate::flight::Notice;
use crate::style::figure;

/// A reading is offered if it leaves under this share of the path's size unexplained...
const GOOD_ENOUGH: f64 = 0.25;
/// ...and a scale, if it is past this factor. Feet, at 3.28, are the nearest unit to metres.
const OTHER_SCALE: f64 = 2.5;
/// Fewer rows than this have almost any shape.
const FEWEST_ROWS: usize = 4;
/// Enough rows to see a shape by.
const SAMPLE: usize = 2000;
/// A reading whose truth takes more ticks than this is not tried.
const MOST_TICKS: f64 = 1e6;

/// position = scale × truth + shift, with y turned over if `is_flipped`.
struct Frame {
    scale: f64,
    is_flipped: bool,
    shift: Point,
    /// The truth's root mean square distance from its middle, in metres.
    size: f64,
    /// What is left, as a share of that.
    misfit: f64,
}

impl Frame {
    /// By least squares.
    fn between(rows: &[Row], truth: &[Point]) -> Option<Self> {
        let count = truth.len() as f64;
        let positions: Vec<Point> = rows.iter().take(truth.len()).map(|row| row.position).collect();
        let mean = |points: &[Point]| {
            [0, 1].map(|axis| points.iter().map(|at| at[axis]).sum::<f64>() / count)
        };
        let covariance = |a: &[Point], b: &[Point]| {
            let (middle_a, middle_b) = (mean(a), mean(b));
            [0, 1].map(|axis| {
                let products = a
                    .iter()
                    .zip(b)
                    .map(|(a, b)| (a[axis] - middle_a[axis]) * (b[axis] - middle_b[axis]));
                products.sum::<f64>() / count
            })
        };
        let [shared, ours, theirs] =
            [(&*positions, truth), (truth, truth), (&positions, &positions)]
                .map(|(a, b)| covariance(a, b));
        // y must follow the truth closely, but upside down.
        let is_flipped = shared[1] < -0.7 * (ours[1] * theirs[1]).sqrt();
        let signs = [1.0, if is_flipped { -1.0 } else { 1.0 }];
        let (shared, ours, theirs) =
            (shared[0] + signs[1] * shared[1], ours[0] + ours[1], theirs[0] + theirs[1]);
        let scale = shared / ours;
        // The launch is the one point that no scheme gets wrong.
        let (from, to) = if rows[0].time == 0.0 {
            (*truth.first()?, positions[0])
        } else {
            (mean(truth), mean(&positions))
        };
        let shift = [0, 1].map(|axis| to[axis] - signs[axis] * scale * from[axis]);
        let misfit = (theirs / (scale * shared) - 1.0).max(0.0).sqrt();
        (truth.len() >= FEWEST_ROWS && scale > 0.0 && scale.is_finite() && misfit < GOOD_ENOUGH)
            .then_some(Self { scale, is_flipped, shift, size: ours.sqrt(), misfit })
    }
}

/// For a trace that no scheme fits.
pub fn about(subject: &Subject, trace: &Trace, reading: &Reading) -> Vec<Notice> {
    let rows = &trace.rows[..subject.rows_in_flight(&trace.rows)];
    let launch_flag = |time: f64| {
        let in_file = reading.launch_time.unwrap_or(0.0) + time / trace.unit_sizes[0];
        format!("--launch-time {}", (in_file * 1e12).round() / 1e12)
    };
    if let Some(early) = ticks_early(subject, trace, rows) {
        let message = format!(
            "each row holds the position one step after its time, as when a loop logs after it \
             moves; pass {}",
            launch_flag(-early)
        );
        return vec![Notice::general("launch-time", &message)];
    }

    let sample: Vec<Row> = rows.iter().copied().step_by(rows.len().div_ceil(SAMPLE)).collect();
    let mut best: Option<(Frame, f64, f64)> = None;
    for (launch, time_unit) in [(0.0, 1.0), (rows[0].time, 1.0), (0.0, 1e-3), (rows[0].time, 1e-3)]
    {
        let retimed =
            sample.iter().map(|row| Row { time: (row.time - launch) * time_unit, ..*row });
        let retimed: Vec<Row> = retimed.collect();
        let is_short = retimed[retimed.len() - 1].time * subject.tick_rate() <= MOST_TICKS;
        let truth = is_short.then(|| subject.truth(&retimed, subject.tick_rate()).ok()).flatten();
        let frame = truth.and_then(|truth| Frame::between(&retimed, &truth));
        // A later reading asks for more flags, so it must do much better.
        if let Some(frame) = frame
            && best.as_ref().is_none_or(|(best, ..)| frame.misfit + 0.01 < best.misfit / 3.0)
        {
            best = Some((frame, launch, time_unit));
        }
    }
    let Some((frame, launch, time_unit)) = best else { return Vec::new() };

    let mut notices = Vec::new();
    let mut say = |code, message: &str| notices.push(Notice::general(code, message));
    if time_unit != 1.0 {
        say("time-unit", "the times look like milliseconds; if so, pass --time-unit ms");
    }
    if launch != 0.0 {
        let flag = launch_flag(launch);
        say(
            "launch-time",
            &format!(
                "the flight seems to start at the first row, not at time 0; if so, pass {flag}"
            ),
        );
    }
    if frame.is_flipped {
        let fix = if reading.y_down { "up; if so, leave out" } else { "down; if so, pass" };
        say("y-down", &format!("y seems to point {fix} --y-down"));
    }
    if frame.scale.ln().abs() > OTHER_SCALE.ln() {
        let per_metre = frame.scale / trace.unit_sizes[1];
        let known = LENGTHS.iter().find(|(size, _)| (size * per_metre).ln().abs() < 0.15);
        let pixels =
            format!("if in pixels, say how many make a metre, as in --unit {}", figure(per_metre));
        let fix = match known {
            Some((_, names)) => {
                format!("if they are in {}, pass --unit {}; {pixels}", names[1], names[0])
            }
            None => pixels,
        };
        say(
            "length-unit",
            &format!("x and y are about {} times the truth's; {fix}", figure(frame.scale)),
        );
    }
    if distance(frame.shift, [0.0; 2]) > GOOD_ENOUGH * frame.size * frame.scale {
        let signs = [1.0, if reading.y_down { -1.0 } else { 1.0 }];
        let [x, y] = [0, 1].map(|axis| {
            let moved = signs[axis] * frame.shift[axis] / trace.unit_sizes[1];
            ((reading.origin.unwrap_or_default()[axis] + moved) * 1e6).round() / 1e6 + 0.0
        });
        say(
            "origin",
            &format!(
                "the path has the right shape in another place; if the file has its own origin, pass --origin {x},{y}"
            ),
        );
    }
    notices
}

/// How early the rows' times are, if a scheme fits once each is a row later.
fn ticks_early(subject: &Subject, trace: &Trace, rows: &[Row]) -> Option<f64> {
    let first = rows.first().filter(|row| row.time == 0.0)?;
    let grid = Grid::all(rows).into_iter().find(|grid| grid.is_even)?;
    let step = 1.0 / grid.tick_rate(1);
    let has_moved = distance(first.position, subject.start.position()) > 0.0;
    let later: Vec<Row> = rows.iter().map(|row| Row { time: row.time + step, ..*row }).collect();
    let search = Search {
        rows: &later,
        grids: &Grid::all(&later),
        integrators: Integrator::ALL,
        is_single_precision: trace.is_single_precision,
        is_fitted: false,
        budget: &Budget::for_rows(rows),
    };
    (has_moved && !search.run(subject).is_empty()).then_some(step)
}
