//! Notices where a flight without the rest of the level could differ from the real one.
//!
//! Rapier solves contacts one after another, and the order changes the result. With one contact
//! there is no order. With more, it can depend on bodies anywhere in the level.

use std::cell::LazyCell;

use rapier2d::prelude::{ColliderHandle, RigidBodyHandle};

use super::constants::{CROWD, LISTED};
use super::forecaster::Forecaster;
use super::reach::earliest;
use super::stage::Step;
use super::survey::Kind;
use super::sweep::{Nearby, Sweep, bounds_of};
use crate::caveat::Caveat;
use crate::forecast::Forecast;

/// Why a flight may be inexact. Each figure is the number of ticks that pass before that applies.
#[derive(Default)]
pub(super) struct Doubts {
    /// The result depends on an order that the whole level decides.
    pub order: Option<usize>,
    /// The shot reaches a dynamic body, or one could reach it.
    pub dynamic: Option<usize>,
    /// A pair of colliders asks for hooks.
    pub hooks: Option<usize>,
    /// The moving bodies that the shot reaches.
    pub reached: Vec<RigidBodyHandle>,
}

pub(super) struct Flight {
    pub forecast: Forecast<ColliderHandle>,
    pub doubts: Doubts,
}

impl Forecaster<'_> {
    /// The area that the shot swept in `step`, and the area that it would have swept if continuous
    /// collision detection had not stopped it.
    pub(super) fn sweeps_of(&self, step: &Step) -> impl Iterator<Item = Sweep> + Clone + use<> {
        let (from, radius) = (step.from, self.radius);
        let ends = [step.to].into_iter().chain(step.swept_to);
        ends.map(move |to| Sweep { from, to, radius })
    }

    /// Adds the doubts that arise in the step that followed `tick` ticks.
    pub(super) fn note_doubts(
        &self,
        doubts: &mut Doubts,
        nearby: &mut Nearby,
        step: &Step,
        tick: usize,
    ) {
        let (survey, sweeps) = (&self.survey, self.sweeps_of(step));
        let is_listed = !self.subject.rigid.is_ccd_enabled() && survey.fixed <= LISTED;
        let order_of_sweep_counts = step.swept_to.is_some() && !is_listed;
        let mut swept = 0;
        for item in nearby.within(bounds_of(sweeps.clone())) {
            let collider = &survey.sets.colliders[item.handle];
            let touches =
                LazyCell::new(|| sweeps.clone().any(|sweep| survey.touches(item, &sweep)));
            if (self.subject.has_hooks || !collider.active_hooks().is_empty()) && *touches {
                earliest(&mut doubts.hooks, tick);
            }
            if let Some(body) = item.mover.filter(|body| !doubts.reached.contains(body) && *touches)
            {
                doubts.reached.push(body);
                if item.kind == Kind::Dynamic {
                    earliest(&mut doubts.dynamic, tick);
                }
            }
            swept += usize::from(order_of_sweep_counts && !collider.is_sensor() && *touches);
        }
        // The survey has each body where it is now, and the shot may meet one elsewhere.
        if step.meets_dynamic {
            earliest(&mut doubts.dynamic, tick);
        }
        if step.meets_hooks {
            earliest(&mut doubts.hooks, tick);
        }
        // Rapier solves a crowd's contacts first, and packs all pairs' extra manifolds together.
        let others_reorder =
            (step.pairs > 1 && survey.dynamic + 1 >= CROWD) || step.extra_manifolds > 1;
        // A hook can read any body.
        let hooks_read = doubts.hooks.is_some() && self.level.hooks.is_some();
        let order_counts = swept > 1
            || step.new_pairs > 1
            || step.pairs_with_extras > 1
            || ((others_reorder || hooks_read) && self.others_may_move());
        if order_counts {
            earliest(&mut doubts.order, tick);
        }
    }

    /// Why something far away could change every step, if it could: as a pilot's target, by a
    /// joint's place in the solver's order, or by how the step is divided into substeps.
    pub(super) fn global_coupling(&self) -> Option<Caveat> {
        let mut caveats = self.subject.predictor.caveats.iter();
        caveats.find(|it| matches!(it, Caveat::Piloted | Caveat::Jointed | Caveat::SharedStep))
    }

    /// Whether other bodies could put off the shot's sleep. Rapier may leave it in one island with
    /// what it has touched, and splits only one island of the whole level in a step.
    pub(super) fn may_wait_to_sleep(&self, doubts: &Doubts) -> bool {
        let island_of =
            |body| self.level.islands.persistent_island_of(self.level.sets.bodies, body);
        let shares_island = self.subject.handle.and_then(island_of).is_some_and(|own| {
            self.survey.items.iter().any(|item| item.mover.and_then(island_of) == Some(own))
        });
        shares_island || (!doubts.reached.is_empty() && self.others_may_move())
    }
}
