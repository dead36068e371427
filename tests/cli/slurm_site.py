"""A small invented Slurm site, for the tests of its files."""
from typing import Any

from support import TestCase

OPENING = 1735689600  # 2025-01-01T00:00:00 UTC, a Wednesday
ONE_NODE = "NodeName=n1 CPUs=4\nPartitionName=p Nodes=ALL"

SHOWN_NODE = """\
NodeName=n1 Arch=x86_64 CoresPerSocket=4
   CPUAlloc=0 CPUEfctv=6 CPUTot=8 CPULoad=0.10
   AvailableFeatures=(null)
   Gres=gpu:a100:2(S:0-1)
   OS=Linux 6.1.0 #1 SMP
   RealMemory=4096 AllocMem=0 FreeMem=100 Sockets=2 Boards=1
   State=IDLE+DRAIN ThreadsPerCore=1 TmpDisk=0 Weight=1 Owner=N/A
   Reason=bad fan, CPUTot=2 [root@2025-01-01T00:00:00]

"""
SHOWN_PARTITION = """\
PartitionName=p
   AllowGroups=ALL Default=YES QoS=N/A
   DefaultTime=NONE GraceTime=0 MaxNodes=UNLIMITED MaxTime=1-00:00:00 MinNodes=0 LLN=NO
   Nodes=n1
   PriorityJobFactor=1 PriorityTier=1 OverSubscribe=NO PreemptMode=OFF
   State=UP TotalCPUs=8 TotalNodes=1

"""


def shown_config(version: str, **settings: str) -> str:
    """The output of `scontrol show config`."""
    lines = [f"{key:23} = {value}" for key, value in {**settings, "SLURM_VERSION": version}.items()]
    return "\n".join(["Configuration data as of 2025-01-02T00:00:00", *lines, "", ""])


def job(submit: int, runtime: int, cpus: int, tres: str = "", **cells: str) -> dict[str, str]:
    """A row of sacct for a job on one node, whose limit is its run time in whole minutes."""
    asked = f"cpu={cpus},node=1{',' * bool(tres)}{tres}"
    return {"User": "u", "Account": "a", "Partition": "p", "Submit": str(OPENING + submit),
            "Start": str(OPENING + submit), "ElapsedRaw": str(runtime),
            "TimelimitRaw": str(-(-runtime // 60)), "State": "COMPLETED", "ReqTRES": asked,
            "AllocTRES": asked, "Reservation": "", "SubmitLine": "", **cells}


class SlurmCase(TestCase):
    """The site's files are in the folder `site`. `notes` holds those of the latest command."""

    notes = ""

    def log(self, jobs: list[dict[str, str]]) -> None:
        rows = ["|".join([str(number), *row.values()]) for number, row in enumerate(jobs, 1)]
        self.write("sacct.txt", "\n".join(["|".join(["JobID", *jobs[0]]), *rows, ""]))

    def on_site(self, conf: str, *arguments: str) -> Any:
        self.write("site/slurm.conf", conf + "\n")
        result = self.json(*arguments, "--site", "site")
        self.notes = " ".join(result.get("notes", []))
        return result

    def machine(self, conf: str, *options: str) -> Any:
        return self.on_site(conf, "inspect", *options)["machine"]

    def waits(self, conf: str, jobs: list[dict[str, str]], *options: str) -> list[float]:
        """Of the jobs that ran, in their order. A requeued job's is that of its last start."""
        self.log(jobs)
        self.on_site(conf, "run", "sacct.txt", "--check", "--jobs-out", "jobs.csv", *options)
        starts = {int(row["job_id"]): float(row["starting_time"])
                  for row in sorted(self.rows("jobs.csv"), key=lambda row: row["starting_time"])
                  if row["starting_time"]}
        return [starts[n] - int(jobs[n - 1]["Submit"]) for n in sorted(starts)]
