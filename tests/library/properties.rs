//! Symmetries that any right integrator has.

use crate::support::*;
use dragline::*;
use proptest::prelude::*;

/// Rounding over a two-second flight of some tens of metres.
fn rounding(integrator: Integrator) -> f64 {
    if integrator.is_engine() { 2e-3 } else { 1e-9 }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_mirrored_shot_flies_the_mirrored_path(
        integrator in any_integrator(), mass in magnitudes(0.1, 100.0), c in 0.0..0.2,
        velocity in [-30.0..30.0, -30.0..30.0], wind in -9.0..9.0,
    ) {
        let end = |side: f64| {
            let world = earth(integrator, 60.0).with_wind([side * wind, 1.0]).unwrap();
            let launch = State::default().with_velocity([side * velocity[0], velocity[1]]);
            Solo::new(world, ball(mass, c * mass), launch).after(2.0).position()
        };
        let [x, y] = end(1.0);
        prop_assert_eq!(end(-1.0), [-x, y]);
    }

    #[test]
    fn turning_the_whole_world_turns_the_path(
        integrator in any_integrator(), turn in -3.0..3.0f64, c in 0.0..0.2, keel in 0.0..0.5,
    ) {
        let turned = |[x, y]: [f64; 2], by: f64| [x * by.cos() - y * by.sin(), x * by.sin() + y * by.cos()];
        let end = |by: f64| {
            let world = earth(integrator, 60.0).with_gravity(turned([0.0, -G], by)).unwrap();
            let world = world.with_wind(turned([3.0, 1.0], by)).unwrap();
            let drag = Drag::quadratic(3.0 * c).unwrap().with_side_drag(keel).unwrap();
            let launch = State::default().launched(20.0, 0.7 + by).with_heading(by).with_spin(1.0);
            Solo::new(world, ball(3.0, 0.0).with_drag(drag), launch).after(2.0)
        };
        let expected = State::at(turned(end(0.0).position(), turn));
        prop_assert!(end(turn).distance_to(&expected) < rounding(integrator));
    }

    #[test]
    fn drag_never_adds_energy_at_stable_steps(
        integrator in any_integrator(), mass in magnitudes(0.1, 100.0), z in 0.001..0.99, angle in 0.0..360.0,
    ) {
        let mut solo = Solo::new(space(integrator, 60.0), ball(mass, z * mass * 60.0 / 30.0), shot(30.0, angle));
        let speeds: Vec<_> = solo.fly(1.0).iter().map(State::speed).collect();
        prop_assert!(speeds[0] < 30.0 && speeds.windows(2).all(|pair| pair[1] <= pair[0]));
    }

    #[test]
    fn scaling_mass_and_forces_together_changes_nothing(
        integrator in any_integrator(), scale in magnitudes(0.01, 1000.0), drive in prop::sample::select(Drive::ALL),
    ) {
        let end = |scale: f64| {
            let body = ball(2.0 * scale, 0.1 * scale).with_inertia(scale).unwrap();
            let ship = Ship::default().with_drive(drive).with_thrust(30.0 * scale).unwrap();
            let ship = ship.with_torque(5.0 * scale).unwrap();
            let keys = Intent::Keys(Keys::default().with_up(true).with_left(true));
            Solo::ship(earth(integrator, 60.0), body, State::default(), ship, keys).after(2.0)
        };
        prop_assert!(end(scale).distance_to(&end(1.0)) < rounding(integrator));
    }
}
