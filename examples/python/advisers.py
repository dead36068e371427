"""A predictor of run times and a selector of nodes, which serve any policy.

    batchlab run jobs.csv --procs 64 --policy sjbf --predictor python:path=advisers.py,by=app
    batchlab run --generator mixed --machine mixed --select python:path=advisers.py
"""
from __future__ import annotations

import batchlab


class LastTwo(batchlab.Predictor):
    """The mean of the last two jobs that had the same value of some feature."""

    def __init__(self, by: str = "user") -> None:
        self.by = by
        self.latest: dict[str, list[float]] = {}

    def predict(self, view: batchlab.View, job: batchlab.Job) -> float | None:
        runtimes = self.latest.get(view.text(job, self.by), [])
        return sum(runtimes) // 2 if len(runtimes) == 2 else None

    def learn(self, view: batchlab.View, job: batchlab.Job, runtime: float) -> None:
        if key := view.text(job, self.by):
            self.latest[key] = [*self.latest.get(key, [])[-1:], runtime]


class Fullest(batchlab.Selector):
    """Packs jobs tightly, and spares the nodes with GPUs."""

    def choose(self, view: batchlab.View, job: batchlab.Job, start: float,
               nodes: list[batchlab.Node]) -> list[batchlab.Node]:
        return sorted(nodes, key=lambda node: (node.gpus > 0, node.free_cores))


if __name__ == "__main__":
    for predictor in None, LastTwo():
        row = batchlab.run(policy="sjbf", predictor=predictor, first=5000).runs[0]
        print(f"mean bounded slowdown {row['bounded_slowdown.mean']:.2f}")
