"""The experiments: for each, the site's rules and the jobs that a seed draws."""
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from live_slurm import site
from live_slurm.site import Rules

SLOT_SECONDS = 3
JOBS = 72
BATCH_SIZE = 4
FIRST_BATCHES = 4  # these come in a row, to fill the machine
BATCH_GAP_SLOTS = 4
SHORT_MINUTES = 30
RESERVATION = "course"
RESERVATION_SLOT = 24


@dataclass
class Job:
    user: str
    slot: int  # of its submission
    minutes: int  # its time limit
    slots: int  # how long it runs, at least
    options: list[str] = field(default_factory=list)  # {N} is the id of the Nth job
    tasks: int = 1
    may_be_awaited: bool = True
    release_slots: int = 0  # after its submission
    cancel_slots: int = 0


Trait = Callable[[random.Random, Job, list[Job]], None]


class Experiment(NamedTuple):
    rules: Rules
    traits: tuple[Trait, ...]  # each adds options to a job, given the earlier jobs
    share_of_starts: float = 0.95  # what a replay must match
    share_of_nodes: float = 0.90
    has_reservation: bool = False
    has_drain: bool = False


class Workload(NamedTuple):
    jobs: list[Job]
    chores: dict[int, list[str]]  # by slot, the arguments of a call of scontrol


def whole_nodes(chance: random.Random, job: Job, _: list[Job]) -> None:
    job.options += chance.choices(
        [f"-p cpu -N {chance.choice([1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 6])} --ntasks-per-node=16",
         "-p gpu -N 1 --ntasks-per-node=16 -C volta --gres=gpu:v100:2",
         "-p gpu -N 1 --ntasks-per-node=32 -C ampere --gres=gpu:a100:4"], [84, 8, 8])[0].split()


def mixed_sizes(chance: random.Random, job: Job, _: list[Job]) -> None:
    pick = chance.choice
    cpu = pick(["cpu", "cpu", "cpu,gpu", "all"] + 3 * ["short", "cpu,short"]
               * (job.minutes <= SHORT_MINUTES))
    job.options += chance.choices([
        f"-p {cpu} -N 1 -n 1 -c {pick([4, 6, 8, 12, 16])} --mem={pick([8, 16, 24, 32, 56])}G",
        f"-p cpu -N {pick([2, 2, 3])} --ntasks-per-node={pick([8, 12, 16])} "
        f"--mem={pick([16, 32, 48])}G",
        f"-p {pick(['cpu', 'all'])} -n {pick([12, 20, 24, 40])} --mem-per-cpu={pick([1, 2, 4])}G",
        "-p cpu -N 2 --exclusive --mem=60G",
        f"-p all -N 1 -n 1 -c {pick([4, 8])} --mem={pick([100, 180])}G",
        f"-p gpu -N 1 -n 1 -c {pick([4, 8, 12])} --mem={pick([32, 64, 96])}G "
        f"--gres=gpu:{pick(['1', '2', 'v100:1', 'v100:2', 'a100:1', 'a100:2', 'a100:4'])}",
        "-p gpu -N 2 --ntasks-per-node=8 --mem=48G --gres=gpu:a100:2",
    ], [36, 22, 16, 6, 5, 13, 2])[0].split()
    job.slots += 8


def qos_among(**weights: int) -> Trait:
    def choose(chance: random.Random, job: Job, _: list[Job]) -> None:
        job.options.append("--qos=" + chance.choices(list(weights), list(weights.values()))[0])
    return choose


def switches(chance: random.Random, job: Job, _: list[Job]) -> None:
    if job.options[job.options.index("-N") + 1] in "234" and chance.random() < 0.4:
        job.options.append("--switches=1@5:00")


def workflow(chance: random.Random, job: Job, earlier: list[Job]) -> None:
    awaited = [number for number, other in enumerate(earlier) if other.may_be_awaited][-8:]
    kind = chance.choices(["plain", "array", "dependent", "nice", "hold", "begin", "cancel"],
                          [48, 5, 17 if awaited else 0, 12, 6, 6, 6])[0]
    if kind == "array":
        job.tasks = chance.randint(4, 7)
        job.options = f"-p cpu -N 1 --ntasks-per-node=16 --array=1-{job.tasks}%2".split()
    elif kind == "dependent":
        condition = chance.choice(["afterok", "afterany"])
        job.options.append(f"--dependency={condition}:{{{chance.choice(awaited)}}}")
    elif kind == "nice":
        job.options.append(f"--nice={chance.choice([100, 500])}")
    elif kind == "hold":
        job.options.append("--hold")
        job.release_slots = chance.randint(8, 25)
    elif kind == "begin":
        job.options.append(f"--begin=now+{chance.randint(8, 20) * SLOT_SECONDS + 1}")
    elif kind == "cancel":
        job.options = "-p cpu -N 5 --ntasks-per-node=16".split()
        job.cancel_slots = chance.randint(4, 12)
        job.may_be_awaited = False


