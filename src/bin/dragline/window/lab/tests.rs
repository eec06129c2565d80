//! The window's flight, with no window.

use dragline::Integrator;

use super::lane::{MEMORY, TRAILS};
use super::*;
use crate::flight::Pinned;
use crate::scenario::builtin;
use crate::window::clock::Clock;

const UP_LEFT: Held = Held([true, false, true, false, false]);
const FIRE: Held = Held([false, false, false, false, true]);

fn lab(scene: &str) -> Lab {
    Lab::new(builtin::load(builtin::find(scene).unwrap()).unwrap()).unwrap()
}

fn fly(lab: &mut Lab, ticks: u32) {
    (0..ticks).for_each(|_| lab.tick(|_| {}).unwrap());
}

fn states(flight: &Flight) -> Vec<dragline::State> {
    flight.bodies().map(|(_, _, body)| body.state()).collect()
}

fn replayed(lab: &Lab, integrator: Option<Integrator>) -> Flight {
    let recording =
        Scenario::read("recording", lab.recording().unwrap().to_string().as_bytes()).unwrap();
    let mut flight = Flight::new(&recording, Pinned { integrator, tick_rate: None }).unwrap();
    while !flight.is_over() {
        flight.step().unwrap();
    }
    assert_eq!(flight.simulation.tick(), lab.driver.flight.simulation.tick());
    flight
}

fn set(lab: &mut Lab, path: &str, number: f64) {
    let set = vec![Setting { path: path.into(), value: Value::Number(number) }];
    lab.act(Input { set, ..Input::default() }).unwrap();
}

#[test]
fn frame_rate_and_slow_motion_change_no_path() {
    let flown = |frame_rate: f64, speed: f64| {
        let (mut lab, mut clock) = (lab("ship"), Clock::default());
        clock.speed = speed;
        // Half a tick's start keeps the frames' edges off the ticks'.
        clock.pass(0.5 / 60.0 / speed, 60.0);
        for frame in 0..(3.0 * frame_rate / speed) as u32 {
            lab.hold(if f64::from(frame) < frame_rate / speed { UP_LEFT } else { Held::default() })
                .unwrap();
            clock.pass(1.0 / frame_rate, 60.0);
            while clock.take_tick() {
                fly(&mut lab, 1);
            }
        }
        (lab.driver.flight.simulation.tick(), states(&lab.driver.flight))
    };
    let usual = flown(60.0, 1.0);
    assert_eq!(usual.0, 180);
    for (frame_rate, speed) in [(20.0, 1.0), (240.0, 1.0), (60.0, 0.25)] {
        assert_eq!(flown(frame_rate, speed), usual);
    }
}

#[test]
fn a_stall_causes_no_burst_and_a_step_is_one_tick() {
    let mut clock = Clock::default();
    let ticks = |clock: &mut Clock| {
        std::iter::repeat_with(|| clock.take_tick()).take_while(|&due| due).count()
    };
    clock.pass(5.0, 60.0);
    assert_eq!(ticks(&mut clock), 1);
    clock.step();
    assert_eq!(ticks(&mut clock), 1);
    clock.pass(0.1, 60.0);
    assert_eq!(ticks(&mut clock), 0);
}

#[test]
fn a_busy_flight_replays_to_the_same_bits_and_so_does_its_reference_ghost() {
    let mut lab = lab("ship");
    let deeds: [fn(&mut Lab); 8] = [
        |lab| lab.hold(UP_LEFT).unwrap(),
        |lab| lab.drive_with(lab.standby).unwrap(),
        |lab| lab.hold(FIRE).unwrap(),
        |lab| set(lab, "world.tick_rate", 77.0),
        |lab| lab.send_to([9.0, 6.0]).unwrap(),
        |lab| set(lab, "scout.mass", 2.345_678_9),
        |lab| lab.act(Input { engine: Some(1), ..Input::default() }).unwrap(),
        |lab| {
            lab.choose(Integrator::RapierCorrected)
                .and_then(|()| lab.drive_with(lab.standby))
                .unwrap()
        },
    ];
    for deed in deeds {
        deed(&mut lab);
        fly(&mut lab, 83);
    }
    assert!(lab.contact.is_some() && lab.driver.flight.members.len() > 6);
    assert_eq!(states(&replayed(&lab, None)), states(&lab.driver.flight));
    let reference = &lab.ghosts.last().unwrap().flight;
    assert_eq!(states(&replayed(&lab, Some(Integrator::Reference))), states(reference));

    lab.snap_ghosts();
    assert!(
        lab.contact.is_none()
            && lab.ghosts.iter().all(|ghost| states(&ghost.flight) == states(&lab.driver.flight))
    );
}

#[test]
fn a_cannons_shot_flies_along_its_preview_and_replays_past_its_landing() {
    let mut lab = lab("cannon");
    lab.hold(UP_LEFT).unwrap();
    fly(&mut lab, 30);
    let preview = crate::window::preview::Preview::refreshed(None, &lab.driver.flight).unwrap();
    assert!((preview.cannon.angle - 65.0).abs() < 1e-9);
    lab.hold(FIRE).and_then(|()| lab.hold(Held::default())).unwrap();
    for point in &preview.paths[0].points {
        assert_eq!(lab.driver.subject().unwrap().state().position(), *point);
        fly(&mut lab, 1);
    }
    fly(&mut lab, 100);
    assert_eq!(states(&replayed(&lab, None)), states(&lab.driver.flight));
    assert_eq!(
        lab.restarted().unwrap().scenario().setup.projectiles[0].angle,
        preview.cannon.angle
    );
}

#[test]
fn a_toggle_makes_no_jump_and_swaps_the_ghost() {
    let mut lab = lab("ship");
    lab.hold(UP_LEFT).unwrap();
    fly(&mut lab, 60);
    let before = states(&lab.driver.flight);
    lab.drive_with(lab.standby).unwrap();
    assert_eq!(states(&lab.driver.flight), before);
    let lanes: Vec<_> = lab.lanes().map(|lane| lane.flight.integrator()).collect();
    assert_eq!(lanes, [Integrator::AveragedEuler, Integrator::Rapier, Integrator::Reference]);
}

#[test]
fn an_hour_on_the_trigger_keeps_no_more_than_two_minutes_do() {
    let mut lab = lab("integrators");
    lab.hold(FIRE).unwrap();
    let mut kept = |ticks: u32| {
        fly(&mut lab, ticks);
        let lane = &lab.driver;
        assert!(
            lane.trails.len() <= TRAILS && lane.trails.values().all(|trail| trail.len() <= MEMORY)
        );
        assert!(lane.readings.len() <= MEMORY);
        (lane.flight.members.len(), lab.journal.len())
    };
    assert_eq!(kept(120 * 5), kept(3600 * 5));
}
