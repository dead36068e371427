"""A script as written for the first release of the Python package. It prints what it learns."""
import batchlab

JOB = "cores gpus nodes memory planned limit submit arrival start priority user account queue index"
ROW = "id user account queue state submit start end wait limit cores gpus memory charge"


class ShortestFirst(batchlab.Policy):
    name = "shortest"

    def schedule(self, simulation):
        blocked = None
        for job in sorted(simulation.waiting, key=lambda job: (job.planned, job.index)):
            if not simulation.try_start(job) and not blocked:
                blocked = job
                assert simulation.earliest(job) == simulation.reserve(job) > simulation.now
                assert simulation.value(job, simulation.now + job.limit) >= 0
        if blocked:
            simulation.release(blocked)


workload = batchlab.Workload("jobs.csv", procs=64)
result = batchlab.run(workload, policy=["easy", ShortestFirst()], arrival_scale=0.5, check=True)
print([(run["policy"], round(run["wait.mean"], 3)) for run in result.runs])
print(result.document["experiment"]["jobs"], isinstance(result.notes, list))
for row in result.jobs()[::6]:
    print(*(row[key] for key in ROW.split()))

with batchlab.Simulation(workload, name="stepped", first=8) as simulation:
    while simulation.advance():
        print(simulation.now, simulation.cores, simulation.free_cores, len(simulation.running),
              [job.index for job in simulation.ended])
        for job in simulation.waiting:
            if job.cores <= simulation.free_cores:
                simulation.start(job)
                print(*(getattr(job, key) for key in JOB.split()), job in simulation.arrived)
        if simulation.waiting:
            simulation.wake(simulation.now + 600)
    print(simulation.result().runs[0]["wait.max"])

try:
    batchlab.run(policy="no-such-policy")
except batchlab.Error:
    print("refused")
