//! Fuses, curving targets, barrels and warm starts in free flight, against closed forms.

use dragline::*;
use proptest::prelude::*;

use crate::support::*;

fn vacuum() -> Predictor {
    Predictor::new(&earth(Integrator::Rk4, 60.0), &Body::default())
}

/// Shots under drag and wind, with lift, and with fins. Each is a body, its fins and its spin.
pub fn kinds_of_shot() -> [(Body, Vec<Fin>, f64); 3] {
    let lift = Drag::quadratic(0.002).unwrap().with_lift(1.0, 0.05, 1.2).unwrap();
    let dart = ball(0.2, 0.0004).with_inertia(0.02).unwrap();
    [
        (ball(0.4, 0.002), Vec::new(), 0.0),
        (ball(0.4, 0.0).with_drag(lift), Vec::new(), 60.0),
        (dart, vec![Fin::new([-0.3, 0.0], 0.004, 1.2).unwrap()], 0.0),
    ]
}

/// The launch, and the state after each tick.
fn flown(world: World, (body, fins): (Body, &[Fin]), shot: &Solution) -> Vec<State> {
    let mut solo = Solo::new(world, body, shot.launch);
    solo.simulation.set_fins(solo.id, fins).unwrap();
    [shot.launch].into_iter().chain(solo.fly(shot.time + 0.05)).collect()
}

fn miss_of(path: &[State], target: impl Fn(f64) -> [f64; 2]) -> f64 {
    closest_approach(path.iter().zip(0..).map(|(state, tick)| {
        let (at, target) = (state.position(), target(f64::from(tick) / 60.0));
        [at[0] - target[0], at[1] - target[1]]
    }))
}

#[test]
fn a_fuse_in_a_vacuum_needs_the_parabolas_velocity() -> Result<()> {
    let aim = Aim::new(State::at([0.0, 1.0]), 5.0, [30.0, 7.0])?.with_fuse(3.0)?;
    let shot = vacuum().aim(&aim)?;
    assert!(shot.hits && shot.time == 3.0);
    assert_near(shot.velocity[0], 10.0, 1e-6);
    assert_near(shot.velocity[1], 2.0 + 1.5 * G, 1e-6);

    // At its top speed the gun covers a circle of 45 m round the point to which it would fall.
    let weak = vacuum().aim(&aim.with_speed_range(1.0..=15.0)?)?;
    assert!(!weak.hits && weak.speed <= 15.0);
    assert_near(weak.miss, 30f64.hypot(6.0 + 4.5 * G) - 45.0, 1e-2);
    Ok(())
}

#[test]
fn a_shot_that_lands_before_its_fuse_ends_does_not_hit() -> Result<()> {
    let aim = Aim::new(State::default(), 5.0, [20.0, 0.0])?.with_fuse(4.0)?;
    let shot = vacuum().with_ground(0.0)?.aim(&aim)?;
    assert!(shot.hits);
    assert_near(shot.velocity[1], 2.0 * G, 1e-5);
    assert!(!vacuum().with_ground(0.0)?.aim(&aim.with_speed_range(0.0..=17.0)?)?.hits);
    Ok(())
}

#[test]
fn the_hunter_aims_straight_at_the_falling_monkey() -> Result<()> {
    let aim =
        Aim::new(State::default(), 40.0, [30.0, 40.0])?.with_target_acceleration([0.0, -G])?;
    let shot = vacuum().aim(&aim)?;
    assert!(shot.hits);
    assert_near(shot.angle, 4f64.atan2(3.0), 1e-7);
    assert_near(shot.time, 50.0 / 40.0, 1e-6);
    Ok(())
}

#[test]
fn a_turning_barrel_throws_the_shot_sideways() -> Result<()> {
    // The line of flight is tangent to a circle round the pivot, of radius L·w·L/|v|.
    let predictor = Predictor::new(&space(Integrator::Rk4, 60.0), &Body::default());
    let shot =
        predictor.aim(&Aim::new(State::default(), 12.0, [20.0, 0.0])?.with_barrel(2.0, 2.5)?)?;
    let offset = 2.0 * 5.0 / 13.0;
    assert_near(shot.angle, -5f64.atan2(12.0) + f64::asin(offset / 20.0), 1e-7);
    assert_near(length(shot.launch.position()), 2.0, 1e-12);
    assert_near(length(shot.velocity), 13.0, 1e-12);
    Ok(())
}

#[test]
fn limits_on_the_angle_choose_the_arc_or_stop_the_barrel() -> Result<()> {
    let aim = Aim::new(State::default(), 25.0, [-40.0, 0.0])?;
    let low = (G * 40.0 / 625.0).asin().to_degrees() / 2.0;
    let within =
        |least: f64, most: f64| aim.with_angle_range(least.to_radians()..=most.to_radians());
    for turns in [0.0, -360.0, 720.0] {
        let lob = vacuum().aim(&within(turns + 95.0, turns + 140.0)?)?;
        assert!(lob.hits && lob.arc == Trajectory::High);
        assert_near(lob.angle.to_degrees(), 90.0 + low, 0.01);
        let direct = vacuum()
            .aim(&within(turns + 150.0, turns + 200.0)?.with_trajectory(Trajectory::High))?;
        assert_near(direct.angle.to_degrees(), 180.0 - low, 0.01);
    }
    let stopped = vacuum().with_ground(0.0)?.aim(&within(170.0, 200.0)?)?;
    assert!(!stopped.hits);
    assert_near(stopped.angle.to_degrees(), 170.0, 0.01);

    // The softest shot is at 45°, and the barrel stops at 30°.
    let softest = vacuum().aim(&within(150.0, 200.0)?.with_least_speed())?;
    assert_near(softest.speed, (40.0 * G / 60f64.to_radians().sin()).sqrt(), 0.01);
    Ok(())
}

