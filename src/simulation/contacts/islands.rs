//! Movers that have pushed each other, in islands; and the rule that an island gains no energy.

use super::mover::{Impulse, Mover, Other, Pair};
use crate::physics::{State, Vector};

/// The fraction of its kinetic energy that an island may gain from f32's rounding.
const ROUNDING: f64 = 1e-5;

/// Disjoint sets of movers. An island goes by the lowest of its members.
pub(super) struct Islands {
    parents: Vec<usize>,
}

impl Islands {
    pub fn new(movers: usize, impulses: &[Impulse]) -> Self {
        let mut islands = Self { parents: (0..movers).collect() };
        impulses.iter().for_each(|push| islands.join(push.pair));
        islands
    }

    pub fn of(&mut self, mut mover: usize) -> usize {
        while self.parents[mover] != mover {
            self.parents[mover] = self.parents[self.parents[mover]];
            mover = self.parents[mover];
        }
        mover
    }

    pub fn join(&mut self, (mover, other): Pair) {
        let Other::Mover(other) = other else { return };
        let (a, b) = (self.of(mover), self.of(other));
        self.parents[a.max(b)] = a.min(b);
    }

    /// For each island, by its name, whether the terrain pushed on it.
    pub fn anchored(&mut self, impulses: &[Impulse]) -> Vec<bool> {
        let mut anchored = vec![false; self.parents.len()];
        for push in impulses.iter().filter(|push| push.pair.1.mover().is_none()) {
            anchored[self.of(push.pair.0)] = true;
        }
        anchored
    }
}

/// Sums over an island. Energies are in joules.
#[derive(Clone, Copy, Default)]
struct Budget {
    allowed: f64,
    spent: f64,
    mass: f64,
    momentum: Vector,
}

/// Slows any island that has more kinetic energy than it began with and its forces could have
/// added. Rapier bounces each contact point alone, which in a corner can make energy.
pub(super) fn limit_energy(movers: &mut [Mover], impulses: &[Impulse], dt: f64) {
    let mut islands = Islands::new(movers.len(), impulses);
    let anchored = islands.anchored(impulses);
    let mut budgets = vec![Budget::default(); movers.len()];
    for (index, mover) in movers.iter().enumerate() {
        let Some(after) = mover.pushed else { continue };
        let (mass, before) = (mover.mass, &mover.before);
        let inertia = if mover.solid.slides() { 0.0 } else { mover.inertia };
        let energy = |state: &State| {
            (mass * state.velocity.norm_squared() + inertia * state.spin * state.spin) / 2.0
        };
        let speed = before.speed().max(after.speed()).max(mover.free.speed());
        let work = mass * mover.acceleration(dt).norm() * speed * dt
            + inertia
                * (mover.free.spin - before.spin).abs()
                * before.spin.abs().max(after.spin.abs());
        let budget = &mut budgets[islands.of(index)];
        budget.allowed += energy(before) * (1.0 + ROUNDING) + work;
        budget.spent += energy(&after);
        budget.mass += mass;
        budget.momentum += after.velocity * mass;
    }
    for (index, mover) in movers.iter_mut().enumerate() {
        let island = islands.of(index);
        let budget = &budgets[island];
        let Some(after) = mover.pushed.as_mut().filter(|_| budget.spent > budget.allowed) else {
            continue;
        };
        // An island that touches no terrain must keep its momentum.
        let drift = if anchored[island] { Vector::zeros() } else { budget.momentum / budget.mass };
        let of_drift = budget.mass * drift.norm_squared() / 2.0;
        let fraction = (budget.allowed - of_drift) / (budget.spent - of_drift);
        let scale = if fraction > 0.0 { fraction.min(1.0).sqrt() } else { 0.0 };
        after.velocity = drift + (after.velocity - drift) * scale;
        after.spin *= scale;
    }
}
