//! What a game takes from the lab: baselines of its own loop, and a scenario's ships and inputs.

use std::process::Command;

use dragline::{Recorder, Scenario, Simulation, State};

use crate::support::*;
use crate::*;

/// A game's own loop, on no engine: two seconds of thrust against drag, with a shot that lives for
/// three ticks.
fn flown(thrust: f32, drag: f32, shot_speed: f64) -> Recorder {
    let (mut recorder, mut x, mut speed) = (Recorder::new(50.0), 0f32, 0f32);
    for tick in 1..=2000 {
        speed += (if tick <= 100 { thrust } else { 0.0 } - drag * speed * speed) / 50.0;
        x += speed / 50.0;
        recorder.record(
            tick,
            "ship",
            State::at([x.into(), 0.0]).with_velocity([speed.into(), 0.0]),
        );
        if (1020..1023).contains(&tick) {
            recorder.record(tick, "shot", State::at([shot_speed * (tick - 1020) as f64, 0.0]));
        }
    }
    recorder
}

/// A dash of ten ticks in a long rest, which ends on the same point however fast it is.
fn dash(speed: f64) -> Recorder {
    let mut recorder = Recorder::new(50.0);
    for tick in 0..2400 {
        let x = (speed * (tick as f64 - 1030.0) / 50.0).clamp(0.0, 2.0);
        let speed = if x > 0.0 && x < 2.0 { speed } else { 0.0 };
        recorder.record(tick, "ship", State::at([x, 0.0]).with_velocity([speed, 0.0]));
    }
    recorder
}

/// The game's tests, which [`game_test`] runs in a process with its own environment and folder.
#[test]
#[ignore = "run by the other tests"]
fn in_a_game() {
    let Ok(flights) = std::env::var("GAME_FLIGHTS") else { return };
    std::thread::scope(|scope| {
        for (path, flight) in flights.split(' ').filter_map(|pair| pair.split_once('=')) {
            let fly = move |thrust| flown(thrust, 0.1, 1.0);
            scope.spawn(move || {
                flight.parse().map_or_else(|_| dash(10.0), fly).assert_matches(path)
            });
        }
    });
}

/// `flights` are `PATH=THRUST` or `PATH=dash`, and run in parallel.
fn game_test(folder: &Folder, flights: &str, accept: &str) -> Ran {
    let mut test = Command::new(std::env::current_exe().unwrap());
    test.args(["--ignored", "--exact", "--nocapture", "game::in_a_game"]);
    test.env("GAME_FLIGHTS", flights).env("DRAGLINE_ACCEPT", accept).current_dir(folder.path(""));
    test.output().unwrap().into()
}

#[track_caller]
fn fails(ran: Ran, parts: &[&str]) {
    ran.ends(101);
    assert_has(&ran.err, parts);
}

#[test]
fn a_missing_baseline_fails_and_only_the_variable_writes_it() {
    let (folder, flight) = (Folder::new(), "new/a.baseline.toml=20");
    for accept in ["", "0"] {
        fails(game_test(&folder, flight, accept), &["no baseline", "DRAGLINE_ACCEPT=1"]);
        assert!(!folder.path("new").exists());
    }
    assert_has(&game_test(&folder, flight, "1").err, &["wrote new/a.baseline.toml"]);
    game_test(&folder, flight, "").ends(0);
    let stored = folder.read("new/a.baseline.toml");
    fails(
        game_test(&folder, "new/a.baseline.toml=20.2", ""),
        &["FAILED", "of ship is off by", "first seen at", "if the change is meant"],
    );
    assert_eq!(folder.read("new/a.baseline.toml"), stored);
    assert_eq!(folder.write("shot.toml", SHOT).run("check . --accept").err, "");
}

#[test]
fn one_percent_is_caught_even_in_a_short_life_or_a_short_manoeuvre() {
    let folder = Folder::new();
    game_test(&folder, "a.baseline.toml=20 dash.baseline.toml=dash", "1").ends(0);
    let difference = |flight: Recorder| flight.difference(folder.path("a.baseline.toml")).unwrap();
    assert_eq!(difference(flown(20.0, 0.1, 1.0)), None);
    assert_eq!(difference(flown(20f32.next_up(), 0.1, 1.0)), None);
    assert_has(&difference(flown(20.2, 0.1, 1.0)).unwrap(), &["of ship is off"]);
    assert_has(&difference(flown(20.0, 0.101, 1.0)).unwrap(), &["of ship is off"]);
    assert_has(&difference(flown(20.0, 0.1, 1.01)).unwrap(), &["of shot is off by 0.0200 m"]);
    assert!(dash(10.1).difference(folder.path("dash.baseline.toml")).unwrap().is_some());

    for (tick, name, what) in [(777, "stray", "stray is not in"), (2001, "ship", "lasts 2001")] {
        let mut flight = flown(20.0, 0.1, 1.0);
        flight.record(tick, name, State::default());
        assert_has(&difference(flight).unwrap(), &[what]);
    }
}

#[test]
fn parallel_tests_do_not_clash() {
    let folder = Folder::new();
    let flights: Vec<_> =
        (0..16).map(|n| format!("all/{}.baseline.toml={}", n / 2, 9 + n / 2)).collect();
    game_test(&folder, &flights.join(" "), "1").ends(0);
    game_test(&folder, &flights.join(" "), "").ends(0);
    assert_eq!(std::fs::read_dir(folder.path("all")).unwrap().count(), 8);
    fails(game_test(&folder, "a.baseline.toml=20 a.baseline.toml=30", "1"), &["another test"]);
}

