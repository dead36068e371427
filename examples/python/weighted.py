"""A policy with a parameter, for the program's own commands.

    batchlab compare --policy easy --policy python:path=weighted.py,weight=2
    batchlab tune --policy python:path=weighted.py,weight=2 --vary policy.weight=0..9
"""
import batchlab


class Weighted(batchlab.Policy):
    """Backfills a queue in which each second that a job plans counts against its wait."""

    def __init__(self, weight: float = 1) -> None:
        self.weight = weight

    def schedule(self, simulation: batchlab.Simulation) -> None:
        has_reserved = False
        for job in sorted(simulation.waiting if simulation.free_cores else (),
                          key=lambda job: job.arrival + self.weight * job.planned):
            has_started = job.cores <= simulation.free_cores and simulation.try_start(job)
            if not has_started and not has_reserved:
                simulation.reserve(job)
                has_reserved = True
