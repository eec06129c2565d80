//! Keeping clear of moving obstacles: try a fan of velocities, each as the ship could really reach
//! it, and take the one that best trades keeping clear against keeping on.

use std::f64::consts::TAU;

use super::Obstacle;
use super::view::View;
use crate::control::goal::Goal;
use crate::control::situation::direction_of;
use crate::physics::{Vector, left_of, nearest_on_segment, unit};

/// How many of the most pressing obstacles are dodged at once, which bounds the cost in a crowd.
const MOST_THREATS: usize = 8;
/// A path is tried as this many straight pieces.
const PIECES: usize = 5;
/// What a path that just touches an obstacle at once costs, in changes of velocity by top speed.
const TOUCH_COST: f64 = 8.0;
/// The weight of a change from the last choice, beside one from the wanted velocity. It keeps the
/// ship from dithering between two ways that are as good.
const STEADINESS: f64 = 0.4;
/// By what fraction of the distance that it covers an obstacle may stray from its line.
const WAYWARD: f64 = 0.15;
/// Directions in the fan.
const SPOKES: usize = 12;

#[derive(Clone, Copy)]
struct Threat<'a> {
    obstacle: &'a Obstacle,
    clearance: f64,
    /// In metres. The less it is, the more pressing the threat.
    leeway: f64,
}

type Path = [Vector; PIECES + 1];

pub(super) struct Dodge<'a> {
    view: &'a View<'a>,
    threats: Vec<Threat<'a>>,
    /// How far ahead it looks, in seconds.
    horizon: f64,
}

impl<'a> Dodge<'a> {
    /// Unless nothing moves near enough to matter.
    pub fn new(view: &'a View<'a>) -> Option<Self> {
        if view.obstacles.fastest == 0.0 {
            return None;
        }
        let (top, position) = (view.now.ship.max_speed, view.position());
        // Time to turn, to step aside by twice its own width, and to shed half of its speed.
        let aside = (8.0 * view.radius / view.push).sqrt();
        let horizon = 1.5 * view.flip + 1.5 * aside + top / (2.0 * view.push);
        let reach = (top + view.obstacles.fastest) * horizon + view.radius + view.clearance;
        let mut threats = Vec::new();
        view.obstacles.near(position, reach, |obstacle| {
            if obstacle.velocity == Vector::zeros() || !view.counts(obstacle) {
                return;
            }
            let (offset, gap) = (obstacle.offset_from(position), view.gap(obstacle, position));
            let toward = direction_of(offset);
            // One that creeps is steered round as if still, and matters here only if it may reach the ship.
            if view.is_slow(obstacle.velocity)
                && -obstacle.velocity.dot(&toward) * horizon < gap - view.clearance / 4.0
            {
                return;
            }
            // The ship may yet speed up toward it, so half of its top speed is added.
            let closing = view.now.state.velocity - obstacle.velocity;
            if gap - view.clearance > (closing.dot(&toward).max(0.0) + top / 2.0) * horizon {
                return;
            }
            // How near it comes if neither changes course, and how much that leaves time to correct.
            let (nearest, fraction) = nearest_on_segment(offset, offset - closing * horizon);
            let leeway = nearest.norm() - view.contact(obstacle)
                + view.push * (fraction * horizon).powi(2) / 8.0;
            // Half of a narrowed clearance, so that a ship on its station is not in danger.
            let clearance = view.clearance_for(obstacle);
            let clearance = if clearance < view.clearance { clearance / 2.0 } else { clearance };
            threats.push(Threat { obstacle, clearance, leeway });
        });
        threats.sort_by(|a, b| a.leeway.total_cmp(&b.leeway));
        threats.truncate(MOST_THREATS);
        (!threats.is_empty()).then_some(Self { view, threats, horizon })
    }

