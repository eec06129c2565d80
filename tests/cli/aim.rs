//! `dragline aim`, against the closed forms for a shot with no drag.

use crate::support::Folder;
use crate::{SHOT, assert_has, assert_near};

const TEXTBOOK: &str = "aim shot.toml --set ball.drag=0 --integrator rk4 --tick-rate 2000";
const G: f64 = 9.81;

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("shot.toml", SHOT);
    folder
}

#[test]
fn it_finds_the_speed_for_an_angle_and_the_least_speed() {
    let folder = folder();
    let report = folder.run(&format!("{TEXTBOOK} --target 50,0 --angle 60 --json")).json(0);
    let shot = &report["solutions"][0];
    assert_near(&shot["speed"], (50.0 * G / 120f64.to_radians().sin()).sqrt(), 1e-5);
    assert!(shot["angle"] == 60.0 && shot["arc"] == "high" && shot["bounces"] == 0, "{shot}");

    let least = format!("{TEXTBOOK} --set ball.speed=0 --target 30,40 --least-speed");
    let report = folder.run(&format!("{least} --json")).json(0);
    assert_near(&report["solutions"][0]["speed"], (90.0 * G).sqrt(), 1e-5);
    assert_has(folder.run(&least).ends(0), &["slowest", "29.7136"]);

    let too_flat = folder.run(&format!("{TEXTBOOK} --target 10,20 --angle 30"));
    assert_has(too_flat.ends(1), &["closest"]);
}

#[test]
fn within_sets_what_counts_as_a_hit() {
    // The range is 64/g = 6.524 m.
    let (folder, beyond) = (folder(), format!("{TEXTBOOK} --target 7,0 --json --within"));
    assert_eq!(folder.run(&format!("{beyond} 0.47")).json(1)["hits"], false);
    assert_near(
        &folder.run(&format!("{beyond} 0.48")).json(0)["solutions"][0]["miss"],
        0.476,
        1e-3,
    );
    for bad in ["--within 0", "--within -1", "--within nan", "--angle inf", "--angle up"] {
        let ran = folder.run(&format!("aim cannon --target 9,0 {bad}"));
        ran.ends(2);
        assert_has(&ran.err, &[bad.split(' ').next().unwrap(), "such as"]);
    }
}

#[test]
fn a_lob_past_the_duration_is_mentioned() {
    let ran =
        folder().run("aim shot.toml --set ball.drag=0 --set ball.speed=50 --target 40,0 --json");
    assert_eq!(ran.json(0)["solutions"].as_array().unwrap().len(), 1);
    assert_has(&ran.err, &["10.16 s", "world.duration=11"]);
}

#[test]
fn a_target_nearly_as_fast_as_the_shot_is_listed_once() {
    let chase = "aim shot.toml --integrator rapier-corrected --set world.gravity=0,0 \
                 --set ball.drag=0 --set ball.speed=100 --target 0.05,0.01 --target-velocity 99.99,0";
    let report = folder().run(&format!("{chase} --json")).json(0);
    assert_eq!(report["solutions"].as_array().unwrap().len(), 1, "{report}");
}

#[test]
fn with_bounces_it_sees_the_walls_and_without_it_says_so() {
    let room = "[world]\ngravity = [0, 0]\n[[projectile]]\nspeed = 15\nangle = 0\n\
                [[wall]]\nfrom = [-5, 5.1]\nto = [25, 5.1]\nrestitution = 1\nfriction = 0\n\
                [[wall]]\nname = 'screen'\nfrom = [10, -9]\nto = [10, 2]\n";
    let folder = Folder::new();
    let aim = |flags: &str| {
        folder.write("room.toml", room).run(&format!("aim room.toml --target 20,0 --json {flags}"))
    };
    assert_has(&aim("").err, &["free flight", "--bounces"]);

    let blocked = aim("--bounces 0");
    assert_eq!(blocked.json(1)["blocked_by"]["name"], "screen");
    assert_has(&blocked.err, &["Blocked", "screen at (10.00, 0.00)"]);

    let bank = &aim("--bounces 1").json(0)["solutions"][0];
    assert_eq!(bank["bounces"], 1);
    assert_near(&bank["angle"], 0.5f64.atan().to_degrees(), 0.003);
    for bad in ["--bounces -1", "--bounces 1.5", "--bounces 1000"] {
        aim(bad).ends(2);
    }
}

