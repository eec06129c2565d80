//! Files as people save them, and messages for the ones that are wrong.

use crate::support::*;
use crate::*;

#[test]
fn other_ways_of_saving_a_file_give_the_same_result() {
    let folder = Folder::new();
    let clean = SHOT
        .replace("ground = 0", "ground = 0\nintegrator = \"semi-implicit-euler\"")
        .replace("ball", "bål 球");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).encode_utf16().flat_map(bytes).collect()
    };
    let forms: [Vec<u8>; 7] = [
        format!("\u{feff}{clean}").into(),
        clean.replace('\n', "\r\n").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        clean.replace("= 8", "= 8.0").replace("= 45", "= 4.5e1").into(),
        clean.replace("semi-implicit-euler", "Semi_Implicit_EULER").into(),
        format!("format = 1.0\n{clean}count = 1.0").into(),
    ];
    let expected = folder.write("clean.toml", &clean).run("run clean.toml --json").json(0);
    assert_eq!(expected["bodies"][0]["name"], "bål 球");
    for form in forms {
        assert_eq!(
            folder.write("dossier-é/飛行.toml", form).run("run dossier-é/飛行.toml --json").json(0),
            expected
        );
    }
}

#[test]
fn a_wrong_file_gets_one_line_with_its_place_its_key_and_the_fix() {
    let deep = format!("x = {}", "[".repeat(5000));
    let cases: &[(&str, &[&str])] = &[
        ("masss = 2", &[":9:", "`masss`", "did you mean `mass`?"]),
        ("tick_rate = 30", &[":9:", "belongs in [world]"]),
        ("mass = 'heavy'", &[":9:", "`mass` must be a number"]),
        ("mass = '2'", &["write `2`, with no quotes"]),
        ("mass = 0", &[":9:", "`mass` must be greater than zero"]),
        ("mass = -1", &["`mass` must be greater than zero, not -1"]),
        ("mass = nan", &[":9:", "`mass` must be a finite number"]),
        ("mass = 0,02", &[":9:", "mass", "write `0.02`"]),
        ("mass = ,35", &["write `0.35`"]),
        ("mass = -,35", &["write `-0.35`"]),
        ("mass = 01,5", &["write `1.5`"]),
        ("mass = '.35'", &["write `0.35`, with no quotes"]),
        ("position = 1,2", &["write `[1, 2]`"]),
        ("mass = .5", &[":9:", "write `0.5`"]),
        ("mass = 5.", &["write `5`"]),
        ("mass = 1 kg", &[":9:", "the number alone"]),
        ("spread = 45°", &["the number alone"]),
        ("position = (1, .5)", &["write `[1, 0.5]`"]),
        ("position = 1, 2", &["write `[1, 2]`"]),
        ("[[projectile]]\nspeed = 1\naim = 'low'", &[":11:", "needs a [target]"]),
        ("position = [0, 1,5]", &["`position` must be two numbers", "not a comma"]),
        ("position = [0, -1]", &[":9:", "below the ground"]),
        ("drag_law = 'linear'", &[":9:", "quadratic, per-axis"]),
        ("drag_coefficient = 0.4", &[":9:", "`drag` and `drag_coefficient` clash"]),
        ("velocity = [1, 1]", &["and `velocity` clash"]),
        ("speed = 9", &[":9:", "speed", "duplicate key"]),
        ("count = 2.5", &["`count` must be a whole number"]),
        ("[[ship]]\nname = 'ball'", &[":10:", "duplicate name \"ball\""]),
        ("[ship]", &[":9:", "[[ship]]"]),
        ("[[shipp]]", &["did you mean `ship`?"]),
        ("[[wall]]\nfrom = [1, 1]", &[":10:", "`to`"]),
        ("[[input]]\nkeys = ['fire']", &[":9:", "needs `at`"]),
        ("[[input]]\nat = 1\nkeys = ['jump']", &[":11:", "up, down, left, right, fire"]),
        ("[[input]]\nat = 1\ngoto = [1, 1]", &[":11:", "no [[ship]]"]),
        (
            "[[input]]\nat = 1\nset = { ball.mass = 0 }",
            &[":11:", "`mass` must be greater than zero"],
        ),
        (
            "[[ship]]\n[[input]]\nat = 1\nset = { scout.heading = 0 }",
            &[":12:", "describes the start"],
        ),
        (
            "[[ship]]\n[[input]]\nat = 1\nface = 0\nship = 'scot'",
            &[":13:", "did you mean `scout`?"],
        ),
        ("count = 1000001", &["limit", "1,000,000"]),
        ("count = 600000\n[[projectile]]\ncount = 600000", &["limit", "1,000,000"]),
        (&deep, &[":9:", "limit of 80"]),
    ];
    let folder = Folder::new();
    for (added, parts) in cases {
        let ran = folder.write("bad.toml", format!("{SHOT}{added}")).run("run bad.toml");
        assert_eq!((ran.ends(2), ran.err.lines().count()), ("", 1), "{}", ran.err);
        assert_has(&ran.err, &["bad.toml:"]);
        assert_has(&ran.err, parts);
    }
}

