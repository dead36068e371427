"""On a Slurm machine, a Slurm log's jobs are replayed as they were requested."""
import csv
import datetime
import random
from typing import Any

from support import TestCase

T0 = 1700000000
TWO_NODES = "NodeName=n[1-2] CPUs=4 RealMemory=4096\nPartitionName=p Nodes=ALL Default=YES\n"
FEATURES = ("NodeName=n1 CPUs=4 Features=a\nNodeName=n2 CPUs=4 Features=b,c\n"
            "PartitionName=p Nodes=ALL\n")

Row = dict[str, Any]


def row(number: Any, options: str | None = None, asked: str = "cpu=1,node=1", given: str = "",
        at: int = 0, ran: int = 100, eligible: int | None = None, start: int | None = None,
        **others: Any) -> Row:
    """A finished job. Times count from T0, and `options` are those of sbatch."""
    eligible = at if eligible is None else eligible
    return {"JobID": number, "JobName": "", "User": "ada", "Partition": "p", "Submit": T0 + at,
            "Eligible": T0 + eligible, "Start": T0 + (eligible if start is None else start),
            "ElapsedRaw": ran, "TimelimitRaw": 60, "State": "COMPLETED", "ReqTRES": asked,
            "AllocTRES": given or asked, "Constraints": "",
            "SubmitLine": "" if options is None else f"sbatch {options} job.sh", **others}


class Requests(TestCase):
    def files_for(self, rows: list[Row], conf: str = TWO_NODES) -> list[str]:
        lines = [rows[0].keys(), *(each.values() for each in rows)]
        self.write("sacct.txt", "".join("|".join(map(str, line)) + "\n" for line in lines))
        self.write("slurm.conf", "SelectType=select/cons_tres\n"
                   "SelectTypeParameters=CR_Core_Memory\n" + conf)
        return ["sacct.txt", "--machine", "slurm.conf"]

    def replay(self, rows: list[Row], *options: str, conf: str = TWO_NODES,
               policy: str = "easy") -> list[Row]:
        result = self.json("run", *self.files_for(rows, conf), "--policy", policy, "--check",
                           "--jobs-out", "jobs.csv", *options)
        self.notes = " ".join(result["notes"])
        return sorted(self.rows("jobs.csv"), key=lambda job: job["job_id"])

    def starts(self, rows: list[Row], *options: str, **others: str) -> list[float]:
        return [float(job["starting_time"]) - T0 for job in self.replay(rows, *options, **others)]

    def nodes(self, rows: list[Row], *options: str, **others: str) -> list[str]:
        return [job["nodes"] for job in self.replay(rows, *options, **others)]


