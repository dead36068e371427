"""Replays a log under some policies, and keeps what each earned in each block of the log."""
import csv
import dataclasses
import hashlib
import json
import subprocess
import sys
from pathlib import Path
from typing import Iterable, Sequence

BLOCKS = 12

# A job's value delivered, its value offered and its wait in seconds.
Job = tuple[float, float, float]


@dataclasses.dataclass
class Replay:
    """A block is a twelfth of the jobs, in order of arrival: the same jobs under every policy."""
    policy: str
    delivered: list[float]
    offered: list[float]
    longest_wait: float

    @property
    def share(self) -> float:
        return sum(self.delivered) / sum(self.offered)


def summed(policy: str, jobs: Sequence[Job]) -> Replay:
    blocks = [jobs[len(jobs) * i // BLOCKS:len(jobs) * (i + 1) // BLOCKS] for i in range(BLOCKS)]
    return Replay(policy, [sum(job[0] for job in block) for block in blocks],
                  [sum(job[1] for job in block) for block in blocks], max(job[2] for job in jobs))


def jobs_by_policy(jobs_file: Iterable[str]) -> list[list[Job]]:
    rows = csv.reader(jobs_file)
    policy, delivered, offered, wait = map(
        next(rows).index, ("policy", "utility", "utility_offered", "waiting_time"))
    jobs: dict[str, list[Job]] = {}
    for row in rows:
        jobs.setdefault(row[policy], []).append(
            (float(row[delivered]), float(row[offered]), float(row[wait] or 0)))
    return list(jobs.values())


def digest_of(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:24]


class Replayer:
    """Keeps each replay in a file named for the program, the log, the options and the policy."""

    def __init__(self, batchlab: Path, cache: Path) -> None:
        self.batchlab, self.cache = batchlab, cache
        self.digests: dict[Path, str] = {}
        cache.mkdir(parents=True, exist_ok=True)

    def digest(self, path: Path) -> str:
        if path not in self.digests:
            self.digests[path] = digest_of(path.read_bytes())
        return self.digests[path]

    def file_of(self, log: Path, options: Sequence[str], policy: str) -> Path:
        words = self.digest(self.batchlab), self.digest(log), *options, policy
        return self.cache / f"{digest_of(*map(str.encode, words))}.json"

    def run(self, log: Path, options: Sequence[str], policies: Sequence[str]) -> list[Replay]:
        command = [str(self.batchlab), "compare", str(log), *options,
                   *(f"--policy={policy}" for policy in policies)]
        print(*command, file=sys.stderr)
        done = subprocess.run([*command, "--threads=1", "--jobs-out=-"], capture_output=True,
                              text=True, check=False)
        if done.returncode:
            sys.exit(done.stderr)
        jobs = jobs_by_policy(done.stdout.splitlines())
        if not any(offered for _, offered, _ in jobs[0]):
            sys.exit(f"no job of {log} has value here; the study needs real requests")
        return [summed(*pair) for pair in zip(policies, jobs, strict=True)]

    def replays(self, log: Path, options: Sequence[str], policies: Sequence[str]) -> list[Replay]:
        files = {policy: self.file_of(log, options, policy) for policy in policies}
        missing = [policy for policy in policies if not files[policy].exists()]
        for replay in self.run(log, options, missing) if missing else []:
            draft = files[replay.policy].with_suffix(".draft")
            draft.write_text(json.dumps(dataclasses.asdict(replay)))
            draft.replace(files[replay.policy])
        return [Replay(**json.loads(files[policy].read_text())) for policy in policies]
