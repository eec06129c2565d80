//! Bodies, their held loads, and the tick.

mod backend;
mod body_ref;
mod contacts;
pub(crate) mod entry;
mod forecast;
mod obstacles;
mod orders;
mod others;
mod proxies;
mod touches;

pub use body_ref::BodyRef;
pub use contacts::{Contact, ContactModel, Hit, Touched};

use std::sync::Arc;

use crate::body_id::BodyId;
use crate::control::{Intent, Obstacles, Pilot, Ship, Thruster};
use crate::engine::Attachment;
use crate::error::{Error, Result};
use crate::integrate::batch::Batch;
use crate::physics::{
    Attractor, Body, Clock, CustomForce, Field, Fin, Load, State, Wall, WindField, World, shared,
};
use crate::predict::Predictor;
use crate::warning::Warning;
use backend::Backend;
use contacts::{Contacts, solid_planets};
use entry::{Entry, Tick};

/// Bodies in flight under one integrator, which can be changed between any two ticks.
///
/// ```
/// use dragline::{Body, Drag, Integrator, Simulation, State, World};
///
/// let ball = Body::new(1.0)?.with_drag(Drag::quadratic(0.08)?).with_ground(0.0)?;
/// let mut simulation = Simulation::new(World::default());
/// let id = simulation.add(ball, State::default().launched(8.0, 45f64.to_radians()))?;
///
/// simulation.step()?; // One tick in Rapier, and the rest by hand.
/// simulation.set_world(simulation.world().with_integrator(Integrator::Rk4));
/// while simulation.flying() > 0 {
///     simulation.step()?;
/// }
/// let landing = simulation.body(id)?.outcome().landing.unwrap();
/// assert!((landing.position[0] - 4.723).abs() < 0.01);
/// # Ok::<(), dragline::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Simulation {
    world: World,
    /// The bodies and swarms, in order of id.
    entries: Vec<Entry>,
    next_key: u64,
    walls: Arc<[Wall]>,
    /// The attractors and the wind field.
    field: Field,
    backend: Backend,
    contacts: Contacts,
    contact_model: ContactModel,
    solids: obstacles::Solids,
    tick: u64,
    clock: Clock,
    last_contact: Option<f64>,
    evaluations: u64,
    body_ticks: u64,
}

impl Simulation {
    /// An empty simulation at tick 0.
    pub fn new(world: World) -> Self {
        Self { world, clock: Clock::starting_at(0.0, world.tick_rate), ..Self::default() }
    }

    /// A second simulation that goes on from here, with the same ids. Given the same calls, it
    /// gives bit-identical results, through contacts too.
    #[must_use]
    pub fn fork(&self) -> Self {
        self.clone()
    }

    /// Gravity, wind, and how time is stepped.
    pub fn world(&self) -> World {
        self.world
    }

    /// Changes the world from the next tick on. No state changes, so a new integrator takes over
    /// with no jump.
    pub fn set_world(&mut self, world: World) {
        self.clock = self.clock.at_rate(world.tick_rate);
        self.world = world;
    }

    /// How many ticks have been stepped.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// When the next tick starts, in seconds. It is a quotient, so it gathers no rounding.
    pub fn time(&self) -> f64 {
        self.clock.time()
    }

    /// Adds one body.
    pub fn add(&mut self, body: Body, state: State) -> Result<BodyId> {
        self.add_swarm(body, &[state])
    }

    /// Adds bodies that share one [`Body`], one load and one id. They are stepped with vector
    /// instructions, and each flies to the same bits as it would alone.
    pub fn add_swarm(&mut self, body: Body, states: &[State]) -> Result<BodyId> {
        for state in states {
            state.checked()?;
        }
        let id = BodyId(self.next_key);
        self.next_key += 1;
        self.entries.push(Entry::new(id, body, states));
        self.solids.forget_bodies();
        Ok(id)
    }

    /// Adds a body that `ship` steers; see [`Self::set_intent`].
    pub fn add_ship(&mut self, body: Body, state: State, ship: Ship) -> Result<BodyId> {
        let id = self.add(body, state)?;
        self.set_ship(id, ship)?;
        Ok(id)
    }

    /// Removes a body or a swarm.
    pub fn remove(&mut self, id: BodyId) -> Result<()> {
        self.entries.remove(self.index_of(id)?);
        self.backend.forget(id);
        self.contacts.log.forget(id);
        self.solids.forget_bodies();
        Ok(())
    }

