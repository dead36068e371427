"""What `make bench` measures. To add a benchmark, add a Case."""
from dataclasses import dataclass
from typing import Literal

BLUE = "{data}/swf/SDSC-BLUE-2000-4.2-cln.swf.gz"


def mixed(jobs: int, nodes: int) -> str:
    """Arguments for mixed jobs at load 0.9 on a machine with a fifth of its nodes for GPUs."""
    cpu, gpu = nodes * 4 // 5, nodes // 5
    return (f"--generator mixed:jobs={jobs},load=0.9,cpu-nodes={cpu},gpu-nodes={gpu} "
            f"--machine mixed --machine-set nodes.cpu.count={cpu} "
            f"--machine-set nodes.gpu.count={gpu}")


@dataclass(frozen=True)
class Case:
    """A command and its upper limits; it meets its target if it keeps to all that are given.

    Commands are batchlab's arguments, run in a scratch folder that all cases share. In them
    `{data}` is the folder of real inputs, `{root}` the project and `{build}` the build folder.
    """

    work: str
    command: str
    g: float | None = None  # in multiples of G
    seconds: float | None = None
    ratio: tuple[float, str] | None = None  # a multiple of the time of the case with this `work`
    mib: float | None = None  # peak resident memory
    clock: Literal["cpu", "wall"] = "cpu"
    setup: tuple[str, ...] = ()  # untimed commands or scripts that make the input, run once


CASES = [
    Case("SDSC-BLUE, easy", f"run {BLUE} --policy easy", g=3, mib=100),
    Case("SDSC-BLUE, cons", f"run {BLUE} --policy cons", g=15),
    Case("SDSC-BLUE, ga", f"run {BLUE} --policy ga", g=250),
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
         g=60, clock="wall", ratio=(1 / 1.8, "100 replays of SDSC-BLUE, easy, 1 thread")),
    Case("10 replays of SDSC-BLUE, easy, 2 threads", f"run {BLUE} --replications 10 --threads 2",
         clock="wall"),
]
