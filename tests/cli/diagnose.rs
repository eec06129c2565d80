//! `diagnose` on traces that other code made.

use std::f64::consts::PI;

use serde_json::Value;

use crate::loops::{DRAG, Law, Row, THROW, VACUUM, csv, fly, fly_by, launch, noisy, uniform};
use crate::support::{Folder, Ran};
use crate::{SHIP, assert_has, assert_near};

const SCHEMES: [&str; 6] =
    ["explicit-euler", "semi-implicit-euler", "averaged-euler", "verlet", "midpoint", "rk4"];

pub fn diagnose(trace: impl AsRef<[u8]>, flags: &str) -> Ran {
    let folder = Folder::new();
    folder.write("throw.toml", THROW).write("trace.csv", trace);
    folder.run(&format!("diagnose throw.toml trace.csv {flags}"))
}

pub fn report(trace: impl AsRef<[u8]>, flags: &str) -> Value {
    diagnose(trace, &format!("{flags} --json")).json(0)
}

#[track_caller]
pub fn assert_match(report: &Value, scheme: &str, rate: f64) {
    assert_eq!(report["match"]["integrator"], scheme, "{report}");
    assert_near(&report["match"]["tick_rate"], rate, 1e-9);
}

/// The match, and all that it cannot be told from.
fn candidates(report: &Value) -> Vec<&str> {
    let all = [&report["match"]].into_iter().chain(report["indistinguishable"].as_array().unwrap());
    let mut names: Vec<&str> = all.filter_map(|one| one["integrator"].as_str()).collect();
    names.sort_unstable();
    names.dedup();
    names
}

fn every(nth: usize, rows: Vec<Row>) -> Vec<Row> {
    rows.into_iter().step_by(nth).collect()
}

#[test]
fn names_each_scheme_and_its_rate_and_nothing_else() {
    for scheme in SCHEMES {
        for (rate, nth) in [(25.0, 1), (60.0, 6), (37.3, 1), (1.0 / 0.03, 2)] {
            let report = report(csv(&every(nth, fly(scheme, DRAG, rate)), None), "");
            assert_match(&report, scheme, rate);
            assert_eq!(report["indistinguishable"], serde_json::json!([]), "{scheme} at {rate}");
        }
    }
    let text = diagnose(csv(&fly("explicit-euler", DRAG, 25.0), Some([2, 4])), "");
    assert_has(text.ends(0), &["This is explicit-euler at 25 Hz"]);
    assert_eq!(text.err, "");
}

#[test]
fn finds_the_rate_behind_rounded_times_and_sparse_rows() {
    for scheme in &SCHEMES[..3] {
        for (rate, nth, decimals) in
            [(60.0, 1, [2, 3]), (144.0, 5, [3, 4]), (1000.0, 100, [1, 6]), (240.0, 50, [4, 5])]
        {
            let rows = every(nth, fly(scheme, DRAG, rate));
            assert_match(&report(csv(&rows, Some(decimals)), ""), scheme, rate);
            assert_match(&report(csv(&rows[3..], Some(decimals)), ""), scheme, rate);
        }
    }
    assert_match(
        &report(csv(&every(40, fly("midpoint", DRAG, 200.0)), None), ""),
        "midpoint",
        200.0,
    );

    let mut chance = uniform(1);
    let mut some = fly("semi-implicit-euler", DRAG, 60.0);
    some.retain(|_| chance() < 0.2);
    for decimals in [None, Some([3, 4])] {
        assert_match(&report(csv(&some, decimals), ""), "semi-implicit-euler", 60.0);
    }
}

#[test]
fn knows_a_loop_that_steps_by_its_frame_time() {
    let mut chance = uniform(2);
    let rows =
        fly_by("semi-implicit-euler", DRAG, std::iter::repeat_with(|| 0.01 + 0.03 * chance()));
    let found = &report(csv(&rows, None), "")["match"];
    assert_eq!(
        (&found["integrator"], &found["tick_rate"]),
        (&"semi-implicit-euler".into(), &Value::Null)
    );
}