    /// Gives a body or a swarm that has yet to be stepped other `states` to start in.
    #[doc(hidden)]
    pub fn relaunch(&mut self, id: BodyId, states: &[State]) -> Result<()> {
        states.iter().try_for_each(|state| state.checked().map(|_| ()))?;
        self.entry_mut(id)?.batch = Batch::new(states);
        self.solids.forget_bodies();
        self.change_forces(id, |_| {})
    }

    /// Ends the flight of a body or a swarm where it is, as a landing does.
    #[doc(hidden)]
    pub fn stop(&mut self, id: BodyId) -> Result<()> {
        let (time, entry) = (self.time(), self.entry_mut(id)?);
        for (member, state) in Vec::from_iter(entry.batch.states.in_flight()) {
            entry.batch.land(member, time, &state);
        }
        entry.is_displaced = true;
        self.solids.forget_bodies();
        Ok(())
    }

    /// The attractors, which pull every body.
    pub fn attractors(&self) -> &[Attractor] {
        self.field.attractors()
    }

    /// Replaces the attractors.
    pub fn set_attractors(&mut self, attractors: impl IntoIterator<Item = Attractor>) {
        let attractors = Vec::from_iter(attractors);
        let surface =
            |(index, planet): (usize, &Attractor)| (index, planet.position, planet.radius);
        if solid_planets(&attractors).map(surface).ne(solid_planets(self.attractors()).map(surface))
        {
            self.contacts.set_terrain(&self.walls, &attractors);
            self.backend.forget_terrain();
        }
        self.field.attractors = shared(&attractors);
    }

    /// Gives a body or a swarm a force of your own, or takes it away.
    pub fn set_force(&mut self, id: BodyId, force: impl Into<Option<CustomForce>>) -> Result<()> {
        self.change_forces(id, |attachment| attachment.set_force(force))
    }

    /// Replaces the fins of a body or a swarm.
    pub fn set_fins(&mut self, id: BodyId, fins: &[Fin]) -> Result<()> {
        self.change_forces(id, |attachment| attachment.set_fins(fins))
    }

    /// Replaces a ship's thrusters, which then move it in place of its ideal force and torque. A
    /// body's origin is its centre of mass.
    pub fn set_thrusters(&mut self, id: BodyId, thrusters: &[Thruster]) -> Result<()> {
        self.entry_mut(id)?.attachment.set_thrusters(thrusters)
    }

    fn change_forces(&mut self, id: BodyId, change: impl FnOnce(&mut Attachment)) -> Result<()> {
        let entry = self.entry_mut(id)?;
        change(&mut entry.attachment);
        entry.batch.may_spin |=
            entry.attachment.custom.is_some() || entry.attachment.fins.is_some();
        entry.is_displaced = true;
        Ok(())
    }

    /// Adds a wind that varies with place and time to the world's steady one, or takes it away.
    pub fn set_wind_field(&mut self, wind: impl Into<Option<WindField>>) {
        self.field.wind = wind.into();
    }

    /// Predicts and aims for a `body` that is added now, with these attractors and winds, and at
    /// this time.
    pub fn predictor(&self, body: &Body) -> Predictor<Field> {
        Predictor {
            clock: self.clock,
            ..Predictor::new(&self.world, body).holding(self.field.clone())
        }
    }

    /// Changes a body's mass, drag or shape in flight.
    pub fn set_body(&mut self, id: BodyId, body: Body) -> Result<()> {
        let entry = self.entry_mut(id)?;
        entry.attachment.set_drag(body.drag);
        if std::mem::replace(&mut entry.body, body) != body {
            self.backend.forget(id);
            self.solids.forget_bodies();
        }
        Ok(())
    }

    /// Holds `load` on a body until it is replaced. A ship's controller replaces it every tick.
    pub fn set_load(&mut self, id: BodyId, load: Load) -> Result<()> {
        self.entry_mut(id)?.attachment.load = load;
        Ok(())
    }

    /// Gives a body a controller, or changes its limits in flight. An order stays in force.
    pub fn set_ship(&mut self, id: BodyId, ship: Ship) -> Result<()> {
        self.pilot_mut(id)?.ship = ship;
        Ok(())
    }

    /// Tells a ship what to do until further notice. A body without a controller gets the
    /// default [`Ship`]'s.
    pub fn set_intent(&mut self, id: BodyId, intent: Intent) -> Result<()> {
        let (intent, time, state) = (intent.checked()?, self.time(), self.body(id)?.state());
        let pilot = self.pilot_mut(id)?;
        if pilot.set_intent(intent) {
            pilot.note_arrival([state.position, state.velocity], || state, time);
        }
        Ok(())
    }

