//! Chooses the cheapest flight that is exact, or as near as the game's [`Effort`] allows.

use std::cell::OnceCell;
use std::collections::HashSet;

use rapier2d::prelude::{ColliderHandle, RigidBodyHandle};

use super::super::{Bridge, Shot};
use super::doubts::{Doubts, Flight};
use super::excerpt::Excerpt;
use super::history::padding;
use super::level::{Effort, Level};
use super::reach::{Reach, earliest};
use super::subject::Subject;
use super::survey::{Item, Survey};
use crate::aim::ShotForecaster;
use crate::caveat::Caveat;
use crate::error::Result;
use crate::forecast::{Forecast, ForecastBuilder, Until};
use crate::physics::{Integrator, State};

/// With no more colliders awake than this, stepping the whole world costs at most about ten times
/// as much as stepping the shot alone.
const FEW_AWAKE: usize = 32;

/// How exact a flight must be.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Accuracy {
    /// The flight only guides aim's search, so it need not be exact.
    Estimate,
    Full,
}

/// Makes forecasts for one body in one level.
pub(super) struct Forecaster<'a> {
    pub bridge: &'a Bridge,
    pub level: Level<'a>,
    pub survey: Survey<'a>,
    pub subject: Subject,
    /// How far from the shot's centre Rapier could make a contact.
    pub radius: f32,
    /// The index that each collider of a new shot will get.
    pub new_indices: OnceCell<Vec<u32>>,
    /// See [`Self::awake_after_trial_step`].
    trial: OnceCell<Option<HashSet<RigidBodyHandle>>>,
}

impl<'a> Forecaster<'a> {
    pub fn new(bridge: &'a Bridge, level: Level<'a>, subject: Subject) -> Self {
        let parameters = level.sets.integration_parameters;
        let slack = 2.0 * parameters.prediction_distance() + parameters.allowed_linear_error();
        Self {
            bridge,
            level,
            survey: Survey::new(&level, bridge, subject.handle),
            radius: subject.extent + subject.rigid.soft_ccd_prediction() + slack,
            subject,
            new_indices: OnceCell::new(),
            trial: OnceCell::new(),
        }
    }

    pub fn dt(&self) -> f32 {
        self.level.sets.integration_parameters.dt
    }

    pub fn recorder(&self, until: Until) -> Result<ForecastBuilder<ColliderHandle>> {
        ForecastBuilder::new(self.subject.state(), self.dt().into(), until)
    }

    pub fn forecast_once(&self, until: Until) -> Result<Forecast<ColliderHandle>> {
        self.forecast(until, Accuracy::Full, &mut Excerpt::default())
    }

    fn forecast(
        &self,
        until: Until,
        accuracy: Accuracy,
        excerpt: &mut Excerpt,
    ) -> Result<Forecast<ColliderHandle>> {
        if accuracy != Accuracy::Full {
            return Ok(self.fly_in_part(until, accuracy, excerpt)?.forecast);
        }
        let is_cheap = self.level.effort == Effort::Balanced && self.survey.awake <= FEW_AWAKE;
        let needs_copy = self.subject.needs_copy || self.global_coupling().is_some();
        let in_part = match self.level.effort == Effort::Exact || (is_cheap && needs_copy) {
            true => None,
            false => Some(self.fly_in_part(until, accuracy, excerpt)?),
        };
        let Flight { mut forecast, doubts } = match in_part {
            Some(flight) if !self.needs_whole_world(&flight) => flight,
            _ => self.fly_in_whole(until)?,
        };
        let placed = self.reach_of(&forecast).of_placed_bodies();
        for (caveat, tick) in [
            (Caveat::MovingBodies, doubts.dynamic),
            (self.global_coupling().unwrap_or(Caveat::ContactOrder), doubts.order),
            (Caveat::MovedByGame, placed),
            (Caveat::NoHooks, doubts.hooks.filter(|_| self.level.hooks.is_none())),
        ] {
            tick.inspect(|&tick| forecast.doubt(caveat, tick));
        }
        let of_the_step = |caveat: &Caveat| matches!(caveat, Caveat::Paused | Caveat::VaryingStep);
        for caveat in self.subject.predictor.caveats.iter().filter(of_the_step) {
            forecast.doubt(caveat, 0);
        }
        Ok(forecast)
    }

    /// Steps every body, so that only missing hooks are left in doubt.
    fn fly_in_whole(&self, until: Until) -> Result<Flight> {
        let Flight { forecast, doubts } = self.fly_in_copy(until, None)?;
        Ok(Flight { forecast, doubts: Doubts { hooks: doubts.hooks, ..Doubts::default() } })
    }

