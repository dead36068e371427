"""Learns which job should go first, by the cross-entropy method, and tries that on held-out jobs.

    python3 learn.py [LOG] [--generations N] [--jobs N]
"""
from __future__ import annotations

import argparse
import math
import random
import statistics

import batchlab

POPULATION, ELITE, WINDOWS = 12, 3, 8
# The policy is a weight for each of a job's wait, planned time, cores and whether it fits.
OLDEST_FIRST = [1.0, 0.0, 0.0, 0.0]


def episode(env: batchlab.Environment, weights: list[float], seed: int | None = None,
            window: int | None = None) -> float:
    """The mean bounded slowdown when the job with the highest score always goes first."""
    rows, _ = env.reset(seed=seed, options=None if window is None else {"window": window})
    slowdown, is_over = 0.0, False
    while not is_over:
        scores = [sum(w * x for w, x in zip(weights, row[1:])) for row in rows if row[0]]
        rows, reward, is_over, _, _ = env.step(scores.index(max(scores)))
        slowdown -= reward
    return slowdown


def train(env: batchlab.Environment, generations: int) -> list[float]:
    chance = random.Random(1)
    means, spreads = OLDEST_FIRST, [2.0] * len(OLDEST_FIRST)
    for _ in range(generations):
        # All get the same windows, and by the logarithm no one window decides.
        seeds = [chance.randrange(2**32) for _ in range(WINDOWS)]
        trials = [list(map(chance.gauss, means, spreads)) for _ in range(POPULATION)]
        trials.sort(key=lambda weights: sum(math.log(episode(env, weights, s)) for s in seeds))
        best = list(zip(*trials[:ELITE]))
        means = [statistics.mean(values) for values in best]
        spreads = [statistics.stdev(values) + 0.2 for values in best]
    return means


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", nargs="?")
    parser.add_argument("--generations", type=int, default=6)
    parser.add_argument("--jobs", type=int, default=256, help="in a window")
    given = parser.parse_args()
    workload = batchlab.Workload(given.log)
    weights = train(batchlab.Environment(workload, jobs=given.jobs), given.generations)

    env = batchlab.Environment(workload, jobs=given.jobs, split="test")
    slowdowns: dict[str, list[float]] = {"before": [], "after": []}
    for window in range(env.window_count):
        slowdowns["before"].append(episode(env, OLDEST_FIRST, window=window))
        slowdowns["after"].append(episode(env, weights, window=window))
        for row in env.run(["fcfs", "easy", "saf"]).runs:
            slowdowns.setdefault(row["policy"], []).append(row["bounded_slowdown.mean"])
    print("weights:", *(f"{name} {w:.2f}" for name, w in zip(env.features[1:], weights)))
    print(f"mean bounded slowdown on {env.window_count} held-out windows:")
    for name, values in slowdowns.items():
        print(f"  {name}: {statistics.mean(values):.2f}")


if __name__ == "__main__":
    main()
