//! A file's bytes as TOML text, and messages that point into it.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::schema::{Kind, Section, shorten};
use super::table::Value;
use crate::Error;

pub const SIZE_LIMIT: usize = 16 << 20;

/// The text of UTF-8, or of UTF-16 with a byte order mark, with each line ending as `\n`. The flag
/// tells whether invalid bytes were replaced with U+FFFD.
///
/// `encoding_rs` could do this, but its tables would add 120 kB to the gzipped web page.
pub fn text_of(bytes: &[u8]) -> (String, bool) {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let (pairs, rest) = bytes.as_chunks();
        let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
        (String::from_utf16_lossy(&units), !rest.is_empty() || String::from_utf16(&units).is_err())
    };
    let (text, is_damaged) = match bytes {
        [0xFF, 0xFE, ..] => utf16(u16::from_le_bytes),
        [0xFE, 0xFF, ..] => utf16(u16::from_be_bytes),
        _ => (String::from_utf8_lossy(bytes).into_owned(), str::from_utf8(bytes).is_err()),
    };
    (text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"), is_damaged)
}

pub struct Source {
    /// What messages call it.
    pub name: String,
    pub text: String,
}

impl Source {
    /// Reads UTF-8, or UTF-16 with a byte order mark.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        let refuse = |why: &str| Error::File(format!("{name}: {why}"));
        if bytes.len() > SIZE_LIMIT {
            return Err(refuse("the file is past the limit of 16 MiB"));
        }
        let (text, is_damaged) = text_of(bytes);
        if is_damaged {
            let valid = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
            let line = valid.split('\n').count();
            let why = "this is not UTF-8 or UTF-16 text; save the file as UTF-8";
            return Err(Error::File(format!("{name}:{line}: {why}")));
        }
        if text.contains('\0') {
            return Err(refuse(
                "this is not text, or is UTF-16 with no byte order mark; save it as UTF-8",
            ));
        }
        Ok(Self { name: name.to_owned(), text })
    }

    pub fn parse(&self) -> Result<Spanned<DeTable<'_>>, Error> {
        DeTable::parse(&self.text).map_err(|error| self.syntax_error(&error))
    }

    /// A message about the line that holds byte `offset`.
    pub fn failure_at(&self, offset: usize, message: &str) -> Error {
        Error::File(format!("{}:{}: {message}", self.name, self.line_at(offset).0))
    }

    pub fn syntax_error(&self, error: &toml::de::Error) -> Error {
        let offset = error.span().map_or(0, |span| span.start);
        let line = shorten(self.line_at(offset).1.trim());
        let assigned = line.split_once('=').map_or("", |(_, value)| value);
        let value = assigned.split('#').next().unwrap_or_default().trim();
        let message = if error.message().contains("recurs") {
            "nesting is past the limit of 80 levels".to_owned()
        } else if let Some(number) = with_decimal_point(value).filter(|_| !takes_vector(&line)) {
            format!("in `{line}`: numbers take a decimal point; write `{number}`")
        } else if let Some(fixed) = as_toml(value) {
            format!("in `{line}`: write `{fixed}`")
        } else if has_unit(value) {
            format!("in `{line}`: write the number alone, in metres, kilograms, seconds or degrees")
        } else if line.contains(['“', '”', '‘', '’', '−', '–', '\u{a0}']) {
            format!("in `{line}`: use plain quotes, minus signs and spaces, not typographic ones")
        } else {
            format!("in `{line}`: {}", error.message().trim())
        };
        self.failure_at(offset, &message)
    }

    /// The line's number and text.
    fn line_at(&self, offset: usize) -> (usize, &str) {
        let before = &self.text.as_bytes()[..offset.min(self.text.len())];
        let index = before.iter().filter(|&&byte| byte == b'\n').count();
        (index + 1, self.text.split('\n').nth(index).unwrap_or_default())
    }
}

/// TOML's spelling of a number or a vector as other languages have it: `.5`, `5.`, `(1, 2)`, `1, 2`.
fn as_toml(value: &str) -> Option<String> {
    let parts = value.trim_matches(['(', ')', '[', ']', '{', '}', ';']).split(',');
    let numbers =
        parts.map(|part| part.trim().parse().ok().filter(|number: &f64| number.is_finite()));
    let fixed = match numbers.collect::<Option<Vec<f64>>>()?[..] {
        [number] if !value.starts_with('[') => Value::Number(number),
        [x, y] => Value::Vector([x, y]),
        _ => return None,
    };
    // A value that is good TOML already was not the fault.
    DeValue::parse(value).is_err().then(|| fixed.to_string())
}

/// Whether the line's key takes two numbers, so that a comma is likelier to part them.
fn takes_vector(line: &str) -> bool {
    let key = line.split('=').next().unwrap_or_default().trim();
    Section::ALL
        .iter()
        .filter_map(|section| section.field(key))
        .any(|(_, kind)| kind == Kind::Vector)
}

/// Whether it is a number followed by a unit, such as `1kg` or `45°`.
fn has_unit(value: &str) -> bool {
    let is_unit = |letter: char| letter.is_alphabetic() || " /°²³%".contains(letter);
    let number = value.trim_end_matches(is_unit);
    number != value && number.parse::<f64>().is_ok()
}

/// `0.02` for `0,02` or `,02`.
pub fn with_decimal_point(text: &str) -> Option<String> {
    as_number(&text.replacen(',', ".", 1)).filter(|_| text.contains(',') && !text.ends_with(','))
}

/// A finite number, respelt if TOML would refuse it: `0.5` for `.5`, and `7` for `007`.
pub fn as_number(text: &str) -> Option<String> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite())?;
    Some(if DeValue::parse(text).is_ok() {
        text.to_owned()
    } else {
        Value::Number(number).to_string()
    })
}
