//! The corrected coupling brings real Rapier bodies onto the true path.

use crate::support::*;
use dragline::{Integrator::*, *};
use proptest::prelude::*;

/// The largest errors of position and heading, while within 100 m of the origin.
fn errors(world: World, body: Body, launch: State, load: Load) -> [f64; 2] {
    let flight = |world: World| {
        let mut solo = Solo::new(world, body, launch);
        solo.simulation.set_load(solo.id, load).unwrap();
        solo.fly(3.0)
    };
    let pairs = flight(world).into_iter().zip(flight(world.with_integrator(Reference)));
    let near = pairs.take_while(|(_, truth)| length(truth.position()) < 100.0);
    near.fold([0.0, 0.0], |[position, heading], (state, truth)| {
        let turn = ((state.heading() - truth.heading()) / 2.0).sin().abs() * 2.0;
        [state.distance_to(&truth).max(position), turn.max(heading)]
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn it_is_300_times_closer_than_plain_rapier_in_position_and_heading(
        mass in magnitudes(0.05, 500.0), c in prop_oneof![Just(0.0), 0.0..0.1], substeps in 1..9u32,
        start in [-45.0..45.0, 0.0..45.0], speed in 2.0..30.0, angle in 0.0..3.1,
        spin in -8.0..8.0, angular in 1.0..5.0,
    ) {
        let body = ball(mass, c * mass).with_inertia(mass)?;
        let launch = State::at(start).launched(speed, angle).with_spin(spin);
        let load = Load::new([0.0, 0.0], angular * mass)?;
        let errors_of = |integrator| errors(earth(integrator, 60.0).with_substeps(substeps).unwrap(), body, launch, load);
        for (plain, corrected) in errors_of(Rapier).into_iter().zip(errors_of(RapierCorrected)) {
            prop_assert!(300.0 * corrected < plain, "{corrected} against {plain}");
        }
    }
}

#[test]
fn it_is_right_to_one_percent_at_z_50() {
    let (c, speed) = (100.0, 30.0);
    for substeps in [1, 4] {
        let world = space(RapierCorrected, 60.0).with_substeps(substeps).unwrap();
        let mut solo = Solo::new(world, ball(0.002, 0.002 * c), shot(speed, 0.0));
        for tick in 1..=60 {
            let (state, slowing) = (solo.step(), 1.0 + c * speed * f64::from(tick) / 60.0);
            assert_near(state.velocity()[0] / (speed / slowing), 1.0, 0.01);
            assert_near(state.position()[0] / (slowing.ln() / c), 1.0, 0.01);
        }
    }
}
