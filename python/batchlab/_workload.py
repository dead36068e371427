"""Workloads, and the command line's options as keyword arguments."""
from __future__ import annotations

import os
from typing import Iterable, Mapping, Sequence, Union

from ._advisers import Predictor, Selector, lend
from ._native import Error, Handle, call, encode, lib

Path = Union[str, "os.PathLike[str]"]
Logs = Union[Path, Sequence[Path], None]

# The library accepts these but does not act on them.
_PROGRAM_ONLY = {"format", "report", "figures", "gantt-from", "gantt-until", "jobs-out",
                 "utility-out", "failures-out", "replications", "scenario"}
# These take effect while a workload is read.
_READING = {"log", "generator", "input-format", "timezone", "columns"}


def _long_names(options: Mapping[str, object]) -> dict[str, object]:
    return {name.rstrip("_").replace("_", "-"): value
            for name, value in options.items() if value is not None}


def _text(value: object) -> str:
    if isinstance(value, (Predictor, Selector)):
        return lend(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return os.fsdecode(value) if isinstance(value, (bytes, os.PathLike)) else str(value)


def as_list(value: object) -> list[object]:
    """The values of an option that may be given once or many times."""
    if isinstance(value, Iterable) and not isinstance(value, (str, bytes, Mapping)):
        return list(value)
    return [] if value is None else [value]


def _scenario(options: Mapping[str, object]) -> Handle:
    scenario = Handle(call(lib.batchlab_scenario_new), lib.batchlab_scenario_free)
    for name, values in options.items():
        if name in _PROGRAM_ONLY:
            raise Error(f"--{name} is an option of the batchlab program only; leave it out")
        for value in as_list(values):
            call(lib.batchlab_scenario_set, scenario, encode(name), encode(_text(value)))
    return scenario


class Workload:
    """Jobs read once for many runs, on any threads. Its options are those runs' defaults."""

    def __init__(self, log: Logs = None, **options: object) -> None:
        given = _long_names({"log": log, **options})
        if "policy" in given:
            raise Error("a Workload has no policy; give it to run()")
        self._options = {name: as_list(value) for name, value in given.items()}
        self._handle = Handle(call(lib.batchlab_workload_load, _scenario(self._options)),
                              lib.batchlab_workload_free)


def prepare(workload: Workload, options: Mapping[str, object]) -> tuple[Handle, Handle]:
    """The scenario and the workload of a run, as the library takes them."""
    given = _long_names(options)
    if late := sorted(_READING & given.keys()):
        raise Error(f"--{late[0]} chooses what is read, so give it to Workload()")
    given = {**workload._options, **given}
    if any(_text(value).lower().startswith("python:")
           for name in ("policy", "predictor", "select") for value in as_list(given.get(name))):
        given["threads"] = 1  # only one could work at a time, and this one hears Ctrl-C
    return _scenario(given), workload._handle