class Sizes(Requests):
    def test_no_memory_for_a_node_is_all_of_it(self) -> None:
        conf = "NodeName=n1 CPUs=4 RealMemory=1000\n"
        old = [{"JobID": number, "Submit": T0 + at, "ElapsedRaw": 600, "NNodes": 1, "NCPUS": 1,
                "ReqMem": memory} for number, at, memory in [(1, 0, "0n"), (2, 10, "100Mn")]]
        new = [row(1, "--mem=0", ran=600), row(2, "", "cpu=1,mem=100M,node=1", at=10)]
        for rows in old, new:
            self.assertEqual(self.starts(rows, conf=conf), [0, 600])

    def test_a_job_that_got_more_nodes_than_it_asked_for_takes_any_number(self) -> None:
        rows = [row(1, asked="cpu=4,node=1"), row(2, None, "cpu=4,node=1", "cpu=4,node=2", at=10)]
        for policy in "easy", "slurm":
            self.assertEqual(self.nodes(rows, policy=policy), ["0", "1"])

    def test_tasks_without_a_node_count_are_spread_but_not_cut(self) -> None:
        busy = [row(1, "-w n1 -c 3", "cpu=3,node=1"), row(2, "-w n2", ran=200)]
        for options, start in ("-n 4", 10), ("-n 2 -c 2", 100), ("-N 1 -n 4", 100), ("", 100):
            self.assertEqual(self.starts([*busy, row(3, options, "cpu=4,node=1", at=10)])[2], start)

    def test_memory_is_for_each_node_or_each_cpu(self) -> None:
        conf = "NodeName=n[1-2] CPUs=4 RealMemory=4096\nPartitionName=p Nodes=ALL\n"
        for options, start in ("--mem=3G", 100), ("--mem-per-cpu=512", 10):
            rows = [row(1, "-w n2", "cpu=1,mem=2G,node=1"),
                    row(2, f"-n 6 {options}", "cpu=6,mem=3G,node=1", at=10)]
            self.assertEqual(self.starts(rows, conf=conf), [0, start])

    def test_a_type_of_gpu_binds_only_if_it_was_asked_for(self) -> None:
        conf = ("GresTypes=gpu\nNodeName=a1 CPUs=4 Gres=gpu:a100:2\n"
                "NodeName=v[1-2] CPUs=4 Gres=gpu:v100:2\nPartitionName=p Nodes=ALL\n")
        untyped, typed = "cpu=1,gres/gpu=2,node=1", "cpu=1,gres/gpu:a100=2,gres/gpu=2,node=1"
        for options, asked, starts in [(None, untyped, [0, 0]), (None, typed, [0, 100]),
                                       ("--gres=gpu:a100:2", untyped, [0, 100])]:
            rows = [row(number, options, asked, typed) for number in (1, 2)]
            self.assertEqual(self.starts(rows, conf=conf), starts)
            self.batchlab("convert", "sacct.txt", "--output", "converted.csv")
            self.batchlab("run", "converted.csv", "--machine", "slurm.conf", "--policy", "easy",
                          "--jobs-out", "jobs.csv")
            self.assertEqual([int(job["waiting_time"]) for job in self.rows("jobs.csv")], starts)

    def test_the_partitions_default_memory_applies_where_the_log_has_none(self) -> None:
        conf = "NodeName=n1 CPUs=4 RealMemory=4096\nPartitionName=p Nodes=ALL DefMemPerCPU=1500\n"
        jobs = self.replay([row(1, None, "cpu=2,node=1"), row(2, None, "cpu=1,mem=5M,node=1")],
                           conf=conf)
        self.assertEqual([int(job["memory"]) >> 20 for job in jobs], [3000, 5])

    def test_constraints(self) -> None:
        for constraint, asked, nodes in [("[a*1&b*1]", "cpu=2,node=2", "0-1"),
                                         ("(a|b)&c", "cpu=1,node=1", "1")]:
            for policy in "easy", "slurm":
                self.assertEqual(self.nodes([row(1, None, asked, Constraints=constraint)],
                                            conf=FEATURES, policy=policy), [nodes])

    def test_an_uneven_split(self) -> None:
        conf = "NodeName=a1 CPUs=64\nNodeName=b1 CPUs=16\nPartitionName=p Nodes=ALL\n"
        for policy in "easy", "slurm":
            self.assertEqual(self.nodes([row(1, None, "cpu=80,node=2")], conf=conf, policy=policy),
                             ["0-1"])

    def test_a_job_with_no_limit_is_planned_for_the_partitions_or_a_year(self) -> None:
        rows = [row(1, None, "cpu=4,node=1", ran=3600), row(2, None, "cpu=8,node=2", at=10),
                row(3, None, "cpu=4,node=1", at=20, TimelimitRaw="UNLIMITED")]
        for most, limit in ("UNLIMITED", 365 * 86400), ("120", 7200):
            last = self.replay(rows, conf=TWO_NODES.replace("Default=YES", f"MaxTime={most}"))[2]
            self.assertEqual((int(last["requested_time"]), int(last["starting_time"]) - T0),
                             (limit, 3700))

    def test_a_job_that_ran_past_the_partitions_limit_runs(self) -> None:
        self.assertEqual(self.starts([row(1, TimelimitRaw=120)], policy="slurm",
                                     conf=TWO_NODES.replace("Default=YES", "MaxTime=60")), [0])

    def test_whole_nodes_are_held_and_charged_whatever_was_asked(self) -> None:
        for options in "-N 2 --exclusive", "", None:
            first, second = self.replay([row(1, options, "cpu=2,node=2", "cpu=8,node=2", ran=3600),
                                         row(2, at=10)])
            self.assertEqual((first["charge"], int(second["starting_time"]) - T0), ("8", 3600))
            self.assertEqual("taken for --exclusive" in self.notes, not options)

    def test_a_job_that_grew_within_its_range_keeps_its_size(self) -> None:
        rows = [row(1, "-N 1-2 --ntasks-per-node=4", "cpu=4,node=1", "cpu=8,node=2")]
        self.assertEqual(self.nodes(rows), ["0-1"])
        self.assertIn("1 job given more CPUs", self.notes)

    def test_a_new_request_replaces_the_layout(self) -> None:
        rows = [row(1, "-N 2 --ntasks-per-node=4", "cpu=8,node=2"), row(2, None, "cpu=2,node=1")]
        self.assertEqual(self.starts(rows), [0, 100])
        self.assertEqual(self.starts(rows, "--cpu-job-cores", "2"), [0, 0])

    def test_the_first_partition_that_can_hold_the_job(self) -> None:
        conf = ("NodeName=n1 CPUs=2\nNodeName=n[2-3] CPUs=4\nPartitionName=small Nodes=n1\n"
                "PartitionName=a Nodes=n2\nPartitionName=p Nodes=n3\n")
        for options, queue in ("-p small,a,p", "a"), ("-p small,a", "p"):
            job, = self.replay([row(1, options, "cpu=4,node=1")], conf=conf)
            self.assertEqual(job["queue"], queue)

    def test_other_machines_and_the_record_keep_the_allocation(self) -> None:
        files = self.files_for([row(1, "-n 2", "cpu=2,node=1", "cpu=2,node=2", eligible=50)])
        self.write("m.json", {"nodes": [{"name": "n", "count": 2, "cores": 4}]})
        for options in ["--machine", "m.json"], [*files[1:], "--policy", "recorded"]:
            self.batchlab("run", files[0], *options, "--jobs-out", "jobs.csv")
            job, = self.rows("jobs.csv")
            self.assertEqual(int(job["eligible_time"]) - T0, 50)
            self.assertIn(job["nodes"], ["0-1", ""])


