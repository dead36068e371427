"""Plays a workload on a cluster to a beat, so that Slurm would make the same schedule again.

Left alone, Slurm's two loops drift against each other and against the jobs, and two real runs of
one workload agree on few starts. So time is cut into slots of three seconds:

    0.32  backfill
    0.55  one job ends, or a batch is submitted
    1.02  the main loop, and backfill at 1.32
    2.02  the main loop
    2.27  slurmctld is stopped until 0.32 of the next slot

The stop makes backfill overdue, so it runs on waking. The main loop sleeps ten tenths of a second,
and is stopped in the third, so it runs 0.7 s after waking. That puts both back on the beat.
"""
import contextlib
import os
import re
import signal
import time
from datetime import datetime, timezone

from live_slurm.cluster import Cluster, SlurmError
from live_slurm.experiments import RESERVATION, RESERVATION_SLOT, SLOT_SECONDS, Job, Workload

WAKE_AT, ACT_AT, LOOK_AT, LAST_PASS_AFTER = 0.32, 0.55, 1.55, 1.9
STOP_AFTER_PASS = 0.25
# Priorities are recalculated each minute from slurmctld's start. This puts that in second 2.
LEAD_SECONDS = 16
SLOTS_MAX = 400

# An attempt announces itself by a named pipe, and ends when that is opened.
JOB_SCRIPT = """\
#!/bin/sh
pipe=attempts/$SLURM_JOB_ID.${SLURM_RESTART_COUNT:-0}.$1
mkfifo "$pipe" && : <"$pipe"
"""
PASS = re.compile(r"\[([^]]+)\] Running job scheduler for full queue")


def sleep_until(moment: float) -> None:
    time.sleep(max(moment - time.time(), 0))


def seconds_of(stamp: str) -> float:
    return datetime.fromisoformat(stamp).replace(tzinfo=timezone.utc).timestamp()


def stamp_of(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds))


class Conductor:
    def __init__(self, cluster: Cluster, workload: Workload, boot: int) -> None:
        """`boot` is the second in which slurmctld was started."""
        self.cluster = cluster
        self.workload = workload
        self.boot = boot
        self.ids = [""] * len(workload.jobs)
        self.ends: dict[int, str] = {}  # the attempt that ends in each slot
        self.longest: dict[int, int] = {}  # by job id, the slots given to an earlier attempt
        self.seen: set[str] = set()
        self.busy = {*workload.chores, *(job.slot + delay for job in workload.jobs
                                         for delay in (0, job.release_slots, job.cancel_slots))}
        self.attempts = cluster.folder / "attempts"
        self.attempts.mkdir()
        self.attempts.chmod(0o1777)
        (cluster.folder / "job.sh").write_text(JOB_SCRIPT)

    def time_of(self, slot: int) -> int:
        return self.boot + LEAD_SECONDS + slot * SLOT_SECONDS

    def reserve(self) -> None:
        self.cluster.call("scontrol", "create", "reservation", f"ReservationName={RESERVATION}",
                          f"StartTime={stamp_of(self.time_of(RESERVATION_SLOT) + 1)}",
                          "Duration=3", "Nodes=c[10-12]", "Accounts=history")
        self.busy.add(RESERVATION_SLOT)

    def submit(self, job: Job) -> str:
        options = [option.format(*self.ids) for option in job.options]
        return self.cluster.call("sbatch", "--parsable", "-t", str(job.minutes), *options,
                                 "-o", "/dev/null", "job.sh", str(job.slots), user=job.user)

    def plan_ends(self, slot: int) -> None:
        """Gives each attempt that began in the last slot a slot of its own in which to end."""
        new = set(os.listdir(self.attempts)) - self.seen
        self.seen |= new
        for (job, _, slots), name in sorted(([*map(int, name.split("."))], name) for name in new):
            # A job that is run again takes no less time than it would have.
            end = slot - 1 + self.longest.get(job, slots)
            while end in self.busy:
                end += 1
            self.busy.add(end)
            self.ends[end] = name
            self.longest[job] = end - slot + 1

    def act(self, slot: int) -> None:
        if slot in self.ends:
            with contextlib.suppress(OSError):  # a preempted attempt no longer reads its pipe
                os.close(os.open(self.attempts / self.ends[slot], os.O_WRONLY | os.O_NONBLOCK))
        if slot in self.workload.chores:
            self.cluster.call("scontrol", *self.workload.chores[slot])
        for number, job in enumerate(self.workload.jobs):
            if slot == job.slot:
                self.ids[number] = self.submit(job)
            elif slot == job.slot + job.release_slots:
                self.cluster.call("scontrol", "release", self.ids[number], user=job.user)
            elif slot == job.slot + job.cancel_slots:
                self.cluster.call("scancel", "--state=PENDING", self.ids[number], user=job.user)

    def last_pass(self) -> float:
        with open(self.cluster.folder / "passes.log", "rb") as log:
            log.seek(max(log.seek(0, os.SEEK_END) - 65536, 0))
            stamps = PASS.findall(log.read().decode())
        return seconds_of(stamps[-1]) if stamps else 0

    def realign(self, after: float, wake: float) -> None:
        """Stops slurmctld from just after the main loop's next pass until `wake`."""
        sleep_until(after + 0.2)
        while (last := self.last_pass()) < after and time.time() < wake:
            time.sleep(0.05)
        if last >= after and last + STOP_AFTER_PASS < wake:
            sleep_until(last + STOP_AFTER_PASS)
            self.cluster.daemons["slurmctld"].send_signal(signal.SIGSTOP)
            sleep_until(wake)
            self.cluster.daemons["slurmctld"].send_signal(signal.SIGCONT)

    def play(self) -> None:
        """Returns when every job has ended."""
        if time.time() > self.time_of(-2):
            raise SlurmError("the cluster took too long to start; try again on a quieter host")
        self.realign(self.time_of(-2), self.time_of(-1) + WAKE_AT)
        self.realign(self.time_of(-1) + LAST_PASS_AFTER, self.time_of(0) + WAKE_AT)
        for slot in range(SLOTS_MAX):
            start = self.time_of(slot)
            sleep_until(start + WAKE_AT)
            self.plan_ends(slot)
            sleep_until(start + ACT_AT)
            self.act(slot)
            sleep_until(start + LOOK_AT)
            self.cluster.check_daemons()
            if slot >= max(self.busy) and self.cluster.is_empty():
                return
            if (start + 2 - self.boot) % 60 != 0:
                self.realign(start + LAST_PASS_AFTER, start + SLOT_SECONDS + WAKE_AT)
        raise SlurmError(f"these jobs never ended:\n{self.cluster.call('squeue')}")
