//! How to serve an order among the obstacles that bar a path.

use super::detour::{self, Detour};
use super::parking::Parking;
use super::view::View;
use crate::control::goal::{Goal, Objective};
use crate::control::scales::PATIENCE;
use crate::control::situation::direction_of;
use crate::physics::Vector;

/// What the ship is to do in this tick.
#[derive(Clone, Copy)]
pub(super) enum Steering {
    /// As its order says, since nothing is in the way.
    Order,
    /// Go straight to this goal, and stay on it.
    Reach(Goal),
    /// Fly at the guidance's velocity.
    Velocity,
}

#[derive(Clone, Copy)]
pub(super) struct Guidance {
    pub steering: Steering,
    /// The velocity to fly at, or a rough account of what the steering will do.
    pub velocity: Vector,
    /// Where the ship is to end, if it is to stop.
    pub destination: Option<Goal>,
}

impl Guidance {
    pub fn at(velocity: Vector) -> Self {
        Self { steering: Steering::Velocity, velocity, destination: None }
    }

    pub fn reaching(view: &View, goal: Goal) -> Self {
        let (offset, top) = (goal.position - view.position(), view.now.ship.max_speed);
        let closing = direction_of(offset) * view.braking().speed(offset.norm()).min(top);
        let velocity = (goal.velocity + closing).cap_magnitude(top);
        Self { steering: Steering::Reach(goal), velocity, destination: Some(goal) }
    }
}

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Course {
    /// Whether the ship has come as near to its goal as it can, and that is not on it.
    pub is_blocked: bool,
    parking: Parking,
    /// The path round what is still, and the one round what moves with the goal.
    detour: Option<Detour>,
    relative_detour: Option<Detour>,
    /// The point that it is making for.
    point: Option<Vector>,
}

impl Course {
    /// It gives the view the goal and the width that the path has. `idle` is the time for which the
    /// ship has made no progress, in seconds.
    pub fn guide(&mut self, view: &mut View, objective: &Objective, idle: f64) -> Guidance {
        let (top, position) = (view.now.ship.max_speed, view.position());
        let was_blocked = self.is_blocked;
        (self.is_blocked, self.point) = (false, None);
        let (ordered, stops) = match *objective {
            Objective::Hold(velocity) => {
                return self
                    .hold(view, Guidance { steering: Steering::Order, ..Guidance::at(velocity) });
            }
            Objective::Reach(goal) => (goal, true),
            Objective::Pass(point) => (Goal::still(point), false),
            // A target cannot fly through walls either.
            Objective::Hit { meeting, target } => {
                let block = view.block_between(target, meeting);
                let lead = block
                    .map_or(meeting - target, |it| direction_of(meeting - target) * it.distance);
                (Goal::still(if block.is_some() { target + lead } else { meeting }), false)
            }
        };
        let relative = View { is_relative: view.escort.is_some(), ..*view };
        let spot = self.parking.update(&relative, ordered.position, stops);
        let mut goal = Goal { position: spot.unwrap_or(ordered.position), ..ordered };
        (view.goal, self.point) = (Some(goal.position), Some(goal.position));
        let is_direct = Some(goal.position) == objective.point();
        let mut guidance = match stops || spot.is_some() {
            true => Guidance::reaching(view, goal),
            false => Guidance::at(direction_of(goal.position - position) * top),
        };
        if is_direct {
            guidance.steering = Steering::Order;
        }

        let is_near = (goal.position - position).norm() < view.lookahead(goal.velocity.norm());
        if view.escort.is_some() && !(view.is_turning && self.detour.is_none()) {
            let mut relative = View { is_relative: true, ..*view };
            if let Some(velocity) =
                follow(&mut self.relative_detour, &mut relative, goal.position, true)
            {
                let velocity = (goal.velocity + velocity).cap_magnitude(top);
                guidance = Guidance { steering: Steering::Velocity, velocity, ..guidance };
            }
        }
        // Beside a moving goal, what matters is what lies ahead of them both.
        let is_covered = || view.gap_at(goal.position, view.clearance) < 0.0;
        let stays = view.escort.is_none() && guidance.destination.is_some();
        if view.escort.is_some() && is_near && (view.can_see(goal.position) || is_covered()) {
            guidance = self.hold(view, guidance);
            self.is_blocked = false;
        } else if let Some(velocity) = follow(&mut self.detour, view, goal.position, stays) {
            let dead_end = self.detour.as_ref().and_then(Detour::dead_end);
            goal = dead_end.map_or(goal, Goal::still);
            let destination = guidance.destination.map(|_| goal);
            guidance = match dead_end.and(self.detour.as_ref()).is_some_and(Detour::is_straight) {
                true => Guidance::reaching(view, goal),
                false => Guidance { destination, ..Guidance::at(velocity) },
            };
        }
        // What is on the goal may yet leave, so a ship is not blocked until it has waited a little.
        // One on a route goes on at once.
        let is_waypoint = matches!(objective, Objective::Pass(_));
        let distance = (goal.position - position).norm();
        let has_come_up = distance < view.radius + view.full_clearance;
        let has_waited =
            idle > 2.0 * view.sidestep_time() || (is_waypoint && distance < view.radius / 2.0);
        let is_short = spot.is_some() || goal.position != ordered.position;
        self.is_blocked = is_short && has_come_up && (has_waited || was_blocked);
        guidance
    }

