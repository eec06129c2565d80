//! An aimed shot hits when really flown, and a hit is found whenever there is one.

use std::f64::consts::{PI, TAU};

use crate::support::*;
use dragline::{Integrator::*, *};
use proptest::prelude::*;

#[derive(Clone, Copy, Debug)]
struct Problem {
    world: World,
    body: Body,
    muzzle: State,
    speed: f64,
    target: [f64; 2],
    drift: [f64; 2],
}

impl Problem {
    fn still(integrator: Integrator, k: f64, speed: f64, target: [f64; 2]) -> Self {
        let (world, muzzle) = (earth(integrator, 60.0), State::default());
        Self { world, body: ball(1.0, k), muzzle, speed, target, drift: [0.0; 2] }
    }

    fn solve(&self) -> [Solution; 2] {
        let aim = Aim::new(self.muzzle, self.speed, self.target)
            .unwrap()
            .with_target_velocity(self.drift)
            .unwrap();
        [Trajectory::Low, Trajectory::High].map(|arc| {
            Predictor::new(&self.world, &self.body).aim(&aim.with_trajectory(arc)).unwrap()
        })
    }

    /// Each state's position as the target sees it, from the launch on.
    fn relative(&self, path: impl IntoIterator<Item = State>) -> Vec<[f64; 2]> {
        let seen = |(tick, state): (usize, State)| {
            [0, 1].map(|i| {
                state.position()[i] - self.target[i] - self.drift[i] * tick as f64 * self.world.dt()
            })
        };
        [self.muzzle].into_iter().chain(path).enumerate().map(seen).collect()
    }

    /// The miss of a real flight, with no ground in the way.
    fn flown_miss(&self, solution: &Solution) -> f64 {
        let body = Body::new(self.body.mass()).unwrap().with_drag(self.body.drag());
        let mut solo =
            Solo::new(self.world, body, self.muzzle.launched(self.speed, solution.angle));
        closest_approach(self.relative(solo.fly(solution.time + 0.1)))
    }

