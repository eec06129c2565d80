//! What happens during a flight: keys, orders, toggles and changes of figures.

use super::Scenario;
pub use super::order::{Held, Order, TOUCHDOWN_SPEED};
pub use super::pointing::Pointing;
use super::schema::{ORDER_KEYS, Section};
use super::table::{Checked, Setting, Table, Value, fault, needed};
use crate::Integrator;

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
    /// It lasts until the ship's next order, or its next pointing.
    pub pointing: Option<Pointing>,
    /// Holds or releases a ship's trigger, and leaves its order as it is.
    pub fire: Option<bool>,
}

impl Input {
    pub(super) fn from_table(table: &Table, scenario: &Scenario) -> Checked<Self> {
        let at = needed(table.amount("at")?, "at", "an [[input]] needs `at`, its time in seconds")?;
        let index_of = |key: &'static str, section: Section| {
            let found = table.text(key).map(|name| scenario.find(name, &[section]));
            let found = found.transpose().or_else(|error| fault(key, error.to_string()))?;
            Ok(found.map(|(_, index)| index))
        };
        if scenario.setup.ships.is_empty() {
            let keys = ORDER_KEYS.iter().copied().chain(["facing", "attack", "engine", "fire"]);
            let needs_ship = keys.filter(|&key| key != "keys").find(|key| table.get(key).is_some());
            if let Some(key) = needs_ship {
                let why = format!("`{key}` is for a ship, and the scenario has no [[ship]]");
                return fault(key, why);
            } else if table.get("keys").is_some() && scenario.setup.projectiles.is_empty() {
                return fault("keys", "`keys` need a [[ship]] to fly, or a [[projectile]] to fire");
            }
        }
        let ship = index_of("ship", Section::Ship)?.unwrap_or(0);
        let input = Self {
            at: at.abs(),
            ship,
            set: match table.get("set") {
                Some(Value::Settings(set)) => set.clone(),
                _ => Vec::new(),
            },
            integrator: table.choice("integrator"),
            engine: index_of("engine", Section::Engine)?,
            order: Order::read(table, scenario, ship)?,
            pointing: Pointing::read(table, scenario, ship)?,
            fire: table.flag("fire"),
        };
        if input.does_nothing(scenario) {
            return fault(
                "at",
                "this [[input]] does nothing; add keys, an order such as goto, integrator, engine or set",
            );
        }
        Ok(input)
    }

    pub(super) fn to_table(&self, scenario: &Scenario) -> Table {
        let name = |section: Section, index: usize| {
            Value::Text(scenario.tables_in(section)[index].name().into())
        };
        let entries = [
            Some(("at", Value::Number(self.at))),
            (self.ship > 0).then(|| ("ship", name(Section::Ship, self.ship))),
            (!self.set.is_empty()).then(|| ("set", Value::Settings(self.set.clone()))),
            self.integrator.map(|integrator| ("integrator", Value::Text(integrator.name().into()))),
            self.engine.map(|engine| ("engine", name(Section::Engine, engine))),
            self.fire.map(|is_held| ("fire", Value::Flag(is_held))),
        ];
        let mut entries: Vec<_> = entries.into_iter().flatten().collect();
        entries.extend(self.order.iter().flat_map(Order::entries));
        entries.extend(self.pointing.iter().map(Pointing::entry));
        Table { section: Section::Input, entries }
    }

    /// Whether it replaces the ship's pointing. An order that comes with none ends the last.
    pub fn sets_pointing(&self) -> bool {
        self.order.is_some() || self.pointing.is_some()
    }

    pub fn does_nothing(&self, scenario: &Scenario) -> bool {
        !self.sets_pointing() && self.fire.is_none() && self.settings(scenario).is_empty()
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