    pub fn has_detour(&self) -> bool {
        self.detour.is_some()
    }

    /// The vertices of the path from the ship to the point that it is making for.
    pub fn vertices(&self, position: Vector) -> impl Iterator<Item = Vector> + Clone {
        let path = self.detour.as_ref().and_then(|it| it.vertices(position, self.point?));
        let direct = path.is_none().then_some([position, self.point.unwrap_or(position)]);
        path.into_iter().flatten().chain(direct.into_iter().flatten())
    }

    /// With no point to make for, the ship goes round what is small and slides along what is not.
    fn hold(&mut self, view: &mut View, wanted: Guidance) -> Guidance {
        let (position, direction, speed) =
            (view.position(), direction_of(wanted.velocity), wanted.velocity.norm());
        let mut length = view.lookahead(speed);
        let Some(block) = view.block_between(position, position + direction * length) else {
            self.detour = None;
            return wanted;
        };
        // It makes for a point on its line that is out in the open, past what is in the way.
        self.point = None;
        length = length.max(block.distance + 2.0 * (view.contact(block.obstacle) + view.clearance));
        let is_open = |point: &Vector| view.gap_at(*point, view.clearance) >= view.clearance;
        let mut points =
            (0..8).map(|step| position + direction * (length * (1.0 + f64::from(step) / 4.0)));
        let round = points.find(is_open).and_then(|point| {
            let velocity = follow(&mut self.detour, view, point, false)?.cap_magnitude(speed);
            let detour = self.detour.as_ref().filter(|detour| detour.dead_end().is_none())?;
            let length = detour::length(detour.vertices(position, point)?);
            (length < PATIENCE * (point - position).norm()).then_some(velocity)
        });
        let velocity = round.unwrap_or_else(|| {
            let toward = direction_of(block.obstacle.offset_from(position));
            let allowed = view.braking().speed(view.gap(block.obstacle, position) - view.clearance);
            view.limit_speed(
                wanted.velocity - toward * (wanted.velocity.dot(&toward) - allowed).max(0.0),
            )
        });
        // It is blocked when it is left with less than a tenth of its speed.
        self.is_blocked = round.is_none() && velocity.norm() < 0.1 * speed;
        Guidance { steering: Steering::Velocity, velocity, ..wanted }
    }
}

/// The velocity, in the view's frame, that leads round what bars the line to `point`, if anything
/// does. It gives the view the path's width.
fn follow(
    detour: &mut Option<Detour>,
    view: &mut View,
    point: Vector,
    stops: bool,
) -> Option<Vector> {
    if view.can_see(point) {
        *detour = None;
        return None;
    }
    let detour = detour.get_or_insert_default();
    detour.update(view, point);
    *view = view.with_width(detour.width());
    Some(view.limit_speed(detour.velocity(view, point, stops)))
}
