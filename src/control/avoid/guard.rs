//! The last word on a load: it passes only if the ship could still stop afterwards, clear of every
//! still obstacle. Otherwise the ship makes the stop that an earlier tick showed to be safe.

use super::escape::{Escape, advance};
use super::track::Track;
use super::view::View;
use crate::control::braking::BRAKING_FRACTION;
use crate::control::situation::direction_of;
use crate::control::tracking;
use crate::physics::{Load, Vector};
use crate::roots::edge_between;

/// For what fraction of a half turn a rocket keeps to its escape, once it has needed it. Without this
/// its nose would waver between two headings.
const RESOLVE: f64 = 0.1;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Guard {
    /// The last that was found to be safe.
    escape: Option<Escape>,
    /// Which of the choices it was.
    kind: usize,
    /// Seconds for which the ship will keep to it.
    resolve: f64,
}

impl Guard {
    /// A load to hold in place of `load`, if that is not safe. `wanted` is the velocity that it is for.
    pub fn overrule(&mut self, view: &View, load: Load, wanted: Vector) -> Option<Load> {
        let (now, drag) = (view.now, view.now.body.drag);
        let is_windless = now.pull_at_rest() == now.world.gravity * now.body.mass;
        if view.any_way.is_some() && is_windless && drag.side_drag == 0.0 {
            return overrule_straight(view, load);
        }
        if is_in_open_space(view) {
            *self = Self::default();
            return None;
        }
        if self.resolve <= 0.0 {
            let choices = Escape::choices(view, wanted);
            // The kind that served last time is the likeliest to serve again.
            let others = (0..choices.len()).filter(|&kind| kind != self.kind);
            let is_safe = |&kind: &usize| choices[kind].trespass(view, Some(load), 0.0) == 0.0;
            if let Some(kind) = std::iter::once(self.kind).chain(others).find(is_safe) {
                (self.kind, self.escape) = (kind, Some(choices[kind]));
                return None;
            }
            // If even the last escape is not safe now, it takes the least bad.
            let mut least =
                self.escape.map_or(f64::MAX, |last| last.trespass(view, None, f64::MAX));
            for escape in choices {
                let trespass = if least > 0.0 { escape.trespass(view, None, least) } else { break };
                if trespass < least {
                    (self.escape, least) = (Some(escape), trespass);
                }
            }
            self.resolve = RESOLVE * view.flip;
            if let Some(retreat) = retreat(view) {
                (self.escape, self.resolve) = (Some(retreat), retreat.delay(view));
            }
        }
        self.resolve -= now.dt;
        self.escape.as_mut().map(|escape| escape.fly(view))
    }
}

/// A safe way to back off, for a ship that has come to rest with no room to turn.
fn retreat(view: &View) -> Option<Escape> {
    let speed = view.speed_for(2.0 * view.clearance).min(view.now.ship.max_speed);
    if view.now.state.speed() > speed / 10.0 {
        return None;
    }
    let mut away = Vector::zeros();
    view.obstacles.near(view.position(), view.radius + 2.0 * view.clearance, |obstacle| {
        if view.counts_as_still(obstacle) {
            let nearness = (2.0 * view.clearance - view.gap(obstacle, view.position())).max(0.0);
            away -= direction_of(obstacle.offset_from(view.position())) * nearness;
        }
    });
    let away = away.try_normalize(0.0)?;
    [away, view.now.nose()]
        .into_iter()
        .map(|way| Escape::new(view, way * speed, 20))
        .find(|escape| escape.trespass(view, None, 0.0) == 0.0)
}

/// For a ship that can push any way, and has no drag across its line of
/// flight. It stops on that line, in a distance that has a closed form.
fn overrule_straight(view: &View, load: Load) -> Option<Load> {
    let now = view.now;
    let trespass = |load: Load| {
        let (next, mut track) = (advance(view, *now.state, load, 1), Track::new(view));
        let time = now.dt + next.speed() / (2.0 * BRAKING_FRACTION * view.spare);
        track.extend(next.position, 0.0);
        track.extend(next.position + next.velocity * time, 0.0);
        track.trespass()
    };
    let own = trespass(load);
    if own == 0.0 {
        return None;
    }
    let stop = Load { torque: load.torque, ..tracking::fly_at(now, Vector::zeros()) };
    let least = trespass(stop);
    if least > 0.0 {
        // It is too late to stop clear, and its own way may be the better one.
        return (least <= own).then_some(stop);
    }
    // As much of the load as is safe, so that the force does not flick between the two.
    let mix = |fraction: f64| Load { force: stop.force.lerp(&load.force, fraction), ..stop };
    Some(mix(edge_between(1.0, 0.0, |fraction| trespass(mix(fraction)) == 0.0)))
}

/// Whether no still obstacle is within reach of a stop, however it curves.
fn is_in_open_space(view: &View) -> bool {
    let now = view.now;
    let swept = now.world.gravity.norm() * view.flip + now.world.wind.norm();
    let speed = now.state.speed() + swept + now.ship.thrust / now.body.mass * now.dt;
    view.is_open(view.position(), 1.5 * view.room_to_stop(speed) + view.clearance)
}
