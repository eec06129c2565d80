use serde_json::{Value, json};

use crate::support::*;
use crate::*;

fn with_shot() -> Folder {
    let folder = Folder::new();
    folder.write("shot.toml", SHOT);
    folder
}

#[test]
fn run_reports_the_landing_and_stops_there() {
    let report = with_shot().run("run shot.toml --integrator reference --json").json(0);
    assert_eq!((&report["ticks"], &report["warnings"]), (&json!(64), &json!([])));
    let ball = &report["bodies"][0];
    assert_near(&ball["landing"]["position"][0], 4.72332336, 1e-8);
    assert_near(&ball["apex"]["position"][1], 1.35625172, 1e-8);
    assert_eq!(
        (&ball["position"], &ball["velocity"]),
        (&ball["landing"]["position"], &json!([0.0, 0.0]))
    );
}

#[test]
fn a_trace_row_holds_a_ticks_start_and_the_load_and_integrator_during_it() {
    let folder = Folder::new();
    let inputs = "[[input]]\nat = 0.07\nkeys = ['up']\n[[input]]\nat = 0.141\nintegrator = 'rk4'";
    folder.write("ship.toml", format!("[world]\ngravity = [0, 0]\ntick_rate = 100\nduration = 0.29\n[[ship]]\nheading = -90\n{inputs}"));
    let trace = folder.run("run ship.toml --csv -").ends(0).to_owned();
    assert!(trace.starts_with("tick,time,body,integrator,x,y,vx,vy,heading,spin,fx,fy,torque\n0,"));
    assert_eq!(numbers(&trace, "tick").last(), Some(&29.0));
    assert_eq!(numbers(&trace, "fy")[6..8], [0.0, -10.0]);
    assert_eq!(numbers(&trace, "vy")[7], 0.0);
    assert_eq!(column(&trace, "integrator")[14..16], ["rapier", "rk4"]);
    assert_eq!(numbers(&trace, "heading")[0], 270.0);
    let end = folder.run("run ship.toml --json").json(0);
    assert_eq!(end["bodies"][0]["position"][1].as_f64().as_ref(), numbers(&trace, "y").last());
}

#[test]
fn a_ships_shot_leaves_its_anchor_with_the_anchors_velocity_and_engines_swap() {
    let folder = Folder::new();
    let ship = "[[ship]]\nvelocity = [3, 0]\nspin = 57.29577951308232\nweapon_anchor = [2, 0]\nweapon_speed = 10";
    let inputs = "[[input]]\nat = 0\nkeys = ['fire', 'up']\nengine = 'big'\n[[engine]]\nname = 'big'\nthrust = 77";
    folder.write("ship.toml", format!("[world]\nduration = 0.6\n{ship}\n{inputs}"));
    let trace = folder.run("run ship.toml --csv -").ends(0).to_owned();
    assert_eq!(column(&trace, "body")[..2], ["scout", "scout#1"]);
    assert_eq!(column(&trace, "body").last().unwrap(), "scout#3");
    for (name, expected) in [("y", 2.0), ("vx", 3.0 - 2.0), ("vy", 10.0)] {
        assert_near(&json!(numbers(&trace, name)[1]), expected, 1e-12);
    }
    assert_near(&json!(numbers(&trace, "fx")[0].hypot(numbers(&trace, "fy")[0])), 77.0, 1e-12);
}

#[test]
fn a_fan_is_even_and_towards_lowers_the_landing() {
    let folder = with_shot();
    let trace = folder
        .run("run shot.toml --set ball.count=3 --set ball.spread=90 --csv -")
        .ends(0)
        .to_owned();
    assert_eq!(column(&trace, "body")[..3], ["ball[0]", "ball[1]", "ball[2]"]);
    assert_eq!((numbers(&trace, "vx")[0], numbers(&trace, "vy")[2]), (8.0, 8.0));
    let report = folder.run("run shot.toml --set ball.towards=3,-2 --json").json(0);
    assert_eq!(report["bodies"][0]["landing"]["position"][1], -2.0);
}

