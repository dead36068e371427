"""Records what a release offers and writes, for tests/cli/test_compat.py to hold later ones to.

    python3 tests/compat/record.py RELEASE

RELEASE is a built checkout of it. Its fixtures go to the folder beside this script that is named by
its version. They are recorded once, and never again by a later version. All inputs are invented.
"""
import csv
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent

# Commands whose JSON keys and CSV columns are kept. Their numbers may be corrected.
QUERIES = [
    "run jobs.csv --procs 64 --by user --exaggerate share=0.5,factor=10 --feedback",
    "compare jobs.csv --procs 64 --policy easy --policy fcfs --replications 2",
    "compare --generator mixed:jobs=200 --machine mixed --load 1.5 --policy easy --policy slurm "
    "--interference contention --failures mtbf=10d --electricity-price 0.25 --charging cloud",
    "run --generator mixed:jobs=200 --machine mixed --sharing paired --app-mix milc=1,toast=2 "
    "--interference matrix:path=pairs.csv",
    "run sacct.txt --machine slurm.conf --shares sshare.txt --outages outages.csv --from 1h "
    "--timezone Europe/Oslo --charging slurm --warm-start --by account",
    "run jobs.csv --procs 64 --requests rules.csv --grants grants.csv "
    "--policy score:formula=wait/1.5-size",
    "sweep study.json --out swept",
    "sweep study.json --dry-run",
    "capacity jobs.csv --procs 64 --target wait.mean<10m --step 32",
    "validate sacct.txt --machine slurm.conf",
    "explain jobs.csv --procs 64 --job 10",
    "inspect sacct.txt --by queue",
    "charge jobs.csv --procs 64 --by user",
    "charge --charging gadi --queue normal --cores 8 --memory 128G --walltime 5h",
    "request --rules rules.csv --name align --set samples=1000",
    "request --rules rules.csv --lint",
    "list",
]
# Commands that write files. The files' names are kept, and the columns of those that are CSV.
WRITERS = [
    "compare jobs.csv --procs 64 --jobs-out out/jobs.csv --utility-out out/curves.csv "
    "--figures out/figures --report out/report.html",
    "sweep study.json --out out",
    "convert sacct.txt -o out/log.csv",
    "convert jobs.csv -o out/log.swf.gz",
    "generate mixed:jobs=20 -o out/log.csv",
]
# Stored results, each of which must rerun to the same jobs.
RESULTS = {
    "pool": "compare jobs.csv --procs 64 --arrival-scale 0.5 --policy easy --policy cons",
    "drawn": "run --generator lublin:jobs=30 --seed 5 --load 2 --estimates padding --policy sjbf",
    "cluster": "run sacct.txt --machine slurm.conf --outages outages.csv --policy easy",
}
JOB_COLUMNS = ("policy", "job_id", "submission_time", "requested_time", "starting_time",
               "finish_time", "nodes", "final_state")
KINDS = {str: "text", bool: "flag"}


def key_paths(value, path=""):
    """The paths in a JSON value: each as it is, and those of scalars as 'wait.mean: number' too."""
    paths = {path}
    if isinstance(value, dict):
        for key, member in value.items():
            paths |= key_paths(member, f"{path}.{key}" if path else key)
    elif isinstance(value, list):
        for item in value:
            paths |= key_paths(item, f"{path}[]")
    elif value is not None:
        paths.add(f"{path}: {KINDS.get(type(value), 'number')}")
    return paths


def leaves(paths):
    """Leaves out the paths that others imply. One metric of a study stands for the rest."""
    paths = {path for path in paths if not re.match(r"cells\[]\.metrics\.(?!wait\.mean)", path)}
    parents = {path[:end.start()] for path in paths for end in re.finditer(r"[.[:]", path)}
    return sorted(paths - parents - {""})


def header(text):
    return next(csv.reader(io.StringIO(text)), [])


