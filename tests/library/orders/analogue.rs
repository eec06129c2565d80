//! The stick, and the throttle and turn.

use super::*;

fn flown(world: World, ship: Ship, intents: &[Intent]) -> Vec<State> {
    let mut solo = Solo::ship(world, ball(1.0, 0.02), State::default(), ship, Intent::default());
    let a_second = |&intent: &Intent| {
        solo.order(intent);
        solo.fly(1.0)
    };
    intents.iter().flat_map(a_second).collect()
}

#[test]
fn at_full_deflection_throttle_and_turn_equal_the_keys() {
    let amounts = [(1.0, 0.0), (1.0, 1.0), (0.0, -1.0), (0.0, 0.0), (1.0, -1.0), (-1.0, 1.0)];
    let levers = amounts.map(|(throttle, turn)| Intent::Throttle { throttle, turn });
    let keys = amounts.map(|(throttle, turn)| {
        let keys = Keys::default().with_up(throttle > 0.0).with_down(throttle < 0.0);
        Intent::Keys(keys.with_left(turn > 0.0).with_right(turn < 0.0))
    });
    for (&drive, &settle) in Drive::ALL.iter().flat_map(|d| Settle::ALL.iter().map(move |s| (d, s)))
    {
        for (&turning, smoothing) in Turning::ALL.iter().zip([0.0, 0.2, 0.0]) {
            let ship = Ship::default().with_drive(drive).with_settle(settle).with_turning(turning);
            let ship = ship.with_smoothing(smoothing).unwrap().with_thrust_turn_ratio(0.3).unwrap();
            for world in [space(Rapier, 60.0), earth(Rk4, 50.0)] {
                assert_eq!(flown(world, ship, &levers), flown(world, ship, &keys), "{ship:?}");
            }
        }
    }
}

#[test]
fn part_throttle_is_part_of_the_force_and_part_turn_is_part_of_the_rate() {
    for &drive in Drive::ALL {
        let (ship, order) = (Ship::default().with_drive(drive), |throttle, turn| {
            Intent::Throttle { throttle, turn }
        });
        let mut solo =
            Solo::ship(space(Rk4, 60.0), Body::default(), State::default(), ship, order(0.3, 0.0));
        assert_near(solo.after(1.0).velocity()[0], 3.0, 1e-9);
        solo.order(order(-0.1, 0.0));
        assert_near(
            solo.after(1.0).velocity()[0],
            if drive == Drive::Forward { 3.0 } else { 2.0 },
            1e-9,
        );
        solo.order(order(0.0, -0.25));
        assert_near(solo.after(1.0).spin().to_degrees(), -50.0, 1e-9);
    }
}

#[test]
fn a_stick_asks_for_a_share_of_top_speed_in_world_axes() {
    let half = f64::sqrt(0.5);
    let sticks = [([0.3, -0.4], [0.3, -0.4]), ([-1.0, 1.0], [-half, half]), ([0.0; 2], [0.0; 2])];
    for (&drive, gravity) in Drive::ALL.iter().flat_map(|drive| [(drive, 0.0), (drive, -3.0)]) {
        for integrator in [Rapier, Rk4] {
            let world = earth(integrator, 60.0).with_gravity([0.0, gravity]).unwrap();
            let ship = Ship::default().with_drive(drive);
            let mut solo =
                Solo::ship(world, ball(1.0, 0.02), State::default(), ship, Intent::default());
            for (stick, share) in sticks {
                solo.order(Intent::Stick(stick));
                let gap = velocity(&solo.after(8.0)) - Vector::from(share) * 8.0;
                let allowed = if drive == Drive::Forward { 0.05 } else { 1e-4 };
                assert!(gap.norm() < allowed, "{drive}, {gravity}, {stick:?}: {gap:?}");
            }
        }
    }
}

#[test]
fn amounts_out_of_range_are_refused() {
    let throttle = |throttle, turn| Intent::Throttle { throttle, turn };
    let lost = Target::new([f64::NAN, 0.0], [0.0; 2]);
    let bad = [
        Intent::Stick([0.0, 1.5]),
        throttle(f64::NAN, 0.0),
        throttle(0.0, -2.0),
        Intent::Follow(lost),
    ];
    assert!(bad.iter().all(|intent| intent.checked().is_err()));
}
