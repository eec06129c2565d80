//! When a rocket has no need of its nose.

use super::chase::Chase;
use super::cruise::close_enough;
use super::flip;
use crate::control::goal::Objective;
use crate::control::situation::{Situation, direction_of};
use crate::physics::{Load, Vector};

/// Whether a rocket whose order has chosen `load` could point any way, and lose nothing by it.
pub(in crate::control) fn can_spare_nose(now: &Situation, load: Load, order: Objective) -> bool {
    let (ship, state) = (now.ship, now.state);
    let is_coasting =
        || now.hull_pull_at(state.velocity) == Vector::zeros() && now.body.drag.side_drag == 0.0;
    let is_near = |wanted: Vector| (wanted - state.velocity).norm() <= close_enough(now, wanted);
    match order {
        Objective::Hold(velocity) => is_coasting() && is_near(velocity),
        Objective::Reach(goal) if (goal.position - state.position).norm() < ship.tolerance() => {
            load == now.coasting()
        }
        Objective::Reach(goal) if is_coasting() && goal.acceleration == Vector::zeros() => {
            // It is on course at top speed, with time to turn away and back before it must brake.
            let chase = Chase::new(now, goal, 0.0);
            let (course, speed) = (direction_of(chase.remaining), chase.velocity.norm());
            let needed = flip::room_needed(&chase, speed) + speed * chase.flip;
            is_near(goal.velocity + course * chase.closing_speed(course, ship.max_speed))
                && chase.remaining.norm() > needed
        }
        _ => false,
    }
}