#[test]
fn knows_a_bare_rapier_world_and_a_loop_in_single_precision() {
    use rapier2d::prelude::*;
    let [vx, vy] = launch().map(|speed| speed as f32);
    let mut world = PhysicsWorld::default();
    world.integration_parameters.dt = 1.0 / 50.0;
    let ball = RigidBodyBuilder::dynamic().linvel(Vector::new(vx, vy)).additional_mass(0.5);
    let ball = world.bodies.insert(ball);
    let (mut position, mut velocity) = (Vector::ZERO, Vector::new(vx, vy));
    let (mut engine, mut own, mut time) = ("t,x,y\n".to_owned(), "t,x,y\n".to_owned(), 0f32);
    for _ in 0..120 {
        let body = &mut world.bodies[ball];
        engine += &format!("{time},{},{}\n", body.translation().x, body.translation().y);
        body.reset_forces(true);
        body.add_force(body.linvel() * body.linvel().length() * -0.02, true);
        world.step();

        own += &format!("{time},{:.5},{:.5}\n", position.x, position.y);
        velocity += (Vector::new(0.0, -9.81) - velocity * velocity.length() * 0.04) * 0.02;
        position += velocity * 0.02;
        time += 0.02;
    }
    assert_match(&report(engine, ""), "rapier", 50.0);
    assert_match(&report(own, ""), "semi-implicit-euler", 50.0);
}

#[test]
fn knows_both_per_axis_mistakes() {
    let unsigned: Law = |[x, y]| [-0.04 * x * x, -9.81 - 0.04 * y * y];
    let signed: Law = |[x, y]| [-0.04 * x * x.abs(), -9.81 - 0.04 * y * y.abs()];
    for (scheme, law, name) in [
        ("explicit-euler", unsigned, "per-axis"),
        ("rk4", unsigned, "per-axis"),
        ("semi-implicit-euler", signed, "signed-per-axis"),
    ] {
        let trace = csv(&fly(scheme, law, 20.0), Some([2, 9]));
        let report = report(&trace, "");
        assert_match(&report, scheme, 20.0);
        assert_eq!(report["match"]["drag_law"], name);
        assert_has(diagnose(&trace, "").ends(0), &["worked out per axis"]);
    }
}

#[test]
fn says_which_schemes_it_cannot_tell_apart() {
    // With no drag, every scheme that averages the velocity is exact.
    let trace = csv(&fly("midpoint", VACUUM, 20.0), None);
    let exact = report(&trace, "--set ball.drag=0");
    assert_eq!(candidates(&exact), ["averaged-euler", "midpoint", "reference", "rk4", "verlet"]);
    assert_has(diagnose(&trace, "--set ball.drag=0").ends(0), &["true path", "cannot tell", "rk4"]);

    // And each of Rapier's four substeps is a tick of semi-implicit Euler.
    let substeps = csv(&every(4, fly("semi-implicit-euler", VACUUM, 240.0)), Some([5, 3]));
    assert_eq!(
        candidates(&report(substeps, "--set ball.drag=0")),
        ["rapier", "semi-implicit-euler"]
    );

    let coarse = report(csv(&fly("rk4", DRAG, 50.0), Some([2, 4])), "");
    assert_match(&coarse, "rk4", 50.0);
    assert!(candidates(&coarse).contains(&"reference"), "{coarse}");
    assert!(!candidates(&coarse).contains(&"explicit-euler"), "{coarse}");
}

