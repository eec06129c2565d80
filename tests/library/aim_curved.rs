//! Aim where paths curve back and loop: with lift, linear drag, attractors and a custom force.

use std::f64::consts::{PI, TAU};

use crate::support::*;
use dragline::{Integrator::*, *};
use proptest::prelude::*;

const SECONDS: f64 = 6.0;
const RADIUS: f64 = 0.1;

#[derive(Clone, Debug)]
struct Case {
    world: World,
    drag: Drag,
    spin: f64,
    planets: Vec<Attractor>,
    /// The strength of a wind that grows with height and of a gust that comes and goes, in newtons.
    weather: Option<[f64; 2]>,
    speed: f64,
    drift: [f64; 2],
}

impl Case {
    fn predictor(&self) -> Predictor<Field> {
        let body = ball(1.0, 0.0).with_drag(self.drag).with_solid(Solid::shot(RADIUS).unwrap());
        let predictor = Predictor::new(&self.world, &body).with_attractors(&self.planets);
        let Some([shear, gust]) = self.weather else { return predictor };
        predictor.with_force(CustomForce::new(move |state, time| {
            let [x, y] = state.position();
            [shear * (y / 10.0).tanh(), gust * (2.0 * time + x / 8.0).sin()]
        }))
    }

    fn muzzle(&self) -> State {
        State::default().with_spin(self.spin)
    }

    /// The positions from the launch on, for as long as the ticks stay clear of every planet.
    fn flight(&self, predictor: &Predictor<Field>, launch: State) -> Vec<[f64; 2]> {
        let ticks = self.world.ticks_in(SECONDS) as usize;
        let mut points = vec![launch.position()];
        for state in predictor.predict(launch).unwrap().take(ticks) {
            let ends = [points[points.len() - 1], state.position()];
            points.push(state.position());
            if self.planets.iter().any(|planet| clearance(planet, ends) < 0.0) {
                break;
            }
        }
        points
    }

    fn seen_from(&self, target: [f64; 2], points: &[[f64; 2]]) -> Vec<[f64; 2]> {
        let seen = |(tick, point): (usize, &[f64; 2])| {
            [0, 1].map(|i| point[i] - target[i] - self.drift[i] * tick as f64 * self.world.dt())
        };
        points.iter().enumerate().map(seen).collect()
    }

    /// The angle and time at which each of a dense fan's cells covers the target. A cell that is
    /// stretched wide spans paths that have parted round a planet, and shows nothing.
    fn scanned_hits(&self, target: [f64; 2]) -> Vec<(f64, f64)> {
        let (predictor, step) = (self.predictor(), TAU / 1440.0);
        let path = |i: u32| {
            let launch = self.muzzle().launched(self.speed, f64::from(i) * step);
            self.seen_from(target, &self.flight(&predictor, launch))
        };
        let paths: Vec<_> = (0..=1440).map(path).collect();
        let mut hits = Vec::new();
        for (i, [a, b]) in paths.windows(2).map(|pair| [&pair[0], &pair[1]]).enumerate() {
            for k in 0..a.len().min(b.len()).saturating_sub(2) {
                let covers = covers_origin([a[k], b[k], a[k + 1]])
                    || covers_origin([b[k], a[k + 1], b[k + 1]]);
                if covers && length([a[k][0] - b[k][0], a[k][1] - b[k][1]]) < 3.0 {
                    hits.push(((i as f64 + 0.5) * step, (k as f64 + 0.5) * self.world.dt()));
                }
            }
        }
        hits
    }

    /// Every hit, each checked by flying it.
    fn checked_hits(&self, target: [f64; 2]) -> Vec<Solution> {
        let (predictor, aim) = (self.predictor(), self.aim(target));
        let hits = predictor.aim_all(&aim).unwrap();
        for hit in &hits {
            let points = self.flight(&predictor, self.muzzle().with_velocity(hit.velocity));
            let miss = closest_approach(self.seen_from(target, &points));
            let allowed =
                if hit.caveats.contains(&Caveat::Coarse) { hit.miss + 1e-9 } else { 1e-3 };
            assert!(miss <= allowed, "{hit:?} misses by {miss}");
        }
        for (arc, listed) in [(Trajectory::Low, hits.first()), (Trajectory::High, hits.last())] {
            let shot = predictor.aim(&aim.with_trajectory(arc)).unwrap();
            let agrees = |hit: &Solution| shot.hits && (hit.time - shot.time).abs() < 0.02;
            assert!(listed.is_none_or(agrees), "{arc}: {shot:?} is not {listed:?}");
        }
        hits
    }

