//! The real binary's headless commands.

mod aim;
mod cases;
mod check;
mod commands;
mod diagnose;
mod files;
mod game;
mod loops;
mod orders;
#[cfg(target_os = "linux")]
mod outputs;
mod plots;
mod released;
#[path = "../support/mod.rs"]
mod support;
mod thrusters;
mod trace_files;
mod turning;

/// Row three of `fixtures/shots.csv`: it lands at 4.72332336 m after 1.05000470 s.
const SHOT: &str =
    "[world]\nground = 0\n\n[[projectile]]\nname = \"ball\"\nspeed = 8\nangle = 45\ndrag = 0.08\n";

const SHIP: &str = "[world]\ngravity = [0, 0]\nduration = 3\n[[ship]]\nmass = 2\ndrag = 0.02\n\
                    [[input]]\nat = 0\nkeys = [\"up\"]\n[[input]]\nat = 1\nkeys = [\"left\"]\n";

#[track_caller]
fn assert_near(actual: &serde_json::Value, expected: f64, tolerance: f64) {
    assert!((actual.as_f64().unwrap() - expected).abs() <= tolerance, "{actual} is not {expected}");
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in {text:?}");
    }
}
