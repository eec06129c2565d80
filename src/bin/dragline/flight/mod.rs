//! One lane flown from a scenario. The window and every command use this one loop.

#[cfg(not(target_arch = "wasm32"))]
pub mod baseline;
mod guns;
mod member;
#[cfg(not(target_arch = "wasm32"))]
pub mod report;
#[cfg(test)]
mod tests;
#[cfg(not(target_arch = "wasm32"))]
pub mod trace;

use std::collections::HashSet;

use dragline::{BodyId, BodyRef, Integrator, Simulation, Warning, World};

use crate::failure::Failure;
use crate::scenario::Scenario;
use crate::scenario::input::Input;
use crate::scenario::schema::Section;
use crate::scenario::setup::{Aiming, Projectile};
use guns::Gun;
pub use member::{Launch, Member, Role};

#[derive(Clone, Debug, serde::Serialize)]
pub struct Notice {
    pub code: &'static str,
    pub message: String,
    #[serde(skip)]
    pub body: String,
}

impl Notice {
    /// One that is about no body.
    pub fn general(code: &'static str, message: &str) -> Self {
        Self { code, message: message.to_owned(), body: String::new() }
    }

    pub fn new(body: &str, warning: Warning) -> Self {
        Self { code: warning.code(), message: format!("{body}: {warning}"), body: body.to_owned() }
    }
}

/// What a lane keeps, whatever the scenario and its inputs say.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pinned {
    pub integrator: Option<Integrator>,
    pub tick_rate: Option<f64>,
}

/// The integrator on the other side of the toggle, before anyone has chosen one.
pub fn other_side(integrator: Integrator) -> Integrator {
    if integrator.is_engine() { Integrator::AveragedEuler } else { Integrator::Rapier }
}

pub struct Flight {
    /// As the inputs have changed it so far.
    pub scenario: Scenario,
    pub simulation: Simulation,
    /// In order of id.
    pub members: Vec<Member>,
    /// Each warning once per scenario table, in the order in which they arose.
    pub notices: Vec<Notice>,
    /// When the lane stopped, if it has.
    pub diverged_at: Option<f64>,
    /// How many of the scenario's inputs have been applied: all that are due.
    pub inputs_done: usize,
    pinned: Pinned,
    /// One per ship; or, with no ship, one for the cannon.
    guns: Vec<Gun>,
    guns_worked_in: Option<u64>,
    /// The shots that have been fired in this tick, and whose aim is not finished.
    aims: Vec<(BodyId, Aiming)>,
    /// Whether such an aim is left until the next tick needs it.
    aims_across_frames: bool,
    noticed: HashSet<(Option<BodyId>, &'static str)>,
}

impl Flight {
    pub fn new(scenario: &Scenario, pinned: Pinned) -> Result<Self, Failure> {
        Self::start(scenario, pinned, false)
    }

    /// One that leaves a long aim to [`Self::advance_aims`], so that a window stays alive.
    #[cfg(feature = "window")]
    pub fn across_frames(scenario: &Scenario) -> Result<Self, Failure> {
        Self::start(scenario, Pinned::default(), true)
    }

    fn start(
        scenario: &Scenario,
        pinned: Pinned,
        aims_across_frames: bool,
    ) -> Result<Self, Failure> {
        let setup = &scenario.setup;
        let mut flight = Self {
            scenario: scenario.clone(),
            simulation: Simulation::new(World::default()),
            members: Vec::new(),
            notices: Vec::new(),
            diverged_at: None,
            inputs_done: 0,
            pinned,
            guns: vec![Gun::default(); setup.ships.len().max(1)],
            guns_worked_in: None,
            aims: Vec::new(),
            aims_across_frames,
            noticed: HashSet::new(),
        };
        flight.update_world()?;
        flight.simulation.set_walls(setup.walls.iter().copied());
        flight.simulation.set_attractors(setup.attractors.iter().copied());
        // Ships and crates come after the projectiles, whose aim must see them all the same.
        let sees_level = setup.projectiles.iter().any(Projectile::sees_level);
        let level = sees_level.then(|| setup.level(flight.simulation.world())).transpose()?;
        for (index, projectile) in setup.projectiles.iter().enumerate() {
            flight.launch(
                index,
                projectile.name.clone(),
                Role::Projectile(index),
                level.as_ref(),
            )?;
        }
        for (index, vessel) in setup.ships.iter().enumerate() {
            let id = vessel.add_to(&mut flight.simulation)?;
            flight.members.push(Member {
                name: vessel.name.clone(),
                id,
                role: Role::Ship(index),
                count: 1,
                launch: None,
            });
        }
        for (index, cargo) in setup.crates.iter().enumerate() {
            let id = flight.simulation.add(cargo.body, cargo.start)?;
            flight.simulation.set_fins(id, &cargo.fins)?;
            flight.members.push(Member {
                name: cargo.name.clone(),
                id,
                role: Role::Crate(index),
                count: 1,
                launch: None,
            });
        }
        if flight.members.is_empty() {
            let message = "the scenario has no [[projectile]], [[ship]] or [[crate]]";
            flight.notices.push(Notice::general("nothing-to-fly", message));
        }
        flight.catch_up()?;
        Ok(flight)
    }

