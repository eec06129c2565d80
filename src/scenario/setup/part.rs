//! Fins and thrusters, and the bodies that they are on.

use super::Stage;
use crate::scenario::table::{Checked, Table, needed};
use crate::{Fin, Thruster};

/// A `[[fin]]` or a `[[thruster]]`.
#[derive(Clone, Debug, PartialEq)]
pub struct Mounted<T> {
    /// The name of its body.
    pub on: String,
    pub part: T,
}

impl Mounted<Fin> {
    pub fn fin(table: &Table, stage: &Stage) -> Checked<Self> {
        let why = "a [[fin]] needs `on`: the name of a projectile, a ship or a crate";
        let on = needed(table.text("on"), "on", why)?;
        let area = needed(table.amount("area")?, "area", "a [[fin]] needs an `area`, in m²")?;
        let at = table.vector("at").unwrap_or_default();
        let fin = table.blame("area", Fin::new(at, area, stage.air_density))?;
        let fin = table.apply("angle", fin, |fin, degrees| fin.with_angle(degrees.to_radians()))?;
        let fin = table.apply("lift_slope", fin, Fin::with_lift_slope)?;
        let fin = table.apply("drag_coefficient", fin, Fin::with_drag_coefficient)?;
        Ok(Self { on: on.to_owned(), part: fin })
    }
}

impl Mounted<Thruster> {
    pub fn thruster(table: &Table) -> Checked<Self> {
        let on = needed(table.text("on"), "on", "a [[thruster]] needs `on`: the name of a ship")?;
        let why = "a [[thruster]] needs an `angle`: the way that it pushes the ship, in degrees from \
                   the nose";
        let angle = needed(table.number("angle"), "angle", why)?;
        let why = "a [[thruster]] needs a `thrust`, in newtons";
        let thrust = needed(table.amount("thrust")?, "thrust", why)?;
        let at = table.vector("at").unwrap_or_default();
        let thruster = table.blame("at", Thruster::new(at, angle.to_radians(), thrust))?;
        Ok(Self { on: on.to_owned(), part: table.apply("least", thruster, Thruster::with_least)? })
    }
}
