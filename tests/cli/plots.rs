//! Plots and tables for a handout.

use crate::assert_has;
use crate::loops::{DRAG, THROW, csv, fly};
use crate::support::{Folder, column, numbers};

const PLOTTERS: [&str; 4] = [
    "run throw.toml",
    "compare throw.toml",
    "diagnose throw.toml trace.csv",
    "sweep throw.toml --vary world.wind.x=0:1:3 --csv out.csv",
];

fn folder(scenario: &str) -> Folder {
    let folder = Folder::new();
    folder
        .write("throw.toml", scenario)
        .write("trace.csv", csv(&fly("midpoint", DRAG, 10.0), None));
    folder
}

#[test]
fn every_plot_has_both_themes_and_refuses_a_name_of_another_format() {
    let folder = folder(THROW);
    for command in PLOTTERS {
        let ground = |theme: &str| {
            let ran = folder.run(&format!("{command} --plot - {theme}"));
            assert!(ran.ends(0).trim_end().ends_with("</svg>"), "{command}");
            ran.out.split("fill=\"").nth(1).unwrap()[..7].to_owned()
        };
        assert_eq!([ground(""), ground("--theme light")], ["#0F141E", "#FFFFFF"]);
        let refused = folder.run(&format!("{command} --plot a.PNG"));
        refused.ends(2);
        assert_has(&refused.err, &["a.svg"]);
        assert!(!folder.path("a.PNG").exists());
    }
}

#[test]
fn a_name_cannot_break_the_xml() {
    let folder = folder(&THROW.replace("ball", "a\\uFFFF\\uFFFE\\u0001<z"));
    for command in &PLOTTERS[..3] {
        let ran = folder.run(&format!("{command} --plot -"));
        assert_has(ran.ends(0), &["&lt;z"]);
        assert!(!ran.out.contains(['\u{ffff}', '\u{fffe}', '\u{1}']), "{command}");
    }
}

#[test]
fn compare_measures_the_chosen_integrators_and_writes_them_as_csv() {
    let folder = folder("[world]\nduration = 2\n[[projectile]]\n");
    let flags = "--integrator rk4,explicit-euler --tick-rates 10,20";
    let ran = folder.run(&format!("compare throw.toml {flags} --csv - --plot a.svg"));
    let names = ["explicit-euler", "explicit-euler", "rk4", "rk4", "reference", "reference"];
    assert_eq!(column(ran.ends(0), "integrator"), names);
    // A drop under explicit Euler is g·dt·t/2 behind.
    for (step, error) in numbers(&ran.out, "step").iter().zip(&numbers(&ran.out, "max_error")[..2])
    {
        assert!((error - 9.81 * step).abs() < 1e-9, "{error} at {step}");
    }
    assert_has(&folder.read("a.svg"), &["step (s)", "rk4"]);
    assert!(!folder.read("a.svg").contains("midpoint"));
    assert_has(&folder.run("compare throw.toml --integrator rk5").err, &["--integrator", "rk4"]);
}

#[test]
fn a_plot_never_replaces_the_trace_that_it_is_of() {
    let ran = folder(THROW).run("diagnose throw.toml trace.csv --plot trace.csv");
    ran.ends(2);
    assert_has(&ran.err, &["is the input"]);
}