#[test]
fn a_figure_that_cannot_be_aimed_with_is_refused() -> Result<()> {
    let aim = Aim::new(State::default(), 25.0, [40.0, 0.0])?;
    let short = TargetPath::new([[40.0, 0.0], [41.0, 0.0]], 1.0)?;
    let errors = [
        (aim.with_fuse(0.0).err(), "fuse must be greater than zero"),
        (vacuum().aim(&aim.with_fuse(0.001)?).err(), "fuse must be at least half a tick"),
        (
            vacuum().aim_along(&aim.with_fuse(2.0)?, &short).err(),
            "no longer than the target's path",
        ),
        (aim.with_speed_range(9.0..=8.0).err(), "at least the slowest"),
        (aim.with_angle_range(1.0..=0.0).err(), "at least the least angle"),
        (vacuum().aim(&aim.with_angle_range(0.0..=1.0)?.with_angle(2.0)?).err(), "range of angles"),
        (aim.with_barrel(-1.0, 0.0).err(), "the barrel's length must be zero or more"),
        (aim.with_target_acceleration([f64::NAN, 0.0]).err(), "target_acceleration must be"),
        (
            TargetPath::new([[0.0, 0.0], [f64::INFINITY, 0.0]], 1.0).err(),
            "a point of the target's path",
        ),
        (TargetPath::new([[0.0, 0.0]], 1.0).err(), "at least 2"),
        (TargetPath::new([[0.0, 0.0]; 2], 0.0).err(), "the interval"),
    ];
    for (error, words) in errors {
        assert!(error.as_ref().is_some_and(|it| it.to_string().contains(words)), "{error:?}");
    }
    // The shot takes 1.7 s, and the path ends after one.
    assert!(!vacuum().aim_along(&aim, &short)?.hits);
    Ok(())
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn every_kind_of_shot_meets_every_kind_of_target_from_a_turning_barrel(
        integrator in prop::sample::select(&[Integrator::Rapier, Integrator::RapierCorrected, Integrator::Rk4][..]),
        kind in 0..3usize,
        (x, y, turn) in (15.0..35.0f64, 0.0..10.0f64, -1.0..1.0f64),
    ) {
        let world = earth(integrator, 60.0).with_wind([-3.0, 0.0])?;
        let (body, fins, spin) = &kinds_of_shot()[kind];
        let predictor = Predictor::new(&world, body).with_fins(fins);
        let pivot = State::at([0.0, 1.0]).with_velocity([3.0, 1.0]).with_spin(*spin);
        let aim = Aim::new(pivot, 40.0, [x, y])?.with_barrel(1.5, turn)?;
        let fly = |shot: &Solution| flown(world, (*body, fins), shot);

        let falling = predictor.aim(&aim.with_target_acceleration([turn, -G])?)?;
        let place = |time: f64| [x + turn * time * time / 2.0, y - G * time * time / 2.0];
        prop_assert!(falling.hits && miss_of(&fly(&falling), place) < 1e-3);

        let place = |time: f64| [x + 6.0 * (2.0 * turn * time).sin(), y + 6.0 * (2.0 * turn * time).cos()];
        let path = TargetPath::new((0..400).map(|tick| place(f64::from(tick) / 60.0)), 1.0 / 60.0)?;
        let circling = predictor.aim_along(&aim, &path)?;
        prop_assert!(circling.hits && miss_of(&fly(&circling), place) < 1e-3);

        let timed = predictor.aim_along(&aim.with_fuse(2.5)?, &path)?;
        prop_assert!(timed.hits && fly(&timed)[150].distance_to(&State::at(place(2.5))) < 1e-3);
    }

    #[test]
    fn following_a_target_gives_what_aiming_afresh_does(
        kind in 0..3usize,
        arc in prop::sample::select(Trajectory::ALL),
        (x, vx, vy) in (20.0..35.0f64, -9.0..9.0f64, -3.0..3.0f64),
    ) {
        let (body, fins, spin) = &kinds_of_shot()[kind];
        let predictor = Predictor::new(&World::default(), body).with_fins(fins);
        let mut last: Option<Solution> = None;
        for frame in 0..12 {
            // The target jumps half way through, and the gun moves too.
            let time = f64::from(frame) / 60.0 + if frame > 6 { 1.0 } else { 0.0 };
            let muzzle = State::at([2.0 * time, 0.0]).with_spin(*spin);
            let aim = Aim::new(muzzle, 35.0, [x + vx * time, 4.0 + vy * time])?.with_trajectory(arc);
            let fresh = predictor.aim(&aim)?;
            let followed = predictor.aim(&last.as_ref().map_or(aim, |last| aim.starting_from(last)))?;
            prop_assert_eq!((followed.hits, followed.arc), (fresh.hits, fresh.arc));
            prop_assert!((followed.angle - fresh.angle).abs() < 2e-4, "{:?}", (&followed, &fresh));
            last = Some(followed);
        }
    }
}
