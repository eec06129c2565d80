#!/usr/bin/env python3
"""Scores examples/lunar_lander.rs on Gymnasium's LunarLander-v3, beside Gymnasium's own heuristic.

Needs a Python that can make a virtual environment, into which it installs Gymnasium.
"""

import argparse
import subprocess
from collections.abc import Callable, Sequence
from statistics import mean

from environment import ROOT, TARGET, enter_environment

Policy = Callable[[Sequence[float]], Sequence[float]]


def fly(seed: int, has_wind: bool, policy: Policy | None) -> tuple[float, bool]:
    """One episode's score, and whether it ended in a crash. With no policy, the heuristic flies."""
    import gymnasium
    from gymnasium.envs.box2d.lunar_lander import heuristic

    world = gymnasium.make("LunarLander-v3", continuous=True, enable_wind=has_wind)
    observation, _ = world.reset(seed=seed)
    score = 0.0
    while True:
        action = policy(observation) if policy else heuristic(world, observation)
        observation, reward, is_over, is_late, _ = world.step(action)
        score += float(reward)
        if is_over or is_late:
            return score, bool(reward == -100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("first_seed", type=int, nargs="?", default=0)
    parser.add_argument("--episodes", type=int, default=500, help="for each pilot and weather")
    arguments = parser.parse_args()
    if arguments.first_seed < 0 or arguments.episodes < 1:
        parser.error("the first seed cannot be negative, and there must be an episode")
    enter_environment("gymnasium[box2d]==1.4.0")
    subprocess.run(["cargo", "build", "--example", "lunar_lander"], cwd=ROOT, check=True)
    seeds = range(arguments.first_seed, arguments.first_seed + arguments.episodes)

    command = TARGET / "debug" / "examples" / "lunar_lander"
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as pilot:

        def ask(observation: Sequence[float]) -> list[float]:
            assert pilot.stdout
            print(*observation, file=pilot.stdin, flush=True)
            return [float(part) for part in pilot.stdout.readline().split()]

        def summary(has_wind: bool, policy: Policy | None) -> str:
            episodes = []
            for seed in seeds:
                print(file=pilot.stdin)
                episodes.append(fly(seed, has_wind, policy))
            scores, crashes = zip(*episodes)
            return f"{mean(scores):.1f}, {mean(crashes):.1%}"

        print("| Mean score, crashes | Gymnasium's heuristic | Dragline |\n|---|---|---|")
        for weather, has_wind in [("Calm", False), ("Wind", True)]:
            print(f"| {weather} | {summary(has_wind, None)} | {summary(has_wind, ask)} |", flush=True)


if __name__ == "__main__":
    main()
