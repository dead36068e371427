"""Learns how to order the queue, by hill climbing on the mean bounded slowdown.

    python3 learn.py [LOG]
"""
import math
import random
import sys

import batchlab

EPISODES = 12


def score(job: batchlab.Job, now: float, weights: list[float]) -> float:
    features = (now - job.arrival, job.planned, job.cores)
    return sum(weight * math.log1p(feature) for weight, feature in zip(weights, features))


def episode(workload: batchlab.Workload, weights: list[float]) -> float:
    simulation = batchlab.Simulation(workload, name="learner")
    while simulation.advance():
        for job in sorted(simulation.waiting, key=lambda job: -score(job, simulation.now, weights)):
            if not simulation.try_start(job):
                break
    return float(simulation.result().runs[0]["bounded_slowdown.mean"])


workload = batchlab.Workload(sys.argv[1:], first=1000)
chance = random.Random(1)
best, lowest = [1.0, 0.0, 0.0], math.inf  # first come, first served
for number in range(EPISODES):
    trial = [weight + chance.gauss(0, 1) for weight in best] if number else best
    slowdown = episode(workload, trial)
    if slowdown < lowest:
        best, lowest = trial, slowdown
        print(f"episode {number}: weights {[round(w, 2) for w in best]}, slowdown {lowest:.2f}")