#[test]
fn does_not_guess() {
    let other_gravity: Law = |v| [DRAG(v)[0], DRAG(v)[1] + 0.01];
    let mut one_row_off = fly("explicit-euler", DRAG, 25.0);
    one_row_off[30][1] += 0.002;
    for (trace, why) in [
        (csv(&fly("ralston", DRAG, 25.0), None), "a scheme that Dragline lacks"),
        (csv(&fly("ralston", DRAG, 60.0), Some([6, 5])), "the same, within what f32 could do"),
        (csv(&fly("explicit-euler", other_gravity, 25.0), Some([2, 4])), "g = 9.8"),
        (csv(&noisy(&fly("fine", DRAG, 25.0), 0.01, 3), Some([2, 3])), "noise"),
        (csv(&one_row_off, Some([2, 4])), "one wrong row"),
    ] {
        let report = report(&trace, "");
        assert_eq!(report["match"], Value::Null, "{why}");
        assert_eq!(report["warnings"], serde_json::json!([]), "{why}");
        assert_has(diagnose(&trace, "").ends(0), &["No scheme"]);
    }
}

#[test]
fn errors_are_distances_from_the_truth_at_the_files_own_times() {
    // Without drag, explicit Euler is g·dt·t/2 too high, also once it is under the ground.
    let rows = fly("explicit-euler", VACUUM, 25.0);
    let euler = report(csv(&rows, None), "--set ball.drag=0");
    assert_eq!(euler["rows"], rows.len());
    for error in ["max_error", "final_error"] {
        assert_near(&euler[error], 9.81 * 0.04 * rows[rows.len() - 1][0] / 2.0, 1e-10);
    }
    // Times that fall between the scenario's ticks lose nothing, however long those are.
    let mut chance = uniform(4);
    let rows = fly_by("fine", DRAG, std::iter::repeat_with(|| 0.001 + 0.1 * chance()));
    let exact = report(csv(&rows, None), "--tick-rate 2");
    assert_near(&exact["max_error"], 0.0, 1e-9);
    assert_eq!(exact["match"]["integrator"], "reference");
}

#[test]
fn reads_our_own_traces_with_their_landings_ships_and_other_bodies() {
    let folder = Folder::new();
    let two = format!("{THROW}[[projectile]]\nspeed = 30\nangle = 80\n");
    folder.write("two.toml", two).write("ship.toml", SHIP);
    for integrator in dragline::Integrator::NAMES {
        folder
            .run(&format!("run two.toml --integrator {integrator} --tick-rate 20 --csv a.csv"))
            .ends(0);
        let report = folder.run("diagnose two.toml a.csv --json").json(0);
        assert_match(&report, integrator, 20.0);
        if *integrator == "reference" {
            assert_near(&report["max_error"], 0.0, 1e-9);
        }
    }
    let second = folder.run("diagnose two.toml a.csv --body ball-2 --json").json(0);
    assert_near(&second["max_error"], 0.0, 1e-9);
    folder.run("run ship.toml --integrator midpoint --tick-rate 30 --csv b.csv").ends(0);
    assert_match(&folder.run("diagnose ship.toml b.csv --json").json(0), "midpoint", 30.0);
}

#[test]
fn a_fit_finds_the_keys_and_its_errors_are_the_scatter_of_repeats() {
    let flags = "--fit ball.drag --fit ball.speed --fit ball.angle \
                 --set ball.drag=0 --set ball.speed=12 --set ball.angle=30";
    let truth = fly("fine", DRAG, 25.0);
    let reports: Vec<Value> =
        (0..30).map(|seed| report(csv(&noisy(&truth, 0.02, seed), Some([2, 4])), flags)).collect();
    for (key, right) in [("ball.drag", 0.02), ("ball.speed", 20.0), ("ball.angle", 50.0)] {
        let squares = reports.iter().map(|report| {
            let [value, error] =
                ["value", "uncertainty"].map(|part| report["fitted"][key][part].as_f64().unwrap());
            ((value - right) / error).powi(2)
        });
        // Chi-squared with 30 degrees of freedom lies in this range 998 times in 1,000.
        let total: f64 = squares.sum();
        assert!((11.6..59.7).contains(&total), "{key}: {total}");
    }
    assert!(
        reports.iter().all(|report| report["match"].is_null() && report["warnings"][0].is_null())
    );
}

