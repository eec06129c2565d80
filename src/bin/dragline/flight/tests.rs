//! No text makes a reader panic or hang, and what is written reads back equal.

use dragline::baseline::Baseline;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::flight::baseline::differences;
use crate::flight::{Flight, Pinned};
use crate::scenario::table::{Setting, Value, quoted};
use crate::scenario::{Scenario, builtin};

const EVERY_KEY: &str = include_str!("../../../../tests/fixtures/format-1/every-key.toml");
const ITS_BASELINE: &str =
    include_str!("../../../../tests/fixtures/format-1/every-key.baseline.toml");

const SPLINTERS: &[&str] = &[
    "",
    "0",
    "-1",
    "1e12",
    "-1e12",
    "1e-12",
    "1e-320",
    "1e999",
    "nan",
    "-inf",
    "0,5",
    "true",
    "\"",
    "'é'",
    "[",
    "]",
    "[]",
    "[0, 0]",
    "[1e12, -1e12]",
    "[1e-300, 0]",
    "{",
    "{ a.b = 1 }",
    "\n",
    "=",
    "\u{feff}",
    "\0",
    "1979-05-27",
    "99999999999999999999",
    "0x7f",
    "\"rapier-corrected\"",
    "\"reference\"",
    "[[ship]]",
    "[world]",
];

fn seeded(cases: u32) -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |more| more.parse().unwrap());
    Config { cases, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..Config::default() }
}

/// Replaces values, drops and doubles lines, and splices in or cuts at any byte.
fn mangled(originals: Vec<&'static str>) -> impl Strategy<Value = Vec<u8>> {
    let edits = prop::collection::vec((0..10u8, any::<Index>(), select(SPLINTERS)), 1..4);
    (select(originals), edits).prop_map(|(original, edits)| {
        let mut lines: Vec<Vec<u8>> = original.lines().map(|line| line.into()).collect();
        for (kind, place, splinter) in edits {
            let at = place.index(lines.len());
            let cut = place.index(7919) % (lines[at].len() + 1);
            match kind {
                0 => lines[at].clear(),
                1 => lines.insert(at, lines[at].clone()),
                2 => _ = lines[at].splice(cut..cut, splinter.bytes()),
                3 => {
                    lines[at].truncate(cut);
                    lines.truncate(at + 1);
                }
                _ => {
                    let key = lines[at]
                        .iter()
                        .position(|&byte| byte == b'=')
                        .map_or(0, |equals| equals + 1);
                    lines[at].splice(key.., splinter.bytes());
                }
            }
        }
        lines.join(&b'\n')
    })
}

fn scenarios() -> Vec<&'static str> {
    let small = builtin::ALL.iter().filter(|(name, _)| *name != "swarm").map(|(_, text)| *text);
    small.chain([EVERY_KEY; 8]).collect()
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_mangled_scenario_is_refused_briefly_or_flies_and_reads_back_equal(bytes in mangled(scenarios())) {
        match Scenario::read("mangled.toml", &bytes) {
            Err(failure) => {
                let message = failure.to_string();
                prop_assert!(message.starts_with("mangled.toml") && message.len() < 700, "{message}");
            }
            Ok(scenario) => {
                prop_assert_eq!(&Scenario::read("written", scenario.to_string().as_bytes())?, &scenario);
                scenario.replay().take(600).for_each(drop);
                let mut flight = Flight::new(&scenario, Pinned::default());
                for _ in 0..40 {
                    flight = flight.and_then(|mut flight| flight.step().map(|()| flight));
                }
                for (_, _, body) in flight.iter().flat_map(Flight::bodies) {
                    prop_assert!(body.state().speed().is_finite() && body.state().position()[0].is_finite());
                }
            }
        }
    }

    #[test]
    fn any_name_and_number_read_back_to_the_same_bits(name in ".*\\S.*\n?", angle in -1e12..1e12, tiny in 0.0..1e-300) {
        let text = format!("description = {0}\n[[projectile]]\nname = {0}", quoted(&name));
        let mut scenario = Scenario::read("named", text.as_bytes())?;
        let settings = [("speed", tiny), ("angle", angle)].map(|(key, number)| Setting::new(&name, key, Value::Number(number)));
        scenario.set(&settings).unwrap();
        let again = Scenario::read("written", scenario.to_string().as_bytes())?;
        let shot = &again.setup.projectiles[0];
        prop_assert_eq!((&shot.name, shot.angle, shot.speed), (&name, angle, tiny));
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_mangled_baseline_is_refused_or_compared_and_reads_back_equal(bytes in mangled(vec![ITS_BASELINE])) {
        match Baseline::read("mangled.toml", &bytes) {
            Err(failure) => prop_assert!(failure.to_string().starts_with("mangled.toml")),
            Ok(baseline) => {
                prop_assert_eq!(&Baseline::read("written", baseline.to_string().as_bytes())?, &baseline);
                differences(&baseline, &Scenario::read("every-key", EVERY_KEY.as_bytes())?)?;
            }
        }
    }
}

#[test]
fn a_refused_change_leaves_the_scenario_as_it_was() {
    let mut scenario = Scenario::read("every-key", EVERY_KEY.as_bytes()).unwrap();
    let before = scenario.clone();
    let settings = [("wind.x", 4.0), ("ground", 500.0)]
        .map(|(key, number)| Setting::new("world", key, Value::Number(number)));
    assert!(scenario.set(&settings).unwrap_err().contains("below the ground"));
    assert_eq!(scenario, before);
}

#[test]
fn a_steered_cannon_equals_the_file_that_it_writes() {
    let keys = dragline::Keys::default().with_up(true).with_right(true);
    let launches =
        ["velocity = [3, 4]", "speed = 5\ntowards = [9, -2]", "speed = 5\naim = 'low'", "mass = 1"];
    for launch in launches {
        let text =
            format!("[world]\nground = 0\n[target]\nposition = [2, 0]\n[[projectile]]\n{launch}");
        let mut scenario = Scenario::read("cannon", text.as_bytes()).unwrap();
        let before = scenario.setup.projectiles[0].speed;
        scenario.steer_cannon(keys, 0.5);
        assert!(scenario.setup.projectiles[0].speed > before);
        assert_eq!(Scenario::read("written", scenario.to_string().as_bytes()).unwrap(), scenario);
    }
}

#[test]
fn the_reference_page_has_every_key() {
    let page = include_str!("../../../../docs/scenario-file.md");
    for (key, _) in
        crate::scenario::schema::Section::ALL.iter().flat_map(|section| section.fields())
    {
        assert!(page.contains(&format!("`{key}`")), "docs/scenario-file.md lacks {key}");
    }
}
