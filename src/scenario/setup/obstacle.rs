//! Walls, crates and attractors.

use crate::{Attractor, Body, Fin, Solid, State, Wall};

use super::{Builder, Stage, body, start};
use crate::scenario::table::{Checked, Table, fault, needed};

#[derive(Clone, Debug, PartialEq)]
pub struct Crate {
    pub name: String,
    pub body: Body,
    pub start: State,
    pub size: [f64; 2],
    pub fins: Vec<Fin>,
}

impl Crate {
    pub const DEFAULT_SIZE: [f64; 2] = [1.0, 1.0];

    pub fn new(table: &Table) -> Checked<Self> {
        let size = table.vector("size").unwrap_or(Self::DEFAULT_SIZE);
        let solid = table.blame("size", Solid::rectangle(size))?;
        let solid = surface(table, solid, Solid::with_restitution, Solid::with_friction)?;
        let body = body(table, &Stage::default(), 1.0)?.with_solid(solid);
        let inertia = body.mass() * (size[0] * size[0] + size[1] * size[1]) / 12.0;
        let body = table.blame("size", body.with_inertia(inertia.clamp(1e-12, 1e12)))?;
        let (name, start) = (table.name().to_owned(), start(table, 0.0));
        Ok(Self { name, body, start, size, fins: Vec::new() })
    }
}

/// One wall for `from` and `to`, or one between each two of `points`.
pub fn walls(table: &Table) -> Checked<Vec<Wall>> {
    let walls = match (table.points("points"), table.vector("from"), table.vector("to")) {
        (Some(points), ..) => Wall::chain(points.iter().copied()).or_else(|_| {
            fault("points", "a wall's `points` must hold at least two different points")
        })?,
        (_, Some(from), Some(to)) => Wall::chain([from, to])
            .or_else(|_| fault("to", "a wall's `from` and `to` must be different points"))?,
        _ => return fault("from", "a [[wall]] needs both `from` and `to`, or `points`"),
    };
    let finish = |wall| surface(table, wall, Wall::with_restitution, Wall::with_friction);
    walls.into_iter().map(finish).collect()
}

pub fn attractor(table: &Table) -> Checked<Attractor> {
    let why = "an [[attractor]] needs a `strength`: G·M, in m³/s²";
    let strength = needed(table.number("strength"), "strength", why)?;
    let position = table.vector("position").unwrap_or_default();
    let point = table.blame("strength", Attractor::new(position, strength))?;
    table.apply("radius", point, Attractor::with_radius)
}

fn surface<T>(table: &Table, bare: T, restitution: Builder<T>, friction: Builder<T>) -> Checked<T> {
    let bouncy = table
        .blame("restitution", restitution(bare, table.number("restitution").unwrap_or(0.3)))?;
    table.blame("friction", friction(bouncy, table.number("friction").unwrap_or(0.5)))
}
