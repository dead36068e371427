"""Scheduling as episodes for a learning agent, in Gymnasium's form but with plain lists."""
from __future__ import annotations

import bisect
import math
import operator
import random
from typing import Any, Literal, Mapping, Sequence, SupportsIndex

from ._native import SECOND, Error, lib
from ._policy import Policy, run
from ._result import Result
from ._simulation import Job, Simulation
from ._workload import Logs, Workload

Observation = list[list[float]]
Info = dict[str, Any]

_CHOOSING_JOBS = ("from", "until", "first", "resample")
_LONGEST = math.log1p(30 * 86400)


def _time_scale(seconds: float) -> float:
    return min(math.log1p(seconds) / _LONGEST, 1.0)


def _expect(holds: bool, complaint: str) -> None:
    if not holds:
        raise Error(complaint)


class _Offsets(Sequence[int]):
    """How long after the first job each arrives; past the last, longer than any."""

    def __init__(self, workload: Workload) -> None:
        self._workload = workload._handle

    def __len__(self) -> int:
        return int(lib.batchlab_workload_jobs(self._workload))

    def __getitem__(self, job: Any) -> Any:
        return lib.batchlab_workload_offset(self._workload, job)


class _Windows:
    """Runs of `jobs` consecutive jobs, all on one side of an instant that splits the log."""

    def __init__(self, workload: Workload, jobs: int, split: str, held_out: float) -> None:
        self._offsets, self._jobs = _Offsets(workload), jobs
        total = len(self._offsets)
        cut = bisect.bisect_left(self._offsets, self._offsets[total - round(total * held_out)])
        self._first, end = (0, cut) if split == "train" else (cut, total)
        _expect(end - self._first >= jobs,
                f"the {split} part of the log has {end - self._first} jobs, but a window needs "
                f"{jobs}; lower `jobs`, or change `held_out`")
        self._last = end - jobs
        self._until = {"until": self._moment(end)} if end < total else {}
        self.count = (end - self._first) // jobs

    def drawn(self, chance: random.Random) -> dict[str, object]:
        return self._beginning_at(chance.randint(self._first, self._last))

    def numbered(self, number: int) -> dict[str, object]:
        _expect(0 <= number < self.count,
                f"there is no window {number}; they run from 0 to {self.count - 1}")
        return self._beginning_at(self._first + number * self._jobs)

    def _beginning_at(self, job: int) -> dict[str, object]:
        return {"from": self._moment(job), "first": self._jobs, **self._until}

    def _moment(self, job: int) -> str:
        return f"{self._offsets[job] / SECOND:.3f}s"


