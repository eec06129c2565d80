//! A trace that is far from the truth may only be in other units or axes. This names the flags.

use dragline::Integrator;

use super::grid::Grid;
use super::identify::Search;
use super::subject::{Budget, Point, Subject, distance};
use super::trace::{LENGTHS, Reading, Row, Trace};
use crate::flight::Notice;
use crate::style::figure;

/// A reading is offered only if following it leaves an error under this fraction of the path's size.
const GOOD_ENOUGH: f64 = 0.1;
/// Each flag must divide the error by this. A shift alone halves the error that wrong drag makes.
const GAIN_PER_FLAG: f64 = 3.0;
/// An error under this fraction of the path's size is as good as none.
const NEGLIGIBLE: f64 = 0.01;
/// Another origin is offered if it is further off than this fraction of the path's size.
const OTHER_ORIGIN: f64 = 0.25;
/// Another scale is offered if it is past this factor. Feet, at 3.28, are the nearest unit to metres.
const OTHER_SCALE: f64 = 2.5;
/// The frame rates of common cameras and screens, in Hz.
const FRAME_RATES: [f64; 8] = [24.0, 25.0, 30.0, 50.0, 60.0, 100.0, 120.0, 240.0];
/// Fewer rows than this have almost any shape.
const FEWEST_ROWS: usize = 4;
/// Enough rows to see a shape by.
const SAMPLE: usize = 2000;
/// A fit or a search over more ticks than this takes seconds.
const LONG_FLIGHT: f64 = 5000.0;
/// A reading whose truth takes more ticks than this is not tried.
const MOST_TICKS: f64 = 1e6;

/// A way to read the rows: position = scale × truth + shift, with y turned over if `is_flipped`.
#[derive(Clone, Copy)]
struct Frame {
    scale: f64,
    is_flipped: bool,
    shift: Point,
    /// The root mean square error that is left, as a fraction of the path's size.
    misfit: f64,
}

impl Frame {
    /// The rows as they are, and with each choice among the flip, scale and shift that fit best.
    fn all_between(rows: &[Row], truth: &[Point]) -> Vec<Self> {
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
        let size = (ours[0] + ours[1]).sqrt();
        let best_scale = (shared[0] + signs[1] * shared[1]) / (size * size);
        // The launch is the one point that no scheme gets wrong.
        let is_from_launch = rows[0].time == 0.0;
        let (from, to) =
            if is_from_launch { (truth[0], positions[0]) } else { (mean(truth), mean(&positions)) };
        let judged = |scale: f64, is_flipped: bool, is_shifted: bool| {
            let factors = [scale, if is_flipped { -scale } else { scale }];
            let shift = [0, 1].map(|i| if is_shifted { to[i] - factors[i] * from[i] } else { 0.0 });
            let read = |at: &Point| [0, 1].map(|axis| (at[axis] - shift[axis]) / factors[axis]);
            let errors = positions.iter().zip(truth).map(|(at, truth)| distance(read(at), *truth));
            let misfit = errors.fold(0.0, f64::hypot) / count.sqrt() / size;
            let is_far = distance(shift, [0.0; 2]) > OTHER_ORIGIN * size * scale;
            (misfit.is_finite() && is_far == is_shifted).then_some(Self {
                scale,
                is_flipped,
                shift,
                misfit,
            })
        };
        let scales = [Some(1.0), Some(best_scale).filter(|it| it.ln().abs() > OTHER_SCALE.ln())];
        let others = scales.into_iter().flatten().flat_map(|scale| {
            [false, true].map(|is_shifted| judged(scale, is_flipped, is_shifted))
        });
        [judged(1.0, false, false)].into_iter().chain(others).flatten().collect()
    }
}

/// For a trace that no scheme fits.
pub fn about(subject: &Subject, trace: &Trace, reading: &Reading) -> Vec<Notice> {
    let rows = &trace.rows[..subject.rows_in_flight(&trace.rows)];
    let Some(early) = ticks_early(subject, trace, rows) else {
        return other_reading(subject, trace, reading);
    };
    let message = format!(
        "each row holds the position one step after its time, as when a loop logs after it moves; \
         pass {}",
        launch_flag(trace, reading, -early)
    );
    vec![Notice::general("launch-time", &message)]
}

fn launch_flag(trace: &Trace, reading: &Reading, time: f64) -> String {
    let in_file = reading.launch_time.unwrap_or(0.0) + time / trace.unit_sizes[0];
    format!("--launch-time {}", (in_file * 1e12).round() / 1e12)
}

