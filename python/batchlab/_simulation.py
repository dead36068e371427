"""A run in which Python takes the policy's place.

The queue is mirrored here, so that looking at it costs no call into the library, and so that only
jobs known to be alive are ever passed to it.
"""
from __future__ import annotations

import math
import weakref
from ctypes import byref, c_char, c_void_p
from typing import NoReturn, TypeVar

from ._features import Features
from ._native import HEEDS_LIMITS, NEVER, REQUEST, SECOND, Error, Handle, Message, Slot, Step
from ._native import call, decode, encode, failure, lib
from ._result import Result, take_runs
from ._workload import Logs, Workload, prepare

_Self = TypeVar("_Self", bound="Simulation")
_RequestBytes = c_char * REQUEST.size


def _seconds(time: int) -> float:
    return time / SECOND if time < NEVER else math.inf


def _time(seconds: float) -> int:
    return round(min(max(seconds, 0) * SECOND, NEVER))


class Job:
    """A job as a scheduler knows it, without its true run time. It may be kept for ever."""

    __slots__ = ("index", "cores", "gpus", "nodes", "memory", "planned", "limit", "submit",
                 "arrival", "start", "priority", "user", "account", "queue", "_request")
    index: int  # its place among a run's rows in Result.jobs()
    cores: int
    gpus: int
    nodes: int  # 0 if any number will do
    memory: int  # bytes
    priority: int
    user: int  # like account and queue, a small number; 0 is unknown
    account: int
    queue: int

    def __init__(self, address: int) -> None:
        self._request = c_void_p(address)
        (_, self.cores, self.gpus, self.nodes, _, self.memory, planned, limit, submit, arrival,
         start, _, self.index, self.priority, self.user, self.account,
         self.queue) = REQUEST.unpack(_RequestBytes.from_address(address))
        self.planned = _seconds(planned)
        self.limit = _seconds(limit)
        self.submit: float = submit / SECOND
        self.arrival: float = arrival / SECOND
        self.start: float | None = start / SECOND if start < NEVER else None

    def __repr__(self) -> str:
        return f"<batchlab.Job {self.index}: {self.cores} cores for {self.planned:g} s>"