#[test]
fn a_hit_that_f32_holds_off_the_centre_says_so() {
    let far = "[world]\ngravity = [0, 0]\n[[projectile]]\nposition = [2500, 2500]\nspeed = 300\nangle = 0";
    let folder = Folder::new();
    let run = folder.write("far.toml", far).run("aim far.toml --target 2320,2100");
    assert_has(run.ends(0), &["low"]);
    assert_has(&run.err, &["warning[coarse-f32]"]);
}

#[test]
fn it_times_a_fuse_from_the_tip_of_a_barrel_and_leads_a_falling_target() {
    let folder = folder();
    let shot = &folder.run(&format!("{TEXTBOOK} --target 30,6 --at-time 3 --json")).json(0)["solutions"]
        [0];
    assert_near(&shot["speed"], 10f64.hypot(2.0 + 1.5 * G), 1e-5);
    assert_near(&shot["time"], 3.0, 0.0);

    // Shot and target fall alike, so the barrel points straight at it, 50 m away.
    let falling = format!("{TEXTBOOK} --target 30,40 --target-acceleration 0,-9.81 --barrel 2");
    let shot =
        &folder.run(&format!("{falling} --speed-range 40,40 --json")).json(0)["solutions"][0];
    assert_near(&shot["angle"], 4f64.atan2(3.0).to_degrees(), 1e-5);
    assert_near(&shot["time"], 48.0 / 40.0, 1e-6);
    assert_near(&shot["position"][1], 1.6, 1e-6);

    let weak = folder.run(&format!("{TEXTBOOK} --target 30,6 --at-time 3 --speed-range 1,15"));
    assert_has(weak.ends(1), &["closest"]);
    assert_has(&weak.err, &["No shot was found that is at the target after 3 s"]);
}

#[test]
fn a_ball_that_is_aimed_to_rest_stops_there_in_a_run() {
    let folder = folder();
    let putt = "golf --set ball.position=122,0.722 --set ball.spin=0";
    let aim =
        format!("aim {putt} --target 130,1.121 --at-rest --angle-range 0,3 --within 0.01 --json");
    let shot = &folder.run(&aim).json(0)["solutions"][0];
    let run = format!(
        "run {putt} --set ball.speed={} --set ball.angle={} --json",
        shot["speed"], shot["angle"]
    );
    let ball = &folder.run(&run).json(0)["bodies"][0];
    assert_near(&ball["position"][0], 130.0, 0.01);
    assert_near(&ball["velocity"][0], 0.0, 0.0);
}

#[test]
fn a_timed_shot_keeps_to_its_gun_s_speeds_and_goes_off_in_the_air() {
    let folder = folder();
    let aim = "aim artillery --target 48.5,6.1 --within 1 --bounces 1 --at-time 4 --json";
    let shot = &folder.run(aim).json(0)["solutions"][0];
    assert!((5.0..=45.0).contains(&shot["speed"].as_f64().unwrap()), "{shot}");
    let (speed, angle) = (&shot["speed"], &shot["angle"]);
    let run = format!("run artillery --set grenade.speed={speed} --set grenade.angle={angle}");
    assert_has(folder.run(&run).ends(0), &["went off at 4.000 s"]);
}

#[test]
fn backspin_is_aimed_alike_to_either_side() {
    let folder = folder();
    let [right, left] = [100, -100].map(|x| {
        let report = folder.run(&format!("aim golf --target {x},0 --json")).json(0);
        report["solutions"][0]["angle"].clone()
    });
    assert_near(&left, 180.0 - right.as_f64().unwrap(), 1e-3);
}

#[test]
fn a_fuse_or_a_range_that_cannot_be_met_is_refused() {
    let folder = folder();
    for (flags, words) in [
        ("--at-time 0", "greater than zero"),
        ("--at-time 1e-9", "at least half a tick"),
        ("--at-time 1 --at-rest", "cannot be used with"),
        ("--speed-range 9,8", "the least first"),
        ("--speed-range -1,8", "the slowest speed must be zero or more"),
        ("--target-acceleration nan,0", "two numbers"),
        ("--barrel -1", "the barrel's length"),
        ("--angle 50 --angle-range 0,40", "within the range of angles"),
        ("--set ball.fuse=0", "`fuse` must be greater than zero"),
        ("--set ball.speed_range=9,8", "slowest first"),
        ("--set ball.fuse=1 --set ball.at_rest=true", "clash"),
    ] {
        let ran = folder.run(&format!("aim shot.toml --target 5,0 {flags}"));
        ran.ends(2);
        assert_has(&ran.err, &[words]);
    }
    let late = folder.run("aim shot.toml --target 4,0 --set ball.fuse=0.1");
    assert_has(&late.err, &["the fuse of 0.1 s is left out"]);
}
