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

/// How many rows a flight goes on for once nobody reads its trace: enough for an ordinary flight
/// to reach its end and its exit code, and few enough that `| head` returns in about a second.
const MOST_UNREAD_ROWS: usize = 100_000;

pub struct Trace {
    csv: CsvOutput,
    unread_rows: usize,
}

impl Trace {
    pub fn new(output: Output) -> Result<Self, Failure> {
        let mut csv = CsvOutput::new(output);
        csv.row(HEADER)?;
        Ok(Self { csv, unread_rows: 0 })
    }

    /// Whether its reader stopped so long ago that the flight should stop too.
    pub fn is_abandoned(&self) -> bool {
        self.unread_rows > MOST_UNREAD_ROWS
    }

    /// The states at the start of the coming tick, and the loads and integrator during it.
    pub fn write(&mut self, flight: &Flight) -> Result<(), Failure> {
        if self.csv.is_unread() {
            self.unread_rows = self.unread_rows.saturating_add(flight.body_count());
            return Ok(());
        }
        let (tick, time) = (flight.simulation.tick(), flight.simulation.time());
        flight.bodies().try_for_each(|(member, index, body)| {
            let (state, load, name) = (body.state(), body.load(), member.name_of(index));
            let turning = [compass(state.heading()), state.spin().to_degrees()];
            let names = (as_text(&name), flight.integrator().name());
            self.csv.row((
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
        self.csv.commit()
    }
}
