//! `dragline tune`.

use std::f64::consts::PI;

use dragline::{Body, BodyRef, Drag, Intent, Keys, Ship, Simulation, State, World};
use serde_json::json;

use super::Answer;
use crate::failure::Failure;
use crate::output::Output;
use crate::scenario::schema::Section;
use crate::scenario::setup::check_ticks;
use crate::scenario::table::{Table, Value};

/// Work out a ship's figures from how it should feel, and test-fly it in Rapier
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "Example:\n  dragline tune --mass 50 --inertia 20 --max-speed 12 --time-to-speed 1.5 --half-turn-time 0.8"
)]
pub struct Tune {
    /// In kg
    #[arg(long, value_name = "KG")]
    mass: f64,
    /// In kg·m²
    #[arg(long, value_name = "KG_M2")]
    inertia: f64,
    /// Top speed, in m/s
    #[arg(long, value_name = "M/S")]
    max_speed: f64,
    /// Seconds from rest to 90% of top speed
    #[arg(long, value_name = "SECONDS")]
    time_to_speed: f64,
    /// Seconds for a half turn, from rest to rest
    #[arg(long, value_name = "SECONDS")]
    half_turn_time: f64,
    /// The hull's drag constant, in kg/m
    #[arg(long, value_name = "KG/M", default_value_t = 0.0)]
    drag: f64,
    /// In degrees per second [default: held for the middle half of the half turn]
    #[arg(long, value_name = "DEG/S")]
    max_turn_rate: Option<f64>,
    /// Ticks per second of the test flights
    #[arg(long, value_name = "HZ", default_value_t = 60.0)]
    tick_rate: f64,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

impl Tune {
    pub fn execute(self) -> Result<Answer, Failure> {
        let world = World::default().with_gravity([0.0, 0.0])?.with_tick_rate(self.tick_rate)?;
        let body = Body::new(self.mass)?
            .with_inertia(self.inertia)?
            .with_drag(Drag::quadratic(self.drag)?);
        self.check_wishes(&world)?;
        let turn_rate = self.max_turn_rate.unwrap_or(240.0 / self.half_turn_time);
        let ship = (Ship::default().with_max_speed(self.max_speed)?)
            .with_max_turn_rate(turn_rate.to_radians())?
            .with_time_to_speed(&body, self.time_to_speed)?
            .with_half_turn_time(&body, self.half_turn_time)?;

        let test = TestFlight {
            world,
            body,
            ship,
            patience: 10.0 * (self.time_to_speed + self.half_turn_time),
        };
        let (time_to_speed, half_turn_time, stopping_distance) =
            (test.time_to_speed()?, test.half_turn()?, test.stop()?);
        let figures = [
            ("mass", self.mass),
            ("inertia", self.inertia),
            ("drag", self.drag),
            ("thrust", ship.thrust()),
            ("torque", ship.torque()),
            ("max_speed", self.max_speed),
            ("max_turn_rate", turn_rate),
        ];
        let output = Output::standard()?;
        if self.json {
            let ship: serde_json::Map<_, _> =
                figures.iter().map(|(key, number)| (key.to_string(), json!(number))).collect();
            let measured = json!({
                "time_to_speed": time_to_speed, "half_turn_time": half_turn_time, "stopping_distance": stopping_distance
            });
            output.write_json(&json!({ "ship": ship, "measured": measured }))?;
        } else {
            let entries = figures.map(|(key, number)| (key, Value::Number(number))).to_vec();
            output.write_whole(&format!(
                "# Measured in Rapier at {} Hz, with no gravity or wind:\n\
                 #   90% of top speed in {time_to_speed:.3} s\n\
                 #   a half turn, from rest to rest, in {half_turn_time:.3} s\n\
                 #   stops from top speed in {stopping_distance:.3} m\n{}",
                self.tick_rate,
                Table { section: Section::Ship, entries }
            ))?;
        }
        Ok(Answer::Yes)
    }

    fn check_wishes(&self, world: &World) -> Result<(), Failure> {
        let wishes = [
            ("--time-to-speed", self.time_to_speed, 1.0),
            ("--half-turn-time", self.half_turn_time, 4.0),
        ];
        for (flag, seconds, ticks) in wishes {
            if !(seconds > 0.0 && seconds.is_finite()) {
                return Err(
                    format!("{flag} must be a time greater than zero, not {seconds}").into()
                );
            } else if seconds * self.tick_rate < ticks {
                let (least, rate) = (ticks * world.dt(), self.tick_rate);
                let why = format!(
                    "a controller acts once a tick, so at {rate} Hz it takes at least {least:.4} s"
                );
                return Err(format!(
                    "{flag} {seconds} is impossible: {why}; allow more time, or raise --tick-rate"
                )
                .into());
            }
            check_ticks(world, 20.0 * seconds)
                .map_err(|why| format!("{flag} is too long to test: {why}"))?;
        }
        Ok(())
    }
}

struct TestFlight {
    world: World,
    body: Body,
    ship: Ship,
    /// In seconds.
    patience: f64,
}

impl TestFlight {
    /// Flies until `is_done`, and returns the time and the last two states.
    fn fly(
        &self,
        start: State,
        intent: Intent,
        is_done: impl Fn(&BodyRef) -> bool,
    ) -> Result<(f64, [State; 2]), Failure> {
        let mut simulation = Simulation::new(self.world);
        let id = simulation.add_ship(self.body, start, self.ship)?;
        simulation.set_intent(id, intent)?;
        while simulation.time() < self.patience {
            let before = simulation.body(id)?.state();
            simulation.step()?;
            if let Some((_, warning)) = simulation.warnings().next() {
                return Err(format!("this ship cannot be flown: {warning}").into());
            } else if is_done(&simulation.body(id)?) {
                return Ok((simulation.time(), [before, simulation.body(id)?.state()]));
            }
        }
        Err(Failure::new(
            "in Rapier the ship never got there: its gain in a tick is lost in f32's rounding",
        ))
    }

    fn time_to_speed(&self) -> Result<f64, Failure> {
        let (goal, up) = (0.9 * self.ship.max_speed(), Intent::Keys(Keys::default().with_up(true)));
        let (time, [before, after]) =
            self.fly(State::default(), up, |body| body.state().speed() >= goal)?;
        Ok(time - self.world.dt() * (after.speed() - goal) / (after.speed() - before.speed()))
    }

    fn half_turn(&self) -> Result<f64, Failure> {
        Ok(self.fly(State::default(), Intent::Face(PI), |body| body.arrived_at().is_some())?.0)
    }

    fn stop(&self) -> Result<f64, Failure> {
        let (top, down) = (self.ship.max_speed(), Intent::Keys(Keys::default().with_down(true)));
        let start = State::default().with_velocity([top, 0.0]);
        Ok(self.fly(start, down, |body| body.state().speed() < 1e-5 * top)?.1[1].position()[0])
    }
}
