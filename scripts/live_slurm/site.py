"""The invented site: its nodes, partitions, accounts and users."""
from pathlib import Path
from typing import NamedTuple

NAME = "lab"
HOST = "head"
FIRST_UID = 61001
ACCOUNTS = {"physics": 50, "biology": 30, "history": 20}
USERS = {"ada": ("physics", 3), "bo": ("physics", 1), "cy": ("biology", 1), "di": ("biology", 1),
         "ed": ("history", 2), "flo": ("history", 1)}
NODES = [f"{prefix}{number:02}" for prefix, count in [("c", 12), ("gv", 2), ("ga", 2)]
         for number in range(1, count + 1)]

# Every node is on this host, and claims hardware that it need not have, so nothing confines jobs.
# A requeued job may start again after cred_expire and one second.
SLURM_CONF = """\
ClusterName={name}
SlurmctldHost={host}(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={folder}/munge.sock,cred_expire=20
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool/%n
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd-%n.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmSchedLogFile={folder}/passes.log
SlurmSchedLogLevel=1
DebugFlags=Backfill
MailProg=/bin/true
SlurmdParameters=config_overrides
ProctrackType=proctrack/pgid
TaskPlugin=task/none
ReturnToService=2
MinJobAge=3600

AccountingStorageType=accounting_storage/slurmdbd
AccountingStorageHost=127.0.0.1
AccountingStoragePass={folder}/munge.sock
AccountingStorageEnforce=associations,limits,qos
AccountingStorageTRES=gres/gpu,gres/gpu:a100,gres/gpu:v100

SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
DefMemPerCPU=2048
GresTypes=gpu
SchedulerType=sched/backfill
SchedulerParameters=bf_interval=1,bf_resolution=1,sched_interval=1,batch_sched_delay=0
{settings}

NodeName=DEFAULT Sockets=2 CoresPerSocket=8 ThreadsPerCore=1
NodeName=c[01-12] {here} Port=[17001-17012] RealMemory=65536 Weight=1 Features=std
NodeName=gv[01-02] {here} Port=[17021-17022] RealMemory=131072 Weight=10 Features=volta \\
    Gres=gpu:v100:2
NodeName=ga[01-02] {here} Port=[17031-17032] RealMemory=262144 Weight=20 Features=ampere \\
    Gres=gpu:a100:4 CoresPerSocket=16
PartitionName=DEFAULT MaxTime=04:00:00
PartitionName=cpu Nodes=c[01-12] Default=YES
PartitionName=gpu Nodes=gv[01-02],ga[01-02] {gpu_partition}
PartitionName=all Nodes=ALL
PartitionName=short Nodes=c[11-12],gv[01-02] MaxTime=00:30:00 PriorityTier=2
"""

# Empty files serve as the devices.
GRES_CONF = """\
AutoDetect=off
NodeName=gv[01-02] Name=gpu Type=v100 File={folder}/gpu[0-1]
NodeName=ga[01-02] Name=gpu Type=a100 File={folder}/gpu[0-3]
"""

TOPOLOGY_CONF = """\
SwitchName=leaf1 Nodes=c[01-04]
SwitchName=leaf2 Nodes=c[05-08]
SwitchName=leaf3 Nodes=c[09-12]
SwitchName=leaf4 Nodes=gv[01-02],ga[01-02]
SwitchName=spine Switches=leaf[1-4]
"""


class Rules(NamedTuple):
    """What an experiment adds to the site."""
    settings: str = ""  # of slurm.conf
    gpu_partition: str = ""  # more settings for that partition
    qos: tuple[str, ...] = ()  # each a name and its settings for sacctmgr


def uid_of(user: str) -> int:
    return FIRST_UID + list(USERS).index(user)


def write_files(folder: Path, rules: Rules) -> None:
    (folder / "slurm.conf").write_text(SLURM_CONF.format(
        name=NAME, host=HOST, folder=folder, here=f"NodeHostname={HOST} NodeAddr=127.0.0.1",
        settings="\n".join(rules.settings.split()), gpu_partition=rules.gpu_partition))
    (folder / "gres.conf").write_text(GRES_CONF.format(folder=folder))
    for number in range(4):
        (folder / f"gpu{number}").touch()
    if "topology/tree" in rules.settings:
        (folder / "topology.conf").write_text(TOPOLOGY_CONF)


def qos_commands(rules: Rules) -> list[str]:
    """For sacctmgr. Every QOS is made before any is given settings, which may name another."""
    table = dict(qos.split(" ", 1) for qos in rules.qos)
    return [*(f"add qos {name}" for name in table if name != "normal"),
            *(f"modify qos {name} set {settings}" for name, settings in table.items())]


def account_commands(rules: Rules) -> list[str]:
    allowed = ",".join({"normal", *(qos.split()[0] for qos in rules.qos)})
    return [*(f"add account {name} fairshare={shares} qos={allowed} defaultqos=normal"
              for name, shares in ACCOUNTS.items()),
            *(f"add user {name} account={account} fairshare={shares}"
              for name, (account, shares) in USERS.items())]
