"""What may be known of a job beyond its request: batchlab/job_features.h."""
from __future__ import annotations

import abc
import itertools
from ctypes import c_void_p
from functools import cached_property
from typing import TYPE_CHECKING

from ._native import call, decode, encode, lib

if TYPE_CHECKING:
    from ._simulation import Job


class Features(abc.ABC):
    """Reads jobs' features by name. A name that is unknown or withheld raises Error."""

    @property
    def features(self) -> list[str]:
        """The names of all that may be read in this run."""
        view = self._view_for(None)
        names = (lib.bl_view_feature_name(view, position) for position in itertools.count())
        return [decode(name) for name in itertools.takewhile(bool, names)]

    def text(self, job: Job, feature: str) -> str:
        """It is "" if the job has none."""
        view = self._view_for(job)
        return decode(lib.bl_view_text(view, job._request, self._find(view, feature)))

    def number(self, job: Job, feature: str) -> float:
        """It is NaN unless the text is a plain number."""
        view = self._view_for(job)
        return float(lib.bl_view_number(view, job._request, self._find(view, feature)))

    @abc.abstractmethod
    def _view_for(self, job: Job | None) -> c_void_p | None:
        """Raises Error unless the library may be asked about the job now."""

    @cached_property
    def _feature_numbers(self) -> dict[str, int]:
        return {}

    def _find(self, view: c_void_p | None, feature: str) -> int:
        if feature not in self._feature_numbers:
            self._feature_numbers[feature] = call(lib.bl_view_feature, view, encode(feature))
        return self._feature_numbers[feature]
