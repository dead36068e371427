#!/usr/bin/env python3
"""Calibrates real logs, and prints the table of docs/reference/validation.md.

usage: calibration_table.py BATCHLAB DATA [--seed N] [LOG...]
"""
import argparse
import json
import statistics
from pathlib import Path
from typing import Any

from twins import output_of

LOGS = {
    "KTH-SP2": "swf/KTH-SP2-1996-2.1-cln.swf.gz",
    "CTC-SP2": "swf/CTC-SP2-1996-3.1-cln.swf.gz",
    "SDSC-SP2": "swf/SDSC-SP2-1998-4.2-cln.swf.gz",
    "SDSC-BLUE": "swf/SDSC-BLUE-2000-4.2-cln.swf.gz",
    "SDSC-DS": "swf/SDSC-DS-2004-2.1-cln.swf.gz",
    "CEA-Curie": "swf/CEA-Curie-2011-2.1-cln.swf.gz",
    "Theta": "sites/theta-2023.csv.gz --procs 4392",
    "Polaris": "sites/polaris-2023.csv.gz --procs 560",
    "Cirrus": "sites/cirrus-2024-01.csv.gz --procs 12744",
    "Pegasus": "sites/pegasus-2019-2021.csv.gz --procs 164 --columns job_id=JobID,"
               "submit=SubmitTime,wait=WaitTime,runtime=RunTime,cores=NNodes,queue=Partition,"
               "limit=Timelimit:min",
}


def row_of(name: str, found: dict[str, Any]) -> str:
    ratios = [found["held_out_before"]["mean_ratio"], found["fitted"]["mean_ratio"],
              found["held_out"]["mean_ratio"], found["held_out"]["p95_ratio"],
              found["held_out_without_history"]["mean_ratio"]]
    fractions = [found["before"]["moving_error"], found["whole"]["moving_error"],
                 found["held_out"]["moving_error"], found["held_share"]]
    cells = [name, *(f"{ratio:.2f}" for ratio in ratios), *(f"{part:.0%}" for part in fractions),
             found["grade"]]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("batchlab", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("logs", nargs="*", default=list(LOGS), metavar="LOG")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_intermixed_args()
    print("| Log | Plain | Fitted | Held out | Its p95 | No outages or sizes | Moving error: plain "
          "| calibrated | held out | Holds | Verdict |\n|---|" + "---:|" * 9 + "---|")
    results = []
    for name in arguments.logs:
        path, *options = LOGS[name].split()
        results.append(json.loads(output_of(
            arguments.batchlab, "calibrate", arguments.data / path, *options,
            "--seed", arguments.seed, "--format=json"))["calibration"])
        print(row_of(name, results[-1]), flush=True)
    for score in "held_out_before", "held_out", "held_out_without_history":
        mean, p95 = ([abs(found[score][ratio] - 1) for found in results]
                     for ratio in ("mean_ratio", "p95_ratio"))
        print(f"\n{score}: median error {statistics.median(mean):.1%} of the mean and "
              f"{statistics.median(p95):.1%} of the 95th percentile; "
              f"{sum(error <= 0.35 for error in mean)} of {len(mean)} means within 35%.")


if __name__ == "__main__":
    main()
