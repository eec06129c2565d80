//! Balls that roll, in the lab and in a game's Rapier world, against closed forms.

use crate::support::*;
use dragline::rapier_0_36::{Bridge, Shot};
use dragline::{Integrator::*, *};
use proptest::prelude::*;
use rapier2d::prelude::{ColliderBuilder, MassProperties, PhysicsWorld, RigidBodyBuilder};

const RADIUS: f64 = 0.02135;
const MASS: f64 = 0.046;
/// A solid sphere's inertia over m·r².
const BETA: f64 = 0.4;

fn golf_ball(resistance: f64) -> Body {
    let body = Body::new(MASS).unwrap().with_inertia(BETA * MASS * RADIUS * RADIUS).unwrap();
    body.with_solid(Solid::ball(RADIUS, resistance).unwrap())
}

/// A ball on a slope that rises to the right with this tangent.
fn on_slope(world: World, (tangent, friction): (f64, f64), body: Body, state: State) -> Solo {
    let wall = Wall::new([-200.0, -200.0 * tangent], [200.0, 200.0 * tangent]).unwrap();
    let [x, y] = state.position();
    let start = State::at([x, y + RADIUS * tangent.hypot(1.0)]).with_velocity(state.velocity());
    let mut solo = Solo::new(world, body, start.with_spin(state.spin()));
    solo.simulation.set_walls([wall.with_friction(friction).unwrap()]);
    solo
}

fn putt(speed: f64) -> State {
    shot(speed, 0.0).with_spin(-speed / RADIUS)
}

fn stopping_distance(speed: f64, resistance: f64) -> f64 {
    (1.0 + BETA) * speed * speed / (2.0 * resistance * G)
}

#[test]
fn a_sliding_ball_rolls_on_at_five_sevenths_of_its_speed_whatever_the_friction() {
    for (&integrator, friction) in Integrator::ALL.iter().zip([0.2, 0.5, 1.5].into_iter().cycle()) {
        let world = earth(integrator, 60.0);
        let end = on_slope(world, (0.0, friction), golf_ball(0.0), shot(7.0, 0.0)).after(2.0);
        assert_near(end.velocity()[0], 5.0, 1e-4);
        assert_near(end.spin() * RADIUS, -5.0, 1e-4);
    }
}

#[test]
fn backspin_bites() {
    for (rim_speed, expected) in [(0.0, 5.0), (10.5, 2.0), (35.0, -5.0)] {
        let start = State::at([0.0, 0.5]).with_velocity([7.0, -20.0]).with_spin(rim_speed / RADIUS);
        let body = golf_ball(0.0);
        let body = body.with_solid(body.solid().unwrap().with_restitution(0.5).unwrap());
        let end = on_slope(earth(Rk4, 60.0), (0.0, 0.8), body, start).after(0.2);
        assert!(end.position()[1] > 1.0);
        assert_near(end.velocity()[0], expected, 1e-9);
    }
}

#[test]
fn a_ball_rolls_down_a_slope_at_five_sevenths_of_a_sliders_rate() {
    let end = on_slope(earth(Rk4, 60.0), (0.75, 0.5), golf_ball(0.0), State::default()).after(1.0);
    assert_near(end.speed(), G * 0.6 / (1.0 + BETA), 1e-9);
    // With too little grip it slips, and friction is at its limit.
    let end = on_slope(earth(Rk4, 60.0), (0.75, 0.1), golf_ball(0.0), State::default()).after(1.0);
    assert_near(end.speed(), G * (0.6 - 0.1 * 0.8), 1e-9);
    assert_near(end.spin() * RADIUS, G * 0.1 * 0.8 / BETA, 1e-9);
}

