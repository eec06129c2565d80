//! Forecasts and aim among a simulation's walls and bodies.

use super::Simulation;
use super::backend::Backend;
use crate::aim::{Aim, LevelSolution, ShotForecaster};
use crate::body_id::BodyId;
use crate::error::Result;
use crate::forecast::{End, Forecast, Impact, Recorder, Until};
use crate::physics::{Body, Fin, Landing, State, Vector};
use crate::simulation::contacts::{Contact, Touched};

impl Simulation {
    /// Where `body` would go if it were added now at `launch`, through bounces, and what it would
    /// hit. It has the bits of the real flight, as long as nothing else is added or changed.
    pub fn forecast(&self, body: &Body, launch: State, until: Until) -> Result<Forecast<Touched>> {
        self.forecast_with_fins(body, &[], launch, until)
    }

    /// [`Self::forecast`], for a body with fins.
    pub fn forecast_with_fins(
        &self,
        body: &Body,
        fins: &[Fin],
        launch: State,
        until: Until,
    ) -> Result<Forecast<Touched>> {
        Firing { simulation: self, body: *body, fins }.forecast(launch, until)
    }

    /// Aims `body` past the walls and the solid bodies, with up to `bounces` bounces on the way;
    /// 0 asks for a clear shot. Every hit has been flown as a forecast.
    ///
    /// As in free flight, a target below the body's ground lowers the ground to it.
    pub fn aim_through(
        &self,
        body: &Body,
        aim: &Aim,
        bounces: u32,
    ) -> Result<LevelSolution<Touched>> {
        self.aim_through_with_fins(body, &[], aim, bounces)
    }

    /// [`Self::aim_through`], for a body with fins.
    pub fn aim_through_with_fins(
        &self,
        body: &Body,
        fins: &[Fin],
        aim: &Aim,
        bounces: u32,
    ) -> Result<LevelSolution<Touched>> {
        let predictor = self.predictor(body).with_fins(fins);
        let is_below = predictor.ground.height(aim.target_at(0.0)) < 0.0;
        let body = if is_below { body.with_ground(aim.target_at(0.0).y)? } else { *body };
        predictor.aim_through(&mut Firing { simulation: self, body, fins }, aim, bounces)
    }

    /// A fork with all that could change a new body's flight. Shots matter only if they can push
    /// a ship or a crate, so without those it is just the terrain.
    fn stage_for(&self, body: &Body) -> Self {
        let is_hull = |body: &Body| body.solid.is_some_and(|solid| !solid.is_shot());
        let has_hulls = is_hull(body) || self.entries.iter().any(|entry| is_hull(&entry.body));
        if self.uses_engine_contacts() || (body.solid.is_some() && has_hulls) {
            return self.fork();
        }
        Self {
            entries: Vec::new(),
            walls: self.walls.clone(),
            attractors: self.attractors.clone(),
            wind_field: self.wind_field.clone(),
            backend: Backend::Manual,
            contacts: self.contacts.terrain_only(),
            solids: Default::default(),
            ..*self
        }
    }

    fn hits_of(&self, id: BodyId) -> impl Iterator<Item = Contact> {
        self.hits().iter().filter(move |hit| hit.body == id).map(|hit| hit.contact)
    }
}

struct Firing<'a> {
    simulation: &'a Simulation,
    body: Body,
    fins: &'a [Fin],
}

impl ShotForecaster for Firing<'_> {
    type Thing = Touched;

    fn forecast(&mut self, launch: State, until: Until) -> Result<Forecast<Touched>> {
        self.fly(self.simulation.stage_for(&self.body), launch, until)
    }

    fn estimate(&mut self, launch: State, until: Until) -> Result<Forecast<Touched>> {
        let mut stage = self.simulation.stage_for(&self.body);
        if !stage.uses_engine_contacts() {
            stage.backend = Backend::Model;
        }
        self.fly(stage, launch, until)
    }
}

impl Firing<'_> {
    fn fly(&self, mut stage: Simulation, launch: State, until: Until) -> Result<Forecast<Touched>> {
        let start = self.simulation.time();
        let id = stage.add(self.body, launch)?;
        stage.set_fins(id, self.fins)?;
        let is_rod = self.body.solid.is_some_and(|solid| solid.is_rod());
        let radius = self.body.solid.map_or(0.0, |solid| solid.radius());
        let mut recorder = Recorder::new(launch, stage.world.dt(), until)?;
        while recorder.goes_on() {
            let tick_start = stage.time();
            // Another body's divergence does not stop this one, and its own shows in its outcome.
            let _ = stage.step();
            let body = stage.body(id)?;
            if body.outcome().diverged {
                recorder.end(End::Diverged);
                break;
            }
            recorder.record(body.state());
            for Contact { time, with, point, normal, .. } in stage.hits_of(id) {
                let position = match is_rod {
                    true => body.state().position(),
                    false => (Vector::from(point) + Vector::from(normal) * radius).into(),
                };
                let (tick, time) = (recorder.tick(), time - start);
                recorder.hit(Impact { what: with, tick, time, point, normal, position });
            }
            if let Some(landing) = body.outcome().landing {
                recorder.land(Landing { time: landing.time - start, ..landing });
            } else if body.last_contact().is_none_or(|contact| contact.time < tick_start) {
                recorder.note_no_push();
            }
        }
        Ok(recorder.finish())
    }
}