#[test]
fn a_divergence_exits_1_with_its_warning_and_no_nan() {
    let folder = Folder::new();
    folder.write("fall.toml", SHOT.replace("ground = 0", "") + "drag_law = 'per-axis'");
    let ran = folder.run("run fall.toml --json --csv trace.csv");
    assert_eq!(ran.json(1)["warnings"][0]["code"], "per-axis-drag");
    assert_has(&ran.err, &["warning[per-axis-drag]", "diverged at 2."]);
    assert!(numbers(&folder.read("trace.csv"), "vy").iter().all(|speed| speed.is_finite()));
    let lanes = folder.run("compare fall.toml --json").json(0);
    assert!(
        lanes["lanes"]
            .as_array()
            .unwrap()
            .iter()
            .all(|lane| lane["diverged_at"].as_f64().unwrap() > 2.3)
    );
}

#[test]
fn compare_measures_each_order_and_names_the_cheapest() {
    let folder = with_shot();
    let report = folder
        .run("compare shot.toml --tick-rates 30,60 --within 0.01 --plot errors.svg --json")
        .json(0);
    let orders = [Some(1.0), None, Some(1.0), Some(1.0), Some(1.0), Some(2.0), Some(4.0), None];
    for (pair, order) in report["lanes"].as_array().unwrap().chunks(2).zip(orders) {
        assert_eq!(
            (&pair[0]["order"], pair[1]["order"].is_null()),
            (&Value::Null, order.is_none())
        );
        order.inspect(|&order| assert_near(&pair[1]["order"], order, 0.1));
    }
    assert_eq!(report["cheapest"], json!({ "integrator": "midpoint", "tick_rate": 30.0 }));
    assert_has(&folder.read("errors.svg"), &["<svg", "<polyline", "semi-implicit-euler"]);
    assert_has(folder.run("compare shot.toml --within 1e-20").ends(1), &["No choice is within"]);
}

#[test]
fn without_drag_compare_gives_the_closed_form_error_and_no_order_for_rounding() {
    let folder = Folder::new();
    folder.write("drop.toml", "[[projectile]]\nvelocity = [7.3, 2.1]");
    for lane in folder.run("compare drop.toml --tick-rates 60,240,960 --json").json(0)["lanes"]
        .as_array()
        .unwrap()
    {
        match lane["integrator"].as_str().unwrap() {
            "explicit-euler" => assert_near(
                &lane["max_error"],
                9.81 * 10.0 / 2.0 / lane["tick_rate"].as_f64().unwrap(),
                1e-9,
            ),
            "averaged-euler" | "midpoint" | "rk4" => assert!(lane["order"].is_null(), "{lane}"),
            _ => {}
        }
    }
}

#[test]
fn compare_stops_at_the_first_contact_and_says_so() {
    let folder = Folder::new();
    folder.write("wall.toml", format!("{SHOT}[[wall]]\nfrom = [2, -1]\nto = [2, 9]"));
    assert_has(folder.run("compare wall.toml").ends(0), &["up to the first contact at 0.3"]);

    let ran =
        folder.write("heap.toml", "[[ship]]\n[[ship]]").run("compare heap.toml --within 1 --json");
    assert!(ran.json(1)["lanes"][0]["max_error"].is_null());
    assert_has(&ran.err, &["nothing-measured"]);
}

