"""The difference between two policies' shares of value, with a 95% interval over blocks."""
import math
import statistics
from typing import NamedTuple, Sequence

from study.replays import BLOCKS, Replay

STUDENT_T = 2.201  # its 97.5th percentile with BLOCKS - 1 degrees of freedom


class Difference(NamedTuple):
    """In percentage points."""
    mean: float
    margin: float

    def __str__(self) -> str:
        return f"{self.mean:+.1f} ± {self.margin:.1f}".replace("-", "−")


def residuals(new: Replay, old: Replay) -> list[float]:
    """What each block gains beyond its part of the whole gain, over the value that is offered."""
    gain, total = new.share - old.share, sum(old.offered)
    return [(a - b - gain * offered) / total
            for a, b, offered in zip(new.delivered, old.delivered, old.offered)]


def difference(new: Sequence[Replay], old: Sequence[Replay]) -> Difference:
    """The mean over some logs, each with one replay on either side. The variance is that of a ratio
    estimator, with blocks as the units."""
    pairs = list(zip(new, old, strict=True))
    variance = BLOCKS / (BLOCKS - 1) * sum(r * r for pair in pairs for r in residuals(*pair))
    return Difference(100 * statistics.fmean(a.share - b.share for a, b in pairs),
                      100 * STUDENT_T * math.sqrt(variance) / len(pairs))


def autocorrelation(new: Replay, old: Replay) -> float:
    """Between neighbouring blocks, which the interval takes to be independent."""
    series = residuals(new, old)
    return sum(a * b for a, b in zip(series, series[1:])) / (sum(r * r for r in series) or 1)