MULTIFACTOR = "PriorityType=priority/multifactor "
FAIR_SHARE = MULTIFACTOR + """PriorityCalcPeriod=1 PriorityDecayHalfLife=5 PriorityMaxAge=10
    PriorityWeightFairshare=100000 PriorityWeightAge=40000 """
PREEMPTION = "PreemptType=preempt/qos PreemptMode=REQUEUE "
GPU_QOS = "gpupart MaxTRESPerUser=gres/gpu=4"

EXPERIMENTS = {
    "plain": Experiment(Rules(), (whole_nodes,)),
    "nodes": Experiment(Rules(), (mixed_sizes,)),
    "qos": Experiment(
        Rules(MULTIFACTOR + "PriorityWeightQOS=10000", "QOS=gpupart",
              ("normal Priority=50 MaxTRESPerUser=cpu=96", "high Priority=100 MaxJobsPerUser=1",
               "low Priority=10 GrpTRES=cpu=96", GPU_QOS)),
        (whole_nodes, qos_among(normal=5, high=2, low=3))),
    "preempt": Experiment(
        Rules(MULTIFACTOR + PREEMPTION + "PriorityWeightQOS=10000", "",
              ("normal Priority=50", "scavenger Priority=10 PreemptMode=requeue",
               "spot Priority=20 PreemptMode=cancel",
               "urgent Priority=100 Preempt=scavenger,spot")),
        (whole_nodes, qos_among(normal=3, scavenger=3, spot=2, urgent=2))),
    "fairshare": Experiment(Rules(FAIR_SHARE), (whole_nodes,)),
    "topology": Experiment(Rules("TopologyPlugin=topology/tree"), (whole_nodes, switches)),
    "workflow": Experiment(Rules(MULTIFACTOR + "PriorityWeightPartition=10000"),
                           (whole_nodes, workflow), share_of_starts=0.85, share_of_nodes=0,
                           has_reservation=True, has_drain=True),
    "everything": Experiment(
        Rules(FAIR_SHARE + PREEMPTION + """PriorityWeightQOS=70000 PriorityWeightJobSize=10000
              PriorityWeightPartition=5000""",
              'QOS=gpupart PriorityJobFactor=2 TRESBillingWeights="CPU=1,Mem=0.125G,GRES/gpu=8"',
              ("normal Priority=50 MaxTRESPerUser=cpu=80",
               "scavenger Priority=10 PreemptMode=requeue GrpTRES=cpu=96",
               "urgent Priority=100 Preempt=scavenger MaxJobsPerUser=1", GPU_QOS)),
        (mixed_sizes, workflow, qos_among(normal=11, scavenger=6, urgent=3)),
        share_of_starts=0.85, share_of_nodes=0, has_drain=True),
}


def draw_jobs(chance: random.Random, experiment: Experiment) -> list[Job]:
    jobs: list[Job] = []
    # With limits that all differ, backfill meets few ties.
    for number, minutes in enumerate(chance.sample(range(5, 181), JOBS)):
        batch = number // BATCH_SIZE
        slot = batch + max(batch + 1 - FIRST_BATCHES, 0) * (BATCH_GAP_SLOTS - 1)
        job = Job(chance.choice(list(site.USERS)), slot, minutes, chance.randint(3, 10))
        for trait in experiment.traits:
            trait(chance, job, jobs)
        jobs.append(job)
        if sum(each.tasks for each in jobs) >= JOBS:
            break
    return jobs


def draw(name: str, seed: int) -> Workload:
    chance = random.Random(f"{name} {seed}")
    experiment = EXPERIMENTS[name]
    workload = Workload(draw_jobs(chance, experiment), {})
    if experiment.has_reservation:
        workload.jobs.extend(
            Job(user, slot, 2, chance.randint(8, 14),
                f"-p cpu -N 1 --ntasks-per-node=16 --reservation={RESERVATION}".split())
            for user, slot in [("ed", 5), ("flo", 9), ("ed", 13)])
    if experiment.has_drain:
        node = f"NodeName=c{chance.randint(1, 9):02}"
        workload.chores[12] = ["update", node, "State=DRAIN", "Reason=repair"]
        workload.chores[48] = ["update", node, "State=RESUME"]
    return workload
