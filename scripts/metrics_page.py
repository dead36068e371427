#!/usr/bin/env python3
"""Prints docs/reference/metrics.md from the catalog in app/measure/metrics.def.

Usage: scripts/metrics_page.py build/batchlab > docs/reference/metrics.md
"""
import itertools
import json
import re
import subprocess
import sys
import textwrap
from operator import itemgetter
from typing import Any, Iterator

Metric = dict[str, Any]

INTRODUCTION = """\
# Metrics

<!-- Written by scripts/metrics_page.py from app/measure/metrics.def. Change those. -->

These are the numbers of each run in `--format json`. Their paths are also the columns of
`--format csv`, the rows of a [study](studies.md)'s summary and the names in
[targets](capacity.md#targets).

```sh
batchlab list metrics
```

- A fraction runs from 0 to 1, and tables show it as a percentage. An undefined metric is `null`.
- Percentiles interpolate between neighbouring values.
- `--warmup` and `--cooldown` leave the first or last arrivals out, except where a metric is of the
  whole run. Use of the machine and energy then cover only the time between.
- A *stint* is one unbroken time of a job on the machine. An *attempt* is a job's stints from one
  start, with only suspensions between them. A job's *run time* is the length of those stints.
- `RESOURCE` is any resource of the machine beyond cores, memory and GPUs, as in
  `utilization.licenses.matlab`."""


def with_code(text: str) -> str:
    return re.sub(r"--[a-z-]+", r"`\g<0>`", text)


def rows(metrics: list[Metric]) -> Iterator[str]:
    """A distribution, or a metric of each resource, takes one row."""
    def family(metric: Metric) -> tuple[str, str]:
        meaning = metric["meaning"]
        if metric["path"].endswith((".mean", ".p50", ".p95", ".p99", ".max")):
            meaning = meaning.split(" of ", 1)[1]
            meaning = meaning if meaning.startswith("max(") else meaning[0].upper() + meaning[1:]
        return metric["path"].rpartition(".")[0], meaning

    for (_, meaning), members in itertools.groupby(metrics, family):
        first, *others = members
        paths = [first["path"], *("." + other["path"].rpartition(".")[2] for other in others)]
        names = ", ".join(f"`{path}`" for path in paths)
        yield f"| {names} | {first['unit']} | {first['better'] or ''} | {with_code(meaning)} |"


def section(title: str, metrics: list[Metric]) -> str:
    when, per_group = metrics[0]["when"], metrics[0]["per_group"]
    remark = (f"Measured {when}." if when
              else "Also measured for each group of --by." if per_group else "")
    table = ["| Path | Unit | Better | Meaning |", "|---|---|---|---|", *rows(metrics)]
    blocks = [f"## {title}", textwrap.fill(with_code(remark), 100, break_on_hyphens=False),
              "\n".join(table)]
    return "\n\n".join(block for block in blocks if block)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    listing = subprocess.run([sys.argv[1], "list", "metrics", "--format", "json"],
                             capture_output=True, check=True).stdout
    parts = itertools.groupby(json.loads(listing)["metrics"], itemgetter("part"))
    print(INTRODUCTION, *(section(title, list(metrics)) for title, metrics in parts), sep="\n\n")


if __name__ == "__main__":
    main()
