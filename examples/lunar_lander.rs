//! Flies Gymnasium's LunarLander-v3 with the `land` order and three thrusters. That lander runs on
//! Box2D, so this also shows how to serve an engine that Dragline has no bridge for.
//!
//! `benches/lunar_lander.py` runs it. Each line of input is an observation, and each line of output
//! is the action for it. An empty line starts a new episode.

use std::error::Error;
use std::f64::consts::FRAC_PI_2;

use dragline::engine::{Attachment, EngineState, Environment, Reading};
use dragline::{Intent, Ship, State, Thruster};

/// Of the hull and both legs, in kg and kg·m².
const MASS: f32 = 4.959;
const INERTIA: f32 = 0.912;
/// How far the centre of mass is above the hull's origin, in metres.
const CENTRE: f64 = 0.089;
/// In seconds.
const TICK: f64 = 0.02;

fn new_lander() -> dragline::Result<Attachment> {
    let mut lander = Attachment::default();
    // No engine runs below half throttle.
    lander.set_thrusters(&[
        Thruster::new([0.0, 0.0], 0.0, 86.67)?.with_least(0.5)?,
        Thruster::new([0.467, 0.0], -FRAC_PI_2, 12.0)?.with_least(0.5)?,
        Thruster::new([0.467, 0.0], FRAC_PI_2, 12.0)?.with_least(0.5)?,
    ])?;
    // The pad is 4 m wide, so there is no need to spend fuel on the last centimetres.
    let ship = Ship::default().with_tolerance(0.5)?;
    lander.steer(ship, Intent::Land { point: [0.0, CENTRE], touchdown_speed: 1.0 })?;
    Ok(lander)
}

/// The lander in metres and seconds, from Gymnasium's scaled observation of its origin.
fn reading([x, y, vx, vy, tilt, spin, left_leg, right_leg]: [f64; 8]) -> Reading {
    let origin = State::at([10.0 * x, 20.0 / 3.0 * y]).with_heading(tilt + FRAC_PI_2);
    let centre = origin.anchor([CENTRE, 0.0]).position();
    let (sin, cos) = origin.heading().sin_cos();
    let narrow = |vector: [f64; 2]| vector.map(|part| part as f32);
    let [centre, velocity, nose] = [centre, [5.0 * vx, 7.5 * vy], [cos, sin]].map(narrow);
    let mut reading = Reading::default();
    reading.state = EngineState::from_parts(centre, velocity, nose, (2.5 * spin) as f32);
    (reading.dt, reading.substeps, reading.gravity) = (TICK, 1, [0.0, -10.0]);
    (reading.inverse_mass, reading.inverse_inertia) = (1.0 / MASS, 1.0 / INERTIA);
    reading.centre_of_mass = [CENTRE as f32, 0.0];
    reading.is_held = left_leg + right_leg > 0.0;
    reading
}

fn main() -> Result<(), Box<dyn Error>> {
    let (mut environment, mut lander) = (Environment::new(), new_lander()?);
    for line in std::io::stdin().lines() {
        let figures: Vec<f64> =
            line?.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
        if figures.is_empty() {
            lander = new_lander()?;
            continue;
        }
        let observation = figures.try_into().map_err(|_| "an observation has eight numbers")?;
        lander.before_step(&reading(observation), &environment)?;
        environment.advance(TICK);

        // Gymnasium's main engine is off at 0 and below, and a side engine is off up to 0.5.
        let &[main, right, left] = lander.throttles() else { unreachable!("it has three") };
        let lit = |throttle: f64| if throttle > 0.0 { throttle + 1e-6 } else { 0.0 };
        println!("{} {}", 2.0 * lit(main) - 1.0, lit(right) - lit(left));
    }
    Ok(())
}