#[test]
fn a_game_and_a_scenario_never_overwrite_each_others_files() {
    let folder = Folder::new();
    folder.write("shot.toml", SHOT).run("check . --accept").ends(0);
    fails(game_test(&folder, "shot.baseline.toml=20", "1"), &["is a scenario's baseline"]);
    fails(game_test(&folder, "shot.toml=20", "1"), &["must end in .baseline.toml"]);
    folder.run("check .").ends(0);
    game_test(&folder, "ship.baseline.toml=20", "1").ends(0);
    assert_has(
        &folder.write("ship.toml", SHIP).run("check . --accept").err,
        &["a game's baseline"],
    );
    game_test(&folder, "ship.baseline.toml=20", "").ends(0);
}

#[test]
fn a_recording_that_could_check_nothing_is_refused() {
    let refusal = |flight: Recorder| flight.difference("a.baseline.toml").unwrap_err().to_string();
    assert_has(&refusal(Recorder::new(60.0)), &["nothing was recorded"]);
    assert_has(&refusal(Recorder::new(0.0)), &["tick_rate"]);
    assert_has(&refusal(flown(f32::NAN, 0.1, 1.0)), &["in tick 1, ship", "not finite"]);
    let mut twice = dash(10.0);
    twice.record(5, "ship", State::default());
    assert_has(&refusal(twice), &["recorded twice"]);
}

#[test]
fn a_replay_flies_a_games_ship_to_the_bits_of_the_labs() -> dragline::Result<()> {
    let folder = Folder::new();
    let more = "[[engine]]\nname = 'big'\nthrust = 31\n[[input]]\nat = 1.3\nengine = 'big'\n\
                [[input]]\nat = 1.51\nset = { world.tick_rate = 47, scout.mass = 3, world.wind.x = 2 }\n\
                [[input]]\nat = 2.1\ngoto = [3, 4]\n";
    let lab =
        folder.write("ship.toml", format!("{SHIP}{more}")).run("run ship.toml --json").json(0);
    let scenario = Scenario::open(folder.path("ship.toml"))?;
    let mut game = Simulation::new(scenario.world());
    let (body, start) = (scenario.body("scout")?, scenario.start("scout")?);
    let scout = game.add_ship(body, start, scenario.ship("scout")?)?;
    for cue in scenario.replay() {
        assert_eq!((cue.tick(), cue.time()), (game.tick(), game.time()));
        game.set_world(cue.scenario().world());
        game.set_body(scout, cue.scenario().body("scout")?)?;
        game.set_ship(scout, cue.scenario().ship("scout")?)?;
        game.set_intent(scout, cue.intent("scout")?)?;
        game.step()?;
    }
    assert_eq!(lab["ticks"], game.tick());
    assert_eq!(
        lab["bodies"][0]["position"],
        serde_json::json!(game.body(scout)?.state().position())
    );
    Ok(())
}

#[test]
fn a_replay_moves_the_barrel_and_sees_a_tap_of_the_trigger() -> dragline::Result<()> {
    let inputs = "[[input]]\nat = 0\nkeys = ['up']\n[[input]]\nat = 1\nkeys = ['fire']\n\
                  [[input]]\nat = 1\nkeys = []";
    let scenario = Scenario::read("shot", format!("{SHOT}{inputs}").as_bytes())?;
    let shots: Vec<_> = scenario.replay().filter(|cue| cue.is_firing("ball").unwrap()).collect();
    let [x, y] = shots[0].scenario().start("ball")?.velocity();
    // 45°, and a second at 30° a second.
    assert_near(&y.atan2(x).to_degrees().into(), 75.0, 1e-9);
    assert_eq!((shots.len(), shots[0].tick()), (1, 60));
    Ok(())
}

#[test]
fn what_tune_prints_loads_and_faults_read_as_the_commands_do() -> dragline::Result<()> {
    let folder = Folder::new();
    let tune =
        "tune --mass 50 --inertia 20 --max-speed 12 --time-to-speed 1.5 --half-turn-time 0.8";
    let tuned = Scenario::read("tuned", folder.run(tune).ends(0).as_bytes())?;
    let report = folder.run(&format!("{tune} --json")).json(0);
    assert_eq!(report["ship"]["thrust"], tuned.ship("scout")?.thrust());
    assert_eq!(tuned.body("scout")?.inertia(), 20.0);
    // The default weapon sits on the nose, and fires at 20 m/s.
    let (_, shot) = tuned.shot("scout", State::default().with_velocity([1.0, 0.0]))?;
    assert_eq!((shot.position(), shot.velocity()), ([0.5, 0.0], [21.0, 0.0]));
    assert_has(&tuned.ship("scot").unwrap_err().to_string(), &["did you mean `scout`?"]);
    assert_eq!(tuned.clone().with("tick_rate", "50")?.replay().count(), 500);
    assert_has(&tuned.with("scout.mass", "0").unwrap_err().to_string(), &["greater than zero"]);

    folder.write("bad.toml", format!("{SHOT}masss = 2"));
    for path in ["bad.toml", "missing.toml"].map(|name| folder.path(name)) {
        let ran: Ran = folder.command("run").arg(&path).output().unwrap().into();
        assert_eq!(ran.err, format!("error: {}\n", Scenario::open(&path).unwrap_err()));
    }
    Ok(())
}
