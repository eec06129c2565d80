//! The real window under Xvfb, worked with real keys and a real pointer. Run with
//! `cargo test --test window -- --ignored --test-threads 1`.
//!
//! Flights are paused and stepped by key, so that no result depends on the machine's speed.

#[path = "../support/mod.rs"]
mod support;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use support::*;

const SHIP: &str = "[world]\ngravity = [0, 0]\n[[ship]]\nmass = 2\n";
/// Places in the 1280×720 window.
const SAVE_SCENARIO: &str = "1055 15";
const THRUST_SLIDER: [&str; 2] = ["1130 330", "1152 330"];
const THRUST_NUMBER: &str = "1230 330";
const ENGINE_LIST: &str = "1160 70";
const CRATE_TOOL: &str = "205 47";
const RIGHT_OF_THE_SHIP: &str = "700 290";

/// A child that does not outlive its test.
struct Guard(Option<Child>);

impl Drop for Guard {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = (child.kill(), child.wait());
        }
    }
}

struct Window<'a> {
    lab: Guard,
    _server: Guard,
    display: String,
    folder: &'a Folder,
}

#[track_caller]
fn wait_for(what: &str, mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !is_done() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

impl<'a> Window<'a> {
    fn open(folder: &'a Folder, scenario: &str) -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-noreset", "-screen", "0", "1280x720x24"]);
        let mut server =
            Guard(Some(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb")));
        let number =
            BufReader::new(server.0.as_mut().unwrap().stdout.take().unwrap()).lines().next();
        let display = format!(":{}", number.unwrap().unwrap());

        let mut play =
            folder.command(&format!("play {scenario} --csv trace.csv --record flight.toml --json"));
        let lab = play
            .env("DISPLAY", &display)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let window = Self { lab: Guard(Some(lab)), _server: server, display, folder };
        // The trace's scratch file appears with the first tick.
        let is_scratch = |entry: std::io::Result<std::fs::DirEntry>| {
            entry.unwrap().file_name().to_string_lossy().starts_with('.')
        };
        window.xdotool("search --sync --onlyvisible --name Dragline");
        wait_for("the first tick", || std::fs::read_dir(folder.path("")).unwrap().any(is_scratch));
        window.xdotool("mousemove 300 400 sleep 0.5");
        window
    }

    fn xdotool(&self, script: &str) {
        let mut command = Command::new("timeout");
        let output = command
            .args(["60", "xdotool"])
            .args(script.split(' '))
            .env("DISPLAY", &self.display)
            .output();
        assert!(output.unwrap().status.success(), "xdotool {script}");
    }

    fn use_layout(&self, layout: &str) {
        let set = Command::new("setxkbmap").arg(layout).env("DISPLAY", &self.display).status();
        assert!(set.expect("setxkbmap").success());
    }

    /// Presses keys a few frames apart.
    fn press(&self, keys: &str) {
        keys.split(' ').for_each(|key| self.xdotool(&format!("key {key} sleep 0.2")));
    }

    fn click(&self, place: &str) {
        self.xdotool(&format!(
            "mousemove {place} sleep 0.2 mousedown 1 sleep 0.1 mouseup 1 sleep 0.3"
        ));
    }

    fn drag(&self, [from, to]: [&str; 2]) {
        self.xdotool(&format!("mousemove {from} sleep 0.2 mousedown 1 sleep 0.3 mousemove {to} sleep 0.3 mouseup 1 sleep 0.2"));
    }

    /// Waits for the window to close, and checks that `run` replays its recording to the same bits.
    fn closed(mut self) -> (Ran, String) {
        wait_for("the window to close", || {
            self.lab.0.as_mut().unwrap().try_wait().unwrap().is_some()
        });
        let ran: Ran = self.lab.0.take().unwrap().wait_with_output().unwrap().into();
        ran.ends(0);
        let trace = self.folder.read("trace.csv");
        assert!(self.folder.run("run flight.toml --csv -").ends(0) == trace, "the replay differs");
        (ran, trace)
    }

    fn quit(self) -> (Ran, String) {
        self.press("Escape");
        self.closed()
    }
}

fn with_ship() -> Folder {
    let folder = Folder::new();
    folder.write("scout.toml", SHIP);
    folder
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn keys_fly_the_ship_and_toggle_it_with_no_jump() {
    let folder = with_ship();
    let window = Window::open(&folder, "scout.toml");
    window.press("p r");
    window.xdotool("keydown Up sleep 0.2");
    window.press("period period m period i");
    window.xdotool("keydown Left sleep 0.2");
    window.press("period");
    let (_, trace) = window.quit();
    assert_eq!(
        column(&trace, "integrator"),
        ["rapier", "rapier", "averaged-euler", "midpoint", "midpoint"]
    );
    for (tick, speed) in numbers(&trace, "vy").into_iter().enumerate() {
        assert!((speed - tick as f64 * 5.0 / 60.0).abs() < 1e-6, "{speed} at tick {tick}");
    }
    assert_eq!(numbers(&trace, "torque")[2..4], [0.0, 10.0]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_flight_in_real_time_replays_exactly_in_run_and_in_play_and_an_interrupt_keeps_it() {
    let folder = Folder::new();
    let window = Window::open(&folder, "ship");
    window.xdotool("keydown Up keydown Right sleep 0.5 keyup Right key m keydown space sleep 1 key s key e sleep 0.5");
    let lab = window.lab.0.as_ref().unwrap().id().to_string();
    // `timeout` sends its signal twice in a row, like this.
    let twice = "kill -INT $0; sleep 0.002; kill -INT $0";
    assert!(Command::new("sh").args(["-c", twice, &lab]).status().unwrap().success());
    let (ran, trace) = window.closed();
    assert!(ran.json(0)["bodies"][0]["position"][0].as_f64().unwrap() > 0.1);
    assert!(column(&trace, "body").contains(&"scout#1".to_owned()));

    let again = Folder::new();
    let window =
        Window::open(again.write("replay.toml", folder.read("flight.toml")), "replay.toml");
    // The last row of a trace is written before its tick's shots are fired.
    let flown = &trace[..trace.find(&format!("\n{},", ran.json(0)["ticks"])).unwrap()];
    let seconds = numbers(&trace, "time").last().unwrap() * 2.0 + 1.0;
    window.xdotool(&format!("sleep {seconds}"));
    assert!(window.quit().1.starts_with(flown));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn the_cannon_turns_fires_and_follows_a_click() {
    let folder = Folder::new();
    let window = Window::open(&folder, "cannon");
    window.press("p r");
    window.xdotool("keydown Up sleep 0.5 keyup Up sleep 0.3");
    window.press("space ctrl+s");
    window.click("600 200");
    window.press("Control_L period");
    let (ran, trace) = window.quit();
    let launch = |name: &str| {
        let row = column(&trace, "body").iter().position(|body| body == name).unwrap();
        numbers(&trace, "vy")[row].atan2(numbers(&trace, "vx")[row]).to_degrees()
    };
    // The barrel moves while paused, for as long as the key is really down.
    assert!(launch("ball#2") > 51.0);
    let saved = folder.read("cannon-tuned.toml");
    let angle = saved.lines().find_map(|line| line.strip_prefix("angle = ")).unwrap();
    assert!((launch("ball#2") - angle.parse::<f64>().unwrap()).abs() < 1e-9);
    assert!((20.0..40.0).contains(&launch("ball#3")));
    assert_eq!(ran.json(0)["bodies"].as_array().unwrap().len(), 3);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn escape_leaves_the_builder_and_warns_before_it_loses_a_built_scene() {
    let folder = with_ship();
    let window = Window::open(&folder, "scout.toml");
    window.press("b");
    window.click(CRATE_TOOL);
    window.click(RIGHT_OF_THE_SHIP);
    // The three drop the selection, leave the builder and warn.
    window.press("Escape Escape Escape ctrl+s");
    window.quit();
    assert!(folder.read("scout-tuned.toml").contains("[[crate]]"));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_slider_tunes_the_ship_and_panels_never_take_the_arrows() {
    let folder = with_ship();
    let window = Window::open(&folder, "scout.toml");
    window.press("p r");
    window.drag(THRUST_SLIDER);
    window.click(ENGINE_LIST);
    window.press("Escape");
    window.click(THRUST_NUMBER);
    window.press("1 e 3 0 Return");
    window.click(THRUST_NUMBER);
    window.press("Up period Tab Tab 2 Escape Up period");
    window.click(SAVE_SCENARIO);
    let (_, trace) = window.quit();
    let thrust = numbers(&trace, "fy")[0];
    assert!(thrust > 50.0 && numbers(&trace, "fy")[1] == thrust, "{trace}");
    assert_eq!(
        folder.read("scout-tuned.toml"),
        format!(
            "format = 1\n\n[world]\ngravity = [0, 0]\n\n[[ship]]\nname = \"scout\"\nmass = 2\nthrust = {}\n",
            thrust.round()
        )
    );
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_click_sends_the_ship_a_key_takes_it_back_and_a_restart_keeps_the_flight() {
    let folder = with_ship();
    let window = Window::open(&folder, "scout.toml");
    window.press("p r");
    window.click(RIGHT_OF_THE_SHIP);
    window.press("period Left period r");
    window.quit();
    let trace = folder.run("run flight-earlier.toml --csv -").ends(0).to_owned();
    let push = numbers(&trace, "fx");
    assert!(push[0] > 9.9 && push[1] == 0.0, "{push:?}");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn an_edit_reloads_and_a_broken_one_leaves_the_flight_going() {
    let folder = with_ship();
    let window = Window::open(&folder, "scout.toml");
    window.press("p");
    for edit in ["thrust = 33", "thrust = 0,5"] {
        folder.write("scout.toml", format!("{SHIP}{edit}"));
        window.xdotool("sleep 1");
        window.press("Up period");
    }
    let (ran, trace) = window.quit();
    assert_eq!(numbers(&trace, "fy")[..2], [33.0, 33.0]);
    assert!(ran.err.contains("scout.toml:5:"), "{}", ran.err);
}

#[test]
#[ignore = "needs Xvfb, xdotool and setxkbmap"]
fn keys_work_by_their_places_in_french_and_in_russian() {
    let folder = Folder::new();
    let window = Window::open(&folder, "ship");
    // xdotool takes a number as a key's X11 code. These are a US keyboard's 4, 6 and M.
    window.use_layout("fr");
    window.press("13 ctrl+s 15");
    window.use_layout("ru");
    window.press("58");
    let (_, trace) = window.quit();
    assert!(folder.read("boat-tuned.toml").contains("side_drag"));
    assert_eq!(column(&trace, "body")[0], "shell");
    assert_eq!(column(&trace, "integrator").last().unwrap(), "averaged-euler");
}
