#!/usr/bin/env python3
"""Prints the tables of docs/reference/coscheduling.md from the sweeps of studies.

    batchlab sweep examples/studies/coscheduling.json --out pays;  tables.py pays pays
    batchlab sweep examples/studies/pairing.json --out pairing;    tables.py pairing pairing

`tables.py measured FOLDER --pairs FILE` writes FOLDER/study.json: the second study, for a file of
measured pairs.
"""
import argparse
import csv
import json
import random
from pathlib import Path

Row = dict[str, str]


def read_summary(folder: Path) -> list[Row]:
    with open(folder / "summary.csv", newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def find(rows: list[Row], metric: str, axes: Row) -> Row:
    """Empty if no run of that scenario has the metric."""
    return next((row for row in rows if row["metric"] == metric and row["mean"]
                 and axes.items() <= row.items()), {})


def level(row: Row, scale: float, digits: int, unit: str = "") -> str:
    """The mean, and half of its 95% interval."""
    if not row:
        return ""
    mean = float(row["mean"])
    half = float(row["ci_high"] or mean) - mean
    return f"{mean * scale:.{digits}f} ± {half * scale:.{digits}f}{unit}"


def change(row: Row) -> str:
    """The paired difference likewise, as a percentage of the baseline's mean."""
    if not row.get("difference"):
        return ""
    difference = float(row["difference"])
    half = float(row["difference_ci_high"] or difference) - difference
    scale = 100 / (float(row["mean"]) - difference)
    return f"{difference * scale:+.1f} ± {half * scale:.1f}%"


def print_table(headings: list[str], lines: list[list[str]]) -> None:
    print(f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    for line in lines:
        print(f"| {' | '.join(line)} |")


def print_pays(rows: list[Row]) -> None:
    loads = sorted({row["generator.load"] for row in rows}, key=float)
    lines = []
    for case in dict.fromkeys(row["case"] for row in rows):
        usual, full = ({"case": case, "layout": "co-scheduled", "generator.load": load}
                       for load in (loads[0], loads[-1]))
        lines.append([case, change(find(rows, "turnaround.mean", usual)),
                      level(find(rows, "sharing.opting.jobs", usual), 100, 0, "%"),
                      change(find(rows, "sharing.work_delivered", full)),
                      change(find(rows, "sharing.revenue", full)),
                      level(find(rows, "sharing.opting.jobs", full), 100, 0, "%")])
    print_table(["On both machines", f"Load {loads[0]}: turnaround", "Opted out",
                 f"Load {loads[-1]}: work delivered", "Revenue", "Opted out"], lines)


def print_pairing(rows: list[Row]) -> None:
    kinds = [kind for kind in ("gpu", "cpu") if find(rows, f"sharing.{kind}.slowdown.mean", {})]
    lines = []
    for name in dict.fromkeys(row["knowledge"] for row in rows):
        axes = {"knowledge": name}
        lines.append([name, *(level(find(rows, f"sharing.{kind}.slowdown.{figure}", axes), 1, 3)
                              for kind in kinds for figure in ("mean", "p95")),
                      level(find(rows, "wait.mean", axes), 1 / 60, 1, " min"),
                      change(find(rows, "turnaround.mean", axes))])
    print_table(["Profiles", *(heading for kind in kinds
                               for heading in (f"{kind.upper()} jobs slowed", "p95")),
                 "Mean wait", "Turnaround"], lines)


def write_measured_study(folder: Path, pairs: Path, pool: str) -> None:
    """Each job takes half of a node. A seeded quarter of the measurements is declared."""
    header, *measurements = pairs.read_text("utf-8-sig").splitlines()
    known = random.Random(1).sample(measurements, len(measurements) // 4)
    chosen = f",pool={pool}" if pool else ""
    study = {
        "format": 1,
        "scenario": {"generator": "poisson:jobs=20000,procs=64,load=0.9", "policy": "easy",
                     "machine": "machine.json", "slowdown-limit": 1,
                     "interference": f'matrix:path="{pairs.resolve()}"{chosen}'},
        "vary": {"knowledge": [
            {"name": "none"},
            {"name": "oracle", "sharing": "paired"},
            {"name": "declared", "sharing": "paired",
             "profiles": f"declared:pairs=declared.csv,fit=yes{chosen}"},
            {"name": "learned", "sharing": "paired", "profiles": "learned"}]},
        "replications": 10,
        "baseline": {"knowledge": "none"}}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "declared.csv").write_text("\n".join([header, *known, ""]), "utf-8")
    (folder / "machine.json").write_text('{"nodes": [{"name": "n", "count": 32, "cores": 2}]}\n')
    (folder / "study.json").write_text(json.dumps(study, indent=2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=("pays", "pairing", "measured"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pairs", type=Path, help="as for --interference matrix")
    parser.add_argument("--pool", default="", help="likewise")
    arguments = parser.parse_args()
    try:
        if arguments.what != "measured":
            show = print_pays if arguments.what == "pays" else print_pairing
            show(read_summary(arguments.folder))
        elif arguments.pairs:
            write_measured_study(arguments.folder, arguments.pairs, arguments.pool)
        else:
            parser.error("measured needs --pairs")
    except OSError as error:
        parser.error(str(error))
    except KeyError as error:
        parser.error(f"{arguments.folder} holds another study, with no axis {error}")


if __name__ == "__main__":
    main()
