//! The bodies of a flight, each with what it stands for in the scenario.

use std::borrow::Cow;
use std::sync::Arc;

use dragline::{Body, BodyId, Fin, Landing};

use crate::scenario::Scenario;
use crate::scenario::schema::Section;
use crate::scenario::setup::{Mounted, Projectile};
use crate::scenario::table::{Checked, Table, Value};

/// What a body is, with its index among the scenario's tables of that kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Projectile(usize),
    Ship(usize),
    Crate(usize),
    /// Fired in flight, by the cannon or a ship.
    Shot,
}

impl Role {
    pub fn is_ballistic(self) -> bool {
        matches!(self, Self::Projectile(_) | Self::Shot)
    }
}

/// A body or a swarm in the flight.
#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    pub id: BodyId,
    pub role: Role,
    pub count: usize,
    /// For one of the scenario's projectiles.
    pub launch: Option<Arc<Launch>>,
}

/// A projectile as it was fired.
#[derive(Clone, Debug)]
pub struct Launch {
    pub shot: Projectile,
    /// In seconds.
    pub time: f64,
    /// Its index among the scenario's projectiles.
    index: usize,
    /// The projectile's table and its fins' tables, as they were at the launch.
    table: Table,
    fins: Vec<Table>,
    /// The air's density at the launch, in kg/m³.
    air_density: f64,
}

impl Launch {
    pub(super) fn new(scenario: &Scenario, index: usize, shot: Projectile, time: f64) -> Self {
        let table = scenario.tables_in(Section::Projectile)[index].clone();
        let fins = scenario.tables_in(Section::Fin).iter();
        let fins = fins.filter(|fin| fin.text("on") == Some(&shot.name)).cloned().collect();
        Self { shot, time, index, table, fins, air_density: scenario.setup.stage.air_density }
    }

    /// Whether `landing` is the end of its fuse, which stops it at the nearest tick of `dt` seconds.
    pub fn has_gone_off(&self, landing: &Landing, dt: f64) -> bool {
        self.shot.fuse.is_some_and(|fuse| landing.time - self.time + dt / 2.0 > fuse)
    }

    /// Its body and its fins, with the figures that it was fired with, in the scenario's present air.
    pub(super) fn in_air_of(&self, scenario: &Scenario) -> Checked<(Body, Vec<Fin>)> {
        let (mut table, mut stage) = (self.table.clone(), scenario.setup.stage);
        // A `drag` key does not depend on the air's density. If the scenario has since replaced that key
        // with `drag_coefficient`, the shot in flight is converted too.
        let present = &scenario.tables_in(Section::Projectile)[self.index];
        if table.get("drag").is_some() && present.get("drag").is_none() && self.air_density > 0.0 {
            let coefficient = self.shot.drag_coefficient(self.air_density);
            table.put("drag_coefficient", Value::Number(coefficient));
        }
        // The ground may have risen since the launch, and the shot keeps its own.
        stage.ground = None;
        let drag = Projectile::new(&table, &stage)?.body.drag();
        let fins = self.fins.iter().map(|fin| Ok(Mounted::fin(fin, &stage)?.part));
        Ok((self.shot.body.with_drag(drag), fins.collect::<Checked<_>>()?))
    }
}

impl Member {
    /// What a notice is given once for. Fired shots count as one, or a held trigger would warn
    /// without end.
    pub(super) fn notice_key(&self, code: &'static str) -> (Option<BodyId>, &'static str) {
        ((self.role != Role::Shot).then_some(self.id), code)
    }

    pub fn name_of(&self, index: usize) -> Cow<'_, str> {
        if self.count == 1 {
            self.name.as_str().into()
        } else {
            format!("{}[{index}]", self.name).into()
        }
    }
}
