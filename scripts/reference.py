#!/usr/bin/env python3
"""Writes the manual's pages of options, components and metrics from what the program says.

Usage: scripts/reference.py BATCHLAB FOLDER
"""
import itertools
import json
import re
import subprocess
import sys
import textwrap
from operator import itemgetter
from pathlib import Path
from typing import Any, Iterable, Iterator, NamedTuple, Sequence

Entry = dict[str, Any]
Option = tuple[str, str]  # as it is written, and what it means

OWN_TOPIC = "Options"
MARKUP = re.compile(r"[\\*<\[]|(?<![^\W_])_|_(?![^\W_])")
CODE = re.compile(r"`[^`]*`|(?<![\w-])--[a-z][a-z-]*(?:=(?:'[^']*'|\w+))?")

OPTIONS_INTRODUCTION = """\
Every command with its own options, and then the [options that commands share](#shared-options).
`batchlab COMMAND --help-all` prints the same for one command. [Commands](commands.md) explains
values, scenario files and results.

Without a command, `batchlab` takes `--version`, and `--docs`, `--man` and `--bash-completion`,
which [Installing](../install.md) explains."""

COMPONENTS_INTRODUCTION = """\
Every policy, model, generator, preset and format, as `batchlab list` prints them. One is chosen as
`name` or `name:key=value,key=value`, with [values](commands.md#values) written as elsewhere.

```sh
batchlab list policies
batchlab list machines gadi
```"""

METRICS_INTRODUCTION = """\
These are the numbers of each run in `--format json`. Their paths are also the columns of
`--format csv`, the rows of a [study](studies.md)'s summary and the names in
[targets](capacity-and-tune.md#targets).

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


class Command(NamedTuple):
    name: str
    usage: str
    about: str
    topics: dict[str, list[Option]]
    examples: str


def ask(program: str, *arguments: str) -> str:
    return subprocess.run([program, *arguments], stdout=subprocess.PIPE, encoding="utf-8",
                          check=True).stdout


def markdown(text: str) -> str:
    """Flags become code, and nothing else in the program's text is taken for markup."""
    plain = [MARKUP.sub(r"\\\g<0>", part) for part in CODE.split(text)]
    code = [f"`{part.strip('`')}`" for part in CODE.findall(text)]
    return "".join(itertools.chain(*zip(plain, [*code, ""])))


def paragraph(text: str) -> str:
    return textwrap.fill(text, 100, break_on_hyphens=False, break_long_words=False)


def table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = ["| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |"
             for row in [titles, *rows]]
    return "\n".join([lines[0], "|---" * len(titles) + "|", *lines[1:]])


def link(heading: str) -> str:
    return f"[{heading}](#{heading.lower().replace(' ', '-')})"


def read_command(program: str, name: str) -> Command:
    usage, about, *blocks, examples = ask(program, name, "--help-all").split("\n\n")
    topics: dict[str, list[Option]] = {}
    for block in blocks:
        heading, *entries = re.split(r"\n  (?=-)", block)
        for entry in entries:
            term, meaning = re.split(r"\s{2,}", entry, maxsplit=1)
            topics.setdefault(heading.rstrip(":"), []).append((term, " ".join(meaning.split())))
    return Command(name, usage.removeprefix("Usage: "), " ".join(about.split()), topics,
                   textwrap.dedent(examples.removeprefix("Examples:\n")).rstrip())


def option_table(options: Iterable[Option]) -> str:
    return table(["Option", "Meaning"], [(f"`{term}`", markdown(text)) for term, text in options])


def command_section(command: Command) -> Iterator[str]:
    yield f"### {command.name}"
    yield f"`{command.usage}`"
    yield paragraph(markdown(command.about))
    if OWN_TOPIC in command.topics:
        yield option_table(command.topics[OWN_TOPIC])
    shared = (link(topic) for topic in command.topics if topic != OWN_TOPIC)
    yield f"It also takes options from: {', '.join(shared)}."
    yield f"```text\n{command.examples}\n```"


def topic_section(topic: str, commands: list[Command]) -> Iterator[str]:
    """Options that the same commands take are in one table."""
    yield f"### {topic}"
    by_takers: dict[str, list[Option]] = {}
    for option in dict.fromkeys(each for one in commands for each in one.topics.get(topic, [])):
        takers = [f"`{one.name}`" for one in commands if option in one.topics.get(topic, [])]
        names = "every command" if len(takers) == len(commands) else ", ".join(takers)
        by_takers.setdefault(names, []).append(option)
    for names, options in by_takers.items():
        yield paragraph(f"For {names}:")
        yield option_table(options)


