"""`explain --if`: what a job would have got with another request."""
import csv
import random
import statistics
from typing import Any

from support import TestCase
from test_slurm_requests import Requests, row

Row = dict[str, Any]

# On 4 processors, a runs for an hour. Then b or c runs, and then the other.
THREE = ("job_id,submit,runtime,cores,limit,queue\n"
         "a,0,1h,4,1h,normal\nb,1,2h,4,2h,normal\nc,2,30m,4,1h,normal\n")
MACHINE = {"nodes": [{"name": "n", "count": 1, "cores": 4},
                     {"name": "big", "count": 1, "cores": 8}],
           "queues": [{"name": "normal", "nodes": ["n"]},
                      {"name": "high", "nodes": ["n"], "priority": 1, "charge_rate": 2},
                      {"name": "short", "nodes": ["big"], "max_walltime": "10m"}]}


def busy_jobs(count: int = 40) -> list[Row]:
    draw = random.Random(5)
    return [{"job_id": n, "submit": 20 * n, "runtime": draw.randint(30, 200),
             "cores": draw.randint(1, 4), "limit": 300, "user": f"u{n % 3}",
             "queue": draw.choice(["low", "normal", "high"])} for n in range(count)]


class WhatIf(TestCase):
    def three(self, *options: Any, job: str = "c") -> Row:
        self.write("jobs.csv", THREE)
        self.write("curves.csv", "job_id,turnaround,value\nc,0,100\nc,35998,100\nc,35998,0\n")
        return self.json("explain", "jobs.csv", "--machine", self.write("m.json", MACHINE),
                         "--policy", "prio", "--job", job, *options)

    def log(self, jobs: list[Row]) -> list[Any]:
        with open(self.folder / "log.csv", "w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(jobs[0]))
            writer.writeheader()
            writer.writerows(jobs)
        return ["log.csv", "--procs", 6]


class OneJob(WhatIf):
    def test_the_high_queue_by_hand(self) -> None:
        self.write("slope.csv", "job_id,turnaround,value\nc,0,360\nc,36000,0\n")
        result = self.three("--if", "queue=high", "--utility", "file:path=slope.csv")
        was, now = result["job"], result["if"]
        self.assertEqual(list(was), list(now))
        self.assertEqual((was["wait"], was["charge"], now["wait"], now["charge"]),
                         (10798, 2, 3598, 4))
        self.assertAlmostEqual(was["value"], 360 - 125.98)
        self.assertAlmostEqual(now["value"], 360 - 53.98)
        self.assertEqual(result["difference"]["charge_per_hour_saved"], 1)
        self.assertEqual(result["difference"]["other_jobs_moved"], 1)
        self.assertIn("only if a unit of value is worth over 0.028 SU", result["verdict"][-1])
        self.assertEqual(was, self.three("--utility", "file:path=slope.csv")["job"])

    def test_paying_for_no_more_value_is_not_worth_it(self) -> None:
        result = self.three("--if", "queue=high", "--utility", "file:path=curves.csv")
        self.assertIn("not worth it", result["verdict"][-1])
        result = self.three("--if", "queue=high", "--utility", "file:path=curves.csv,others=zero",
                            job="b")
        self.assertIsNone(result["if"]["value"])

    def test_a_short_limit_kills_it(self) -> None:
        result = self.three("--if", "queue=short", "--if", "limit=10m")
        self.assertEqual([result["if"][key] for key in ("wait", "state", "value", "turnaround")],
                         [0, "killed", 0, 600])
        self.assertIn("killed", result["verdict"][0] + result["verdict"][1])
        self.assertIsNone(result["difference"]["charge_per_hour_saved"])

    def test_a_request_that_can_never_run(self) -> None:
        for change in ("queue=short", "cores=5"):
            result = self.three("--if", change)
            self.assertEqual((result["if"]["state"], result["if"]["wait"]), ("rejected", None))
            self.assertIn(result["if"]["rejected_for"], " ".join(result["verdict"]))

    def test_a_split_job_pays_for_all_its_pieces(self) -> None:
        now = self.three("--if", "queue=short", "--over-limit", "split",
                         "--utility", "file:path=curves.csv")["if"]
        self.assertEqual((now["pieces"], now["total_wait"], now["value"]), (3, 0, 100))
        self.assertAlmostEqual(now["charge"], 2)
        now = self.three("--if", "queue=short,limit=15m", "--over-limit", "split")["if"]
        self.assertEqual((now["pieces"], now["state"], now["value"]), (2, "killed", 0))

    def test_the_run_time_on_other_cores_is_assumed_or_given(self) -> None:
        result = self.three("--if", "cores=2")
        self.assertEqual(result["if"]["charge"], 1)
        self.assertIn("run time is assumed", result["assumptions"][0])
        self.assertNotIn("better choice", " ".join(result["verdict"]))
        now = self.three("--if", "cores=2,runtime=15m")["if"]
        self.assertEqual((now["charge"], now["state"]), (0.5, "finished"))

    def test_a_longer_limit_gives_no_more_work(self) -> None:
        result = self.json("explain", self.swf([(0, 100, 1, 60)]), "--job", 1, "--if", "limit=1h")
        self.assertEqual((result["job"]["turnaround"], result["if"]["turnaround"]), (60, 60))

    def test_it_equals_a_run_of_the_edited_log(self) -> None:
        changes: list[Row] = [{"queue": "high"}, {"limit": 100, "cores": 1}]
        for policy in ("prio", "slurm"):
            for number, change in zip((24, 31), changes):
                options = ["--policy", policy, "--hold", "for=1m/3m,queue=high",
                           "--limit", "per=user,jobs=1,queue=high"]
                jobs = busy_jobs()
                text = ",".join(f"{key}={value}" for key, value in change.items())
                result = self.json("explain", *self.log(jobs), *options, "--job", number,
                                   "--if", text)
                self.batchlab("run", *self.log(jobs), *options, "--jobs-out", "was.csv")
                jobs[number].update(change)
                self.batchlab("run", *self.log(jobs), *options, "--jobs-out", "now.csv")
                was, now = ({job["job_id"]: job for job in self.rows(name)}
                            for name in ("was.csv", "now.csv"))
                own = now.pop(str(number))
                self.assertNotEqual(result["if"]["wait"], result["job"]["wait"])
                self.assertEqual(result["if"]["wait"], float(own["waiting_time"]))
                self.assertAlmostEqual(result["if"]["charge"], float(own["charge"]))
                self.assertEqual(result["difference"]["other_jobs_moved"],
                                 sum(job["starting_time"] != was[name]["starting_time"]
                                     for name, job in now.items()))

    def test_its_curve_and_all_draws_stay(self) -> None:
        log = self.log(busy_jobs())
        options = ["--job", 20, "--load", 0.9, "--estimates", "modal"]
        result = self.json("explain", *log, *options, "--if", "queue=high", "--policy", "easy",
                           "--utility", "synthetic:factor=1000")
        self.assertNotEqual(result["job"]["queue"], "high")
        self.assertGreater(result["job"]["value"], 0)
        self.assertEqual([result["difference"][key] for key in ("value", "other_jobs_moved")],
                         [0, 0])
        result = self.json("explain", *log, *options, "--if", "cores=6")
        for key in ("submit", "limit"):
            self.assertEqual(result["if"][key], result["job"][key])

    def test_a_policy_is_said_to_ignore_queues_only_if_it_does(self) -> None:
        log = self.log(busy_jobs())
        for policy in ("fcfs", "easy", "sjbf", "cons", "value", "firstprice", "firstreward", "saf",
                       "wfp3", "unicef", "f1", "weighted:queue=0", "score:formula=wait", "prio",
                       "weighted", "score:formula=priority", "slurm"):
            result = self.json("explain", *log, "--policy", policy, "--job", 24,
                               "--if", "queue=high")
            self.assertEqual("ignores the priority" in result["verdict"][0],
                             result["difference"]["wait"] == 0, policy)

    def test_the_table_and_csv(self) -> None:
        arguments = ["explain", *self.log(busy_jobs()), "--job", 24, "--if", "queue=high"]
        self.assertRegex(self.batchlab(*arguments).stdout, r"if changed +high")
        rows = csv.DictReader(self.batchlab(*arguments, "--format", "csv").stdout.splitlines())
        self.assertEqual([each["case"] for each in rows], ["as submitted", "if changed"])

    def test_bad_input(self) -> None:
        log = ["explain", *self.log(busy_jobs())]
        for job in (["--job", 1], []):
            self.fails(*log, *job, "--if", "queue=hihg", saying=["unknown queue", "low", "normal"])
        self.fails(*log, "--job", 1, "--if", "qos=gold", saying="unknown QOS")
        self.fails(*log, "--if", "limit=300", saying="changes no job")
        for change, saying in (("high", "key=value"), (" ", "what changes"), ("queue=", "queue"),
                               ("nodes=2", "nodes"), ("cores=0", "cores"), ("limit=0", "limit"),
                               ("runtime=1h", "--job")):
            self.fails(*log, "--if", change, saying=["--if", saying], status=2)
        self.fails(*log, "--job", 1, "--if", "cores=1", "--sample", 5, saying="--sample", status=2)


class EachQueue(WhatIf):
    def test_a_whole_queue_is_the_mean_of_its_jobs(self) -> None:
        jobs = busy_jobs(20)
        for policy in ("prio", "slurm"):
            options = ["explain", *self.log(jobs), "--policy", policy, "--if", "queue=high"]
            rows = {each["queue"]: each for each in self.json(*options)["queues"]}
            self.assertEqual(set(rows), {"low", "normal"})
            each = [self.json(*options, "--job", job["job_id"])
                    for job in jobs if job["queue"] == "low"]
            low = rows["low"]
            self.assertEqual(low["sampled"], len(each))
            for key in ("wait", "charge", "value"):
                for mean, side in (("mean", "job"), ("mean_if", "if")):
                    self.assertAlmostEqual(low[key][mean],
                                           statistics.mean(one[side][key] for one in each))
            self.assertEqual(low["wait"]["median_if"],
                             statistics.median(one["if"]["wait"] for one in each))
            self.assertEqual(low["wait"]["shorter"],
                             sum(one["difference"]["wait"] < 0 for one in each) / len(each))

    def test_the_interval_by_hand(self) -> None:
        self.three()
        result = self.json("explain", "jobs.csv", "--machine", "m.json", "--policy", "prio",
                           "--if", "queue=high")
        wait = result["queues"][0]["wait"]  # of the differences 0, 0 and -7200
        self.assertEqual((wait["difference"], wait["verdict"]), (-2400, "within noise"))
        self.assertAlmostEqual(wait["margin"], 4.302653 * 2400, 2)
        self.assertIsNone(result["queues"][0]["charge_per_hour_saved"])
        self.assertIn("within noise", result["verdict"][0])

    def test_rejected_and_killed_jobs_are_counted(self) -> None:
        log = self.log(busy_jobs(12))
        for change, key in (("cores=7", "not_run"), ("limit=10", "killed")):
            for queue in self.json("explain", *log, "--if", change)["queues"]:
                self.assertEqual(queue[key], queue["sampled"])

    def test_the_sample_follows_the_seed_and_not_the_threads(self) -> None:
        options = ["explain", *self.log(busy_jobs()), "--policy", "prio", "--if", "queue=high",
                   "--sample", 4]
        one, three = (self.batchlab(*options, "--format", "json", "--threads", threads).stdout
                      for threads in (1, 3))
        self.assertEqual(one, three)
        waits = [[(queue["sampled"], queue["wait"]["mean"])
                  for queue in self.json(*options, "--seed", seed)["queues"]] for seed in (1, 2)]
        self.assertNotEqual(*waits)
        self.assertEqual([sampled for sampled, _ in waits[0]], [4, 4])


class OnSlurm(Requests):
    CONF = ("PriorityType=priority/multifactor\nPriorityWeightQOS=1000\n"
            "NodeName=n[1-2] CPUs=4 RealMemory=4096\n"
            "PartitionName=p Nodes=n1 Default=YES MaxTime=2:00:00 DefMemPerCPU=100 "
            'TRESBillingWeights="CPU=1"\n'
            "PartitionName=whole Nodes=n2 OverSubscribe=EXCLUSIVE DefaultTime=10 MaxTime=30 "
            'DefMemPerCPU=200 TRESBillingWeights="CPU=3"\n')

    def explain(self, rows: list[Row], change: str, *options: Any) -> Row:
        return self.json("explain", *self.files_for(rows, self.CONF), "--job", rows[-1]["JobID"],
                         "--if", change, "--check", *options)

    def test_a_partition_that_the_log_lacks_gives_its_nodes_defaults_and_price(self) -> None:
        rows = [row(1, "", "cpu=4,mem=400M,node=1", ran=3600),
                row(2, "", "cpu=1,mem=100M,node=1", at=10, ran=360,
                    TimelimitRaw="Partition_Limit")]
        result = self.explain(rows, "queue=whole")
        self.assertGreater(result["job"]["wait"], 3500)
        self.assertLess(result["if"]["wait"], 60)
        self.assertEqual([result["if"][key] for key in ("cores", "memory", "limit")],
                         [4, 200 << 20, 600])
        self.assertAlmostEqual(result["if"]["charge"], 4 * 3 * 0.1)
        self.assertEqual(self.explain(rows, "cores=3")["if"]["memory"], 300 << 20)

    def test_a_job_that_leaves_whole_nodes_gets_what_it_asked_for(self) -> None:
        rows = [row(1, "", given="cpu=4,node=1", Partition="whole", TimelimitRaw=20)]
        result = self.explain(rows, "queue=p")
        self.assertEqual((result["job"]["cores"], result["if"]["cores"]), (4, 1))

    def test_leave_to_run_over_the_limit_is_for_the_logged_request_only(self) -> None:
        rows = [row(1, "", TimelimitRaw=180)]
        for change, state in (("cores=2", "finished"), ("queue=whole", "rejected"),
                              ("limit=4h", "rejected")):
            self.assertEqual(self.explain(rows, change)["if"]["state"], state, change)

    def test_a_qos_that_the_log_lacks(self) -> None:
        qos = self.write("qos.txt", "Name|Priority|UsageFactor\nnormal|0|1\ngold|10|2\n")
        rows = [row(n, "", "cpu=4,node=1", at=10 * n, ran=600, QOS="normal") for n in (1, 2, 3)]
        result = self.explain(rows, "qos=gold", "--qos", qos)
        self.assertAlmostEqual(result["difference"]["wait"], -600, delta=60)
        self.assertIn("2 for gold (1 for normal)", result["assumptions"][0])
        self.assertIn("No QOS has a priority", self.explain(rows, "qos=normal")["verdict"][0])
        self.fails("explain", "sacct.txt", "--machine", "slurm.conf", "--qos", qos, "--job", 3,
                   "--if", "qos=silver", saying="normal, gold")
