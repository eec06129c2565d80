//! Predictions and swarms have the same bits as single bodies in real flight.

use crate::support::*;
use dragline::*;
use proptest::prelude::*;

fn fan(count: usize) -> Vec<State> {
    (0..count)
        .map(|i| State::at([0.0, 1.0]).launched(12.0, -0.5 + 4.0 * i as f64 / count as f64))
        .collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_prediction_equals_the_flight_after_every_tick(
        integrator in prop_oneof![Just(Integrator::Rapier), any_integrator()],
        tick_rate in 20.0..240.0, substeps in 1..10u32, mass in magnitudes(0.01, 1000.0), c in 0.0..0.1,
        keel in prop_oneof![Just(0.0), 0.0..0.1], wind in [-9.0..9.0, -9.0..9.0],
        velocity in [-50.0..50.0, -50.0..50.0], heading in -7.0..7.0,
        spin in prop_oneof![Just(0.0), -20.0..20.0], torque in prop_oneof![Just(0.0), -3.0..3.0],
    ) {
        let world = earth(integrator, tick_rate).with_substeps(substeps)?.with_wind(wind)?;
        let drag = Drag::quadratic(c * mass)?.with_side_drag(keel * mass)?;
        let body = Body::new(mass)?.with_inertia(0.7)?.with_drag(drag);
        let load = Load::new([0.3 * mass, mass], torque)?;
        let launch = State::at([0.1, 0.7]).with_velocity(velocity).with_heading(heading).with_spin(spin);
        let mut solo = Solo::new(world, body, launch);
        solo.simulation.set_load(solo.id, load)?;
        let mut path = Predictor::loaded(&world, &body, &load).predict(launch)?;
        for _ in 0..300 {
            prop_assert_eq!(path.next(), Some(solo.step()));
        }
    }
}

#[test]
fn a_body_has_the_same_bits_alone_in_a_swarm_and_in_a_batch_of_outcomes() {
    let starts = fan(150);
    let settings = Integrator::ALL.iter().map(|&integrator| (integrator, 4));
    for (integrator, substeps) in settings.chain([1, 2, 3, 8].map(|n| (Integrator::Rapier, n))) {
        let world = earth(integrator, 60.0)
            .with_wind([-3.0, 0.5])
            .unwrap()
            .with_substeps(substeps)
            .unwrap();
        let body = ball(0.7, 0.02).with_ground(0.0).unwrap();
        let mut swarm = Simulation::new(world);
        let id = swarm.add_swarm(body, &starts).unwrap();
        (0..120).for_each(|_| swarm.step().unwrap());
        assert!(0 < swarm.flying() && swarm.flying() < starts.len());
        let outcomes = Predictor::new(&world, &body).outcomes(&starts, 2.0).unwrap();
        for ((member, start), outcome) in swarm.swarm(id).unwrap().zip(&starts).zip(outcomes) {
            let mut alone = Solo::new(world, body, *start);
            assert_eq!(alone.after(2.0), member.state(), "{integrator}");
            assert_eq!([member.outcome(), outcome], [alone.body().outcome(); 2], "{integrator}");
        }
    }
}

#[test]
fn one_body_diverging_leaves_the_rest_of_its_swarm_flying() {
    for integrator in [Integrator::Rapier, Integrator::ExplicitEuler] {
        let (world, body) = (space(integrator, 60.0), ball(0.001, 0.01));
        let starts = [shot(30.0, 0.0), shot(1.0, 0.0)];
        let outcomes = Predictor::new(&world, &body).outcomes(&starts, 2.0).unwrap();
        assert_eq!((outcomes[0].diverged, outcomes[1].diverged), (true, false));
        assert!(Predictor::new(&world, &body).predict(starts[0]).unwrap().count() < 20);

        let mut swarm = Simulation::new(world);
        swarm.add_swarm(body, &starts).unwrap();
        assert_eq!((0..120).filter(|_| swarm.step().is_err()).count(), 1);
        assert_eq!(swarm.flying(), 1);
    }
}
