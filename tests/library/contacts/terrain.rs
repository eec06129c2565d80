//! Walls that meet are one smooth surface.

use super::scene::*;
use crate::support::*;
use dragline::{Integrator::*, *};

/// Every other wall points backwards, and no two neighbours have quite the same surface.
fn patchwork(points: &[[f64; 2]], friction: f64) -> Vec<Wall> {
    let wall = |(index, ends): (usize, &[[f64; 2]])| {
        let flip = index % 2;
        terrain(&[ends[flip], ends[1 - flip]], 0.0, friction + 1e-9 * flip as f64)[0]
    };
    points.windows(2).enumerate().map(wall).collect()
}

fn sliders() -> [Body; 3] {
    [block(1.0, [1.0, 1.0], 0.0, 0.0), disc(1.0, 0.5), pellet(1.0, 0.5)]
}

#[test]
fn joints_on_level_ground_take_no_speed_from_either_side() {
    for (length, speed, side) in
        [(0.1, 3.0, 1.0), (0.7, 8.0, -1.0), (3.0, -8.0, 1.0), (0.7, 50.0, 1.0)]
    {
        let count = (60.0 / length) as i32;
        let points: Vec<_> =
            (-count..=count).map(|index| [f64::from(index) * length, 0.0]).collect();
        for (body, integrator) in
            sliders().into_iter().flat_map(|body| [(body, Rapier), (body, Rk4)])
        {
            let world = earth(integrator, 60.0).with_gravity([0.0, -G * side]).unwrap();
            let start = moving([0.0, 0.5 * side], [speed, 0.0]);
            let mut level = Level::new(world, patchwork(&points, 0.0), &[(body, start)]);
            let flight = level.fly(1.0);
            for state in flight.iter().map(|states| states[0]) {
                let is_smooth = (state.velocity()[0] / speed - 1.0).abs() < 1e-4
                    && (state.position()[1] * side - 0.5).abs() < 2e-3
                    && state.heading().abs() < 2e-3;
                assert!(is_smooth, "{length} m at {speed} m/s: {body:?} {state:?}");
            }
            assert_near(flight[59][0].position()[0], speed, 1e-3 * speed.abs());
            assert_eq!(level.body(0).hits(), 1);
        }
    }
}

#[test]
fn the_top_of_a_post_under_the_floor_trips_nothing() {
    for body in sliders() {
        let mut walls = floor(0.0, 0.0);
        walls.extend(terrain(&[[2.0, 0.0], [2.0, -3.0]], 0.0, 0.0));
        walls.extend(terrain(&[[5.0, -1.0], [4.0, 0.0]], 0.0, 0.0));
        let end = Level::new(earth(Rapier, 60.0), walls, &[(body, moving([0.0, 0.5], [3.1, 0.0]))])
            .after(2.0)[0];
        assert_near(end.velocity()[0], 3.1, 1e-3);
        assert_near(end.heading(), 0.0, 1e-3);
    }
}

#[test]
fn a_body_slides_off_a_ledge_without_catching_on_it() {
    for body in sliders() {
        let ledge = terrain(&[[-9.0, 0.0], [2.0, 0.0], [2.0, -30.0]], 0.0, 0.0);
        let mut level =
            Level::new(earth(Rapier, 60.0), ledge, &[(body, moving([0.0, 0.5], [4.03, 0.0]))]);
        assert!(level.fly(1.5).iter().all(|states| states[0].velocity()[0] > 4.02), "{body:?}");
    }
}

/// Each bend of θ takes the share 1 - cos θ of a point's speed: 0.2% in all, here.
#[test]
fn a_frictionless_bowl_and_hill_give_back_the_height() {
    let height = |x: f64| 1.0 - (x / 6.0).cos();
    let points: Vec<_> =
        (-200..=400).map(|step| f64::from(step) * 0.25).map(|x| [x, height(x)]).collect();
    for body in sliders() {
        for integrator in [Rapier, Rk4] {
            let start = moving([0.0, 0.505], [7.0, 0.0]);
            let end =
                Level::new(earth(integrator, 60.0), patchwork(&points, 0.0), &[(body, start)])
                    .after(9.0)[0];
            let energy = |state: State| state.speed().powi(2) / 2.0 + G * state.position()[1];
            assert!(end.position()[0] > 35.0, "{body:?} {end:?}");
            assert_near(energy(end) / energy(start), 1.0, 0.02);
        }
    }
}

