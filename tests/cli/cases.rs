//! Scenes that trip up physics engines, each flown in every lane.

use dragline::Integrator;
use serde_json::Value;

use crate::support::Folder;
use crate::{assert_has, assert_near};

/// The JSON report of `tests/cases/NAME.toml`, under each integrator.
fn reports(name: &str, flags: &str) -> impl Iterator<Item = (Integrator, Value)> {
    let folder = Folder::new();
    let path = format!("{}/tests/cases/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    folder.write("case.toml", std::fs::read(path).unwrap());
    Integrator::ALL.iter().map(move |&lane| {
        (lane, folder.run(&format!("run case.toml --json --integrator {lane} {flags}")).json(0))
    })
}

fn bodies(report: &Value) -> &[Value] {
    report["bodies"].as_array().unwrap()
}

fn pair(value: &Value) -> [f64; 2] {
    [0, 1].map(|axis| value[axis].as_f64().unwrap())
}

#[test]
fn a_crate_slides_flat_over_a_joint() {
    for (_, report) in reports("crate-on-joint", "") {
        let cargo = &bodies(&report)[0];
        // v²/2μg, to within a tick's travel at the mean speed.
        assert_near(&cargo["position"][0], 64.0 / 9.81, 4.0 / 60.0);
        assert!(cargo["heading"].as_f64().unwrap().to_radians().sin().abs() < 1e-3);
    }
}

#[test]
fn a_ball_dropped_on_a_joint_bounces_straight_up() {
    for (_, report) in reports("drop-on-joint", "") {
        let ball = &bodies(&report)[0];
        assert_near(&ball["position"][0], 0.05, 1e-7);
        assert_eq!(ball["velocity"][0], 0.0);
    }
}

#[test]
fn a_slow_drift_far_away_moves_or_is_warned_of() {
    for (lane, report) in reports("far-drift", "") {
        if lane == Integrator::Rapier {
            assert_has(
                report["warnings"][0]["message"].as_str().unwrap(),
                &["f32", "rapier-corrected"],
            );
        } else {
            assert_near(&bodies(&report)[0]["position"][0], 10_001.0, 2e-3);
        }
    }
}

#[test]
fn held_fire_keeps_a_bounded_number_of_shots_above_the_floor() {
    for (_, report) in reports("held-fire", "--set duration=70") {
        assert_eq!(bodies(&report).len(), 257);
        assert!(bodies(&report).iter().all(|shot| pair(&shot["position"])[1] > 0.09));
    }
}

#[test]
fn no_shot_from_a_muzzle_at_a_wall_gets_past_it() {
    for flags in ["", "--set scout.weapon_anchor=1.5,0"] {
        for (lane, report) in reports("muzzle-at-wall", flags) {
            assert_eq!(bodies(&report).len(), 5);
            assert!(bodies(&report).iter().all(|body| pair(&body["position"])[0] < 2.0), "{lane}");
        }
    }
}

#[test]
fn a_shot_and_an_oncoming_ship_of_its_mass_both_stop() {
    for (_, report) in reports("oncoming-ship", "") {
        bodies(&report).iter().for_each(|body| assert_near(&body["velocity"][0], 0.0, 1e-3));
    }
}

#[test]
fn a_rammed_crate_stays_on_its_side_of_the_wall() {
    for (lane, report) in reports("ram", "") {
        assert!(bodies(&report).iter().all(|body| pair(&body["position"])[0] < 5.0), "{lane}");
    }
}

#[test]
fn far_shots_leave_a_stack_the_same_bits() {
    let alone = reports("stack-and-far-shots", "--set ball.count=1");
    for ((_, many), (_, one)) in reports("stack-and-far-shots", "").zip(alone) {
        assert_eq!(bodies(&many)[17..], bodies(&one)[1..]);
        let [x, y] = pair(&bodies(&many)[24]["velocity"]);
        assert!(x.hypot(y) < 1e-3, "{x}, {y}");
    }
}

#[test]
fn no_shot_escapes_through_a_sharp_corner() {
    for (lane, report) in reports("wedge", "--set duration=0.1") {
        for [x, y] in bodies(&report).iter().map(|shot| pair(&shot["position"])) {
            assert!(x < -19.0 || y.abs() < -x * 10f64.to_radians().tan(), "{lane}: {x}, {y}");
        }
    }
}
