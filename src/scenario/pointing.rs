//! Which way an input tells a ship to point.

use super::Scenario;
use super::table::{Checked, Table, Value};
use crate::{Facing, Result, Weapon};

/// A [`Facing`] as a file gives it.
#[derive(Clone, Debug, PartialEq)]
pub enum Pointing {
    /// In degrees.
    Heading(f64),
    Body(String),
    Attack(String),
}

impl Pointing {
    /// The one in an input's `table`, if it has one, for the scenario's ship number `ship`.
    pub(super) fn read(table: &Table, scenario: &Scenario, ship: usize) -> Checked<Option<Self>> {
        Ok(match (table.text("attack"), table.text("facing")) {
            (Some(name), _) => Some(Self::Attack(scenario.other_body(ship, "attack", name)?)),
            (_, Some(name)) => Some(Self::Body(scenario.other_body(ship, "facing", name)?)),
            _ => table.number("facing").map(Self::Heading),
        })
    }

    /// Its key and value in a file.
    pub(super) fn entry(&self) -> (&'static str, Value) {
        match self.clone() {
            Self::Heading(degrees) => ("facing", Value::Number(degrees)),
            Self::Body(name) => ("facing", Value::Text(name)),
            Self::Attack(name) => ("attack", Value::Text(name)),
        }
    }

    /// For the scenario's ship number `ship`, with the weapon that it has now.
    pub fn facing(&self, scenario: &Scenario, ship: usize) -> Result<Facing<&str>> {
        Ok(match self {
            Self::Heading(degrees) => Facing::Heading(degrees.to_radians()),
            Self::Body(name) => Facing::Body(name),
            Self::Attack(target) => {
                let vessel = &scenario.setup.ships[ship];
                // A file may give a weapon no speed. Such a one then finds all out of its reach.
                let speed = vessel.weapon_speed.max(1.0 / crate::error::LARGEST);
                let weapon = Weapon::new(&vessel.shot, speed)?.with_muzzle(vessel.weapon_anchor)?;
                let shot = vessel.shot.solid().map_or(0.0, |solid| solid.radius());
                Facing::Attack { target, weapon, radius: scenario.touching_distance(shot, target)? }
            }
        })
    }
}
