//! Every integrator flown in lockstep with the reference.

use std::collections::HashSet;

use dragline::Integrator;
use serde::Serialize;

use crate::commands::chart::Thinned;
use crate::commands::terminal;
use crate::failure::Failure;
use crate::flight::{Flight, Notice, Pinned};
use crate::scenario::Scenario;

/// One integrator at one tick rate.
#[derive(Default, Serialize)]
pub struct Measurement {
    pub integrator: &'static str,
    pub tick_rate: f64,
    /// In metres; none for a lane that diverged.
    pub max_error: Option<f64>,
    pub final_error: Option<f64>,
    pub order: Option<f64>,
    pub diverged_at: Option<f64>,
    pub evaluations_per_tick: f64,
    /// In seconds.
    pub measured_until: f64,
    pub within: Option<bool>,
    #[serde(skip)]
    pub scheme: Integrator,
    #[serde(skip)]
    pub stopped_by: &'static str,
    /// The name of the first body, whose path is kept.
    #[serde(skip)]
    pub followed: String,
    #[serde(skip)]
    pub path: Thinned,
    #[serde(skip)]
    pub errors: Thinned,
    /// An error under this could be rounding alone.
    #[serde(skip)]
    rounding: f64,
}

impl Measurement {
    /// Force evaluations per second of flight.
    pub fn cost(&self) -> f64 {
        self.evaluations_per_tick * self.tick_rate
    }

    fn measurable_error(&self) -> Option<f64> {
        self.max_error.filter(|error| *error > self.rounding)
    }

    fn observe(&mut self, flight: &Flight, reference: &Flight) {
        let (time, ticks) = (flight.simulation.time(), flight.simulation.tick() as f64);
        if let Some((_, _, first)) =
            flight.bodies().next().filter(|_| reference.diverged_at.is_none())
        {
            self.path.push(first.state().position().into());
        }
        if self.stopped_by.is_empty() {
            self.stopped_by = interruption(flight).or(interruption(reference)).unwrap_or_default();
        }
        // Lanes start alike, so tick 0 measures nothing.
        let is_measured = self.stopped_by.is_empty() && ticks > 0.0;
        let Some(error) = flight.gap_to(reference).filter(|_| is_measured) else {
            return;
        };
        self.max_error = Some(self.max_error.unwrap_or(0.0).max(error));
        (self.final_error, self.measured_until) = (Some(error), time);
        self.errors.push((time, error));

        // A steady step rounds the same way each time, so roundings add up rather than cancel.
        let substeps = f64::from(flight.simulation.world().substeps());
        let share = match self.scheme {
            Integrator::Rapier => f64::from(f32::EPSILON) * (2.0 + ticks * substeps / 6.0),
            Integrator::RapierCorrected => f64::from(f32::EPSILON) * (16.0 + substeps),
            _ => f64::EPSILON * (16.0 + ticks / 16.0),
        };
        let distances =
            reference.bodies().map(|(_, _, body)| body.state().distance_to(&Default::default()));
        self.rounding = self.rounding.max(share * distances.fold(0.0, f64::max));
    }
}

/// What has ended the lane's free flight, if anything has.
fn interruption(flight: &Flight) -> Option<&'static str> {
    if flight.diverged_at.is_some() {
        Some("the divergence")
    } else if flight.simulation.last_contact().is_some() {
        Some("the first contact")
    } else {
        (flight.simulation.flying() < flight.body_count()).then_some("the first landing")
    }
}

/// Lanes by integrator, then in the order of `rates`. `integrators` must hold the reference.
pub fn all(
    scenario: &Scenario,
    integrators: &[Integrator],
    rates: &[f64],
) -> Result<Vec<Measurement>, Failure> {
    let mut warned = HashSet::new();
    let mut lanes = Vec::new();
    for &rate in rates {
        lanes.extend(at_rate(scenario, integrators, rate, &mut warned)?);
    }
    lanes.sort_by_key(|lane| lane.scheme as usize);
    for index in (0..lanes.len()).filter(|index| index % rates.len() > 0) {
        let (previous, lane) = (&lanes[index - 1], &lanes[index]);
        let errors = previous.measurable_error().zip(lane.measurable_error());
        let speed_up = (lane.tick_rate / previous.tick_rate).ln();
        lanes[index].order = errors.map(|(before, after)| (before / after).ln() / speed_up);
    }
    Ok(lanes)
}

fn at_rate(
    scenario: &Scenario,
    integrators: &[Integrator],
    rate: f64,
    warned: &mut HashSet<(String, &str)>,
) -> Result<Vec<Measurement>, Failure> {
    let launch = |integrator| {
        Flight::new(scenario, Pinned { integrator: Some(integrator), tick_rate: Some(rate) })
    };
    let mut flights: Vec<Flight> =
        integrators.iter().map(|&integrator| launch(integrator)).collect::<Result<_, _>>()?;
    let mut lanes: Vec<Measurement> = (integrators.iter())
        .map(|&scheme| Measurement {
            integrator: scheme.name(),
            scheme,
            tick_rate: rate,
            ..Measurement::default()
        })
        .collect();
    let reference = integrators.iter().take_while(|&&one| one != Integrator::Reference).count();
    loop {
        for (lane, flight) in lanes.iter_mut().zip(&flights) {
            lane.observe(flight, &flights[reference]);
        }
        if flights.iter().all(Flight::is_over) {
            break;
        }
        flights.iter_mut().filter(|flight| !flight.is_over()).try_for_each(Flight::step)?;
    }
    for (lane, flight) in lanes.iter_mut().zip(&flights) {
        lane.followed =
            flight.members.first().map(|member| member.name_of(0).into()).unwrap_or_default();
        lane.evaluations_per_tick = flight.simulation.evaluations_per_tick();
        lane.diverged_at = flight.diverged_at;
        if lane.diverged_at.is_some() {
            (lane.max_error, lane.final_error) = (None, None);
        }
        if lane.stopped_by.is_empty() {
            lane.stopped_by = "the end";
        }
        // Once per body and kind, not once per lane.
        let is_new = |notice: &&Notice| warned.insert((notice.body.clone(), notice.code));
        flight.notices.iter().filter(is_new).for_each(terminal::warn);
    }
    Ok(lanes)
}
