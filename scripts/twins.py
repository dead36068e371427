#!/usr/bin/env python3
"""Tests whether a calibrated scenario answers what-ifs rightly, on sites whose truth is known.

A twin is an invented site: a workload, and rules that `calibrate` is not told. Its log is what
those rules do to that workload. The calibrated scenario and the hidden rules are then both run on
machines of other sizes, and their mean waits compared.

usage: twins.py BATCHLAB [--seed N] [--jobs N] [TWIN...]
"""
import argparse
import csv
import io
import json
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PROCS = 160
SCALES = (1.0, 1.2, 1.5, 0.9)  # the bound is for all but the last, which is a smaller machine
TOLERANCE = 0.15
HOUR, DAY = 3600, 86400
COLUMNS = ("job_id", "submit", "runtime", "limit", "cores", "user", "account", "queue", "array")


@dataclass(frozen=True)
class Twin:
    options: str = ""
    load: float = 0.75
    outages: str = ""  # of these: announced, sudden, smaller


TWINS = {
    "plain": Twin(load=0.8),
    "caps": Twin("--limit per=user,jobs=4"),
    "outages": Twin(outages="announced sudden"),
    "queues": Twin("--policy prio --queue-priorities quick=2,batch=0,bulk=-1 "
                   "--limit per=user,cores=64"),
    "fair-share": Twin("--policy slurm:PriorityWeightFairshare=10000,PriorityWeightAge=1000",
                       outages="announced"),
    "partition": Twin("--limit per=queue,queue=bulk,cores=64 --limit per=array,jobs=5", 0.7),
    "conservative": Twin("--policy cons", outages="smaller announced", load=0.7),
    "small-first": Twin("--policy saf --limit per=account,jobs=12 --hold for=45s", 0.8),
    "holds": Twin("--hold queue=bulk,share=0.2,for=2h/10h --limit per=user,jobs=8",
                  outages="sudden"),
    "large-first": Twin("--policy slurm:PriorityWeightJobSize=5000,PriorityWeightAge=10000 "
                        "--limit per=user,jobs=3,queue=batch", 0.7, "announced"),
    "no-backfill": Twin("--policy fcfs --limit per=user,jobs=10", 0.55, "announced"),
    "everything": Twin("--policy prio --queue-priorities quick=1,batch=0,bulk=-1 "
                       "--limit per=user,jobs=6 --limit per=user,cores=96 --hold for=30s",
                       0.65, "announced sudden smaller"),
}


def draw_burst(rng: random.Random, number: int) -> list[dict[str, Any]]:
    """Jobs that one user submits together; `submit` counts from the first of them."""
    user = int(40 * rng.random() ** 2)
    queue = rng.choices(("quick", "batch", "bulk"), (3, 5, 2))[0]
    limit = rng.choice({"quick": (900, 1800), "batch": (HOUR, 2 * HOUR, 4 * HOUR, 8 * HOUR),
                        "bulk": (4 * HOUR, 12 * HOUR)}[queue])
    is_array = rng.random() < 0.04
    cores = rng.choice((1, 2, 4) if is_array else (1, 1, 2, 4, 4, 8, 8, 12, 16, 24, 32, 48, 64))
    count = rng.randint(10, 40) if is_array else rng.choice((1, 1, 1, 1, 2, 3, 8))
    return [{"submit": 0 if is_array else 20 * i, "limit": limit, "cores": cores,
             "runtime": max(10, int(limit * rng.random() ** 1.5)), "user": f"u{user}",
             "account": f"a{user % 7}", "queue": queue, "array": number if is_array else ""}
            for i in range(count)]


def draw_jobs(rng: random.Random, count: int, load: float) -> list[dict[str, Any]]:
    bursts: list[list[dict[str, Any]]] = []
    while count > 0:
        bursts.append(draw_burst(rng, len(bursts) + 1))
        count -= len(bursts[-1])
    jobs = [job for burst in bursts for job in burst]
    days = max(1, round(sum(job["runtime"] * job["cores"] for job in jobs) / (load * PROCS * DAY)))
    for burst in bursts:
        begins = rng.randrange(days) * DAY + int(rng.triangular(0, DAY))
        for job in burst:
            job["submit"] += begins
    jobs.sort(key=lambda job: int(job["submit"]))
    return [job | {"job_id": number} for number, job in enumerate(jobs, 1)]


