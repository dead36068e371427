#!/usr/bin/env python3
"""Prints the tables of docs/reference/estimates.md on padding and on stated confidence."""
import argparse
import csv
import json
import math
import statistics
from bisect import bisect_left
from pathlib import Path
from typing import Sequence

from twins import output_of

LOGS = "SDSC-BLUE", "SDSC-SP2", "CTC-SP2", "KTH-SP2"
SURVEYS = "link=0", "link=0.5", "link=0.5,per=job", "link=0.9,per=job"
SEEDS = 1, 2, 3

# Shares of jobs are compared below each of these accuracies.
GRID = [step / 100 for step in range(1, 101)]


def shares_below(sample: Sequence[float]) -> list[float]:
    ordered = sorted(sample)
    return [bisect_left(ordered, edge) / len(ordered) for edge in GRID]


def distance(a: Sequence[float], b: Sequence[float]) -> float:
    return max(abs(x - y) for x, y in zip(a, b))


def padded(factor: float, spread: float) -> list[float]:
    """Under `padding`, the logarithm of accuracy is normal, whatever the run times are."""
    law = statistics.NormalDist(-math.log(factor), spread)
    return [law.cdf(math.log(edge)) for edge in GRID]


def best_padding(real: Sequence[float]) -> tuple[float, float]:
    return min(((factor / 10, spread / 20) for factor in range(10, 121) for spread in range(2, 81)),
               key=lambda pair: distance(real, padded(*pair)))


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def replayed(batchlab: Path, log: Path, estimates: str) -> list[float]:
    jobs = csv.DictReader(output_of(batchlab, "run", log, "--policy=easy", "--jobs-out=-",
                                    f"--estimates={estimates}").splitlines())
    return shares_below([float(job["execution_time"]) / float(job["requested_time"])
                         for job in jobs if job["execution_time"]])


def padding_row(batchlab: Path, name: str, log: Path) -> str:
    real = replayed(batchlab, log, "trace")
    factor, spread = best_padding(real)
    model = replayed(batchlab, log, f"padding:factor={factor},spread={spread}")
    spans = ([below[0], below[9] - below[0], below[49] - below[9], below[-1] - below[49],
              1 - below[-1]] for below in (real, model))
    return row(name, f"{factor:g}, {spread:g}", f"{100 * distance(real, model):.1f}",
               f"{100 * distance(real, padded(2, 0.25)):.0f}",
               *(f"{100 * a:.0f} / {100 * b:.0f}" for a, b in zip(*spans)))


def slowdown(batchlab: Path, log: Path, *options: str) -> float:
    result = json.loads(output_of(batchlab, "run", log, "--policy=sjbf", "--format=json", *options))
    return float(result["runs"][0]["bounded_slowdown"]["mean"])


def confidence_row(batchlab: Path, name: str, log: Path) -> str:
    cells = [f"{slowdown(batchlab, log, f'--predictor={predictor}'):.1f}"
             for predictor in ("none", "last2")]
    for survey in SURVEYS:
        means = [slowdown(batchlab, log, "--predictor=confidence", f"--seed={seed}",
                          f"--estimates=survey:share=0,{survey}") for seed in SEEDS]
        cells.append(f"{statistics.fmean(means):.1f} ({min(means):.0f} to {max(means):.0f})")
    return row(name, *cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("batchlab", type=Path)
    parser.add_argument("data", type=Path, help="a folder with the archive's logs in swf/")
    arguments = parser.parse_args()
    for make_row in (padding_row, confidence_row):
        for name in LOGS:
            log = next(arguments.data.glob(f"swf/{name}-*.swf.gz"), None)
            if not log:
                parser.error(f"{arguments.data}/swf has no {name}")
            print(make_row(arguments.batchlab.resolve(), name, log), flush=True)
        print()


if __name__ == "__main__":
    main()