    fn aim(&self, target: [f64; 2]) -> Aim {
        let aim = Aim::new(self.muzzle(), self.speed, target).unwrap();
        aim.with_target_velocity(self.drift).unwrap().with_duration(SECONDS).unwrap()
    }
}

/// How far a shot that flies straight between `ends` stays from touching `planet`.
fn clearance(planet: &Attractor, ends: [[f64; 2]; 2]) -> f64 {
    let seen = ends.map(|point| [0, 1].map(|i| point[i] - planet.position()[i]));
    closest_approach(seen) - planet.radius() - RADIUS
}

fn cases() -> impl Strategy<Value = Case> {
    let planet = (9.0..30.0, -PI..PI, magnitudes(100.0, 4000.0), 1.5..5.0).prop_map(
        |(distance, bearing, strength, radius): (f64, f64, f64, f64)| {
            let position = [distance * bearing.cos(), distance * bearing.sin()];
            Attractor::new(position, strength).unwrap().with_radius(radius).unwrap()
        },
    );
    let integrators = &[Rapier, Rapier, Rk4, SemiImplicitEuler][..];
    let or_none = |range: std::ops::Range<f64>| prop_oneof![Just(0.0), range];
    (
        (prop::sample::select(integrators), 30.0..70.0, or_none(-G..-1.0), or_none(-8.0..8.0)),
        (or_none(0.001..0.02), or_none(0.05..0.8), or_none(-150.0..150.0)),
        prop::collection::vec(planet, 0..3),
        prop::option::of([-15.0..15.0, -15.0..15.0]),
        (8.0..30.0, prop_oneof![Just([0.0; 2]), [-6.0..6.0, -6.0..6.0]]),
    )
        .prop_map(|(air, (k, b, spin), planets, weather, (speed, drift))| {
            let (integrator, tick_rate, gravity, wind) = air;
            let world = earth(integrator, tick_rate).with_gravity([0.0, gravity]).unwrap();
            // At the most spin, lift turns the course by 3 rad/s: nearly three loops in a flight.
            let drag = Drag::quadratic(k).unwrap().with_linear(b).unwrap();
            let drag = drag.with_lift(10.0, RADIUS, 1.225).unwrap();
            let world = world.with_wind([wind, 0.0]).unwrap();
            Case { world, drag, spin, planets, weather, speed, drift }
        })
}