#[test]
fn a_crate_rests_on_a_ridge_and_in_a_groove() {
    let diamond = std::f64::consts::FRAC_PI_4;
    for (rise, start) in [
        (-0.05, State::at([0.0, 0.5])),
        (0.05, State::at([0.0, 0.53])),
        (0.6, State::at([0.0, 0.71]).with_heading(diamond)),
        (-0.001, State::at([0.0, 0.71]).with_heading(diamond)),
    ] {
        let walls = terrain(&[[-1.0, rise], [0.0, 0.0], [1.0, rise]], 0.0, 0.5);
        let end = Level::new(earth(Rapier, 60.0), walls, &[(cube(1.0), start)]).after(0.5)[0];
        assert!(end.distance_to(&start) < 0.01, "{rise}: {end:?}");
    }
}

#[test]
fn a_ball_dropped_on_a_joint_or_into_a_groove_comes_straight_back() {
    for &integrator in Integrator::ALL {
        for (x, rise) in [(0.05, 0.0), (0.0, 0.0), (-1e-7, 0.0), (0.0, 5.0), (0.0, -5.0)] {
            let walls = terrain(&[[-20.0, rise], [0.0, 0.0], [20.0, rise]], 1.0, 0.5);
            let mut level = Level::new(
                earth(integrator, 60.0),
                walls,
                &[(pellet(1.0, 0.1), State::at([x, 2.0]))],
            );
            let end = level.after(1.2)[0];
            assert_near(end.position()[0], x, 1e-9);
            assert!(end.position()[1] > 1.8, "{integrator} {x} {rise}: {end:?}");
        }
    }
}

/// From a height h, the bounces end after √(2h/g)·(1 + e)/(1 - e) seconds.
#[test]
fn a_ball_bounces_when_and_as_the_textbook_says() {
    let (height, restitution) = (2.0, 0.8);
    let start = State::at([0.0, height + 0.1]);
    let mut level =
        Level::new(earth(Rk4, 60.0), floor(restitution, 0.0), &[(pellet(1.0, 0.1), start)]);
    let fall = (2.0 * height / G).sqrt();
    let (mut time, mut speed) = (fall, G * fall);
    for hits in 1..=10 {
        while level.body(0).hits() < hits {
            level.simulation.step().unwrap();
        }
        let contact = level.body(0).last_contact().unwrap();
        assert_near(contact.time, time, 1e-9);
        assert_near(contact.speed, speed, 1e-9);
        speed *= restitution;
        time += 2.0 * speed / G;
    }
    let left = fall * (1.0 + restitution) / (1.0 - restitution) - level.simulation.time();
    let end = level.after(left)[0];
    assert_eq!(end.speed(), 0.0);
    assert_near(end.position()[1], 0.1, 1e-9);
}

#[test]
fn a_shot_slides_and_stops_on_a_slope_as_coulomb_says() {
    let (sine, cosine) = (0.6, 0.8);
    for (friction, speed, distance) in [
        (0.5, 0.0, G * (sine - 0.5 * cosine) * 2.0),
        (0.8, 0.0, 0.0),
        (1.0, 3.0, 9.0 / (2.0 * G * (cosine - sine))),
    ] {
        let slope = terrain(&[[-8.0, 6.0], [80.0, -60.0]], 0.3, friction);
        let start = moving([0.1 * sine, 0.1 * cosine], [speed * cosine, -speed * sine]);
        let end = Level::new(earth(Rk4, 60.0), slope, &[(pellet(1.0, 0.1), start)]).after(2.0)[0];
        assert_near(end.distance_to(&start), distance, 1e-6);
    }
}

#[test]
fn a_shot_from_a_point_on_the_floor_leaves_freely_or_rises_onto_it() {
    for &integrator in Integrator::ALL {
        let level =
            |walls, start| Level::new(earth(integrator, 60.0), walls, &[(pellet(1.0, 0.1), start)]);
        let lob = shot(9.0, 20.0);
        assert_eq!(level(floor(0.3, 0.5), lob).fly(0.5), level(Vec::new(), lob).fly(0.5));
        assert_near(level(floor(0.3, 0.5), shot(3.0, 0.0)).after(1.0)[0].position()[1], 0.1, 1e-6);
    }
}
