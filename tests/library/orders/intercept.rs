//! Hitting a moving body.

use super::*;

/// The first t at which a straight run from rest has covered |`offset` + `velocity`·t|, and the
/// heading of that run.
fn least_time(craft: &Craft, offset: Vector, velocity: Vector) -> (f64, f64) {
    let (a, top) = (craft.push, craft.top_speed);
    let run = |t: f64| if a * t < top { a * t * t / 2.0 } else { top * t - top * top / (2.0 * a) };
    let mut times = (1..).map(|step| f64::from(step) * 1e-3);
    let time = times.find(|&t| run(t) >= (offset + velocity * t).norm()).unwrap();
    let meeting = offset + velocity * time;
    (time, meeting.y.atan2(meeting.x))
}

fn chases() -> impl Strategy<Value = (Craft, Vector, Vector)> {
    (crafts(), 20.0..150.0, bearings(), 0.0..0.7, bearings()).prop_map(
        |(craft, distance, bearing, share, course)| {
            (craft, polar(distance, bearing), polar(share * craft.top_speed, course))
        },
    )
}

/// When the ship came within `radius` of a drifting target, which the test measures for itself.
fn hit_time(craft: &Craft, drive: Drive, offset: Vector, velocity: Vector, radius: f64) -> f64 {
    let (mut solo, ship) = (craft.at_rest(drive), craft.ship(drive));
    let target = solo.add_drifter(offset, velocity);
    solo.simulation.intercept(solo.id, target, radius).unwrap();
    let gap = |solo: &Solo| -> [f64; 2] {
        let theirs = solo.simulation.body(target).unwrap().state();
        (position(&theirs) - position(&solo.body().state())).into()
    };
    let mut fastest: f64 = 0.0;
    while solo.body().arrived_at().is_none() && solo.simulation.time() < 1000.0 {
        let before = gap(&solo);
        let speed = solo.step_within(&ship).speed();
        fastest = fastest.max(speed);
        assert!(speed <= craft.top_speed * (1.0 + 1e-5));
        assert!(
            drive == Drive::Forward || speed > 0.98 * fastest,
            "it braked: {speed} {before:?} {:?} {craft:?}",
            gap(&solo)
        );
        let miss = closest_approach([before, gap(&solo)]) - radius - ship.tolerance();
        assert!(miss.abs() < 1e-3 || (miss < 0.0) == solo.body().arrived_at().is_some(), "{miss}");
    }
    solo.body().arrived_at().unwrap_or(f64::INFINITY)
}

#[test]
fn steer_hits_in_near_the_least_time_without_braking() {
    assert_ratios("intercept, steer", 1.05, &cases(200, chases()), |&(craft, offset, velocity)| {
        let time = hit_time(&craft, Drive::Steer, offset, velocity, 0.0);
        (time - craft.six_ticks()) / least_time(&craft, offset, velocity).0
    });
}

#[test]
fn forward_hits_in_near_the_least_time_after_its_first_turn() {
    assert_ratios(
        "intercept, forward",
        1.15,
        &cases(200, chases()),
        |&(craft, offset, velocity)| {
            let (least, heading) = least_time(&craft, offset, velocity);
            // A target that flees while the ship turns has that much more of a start.
            let turn = craft.turn_time(heading);
            let (later, _) = least_time(&craft, offset + velocity * turn, velocity);
            let time =
                hit_time(&craft, Drive::Forward, offset, velocity, 0.0) - craft.six_ticks() - turn;
            if time > 1.15 * least {
                println!(
                    "past 1.15 of the least from the start: {:.2}, after a turn of {turn:.1} s",
                    time / least
                );
            }
            time / least.max(later)
        },
    );
}

