use crate::support::*;
use crate::*;

fn accepted() -> Folder {
    let folder = Folder::new();
    folder.write("shot.toml", SHOT).write("more/ship.toml", SHIP).run("check . --accept").ends(0);
    folder
}

pub fn check_in_checkout(path: &str) -> Ran {
    let mut command = Folder::new().command(&format!("check {path} --json"));
    command.current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap().into()
}

/// Each baseline holds both the engine's side and the manual one.
#[test]
fn the_built_in_scenarios_match_their_baselines() {
    assert_eq!(check_in_checkout("assets/scenarios").json(0)["passed"], 16);
}

/// In each file, a mended contact has changed the flight of one body, from the time given. The
/// box lands on a shelf, where it now has the contacts that it has in a bare Rapier world. The shot
/// bounces, and no longer loses two ticks of travel as it does. All else must be as it was stored.
#[test]
fn format_1_opens_and_differs_only_where_a_contact_was_mended() {
    for (name, body, from_tick) in [("every-key", "box", 45), ("recording", "scout#1", 208)] {
        let path = format!("tests/fixtures/format-1/{name}");
        let report = check_in_checkout(&format!("{path}.toml")).json(1);
        let result = &report["results"][0];
        assert_has(result["message"].as_str().unwrap(), &["the upgrade may be the cause"]);
        assert!(result["differences"].as_array().unwrap().iter().all(|it| it["body"] == body));

        // The stored baseline, with only those samples replaced by today's.
        let read = |ending| {
            std::fs::read_to_string(format!("{}/{path}{ending}", env!("CARGO_MANIFEST_DIR")))
                .unwrap()
        };
        let folder = Folder::new();
        folder.write("old.toml", read(".toml")).run("check old.toml --accept").ends(0);
        let (stored, today) = (read(".baseline.toml"), folder.read("old.baseline.toml"));
        let tick = |line: &str| line.strip_prefix("  [")?.split(',').next()?.parse::<u32>().ok();
        let tracks = stored.split("[[lane.body]]").zip(today.split("[[lane.body]]"));
        let merged = tracks.map(|(stored, today)| {
            if !stored.contains(&format!("name = \"{body}\"")) {
                return stored.to_owned();
            }
            let todays = |line| today.lines().find(|fresh| tick(fresh) == tick(line)).unwrap();
            let mended = |line| if tick(line) >= Some(from_tick) { todays(line) } else { line };
            stored.lines().map(|line| format!("{}\n", mended(line))).collect()
        });
        folder.write("old.baseline.toml", merged.collect::<Vec<String>>().join("[[lane.body]]"));
        folder.run("check old.toml").ends(0);
    }
}

#[test]
fn a_missing_baseline_fails_and_only_accept_writes_it() {
    let folder = Folder::new();
    assert_has(
        folder.write("shot.toml", SHOT).run("check shot.toml").ends(1),
        &["no baseline", "--accept"],
    );
    assert!(!folder.path("shot.baseline.toml").exists());
    assert_has(folder.run("check shot.toml --accept").ends(0), &["1 accepted"]);
    assert_has(
        &folder.read("shot.baseline.toml"),
        &["format = 1", "\"rapier\"", "\"averaged-euler\""],
    );
    assert_has(
        folder.run("check shot.toml shot.baseline.toml").ends(0),
        &["shot.toml ... ok", "1 passed, 0 failed"],
    );
}

