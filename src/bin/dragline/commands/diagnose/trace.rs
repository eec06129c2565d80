//! Someone else's trace: times and positions in seconds and metres, and how finely each is written.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::numbers::{Numbers, is_blank};
use super::table::{self, Layout, QUANTITIES, Record};
use crate::failure::Failure;
use crate::flight::Notice;
use crate::output;
use crate::scenario::schema::shorten;
use crate::scenario::source::text_of;

const SIZE_LIMIT: u64 = 64 << 20;

/// Each unit's size in metres or seconds, and its names.
pub type Units = &'static [(f64, &'static [&'static str])];
pub const LENGTHS: Units = &[
    (1.0, &["m", "metres", "metre", "meter", "meters"]),
    (0.01, &["cm", "centimetres", "centimeters"]),
    (0.001, &["mm", "millimetres", "millimeters"]),
    (1000.0, &["km", "kilometres"]),
    (0.0254, &["in", "inches", "inch"]),
    (0.3048, &["ft", "feet", "foot"]),
];
const TIMES: Units = &[
    (1.0, &["s", "sec", "secs", "second", "seconds"]),
    (0.001, &["ms", "milliseconds"]),
    (1e-6, &["us", "µs", "μs"]),
    (60.0, &["min"]),
];

// The flags that say how to read a trace.
#[derive(clap::Args)]
#[command(about = None, long_about = None, next_help_heading = "Reading the trace")]
pub struct Reading {
    /// The columns of time, x and y, by name or by number from 1; `-` for a missing axis [default: from the header]
    #[arg(long, value_name = "T,X,Y", value_delimiter = ',')]
    columns: Vec<String>,
    /// The unit of x and y: m, cm, mm, km, in, ft, or how many make a metre [default: the header's, or m]
    #[arg(long, value_name = "UNIT", value_parser = |text: &str| unit_flag(LENGTHS, text))]
    unit: Option<f64>,
    /// The unit of time: s, ms, us, min, or how many make a second [default: the header's, or s]
    #[arg(long, value_name = "UNIT", value_parser = |text: &str| unit_flag(TIMES, text))]
    pub time_unit: Option<f64>,
    /// The file's y points down, as on a screen
    #[arg(long)]
    pub y_down: bool,
    /// Where the scenario's origin is, in the file's own x and y
    #[arg(long, value_name = "X,Y", value_parser = point, allow_hyphen_values = true)]
    pub origin: Option<[f64; 2]>,
    /// When the flight starts, in the file's own time; earlier rows are left out
    #[arg(long, value_name = "TIME", value_parser = finite, allow_hyphen_values = true)]
    pub launch_time: Option<f64>,
    /// The body's name in the scenario, or in the file's `body` column [default: the first body]
    #[arg(long, value_name = "NAME")]
    pub body: Option<String>,
}

fn finite(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.abs() <= 1e15);
    number.ok_or_else(|| "write a number, such as 1.5".to_owned())
}

fn point(text: &str) -> Result<[f64; 2], String> {
    let (x, y) = text.split_once(',').ok_or("write two numbers, such as 40,560")?;
    Ok([finite(x)?, finite(y)?])
}

fn unit_named(units: Units, name: &str) -> Option<f64> {
    units.iter().find(|(_, names)| names.contains(&name)).map(|(size, _)| *size)
}

fn unit_flag(units: Units, text: &str) -> Result<f64, String> {
    let counted = finite(text).ok().filter(|count| *count >= 1e-15).map(f64::recip);
    unit_named(units, &text.to_lowercase()).or(counted).ok_or_else(|| {
        let names: Vec<&str> = units.iter().map(|(_, names)| names[0]).collect();
        format!("choose from {}, or say how many make 1 {}", names.join(", "), names[0])
    })
}

#[derive(Clone, Copy)]
pub struct Row {
    /// Since the launch.
    pub time: f64,
    pub position: [f64; 2],
    /// The most that the file's decimals can have moved the time.
    pub time_rounding: f64,
    /// The same, for x and y.
    pub rounding: [f64; 2],
}

#[derive(Clone)]
pub struct Trace {
    /// In order of time.
    pub rows: Vec<Row>,
    /// Whether the positions were `f32`s; none if they have too few digits to tell.
    pub is_single_precision: Option<bool>,
    /// The file's units of time and length, in seconds and metres.
    pub unit_sizes: [f64; 2],
    /// The axis that the file lacks, if any: 0 for x. Every row has 0 there.
    pub absent_axis: Option<usize>,
}

