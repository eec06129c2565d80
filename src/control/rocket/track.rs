//! Tracking a wanted motion with an engine that only pushes along the nose.

use super::cruise::{closing_push, force_for, heading_for};
use crate::control::goal::Motion;
use crate::control::situation::Situation;
use crate::control::tracking::{self, Burn};
use crate::control::turning;
use crate::physics::{Load, shorter_way};

/// Leans into the wanted acceleration, and trims that to close the gap in velocity.
pub(in crate::control) fn track(now: &Situation, wanted: &Motion, burn: Burn) -> Load {
    let (mass, lag) = (now.body.mass, tracking::velocity_lag(now));
    let holding = wanted.acceleration * mass - now.hull_pull_at(wanted.velocity);
    let force = force_for(now, holding, wanted.velocity - now.state.velocity, lag, burn);
    // A force that stands for an error well inside the tolerance is not worth a turn.
    if force.norm() / mass * lag * tracking::position_lag(now) < now.ship.tolerance() / 4.0 {
        return now.coasting();
    }
    let swing = force.perp(&wanted.jerk) * mass / force.norm_squared().max(holding.norm_squared());
    let heading = heading_for(now, force);
    let gap = wanted.velocity - now.state.velocity;
    let turn = (heading, shorter_way(heading - now.state.heading));
    let push = closing_push(now, gap, turn, burn)
        + (wanted.acceleration * mass - now.pull).dot(&now.nose());
    Load { force: now.along_nose(push), torque: turning::along_with(now, heading, swing) }
}
