"""Runs seeded workloads on a real Slurm of 16 nodes, exports each site, and scores its replay."""
import argparse
import contextlib
import math
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from live_slurm.cluster import UNSHARE, SlurmError
from live_slurm.experiments import EXPERIMENTS
from live_slurm.score import TOLERANCE_SECONDS, count_late_actions, score

WAIT_ERROR_MAX = 0.03
# Backfill rounds some times to this, so a run repeats only from the same second of it.
PERIOD_SECONDS = 30


@contextlib.contextmanager
def started(name: str, options: argparse.Namespace) -> Iterator[subprocess.Popen[str]]:
    """The process that runs one cluster. However the block ends, so do all of its daemons."""
    with tempfile.TemporaryDirectory(prefix="batchlab-slurm-") as scratch, subprocess.Popen(
            [*UNSHARE, sys.executable, "-B", "-m", "live_slurm", name, str(options.seed),
             options.batchlab, scratch, options.folder / name], cwd=Path(__file__).parent,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
            start_new_session=True) as process:
        try:
            yield process
        finally:
            process.kill()
            process.communicate()  # which returns once the namespace's first process has gone


def run_experiments(names: list[str], options: argparse.Namespace) -> None:
    """Runs them side by side, each a second after the last, so that they seldom act at once."""
    options.folder.mkdir(parents=True, exist_ok=True)
    for name in names:
        shutil.rmtree(options.folder / name, ignore_errors=True)
    with contextlib.ExitStack() as stack:
        print(f"Starting a cluster for each of: {', '.join(names)}", file=sys.stderr)
        processes = {name: stack.enter_context(started(name, options)) for name in names}
        for name, process in processes.items():
            if not (process.stdout and process.stdout.readline()):
                raise SlurmError(f"the cluster for {name} did not start")
        print("Running the jobs, for about eight minutes", file=sys.stderr)
        boot = math.ceil((time.time() + 1) / PERIOD_SECONDS) * PERIOD_SECONDS
        for name, process in processes.items():
            print(boot + list(EXPERIMENTS).index(name), file=process.stdin, flush=True)
        failed = [name for name, process in processes.items() if process.wait() != 0]
    if failed:
        raise SlurmError(f"these runs did not finish: {', '.join(failed)}")


def sweep_agrees(options: argparse.Namespace) -> bool:
    with started("sweep", options) as process:
        agrees = process.wait() == 0
    print(f"A sweep through a job array {'gives the same files' if agrees else 'FAILED'}.")
    return agrees


def report(names: list[str], options: argparse.Namespace) -> bool:
    """Prints each run's score, and says whether all are good enough."""
    print(f"{'run':<12}{'jobs':>5}{f'within {TOLERANCE_SECONDS} s':>12}{'same nodes':>12}"
          f"{'mean wait':>11}{'error':>8}")
    remarks, all_pass = [], True
    for name in names:
        result = score(options.batchlab, options.folder / name, options.policy)
        needed = EXPERIMENTS[name]
        passes = (result.share_of_starts >= needed.share_of_starts
                  and result.share_of_nodes >= needed.share_of_nodes
                  and abs(result.wait_error) <= WAIT_ERROR_MAX)
        all_pass &= passes
        print(f"{name:<12}{result.jobs:>5}{result.share_of_starts:>12.1%}"
              f"{result.share_of_nodes:>12.1%}{result.recorded_wait:>9.1f} s"
              f"{result.wait_error:>+8.1%}  {'passed' if passes else 'FAILED'}")
        if result.first_difference:
            remarks.append(f"{name}: the first difference is that {result.first_difference}.")
        log = options.folder / name / "slurmctld.log"
        if log.exists() and (late := count_late_actions(log)):
            remarks.append(f"{name}: the host was too busy; {late} submissions or ends came late.")
    print(*remarks, sep="\n")
    return all_pass


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("batchlab", type=Path, help="the program to check")
    parser.add_argument("folder", type=Path, help="where each run gets a folder, replacing any")
    parser.add_argument("--seed", type=int, default=1, help="of the workloads")
    parser.add_argument("--only", default="", metavar="REGEX", help="the runs whose names match")
    parser.add_argument("--policy", default="slurm:lag=1s", help="the policy that must pass")
    parser.add_argument("--replay", action="store_true", help="score the runs in the folder")
    options = parser.parse_args()
    options.batchlab, options.folder = options.batchlab.resolve(), options.folder.resolve()
    names = [name for name in EXPERIMENTS if re.search(options.only, name)]
    sweeps = not options.replay and re.search(options.only, "sweep")
    if not names and not sweeps:
        parser.error(f"--only matches none of {', '.join(EXPERIMENTS)} and sweep")
    if not options.replay and os.geteuid() != 0:
        parser.error("only root can make the namespaces in which Slurm runs")
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        if names and not options.replay:
            run_experiments(names, options)
        verdicts = not names or report(names, options), not sweeps or sweep_agrees(options)
    except (SlurmError, OSError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
