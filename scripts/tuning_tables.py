#!/usr/bin/env python3
"""Measures how well `tune` does, and prints the tables of docs/reference/capacity-and-tune.md.

usage: tuning_tables.py BATCHLAB DATA [--seeds N] [NAME...]
"""
import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

from calibration_table import LOGS
from twins import output_of

MACHINE = Path(__file__).resolve().parents[1] / "examples/studies/cluster.machine.json"
GUARD = "--minimize bounded_slowdown.mean --target wait.max<=1.25*present"
PURCHASE = (f"mixed.csv --machine {MACHINE} --vary machine-set.nodes.gpu.count=20..40 "
            "--vary machine-set.nodes.cpu.count=80..160:2")

# No random model bears on these, so every seed searches the same landscape.
SPACES = {
    "weighted": ("KTH-SP2, four weights of `weighted`",
                 f"{{KTH-SP2}} --policy weighted {GUARD} --vary policy.size=-4..4 "
                 "--vary policy.length=-8..2 --vary policy.depth=1,2,4 "
                 "--vary policy.backfill=easy,sjbf"),
    "orders": ("Polaris, order, `max-wait`, backfilling and predictor",
               "{Polaris} --policy saf:max-wait=1d --minimize wait.mean --target wait.max<=14d "
               "--vary policy=saf,wfp3,unicef,f1 --vary policy.max-wait=12h..15d:12h "
               "--vary policy.backfill=easy,sjbf --vary predictor=none,last2"),
    "slurm": ("KTH-SP2's first 6,000 jobs, four settings of `slurm`",
              f"{{KTH-SP2}} --first 6000 --policy slurm:PriorityWeightAge=1000 {GUARD} "
              "--vary policy.PriorityWeightJobSize=0,30,100,300,1000,3000,10000 "
              "--vary policy.PriorityFavorSmall=no,yes "
              "--vary policy.bf_window=60,240,720,1440,4320 "
              "--vary policy.bf_min_age_reserve=0,600,3600,14400,43200,86400"),
    "budget": ("Purchase: the least mean wait for 800,000",
               f"{PURCHASE} --minimize wait.mean --target cost.purchase<=800000"),
    "cheapest": ("Purchase: the least cost for a p95 wait of 30 minutes",
                 f"{PURCHASE} --minimize cost.purchase --target wait.p95<=30m"),
}
SITES = "Theta", "Polaris", "KTH-SP2"


class Tables:
    def __init__(self, batchlab: Path, data: Path, scratch: Path) -> None:
        self.batchlab, self.scratch = batchlab, scratch
        self.logs = {name: f"{data}/{log}" for name, log in LOGS.items()}

    def tune(self, *arguments: object) -> dict[str, Any]:
        found: dict[str, Any] = json.loads(
            output_of(self.batchlab, "tune", *arguments, "--format=json"))["tuning"]
        return found

    def space_row(self, name: str, seeds: int) -> str:
        title, command = SPACES[name]
        log = self.scratch / "mixed.csv"
        if "mixed.csv" in command and not log.exists():
            output_of(self.batchlab, "generate", "mixed:jobs=6000,load=1.15", "-o", log)
        arguments = command.format(**self.logs).replace("mixed.csv", str(log)).split()
        full = self.tune(*arguments, "--runs", 10000)
        best, near = full["points"][0]["choosing"], {"search": 0, "answer": 0, "random": 0}
        for seed in range(1, seeds + 1):
            found = self.tune(*arguments, "--runs", full["runs"] // 5, "--seed", seed)
            _, answer, _, at_random = found["contenders"]
            for who, point in zip(near, (found["points"][0], answer, at_random)):
                near[who] += point["met"] and point["choosing"] <= 1.05 * best
        share = sum(point["met"] and point["choosing"] <= 1.05 * best for point in full["points"])
        return row(title, f"{full['runs']:,}", share, *near.values())

    def site_row(self, name: str) -> str:
        folder = self.scratch / name
        output_of(self.batchlab, "calibrate", *self.logs[name].split(), "--policy", "slurm",
                  "--runs", 60, "-o", folder)
        found = self.tune("--scenario", folder / "scenario.json", "--runs", 300, *GUARD.split())
        present, best, order, at_random = found["contenders"]
        return row(name, f"{present['held_out']:.1f}", gain_of(best),
                   f"{best['values'][0] / present['values'][0]:.2f}",
                   gain_of(at_random) + ", the winner" * found["was_found_at_random"],
                   f"{gain_of(order)}, `{order['policy']}`" if order["met"] else "none meets it",
                   found["decision"])


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def gain_of(contender: dict[str, Any]) -> str:
    if contender["gain_low"] is None:
        return f"{contender['gain']:.0%}"
    return "{gain:.0%} ({gain_low:.0%} to {gain_high:.0%})".format(**contender).replace("-0%", "0%")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("batchlab", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", default=[*SPACES, *SITES], metavar="NAME")
    parser.add_argument("--seeds", type=int, default=10)
    arguments = parser.parse_intermixed_args()
    with tempfile.TemporaryDirectory() as scratch:
        tables = Tables(arguments.batchlab, arguments.data, Path(scratch))
        for name in arguments.names:
            print(tables.space_row(name, arguments.seeds) if name in SPACES
                  else tables.site_row(name), flush=True)


if __name__ == "__main__":
    main()
