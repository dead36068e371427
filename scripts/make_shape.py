#!/usr/bin/env python3
"""Writes an invented log of a shape that is hard on schedulers, with a machine for it.

STEM.csv gets the jobs, and STEM.json a scenario that replays them, for batchlab's --scenario.
"""
import argparse
import json
import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

HOUR = 3600
LIMITS = [hours * HOUR for hours in (1, 4, 12, 24, 48, 168)]
LOAD = 0.9  # of the shapes whose jobs arrive steadily; at 1 the queue would grow with the log

# Nodes of a site that has grown over the years: name, count, cores, GiB and GPUs.
MIXED_NODES = [("cpu", 100, 64, 256, 0), ("new", 60, 128, 512, 0), ("big", 10, 64, 2048, 0),
               ("gpu", 30, 64, 512, 4)]
PLAIN_NODES, PLAIN_CORES = 5000, 16

Machine = dict[str, object]


@dataclass
class Job:
    runtime: int
    limit: int
    cores: int
    gib: float = 0
    nodes: int = 0
    gpus: int = 0
    user: int = 0
    submit: int = 0


def arrive_within(draw: random.Random, jobs: list[Job], span: float) -> list[Job]:
    for job, time in zip(jobs, sorted(draw.uniform(0, span) for _ in jobs)):
        job.submit = int(time)
    return jobs


def draw_times(draw: random.Random) -> tuple[int, int]:
    """A run time and its limit. Most jobs use a small part of what they ask for."""
    limit = draw.choice(LIMITS)
    return max(30, int(limit * draw.random() ** 3)), limit


def draw_user(draw: random.Random) -> int:
    return int(2000 * draw.random() ** 2)


def array(draw: random.Random, count: int) -> list[Job]:
    """One array, whose tasks all arrive at once."""
    return [Job(draw.randrange(1800, 5400), 4 * HOUR, 1, 2) for _ in range(count)]


def many_running(draw: random.Random, count: int) -> list[Job]:
    """Long narrow jobs, most of which run at once."""
    return arrive_within(draw, [
        Job(draw.randrange(20000, 80000), draw.choice(LIMITS[3:]), draw.choice((1, 2, 4)), 4,
            user=draw.randrange(2000)) for _ in range(count)], HOUR)


def memory(draw: random.Random, count: int) -> list[Job]:
    """A flood of narrow jobs that each ask for different memory."""
    def job() -> Job:
        cores = draw.choice((1, 2, 4, 8))
        return Job(draw.randrange(600, 7200), draw.choice(LIMITS[1:]), cores,
                   cores * draw.uniform(1, 8), user=draw.randrange(50))
    return arrive_within(draw, [job() for _ in range(count)], HOUR)


def busy(draw: random.Random, count: int) -> list[Job]:
    """Narrow, single-node, multi-node and GPU jobs of many users."""
    def job() -> Job:
        runtime, limit = draw_times(draw)
        user, sort = draw_user(draw), draw.random()
        if sort < 0.6:
            cores = draw.choice((1, 1, 1, 2, 4, 8, 16))
            return Job(runtime, limit, cores, cores * draw.choice((1, 2, 4, 8)), user=user)
        if sort < 0.83:
            cores = draw.choice((16, 32, 64))
            return Job(runtime, limit, cores, cores * draw.choice((2, 3, 4)), 1, user=user)
        if sort < 0.88:
            nodes = draw.choice((2, 2, 4, 4, 8, 16))
            return Job(runtime, limit, 64 * nodes, 200 * nodes, nodes, user=user)
        gpus = draw.choice((1, 1, 1, 2, 4))
        return Job(runtime, limit, 8 * gpus, 64 * gpus, 1, gpus, user)
    jobs = [job() for _ in range(count)]
    cores = sum(nodes * each for _, nodes, each, _, gpus in MIXED_NODES if not gpus)
    work = sum(job.cores * job.runtime for job in jobs if not job.gpus)
    return arrive_within(draw, jobs, work / cores / LOAD)


def wide(draw: random.Random, count: int) -> list[Job]:
    """Jobs of up to half of a large machine of equal nodes."""
    def job() -> Job:
        runtime, limit = draw_times(draw)
        nodes = 2 ** int(math.log2(PLAIN_NODES) * draw.random() ** 2 * 0.95)
        return Job(runtime, limit, nodes * PLAIN_CORES, user=draw_user(draw))
    jobs = [job() for _ in range(count)]
    work = sum(job.cores * job.runtime for job in jobs)
    return arrive_within(draw, jobs, work / (PLAIN_NODES * PLAIN_CORES) / LOAD)


def mixed_machine(width: int) -> Machine:
    return {"nodes": [{"name": name, "count": width * count, "cores": cores, "memory": f"{gib}GiB",
                       "gpus": gpus} for name, count, cores, gib, gpus in MIXED_NODES],
            "queues": [{"name": "normal", "nodes": ["cpu", "new", "big"], "default": True},
                       {"name": "gpu", "nodes": ["gpu"]}]}


def plain_machine(width: int) -> Machine:
    return {"nodes": [{"name": "n", "count": width * PLAIN_NODES, "cores": PLAIN_CORES}]}


# Each shape's jobs; and for a number of jobs and a width, its machine or the size of its pool.
SHAPES: dict[str, tuple[Callable[[random.Random, int], list[Job]],
                        Callable[[int, int], Machine | int]]] = {
    "array": (array, lambda _, width: 1000 * width),
    "many-running": (many_running, lambda count, width: 2 * count * width),
    "memory": (memory, lambda _, width: mixed_machine(width)),
    "busy": (busy, lambda _, width: mixed_machine(width)),
    "wide": (wide, lambda _, width: plain_machine(width)),
}


def rows(jobs: list[Job], width: int) -> Iterator[str]:
    yield "job_id,submit,runtime,cores,limit,nodes,memory,gpus,user,account,queue\n"
    for number, job in enumerate(jobs, 1):
        yield (f"{number},{job.submit},{job.runtime},{job.cores * width},{job.limit},"
               f"{job.nodes * width or ''},{round(job.gib * 1024) * width}M,{job.gpus * width},"
               f"u{job.user},a{job.user // 10},{'gpu' if job.gpus else 'normal'}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("jobs", type=int)
    parser.add_argument("stem")
    parser.add_argument("--width", type=int, default=1,
                        help="multiplies the machine, and all that each job asks for")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    draw_jobs, make_machine = SHAPES[options.shape]
    log = Path(f"{options.stem}.csv")
    with log.open("w", encoding="ascii") as file:
        file.writelines(rows(draw_jobs(random.Random(options.seed), options.jobs), options.width))
    scenario: dict[str, object] = {"log": log.name}
    machine = make_machine(options.jobs, options.width)
    if isinstance(machine, int):
        scenario["procs"] = machine
    else:
        nodes = Path(f"{options.stem}-machine.json")
        nodes.write_text(json.dumps(machine), encoding="ascii")
        scenario["machine"] = nodes.name
    Path(f"{options.stem}.json").write_text(json.dumps(scenario), encoding="ascii")


if __name__ == "__main__":
    main()
