//! Drives and turning, flown by keys: the remedies work, and the faults really appear.

use std::f64::consts::PI;

use crate::support::*;
use dragline::{Integrator::*, *};
use proptest::prelude::*;

const SIDES: [Integrator; 2] = [Rapier, AveragedEuler];

fn keys(held: &str) -> Intent {
    let keys = Keys::default().with_up(held.contains("up")).with_down(held.contains("down"));
    Intent::Keys(keys.with_left(held.contains("left")).with_right(held.contains("right")))
}

fn flown(integrator: Integrator, rate: f64, body: Body, ship: Ship, held: &str) -> Solo {
    Solo::ship(space(integrator, rate), body, State::default(), ship, keys(held))
}

fn range_of(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)))
}

#[test]
fn a_force_added_each_tick_does_not_pile_up() {
    for integrator in SIDES {
        let rocket = Ship::default().with_drive(Drive::Forward).with_max_speed(100.0).unwrap();
        let path = flown(integrator, 60.0, ball(4.0, 0.0), rocket, "up").fly(2.0);
        for pair in path.windows(2) {
            assert_near(pair[1].speed() - pair[0].speed(), 10.0 / 4.0 / 60.0, 2e-6);
        }
    }
}

#[test]
fn speed_chatters_at_the_limit_only_without_a_remedy() {
    let cases =
        [(Settle::Exact, 5.03, 5.03), (Settle::DeadBand, 4.8, 4.8), (Settle::None, 4.8, 5.6)];
    for (integrator, (settle, slowest, fastest)) in
        SIDES.into_iter().flat_map(|s| cases.map(|c| (s, c)))
    {
        let ship = Ship::default().with_max_speed(5.03).unwrap().with_settle(settle);
        let path = flown(integrator, 50.0, ball(0.25, 0.0), ship, "up").fly(2.0);
        let (low, high) = range_of(path[50..].iter().map(State::speed));
        assert_near(low, slowest, 1e-5);
        assert_near(high, fastest, 1e-5);
    }
}

#[test]
fn the_turn_overshoots_its_cap_only_with_on_off() {
    for integrator in SIDES {
        for (turning, rate) in [(Turning::Exact, 200.0), (Turning::OnOff, 687.549)] {
            let ship = Ship::default().with_torque(600.0).unwrap().with_turning(turning);
            for state in flown(integrator, 50.0, Body::default(), ship, "left").fly(1.0) {
                assert_near(state.spin().to_degrees(), rate, 1e-3);
            }
        }
    }
}

#[test]
fn spin_damping_divides_the_spin_each_tick_past_the_torque_limit() {
    for integrator in SIDES {
        for (turning, damping) in [(Turning::OnOff, 50.0), (Turning::Proportional, 20.0)] {
            let ship = Ship::default().with_torque(0.0).unwrap().with_turning(turning);
            let body = Body::default().with_inertia(3.0).unwrap();
            let spinning = State::default().with_spin(3.0);
            let mut solo =
                Solo::ship(space(integrator, 50.0), body, spinning, ship, keys("left right"));
            assert_near(solo.step().spin(), 3.0 / (1.0 + damping / 50.0), 1e-6);
        }
    }
}

#[test]
fn proportional_turning_closes_on_its_rate_and_thrust_halves_it() {
    for (held, rate) in [("right", -200f64), ("up left", 100.0)] {
        let ship = Ship::default().with_turning(Turning::Proportional);
        let rate = rate.to_radians();
        let end = flown(Rk4, 50.0, Body::default(), ship, held).after(0.4);
        assert_near(end.spin(), rate * (1.0 - (1.0 - 10.0 / rate.abs() / 50.0).powi(20)), 1e-12);
    }
}

#[test]
fn the_first_three_drives_settle_at_one_velocity_and_a_rocket_keeps_its_drift() {
    for (integrator, &drive) in
        SIDES.into_iter().flat_map(|s| Drive::ALL.iter().map(move |d| (s, d)))
    {
        let is_rocket = drive == Drive::Forward;
        let body = ball(2.0, if is_rocket { 0.0 } else { 0.05 });
        let drifting = State::default().with_velocity([-2.0, 5.0]);
        let ship = Ship::default().with_drive(drive);
        let mut solo = Solo::ship(space(integrator, 60.0), body, drifting, ship, keys("up"));
        let [ahead, drift] = solo.after(8.0).velocity();
        assert_near(ahead, 8.0, 1e-5);
        assert_near(drift, if is_rocket { 5.0 } else { 0.0 }, 1e-5);

        solo.order(keys("up down"));
        assert_near(solo.after(4.0).speed(), if is_rocket { 8f64.hypot(5.0) } else { 0.0 }, 1e-5);
    }
}

#[test]
fn smoothing_eases_the_force_the_same_at_any_tick_rate() {
    for rate in [30.0, 240.0] {
        let ship = Ship::default().with_smoothing(0.5).unwrap();
        let mut solo = flown(Rapier, rate, ball(100.0, 0.0), ship, "up");
        (1..rate as u32).for_each(|_| _ = solo.step());
        assert_near(length(solo.body().load().force()), 10.0 * (1.0 - (-2f64).exp()), 1e-9);
    }
}

