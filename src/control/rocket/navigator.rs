//! Decides when to correct a plan and when to look for a new one. A search is spread over several
//! ticks, so that no one of them is expensive.

use super::chase::Chase;
use super::manoeuvre::Manoeuvre;
use super::planner::{GUESSES, Planner, Tried};
use crate::control::scales::{MOMENT, PATIENCE};
use crate::physics::{Load, Vector};

/// How many steps the planner may take in one tick.
const STEPS: usize = 3;
/// For how many ticks the best guess is made quicker, before its miss alone is corrected.
const OPTIMISING_TICKS: usize = 3;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Navigator {
    plan: Option<Manoeuvre>,
    /// The best that the search under way has found, and how many ticks it has had.
    search: Option<(Manoeuvre, usize)>,
    /// Seconds until the plan is next tried out.
    recheck: f64,
    /// Seconds until another search may begin.
    patience: f64,
    /// Seconds spent on a goal that has kept its velocity.
    spent: f64,
    /// The longest that the planner has expected the job to take, in seconds.
    expected: f64,
}

impl Navigator {
    pub fn is_busy(&self) -> bool {
        self.plan.is_some() || self.search.is_some()
    }

    /// The load for this tick, if there is a plan worth flying.
    pub fn fly(&mut self, chase: &Chase, upright: Option<f64>) -> Option<Load> {
        self.plan.iter_mut().for_each(|plan| plan.update(chase, upright));
        self.search.iter_mut().for_each(|(draft, _)| draft.update(chase, upright));
        self.recheck -= chase.now.dt;
        self.patience -= chase.now.dt;

        let planner = Planner::new(chase, upright);
        let is_steady = chase.goal.acceleration == Vector::zeros()
            && chase.tolerance == chase.now.ship.tolerance();
        self.spent = if is_steady { self.spent + chase.now.dt } else { 0.0 };
        self.expected = self.expected.max(planner.time);
        // To hover is slow but sure. A keel in an updraught needs it, as each turn tosses the ship up.
        let has_other_way = upright.is_some() || chase.now.world.turning_drift() == 0.0;
        let has_given_up = has_other_way && self.spent > PATIENCE * self.expected;
        let needs_a_plan = match self.plan {
            Some(mut plan) if self.recheck <= 0.0 => {
                plan.split_last_burn(chase);
                let tried = planner.correct(plan, 2);
                self.adopt(&tried);
                planner.misses(&tried.end)
            }
            plan => plan.is_none(),
        };
        if self.search.is_some() || (needs_a_plan && self.patience <= 0.0 && !has_given_up) {
            self.search_on(chase, &planner);
        }

        // Advance the unfinished plan too, so that it starts from the current tick.
        let drafted = self.search.as_mut().map(|(draft, _)| draft.fly(chase));
        let planned = self.plan.as_mut().map(|plan| plan.fly(chase));
        self.search.take_if(|(draft, _)| draft.is_over());
        if self.plan.take_if(|plan| plan.is_over()).is_some() {
            self.patience = 0.0;
        }
        planned.or(drafted)
    }

    fn adopt(&mut self, tried: &Tried) {
        (self.plan, self.recheck) = (Some(tried.plan), MOMENT * tried.end.time);
    }

    fn search_on(&mut self, chase: &Chase, planner: &Planner) {
        let (draft, ticks) = self.search.take().unzip();
        let ticks = ticks.unwrap_or(0);
        match draft {
            Some(draft) if ticks == GUESSES + OPTIMISING_TICKS => {
                let found = planner.correct(draft, 2 * STEPS);
                let present = self.plan.map(|plan| planner.score(&planner.correct(plan, 0).end));
                let is_better = present.is_none_or(|score| planner.score(&found.end) < score);
                if is_better && !planner.is_useless(&found.end) {
                    self.adopt(&found);
                }
                self.patience = MOMENT * chase.flip;
            }
            Some(draft) if ticks >= GUESSES => {
                self.search = Some((planner.optimise(draft, STEPS).plan, ticks + 1));
            }
            _ => {
                let guess = planner.optimise(planner.guess(ticks), STEPS);
                let kept = draft.filter(|&draft| planner.optimise(draft, 0).cost <= guess.cost);
                self.search = Some((kept.unwrap_or(guess.plan), ticks + 1));
            }
        }
    }
}
