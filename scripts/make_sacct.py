#!/usr/bin/env python3
"""Writes an invented sacct export for timing the reader: make_sacct.py ROWS FILE."""
import argparse
import random
import time
from collections.abc import Iterator

HEADER = ("JobID|Cluster|User|Account|Partition|Submit|Eligible|Start|End|ElapsedRaw|Suspended|"
          "TimelimitRaw|State|NNodes|NCPUS|ReqMem|ReqTRES|AllocTRES|Constraints|Flags|NodeList|"
          "JobName\n")
NEW_YEAR_2025 = 1735689600


def stamp(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds))


def rows(count: int) -> Iterator[str]:
    draw = random.Random(1)
    now = NEW_YEAR_2025
    for number in range(1, count + 1):
        now += draw.randrange(60)
        submit, start = stamp(now), now + draw.randrange(3600)
        elapsed, user = draw.randrange(1, 14400), draw.randrange(300)
        cores = 1 << draw.randrange(6)
        tres = f"billing={cores},cpu={cores},mem={2 * cores}G,node=1"
        yield (f"{number}|site|user{user}|group{user % 40}|batch|{submit}|{submit}|{stamp(start)}|"
               f"{stamp(start + elapsed)}|{elapsed}|00:00:00|240|COMPLETED|1|{cores}|{2 * cores}G|"
               f"{tres}|{tres}||SchedMain|node{number % 1000}|task{number % 5000}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int)
    parser.add_argument("file")
    arguments = parser.parse_args()
    with open(arguments.file, "w", encoding="ascii") as file:
        file.write(HEADER)
        file.writelines(rows(arguments.rows))


if __name__ == "__main__":
    main()
