//! Fins, and the bodies that they are on.

use super::Stage;
use crate::Fin;
use crate::scenario::table::{Checked, Table, fault};

/// A `[[fin]]`.
#[derive(Clone, Debug, PartialEq)]
pub struct MountedFin {
    /// The name of its body.
    pub on: String,
    pub fin: Fin,
}

impl MountedFin {
    pub fn new(table: &Table, stage: &Stage) -> Checked<Self> {
        let Some(on) = table.text("on") else {
            return fault(
                "on",
                "a [[fin]] needs `on`: the name of a projectile, a ship or a crate",
            );
        };
        let Some(area) = table.amount("area")? else {
            return fault("area", "a [[fin]] needs an `area`, in m²");
        };
        let at = table.vector("at").unwrap_or_default();
        let fin = table.blame("area", Fin::new(at, area, stage.air_density))?;
        let fin = table.apply("angle", fin, |fin, degrees| fin.with_angle(degrees.to_radians()))?;
        let fin = table.apply("lift_slope", fin, Fin::with_lift_slope)?;
        let fin = table.apply("drag_coefficient", fin, Fin::with_drag_coefficient)?;
        Ok(Self { on: on.to_owned(), fin })
    }
}
