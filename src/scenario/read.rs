//! TOML to a validated scenario, with the file, line and key of anything wrong.

use std::collections::{HashMap, HashSet};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::input::Input;
use super::schema::{Kind, Section, shorten, suggest};
use super::source::Source;
use super::table::{Fault, Setting, Table, Value};
use super::{FORMAT, Scenario, value};
use crate::Error;

/// A table of the file, before its keys are read.
type Raw<'a> = (&'a DeTable<'a>, usize);

pub fn scenario(source: &Source) -> Result<Scenario, Error> {
    let document = source.parse()?;
    let document = document.get_ref();
    check_format(source, document, FORMAT)?;
    check_top_level(source, document)?;

    let (mut tables, mut origins) = (Vec::new(), Vec::new());
    for section in Section::ALL.iter().copied().filter(|&section| section != Section::Input) {
        let raws = raw_tables(source, document, section)?;
        if raws.is_empty() && !section.repeats() {
            tables.push(Table::new(section));
            origins.push(None);
        }
        for raw in raws {
            tables.push(table(source, section, raw, None)?);
            origins.push(Some(raw));
        }
    }
    let locate = |(index, fault): (usize, Fault)| failure(source, origins[index], &fault);
    name_the_rest(&mut tables).map_err(locate)?;
    let mut scenario = Scenario::from_tables(tables).map_err(locate)?;

    if let Some(given) = document.get("description") {
        let text = given.get_ref().as_str().map(str::to_owned);
        let refusal =
            || source.failure_at(given.span().start, "`description` must be text in quotes");
        scenario.description = text.ok_or_else(refusal)?;
    }
    let mut inputs = Vec::new();
    for raw in raw_tables(source, document, Section::Input)? {
        let table = table(source, Section::Input, raw, Some(&scenario))?;
        let input = Input::from_table(&table, &scenario)
            .map_err(|fault| failure(source, Some(raw), &fault))?;
        inputs.push((input, raw));
    }
    inputs.sort_by(|a, b| a.0.at.total_cmp(&b.0.at));
    scenario.inputs = inputs.iter().map(|(input, _)| input.clone()).collect();
    scenario.rehearse().map_err(|(index, fault)| failure(source, Some(inputs[index].1), &fault))?;
    Ok(scenario)
}

/// Comes before all else, since a newer file may hold keys that this version has never seen.
pub fn check_format(source: &Source, document: &DeTable, newest: u32) -> Result<(), Error> {
    let Some(given) = document.get("format") else { return Ok(()) };
    let message = match value::number_in(given.get_ref()).filter(|n| n.fract() == 0.0 && *n >= 1.0)
    {
        Some(format) if format <= f64::from(newest) => return Ok(()),
        Some(format) => {
            format!(
                "format {format} is newer than this Dragline, which reads up to {newest}; upgrade Dragline"
            )
        }
        None => format!("`format` must be a whole number with no quotes, such as {newest}"),
    };
    Err(source.failure_at(given.span().start, &message))
}

fn check_top_level(source: &Source, document: &DeTable) -> Result<(), Error> {
    let names = [&["format", "description"], Section::NAMES].concat();
    let Some(key) = document.keys().find(|key| !names.contains(&key.get_ref().as_ref())) else {
        return Ok(());
    };
    let fix =
        match Section::ALL.iter().copied().find(|section| section.field(key.get_ref()).is_some()) {
            Some(home) => format!("it belongs under {}", home.header()),
            None => suggest(key.get_ref(), &names),
        };
    Err(source
        .failure_at(key.span().start, &format!("unknown key `{}`; {fix}", shorten(key.get_ref()))))
}

fn raw_tables<'a>(
    source: &Source,
    document: &'a DeTable<'a>,
    section: Section,
) -> Result<Vec<Raw<'a>>, Error> {
    let Some(given) = document.get(section.name()) else { return Ok(Vec::new()) };
    let raw =
        |item: &'a Spanned<DeValue<'a>>| Some((item.get_ref().as_table()?, item.span().start));
    let found = if section.repeats() {
        given.get_ref().as_array().and_then(|items| items.iter().map(raw).collect())
    } else {
        raw(given).map(|only| vec![only])
    };
    let message = || format!("write `{}` as a table headed {}", section.name(), section.header());
    found.ok_or_else(|| source.failure_at(given.span().start, &message()))
}

