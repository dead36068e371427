#!/usr/bin/env python3
"""Prints the tables of docs/reference/policies.md: mean bounded slowdowns on logs and windows.

usage: slowdown_tables.py BATCHLAB DATA
"""
import argparse
import json
import statistics
from pathlib import Path
from typing import Any

from calibration_table import LOGS
from twins import output_of

# The best of Gaussier and others' (SC15) variants, for each log.
PUBLISHED = {"KTH-SP2": 45.8, "SDSC-SP2": 65.0, "CTC-SP2": 15.1, "SDSC-BLUE": 10.6}
OTHERS = {**{name: LOGS[name] for name in ("SDSC-DS", "CEA-Curie", "Theta", "Polaris", "Pegasus")},
          "LANL-CM5": "swf/LANL-CM5-1994-4.1-cln.swf.gz"}

# RLScheduler's (SC20) best, with backfilling.
WINDOWS = {"SDSC-SP2": ("sp2", 397.82), "Lublin-1": ("l1", 58.64), "Lublin-2": ("l2", 118.79)}

RIVALS = [("easy", "none"), ("sjbf", "last2"), ("saf:max-wait=10d", "last2"), ("sjbf", "learned"),
          ("responsive", "none")]
TITLES = [
    f"`{policy}`" + f", `{predictor}`" * (predictor != "none") for policy, predictor in RIVALS
]


def runs_of(batchlab: Path, *arguments: object) -> list[dict[str, Any]]:
    return [json.loads(output_of(batchlab, "run", *arguments, "--policy", policy, "--predictor",
                                 predictor, "--format=json"))["runs"][0]
            for policy, predictor in RIVALS]


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_heading(last: str) -> None:
    print()
    print_row("Log", *TITLES, last)
    print("|---|" + "---:|" * (len(RIVALS) + 1))


def print_logs(batchlab: Path, data: Path, logs: dict[str, str]) -> None:
    """Each cell has the longest wait beside it, in days."""
    is_published = set(logs) <= set(PUBLISHED)
    print_heading("Published best" if is_published else "Against `sjbf`, `last2`")
    table = []
    for name, log in logs.items():
        path, *options = log.split()
        runs = runs_of(batchlab, data / path, *options)
        means = [run["bounded_slowdown"]["mean"] for run in runs]
        table.append([*means, PUBLISHED[name] if is_published else means[-1] / means[1]])
        print_row(name, *(f"{mean:.1f} ({run['wait']['max'] / 86400:.0f})"
                          for mean, run in zip(means, runs)),
                  PUBLISHED[name] if is_published else f"{table[-1][-1] - 1:+.0%}")
    *means, last = map(statistics.geometric_mean, zip(*table))
    print_row("Geometric mean", *(f"{mean:.1f}" for mean in means),
              f"{last:.1f}" if is_published else f"{last - 1:+.0%}")


def print_windows(batchlab: Path, data: Path) -> None:
    print_heading("RLScheduler")
    for name, (prefix, published) in WINDOWS.items():
        windows = [runs_of(batchlab, data / f"rl-windows/{prefix}-{n}.swf.gz", "--overrun=allow")
                   for n in range(10)]
        print_row(name, *(f"{statistics.mean(run['bounded_slowdown']['mean'] for run in runs):.1f}"
                          for runs in zip(*windows)), published)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("batchlab", type=Path)
    parser.add_argument("data", type=Path)
    arguments = parser.parse_args()
    print_logs(arguments.batchlab, arguments.data, {name: LOGS[name] for name in PUBLISHED})
    print_windows(arguments.batchlab, arguments.data)
    print_logs(arguments.batchlab, arguments.data, OTHERS)


if __name__ == "__main__":
    main()
