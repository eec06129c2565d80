//! Keeping clear of moving obstacles: try a fan of velocities, each as the ship could really reach
//! it, and take the one that best trades keeping clear against keeping on.

use super::Obstacle;
use super::view::{Role, View};
use crate::control::goal::Goal;
use crate::control::scales::{DIRECTIONS, LOOKAHEAD};
use crate::control::situation::direction_of;
use crate::physics::{Vector, angle_of, fan, from_body, nearest_on_segment, unit};

/// A path is tried as this many straight pieces.
const PIECES: usize = 5;
/// What a path that just touches an obstacle at once costs, in changes of velocity by top speed.
const TOUCH_COST: f64 = 8.0;
/// The weight of a change from the last choice, beside one from the wanted velocity. It keeps the
/// ship from dithering between two ways that are as good.
const STEADINESS: f64 = 0.4;
/// By what fraction of the distance that it covers an obstacle may stray from its line.
const STRAYING: f64 = 0.15;

#[derive(Clone, Copy)]
struct Threat<'a> {
    obstacle: &'a Obstacle,
    /// The velocity of its nearest point, and for how many seconds it is expected to keep that.
    velocity: Vector,
    duration: f64,
    /// How fast it may stray from its line, in m/s.
    straying: f64,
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
    /// The velocity of the body that the ship is nearest to running into, for the guard.
    pub closest: Option<Vector>,
}

impl<'a> Dodge<'a> {
    /// Unless the ship `heeds_peers`, it leaves it to them to go round, and to the guard.
    pub fn new(view: &'a View<'a>, heeds_peers: bool) -> Self {
        let (top, position) = (view.now.ship.max_speed, view.position());
        // Time to step aside, with some to spare, and to shed half of its speed.
        let horizon = 1.5 * view.sidestep_time() + top / (2.0 * view.push);
        let mut dodge = Self { view, threats: Vec::new(), horizon, closest: None };
        if view.obstacles.fastest == 0.0 && view.own.is_none() {
            return dodge;
        }
        // In a crowd the nearest are enough, so the search widens only while it finds few.
        let reach = (top + view.obstacles.fastest) * horizon + view.radius + view.clearance;
        let mut neighbours = Vec::new();
        for fraction in [0.25, 0.5, 1.0] {
            neighbours.clear();
            view.obstacles.near(position, fraction * reach, |obstacle| {
                if obstacle.top_speed() > 0.0 || obstacle.signal.is_some() {
                    neighbours.push(obstacle);
                }
            });
            if neighbours.len() > 2 * usize::from(LOOKAHEAD) {
                break;
            }
        }
        let mut least_spare = view.clearance;
        // A rocket that is turning the wrong way must first stop that turn, and then undo it.
        let unwinding =
            2.0 * view.now.state.spin.abs() * view.now.body.inertia / view.now.ship.torque;
        let braking = view.braking().after(view.flip + unwinding.min(view.flip));
        for obstacle in neighbours {
            let (role, offset) = (view.role(obstacle), obstacle.offset_from(position));
            let (velocity, gap) =
                (obstacle.velocity_at(position + offset), view.gap(obstacle, position));
            if !matches!(role, Role::Ignored | Role::Peer(_)) && velocity.norm() < top {
                let closing = view.now.state.velocity - velocity;
                let distance = braking.distance(closing.norm() + view.push * view.now.dt);
                let end = position + direction_of(closing) * distance;
                let spare = obstacle.distance_to_path(position, end) - view.contact(obstacle);
                // Of two that it would run into, the nearer counts.
                let spare = if spare < 0.0 { gap - reach } else { spare };
                if spare < least_spare
                    && (velocity != Vector::zeros() || matches!(role, Role::Follower))
                {
                    (least_spare, dodge.closest) = (spare, Some(velocity));
                }
            }
            let duration = match role {
                Role::Moving => horizon,
                // One that creeps is steered round as if still, and matters here only if it may reach the ship.
                Role::Still
                    if -velocity.dot(&direction_of(offset)) * horizon
                        >= gap - view.clearance / 4.0 =>
                {
                    horizon
                }
                // Path finding is off while the leader turns, so a holonomic wingman dodges the
                // leader here. A rocket swerves too slowly to dodge its leader or, in the next arm,
                // another wingman.
                Role::Escorted if view.is_turning && view.holonomic.is_some() => horizon,
                Role::Peer(peer)
                    if view.is_turning
                        && view.holonomic.is_none()
                        && view.own.is_some_and(|it| it.is_in_formation_with(peer)) =>
                {
                    continue;
                }
                // A ship goes no further than its destination.
                Role::Peer(peer) if heeds_peers && !view.bars_path(obstacle) => {
                    let stays =
                        peer.plan.destination.filter(|_| peer.plan.formation_stop.is_none());
                    stays.map_or(horizon, |offset| (offset.norm() / velocity.norm()).min(horizon))
                }
                _ => continue,
            };
            dodge.add_threat(obstacle, velocity, duration);
        }
        dodge.threats.sort_by(|a, b| a.leeway.total_cmp(&b.leeway));
        dodge.threats.truncate(usize::from(LOOKAHEAD));
        dodge
    }

