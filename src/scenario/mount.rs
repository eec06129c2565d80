//! Gives each body the fins and the thrusters that name it.

use std::collections::HashMap;

use super::schema::{Section, shorten};
use super::setup::Mounted;
use super::table::Fault;
use super::{BODIES, Scenario};
use crate::ThrusterLayout;

/// The parts on one body.
struct Group<T> {
    /// Where the table of the first is, which is blamed for any fault.
    first: usize,
    body: (Section, usize),
    parts: Vec<T>,
}

fn refuse(table: usize, why: impl ToString) -> (usize, Fault) {
    (table, Fault { key: "on", message: why.to_string() })
}

impl Scenario {
    /// On a fault, also says which table has it.
    pub(super) fn mount_parts(&mut self) -> Result<(), (usize, Fault)> {
        for Group { first, body, parts } in self.groups(Section::Fin, &self.setup.fins, &BODIES)? {
            match body {
                (Section::Ship, index) => self.setup.ships[index].fins = parts,
                (Section::Crate, index) => self.setup.crates[index].fins = parts,
                (_, index) if self.setup.projectiles[index].turns => {
                    self.setup.projectiles[index].fins = parts;
                }
                (_, index) => {
                    let name = shorten(&self.setup.projectiles[index].name);
                    let why = "has no `inertia`, so a fin cannot turn it; give it one, in kg·m²";
                    return Err(refuse(first, format!("the projectile \"{name}\" {why}")));
                }
            }
        }
        let groups = self.groups(Section::Thruster, &self.setup.thrusters, &[Section::Ship])?;
        for Group { first, body: (_, ship), parts } in groups {
            ThrusterLayout::check_count(parts.len()).map_err(|error| refuse(first, error))?;
            self.setup.ships[ship].thrusters = parts;
        }
        Ok(())
    }

    /// The parts of a `section` by their body, which must be one of the `carriers`.
    fn groups<T: Copy>(
        &self,
        section: Section,
        mounted: &[Mounted<T>],
        carriers: &[Section],
    ) -> Result<Vec<Group<T>>, (usize, Fault)> {
        let (mut groups, mut by_body) = (Vec::new(), HashMap::new());
        for (first, Mounted { on, part }) in (self.first_of(section)..).zip(mounted) {
            let group = *by_body.entry(on).or_insert(groups.len());
            if group == groups.len() {
                let body = self.find(on, carriers).map_err(|error| refuse(first, error))?;
                groups.push(Group { first, body, parts: Vec::new() });
            }
            groups[group].parts.push(*part);
        }
        Ok(groups)
    }
}
