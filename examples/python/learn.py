"""Learns which job should go first, by the cross-entropy method, and tries that on held-out jobs.

    python3 learn.py [LOG]
"""
import math
import random
import statistics
import sys
from typing import Any

import batchlab

POPULATION, ELITE, WINDOWS = 12, 3, 8
OLDEST_FIRST = [1.0, 0.0, 0.0, 0.0]  # weights for a job's wait, planned time, cores, and fitting


def episode(env: batchlab.Environment, weights: list[float], **window: Any) -> float:
    """The mean bounded slowdown when the job with the highest score always goes first."""
    rows, slowdown, is_over = env.reset(**window)[0], 0.0, False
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
        trials.sort(key=lambda trial: sum(math.log(episode(env, trial, seed=s)) for s in seeds))
        best = list(zip(*trials[:ELITE]))
        means = [statistics.mean(values) for values in best]
        spreads = [statistics.stdev(values) + 0.2 for values in best]
    return means


def main(workload: batchlab.Workload, jobs: int = 256, generations: int = 6) -> None:
    weights = train(batchlab.Environment(workload, jobs=jobs), generations)
    env = batchlab.Environment(workload, jobs=jobs, split="test")
    slowdowns: dict[str, list[float]] = {"before": [], "after": []}
    for window in range(env.window_count):
        slowdowns["before"].append(episode(env, OLDEST_FIRST, options={"window": window}))
        slowdowns["after"].append(episode(env, weights, options={"window": window}))
        for row in env.run(["fcfs", "easy", "saf"]).runs:
            slowdowns.setdefault(row["policy"], []).append(row["bounded_slowdown.mean"])
    print(f"mean bounded slowdown on {env.window_count} held-out windows:")
    for name, values in slowdowns.items():
        print(f"  {name}: {statistics.mean(values):.2f}")


if __name__ == "__main__":
    main(batchlab.Workload(sys.argv[1:]))
