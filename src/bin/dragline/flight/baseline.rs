//! A scenario flown for its baseline, on both sides of the toggle.

use std::collections::BTreeSet;

use dragline::baseline::{Baseline, Comparison, Difference, End, SampledFlight, Tolerance};
use dragline::{Integrator, Intent, State};

use super::{Flight, Member, Pinned, other_side};
use crate::failure::Failure;
use crate::scenario::Scenario;

/// Evenly spaced samples per lane; the last tick is added to them.
const SAMPLES: u64 = 24;
/// The most samples per lane that are added for the autopilot's manoeuvres.
const MANOEUVRE_SAMPLES: usize = 96;
/// Evenly spaced members stand for a swarm.
const SWARM_SAMPLES: usize = 5;

/// The bodies that a baseline follows, by name.
fn followed(flight: &Flight) -> impl Iterator<Item = (String, State)> {
    let chosen = |member: &Member, index: usize| {
        (0..SWARM_SAMPLES).any(|step| index == step * (member.count - 1) / (SWARM_SAMPLES - 1))
    };
    let bodies = flight.bodies().filter(move |(member, index, _)| chosen(member, *index));
    bodies.map(|(member, index, body)| (member.name_of(index).into_owned(), body.state()))
}

/// Flies to the end, showing `watch` every tick, the first and the last included.
fn fly(
    scenario: &Scenario,
    pin: Option<Integrator>,
    mut watch: impl FnMut(&Flight),
) -> Result<Flight, Failure> {
    let mut flight = Flight::new(scenario, Pinned { integrator: pin, tick_rate: None })?;
    watch(&flight);
    while !flight.is_over() {
        flight.step()?;
        watch(&flight);
    }
    Ok(flight)
}

/// The ticks that are 1, 2, 4, 8 and so on into an autopilot's manoeuvre. It ends on its point
/// whatever the ship's figures are, so one that fell between two even samples would go unchecked.
#[derive(Default)]
struct Manoeuvres {
    /// For each ship, its order and the tick on which it was given.
    orders: Vec<(Intent, u64)>,
    ticks: Vec<u64>,
}

impl Manoeuvres {
    fn watch(&mut self, flight: &Flight) {
        let now = flight.simulation.tick();
        self.orders.resize(flight.scenario.setup.ships.len(), Default::default());
        for (ship, (order, given)) in self.orders.iter_mut().enumerate() {
            let Ok(body) = flight.simulation.body(flight.ship_id(ship)) else { continue };
            let intent = body.intent().unwrap_or_default();
            let old = std::mem::replace(order, intent);
            // An intent that names a body changes in every tick, as that body moves.
            let is_new = match body.target() {
                Some(_) => std::mem::discriminant(&old) != std::mem::discriminant(&intent),
                None => old != intent,
            };
            if is_new {
                *given = now;
            }
            let is_under_way = !matches!(intent, Intent::Keys(_)) && body.arrived_at().is_none();
            if is_under_way && (now - *given).is_power_of_two() && self.ticks.last() != Some(&now) {
                self.ticks.push(now);
            }
        }
    }
}

fn end_of(flight: &Flight) -> End {
    let (ticks, time) = (flight.simulation.tick(), flight.simulation.time());
    End { ticks, time, diverged: flight.diverged_at.is_some() }
}

/// Flies `scenario` afresh.
pub fn record(scenario: &Scenario) -> Result<Baseline, Failure> {
    let start = scenario.setup.stage.world.integrator();
    let flights = [None, Some(other_side(start))].into_iter().map(|pin| {
        let (mut uses_engine, mut manoeuvres) = (false, Manoeuvres::default());
        let flown = fly(scenario, pin, |flight| {
            uses_engine |= flight.integrator().is_engine();
            manoeuvres.watch(flight);
        })?;
        let is_single = uses_engine || flown.simulation.last_contact().is_some();
        let tolerance = if is_single { Tolerance::SINGLE } else { Tolerance::DOUBLE };

        let ticks = flown.simulation.tick();
        let even = (0..ticks).step_by(ticks.div_ceil(SAMPLES).max(1) as usize).chain([ticks]);
        let thinning = manoeuvres.ticks.len().div_ceil(MANOEUVRE_SAMPLES).max(1);
        let sampled: BTreeSet<u64> =
            even.chain(manoeuvres.ticks.into_iter().step_by(thinning)).collect();

        let mut samples = Vec::new();
        fly(scenario, pin, |flight| {
            let tick = flight.simulation.tick();
            if sampled.contains(&tick) {
                samples.extend(followed(flight).map(|(name, state)| (tick, name, state)));
            }
        })?;
        Ok(SampledFlight::new(pin.unwrap_or(start).name(), end_of(&flown), tolerance, samples))
    });
    Ok(Baseline::new(flights.collect::<Result<_, Failure>>()?))
}

/// The first difference in each lane.
pub fn differences(baseline: &Baseline, scenario: &Scenario) -> Result<Vec<Difference>, Failure> {
    let mut found = Vec::new();
    for (index, stored) in baseline.flights.iter().enumerate() {
        let pin = (index > 0).then(|| stored.integrator.parse()).transpose()?;
        let mut comparison = Comparison::new(stored);
        let flown = fly(scenario, pin, |flight| {
            comparison.watch(flight.simulation.tick(), flight.simulation.time(), followed(flight));
        })?;
        found.extend(comparison.finish(end_of(&flown)));
    }
    Ok(found)
}
