"""Small scenarios and commands that between them use every policy, command and main model."""
import shutil

from support import ROOT

POLICIES = ["fcfs", "easy", "sjbf", "cons", "prio", "ga", "value", "firstprice", "firstreward",
            "lifo", "saf", "wfp3", "unicef", "f1", "weighted", "responsive", "shift", "slurm"]
FILES = {
    "curves.csv": "job_id,turnaround,value\n1,3600,100.5\n1,86400,0\n",
    "weeks.csv": "job_id,submit,runtime,cores,user\n"
                 + "".join(f"{day},{day}d,30h,{day % 8 + 1},u{day % 3}\n" for day in range(1, 50)),
    "patience.csv": "job_id,submit,runtime,cores,limit,wait,user,queue,cancel,licenses,array\n"
                    "a,0,900,6,900,0,u,q,,matlab:1,\nb,10,,8,500,,v,q,700,,\n"
                    "c,20,300,2,300,5,u,q,,matlab:1,x\nd,30,300,1,300,5,u,q,200,ansys:1,x\n",
    "licensed.json": {"nodes": [{"name": "n", "count": 2, "cores": 4}], "licenses": {"matlab": 1}},
    "folder/slurm.conf": "TopologyPlugin=topology/tree\nNodeName=cpu[1-4] CPUs=16 Gres=fpga:1\n"
                         "NodeName=gpu1 CPUs=16 Gres=gpu:a100:2,gpu:v100:2\n"
                         "PartitionName=cpu Nodes=cpu[1-4]\nPartitionName=gpu Nodes=gpu1\n",
    "folder/config.txt": "Configuration data as of 2025-03-09\nSLURM_VERSION = 24.05.1\n",
    "folder/topology.conf": "SwitchName=a Nodes=cpu[1-4]\nSwitchName=b Nodes=gpu1\n"
                            "SwitchName=top Switches=a,b\n",
    "folder/res.txt": "ReservationName=r StartTime=2025-03-02T10:00:00 "
                      "EndTime=2025-03-02T12:00:00 Nodes=cpu1 NodeCnt=1 Flags=WEEKLY\n",
    "folder/events.txt": "NodeName|TimeStart|TimeEnd|State|Reason\n"
                         "cpu2|2025-03-01T12:00:00|2025-03-01T14:00:00|DRAIN|fan\n",
    "tariff.csv": "time,price\n00:00,0.1\n07:00,0.35\n22:00,-0.02\n",
    "caps.csv": "time,cap\n08:00,45kW\n20:00,60kW\n",
    "grams.csv": "Date,Carbon\n2020-03-02T00:00+01:00,310.5\n2020-03-02T09:30+01:00,120\n"
                 "2020-03-02T17:00+01:00,400\n",
    "chain.csv": "job_id,submit,runtime,cores,after\na,0,60,8,\nb,0,90,4,a\nc,5,30,8,\n",
    "typed.csv": "job_id,submit,runtime,cores,gpus,gpu_type\n1,0,60,1,2,a100\n2,0,60,1,1,a100\n",
    "sized.csv": "job_id,submit,runtime,cores,gb\n1,0,60,8,1\n2,1,70,8,2\n3,2,80,8,3.5\n",
    "pairs.csv": "app,neighbour,slowdown\nmilc,toast,1.2\ntoast,milc,1.5\nmilc,milc,1.1\n",
    "study.json": {"scenario": {"log": "jobs.csv", "procs": 64, "resample": "windows"},
                   "vary": {"policy": ["easy", "fcfs"], "load": [0.8, 1.2]}, "replications": 2,
                   "baseline": {"policy": "easy"}},
}
COMMANDS = [
    "compare jobs.csv --procs 64 --by user --report r.html --figures figures --jobs-out j.csv.gz "
    "--utility-out u.csv",
    "compare jobs.csv --procs 64 --policy easy --policy fcfs --replications 2 --format csv",
    "sweep study.json --out results",
    "sweep study.json --dry-run",
    "capacity jobs.csv --procs 64 --target wait.mean<1h --step 64 --report r.html",
    "capacity weeks.csv --procs 8 --target cpu-jobs:wait.mean<1h --step 16 --replications 2 "
    "--policy easy:label=Now --format json",
    "tune sacct.txt --site folder --first 30 --runs 2 -o tuned.json --report r.html",
    "validate sacct.txt --machine slurm.conf --report r.html",
    "calibrate sacct.txt --first 60 --runs 4 -o found --report r.html",
    "run sacct.txt --site folder --check",
    "run typed.csv --machine folder/slurm.conf --check",
    "explain jobs.csv --procs 64 --job 20",
    "explain sacct.txt --site folder --job 120 --if queue=gpu,cores=2",
    "explain jobs.csv --procs 64 --first 30 --if limit=1h --sample 2",
    "inspect sacct.txt --by queue --report r.html",
    "inspect patience.csv",
    "run sized.csv --machine licensed.json --select last-fit --policy score:formula=feature_gb",
    "compare patience.csv --machine licensed.json --from 20s --warm-start --check --policy cons "
    "--policy slurm --policy recorded --limit per=user,jobs=1,licenses.matlab=1 "
    "--limit per=array,cores=2,queue=q",
    "run jobs.csv --procs 64 --check --usable 0.8 --hold for=1m/1h,share=0.5,from=1m",
    "explain jobs.csv --procs 64 --job 20 --usable 0.8 --hold for=1m",
    "compare chain.csv --procs 8 --dependencies --workflows links --jobs-out j.csv "
    "--utility-out u.csv",
    "run jobs.csv --procs 64 --estimates survey:link=0.5 --predictor confidence",
    "convert sacct.txt -o log.swf.gz",
    "generate lublin:jobs=50 -o log.csv",
    "charge jobs.csv --procs 64 --by user",
    "charge --charging gadi --queue normal --cores 8 --memory 128G --walltime 5h",
    "request --rules rules.csv --name align --set samples=1000",
    "request --rules rules.csv --lint",
]


