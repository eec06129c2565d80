//! Steering round obstacles. It comes after the order's own controller, whose load it passes on
//! untouched while the way is clear.
//!
//! 1. [`course`] finds the way round still obstacles, and notices when there is none.
//! 2. [`dodge`] bends that to keep clear of moving ones.
//! 3. [`guard`] refuses any load after which the ship could not stop clear of the still ones.

mod course;
mod detour;
mod dodge;
mod escape;
mod guard;
mod obstacle;
mod obstacles;
mod search;
mod track;
mod view;
mod wells;

pub use obstacle::Obstacle;
pub use obstacles::Obstacles;

use super::goal::Objective;
use super::situation::Situation;
use super::tracking;
use crate::physics::{Attractor, Load, Vector};
use course::Course;
use dodge::Dodge;
use guard::Guard;
use view::View;

/// All that a ship may have to steer round.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub obstacles: &'a Obstacles,
    pub attractors: &'a [Attractor],
}

/// What avoidance keeps from tick to tick.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Avoidance {
    course: Course,
    dodging: Option<Vector>,
    guard: Guard,
}

impl Avoidance {
    pub fn is_blocked(&self) -> bool {
        self.course.is_blocked
    }

    /// The load to hold in place of the order's `load`, if anything is in the way of its `objective`.
    pub fn amend(
        &mut self,
        now: &Situation,
        around: Surroundings,
        objective: Option<Objective>,
        load: Load,
    ) -> Option<Load> {
        let can_act =
            now.ship.thrust > 0.0 && !(around.obstacles.is_empty() && around.attractors.is_empty());
        let (Some(radius), Some(objective), true) = (now.ship.avoidance, objective, can_act) else {
            *self = Self::default();
            return None;
        };
        let with_wells;
        let obstacles = if around.attractors.is_empty() {
            around.obstacles
        } else {
            with_wells =
                around.obstacles.and(wells::discs(now, around.attractors, radius, &objective));
            &with_wells
        };
        let mut view = View::new(now, obstacles, radius, &objective);
        view.allow_for(wells::growth(&view, around.attractors));
        let (wanted, is_detour) = self.course.velocity(&mut view, &objective);
        let end = match objective {
            Objective::Reach(goal) if !is_detour => Some(goal),
            _ => None,
        };
        self.dodging =
            Dodge::new(&view).and_then(|dodge| dodge.instead_of(wanted, end, self.dodging));
        let steered = self.dodging.or(is_detour.then_some(wanted));
        let own = steered.map(|velocity| tracking::fly_at(now, velocity));
        self.guard.overrule(&view, own.unwrap_or(load), steered.unwrap_or(wanted)).or(own)
    }
}
