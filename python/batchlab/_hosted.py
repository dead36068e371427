"""One run's policy, predictor or selector, as the library's hooks call it.

Each public method is a hook of the same name in include/batchlab/, without its state and its error.
"""
from __future__ import annotations

import numbers
import struct
from ctypes import c_char, c_int64, c_size_t, string_at
from types import SimpleNamespace
from typing import Any, Callable, NoReturn, cast

from ._advisers import Node, Predictor, Selector, View
from ._native import SECOND, Error, Step, decode, lib
from ._policy import Policy
from ._simulation import Job, Simulation, _time

_FREE_NODE = struct.Struct("@iIP iiq iiq i")  # bl_free_node
_FreeNodeBytes = c_char * _FREE_NODE.size


class _CalledSimulation(Simulation):
    """The library makes this one advance."""

    def __init__(self, name: str, keeps_queue: bool) -> None:
        self._handle = None
        self._begin(name, keeps_queue)

    def advance(self) -> NoReturn:
        self._refuse("a policy does not advance its run; return from schedule()")


class HostedPolicy:
    def __init__(self, policy: Policy, view: int) -> None:
        self._policy = policy
        self._simulation = _CalledSimulation(getattr(policy, "name", type(policy).__name__),
                                             policy.keeps_queue)
        self._arrived: list[int] = []
        self._ended: list[int] = []
        self._cancelled: list[int] = []

    def arrive(self, view: int, job: int) -> None:
        self._arrived.append(job)

    def end(self, view: int, job: int, completed: bool) -> None:
        self._ended.append(Job(job).index)

    def cancel(self, view: int, job: int) -> None:
        self._cancelled.append(Job(job).index)

    def schedule(self, view: int) -> None:
        simulation = self._simulation
        simulation._mirror(cast(Step, SimpleNamespace(
            view=view, now=lib.bl_view_now(view),
            free_cores=lib.bl_plan_free_cores(simulation._plan or lib.bl_view_plan(view)),
            arrived=self._arrived, arrived_count=len(self._arrived),
            ended=self._ended, ended_count=len(self._ended),
            cancelled=self._cancelled, cancelled_count=len(self._cancelled))))
        self._arrived, self._ended, self._cancelled = [], [], []
        self._policy.schedule(simulation)
        while simulation._slots:
            simulation.release(next(iter(simulation._slots)))

    def destroy(self) -> None:
        self._simulation.close()


class _HostedAdviser:
    def __init__(self, view: int) -> None:
        self._view = View(view)

    def _ask(self, method: Callable[..., Any], job: int, *more: object) -> Any:
        self._view._job = Job(job)
        try:
            return method(self._view, self._view._job, *more)
        finally:
            self._view._job = None

    def destroy(self) -> None:
        """There is nothing of the library's to let go of between calls."""


class HostedPredictor(_HostedAdviser):
    def __init__(self, predictor: Predictor, view: int) -> None:
        super().__init__(view)
        self._predictor = predictor

    def predict(self, view: int, job: int, planned: int) -> None:
        self._answer("predict", self._ask(self._predictor.predict, job), planned)

    def correct(self, view: int, job: int, outlived: int, planned: int) -> None:
        self._answer("correct", self._ask(self._predictor.correct, job, outlived / SECOND), planned)

    def learn(self, view: int, job: int, runtime: int) -> None:
        self._ask(self._predictor.learn, job, runtime / SECOND)

    @staticmethod
    def _answer(method: str, seconds: object, planned: int) -> None:
        if seconds is None:
            return
        if not isinstance(seconds, numbers.Real) or seconds != seconds:
            raise Error(f"{method}() returned {seconds!r}; return seconds, or None for the limit")
        c_int64.from_address(planned).value = _time(float(seconds))


class HostedSelector(_HostedAdviser):
    def __init__(self, selector: Selector, view: int) -> None:
        super().__init__(view)
        self._selector = selector
        self._groups: dict[int, str] = {}  # by the address of the name

    def choose(self, view: int, job: int, start: int, nodes: int, count: int) -> None:
        length = c_size_t.from_address(count)
        order = (c_size_t * length.value).from_address(nodes)
        addresses = {self._node_at(address): address for address in order}
        chosen = self._ask(self._choose, job, start / SECOND, list(addresses))
        for position, node in enumerate(chosen):
            if not isinstance(node, Node) or node not in addresses:
                raise Error(f"choose() returned {node!r}, which is there twice or is not one of "
                            "the nodes that it was given")
            order[position] = addresses.pop(node)
        length.value = len(chosen)

    def _choose(self, view: View, job: Job, start: float, nodes: list[Node]) -> list[Node]:
        chosen = self._selector.choose(view, job, start, nodes)
        if chosen is None:
            raise Error("choose() returned None; return the nodes, best first")
        return list(chosen)

    def _node_at(self, address: int) -> Node:
        number, weight, group, *rest = _FREE_NODE.unpack(_FreeNodeBytes.from_address(address))
        if group not in self._groups:
            self._groups[group] = decode(string_at(group))
        return Node(number, weight, self._groups[group], *rest)
