//! Forecasts and aim among a simulation's walls and bodies.

use super::Simulation;
use super::backend::Backend;
use super::others::Others;
use crate::aim::{Aim, AimProgress, AimSearch, LevelSolution, ShotForecaster, clear_of_shooter};
use crate::body_id::BodyId;
use crate::error::Result;
use crate::forecast::{End, Forecast, ForecastBuilder, Impact, Until};
use crate::physics::{Body, Field, Fin, Landing, State, Vector, left_of};
use crate::predict::Predictor;
use crate::simulation::contacts::{Contact, Outline, Touched};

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
        Firing::new(self, *body, fins).forecast(launch, until)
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
        let (predictor, mut firing) = self.firing(body, fins, aim.target_at(0.0))?;
        predictor.aim_through(&mut firing, aim, bounces)
    }

    /// [`Self::aim_through_with_fins`], a little at a time: it does one budget's work on `search`.
    /// Call it once a frame, with the aim as it is then.
    ///
    /// A shot that would start inside its `shooter` is moved along the line of fire until it is
    /// clear, so add the body at the answer's [`launch`](crate::Solution::launch).
    pub fn advance_aim(
        &self,
        body: &Body,
        fins: &[Fin],
        shooter: Option<BodyId>,
        aim: &Aim,
        search: &mut AimSearch,
    ) -> Result<AimProgress<Touched>> {
        let (predictor, firing) = self.firing(body, fins, search.target_of(aim))?;
        predictor.advance_aim(&mut Firing { shooter, ..firing }, aim, search)
    }

    /// For shots at a target that starts at `target`.
    fn firing<'a>(
        &'a self,
        body: &Body,
        fins: &'a [Fin],
        target: Vector,
    ) -> Result<(Predictor<Field>, Firing<'a>)> {
        let predictor = self.predictor(body).with_fins(fins);
        let is_below = predictor.ground.height(target) < 0.0;
        let body = if is_below { body.with_ground(target.y)? } else { *body };
        Ok((predictor, Firing::new(self, body, fins)))
    }

    /// A simulation with this one's forces and time, and none of its bodies.
    #[doc(hidden)]
    #[must_use]
    pub fn sky(&self) -> Self {
        self.excerpt(&[])
    }

    /// A simulation with this terrain, and with only the bodies at these places in `entries`.
    fn excerpt(&self, places: &[usize]) -> Self {
        Self {
            entries: places.iter().map(|&place| self.entries[place].clone()).collect(),
            walls: self.walls.clone(),
            field: self.field.clone(),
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
    shooter: Option<BodyId>,
    others: Others<'a>,
}

impl ShotForecaster for Firing<'_> {
    type Thing = Touched;

    fn forecast(&mut self, launch: State, until: Until) -> Result<Forecast<Touched>> {
        // One Rapier world rounds a body's contacts by all that is in it.
        let is_in_rapier = self.body.solid.is_some_and(|solid| !solid.is_shot());
        if !(is_in_rapier || self.simulation.uses_engine_contacts()) {
            let alone = self.fly(self.simulation.excerpt(&[]), launch, until)?;
            if !self.others.could_reach(&alone.states) {
                return Ok(alone);
            }
        }
        self.fly(self.simulation.fork(), launch, until)
    }

    fn estimate(&mut self, launch: State, until: Until) -> Result<Forecast<Touched>> {
        let mut included = Vec::new();
        loop {
            let mut stage = self.simulation.excerpt(&included);
            if !stage.uses_engine_contacts() {
                stage.backend = Backend::Model;
            }
            let forecast = self.fly(stage, launch, until)?;
            if !self.others.add_those_near(&forecast.states, &mut included) {
                return Ok(forecast);
            }
        }
    }

    fn start(&mut self, launch: State) -> Result<State> {
        let Some((shooter, shot)) = self.shooter.zip(self.body.solid) else { return Ok(launch) };
        let shooter = self.simulation.body(shooter)?;
        let Some(hull) = shooter.body().solid.filter(|hull| hull.can_hit(&shot)) else {
            return Ok(launch);
        };
        let at = shooter.state();
        let velocity = at.velocity + left_of(launch.position - at.position) * at.spin;
        let gap = |state: &State| Outline::at(&hull, &at).gap_to(&Outline::at(&shot, state)).width;
        Ok(clear_of_shooter(launch, velocity.into(), [shot.radius(), hull.radius()], gap))
    }
}

impl<'a> Firing<'a> {
    fn new(simulation: &'a Simulation, body: Body, fins: &'a [Fin]) -> Self {
        Self { simulation, body, fins, shooter: None, others: Others::new(simulation, body.solid) }
    }

    fn fly(&self, mut stage: Simulation, launch: State, until: Until) -> Result<Forecast<Touched>> {
        let start = self.simulation.time();
        let id = stage.add(self.body, launch)?;
        stage.set_fins(id, self.fins)?;
        let is_rod = self.body.solid.is_some_and(|solid| solid.is_rod());
        let radius = self.body.solid.map_or(0.0, |solid| solid.radius());
        let mut recorder = ForecastBuilder::new(launch, stage.world.dt(), until)?;
        while recorder.needs_tick() {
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
        Ok(recorder.finish([]))
    }
}