fn table(
    source: &Source,
    section: Section,
    raw: Raw,
    scenario: Option<&Scenario>,
) -> Result<Table, Error> {
    let mut table = Table::new(section);
    for (key, given) in raw.0 {
        let read = || {
            let field =
                section.field(key.get_ref()).ok_or_else(|| section.unknown_key(key.get_ref()))?;
            let value = match (field.1, given.get_ref(), scenario) {
                (Kind::Settings, DeValue::Table(pairs), Some(scenario)) => {
                    Value::Settings(settings(scenario, "", pairs)?)
                }
                _ => value::from_toml(field, given.get_ref())?,
            };
            Ok((field.0, value))
        };
        let entry = read().map_err(|why: String| source.failure_at(key.span().start, &why))?;
        table.entries.push(entry);
    }
    table.check_rivals().map_err(|fault| failure(source, Some(raw), &fault))?;
    Ok(table)
}

/// `ball.drag = 1` without quotes is a nested table in TOML, and means the same.
fn settings(scenario: &Scenario, prefix: &str, pairs: &DeTable) -> Result<Vec<Setting>, String> {
    let mut found = Vec::new();
    for (key, given) in pairs {
        let path = format!("{prefix}{}", key.get_ref());
        if let DeValue::Table(inner) = given.get_ref() {
            found.extend(settings(scenario, &format!("{path}."), inner)?);
        } else {
            let value = value::from_toml(scenario.resolve(&path)?.field, given.get_ref())?;
            found.push(Setting { path, value });
        }
    }
    let mut seen = HashSet::new();
    match found.iter().find(|setting| !seen.insert(&setting.path)) {
        Some(twice) => Err(format!("`{}` is set twice", shorten(&twice.path))),
        None => Ok(found),
    }
}

fn failure(source: &Source, raw: Option<Raw>, fault: &Fault) -> Error {
    let offset =
        raw.map(|(table, start)| table.get(fault.key).map_or(start, |given| given.span().start));
    source.failure_at(offset.unwrap_or(0), &fault.message)
}

/// Refuses names that clash, and gives `ball`, `ball-2` and so on to the tables that have none.
fn name_the_rest(tables: &mut [Table]) -> Result<(), (usize, Fault)> {
    let mut taken = HashSet::new();
    let refuse = |index: usize, message: String| Err((index, Fault { key: "name", message }));
    let given = || {
        tables.iter().enumerate().filter_map(|(index, table)| Some((index, table.text("name")?)))
    };
    for (index, name) in given() {
        if name.trim().is_empty() {
            return refuse(index, "`name` is empty; give one, or leave the key out".to_owned());
        } else if !taken.insert(name.to_owned()) {
            let name = shorten(name);
            return refuse(index, format!("duplicate name \"{name}\": give each its own `name`"));
        }
    }
    // Reports call later shots `name#2`, and a swarm's members `name[0]`.
    for (index, name) in given() {
        let stem =
            name.trim_end_matches(|letter: char| letter.is_ascii_digit() || "#[]".contains(letter));
        if name[stem.len()..].starts_with(['#', '[']) && taken.contains(stem) {
            let [name, stem] = [name, stem].map(shorten);
            return refuse(index, format!("the name \"{name}\" is kept for shots of \"{stem}\""));
        }
    }
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for table in
        tables.iter_mut().filter(|table| table.section.repeats() && table.get("name").is_none())
    {
        let stem = table.section.default_name();
        let name = loop {
            let count = *counts.entry(stem).and_modify(|count| *count += 1).or_insert(1);
            let name = if count == 1 { stem.to_owned() } else { format!("{stem}-{count}") };
            if !taken.contains(&name) {
                break name;
            }
        };
        table.entries.insert(0, ("name", Value::Text(name)));
    }
    Ok(())
}
