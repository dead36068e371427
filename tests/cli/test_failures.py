"""Checkpoints, and what each failure costs."""
import math
from typing import Any, Sequence

import support

MINUTE, HOUR = 60, 3600
RULE = ("--checkpoint", "every=1h,cost=10m,restart=5m")
HEADER = "job_id,submit,runtime,limit,cores,queue"


class Failures(support.TestCase):
    def inputs(self, jobs: list[str], crashes: Sequence[tuple[int, str]] = (), queues: Any = None,
               nodes: int = 1) -> tuple[Any, ...]:
        """Jobs are rows under HEADER, on nodes of 4 cores. A crash is (minute, nodes)."""
        machine = {"nodes": [{"name": "n", "count": nodes, "cores": 4, "hosts": f"n[1-{nodes}]"}]}
        outages = [f"{minute}m,10m,{which},no,requeue" for minute, which in crashes]
        return (self.write("log.csv", "\n".join([HEADER, *jobs, ""])),
                "--machine", self.write("m.json", {**machine, **({"queues": queues} if queues
                                                                 else {})}),
                *(("--outages", self.write("outages.csv", "\n".join(
                    ["start,duration,nodes,announced,running", *outages, ""]))) if crashes else ()))

    def replay(self, *arguments: Any, policy: str = "easy") -> tuple[Any, list[Any]]:
        """The run's figures, and its stints as (job, start, end) in minutes."""
        self.result = self.json("run", *arguments, "--policy", policy, "--check",
                                "--jobs-out", "out.csv")
        return self.result["runs"][0], sorted(
            (row["job_id"], float(row["starting_time"]) / MINUTE,
             float(row["finish_time"]) / MINUTE) for row in self.rows("out.csv"))

    def test_a_job_goes_on_from_its_last_checkpoint(self) -> None:
        run, stints = self.replay(*self.inputs(["a,0,150m,150m,4,"], [(90, "all")]), *RULE)
        # 60 min are saved at minute 70. Then come 5 to read, 90 of work and one more checkpoint.
        self.assertEqual(stints, [("a", 0, 90), ("a", 100, 205)])
        self.assertEqual((run["jobs"]["finished"], run["jobs"]["killed"]), (1, 0))
        self.assertAlmostEqual(run["failures"]["lost_core_hours"], 4 * 20 / 60)
        self.assertAlmostEqual(run["failures"]["lost_node_hours"], 20 / 60)
        self.assertEqual(run["checkpoints"]["count"], 2)
        self.assertAlmostEqual(run["checkpoints"]["core_hours"], 4 * 25 / 60)
        self.assertAlmostEqual(run["utilization"]["useful"], 150 / 205)
        self.assertAlmostEqual(run["utilization"]["cores"], 195 / 205)
        self.assertAlmostEqual(run["charge"]["total"], 4 * 195 / 60)
        self.assertAlmostEqual(run["usage"]["cpu_hours"], 4 * 170 / 60)
        self.assertEqual(run["wait"]["mean"], (20 + 10 + 5) * MINUTE)
        self.assertAlmostEqual(run["bounded_slowdown"]["mean"], 205 / 150)

    def test_only_a_complete_checkpoint_counts(self) -> None:
        job = ["a,0,150m,150m,4,"]
        for crashes, last in [([69], (79, 249)), ([70], (80, 185)),
                              ([90, 103], (113, 218)),  # while it reads
                              ([90, 175], (185, 220))]:
            with self.subTest(crashes):
                _, stints = self.replay(*self.inputs(job, [(at, "all") for at in crashes]), *RULE)
                self.assertEqual(stints[-1][1:], last)

    def test_a_job_starts_afresh_if_that_is_quicker(self) -> None:
        _, stints = self.replay(*self.inputs(["a,0,150m,150m,4,"], [(90, "all")]),
                                "--checkpoint", "every=1h,cost=10m,restart=2h")
        self.assertEqual(stints[-1], ("a", 100, 270))

    def test_no_checkpoint_follows_the_last_of_the_work(self) -> None:
        _, stints = self.replay(*self.inputs(["a,0,1h,1h,1,", "b,0,2h,2h,1,"]), *RULE)
        self.assertEqual(stints, [("a", 0, 60), ("b", 0, 130)])
        self.replay(*self.inputs(["a,0,1h,9h,1,"]), *RULE)
        self.assertIn("none writes a checkpoint", " ".join(self.result["notes"]))

    def test_checkpoints_break_no_time_limit(self) -> None:
        jobs = ["fits,0,3h,3h,1,q", "graced,0,200m,3h,1,q", "overruns,0,9h,3h,1,q"]
        inputs = self.inputs(jobs, queues=[{"name": "q", "max_walltime": "3h"}])
        for policy in ("easy", "slurm:lag=0"):
            _, stints = self.replay(*inputs, *RULE, "--overrun", "grace=20m", policy=policy)
            self.assertEqual([end - start for _, start, end in stints], [200, 230, 230])
            self.assertEqual([(row["requested_time"], row["final_state"][10:])
                              for row in self.rows("out.csv")],
                             [("12000", "SUCCESSFULLY")] * 2 + [("12000", "WALLTIME_REACHED")])
            self.assertIn("3 jobs past the queue's time limit", " ".join(self.result["notes"]))

    def test_nor_that_of_a_qos(self) -> None:
        log = self.write("log.csv", "job_id,submit,runtime,limit,cores,qos\na,0,3h,3h,1,normal\n"
                                    "b,0,3h,181m,1,normal\n")
        qos = self.write("qos.txt", "Name|Priority|MaxWall|Flags\nnormal|0|03:00:00|DenyOnLimit\n")
        run = self.json("run", log, "--procs", 4, "--qos", qos, "--policy", "slurm", *RULE,
                        "--check")["runs"][0]
        self.assertEqual((run["jobs"]["finished"], run["jobs"]["rejected"]), (1, 1))

    def test_a_preempted_job_keeps_its_work_too(self) -> None:
        queues = [{"name": "low", "preemptible": True}, {"name": "high", "priority": 9}]
        run, stints = self.replay(
            *self.inputs(["a,0,150m,150m,4,low", "b,90m,30m,30m,4,high"], queues=queues), *RULE,
            policy="slurm:PreemptType=preempt/partition_prio,lag=0")
        (_, start, stop), (_, again, end), _ = stints
        self.assertAlmostEqual(end - again, 105)
        self.assertAlmostEqual(run["preemption"]["lost_core_hours"], 4 * (stop - start - 70) / 60)

    def test_suspension_stops_the_clock(self) -> None:
        queues = [{"name": "low", "preemptible": True}, {"name": "high", "priority": 9}]
        inputs = self.inputs(["a,0,150m,150m,4,low", "b,30m,30m,30m,4,high"], [(95, "all")], queues)
        run, stints = self.replay(
            *inputs, *RULE,
            policy="slurm:PreemptType=preempt/partition_prio,PreemptMode=SUSPEND,lag=0")
        self.assertEqual(len(stints), 4)
        self.assertAlmostEqual(stints[2][2] - stints[2][1], 170)  # 65 min are no checkpoint
        self.assertAlmostEqual(run["failures"]["lost_node_hours"], 65 / 60, delta=0.01)

    def test_a_slowed_job_reaches_its_checkpoints_later(self) -> None:
        self.write("pairs.csv", "app,neighbour,slowdown\ntoast,toast,2\n")
        inputs = self.inputs(["a,0,150m,150m,2,", "b,0,150m,150m,2,"], [(150, "all")])
        run, stints = self.replay(*inputs, *RULE, "--interference", "matrix:path=pairs.csv",
                                  "--app-mix", "toast=1")
        self.assertEqual(stints[1], ("a", 160, 160 + 2 * 105))
        self.assertAlmostEqual(run["failures"]["lost_node_hours"], 10 / 60)

    def test_a_job_out_of_retries_loses_all_its_work(self) -> None:
        run, stints = self.replay(*self.inputs(["a,0,900h,900h,4,"]), "--checkpoint",
                                  "every=1m,cost=0", "--failures", "mtbf=5h,repair=1m,retries=3")
        self.assertEqual((len(stints), run["failures"]["killed"]), (4, 1))
        self.assertAlmostEqual(run["failures"]["lost_node_hours"],
                               sum(end - start for _, start, end in stints) / 60)

    def test_all_time_is_useful_or_lost_or_spent_on_checkpoints(self) -> None:
        for policy, more in [("easy", ()), ("slurm", ()),
                             ("easy", ("--interference", "contention"))]:
            run = self.json("run", "--generator", "mixed:jobs=200", "--machine", "mixed", "--check",
                            "--policy", policy, "--estimates", "exact", *more, "--checkpoint",
                            "every=20m,cost=1m", "--failures", "mtbf=12h,repair=1m,retries=1000")
            cores, run = run["experiment"]["cores"], run["runs"][0]
            self.assertGreater(run["failures"]["jobs_hit"], 20)
            wasted = run["utilization"]["cores"] - run["utilization"]["useful"]
            self.assertAlmostEqual(
                wasted * cores * run["period"] / HOUR,
                run["failures"]["lost_core_hours"] + run["checkpoints"]["core_hours"], delta=0.01)

    def test_the_best_interval_is_young_and_dalys(self) -> None:
        """The example's jobs have an MTBF of 24 h, for which the formula gives 1.94 h."""
        self.batchlab("sweep", support.ROOT / "examples/studies/checkpoints.json", "--out", "out")
        mtbf, cost, restart, work = 24, 5 / 60, 10 / 60, 500
        hours = {"30m": 0.5, "1h": 1, "90m": 1.5, "2h": 2, "160m": 8 / 3, "4h": 4, "8h": 8}
        measured = {}
        for row in self.rows("out/summary.csv"):
            if row["metric"] == "turnaround.mean":
                every = hours[row["checkpoint.every"]]
                measured[every] = float(row["mean"]) / HOUR
                daly = (mtbf * math.exp(restart / mtbf) * math.expm1((every + cost) / mtbf)
                        * work / every)
                self.assertAlmostEqual(measured[every], daly, delta=0.005 * daly)
        self.assertEqual(len(measured), len(hours))
        self.assertEqual(min(measured, key=measured.get), math.sqrt(2 * cost * mtbf))

    def test_each_failure_has_a_row(self) -> None:
        jobs = ["a,0,5h,5h,3,", "b,0,5h,5h,1,", "c,0,5h,5h,4,"]
        crashes = [(60, "n[0]"), (60, "n[1]"), (900, "all")]
        run, _ = self.replay(*self.inputs(jobs, crashes, nodes=2), "--failures-out", "f.csv")
        self.assertEqual((self.folder / "f.csv").read_text().splitlines(), [
            "policy,time,node,nodes,host,jobs,lost_node_hours,lost_core_hours,job_ids",
            "easy,3600,0,1,n1,2,1,4,a b", "easy,3600,1,1,n2,1,1,4,c"])
        self.assertEqual(run["failures"], {
            "count": 2, "jobs_hit": 3, "jobs_per_failure": 1.5, "lost_core_hours": 8, "killed": 0,
            "lost_node_hours": 2, "node_hours_per_failure": 1, "worst_jobs": 2,
            "worst_node_hours": 1})

    def test_tune_finds_the_same_interval(self) -> None:
        examples = support.ROOT / "examples/failures"
        self.batchlab("tune", examples / "long-jobs.csv", "--machine", examples / "machine.json",
                      "--policy", "fcfs", "--failures", "mtbf=30d,repair=10m,retries=1000",
                      "--checkpoint", "every=10m,cost=5m", "--vary", "checkpoint.every=10m..1d:log",
                      "--minimize", "turnaround.mean", "--runs", 20, "-o", "tuned.json")
        run = self.json("run", "--scenario", "tuned.json")["runs"][0]
        self.assertAlmostEqual(8 * 500 / run["checkpoints"]["count"], 2, delta=0.7)

    def test_fewest_neighbours_keeps_jobs_apart_and_in_one_piece(self) -> None:
        jobs = [f"{name},{at},1h,1h,{cores}," for at, (name, cores)
                in enumerate(zip("abcdef", (1, 1, 2, 1, 3, 1)))]
        for selector, nodes in [("first-fit", "0 0 0 1 1 2"), ("fewest-neighbours", "0 1 2 0 1 2"),
                                ("fewest-neighbours:pack=2", "0 0 1 1 2 2")]:
            self.replay(*self.inputs(jobs, nodes=3), "--select", selector)
            self.assertEqual(" ".join(row["nodes"] for row in self.rows("out.csv")), nodes)
            self.assertNotIn("no effect", " ".join(self.result["notes"]))
        self.replay(*self.inputs(jobs, nodes=3), "--select", "fewest-neighbours", policy="slurm")
        self.assertIn("--select has no effect", " ".join(self.result["notes"]))

    def test_every_policy_passes_the_check(self) -> None:
        policies = [each["name"] for each in self.json("list", "policies")["components"]
                    if each["name"] not in ("plugin", "python", "recorded", "score")]
        self.assertGreater(len(policies), 10)
        for seed in (1, 2):
            result = self.json(
                "compare", "--generator", "mixed:jobs=60,cpu-nodes=8,gpu-nodes=4", "--seed", seed,
                "--machine", "mixed", "--machine-set", "nodes.cpu.count=8", "--check", *RULE,
                "--failures", "mtbf=1d,repair=10m", "--select", "fewest-neighbours:pack=2",
                *(word for policy in policies for word in ("--policy", policy)))
            self.assertTrue(all(run["failures"]["jobs_hit"] for run in result["runs"]))

    def test_bad_rules_are_refused(self) -> None:
        inputs = self.inputs(["a,0,900d,900d,4,"])
        self.fails("run", *inputs, "--checkpoint", "every=0", saying="every", status=2)
        self.fails("run", *inputs, "--checkpoint", "evry=1h", saying="every", status=2)
        self.fails("run", *inputs, "--checkpoint", "every=1,cost=1d", saying="check the units")
        self.fails("run", *inputs, *RULE, "--policy", "recorded", saying="--checkpoint")
