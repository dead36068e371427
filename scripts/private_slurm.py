"""A real one-host Slurm in a network namespace of its own, for checks against the real thing.

Call `isolate()` first; then `with running(folder) as slurm:` gives a cluster of one 64-CPU node.
"""
import contextlib
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

CPUS = 64
OUTER_NAMESPACE = "BATCHLAB_OUTER_NAMESPACE"
PROGRAMS = ("unshare", "ip", "mungekey", "munged", "slurmctld", "slurmd", "sbatch")

CONFIGURATION = """\
ClusterName=private
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={folder}/munge.sock
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
JobCompType=jobcomp/filetxt
JobCompLoc={folder}/jobcomp.txt
MailProg=/bin/true

# The node claims CPUs that the host need not have, so nothing may bind or confine jobs.
SlurmdParameters=config_overrides
ProctrackType=proctrack/pgid
TaskPlugin=task/none

SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
PriorityType=priority/basic
SchedulerType=sched/backfill
SchedulerParameters=bf_interval=1,bf_resolution=1,sched_interval=1,batch_sched_delay=0
NodeName=n1 NodeHostname=localhost NodeAddr=127.0.0.1 CPUs={cpus} RealMemory=1000
PartitionName=batch Nodes=n1 Default=YES
"""


class SlurmError(Exception):
    """The cluster could not be started or used."""


def is_isolated() -> bool:
    outer = os.environ.get(OUTER_NAMESPACE)
    return outer is not None and outer != os.readlink("/proc/self/ns/net")


def isolate() -> None:
    """Starts this script again in a new network namespace, and there raises loopback."""
    if not is_isolated():
        missing = [program for program in PROGRAMS if not shutil.which(program)]
        if os.geteuid() != 0 or missing:
            raise SlurmError("this needs root, and the packages of `scripts/packages.sh list slurm`"
                             + (f"; not found: {', '.join(missing)}" if missing else ""))
        os.environ[OUTER_NAMESPACE] = os.readlink("/proc/self/ns/net")
        os.execvp("unshare", ["unshare", "-n", sys.executable, "-B", *sys.argv])
    if socket.if_nameindex()[0][1] != "lo" or Path("/proc/net/route").read_text().count("\n") > 1:
        raise SlurmError(f"this network namespace is not a new one; unset {OUTER_NAMESPACE}")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    # With 127.0.0.1 as the only address, getaddrinfo fails and the daemons exit.
    subprocess.run(["ip", "address", "add", "127.0.0.2/8", "dev", "lo"], check=True)


class Slurm:
    """The cluster whose files are in `folder`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.conf = folder / "slurm.conf"
        self.completions = folder / "jobcomp.txt"
        self.daemons: dict[str, subprocess.Popen[bytes]] = {}
        self.environment = {"PATH": os.environ["PATH"], "SLURM_CONF": str(self.conf), "TZ": "UTC"}

    def call(self, *command: str) -> str:
        """Runs one of Slurm's commands against this cluster and returns what it prints."""
        done = subprocess.run(command, env=self.environment, cwd=self.folder, text=True,
                              capture_output=True, timeout=60, check=False)
        if done.returncode != 0:
            raise SlurmError(f"{command[0]} failed: {done.stderr.strip()}")
        return done.stdout.strip()

    def wait_until(self, what: str, condition: Callable[[], bool], seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while not condition():
            for name, daemon in self.daemons.items():
                if daemon.poll() is not None:
                    said = (self.folder / f"{name}.out").read_text(errors="replace")
                    raise SlurmError(f"{name} exited:\n{said[-2000:]}")
            if time.monotonic() > deadline:
                raise SlurmError(f"gave up after {seconds:g} s of waiting for {what}")
            time.sleep(0.25)

    def drain(self, seconds: float) -> None:
        """Waits until no job is queued or running."""
        self.wait_until("the jobs to end", lambda: not self.call("squeue", "--noheader"), seconds)

    def start_daemon(self, *command: str) -> None:
        with open(self.folder / f"{command[0]}.out", "wb") as output:
            self.daemons[command[0]] = subprocess.Popen(
                command, env=self.environment, cwd=self.folder, stdin=subprocess.DEVNULL,
                stdout=output, stderr=subprocess.STDOUT)

    def start(self) -> None:
        if not is_isolated():
            raise SlurmError("Slurm runs only in its own network namespace; call isolate() first")
        folder = self.folder
        folder.chmod(0o755)  # munged wants its socket to be within everyone's reach
        self.conf.write_text(CONFIGURATION.format(folder=folder, cpus=CPUS))
        (folder / "state").mkdir()
        (folder / "spool").mkdir()
        self.call("mungekey", "--create", f"--keyfile={folder}/munge.key")
        self.start_daemon("munged", "--foreground", f"--socket={folder}/munge.sock",
                          f"--key-file={folder}/munge.key", f"--pid-file={folder}/munge.pid",
                          f"--seed-file={folder}/munge.seed")
        self.wait_until("munged", (folder / "munge.sock").exists, 10)
        self.start_daemon("slurmctld", "-D")
        self.start_daemon("slurmd", "-D", "-N", "n1")
        self.wait_until("the node", lambda: self.call("sinfo", "-h", "-o", "%t") == "idle", 30)

    def stop(self) -> None:
        """Cancels what is left of the jobs, then ends the daemons that `start` began."""
        if "slurmd" in self.daemons:
            with contextlib.suppress(SlurmError, subprocess.TimeoutExpired):
                self.call("scancel", "--partition=batch")
                self.drain(10)
        for daemon in reversed(self.daemons.values()):
            daemon.terminate()
            try:
                daemon.wait(10)
            except subprocess.TimeoutExpired:
                daemon.kill()
                daemon.wait()


@contextlib.contextmanager
def running(folder: Path) -> Iterator[Slurm]:
    """A started cluster, which is stopped however the block ends. `folder` must be empty."""
    slurm = Slurm(folder)
    try:
        slurm.start()
        yield slurm
    finally:
        slurm.stop()
