"""batchlab-export-slurm, against stand-ins for Slurm's commands."""
import contextlib
import importlib.util
import marshal
import os
import re
import subprocess
import sys
from typing import Any
from unittest import mock

from support import PROGRAMS, ROOT, TestCase

SCRIPT = ROOT / "scripts/export_slurm.py"
DAYS = "--from", "2024-03-01", "--until", "2024-03-03"

CONFIG = """\
Configuration data as of 2024-03-05T12:00:00
AccountingStorageEnforce = associations,limits,qos
AccountingStorageType   = accounting_storage/slurmdbd
ClusterName             = alps
Epilog                  = /home/Lovelace/bin/epilog.sh
JobCompLoc              = http://elastic:hunter2@search:9200/slurm
PowerPlugin             =
PriorityType            = priority/multifactor
PriorityWeightQOS       = 1000
PrivateData             = none
SelectType              = select/cons_tres
SelectTypeParameters    = CR_CORE
SlurmUser               = slurm(64030)
SLURM_CONF              = {conf}
SLURM_VERSION           = 22.05.8
TopologyPlugin          = topology/tree
"""
FILES = {
    "slurm.conf": "# Ask Grace Hopper first\nClusterName=alps\nJobCompPass=hunter2\n"
                  "SelectType=select/cons_tres\nTopologyPlugin=topology/tree\nGresTypes=gpu\n"
                  "include parts/%c-*.conf\n",
    "parts/alps-1.conf": "NodeName=n[1-2] CPUs=4 Features=fast Gres=gpu:2 Reason=\"for bo, ok\"\n",
    "parts/alps-2.conf": "PartitionName=main Nodes=ALL Default=YES DenyAccounts=bo\n"
                         "PartitionName=bo_lab Nodes=n2 AllowGroups=hopper AllowQos=lovelacevip\n",
    "gres.conf": "Name=gpu File=/dev/nvidia[0-1]\n",
}
NODE = ("NodeName={} CoresPerSocket=1 CPUAlloc=0 CPUTot=4 AvailableFeatures=fast Gres=gpu:2 "
        "RealMemory=1 Sockets=4 State=IDLE ThreadsPerCore=1 Owner=bo(1002) MCS_label=hopper "
        "Partitions={} AllocTRES= Reason=Grace broke it [hopper@2024-03-01T00:00:00] Comment=ask\n"
        "Grace\n")


def job(number: Any, user: str, command: str, **others: str) -> dict[str, str]:
    return {"JobID": str(number), "Cluster": "alps", "User": user, "Account": "engines",
            "Partition": "main", "QOS": "normal", "Submit": "2024-03-01T23:00:00",
            "Eligible": "2024-03-01T23:30:00", "Start": "2024-03-01T23:30:00",
            "End": "2024-03-02T00:30:00", "ElapsedRaw": "3600", "Timelimit": "02:00:00",
            "State": "COMPLETED", "NNodes": "1", "NCPUS": "4", "ReqTRES": "cpu=4,node=1",
            "AllocTRES": "cpu=4,node=1", "NodeList": "n1", "JobName": "hopper's notes",
            "SubmitLine": command, **others}