    /// Steps only the shot and the bodies that it meets.
    fn fly_in_part(
        &self,
        until: Until,
        accuracy: Accuracy,
        excerpt: &mut Excerpt,
    ) -> Result<Flight> {
        let mut flight = match self.fly_alone(until, accuracy, excerpt)? {
            Some(flight) => flight,
            None => self.fly_in_copy(until, Some(&[]))?,
        };
        let has_movers = self.survey.awake > 0 || !self.survey.kinematic.is_empty();
        let on_course = |flight: &Flight| match has_movers {
            true => self.reach_of(&flight.forecast).on_course(&flight.doubts.reached),
            false => Vec::new(),
        };
        let mut met = on_course(&flight);
        // An estimate treats bodies at rest as fixed.
        let is_full = accuracy == Accuracy::Full;
        if is_full {
            met.extend(&flight.doubts.reached);
            self.assess(&mut flight);
        }
        // A body that is not stepped stands still, so each flight can meet more that should move.
        let mut moving = Vec::new();
        while met.iter().any(|body| !moving.contains(body))
            && !(is_full && self.needs_whole_world(&flight))
        {
            moving.append(&mut met);
            flight = self.fly_in_copy(until, Some(&moving))?;
            met = on_course(&flight);
            if is_full {
                self.assess(&mut flight);
            }
        }
        Ok(flight)
    }

    fn reach_of(&self, forecast: &Forecast<ColliderHandle>) -> Reach<'_> {
        Reach::new(&self.survey, &self.subject.groups, &forecast.states, self.radius)
    }

    fn trial(&self) -> Option<&HashSet<RigidBodyHandle>> {
        self.trial.get_or_init(|| self.awake_after_trial_step()).as_ref()
    }

    /// Whether any body but the shot may move without the shot touching it.
    pub fn others_may_move(&self) -> bool {
        let survey = &self.survey;
        let has_others = self.level.sets.bodies.len() > usize::from(self.subject.handle.is_some());
        survey.awake > 0
            || !survey.kinematic.is_empty()
            || (has_others && self.trial().is_none_or(|awake| !awake.is_empty()))
    }

    /// Adds the doubts that come from the rest of the level.
    fn assess(&self, Flight { forecast, doubts }: &mut Flight) {
        let reach = self.reach_of(forecast);
        // A trial step copies the world, so it is taken only if it matters which sleepers wake.
        let mut arrival = reach.of_dynamic_bodies(|_| true);
        if arrival.is_some()
            && self.survey.awake < self.survey.dynamic
            && let Some(awake) = self.trial()
        {
            let wakes = |item: &Item| item.mover.is_some_and(|body| awake.contains(&body));
            arrival = reach.of_dynamic_bodies(|item| item.is_awake || wakes(item));
        }
        // The corrected coupling sets a spinning body's heading, and Rapier then wakes all whose
        // padded boxes meet its own. Each box can be twice its padding from its collider.
        let sets_heading = self.bridge.environment.integrator == Integrator::RapierCorrected
            && forecast.states.iter().any(|state| state.spin != 0.0);
        let passes = sets_heading.then(|| reach.first_pass_within(4.0 * padding(&self.level)));
        for tick in arrival.into_iter().chain(passes.flatten()) {
            earliest(&mut doubts.dynamic, tick);
        }
        if self.global_coupling().is_some() {
            earliest(&mut doubts.order, 0);
        }
        if let Some(tick) = forecast.rests_from().filter(|_| self.may_wait_to_sleep(doubts)) {
            earliest(&mut doubts.order, tick);
        }
    }

    /// Whether the level's effort calls for stepping the whole world, given this flight's doubts.
    fn needs_whole_world(&self, Flight { doubts, .. }: &Flight) -> bool {
        let (order, dynamic) = (doubts.order, doubts.dynamic);
        match self.level.effort {
            Effort::Quick => false,
            Effort::Balanced if self.survey.awake > FEW_AWAKE => {
                order.is_some_and(|order| dynamic.is_none_or(|dynamic| order < dynamic))
            }
            _ => order.or(dynamic).is_some(),
        }
    }
}

/// Fires one shot many times, for aim.
pub(super) struct Launcher<'a, 'b> {
    pub forecaster: Forecaster<'a>,
    pub shot: &'b Shot,
    pub excerpt: Excerpt,
}

impl ShotForecaster for Launcher<'_, '_> {
    type Thing = ColliderHandle;

    fn forecast(&mut self, launch: State, until: Until) -> Result<Forecast<ColliderHandle>> {
        self.forecaster.subject.relaunch(self.shot, launch)?;
        self.forecaster.forecast(until, Accuracy::Full, &mut self.excerpt)
    }

    fn estimate(&mut self, launch: State, until: Until) -> Result<Forecast<ColliderHandle>> {
        self.forecaster.subject.relaunch(self.shot, launch)?;
        self.forecaster.forecast(until, Accuracy::Estimate, &mut self.excerpt)
    }

    fn start(&mut self, launch: State) -> Result<State> {
        let sets = self.forecaster.level.sets;
        self.shot.start(sets.bodies, sets.colliders, launch)
    }
}
