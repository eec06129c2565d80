//! Thrusters, from a scenario file.

use crate::support::{Folder, numbers};
use crate::{assert_has, assert_near};

/// On Up, the engine with twice the lever runs at half, which gives 4.5 N.
const TWIN: &str = "[world]\ngravity = [0, 0]\nduration = 2\n[[ship]]\nname = 'tug'\nmass = 2\nheading = 0\n\
                    [[thruster]]\nname = 'port'\non = 'tug'\nat = [-1, 0.5]\nangle = 0\nthrust = 3\n\
                    [[thruster]]\non = 'tug'\nat = [-1, -1]\nangle = 0\nthrust = 3\n\
                    [[input]]\nat = 0\nkeys = ['up']\n";

#[test]
fn the_report_has_the_impulse_and_the_trace_has_the_sum() {
    let folder = Folder::new();
    let report = folder.write("t.toml", TWIN).run("run t.toml --json --csv t.csv").json(0);
    assert_near(&report["bodies"][0]["impulse"], 9.0, 1e-4);
    assert_near(&report["bodies"][0]["velocity"][0], 4.5, 1e-4);
    for (column, sum) in [("fx", 4.5), ("fy", 0.0), ("torque", 0.0)] {
        assert!(numbers(&folder.read("t.csv"), column).iter().all(|it| (it - sum).abs() < 1e-5));
    }
}

#[test]
fn a_game_reads_the_thrusters_in_the_order_of_the_file() -> dragline::Result<()> {
    let scenario = dragline::Scenario::read("twin", TWIN.as_bytes())?;
    let twin = [0.5, -1.0].map(|left| dragline::Thruster::new([-1.0, left], 0.0, 3.0).unwrap());
    assert_eq!(scenario.thrusters("tug")?, twin);
    assert!(scenario.thrusters("barge").is_err());
    Ok(())
}

#[test]
fn an_input_knocks_a_thruster_out() {
    let damaged = format!("{TWIN}[[input]]\nat = 1\nset = {{ 'port.thrust' = 0 }}\n");
    let report = Folder::new().write("t.toml", &damaged).run("run t.toml --json").json(0);
    // The other engine alone would spin the ship, so it stops too.
    assert_near(&report["bodies"][0]["impulse"], 4.5, 1e-4);
    assert_has(&report["warnings"].to_string(), &["uncontrollable", "turns it to the right"]);
}

#[test]
fn a_bad_thruster_is_refused_with_its_cause() {
    let more = "[[thruster]]\non = 'tug'\nangle = 0\nthrust = 1\n";
    for (extra, cause) in [
        (more.replace("angle = 0\n", ""), "needs an `angle`"),
        (more.replace("tug", "barge"), "barge"),
        (more.replace('1', "-1"), "zero or more"),
        (format!("{more}least = 2\n"), "least"),
        (more.repeat(1023), "1,024"),
    ] {
        let refused = Folder::new().write("t.toml", format!("{TWIN}{extra}")).run("run t.toml");
        assert_eq!(refused.ends(2), "");
        assert_has(&refused.err, &[cause]);
    }
}

/// Its strongest push is slanted, and comes from the jets that also turn it.
#[test]
fn the_lander_hovers_upright_as_soon_as_an_ideal_rocket_would() {
    let lander = &Folder::new().run("run lander --json").json(0)["bodies"][0];
    assert_near(&lander["heading"], 90.0, 0.1);
    assert!(lander["arrived_at"].as_f64().unwrap() < 4.0, "{lander}");
}
