#!/usr/bin/env python3
"""Summarises the SDSC-BLUE log into the tables behind the `blue` generator.

    scripts/fit_blue.py SDSC-BLUE-2000-4.2-cln.swf.gz > workloads/generators/blue_fit.c
    clang-format -i workloads/generators/blue_fit.c

workloads/generators/blue_fit.h says what each figure means.
"""
import argparse
import gzip
import math
import statistics
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

LOG_START = 956700003
SITE_ZONE = ZoneInfo("US/Pacific")
QUEUES = ("interactive", "express", "high", "normal", "low")
SIZE_BANDS = (8, 64, 256)
REQUEST_BANDS = (1800, 7200, 43200)
SMALLEST_CLASS = 0.003  # of the jobs, or of the work
SESSION_GAP = 3600
SIMILAR_RUNTIME = 0.1
PARTS = 8
WEEK = 7 * 86400


class Job(NamedTuple):
    submit: int
    wait: int
    runtime: int
    size: int
    request: int
    user: int
    queue: str


class Step(NamedTuple):
    """A job, and the one that its user submitted next."""
    job: Job
    following: Job

    def repeats(self) -> bool:
        first, second = ((job.queue, job.size, job.request) for job in self)
        return first == second

    def gap(self) -> int:
        return self.following.submit - self.job.submit


def read_jobs(path: str) -> Iterator[Job]:
    with gzip.open(path, "rt", encoding="latin-1") as log:
        for fields in (line.split() for line in log if not line.startswith(";")):
            submit, wait, runtime, allocated, asked, request, user, queue = (
                int(fields[i]) for i in (1, 2, 3, 4, 7, 8, 11, 14))
            size = asked if asked > 0 else allocated
            if size > 0 and runtime > 0:
                name = QUEUES[queue] if 0 <= queue < len(QUEUES) else "normal"
                yield Job(submit, wait, min(runtime, request), size, request, user, name)


def steps_of(jobs: list[Job]) -> Iterator[Step]:
    latest: dict[int, Job] = {}
    for job in jobs:
        if job.user in latest:
            yield Step(latest[job.user], job)
        latest[job.user] = job


def work(jobs: Iterable[Job]) -> int:
    return sum(job.size * job.runtime for job in jobs)


def braces(values: Iterable[float]) -> str:
    return "{" + ", ".join(f"{value:g}" for value in values) + "}"


def rounded(value: float) -> float:
    return float(f"{value:.3g}")


def choices(values: Iterable[int]) -> str:
    ranked = sorted(values)
    return braces(ranked[len(ranked) * (2 * i + 1) // (2 * PARTS)] for i in range(PARTS))


def quantiles(values: Iterable[float]) -> str:
    ranked = sorted(values)
    levels = [0.02, *(i / PARTS for i in range(1, PARTS)), 0.98]
    return braces(rounded(ranked[int(len(ranked) * level)]) for level in levels)


def class_rows(jobs: list[Job], steps: list[Step]) -> Iterator[str]:
    classes = defaultdict(list)
    for step in steps:
        job = step.job
        classes[QUEUES.index(job.queue), bisect_left(SIZE_BANDS, job.size),
                bisect_left(REQUEST_BANDS, job.request)].append(step)
    total_work = work(jobs)
    for _, members in sorted(classes.items()):
        own = [step.job for step in members]
        if max(len(own) / len(jobs), work(own) / total_work) < SMALLEST_CLASS:
            continue
        repeats = sum(step.repeats() for step in members)
        yield (f'{{"{own[0].queue}", {len(own) - repeats}, {repeats / len(own):.3f}, '
               f"{choices(job.size for job in own)}, "
               f"{choices(round(job.request / 60) for job in own)}, "
               f"{quantiles(job.runtime / job.request for job in own)}, "
               f"{quantiles(job.wait for job in own)}}},")


def cycle(values: Iterable[int], length: int) -> str:
    counts = Counter(values)
    return braces(round(counts[i] * length / counts.total(), 2) for i in range(length))


def habit_fields(jobs: list[Job], steps: list[Step]) -> dict[str, object]:
    gaps = [step.gap() for step in steps if step.gap() < SESSION_GAP]
    starts = [datetime.fromtimestamp(LOG_START + step.following.submit, SITE_ZONE)
              for step in steps if step.gap() >= SESSION_GAP]
    similar = [abs(step.following.runtime / step.job.runtime - 1) <= SIMILAR_RUNTIME
               for step in steps if step.repeats()]
    per_user = Counter(job.user for job in jobs)
    weeks = defaultdict(list)
    for job in jobs:
        weeks[job.submit // WEEK].append(job)
    weekly_work = [work(week) for week in weeks.values()]
    return {
        "user_count": len(per_user),
        "user_spread": rounded(statistics.stdev(map(math.log, per_user.values()))),
        "session_goes_on": rounded(len(gaps) / len(jobs)),
        "session_gap": quantiles(gaps),
        "similar_runtime": rounded(statistics.mean(similar)),
        "weekly_spread": rounded(statistics.stdev(weekly_work) / statistics.mean(weekly_work)),
        "by_weekday": cycle((start.weekday() for start in starts), 7),
        "by_hour": cycle((start.hour for start in starts), 24),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the blue generator to SDSC-BLUE.")
    parser.add_argument("log", help="SDSC-BLUE-2000-4.2-cln.swf.gz")
    jobs = list(read_jobs(parser.parse_args().log))
    steps = list(steps_of(jobs))
    print("/* Written by scripts/fit_blue.py: summary statistics of SDSC-BLUE-2000-4.2-cln. */")
    print('#include "workloads/generators/blue_fit.h"\n\n#include "base/memory.h"\n')
    print("static const bl_blue_class classes[] = {", *class_rows(jobs, steps), "};\n", sep="\n")
    print("const bl_blue_statistics bl_blue_fit = {")
    print(".classes = classes,\n.class_count = BL_COUNT(classes),")
    for name, value in habit_fields(jobs, steps).items():
        print(f".{name} = {value},")
    print("};")


if __name__ == "__main__":
    main()
