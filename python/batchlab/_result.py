"""Results as flat rows, which pandas.DataFrame takes as they are."""
from __future__ import annotations

import ctypes
import json
import math
from typing import Any, Iterator, NamedTuple, Sequence

from ._native import JOB_COUNTS, JOB_ENERGY, JOB_REALS, JOB_TEXTS, Handle, JobRow, decode, lib

Row = dict[str, Any]


class Run(NamedTuple):
    """One policy's part of a batchlab_result."""
    result: Handle
    position: int
    document: Row

    @property
    def figures(self) -> Row:
        figures: Row = self.document["runs"][self.position]
        return figures


def take_runs(address: int, workload: Handle) -> list[Run]:
    """Takes over a batchlab_result."""
    result = Handle(address, lib.batchlab_result_free, workload)
    document = json.loads(decode(lib.batchlab_result_json(result)))
    return [Run(result, position, document) for position in range(len(document["runs"]))]


def _flatten(figures: Row, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in figures.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}.")
        elif not isinstance(value, list):
            yield prefix + name, value


def _job_rows(run: Run) -> Iterator[Row]:
    job = JobRow(size=ctypes.sizeof(JobRow))
    policy = run.figures["policy"]
    for index in range(lib.batchlab_result_jobs(run.result)):
        lib.batchlab_result_job(run.result, run.position, index, ctypes.byref(job))
        yield {"policy": policy,
               **{name: decode(getattr(job, name)) for name in JOB_TEXTS},
               **{name: getattr(job, name) for name in JOB_REALS + JOB_COUNTS},
               **{name: value for name in JOB_ENERGY
                  if not math.isnan(value := getattr(job, name))}}


class Result:
    """`runs` has a row for each policy; `document` is what `--format json` prints."""

    def __init__(self, runs: Sequence[Run]) -> None:
        self._runs = runs
        self.runs: list[Row] = [dict(_flatten(run.figures)) for run in runs]
        self.notes: list[str] = list(dict.fromkeys(
            note for run in runs for note in run.document.get("notes", ())))
        self.document: Row = {**runs[0].document, "notes": self.notes,
                              "runs": [run.figures for run in runs]}

    def jobs(self) -> list[Row]:
        """A row for each policy and job. Times are seconds, and NaN if the job never ran."""
        return [row for run in self._runs for row in _job_rows(run)]

    def __repr__(self) -> str:
        return f"<batchlab.Result of {', '.join(row['policy'] for row in self.runs)}>"
