"""How close a replay comes to a recorded run.

The log is read here, so that the verdict does not rest on batchlab's own reader.
"""
import csv
import io
import math
import re
import statistics
import subprocess
from pathlib import Path
from typing import NamedTuple

from live_slurm.cluster import SlurmError
from live_slurm.conductor import ACT_AT, seconds_of, stamp_of

TOLERANCE_SECONDS = 5
ACTION = re.compile(r"^\[[^]]*(\.\d+)\] (?:_slurm_rpc_submit_batch_job|_job_complete: \S+ done)",
                    re.MULTILINE)


class Start(NamedTuple):
    """Of a job's last attempt."""
    time: float
    hosts: frozenset[str]

    def __str__(self) -> str:
        when = "never" if self is NEVER else f"at {stamp_of(self.time)[11:]} on "
        return when + ",".join(sorted(self.hosts))


NEVER = Start(math.inf, frozenset())


class Score(NamedTuple):
    jobs: int
    share_of_starts: float
    share_of_nodes: float
    recorded_wait: float
    wait_error: float  # relative to the recorded mean
    first_difference: str


def expand(ranges: str) -> list[str]:
    """The numbers of a list such as 01-03,07, with their leading zeros."""
    return [str(number).zfill(len(first)) for first, last in re.findall(r"(\d+)-?(\d*)", ranges)
            for number in range(int(first), int(last or first) + 1)]


def hosts_of(hostlist: str) -> frozenset[str]:
    return frozenset(prefix + number for prefix, ranges in
                     re.findall(r"([a-z]+)(\d+|\[.*?\])", hostlist) for number in expand(ranges))


def recorded(log: Path) -> tuple[dict[str, float], dict[str, Start]]:
    """By job id, the first submission of each job and the last start of each that ran."""
    submissions: dict[str, float] = {}
    starts = {}
    with open(log, encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="|", quoting=csv.QUOTE_NONE))
    for row in sorted(rows, key=lambda row: row["Submit"]):
        submissions.setdefault(row["JobID"], seconds_of(row["Submit"]))
        if "." not in row["JobID"] and hosts_of(row["NodeList"]):
            starts[row["JobID"]] = Start(seconds_of(row["Start"]), hosts_of(row["NodeList"]))
    return submissions, starts


def output_of(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise SlurmError(done.stderr.strip())
    return done.stdout


def replayed(batchlab: Path, folder: Path, policy: str) -> dict[str, Start]:
    jobs = output_of(batchlab, "run", folder / "sacct.txt", "--site", folder / "site",
                     "--policy", policy, "--check", "--jobs-out", "-")
    attempts = [row for row in csv.DictReader(io.StringIO(jobs)) if row["starting_time"]]
    return {row["job_id"]: Start(float(row["starting_time"]), hosts_of(row["hosts"]))
            for row in sorted(attempts, key=lambda row: float(row["starting_time"]))}


def score(batchlab: Path, folder: Path, policy: str) -> Score:
    """`folder` has sacct.txt and site/."""
    submissions, real = recorded(folder / "sacct.txt")
    model = replayed(batchlab, folder, policy)
    pairs = {job: (start, model.get(job, NEVER)) for job, start in real.items()}
    on_time = {job for job, (a, b) in pairs.items() if abs(a.time - b.time) <= TOLERANCE_SECONDS}
    in_place = {job for job, (a, b) in pairs.items() if a.hosts == b.hosts}
    real_wait, model_wait = (
        statistics.fmean(starts[side].time - submissions[job] for job, starts in pairs.items())
        for side in (0, 1))
    first = min((job for job in pairs if job not in on_time & in_place), default="",
                key=lambda job: min(start.time for start in pairs[job]))
    return Score(len(pairs), len(on_time) / len(pairs), len(in_place) / len(pairs), real_wait,
                 model_wait / real_wait - 1,
                 first and f"job {first} started {pairs[first][0]}; replayed, {pairs[first][1]}")


def count_late_actions(controller_log: Path) -> int:
    """The submissions and ends that a busy host pushed out of their second."""
    return sum(float(fraction) < ACT_AT for fraction in ACTION.findall(controller_log.read_text()))
