"""What `make bench` measures. To add a benchmark, add a Case."""
from dataclasses import dataclass, replace
from typing import Literal

BLUE = "{data}/swf/SDSC-BLUE-2000-4.2-cln.swf.gz"
KTH = "{data}/swf/KTH-SP2-1996-2.1-cln.swf.gz"
RICC = "{data}/swf/RICC-2010-2.swf.gz"
SHAPES = "{data}/shapes"
CURIE = f"{{data}}/swf/CEA-Curie-2011-2.1-cln.swf.gz --machine {SHAPES}/curie.json"
THETA = f"{{data}}/sites/theta-2023.csv.gz --machine {SHAPES}/theta.json"
POWERED_THETA = ("{data}/sites/theta-2023.csv.gz "
                 "--machine {root}/examples/energy/theta.machine.json")
MEMORY = f"{SHAPES}/memory.csv.gz --machine {SHAPES}/200-nodes.json"
BUSY = f"{SHAPES}/busy.csv.gz --machine {SHAPES}/200-nodes.json"
ARRAY = f"{SHAPES}/array.csv.gz --procs 1000"
MANY_RUNNING = f"{SHAPES}/many-running.csv.gz --procs 200000"
FAIR_SHARE = "slurm:PriorityWeightFairshare=10000,PriorityWeightAge=1000"
ARRAY_POLICIES = ("fcfs", "easy", "sjbf", "cons", "prio", "ga", "value", "firstprice", "saf",
                  "wfp3", "unicef", "f1", "responsive", "slurm")


def mixed(jobs: int, nodes: int) -> str:
    """Arguments for mixed jobs at load 0.9 on a machine with a fifth of its nodes for GPUs."""
    cpu, gpu = nodes * 4 // 5, nodes // 5
    return (f"--generator mixed:jobs={jobs},load=0.9,cpu-nodes={cpu},gpu-nodes={gpu} "
            f"--machine mixed --machine-set nodes.cpu.count={cpu} "
            f"--machine-set nodes.gpu.count={gpu}")


@dataclass(frozen=True)
class Case:
    """A command and its upper limits; it meets its target if it keeps to all that are given.

    A command is batchlab's arguments, unless it starts with a Python script, `cc`, or `replays`
    (tests/bench/replays.c). It runs in a scratch folder that all cases share. `{data}` holds the
    real inputs; `{root}` is the project.
    """

    work: str
    command: str
    g: float | None = None  # in multiples of G
    seconds: float | None = None
    ratio: tuple[float, str] | None = None  # a multiple of the time of the case with this `work`
    mib: float | None = None  # peak resident memory
    mib_ratio: tuple[float, str] | None = None  # as `ratio`, for memory
    # Its time is what it takes beyond the case with this `work`, divided by this count.
    each_beyond: tuple[int, str] | None = None
    clock: Literal["cpu", "wall"] = "cpu"
    setup: tuple[str, ...] = ()  # untimed commands or scripts that make the input, run once


def further_replays(differing_in: str, options: str, g: float | None = 0.5) -> list[Case]:
    """What each replay of a search costs once the log has been read. In `options`, @ varies."""
    first = f"SDSC-BLUE, first replay of a search over {differing_in}"
    return [Case(first, f"replays 1 wait.mean log={BLUE} {options}"),
            Case(f"SDSC-BLUE, each further replay of a search over {differing_in}",
                 f"replays 21 wait.mean log={BLUE} {options}", g=g, each_beyond=(20, first))]


def per_job_figures(name: str, scenario: str) -> list[Case]:
    """A comparison that also writes every job's figures under each policy, and the report."""
    alone, command = f"{name}, easy and sjbf", f"compare {scenario} --policy easy --policy sjbf"
    return [Case(alone, command),
            Case(f"{alone}, with jobs file and report",
                 f"{command} --jobs-out jobs.csv --report report.html", ratio=(3, alone))]


def capped(plain: str, command: str, caps: tuple[str, ...]) -> list[Case]:
    """The run of the case `plain` under each of some power caps."""
    return [Case(f"{plain}, capped at {cap}", f"{command} --power-cap {cap}", ratio=(2, plain))
            for cap in caps]


def sleeping(name: str, command: str) -> list[Case]:
    """A run as it is, and with idle nodes switched off."""
    return [Case(name, command),
            Case(f"{name}, power saving", f"{command} --power-saving idle=10m", ratio=(2, name))]