#[test]
fn aim_gives_both_arcs_or_the_closest_shot() {
    let folder = with_shot();
    let report = folder.run("aim shot.toml --set ball.drag=0 --integrator rk4 --tick-rate 1000 --target -5,0 --json").json(0);
    let low = (5.0 * 9.81 / 64f64).asin().to_degrees() / 2.0;
    assert_near(&report["solutions"][0]["angle"], 180.0 - low, 1e-4);
    assert_near(&report["solutions"][1]["angle"], 90.0 + low, 1e-4);
    // Seen from a shooter that moves with the target, nothing has changed.
    let moving = "--shooter-velocity -3,0 --target-velocity -3,0";
    let carried = folder.run(&format!("aim shot.toml --set ball.drag=0 --integrator rk4 --tick-rate 1000 --target -5,0 {moving} --json"));
    assert_near(&carried.json(0)["solutions"][0]["angle"], 180.0 - low, 1e-4);

    let report =
        folder.run("aim shot.toml --set ball.drag=0 --integrator rk4 --target 20,0 --json").json(1);
    assert_eq!(report["hits"], false);
    assert_near(&report["solutions"][0]["miss"], 20.0 - 64.0 / 9.81, 1e-3);
}

#[test]
fn a_sweep_equals_run_in_order_on_any_number_of_threads() {
    let folder = with_shot();
    let sweep = "sweep shot.toml --vary ball.angle=5:85:81 --vary world.wind.x=-4:4:5 --vary ball.drag=0:0.08:3 --csv -";
    let table = folder.run(&format!("{sweep} --threads 1")).ends(0).to_owned();
    assert_eq!(table, folder.run(&format!("{sweep} --threads 3")).out);
    assert!(table.starts_with(
        "ball.angle,world.wind.x,ball.drag,landing_time,landing_x,apex_y\n5.0,-4.0,0.0,"
    ));
    for row in table.lines().skip(1).step_by(173) {
        let cells: Vec<f64> = row.split(',').map(|cell| cell.parse().unwrap()).collect();
        let changes = format!(
            "--set ball.angle={} --set wind={},0 --set ball.drag={}",
            cells[0], cells[1], cells[2]
        );
        let ball = &folder.run(&format!("run shot.toml {changes} --json")).json(0)["bodies"][0];
        let expected = [
            &ball["landing"]["time"],
            &ball["landing"]["position"][0],
            &ball["apex"]["position"][1],
        ];
        assert_eq!(expected.map(|figure| figure.as_f64().unwrap()), cells[3..]);
    }
}

#[test]
fn setting_one_part_of_a_velocity_keeps_the_other() {
    let folder = Folder::new();
    let ran = folder.write("shot.toml", SHOT).run("run shot.toml --set ball.velocity.x=20 --csv -");
    assert_eq!(numbers(ran.ends(0), "vx")[0], 20.0);
    assert!((numbers(&ran.out, "vy")[0] - 8.0 / 2f64.sqrt()).abs() < 1e-6);
}

#[test]
fn a_projectile_that_aims_itself_warns_when_the_target_is_out_of_reach() {
    let folder = Folder::new();
    let aimed = SHOT.replace("angle = 45", "aim = 'low'");
    for (x, code) in [(4, None), (100, Some("out-of-reach"))] {
        folder.write("shot.toml", format!("{aimed}[target]\nposition = [{x}, 0]"));
        assert_eq!(
            folder.run("run shot.toml --json").json(0)["warnings"][0]["code"].as_str(),
            code
        );
    }
}

#[test]
fn a_sweep_takes_the_decimals_that_a_person_would_type() {
    let folder = Folder::new();
    for (range, expected) in [
        ("0.1:0.5:5", &[0.1, 0.2, 0.3, 0.4, 0.5][..]),
        ("0.9:-0.3:5", &[0.9, 0.6, 0.3, 0.0, -0.3]),
        ("0:1:4", &[0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0]),
        ("0:4e-20:3", &[0.0, 2e-20, 4e-20]),
        ("7.5:9:1", &[7.5]),
    ] {
        let ran = folder.run(&format!("sweep cannon --vary ball.angle={range} --csv -"));
        assert_eq!(numbers(ran.ends(0), "ball.angle"), expected);
    }
}

