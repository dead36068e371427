#!/usr/bin/env python3
"""How much more does a co-scheduled machine do than a separate one of the same price?

Prints the answer of a formula beside that of simulations. Edit envelope.json, or name a copy.
BATCHLAB names the program. docs/reference/coscheduling.md derives the formula.
"""
import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

MODELS = ("none", "contention", "contention:isolation=all")
JOBS_MAX = 1_000_000
COPIES_MAX = 10


@dataclass(frozen=True)
class Part:
    nodes: int
    cores: int  # of a node, like the price
    price: float


@dataclass(frozen=True)
class Machine:
    gpu: Part
    cpu: Part
    lent: int  # the cores of each GPU node that CPU jobs may have

    def price(self) -> float:
        return self.gpu.nodes * self.gpu.price + self.cpu.nodes * self.cpu.price

    def cpu_job_cores(self) -> int:
        return self.cpu.nodes * self.cpu.cores + self.gpu.nodes * self.lent


def envelope(separate: Machine, lent: int) -> float:
    """The price over what is left of it without the CPU nodes that the lent cores replace."""
    replaced = min(separate.cpu.nodes, separate.gpu.nodes * lent / separate.cpu.cores)
    return separate.price() / (separate.price() - replaced * separate.cpu.price)


def gain(machine: Machine, separate: Machine) -> float:
    """The mix of work stays, so the kind of job that gains less sets the pace."""
    return min(machine.gpu.nodes / separate.gpu.nodes,
               machine.cpu_job_cores() / separate.cpu_job_cores())


def best_purchase(separate: Machine, lent: int) -> Machine:
    """The co-scheduled machine of whole nodes that gains most, for no more money."""
    budget, gpu, cpu = separate.price(), separate.gpu, separate.cpu
    purchases = (Machine(replace(gpu, nodes=nodes),
                         replace(cpu, nodes=int((budget - nodes * gpu.price) / cpu.price + 1e-9)),
                         lent)
                 for nodes in range(gpu.nodes, int(budget / gpu.price + 1e-9) + 1))
    return max(purchases, key=lambda machine: gain(machine, separate))


def stand_ins(separate: Machine, shared: Machine) -> tuple[Machine, Machine]:
    """The machines that are simulated. A CPU code fills a CPU node or the lent cores, and scales
    with them, so the CPU nodes' cores are regrouped into nodes as large as what is lent. Smaller
    jobs that fitted both would slow each other, which the formula's codes do not. Both machines
    are taken several times over if that brings them nearer to whole nodes."""
    size = shared.lent or shared.cpu.cores
    common = math.gcd(size, math.gcd(separate.cpu.nodes, shared.cpu.nodes) * shared.cpu.cores)
    copies = min(size // common, COPIES_MAX)

    def regrouped(machine: Machine) -> Machine:
        nodes = math.ceil(copies * machine.cpu.nodes * machine.cpu.cores / size)
        return replace(machine, gpu=replace(machine.gpu, nodes=copies * machine.gpu.nodes),
                       cpu=replace(machine.cpu, nodes=nodes, cores=size))

    return regrouped(separate), regrouped(shared)


def describe(machine: Machine) -> str:
    """As a machine file. GPU jobs go first, or CPU jobs would take more than is lent."""
    groups = [{"name": "cpu", "count": machine.cpu.nodes, "cores": machine.cpu.cores},
              {"name": "gpu", "count": machine.gpu.nodes, "cores": machine.gpu.cores, "gpus": 1}]
    return json.dumps({"nodes": groups, "queues": [
        {"name": "cpu", "nodes": ["cpu", "gpu"] if machine.lent else ["cpu"]},
        {"name": "gpu", "nodes": ["gpu"]}]})


def backlog(separate: Machine, lent: int, hours: int) -> str:
    """Jobs of an hour that fill the separate machine for so long. The GPU jobs come first."""
    kinds = [(separate.gpu.nodes * hours, f"{separate.gpu.cores - lent},1,gpu"),
             (separate.cpu.nodes * hours, f"{separate.cpu.cores},0,cpu")]
    if sum(count for count, _ in kinds) > JOBS_MAX:
        sys.exit(f"envelope.py: that takes more than {JOBS_MAX:,} jobs; give fewer --hours, or "
                 "divide both numbers of nodes alike, which leaves the gain as it is")
    jobs = (job for count, job in kinds for _ in range(count))
    return "job_id,submit,runtime,limit,nodes,cores,gpus,queue\n" + "".join(
        f"{number},0,1h,1h,1,{job}\n" for number, job in enumerate(jobs, 1))


def makespan(machine: Machine, log: Path, model: str) -> float:
    described = log.with_name("machine.json")
    described.write_text(describe(machine))
    done = subprocess.run([os.environ.get("BATCHLAB", "batchlab"), "run", log, "--machine",
                           described, "--policy", "easy", "--interference", model, "--format",
                           "json"], capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return float(json.loads(done.stdout)["runs"][0]["makespan"])


def read_inputs(path: Path) -> tuple[Machine, int]:
    """The separate machine, and the whole cores that a GPU node would lend."""
    try:
        given = json.loads(path.read_text("utf-8-sig"))
        gpu, cpu = Part(**given["gpu"]), Part(**given["cpu"])
        lent = round(given["lent"] * gpu.cores)
        if not all(isinstance(count, int) and count > 0 and part.price > 0
                   for part in (gpu, cpu) for count in (part.nodes, part.cores)):
            raise ValueError("nodes and cores must be positive whole numbers, and prices positive")
        if not 0 <= lent < gpu.cores:
            raise ValueError('"lent" is a share, such as 0.75, and must leave GPU jobs a core')
    except (OSError, ValueError, TypeError, KeyError) as error:
        cause = f"the key {error} is missing" if isinstance(error, KeyError) else error
        sys.exit(f"envelope.py: {path}: {cause}")
    return Machine(gpu, cpu, 0), lent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("inputs", nargs="?", type=Path, default=Path(__file__).with_suffix(".json"))
    parser.add_argument("--hours", type=int, default=200, help="of work for the separate machine")
    arguments = parser.parse_args()
    if arguments.hours < 1:
        parser.error("--hours must be at least 1")
    separate, lent = read_inputs(arguments.inputs)
    shared = best_purchase(separate, lent)
    before, after = stand_ins(separate, shared)
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "backlog.csv")
        log.write_text(backlog(before, lent, arguments.hours))
        simulated = [makespan(before, log, model) / makespan(after, log, model)
                     for model in MODELS]
    for name, machine in ("Separate", separate), ("Co-scheduled", shared):
        print(f"{name}: {machine.gpu.nodes} GPU nodes that lend {machine.lent} cores each and "
              f"{machine.cpu.nodes} CPU nodes, for {machine.price():,.0f}")
    print("\n| Throughput over the separate machine's | |\n|---|---|")
    print(f"| Formula | {envelope(separate, lent):.3f} |")
    print(f"| Formula, with whole nodes | {gain(shared, separate):.3f} |")
    for model, ratio in zip(MODELS, simulated):
        print(f"| Simulated, `--interference {model}` | {ratio:.3f} |")


if __name__ == "__main__":
    main()