#[test]
fn every_drive_hits_from_any_velocity_through_drag_wind_and_gravity() {
    let weather =
        (prop_oneof![Just(0.0), 0.05..1.5], prop_oneof![Just(0.0), 0.05..0.4], bearings());
    let all = cases(120, (chases(), prop::sample::select(Drive::ALL), weather, 0.0..1.0));
    assert_ratios("intercept, in weather", 1.0, &all, |&(chase, drive, weather, speed)| {
        let ((craft, offset, velocity), (drag, weight, wind)) = (chase, weather);
        let world = craft.world().with_gravity([0.0, -weight * craft.push]).unwrap();
        let world = world.with_wind(polar(0.1 * craft.top_speed, wind)).unwrap();
        let target = Target::new(offset, velocity * 0.6).with_radius(0.5).unwrap();
        let start = State::default().launched(speed * craft.top_speed, 2.0 * wind);
        let ship = craft.ship(drive);
        let mut solo = Solo::ship(world, craft.body(drag), start, ship, Intent::Intercept(target));
        let stop = craft.top_speed / craft.push + craft.turn_time(PI);
        let patience = 3.0 * least_time(&craft, offset, velocity * 0.6).0 + 6.0 * stop;
        while solo.body().arrived_at().is_none() && solo.simulation.time() < 3.0 * patience {
            solo.step_within(&ship);
        }
        solo.simulation.time() / patience
    });
}

/// A target that holds a course, and swings from side to side across it.
#[derive(Clone, Copy, Debug)]
struct Weave {
    start: Vector,
    velocity: Vector,
    /// The most that it accelerates, in m/s².
    push: f64,
    period: f64,
    phase: f64,
    /// Full push one way and then the other, in place of a sine.
    is_jinking: bool,
}

impl Weave {
    fn at(&self, time: f64) -> (Vector, Vector) {
        let (rate, side) = (2.0 * PI / self.period, Vector::new(-self.velocity.y, self.velocity.x));
        let angle = (rate * time + self.phase).rem_euclid(2.0 * PI);
        let (across, speed) = if self.is_jinking {
            let (part, sign) = if angle < PI { (angle, 1.0) } else { (angle - PI, -1.0) };
            (sign * part * (PI - part) / 2.0, sign * (PI / 2.0 - part))
        } else {
            (angle.sin(), angle.cos())
        };
        let swing = side.normalize() * (self.push / rate);
        (self.start + self.velocity * time + swing * (across / rate), self.velocity + swing * speed)
    }
}

/// The load of true proportional navigation: `gain` × closing speed × the sight line's rate of turn
/// across that line, and the rest of the thrust along it. It never passes top speed.
fn navigate(
    craft: &Craft,
    drive: Drive,
    state: &State,
    (at, moving): (Vector, Vector),
    gain: f64,
) -> Load {
    let (offset, relative, dt) =
        (at - position(state), moving - velocity(state), 1.0 / craft.tick_rate);
    let (sight, ours) = (offset.normalize(), velocity(state));
    let across = gain * relative.dot(&sight).abs() * sight.perp(&relative) / offset.norm();
    let across = across.clamp(-craft.push, craft.push);
    let along = (craft.push.powi(2) - across * across).sqrt();
    // At top speed the push along the line gives way first.
    let turned = ours + Vector::new(-sight.y, sight.x) * (across * dt);
    let room = (craft.top_speed.powi(2) - turned.perp(&sight).powi(2)).max(0.0).sqrt();
    let along = ((room - turned.dot(&sight)) / dt).clamp(-along, along);
    let mut push = ((turned + sight * (along * dt)).cap_magnitude(craft.top_speed) - ours) / dt;
    let mut torque = 0.0;
    if drive == Drive::Forward {
        // It turns as our ships do, and burns for the part that lies along its nose.
        let (face, nose) = (Intent::Face(push.y.atan2(push.x)), polar(1.0, state.heading()));
        let (ship, body) = (craft.ship(drive), craft.body(0.0));
        torque =
            ship.control(&craft.world(), &body, state, face, Command::default()).load().torque();
        let room = (craft.top_speed.powi(2) - ours.perp(&nose).powi(2)).max(0.0).sqrt();
        push = nose * push.dot(&nose).min((room - ours.dot(&nose)) / dt).max(0.0);
    }
    Load::new(push * craft.mass, torque).unwrap()
}

