//! Traces as people save them.

use crate::diagnose::{assert_match, diagnose, report};
use crate::loops::{DRAG, Row, csv, fly};
use crate::{assert_has, assert_near};

fn rows() -> Vec<Row> {
    fly("explicit-euler", DRAG, 25.0)
}

fn table(head: &str, line: impl Fn(Row) -> String) -> String {
    rows().into_iter().fold(head.to_owned(), |text, row| text + &line(row))
}

#[test]
fn every_way_of_saving_gives_the_same_verdict() {
    let plain = csv(&rows(), Some([2, 5]));
    let commas = plain.replace(',', ";").replace('.', ",");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", plain.replace(',', "\t")).encode_utf16().flat_map(bytes).collect()
    };
    let texts = [
        format!("\u{feff}{}", plain.replace('\n', "\r\n")),
        plain.replace('\n', "\r"),
        plain.replace('\n', "\n\n,,\n"),
        plain.replace(',', " , ").replace('-', "−"),
        format!("sep=;\n{commas}"),
        commas.replace(';', "\t"),
        format!("Time, x and y of a ball\n{plain}Landed after 2.6 s\n"),
        table("\tmass A\t\nt\tx\ty\n", |[t, x, y]| format!("{t:.6E}\t{x:.6E}\t{y:.6E}\t\n")),
        table("# t x y\n", |[t, x, y]| format!("{t:8.2} {x:12.5} {y:12.5}\n")),
        table("Y (m),vx (m/s),Time (s),note,X (m)\n", |[t, x, y]| {
            format!("{y},1,{t},\"a, b\",{x}\n")
        }),
        table(
            "\"Video: Time (s)\",\"Video: X (m)\",\"Video: Y (m)\",\"Video: X Velocity (m/s)\"\n",
            |[t, x, y]| format!("{t},{x},{y},\n"),
        ),
        table("time_ms,pos_x [cm],y/mm\n", |[t, x, y]| {
            format!("{:.0},{:.3},{:.2}\n", t * 1e3, x * 1e2, y * 1e3)
        }),
        table("t,x,y\ns,cm,cm\n", |[t, x, y]| format!("{t:.2},{:.3},{:.3}\n", x * 1e2, y * 1e2)),
    ];
    let latin = [b"Wurf, 50\xb0\n", commas.as_bytes()].concat();
    let files = texts.map(String::into_bytes).into_iter().chain([
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        latin,
    ]);
    let error = report(&plain, "")["max_error"].as_f64().unwrap();
    for file in files {
        let report = report(file, "");
        assert_match(&report, "explicit-euler", 25.0);
        assert_eq!(report["rows"], rows().len());
        assert_near(&report["max_error"], error, 2e-5);
    }
}

#[test]
fn what_is_ambiguous_names_the_flags_that_settle_it() {
    let moved = |change: fn(Row) -> Row| {
        csv(&rows().into_iter().map(change).collect::<Vec<_>>(), Some([3, 5]))
    };
    for (trace, code, flags) in [
        (moved(|row| row).replace("t,x,y\n", ""), 2, &["--columns 1,2,3"][..]),
        (moved(|row| row).replace("t,x,y", "a,b,c"), 2, &["--columns 1,2,3"]),
        (table("t,x,y,x,y\n", |[t, x, y]| format!("{t},{x},{y},0,0\n")), 2, &["--columns 1,2,3"]),
        (
            moved(|[t, x, y]| [t, x * 50.0, y * 50.0]).replace("x,y", "x (px),y (px)"),
            2,
            &["--unit 50"],
        ),
        (moved(|[t, x, y]| [t, x, -y]), 0, &["--y-down"]),
        (moved(|[t, x, y]| [t, x * 100.0, y * 100.0]), 0, &["--unit cm"]),
        (moved(|[t, x, y]| [t * 1000.0, x, y]), 0, &["--time-unit ms"]),
        (moved(|[t, x, y]| [(t * 25.0).round(), x, y]), 0, &["--time-unit 25"]),
        (moved(|[t, x, y]| [t + 1.234, x, y]), 0, &["--launch-time 1.234"]),
        (
            moved(|[t, x, y]| [t - 0.04, x, y]).replace("-0.040,0.00000,0.00000\n", ""),
            0,
            &["--launch-time -0.04"],
        ),
        (
            moved(|[t, x, y]| [t, 40.0 + x * 100.0, 900.0 - y * 100.0]),
            0,
            &["--y-down", "--unit cm", "--origin 40,900"],
        ),
    ] {
        let ran = diagnose(&trace, "");
        ran.ends(code);
        assert_has(&ran.err, flags);
        assert_eq!(ran.err.lines().count(), flags.len(), "{}", ran.err);
        assert_match(&report(&trace, &flags.join(" ")), "explicit-euler", 25.0);
    }
}

