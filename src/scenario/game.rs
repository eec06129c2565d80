//! What a game takes from a scenario. It is all in the library's own types, so a new key reaches
//! a game as soon as `setup/` puts it into one of them.

use std::path::Path;

use super::file::read_bytes;
use super::order::BODIES;
use super::schema::{Section, shorten, suggest};
use super::table::{Setting, Table};
use super::{Replay, Scenario, value};
use crate::{Attractor, Body, Error, Fin, Result, Ship, State, Thruster, Wall, World};

impl Scenario {
    /// Reads a file. What is wrong with it is told as the `dragline` command tells it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&path.as_ref().display().to_string(), &read_bytes(path.as_ref())?)
    }

    /// Changes one key, as `--set` does: `with("world.tick_rate", "50")`.
    pub fn with(mut self, key: &str, value: &str) -> Result<Self> {
        let value = self.resolve(key).and_then(|place| value::from_text(place.field, value));
        let setting = Setting { path: key.to_owned(), value: value.map_err(Error::File)? };
        self.set(&[setting]).map_err(Error::File)?;
        self.rehearse().map_err(|(_, fault)| Error::File(fault.message))?;
        Ok(self)
    }

    /// Gravity, wind, the tick rate and the integrator.
    pub fn world(&self) -> World {
        self.setup.stage.world
    }

    /// Every wall, with terrain as its separate segments.
    pub fn walls(&self) -> &[Wall] {
        &self.setup.walls
    }

    /// Every `[[attractor]]`.
    pub fn attractors(&self) -> &[Attractor] {
        &self.setup.attractors
    }

    /// The handling of the `[[ship]]` of this name. A ship with no `name` is `scout`.
    pub fn ship(&self, name: &str) -> Result<Ship> {
        Ok(self.setup.ships[self.find(name, &[Section::Ship])?.1].ship)
    }

    /// The mass, inertia, drag and shape of a ship, a projectile or a crate. A projectile with no
    /// `name` is `ball`.
    pub fn body(&self, name: &str) -> Result<Body> {
        Ok(self.placed(name)?.0)
    }

    /// The fins on a ship, a projectile or a crate.
    pub fn fins(&self, name: &str) -> Result<&[Fin]> {
        Ok(match self.find(name, &BODIES)? {
            (Section::Ship, index) => &self.setup.ships[index].fins,
            (Section::Crate, index) => &self.setup.crates[index].fins,
            (_, index) => &self.setup.projectiles[index].fins,
        })
    }

    /// The thrusters on the `[[ship]]` of this name, in the file's order.
    pub fn thrusters(&self, name: &str) -> Result<&[Thruster]> {
        Ok(&self.setup.ships[self.find(name, &[Section::Ship])?.1].thrusters)
    }

    /// How a ship, a projectile or a crate starts. A projectile with `aim` is turned to hit the
    /// target where it starts, and a swarm gives the middle of its fan.
    pub fn start(&self, name: &str) -> Result<State> {
        Ok(self.placed(name)?.1)
    }

    /// What the named ship's weapon fires when the ship is in `state`, and how that shot starts.
    pub fn shot(&self, name: &str, state: State) -> Result<(Body, State)> {
        let vessel = &self.setup.ships[self.find(name, &[Section::Ship])?.1];
        Ok((vessel.shot, vessel.launch(state)))
    }

    /// The recorded inputs, tick by tick, for the scenario's `duration`.
    pub fn replay(&self) -> Replay {
        Replay::new(self)
    }

    fn placed(&self, name: &str) -> Result<(Body, State)> {
        let setup = &self.setup;
        Ok(match self.find(name, &BODIES)? {
            (Section::Ship, index) => (setup.ships[index].body, setup.ships[index].start),
            (Section::Crate, index) => (setup.crates[index].body, setup.crates[index].start),
            (_, index) => {
                let level = setup.level(self.world())?;
                let shot = setup.projectiles[index].aimed_in(&level, &setup.target)?.shot;
                (shot.body, shot.launch())
            }
        })
    }

    /// Which of `sections` has a table of this name, and where among its tables.
    pub(super) fn find(&self, name: &str, sections: &[Section]) -> Result<(Section, usize)> {
        let found =
            sections.iter().find_map(|&section| Some((section, self.index_in(section, name)?)));
        found.ok_or_else(|| {
            let tables = sections.iter().flat_map(|&section| self.tables_in(section));
            let fix = suggest(name, &tables.map(Table::name).collect::<Vec<_>>());
            let kind = if let [only] = sections { only.name() } else { "body" };
            Error::File(format!("there is no {kind} \"{}\"; {fix}", shorten(name)))
        })
    }
}