def site(conf: Any) -> dict[str, Any]:
    """One of its users is called gpu, and lovelace has left."""
    span = {"Cluster": "alps", "Start": "2024-03-01T01:00:00", "End": "2024-03-01T02:00:00"}
    associations = [("root", "", ""), ("engines", "", "root"), ("engines", "hopper", ""),
                    ("engines", "gpu", ""), ("bo", "", "root"), ("bo", "bo", "")]
    return {
        "unknown": [], "broken": [],
        "scontrol": {
            "config": CONFIG.format(conf=conf),
            "node": NODE.format("n1", "main") + NODE.format("n2", "main,bo_lab"),
            "partition": "PartitionName=main Default=YES Nodes=n[1-2] TotalCPUs=8 TotalNodes=2 "
                         "State=UP DenyAccounts=bo\nPartitionName=bo_lab Nodes=n2 TotalCPUs=4 "
                         "TotalNodes=1 State=UP AllowGroups=hopper AllowQos=lovelacevip\n",
            "reservation": "ReservationName=Grace StartTime=2024-03-09T00:00:00 "
                           "EndTime=2024-03-10T00:00:00 Nodes=n1 NodeCnt=1 Users=-bo,-hopper "
                           "Accounts=(null)\n",
            "topology": "SwitchName=s0 Level=0 LinkSpeed=1 Nodes=n[1-2]\n"},
        "sacctmgr": {
            "config": "PrivateData            = none\n", "user": [{"AdminLevel": "None"}],
            "association": [{"Cluster": "alps", "Account": account, "User": user, "Share": "1",
                             "ParentName": parent, "QOS": "lovelacevip,normal"}
                            for account, user, parent in associations],
            "qos": [{"Name": "normal", "Priority": "0"}, {"Name": "lovelacevip", "Priority": "9"}],
            "reservation": [{**span, "Name": "bo_12", "NodeNames": "n2", "TRES": "cpu=4"}],
            "event": [{**span, "NodeName": "n1", "State": "DOWN", "Reason": "Grace | and\nbo"}]},
        "jobs": [
            job(1, "hopper", "/usr/bin/sbatch -N1 -D /home/hopper run.sh --mem=hopper"),
            job(2, "lovelace", "sbatch -p main,bo_lab --qos lovelacevip --mail-user=bo@x.org a.sh",
                QOS="lovelacevip", JobName="a|b\nGrace \udcff", Constraints="fast|slow"),
            job(3, "bo", "sbatch -A bo -pbo_lab --wrap echo Grace\n4|hopper\n", Account="bo",
                Partition="bo_lab", QOS="lovelacevip", State="CANCELLED by 1002"),
            job(4, "gpu", "sbatch --gres=gpu:1 -d afterok:1 -J Grace /home/gpu/x.sh",
                ReqTRES="cpu=4,gres/gpu=1,node=1", AllocTRES="cpu=4,gres/gpu=1,node=1")]}


def load_script() -> Any:
    spec = importlib.util.spec_from_file_location("export_slurm", SCRIPT)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


class Export(TestCase):
    def setUp(self) -> None:
        super().setUp()
        for name in "sacct", "sacctmgr", "scontrol":
            self.write(f"bin/{name}", f"#!{sys.executable} -S\n"
                       + (PROGRAMS / "mock_slurm.py").read_text()).chmod(0o755)
        for name, text in FILES.items():
            self.write(f"etc/{name}", text)
        self.site = site(self.folder / "etc/slurm.conf")

    def surroundings(self) -> dict[str, str]:
        return {"PATH": str(self.folder / "bin"), "TZ": "Asia/Tokyo", "SLURM_TIME_FORMAT": "%H",
                "MOCK_SLURM": str(self.write("site", marshal.dumps(self.site)))}

    def export(self, *arguments: str, status: int = 0) -> subprocess.CompletedProcess[str]:
        done = subprocess.run([sys.executable, "-S", SCRIPT, *DAYS, *arguments], cwd=self.folder,
                              env=self.surroundings(), text=True, capture_output=True, check=False)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def text(self, pattern: str) -> str:
        return "".join(path.read_text("utf-8")
                       for path in sorted(self.folder.glob(pattern)) if path.is_file())

    def schedule(self, log: str, folder: str) -> list[Any]:
        notes = self.json("run", log, "--site", f"{folder}/site", "--jobs-out", "jobs.csv")["notes"]
        self.assertNotIn("no known kind", " ".join(notes))
        return [len(notes), *([job[key] for key in ("job_id", "starting_time", "nodes", "gpus")]
                              for job in self.rows("jobs.csv"))]