    /// The times at which a dense fan of shots sweeps over the target.
    fn scanned_hits(&self) -> Vec<f64> {
        let predictor = Predictor::new(&self.world, &self.body);
        let ticks = self.world.ticks_in(10.0) as usize;
        let path = |i: u32| {
            let launch = self.muzzle.launched(self.speed, f64::from(i) * TAU / 720.0);
            self.relative(predictor.predict(launch).unwrap().take(ticks))
        };
        let paths: Vec<_> = (0..=720).map(path).collect();
        let cells = paths
            .windows(2)
            .flat_map(|pair| (0..ticks).map(move |tick| (&pair[0], &pair[1], tick)));
        let hits = cells.filter(|&(a, b, k)| {
            covers_origin([a[k], b[k], a[k + 1]]) || covers_origin([b[k], a[k + 1], b[k + 1]])
        });
        hits.map(|(_, _, tick)| (tick as f64 + 0.5) * self.world.dt()).collect()
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn flown_in_rapier_both_arcs_miss_by_under_a_millimetre(x in 10.0..90.0f64, y in -5.0..10.0, behind: bool) {
        let problem = Problem::still(Rapier, 0.006, 50.0, [if behind { -x } else { x }, y]);
        let [low, high] = problem.solve();
        prop_assert!(low.time + 1.0 < high.time);
        for solution in [low, high] {
            prop_assert!(solution.hits && problem.flown_miss(&solution) < 1e-3, "{solution:?}");
        }
    }

    #[test]
    fn it_finds_the_first_and_last_hits_that_a_dense_scan_does_and_no_false_ones(
        integrator in prop::sample::select(&[Rapier, Rapier, RapierCorrected, ExplicitEuler, Rk4][..]),
        tick_rate in 20.0..130.0, speed in 15.0..60.0, c in magnitudes(0.001, 0.3),
        wind in prop_oneof![Just([0.0; 2]), [-15.0..15.0, -5.0..5.0]],
        drift in prop_oneof![Just([0.0; 2]), [-20.0..20.0, -10.0..10.0], [-90.0..90.0, -30.0..30.0]],
        shooter in prop_oneof![Just([0.0; 2]), [-20.0..20.0, -10.0..10.0]],
        angle in -PI..PI, time in 0.1..5.0, offset in prop_oneof![[-0.1..0.1, -0.1..0.1], [-9.0..9.0, -9.0..9.0]],
    ) {
        let world = earth(integrator, tick_rate).with_wind(wind)?;
        let (body, muzzle) = (ball(2.0, 2.0 * c.min(0.3 * tick_rate / 90.0)), State::at([1.0, 2.0]).with_velocity(shooter));
        // Near some shot's path, so that most targets are within reach or just beyond it.
        let mut path = Predictor::new(&world, &body).predict(muzzle.launched(speed, angle))?;
        let near = path.nth((time * tick_rate) as usize).unwrap().position();
        prop_assume!(length(near) < 90.0);
        let target = [0, 1].map(|i| near[i] + offset[i] - drift[i] * time);
        let problem = Problem { world, body, muzzle, speed, target, drift };

        let ([low, high], scanned) = (problem.solve(), problem.scanned_hits());
        prop_assert_eq!(low.hits, high.hits);
        for solution in [&low, &high] {
            let miss = problem.flown_miss(solution);
            prop_assert!(miss <= solution.miss + 1e-9 && (miss < 1e-3 || !solution.hits), "{solution:?}");
        }
        for time in scanned {
            let slack = 0.02 + world.dt();
            prop_assert!(low.hits && low.time < time + slack && high.time > time - slack, "{time}: {low:?} {high:?}");
        }
    }
}

#[test]
fn without_drag_the_angles_are_the_textbooks() {
    let (speed, x, y) = (30f64, 50.0, 8.0);
    let root = (speed.powi(4) - G * (G * x * x + 2.0 * y * speed * speed)).sqrt();
    let mut problem = Problem::still(Rk4, 0.0, speed, [x, y]);
    // Straight lines between ticks sag by g·dt²/8.
    problem.world = earth(Rk4, 2000.0);
    for (solution, root) in problem.solve().iter().zip([-root, root]) {
        assert_near(solution.angle, ((speed * speed + root) / (G * x)).atan(), 1e-7);
    }
}

#[test]
fn a_target_on_the_ground_about_one_tick_away_gets_the_direct_shot() {
    for &integrator in Integrator::ALL {
        for (speed, share) in [5.0, 30.0, 90.0]
            .into_iter()
            .flat_map(|speed| [0.999, 1.0, 1.0005, 1.001, -1.0].map(|share| (speed, share)))
        {
            let mut problem = Problem::still(integrator, 0.0, speed, [share * speed / 60.0, 0.0]);
            problem.body = problem.body.with_ground(0.0).unwrap();
            let [low, _] = problem.solve();
            assert!(low.hits && problem.flown_miss(&low) < 1e-3, "{problem:?}");
            assert!((low.time - 1.0 / 60.0).abs() < 1e-3, "{low:?} for {problem:?}");
        }
    }
}

/// With no drag, f32 leaves gaps of some millimetres between the paths of a long lob.
#[test]
fn where_no_angle_is_within_a_millimetre_the_best_one_is_given_with_its_true_miss() {
    let mut gaps = 0;
    for x in 60..100 {
        let problem = Problem::still(Rapier, 0.0, 48.0, [f64::from(x), 3.0]);
        let [_, high] = problem.solve();
        assert!(high.hits && high.time > 8.0);
        assert_near(problem.flown_miss(&high), high.miss, 1e-9);
        if high.miss > 1e-3 {
            gaps += 1;
            let predictor = Predictor::new(&problem.world, &problem.body);
            for step in -1000..1000 {
                let launch = problem.muzzle.launched(48.0, high.angle + f64::from(step) * 1e-7);
                let miss = closest_approach(
                    problem.relative(predictor.predict(launch).unwrap().take(600)),
                );
                // Within the noise of f32's other roundings.
                assert!(miss > high.miss - 1e-4, "{miss} beats {high:?}");
            }
        }
    }
    assert!(gaps > 0);
}

#[test]
fn aiming_with_another_integrator_misses_in_rapier() {
    let for_rapier = Problem::still(Rapier, 0.006, 50.0, [60.0, 5.0]);
    let [_, high] = Problem::still(Rk4, 0.006, 50.0, [60.0, 5.0]).solve();
    assert!((0.03..0.28).contains(&for_rapier.flown_miss(&high)));
}

#[test]
fn a_target_straight_above_is_hit_on_the_way_up_and_on_the_way_down() {
    let problem = Problem::still(Rapier, 0.006, 50.0, [0.0, 30.0]);
    let [low, high] = problem.solve();
    assert!(low.hits && high.hits && low.time < 1.0 && high.time > 6.0);
    assert_near(low.angle, PI / 2.0, 1e-5);
    assert_near(high.angle, PI / 2.0, 1e-5);
    let [down, _] = Problem::still(Rapier, 0.006, 50.0, [0.0, -30.0]).solve();
    assert_near(down.angle, -PI / 2.0, 1e-5);
}

#[test]
fn a_target_on_the_muzzle_is_hit_at_once() {
    for solution in Problem::still(Reference, 0.5, 50.0, [0.0, 0.0]).solve() {
        assert_eq!((solution.hits, solution.time, solution.miss), (true, 0.0, 0.0));
    }
}

#[test]
fn targets_on_and_below_the_ground_are_hit_and_none_through_it() {
    for height in [0.0, -12.0] {
        let mut problem = Problem::still(Rapier, 0.006, 50.0, [70.0, height]);
        problem.body = problem.body.with_ground(0.0).unwrap();
        let [low, high] = problem.solve();
        assert!(low.hits && high.hits && low.time < high.time && problem.flown_miss(&low) < 1e-3);
    }
    let mut sinking = Problem::still(Rapier, 0.006, 50.0, [70.0, 1.0]);
    (sinking.body, sinking.drift) = (sinking.body.with_ground(0.0).unwrap(), [0.0, -5.0]);
    assert!(sinking.solve().iter().all(|solution| !solution.hits));
}

#[test]
fn at_the_edge_of_range_both_arcs_are_found_and_beyond_it_the_closest_shot() {
    let range = 400.0 / G;
    let at = |x: f64| {
        let mut problem = Problem::still(Rk4, 0.0, 20.0, [x, 0.0]);
        (problem.world, problem.body) = (earth(Rk4, 500.0), problem.body.with_ground(0.0).unwrap());
        problem.solve()
    };
    for short in [1.0, 0.1, 0.01, 0.002] {
        let [low, high] = at(range - short);
        let angle = ((range - short) / range).asin() / 2.0;
        assert_near(low.angle, angle, 1e-4);
        assert_near(high.angle, PI / 2.0 - angle, 1e-4);
    }
    for beyond in [0.01, 5.0] {
        let [closest, _] = at(range + beyond);
        assert!(!closest.hits);
        assert_near(closest.miss, beyond, 1e-4);
        assert_near(closest.angle, PI / 4.0, 2e-3);
    }
}