    /// A lane that goes on from here under `integrator`, on the same inputs.
    #[cfg(feature = "window")]
    pub fn fork(&self, integrator: Integrator) -> Self {
        let mut simulation = self.simulation.fork();
        simulation.set_world(simulation.world().with_integrator(integrator));
        Self {
            scenario: self.scenario.clone(),
            simulation,
            members: self.members.clone(),
            notices: Vec::new(),
            pinned: Pinned { integrator: Some(integrator), ..self.pinned },
            guns: self.guns.clone(),
            aims: self.aims.clone(),
            noticed: HashSet::new(),
            ..*self
        }
    }

    pub fn integrator(&self) -> Integrator {
        self.simulation.world().integrator()
    }

    pub fn bodies_of(&self, id: BodyId) -> impl Iterator<Item = BodyRef<'_>> {
        self.simulation.swarm(id).into_iter().flatten()
    }

    /// Every body, with its member and its index in that member.
    pub fn bodies(&self) -> impl Iterator<Item = (&Member, usize, BodyRef<'_>)> {
        (self.members.iter()).flat_map(|member| {
            self.bodies_of(member.id).enumerate().map(move |(i, body)| (member, i, body))
        })
    }

    pub fn body_count(&self) -> usize {
        self.members.iter().map(|member| member.count).sum()
    }

    pub fn ship_id(&self, ship: usize) -> BodyId {
        self.members[self.scenario.setup.projectiles.len() + ship].id
    }

    /// Whether a headless run has ended: the time is up, or nothing more can happen.
    pub fn is_over(&self) -> bool {
        let is_idle = self.simulation.flying() == 0
            && self.inputs_done == self.scenario.inputs.len()
            && !self.guns[0].held.fire();
        is_idle
            || self.diverged_at.is_some()
            || self.simulation.time() >= self.scenario.setup.stage.duration
    }

    /// The largest distance from a body to itself in another lane, while it flies in both.
    pub fn gap_to(&self, other: &Self) -> Option<f64> {
        self.members.iter().filter_map(|member| self.gap_of(member.id, other)).reduce(f64::max)
    }

    /// The same for one member.
    pub fn gap_of(&self, id: BodyId, other: &Self) -> Option<f64> {
        let pairs = self.bodies_of(id).zip(other.bodies_of(id));
        let flying = pairs.filter(|(ours, theirs)| ours.is_flying() && theirs.is_flying());
        flying.map(|(ours, theirs)| ours.state().distance_to(&theirs.state())).reduce(f64::max)
    }

    /// What to tell the user once the lane has stopped.
    pub fn divergence(&self) -> Option<String> {
        let time = self.diverged_at?;
        let culprit = self.bodies().find(|(_, _, body)| body.outcome().diverged);
        let name = culprit.map_or("a body".into(), |(member, index, _)| member.name_of(index));
        Some(format!(
            "{} diverged at {time:.3} s: the speed of {name} grew without bound",
            self.integrator()
        ))
    }

    pub fn step(&mut self) -> Result<(), Failure> {
        self.step_watched(|_| Ok(()))
    }

    /// One tick. `watch` sees its start, with all that is fired in it.
    pub fn step_watched(
        &mut self,
        watch: impl FnOnce(&Self) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        if self.diverged_at.is_some() {
            return Ok(());
        }
        self.work_guns()?;
        self.finish_aims()?;
        watch(self)?;
        if self.simulation.step().is_err() {
            self.diverged_at = Some(self.simulation.time());
        }
        self.burn_fuses()?;
        self.catch_up()
    }

