//! Nothing is lost: outputs are whole or absent, and names stay text.

use std::io::Read;
use std::process::{Command, Stdio};

use crate::support::*;
use crate::*;

fn files_in(folder: &Folder) -> usize {
    std::fs::read_dir(folder.path("")).unwrap().count()
}

#[test]
fn a_write_that_fails_halfway_is_reported_and_the_old_file_stays() {
    let folder = Folder::new();
    folder.write("shot.toml", SHOT).write("old", "kept").write("shot.baseline.toml", "kept");
    let commands = [
        "run shot.toml --csv old",
        "compare shot.toml --plot old",
        "sweep shot.toml --vary ball.angle=1:80:999 --csv old",
        "check shot.toml --accept",
    ];
    for arguments in commands {
        // A cap on the size of files stands in for a full disk.
        let script = format!("trap '' XFSZ; ulimit -f 1; exec \"$0\" {arguments}");
        let mut shell = Command::new("sh");
        let ran: Ran = shell
            .args(["-c", &script, env!("CARGO_BIN_EXE_dragline")])
            .current_dir(folder.path(""))
            .output()
            .unwrap()
            .into();
        ran.ends(2);
        assert_has(&ran.err, &["cannot write"]);
        assert_eq!(
            (folder.read("old") + &folder.read("shot.baseline.toml"), files_in(&folder)),
            ("keptkept".into(), 3)
        );
    }
    assert_has(&folder.run("run shot.toml --csv /dev/full").err, &["No space left"]);
}

#[test]
fn an_output_may_not_be_its_input_or_unwritable() {
    let folder = Folder::new();
    folder.write("shot.toml", SHOT);
    std::os::unix::fs::symlink("shot.toml", folder.path("link")).unwrap();
    let mut cases = vec![
        ("run shot.toml --csv ./shot.toml", "is the input"),
        ("compare shot.toml --plot link", "is the input"),
        ("sweep shot.toml --vary ball.angle=1:2:2 --csv a --plot ./a", "two outputs"),
        ("run shot.toml --csv nowhere/trace.csv", "cannot write nowhere/trace.csv"),
        ("run shot.toml --csv .", "cannot write ."),
    ];
    if cfg!(feature = "window") {
        cases.push(("play shot.toml --record shot.toml", "is the input"));
        cases.push((
            "play shot.toml --record nowhere/flight.toml",
            "cannot write nowhere/flight.toml",
        ));
    }
    for (arguments, cause) in cases {
        let ran = folder.run(arguments);
        ran.ends(2);
        assert_has(&ran.err, &[cause]);
        assert_eq!((folder.read("shot.toml").as_str(), files_in(&folder)), (SHOT, 2));
    }
}

