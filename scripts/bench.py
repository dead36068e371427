"""Measures the cases of bench_cases.py and prints a Markdown table; fails if a target is missed.

G, the unit that carries between machines, is the CPU time of `gzip -dc` on the SDSC-BLUE log.
"""
import argparse
import os
import re
import resource
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from bench_cases import BLUE, CASES, Case

ROOT = Path(__file__).resolve().parents[1]
BY_WORK = {case.work: case for case in CASES}
FEWEST_RUNS, MOST_RUNS = 3, 9
ENOUGH_SECONDS = 10  # beyond the fewest, a case is not run again once it has taken this long
LONG_SECONDS = 30  # a run this long is made only once, as noise hardly counts in it
MOST_CPU_SECONDS = 300  # a run that has fallen off a cliff is ended then, and fails


class CommandFailed(Exception):
    pass


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    mib: float


def limit_time() -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_CPU_SECONDS, MOST_CPU_SECONDS))


def measure(command: list[str], folder: str) -> Cost:
    with tempfile.TemporaryFile("w+", errors="replace") as messages:
        start = time.perf_counter()
        with subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, preexec_fn=limit_time,
                              stdout=subprocess.DEVNULL, stderr=messages) as process:
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        wall = time.perf_counter() - start
        if process.returncode != 0:
            messages.seek(0)
            raise CommandFailed(f"{shlex.join(command)} ended with status {process.returncode}\n"
                                + messages.read())
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024)


def best_of_a_few(command: list[str], folder: str) -> Cost:
    """The least times, as noise only adds to them, and the most memory."""
    runs = [measure(command, folder)]
    while runs[0].wall < LONG_SECONDS and (len(runs) < FEWEST_RUNS or (
            len(runs) < MOST_RUNS and sum(run.wall for run in runs) < ENOUGH_SECONDS)):
        runs.append(measure(command, folder))
    return Cost(min(run.cpu for run in runs), min(run.wall for run in runs),
                max(run.mib for run in runs))


class Bench:
    """Measures each case once, when it is first needed."""

    def __init__(self, program: Path, data: Path, folder: str) -> None:
        self.program = str(program)
        self.places = {"{data}": data, "{root}": ROOT}
        self.folder = folder
        self.costs: dict[Case, Cost] = {}
        self.prepared: set[str] = set()
        self.g = best_of_a_few(["gzip", "-dc", *self.words(BLUE)], folder).cpu

    def words(self, command: str) -> list[str]:
        words = shlex.split(command)
        for name, path in self.places.items():
            words = [word.replace(name, str(path)) for word in words]
        return words

    def command_line(self, command: str) -> list[str]:
        words = self.words(command)
        if words[0] == "cc":
            return words
        if words[0] == "replays":
            return [str(Path(self.program).with_name("replays")), *words[1:]]
        return [sys.executable if words[0].endswith(".py") else self.program, *words]

    def cost(self, case: Case) -> Cost:
        for command in case.setup:
            if command not in self.prepared:
                measure(self.command_line(command), self.folder)
                self.prepared.add(command)
        if case not in self.costs:
            self.costs[case] = best_of_a_few(self.command_line(case.command), self.folder)
        return self.costs[case]

    def seconds(self, case: Case) -> float:
        whole = self.cost(case).wall if case.clock == "wall" else self.cost(case).cpu
        if case.each_beyond is None:
            return whole
        count, work = case.each_beyond
        return (whole - self.seconds(BY_WORK[work])) / count

    def targets(self, case: Case) -> list[tuple[str, bool]]:
        """Each of the case's limits in words, and whether it was kept."""
        seconds = self.seconds(case)
        targets = []
        if case.g is not None:
            targets.append((f"{case.g:g} G", seconds <= case.g * self.g))
        if case.seconds is not None:
            targets.append((f"{case.seconds:g} s", seconds <= case.seconds))
        if case.ratio is not None:
            limit, work = case.ratio
            ratio = seconds / self.seconds(BY_WORK[work])
            targets.append((f'{limit:.3g} times "{work}" (took {ratio:.2f})', ratio <= limit))
        if case.mib is not None:
            targets.append((f"{case.mib:g} MiB", self.cost(case).mib <= case.mib))
        if case.mib_ratio is not None:
            limit, work = case.mib_ratio
            ratio = self.cost(case).mib / self.cost(BY_WORK[work]).mib
            targets.append((f'{limit:g} times the memory of "{work}" (took {ratio:.2f})',
                            ratio <= limit))
        return targets


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def report(bench: Bench, case: Case) -> bool:
    """Prints the case's row and tells whether it met its target."""
    try:
        targets = bench.targets(case)
    except CommandFailed as failure:
        print(failure, file=sys.stderr)
        print_row(case.work, "", "", "", "", "**failed**")
        return False
    met = all(kept for _, kept in targets)
    seconds = bench.seconds(case)
    print_row(case.work, f"{seconds:.{2 if seconds >= 0.1 else 3}f} s"
              + (" wall" if case.clock == "wall" else ""),
              f"{seconds / bench.g:.{1 if seconds >= bench.g else 2}f} G",
              f"{bench.cost(case).mib:.0f} MiB",
              ", ".join(words for words, _ in targets),
              "" if not targets else "met" if met else "**missed**")
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the batchlab to measure")
    parser.add_argument("--only", default="", metavar="REGEX", help="only the work that matches")
    parser.add_argument("--list", action="store_true", help="print the work and its commands")
    options = parser.parse_args()
    cases = [case for case in CASES if re.search(options.only, case.work)]
    if not cases:
        sys.exit(f"no work in scripts/bench_cases.py matches '{options.only}'")
    if options.list:
        print("\n".join(f"{case.work}: {case.command}" for case in cases))
        return 0
    data = Path(os.environ.get("BATCHLAB_DATA", ROOT / "../shared/data")).resolve()
    unit_log = Path(BLUE.format(data=data))
    if not unit_log.is_file():
        sys.exit(f"no file {unit_log}; set BATCHLAB_DATA to the folder of real inputs")

    os.environ.update(PYTHONPATH=str(ROOT / "python"), PYTHONDONTWRITEBYTECODE="1",
                      BATCHLAB_LIBRARY=str(options.program.resolve().with_name("libbatchlab.so")))
    with tempfile.TemporaryDirectory(prefix="batchlab-bench-") as folder:
        bench = Bench(options.program.resolve(), data, folder)
        print(f"G = {bench.g:.3f} s. Times are CPU times unless marked, the best of "
              f"{FEWEST_RUNS} to {MOST_RUNS} runs, or one if it takes over {LONG_SECONDS} s.\n")
        print_row("Work", "Time", "In G", "Peak memory", "Target", "Result")
        print_row("---", "---:", "---:", "---:", "---", "---")
        outcomes = [report(bench, case) for case in cases]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