impl Reading {
    /// `body` is the name of the body that the trace is held against.
    pub fn read(
        &self,
        path: &Path,
        body: &str,
        notices: &mut Vec<Notice>,
    ) -> Result<Trace, Failure> {
        let is_repeated = |at: usize| self.columns[..at].contains(&self.columns[at]);
        let lacks_time = self.columns.first().is_some_and(|name| name.trim() == table::ABSENT);
        if !matches!(self.columns.len(), 0 | 3)
            || lacks_time
            || (0..self.columns.len()).any(is_repeated)
        {
            return Err(Failure::new(
                "--columns takes three different ones: time, x and y, as in --columns 1,2,3, \
                 or --columns 1,-,2 with no x",
            ));
        }
        let text = read_text(path)?;
        let refuse = |why: String| Failure::new(format!("{}: {why}", path.display()));
        let mut layout = Layout::find(&text, &self.columns).map_err(refuse)?;
        let is_known = |name: &str| body.strip_suffix("[0]").unwrap_or(body) == name;
        if let Some(name) =
            self.body.as_ref().filter(|name| layout.body.is_none() && !is_known(name))
        {
            let name = shorten(name);
            return Err(refuse(format!(
                "it has no `body` column, and the scenario no body \"{name}\""
            )));
        }
        let numbers =
            self.numbers(&text, &mut layout, body, notices).map_err(|(offset, why)| {
                Failure::new(format!("{}:{}: {why}", path.display(), line_at(&text, offset)))
            })?;
        let trace = self.convert(&numbers, &layout).map_err(refuse)?;
        if let Some(axis) = trace.absent_axis.filter(|_| self.columns.is_empty()) {
            let (absent, present) = (QUANTITIES[1 + axis], QUANTITIES[2 - axis]);
            let message = format!("no column is headed {absent}, so only {present} is judged");
            notices.push(Notice::general("one-axis", &message));
        }
        if let early @ 1.. = numbers.rows.len() - trace.rows.len() {
            let message = format!("rows left out as repeats, or as before --launch-time: {early}");
            notices.push(Notice::general("rows-left-out", &message));
        }
        Ok(trace)
    }

    /// On a fault, also says where in the text it is.
    fn numbers(
        &self,
        text: &str,
        layout: &mut Layout,
        body: &str,
        notices: &mut Vec<Notice>,
    ) -> Result<Numbers, (usize, String)> {
        let (delimiter, skipped) = (layout.delimiter, layout.skipped);
        let records = || {
            let all = table::records(text, delimiter).skip(skipped);
            all.filter(|record| !is_comment(&record.cells[0]))
        };
        let owner = layout.body.map(|column| self.owner(records(), column, body, notices));
        let wanted = owner.transpose()?;
        let mut numbers = Numbers::default();
        let (mut incomplete, mut words) = (Vec::new(), None);
        for record in records() {
            let cell = |column: usize| record.cells.get(column).map_or("", String::as_str);
            let cells = layout.columns.map(|column| column.map_or("0", cell));
            let unit = |at: usize| cells[at].trim_matches(['(', ')', '[', ']']).to_lowercase();
            if numbers.rows.is_empty() && unit_named(TIMES, &unit(0)).is_some() {
                layout.units = [0, 1, 2].map(|at| layout.columns[at].map(|_| unit(at)));
            } else if layout.body.map(cell) != wanted.as_deref() {
                // Another body's row.
            } else if cells[0].starts_with(char::is_alphabetic) && !is_blank(cells[0]) {
                words.get_or_insert((record.offset, shorten(cells[0])));
                incomplete.push(record.offset);
            } else if record.cells.iter().skip(layout.width).any(|cell| !cell.is_empty()) {
                let why = "this row has more cells than the header; with decimal commas, save the \
                           file with semicolons";
                return Err((record.offset, why.to_owned()));
            } else if !numbers.push(cells).map_err(|why| (record.offset, why))? {
                incomplete.push(record.offset);
            } else if let Some((offset, word)) = words {
                // Words under the table are a footer. Inside it, they may start a second run.
                return Err((offset, format!("time is `{word}`, which is not a number")));
            }
        }
        if let Some(&first) = incomplete.first() {
            let (count, line) = (incomplete.len(), line_at(text, first));
            let message = format!(
                "rows left out for want of a time, x or y: {count}, the first on line {line}"
            );
            notices.push(Notice::general("rows-left-out", &message));
        }
        Ok(numbers)
    }

    /// Whose rows to take, by the name in their `column`.
    fn owner(
        &self,
        records: impl Iterator<Item = Record>,
        column: usize,
        body: &str,
        notices: &mut Vec<Notice>,
    ) -> Result<String, (usize, String)> {
        // A swarm's name stands for its first member.
        let wanted = self
            .body
            .as_deref()
            .filter(|name| body.strip_suffix("[0]") != Some(name))
            .unwrap_or(body);
        let (mut others, mut last) = (Vec::<String>::new(), String::new());
        for name in records.filter_map(|record| record.cells.into_iter().nth(column)) {
            if name == wanted.trim() {
                return Ok(name);
            } else if others.len() < 5 && !name.is_empty() && !others.contains(&name) {
                others.push(name.clone());
            }
            last = if name.is_empty() { last } else { name };
        }
        if others.len() <= 1 && self.body.is_none() {
            return Ok(others.pop().unwrap_or_default());
        }
        // Of the shots that the lab has kept, the last is the one that its saved scenario fires.
        let is_kept_shot =
            |name: &String| name.strip_prefix("shot ").is_some_and(|it| it.parse::<u64>().is_ok());
        if self.body.is_none() && others.iter().chain([&last]).all(is_kept_shot) {
            let message = format!("this is of the last shot, \"{last}\"; --body picks another");
            notices.push(Notice::general("last-shot", &message));
            return Ok(last);
        }
        let (wanted, others) = (shorten(wanted), shorten(&others.join(", ")));
        Err((0, format!("no row is of \"{wanted}\"; choose with --body, from {others}")))
    }

