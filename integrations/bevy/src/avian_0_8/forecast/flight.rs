//! One forecast, tick by tick.

use avian2d::prelude::*;
use bevy::prelude::*;
use bevy::shape::BoundingCircle;
use dragline::engine::{Environment, ForecastBuilder, ShotForecaster};
use dragline::{Caveat, Error, Forecast, Result, State, Until};

use super::contacts::{Contact, Contacts};
use super::doubts::Doubts;
use super::level::{Level, Solid};
use super::reach::Reach;
use super::sandbox::Sandbox;
use super::subject::{Flier, Subject};
use crate::{Motion, widen};

/// Forecasts one body, or shots like it, in one level.
pub(crate) struct Forecaster<'a, 'w, 's> {
    pub subject: &'a Subject<'a>,
    /// The body that a shot must get clear of before it starts.
    pub shooter: Option<Entity>,
    level: &'a Level<'a, 'w, 's>,
    reach: Reach,
    sandbox: &'a mut Sandbox,
}

/// A flight that is under way.
struct Flight {
    flier: Flier,
    environment: Environment,
    /// How many ticks have been stepped.
    ticks: usize,
    /// Whether it only guides aim's search, and so needs neither the last bits nor caveats.
    is_estimate: bool,
    /// Whether it is a body in the game's world, which is in pairs already.
    is_own: bool,
    is_in_sandbox: bool,
    contacts: Contacts,
    doubts: Doubts,
}

/// A tick that has been stepped, and not yet recorded.
struct Tick {
    /// The centre of mass and its velocity as the tick starts.
    start: (Vec2, Vec2),
    end: State,
    /// For how long the body moved: less than the whole tick, if a sweep stopped it.
    duration: f32,
    was_pushed: bool,
    begun: Vec<Contact>,
}

impl<'a, 'w, 's> Forecaster<'a, 'w, 's> {
    pub fn new(
        subject: &'a Subject<'a>,
        level: &'a Level<'a, 'w, 's>,
        sandbox: &'a mut Sandbox,
    ) -> Self {
        Self { subject, shooter: None, level, reach: Reach::new(level), sandbox }
    }

    /// The body's own flight, or with a launch that of a new body like it.
    pub fn fly(
        &mut self,
        launch: Option<Motion>,
        until: Until,
        is_estimate: bool,
    ) -> Result<Forecast<Entity>> {
        let (subject, scene) = (self.subject, self.level.scene);
        if launch.is_some_and(|it| !(it.position.is_finite() && it.angle.is_finite())) {
            return Err(Error::Impossible("a launch must be finite".into()));
        }
        let flier = subject.start(scene, launch);
        let known =
            subject.attachment.predict(&subject.reading_of(&flier), &subject.environment)?;
        let known = subject.caveats.iter().copied().chain(known.caveats());
        let mut record =
            ForecastBuilder::new(subject.state(&flier).state(), subject.reading.dt, until)?;
        let mut flight = Flight {
            flier,
            environment: subject.environment.clone(),
            ticks: 0,
            is_estimate,
            is_own: launch.is_none(),
            is_in_sandbox: false,
            contacts: Contacts::default(),
            doubts: Doubts::new(known),
        };
        if flight.is_own {
            let touches = scene.settings.touches(&subject.body);
            flight.contacts.pushers = touches.flat_map(|it| [it.collider1, it.collider2]).collect();
        }

        // Avian pushes in the tick after the surfaces meet, so each tick waits for the next.
        let dt = subject.reading.dt as f32;
        let mut waiting = self.step(&mut flight);
        while let Some(mut tick) = waiting.take().filter(|_| record.needs_tick()) {
            let mut has_hit = add_hits(&mut record, &mut tick, 0.0, dt);
            if record.needs_tick() {
                waiting = self.step(&mut flight);
            }
            let met_earlier =
                |next: &&mut Tick| tick.duration < dt || next.begun.iter().any(|it| it.lead >= 0.0);
            if let Some(next) = waiting.as_mut().filter(met_earlier) {
                has_hit |= add_hits(&mut record, next, tick.duration, dt);
            }
            record.end_tick(tick.end, tick.was_pushed || has_hit);
        }
        Ok(flight.doubts.finish(record))
    }