#[test]
fn a_one_percent_change_of_drag_or_thrust_fails_and_so_does_a_substep() {
    let changes = [
        ("shot.toml", SHOT.replace("0.08", "0.0808"), "ball", 2),
        ("shot.toml", SHOT.replace("ground", "substeps = 5\nground"), "ball", 1),
        ("more/ship.toml", SHIP.replace("mass", "thrust = 10.1\nmass"), "scout", 2),
        ("more/ship.toml", SHIP.replace("0.02", "0.0202"), "scout", 2),
    ];
    for (file, changed, body, lanes) in changes {
        let folder = accepted();
        let stored = folder.read(&file.replace(".toml", ".baseline.toml"));
        let text = folder.write(file, changed).run("check .").ends(1).to_owned();
        assert_has(
            &text,
            &[
                &format!("{file} ... FAILED"),
                body,
                "is off by",
                "first seen at",
                "--accept",
                "1 passed, 1 failed",
            ],
        );
        let report = folder.run(&format!("check {file} --json")).json(1);
        let differences = report["results"][0]["differences"].as_array().unwrap();
        assert_eq!(differences.len(), lanes);
        assert!(differences[0]["size"].as_f64() > differences[0]["tolerance"].as_f64());
        assert_eq!(folder.read(&file.replace(".toml", ".baseline.toml")), stored);
    }
}

#[test]
fn a_change_fails_even_if_the_autopilot_makes_up_for_it_between_two_even_samples() {
    let folder = Folder::new();
    let orders = "[world]\ngravity = [0, 0]\nduration = 240\n[[ship]]\ndrag = 0.02\n\
                  [[input]]\nat = 1\ngoto = [0, 20]\n[[input]]\nat = 121\nface = 200\n";
    folder.write("orders.toml", orders).run("check orders.toml --accept").ends(0);
    for change in
        ["thrust=10.1", "drag=0.0202", "max_speed=8.08", "torque=10.1", "max_turn_rate=202"]
    {
        let report = folder.run(&format!("check orders.toml --set scout.{change} --json")).json(1);
        assert_eq!(report["results"][0]["differences"].as_array().unwrap().len(), 2, "{change}");
    }
}

#[test]
fn a_baseline_whose_scenario_has_gone_is_warned_of() {
    let folder = accepted();
    assert_eq!(folder.run("check .").err, "");
    std::fs::remove_file(folder.path("shot.toml")).unwrap();
    let ran = folder.run("check .");
    assert_has(ran.ends(0), &["1 passed"]);
    assert_has(&ran.err, &["warning[no-scenario]", "shot.baseline.toml"]);
}

/// Another maths library changes the last bit of a sine: of an f64, and so at worst of an f32.
#[test]
fn a_last_bit_passes() {
    let folder = accepted();
    folder.run("check shot.toml --set ball.angle=45.00000000000002").ends(0);
    let report = folder.run("check shot.toml --set ball.angle=45.00001 --json").json(1);
    assert_eq!(report["results"][0]["differences"][0]["integrator"], "averaged-euler");
}

#[test]
fn a_new_body_a_lost_one_and_a_shorter_flight_fail() {
    let changes = [
        (format!("{SHIP}[[crate]]\nposition = [50, 0]"), "crate is not in the baseline"),
        (SHIP.replace("mass", "name = 'other'\nmass"), "other is not in the baseline"),
        (SHIP.replace("duration = 3", "duration = 2"), "lasts 120 ticks"),
    ];
    for (changed, what) in changes {
        assert_has(accepted().write("more/ship.toml", changed).run("check more").ends(1), &[what]);
    }
}

#[test]
fn damage_is_an_error_that_stops_nothing_else() {
    let folder = accepted();
    let stored = folder.read("shot.baseline.toml");
    let cuts = [
        0,
        stored.len() / 2,
        stored.rfind("[[lane]]").unwrap(),
        stored.rfind("[[lane.body]]").unwrap(),
    ];
    let damaged =
        cuts.map(|cut| stored[..cut].to_owned()).into_iter().chain([stored.replace("1e-4", "inf")]);
    for text in damaged {
        let ran = folder.write("shot.baseline.toml", text).run("check .");
        assert_has(ran.ends(2), &["1 passed, 0 failed, 1 error"]);
        assert_has(&ran.err, &["damaged baseline"]);
    }
    folder.run("check . --accept").ends(0);
    assert_eq!(folder.read("shot.baseline.toml"), stored);

    assert_has(
        folder.write("broken.toml", "[").run("check .").ends(2),
        &["2 passed, 0 failed, 1 error"],
    );
    assert_has(&folder.write("blank.toml", "").run("run blank.toml").err, &["nothing-to-fly"]);
    for path in ["empty", "nowhere", "blank.toml --accept"] {
        folder.write("empty/notes.txt", "").run(&format!("check {path}")).ends(2);
    }
}

