//! Fins, rolling and the engine's contacts, from a scenario file.

use crate::support::{Folder, numbers};
use crate::{assert_has, assert_near};

const ARROW: &str = "[world]\nground = 0\n[[projectile]]\nname = 'arrow'\nposition = [0, 1.6]\nspeed = 40\n\
                     angle = 30\nmass = 0.025\ninertia = 0.00117\nlength = 0.7\nradius = 0.004\n\
                     [[fin]]\non = 'arrow'\nat = [-0.35, 0]\narea = 0.0035\n";

#[test]
fn an_arrow_leaves_along_its_launch_and_lands_point_first() {
    let folder = Folder::new();
    let report = folder.write("a.toml", ARROW).run("run a.toml --json --csv a.csv").json(0);
    let arrow = &report["bodies"][0];
    let [vx, vy] = [0, 1].map(|axis| arrow["landing"]["velocity"][axis].as_f64().unwrap());
    assert_near(&arrow["heading"], 360.0 + vy.atan2(vx).to_degrees(), 0.5);
    assert!((numbers(&folder.read("a.csv"), "heading")[0] - 30.0).abs() < 1e-9);
}

#[test]
fn a_fast_arrow_is_warned_of_unless_the_coupling_is_corrected() {
    let folder = Folder::new();
    let warnings = |flags: &str| {
        let command = format!("run a.toml --json --set arrow.speed=90 --set duration=1 {flags}");
        folder.write("a.toml", ARROW).run(&command).json(0)["warnings"].to_string()
    };
    assert_has(&warnings(""), &["stiff-fins", "a tick rate of"]);
    assert_eq!(warnings("--integrator rapier-corrected"), "[]");
}

#[test]
fn aim_and_sweep_fly_the_same_arrow_as_run() {
    let folder = Folder::new();
    let aimed = folder.write("a.toml", ARROW).run("aim a.toml --target 80,0 --json").json(0);
    let angle = &aimed["solutions"][0]["angle"];
    let flown = folder.run(&format!("run a.toml --json --set arrow.angle={angle}")).json(0);
    assert_near(&flown["bodies"][0]["landing"]["position"][0], 80.0, 0.01);

    folder.run("sweep a.toml --vary fin.angle=0:5:2 --csv s.csv").ends(0);
    let tilted = folder.run("run a.toml --json --set fin.angle=5").json(0);
    let range = numbers(&folder.read("s.csv"), "landing_x")[1];
    assert_near(&tilted["bodies"][0]["landing"]["position"][0], range, 1e-9);
}

#[test]
fn an_input_moves_a_ships_rudder() {
    let boat = "[world]\ngravity = [0, 0]\nair_density = 1000\nduration = 2\n\
                [[crate]]\nmass = 200\nvelocity = [3, 0]\n[[fin]]\non = 'crate'\nat = [-0.5, 0]\narea = 0.02\n\
                [[input]]\nat = 1\nset = { 'fin.angle' = -10 }\n";
    let folder = Folder::new();
    folder.write("b.toml", boat).run("run b.toml --csv b.csv").ends(0);
    let spins = numbers(&folder.read("b.csv"), "spin");
    assert!(spins[..=60].iter().all(|&spin| spin == 0.0) && spins[61] > 0.0);
}

#[test]
fn the_golf_ball_comes_to_rest_on_the_green_with_either_kind_of_contacts() {
    for flags in ["", "--integrator rk4", "--set contacts=engine"] {
        let report = Folder::new().run(&format!("run golf --json {flags}")).json(0);
        let ball = &report["bodies"][0];
        assert_near(&ball["position"][0], 128.0, 20.0);
        assert_near(&ball["velocity"][0], 0.0, 1e-3);
        assert!(ball["landing"].is_null());
    }
}

#[test]
fn bad_fins_and_balls_are_refused_with_the_line_and_the_cause() {
    let folder = Folder::new();
    for (right, wrong, parts) in [
        ("on = 'arrow'", "on = 'arow'", &["a.toml:13", "did you mean `arrow`"][..]),
        ("on = 'arrow'", "", &["a [[fin]] needs `on`"]),
        ("area = 0.0035", "area = -1", &["a.toml:15", "`area` must be zero or more"]),
        ("inertia = 0.00117\nlength = 0.7", "", &["\"arrow\" has no `inertia`"]),
        ("length = 0.7", "length = -1", &["`length` must be zero or more"]),
        ("inertia = 0.00117", "rolling_resistance = 0.1", &["give it an `inertia`"]),
        ("ground = 0", "contacts = 'rapier'", &["`contacts`", "engine"]),
    ] {
        let ran = folder.write("a.toml", ARROW.replace(right, wrong)).run("run a.toml");
        ran.ends(2);
        assert_has(&ran.err, parts);
    }
}
