//! TOML values and command-line text, as values of the kind that a key takes.

use toml::de::DeValue;

use super::schema::{Field, KEY_NAMES, Kind, shorten};
use super::source::{as_number, with_decimal_point};
use super::table::Value;
use crate::choice::position_of;

/// Any kind but [`Kind::Settings`], whose values depend on the rest of the scenario.
pub fn from_toml((key, kind): Field, given: &DeValue) -> Result<Value, String> {
    let wrong = |expected: &str| {
        let found = match given {
            DeValue::String(text) => format!("the text \"{}\"", shorten(text)),
            DeValue::Array(items) => format!("a list of {}", items.len()),
            DeValue::Integer(_) | DeValue::Float(_) => "a number".to_owned(),
            other => format!("a {}", other.type_str()),
        };
        format!("`{key}` must be {expected}, not {found}{}", hint(kind, given))
    };
    match (kind, given) {
        (Kind::Number | Kind::Whole, _) => {
            checked_number((key, kind), number_in(given).ok_or_else(|| wrong("a number"))?)
        }
        (Kind::Vector, DeValue::Array(items)) if items.len() == 2 => {
            let part = |index: usize| match number_in(items[index].get_ref()) {
                Some(number) => within_limit(key, number),
                None => Err(format!(
                    "`{key}` must hold two numbers, without quotes, such as [0, -9.81]"
                )),
            };
            Ok(Value::Vector([part(0)?, part(1)?]))
        }
        (Kind::Vector, _) => Err(wrong("two numbers, such as [0, -9.81]")),
        (Kind::Points, DeValue::Array(items)) => {
            let points =
                items.iter().enumerate().map(|(index, item)| point(key, index, item.get_ref()));
            Ok(Value::Points(points.collect::<Result<_, _>>()?))
        }
        (Kind::Points, _) => Err(wrong("a list of points, such as [[0, 0], [12, 3]]")),
        (Kind::Flag, DeValue::Boolean(flag)) => Ok(Value::Flag(*flag)),
        (Kind::Flag, _) => Err(wrong("true or false")),
        (Kind::Text | Kind::Direction, DeValue::String(text)) => Ok(Value::Text(text.to_string())),
        (Kind::Direction, _) => {
            let degrees =
                number_in(given).ok_or_else(|| wrong("a heading, or a name in quotes"))?;
            checked_number((key, kind), degrees)
        }
        (Kind::Text, _) => Err(wrong("text in quotes")),
        (Kind::Choice(names), DeValue::String(text)) => {
            Ok(Value::Text(choice(key, text, names)?.into()))
        }
        (Kind::Choice(names), _) => Err(wrong(&format!("one of {}", names.join(", ")))),
        (Kind::Keys, DeValue::Array(items)) => {
            let names = items.iter().map(|item| {
                choice(key, item.get_ref().as_str().unwrap_or(item.get_ref().type_str()), KEY_NAMES)
            });
            Ok(Value::Keys(names.collect::<Result<_, _>>()?))
        }
        (Kind::Keys, _) => Err(wrong("a list, such as [\"up\", \"left\"]")),
        (Kind::Settings, _) => Err(wrong("a table, such as { \"ball.drag\" = 0.08 }")),
    }
}

/// The item at `index` in a list of points.
fn point(key: &str, index: usize, given: &DeValue) -> Result<[f64; 2], String> {
    let parts = given.as_array().map(|parts| parts.iter().map(|part| number_in(part.get_ref())));
    match parts.map(Vec::from_iter).as_deref() {
        Some(&[Some(x), Some(y)]) => Ok([within_limit(key, x)?, within_limit(key, y)?]),
        _ => Err(format!(
            "point {} of `{key}` must be two numbers in brackets, as in [[0, 0], [12, 3]]{}",
            index + 1,
            hint(Kind::Vector, given)
        )),
    }
}

/// What follows `=` in `--set`: TOML, but text needs no quotes and a vector no brackets.
pub fn from_text(field: Field, text: &str) -> Result<Value, String> {
    let text = text.trim();
    let is_bare_vector = field.1 == Kind::Vector && !text.starts_with('[');
    let toml = if is_bare_vector { format!("[{text}]") } else { text.to_owned() };
    match (field.1, text.parse::<f64>(), DeValue::parse(&toml)) {
        (Kind::Number | Kind::Whole, Ok(number), _) => checked_number(field, number),
        (_, _, Ok(value)) => from_toml(field, value.get_ref()),
        _ => from_toml(field, &DeValue::String(text.into())),
    }
}

pub fn checked_number((key, kind): Field, number: f64) -> Result<Value, String> {
    if kind == Kind::Whole && number.is_finite() && number.fract() != 0.0 {
        return Err(format!("`{key}` must be a whole number, not {number}"));
    }
    within_limit(key, number).map(Value::Number)
}

/// For values that did not come through a file or a flag, such as the window's.
pub fn check_numbers(field: Field, value: &Value) -> Result<(), String> {
    match value {
        Value::Number(number) => checked_number(field, *number).map(|_| ()),
        Value::Vector(parts) => {
            parts.iter().try_for_each(|part| within_limit(field.0, *part).map(|_| ()))
        }
        Value::Points(points) => {
            points.iter().try_for_each(|&point| check_numbers(field, &Value::Vector(point)))
        }
        _ => Ok(()),
    }
}

fn within_limit(key: &str, number: f64) -> Result<f64, String> {
    if !number.is_finite() {
        Err(format!("`{key}` must be a finite number, not {number}"))
    } else if number.abs() > 1e12 {
        let limit = match key {
            "tick_rate" => "100,000 Hz",
            "count" => "1,000,000 bodies",
            "duration" => "100,000,000 ticks",
            _ => "±1e12",
        };
        Err(format!("`{key}` = {number:e} is past the limit of {limit}"))
    } else {
        Ok(number)
    }
}

pub fn number_in(value: &DeValue) -> Option<f64> {
    match value {
        DeValue::Integer(whole) if whole.radix() == 10 => whole.as_str().parse().ok(),
        DeValue::Integer(whole) => {
            i128::from_str_radix(whole.as_str(), whole.radix()).ok().map(|n| n as f64)
        }
        DeValue::Float(float) => float.as_str().parse().ok(),
        _ => None,
    }
}

fn choice(key: &str, given: &str, names: &'static [&'static str]) -> Result<&'static str, String> {
    position_of(given, names).map(|index| names[index]).ok_or_else(|| {
        format!("`{key}` cannot be \"{}\"; choose from {}", shorten(given), names.join(", "))
    })
}

fn hint(kind: Kind, given: &DeValue) -> String {
    match (kind, given) {
        (Kind::Number | Kind::Whole, DeValue::String(text)) => {
            let fixed = as_number(text.trim()).or_else(|| with_decimal_point(text.trim()));
            fixed
                .map(|number| format!("; write `{}`, with no quotes", shorten(&number)))
                .unwrap_or_default()
        }
        (Kind::Vector, DeValue::Array(items)) if items.len() > 2 => {
            "; decimals take a point, not a comma".to_owned()
        }
        _ => String::new(),
    }
}