    /// A velocity that is better than `wanted`, if there is one. `end` is where the ship would
    /// stop if left alone, and `last` is the last tick's answer.
    pub fn instead_of(
        &self,
        wanted: Vector,
        end: Option<Goal>,
        last: Option<Vector>,
    ) -> Option<Vector> {
        let (view, top) = (self.view, self.view.now.ship.max_speed);
        let danger = self.danger(&self.path(wanted, end));
        if danger == 0.0 {
            return None;
        }
        let ahead = wanted.try_normalize(0.0).unwrap_or(view.now.nose());
        let change = |velocity: Vector| {
            let unsteady = last.map_or(0.0, |last| (velocity - last).norm());
            // A little cheaper to the right, so that two ships that meet head on agree.
            let leftward = 0.1 * ahead.perp(&velocity);
            ((velocity - wanted).norm() + STEADINESS * unsteady + leftward) / top
        };
        let cost = |velocity: Vector| change(velocity) + self.danger(&self.path(velocity, None));

        let turned = |angle: f64| ahead * unit(angle).x + left_of(ahead) * unit(angle).y;
        let slight = [-0.1, 0.1, -0.25, 0.25].map(|angle| turned(angle) * wanted.norm());
        let fan = (0..SPOKES).flat_map(|spoke| {
            let way = turned(TAU * spoke as f64 / SPOKES as f64);
            [1.0, 0.6, 0.25].map(|fraction| way * (fraction * top))
        });
        let plain = [view.now.state.velocity.cap_magnitude(top), Vector::zeros()];
        let (mut best, mut least) = (None, change(wanted) + danger);
        for velocity in last.into_iter().chain(slight).chain(plain).chain(fan) {
            // The more expensive tests come last, and only for a velocity that is still in the running.
            if change(velocity) < least && cost(velocity) < least {
                let velocity = view.unhurried(velocity);
                let cost = cost(velocity);
                if cost < least {
                    (best, least) = (Some(velocity), cost);
                }
            }
        }
        best
    }

    fn time_at(&self, piece: usize) -> f64 {
        // The early pieces are shorter, since the path bends most there and matters most.
        let fraction = piece as f64 / PIECES as f64;
        self.horizon * fraction * (1.0 + 2.0 * fraction) / 3.0
    }

    /// Where the ship goes as it turns, pushes until it has `velocity`, and holds that until `end`.
    fn path(&self, velocity: Vector, end: Option<Goal>) -> Path {
        let (view, state) = (self.view, self.view.now.state);
        let change = velocity - state.velocity;
        // The sine of half the turn is near enough to its fraction of a half turn's time.
        let turn = ((1.0 - view.now.nose().dot(&direction_of(change))).max(0.0) / 2.0).sqrt();
        let (delay, burn) = (view.flip * turn, change.norm() / view.push);
        std::array::from_fn(|piece| {
            let time = self.time_at(piece);
            let pushed = (time - delay).max(0.0);
            let gained =
                if pushed < burn { pushed * pushed / (2.0 * burn) } else { pushed - burn / 2.0 };
            let travel = state.velocity * time + change * gained;
            state.position
                + end.map_or(travel, |end| {
                    // It goes no further than the goal, as the goal sees it, or than it must to stop.
                    let (carried, speed) =
                        (end.velocity * time, (state.velocity - end.velocity).norm());
                    let furthest =
                        (end.position - state.position).norm().max(view.room_to_stop(speed) / 2.0);
                    carried + (travel - carried).cap_magnitude(furthest)
                })
        })
    }

    /// How deeply and how soon `path` cuts into the threats' clearances.
    fn danger(&self, path: &Path) -> f64 {
        let mut danger = 0.0;
        for &Threat { obstacle, clearance, .. } in &self.threats {
            let seen = |piece: usize| path[piece] - obstacle.velocity * self.time_at(piece);
            let contact = self.view.contact(obstacle);
            for piece in 0..PIECES {
                let gap = obstacle.distance_to_path(seen(piece), seen(piece + 1)) - contact;
                // A fast obstacle may turn or brake, so it gets more room the further ahead that is.
                let doubt = (WAYWARD * obstacle.velocity.norm() * self.time_at(piece + 1))
                    .min(2.0 * clearance);
                let depth = (clearance + doubt - gap).max(0.0) / (self.view.clearance + doubt);
                // Past a touch, a deeper cut is only a little worse.
                danger += TOUCH_COST * (depth.min(1.0) + depth / 4.0) / (piece + 1) as f64;
            }
        }
        danger
    }
}