class Plain(Export):
    def test_the_command_that_it_prints_validates_the_replay(self) -> None:
        said = self.export("my site").stdout
        self.assertIn("4 rows", said)
        self.assertIn(f"batchlab validate '{self.folder}/my site/sacct.txt' --site", said)
        result = self.json("validate", "my site/sacct.txt", "--site", "my site/site")
        self.assertEqual((result["input"]["jobs"], result["input"]["dropped"]), (4, {}))
        self.assertEqual(result["experiment"]["cores"], 8)
        self.assertIn("|a/b Grace ", self.text("my site/sacct.txt"))
        self.assertIn("PartitionName=bo_lab", self.text("my site/site/slurm.conf"))
        self.assertIn("SwitchName=s0", self.text("my site/site/*"))
        self.assertNotIn("hunter2", self.text("my site/**/*"))
        self.assertEqual((self.folder / "my site").stat().st_mode & 0o077, 0)

    def test_an_old_slurm_whose_files_are_not_on_this_node(self) -> None:
        self.site["unknown"] = ["SubmitLine", "LimitFactor"]
        (self.folder / "etc/parts/alps-1.conf").write_text("Include gone.conf\n")
        said = self.export("out").stderr
        for phrase in "no column SubmitLine", "no column LimitFactor", "cannot include gone.conf":
            self.assertIn(phrase, said)
        self.assertEqual(len(self.schedule("out/sacct.txt", "out")[1:]), 4)

    def test_a_failure_is_explained_and_leaves_nothing(self) -> None:
        self.assertIn("shows no job from 2024-03-02T09:00:00",
                      self.export("out", "--from", "2024-03-02T09:00", status=1).stderr)
        self.site["broken"] = ["sacctmgr"]
        self.assertIn("Connection refused", self.export("out", status=1).stderr)
        self.site["scontrol"]["config"] = CONFIG.replace("slurmdbd", "none")
        self.assertIn("no accounting database", self.export("out", status=1).stderr)
        (self.folder / "bin/scontrol").unlink()
        self.assertIn("run this on a login node", self.export("out", status=1).stderr)
        self.assertFalse((self.folder / "out").exists())

    def test_bad_arguments(self) -> None:
        for arguments, status, phrase in [(["etc"], 1, "etc is already there"),
                                          (["out", "--from", "1 May"], 2, "not like 2025-01-31"),
                                          (["out", "--from", "2024-04-01"], 2, "before --until"),
                                          (["out", "--names", "out/n.csv"], 2, "outside it"),
                                          (["out", "--names", "etc/gres.conf"], 1, "not a table")]:
            self.assertIn(phrase, self.export(*arguments, status=status).stderr)
        self.assertEqual(self.text("etc/gres.conf"), FILES["gres.conf"])

    def test_private_data_needs_an_operator(self) -> None:
        script = load_script()
        self.site["sacctmgr"]["config"] = "PrivateData            = jobs,usage\n"
        for level, expectation in [
                ("None", self.assertRaisesRegex(script.ExportError, "hides jobs from you")),
                ("Operator", contextlib.nullcontext())]:
            self.site["sacctmgr"]["user"] = [{"AdminLevel": level}]
            with mock.patch.dict(os.environ, self.surroundings()), expectation, \
                    mock.patch("os.getuid", return_value=1):
                script.check_access(CONFIG)


