//! The body that a trace is held against: its true path, and its path under each scheme.

use std::cell::Cell;

use dragline::{Body, BodyId, DragLaw, Integrator, Load, State};

use super::grid::Grid;
use super::trace::Row;
use crate::failure::Failure;
use crate::flight::{Flight, Pinned};
use crate::scenario::Scenario;
use crate::scenario::table::{Setting, Value};

pub type Point = [f64; 2];

/// A ground that no flight reaches.
const FAR_BELOW: f64 = -1e11;

pub fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

/// How far the trace goes from its first row.
pub fn extent(rows: &[Row]) -> f64 {
    rows.iter().map(|row| distance(row.position, rows[0].position)).fold(0.0, f64::max)
}

/// How a loop works out quadratic drag.
#[derive(Clone, Copy, PartialEq)]
pub enum Law {
    Named(DragLaw),
    /// (-k·|ux|·ux, -k·|uy|·uy): the per-axis mistake, with the signs put right.
    SignedPerAxis,
}

impl Law {
    pub fn name(self) -> &'static str {
        match self {
            Self::Named(law) => law.name(),
            Self::SignedPerAxis => "signed-per-axis",
        }
    }
}

#[derive(Clone, Copy)]
pub enum Pace<'a> {
    /// `multiple` ticks to each step of the grid.
    Fixed { grid: &'a Grid, multiple: u64 },
    /// One tick from each row to the next, as in a loop that steps by its frame time.
    PerRow,
}

/// One way in which a trace may have been made.
#[derive(Clone, Copy)]
pub struct Scheme<'a> {
    pub integrator: Integrator,
    pub pace: Pace<'a>,
    pub law: Law,
}

impl Scheme<'_> {
    pub fn tick_rate(&self) -> Option<f64> {
        match self.pace {
            Pace::Fixed { grid, multiple } => Some(grid.tick_rate(multiple)),
            Pace::PerRow => None,
        }
    }
}

/// The work that a search may still do, in ticks of one body under a hand-written scheme.
pub struct Budget(Cell<u64>);

impl Budget {
    /// A few seconds, and enough more to fly each scheme through every row a few times.
    pub fn for_rows(rows: &[Row]) -> Self {
        Self(Cell::new(20_000_000 + 200 * rows.len() as u64))
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }

    fn spend(&self, work: u64) -> Option<()> {
        self.0.set(self.0.get().saturating_sub(work));
        (!self.is_spent()).then_some(())
    }
}

#[derive(Clone)]
pub struct Subject {
    pub scenario: Scenario,
    /// Of its table in the scenario.
    pub name: String,
    /// What our own traces call it.
    pub label: String,
    pub body: Body,
    pub start: State,
    /// The axis that the trace lacks, if any. Every point of a path has 0 there.
    pub absent_axis: Option<usize>,
    member: usize,
}

impl Subject {
    /// The body called `name` if there is one, and else the first.
    pub fn new(scenario: Scenario, name: Option<&str>) -> Result<Self, Failure> {
        let flight = Flight::new(&scenario, Pinned::default())?;
        let named = flight.members.iter().position(|member| Some(&*member.name) == name);
        let member = named.unwrap_or(0);
        let Some(found) = flight.members.get(member) else {
            return Err(Failure::new("the scenario has no [[projectile]], [[ship]] or [[crate]]"));
        };
        let body = flight.simulation.body(found.id)?;
        let (name, label) = (found.name.clone(), found.name_of(0).into_owned());
        let (body, start) = (body.body(), body.state());
        Ok(Self { name, label, body, start, absent_axis: None, member, scenario })
    }

    pub fn with(&self, settings: &[Setting]) -> Result<Self, Failure> {
        let mut scenario = self.scenario.clone();
        scenario.set(settings)?;
        Ok(Self { absent_axis: self.absent_axis, ..Self::new(scenario, Some(&self.name))? })
    }

    /// `point`, as the trace would show it.
    pub fn seen(&self, point: Point) -> Point {
        [0, 1].map(|axis| if self.absent_axis == Some(axis) { 0.0 } else { point[axis] })
    }

    pub fn tick_rate(&self) -> f64 {
        self.scenario.setup.stage.world.tick_rate()
    }