def draw_outages(rng: random.Random, kinds: str, days: int) -> str:
    rows = ["start,duration,nodes,announced"]
    for day in range(3, days, 9):
        kind = rng.choice(("announced", "sudden"))
        if kind in kinds:
            rows.append(f"{day * DAY + rng.randrange(DAY)}s,{rng.randint(3, 14)}h,all,"
                        + ("yes" if kind == "announced" else "no"))
    if "smaller" in kinds:
        rows.append(f"{rng.randrange(days // 2)}d,{days // 5}d,20%,yes")
    return "\n".join(rows) + "\n"


def write_log(path: Path, jobs: list[dict[str, Any]], columns: tuple[str, ...]) -> None:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, columns)
        writer.writeheader()
        writer.writerows(jobs)


def output_of(*command: object) -> str:
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True,
                          check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout


def mean_wait(batchlab: Path, options: list[Any], procs: int) -> float:
    result = json.loads(output_of(batchlab, "run", *options, "--procs", procs, "--format=json"))
    return float(result["runs"][0]["wait"]["mean"])


def make_log(batchlab: Path, name: str, seed: int, count: int, folder: Path) -> list[Any]:
    """Writes the twin's log.csv, and returns the options that give its truth."""
    twin, rng = TWINS[name], random.Random(f"{name} {seed}")
    jobs = draw_jobs(rng, count, twin.load)
    write_log(folder / "jobs.csv", jobs, COLUMNS)
    (folder / "hidden.csv").write_text(draw_outages(rng, twin.outages, jobs[-1]["submit"] // DAY))
    # Another seed than calibrate's, so that it cannot draw the same jobs to hold.
    hidden = [folder / "jobs.csv", "--outages", folder / "hidden.csv", "--seed", 1000 + seed,
              *twin.options.split()]
    rows = output_of(batchlab, "run", *hidden, "--procs", PROCS, "--jobs-out", "-")
    waits = {int(row["job_id"]): row["waiting_time"] for row in csv.DictReader(io.StringIO(rows))}
    write_log(folder / "log.csv", [job | {"wait": waits[job["job_id"]]} for job in jobs],
              (*COLUMNS, "wait"))
    return hidden


@dataclass(frozen=True)
class Outcome:
    calibration: dict[str, Any]
    errors: list[float]  # of the mean wait, at each of SCALES
    plain_errors: list[float]  # those of EASY with no rules

    @property
    def passed(self) -> bool:
        return all(abs(error) <= TOLERANCE for error in self.errors[:-1])


def try_twin(batchlab: Path, name: str, seed: int, count: int, folder: Path) -> Outcome:
    hidden = make_log(batchlab, name, seed, count, folder)
    result = json.loads(output_of(batchlab, "calibrate", folder / "log.csv", "--procs", PROCS,
                                  "-o", folder / "found", "--format=json"))
    truth, found, plain = ([mean_wait(batchlab, options, round(PROCS * scale)) for scale in SCALES]
                           for options in (hidden, ["--scenario", folder / "found/scenario.json"],
                                           [folder / "log.csv"]))
    return Outcome(result["calibration"], [a / b - 1 for a, b in zip(found, truth)],
                   [a / b - 1 for a, b in zip(plain, truth)])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("batchlab", type=Path)
    parser.add_argument("twins", nargs="*", default=list(TWINS), metavar="TWIN")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=15000)
    parser.add_argument("--rules", action="store_true", help="show the rules that were found")
    arguments = parser.parse_intermixed_args()
    sizes = "".join(f"{scale:>8}" for scale in SCALES)
    print(f"{'twin':14}{sizes}   plain EASY:{sizes}")
    failed = 0
    for name in arguments.twins:
        with tempfile.TemporaryDirectory() as folder:
            outcome = try_twin(arguments.batchlab, name, arguments.seed, arguments.jobs,
                               Path(folder))
        failed += not outcome.passed
        print(f"{name:14}" + "".join(f"{error:+8.1%}" for error in outcome.errors) + " " * 14
              + "".join(f"{error:+8.0%}" for error in outcome.plain_errors)
              + ("" if outcome.passed else "  missed"), flush=True)
        for rule in outcome.calibration["rules"] if arguments.rules else ():
            print(f"{rule['gain']:10.0%} {rule['setting']}")
    return 1 if failed > len(arguments.twins) // 10 else 0


if __name__ == "__main__":
    sys.exit(main())
