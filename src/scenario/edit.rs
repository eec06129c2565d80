//! Adding, removing and reordering a scenario's tables.
//!
//! Each edit is written out as a file and read back, so it gets every check that a file gets.

use super::schema::Section;
use super::table::{Table, Value};
use super::{FORMAT, Scenario};
use crate::Error;

/// The keys of an `[[input]]` whose value names another body.
const NAMING_KEYS: [&str; 6] = ["follow", "intercept", "circle", "dock", "facing", "attack"];

#[doc(hidden)]
impl Scenario {
    /// With one more table, which is named `stem` and the first number that is free.
    pub fn with_table(&self, mut table: Table, stem: &str) -> Result<Self, Error> {
        let mut names = (1..).map(|number| format!("{stem}-{number}"));
        let name = names.find(|name| !self.table_by_name.contains_key(name)).unwrap_or_default();
        table.entries.insert(0, ("name", Value::Text(name)));
        self.edited(|tables| tables.push(table))
    }

    /// Without the named tables, the parts that are on them, and whatever the inputs say of those.
    pub fn without(&self, names: &[&str]) -> Result<Self, Error> {
        let is_part = |table: &&Table| table.text("on").is_some_and(|on| names.contains(&on));
        let parts = self.tables.iter().filter(is_part).map(Table::name);
        let gone: Vec<&str> = parts.chain(names.iter().copied()).collect();
        let names_one = |table: &Table, key| table.text(key).is_some_and(|it| gone.contains(&it));
        let is_lost = |path: &str| {
            gone.iter().any(|name| path.strip_prefix(name).is_some_and(|key| key.starts_with('.')))
        };

        let mut rest = self.clone();
        let inputs = self.inputs.iter().cloned().filter_map(|mut input| {
            let ship = self.setup.ships.get(input.ship).map(|ship| ship.name.as_str());
            let is_shipless = ship.is_some_and(|ship| gone.contains(&ship));
            let has_no_cannon = self.setup.projectiles.iter().all(|it| gone.contains(&&*it.name));
            let refers = |entries| {
                let table = Table { section: Section::Input, entries };
                NAMING_KEYS.into_iter().any(|key| names_one(&table, key))
            };
            input.order.take_if(|order| {
                is_shipless || (ship.is_none() && has_no_cannon) || refers(order.entries())
            });
            input.pointing.take_if(|pointing| is_shipless || refers(vec![pointing.entry()]));
            input.set.retain(|setting| !is_lost(&setting.path));
            if is_shipless {
                (input.engine, input.fire) = (None, None);
            }
            (!input.does_nothing(self)).then_some(input)
        });
        rest.inputs = inputs.collect();
        rest.edited(|tables| {
            tables.retain(|table| {
                let has_name = table.section.repeats() && table.section != Section::Input;
                !(has_name && gone.contains(&table.name()))
            });
            // An input that is left with only a setting no longer needs its ship.
            for table in tables.iter_mut().filter(|table| names_one(table, "ship")) {
                table.entries.retain(|(key, _)| *key != "ship");
            }
        })
    }

    /// With this ship first, which makes it the one that the keys fly.
    pub fn with_first_ship(&self, ship: usize) -> Result<Self, Error> {
        let first = self.first_of(Section::Ship);
        self.edited(|tables| tables[first..=first + ship].rotate_right(1))
    }

    /// Every table is given its name, and every input its ship's, so that `edit` may move them.
    fn edited(&self, edit: impl FnOnce(&mut Vec<Table>)) -> Result<Self, Error> {
        let inputs = self.inputs.iter().map(|input| {
            let (mut table, ship) = (input.to_table(self), self.setup.ships.get(input.ship));
            if let Some(ship) = ship
                .filter(|_| input.sets_pointing() || input.engine.is_some() || input.fire.is_some())
            {
                table.put("ship", Value::Text(ship.name.clone()));
            }
            table
        });
        let named = self.tables.iter().cloned().map(|mut table| {
            if table.section.repeats() {
                table.put("name", Value::Text(table.name().to_owned()));
            }
            table
        });
        let mut tables: Vec<Table> = named.chain(inputs).collect();
        edit(&mut tables);
        tables.retain(|table| !table.entries.is_empty());
        let text: String = tables.iter().map(|table| format!("\n{table}")).collect();
        let edited = Self::read("the scene", format!("format = {FORMAT}\n{text}").as_bytes())?;
        Ok(Self { description: self.description.clone(), ..edited })
    }
}
