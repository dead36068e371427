"""Tries each job out of turn in branches that EASY plays out, and races EASY itself.

    python3 look_ahead.py [LOG]
"""
from __future__ import annotations

import sys

import batchlab


def cost(simulation: batchlab.Simulation, first: batchlab.Job | None) -> float:
    """The sum of the bounded slowdowns if `first` starts now, and EASY decides all else."""
    with batchlab.Branch(simulation) as branch:
        if first:
            branch.start(branch.job(first))
        return sum(job.bounded_slowdown() for job in branch.play("easy").values())


class LookAhead(batchlab.Policy):
    """Starts each job out of turn for which that turns out better, and then does as EASY does."""

    def schedule(self, simulation: batchlab.Simulation) -> None:
        for job in simulation.waiting:
            if simulation.fits(job) and cost(simulation, job) < cost(simulation, None):
                simulation.start(job)
        has_reserved = False
        for job in simulation.waiting:
            if not simulation.try_start(job) and not has_reserved and not simulation.holder(job):
                simulation.reserve(job)
                has_reserved = True


if __name__ == "__main__":
    for row in batchlab.run(sys.argv[1:], policy=["easy", LookAhead()]).runs:
        print(f"{row['policy']}: mean bounded slowdown {row['bounded_slowdown.mean']:.2f}, "
              f"mean wait {row['wait.mean']:.0f} s, longest {row['wait.max']:.0f} s")
