#!/usr/bin/env python3
"""Makes the tables and figures of docs/reference/utility-study.md.

Each replay is kept in CACHE, so a study that was interrupted goes on from where it stopped. The
tables replace those that follow the page's <!-- table: NAME --> marks.
"""
import argparse
import re
import statistics
import sys
from pathlib import Path
from typing import Callable, Iterator, Sequence

from study import design
from study.design import BLIND, EASY, GA, LOADS, NO_SEARCH, VALUE, Log, Results, Setting
from study.forest import forest
from study.paired import Difference, autocorrelation, difference
from study.replays import Replay, Replayer

ROOT = Path(__file__).resolve().parents[1]
LADDER = NO_SEARCH, GA, VALUE
STEPS = {BLIND: "Dropping arrival order", NO_SEARCH: "Knowing the curves", GA: "The genetic search",
         VALUE: "value in place of ga"}

# Given a row's results and a column, the replays that its cell is compared with, if any.
Reference = Callable[[Results, str], Sequence[Replay] | None]


def column_before(results: Results, column: str) -> Sequence[Replay] | None:
    place = list(results).index(column)
    return list(results.values())[place - 1] if place else None


def best_blind(results: Results, column: str) -> Sequence[Replay] | None:
    return None if column in (EASY, BLIND) else results[BLIND]


def short_name(policy: str) -> str:
    return next((name for start, name in design.BOUNDABLE.items() if policy.startswith(start)),
                policy)


def cells_of(results: Results, reference: Reference) -> Iterator[str]:
    for column, replays in results.items():
        days = max(replay.longest_wait for replay in replays) / 86400
        share = 100 * statistics.fmean(replay.share for replay in replays)
        lines = [f"{share:.1f} ({days:.{1 if days < 20 else 0}f} d)"]
        if old := reference(results, column):
            lines.append(str(difference(replays, old)))
        if column == BLIND:
            lines.append(", ".join(sorted({short_name(replay.policy) for replay in replays})))
        yield "<br>".join(lines)


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |\n" for row in (header, *rows)]
    return "".join([lines[0], "|---" * len(header) + "|\n", *lines[1:]])


def headings(readers: Sequence[str]) -> list[str]:
    return [f"`{EASY}`", "Best blind", *(f"`{policy}`" for policy in readers)]


