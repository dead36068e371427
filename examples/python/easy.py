"""EASY backfilling as a Python class, racing the built-in one.

    python3 easy.py [LOG]
"""
import sys

import batchlab


class Easy(batchlab.Policy):
    """Starts whatever does not delay the first job that has to wait."""

    def schedule(self, simulation: batchlab.Simulation) -> None:
        free = simulation.free_cores
        blocked, reserved = None, False
        for job in simulation.waiting if free else ():
            if job.cores <= free:
                if blocked and not reserved:  # only once there is a job that could delay it
                    simulation.reserve(blocked)
                    reserved = True
                if simulation.try_start(job):
                    free = simulation.free_cores
                    continue
            if not blocked and not simulation.holder(job):  # a start may have filled its limit
                blocked = job


if __name__ == "__main__":
    for row in batchlab.run(sys.argv[1:], policy=["easy", Easy()]).runs:
        print(f"{row['policy']}: mean wait {row['wait.mean']:.3f} s")