class Arrivals(Requests):
    WIDE = "NodeName=n1 CPUs=16\nPartitionName=p Nodes=ALL\n"

    def tasks(self, options: str, array: int = 1, count: int = 5) -> list[Row]:
        return [row(f"{array}_{task}", options, eligible=1000 * task) for task in range(count)]

    def test_an_arrays_throttle(self) -> None:
        rows = [*self.tasks("--array=0-4%2"), *self.tasks("-a 0-2%1", 6, 3),
                *self.tasks("-a 0-2", 9, 3)]
        for policy in "fcfs", "easy", "cons":
            self.assertEqual(self.starts(rows, conf=self.WIDE, policy=policy),
                             [0, 0, 100, 100, 200, 0, 100, 200, 0, 0, 0])
        for start, least in zip(self.starts(rows[:5], policy="slurm"), [0, 0, 100, 100, 200]):
            self.assertAlmostEqual(start, least, delta=5)

    def test_explain_names_the_throttle(self) -> None:
        files = self.files_for(self.tasks("--array=0-4%2"))
        self.assertIn("--array %2", self.batchlab("explain", *files, "--job", "1_4").stdout)

    def test_dependencies(self) -> None:
        earlier = [row("1_0", "-a 0-1"), row("1_1", "-a 0-1", ran=300),
                   row(3, "-b now+50", ran=400, JobName="x")]
        for dependency, start in [("afterok:1", 300), ("afterany:1_0", 100), ("1_0", 100),
                                  ("afternotok:1_*", 300), ("afterok:1_0:3", 450), ("after:3", 50),
                                  ("after:3+2", 170), ("after:3,afterok:1_0", 100),
                                  ("singleton", 450)]:
            last = row(4, f"-d {dependency}", at=5, eligible=999, JobName="x")
            self.assertEqual(self.starts([*earlier, last], conf=self.WIDE)[3], start, dependency)
        rows = earlier + self.tasks("-a 0-1 -d aftercorr:1", 4, 2)
        self.assertEqual(self.starts(rows, conf=self.WIDE)[3:], [100, 300])

    def test_eligible_stands_in_only_where_nothing_else_shows_the_cause(self) -> None:
        for options, start, note in [(None, 999, ""), ("--hold", 999, ""), ("-b 16:00", 999, ""),
                                     ("--comment a b -d 1", 999, ""),
                                     ("-d afterok:77", 999, "dependencies of 1 job"),
                                     ("-d after:1?afterok:1", 999, "dependencies of 1 job"),
                                     ("--begin=now+2minutes", 120, ""),
                                     ("", 0, "1 job becoming eligible late")]:
            rows = [row(1), row(2, options, eligible=999)]
            self.assertEqual(self.starts(rows)[1], start, options)
            self.assertIn(note, self.notes)
        self.assertEqual(self.starts(self.tasks("", count=2)), [0, 1000])

    def test_a_window_keeps_the_dependencies_within_it(self) -> None:
        rows = [row(1, "", ran=500), row(2, "-d 1", at=100, eligible=500),
                row(3, "-d 2", at=100, eligible=600)]
        self.assertEqual(self.starts(rows, "--from", "50s"), [100, 200])
        self.assertIn("ignores 1 link", self.notes)
        self.assertEqual(self.starts(rows, "--from", "50s", "--warm-start")[-2:], [500, 600])

    def test_recorded_waits_count_from_the_same_moment(self) -> None:
        files = self.files_for([row(1, ""), row(2, "-d 1", eligible=100, start=110)])
        result = self.json("compare", *files, "--policy", "recorded", "--policy", "easy")
        self.assertEqual([run["wait"]["mean"] for run in [result["recorded"], *result["runs"]]],
                         [5, 5, 0])
        self.assertEqual([result["fidelity"][f"{side}_wait"] for side in ("recorded", "simulated")],
                         [55, 50])

    def test_a_sites_replay_has_the_jobs_that_were_cancelled_while_they_waited(self) -> None:
        self.files_for([row(1, "", "cpu=4,node=1", End=T0 + 100),
                        row(2, "", "cpu=8,node=2", at=1, ran=0, Start="None", AllocTRES="",
                            State="CANCELLED by 0", End=T0 + 50),
                        row(3, "", at=2, End=T0 + 102)])
        for options, cancelled, wait in [(["--site", "."], 1, 48),
                                         (["--site", ".", "--replay-cancelled=no"], 0, 0),
                                         (["--machine", "slurm.conf"], 0, 0)]:
            run, = self.json("run", "sacct.txt", *options, "--policy", "fcfs")["runs"]
            self.assertEqual((run["jobs"]["cancelled"], run["wait"]["max"]), (cancelled, wait))

    def test_options_that_are_not_modelled_are_counted(self) -> None:
        self.replay([row(1, "--deadline=now+1day --time-min 5"), row(2, "--time-min=9 -o out")])
        self.assertIn("--deadline (1 job), --time-min (2 jobs).", self.notes)