#[test]
fn a_putt_stops_where_it_should_under_every_integrator_and_its_forecast_is_exact() -> Result<()> {
    for &integrator in Integrator::ALL {
        let mut solo = on_slope(earth(integrator, 60.0), (0.0, 0.5), golf_ball(0.1), putt(3.0));
        let start = solo.body().state();
        let forecast = solo.simulation.forecast(&golf_ball(0.1), start, Until::ticks(360))?;
        let states = solo.fly(6.0);
        let end = states[359];
        assert_near(end.position()[0], stopping_distance(3.0, 0.1), 1e-4);
        assert_eq!((end.velocity(), end.spin()), ([0.0; 2], 0.0), "{integrator}");
        assert_eq!(forecast.states[1..], states[..forecast.states.len() - 1]);
        assert!(forecast.rests_from().is_some());
    }
    Ok(())
}

#[test]
fn resistance_holds_a_ball_on_a_gentle_slope_and_not_on_a_steep_one() {
    let travel = |tangent: f64| {
        let mut solo = on_slope(earth(Rk4, 60.0), (tangent, 0.5), golf_ball(0.1), State::default());
        solo.body().state().distance_to(&solo.after(2.0))
    };
    assert_near(travel(0.099), 0.0, 1e-12);
    assert_near(travel(0.2), 2.0 * G * (0.2 - 0.1) / 0.2_f64.hypot(1.0) / (1.0 + BETA), 1e-9);
}

#[test]
fn a_ball_rolls_and_stops_on_a_crate_and_on_a_planet() -> Result<()> {
    let start = State::at([-3.0, 1.0]).with_velocity([2.0, 0.0]).with_spin(-2.0 / RADIUS);
    let mut solo = on_slope(earth(Rk4, 60.0), (0.0, 0.5), golf_ball(0.1), start);
    let plank = Solid::rectangle([10.0, 1.0])?.with_friction(0.5)?;
    solo.simulation
        .add(Body::new(5.0)?.with_inertia(40.0)?.with_solid(plank), State::at([0.0, 0.5]))?;
    let end = solo.after(5.0);
    assert_near((end.position()[0] + 3.0) / stopping_distance(2.0, 0.1), 1.0, 0.03);
    assert!(end.speed() < 1e-3);

    let start = State::at([0.0, 100.0 + RADIUS]).with_velocity([2.0, 0.0]).with_spin(-2.0 / RADIUS);
    let mut solo = Solo::new(space(Rk4, 60.0), golf_ball(0.1), start);
    solo.simulation.set_attractors([Attractor::new([0.0, 0.0], G * 1e4)?.with_radius(100.0)?]);
    let end = solo.after(5.0);
    assert_near(end.position()[0] / stopping_distance(2.0, 0.1), 1.0, 0.01);
    assert!(end.speed() < 1e-6);
    Ok(())
}

/// A game's world with a floor at y = 0, in which gravity leans as on a slope with this tangent.
fn green(tangent: f32, resistance: f64) -> (PhysicsWorld, Shot) {
    let mut world = PhysicsWorld::new();
    world.gravity = rapier2d::prelude::Vector::new(-tangent, -1.0).normalize() * 9.81;
    let floor = ColliderBuilder::cuboid(50.0, 1.0).translation([0.0, -1.0].into());
    world.insert_collider(floor.friction(0.5), None);
    let inertia = (BETA * MASS * RADIUS * RADIUS) as f32;
    let mass = MassProperties::new([0.0, 0.0].into(), MASS as f32, inertia);
    let ball = ColliderBuilder::ball(RADIUS as f32).mass_properties(mass).friction(0.5);
    (
        world,
        Shot::new(RigidBodyBuilder::dynamic(), ball).with_rolling_resistance(resistance).unwrap(),
    )
}

