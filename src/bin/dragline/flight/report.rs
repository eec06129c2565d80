//! How a flight ended, as `run --json` and `play --json` tell it.

use std::borrow::Cow;

use serde::Serialize;

use super::{Flight, Notice};
use crate::style::compass;

#[derive(Serialize)]
pub struct Report<'a> {
    pub ticks: u64,
    pub diverged_at: Option<f64>,
    pub warnings: &'a [Notice],
    pub bodies: Vec<BodyReport<'a>>,
}

#[derive(Serialize)]
pub struct BodyReport<'a> {
    pub name: Cow<'a, str>,
    pub position: [f64; 2],
    pub velocity: [f64; 2],
    pub heading: f64,
    pub spin: f64,
    pub landing: Option<Landing>,
    pub apex: Option<Apex>,
    pub arrived_at: Option<f64>,
}

#[derive(Serialize)]
pub struct Landing {
    pub time: f64,
    pub position: [f64; 2],
    pub velocity: [f64; 2],
}

#[derive(Serialize)]
pub struct Apex {
    pub time: f64,
    pub position: [f64; 2],
}

impl<'a> Report<'a> {
    pub fn new(flight: &'a Flight) -> Self {
        let bodies = flight.bodies().map(|(member, index, body)| {
            let (state, outcome) = (body.state(), body.outcome());
            let apex = outcome.apex.filter(|_| member.role.is_ballistic());
            BodyReport {
                name: member.name_of(index),
                position: state.position(),
                velocity: state.velocity(),
                heading: compass(state.heading()),
                spin: state.spin().to_degrees(),
                landing: (outcome.landing).map(|landing| Landing {
                    time: landing.time,
                    position: landing.position,
                    velocity: landing.velocity,
                }),
                apex: apex.map(|apex| Apex { time: apex.time, position: apex.position }),
                arrived_at: body.arrived_at(),
            }
        });
        Self {
            ticks: flight.simulation.tick(),
            diverged_at: flight.diverged_at,
            warnings: &flight.notices,
            bodies: bodies.collect(),
        }
    }
}