#[test]
fn names_stay_text() {
    let folder = Folder::new();
    folder.write("odd.toml", SHOT.replace("\"ball\"", r#"'=1+1,"<b>&'"#));
    assert_eq!(column(folder.run("run odd.toml --csv -").ends(0), "body")[0], r#"'=1+1,"<b>&"#);
    assert_has(folder.run("compare odd.toml --plot -").ends(0), &["&lt;b&gt;&amp;"]);
    assert!(
        folder
            .run(r#"sweep odd.toml --vary =1+1,"<b>&.angle=1:2:2 --csv -"#)
            .ends(0)
            .starts_with("\"'=1+1")
    );
    folder.run("check odd.toml --accept").ends(0);
    folder.run("check odd.toml").ends(0);
}

#[test]
fn a_trace_streams_in_flat_memory_and_a_closed_pipe_ends_it_quietly() {
    let folder = Folder::new();
    let mut command = folder.command("run ship --set duration=1e6 --csv -");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut trace, status) =
        (child.stdout.take().unwrap(), format!("/proc/{}/status", child.id()));
    let mut peak_after = |bytes: u64| {
        assert_eq!(
            std::io::copy(&mut (&mut trace).take(bytes), &mut std::io::sink()).unwrap(),
            bytes
        );
        let status = std::fs::read_to_string(&status).unwrap();
        status
            .split("VmHWM:")
            .nth(1)
            .unwrap()
            .split_whitespace()
            .next()
            .unwrap()
            .parse::<u64>()
            .unwrap()
    };
    let (early, late) = (peak_after(4_000_000), peak_after(36_000_000));
    assert!(late < early + 1024, "{early} KiB grew to {late}");
    drop(trace);
    let ran: Ran = child.wait_with_output().unwrap().into();
    assert_eq!((ran.code, ran.err.as_str()), (0, ""));
}

/// Runs a shell script in which `dragline` is the binary.
fn shell(folder: &Folder, script: &str) -> Ran {
    let script = format!("dragline() {{ \"$0\" \"$@\"; }}; {script}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_dragline")]).current_dir(folder.path(""));
    shell.output().unwrap().into()
}

#[test]
fn a_closed_pipe_changes_no_exit_code_and_loses_no_other_output() {
    let folder = Folder::new();
    let cases = [
        ("compare cannon --within 1e-12", 1),
        ("compare cannon --within 1e-12 --json", 1),
        ("aim cannon --target 9000,0", 1),
        ("run stiff --integrator explicit-euler --set pellet.drag=1e4 --csv -", 1),
        ("sweep cannon --vary ball.angle=5:85:20000 --csv - --plot sweep.svg", 0),
        ("run ship --set duration=60 --csv - --plot run.svg", 0),
        ("sweep cannon --vary ball.angle=5:85:1e8 --csv -", 0),
    ];
    for (arguments, code) in cases {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        Ran::from(folder.command(arguments).stdout(writer).output().unwrap()).ends(code);
    }
    assert_has(&folder.read("sweep.svg"), &["</svg>"]);
    assert_has(&folder.read("run.svg"), &["</svg>"]);
}

#[test]
fn a_log_that_the_shell_appends_to_keeps_its_lines() {
    let folder = Folder::new();
    let trace = folder.write("shot.toml", SHOT).run("run shot.toml --csv -").out;
    for redirected in ["/dev/stdout >>", "/dev/stderr 2>>", "/dev/fd/3 3>>", "/proc/self/fd/1 >>"] {
        folder.write("log", "kept\n");
        shell(&folder, &format!("dragline run shot.toml --csv {redirected}log")).ends(0);
        assert_eq!(folder.read("log"), format!("kept\n{trace}"), "{redirected}");
    }
}

#[test]
fn a_dangling_link_is_written_through() {
    let folder = Folder::new();
    shell(&folder, "mkdir a b; ln -s ../b/next a/link; ln -s trace.csv b/next").ends(0);
    folder.run("run cannon --csv a/link").ends(0);
    assert!(folder.path("a/link").is_symlink() && folder.read("b/trace.csv").starts_with("tick,"));
    shell(&folder, "ln -s plot.svg link; dragline run cannon --csv link --plot plot.svg").ends(2);
}

#[test]
fn the_command_that_check_suggests_can_be_pasted() {
    for name in ["my flights/it's $HOME.toml", "-shot.toml"] {
        let folder = Folder::new();
        let mut check = folder.write(name, SHOT).command("check --");
        let ran: Ran = check.arg(name).output().unwrap().into();
        assert_has(shell(&folder, ran.ends(1).split('`').nth(1).unwrap()).ends(0), &["1 accepted"]);
    }
}

#[test]
fn a_hangup_ends_a_run_unless_it_is_under_nohup() {
    for (launcher, code) in [("env --default-signal=HUP", 130), ("nohup", 0)] {
        let mut words = launcher.split(' ');
        let mut command = Command::new(words.next().unwrap());
        command.args(words).arg(env!("CARGO_BIN_EXE_dragline"));
        command.args("run ship --set duration=100 --csv -".split(' '));
        let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn().unwrap();
        // The trace is larger than a pipe, so the run is under way and cannot end by itself.
        child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        shell(&Folder::new(), &format!("kill -HUP {}", child.id())).ends(0);
        let status = match code {
            0 => child.wait_with_output().unwrap().status,
            _ => child.wait().unwrap(),
        };
        assert_eq!(status.code(), Some(code));
    }
}
