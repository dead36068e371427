"""A small invented Slurm site with an accounting database, for tests of priorities and limits."""
from slurm_site import SlurmCase, job

Job = dict[str, str]

PROMPT = "SchedulerParameters=batch_sched_delay=0,bf_interval=1\nPriorityCalcPeriod=1\n"


def spread(submit: int, runtime: int, cpus: int, nodes: int, given: int = 0, **cells: str) -> Job:
    """A job that asked for so many nodes, and was perhaps given more."""
    return job(submit, runtime, cpus, ReqTRES=f"cpu={cpus},node={nodes}",
               AllocTRES=f"cpu={cpus},node={given or nodes}", **cells)


class AccountsCase(SlurmCase):
    def qos(self, **settings: str) -> None:
        """Writes `sacctmgr show qos -P`, from settings such as high="Priority=9 MaxJobsPU=2"."""
        rows = [{"Name": name, **dict(item.split("=", 1) for item in text.split())}
                for name, text in {"normal": "", **settings}.items()]
        columns = list(dict.fromkeys(["Name", "Priority", "GraceTime", "Preempt", "UsageFactor",
                                      *(key for row in rows for key in row)]))
        lines = [columns, *([row.get(key, "") for key in columns] for row in rows)]
        self.write("site/qos.txt", "".join("|".join(line) + "\n" for line in lines))

    def associations(self, **settings: str) -> None:
        """Writes a dump in which the account `top` has a, with the users u and v, and b, with u and
        w. The settings, such as a="GrpJobs=1", are of those and of `root`; u's are within a."""
        def line(kind: str, name: str, owner: str = "") -> str:
            return ":".join([f"{kind} - '{name}'", *settings.get(owner or name, "").split()])
        self.write("site/dump.txt", "\n".join([
            line("Cluster", "c", "root"), "Parent - 'root'", line("Account", "top"),
            "Parent - 'top'", line("Account", "a"), line("Account", "b"),
            "Parent - 'a'", line("User", "u"), line("User", "v"),
            "Parent - 'b'", "User - 'u'", line("User", "w"), ""]))

    def waits(self, conf: str, jobs: list[Job], *options: str) -> list[float]:
        """The jobs need not all have the same columns."""
        blank = {key: "" for each in jobs for key in each}
        return super().waits(PROMPT + conf, [blank | each for each in jobs], *options)

    def column(self, name: str) -> list[str]:
        """Of the latest run's jobs."""
        return [row[name] for row in self.rows("jobs.csv")]

    def order(self, conf: str, jobs: list[Job], *options: str) -> list[int]:
        """The jobs' numbers, by start."""
        waits = self.waits(conf, jobs, *options)
        return sorted(range(1, len(jobs) + 1),
                      key=lambda n: int(jobs[n - 1]["Submit"]) + waits[n - 1])
