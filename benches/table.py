#!/usr/bin/env python3
"""Runs every benchmark beside its peer, and prints the table in docs/speed.md.

Needs Linux, Xvfb, GNU time, and a Python that can make a virtual environment for `ballistic-solver`.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path
from statistics import median

from environment import ROOT, TARGET, enter_environment

DRAGLINE = TARGET / "release" / "dragline"
AUTOPILOT_FIGURES = TARGET / "autopilots.txt"
PEER = "ballistic-solver==1.3.0"

# Shots that stay in the air, and in view, for as long as the window is measured.
FAN = """[world]
ground = 0
gravity = [0, -2]
[view]
ghosts = "none"
[[projectile]]
speed = 45
angle = 90
spread = 140
drag = 0.006
"""


def criterion_times() -> dict[str, float]:
    """Each benchmark's median, in seconds."""
    shutil.rmtree(TARGET / "criterion", ignore_errors=True)
    command = ["cargo", "bench", "--package", "dragline-benches", "--", "--quiet"]
    environment = {**os.environ, "AUTOPILOT_FIGURES": str(AUTOPILOT_FIGURES.resolve())}
    subprocess.run(command, cwd=ROOT, env=environment, check=True, stdout=sys.stderr)
    times = {}
    for folder in (TARGET / "criterion").glob("*/*/new"):
        name = json.loads((folder / "benchmark.json").read_text())["full_id"]
        times[name] = json.loads((folder / "estimates.json").read_text())["median"]["point_estimate"] / 1e9
    return times


def peer_aim_time(case: str) -> float:
    """Seconds for `ballistic-solver` on a case such as "aim/low,40,5"."""
    import ballistic_solver

    arc, x, y = case.removeprefix("aim/").split(",")
    settings = ballistic_solver.params_preset("precise")

    def solve() -> bool:
        found = ballistic_solver.solve((float(x), 0, float(y)), (0, 0, 0), 50, 0.006, arcMode=arc, params=settings)
        return bool(found["success"])

    assert solve(), f"the peer missed {case}"
    return median(timeit.repeat(solve, number=20, repeat=9)) / 20


def aim_speed_up(times: dict[str, float], prefix: str) -> float:
    cases = [name for name in times if name.startswith(prefix)]
    return median(peer_aim_time(case) for case in cases) / median(times[case] for case in cases)


def sweep_speed_up(scratch: Path) -> float:
    def seconds(threads: int) -> float:
        grid = ["--vary", "ball.speed=10:60:2000", "--vary", "ball.angle=5:85:1000"]
        command = [DRAGLINE, "sweep", "cannon", *grid, "--csv", scratch / "sweep.csv", "--threads", str(threads)]
        started = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        return time.perf_counter() - started

    return median(seconds(1) / seconds(2) for _ in range(7))


def fan(scratch: Path, count: int) -> Path:
    path = scratch / f"fan-{count}.toml"
    path.write_text(f"{FAN}count = {count}\n")
    return path


def bytes_per_body(scratch: Path) -> float:
    """How much higher a run's peak memory is with 100,000 bodies than with one."""

    def peak(count: int) -> int:
        command = [DRAGLINE, "run", fan(scratch, count), "--integrator", "rk4", "--set", "duration=60"]
        report = subprocess.run(["time", "--format=%M", *command], check=True, capture_output=True)
        return int(report.stderr.split()[-1]) * 1024

    return (peak(100_000) - peak(1)) / 100_000


def diagnose_growth(scratch: Path) -> float:
    """The time for a trace of 1,000,000 rows, over that for 100,000. It is a drop under explicit Euler."""
    scenario, trace = scratch / "drop.toml", scratch / "drop.csv"
    scenario.write_text("[[projectile]]\ndrag = 0.04\n")

    def seconds(count: int) -> float:
        height, speed, lines = 0.0, 0.0, ["t,x,y"]
        for tick in range(count):
            lines.append(f"{tick / 100},0,{height:.4f}")
            height, speed = height - speed / 100, speed + (9.81 - 0.04 * speed * speed) / 100
        trace.write_text("\n".join(lines))
        started = time.perf_counter()
        report = subprocess.run([DRAGLINE, "diagnose", scenario, trace], check=True, capture_output=True)
        assert b"explicit-euler at 100 Hz" in report.stdout
        return time.perf_counter() - started

    return median(seconds(1_000_000) / seconds(100_000) for _ in range(3))


