//! Attractors as obstacles: each one's surface, and the well round it that is too steep to climb.

use super::Obstacle;
use super::view::View;
use crate::control::goal::Objective;

use crate::control::situation::Situation;
use crate::physics::Attractor;

/// A ship keeps out of where an attractor pulls with more than this fraction of its force. The rest
/// is what it has to steer with.
const STEEPEST: f64 = 0.5;

/// The discs to keep out of. A ship that is sent into a well may go in as far as its goal.
pub(super) fn discs<'a>(
    now: &'a Situation,
    attractors: &'a [Attractor],
    radius: f64,
    objective: &Objective,
) -> impl Iterator<Item = Obstacle> + use<'a> {
    let push = now.holonomic_force().unwrap_or(now.ship.thrust) / now.body.mass;
    let goal = objective.point();
    attractors.iter().filter_map(move |&Attractor { position, strength, radius: surface }| {
        let well = (strength.max(0.0) / (STEEPEST * push)).sqrt();
        let well = goal.map_or(well, |goal| well.min((goal - position).norm() - 2.0 * radius));
        let size = well.max(surface);
        (size > 0.0).then(|| Obstacle::capsule(position, position, size))
    })
}

/// By how much the attractors' pull may grow while the ship stops, in m/s².
pub(super) fn growth(view: &View, attractors: &[Attractor]) -> f64 {
    let state = view.now.state;
    let stop = state.velocity * (view.flip + state.speed() / (2.0 * view.push));
    let push = view.any_way.unwrap_or(view.now.ship.thrust) / view.now.body.mass;
    let growth = |attractor: &Attractor| {
        let offset = attractor.position - state.position;
        let pull_at = |distance: f64| {
            attractor.strength / distance.max(attractor.radius + view.radius).powi(2)
        };
        let nearest = crate::physics::nearest_on_segment(offset, offset - stop).0.norm();
        // It will not be going in further than the rim of the well.
        (pull_at(nearest).min(STEEPEST * push) - pull_at(offset.norm())).max(0.0)
    };
    attractors.iter().map(growth).sum()
}
