//! The velocity that serves an order among still obstacles, and whether the ship is getting anywhere.

use super::detour::Detour;
use super::view::View;
use crate::control::goal::Objective;
use crate::control::situation::direction_of;
use crate::physics::Vector;

/// A rocket lets itself be up to this many times too fast, since it must turn right round to slow
/// down. The guard has it do so when it has to.
const HASTE: f64 = 2.0;
/// A ship that holds a velocity goes round only if that is at most this many times the direct way.
const LONGEST_SWERVE: f64 = 3.0;
/// It is blocked when it is left with less than this fraction of its speed.
const STANDSTILL: f64 = 0.1;

#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Course {
    pub is_blocked: bool,
    detour: Option<Detour>,
}

impl Course {
    /// The velocity to fly at, and whether an obstacle had a say in it. If none did, the velocity is
    /// only a rough account of what the order will do. It narrows the view's clearance if need be.
    pub fn velocity(&mut self, view: &mut View, objective: &Objective) -> (Vector, bool) {
        let (top, position) = (view.now.ship.max_speed, view.position());
        let (point, wanted, stops) = match *objective {
            Objective::Hold(velocity) => return self.holding(view, velocity),
            Objective::Pass(point) | Objective::Hit { meeting: point, .. } => {
                (point, direction_of(point - position) * top, false)
            }
            Objective::Reach(goal) => {
                let offset = goal.position - position;
                let closing = direction_of(offset) * view.speed_for(offset.norm()).min(top);
                let wanted = (goal.velocity + closing).cap_magnitude(top);
                let is_moving = !view.is_slow(goal.velocity);
                // Beside a moving goal, what matters is what lies ahead of them both.
                if is_moving
                    && offset.norm() < view.lookahead(goal.velocity.norm())
                    && view
                        .block_between(position, goal.position)
                        .is_none_or(|block| view.covers_goal(block.obstacle))
                {
                    return self.holding(view, wanted);
                }
                (goal.position, wanted, !is_moving)
            }
        };
        if view.block_between(position, point).is_none() {
            *self = Self::default();
            return (wanted, false);
        }
        (self.round_to(view, point, stops), true)
    }

    /// With no point to make for, the ship goes round what is small and slides along what is not.
    fn holding(&mut self, view: &mut View, wanted: Vector) -> (Vector, bool) {
        let (position, way, speed) = (view.position(), direction_of(wanted), wanted.norm());
        let mut length = view.lookahead(speed);
        let Some(block) = view.block_between(position, position + way * length) else {
            *self = Self::default();
            return (wanted, false);
        };
        // It makes for a point on its line that is out in the open, past what is in the way.
        length = length.max(block.distance + 2.0 * (view.contact(block.obstacle) + view.clearance));
        let is_open = |point: &Vector| view.is_open(*point, view.clearance);
        let beyond = (0..8)
            .map(|step| position + way * (length * (1.0 + f64::from(step) / 4.0)))
            .find(is_open);
        let round = beyond.and_then(|point| {
            let velocity = self.round_to(view, point, false).cap_magnitude(speed);
            let detour = self.detour.as_ref().filter(|detour| !detour.is_shut)?;
            (detour.length(position, point) < LONGEST_SWERVE * (point - position).norm())
                .then_some(velocity)
        });
        let velocity = round.unwrap_or_else(|| {
            let toward = direction_of(block.obstacle.offset_from(position));
            let remaining = view.gap(block.obstacle, position) - view.clearance;
            view.unhurried(
                wanted - toward * (wanted.dot(&toward) - view.speed_for(remaining)).max(0.0),
            )
        });
        self.is_blocked = round.is_none() && velocity.norm() < STANDSTILL * speed;
        (velocity, true)
    }

    /// The velocity that leads round what is between the ship and `point`.
    fn round_to(&mut self, view: &mut View, point: Vector, stops: bool) -> Vector {
        let detour = Detour::update(self.detour.take(), view, point);
        let (position, top) = (view.position(), view.now.ship.max_speed);
        let dead_end =
            if detour.has_corners() { None } else { view.block_between(position, point) };
        // Whatever is on its goal may yet leave, so it is not blocked until it has come up to that.
        let has_come_up = dead_end.is_some_and(|block| block.distance < 2.0 * view.clearance);
        self.is_blocked = detour.is_shut || has_come_up || detour.is_stuck(view);
        let detour = self.detour.insert(detour);
        match dead_end {
            // Within another clearance it rests, and does not creep on for ever.
            Some(block) if block.distance < view.clearance => Vector::zeros(),
            Some(block) => direction_of(point - position) * view.speed_for(block.distance).min(top),
            None => {
                let velocity = view.unhurried(detour.velocity(view, point, stops));
                let (way, speed) = (direction_of(velocity), velocity.norm());
                let most = if view.any_way.is_some() { speed } else { (HASTE * speed).min(top) };
                way * view.now.state.velocity.dot(&way).min(most).max(speed)
            }
        }
    }
}