    fn add_threat(&mut self, obstacle: &'a Obstacle, velocity: Vector, duration: f64) {
        let (view, horizon) = (self.view, self.horizon);
        let (offset, gap) =
            (obstacle.offset_from(view.position()), view.gap(obstacle, view.position()));
        // The ship may yet speed up toward it, so half of its top speed is added.
        let closing = view.now.state.velocity - velocity;
        let approach = closing.dot(&direction_of(offset)).max(0.0) + view.now.ship.max_speed / 2.0;
        if gap - view.clearance > approach * horizon {
            return;
        }
        // How near it comes if neither changes course, and how much that leaves time to correct.
        let (nearest, fraction) = nearest_on_segment(offset, offset - closing * horizon);
        let leeway = nearest.norm() - view.contact(obstacle)
            + view.push * (fraction * horizon).powi(2) / 8.0;
        // Half of a narrowed clearance, so that a ship on its station is not in danger.
        let clearance = view.clearance_for(obstacle);
        let clearance = if clearance < view.clearance { clearance / 2.0 } else { clearance };
        // What keeps pace with the ship's goal is likely to swerve only when that does.
        let pace = view.escort.map_or(Vector::zeros(), |goal| goal.velocity);
        let straying = STRAYING * velocity.norm().min((velocity - pace).norm());
        self.threats.push(Threat { obstacle, velocity, duration, straying, clearance, leeway });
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
        if self.threats.is_empty() {
            return None;
        }
        let danger = self.danger(&self.path(wanted, end));
        if danger == 0.0 {
            return None;
        }
        let ahead = wanted.try_normalize(0.0).unwrap_or(view.now.nose());
        let change = |velocity: Vector| {
            let unsteady = last.map_or(0.0, |last| (velocity - last).norm());
            // The right is cheaper, so that two ships that meet agree, and a crowd forms a roundabout.
            let leftward = 0.4 * ahead.perp(&velocity);
            ((velocity - wanted).norm() + STEADINESS * unsteady + leftward) / top
        };
        let cost = |velocity: Vector| change(velocity) + self.danger(&self.path(velocity, None));

        let turned = |angle: f64| from_body(unit(angle), ahead);
        let slight = [-0.1, 0.1, -0.25, 0.25].map(|angle| turned(angle) * wanted.norm());
        let fan = fan(angle_of(ahead), DIRECTIONS)
            .flat_map(|way| [1.0, 0.6, 0.25].map(|fraction| way * (fraction * top)));
        let plain = [view.now.state.velocity.cap_magnitude(top), Vector::zeros()];
        let (mut best, mut least) = (None, change(wanted) + danger);
        for velocity in last.into_iter().chain(slight).chain(plain).chain(fan) {
            // The more expensive tests come last, and only for a velocity that is still in the running.
            if change(velocity) < least && cost(velocity) < least {
                let velocity = view.limit_speed(velocity);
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
                    let furthest = (end.position - state.position)
                        .norm()
                        .max(view.braking().distance(speed) / 2.0);
                    carried + (travel - carried).cap_magnitude(furthest)
                })
        })
    }

    /// How deeply and how soon `path` cuts into the threats' clearances.
    fn danger(&self, path: &Path) -> f64 {
        let mut danger = 0.0;
        for &Threat { obstacle, velocity, duration, straying, clearance, .. } in &self.threats {
            let seen = |piece: usize| path[piece] - velocity * self.time_at(piece).min(duration);
            let contact = self.view.contact(obstacle);
            for piece in 0..PIECES {
                let gap = obstacle.distance_to_path(seen(piece), seen(piece + 1)) - contact;
                // A fast obstacle may turn or brake, so it gets more room the further ahead that is.
                let margin = (straying * self.time_at(piece + 1)).min(2.0 * clearance);
                let depth = (clearance + margin - gap).max(0.0) / (self.view.clearance + margin);
                // Past a touch, a deeper cut is only a little worse.
                danger += TOUCH_COST * (depth.min(1.0) + depth / 4.0) / (piece + 1) as f64;
            }
        }
        danger
    }
}
