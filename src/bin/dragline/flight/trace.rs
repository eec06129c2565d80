//! The trace: one CSV row per body per tick, streamed.

use super::Flight;
use crate::failure::Failure;
use crate::output::{CsvOutput, Output, as_text};
use crate::style::compass;

const HEADER: [&str; 13] = [
    "tick",
    "time",
    "body",
    "integrator",
    "x",
    "y",
    "vx",
    "vy",
    "heading",
    "spin",
    "fx",
    "fy",
    "torque",
];

pub struct Trace(CsvOutput);

impl Trace {
    pub fn new(output: Output) -> Result<Self, Failure> {
        let mut csv = CsvOutput::new(output);
        csv.row(HEADER)?;
        Ok(Self(csv))
    }

    /// The states at the start of the coming tick, and the loads and integrator during it.
    pub fn write(&mut self, flight: &Flight) -> Result<(), Failure> {
        let (tick, time) = (flight.simulation.tick(), flight.simulation.time());
        flight.bodies().try_for_each(|(member, index, body)| {
            let (state, load, name) = (body.state(), body.load(), member.name_of(index));
            let turning = [compass(state.heading()), state.spin().to_degrees()];
            let names = (as_text(&name), flight.integrator().name());
            self.0.row((
                tick,
                time,
                names,
                state.position(),
                state.velocity(),
                turning,
                load.force(),
                load.torque(),
            ))
        })
    }

    /// Adds the final state, and puts the file in place.
    pub fn finish(mut self, flight: &Flight) -> Result<(), Failure> {
        self.write(flight)?;
        self.0.commit()
    }
}