/// The flags of the simplest reading that explains the trace, if that is not the present one.
pub fn other_reading(subject: &Subject, trace: &Trace, reading: &Reading) -> Vec<Notice> {
    let rows = &trace.rows[..subject.rows_in_flight(&trace.rows)];
    let sample: Vec<Row> = rows.iter().copied().step_by(rows.len().div_ceil(SAMPLE)).collect();
    let may_be_frames =
        trace.unit_sizes[0] == 1.0 && rows.iter().all(|row| row.time.fract() == 0.0);
    let rates = [1.0, 1000.0].into_iter().chain(FRAME_RATES.into_iter().filter(|_| may_be_frames));
    let mut readings = Vec::new();
    for (rate, launch) in rates.flat_map(|rate| [(rate, 0.0), (rate, rows[0].time)]) {
        let retimed = sample.iter().map(|row| Row { time: (row.time - launch) / rate, ..*row });
        let retimed: Vec<Row> = retimed.collect();
        let is_short = retimed[retimed.len() - 1].time * subject.tick_rate() <= MOST_TICKS;
        let truth = is_short.then(|| subject.truth(&retimed, subject.tick_rate()).ok()).flatten();
        let Some(truth) = truth.filter(|truth| truth.len() >= FEWEST_ROWS) else { continue };
        for frame in Frame::all_between(&retimed, &truth) {
            let flags = [
                rate != 1.0,
                launch != 0.0,
                frame.is_flipped,
                frame.scale != 1.0,
                frame.shift != [0.0; 2],
            ];
            let count = flags.into_iter().filter(|is_needed| *is_needed).count() as i32;
            if count == 0 || frame.misfit < GOOD_ENOUGH {
                let cost = (frame.misfit + NEGLIGIBLE) * GAIN_PER_FLAG.powi(count);
                readings.push((cost, frame, launch, rate));
            }
        }
    }
    let Some((_, frame, launch, rate)) = readings.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))
    else {
        return Vec::new();
    };

    let mut notices = Vec::new();
    let mut say = |code, message: &str| notices.push(Notice::general(code, message));
    if rate == 1000.0 {
        say("time-unit", "the times look like milliseconds; if so, pass --time-unit ms");
    } else if rate != 1.0 {
        let message =
            format!("the times look like frames at {rate} Hz; if so, pass --time-unit {rate}");
        say("time-unit", &message);
    }
    if launch != 0.0 {
        let flag = launch_flag(trace, reading, launch);
        let message = format!(
            "the flight seems to start at the first row, not at time 0; if so, pass {flag}"
        );
        say("launch-time", &message);
    }
    if frame.is_flipped {
        let fix = if reading.y_down { "up; if so, leave out" } else { "down; if so, pass" };
        say("y-down", &format!("y seems to point {fix} --y-down"));
    }
    if frame.scale != 1.0 {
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
    if frame.shift != [0.0; 2] {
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
    let has_moved = distance(first.position, subject.seen(subject.start.position())) > 0.0;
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

/// Looks at the times before any long work. A flight that is long for its rows most often has times
/// that are not seconds from the launch. Returns the warnings, and whether the times are surely wrong.
pub fn about_times(subject: &Subject, trace: &Trace, reading: &Reading) -> (Vec<Notice>, bool) {
    let (rows, end) = (&trace.rows, trace.rows[trace.rows.len() - 1].time);
    if end * subject.tick_rate() < LONG_FLIGHT || end < rows.len() as f64 / 2.0 {
        return (Vec::new(), false);
    }
    let hints = other_reading(subject, trace, reading);
    if hints.iter().any(|hint| matches!(hint.code, "time-unit" | "launch-time")) {
        return (hints, true);
    }
    // A scenario that is yet to be fitted explains no reading, but it gives the order of magnitude.
    let early = Row { time: LONG_FLIGHT / subject.tick_rate(), ..rows[0] };
    let reached = subject.truth(&[early], subject.tick_rate()).unwrap_or_default();
    let from_start = |at: Point| distance(at, subject.seen(subject.start.position()));
    let furthest = rows.iter().map(|row| from_start(row.position)).fold(0.0, f64::max);
    let is_far = reached.first().is_some_and(|at| from_start(*at) > 20.0 * furthest);
    let is_wrong = is_far && reading.time_unit.is_none();
    let message = format!(
        "the rows end at {end} s, long after the scenario's body has left them behind; if the \
         times are not seconds from the launch, pass --time-unit or --launch-time"
    );
    (Vec::from_iter(is_wrong.then(|| Notice::general("long-flight", &message))), is_wrong)
}
