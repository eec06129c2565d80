//! What happens during a flight: keys, orders, toggles and changes of figures.

use crate::{Integrator, Intent, Keys};

use super::Scenario;
use super::schema::{KEY_NAMES, Section, shorten, suggest};
use super::table::{Checked, Setting, Table, Value, fault};

/// The keys that are down, in the order of [`KEY_NAMES`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Held(pub [bool; 5]);

impl Held {
    pub fn arrows(self) -> Keys {
        let [up, down, left, right, _] = self.0;
        Keys::default().with_up(up).with_down(down).with_left(left).with_right(right)
    }

    pub fn fire(self) -> bool {
        self.0[4]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Keys(Held),
    Goto([f64; 2]),
    /// In degrees.
    Face(f64),
}

impl Order {
    pub fn intent(self) -> Intent {
        match self {
            Self::Keys(held) => Intent::Keys(held.arrows()),
            Self::Goto(point) => Intent::Goto(point),
            Self::Face(degrees) => Intent::Face(degrees.to_radians()),
        }
    }
}

/// One `[[input]]`. Its parts apply in the order of its fields.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    /// In seconds.
    pub at: f64,
    /// Which ship an engine or an order is for.
    pub ship: usize,
    pub set: Vec<Setting>,
    pub integrator: Option<Integrator>,
    pub engine: Option<usize>,
    pub order: Option<Order>,
}

impl Input {
    pub(super) fn from_table(table: &Table, scenario: &Scenario) -> Checked<Self> {
        let Some(at) = table.amount("at")? else {
            return fault("at", "an [[input]] needs `at`, its time in seconds");
        };
        let index_of = |key: &'static str, section: Section| {
            let Some(name) = table.text(key) else { return Ok(None) };
            scenario.index_in(section, name).map(Some).map_or_else(
                || {
                    let names: Vec<&str> =
                        scenario.tables_in(section).iter().map(Table::name).collect();
                    fault(
                        key,
                        format!(
                            "there is no {key} \"{}\"; {}",
                            shorten(name),
                            suggest(name, &names)
                        ),
                    )
                },
                Ok,
            )
        };
        let order = match table.get("keys") {
            Some(Value::Keys(names)) => {
                Some(Order::Keys(Held(std::array::from_fn(|key| names.contains(&KEY_NAMES[key])))))
            }
            _ => table.vector("goto").map(Order::Goto).or(table.number("face").map(Order::Face)),
        };
        if scenario.setup.ships.is_empty() {
            let needs_ship =
                ["goto", "face", "engine"].into_iter().find(|key| table.get(key).is_some());
            if let Some(key) = needs_ship {
                return fault(
                    key,
                    format!("`{key}` is for a ship, and the scenario has no [[ship]]"),
                );
            } else if order.is_some() && scenario.setup.projectiles.is_empty() {
                return fault("keys", "`keys` need a [[ship]] to fly, or a [[projectile]] to fire");
            }
        }
        let input = Self {
            at: at.abs(),
            ship: index_of("ship", Section::Ship)?.unwrap_or(0),
            set: if let Some(Value::Settings(set)) = table.get("set") {
                set.clone()
            } else {
                Vec::new()
            },
            integrator: table.choice("integrator"),
            engine: index_of("engine", Section::Engine)?,
            order,
        };
        if input.order.is_none() && input.settings(scenario).is_empty() {
            return fault(
                "at",
                "this [[input]] does nothing; add keys, goto, face, integrator, engine or set",
            );
        }
        Ok(input)
    }

    pub(super) fn to_table(&self, scenario: &Scenario) -> Table {
        let name = |section: Section, index: usize| {
            Value::Text(scenario.tables_in(section)[index].name().into())
        };
        let order = self.order.map(|order| match order {
            Order::Keys(Held(held)) => {
                let names = KEY_NAMES
                    .iter()
                    .zip(held)
                    .filter_map(|(name, is_down)| is_down.then_some(*name));
                ("keys", Value::Keys(names.collect()))
            }
            Order::Goto(point) => ("goto", Value::Vector(point)),
            Order::Face(degrees) => ("face", Value::Number(degrees)),
        });
        let entries = [
            Some(("at", Value::Number(self.at))),
            (self.ship > 0).then(|| ("ship", name(Section::Ship, self.ship))),
            (!self.set.is_empty()).then(|| ("set", Value::Settings(self.set.clone()))),
            self.integrator.map(|integrator| ("integrator", Value::Text(integrator.name().into()))),
            self.engine.map(|engine| ("engine", name(Section::Engine, engine))),
            order,
        ];
        Table { section: Section::Input, entries: entries.into_iter().flatten().collect() }
    }

    /// Everything but the order, as changes to the scenario's keys.
    pub fn settings(&self, scenario: &Scenario) -> Vec<Setting> {
        let mut settings = self.set.clone();
        let toggle =
            |to: Integrator| Setting::new("world", "integrator", Value::Text(to.name().into()));
        settings.extend(self.integrator.map(toggle));
        if let Some(engine) = self.engine {
            let ship = &scenario.setup.ships[self.ship].name;
            let figures = scenario.setup.engines[engine].figures;
            settings.extend(
                figures.map(|(key, number)| Setting::new(ship, key, Value::Number(number))),
            );
        }
        settings
    }
}