#[test]
fn a_damaged_trace_is_refused_with_its_line() {
    for (trace, message) in [
        ("", "no rows of numbers"),
        ("t,x,y\n", "at least 2 rows"),
        ("x,y\n0,0\n1,1\n", "no column for time"),
        ("t,x,y\n0,0,0\n\n1,oops,2\n", "trace.csv:4: x is `oops`"),
        ("t,x,y\n0,0,0\n#VALUE!,1,2\n2,2,2\n", "trace.csv:3: time is `#VALUE!`"),
        ("t,x,y\n0,0,0\n1,inf,2\n", "trace.csv:3: x is `inf`"),
        ("t,x,y\n0,0,0\n0,1,2,5,3,5\n", "trace.csv:3: this row has more cells"),
        ("t;x;y\n0;0;0\n0.5;1,234;2\n", "other decimal mark"),
        ("t,x,y\n0,0,0\n1,1,1\nsecond run\n0,0,0\n", "trace.csv:4: time is `second run`"),
        ("t,x,y\n0,0,0\n1,1,1\n1,2,2\n", "two positions at 1 s"),
        ("t,x,y\n1700000000,0,0\n1700000001,1,1\n", "--launch-time"),
        ("t,body,x,y\n0,a,0,0\n0,b,0,0\n", "--body, from a, b"),
        ("PK\u{3}\u{4}\0\0", "workbook"),
    ] {
        let ran = diagnose(trace, "");
        ran.ends(2);
        assert_has(&ran.err, &[message]);
    }
    let good = csv(&rows(), None);
    assert_has(&diagnose(&good, "--body bat").err, &["no body \"bat\""]);
    assert_has(&diagnose(&good, "--columns 1,2,2").err, &["three different"]);
    assert_has(&diagnose(vec![b'1'; (64 << 20) + 1], "").err, &["limit of 64 MiB"]);
}

#[test]
fn of_several_kept_shots_the_last_is_taken_and_named() {
    let good = csv(&rows(), None);
    let last: String = good.lines().skip(1).map(|row| format!("shot 2,{row}\n")).collect();
    let both = diagnose(format!("body,t,x,y\nshot 1,0,0,0\nshot 1,1,5,5\n{last}"), "");
    assert_has(&both.err, &["the last shot, \"shot 2\""]);
    assert_eq!(both.out, diagnose(&good, "").out);
}

#[test]
fn rows_with_gaps_are_left_out_and_counted() {
    let trace = table("t,x,y\n", |[t, x, y]| {
        if (1.01..1.1).contains(&t) { format!("{t},,\n") } else { format!("{t},{x},{y}\n") }
    });
    let report = report(trace, "");
    assert_match(&report, "explicit-euler", 25.0);
    assert_eq!(report["rows"], rows().len() - 2);
    assert_has(report["warnings"][0]["message"].as_str().unwrap(), &["2, the first on line 28"]);
}

#[test]
fn a_trace_of_one_axis_is_judged_and_fitted_on_that_axis() {
    let heights = table("t,height\n", |[t, _, y]| format!("{t:.2},{y:.5}\n"));
    let ranges = table("x (cm),t\n", |[t, x, _]| format!("{:.3},{t:.2}\n", x * 100.0));
    for (trace, flags) in [(&heights, ""), (&ranges, ""), (&heights, "--columns 1,-,2")] {
        let report = report(trace, flags);
        assert_match(&report, "explicit-euler", 25.0);
        assert_eq!(report["warnings"][0]["code"] == "one-axis", flags.is_empty());
    }
    let fitted = report(&heights, "--set ball.speed=17 --fit ball.speed");
    assert_near(&fitted["fitted"]["ball.speed"]["value"], 20.0, 1e-3);
}

#[test]
fn wrong_drag_gets_no_hint_of_another_reading() {
    for (drag, skipped) in [(0.0, 1), (0.005, 10), (0.06, 1), (0.06, 10), (0.2, 0), (0.2, 5)] {
        let ran =
            diagnose(csv(&rows()[skipped..], Some([2, 5])), &format!("--set ball.drag={drag}"));
        ran.ends(0);
        assert_eq!(ran.err, "", "drag {drag}, from row {skipped}");
    }
}

#[test]
fn a_fit_to_times_that_are_not_seconds_from_the_launch_is_refused_at_once() {
    let retimed =
        |time: fn(f64) -> f64| table("t,x,y\n", |[t, x, y]| format!("{:.2},{x},{y}\n", time(t)));
    for (trace, start, flag) in [
        (retimed(|t| t * 1000.0), "", "--time-unit ms"),
        (retimed(|t| t + 43_200.0), "", "--launch-time 43200"),
        (retimed(|t| t * 1000.0), "--set ball.angle=5", "--time-unit"),
    ] {
        let ran = diagnose(trace, &format!("--fit ball.angle {start}"));
        ran.ends(2);
        assert_has(&ran.err, &[flag, "--fit needs times in seconds"]);
    }
    let sparse = "t,x,y\n0,0,0\n50,1,1\n100,2,1\n";
    assert_has(&diagnose(sparse, "").err, &["long-flight"]);
    assert_eq!(diagnose(sparse, "--time-unit s").err, "");
}
