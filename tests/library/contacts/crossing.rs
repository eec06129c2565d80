//! Nothing passes through anything, and nothing gains energy.

use super::scene::*;
use crate::support::*;
use dragline::{Integrator::*, *};
use proptest::prelude::*;

#[test]
fn a_shot_meets_an_oncoming_ship_or_crate_from_any_start() {
    for &integrator in Integrator::ALL {
        for step in 0..20 {
            for target in [
                disc(1.0, 0.5),
                block(1.0, [1.0, 1.0], 0.0, 0.0),
                block(1.0, [0.02, 2.0], 0.0, 0.0),
            ] {
                let shot =
                    (pellet(1.0, 0.1), moving([-10.0 - 0.17 * f64::from(step), 0.0], [100.0, 0.0]));
                let bodies = [shot, (target, moving([10.0, 0.0], [-100.0, 0.0]))];
                let flight = Level::new(space(integrator, 60.0), Vec::new(), &bodies).fly(0.3);
                assert!(flight.iter().all(|both| both[0].position()[0] < both[1].position()[0]));
                assert!(flight[17].iter().all(|state| state.speed() < 1e-3), "{:?}", flight[17]);
            }
        }
    }
}

#[test]
fn a_heavy_ship_rams_a_light_thing_against_a_wall_and_neither_goes_through() {
    for integrator in [Rapier, Rk4] {
        for (mass, speed) in [(300.0, 20.0), (30.0, 90.0), (1e4, 5.0), (1e7, 20.0)] {
            for (victim, half) in [(cube(1.0), 0.5), (disc(1.0, 0.3), 0.3), (pellet(1.0, 0.1), 0.1)]
            {
                let bodies = [
                    (disc(mass, 0.5), moving([0.0, 0.0], [speed, 0.0])),
                    (victim, State::at([2.0, 0.0])),
                ];
                let wall = terrain(&[[5.0, -20.0], [5.0, 20.0]], 0.3, 0.5);
                let mut level = Level::new(space(integrator, 60.0), wall, &bodies);
                level
                    .simulation
                    .set_load(level.ids[0], Load::new([10.0 * mass, 0.0], 0.0).unwrap())
                    .unwrap();
                for both in level.fly(2.0) {
                    let ([x, y], gap) = (both[1].position(), both[0].distance_to(&both[1]));
                    let is_apart = gap > 0.6 * (0.5 + half) && both[0].position()[0] < 4.85;
                    assert!(
                        (x < 5.0 - 0.39 * half || y.abs() > 20.0) && is_apart,
                        "{integrator} {mass} {half}: {both:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_blow_is_passed_down_a_row_within_one_tick() {
    let mut bodies = vec![(disc(1.0, 0.5), moving([0.0, 0.0], [900.0, 0.0]))];
    bodies.extend(
        (1..=5).map(|place| {
            (block(1.0, [1.0, 1.0], 0.0, 0.0), State::at([1.5 * f64::from(place), 0.0]))
        }),
    );
    let flight = Level::new(space(Rk4, 60.0), Vec::new(), &bodies).fly(2.0 / 60.0);
    assert!(flight.iter().all(|row| row.is_sorted_by_key(|state| state.position()[0])));
    assert_near(flight[1].iter().map(|state| state.velocity()[0]).sum(), 900.0, 0.1);
}

#[test]
fn a_crate_rests_on_balls_and_a_ball_on_a_crate() {
    for integrator in [Rapier, Rk4, ExplicitEuler] {
        let ball = |position| (pellet(1.0, 0.1), State::at(position));
        let plank = (block(5.0, [3.0, 0.4], 0.3, 0.5), State::at([0.0, 1.0]));
        let bodies = [ball([-1.0, 0.1]), ball([1.0, 0.1]), plank, ball([0.0, 3.0])];
        let end = Level::new(earth(integrator, 60.0), floor(0.3, 0.5), &bodies).after(4.0);
        for (state, height) in end.iter().zip([0.1, 0.1, 0.4, 0.7]) {
            assert_near(state.position()[1], height, 0.005);
            assert_near(state.speed(), 0.0, 1e-3);
        }
    }
}

#[test]
fn a_ball_bounces_off_a_grounded_crate_as_off_the_ground() {
    let bodies = [
        (block(1.0, [1.0, 1.0], 0.8, 0.5), State::at([0.0, 0.5])),
        (pellet(1.0, 0.1), State::at([0.0, 4.1])),
    ];
    let flight = Level::new(earth(Rk4, 60.0), floor(0.0, 0.5), &bodies).fly(1.8);
    let apex = flight[60..].iter().map(|states| states[1].position()[1]).fold(0.0, f64::max);
    assert_near(apex, 1.1 + 0.8 * 0.8 * 3.0, 0.01);
}

#[test]
fn drag_throws_no_shot_back_from_a_dead_wall() {
    for &integrator in Integrator::ALL {
        let body = pellet(0.01, 0.01).with_drag(Drag::quadratic(2e-5).unwrap());
        let wall = terrain(&[[3.0, -9.0], [3.0, 9.0]], 0.0, 0.0);
        let end =
            Level::new(space(integrator, 60.0), wall, &[(body, shot(900.0, 0.0))]).after(0.1)[0];
        assert_near(end.speed(), 0.0, 1e-9);
        assert_near(end.position()[0], 2.99, 1e-6);
    }
}

#[test]
fn a_muzzle_is_pulled_back_out_of_a_wall_or_a_crate() {
    let (shell, wall) = (pellet(0.05, 0.08), terrain(&[[2.0, -5.0], [2.0, 5.0]], 0.3, 0.5));
    let level = Level::new(space(Rk4, 60.0), wall, &[(cube(1.0), State::at([0.0, 0.0]))]);
    for (muzzle, expected) in [(1.9, 1.9), (2.0, 1.92), (7.0, 1.92), (-3.0, 0.58), (1.5, 1.5)] {
        let launch = moving([muzzle, 0.0], [20.0, 0.0]);
        let cleared = level.simulation.clear_muzzle([1.5, 0.0], &shell, launch).unwrap();
        assert_near(cleared.position()[0], expected, 1e-8);
        assert_eq!(cleared.velocity(), launch.velocity());
    }
}

/// A closed cave round `centre`, with a corner at each of `reaches`, at least 4 m out.
fn cave(centre: [f64; 2], reaches: &[f64]) -> Vec<[f64; 2]> {
    let angle = |index: usize| std::f64::consts::TAU * index as f64 / reaches.len() as f64;
    let corner = |index: usize| {
        State::at(centre).with_heading(angle(index)).anchor([reaches[index], 0.0]).position()
    };
    (0..reaches.len()).chain([0]).map(corner).collect()
}

fn is_inside(cave: &[[f64; 2]], [x, y]: [f64; 2]) -> bool {
    let crosses = |ends: &&[[f64; 2]]| {
        let ([ax, ay], [bx, by]) = (ends[0], ends[1]);
        (ay > y) != (by > y) && x < ax + (bx - ax) * (y - ay) / (by - ay)
    };
    cave.windows(2).filter(crosses).count() % 2 == 1
}

fn any_body() -> impl Strategy<Value = Body> {
    let mass = || magnitudes(0.05, 50.0);
    prop_oneof![
        (mass(), magnitudes(0.002, 0.3)).prop_map(|(mass, radius)| pellet(mass, radius)),
        (mass(), 0.1..0.6).prop_map(|(mass, radius)| disc(mass, radius)),
        (mass(), 0.1..0.9, 0.1..0.9, 0.0..=1.0, 0.0..1.0).prop_map(
            |(mass, x, y, restitution, friction)| block(mass, [x, y], restitution, friction)
        ),
    ]
}

fn any_cave() -> impl Strategy<Value = ([f64; 2], Vec<f64>)> {
    let centre = prop_oneof![Just([0.0; 2]), [-300.0..300.0, -300.0..300.0]];
    (centre, prop::collection::vec(magnitudes(4.0, 30.0), 5..60))
}

fn any_restitution() -> impl Strategy<Value = f64> {
    prop_oneof![Just(0.0), Just(1.0), 0.0..1.0]
}

fn kinetic_energy(body: &Body, state: &State) -> f64 {
    (body.mass() * state.speed().powi(2) + body.inertia() * state.spin().powi(2)) / 2.0
}

proptest! {
    #![proptest_config(seeded(150))]

    /// A tick with a bounce may gain nothing. One in free flight has its own lane's error.
    #[test]
    fn no_shot_leaves_a_cave_or_gains_energy_in_it(
        integrator in any_integrator(), (centre, reaches) in any_cave(), tick_rate in magnitudes(10.0, 240.0),
        radius in magnitudes(0.001, 0.5), speed in magnitudes(0.5, 3000.0), gravity in prop_oneof![Just(0.0), Just(G)],
        restitution in any_restitution(), friction in prop_oneof![Just(0.0), 0.0..1.5],
    ) {
        let (corners, body) = (cave(centre, &reaches), pellet(1.0, radius));
        let world = earth(integrator, tick_rate).with_gravity([0.0, -gravity])?;
        let fan: Vec<_> = (0..12).map(|index| (body, State::at(centre).launched(speed, 0.52 * f64::from(index)))).collect();
        let mut level = Level::new(world, terrain(&corners, restitution, friction), &fan);
        let energy = |state: &State| state.speed().powi(2) / 2.0 + gravity * (state.position()[1] - centre[1]);
        for _ in 0..150 {
            let (before, time) = (level.states(), level.simulation.time());
            level.simulation.step()?;
            for (index, (before, after)) in before.iter().zip(level.states()).enumerate() {
                prop_assert!(is_inside(&corners, after.position()), "{before:?} {after:?}");
                if level.body(index).last_contact().is_some_and(|contact| contact.time >= time) {
                    // Rapier's lanes hand over a change of velocity that was rounded to f32.
                    let rounding = if matches!(integrator, Rapier | RapierCorrected) { 1e-6 } else { 1e-12 };
                    let allowed = rounding * (before.speed().powi(2) + 1.0) + 1e-7;
                    prop_assert!(energy(&after) <= energy(before) + allowed, "{before:?} {after:?}");
                }
            }
        }
    }

    /// Under gravity, Rapier's own bounce may gain what the weight can do in one tick.
    #[test]
    fn no_crowd_leaves_a_cave_or_gains_energy_in_it(
        integrator in any_integrator(), (centre, reaches) in any_cave(), gravity in prop_oneof![Just(0.0), Just(G)],
        crowd in prop::collection::vec((any_body(), magnitudes(0.5, 300.0), 0.0..6.3, 0.0..6.3), 1..7),
        restitution in any_restitution(), friction in prop_oneof![Just(0.0), 0.0..1.5],
    ) {
        let (corners, world) = (cave(centre, &reaches), earth(integrator, 60.0).with_gravity([0.0, -gravity])?);
        let place = |(index, &(body, speed, course, heading)): (usize, &(Body, f64, f64, f64))| {
            let spot = State::at(centre).with_heading(index as f64).anchor([1.6, 0.0]);
            (body, spot.with_heading(heading).launched(speed, course))
        };
        let bodies: Vec<_> = crowd.iter().enumerate().map(place).collect();
        let mut level = Level::new(world, terrain(&corners, restitution, friction), &bodies);
        let total = |part: &dyn Fn(&Body, &State) -> f64, states: &[State]| -> f64 {
            bodies.iter().zip(states).map(|((body, _), state)| part(body, state)).sum()
        };
        let work = |body: &Body, state: &State| body.mass() * gravity * (state.speed() + gravity / 60.0) / 60.0;
        let mut before = level.states();
        for after in level.fly(1.5) {
            prop_assert!(after.iter().all(|state| is_inside(&corners, state.position())), "{before:?} {after:?}");
            let allowed = total(&kinetic_energy, &before) * (1.0 + 2e-5) + total(&work, &before) + total(&work, &after);
            prop_assert!(total(&kinetic_energy, &after) <= allowed + 1e-9, "{before:?} {after:?}");
            before = after;
        }
    }
}