#[test]
fn in_a_game_a_putt_stops_where_it_should_and_its_forecast_is_exact_to_the_end() -> Result<()> {
    for mut bridge in [Bridge::new(), Bridge::corrected()] {
        let (mut world, ball) = green(0.0, 0.1);
        let launch = State::at([0.0, RADIUS]).with_velocity([1.0, 0.0]).with_spin(-1.0 / RADIUS);
        let forecast = bridge.forecast_shot(&world, &ball, launch, Until::ticks(420))?;
        assert!(
            forecast.caveats.is_empty() && forecast.rests_from().is_some(),
            "{:?}",
            forecast.caveats
        );
        let body = bridge.fire(&mut world.bodies, &mut world.colliders, &ball, launch)?;
        for tick in 1..=420 {
            bridge.step(&mut world)?;
            let state = bridge.state(&world, body)?;
            assert!(forecast.states.get(tick).is_none_or(|expected| *expected == state), "{tick}");
            assert!(state.velocity()[0] > -1e-3, "it rolled back in tick {tick}");
        }
        let end = bridge.state(&world, body)?;
        assert_near(end.position()[0] / stopping_distance(1.0, 0.1), 1.0, 0.02);
        assert!(world.bodies[body].is_sleeping());
    }
    Ok(())
}

/// This is why the putt above is a gentle one.
#[test]
fn bare_rapier_lets_a_small_ball_that_rolls_fast_sink_and_slow_down() {
    let mut world = green(0.0, 0.0).0;
    let (radius, body) = (RADIUS as f32, RigidBodyBuilder::dynamic().allow_fast_rotation(true));
    let body =
        body.translation([0.0, radius].into()).linvel([3.0, 0.0].into()).angvel(-3.0 / radius);
    let (ball, _) = world.insert(body, ColliderBuilder::ball(radius));
    (0..120).for_each(|_| world.step());
    assert!(
        world.bodies[ball].translation().y < radius - 0.005 && world.bodies[ball].linvel().x < 2.9
    );
}

#[test]
fn in_a_game_resistance_holds_a_ball_on_a_gentle_slope_and_not_on_a_steep_one() -> Result<()> {
    for start in [Bridge::new(), Bridge::corrected()] {
        let travel = |tangent: f32| {
            let ((mut world, ball), mut bridge) = (green(tangent, 0.1), start.clone());
            let launch = State::at([0.0, RADIUS]);
            let body = bridge.fire(&mut world.bodies, &mut world.colliders, &ball, launch)?;
            (0..120).try_for_each(|_| bridge.step(&mut world))?;
            Ok::<_, Error>(-bridge.state(&world, body)?.position()[0])
        };
        assert_near(travel(0.08)?, 0.0, 2e-3);
        assert_near(travel(0.2)? / (2.0 * G * 0.1 / 0.2_f64.hypot(1.0) / (1.0 + BETA)), 1.0, 0.03);
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_spinning_ball_in_a_jagged_pit_never_gains_energy_and_comes_to_rest(
        heights in prop::array::uniform7(-1.0..0.5), velocity in [-4.0..4.0, -4.0..1.0],
        rim_speed in -6.0..6.0, friction in 0.1..1.2, restitution in 0.0..0.7,
    ) {
        let floor = (-3..).zip(heights).map(|(x, y)| [f64::from(x), y]);
        let walls = Wall::chain([[-3.0, 30.0]].into_iter().chain(floor).chain([[3.0, 30.0]]))?;
        let start = State::at([0.3, 1.0]).with_velocity(velocity).with_spin(rim_speed / RADIUS);
        let mut solo = Solo::new(earth(Rk4, 60.0), golf_ball(0.1), start);
        let surface = |wall: Wall| wall.with_friction(friction)?.with_restitution(restitution);
        solo.simulation.set_walls(walls.into_iter().map(surface).collect::<Result<Vec<_>>>()?);
        let energy = |it: &State| {
            (it.speed().powi(2) + BETA * (it.spin() * RADIUS).powi(2)) / 2.0 + G * it.position()[1]
        };
        let states = solo.fly(25.0);
        for pair in states.windows(2) {
            prop_assert!(energy(&pair[1]) <= energy(&pair[0]) + 1e-6, "{pair:?}");
        }
        let end = states[states.len() - 1];
        prop_assert!(end.speed() < 1e-6 && end.spin().abs() < 1e-4 && end.position()[1] > -1.0, "{end:?}");
    }
}
