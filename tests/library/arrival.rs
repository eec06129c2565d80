//! The `planned` autopilot is near the least possible time, within the ship's limits, and stays.

use std::f64::consts::PI;

use crate::support::*;
use dragline::{Integrator::*, *};
use proptest::prelude::*;

/// A ship by its accelerations, and a trip for it.
#[derive(Clone, Copy, Debug)]
pub struct Trip {
    pub integrator: Integrator,
    pub tick_rate: f64,
    pub mass: f64,
    pub push: f64,
    pub top_speed: f64,
    /// The share of the thrust that drag takes at top speed.
    pub drag_share: f64,
    pub angular: f64,
    pub turn_rate: f64,
    pub distance: f64,
    pub bearing: f64,
}

prop_compose! {
    pub fn trips()(
        integrator in prop_oneof![Just(Rapier), any_integrator()], tick_rate in 30.0..144.0,
        mass in magnitudes(0.1, 1000.0), push in magnitudes(1.0, 60.0), top_speed in magnitudes(3.0, 40.0),
        drag_share in prop_oneof![Just(0.0), magnitudes(0.02, 3.0)],
        angular in magnitudes(0.5, 100.0), turn_rate in magnitudes(0.7, 10.0),
        distance in 20.0..150.0, bearing in -PI..PI,
    ) -> Trip {
        // Drag stays well short of stiff.
        let drag_share = drag_share.min(0.2 * top_speed * tick_rate / push);
        Trip { integrator, tick_rate, mass, push, top_speed, drag_share, angular, turn_rate, distance, bearing }
    }
}

impl Trip {
    pub fn c(&self) -> f64 {
        self.drag_share * self.push / self.top_speed.powi(2)
    }

    pub fn point(&self) -> [f64; 2] {
        [self.distance * self.bearing.cos(), self.distance * self.bearing.sin()]
    }

    pub fn world(&self) -> World {
        space(self.integrator, self.tick_rate)
    }

    pub fn ship(&self, drive: Drive) -> Ship {
        let ship = Ship::default().with_drive(drive).with_thrust(self.push * self.mass).unwrap();
        let ship = ship.with_torque(self.angular * self.mass).unwrap();
        ship.with_max_speed(self.top_speed).unwrap().with_max_turn_rate(self.turn_rate).unwrap()
    }

    pub fn launch(&self, world: World, ship: Ship, start: State) -> Solo {
        let body = ball(self.mass, self.c() * self.mass).with_inertia(self.mass).unwrap();
        Solo::ship(world, body, start, ship, Intent::Goto(self.point()))
    }

    /// Full thrust, a cruise if top speed is reached, then full braking.
    pub fn least_time(&self) -> f64 {
        let (a, c, d) = (self.push, self.c(), self.distance);
        if c == 0.0 {
            return rest_to_rest(d, a, self.top_speed);
        }
        // Up to v takes -ln(1 - r²)/2c and down from it ln(1 + r²)/2c, with r = v/terminal.
        let terminal = (a / c).sqrt();
        let r = (c * d).tanh().sqrt().min(self.top_speed / terminal);
        let down = (1.0 + r * r).ln() / (2.0 * c);
        if r == (c * d).tanh().sqrt() || r > 1.0 - 1e-12 {
            // atanh(r) = ln(1 + r) + c·up, which stays finite as r nears 1.
            return ((1.0 + r).ln() + c * (d - down) + r.atan()) / (a * c).sqrt();
        }
        let up = -(1.0 - r * r).ln() / (2.0 * c);
        (r.atanh() + r.atan()) / (a * c).sqrt() + (d - up - down) / self.top_speed
    }

    pub fn turn_time(&self, angle: f64) -> f64 {
        rest_to_rest(angle.abs(), self.angular, self.turn_rate)
    }
}

fn rest_to_rest(distance: f64, acceleration: f64, top_speed: f64) -> f64 {
    let peak = top_speed.min((distance * acceleration).sqrt());
    if distance == 0.0 { 0.0 } else { distance / peak + peak / acceleration }
}

