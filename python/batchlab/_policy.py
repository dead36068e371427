"""Comparing policies, whether built in or written in Python."""
from __future__ import annotations

import abc
from typing import Sequence

from ._native import call, lib
from ._result import Result, Run, take_runs
from ._simulation import Simulation
from ._workload import Logs, Workload, as_list, prepare


class Policy(abc.ABC):
    """A scheduling policy. Results call it by its class's name, unless it has a `name`."""

    name: str
    keeps_queue = False  # as for Simulation

    @abc.abstractmethod
    def schedule(self, simulation: Simulation) -> None:
        """Starts jobs. It is called once at each instant at which something happens."""


def _drive(policy: Policy, workload: Workload, options: dict[str, object]) -> Run:
    name = getattr(policy, "name", type(policy).__name__)
    with Simulation(workload, name=name, keeps_queue=policy.keeps_queue, **options) as simulation:
        while simulation.advance():
            policy.schedule(simulation)
        return simulation.result()._runs[0]


def run(log: Workload | Logs = None, *,
        policy: str | Policy | Sequence[str | Policy] | None = None, **options: object) -> Result:
    """Runs each policy on the same jobs. Options are the command line's, with _ for -."""
    policies = as_list(policy)
    for each in policies:
        if not isinstance(each, (str, Policy)):
            raise TypeError(f"{each!r} is neither a policy's name nor an instance of Policy")
    if not isinstance(log, Workload):
        log, options = Workload(log, **options), {}
    names = [each for each in policies if isinstance(each, str)]
    runs = []
    if names or not policies:
        scenario, workload = prepare(log, {**options, "policy": names})
        runs = take_runs(call(lib.batchlab_run, scenario, workload), workload)
    for position, each in enumerate(policies):
        if isinstance(each, Policy):
            runs.insert(position, _drive(each, log, options))
    return Result(runs)
