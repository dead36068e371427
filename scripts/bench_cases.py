"""What `make bench` measures. To add a benchmark, add a Case."""
from dataclasses import dataclass
from typing import Literal

BLUE = "{data}/swf/SDSC-BLUE-2000-4.2-cln.swf.gz"
RICC = "{data}/swf/RICC-2010-2.swf.gz"


def mixed(jobs: int, nodes: int) -> str:
    """Arguments for mixed jobs at load 0.9 on a machine with a fifth of its nodes for GPUs."""
    cpu, gpu = nodes * 4 // 5, nodes // 5
    return (f"--generator mixed:jobs={jobs},load=0.9,cpu-nodes={cpu},gpu-nodes={gpu} "
            f"--machine mixed --machine-set nodes.cpu.count={cpu} "
            f"--machine-set nodes.gpu.count={gpu}")


@dataclass(frozen=True)
class Case:
    """A command and its upper limits; it meets its target if it keeps to all that are given.

    A command is batchlab's arguments, unless it starts with a Python script or `cc`. It runs in a
    scratch folder that all cases share. `{data}` holds the real inputs; `{root}` is the project.
    """

    work: str
    command: str
    g: float | None = None  # in multiples of G
    seconds: float | None = None
    ratio: tuple[float, str] | None = None  # a multiple of the time of the case with this `work`
    mib: float | None = None  # peak resident memory
    mib_ratio: tuple[float, str] | None = None  # as `ratio`, for memory
    clock: Literal["cpu", "wall"] = "cpu"
    setup: tuple[str, ...] = ()  # untimed commands or scripts that make the input, run once


CASES = [
    Case("SDSC-BLUE, easy", f"run {BLUE} --policy easy", g=2, mib=64),
    Case("SDSC-BLUE, cons", f"run {BLUE} --policy cons", g=6),
    Case("SDSC-BLUE, cons, arrival scale 0.8", f"run {BLUE} --policy cons --arrival-scale 0.8",
         g=25),
    Case("SDSC-BLUE, easy, arrival scale 0.5", f"run {BLUE} --policy easy --arrival-scale 0.5",
         g=5),
    Case("RICC, easy", f"run {RICC} --policy easy", g=6),
    Case("RICC, cons", f"run {RICC} --policy cons", g=250),
    Case("SDSC-BLUE, ga", f"run {BLUE} --policy ga", g=80),
    Case("SDSC-BLUE, ga, arrival scale 0.8", f"run {BLUE} --policy ga --arrival-scale 0.8", g=250),
    Case("1M generated jobs, easy", "run --generator blue:jobs=1000000"),
    Case("10M generated jobs, easy", "run --generator blue:jobs=10000000", mib=2048,
         ratio=(12, "1M generated jobs, easy")),
    Case("SDSC-BLUE, easy as a C plug-in", f"run {BLUE} --policy plugin:path=./easy.so",
         ratio=(1.5, "SDSC-BLUE, easy"),
         setup=("cc -O2 -shared -fPIC -I{root}/include {root}/examples/plugin/easy.c -o easy.so",)),
    Case("SDSC-BLUE, easy as a Python class", f"{{root}}/examples/python/easy.py {BLUE}",
         seconds=10),
    Case("SDSC-BLUE, easy, 144 nodes", f"run {BLUE} --machine blue-horizon",
         ratio=(4, "SDSC-BLUE, easy")),
    Case("1M mixed jobs, 500 nodes", f"run {mixed(1000000, 500)}"),
    Case("1M mixed jobs, 5,000 nodes", f"run {mixed(1000000, 5000)}", seconds=30, mib=1024,
         ratio=(5, "1M mixed jobs, 500 nodes")),
    Case("200,000 mixed jobs, 500 nodes", f"run {mixed(200000, 500)}"),
    Case("200,000 mixed jobs, 500 nodes, contention",
         f"run {mixed(200000, 500)} --interference contention",
         ratio=(2, "200,000 mixed jobs, 500 nodes")),
    Case("250,000 mixed jobs, 1,000 nodes, slurm with fair-share",
         f"run {mixed(250000, 1000)} "
         "--policy slurm:PriorityWeightFairshare=10000,PriorityWeightAge=1000", seconds=30),
    Case("1M sacct rows, inspect", "inspect sacct.txt", seconds=3,
         setup=("{root}/scripts/make_sacct.py 1000000 sacct.txt",)),
    Case("100 replays of SDSC-BLUE, easy, 1 thread", f"run {BLUE} --replications 100 --threads 1",
         clock="wall"),
    Case("100 replays of SDSC-BLUE, easy, 2 threads", f"run {BLUE} --replications 100 --threads 2",
         g=60, clock="wall", ratio=(1 / 1.8, "100 replays of SDSC-BLUE, easy, 1 thread"),
         mib_ratio=(1.25, "10 replays of SDSC-BLUE, easy, 2 threads")),
    Case("10 replays of SDSC-BLUE, easy, 2 threads", f"run {BLUE} --replications 10 --threads 2",
         clock="wall"),
]