fn is_near(hit: &Solution, angle: f64, time: f64) -> bool {
    let turn = (hit.angle - angle).rem_euclid(TAU);
    turn.min(TAU - turn) < 0.03 && (hit.time - time).abs() < 0.1
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn it_finds_every_hit_that_a_dense_scan_does_and_no_false_one(
        case in cases(), angle in -PI..PI, share in 0.0..1.0, offset in [-3.0..3.0, -3.0..3.0],
    ) {
        let points = case.flight(&case.predictor(), case.muzzle().launched(case.speed, angle));
        let near = case.seen_from([0.0; 2], &points)[(share * points.len() as f64) as usize];
        let target = [0, 1].map(|i| near[i] + offset[i]);
        let hits = case.checked_hits(target);
        for (angle, time) in case.scanned_hits(target) {
            prop_assert!(hits.iter().any(|hit| is_near(hit, angle, time)), "{angle}, {time} s: {hits:?}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn any_point_of_any_flight_is_hit_by_that_flight(case in cases(), angle in -PI..PI, share in 0.05..0.95) {
        let predictor = case.predictor();
        let points = case.flight(&predictor, case.muzzle().launched(case.speed, angle));
        let tick = (share * points.len() as f64) as usize;
        let (target, time) = (case.seen_from([0.0; 2], &points)[tick], tick as f64 * case.world.dt());
        let hits = case.checked_hits(target);
        prop_assert!(hits.iter().any(|hit| is_near(hit, angle, time)), "{time} s: {hits:?}");

        let at_angle = Aim::new(case.muzzle(), 1.0, target)?.with_target_velocity(case.drift)?;
        let slowest = predictor.aim(&at_angle.with_duration(SECONDS)?.with_angle(angle)?)?;
        prop_assert!(slowest.hits && slowest.speed < 1.001 * case.speed, "{slowest:?}");
    }
}

fn planet(strength: f64, radius: f64) -> Predictor<Field> {
    let planet = Attractor::new([0.0, 0.0], strength).unwrap().with_radius(radius).unwrap();
    Predictor::new(&space(Rk4, 500.0), &ball(1.0, 0.0)).with_attractors(&[planet])
}

#[test]
fn the_far_side_of_a_planet_is_reached_by_half_an_orbit_either_way_and_never_through_it() {
    let (strength, distance) = (3000.0_f64, 10.0_f64);
    let (circular, period) =
        ((strength / distance).sqrt(), TAU * (distance.powi(3) / strength).sqrt());
    let aim = Aim::new(State::at([distance, 0.0]), circular, [-distance, 0.0]).unwrap();
    let aim = aim.with_duration(0.7 * period).unwrap();
    let hits = planet(strength, 6.0).aim_all(&aim).unwrap();
    // Both are circular orbits, at the very edge of range: any other angle falls short.
    assert!(!hits.is_empty());
    for hit in hits {
        assert_near(hit.angle.abs(), PI / 2.0, 0.02);
    }
    // Too fast to curve round it, and the straight way is blocked.
    let fast = Aim::new(State::at([distance, 0.0]), 200.0, [-distance, 0.0]).unwrap();
    assert!(!planet(strength, 6.0).aim(&fast).unwrap().hits);
    let inside = Aim::new(State::at([distance, 0.0]), circular, [5.0, 0.0]).unwrap();
    assert_near(planet(strength, 6.0).aim(&inside).unwrap().miss, 1.0, 1e-4);
}

#[test]
fn from_surface_to_surface_the_least_speed_is_that_of_the_least_ellipse() {
    let (strength, radius, apart) = (3000.0_f64, 10.0_f64, 1.2_f64);
    let target = [radius * apart.cos(), radius * apart.sin()];
    let aim = Aim::new(State::at([radius, 0.0]), 1.0, target).unwrap().with_duration(3.0).unwrap();
    let shot = planet(strength, radius).aim(&aim.with_least_speed()).unwrap();
    let sine = (apart / 2.0).sin();
    assert!(shot.hits);
    assert_near(shot.speed, (2.0 * strength / radius * sine / (1.0 + sine)).sqrt(), 1e-3);
}

#[test]
fn a_force_that_is_not_finite_where_the_shots_go_is_an_error() {
    let broken = CustomForce::new(|_, time| [if time > 0.5 { f64::NAN } else { 0.0 }, 0.0]);
    let predictor = Predictor::new(&World::default(), &ball(1.0, 0.0)).with_force(broken);
    let aim = Aim::new(State::default(), 30.0, [50.0, 0.0]).unwrap();
    for aim in [aim, aim.with_least_speed().with_speed_range(1.0..=30.0).unwrap()] {
        assert!(matches!(predictor.aim(&aim), Err(Error::ForceNotFinite { .. })));
    }
}

/// Per-axis drag speeds up a falling shot, so most of the trial shots round the lob diverge.
#[test]
fn a_lob_is_found_among_paths_that_run_away() {
    for (integrator, k, ticks) in
        [(Rapier, 0.01, 330), (ExplicitEuler, 0.03, 260), (Rk4, 0.06, 200)]
    {
        let drag = Drag::quadratic(k).unwrap().with_law(DragLaw::PerAxis);
        let predictor = Predictor::new(&earth(integrator, 60.0), &ball(1.0, 0.0).with_drag(drag));
        let target =
            predictor.predict(shot(30.0, 72.0)).unwrap().nth(ticks - 1).unwrap().position();
        let aim = Aim::new(State::default(), 30.0, target).unwrap();
        let lob = predictor.aim(&aim.with_trajectory(Trajectory::High)).unwrap();
        assert!(lob.hits && is_near(&lob, 72f64.to_radians(), ticks as f64 / 60.0), "{lob:?}");
    }
}
