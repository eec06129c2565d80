//! Solid things stop bodies under every integrator.

mod bare;
mod crossing;
mod engine;
mod reports;
mod scene;
mod terrain;

use crate::support::*;
use dragline::{Integrator::*, *};
use proptest::prelude::*;

fn wall_at(x: f64, restitution: f64) -> Wall {
    Wall::new([x, -50.0], [x, 50.0]).unwrap().with_restitution(restitution).unwrap()
}

fn hull(mass: f64) -> Body {
    ball(mass, 0.0).with_solid(Solid::disc(0.5).unwrap())
}

fn bullet(mass: f64, team: u32) -> Body {
    ball(mass, 0.0).with_solid(Solid::shot(0.01).unwrap().with_team(team))
}

fn a_crate(mass: f64) -> Body {
    ball(mass, 0.0).with_solid(Solid::rectangle([1.0, 1.0]).unwrap())
}

fn state_of(solo: &Solo, id: BodyId) -> State {
    solo.simulation.body(id).unwrap().state()
}

#[test]
fn a_wall_gives_back_its_restitution_and_the_flight_is_untouched_until_then() {
    for &integrator in Integrator::ALL {
        let launch = || Solo::new(space(integrator, 60.0), hull(3.0), shot(6.0, 0.0));
        let (mut solo, mut free) = (launch(), launch());
        solo.simulation.set_walls([wall_at(5.0, 0.5)]);
        assert_eq!(solo.fly(0.7), free.fly(0.7));
        assert_eq!(solo.simulation.last_contact(), None);
        assert_near(solo.after(1.0).velocity()[0], -3.0, 1e-3);
        assert_near(solo.simulation.last_contact().unwrap(), 4.5 / 6.0, 0.02);
    }
}

#[test]
fn a_900_metre_a_second_bullet_passes_through_nothing() {
    for &integrator in Integrator::ALL {
        for distance in [3.0, 14.99, 20.0, 31.3] {
            let mut solo = Solo::new(space(integrator, 60.0), bullet(0.01, 0), shot(900.0, 0.0));
            solo.simulation.set_walls([wall_at(distance, 0.2)]);
            assert!(solo.fly(0.5).iter().all(|state| state.position()[0] < distance));
            assert_near(solo.body().state().velocity()[0], -180.0, 0.5);

            for (target, speed) in [(a_crate(9.0), 0.0), (hull(9.0), 8.0), (hull(9.0), -8.0)] {
                let mut solo =
                    Solo::new(space(integrator, 60.0), bullet(0.01, 0), shot(900.0, 0.0));
                let start = State::at([distance, 0.0]).with_velocity([speed, 0.0]);
                let id = solo.simulation.add(target, start).unwrap();
                let end = solo.after(0.25);
                assert!(
                    end.position()[0] < state_of(&solo, id).position()[0],
                    "{integrator} {distance} {speed}"
                );
                assert_near(state_of(&solo, id).velocity()[0], (9.0 + 9.0 * speed) / 9.01, 0.01);
            }
        }
    }
}

#[test]
fn a_wall_just_past_a_landing_changes_nothing() {
    for &integrator in Integrator::ALL {
        let start = State::at([0.0, 1.0]).with_velocity([600.0, -100.0]);
        let launch =
            || Solo::new(earth(integrator, 60.0), bullet(1.0, 0).with_ground(0.0).unwrap(), start);
        let mut solo = launch();
        solo.simulation.set_walls([wall_at(8.0, 0.5)]);
        assert_eq!((solo.land(), solo.simulation.last_contact()), (launch().land(), None));
    }
}

#[test]
fn a_ship_pushes_a_crate_or_another_ship_and_momentum_is_kept() {
    for &integrator in Integrator::ALL {
        for other in [a_crate(6.0), hull(6.0)] {
            let mut solo = Solo::new(space(integrator, 60.0), hull(2.0), shot(4.0, 0.0));
            let id = solo.simulation.add(other, State::at([3.0, 0.0])).unwrap();
            let (ship, pushed) = (solo.after(2.0).velocity()[0], state_of(&solo, id).velocity()[0]);
            assert_near(2.0 * ship + 6.0 * pushed, 8.0, 1e-4);
            assert_near(pushed, 1.0, 0.01);
        }
    }
}

#[test]
fn a_shot_passes_through_its_own_ship_and_other_shots() {
    for &integrator in Integrator::ALL {
        let mut solo = Solo::new(space(integrator, 60.0), bullet(1.0, 7), shot(5.0, 0.0));
        let own = ball(1.0, 0.0).with_solid(Solid::disc(0.5).unwrap().with_team(7));
        solo.simulation.add(own, State::default()).unwrap();
        solo.simulation.add(bullet(1.0, 0), State::at([4.0, 0.0])).unwrap();
        solo.simulation.set_walls([Wall::new([-9.0, -0.55], [9.0, -0.55]).unwrap()]);
        assert_near(solo.after(1.0).position()[0], 5.0, 1e-4);
        assert_eq!(solo.simulation.last_contact(), None);
    }
}