#[test]
fn accept_keeps_edited_tolerances_and_newer_baselines() {
    let folder = accepted();
    let stored = folder.read("shot.baseline.toml");
    folder.write("shot.baseline.toml", stored.replace("position = 1e-4", "position = 3e-3"));
    folder.write("shot.toml", SHOT.replace("45", "50")).run("check shot.toml --accept").ends(0);
    assert_has(&folder.read("shot.baseline.toml"), &["position = 3e-3"]);

    let newer = stored.replace("format = 1", "format = 2");
    folder.write("shot.baseline.toml", &newer).run("check shot.toml --accept").ends(2);
    assert_eq!(folder.read("shot.baseline.toml"), newer);
}

#[test]
fn accept_keeps_what_it_can_of_a_damaged_baselines_tolerances_and_says_what_it_cannot() {
    let folder = accepted();
    let edited = folder.read("shot.baseline.toml").replace("position = 1e-4", "position = 3e-3");
    let conflict = edited.replace("diverged", "<<<<<<< HEAD\ndiverged");
    for damaged in [&conflict, &edited[..edited.len() - 40]] {
        let ran = folder.write("shot.baseline.toml", damaged).run("check shot.toml --accept");
        assert_has(ran.ends(0), &["was damaged", "tolerances are kept"]);
        assert_eq!(folder.read("shot.baseline.toml"), edited);
    }
    folder.write("shot.baseline.toml", edited.replace("3e-3", "0,003"));
    assert_has(
        folder.run("check shot.toml --accept").ends(0),
        &["0,003", "tolerances for rapier could not be read"],
    );
}

#[test]
fn a_failure_against_another_versions_baseline_says_that_the_upgrade_may_be_the_cause() {
    let folder = accepted();
    let stored = folder.read("shot.baseline.toml");
    let versions =
        format!("Dragline {} and Rapier {}", env!("CARGO_PKG_VERSION"), rapier2d::VERSION);
    let changed = "check shot.toml --set ball.drag=0.09";
    assert!(!folder.run(changed).ends(1).contains("upgrade"));
    let older = [
        (stored.replace(&format!("# Made with {versions}\n"), ""), "an earlier Dragline"),
        (stored.replace(rapier2d::VERSION, "0.35.0"), "Rapier 0.35.0"),
    ];
    for (text, then) in older {
        folder.write("shot.baseline.toml", text).run("check shot.toml").ends(0);
        assert_has(folder.run(changed).ends(1), &[then, &versions, "the upgrade may be the cause"]);
    }
}

#[cfg(unix)]
#[test]
fn linked_folders_are_searched_once_and_a_broken_link_is_warned_of() {
    let folder = accepted();
    folder.write("suite/notes.txt", "");
    for (target, link) in [("../more", "a"), ("../more", "b"), (".", "loop"), ("gone", "c")] {
        std::os::unix::fs::symlink(target, folder.path("suite").join(link)).unwrap();
    }
    let ran = folder.run("check suite");
    assert_has(ran.ends(0), &["suite/a/ship.toml ... ok", "1 passed, 0 failed, 0 errors"]);
    assert_has(&ran.err, &["warning[broken-link]", "suite/c"]);
}

#[cfg(unix)]
#[test]
fn a_baseline_that_links_to_a_scenario_does_not_overwrite_it() {
    for target in ["shot.toml", "ship.toml"] {
        let folder = Folder::new();
        folder.write("shot.toml", SHOT).write("ship.toml", SHIP);
        std::os::unix::fs::symlink(target, folder.path("shot.baseline.toml")).unwrap();
        let ran = folder.run("check shot.toml --accept");
        ran.ends(2);
        assert_has(&ran.err, &["remove the link"]);
        assert_eq!([folder.read("shot.toml"), folder.read("ship.toml")], [SHOT, SHIP]);
    }
}