#[test]
fn a_fit_sees_through_a_loops_own_error() {
    let other_gravity: Law = |v| [DRAG(v)[0], DRAG(v)[1] + 0.01];
    let trace = csv(&fly("explicit-euler", other_gravity, 25.0), Some([2, 6]));
    // The two plain Eulers differ by a tick's lag in velocity, which a free launch makes up for.
    let free = diagnose(csv(&fly("explicit-euler", DRAG, 25.0), Some([2, 4])), "--fit speed,angle");
    assert_has(&free.err, &["warning[fit-depends-on-scheme]"]);
    let report = report(trace, "--fit world.gravity.y --fit drag --set ball.drag=0.1");
    assert_match(&report, "explicit-euler", 25.0);
    assert_near(&report["fitted"]["world.gravity.y"]["value"], -9.8, 1e-6);
    assert_near(&report["fitted"]["ball.drag"]["value"], 0.02, 1e-7);
}

#[test]
fn a_fit_that_cannot_be_trusted_says_why() {
    let trace = csv(&noisy(&fly("fine", DRAG, 25.0), 0.002, 5), Some([2, 4]));
    for (flags, code, message) in [
        ("--fit ball.drag --fit ball.mass", 2, "cannot tell ball.drag and ball.mass apart"),
        ("--fit ball.radius", 2, "does not change the path"),
        ("--fit ball.drga", 2, "did you mean `drag`"),
        ("--fit ball.drag_law", 2, "only numbers"),
        ("--fit ball.drag --set ball.angle=45", 0, "warning[poor-fit]"),
        ("--fit ball.drag --set ball.speed=10", 0, "warning[fit-at-limit]"),
    ] {
        let ran = diagnose(&trace, flags);
        ran.ends(code);
        assert_has(&ran.err, &[message]);
    }
}

#[test]
fn knows_orbits_and_fits_lift_and_linear_drag() {
    let pull = |[x, y]: [f64; 2]| [x, y].map(|along| -3000.0 * along / x.hypot(y).powi(3));
    let (mut position, mut velocity, mut orbit) = ([30.0, 0.0], [0.0, 8.0], Vec::new());
    for tick in 0..600 {
        orbit.push([f64::from(tick) / 20.0, position[0], position[1]]);
        // Kick, drift, kick.
        let kick = |v: [f64; 2], at| [0, 1].map(|axis| v[axis] + pull(at)[axis] / 40.0);
        velocity = kick(velocity, position);
        position = [0, 1].map(|axis| position[axis] + velocity[axis] / 20.0);
        velocity = kick(velocity, position);
    }
    let scenario = "[world]\ngravity = [0, 0]\n[[attractor]]\nposition = [0, 0]\nstrength = 3000\n\
                    [[projectile]]\nposition = [30, 0]\nvelocity = [0, 8]\n";
    let folder = Folder::new();
    folder.write("orbit.toml", scenario).write("orbit.csv", csv(&every(5, orbit), Some([2, 6])));
    assert_match(&folder.run("diagnose orbit.toml orbit.csv --json").json(0), "verlet", 20.0);

    // Lift turns the course at ½·ρ·A·r·lift·w/m, here with r = 0.1 m, lift = 0.8 and w = 20π rad/s.
    let spinning: Law = |[x, y]| {
        let turn = 0.5 * 1.225 * (PI * 0.01) * 0.1 * 0.8 * (20.0 * PI) / 0.5;
        [-0.3 * x - turn * y, -9.81 - 0.3 * y + turn * x]
    };
    let flags = "--set ball.drag=0 --set ball.spin=3600 --fit lift,linear_drag";
    let report = report(csv(&fly("midpoint", spinning, 10.0), Some([1, 8])), flags);
    assert!(candidates(&report).contains(&"midpoint"), "{report}");
    assert_near(&report["fitted"]["ball.lift"]["value"], 0.8, 1e-6);
    assert_near(&report["fitted"]["ball.linear_drag"]["value"], 0.15, 1e-6);
}
