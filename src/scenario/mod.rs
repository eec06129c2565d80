//! Scenarios: TOML to validated values, changes to them, and back to TOML.
//!
//! Only what the crate's root exports and documents is part of the API. The rest is public so that
//! the `dragline` binary can reach it, and may change in any release.

pub mod builtin;
mod cannon;
pub mod display;
mod edit;
pub mod file;
mod game;
pub mod input;
mod mount;
mod order;
mod pointing;
mod read;
mod replay;
pub mod schema;
pub mod setup;
pub mod source;
pub mod table;
pub mod value;

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

pub use read::check_format;
pub use replay::{Cue, Replay};

use crate::{BodyId, Error, Touched};
use input::Input;
use order::BODIES;
use schema::{Field, Kind, Section, shorten, suggest};
use setup::{BODY_LIMIT, Crate, Projectile, Setup};
use source::Source;
use table::{Checked, Fault, Setting, Table, Value, fault, quoted};

/// The newest scenario format that this version reads, and the one that it writes.
pub const FORMAT: u32 = 1;

/// A scenario file, read and checked: what the lab tuned or recorded, for a game to fly.
///
/// ```
/// use dragline::{Scenario, Simulation};
///
/// let text = "[[ship]]\nthrust = 30\n[[input]]\nat = 0.5\nkeys = ['up']";
/// let scenario = Scenario::read("climb.toml", text.as_bytes())?;
/// let mut game = Simulation::new(scenario.world());
/// let scout =
///     game.add_ship(scenario.body("scout")?, scenario.start("scout")?, scenario.ship("scout")?)?;
/// for cue in scenario.replay() {
///     game.set_intent(scout, cue.intent("scout")?)?;
///     game.step()?;
/// }
/// assert!(game.body(scout)?.state().position()[1] > 10.0);
/// # Ok::<(), dragline::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    #[doc(hidden)]
    pub description: String,
    /// In order of time.
    #[doc(hidden)]
    pub inputs: Arc<[Input]>,
    /// Always what the tables build to.
    #[doc(hidden)]
    pub setup: Setup,
    /// In the order of their sections, starting with one each of world, view and target.
    tables: Vec<Table>,
    table_by_name: Arc<HashMap<String, usize>>,
}

/// A key of one table, or one axis of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub section: Section,
    /// Among the tables of its section.
    pub index: usize,
    pub field: Field,
    axis: Option<usize>,
}

impl Place {
    pub fn put(&self, table: &mut Table, value: Value) {
        let key = self.field.0;
        let value = match (self.axis, value) {
            (Some(axis), Value::Number(number)) => {
                let mut vector = table.vector(key).unwrap_or(match key {
                    "gravity" => crate::World::default().gravity(),
                    "size" => Crate::DEFAULT_SIZE,
                    "velocity" => Projectile::velocity_of(table),
                    _ => [0.0; 2],
                });
                vector[axis] = number;
                Value::Vector(vector)
            }
            (_, value) => value,
        };
        table.put(key, value);
    }
}

impl Scenario {
    /// Reads a file's contents. Messages call the file `name`.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Self, Error> {
        read::scenario(&Source::decode(name, bytes)?)
    }
}

#[doc(hidden)]
impl Scenario {
    /// On a fault, also says which table has it.
    fn from_tables(tables: Vec<Table>) -> Result<Self, (usize, Fault)> {
        let named = tables.iter().enumerate().filter(|(_, table)| table.section.repeats());
        let mut scenario = Self {
            description: String::new(),
            inputs: Arc::default(),
            setup: Setup::default(),
            table_by_name: Arc::new(
                named.map(|(index, table)| (table.name().to_owned(), index)).collect(),
            ),
            tables,
        };
        scenario.build(0..scenario.tables.len())?;
        let last = scenario.first_of(Section::Engine).saturating_sub(1);
        scenario.check_body_count().map_err(|fault| (last, fault))?;
        scenario.check_target()?;
        Ok(scenario)
    }

    fn build(&mut self, tables: impl IntoIterator<Item = usize>) -> Result<(), (usize, Fault)> {
        tables.into_iter().try_for_each(|position| {
            let index = position - self.first_of(self.tables[position].section);
            self.setup.build(&self.tables[position], index).map_err(|fault| (position, fault))
        })?;
        self.mount_parts()
    }

    fn check_body_count(&self) -> Checked<()> {
        match self.setup.body_count() {
            ..=BODY_LIMIT => Ok(()),
            count => fault("count", format!("{count} bodies are past the limit of 1,000,000")),
        }
    }

    fn check_target(&self) -> Result<(), (usize, Fault)> {
        let aiming = self.setup.projectiles.iter().position(|projectile| projectile.aim.is_some());
        let Some(index) = aiming.filter(|_| self.tables_in(Section::Target)[0].entries.is_empty())
        else {
            return Ok(());
        };
        fault("aim", "`aim` needs a [target] with a `position`")
            .map_err(|fault| (self.first_of(Section::Projectile) + index, fault))
    }

    fn first_of(&self, section: Section) -> usize {
        self.tables.partition_point(|table| table.section < section)
    }

    pub fn tables_in(&self, section: Section) -> &[Table] {
        &self.tables
            [self.first_of(section)..self.tables.partition_point(|table| table.section <= section)]
    }