    /// Steps one tick, unless the flight cannot go on.
    fn step(&mut self, flight: &mut Flight) -> Option<Tick> {
        let (subject, level, scene) = (self.subject, self.level, self.level.scene);
        let (dt, from) = (subject.reading.dt as f32, &flight.flier);
        flight.doubts.tick = flight.ticks;
        let (time, start) = (flight.ticks as f32 * dt, (subject.centre(from), from.velocity));
        let mut free = match subject.free_step(scene, from, &flight.environment) {
            Ok(free) => Some(free).filter(Flier::is_finite)?,
            Err(_) => {
                flight.doubts.note(Caveat::ForceNotFinite);
                return None;
            }
        };

        // A contact can turn the body in any direction, and turn its spin into speed.
        let travel = subject.centre(&free) - start.0;
        let push_out = scene.solver.max_overlap_solve_speed * subject.reading.length_unit;
        let stride = travel.length() + (from.spin.abs() * subject.radius + push_out) * dt;
        let region = ColliderAabb::new(start.0, Vec2::splat(subject.radius + 3.0 * stride));
        let region = from.bounds.iter().fold(region, |region, it| region.merged(it.get()));
        let solids = level.solids_in(region, time, dt);
        let near = |radius: f32| -> Vec<&Solid> {
            let circle = BoundingCircle::new(start.0, radius);
            solids.iter().filter(|solid| level.may_touch(solid, circle, travel, dt)).collect()
        };
        let mut neighbours = near(subject.radius);

        let (mut duration, mut begun, mut radius) =
            (dt, Vec::new(), subject.radius + travel.length());
        if neighbours.is_empty() && self.can_skip_engine(flight, &free, &solids) {
            subject.finish_free_step(&mut free, &mut flight.environment);
            (flight.flier, flight.is_in_sandbox, flight.contacts) = (free, false, default());
        } else if !flight.is_in_sandbox || !self.sandbox.is_asleep(subject) {
            self.prepare_sandbox(flight, &solids, time);
            flight.flier = Some(self.sandbox.step(subject, &mut flight.environment))
                .filter(Flier::is_finite)?;
            begun = flight.contacts.update(self.sandbox.pairs(subject));
            if flight.contacts.was_pushed {
                radius += 2.0 * stride;
                neighbours = near(subject.radius + 2.0 * stride);
            }
            let was_swept = self.sandbox.was_swept(subject);
            if was_swept && travel != Vec2::ZERO {
                let moved = subject.centre(&flight.flier).distance(start.0);
                duration *= (moved / travel.length()).min(1.0 - f32::EPSILON);
            }
            let swept = if was_swept { &neighbours[..] } else { &[] };
            flight.doubts.check_contacts(&flight.contacts, &solids, swept);
        }
        subject.refit(scene, &mut flight.flier);
        if !flight.is_estimate {
            let bounds = BoundingCircle::new(start.0, radius);
            flight.doubts.check_neighbours(subject, &neighbours);
            flight.doubts.check_reach(|| self.reach.includes(scene, bounds, time, dt));
            flight.doubts.check_body(subject, &flight.flier);
        }
        flight.ticks += 1;
        let (end, was_pushed) = (subject.state(&flight.flier).state(), flight.contacts.was_pushed);
        Some(Tick { start, end, duration, was_pushed, begun })
    }

