"""One cluster's life, inside its namespaces. validate_slurm.py starts it."""
import argparse
import filecmp
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

from live_slurm.cluster import Cluster, SlurmError, take_precedence
from live_slurm.conductor import Conductor, sleep_until, stamp_of
from live_slurm.experiments import EXPERIMENTS, draw
from live_slurm.site import Rules

EXPORT = Path(__file__).resolve().parents[1] / "export_slurm.py"
# A replay times its recalculations from BOOT_TIME, which is read off a clock that lags by a tick.
BOOT_AT = 0.05
STUDY = {"scenario": {"generator": "blue:jobs=3000"}, "replications": 4,
         "vary": {"policy": ["easy", "ga"], "load": [0.7, 0.9]}, "baseline": {"policy": "easy"}}


def run_experiment(cluster: Cluster, name: str, seed: int, folder: Path) -> None:
    """Says when it is ready, and is told in which second to begin. Then fills the new `folder`."""
    experiment = EXPERIMENTS[name]
    cluster.set_up(experiment.rules)
    cluster.stop_controller()
    print("ready", flush=True)
    boot = int(input())
    take_precedence()
    sleep_until(boot + BOOT_AT)
    cluster.start_controller()
    cluster.wait_for_nodes()
    if not re.search(f"BOOT_TIME *= {stamp_of(boot)}", cluster.call("scontrol", "show", "config")):
        raise SlurmError("slurmctld missed its second; try again on a quieter host")
    conductor = Conductor(cluster, draw(name, seed), boot)
    if experiment.has_reservation:
        conductor.reserve()
    conductor.play()
    cluster.wait_until("the last records", lambda: "Unknown" not in cluster.call(
        "sacct", "--allusers", "--allocations", f"--starttime={stamp_of(boot)}", "--format=End"))
    cluster.call(sys.executable, "-B", str(EXPORT), str(folder), "--from", stamp_of(boot))
    shutil.copy(cluster.folder / "slurmctld.log", folder)
    cluster.call("chmod", "-R", "go+rX", str(folder))


def run_sweep(cluster: Cluster, batchlab: Path) -> None:
    """Checks that a sweep through a job array gives the files that one process does."""
    cluster.set_up(Rules())
    (cluster.folder / "study.json").write_text(json.dumps(STUDY))
    here, array = cluster.folder / "here", cluster.folder / "it's an array"
    cluster.call(str(batchlab), "sweep", "study.json", "--out", str(here))
    cluster.call(str(batchlab), "sweep", "study.json", "--out", str(array), "--slurm", "--tasks=3")
    cluster.wait_until("the sweep", cluster.is_empty)
    for name in "runs.csv", "summary.csv":
        if not filecmp.cmp(here / name, array / name, shallow=False):
            raise SlurmError(f"a job array gives another {name} than one process does")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=[*EXPERIMENTS, "sweep"])
    parser.add_argument("seed", type=int)
    for path in "batchlab", "scratch", "folder":
        parser.add_argument(path, type=Path)
    options = parser.parse_args()
    try:
        cluster = Cluster(options.scratch)
        if options.name == "sweep":
            run_sweep(cluster, options.batchlab)
        else:
            run_experiment(cluster, options.name, options.seed, options.folder)
    except (SlurmError, subprocess.SubprocessError, OSError) as error:
        print(f"{options.name}: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