#[test]
fn a_sweep_names_the_longest_shot_and_counts_those_with_no_landing() {
    let folder = with_shot();
    let ran = folder.run("sweep shot.toml --set ball.drag=0 --integrator rk4 --vary ball.angle=5:85:17 --csv a.csv --plot a.svg");
    assert_has(ran.ends(0), &["17 landed", "6.524 m, at ball.angle = 45"]);
    assert_has(&folder.read("a.svg"), &["Range against ball.angle", "<polyline"]);
    let ran = folder.run(
        "sweep shot.toml --set ball.angle=0 --set gravity=0,0 --vary ball.drag=0:900:2 --csv b.csv",
    );
    assert_has(ran.ends(0), &["0 landed, 1 never landed, 1 diverged"]);
    assert_has(&ran.err, &["stiff-drag"]);
    assert!(folder.read("b.csv").ends_with("0.0,,,\n900.0,,,\n"));
}

#[test]
fn tune_prints_a_ship_that_flies_as_wished() {
    let (folder, wishes) =
        (Folder::new(), "tune --mass 50 --inertia 20 --max-speed 12 --time-to-speed 1.5");
    let measured =
        &folder.run(&format!("{wishes} --half-turn-time 0.8 --json")).json(0)["measured"];
    assert_near(&measured["time_to_speed"], 1.5, 1e-4);
    assert_near(&measured["half_turn_time"], 0.8, 2.0 / 60.0);
    // v²/2a, less the eighth of a tick's travel that Rapier's substeps take off.
    assert_near(&measured["stopping_distance"], 144.0 / 14.4 - 12.0 / 480.0, 1e-3);

    let table = folder.run(&format!("{wishes} --half-turn-time 0.8")).out;
    folder.write(
        "tuned.toml",
        table + "[world]\ngravity = [0, 0]\nduration = 1.5\n[[input]]\nat = 0\nkeys = ['up']",
    );
    assert_near(
        &folder.run("run tuned.toml --json").json(0)["bodies"][0]["velocity"][1],
        10.8,
        1e-3,
    );
    for (more, why) in [
        ("0.01", "once a tick"),
        ("1 --max-turn-rate 90", "whatever the torque"),
        ("1 --drag 40", "drag"),
    ] {
        let ran = folder.run(&format!("{wishes} --half-turn-time {more}"));
        assert_eq!(ran.code, 2);
        assert_has(&ran.err, &[why]);
    }
}

#[test]
fn every_built_in_scenario_prints_as_a_file_that_flies_the_same() {
    let folder = Folder::new();
    let list = folder.run("scenarios").ends(0).to_owned();
    assert_eq!(list.lines().count(), 16);
    for name in list.lines().map(|line| line.split(' ').next().unwrap()) {
        folder.write("copy.toml", folder.run(&format!("scenarios {name}")).ends(0));
        let report =
            |source: &str| folder.run(&format!("run {source} --set duration=0.5 --json")).json(0);
        assert!(report(name) == report("copy.toml"), "{name}");
    }
}

#[test]
fn the_example_in_each_commands_help_works() {
    let folder = Folder::new();
    folder.write("flights/shot.toml", SHOT);
    for command in ["run", "compare", "check", "aim", "sweep", "tune", "scenarios"] {
        let help = folder.run(&format!("{command} --help")).ends(0).replace("\\\n", "");
        for example in help.split("Example:").nth(1).unwrap().split("dragline").skip(1) {
            folder.run(example.split('>').next().unwrap()).ends(0);
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_play_says_so_and_the_bare_command_compares() {
    let folder = Folder::new();
    let bare = folder.run("");
    assert_has(bare.ends(0), &["rk4", "order"]);
    assert_has(&bare.err, &["window"]);
    for ran in [
        folder.run("play"),
        folder.command("play").env("DISPLAY", "/no-such-display:0").output().unwrap().into(),
    ] {
        assert_eq!((ran.code, ran.err.lines().count()), (2, 1), "{}", ran.err);
        assert_has(&ran.err, &["window"]);
    }
}
