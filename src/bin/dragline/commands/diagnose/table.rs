//! Finding the time, x and y columns in a table as people save it.

use csv::StringRecord;

use crate::scenario::schema::shorten;

/// What the three columns hold, in the order of every array of three here.
pub const QUANTITIES: [&str; 3] = ["time", "x", "y"];
/// Stands in `--columns` for an axis that the file lacks.
pub const ABSENT: &str = "-";
/// Commas and spaces come late, since they also occur inside cells.
const DELIMITERS: [u8; 5] = [b'\t', b';', b',', b'|', b' '];
/// How many rows of titles and notes may come before the header.
const MOST_PREAMBLE: usize = 200;
/// Video tools and spreadsheets write the header in their user's language.
const NAMES: [&[&str]; 3] = [
    &["t", "time", "seconds", "zeit", "temps", "tiempo", "tempo", "tijd", "tid", "czas"],
    &["x", "posx", "xpos", "positionx", "xposition"],
    &["y", "posy", "ypos", "positiony", "yposition", "height"],
];
/// Words that leave a header's meaning as it is.
const FILLERS: [&str; 6] = ["pos", "position", "coord", "coordinate", "elapsed", "in"];
/// What may follow a name with no brackets, as in `x_cm`. Any other word makes another quantity.
const BARE_UNITS: [&str; 12] =
    ["s", "sec", "seconds", "ms", "m", "cm", "mm", "km", "ft", "px", "metres", "meters"];

/// One row that is not empty.
pub struct Record {
    /// Where it starts in the text, give or take empty lines before it.
    pub offset: usize,
    pub cells: Vec<String>,
}

pub struct Layout {
    pub delimiter: u8,
    /// A trace of one axis has no column for the other.
    pub columns: [Option<usize>; 3],
    /// As the header gives them, in lower case.
    pub units: [Option<String>; 3],
    /// The column that says whose row it is.
    pub body: Option<usize>,
    /// How many cells the header, or else the first row, has.
    pub width: usize,
    /// How many records come before the data.
    pub skipped: usize,
}

pub fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Record> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter);
    // Flexible reading of text in memory has no errors.
    let all = builder.from_reader(text.as_bytes()).into_records().flatten();
    let tidy = move |record: StringRecord| {
        // A comment that holds the header, as NumPy writes it, starts with `#`.
        let cells = record.iter().map(|cell| cell.trim().trim_matches(['"', '\'']).trim());
        let cells = cells.filter(|cell| delimiter != b' ' || !matches!(*cell, "" | "#"));
        let offset = record.position().map_or(0, |position| position.byte() as usize);
        let is_comment = delimiter == b' ' && record.get(0) == Some("#");
        let mut cells: Vec<String> = cells.map(Into::into).collect();
        if let Some(first) = cells.first_mut().filter(|_| is_comment) {
            first.insert(0, '#');
        }
        Record { offset, cells }
    };
    all.map(tidy).filter(|record| record.cells.iter().any(|cell| !cell.is_empty()))
}

/// A number with either decimal mark, spelled as Rust reads it.
pub fn plain_number(cell: &str) -> String {
    cell.replace(',', ".").replace(['−', '–'], "-")
}

fn is_number(cell: &str) -> bool {
    plain_number(cell).parse::<f64>().is_ok_and(f64::is_finite)
}

/// Which quantity a header names, if any, and its unit: `Time (s)`, `x_cm`, `Video: Y [m]`.
fn meaning(header: &str) -> (Option<usize>, Option<String>) {
    let header = header.rsplit(':').next().unwrap_or_default().to_lowercase();
    let (name, unit) = header.split_once(['(', '[', '/']).unwrap_or((&header, ""));
    let mut unit = unit.trim_matches([')', ']', ' ']);
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    let mut words: Vec<&str> =
        words.filter(|word| !word.is_empty() && !FILLERS.contains(word)).collect();
    if let [_, .., last] = words[..]
        && BARE_UNITS.contains(&last)
    {
        unit = last;
        words.pop();
    }
    let named = |names: &&[&str]| matches!(words[..], [word] if names.contains(&word));
    // `x (m/s)` is a speed, and `x(t)` has no unit.
    let quantity = NAMES.iter().position(named).filter(|_| !unit.contains('/'));
    (quantity, Some(unit.to_owned()).filter(|unit| !matches!(unit.as_str(), "" | "t")))
}

impl Layout {
    /// `asked` holds the three names or numbers of `--columns`, or nothing.
    pub fn find(text: &str, asked: &[String]) -> Result<Self, String> {
        let heads = DELIMITERS.map(|delimiter| {
            (delimiter, records(text, delimiter).take(MOST_PREAMBLE).collect::<Vec<_>>())
        });
        let number = |name: &String| match name.trim() {
            ABSENT => Some(None),
            name => name.parse::<usize>().ok()?.checked_sub(1).map(Some),
        };
        let numbered: Option<Vec<Option<usize>>> = asked.iter().map(number).collect();
        // A header with both axes is looked for first, and then one with y or x alone.
        let absent = match asked {
            [] => &[None, Some(1), Some(2)][..],
            _ => &[asked.iter().position(|name| name.trim() == ABSENT)],
        };
        for &absent in absent {
            for (delimiter, head) in &heads {
                let found = match numbered.as_deref() {
                    Some(&[time, x, y]) => Self::numbered(*delimiter, head, [time, x, y]),
                    _ => Self::named(*delimiter, head, asked, absent)?,
                };
                if let Some(layout) = found {
                    return Ok(layout);
                }
            }
        }
        Err(why_not(&heads, asked))
    }

