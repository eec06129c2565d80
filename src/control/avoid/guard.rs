//! The last word on a load: it passes only if the ship could still stop afterwards, clear of all that
//! the guard watches. Otherwise the ship makes the stop that an earlier tick showed to be safe.

use super::escape::{Escape, Trial};
use super::straight::Straight;
use super::sweep::Frame;
use super::traffic::{Revision, Stop};
use super::view::{Role, View};
use crate::control::scales::MOMENT;
use crate::control::situation::direction_of;
use crate::physics::{Load, Vector};
use crate::spatial::Bounds;

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Guard {
    /// The last escape that was found to be safe, and which of the choices it was.
    escape: Option<Escape>,
    choice: usize,
    /// Seconds for which the ship will keep to it.
    commitment: f64,
}

impl Guard {
    /// A load to hold in place of `load`, if that is not safe; and the stop that is open to the ship
    /// afterwards. `wanted` is the velocity that `load` is for.
    pub fn check(
        &mut self,
        view: &View,
        frame: Frame,
        load: Load,
        wanted: Vector,
    ) -> (Option<Load>, Stop) {
        let now = view.now;
        let is_straight = Straight::suits(view, frame);
        if !is_straight && is_in_open_space(view, frame) {
            *self = Self::default();
            return (None, Straight::new(view, frame, now.state).path(view));
        }
        let choices = Escape::choices(view, frame, wanted);
        let attempt = |escape: Escape, first: Load, enough: f64| {
            let trial = escape.try_after(view, frame, first, enough);
            let is_too_deep = trial.intrusion > enough;
            let among_ships =
                if is_too_deep { 0.0 } else { intrusion_on_peers(view, frame, &trial) };
            (trial.intrusion + among_ships, trial.stop)
        };
        let continued = |mut escape: Escape, enough: f64| {
            let first = escape.fly(view, frame, load.torque);
            let (intrusion, stop) = attempt(escape, first, enough);
            (intrusion, escape, first, stop)
        };
        self.commitment -= now.dt;
        let last = self.escape.filter(|escape| escape.is_straight() == is_straight);
        if let Some(escape) = last.filter(|_| self.commitment > 0.0) {
            let (_, escape, first, stop) = continued(escape, f64::MAX);
            self.escape = Some(escape);
            return (Some(first), stop);
        }

        // The choice that served last time is the likeliest to serve again.
        let likeliest = self.choice.min(choices.len() - 1);
        for choice in
            [likeliest].into_iter().chain((0..choices.len()).filter(|&it| it != likeliest))
        {
            if let (0.0, stop) = attempt(choices[choice], load, 0.0) {
                (self.choice, self.escape) = (choice, Some(choices[choice]));
                return (None, stop);
            }
        }

        // If even the last escape is not safe now, the ship takes the least bad.
        let mut best = continued(last.unwrap_or(choices[0]), f64::MAX);
        for &escape in choices.iter().filter(|_| !is_straight) {
            let other = (best.0 > 0.0).then(|| continued(escape, best.0));
            best = other.filter(|other| other.0 < best.0).unwrap_or(best);
        }
        let (least, escape, first, stop) = best;
        self.escape = Some(escape);
        if is_straight {
            // As much of the load as is safe, so that the force does not flick between the two. A
            // rocket needs its torque most, since it can push no other way until it has turned.
            let base = if view.holonomic.is_some() { first.force } else { Vector::zeros() };
            for fraction in [1.0, 0.5, 0.25, 0.1, 0.0].into_iter().skip(usize::from(least == 0.0)) {
                let mixed = Load { force: base.lerp(&load.force, fraction), ..load };
                let (intrusion, stop) = attempt(escape, mixed, least);
                // If it is too late to stop clear, the ship's own way may be the better one.
                if intrusion == 0.0 || intrusion < least {
                    return (Some(mixed), stop);
                }
            }
        } else if let Some(retreat) =
            retreat(view, frame).map(|it| (it, continued(it, 0.0))).find(|it| it.1.0 == 0.0)
        {
            let (fresh, (_, escape, first, stop)) = retreat;
            (self.escape, self.commitment) = (Some(escape), fresh.delay(view));
            return (Some(first), stop);
        }
        // A rocket keeps to its escape for a moment, or its nose would waver between two headings.
        self.commitment = MOMENT * view.flip;
        (Some(first), stop)
    }
}

/// How far `trial` crosses to the side of any ship that keeps apart from this one in `frame`.
fn intrusion_on_peers(view: &View, frame: Frame, trial: &Trial) -> f64 {
    let Some(own) = view.own else { return 0.0 };
    let in_formation = matches!(frame, Frame::Formation(_));
    let stop_of =
        |plan: &super::Plan| if in_formation { plan.formation_stop } else { Some(plan.stop) };
    let Some(old) = stop_of(&own.plan).filter(|_| !matches!(frame, Frame::Body(_))) else {
        return 0.0;
    };
    let revision = Revision { old, new: trial.stop, first_move: trial.first_move, dt: view.now.dt };
    let bounds = revision.bounds(view.position()).grown(1.5 * view.radius);
    let intrusions = view.ships(bounds, frame.relation()).filter_map(|peer| {
        let offset = peer.position - view.position();
        Some(revision.intrusion(&stop_of(&peer.plan)?, offset, view.radius + peer.radius))
    });
    intrusions.fold(0.0, f64::max)
}

/// Ways to back off, for a ship that has come to rest with no room to turn.
fn retreat(view: &View, frame: Frame) -> impl Iterator<Item = Escape> {
    let reach = 2.0 * view.clearance;
    let speed = view.braking().speed(reach).min(view.now.ship.max_speed);
    let mut away = Vector::zeros();
    if (view.now.state.velocity - frame.velocity()).norm() < speed / 10.0 {
        let mut repel = |obstacle: &super::Obstacle| {
            let nearness = (reach - view.gap(obstacle, view.position())).max(0.0);
            away -= direction_of(obstacle.offset_from(view.position())) * nearness;
        };
        view.wells.iter().for_each(|well| repel(&well.surface));
        view.obstacles.near(view.position(), view.radius + reach, |obstacle| {
            if !matches!(view.role(obstacle), Role::Ignored) {
                repel(obstacle);
            }
        });
    }
    let directions = away.try_normalize(0.0).into_iter().flat_map(|away| [away, view.now.nose()]);
    directions
        .map(move |direction| Escape::new(view, frame, frame.velocity() + direction * speed, 20))
}

/// Whether nothing is within reach of a stop, however it curves.
fn is_in_open_space(view: &View, frame: Frame) -> bool {
    let now = view.now;
    let swept = now.world.gravity.norm() * view.flip + now.world.wind.norm();
    let speed = (now.state.velocity - frame.velocity()).norm()
        + swept
        + now.ship.thrust / now.body.mass * now.dt;
    let reach = 1.5 * view.braking().distance(speed) + view.clearance;
    let is_clear = match frame {
        Frame::World => view.gap_at(view.position(), reach) >= reach,
        Frame::Formation(_) => true,
        Frame::Body(_) => false,
    };
    let near = Bounds::at(view.position()).grown(view.radius + reach);
    is_clear && view.ships(near, frame.relation()).next().is_none()
}