    /// A ship's controller acts once a tick, so its true path depends on the tick rate.
    pub fn is_ship(&self) -> bool {
        self.scenario.setup.ships.iter().any(|ship| ship.name == self.name)
    }

    /// The scenario's own law, then the others that a loop may have used in its place.
    pub fn laws(&self) -> Vec<Law> {
        let own = self.body.drag().law();
        let others = DragLaw::ALL.iter().filter(|&&law| law != own).map(|&law| Law::Named(law));
        let mistakes = others.chain([Law::SignedPerAxis]).filter(|_| self.body.drag().k() > 0.0);
        [Law::Named(own)].into_iter().chain(mistakes).collect()
    }

    /// How many rows come before the body lies on the ground. A landing is found inside a tick,
    /// or put there by the loop's own rule, so the rows from then on are of no tick.
    pub fn rows_in_flight(&self, rows: &[Row]) -> usize {
        let Some(ground) = self.body.ground() else { return rows.len() };
        let is_down = |row: &&Row| (row.position[1] - ground).abs() <= 1e-6 * ground.abs().max(1.0);
        let flying = rows.len() - rows.iter().rev().take_while(is_down).count();
        if flying >= 2 && rows[flying - 1].position[1] > ground { flying } else { rows.len() }
    }

    fn launch(
        &self,
        scenario: &Scenario,
        integrator: Integrator,
        tick_rate: f64,
    ) -> Result<(Flight, BodyId), Failure> {
        let pinned = Pinned { integrator: Some(integrator), tick_rate: Some(tick_rate) };
        let mut flight = Flight::new(scenario, pinned)?;
        let mut id = flight.members[self.member].id;
        let own = flight.simulation.body(id)?;
        let (mut body, state, fins) = (own.body(), own.state(), own.fins().to_vec());
        // A loop may well run on through the ground, or land later than the truth does.
        if body.ground().is_some() {
            body = body.with_ground(FAR_BELOW)?;
            flight.simulation.set_body(id, body)?;
        }
        // Shots pass through each other, so the rest of them need not fly.
        let setup = &scenario.setup;
        if setup.ships.is_empty() && setup.crates.is_empty() && scenario.inputs.is_empty() {
            for member in flight.members.drain(..) {
                flight.simulation.remove(member.id)?;
            }
            id = flight.simulation.add(body, state)?;
            flight.simulation.set_fins(id, &fins)?;
        }
        Ok((flight, id))
    }

    /// Where the reference is at each row's time. It ends early if the true path diverges.
    /// The tick rate matters only to controllers, inputs and contacts.
    pub fn truth(&self, rows: &[Row], tick_rate: f64) -> Result<Vec<Point>, Failure> {
        let (mut flight, id) = self.launch(&self.scenario, Integrator::Reference, tick_rate)?;
        let mut points = Vec::with_capacity(rows.len());
        while let Some(next) = rows.get(points.len()) {
            let (start, own) = (flight.simulation.time(), flight.simulation.body(id)?);
            let (before, is_steered) = (own.state(), own.intent().is_some());
            if next.time <= start {
                points.push(before.position());
                continue;
            }
            let end = (flight.simulation.tick() + 1) as f64 / tick_rate;
            let earlier = (next.time < end && !is_steered).then(|| flight.simulation.fork());
            flight.step()?;
            if flight.diverged_at.is_some() {
                break;
            }
            let after = flight.simulation.body(id)?.state();
            let has_contact = flight.simulation.last_contact() == Some(start);
            for row in rows[points.len()..].iter().take_while(|row| row.time < end) {
                // Part of a tick is a short tick, unless that would change a controller's choice.
                let exact = earlier.as_ref().filter(|_| !has_contact).and_then(|earlier| {
                    let mut part = earlier.fork();
                    part.set_walls([]);
                    part.set_world(part.world().with_tick_rate(1.0 / (row.time - start)).ok()?);
                    part.step().ok()?;
                    Some(part.body(id).ok()?.state().position())
                });
                let share = (row.time - start) / (end - start);
                points.push(exact.unwrap_or_else(|| hermite(&before, &after, end - start, share)));
            }
        }
        Ok(points.into_iter().map(|point| self.seen(point)).collect())
    }

