"""Predictors of run times and selectors of nodes, which serve any policy."""
from __future__ import annotations

import abc
import itertools
import threading
import weakref
from ctypes import c_void_p
from typing import TYPE_CHECKING, Iterable, NamedTuple

from ._features import Features
from ._native import SECOND, Error, lib

if TYPE_CHECKING:
    from ._simulation import Job


class View(Features):
    """What a predictor or a selector sees of a run. It answers only during a call of theirs."""

    def __init__(self, address: int) -> None:
        self._view = c_void_p(address)
        self._job: Job | None = None
        self.cores: int = lib.bl_view_cores(self._view)
        self.seed: int = lib.bl_view_seed(self._view)

    @property
    def now(self) -> float:
        return float(lib.bl_view_now(self._view_for(None)) / SECOND)

    def _view_for(self, job: Job | None) -> c_void_p:
        if self._job is None or job not in (None, self._job):
            raise Error("a view answers only during a call, and about the job of that call")
        return self._view


class Node(NamedTuple):
    """A node that could take a part of a job. What is free stays so for the job's planned time."""
    number: int
    weight: int
    group: str
    cores: int
    gpus: int
    memory: int  # bytes; 0 if it is not counted
    free_cores: int
    free_gpus: int
    free_memory: int
    usable_cores: int  # the most that this job could have of it


class Predictor(abc.ABC):
    """Sets the `planned` time of each job. Times are seconds, and None stands for job.limit."""

    @abc.abstractmethod
    def predict(self, view: View, job: Job) -> float | None:
        """The run time to plan with, for a job that has just joined the queue."""

    def correct(self, view: View, job: Job, outlived: float) -> float | None:
        """A new guess at the whole run time of a job that has outlived the last."""
        return None

    def learn(self, view: View, job: Job, runtime: float) -> None:
        """Hears of a job that has ended by itself or at its limit."""


class Selector(abc.ABC):
    """Decides where jobs go on a machine with nodes."""

    @abc.abstractmethod
    def choose(self, view: View, job: Job, start: float, nodes: list[Node]) -> Iterable[Node]:
        """Some or all of the nodes, best first. The job takes as many as it needs.

        It is asked for reservations and trials too, and should answer the same question alike.
        """


_lent: weakref.WeakValueDictionary[str, Predictor | Selector] = weakref.WeakValueDictionary()
_lending = threading.Lock()


def lend(adviser: Predictor | Selector) -> str:
    """The value of an option that stands for this object, for as long as that lives."""
    stem = type(adviser).__name__
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    with _lending:
        name = next(name for name in names if _lent.setdefault(name, adviser) is adviser)
    return f"python:object={name}"


def borrow(name: str) -> Predictor | Selector:
    try:
        return _lent[name]
    except KeyError:
        raise Error(f"{name} was an object in a Python session; save its class in a file, and "
                    "write python:path=FILE.py") from None