def scenarios(jobs):
    """By name. The generated workloads have that many jobs."""
    return {
        "pool": {"generator": f"lublin:jobs={jobs}", "load": 1.1, "policy": POLICIES,
                 "estimates": "padding", "check": True, "by": "size"},
        "habits": {"generator": f"blue:jobs={10 * jobs}", "first": 7 * jobs, "estimates": "modal",
                   "predictor": "last2", "utility": "calendar", "feedback": True,
                   "exaggerate": "share=0.2,factor=10", "policy": ["easy", "prio"]},
        "declared": {"generator": f"lublin:jobs={jobs}", "load": 1.1, "estimates": "padding",
                     "utility": "synthetic:declared=request,at-limit=zero",
                     "policy": ["value:max-wait=1d", "value:edition=1"], "edition": 2},
        "resampled": {"log": "weeks.csv", "procs": 8, "resample": "users", "estimates": "phi",
                      "warmup": "5%", "overrun": "allow", "slowdown-bound": "1m"},
        "cluster": {"generator": f"mixed:jobs={jobs}", "machine": "mixed", "load": 1.5,
                    "policy": ["easy", "cons", "slurm"], "interference": "contention:storage=2GB",
                    "failures": "mtbf=10d", "power-saving": "idle=1m",
                    "electricity-price": 0.25, "charging": "cloud",
                    "checkpoint": "every=30m,cost=1m", "check": True},
        "grid": {"generator": f"mixed:jobs={jobs}", "machine": "mixed", "by": "user",
                 "policy": "shift:share=0.5", "electricity-price": "tariff.csv",
                 "carbon": "grams.csv:align=week,repeat=1d", "check": True},
        "capped": {"generator": f"mixed:jobs={jobs}", "machine": "mixed", "load": 1.5,
                   "policy": ["easy", "cons", "slurm"], "power-cap": "caps.csv:ahead=1h",
                   "check": True},
        "sliced": {"generator": f"mixed:jobs={jobs}", "machine": "mixed", "charging": "gadi",
                   "machine-set": "nodes.gpu.mig=3g.20gb:1,1g.5gb:4", "policy": ["easy", "slurm"],
                   "select": "fewest-neighbours:pack=2", "check": True},
        "paired": {"generator": f"mixed:jobs={jobs}", "machine": "mixed", "sharing": "paired",
                   "interference": "matrix:path=pairs.csv", "app-mix": "milc=1,toast=2"},
        "declaring": {"generator": f"mixed:jobs={jobs}", "machine": "mixed", "sharing": "paired",
                      "interference": "contention", "profiles": "declared:pairs=pairs.csv"},
        "choosy": {"generator": f"mixed:jobs={jobs}", "machine": "mixed", "sharing": "paired",
                   "interference": "contention:storage=2GB,storage-qos=yes", "profiles": "learned",
                   "opting": "adaptive", "slowed-charging": "refund"},
        "site": {"log": "sacct.txt", "machine": "slurm.conf", "shares": "sshare.txt",
                 "outages": "outages.csv", "timezone": "Europe/Oslo", "charging": "slurm",
                 "from": "1h", "warm-start": True, "by": "account"},
        "quotas": {"log": "sacct.txt", "machine": "slurm.conf", "qos": "qos.txt",
                   "policy": "slurm:AccountingStorageEnforce=limits"},
        "formulas": {"log": "jobs.csv", "procs": 64, "requests": "rules.csv",
                     "policy": "score:formula=wait/1.5-size"},
        "tables": {"log": "jobs.csv", "procs": 64, "grants": "grants.csv",
                   "utility": "file:path=curves.csv", "dependencies": True},
    }


def prepare(test, jobs):
    """Fills the test's folder, and returns the names of the scenario files."""
    shutil.copytree(ROOT / "examples/data", test.folder, dirs_exist_ok=True)
    for name, content in FILES.items():
        test.write(name, content)
    return [test.write(f"{name}.json", scenario).name for name, scenario in scenarios(jobs).items()]


def commands(test, jobs):
    """Fills the test's folder, and returns the arguments of each command."""
    runs = [f"run --scenario {name} --format json" for name in prepare(test, jobs)]
    return [command.split() for command in runs + COMMANDS]