/// Flies for `seconds`, checking the limits in every tick, and returns when the ship arrived.
fn arrival(solo: &mut Solo, ship: &Ship, seconds: f64) -> f64 {
    let start = solo.body().state();
    let from_rest = start.speed() == 0.0 && solo.simulation.world().gravity() == [0.0; 2];
    for _ in 0..solo.simulation.world().ticks_in(seconds) {
        let (load, heading) = (solo.body().load(), solo.body().state().heading());
        let ([x, y], (sin, cos)) = (load.force(), heading.sin_cos());
        assert!(
            x.hypot(y) <= ship.thrust() * (1.0 + 1e-12) && load.torque().abs() <= ship.torque()
        );
        if ship.drive() == Drive::Forward {
            assert_near(x * cos + y * sin, x.hypot(y), 1e-12 * ship.thrust());
        }
        let state = solo.step();
        assert!(state.spin().abs() <= ship.max_turn_rate().max(start.spin().abs()) * (1.0 + 1e-5));
        assert!(
            !from_rest || state.speed() <= ship.max_speed() * (1.0 + 1e-5),
            "{}",
            state.speed()
        );
    }
    solo.body().arrived_at().unwrap_or(f64::INFINITY)
}

/// When the ship arrived, given `seconds` of flight.
fn arrival_within(solo: &mut Solo, seconds: f64) -> f64 {
    solo.fly(seconds);
    solo.body().arrived_at().unwrap_or(f64::INFINITY)
}

/// How much the force and the torque vary over the next second, as shares of their limits.
pub fn chatter(solo: &mut Solo, ship: &Ship) -> f64 {
    let first = solo.body().load();
    (0..solo.simulation.world().ticks_in(1.0)).fold(0.0, |worst: f64, _| {
        solo.step();
        let load = solo.body().load();
        let change = [0, 1].map(|axis| load.force()[axis] - first.force()[axis]);
        worst
            .max(length(change) / ship.thrust())
            .max((load.torque() - first.torque()).abs() / ship.torque())
    })
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn steer_is_within_three_percent_of_the_least_time(trip in trips()) {
        let (ship, least) = (trip.ship(Drive::Steer), trip.least_time());
        let mut solo = trip.launch(trip.world(), ship, State::default());
        let time = arrival(&mut solo, &ship, 1.1 * least + 2.0 * trip.turn_time(PI) + 1.0);
        println!("goto, steer: {:.3}", (time - 6.0 / trip.tick_rate) / least);
        prop_assert!(time <= 1.03 * least + 6.0 / trip.tick_rate, "{time} against {least}");
        prop_assert!(time > 0.97 * least - 2.0 / trip.tick_rate, "{time} beats the least, {least}");
        prop_assert!(chatter(&mut solo, &ship) < 1e-3);
    }

    #[test]
    fn forward_is_within_a_tenth_of_that_and_its_turns(trip in trips()) {
        let ship = trip.ship(Drive::Forward);
        let bound = 1.1 * (trip.least_time() + trip.turn_time(trip.bearing) + trip.turn_time(PI));
        let mut solo = trip.launch(trip.world(), ship, State::default());
        let time = arrival(&mut solo, &ship, bound + 3.0 * trip.turn_time(PI) + 1.0);
        println!("goto, forward: {:.3}", (time - 6.0 / trip.tick_rate) / bound * 1.1);
        prop_assert!(time <= bound + 6.0 / trip.tick_rate, "{time} against {bound}");
        prop_assert!(chatter(&mut solo, &ship) < 1e-3);
    }

    #[test]
    fn every_drive_arrives_from_any_velocity_and_spin(
        trip in trips(), drive in prop_oneof![Just(Drive::Forward), prop::sample::select(Drive::ALL)],
        speed in 0.0..1.5, course in -PI..PI, spin in -1.5..1.5, nearer in magnitudes(0.001, 1.0),
    ) {
        let trip = Trip { distance: trip.distance * nearer, ..trip };
        let (ship, speed) = (trip.ship(drive), speed * trip.top_speed);
        let start = State::default().launched(speed, course).with_spin(spin * trip.turn_rate);
        let mut solo = trip.launch(trip.world(), ship, start);
        let stops = speed / trip.push + trip.turn_time(PI) + trip.turn_rate / trip.angular;
        prop_assert!(arrival(&mut solo, &ship, 2.0 * trip.least_time() + 12.0 * stops).is_finite());
    }

    #[test]
    fn it_holds_station_in_gravity_and_wind_without_chatter(
        trip in trips(), drive in prop::sample::select(&[Drive::Steer, Drive::Forward][..]),
        weight in prop_oneof![Just(0.0), magnitudes(0.003, 0.7)], wind in [-0.2..0.2, -0.2..0.2],
        speed in 0.0..1.0, course in -PI..PI,
    ) {
        let world = trip.world().with_gravity([0.0, -weight * trip.push])?;
        let world = world.with_wind(wind.map(|share| share * trip.top_speed))?;
        let ship = trip.ship(drive);
        let mut solo = trip.launch(world, ship, State::default().launched(speed * trip.top_speed, course));
        let patience = 8.0 * (trip.least_time() + trip.top_speed / trip.push) + 25.0 * trip.turn_time(PI);
        let time = arrival(&mut solo, &ship, patience);
        prop_assert!(time < 0.8 * patience, "{time} of {patience}");
        let chatter = chatter(&mut solo, &ship);
        prop_assert!(chatter < 1e-2, "{chatter}");
        prop_assert!(solo.warning_codes().is_empty());
    }

    #[test]
    fn a_forward_boat_arrives_in_any_current(
        trip in trips(), drag_share in magnitudes(0.2, 1.5), keel in magnitudes(2.0, 40.0),
        current in 0.03..0.5, heading in -PI..PI,
    ) {
        let stiffest = 0.2 * trip.top_speed * trip.tick_rate / trip.push / keel;
        let trip = Trip { drag_share: drag_share.min(stiffest), ..trip };
        let river = trip.world().with_wind([current * trip.top_speed, 0.0])?;
        let (k, ship) = (trip.c() * trip.mass, trip.ship(Drive::Forward));
        let hull = ball(trip.mass, 0.0).with_inertia(trip.mass)?;
        let hull = hull.with_drag(Drag::quadratic(k)?.with_side_drag(keel * k)?);
        let start = State::default().with_heading(heading);
        let mut solo = Solo::ship(river, hull, start, ship, Intent::Goto(trip.point()));
        let patience = 10.0 * trip.least_time() + 40.0 * trip.turn_time(PI);
        prop_assert!(arrival_within(&mut solo, patience) < 0.8 * patience);
    }

    #[test]
    fn a_heading_is_reached_the_shorter_way_in_one_swing(trip in trips(), turns in -2..3) {
        let ship = trip.ship(Drive::Steer);
        let mut solo = trip.launch(trip.world(), ship, State::default());
        solo.order(Intent::Face(trip.bearing + f64::from(turns) * 2.0 * PI));
        let least = trip.turn_time(trip.bearing);
        for state in solo.fly(least + 1.0) {
            let progress = state.heading() * trip.bearing.signum();
            prop_assert!((-1e-6..trip.bearing.abs() + 0.1f64.to_radians()).contains(&progress));
        }
        prop_assert!(solo.body().arrived_at().unwrap() <= 1.03 * least + 6.0 / trip.tick_rate);
    }
}

