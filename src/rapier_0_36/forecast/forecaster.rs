//! Chooses the cheapest flight that is exact, or as near as the game's [`Effort`] allows.

use std::cell::OnceCell;

use rapier2d::prelude::ColliderHandle;

use super::super::{Bridge, Shot};
use super::alone::Excerpt;
use super::copy::Moving;
use super::doubts::Flight;
use super::drives::Drives;
use super::level::{Effort, Level};
use super::reach::{Reach, earliest};
use super::subject::Subject;
use super::survey::Survey;
use crate::aim::ShotForecaster;
use crate::caveat::Caveat;
use crate::error::Result;
use crate::forecast::{Forecast, Recorder, Until};
use crate::physics::State;

/// With no more colliders awake than this, a whole copy costs about what the shot's own steps do,
/// ten times over.
const FEW: usize = 32;

/// How exact a flight must be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Care {
    /// The flight only guides aim's search, so it need not be exact.
    Rough,
    Full,
}

/// One body and one level.
pub(super) struct Forecaster<'a> {
    pub bridge: &'a Bridge,
    pub level: Level<'a>,
    pub survey: Survey<'a>,
    pub subject: Subject,
    /// How far from the shot's centre Rapier could make a contact.
    pub radius: f32,
    drives: Drives<'a>,
    /// The index that each collider of a new shot will get.
    new_indices: OnceCell<Vec<u32>>,
    pub has_rivals: OnceCell<bool>,
}

impl<'a> Forecaster<'a> {
    pub fn new(bridge: &'a Bridge, level: Level<'a>, subject: Subject) -> Self {
        let parameters = level.sets.integration_parameters;
        let slack = 2.0 * parameters.prediction_distance() + parameters.allowed_linear_error();
        Self {
            bridge,
            level,
            survey: Survey::new(level.sets, subject.handle),
            radius: subject.extent + subject.rigid.soft_ccd_prediction() + slack,
            drives: Drives::new(bridge, level.sets, subject.handle),
            subject,
            new_indices: OnceCell::new(),
            has_rivals: OnceCell::new(),
        }
    }

    pub fn dt(&self) -> f32 {
        self.level.sets.integration_parameters.dt
    }

    pub fn recorder(&self, until: Until) -> Result<Recorder<ColliderHandle>> {
        Recorder::new(self.subject.state(), self.dt().into(), until)
    }

    /// Indices for the shot's colliders that compare with all up to `highest` as the real ones do.
    pub fn indices_of_shot(&self, highest: u32) -> Vec<u32> {
        let (sets, colliders) = (self.level.sets, &self.subject.colliders);
        let index_of = |handle: ColliderHandle| handle.into_raw_parts().0;
        if let Some(handle) = self.subject.handle {
            return sets.bodies[handle].colliders().iter().copied().map(index_of).collect();
        }
        if self.survey.first_gap > highest {
            return vec![u32::MAX; colliders.len()];
        }
        // Rapier reuses the places of removed colliders, and tells which is next only by doing it.
        let inserted = || {
            let mut copy = sets.colliders.clone();
            colliders.iter().map(|collider| index_of(copy.insert(collider.clone()))).collect()
        };
        self.new_indices.get_or_init(inserted).clone()
    }

    pub fn forecast(
        &self,
        until: Until,
        care: Care,
        excerpt: &mut Excerpt,
    ) -> Result<Forecast<ColliderHandle>> {
        let mut flight = match self.fly_alone(until, excerpt)? {
            Some(flight) => flight,
            None => self.fly_in_copy(until, Moving::Only(&[]))?,
        };
        let mut met = self.reach_of(&flight).on_course(&flight.doubts.reached);
        // For a rough flight, bodies at rest may as well be fixed.
        let is_full = care == Care::Full;
        if is_full {
            met.extend(&flight.doubts.reached);
            self.assess(&mut flight);
        }
        // A body that is not stepped stands still, so each flight can meet more that should move.
        let mut moving = Vec::new();
        while met.iter().any(|body| !moving.contains(body))
            && !(is_full && self.wants_everything(&flight))
        {
            moving.append(&mut met);
            flight = self.fly_in_copy(until, Moving::Only(&moving))?;
            met = self.reach_of(&flight).on_course(&flight.doubts.reached);
            if is_full {
                self.assess(&mut flight);
            }
        }
        if !is_full {
            return Ok(flight.forecast);
        }
        if self.wants_everything(&flight) {
            flight = self.fly_in_copy(until, Moving::All)?;
            self.assess(&mut flight);
            (flight.doubts.order, flight.doubts.loose) = (None, None);
        }

        let Flight { mut forecast, doubts } = flight;
        for (caveat, tick) in [
            (Caveat::MovingBodies, doubts.loose),
            (self.tie_to_everything().unwrap_or(Caveat::ContactOrder), doubts.order),
            (Caveat::MovedByGame, doubts.scripted),
            (Caveat::NoHooks, doubts.hooks.filter(|_| self.level.hooks.is_none())),
        ] {
            tick.inspect(|&tick| forecast.doubt(caveat, tick));
        }
        let of_the_step = |caveat: &Caveat| matches!(caveat, Caveat::Paused | Caveat::VaryingStep);
        for caveat in self.subject.predictor.caveats.list().into_iter().filter(of_the_step) {
            forecast.doubt(caveat, 0);
        }
        Ok(forecast)
    }

    fn reach_of(&self, flight: &Flight) -> Reach<'_> {
        let states = &flight.forecast.states;
        Reach::new(&self.survey, &self.subject.groups, &self.drives, states, self.radius)
    }

    /// Adds the doubts that come from the rest of the level.
    fn assess(&self, flight: &mut Flight) {
        let (threats, doubts) = (self.reach_of(flight).threats(), &mut flight.doubts);
        threats.loose.inspect(|&tick| earliest(&mut doubts.loose, tick));
        doubts.scripted = threats.scripted;
        if self.tie_to_everything().is_some() {
            earliest(&mut doubts.order, 0);
        }
        if let Some(tick) = flight.forecast.rests_from().filter(|_| self.may_wait_to_sleep(doubts))
        {
            earliest(&mut doubts.order, tick);
        }
    }

    fn wants_everything(&self, Flight { doubts, .. }: &Flight) -> bool {
        let (order, loose) = (doubts.order, doubts.loose);
        match self.level.effort {
            Effort::Quick => false,
            Effort::Balanced if self.survey.awake > FEW => {
                order.is_some_and(|order| loose.is_none_or(|loose| order < loose))
            }
            _ => order.or(loose).is_some(),
        }
    }
}

/// Fires one shot many times, for aim.
pub(super) struct Firing<'a, 'b> {
    pub forecaster: Forecaster<'a>,
    pub shot: &'b Shot,
    pub excerpt: Excerpt,
}

impl ShotForecaster for Firing<'_, '_> {
    type Thing = ColliderHandle;

    fn forecast(&mut self, launch: State, until: Until) -> Result<Forecast<ColliderHandle>> {
        self.forecaster.subject.relaunch(self.shot, launch)?;
        self.forecaster.forecast(until, Care::Full, &mut self.excerpt)
    }

    fn estimate(&mut self, launch: State, until: Until) -> Result<Forecast<ColliderHandle>> {
        self.forecaster.subject.relaunch(self.shot, launch)?;
        self.forecaster.forecast(until, Care::Rough, &mut self.excerpt)
    }
}
