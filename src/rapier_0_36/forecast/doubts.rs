//! Notices where a flight without the rest of the level could part from the real one.
//!
//! Rapier solves contacts one after another, and the order changes the result. With one contact
//! there is no order. With more, it can depend on bodies anywhere in the level.

use std::cell::LazyCell;

use rapier2d::parry::bounding_volume::BoundingVolume;
use rapier2d::prelude::{ColliderHandle, RigidBodyHandle};

use super::forecaster::Forecaster;
use super::reach::earliest;
use super::stage::Step;
use super::survey::{Item, Nearby, Sweep, bounds_of};
use crate::caveat::Caveat;
use crate::forecast::Forecast;

/// Rapier solves a group of contacts ahead of the others once it has this many, which takes at
/// least as many bodies.
const CROWD: usize = 125;
/// Rapier sweeps a body against fixed colliders in order of handle, up to this many. Past that,
/// and for a body with CCD enabled, the order is that of its tree of the whole level.
const LISTED: usize = 512;

/// Each is the number of ticks that pass before the doubt arises.
#[derive(Default)]
pub(super) struct Doubts {
    /// The result depends on an order that the whole level decides.
    pub order: Option<usize>,
    /// The shot reaches a dynamic body.
    pub loose: Option<usize>,
    /// A kinematic body that the game places in each tick could get to it.
    pub scripted: Option<usize>,
    /// It meets a pair that asks for hooks.
    pub hooks: Option<usize>,
    /// The moving bodies that it reaches.
    pub reached: Vec<RigidBodyHandle>,
}

pub(super) struct Flight {
    pub forecast: Forecast<ColliderHandle>,
    pub doubts: Doubts,
}

impl Forecaster<'_> {
    /// The ground that the shot covered in `step`, and that which it would have if not stopped.
    pub(super) fn sweeps_of(&self, step: &Step) -> impl Iterator<Item = Sweep> + Clone + use<> {
        let (from, radius) = (step.from, self.radius);
        [Some(step.to), step.swept_to].into_iter().flatten().map(move |to| Sweep {
            from,
            to,
            radius,
        })
    }

    /// Looks over the step that followed `tick` ticks.
    pub(super) fn watch(&self, doubts: &mut Doubts, nearby: &mut Nearby, step: &Step, tick: usize) {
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
                if !survey.sets.bodies[body].is_kinematic() {
                    earliest(&mut doubts.loose, tick);
                }
            }
            swept += usize::from(order_of_sweep_counts && !collider.is_sensor() && *touches);
        }
        // The survey has each body where it is now, and the shot may meet one elsewhere.
        for (meets, doubt) in
            [(step.meets_loose, &mut doubts.loose), (step.meets_hooks, &mut doubts.hooks)]
        {
            if meets {
                earliest(doubt, tick);
            }
        }
        let is_crowded = survey.awake > 0 && survey.dynamic + 1 >= CROWD;
        let order_counts = swept > 1
            || step.new_pairs > 1
            || step.pairs_with_extras > 1
            || (step.pairs > 1 && is_crowded)
            || (step.extra_manifolds > 1 && *self.has_rivals.get_or_init(|| self.find_rivals()));
        if order_counts {
            earliest(&mut doubts.order, tick);
        }
    }

    /// Why something far away could change every step, if it could: as a pilot's target, by a
    /// joint's place in the solver's order, or by how the step is cut up.
    pub(super) fn tie_to_everything(&self) -> Option<Caveat> {
        let is_tie = |caveat: &Caveat| match caveat {
            Caveat::Piloted | Caveat::Jointed => true,
            Caveat::SharedStep => self.survey.dynamic > 0,
            _ => false,
        };
        self.subject.predictor.caveats.list().into_iter().find(is_tie)
    }

    /// Whether other bodies could put off the shot's sleep. Rapier may leave it in one island with
    /// what it has touched, and splits only one island of the whole level in a step.
    pub(super) fn may_wait_to_sleep(&self, doubts: &Doubts) -> bool {
        let island_of =
            |body| self.level.islands.persistent_island_of(self.level.sets.bodies, body);
        let has_mates = self.subject.handle.and_then(island_of).is_some_and(|own| {
            self.survey.items.iter().any(|item| item.mover.and_then(island_of) == Some(own))
        });
        has_mates || (self.survey.awake > 0 && !doubts.reached.is_empty())
    }

    /// Whether other pairs may have several manifolds too. Rapier packs all such manifolds into
    /// groups together, which can reorder the shot's. Only a shape with parts has more than one.
    fn find_rivals(&self) -> bool {
        let survey = &self.survey;
        let has_parts = |item: &&Item| !survey.sets.colliders[item.handle].shape().is_convex();
        let is_loose = |item: &Item| item.mover.is_some();
        let below = |item: &Item| {
            // Whatever is above it may yet fall on it.
            let far = survey.fixed_bounds.extents().max_element();
            let up = -survey.sets.gravity.normalize_or_zero() * far;
            let region = item.bounds.merged(&item.bounds.translated(up));
            survey.within(region).any(is_loose)
        };
        survey.awake > 0 && survey.items.iter().filter(has_parts).any(below)
    }
}