fn sent(world: World, body: Body, ship: Ship, intent: Intent) -> Solo {
    Solo::ship(world, body, State::default(), ship, intent)
}

#[test]
fn speed_rises_may_hold_and_falls_once() {
    for &integrator in Integrator::ALL {
        for (k, drive) in [(0.0, Drive::Steer), (0.1, Drive::Steer), (0.0, Drive::Forward)] {
            let ship = Ship::default().with_drive(drive);
            let path =
                sent(space(integrator, 60.0), ball(2.0, k), ship, Intent::Goto([100.0, 0.0]))
                    .fly(20.0);
            let changes = path.windows(2).map(|pair| pair[1].speed() - pair[0].speed());
            let mut rises: Vec<_> =
                changes.filter(|change| change.abs() > 1e-3).map(|c| c > 0.0).collect();
            rises.dedup();
            assert_eq!(rises, [true, false], "{integrator}, {drive}, k = {k}");
        }
    }
}

#[test]
fn a_sluggish_ship_does_not_swing_like_a_pendulum() {
    let ship = Ship::default().with_torque(0.5).unwrap();
    let mut solo =
        sent(space(Rapier, 60.0), Body::default(), ship, Intent::Face(170f64.to_radians()));
    assert!(
        solo.fly(10.0)
            .iter()
            .all(|state| state.heading().to_degrees() < 170.1 && state.spin() > -1e-3)
    );
    assert_near(solo.body().arrived_at().unwrap(), 2.0 * (170f64.to_radians() / 0.5).sqrt(), 0.05);
}