class Simulation(Features):
    """Call advance(), start jobs, and repeat until it is false; then take result().

    Times are seconds. A simulation belongs to one thread at a time.

    `waiting` leaves out jobs that are cancelled, or that a limit holds. A caller that keeps its own
    queue from `arrived` must look after those itself, with `cancelled` and `holder`, and says so by
    `keeps_queue=True`. Without that, reading `arrived` in such a run is an error.
    """

    _step = lib.batchlab_simulation_step

    def __init__(self, log: Workload | Logs = None, *, name: str = "python",
                 keeps_queue: bool = False, **options: object) -> None:
        if "policy" in options:
            raise Error("in a Simulation the caller is the policy; use run() for others")
        if not isinstance(log, Workload):
            log, options = Workload(log, **options), {}
        scenario, self._workload = prepare(log, options)
        self._handle: Handle | None = Handle(
            call(lib.batchlab_simulation_open, scenario, self._workload, encode(name),
                 HEEDS_LIMITS),
            lib.batchlab_simulation_free, self._workload)
        self._begin(name, keeps_queue)

    def _begin(self, name: str, keeps_queue: bool) -> None:
        self._branches: weakref.WeakSet[Simulation] = weakref.WeakSet()  # they borrow from the run
        self._message = Message()
        self._message_pointer = byref(self._message)
        self._view: c_void_p | None = None  # None unless a decision is open
        self._plan: c_void_p | None = None
        self._result: Result | None = None
        self._waiting: dict[int, Job] = {}
        self._running: dict[int, Job] = {}
        self._slots: dict[Job, Slot] = {}
        self._now = self._disturbances = 0
        self.name = name
        self.now = 0.0
        self.cores = 0
        self.free_cores = 0
        self._keeps_queue = keeps_queue
        self._has_limits = self._hides_jobs = False
        self._arrived: list[Job] = []
        self.ended: list[Job] = []
        self.cancelled: list[Job] = []

    @property
    def arrived(self) -> list[Job]:
        """The jobs that have joined the queue since the last decision."""
        if self._hides_jobs and not self._keeps_queue:
            self._refuse("jobs of this run can be cancelled or held by a limit, which a queue kept "
                         "from `arrived` would miss; use `waiting`, or follow `cancelled` and "
                         "`holder` and set keeps_queue to True")
        return self._arrived

    @property
    def waiting(self) -> list[Job]:
        """The queue in arrival order, without jobs that a limit holds, as a new list."""
        if self._has_limits:
            return [job for job in self._waiting.values() if self.holder(job) is None]
        return list(self._waiting.values())

    def holder(self, job: Job) -> str | None:
        """The limit that holds a waiting job at this moment, if one does."""
        self._expect_waiting(job)
        name = lib.bl_view_holder(self._view, job._request)
        return decode(name) if name else None

    @property
    def running(self) -> list[Job]:
        """The running jobs in order of start, as a new list."""
        return list(self._running.values())

    def advance(self) -> bool:
        """Drops all reservations and moves to the next decision. False once the run is over."""
        if self._handle is None:
            if self._result is None:
                self._refuse("the simulation is closed")
            return False
        while self._slots:
            self.release(next(iter(self._slots)))
        address = self._step(self._handle, self._message_pointer)
        if not address:
            self.close()
            raise failure(self._message)
        step = Step.from_address(address)
        try:
            self._mirror(step)
        except BaseException:  # after Ctrl-C the mirror could hold jobs that are gone
            self.close()
            raise
        if step.is_over:
            self._finish()
        return self._handle is not None

    def try_start(self, job: Job) -> bool:
        """Starts the job if it fits now, for its planned time, around others' reservations."""
        self._expect_waiting(job)
        if job in self._slots:
            self.release(job)
            if self.try_start(job):
                return True
            self.reserve(job)
            return False
        if not lib.bl_view_try_start(self._view, job._request):
            return False
        del self._waiting[job.index]
        self._running[job.index] = job
        job.start = self.now
        self.free_cores = lib.bl_plan_free_cores(self._plan)
        return True

    def start(self, job: Job) -> None:
        """Like try_start, but a job that does not fit is an error."""
        if not self.try_start(job):
            self._refuse(f"{job} was started but "
                         + ("a limit holds it" if self.holder(job) else "does not fit"))

    def fits(self, job: Job) -> bool:
        """Whether try_start would start the waiting job."""
        self._expect_waiting(job)
        if job in self._slots:
            return self.reserve(job) == self.now
        return (job.cores <= self.free_cores
                and lib.bl_plan_earliest(self._plan, job._request, self._now) < NEVER)

    def earliest(self, job: Job) -> float:
        """When a waiting job first fits around the others' reservations; infinite if never."""
        self._expect_waiting(job)
        if job in self._slots:
            return self.reserve(job)
        return _seconds(lib.bl_plan_earliest(self._plan, job._request, NEVER))

    def reserve(self, job: Job) -> float:
        """Holds a waiting job's earliest slot until the next advance(), and returns its start."""
        self._expect_waiting(job)
        if job in self._slots:
            self.release(job)
        slot = Slot()
        lib.bl_plan_reserve(self._plan, job._request, NEVER, byref(slot))
        self._slots[job] = slot
        self._recount(slot)
        return _seconds(slot.start)

    def release(self, job: Job) -> None:
        """Gives up the job's reservation, if it has one."""
        slot = self._slots.pop(job, None)
        if slot is not None:
            lib.bl_plan_release(self._plan, job._request, byref(slot))
            self._recount(slot)

    def value(self, job: Job, end: float) -> float:
        """What the owner of a waiting or running job says it is worth if it ends at `end`."""
        return float(lib.bl_view_value(self._view_for(job), job._request, _time(end)))

    def wake(self, time: float) -> None:
        """Asks for the next decision by `time`, even if nothing happens until then."""
        self._expect_decision()
        lib.bl_view_wake(self._view, _time(time))

    def result(self) -> Result:
        if self._result is None:
            self._refuse("there is no result until advance() has returned False")
        return self._result

    def close(self) -> None:
        """Frees an unfinished run at once. A finished or forgotten one is freed without it."""
        for branch in list(self._branches):
            branch.close()
        self._slots.clear()
        self._waiting.clear()
        self._running.clear()
        self._view = self._plan = self._handle = None

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Simulation cannot be copied or pickled; make another, or a Branch")

    def _mirror(self, step: Step) -> None:
        if self._view is None:
            self._open(c_void_p(step.view))
        self._now = step.now
        self.now = self._now / SECOND
        self.free_cores = step.free_cores
        self.ended, self.cancelled, self._arrived = [], [], []
        if count := step.ended_count:
            self.ended = [self._running.pop(index) for index in step.ended[:count]
                          if index in self._running]
        if count := step.cancelled_count:
            self.cancelled = [self._waiting.pop(index) for index in step.cancelled[:count]]
        if count := step.arrived_count:
            for address in step.arrived[:count]:
                job = Job(address)
                self._arrived.append(job)
                self._waiting[job.index] = job
        self._follow_corrections()

    def _follow_corrections(self) -> None:
        """A running job that has outlived its planned time has been given another."""
        disturbances = lib.bl_view_disturbances(self._view)
        if disturbances != self._disturbances:
            self._disturbances = disturbances
            for job in self._running.values():
                if (job.start or 0) + job.planned < self.now + 1:  # with room for rounding
                    job.planned = Job(job._request.value or 0).planned

    def _open(self, view: c_void_p) -> None:
        self._view = view
        self._plan = c_void_p(lib.bl_view_plan(view))
        self.cores = lib.bl_view_cores(view)
        self._has_limits = lib.bl_view_has_limits(view)
        self._hides_jobs = self._has_limits or lib.bl_view_has_cancellations(view)
        address = lib.bl_view_running(view)  # a warm start begins with jobs that never arrive
        while address:
            job = Job(address)
            self._running[job.index] = job
            address = lib.bl_view_next(address)

    def _finish(self) -> None:
        handle = self._handle
        self.close()
        self._result = Result(take_runs(call(lib.batchlab_simulation_result, handle),
                                        self._workload))

    def _recount(self, changed: Slot) -> None:
        if changed.start == self._now:
            self.free_cores = lib.bl_plan_free_cores(self._plan)

    def _view_for(self, job: Job | None) -> c_void_p | None:
        self._expect_decision()
        if job is not None and self._running.get(job.index) is not job:
            self._expect_waiting(job)
        return self._view

    def _expect_decision(self) -> None:
        if self._view is None:
            self._refuse("no decision is open: the simulation has not advanced, or is closed")

    def _expect_waiting(self, job: Job) -> None:
        if self._waiting.get(getattr(job, "index", -1)) is not job:
            self._expect_decision()
            self._refuse(f"{job} is not waiting in this simulation")

    def _refuse(self, complaint: str) -> NoReturn:
        raise Error(f"policy {self.name}, at time {self.now:.15g} s: {complaint}")