#[test]
fn a_smoothed_forward_drive_eases_its_throttle_and_still_pushes_along_the_nose() {
    let ship = Ship::default().with_drive(Drive::Forward).with_smoothing(0.5).unwrap();
    let mut solo = flown(Rk4, 60.0, ball(100.0, 0.0), ship, "up left");
    let mut throttle = 0.0;
    for (held, wanted) in [("up left", 10.0), ("left", 0.0)] {
        solo.order(keys(held));
        for _ in 0..60 {
            throttle = wanted + (throttle - wanted) * (-1.0 / 60.0 / 0.5f64).exp();
            let ([x, y], heading) = (solo.body().load().force(), solo.body().state().heading());
            assert!(length([x - throttle * heading.cos(), y - throttle * heading.sin()]) < 1e-12);
            solo.step();
        }
    }
}

#[test]
fn a_smoothed_ship_at_top_speed_still_comes_round_to_its_nose() {
    for (&drive, k) in Drive::ALL[..3].iter().flat_map(|drive| [(drive, 0.0), (drive, 0.05)]) {
        let ship = Ship::default().with_drive(drive).with_smoothing(0.3).unwrap();
        let sideways = State::default().with_velocity([0.0, 8.0]);
        let end =
            Solo::ship(space(Rapier, 60.0), ball(1.0, k), sideways, ship, keys("up")).after(10.0);
        assert!(length([end.velocity()[0] - 8.0, end.velocity()[1]]) < 1e-3, "{drive}: {end:?}");
    }
}

#[test]
fn a_keel_acts_across_the_nose_only_and_a_current_carries_the_boat() {
    let boat = Body::new(5.0).unwrap().with_drag(Drag::default().with_side_drag(2.0).unwrap());
    let river = space(Reference, 60.0).with_wind([1.0, 3.0]).unwrap();
    let [along, across] = Solo::new(river, boat, State::default()).after(2.0).velocity();
    assert_eq!(along, 0.0);
    assert_near(across, 3.0 - 3.0 / (1.0 + 2.0 * 3.0 * 2.0 / 5.0), 1e-9);
}

#[test]
fn an_anchor_moves_with_the_spin_and_the_hull_banks_with_the_heading() {
    let ship =
        State::at([1.0, 2.0]).with_velocity([3.0, 0.0]).with_heading(PI / 2.0).with_spin(2.0);
    let muzzle = ship.anchor([0.5, 0.0]);
    assert!(muzzle.distance_to(&State::at([1.0, 2.5])) < 1e-15);
    assert_near(muzzle.velocity()[0], 2.0, 1e-15);
    for (heading, roll) in
        [(0f64, 90.0), (45.0, 45.0), (90.0, 0.0), (180.0, -90.0), (270.0, 0.0), (675.0, 45.0)]
    {
        assert_near(Ship::bank(heading.to_radians()).to_degrees(), roll, 1e-12);
    }
}

#[test]
fn a_tuned_ship_has_the_times_that_were_asked_for() {
    let body = ball(30.0, 0.4).with_inertia(12.0).unwrap();
    let ship = Ship::default().with_time_to_speed(&body, 2.0).unwrap();
    let ship = ship.with_half_turn_time(&body, 1.25).unwrap();
    assert_near(flown(Reference, 60.0, body, ship, "up").after(2.0).speed(), 7.2, 1e-8);
    let mut turning =
        Solo::ship(space(Reference, 1000.0), body, State::default(), ship, Intent::Face(PI));
    turning.fly(2.0);
    assert_near(turning.body().arrived_at().unwrap(), 1.25, 0.003);

    assert!(matches!(ship.with_time_to_speed(&body, 60.0), Err(Error::Impossible(_))));
    assert!(matches!(ship.with_half_turn_time(&body, 0.8), Err(Error::Impossible(_))));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_drive_passes_its_force_limits_or_top_speed_in_a_turn(
        integrator in any_integrator(), drive in prop::sample::select(&Drive::ALL[..3]),
        mass in magnitudes(0.1, 1000.0), push in magnitudes(2.0, 80.0), side in 0.05..1.5,
        smoothing in prop_oneof![Just(0.0), 0.02..0.5],
        held in prop::collection::vec(prop::sample::select(&["up", "up left", "up right", "left", "down"][..]), 8),
    ) {
        let (thrust, side) = (push * mass, side * push * mass);
        let ship = Ship::default().with_drive(drive).with_thrust(thrust)?.with_brake(side)?.with_side_thrust(side)?;
        let mut solo = flown(integrator, 60.0, ball(mass, 0.0), ship.with_smoothing(smoothing)?, "up");
        prop_assert!((solo.after(6.0).speed() - 8.0).abs() < 1e-4);
        for held in held {
            solo.order(keys(held));
            for _ in 0..40 {
                let (load, heading) = (solo.body().load(), solo.body().state().heading());
                let ([x, y], (sin, cos)) = (load.force(), heading.sin_cos());
                let (along, across) = (x * cos + y * sin, y * cos - x * sin);
                let used = match drive {
                    Drive::Steer => x.hypot(y) / thrust,
                    Drive::Split => (along / thrust).max(along.min(0.0).hypot(across) / side),
                    _ => (along.abs() / thrust).max(across.abs() / side),
                };
                // An eased force was within the limits for the heading at which it was asked for.
                prop_assert!(used < 1.0 + 1e-12 || (smoothing > 0.0 && drive != Drive::Steer));
                prop_assert!(load.torque().abs() <= 10.0);
                prop_assert!(solo.step().speed() < 8.0 + 1e-4);
            }
        }
    }
}
