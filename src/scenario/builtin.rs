//! The built-in scenarios.

use super::Scenario;
use super::schema::{shorten, suggest};
use crate::Error;
use crate::choice::position_of;

macro_rules! embedded {
    ($($name:literal),+) => {
        [$(($name, include_str!(concat!("../../assets/scenarios/", $name, ".toml")))),+]
    };
}

/// Names and texts, in the window's order.
pub const ALL: [(&str, &str); 16] = embedded!(
    "ship",
    "cannon",
    "integrators",
    "boat",
    "race",
    "target",
    "per-axis",
    "stiff",
    "swarm",
    "artillery",
    "squadron",
    "golf",
    "orbit",
    "archery",
    "lander",
    "thrusters"
);

/// Where a name is in [`ALL`], in any letter case and with `_` for `-`.
pub fn find(name: &str) -> Result<usize, Error> {
    let names = ALL.map(|(known, _)| known);
    position_of(name, &names).ok_or_else(|| {
        let fix = suggest(name, &names);
        Error::File(format!("there is no built-in scenario \"{}\"; {fix}", shorten(name)))
    })
}

pub fn load(index: usize) -> Result<Scenario, Error> {
    Scenario::read(ALL[index].0, ALL[index].1.as_bytes())
}