    /// A body, or the first of a swarm.
    pub fn body(&self, id: BodyId) -> Result<BodyRef<'_>> {
        self.swarm(id)?.next().ok_or(Error::NoSuchBody)
    }

    /// The bodies with this id, in the order in which they were given.
    pub fn swarm(&self, id: BodyId) -> Result<impl ExactSizeIterator<Item = BodyRef<'_>>> {
        let entry = &self.entries[self.index_of(id)?];
        let members = 0..entry.batch.states.len();
        Ok(members.map(move |member| BodyRef { entry, simulation: self, member }))
    }

    /// How many bodies have neither landed nor diverged.
    pub fn flying(&self) -> usize {
        self.entries.iter().map(|entry| entry.batch.flying).sum()
    }

    /// The mean number of times that a body's forces were evaluated in a tick, so far.
    pub fn evaluations_per_tick(&self) -> f64 {
        self.evaluations as f64 / self.body_ticks.max(1) as f64
    }

    /// What is wrong with the flight, body by body.
    pub fn warnings(&self) -> impl Iterator<Item = (BodyId, Warning)> {
        self.entries.iter().flat_map(|entry| {
            entry.warnings(&self.next_tick()).into_iter().map(|warning| (entry.id, warning))
        })
    }

    /// One tick: call each controller, advance, settle contacts, and find apexes and landings.
    ///
    /// # Errors
    /// [`Error::Diverged`] if a body's motion grew without bound, or [`Error::ForceNotFinite`].
    /// That body stays in its last good state; the rest have had their tick, and can go on.
    pub fn step(&mut self) -> Result<()> {
        self.sight_targets();
        let (start, is_plain) = (self.time(), self.uses_engine_contacts());
        let any_avoids = self.entries.iter().any(|entry| entry.attachment.avoids());
        let obstacles = if any_avoids { self.obstacles().clone() } else { Obstacles::default() };
        self.solids.forget_bodies();
        let tick = Tick { world: &self.world, field: self.field.at(start), time: start };
        let mut steer = |entry: &mut Entry| {
            entry.run_pilot(&tick, &obstacles);
            self.body_ticks += entry.batch.flying as u64;
        };
        let may_collide = !is_plain && self.contacts.are_possible(&self.entries);
        let has_touched = if is_plain {
            self.entries.iter_mut().for_each(&mut steer);
            self.evaluations += self.entries.iter().map(|it| it.batch.flying as u64).sum::<u64>();
            let (wind, log) = (self.field.wind.as_ref(), &mut self.contacts.log);
            let world = self.backend.plain_world(&tick, &self.walls);
            world.advance((&tick, self.tick), wind, &mut self.entries, log)
        } else {
            self.evaluations += self.backend.advance(&tick, &mut self.entries, may_collide, steer);
            self.contacts.log.hits.clear();
            may_collide && self.contacts.settle(&tick, self.tick, &mut self.entries)
        };
        if has_touched {
            self.last_contact = Some(start);
            orders::report_collisions(&self.contacts.log.hits, &mut self.entries);
        }
        self.tick += 1;
        self.clock.ticks += 1;
        let end = self.time();
        let mut result = Ok(());
        for entry in &mut self.entries {
            if may_collide {
                entry.drop_uneventful(&tick);
            }
            result = result.and(entry.finish_tick(&tick, end));
        }
        self.sight_targets();
        result
    }

    fn next_tick(&self) -> Tick<'_> {
        Tick { world: &self.world, field: self.field.at(self.time()), time: self.time() }
    }

    fn index_of(&self, id: BodyId) -> Result<usize> {
        self.entries.binary_search_by_key(&id, |entry| entry.id).map_err(|_| Error::NoSuchBody)
    }

    fn entry_mut(&mut self, id: BodyId) -> Result<&mut Entry> {
        let index = self.index_of(id)?;
        Ok(&mut self.entries[index])
    }

    fn pilot_mut(&mut self, id: BodyId) -> Result<&mut Pilot> {
        Ok(self.entry_mut(id)?.attachment.pilot.get_or_insert_default())
    }
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("Simulation");
        fields.field("world", &self.world).field("tick", &self.tick).finish_non_exhaustive()
    }
}