#[test]
fn a_boat_holds_station_in_a_current() {
    for drive in [Drive::Steer, Drive::Forward] {
        let river = space(Rapier, 60.0).with_wind([1.5, 0.0]).unwrap();
        let drag = Drag::quadratic(0.1).unwrap().with_side_drag(2.0).unwrap();
        let ship = Ship::default().with_drive(drive);
        let mut solo =
            sent(river, ball(2.0, 0.0).with_drag(drag), ship, Intent::Goto([10.0, 20.0]));
        assert!(arrival(&mut solo, &ship, 60.0) < 40.0, "{drive}");
    }
}

#[test]
fn a_boat_runs_down_a_weak_current_at_speed_and_does_not_drift_there() {
    let river = space(Rapier, 60.0).with_wind([0.8, 0.0]).unwrap();
    let drag = Drag::quadratic(0.1).unwrap().with_side_drag(4.0).unwrap();
    let ship = Ship::default().with_drive(Drive::Forward);
    let mut solo = sent(river, ball(2.0, 0.0).with_drag(drag), ship, Intent::Goto([300.0, 0.0]));
    // The run takes 38 s at top speed, and drifting would take 375 s.
    assert!(arrival_within(&mut solo, 100.0) < 2.0 * 300.0 / ship.max_speed());
}

#[test]
fn a_rocket_with_fins_hovers_in_a_crosswind() {
    // The fins' 12 N broadside outweighs the 4 N of gravity, so it hovers far from upright.
    let world =
        earth(Rapier, 60.0).with_gravity([0.0, -2.0]).unwrap().with_wind([2.0, 1.0]).unwrap();
    let body = ball(2.0, 0.0).with_drag(Drag::quadratic(0.1).unwrap().with_side_drag(3.0).unwrap());
    let ship = Ship::default().with_drive(Drive::Forward).with_thrust(50.0).unwrap();
    let mut solo = sent(world, body, ship, Intent::Goto([-30.0, -25.0]));
    assert!(arrival(&mut solo, &ship, 90.0) < 60.0);
}

#[test]
fn a_slow_turning_rocket_keeps_to_top_speed_downhill() {
    let ship = Ship::default().with_drive(Drive::Forward).with_torque(0.5).unwrap();
    for gravity in [0.3, 0.7, 1.5] {
        let world = earth(Rapier, 60.0).with_gravity([0.0, -gravity]).unwrap();
        let start = State::default().with_heading(PI / 2.0);
        let mut solo =
            Solo::ship(world, Body::default(), start, ship, Intent::Goto([20.0, -2000.0]));
        let fastest = solo.fly(500.0).iter().map(State::speed).fold(0.0, f64::max);
        assert!(fastest < 1.01 * ship.max_speed(), "{fastest} under {gravity}");
        assert!(solo.body().arrived_at().is_some());
    }
}

#[test]
fn a_ship_too_weak_to_hold_says_so_and_keys_cancel_the_order() {
    for &drive in Drive::ALL {
        let ship = Ship::default().with_drive(drive);
        let mut solo = sent(earth(Rapier, 60.0), ball(2.0, 0.0), ship, Intent::Goto([5.0, 5.0]));
        solo.fly(3.0);
        assert_eq!((solo.warning_codes(), solo.body().arrived_at()), (vec!["too-weak"], None));
        solo.order(Intent::default());
        assert_eq!((solo.warning_codes().len(), solo.body().load().force()), (0, [0.0; 2]));
    }
}

#[test]
fn the_recipes_get_near_but_are_slower_or_miss() {
    let goals = [(Intent::Goto([40.0, 0.0]), 40.0), (Intent::Face(3.0), 3.0)];
    for ((intent, goal), &plan) in
        goals.into_iter().flat_map(|g| Arrival::ALL[1..].iter().map(move |p| (g, p)))
    {
        let outcome = |plan| {
            let mut solo = sent(
                space(Rapier, 60.0),
                Body::default(),
                Ship::default().with_arrival(plan),
                intent,
            );
            let end = solo.after(60.0);
            (solo.body().arrived_at().unwrap_or(f64::INFINITY), end.position()[0] + end.heading())
        };
        let (time, reached) = outcome(plan);
        assert!(time > outcome(Arrival::Planned).0, "{plan}");
        assert_near(reached, goal, goal / 8.0);
    }
}