    fn catch_up(&mut self) -> Result<(), Failure> {
        self.take_notices();
        let (inputs, now) = (self.scenario.inputs.clone(), self.simulation.time());
        for input in inputs[self.inputs_done..].iter().take_while(|input| input.at <= now) {
            self.apply(input)?;
            self.inputs_done += 1;
        }
        Ok(())
    }

    /// Applies an input now, whatever its time.
    pub fn apply(&mut self, input: &Input) -> Result<(), Failure> {
        for place in self.scenario.set(&input.settings(&self.scenario))? {
            let setup = &self.scenario.setup;
            match place.section {
                Section::World if place.field.0 == "air_density" => {
                    (0..setup.ships.len()).try_for_each(|ship| self.update_ship(ship))?;
                    self.update_parts()?;
                    self.update_shots()?;
                }
                Section::Fin | Section::Thruster => self.update_parts()?,
                Section::World => self.update_world()?,
                Section::Ship => self.update_ship(place.index)?,
                Section::Wall => self.simulation.set_walls(setup.walls.iter().copied()),
                Section::Attractor => {
                    self.simulation.set_attractors(setup.attractors.iter().copied())
                }
                Section::Crate => {
                    let member =
                        &self.members[setup.projectiles.len() + setup.ships.len() + place.index];
                    self.simulation.set_body(member.id, setup.crates[place.index].body)?;
                }
                // The rest are read when something is fired, swapped or drawn.
                _ => {}
            }
        }
        if let Some(order) = &input.order {
            if !self.scenario.setup.ships.is_empty() {
                let id_of = |name: &str| Ok(self.members[self.scenario.place_of(name)?].id);
                order.give(&self.scenario, input.ship, &mut self.simulation, id_of)?;
            }
            self.hold(input.ship, order.held())?;
        }
        if let Some(is_held) = input.fire {
            let mut held = self.guns[input.ship].held;
            held.0[4] = is_held;
            self.hold(input.ship, held)?;
        }
        if input.sets_pointing() && !self.scenario.setup.ships.is_empty() {
            self.guns[input.ship].pointing.clone_from(&input.pointing);
            self.point(input.ship)?;
        }
        Ok(())
    }

    fn update_world(&mut self) -> Result<(), Failure> {
        self.simulation.set_contact_model(self.scenario.setup.stage.contacts);
        let world = self.scenario.setup.stage.world;
        let world = world.with_integrator(self.pinned.integrator.unwrap_or(world.integrator()));
        self.simulation
            .set_world(world.with_tick_rate(self.pinned.tick_rate.unwrap_or(world.tick_rate()))?);
        Ok(())
    }

    /// Gives ships and crates their fins and thrusters. A projectile's are read when it is fired.
    fn update_parts(&mut self) -> Result<(), Failure> {
        let setup = &self.scenario.setup;
        for member in &self.members {
            match member.role {
                Role::Ship(index) => {
                    self.simulation.set_fins(member.id, &setup.ships[index].fins)?;
                    self.simulation.set_thrusters(member.id, &setup.ships[index].thrusters)?;
                }
                Role::Crate(index) => {
                    self.simulation.set_fins(member.id, &setup.crates[index].fins)?
                }
                Role::Projectile(_) | Role::Shot => {}
            }
        }
        Ok(())
    }

    fn update_ship(&mut self, ship: usize) -> Result<(), Failure> {
        let (id, vessel) = (self.ship_id(ship), &self.scenario.setup.ships[ship]);
        self.simulation.set_body(id, vessel.body)?;
        if let Some(route) = self.simulation.body(id)?.route().cloned() {
            self.simulation.set_route(id, &route.with_pass_radius(vessel.pass_radius)?)?;
        }
        self.simulation.set_ship(id, vessel.ship)?;
        // Its weapon may have changed, and so may its size as another ship's target.
        let ships = 0..self.guns.len();
        let pointed: Vec<_> = ships.filter(|&it| self.guns[it].pointing.is_some()).collect();
        pointed.into_iter().try_for_each(|ship| self.point(ship))
    }

    pub fn member(&self, id: BodyId) -> Option<&Member> {
        self.members
            .binary_search_by_key(&id, |member| member.id)
            .ok()
            .map(|index| &self.members[index])
    }

    fn take_notices(&mut self) {
        for (id, warning) in self.simulation.warnings() {
            let Some(member) = self.member(id) else { continue };
            let key = member.notice_key(warning.code());
            if !self.noticed.contains(&key) {
                self.notices.push(Notice::new(&member.name, warning));
                self.noticed.insert(key);
            }
        }
    }
}