    fn convert(&self, numbers: &Numbers, layout: &Layout) -> Result<Trace, String> {
        let size = |at: usize| {
            let (flag, given, units, whole) = match at {
                0 => ("--time-unit", self.time_unit, TIMES, "second"),
                _ => ("--unit", self.unit, LENGTHS, "metre"),
            };
            let Some(name) = layout.units[at].as_deref().filter(|_| given.is_none()) else {
                return Ok(given.unwrap_or(1.0));
            };
            unit_named(units, name).ok_or_else(|| {
                let (quantity, name) = (QUANTITIES[at], shorten(name));
                format!("{quantity} is in `{name}`; say how many make a {whole}, as in {flag} 50")
            })
        };
        let mut sizes = [size(0)?, size(1)?, size(2)?];
        let absent_axis = layout.columns[1..].iter().position(Option::is_none);
        let length_unit = sizes[if absent_axis == Some(0) { 2 } else { 1 }];
        if let Some(axis) = absent_axis {
            sizes[1 + axis] = 0.0;
        }
        let ([left, bottom], launch) =
            (self.origin.unwrap_or_default(), self.launch_time.unwrap_or(0.0));
        let up = if self.y_down { -1.0 } else { 1.0 };
        let row = |values: &[f64; 3]| {
            let rounding = [0, 1, 2].map(|at| numbers.digits[at].rounding(values[at]) * sizes[at]);
            Row {
                time: (values[0] - launch) * sizes[0],
                position: [(values[1] - left) * sizes[1], (values[2] - bottom) * sizes[2] * up],
                time_rounding: rounding[0],
                rounding: [rounding[1], rounding[2]],
            }
        };
        let mut rows: Vec<Row> =
            numbers.rows.iter().map(row).filter(|row| row.time >= 0.0).collect();
        rows.sort_by(|a, b| a.time.total_cmp(&b.time));
        rows.dedup_by(|a, b| (a.time, a.position) == (b.time, b.position));
        if rows.len() < 2 {
            return Err(format!(
                "a trace needs at least 2 rows from the launch on, and this has {}",
                rows.len()
            ));
        }
        if let Some(pair) = rows.windows(2).find(|pair| pair[0].time == pair[1].time) {
            return Err(format!(
                "there are two positions at {} s; give time more decimals, keep one run \
                 in a file, or tell bodies apart in a `body` column",
                pair[0].time
            ));
        }
        Ok(Trace {
            rows,
            is_single_precision: numbers.is_single_precision(),
            unit_sizes: [sizes[0], length_unit],
            absent_axis,
        })
    }
}

/// A spreadsheet's error, such as `#N/A` or `#VALUE!`, also starts with `#`, but stands for a value.
fn is_comment(cell: &str) -> bool {
    let is_error =
        cell.ends_with(['!', '?']) && !cell.contains(|it: char| it == ' ' || it.is_lowercase());
    cell.starts_with('#') && !is_error && !is_blank(cell)
}

fn line_at(text: &str, offset: usize) -> usize {
    let (before, after) = text.as_bytes().split_at(offset.min(text.len()));
    let is_break = |byte: &&u8| **byte == b'\n';
    1 + before.iter().filter(is_break).count() + after.iter().take_while(is_break).count()
}

/// Only ASCII matters in a trace, so bytes of an old code page in a title do no harm.
fn read_text(path: &Path) -> Result<String, Failure> {
    let mut bytes = Vec::new();
    let mut read = |source: &mut dyn Read| source.take(SIZE_LIMIT + 1).read_to_end(&mut bytes);
    let result = match output::is_standard(path) {
        true => read(&mut std::io::stdin()),
        false => File::open(path).and_then(|mut file| read(&mut file)),
    };
    result.map_err(|error| Failure::io(&format!("read {}", path.display()), &error))?;
    let refuse = |why: &str| Err(format!("{}: {why}", path.display()).into());
    if bytes.len() as u64 > SIZE_LIMIT {
        return refuse("the file is past the limit of 64 MiB; log every 10th tick, say");
    }
    // Invalid bytes are let through, since in a number they are refused later.
    let (text, _) = text_of(&bytes);
    if text.contains('\0') {
        return refuse(
            "this is a workbook, or UTF-16 with no byte order mark; save it as CSV in UTF-8",
        );
    }
    Ok(text)
}