class Release:
    """A build of some version, used as a user would in a scratch folder that has the inputs."""

    def __init__(self, root, build, folder):
        self.root, self.build, self.folder = root, build, folder
        shutil.copytree(HERE / "inputs", folder, dirs_exist_ok=True)

    def execute(self, *command, **env):
        env = {**os.environ, "HOME": str(self.folder), "XDG_CACHE_HOME": str(self.folder), **env}
        done = subprocess.run(command, cwd=self.folder, env=env, stdin=subprocess.DEVNULL,
                              capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise AssertionError(f"{command} ended with status {done.returncode}:\n{done.stderr}")
        return done.stdout

    def batchlab(self, command):
        return self.execute(self.build / "batchlab", *command.split())

    def words(self):
        """Each command's flags, with the words that may follow them, and each component's keys."""
        found = {}
        script = self.batchlab("--bash-completion")
        full_help = "--help-all" if "--help-all" in script else "--help"
        for command in re.search(r"help\) words='.*--version (.*)'", script)[1].split():
            options = re.findall(r"^  (?:(-\w), )?(--[\w-]+)",
                                 self.batchlab(f"{command} {full_help}"), re.MULTILINE)
            found[command] = sorted({flag for option in options for flag in option if flag})
        for flag, choices in re.findall(r"^ +(--[\w-]+)\) words=' (.+)'", script, re.MULTILINE):
            found[flag] = sorted({*found.get(flag, ()), *choices.split()})
        for component in json.loads(self.batchlab("list --format json"))["components"]:
            names = [component["name"] + ":" + key["name"] for key in component["parameters"]]
            found.setdefault(f"list {component['kind']}", []).extend([component["name"], *names])
        return found

    def keys(self):
        return {command: key_paths(json.loads(self.batchlab(f"{command} --format json")))
                for command in QUERIES}

    def columns(self):
        found = {command: header(self.batchlab(f"{command} --format csv")) for command in QUERIES}
        out = self.folder / "out"
        for command in WRITERS:
            out.mkdir()
            self.batchlab(command)
            for path in sorted(set(out.rglob("*.*")) - set(out.glob("runs/*"))):
                found[f"{command}: {path.relative_to(out)}"] = \
                    header(path.read_text()) if path.suffix == ".csv" else []
            shutil.rmtree(out)
        return found

    def jobs(self, command):
        rows = csv.DictReader(io.StringIO(self.batchlab(f"{command} --jobs-out -")))
        return "".join(",".join(row[name] for name in JOB_COLUMNS) + "\n" for row in rows)

    def compile(self, name, *options):
        self.execute(os.environ.get("CC", "cc"), "-O1", f"-I{HERE.parent}/abi/1",
                     HERE / "programs" / name, *options)

    def plugin(self):
        self.compile("plugin.c", "-shared", "-fPIC", "-o", "frozen.so")
        return self.jobs("run --scenario pool.json --arrival-scale 0.5 --seed 7 --check "
                         "--policy plugin:path=frozen.so,depth=2")

    def library(self, *options):
        self.compile("library.c", *options, f"-L{self.build}", "-l:libbatchlab.so.1",
                     f"-Wl,-rpath,{self.build}", "-o", "library")
        return self.execute("./library")

    def python(self):
        return self.execute(sys.executable, "-B", HERE / "programs/policy.py",
                            PYTHONPATH=str(self.root / "python"),
                            BATCHLAB_LIBRARY=str(self.build / "libbatchlab.so"))


def record(release):
    fixtures = HERE / release.batchlab("--version").split()[1]
    fixtures.mkdir()
    keys = {command: leaves(paths) for command, paths in release.keys().items()}
    for name, lists in ("words", release.words()), ("keys", keys), ("columns", release.columns()):
        lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in lists.items())
        (fixtures / f"{name}.json").write_text("{" + ",\n".join(lines) + "}\n")
    for name, command in RESULTS.items():
        (fixtures / f"result-{name}.json").write_text(release.batchlab(f"{command} --format json"))
        (fixtures / f"result-{name}.jobs").write_text(release.jobs(command))
    for program in release.plugin, release.library, release.python:
        (fixtures / f"{program.__name__}.txt").write_text(program())
    shutil.copytree(release.folder / "swept", fixtures / "sweep",
                    ignore=shutil.ignore_patterns("report.html"))


if __name__ == "__main__":
    checkout = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        record(Release(checkout, checkout / "build", Path(scratch)))
