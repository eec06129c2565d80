//! One table of a scenario: the keys that were given, with values of the right kind.

use std::fmt;

use super::schema::Section;
use crate::math;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(f64),
    Vector([f64; 2]),
    Points(Vec<[f64; 2]>),
    Flag(bool),
    Text(String),
    Keys(Vec<&'static str>),
    Settings(Vec<Setting>),
}

/// A new value for the key at a path such as `ball.drag` or `world.wind.x`.
#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub path: String,
    pub value: Value,
}

impl Setting {
    pub fn new(owner: &str, key: &str, value: Value) -> Self {
        Self { path: format!("{owner}.{key}"), value }
    }
}

/// As TOML, on one line, reading back to the same bits.
impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => {
                let exact = format!("{number:?}");
                // TOML's whole numbers have no negative zero.
                let is_plain = exact != "-0.0";
                formatter.write_str(exact.strip_suffix(".0").filter(|_| is_plain).unwrap_or(&exact))
            }
            Self::Vector([x, y]) => {
                write!(formatter, "[{}, {}]", Self::Number(*x), Self::Number(*y))
            }
            Self::Points(points) => {
                let points = points.iter().map(|&point| Self::Vector(point).to_string());
                write!(formatter, "[{}]", points.collect::<Vec<_>>().join(", "))
            }
            Self::Flag(flag) => write!(formatter, "{flag}"),
            Self::Text(text) => formatter.write_str(&quoted(text)),
            Self::Keys(keys) => write!(formatter, "{keys:?}"),
            Self::Settings(settings) => {
                let pair =
                    |setting: &Setting| format!("{} = {}", quoted(&setting.path), setting.value);
                let pairs: Vec<_> = settings.iter().map(pair).collect();
                write!(formatter, "{{ {} }}", pairs.join(", "))
            }
        }
    }
}

/// A one-line TOML string, which also serves as a key.
pub fn quoted(text: &str) -> String {
    use toml_writer::ToTomlValue;
    toml_writer::TomlStringBuilder::new(text).as_basic().to_toml_value()
}

/// What is wrong with a table, and the key to blame.
#[derive(Clone, Debug)]
pub struct Fault {
    pub key: &'static str,
    pub message: String,
}

pub type Checked<T> = Result<T, Fault>;

pub fn fault<T>(key: &'static str, message: impl Into<String>) -> Checked<T> {
    Err(Fault { key, message: message.into() })
}

/// What was `found` for a key that a table must have. `why` says so if it has not.
pub fn needed<T>(found: Option<T>, key: &'static str, why: &str) -> Checked<T> {
    found.map_or_else(|| fault(key, why), Ok)
}

#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    pub section: Section,
    pub entries: Vec<(&'static str, Value)>,
}

impl Table {
    pub fn new(section: Section) -> Self {
        Self { section, entries: Vec::new() }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entries.iter().find(|(name, _)| *name == key).map(|(_, value)| value)
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        if let Value::Number(number) = self.get(key)? { Some(*number) } else { None }
    }

    pub fn vector(&self, key: &str) -> Option<[f64; 2]> {
        if let Value::Vector(vector) = self.get(key)? { Some(*vector) } else { None }
    }

    pub fn points(&self, key: &str) -> Option<&[[f64; 2]]> {
        if let Value::Points(points) = self.get(key)? { Some(points) } else { None }
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        if let Value::Flag(flag) = self.get(key)? { Some(*flag) } else { None }
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        if let Value::Text(text) = self.get(key)? { Some(text) } else { None }
    }

    /// A named choice, which was checked against its names when it was read.
    pub fn choice<T: std::str::FromStr>(&self, key: &str) -> Option<T> {
        self.text(key)?.parse().ok()
    }

    pub fn name(&self) -> &str {
        self.text("name").unwrap_or(self.section.default_name())
    }

    /// Sets a key, and takes out those that would say the same thing.
    pub fn put(&mut self, key: &'static str, value: Value) {
        if let Some((_, old)) = self.entries.iter_mut().find(|(name, _)| *name == key) {
            *old = value;
            return;
        }
        // Changing one of speed and direction keeps the other.
        let splits_velocity = matches!(key, "speed" | "angle" | "towards" | "aim");
        if let Some([x, y]) = self.vector("velocity").filter(|_| splits_velocity) {
            self.entries.retain(|(name, _)| *name != "velocity");
            self.entries.push(("speed", Value::Number(math::hypot(x, y))));
            self.entries.push(("angle", Value::Number(math::atan2(y, x).to_degrees())));
            return self.put(key, value);
        }
        for rivals in self.section.rivals().iter().filter(|rivals| rivals.contains(&key)) {
            self.entries.retain(|(name, _)| !rivals.contains(name));
        }
        self.entries.push((key, value));
    }

    /// Passes a number to one of the library's builders, if the table has it.
    pub fn apply<T>(
        &self,
        key: &'static str,
        base: T,
        builder: impl FnOnce(T, f64) -> crate::Result<T>,
    ) -> Checked<T> {
        match self.number(key) {
            Some(number) => self.blame(key, builder(base, number)),
            None => Ok(base),
        }
    }

    /// Puts the library's refusal in the file's terms.
    pub fn blame<T>(&self, key: &'static str, result: crate::Result<T>) -> Checked<T> {
        result.or_else(|error| match (&error, self.get(key)) {
            (crate::Error::OutOfRange { expected, .. }, Some(given)) => {
                fault(key, format!("`{key}` must be {expected}, not {given}"))
            }
            _ => fault(key, format!("`{key}`: {error}")),
        })
    }

    /// A number that may not be negative.
    pub fn amount(&self, key: &'static str) -> Checked<Option<f64>> {
        match self.number(key) {
            Some(number) if number < 0.0 => {
                fault(key, format!("`{key}` must be zero or more, not {number}"))
            }
            found => Ok(found),
        }
    }

    pub fn check_rivals(&self) -> Checked<()> {
        for rivals in self.section.rivals() {
            let mut given =
                self.entries.iter().map(|(key, _)| *key).filter(|key| rivals.contains(key));
            if let (Some(first), Some(second)) = (given.next(), given.next()) {
                let why = format!("`{first}` and `{second}` clash: keep only one of them");
                return fault(second, why);
            }
        }
        Ok(())
    }
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{}", self.section.header())?;
        self.entries.iter().try_for_each(|(key, value)| writeln!(formatter, "{key} = {value}"))
    }
}