/// Whether the ship comes within half a metre of the target in 1.5 times the time that it would take
/// if the target did not weave; with our intercept, or else with this `gain`.
fn hits(craft: &Craft, drive: Drive, weave: &Weave, gain: Option<f64>) -> bool {
    let mut solo = match gain {
        Some(_) => Solo::new(craft.world(), craft.body(0.0), State::default()),
        None => craft.at_rest(drive),
    };
    let (least, heading) = least_time(craft, weave.start, weave.velocity);
    let limit =
        1.5 * (least + if drive == Drive::Forward { craft.turn_time(heading) } else { 0.0 });
    while solo.simulation.time() < limit {
        let (state, target) = (solo.body().state(), weave.at(solo.simulation.time()));
        match gain {
            Some(gain) => {
                let load = navigate(craft, drive, &state, target, gain);
                solo.simulation.set_load(solo.id, load).unwrap();
            }
            None => {
                let target = Target::new(target.0, target.1).with_radius(0.5).unwrap();
                solo.order(Intent::Intercept(target));
            }
        }
        let after = position(&solo.step()) - weave.at(solo.simulation.time()).0;
        if closest_approach([(position(&state) - target.0).into(), after.into()]) <= 0.5 {
            return true;
        }
    }
    false
}

#[test]
fn it_hits_a_weaving_target_at_least_as_often_as_proportional_navigation() {
    let weaves = (chases(), 0.1..1.5, magnitudes(1.0, 6.0), bearings(), any::<bool>());
    let all = cases(
        200,
        weaves.prop_map(|((craft, start, velocity), share, period, phase, is_jinking)| {
            // Its swing adds at most half of the ship's top speed.
            let push = f64::min(share * craft.push, 2.0 * craft.top_speed / period);
            let craft = Craft { integrator: Rk4, ..craft };
            (craft, Weave { start, velocity, push, period, phase, is_jinking })
        }),
    );
    for drive in [Drive::Steer, Drive::Forward] {
        let count =
            |gain| all.iter().filter(|(craft, weave)| hits(craft, drive, weave, gain)).count();
        let theirs = [1.0, 2.0, 3.0, 4.0, 5.0, 8.0, 15.0, 50.0].map(|gain| count(Some(gain)));
        let (ours, best) = (count(None), theirs.into_iter().max().unwrap());
        println!("weaving, {drive}: {ours} of {} hit, against {theirs:?}", all.len());
        assert!(ours >= best, "{drive}");
    }
}

#[test]
fn a_target_that_outruns_it_is_reported_and_one_that_passes_by_is_hit() {
    for &drive in Drive::ALL {
        let ship = Ship::default().with_drive(drive);
        let sent = |target: Target| {
            let (world, order) = (space(Rapier, 60.0), Intent::Intercept(target));
            Solo::ship(world, Body::default(), State::default(), ship, order)
        };
        let mut solo = sent(Target::new([10.0, 0.0], [9.0, 0.0]));
        assert_near(solo.after(3.0).velocity()[0], 8.0, 0.05);
        assert_eq!(solo.warning_codes(), ["target-too-fast"]);

        let mut solo = sent(Target::new([-100.0, 20.0], [20.0, 0.0]).with_radius(0.2).unwrap());
        assert!(solo.done_within(&ship, 6.0) < 6.0, "{drive}");
    }
}

#[test]
fn a_hit_stands_when_its_target_is_removed_and_a_new_target_starts_afresh() {
    let ship = Ship::default();
    let mut solo =
        Solo::ship(space(Rapier, 60.0), Body::default(), State::default(), ship, Intent::default());
    let [near, far] = [10.0, 60.0].map(|x| solo.add_drifter(Vector::new(x, 0.0), Vector::y()));
    solo.simulation.intercept(solo.id, near, 0.5).unwrap();
    let time = solo.done_within(&ship, 5.0);
    solo.simulation.remove(near).unwrap();
    solo.fly(0.5);
    assert_eq!((solo.body().arrived_at(), solo.warning_codes().len()), (Some(time), 0));

    solo.simulation.intercept(solo.id, far, 0.5).unwrap();
    let before = solo.after(0.5).velocity();
    solo.simulation.remove(far).unwrap();
    assert_eq!(solo.after(0.5).velocity(), before);
    assert_eq!((solo.body().arrived_at(), solo.warning_codes()), (None, vec!["target-lost"]));
}