    /// Whether a tick that touches nothing leaves no trace in Avian that `free` does not hold.
    fn can_skip_engine(&self, flight: &Flight, free: &Flier, solids: &[Solid]) -> bool {
        let (subject, scene) = (self.subject, self.level.scene);
        let is_sleepy = subject.is_due_to_sleep(free);
        if is_sleepy || flight.is_estimate {
            return !is_sleepy;
        }
        // A pair that is made afresh has the subject first, and remembers nothing.
        let is_fresh = |pair: &ContactPair, is_first: bool| {
            is_first && !pair.is_touching() && pair.speculative_distance == 0.0
        };
        let are_pairs_fresh = if flight.is_in_sandbox {
            self.sandbox.pairs(subject).all(|(pair, _, is_first)| is_fresh(pair, is_first))
        } else {
            let is_first = |pair: &ContactPair| pair.body1 == Some(subject.body.entity);
            self.own_pairs(flight).all(|pair| is_fresh(pair, is_first(pair)))
        };
        // Avian reuses its last look at a pair until the two have moved by its tolerance. Twice
        // that, in the subject's frame, makes sure that the next tick looks again.
        let renews_pair = |solid: &Solid| {
            let origin = solid.body.as_ref().map_or(Vec2::ZERO, |body| body.place.position.0);
            let seen_from =
                |(position, rotation): (Vec2, Rot2)| rotation.inverse() * (origin - position);
            seen_from(flight.flier.pose).distance(seen_from(free.pose)) > 2.2 * scene.tolerance()
        };
        are_pairs_fresh
            && solids.iter().all(renews_pair)
            && !scene.is_speculative(subject.body.entity)
    }

    /// The pairs that the body is in, in the game's world, if the flight is at its start there.
    fn own_pairs(
        &self,
        flight: &Flight,
    ) -> impl Iterator<Item = &'a ContactPair> + use<'a, 'w, 's> {
        let (graph, is_at_start) =
            (&self.level.scene.settings.contacts, flight.is_own && flight.ticks == 0);
        let shapes = self.subject.shapes.iter().filter(move |_| is_at_start);
        shapes.flat_map(|shape| graph.contact_pairs_with(shape.entity))
    }

    fn prepare_sandbox(&mut self, flight: &mut Flight, solids: &[Solid], time: f32) {
        if !std::mem::replace(&mut flight.is_in_sandbox, true) {
            self.sandbox.enter(self.level.scene, self.subject, &flight.flier);
        }
        for solid in solids {
            self.sandbox.add(self.level, solid, time);
        }
        for pair in self.own_pairs(flight).filter(|pair| !pair.is_touching()) {
            self.sandbox.add_pair(pair);
        }
    }
}

/// Records the pushes that began in `tick`, which starts `offset` seconds into the tick that is
/// being recorded. They make one bounce, so they share the time of the first.
fn add_hits(record: &mut ForecastBuilder<Entity>, tick: &mut Tick, offset: f32, dt: f32) -> bool {
    let Some(lead) = tick.begun.iter().map(|it| it.lead).reduce(f32::max) else { return false };
    let elapsed = (offset - lead).clamp(0.0, dt);
    let (centre, velocity) = tick.start;
    let shift = velocity * (elapsed - offset);
    for Contact { collider, point, normal, .. } in tick.begun.drain(..) {
        record.add_hit(
            collider,
            elapsed.into(),
            widen(point + shift),
            widen(normal),
            widen(centre + shift),
        );
    }
    true
}

impl ShotForecaster for Forecaster<'_, '_, '_> {
    type Thing = Entity;

    fn forecast(&mut self, launch: State, until: Until) -> Result<Forecast<Entity>> {
        self.fly(Some(Motion::of(&launch)), until, false)
    }

    fn estimate(&mut self, launch: State, until: Until) -> Result<Forecast<Entity>> {
        self.fly(Some(Motion::of(&launch)), until, true)
    }

    fn start(&mut self, launch: State) -> Result<State> {
        let clear = |shooter| self.subject.clear_of(self.level.scene, shooter, launch);
        Ok(self.shooter.and_then(clear).unwrap_or(launch))
    }
}
