//! The built-in scenes and their baselines, as commit dcac711 released them.

use crate::assert_near;
use crate::check::check_in_checkout;
use crate::support::Folder;

const SCENES: &str = "tests/fixtures/release-2/scenes";
/// An autopilot may improve, so these ships need not keep to their baselines. All else must.
const PILOTED: [(&str, &[&str]); 2] = [
    ("race.toml", &["planned", "braking-radius", "damped", "staged"]),
    ("squadron.toml", &["wingman", "patrol", "missile"]),
];

#[test]
fn every_scene_opens_and_only_autopilots_may_leave_their_baselines() {
    let report: serde_json::Value = serde_json::from_str(&check_in_checkout(SCENES).out).unwrap();
    let results = report["results"].as_array().unwrap();
    assert_eq!(results.len(), 13);
    for result in results.iter().filter(|result| result["status"] != "passed") {
        let scenario = result["scenario"].as_str().unwrap();
        let piloted = PILOTED.iter().find(|(name, _)| scenario.ends_with(name));
        let differences = result["differences"].as_array().unwrap();
        let is_piloted = |difference: &serde_json::Value| {
            piloted.is_some_and(|(_, ships)| ships.iter().any(|ship| difference["body"] == *ship))
        };
        assert!(!differences.is_empty() && differences.iter().all(is_piloted), "{result}");
    }
}

fn bodies_after(scene: &str) -> serde_json::Value {
    let text = std::fs::read(format!("{}/{SCENES}/{scene}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    Folder::new().write("scene.toml", text).run("run scene.toml --json").json(0)["bodies"].clone()
}

#[test]
fn the_ships_still_carry_out_their_orders() {
    // The scene says that the planned ship stops on its mark, and the rest crawl or fall short.
    let race = bodies_after("race.toml");
    assert!(race[0]["arrived_at"].is_number());
    for (ship, y, tolerance) in [(0, 6.0, 0.01), (1, 2.0, 5.0), (2, -2.0, 5.0), (3, -6.0, 5.0)] {
        assert_near(&race[ship]["position"][0], 30.0, tolerance);
        assert_near(&race[ship]["position"][1], y, 0.01);
    }

    let squadron = bodies_after("squadron.toml");
    let (lead, wingman, patrol, missile) = (&squadron[0], &squadron[1], &squadron[2], &squadron[3]);
    let at = |ship: &serde_json::Value| [0, 1].map(|axis| ship["position"][axis].as_f64().unwrap());
    let apart = (at(lead)[0] - at(wingman)[0]).hypot(at(lead)[1] - at(wingman)[1]);
    assert!((apart - 18f64.sqrt()).abs() < 0.05, "{apart}");
    // The patrol starts along y = -12, so only the route's second leg takes it north.
    assert!(at(patrol)[1] > 0.0 && missile["arrived_at"].is_number(), "{squadron}");
}
