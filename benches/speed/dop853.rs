//! Landings by the `ode_solvers` crate. It cannot locate an event, so the flight is stopped at
//! the first step below the ground, then integrated back up to it with height in place of time.

use dragline::State;
use ode_solvers::dop_shared::OutputType;
use ode_solvers::{Dop853, System, Vector4};

/// x, y, vx, vy.
type Phase = Vector4<f64>;

fn rate(phase: &Phase) -> Phase {
    let drag = -crate::DRAG * (phase[2] * phase[2] + phase[3] * phase[3]).sqrt();
    Phase::new(phase[2], phase[3], drag * phase[2], drag * phase[3] - 9.81)
}

struct InTime;

impl System<f64, Phase> for InTime {
    fn system(&self, _time: f64, phase: &Phase, change: &mut Phase) {
        *change = rate(phase);
    }

    fn solout(&mut self, _time: f64, phase: &Phase, _change: &Phase) -> bool {
        phase[1] < 0.0
    }
}

struct InHeight;

impl System<f64, Phase> for InHeight {
    fn system(&self, _height: f64, phase: &Phase, change: &mut Phase) {
        *change = rate(phase) / phase[3];
    }
}

fn end_of(
    system: impl System<f64, Phase>,
    start: Phase,
    span: f64,
    first_step: f64,
    tolerance: f64,
) -> Phase {
    // The crate's defaults, but with output only at its own steps, which is its fastest.
    let mut solver = Dop853::from_param(
        system,
        0.0,
        span,
        span,
        start,
        tolerance,
        tolerance,
        0.9,
        0.0,
        0.333,
        6.0,
        span,
        first_step,
        100_000,
        1000,
        OutputType::Sparse,
    );
    solver.integrate().expect("a smooth flight");
    *solver.y_out().last().expect("at least one step")
}

pub fn landing_x(launch: &State, tolerance: f64) -> f64 {
    let ([x, y], [vx, vy]) = (launch.position(), launch.velocity());
    let below = end_of(InTime, Phase::new(x, y, vx, vy), 20.0, 0.3, tolerance);
    end_of(InHeight, below, -below[1], -below[1], tolerance)[0]
}