    /// Where the reference lands, if it does so by about `time`.
    pub fn true_landing(&self, time: f64, tick_rate: f64) -> Result<Option<Point>, Failure> {
        let (mut flight, id) = self.launch(&self.scenario, Integrator::Reference, tick_rate)?;
        flight.simulation.set_body(id, self.body)?;
        while flight.simulation.body(id)?.is_flying()
            && flight.diverged_at.is_none()
            && flight.simulation.time() < 2.0 * time
        {
            flight.step()?;
        }
        Ok(flight.simulation.body(id)?.outcome().landing.map(|landing| self.seen(landing.position)))
    }

    /// Where `scheme` puts the body at each row, and after how many ticks. It ends early if the
    /// scheme cannot be flown, or the budget runs out.
    pub fn path<'a>(
        &'a self,
        scheme: Scheme<'a>,
        rows: &'a [Row],
        budget: &'a Budget,
    ) -> impl Iterator<Item = (Point, u64)> + 'a {
        let mut launched = budget
            .spend(self.scenario.setup.body_count() as u64)
            .and_then(|()| self.launch_under(scheme));
        let tick_cost = match scheme.integrator {
            Integrator::Reference => 4,
            integrator if integrator.is_engine() => 16,
            _ => 1,
        };
        rows.iter().enumerate().map_while(move |(index, row)| {
            let (flight, id) =
                launched.as_mut().filter(|(flight, _)| flight.diverged_at.is_none())?;
            let simulation = &mut flight.simulation;
            let ticks = match scheme.pace {
                Pace::Fixed { grid, multiple } => {
                    grid.steps[index].checked_mul(multiple)? - simulation.tick()
                }
                Pace::PerRow if row.time == 0.0 => 0,
                Pace::PerRow => {
                    let gap = row.time - rows[..index].last().map_or(0.0, |last| last.time);
                    simulation.set_world(simulation.world().with_tick_rate(1.0 / gap).ok()?);
                    1
                }
            };
            budget.spend(ticks.saturating_mul(tick_cost * simulation.flying() as u64))?;
            for _ in 0..ticks {
                if scheme.law == Law::SignedPerAxis {
                    self.hold_signed_drag(flight, *id)?;
                }
                flight.step().ok()?;
            }
            Some((
                self.seen(flight.simulation.body(*id).ok()?.state().position()),
                flight.simulation.tick(),
            ))
        })
    }

    fn launch_under(&self, scheme: Scheme) -> Option<(Flight, BodyId)> {
        use Integrator::{AveragedEuler, ExplicitEuler, Rapier, SemiImplicitEuler};
        let mut scenario = self.scenario.clone();
        let mut set = |key, value| scenario.set(&[Setting::new(&self.name, key, value)]).ok();
        match (scheme.law, scheme.integrator) {
            (Law::Named(law), _) if law == self.body.drag().law() => {}
            (Law::Named(law), _) => drop(set("drag_law", Value::Text(law.name().into()))?),
            // This law goes in as a held load, which is right only with one evaluation a tick.
            (Law::SignedPerAxis, Rapier | ExplicitEuler | SemiImplicitEuler | AveragedEuler)
                if self.member < self.scenario.setup.projectiles.len() =>
            {
                set("drag", Value::Number(0.0))?;
            }
            (Law::SignedPerAxis, _) => return None,
        }
        let tick_rate = scheme.tick_rate().unwrap_or(self.tick_rate());
        self.launch(&scenario, scheme.integrator, tick_rate).ok()
    }

    fn hold_signed_drag(&self, flight: &mut Flight, id: BodyId) -> Option<()> {
        let simulation = &mut flight.simulation;
        let (velocity, wind) =
            (simulation.body(id).ok()?.state().velocity(), simulation.world().wind());
        let airspeed = [0, 1].map(|axis| velocity[axis] - wind[axis]);
        let force = airspeed.map(|speed| -self.body.drag().k() * speed.abs() * speed);
        simulation.set_load(id, Load::new(force, 0.0).ok()?).ok()
    }
}

/// The cubic through two states `dt` apart, at `share` of the way.
fn hermite(before: &State, after: &State, dt: f64, share: f64) -> Point {
    [0, 1].map(|axis| {
        let chord = after.position()[axis] - before.position()[axis];
        let [early, late] = [before, after].map(|end| end.velocity()[axis] * dt - chord);
        let bulge = (early * (1.0 - share) - late * share) * (1.0 - share);
        before.position()[axis] + (chord + bulge) * share
    })
}