def scaling(shape: str, jobs: int, name: str, command: str) -> list[Case]:
    """A shape of make_shape.py; then ten times its jobs; then ten times its nodes and widths."""
    def case(work: str, count: int, width: int) -> Case:
        stem = f"{shape}-{count}-{width}"
        return Case(work, f"{command} --scenario {stem}.json".replace("{last}", str(count)),
                    setup=(f"{{root}}/scripts/make_shape.py {shape} {count} {stem} "
                           f"--width {width}",))
    base = f"Scaling: {shape}, {name}, {jobs:,} jobs"
    return [case(base, jobs, 1),
            replace(case(f"Scaling: {shape}, {name}, ten times the jobs", 10 * jobs, 1),
                    ratio=(15, base), mib_ratio=(12, base)),
            replace(case(f"Scaling: {shape}, {name}, ten times as wide", jobs, 10),
                    ratio=(3, base))]


CASES = [
    Case("SDSC-BLUE, easy", f"run {BLUE} --policy easy", g=1.8, mib=64),
    Case("SDSC-BLUE, cons", f"run {BLUE} --policy cons", g=6),
    Case("SDSC-BLUE, cons, arrival scale 0.8",
         f"run {BLUE} --policy cons --arrival-scale 0.8",
         g=25),
    Case("SDSC-BLUE, easy, arrival scale 0.5", f"run {BLUE} --policy easy --arrival-scale 0.5",
         g=5),
    Case("RICC, easy", f"run {RICC} --policy easy", g=6),
    Case("RICC, cons", f"run {RICC} --policy cons", g=250),
    Case("SDSC-BLUE, responsive", f"run {BLUE} --policy responsive", g=15),
    Case("SDSC-BLUE, ga", f"run {BLUE} --policy ga", g=80),
    Case("SDSC-BLUE, ga, arrival scale 0.8", f"run {BLUE} --policy ga --arrival-scale 0.8", g=250),
    Case("1M generated jobs, easy", "run --generator blue:jobs=1000000"),
    Case("10M generated jobs, easy",
         "run --generator blue:jobs=10000000",
         mib=2048,
         ratio=(12, "1M generated jobs, easy")),
    Case(
        "SDSC-BLUE, easy as a C plug-in",
        f"run {BLUE} --policy plugin:path=./easy.so",
        ratio=(1.5, "SDSC-BLUE, easy"),
        setup=("cc -O2 -shared -fPIC -I{root}/include {root}/examples/plugin/easy.c -o easy.so", )),
    Case("SDSC-BLUE, easy as a Python class",
         f"{{root}}/examples/python/easy.py {BLUE}",
         seconds=10),
    Case("SDSC-BLUE, 100,000 steps of the learning environment",
         f"{{root}}/scripts/bench_steps.py {BLUE} 100000"),
    Case("SDSC-BLUE, easy, 144 nodes",
         f"run {BLUE} --machine blue-horizon",
         ratio=(4, "SDSC-BLUE, easy")),
    Case("1M mixed jobs, 500 nodes", f"run {mixed(1000000, 500)}"),
    Case("1M mixed jobs, 5,000 nodes",
         f"run {mixed(1000000, 5000)}",
         seconds=30,
         mib=1024,
         ratio=(5, "1M mixed jobs, 500 nodes")),
    Case("200,000 mixed jobs, 500 nodes", f"run {mixed(200000, 500)}"),
    Case("200,000 mixed jobs, 500 nodes, contention",
         f"run {mixed(200000, 500)} --interference contention",
         ratio=(2, "200,000 mixed jobs, 500 nodes")),
    Case("250,000 mixed jobs, 1,000 nodes, slurm with fair-share",
         f"run {mixed(250000, 1000)} --policy {FAIR_SHARE}",
         seconds=30),
    Case("1M sacct rows, inspect",
         "inspect sacct.txt",
         seconds=3,
         setup=("{root}/scripts/make_sacct.py 1000000 sacct.txt", )),
    Case("100 replays of SDSC-BLUE, easy, 1 thread",
         f"run {BLUE} --replications 100 --threads 1",
         clock="wall"),
    Case("100 replays of SDSC-BLUE, easy, 2 threads",
         f"run {BLUE} --replications 100 --threads 2",
         g=60,
         clock="wall",
         ratio=(1 / 1.8, "100 replays of SDSC-BLUE, easy, 1 thread"),
         mib_ratio=(1.25, "10 replays of SDSC-BLUE, easy, 2 threads")),
    Case("10 replays of SDSC-BLUE, easy, 2 threads",
         f"run {BLUE} --replications 10 --threads 2",
         clock="wall"),
    *further_replays("seeds", "policy=easy"),
    *further_replays("limits", "policy=easy limit=per=user,jobs=3@"),
    *further_replays("machine sizes", "policy=easy procs=116@"),
    *further_replays("windows", "policy=easy from=@d"),
    Case("Curie, easy", f"run {CURIE} --policy easy", g=15),
    Case("Curie, first 25,000 jobs, compare", f"compare {CURIE} --first 25000", g=40),
    Case("Theta, slurm", f"run {THETA} --policy slurm", g=10),
    Case("Memory, easy", f"run {MEMORY} --policy easy", g=10),
    Case("Busy, slurm with fair-share", f"run {BUSY} --policy {FAIR_SHARE}", g=25),
    Case("Busy, ga", f"run {BUSY} --policy ga", g=60),
    Case("Busy, cons", f"run {BUSY} --policy cons", g=150),
    *(Case(f"Array, {policy}", f"run {ARRAY} --policy {policy}", g=15)
      for policy in ARRAY_POLICIES),
    Case("Array, explain its last job", f"explain {ARRAY} --job 100000", g=10),
    Case("Many running, easy, checked", f"run {MANY_RUNNING} --check", g=15),
    Case("1M lublin jobs, saf", "run --generator lublin:jobs=1000000 --policy saf", g=30),
    Case("1M lublin jobs, wfp3", "run --generator lublin:jobs=1000000 --policy wfp3", g=100),
    Case("KTH-SP2, calibrate, 2 threads", f"calibrate {KTH} --threads 2", seconds=10, clock="wall"),
    Case("KTH-SP2, tune four settings of slurm, 300 runs, 2 threads",
         f"tune {KTH} --threads 2 --runs 300 --vary policy.PriorityFavorSmall=no,yes "
         "--vary policy.PriorityWeightAge=0..100000 --vary policy.PriorityWeightJobSize=0..100000 "
         "--vary policy.bf_window=60..10080:log",
         seconds=30,
         clock="wall"),
    Case("KTH-SP2, tune slurm's usual settings, 300 runs, 2 threads",
         f"tune {KTH} --policy slurm --threads 2 --runs 300",
         seconds=30,
         clock="wall"),
    Case("SDSC-BLUE, calibrate, 2 threads",
         f"calibrate {BLUE} --threads 2",
         seconds=90,
         clock="wall"),
    *(case for policy in ("easy", "cons", "slurm")
      for case in sleeping(f"Theta with watts, {policy}", f"run {POWERED_THETA} --policy {policy}")
      ),
    *sleeping(
        "200,000 mixed jobs, 500 nodes that boot",
        f"run {mixed(200000, 500)} --machine-set nodes.cpu.power.boot_time=3m "
        "--machine-set nodes.gpu.power.boot_time=3m"),
    *(case for policy in ("easy", "cons", "slurm")
      for case in capped(f"Theta with watts, {policy}", f"run {POWERED_THETA} --policy {policy}",
                         ("1.2MW", "1.1MW"))
      ),
    *per_job_figures("Curie", CURIE),
    *per_job_figures("Theta", THETA),
    *per_job_figures("Memory", MEMORY),
    *per_job_figures("Busy", BUSY),
    *per_job_figures("Array", ARRAY),
    *per_job_figures("Many running", MANY_RUNNING),
    *scaling("wide", 30000, "easy", "run"),
    *scaling("wide", 30000, "easy, checked", "run --check"),
    *scaling("wide", 10000, "slurm", "run --policy slurm"),
    *scaling("memory", 20000, "easy", "run"),
    *scaling("busy", 50000, "easy", "run"),
    *scaling("busy", 30000, "slurm with fair-share", f"run --policy {FAIR_SHARE}"),
    *scaling("busy", 30000, "ga", "run --policy ga"),
    *scaling("busy", 30000, "cons", "run --policy cons"),
    *(case for policy in ("easy", "cons", "ga", "slurm")
      for case in scaling("array", 100000, policy, f"run --policy {policy}")),
    *scaling("array", 100000, "explain", "explain --job {last}"),
    *scaling("many-running", 100000, "easy, checked", "run --check"),
]