class Attempts(Requests):
    def test_those_that_the_scheduler_cut_short_are_joined(self) -> None:
        rows = [row(1, ran=30, State="PREEMPTED"),
                row(1, at=30, start=200, ran=5, State="NODE_FAIL"),
                row(1, at=205, eligible=326, start=400, ran=70)]
        job, = self.replay(rows)
        self.assertEqual((int(job["starting_time"]) - T0, job["execution_time"]), (0, "70"))
        self.assertIn("33.3% of the log's work", self.notes)
        self.assertEqual(self.json("run", *self.files_for(rows))["recorded"]["wait"]["mean"], 400)

    def test_a_job_that_never_finished_gets_a_little_longer(self) -> None:
        jobs = self.replay([row(1, State="PREEMPTED"), row(2, ran=3590, State="PREEMPTED")])
        self.assertEqual([job["execution_time"] for job in jobs], ["130", "3600"])
        self.assertIn("full run time of 2 jobs", self.notes)

    def test_an_id_that_comes_round_again_is_another_job(self) -> None:
        self.assertEqual(self.starts([row(1, State="NODE_FAIL"), row(1, at=500, User="bo")]),
                         [0, 500])

    def test_a_job_that_requeued_itself_runs_again(self) -> None:
        rows = [row(1, start=500, State="REQUEUED"), row(1, at=600, eligible=721)]
        self.assertEqual(self.starts(rows), [0, 221])


