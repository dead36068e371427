"""The daemons of a real Slurm, in namespaces of their own.

A process that was started by `UNSHARE` is alone on its network, and may invent hosts and users. So
clusters can run side by side on the same ports. When it ends, the kernel ends all that it started.
"""
import contextlib
import os
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from live_slurm import site

UNSHARE = ("unshare", "--net", "--mount", "--uts", "--pid", "--fork", "--kill-child",
           "--mount-proc")
NICE = -15

SLURMDBD_CONF = """\
AuthInfo=socket={folder}/munge.sock
DbdHost={host}
DbdAddr=127.0.0.1
SlurmUser=root
PidFile={folder}/slurmdbd.pid
StorageType=accounting_storage/mysql
StorageHost=127.0.0.1
StorageUser=slurm
"""
GRANTS = """\
CREATE USER slurm@'127.0.0.1';
GRANT ALL ON slurm_acct_db.* TO slurm@'127.0.0.1';
"""


class SlurmError(Exception):
    """The cluster could not be started or used."""


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Cluster:
    """The cluster whose files are in `folder`, which must be empty."""

    def __init__(self, folder: Path) -> None:
        if os.getpid() != 1 or Path("/proc/net/route").read_text().count("\n") > 1:
            raise SlurmError("Slurm may run only in namespaces of its own")
        self.folder = folder
        self.daemons: dict[str, subprocess.Popen[bytes]] = {}
        self.environment = {"PATH": os.environ["PATH"] + ":/usr/sbin", "TZ": "UTC",
                            "SLURM_CONF": str(folder / "slurm.conf")}

    def call(self, *command: str, user: str | None = None) -> str:
        """Runs a command against this cluster, as root by default, and returns what it prints."""
        uid = site.uid_of(user) if user else None
        done = subprocess.run(command, env=self.environment, cwd=self.folder, user=uid, group=uid,
                              stdin=subprocess.DEVNULL, text=True, capture_output=True, timeout=300,
                              check=False)
        if done.returncode != 0:
            raise SlurmError(f"{' '.join(command)} failed: {(done.stderr or done.stdout).strip()}")
        return done.stdout.strip()

    def check_daemons(self) -> None:
        for name, daemon in self.daemons.items():
            if daemon.poll() is not None:
                said = (self.folder / f"{name}.out").read_text(errors="replace")
                raise SlurmError(f"{name} exited:\n{said[-2000:]}")

    def wait_until(self, what: str, condition: Callable[[], bool], seconds: float = 180) -> None:
        deadline = time.monotonic() + seconds
        while not condition():
            self.check_daemons()
            if time.monotonic() > deadline:
                raise SlurmError(f"gave up after {seconds:g} s of waiting for {what}")
            time.sleep(0.25)

    def is_empty(self) -> bool:
        return not self.call("squeue", "--noheader")

    def start_daemon(self, name: str, *command: str) -> None:
        with open(self.folder / f"{name}.out", "wb") as output:
            self.daemons[name] = subprocess.Popen(
                command, env=self.environment, cwd=self.folder, stdin=subprocess.DEVNULL,
                stdout=output, stderr=subprocess.STDOUT)

    def invent_host(self) -> None:
        socket.sethostname(site.HOST)
        self.call("ip", "link", "set", "lo", "up")
        # With 127.0.0.1 as the only address, getaddrinfo fails and the daemons exit.
        self.call("ip", "address", "add", "127.0.0.2/8", "dev", "lo")
        uids = {"root": 0, **{user: site.uid_of(user) for user in site.USERS}}
        for name, lines in [
                ("hosts", [f"127.0.0.1 {site.HOST} localhost"]),
                ("passwd", [f"{user}:x:{uid}:{uid}::/:/bin/sh" for user, uid in uids.items()]),
                ("group", [f"{user}:x:{uid}:" for user, uid in uids.items()])]:
            (self.folder / name).write_text("\n".join([*lines, ""]))
            self.call("mount", "--bind", name, f"/etc/{name}")

    def start_accounting(self) -> None:
        folder = self.folder
        self.call("mungekey", "--create", f"--keyfile={folder}/munge.key")
        self.start_daemon("munged", "munged", "--foreground", f"--socket={folder}/munge.sock",
                          f"--key-file={folder}/munge.key", f"--pid-file={folder}/munge.pid",
                          f"--seed-file={folder}/munge.seed")
        database = ("--no-defaults", "--user=root", f"--datadir={folder}/db",
                    f"--tmpdir={folder}/db", "--innodb-log-file-size=8M")
        (folder / "db").mkdir()
        (folder / "grants.sql").write_text(GRANTS)
        self.call("mariadb-install-db", *database, "--skip-test-db")
        self.start_daemon("mariadbd", "mariadbd", *database, "--bind-address=127.0.0.1",
                          "--skip-name-resolve", f"--socket={folder}/db/socket",
                          f"--init-file={folder}/grants.sql", "--innodb-flush-log-at-trx-commit=0")
        self.wait_until("the database", lambda: listens(3306) and (folder / "munge.sock").exists())
        (folder / "slurmdbd.conf").touch(0o600)
        (folder / "slurmdbd.conf").write_text(SLURMDBD_CONF.format(folder=folder, host=site.HOST))
        self.start_daemon("slurmdbd", "slurmdbd", "-D")
        self.wait_until("slurmdbd", lambda: listens(6819))

    def manage(self, *commands: str) -> None:
        for command in commands:
            self.call("sacctmgr", "--immediate", *command.split())

    def start_controller(self) -> None:
        self.start_daemon("slurmctld", "slurmctld", "-D")
        self.wait_until("slurmctld", lambda: listens(6817))

    def stop_controller(self) -> None:
        controller = self.daemons.pop("slurmctld")
        controller.terminate()
        controller.wait(60)

    def wait_for_nodes(self) -> None:
        self.wait_until("the nodes", lambda: self.call("sinfo", "-h", "-o", "%t") == "idle")

    def set_up(self, rules: site.Rules) -> None:
        """Starts every daemon, and leaves the cluster idle."""
        os.umask(0o022)
        self.folder.chmod(0o755)
        (self.folder / "state").mkdir()
        (self.folder / "spool").mkdir()
        self.invent_host()
        # It is slurmctld that makes the TRES which a QOS limits, so at first no partition has one.
        site.write_files(self.folder, rules._replace(gpu_partition=""))
        self.start_accounting()
        self.manage(f"add cluster {site.NAME}")
        self.start_controller()
        self.wait_until("the TRES", lambda: "gpu" in self.call("sacctmgr", "show", "tres"))
        self.manage(*site.qos_commands(rules), *site.account_commands(rules))
        self.stop_controller()
        site.write_files(self.folder, rules)
        self.start_controller()
        for node in site.NODES:
            self.start_daemon(node, "slurmd", "-D", "-N", node)
        self.wait_for_nodes()


def take_precedence() -> None:
    """Puts this process's group and session ahead of the host's other work, if that is allowed."""
    with contextlib.suppress(OSError):
        os.setpriority(os.PRIO_PGRP, 0, NICE)
    with contextlib.suppress(OSError):
        Path("/proc/self/autogroup").write_text(str(NICE))
