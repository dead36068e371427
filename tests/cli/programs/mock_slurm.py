"""Stands in for the Slurm command that it is named as, answering from the file $MOCK_SLURM.

It refuses any call that could change something.
"""
import marshal
import os
import sys


def value_of(prefix: str) -> str:
    return next(word[len(prefix):] for word in sys.argv if word.startswith(prefix))


def table(rows: list[dict[str, str]], columns: list[str], complaint: str) -> list[list[str]]:
    for column in set(columns) & set(site["unknown"]):
        sys.exit(complaint.format(column))
    return [[row.get(column, "") for column in columns] for row in rows]


with open(os.environ["MOCK_SLURM"], "rb") as file:
    site = marshal.load(file)
program = os.path.basename(sys.argv[0])
verb, what, *_ = [word for word in sys.argv[1:] if not word.startswith("-")] + ["", ""]
sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
assert os.environ["TZ"] == "UTC" and "SLURM_TIME_FORMAT" not in os.environ
if program in site["broken"]:
    sys.exit(f"{program}: error: Problem talking to the database: Connection refused")
if program == "sacct":
    jobs = [job for job in site["jobs"] if job["Submit"] <= value_of("--endtime=")
            and job["End"] >= value_of("--starttime=")]
    for cells in table(jobs, value_of("--format=").split(","), 'Invalid field requested: "{}"'):
        print(*cells, sep=value_of("--delimiter="))
elif program == "scontrol" or what == "config":
    assert verb == "show"
    print(site[program][what], end="")
else:
    assert verb == "show" and "--readonly" in sys.argv
    names = value_of("format=").split(",")
    titles = {"Start": "TimeStart", "End": "TimeEnd", "NodeNames": "NodeName",
              "DefaultQOS": "Def QOS", "Associations": "Assocs", "AdminLevel": "Admin",
              "MinPrioThreshold": "MinPrioThres", "UsageThreshold": "UsageThres"}
    rows = table(site[program][what], names, "Unknown field '{}'")
    for cells in [titles.get(name, name) for name in names], *rows:
        print(*cells, sep="|")