def options_page(program: str) -> Iterator[str]:
    names = re.findall(r"^  (\w+) +[A-Z]", ask(program, "--help"), re.MULTILINE)
    commands = [read_command(program, name) for name in names]
    yield OPTIONS_INTRODUCTION
    yield "## Commands"
    yield ", ".join(map(link, names)) + "."
    for command in commands:
        yield from command_section(command)
    yield "## Shared options"
    for topic in dict.fromkeys(topic for command in commands for topic in command.topics):
        if topic != OWN_TOPIC:
            yield from topic_section(topic, commands)


def bound(number: float) -> str:
    """Exact, and short where it is round."""
    short = re.sub(r"e\+?(-?)0*", r"e\1", f"{number:.2g}")
    return short if float(short) == number and number >= 1e6 else str(number)


def values(parameter: Entry) -> str:
    kind: str = parameter["type"]
    if parameter["min"] is None:
        return "yes or no" if kind == "flag" else kind
    unit = {"duration": " s", "size": " bytes"}.get(kind, "")
    return f"{kind}, {bound(parameter['min'])} to {bound(parameter['max'])}{unit}"


def parameter_row(parameter: Entry) -> list[str]:
    default = parameter["default"]
    meaning = parameter["help"].removesuffix(f" (default: {default})")
    return [f"`{parameter['name']}`", values(parameter), f"`{default}`" if default else "",
            markdown(meaning)]


def kind_section(kind: str, components: list[Entry]) -> Iterator[str]:
    yield f"## {kind.capitalize()}"
    yield f"For `--{components[0]['option']}`."
    yield table(["Name", "What it is"],
                [(f"`{each['name']}`", markdown(each["summary"])) for each in components])
    for each in components:
        if each["parameters"]:
            yield f"### `--{each['option']} {each['name']}`"
            yield table(["Parameter", "Values", "Default", "Meaning"],
                        map(parameter_row, each["parameters"]))


def components_page(program: str) -> Iterator[str]:
    components = json.loads(ask(program, "list", "--format=json"))["components"]
    kinds = {kind: list(members)
             for kind, members in itertools.groupby(components, itemgetter("kind"))}
    yield COMPONENTS_INTRODUCTION
    yield ", ".join(link(kind.capitalize()) for kind in kinds) + "."
    for kind, members in kinds.items():
        yield from kind_section(kind, members)


def metric_rows(metrics: list[Entry]) -> Iterator[list[str]]:
    """A distribution, or a metric of each resource, takes one row."""
    def family(metric: Entry) -> tuple[str, str]:
        meaning = metric["meaning"]
        if metric["path"].endswith((".mean", ".p50", ".p95", ".p99", ".max")):
            meaning = meaning.split(" of ", 1)[1]
            meaning = meaning if meaning.startswith("max(") else meaning[0].upper() + meaning[1:]
        return metric["path"].rpartition(".")[0], meaning

    for (_, meaning), members in itertools.groupby(metrics, family):
        first, *others = members
        paths = [first["path"], *("." + other["path"].rpartition(".")[2] for other in others)]
        names = ", ".join(f"`{path}`" for path in paths)
        yield [names, first["unit"], first["better"] or "", markdown(meaning)]


def metrics_page(program: str) -> Iterator[str]:
    listed = json.loads(ask(program, "list", "metrics", "--format=json"))["metrics"]
    yield METRICS_INTRODUCTION
    for title, members in itertools.groupby(listed, itemgetter("part")):
        metrics = list(members)
        yield f"## {title}"
        if metrics[0]["when"]:
            yield paragraph(markdown(f"Measured {metrics[0]['when']}."))
        elif metrics[0]["per_group"]:
            yield "Also measured for each group of `--by`."
        yield table(["Path", "Unit", "Better", "Meaning"], metric_rows(metrics))


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    program, folder = sys.argv[1], Path(sys.argv[2])
    for name, page, source in [
            ("options", options_page, "app/scenario/options.c and app/cli/command_*.c"),
            ("components", components_page, "the components' descriptors and the presets"),
            ("metrics", metrics_page, "app/measure/metrics.def")]:
        blocks = [f"# {name.capitalize()}",
                  f"<!-- Written by `make reference` from {source}. Make changes there. -->",
                  *page(program)]
        (folder / f"{name}.md").write_text("\n\n".join(blocks) + "\n", "utf-8")


if __name__ == "__main__":
    main()