class Json(Requests):
    def job(self, number: int, **others: Any) -> Row:
        tres = [{"type": "cpu", "name": "", "count": 1}, {"type": "node", "name": "", "count": 1}]
        return {"job_id": number, "allocation_nodes": 1, "user": "ada", "partition": "p",
                "state": {"current": ["COMPLETED"]}, "tres": {"allocated": tres, "requested": tres},
                "time": {"submission": T0, "eligible": T0, "start": T0, "end": T0 + 100,
                         "elapsed": 100, "limit": {"set": False, "infinite": True, "number": 0}},
                **others}

    def test_requests(self) -> None:
        array = {"job_id": 1, "limits": {"max": {"running": {"tasks": 1}}}}
        self.write("jobs.json", {"jobs": [
            *(self.job(1 + task, array={**array, "task_id": task}) for task in (0, 1)),
            self.job(3, submit_line="sbatch -w n2 -d afterok:1 job.sh")]})
        self.write("slurm.conf", TWO_NODES)
        self.batchlab("run", "jobs.json", "--machine", "slurm.conf", "--policy", "easy",
                      "--jobs-out", "jobs.csv")
        self.assertEqual([(int(job["starting_time"]) - T0, job["nodes"], job["requested_time"])
                          for job in self.rows("jobs.csv")],
                         [(start, node, "31536000") for start, node in
                          [(0, "0"), (100, "0"), (200, "1")]])

    def test_rows_that_ran_though_they_look_pending(self) -> None:
        no_task = {"job_id": 2, "task": "", "task_id": {"set": False, "number": 0}}
        self.write("jobs.json", {"jobs": [self.job(1, state={"current": ["PENDING", "REQUEUED"]}),
                                          self.job(2, array=no_task)]})
        self.assertEqual(self.json("inspect", "jobs.json")["input"]["jobs"], 2)


def scramble(rows: list[Row]) -> list[Row]:
    """The same requests and run times, with other outcomes and in another order."""
    chance = random.Random(1)

    def later(stamp: Any, seconds: int) -> Any:
        if str(stamp).isdigit():
            return int(stamp) + seconds
        moment = datetime.datetime.fromisoformat(stamp) + datetime.timedelta(seconds=seconds)
        return moment.isoformat()

    jobs = [dict(each) for each in rows if "." not in str(each["JobID"])]
    seen = set()
    for job in jobs:
        is_requeued = job["JobID"] in seen
        seen.add(job["JobID"])
        if job["Start"] == "None":
            continue
        shift = chance.randrange(500, 5000)
        job.update({key: later(job[key], shift) for key in ("Start", "End") if key in job})
        job.update({key: "" for key in ("NodeList", "Priority", "Flags", "Reason") if key in job})
        if is_requeued:
            job["Submit"] = later(job["Submit"], 300)
        if is_requeued or not any(word in job["SubmitLine"] for word in ("--hold", "--begin")):
            job["Eligible"] = later(job["Eligible"], chance.randrange(300, 500))
        nodes = chance.randrange(1, 5)
        job["AllocTRES"] = ",".join(f"node={nodes}" if item.startswith("node=") else item
                                    for item in job["AllocTRES"].split(","))
        job.update({"NNodes": nodes} if "NNodes" in job else {})
    chance.shuffle(jobs)
    return jobs


class Outcomes(Requests):
    def assert_outcomes_are_unused(self, rows: list[Row], *machine: Any) -> None:
        replays = []
        for version in rows, scramble(rows):
            self.files_for(version)
            self.batchlab("run", "sacct.txt", *machine, "--jobs-out", "jobs.csv")
            # The synthetic values of jobs are scaled by the recorded waits, and bear on no start.
            replays.append([{key: value for key, value in job.items() if "utility" not in key}
                            for job in self.rows("jobs.csv")])
        self.assertGreater(sum(job["waiting_time"] not in ("", "0") for job in replays[0]), 3)
        self.assertEqual(*replays)

    def test_an_invented_log(self) -> None:
        rows = [row(1, "-n 6 --mem-per-cpu=512", "cpu=6,mem=3G,node=1", "cpu=6,mem=3G,node=2"),
                row(2, "-N 2 --exclusive", "cpu=2,node=2", "cpu=8,node=2", start=100),
                row(3, "-N 1 -c 4", "cpu=4,node=1", at=5, start=200, ran=20, State="PREEMPTED"),
                *(row(f"4_{task}", "-n 1 -a 0-3%2", at=5, eligible=200) for task in range(4)),
                row(8, "-n 3 -d afterok:4", "cpu=3,node=1", at=9, eligible=400),
                row(9, "-N 1 --hold", at=9, eligible=60),
                row(3, "-N 1 -c 4", "cpu=4,node=1", at=220, eligible=341)]
        for policy in "slurm", "easy":
            self.assert_outcomes_are_unused(rows, "--machine", "slurm.conf", "--policy", policy)

    def test_runs_of_a_real_slurm(self) -> None:
        logs = sorted(self.data("slurm-live").glob("*/sacct.txt"))
        self.assertTrue(logs)
        for log in logs:
            with self.subTest(log.parent.name), open(log, encoding="utf-8") as file:
                self.assert_outcomes_are_unused(list(csv.DictReader(file, delimiter="|")),
                                                "--site", log.parent / "site")