class Anonymous(Export):
    def test_no_name_is_left_and_the_replay_is_the_same(self) -> None:
        self.export("plain")
        said = self.export("out", "--anonymize").stderr
        names = r"(?i)hopper|lovelace|grace\b|engines|1002|(?<![a-z])bo(?![a-z])"
        self.assertNotRegex(re.sub(r"-[0-9a-f]{8}", "", self.text("out/**/*")), names)
        self.assertNotIn("|gpu|", self.text("out/**/*"))
        self.assertIn("gres.conf still has gpu", said)
        self.assertEqual(self.schedule("out/sacct.txt", "out"),
                         self.schedule("plain/sacct.txt", "plain"))

    def test_a_table_keeps_the_names_from_one_export_to_the_next(self) -> None:
        for folder in "first", "second":
            self.export(folder, "--names", "names.csv")
        self.assertEqual(self.text("first/site/*"), self.text("second/site/*"))
        aliases = {(row["kind"], row["name"]): row["alias"] for row in self.rows("names.csv")}
        self.assertIn(f"|{aliases['user', 'bo']}|{aliases['account', 'bo']}|"
                      f"{aliases['user', 'bo']}_lab|{aliases['user', 'lovelace']}vip|",
                      self.text("second/sacct.txt"))

    def test_a_command_means_to_the_reader_what_it_did(self) -> None:
        aliases = load_script().Aliases(None)
        commands = [
            "sbatch -vHN1 x", "sbatch --parsable x -w n2", "sbatch --dep=afterok:1 --excl x",
            "sbatch -w n2 x", "sbatch -w /home/x/hosts x", "sbatch -C 'fast | slow' -wn2 x",
            "sbatch --comment x x -w n2 x", "sbatch --comment='x x' -w n2 x", "sbatch -- -w n2",
            "sbatch --wrap x -w n2", "sbatch --wrap x --nodelist=n2", "sbatch --wrap srun -w n2 x",
            "sbatch --x-plugin x -w n2 x", "sbatch --x-plugin -w n2 x", "sbatch --deadline x -O x",
            "srun -W 5 -w n2 --pty x", "sbatch -W -w n2 x", "srun -kx -w n2 x", "scrontab x", "",
            "salloc --begin now+60 --nice -I5", "sbatch -o x -e x --switches=1@5:00 -b 16:00 x"]
        cleaned = list(map(aliases.command, commands))
        self.assertNotRegex("\n".join(cleaned), r"\bx\b")
        self.write("slurm.conf", "NodeName=n[1-2] Features=fast\nPartitionName=main Nodes=ALL\n")
        replays = []
        for lines in commands, cleaned:
            rows = "".join(f"{n}|{n}000|{n}500|{n}500|9|cpu=1,node=1|{line}\n"
                           for n, line in enumerate(lines, 1700000))
            self.write("log", "JobID|Submit|Eligible|Start|ElapsedRaw|ReqTRES|SubmitLine\n" + rows)
            result = self.json("run", "log", "--machine", "slurm.conf", "--jobs-out", "jobs.csv")
            replays.append([*result["notes"], *self.rows("jobs.csv")])
        self.assertEqual(*replays)
        self.assertEqual({(job["nodes"], job["eligible_time"][-3:])
                          for job in self.rows("jobs.csv")},
                         {("0", "000"), ("1", "000"), ("0", "500"), ("1", "500"), ("0", "060")})

    def test_it_knows_the_options_that_the_reader_does(self) -> None:
        script = load_script()
        table = re.findall(r'\{"([\w-]+)", (?:0|\'(.)\'), \w+, (\w+), BL_OPT_(\w+)\}',
                           (ROOT / "workloads/formats/sacct/options.c").read_text())
        self.assertEqual({row[0] for row in table}, set(script.GROUPS))
        self.assertEqual({row[1] for row in table} - {""}, set(script.LETTERS))
        groups = {"HARMLESS": (script.REMOVED, script.REMOVED_FLAGS),
                  "UNMODELLED": (script.KEPT_BUT_FOR_VALUE, script.KEPT_FLAGS),
                  "FREE_TEXT": [script.FREE_TEXT], "WRAP": [script.FREE_TEXT]}
        for name, letter, takes, meaning in table:
            group = groups.get(meaning, (script.KEPT, script.KEPT_FLAGS))[takes != "VALUE"]
            if name != "wait":  # which takes a value only in srun
                self.assertEqual(script.GROUPS[name], group, name)
                self.assertEqual(script.GROUPS[script.LETTERS.get(letter, name)], group, letter)
