//! How a flight ended, as `run --json` and `play --json` tell it.

use std::borrow::Cow;

use serde::{Serialize, Serializer};

use super::{Flight, Notice};
use crate::style::compass;

#[derive(Serialize)]
pub struct Report<'a> {
    ticks: u64,
    diverged_at: Option<f64>,
    warnings: &'a [Notice],
    /// Written one by one, since there may be a million.
    #[serde(serialize_with = "each_body")]
    bodies: &'a Flight,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frames_per_second: Option<f64>,
}

#[derive(Serialize)]
pub struct BodyReport<'a> {
    pub name: Cow<'a, str>,
    pub position: [f64; 2],
    pub velocity: [f64; 2],
    pub heading: f64,
    pub spin: f64,
    pub landing: Option<Landing>,
    /// Whether that landing is the end of its fuse.
    #[serde(skip)]
    pub has_gone_off: bool,
    pub apex: Option<Apex>,
    pub arrived_at: Option<f64>,
    /// What its thrusters have spent, in N·s, if it has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub impulse: Option<f64>,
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
        let (ticks, diverged_at) = (flight.simulation.tick(), flight.diverged_at);
        Self {
            ticks,
            diverged_at,
            warnings: &flight.notices,
            bodies: flight,
            frames_per_second: None,
        }
    }
}

fn each_body<S: Serializer>(flight: &&Flight, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(bodies(flight))
}

pub fn bodies(flight: &Flight) -> impl Iterator<Item = BodyReport<'_>> {
    flight.bodies().map(|(member, index, body)| {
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
            has_gone_off: (member.launch.as_ref().zip(outcome.landing)).is_some_and(
                |(launch, it)| launch.has_gone_off(&it, flight.simulation.world().dt()),
            ),
            apex: apex.map(|apex| Apex { time: apex.time, position: apex.position }),
            arrived_at: body.arrived_at(),
            impulse: body.layout().map(|_| body.impulse()),
        }
    })
}
