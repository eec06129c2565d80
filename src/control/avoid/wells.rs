//! Attractors as obstacles: each one's surface, and the well round it that is too steep to climb.

use super::Obstacle;
use crate::control::braking::Braking;
use crate::control::situation::Situation;
use crate::physics::{Attractor, Vector, nearest_on_segment};

/// A path keeps out of where an attractor pulls with more than this fraction of the ship's force.
/// The rest is what the ship has to steer with.
const STEEPEST: f64 = 0.5;

/// An attractor as two discs.
pub(super) struct Well {
    pub surface: Obstacle,
    /// What a path goes round. A ship that is sent into a well may go in as far as its goal.
    pub rim: Obstacle,
}

fn full_acceleration(now: &Situation) -> f64 {
    now.usable_force() / now.body.mass
}

/// The wells for a ship of this `radius`.
pub(super) fn find(now: &Situation, radius: f64, goal: Option<Vector>) -> Vec<Well> {
    let steepest = STEEPEST * full_acceleration(now);
    let well = |&Attractor { position, strength, radius: surface }: &Attractor| {
        let rim = (strength.max(0.0) / steepest).sqrt();
        let rim = goal.map_or(rim, |goal| rim.min((goal - position).norm() - 2.0 * radius));
        let disc = |size| Obstacle::capsule(position, position, size);
        (rim.max(surface) > 0.0)
            .then(|| Well { surface: disc(surface), rim: disc(rim.max(surface)) })
    };
    now.attractors.iter().filter_map(well).collect()
}

/// By how much the attractors' pull may grow while the ship stops, in m/s².
pub(super) fn growth(now: &Situation, radius: f64, flip: f64) -> f64 {
    let (state, curve) = (now.state, Braking::at(now.spare_acceleration(0.0) / 2.0).after(flip));
    let stop =
        state.velocity.try_normalize(0.0).unwrap_or_default() * curve.distance(state.speed());
    let growth = |attractor: &Attractor| {
        let offset = attractor.position - state.position;
        let pull_at =
            |distance: f64| attractor.strength / distance.max(attractor.radius + radius).powi(2);
        let nearest = nearest_on_segment(offset, offset - stop).0.norm();
        // It will not be going in further than the rim of the well.
        (pull_at(nearest).min(STEEPEST * full_acceleration(now)) - pull_at(offset.norm())).max(0.0)
    };
    now.attractors.iter().filter(|it| it.strength > 0.0).map(growth).sum()
}
