"""Runs short jobs on a real Slurm, replays its log, and compares when each job started."""
import argparse
import csv
import filecmp
import io
import json
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import private_slurm

TOLERANCE_SECONDS = 5
SHARE_REQUIRED = 0.95


class Job(NamedTuple):
    cpus: int
    limit_minutes: int
    seconds: int


# Each wave is submitted in order to an idle node of 64 CPUs.
WAVES = (
    # Short jobs pass two wide ones. The long 8-CPU jobs would delay only the second of those,
    # which Slurm protects and EASY does not.
    (Job(48, 5, 10), Job(56, 5, 3), Job(64, 5, 3), Job(8, 30, 8), Job(8, 1, 3), Job(4, 2, 3),
     Job(4, 1, 6), Job(4, 40, 7), Job(8, 2, 2), Job(24, 20, 4), Job(16, 20, 5), Job(2, 30, 3)),
    # A job that needs the whole node holds back long ones, while short ones fill the gap in turn.
    (Job(24, 10, 12), Job(16, 4, 6), Job(64, 3, 3), Job(16, 30, 4), Job(12, 2, 3), Job(12, 7, 8),
     Job(8, 60, 5), Job(12, 1, 3), Job(16, 6, 3), Job(32, 15, 4), Job(4, 20, 2), Job(2, 15, 3)),
    # Long narrow jobs fit beside the reservations of the wide ones, and so start at once.
    (Job(40, 6, 10), Job(44, 6, 4), Job(48, 6, 4), Job(8, 60, 14), Job(6, 45, 9), Job(10, 2, 4),
     Job(20, 50, 3), Job(8, 3, 3), Job(2, 90, 6), Job(30, 10, 3), Job(4, 1, 2), Job(4, 1, 2)),
)

STUDY = {"scenario": {"generator": "blue:jobs=3000"}, "replications": 4,
         "vary": {"policy": ["easy", "ga"], "load": [0.7, 0.9]}, "baseline": {"policy": "easy"}}


def run_waves(slurm: private_slurm.Slurm) -> None:
    for number, wave in enumerate(WAVES, 1):
        print(f"Running wave {number} of {len(WAVES)} on Slurm", file=sys.stderr)
        for job in wave:
            slurm.call("sbatch", f"--ntasks={job.cpus}", f"--time={job.limit_minutes}",
                       "--output=/dev/null", f"--wrap=sleep {job.seconds}")
        slurm.drain(120)
        time.sleep(1)


def sweeps_agree(slurm: private_slurm.Slurm, batchlab: Path, scratch: Path) -> bool:
    """Whether a sweep through a job array gives the files that one process does."""
    print("Sweeping through a job array", file=sys.stderr)
    study = scratch / "study.json"
    study.write_text(json.dumps(STUDY))
    slurm.call(str(batchlab), "sweep", str(study), "--out", str(scratch / "here"))
    slurm.call(str(batchlab), "sweep", str(study), "--out", str(scratch / "it's an array"),
               "--slurm", "--tasks", "3")
    slurm.drain(120)
    agree = all(filecmp.cmp(scratch / "here" / name, scratch / "it's an array" / name, False)
                for name in ("runs.csv", "summary.csv"))
    print(f"The job array's runs.csv and summary.csv are {'the same' if agree else 'DIFFERENT'}.")
    return agree


def real_waits(completions: Path) -> dict[str, float]:
    """By job id, read here so that the check does not rest on batchlab's own reader."""
    waits = {}
    for line in completions.read_text().splitlines():
        fields = dict(word.split("=", 1) for word in line.split() if "=" in word)
        if fields["JobState"] != "COMPLETED":
            raise private_slurm.SlurmError(f"job {fields['JobId']} ended as {fields['JobState']}")
        submit, start = (datetime.fromisoformat(fields[key]) for key in ("SubmitTime", "StartTime"))
        waits[fields["JobId"]] = (start - submit).total_seconds()
    if len(waits) != sum(map(len, WAVES)):
        raise private_slurm.SlurmError(f"{completions} does not hold every job that was submitted")
    return waits


def simulated_waits(batchlab: Path, folder: Path, policy: str) -> dict[str, float]:
    done = subprocess.run(
        [batchlab, "run", folder / "jobcomp.txt", "--machine", folder / "slurm.conf",
         "--policy", policy, "--jobs-out", "-"], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise private_slurm.SlurmError(f"batchlab failed: {done.stderr.strip()}")
    return {row["job_id"]: float(row["waiting_time"])
            for row in csv.DictReader(io.StringIO(done.stdout)) if row["waiting_time"]}


def compare(batchlab: Path, folder: Path, policy: str) -> bool:
    """Prints how close `policy` and two simpler ones come, and says whether it is close enough."""
    real = real_waits(folder / "jobcomp.txt")
    print(f"{len(real)} jobs waited {statistics.mean(real.values()):.1f} s on average.\n")
    print(f"{'policy':<16}{f'within {TOLERANCE_SECONDS} s':>12}{'mean error':>12}{'largest':>10}")
    shares = {}
    for name in (policy, "easy", "fcfs"):
        simulated = simulated_waits(batchlab, folder, name)
        errors = [abs(simulated.get(job, float("inf")) - wait) for job, wait in real.items()]
        shares[name] = sum(error <= TOLERANCE_SECONDS for error in errors) / len(errors)
        print(f"{name:<16}{shares[name]:>12.1%}{statistics.mean(errors):>10.1f} s"
              f"{max(errors):>8.1f} s")
    passed = shares[policy] >= SHARE_REQUIRED
    print(f"\n{'Passed' if passed else 'FAILED'}: {policy} must reach {SHARE_REQUIRED:.0%}.")
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("batchlab", type=Path, help="the program to check")
    parser.add_argument("folder", type=Path, help="where Slurm's log and slurm.conf are kept")
    parser.add_argument("--policy", default="slurm:lag=1s", help="the policy that must pass")
    parser.add_argument("--replay", action="store_true", help="use the log already in the folder")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        if not options.replay:
            private_slurm.isolate()
            options.folder.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix="batchlab-slurm-") as scratch:
                with private_slurm.running(Path(scratch)) as slurm:
                    run_waves(slurm)
                    for file in (slurm.conf, slurm.completions):
                        shutil.copy(file, options.folder)
                    if not sweeps_agree(slurm, options.batchlab.resolve(), Path(scratch)):
                        return 1
        return 0 if compare(options.batchlab.resolve(), options.folder, options.policy) else 1
    except (private_slurm.SlurmError, subprocess.SubprocessError, OSError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