    /// The name of a wall or a planet that was hit; `of_body` names a body.
    pub fn name_of(&self, thing: Touched, of_body: impl FnOnce(BodyId, usize) -> String) -> String {
        let (section, index) = match thing {
            Touched::Wall(index) => {
                let after = self.setup.wall_starts.partition_point(|&start| start <= index);
                (Section::Wall, after.wrapping_sub(1))
            }
            Touched::Attractor(index) => (Section::Attractor, index),
            Touched::Body(id, member) => return shorten(&of_body(id, member)),
        };
        shorten(self.tables_in(section).get(index).map_or(section.name(), Table::name))
    }

    fn index_in(&self, section: Section, name: &str) -> Option<usize> {
        let position = *self.table_by_name.get(name)?;
        (self.tables[position].section == section).then(|| position - self.first_of(section))
    }

    /// Finds `NAME.KEY`, `NAME.KEY.x` or `NAME.KEY.y`. A bare `KEY` is the world's.
    pub fn resolve(&self, path: &str) -> Result<Place, String> {
        let (whole, axis) = match path.rsplit_once('.') {
            Some((whole, "x")) => (whole, Some(0)),
            Some((whole, "y")) => (whole, Some(1)),
            _ => (path, None),
        };
        let (owner, key) = whole.rsplit_once('.').unwrap_or(("world", whole));
        // A body may be called "world" too. The key then tells the two apart.
        let single =
            (0..self.first_of(Section::Projectile)).find(|&at| self.tables[at].name() == owner);
        let owners = [self.table_by_name.get(owner).copied(), single];
        let mut owners =
            owners.into_iter().flatten().map(|position| (position, self.tables[position].section));
        let Some((_, first)) = owners.clone().next() else {
            let names: Vec<&str> = self.tables.iter().map(Table::name).collect();
            let fix = suggest(owner, &names);
            return Err(format!("nothing is named \"{}\"; {fix}", shorten(owner)));
        };
        let found =
            owners.find_map(|(position, section)| Some((position, section, section.field(key)?)));
        let (position, section, (key, kind)) = found.ok_or_else(|| {
            let has_key =
                |table: &&Table| !whole.contains('.') && table.section.field(key).is_some();
            match self.tables[self.first_of(Section::Projectile)..].iter().find(has_key) {
                Some(table) => {
                    format!("say whose `{key}` it is, as in `{}.{key}`", shorten(table.name()))
                }
                None => first.unknown_key(key),
            }
        })?;
        let kind = match (axis, kind) {
            _ if key == "name" => return Err("a `name` can be changed only in the file".to_owned()),
            _ if key == "on" => {
                return Err(format!("a {}'s body can be changed only in the file", section.name()));
            }
            (Some(_), Kind::Vector) => Kind::Number,
            (Some(_), _) => return Err(format!("`{key}` is not a vector, so it has no x or y")),
            (None, kind) => kind,
        };
        Ok(Place { section, index: position - self.first_of(section), field: (key, kind), axis })
    }

    /// Makes all the changes, and says where; or makes none, and says why.
    pub fn set(&mut self, settings: &[Setting]) -> Result<Vec<Place>, String> {
        let places: Vec<Place> =
            settings.iter().map(|s| self.resolve(&s.path)).collect::<Result<_, _>>()?;
        let positions: Vec<usize> =
            places.iter().map(|place| self.first_of(place.section) + place.index).collect();
        for (place, setting) in places.iter().zip(settings) {
            value::check_numbers(place.field, &setting.value)?;
        }
        let old: Vec<Table> =
            positions.iter().map(|&position| self.tables[position].clone()).collect();
        for ((place, &position), setting) in places.iter().zip(&positions).zip(settings) {
            place.put(&mut self.tables[position], setting.value.clone());
        }
        let has = |key: &str| places.iter().any(|place| place.field.0 == key);
        let affected = if has("ground") || has("air_density") {
            (0..self.tables.len()).collect()
        } else {
            positions.clone()
        };
        let built = self
            .build(affected.clone())
            .and_then(|()| if has("aim") { self.check_target() } else { Ok(()) });
        let built = built.map_err(|(_, fault)| fault);
        let Err(fault) =
            built.and_then(|()| if has("count") { self.check_body_count() } else { Ok(()) })
        else {
            return Ok(places);
        };
        for (position, table) in positions.into_iter().zip(old) {
            self.tables[position] = table;
        }
        self.build(affected).map_err(|(_, fault)| fault.message)?;
        Err(fault.message)
    }

    /// Makes the inputs' changes on a copy, so that none can fail in flight. On a fault, also
    /// says which input has it.
    pub fn rehearse(&self) -> Result<(), (usize, Fault)> {
        let mut copy = None;
        for (index, input) in
            self.inputs.iter().enumerate().filter(|(_, input)| !input.set.is_empty())
        {
            let refuse = |message: String| (index, Fault { key: "set", message });
            let places =
                copy.get_or_insert_with(|| self.clone()).set(&input.set).map_err(refuse)?;
            if let Some(Place { field: (key, _), .. }) =
                places.iter().find(|it| it.section.is_start_only(it.field.0))
            {
                return Err(refuse(format!(
                    "`{key}` describes the start, so an input cannot set it"
                )));
            }
        }
        Ok(())
    }
}

/// The scenario as a file, which reads back equal.
impl fmt::Display for Scenario {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "format = {FORMAT}")?;
        if !self.description.is_empty() {
            writeln!(formatter, "description = {}", quoted(&self.description))?;
        }
        for table in self.tables.iter().filter(|table| !table.entries.is_empty()) {
            write!(formatter, "\n{table}")?;
        }
        self.inputs.iter().try_for_each(|input| write!(formatter, "\n{}", input.to_table(self)))
    }
}
