//! Baselines: sampled states of a scenario, on both sides of the toggle, with their tolerances.

mod difference;
mod file;

use std::collections::BTreeSet;

use dragline::{BodyRef, Integrator, Intent};
use serde::Deserialize;

pub use difference::Difference;

use super::{Flight, Member, Pinned, other_side};
use crate::failure::Failure;
use crate::scenario::Scenario;
use crate::style::compass;

/// Evenly spaced samples per lane; the last tick is added to them.
const SAMPLES: u64 = 24;
/// The most samples per lane that are added for the autopilot's manoeuvres.
const MANOEUVRE_SAMPLES: usize = 96;
/// Evenly spaced members stand for a swarm.
const SWARM_SAMPLES: usize = 5;

/// The tick, then x, y, vx, vy, heading and spin, in metres, degrees and seconds.
type Sample = (u64, f64, f64, f64, f64, f64, f64);

#[derive(Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub struct Baseline {
    format: u32,
    /// The scenario as written, then held on the other side of the toggle.
    #[serde(rename = "lane")]
    lanes: Vec<Lane>,
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
struct Lane {
    integrator: String,
    ticks: u64,
    diverged: bool,
    tolerance: Tolerance,
    /// How many tracks follow, so that a file that was cut short is noticed.
    bodies: usize,
    #[serde(default, rename = "body")]
    tracks: Vec<Track>,
}

/// A difference passes if it is within the quantity's figure plus `relative` × its size.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
struct Tolerance {
    position: f64,
    velocity: f64,
    heading: f64,
    spin: f64,
    relative: f64,
}

impl Tolerance {
    /// Another maths library can change the last bit of a sine. In f32 that starts a random walk
    /// of about √(substeps flown) × 6e-8 of each figure: 3e-6 after ten seconds.
    const SINGLE: Self =
        Self { position: 1e-4, velocity: 1e-3, heading: 1e-2, spin: 1e-1, relative: 2e-5 };
    /// Far above f64's rounding, and far below any change of figures.
    const DOUBLE: Self =
        Self { position: 1e-7, velocity: 1e-7, heading: 1e-5, spin: 1e-4, relative: 1e-9 };
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
struct Track {
    name: String,
    samples: Vec<Sample>,
}

fn sample(tick: u64, body: &BodyRef) -> Sample {
    let state = body.state();
    let ([x, y], [vx, vy]) = (state.position(), state.velocity());
    (tick, x, y, vx, vy, compass(state.heading()), state.spin().to_degrees())
}

/// The bodies that a baseline follows, by name.
fn followed(flight: &Flight) -> impl Iterator<Item = (String, BodyRef<'_>)> {
    let chosen = |member: &Member, index: usize| {
        (0..SWARM_SAMPLES).any(|step| index == step * (member.count - 1) / (SWARM_SAMPLES - 1))
    };
    let bodies = flight.bodies().filter(move |(member, index, _)| chosen(member, *index));
    bodies.map(|(member, index, body)| (member.name_of(index).into_owned(), body))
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
            if std::mem::replace(order, intent) != intent {
                *given = now;
            }
            let is_under_way = !matches!(intent, Intent::Keys(_)) && body.arrived_at().is_none();
            if is_under_way && (now - *given).is_power_of_two() && self.ticks.last() != Some(&now) {
                self.ticks.push(now);
            }
        }
    }
}

impl Baseline {
    pub fn diverges(&self) -> bool {
        self.lanes.iter().any(|lane| lane.diverged)
    }

    /// Flies `scenario` afresh. Tolerances that someone has edited in `old` are kept.
    pub fn record(scenario: &Scenario, old: Option<&Self>) -> Result<Self, Failure> {
        let start = scenario.setup.stage.world.integrator();
        let lanes = [None, Some(other_side(start))].into_iter().enumerate().map(|(index, pin)| {
            let (mut uses_engine, mut manoeuvres) = (false, Manoeuvres::default());
            let end = fly(scenario, pin, |flight| {
                uses_engine |= flight.integrator().is_engine();
                manoeuvres.watch(flight);
            })?;
            let (ticks, is_single) =
                (end.simulation.tick(), uses_engine || end.simulation.last_contact().is_some());

            let even = (0..ticks).step_by(ticks.div_ceil(SAMPLES).max(1) as usize).chain([ticks]);
            let thinning = manoeuvres.ticks.len().div_ceil(MANOEUVRE_SAMPLES).max(1);
            let sampled: BTreeSet<u64> =
                even.chain(manoeuvres.ticks.into_iter().step_by(thinning)).collect();

            let mut tracks: Vec<Track> = Vec::new();
            let mut track_of = std::collections::HashMap::new();
            fly(scenario, pin, |flight| {
                let tick = flight.simulation.tick();
                if !sampled.contains(&tick) {
                    return;
                }
                for (name, body) in followed(flight) {
                    let index = *track_of.entry(name.clone()).or_insert_with(|| {
                        tracks.push(Track { name, samples: Vec::new() });
                        tracks.len() - 1
                    });
                    tracks[index].samples.push(sample(tick, &body));
                }
            })?;
            let edited = old.map(|old| old.lanes[index].tolerance);
            let edited = edited
                .filter(|tolerance| ![Tolerance::SINGLE, Tolerance::DOUBLE].contains(tolerance));
            Ok(Lane {
                integrator: pin.unwrap_or(start).name().to_owned(),
                ticks,
                diverged: end.diverged_at.is_some(),
                tolerance: edited.unwrap_or(if is_single {
                    Tolerance::SINGLE
                } else {
                    Tolerance::DOUBLE
                }),
                bodies: tracks.len(),
                tracks,
            })
        });
        Ok(Self { format: file::FORMAT, lanes: lanes.collect::<Result<_, Failure>>()? })
    }
}