#[test]
fn a_resting_body_stays_at_rest_through_toggles() {
    for body in [hull(3.0), a_crate(3.0), ball(3.0, 0.5).with_solid(Solid::shot(0.5).unwrap())] {
        let mut solo = Solo::new(earth(Rapier, 60.0), body, State::at([0.0, 0.6]));
        let floor = Wall::new([-9.0, 0.0], [9.0, 0.0]).unwrap();
        solo.simulation.set_walls([floor
            .with_restitution(0.3)
            .unwrap()
            .with_friction(0.5)
            .unwrap()]);
        let rest = solo.after(3.0);
        assert_near(rest.position()[1], 0.5, 0.01);
        for &integrator in Integrator::ALL {
            solo.switch_to(integrator);
            for state in solo.fly(1.0) {
                assert!(
                    state.distance_to(&rest) < 1e-3 && state.speed() < 1e-3,
                    "{integrator}: {state:?}"
                );
            }
        }
    }
}

#[test]
fn friction_stops_a_sliding_crate_where_coulomb_says() {
    for &integrator in Integrator::ALL {
        let start = State::at([0.0, 0.5]).with_velocity([3.0, 0.0]);
        let mut solo = Solo::new(earth(integrator, 60.0), a_crate(5.0), start);
        solo.simulation
            .set_walls([Wall::new([-9.0, 0.0], [9.0, 0.0]).unwrap().with_friction(0.4).unwrap()]);
        // Within one tick's travel.
        assert_near(solo.after(2.0).position()[0], 9.0 / (2.0 * 0.4 * G), 3.0 / 60.0);
    }
}

#[test]
fn a_strong_ship_cannot_force_its_way_through_a_wall() {
    for integrator in [Rapier, Rk4] {
        let ship = Ship::default().with_thrust(2000.0).unwrap().with_max_speed(200.0).unwrap();
        let up = Intent::Keys(Keys::default().with_up(true));
        let mut solo = Solo::ship(space(integrator, 60.0), hull(1.0), State::default(), ship, up);
        solo.simulation.set_walls([wall_at(20.0, 0.3)]);
        assert!(solo.fly(5.0).iter().all(|state| state.position()[0] < 20.0));
    }
}

#[test]
fn a_dense_fan_hands_all_its_momentum_to_a_crate() {
    let mut solo = Solo::new(space(Rk4, 60.0), a_crate(50.0), State::at([2.0, 0.0]));
    let shots = solo.simulation.add_swarm(bullet(0.01, 0), &[shot(40.0, 0.0); 1000]).unwrap();
    let pushed = solo.after(0.2).velocity()[0];
    let in_shots: f64 =
        solo.simulation.swarm(shots).unwrap().map(|shot| 0.01 * shot.state().velocity()[0]).sum();
    assert_near(50.0 * pushed + in_shots, 400.0, 0.05);
    assert!(pushed >= 400.0 / 60.0 - 0.01);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_fast_ship_passes_through_no_crate_or_ship(
        integrator in any_integrator(), tick_rate in magnitudes(5.0, 120.0), speed in magnitudes(5.0, 900.0),
        oncoming in prop_oneof![Just(0.0), 0.0..1.0], distance in 2.0..30.0, restitution in 0.0..1.0,
        solid in prop_oneof![Just(Solid::disc(0.5)), (0.05..2.0).prop_map(|depth| Solid::rectangle([depth, 3.0]))],
    ) {
        let mut solo = Solo::new(space(integrator, tick_rate), hull(2.0), shot(speed, 0.0));
        let body = ball(6.0, 0.0).with_solid(solid?.with_restitution(restitution)?);
        let id = solo.simulation.add(body, State::at([distance, 0.0]).with_velocity([-oncoming * speed, 0.0]))?;
        let (ship, other) = (solo.after(distance / speed + 0.5), state_of(&solo, id));
        prop_assert!(ship.position()[0] < other.position()[0]);
        let ([ours, _], [theirs, _]) = (ship.velocity(), other.velocity());
        assert_near(2.0 * ours + 6.0 * theirs, (2.0 - 6.0 * oncoming) * speed, 1e-4 * speed);
    }

    #[test]
    fn no_shot_escapes_a_closed_room(
        integrator in any_integrator(), radius in magnitudes(0.001, 0.5), speed in magnitudes(20.0, 2000.0),
        angle in 0.0..360.0, restitution in 0.0..1.0, friction in 0.0..1.0, half in magnitudes(2.0, 100.0),
    ) {
        let corners = [[half, half], [-half, half], [-half, -half], [half, -half], [half, half]];
        let wall = |pair: &[[f64; 2]]| Wall::new(pair[0], pair[1])?.with_restitution(restitution)?.with_friction(friction);
        let body = ball(0.01, 0.0).with_inertia(0.004 * radius * radius)?.with_solid(Solid::shot(radius)?);
        let mut solo = Solo::new(earth(integrator, 60.0), body, shot(speed, angle));
        solo.simulation.set_walls(corners.windows(2).map(|pair| wall(pair).unwrap()));
        for state in solo.fly(2.0) {
            prop_assert!(state.position().iter().all(|part| part.abs() < half), "{state:?}");
        }
    }
}