def frame_rate_share(scratch: Path) -> float:
    screen = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout
        environment = {**os.environ, "DISPLAY": ":" + server.stdout.readline().strip()}

        def rate(scenario: Path) -> float:
            window = subprocess.Popen([DRAGLINE, "play", scenario, "--json"], env=environment, stdout=subprocess.PIPE)
            time.sleep(6)
            window.send_signal(signal.SIGINT)
            report = json.loads(window.communicate()[0])
            assert report["ticks"] > 300, "the flight fell behind real time"
            return float(report["frames_per_second"])

        empty = scratch / "empty.toml"
        empty.write_text(FAN.split("[[projectile]]")[0])
        try:
            return median(rate(fan(scratch, 10_000)) / rate(empty) for _ in range(3))
        finally:
            server.terminate()


def main() -> None:
    enter_environment(PEER)
    subprocess.run(["cargo", "build", "--release"], cwd=ROOT, check=True)
    times = criterion_times()
    aims = [aim_speed_up(times, prefix) for prefix in ("aim/", "aim/low", "aim/high")]
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        sweep, size, frames = sweep_speed_up(scratch), bytes_per_body(scratch), frame_rate_share(scratch)
        diagnosis = diagnose_growth(scratch)

    def ratio(first: str, second: str) -> float:
        """The median over the rounds, whose names end in a comma and a number."""
        rounds = [name.removeprefix(first) for name in times if name.split(",")[0] == first]
        return median(times[first + ending] / times[second + ending] for ending in rounds)

    def worst(first: str, second: str) -> float:
        """The same for the greatest ratio."""
        rounds = [name.removeprefix(first) for name in times if name.split(",")[0] == first]
        return max(times[first + ending] / times[second + ending] for ending in rounds)

    def excess(first: str, second: str) -> float:
        """The same for the difference, in seconds."""
        rounds = [name.removeprefix(first) for name in times if name.split(",")[0] == first]
        return median(times[first + ending] - times[second + ending] for ending in rounds)

    def total(first: str) -> float:
        return sum(time for name, time in times.items() if name.split(",")[0] == first)

    fleets = {name: float(figure) for name, figure in map(str.split, AUTOPILOT_FIGURES.read_text().splitlines())}
    circles = ("steer-4", "steer-1", "forward-4")
    grown = ("ships", "shots", "walls", "duration", "avoid")
    rows = [
        ("Work", "Beside", "Goal", "Measured"),
        ("---",) * 4,
        ("10,000 bodies on `rapier`", "A bare Rapier world with a drag loop", "at most 1.15 × its time",
         f"{ratio('swarm/rapier-10000', 'swarm/bare-10000'):.2f} ×"),
        ("10,000 bodies on `rk4`", "That bare loop", "15 × faster",
         f"{ratio('swarm/bare-10000', 'swarm/rk4-10000'):.0f} ×"),
        ("10,000 bodies on `rk4` with lift; linear drag; a planet", "That bare loop, with the same force", "8 × faster",
         "; ".join(f"{ratio(f'forces/bare-{name}', f'forces/{name}'):.1f} ×" for name in ("lift", "linear", "planet"))),
        ("The bridge: 1,000 bodies with colliders and drag", "That world with a drag loop", "at most 1.4 × its time",
         f"{ratio('game/drag', 'game/bare'):.2f} ×"),
        ("The bridge: the same, with autopilots", "That world with a drag loop", "at most 2.2 × its time",
         f"{ratio('game/pilots', 'game/bare'):.2f} ×"),
        ("The bridge: 1,000 arrows", "That world with a hand-written fin", "at most 1.5 × its time",
         f"{ratio('arrows/bridge', 'arrows/bare'):.2f} ×"),
        ("The bridge: 2,000 sleepers, with 100 other bodies awake", "That world alone", "at most 2 × its time",
         f"{ratio('game/asleep-100', 'game/bare-asleep-100'):.2f} ×"),
        ("The bridge: 2,000 sleepers, with nothing awake", "That world alone", "none",
         f"{excess('game/asleep-0', 'game/bare-asleep-0') / (60 * 2000) * 1e9:.1f} ns more a sleeper and step"),
        ("Ten times the solid ships; shots; walls; duration; avoiding ships", "The same scene at its first size",
         "at most 13 × the time", "; ".join(f"{ratio(f'growth/{name}-10', f'growth/{name}-1'):.1f} ×" for name in grown)),
        ("The worst step of 60 ramming ships; of 300 routes", "The median step", "at most 5 × the time",
         f"{fleets['ramming']:.1f} ×; {fleets['routes']:.1f} ×"),
        ("64 ships across a circle: `steer` at 4 m/s²; at 1 m/s²; `forward` at 4 m/s²",
         "ORCA at 4 m/s²: 21 to 32 s, and 37 to 46 pairs touch", "no touch; `forward` within 110 s",
         "; ".join(f"{fleets[name]:.0f} s, {fleets[name + '-touched']:.0f} touched" for name in circles)),
        ("A 300-tick forecast through bounces", "Copying and stepping the world", "50 × faster",
         f"{ratio('forecast/copy', 'forecast/small'):.0f} ×"),
        ("That forecast in a level ten times as big", "The first level", "at most 1.5 × the time",
         f"{ratio('forecast/large', 'forecast/small'):.2f} ×"),
        ("The worst call of a search across frames, at its default budget", "A 300-tick forecast in that level",
         "at most 5 × the time", f"{8 * worst('slice/worst', 'slice/eight'):.1f} ×"),
        ("A blocked aim with 100 crates out of reach: in the lab; in the bridge", "The same with none",
         "at most 1.5 × the time",
         "; ".join(f"{ratio(f'blocked/{name}-100', f'blocked/{name}-0'):.2f} ×" for name in ("lab", "bridge"))),
        ("Aim with lift", "Aim with drag alone", "at most 30 × the time", f"{ratio('lift/with', 'lift/without'):.0f} ×"),
        ("Following a moving target: in free flight; in a level", "Aiming afresh", "2 × faster",
         "; ".join(f"{ratio(f'follow/{name}-afresh', f'follow/{name}-following'):.1f} ×" for name in ("free", "level"))),
        ("A bank shot with one bounce, where the scan finds one; where it finds none", "A scan of 3,600 forecasts",
         "20 × faster; 40 × faster",
         "; ".join(f"{total(f'bank/scan-{lot}') / total(f'bank/aim-{lot}'):.0f} ×" for lot in ("found", "rest"))),
        ("60 ships that circle and attack", "60 that follow", "at most 3 × the time",
         f"{ratio('pack/attack', 'pack/follow'):.2f} ×"),
        ("A ship with 12 thrusters", "A `steer` ship", "at most 4 × the time",
         f"{ratio('thrusters/12', 'thrusters/0'):.1f} ×"),
        ("A ship with 120 thrusters", "One with 12", "at most 20 × the time",
         f"{ratio('thrusters/120', 'thrusters/12'):.1f} ×"),
        ("Predicting a 300-tick Rapier path", "Stepping a one-body world", "30 × faster",
         f"{ratio('path/bare', 'path/predicted'):.0f} ×"),
        ("Aiming one arc for `rapier`", "`ballistic-solver`, which solves in 3D", "5 × faster",
         "{:.1f} × (low arcs {:.1f}, high {:.1f})".format(*aims)),
        ("100,000 landings within 1e-6 m", "Dop853 from `ode_solvers`", "2 × faster",
         f"{ratio('landings/dop853', 'landings/rk4'):.1f} ×"),
        ("A sweep of 2,000,000 shots on two threads", "One thread", "1.7 × faster", f"{sweep:.2f} ×"),
        ("100,000 bodies on `rk4`", "10,000", "at most 12 × the time, under 200 bytes a body",
         f"{ratio('swarm/rk4-100000', 'swarm/rk4-10000'):.1f} ×, {size:.0f} bytes"),
        ("Diagnosing a trace of 1,000,000 rows", "100,000", "at most 13 × the time", f"{diagnosis:.1f} ×"),
        ("The window with 10,000 shots", "The same window with none", "a third of its frame rate", f"{frames:.2f}"),
    ]
    for row in rows:
        print("| " + " | ".join(row) + " |")


if __name__ == "__main__":
    main()