class Environment:
    """An episode is a window of a log. An action chooses the job that goes first.

    If that job fits, it starts. If not, it gets a reservation, others backfill around it in order
    of arrival, and time moves on. So always choosing 0 is EASY or, without `backfill`, FCFS. The
    agent is asked only while some job could start. Other options are those of run().

    A subclass may observe other things: give it `features` and a `describe` to match.
    """

    features: Sequence[str] = ("present", "wait", "planned", "cores", "fits", "free", "queued")

    def __init__(self, log: Workload | Logs = None, *, jobs: int = 256, visible: int = 32,
                 split: Literal["train", "test"] = "train", held_out: float = 0.2,
                 objective: Literal["bounded_slowdown", "wait"] = "bounded_slowdown",
                 backfill: bool = True, slowdown_bound: float | None = None,
                 **options: object) -> None:
        _expect(jobs >= 1 and visible >= 1, "`jobs` and `visible` must be at least 1")
        _expect(split in ("train", "test"), f"`split` is 'train' or 'test', not {split!r}")
        _expect(0 <= held_out <= 1, "`held_out` is a fraction of the log's jobs, from 0 to 1")
        _expect(objective in ("bounded_slowdown", "wait"),
                f"`objective` is 'bounded_slowdown' or 'wait', not {objective!r}")
        _expect(isinstance(slowdown_bound, (int, float, type(None))),
                "`slowdown_bound` is a number of seconds here")
        if not isinstance(log, Workload):
            log, options = Workload(log, **options), {}
        given = {name.rstrip("_") for name in (*options, *log._options)}
        for name in _CHOOSING_JOBS:
            _expect(name not in given, f"an Environment cuts its own windows, so leave out "
                                       f"--{name}; use `jobs`, `split` and `held_out`")
        self.workload = log
        self.visible, self.objective, self.backfill = visible, objective, backfill
        self._options: dict[str, Any] = {**options, "slowdown_bound": slowdown_bound}
        self._bound = slowdown_bound or 10
        self._size = jobs
        self._windows = _Windows(log, jobs, split, held_out)
        self.window_count = self._windows.count  # of those that follow each other
        self.window: dict[str, Any] = {}  # the options that choose the episode's jobs
        self.jobs: list[Job] = []  # those that the actions stand for
        self._chance = random.Random()
        self._simulation: Simulation | None = None
        self._queue: list[Job] = []
        self._paid = 0.0

    @property
    def simulation(self) -> Simulation:
        """The episode's run, to look at or to branch. Only step() may make its decisions."""
        if self._simulation is None:
            raise Error("there is no episode; call reset() first")
        return self._simulation

    def reset(self, *, seed: int | None = None,
              options: Mapping[str, Any] | None = None) -> tuple[Observation, Info]:
        """Begins a random window, or with options={"window": N} the Nth of `window_count`."""
        _expect(set(options or ()) <= {"window"}, "the only option of reset() is 'window'")
        if seed is not None:
            self._chance.seed(seed)
        self.window = (self._windows.numbered(options["window"]) if options
                       else self._windows.drawn(self._chance))
        self.close()
        self._simulation = Simulation(self.workload, name="agent", **self._scenario())
        self._paid = 0.0
        self._find_decision(must_advance=True)
        _expect(bool(self.jobs), f"no job of the window from {self.window['from']} can run on "
                                 "this machine; use a larger machine, or longer windows")
        return self._observe(), {"action_mask": self.action_masks(), "window": self.window}

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, Info]:
        """Returns observation, reward, terminated, truncated and info. A masked action is as 0."""
        simulation, place = self.simulation, operator.index(action)
        _expect(bool(self.jobs), "the episode is over; call reset()")
        if not 0 <= place < self.visible:
            raise Error(f"there is no action {place}; they run from 0 to {self.visible - 1}")
        chosen = self.jobs[place if place < len(self.jobs) else 0]
        has_started = simulation.try_start(chosen)
        if not has_started and self.backfill:
            self._backfill_around(chosen)
        cost = self._find_decision(must_advance=not has_started) / self._size
        info: Info = {"action_mask": self.action_masks()}
        if not self.jobs:
            # The result has the last word on which jobs count, and for how much.
            info["metrics"] = simulation.result().runs[0]
            cost = (info["metrics"][f"{self.objective}.mean"] or 0.0) - self._paid
        self._paid += cost
        return self._observe(), -cost, not self.jobs, False, info

    def action_masks(self) -> list[bool]:
        """Whether each action stands for a job."""
        return [True] * len(self.jobs) + [False] * (self.visible - len(self.jobs))

    def describe(self, job: Job) -> list[float]:
        """One row of an observation: a number from 0 to 1 for each of `features`."""
        simulation = self.simulation
        return [1.0, _time_scale(simulation.now - job.arrival), _time_scale(job.planned),
                math.log1p(job.cores) / math.log1p(simulation.cores), float(simulation.fits(job)),
                simulation.free_cores / simulation.cores, min(len(self._queue) / self._size, 1.0)]

    def run(self, policy: str | Policy | Sequence[str | Policy]) -> Result:
        """Runs other policies on the episode's jobs."""
        _expect(bool(self.window), "there is no episode; call reset() first")
        return run(self.workload, policy=policy, **self._scenario())

    def close(self) -> None:
        if self._simulation is not None:
            self._simulation.close()
        self._simulation, self._queue, self.jobs = None, [], []

    def _scenario(self) -> dict[str, Any]:
        return {**self._options, **self.window}

    def _observe(self) -> Observation:
        blank = [0.0] * len(self.features)
        return ([self.describe(job) for job in self.jobs]
                + [blank.copy() for _ in range(self.visible - len(self.jobs))])

    def _backfill_around(self, head: Job) -> None:
        simulation = self.simulation
        simulation.reserve(head)
        for job in self._queue:
            if job.cores <= simulation.free_cores and job is not head:
                simulation.try_start(job)

    def _find_decision(self, must_advance: bool) -> float:
        """Moves on until a job could start or the run is over, and returns the cost on the way."""
        simulation, cost = self.simulation, 0.0
        self._queue = simulation.waiting
        while must_advance or not any(job.cores <= simulation.free_cores and simulation.fits(job)
                                      for job in self._queue):
            must_advance, before = False, simulation.now
            is_running = simulation.advance()
            if self.objective == "wait":
                cost += len(self._queue) * (simulation.now - before)
            else:
                cost += sum(map(self._slowdown_of, simulation.ended))
            self._queue = simulation.waiting
            if not is_running:
                break
        self.jobs = self._queue[:self.visible]
        return cost

    def _slowdown_of(self, ended: Job) -> float:
        now = self.simulation.now
        return max(1, (now - ended.arrival) / max(now - (ended.start or 0), self._bound))
