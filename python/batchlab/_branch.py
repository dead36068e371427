"""Looking ahead, in a copy of a simulation that holds only what a scheduler knows."""
from __future__ import annotations

import math
from ctypes import c_void_p
from typing import Literal, NamedTuple, NoReturn

from ._native import SECOND, Error, ForecastRow, Handle, Step, call, encode, lib
from ._simulation import Job, Simulation, _seconds

_RUN_TIMES = ("requested", "planned")  # batchlab_run_times


class Forecast(NamedTuple):
    """What has become of a job in a branch. Times are seconds, and infinite until they come."""
    arrival: float
    start: float
    end: float

    @property
    def wait(self) -> float:
        return self.start - self.arrival

    def bounded_slowdown(self, bound: float = 10) -> float:
        if self.end == math.inf:
            return math.inf
        return max(1, (self.end - self.arrival) / max(self.end - self.start, bound))


class Branch(Simulation):
    """A copy of a simulation, or of another branch, with its decision still open.

    Each job runs for its "requested" or its "planned" time. None arrives or is cancelled, and no
    node fails. Reservations are not copied. A branch is closed when its simulation is.
    """

    _step = lib.batchlab_branch_step

    def __init__(self, simulation: Simulation,
                 run_times: Literal["requested", "planned"] = "requested") -> None:
        if run_times not in _RUN_TIMES:
            raise Error(f"a branch's run times are 'requested' or 'planned', not {run_times!r}")
        simulation._expect_decision()
        self._begin(f"{simulation.name}, in a branch", keeps_queue=False)
        self._trunk: Simulation = getattr(simulation, "_trunk", simulation)
        self._handle = Handle(
            call(lib.batchlab_branch_open, simulation._view, _RUN_TIMES.index(run_times)),
            lib.batchlab_branch_free, self._trunk._handle)
        self._trunk._branches.add(self)
        self._view = c_void_p(lib.batchlab_branch_view(self._handle))
        self._plan = c_void_p(lib.bl_view_plan(self._view))
        self._now, self.now, self.cores = simulation._now, simulation.now, simulation.cores
        self.free_cores = lib.bl_plan_free_cores(self._plan)
        self._has_limits = simulation._has_limits
        self._indices: dict[int, int] = {}  # each job's `index`, by the library's for it here
        self._running = self._copy(simulation._running)
        self._waiting = self._copy(simulation._waiting)
        self._ending: dict[int, Forecast] | None = None

    def job(self, original: Job) -> Job:
        """The branch's own copy of a job of the simulation. The two have the same `index`."""
        self._expect_decision()
        return (self._waiting.get(original.index) or self._running.get(original.index)
                or self._refuse(f"{original} is not waiting or running in this branch"))

    def advance(self) -> bool:
        return self._ending is None and super().advance()

    def play(self, policy: str) -> dict[int, Forecast]:
        """Lets a built-in policy finish this decision and make the rest. Returns forecast()."""
        self._expect_decision()
        call(lib.batchlab_branch_play, self._handle, encode(policy))
        self._finish()
        return self.forecast()

    def forecast(self) -> dict[int, Forecast]:
        """What has become of each job so far, by its `index`."""
        if self._ending is not None:
            return self._ending
        self._expect_decision()
        forecasts = {}
        for own, index in self._indices.items():
            row = ForecastRow.from_address(lib.batchlab_branch_job(self._handle, own))
            forecasts[index] = Forecast(row.arrival / SECOND, _seconds(row.start),
                                        _seconds(row.end))
        return forecasts

    def result(self) -> NoReturn:
        self._refuse("a branch has no result; read its forecast()")

    def _copy(self, originals: dict[int, Job]) -> dict[int, Job]:
        copies = {}
        for index, original in originals.items():
            job = copies[index] = Job(lib.batchlab_branch_request(self._handle, original._request))
            self._indices[job.index] = index
            job.index = index
        return copies

    def _mirror(self, step: Step) -> None:
        self._now, self.now, self.free_cores = step.now, step.now / SECOND, step.free_cores
        self.ended = [self._running.pop(self._indices[own])
                      for own in step.ended[:step.ended_count]]
        self._follow_corrections()

    def _finish(self) -> None:
        self._ending = self.forecast()
        self.close()

    def _expect_waiting(self, job: Job) -> None:
        if self._waiting.get(getattr(job, "index", -1), job) is not job:
            self._refuse(f"{job} is not this branch's own; pass branch.job(job)")
        super()._expect_waiting(job)