#[test]
fn files_that_cannot_be_scenarios_are_refused_by_cause() {
    let folder = Folder::new();
    let cases: [(Vec<u8>, &str); 6] = [
        ("format = 2\nnovelty = 1".into(), "format 2 is newer"),
        (b"# caf\xe9".into(), "bad.toml:1: this is not UTF-8"),
        // UTF-16 that is cut short, and UTF-16 with half a surrogate pair.
        (b"\xff\xfe\n\0#".into(), "bad.toml:2: this is not UTF-8 or UTF-16"),
        (b"\xfe\xff\0#\xd8\0\0\n".into(), "bad.toml:1: this is not UTF-8 or UTF-16"),
        (SHOT.encode_utf16().flat_map(u16::to_le_bytes).collect(), "UTF-16"),
        (vec![b' '; (16 << 20) + 1], "limit of 16 MiB"),
    ];
    for (bytes, cause) in cases {
        let ran = folder.write("bad.toml", bytes).run("run bad.toml");
        ran.ends(2);
        assert_has(&ran.err, &[cause]);
    }
}

#[test]
fn wrong_flags_are_refused_by_cause() {
    let cases = [
        ("run missing.toml", "cannot read missing.toml"),
        ("run canon", "did you mean `cannon`?"),
        ("run cannon --integrator leapfrog", "rk4"),
        ("run cannon --tick-rate 100001", "limit of 100,000"),
        ("run cannon --tick-rate -5", "greater than zero"),
        ("run cannon --set duration=2e6", "limit of 100,000,000"),
        ("run cannon --set bal.drag=1", "did you mean `ball`?"),
        ("run cannon --set ball.drag=0,08", "0.08"),
        ("run cannon --set ball.drag", "NAME.KEY=VALUE"),
        ("run cannon --set drag=1", "`ball.drag`"),
        ("run cannon --set ball.aim=low", "needs a [target]"),
        ("aim cannon --target 1,1 --set ball.speed=0", "ball has no speed"),
        ("sweep cannon --csv - --vary substeps=1:4:3", "whole number, not 2.5"),
        ("run cannon --csv - --json", "only one output"),
        ("compare cannon --tick-rates 60,nan", "--tick-rates"),
        ("compare cannon --within -1", "--within"),
        ("aim ship --target 1,1", "no [[projectile]]"),
        ("aim cannon --target 1,inf", "two numbers"),
        ("sweep cannon --csv a --vary ball.angle=1:2", "FROM:TO:COUNT"),
        ("sweep cannon --csv a --vary ball.mass=1:0:5", "at ball.mass = 0"),
        (
            "sweep cannon --csv a --vary ball.angle=0:1:1e5 --vary ball.speed=1:2:1e4",
            "limit of 100,000,000",
        ),
        (
            "tune --mass -1 --inertia 1 --max-speed 1 --time-to-speed 1 --half-turn-time 1",
            "mass must be",
        ),
    ];
    for (arguments, cause) in cases {
        let ran = Folder::new().run(arguments);
        assert_eq!(ran.ends(2), "");
        assert_has(&ran.err, &[cause]);
    }
}