    fn new(delimiter: u8, header: &[String], columns: [Option<usize>; 3], skipped: usize) -> Self {
        Self {
            delimiter,
            columns,
            units: columns.map(|column| meaning(header.get(column?)?).1),
            body: header.iter().position(|cell| cell.eq_ignore_ascii_case("body")),
            width: header.len(),
            skipped,
        }
    }

    fn numbered(delimiter: u8, head: &[Record], columns: [Option<usize>; 3]) -> Option<Self> {
        let first = head.iter().position(|record| {
            columns
                .iter()
                .flatten()
                .all(|&column| record.cells.get(column).is_some_and(|c| is_number(c)))
        })?;
        let width = head[first].cells.len();
        let above = head[..first].last().filter(|above| above.cells.len() >= width);
        Some(Self::new(delimiter, &above.unwrap_or(&head[first]).cells, columns, first))
    }

    /// The header must have every quantity but the `absent` one.
    fn named(
        delimiter: u8,
        head: &[Record],
        asked: &[String],
        absent: Option<usize>,
    ) -> Result<Option<Self>, String> {
        for (index, Record { cells, .. }) in head.iter().enumerate() {
            let found = [0, 1, 2].map(|quantity| columns_for(quantity, cells, asked));
            // A title may mention all three, but no numbers lie under its words.
            let has_numbers = |columns: &Vec<usize>| {
                let below = head[index + 1..].iter();
                let mut cells = below.filter_map(|record| record.cells.get(*columns.first()?));
                !columns.is_empty() && (index + 1 == head.len() || cells.any(|c| is_number(c)))
            };
            if !(0..3).all(|at| absent == Some(at) || has_numbers(&found[at])) {
                continue;
            }
            let columns = [0, 1, 2].map(|at| (absent != Some(at)).then(|| found[at][0]));
            if let Some(quantity) = found.iter().position(|columns| columns.len() > 1) {
                let [time, x, y] =
                    columns.map(|at| at.map_or(ABSENT.into(), |at| (at + 1).to_string()));
                return Err(format!(
                    "columns {} and {} could both be {}; choose by number, as in --columns \
                     {time},{x},{y}",
                    found[quantity][0] + 1,
                    found[quantity][1] + 1,
                    QUANTITIES[quantity]
                ));
            }
            return Ok(Some(Self::new(delimiter, cells, columns, index + 1)));
        }
        Ok(None)
    }
}

fn columns_for(quantity: usize, header: &[String], asked: &[String]) -> Vec<usize> {
    let fits = |cell: &String| match asked.get(quantity).map(|name| name.trim().to_lowercase()) {
        Some(name) => {
            let cell = cell.trim_start_matches(['#', ' ']).to_lowercase();
            cell == name || cell.split(['(', '[']).next().is_some_and(|stem| stem.trim() == name)
        }
        None => meaning(cell).0 == Some(quantity),
    };
    (0..header.len()).filter(|&column| fits(&header[column])).collect()
}

/// What is wrong with a table that has no usable header.
fn why_not(heads: &[(u8, Vec<Record>)], asked: &[String]) -> String {
    let is_data = |record: &Record| record.cells.iter().filter(|cell| is_number(cell)).count() > 1;
    let table = heads.iter().find_map(|(_, head)| Some((head, head.iter().position(is_data)?)));
    let Some((head, first)) = table else {
        return "there are no rows of numbers; a trace needs a header such as t,x,y, and a row \
                for each time"
            .to_owned();
    };
    let fix = "say which columns hold time, x and y, by name or by number, as in --columns 1,2,3, \
               or --columns 1,-,2 with no x";
    let width = head[first].cells.len();
    match head[..first].last().filter(|above| above.cells.len() > 1) {
        None if asked.is_empty() => format!("there is no header; {fix}"),
        Some(header) if asked.iter().all(|name| !is_number(name)) => {
            let missing = (0..3).filter(|&at| columns_for(at, &header.cells, asked).is_empty());
            let missing = missing.filter(|&at| asked.get(at).is_none_or(|name| name != ABSENT));
            let name = |at: usize| asked.get(at).map_or(QUANTITIES[at].into(), |a| shorten(a));
            let missing: Vec<String> = missing.map(name).collect();
            let has = shorten(&header.cells.join(", "));
            match missing.is_empty() {
                true => format!("not all of time, x and y have numbers under `{has}`; {fix}"),
                false => format!("`{has}` has no column for {}; {fix}", missing.join(" or ")),
            }
        }
        _ => format!(
            "no row has numbers in the columns {}; the table has {width}, counted from 1; {fix}",
            shorten(&asked.join(","))
        ),
    }
}