class Study:
    def __init__(self, replayer: Replayer, logs: Sequence[Log], whole: Sequence[Log]) -> None:
        """`whole` are further logs, which are replayed only at regular load and within a bound."""
        self.replayer, self.logs, self.whole = replayer, logs, whole
        self.cases = [(log, load) for load in LOADS for log in logs]

    def results(self, log: Log, load: str, setting: Setting, readers: Sequence[str]) -> Results:
        return design.results_of(self.replayer, [log], load, setting, readers)

    def by_log(self, setting: Setting, readers: Sequence[str], reference: Reference) -> str:
        cases = [(log, "regular") for log in self.whole if setting.bound] + self.cases
        return table(["Log", "Load", *headings(readers)], [
            [log.name, load, *cells_of(self.results(log, load, setting, readers), reference)]
            for log, load in cases])

    def exact_estimates(self) -> str:
        rows = []
        for log, load in self.cases:
            real, exact = (self.results(log, load, setting, [VALUE])
                           for setting in (design.HONEST, design.EXACT))
            rows.append([log.name, load, *cells_of(exact, lambda _, column: real[column]),
                         str(difference(exact[VALUE], exact[BLIND]))])
        return table(["Log", "Load", *headings([VALUE]), "`value`'s lead"], rows)

    def under_constants(self, load: str) -> dict[str, Results]:
        return {name: design.results_of(self.replayer, self.logs, load, setting, LADDER)
                for name, setting in design.CONSTANTS.items()}

    def constants(self) -> str:
        rows = []
        for load in LOADS:
            for name, results in self.under_constants(load).items():
                leads = [difference([new], [old])
                         for new, old in zip(results[VALUE], results[BLIND])]
                rows.append([name if name == "defaults" else f"`{name}`", load,
                             *cells_of(results, column_before),
                             f"{sum(lead.mean > lead.margin for lead in leads)}, "
                             f"{sum(lead.mean < -lead.margin for lead in leads)}"])
        return table(["Curves", "Load", *headings(LADDER), "Logs won, lost"], rows)

    def tables(self) -> dict[str, str]:
        return {"ladder": self.by_log(design.HONEST, LADDER, column_before),
                "exact": self.exact_estimates(),
                "bounded": self.by_log(design.BOUNDED, [GA, VALUE], best_blind),
                "leaking": self.by_log(design.LEAKING, [GA, VALUE], best_blind),
                "at-limit": self.by_log(design.AT_LIMIT, [VALUE], best_blind),
                "constants": self.constants()}

    def worth_of_each(self, load: str) -> dict[str, list[Difference]]:
        real = [self.results(log, load, design.HONEST, LADDER) for log in self.logs]
        exact = [self.results(log, load, design.EXACT, [VALUE]) for log in self.logs]
        rows = {words: [difference(results[column], column_before(results, column) or [])
                        for results in real] for column, words in STEPS.items()}
        return rows | {"Exact estimates, under value":
                       [difference(new[VALUE], old[VALUE]) for new, old in zip(exact, real)]}

    def leads(self, load: str) -> dict[str, list[Difference]]:
        return {name: [difference(results[column], results[BLIND]) for column in LADDER]
                for name, results in self.under_constants(load).items()}

    def figures(self) -> dict[str, str]:
        axis = "Points of the value offered, with 95% intervals; each panel has its own scale"
        return {
            "utility-worth": forest(
                "What each step adds to the one above, with no bound on waits", axis,
                [log.name for log in self.logs],
                {f"{load.title()} load": self.worth_of_each(load) for load in LOADS}),
            "utility-constants": forest(
                "The lead over the best policy that reads no curve, under other curves", axis,
                LADDER, {f"{load.title()} load": self.leads(load) for load in LOADS})}

    def dependence_of_blocks(self) -> float:
        ladders = [list(self.results(log, load, design.HONEST, LADDER).values())
                   for log, load in self.cases]
        return statistics.median(autocorrelation(new, old) for columns in ladders
                                 for [old], [new] in zip(columns, columns[1:]))


def with_tables(page: str, tables: dict[str, str]) -> str:
    for name, text in tables.items():
        mark = f"<!-- table: {name} -->\n"
        if mark not in page:
            sys.exit(f"the page has no line {mark}")
        page = re.sub(rf"{mark}(\n(\|.*\n)+)?", lambda _: f"{mark}\n{text}", page)
    return page


def write(study: Study, docs: Path) -> None:
    tables, page = study.tables(), docs / "utility-study.md"
    page.write_text(with_tables(page.read_text("utf-8"), tables), "utf-8")
    (docs / "images").mkdir(exist_ok=True)
    for name, svg in study.figures().items():
        (docs / "images" / f"{name}.svg").write_text(svg, "utf-8")
    print(f"Wrote {page} and its figures. The median autocorrelation of neighbouring blocks is "
          f"{study.dependence_of_blocks():.2f}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("batchlab", type=Path)
    parser.add_argument("cache", type=Path, metavar="CACHE")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--data", type=Path, help="a folder with the archive's logs in swf/")
    source.add_argument("--log", type=Path, action="append", help="a log of your own instead")
    parser.add_argument("--docs", type=Path, default=ROOT / "docs/reference",
                        help="the page's folder")
    arguments = parser.parse_args()
    if arguments.data:
        logs = design.archive_logs(arguments.data)
        whole = [Log("SDSC-BLUE, whole", arguments.data / design.BLUE)]
    else:
        logs, whole = [Log(path.name, path) for path in arguments.log], []
    for path in (arguments.docs / "utility-study.md", *(log.path for log in logs)):
        if not path.is_file():
            parser.error(f"{path} is missing")
    write(Study(Replayer(arguments.batchlab.resolve(), arguments.cache), logs, whole),
          arguments.docs)


if __name__ == "__main__":
    main()
