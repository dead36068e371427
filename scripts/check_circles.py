"""Fails if source files depend on each other in a circle.

NAME.c and NAME.h count as one unit. A unit depends on another if it includes its header, or if its
object file needs a symbol that the other's defines. Includes alone would miss files that call each
other through a header that they share.
"""
import argparse
import collections
import re
import subprocess
import sys
from pathlib import Path

INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"(.+)"', re.MULTILINE)

# By unit, the units that it depends on, each with one reason.
Graph = dict[str, dict[str, str]]


def unit_of(path: str) -> str:
    """The public headers are included without the name of their folder."""
    return str(Path(path.removeprefix("include/")).with_suffix(""))


def symbols(sources: dict[str, str], which: str) -> list[tuple[str, str]]:
    """Pairs of a source and a symbol. `sources` is keyed by their object files."""
    listing = subprocess.check_output(["nm", "-APg", which, *sources], text=True) if sources else ""
    return [(sources[path], symbol) for path, symbol in re.findall(r"(.+): (\S+) ", listing)]


def dependencies(files: list[str], objects: Path) -> Graph:
    graph: Graph = collections.defaultdict(dict)
    for file in files:
        for header in INCLUDE.findall(Path(file).read_text(encoding="utf-8")):
            graph[unit_of(file)][unit_of(header)] = f"{file} includes {header}"
    sources = {f"{objects / unit_of(file)}.o": file for file in files if file.endswith(".c")}
    homes = {symbol: file for file, symbol in symbols(sources, "--defined-only")}
    for file, symbol in symbols(sources, "--undefined-only"):
        if home := homes.get(symbol):
            graph[unit_of(file)][unit_of(home)] = f"{file} uses {symbol} of {home}"
    for unit, others in graph.items():
        others.pop(unit, None)
    return graph


def shortest_circle(graph: Graph, start: str) -> list[str]:
    """The units on a shortest way from `start` back to itself, or none."""
    ways = collections.deque([[start]])
    seen = set()
    while ways:
        way = ways.popleft()
        for unit in graph.get(way[-1], {}):
            if unit == start:
                return way
            if unit not in seen:
                seen.add(unit)
                ways.append([*way, unit])
    return []


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("objects", type=Path, help="the folder that has FILE.o for each FILE.c")
    parser.add_argument("files", nargs="+", help="C sources and headers, from the project's root")
    options = parser.parse_args()
    graph = dependencies(options.files, options.objects)
    reported: set[str] = set()
    for circle in sorted((shortest_circle(graph, unit) for unit in sorted(graph)), key=len):
        if circle and circle[0] not in reported:
            reported.update(circle)
            print("These files depend on each other in a circle:")
            for unit, other in zip(circle, [*circle[1:], circle[0]]):
                print(f"    {graph[unit][other]}")
    return 1 if reported else 0


if __name__ == "__main__":
    sys.exit(main())
