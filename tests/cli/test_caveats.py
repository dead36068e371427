"""What a reader must know before trusting a result, and that it reaches them."""
from typing import Any

import support

HEADER = "job_id,submit,runtime,cores,gpus,queue"


def noted(result: dict[str, Any], phrase: str) -> list[str]:
    return [note for note in result["notes"] if phrase in note]


class Notes(support.TestCase):
    def test_they_reach_standard_error_whatever_takes_standard_output(self) -> None:
        log = self.swf([(0, 10, 2), (0, 10, 9), (0, -1, 1)], procs=4)
        for mode in "--jobs-out=-", "--utility-out=-", "--report=-", "--format=csv":
            done = self.batchlab("run", log, mode)
            self.assertIn("Rejected 1 job", done.stderr)
            self.assertIn("Cleaning dropped 1 of 3 records", done.stderr)
            self.assertNotIn("note:", done.stdout)

    def test_work_that_ran_but_cannot_be_replayed_is_weighed(self) -> None:
        for elapsed, options, count in (300, [], 1), (1, [], 0), (300, ["--until=30s"], 0):
            self.write("sacct.txt", "JobID|Submit|ElapsedRaw|State|NCPUS\n"
                                    "1|1740960000|100|COMPLETED|2\n"
                                    f"2|1740960060|{elapsed}|RUNNING|2\n")
            notes = noted(self.json("run", "sacct.txt", "--procs=4", *options), "still running")
            self.assertEqual(["1 job" in note and "75.0% of the work" in note for note in notes],
                             [True] * count)

    def test_more_load_is_advised_only_where_there_is_less(self) -> None:
        for runtime, advice in (5, "--load 0.9"), (10, "a longer one"):
            log = self.swf([(10 * n, runtime, 1) for n in range(1000)], procs=1)
            self.assertIn(advice, noted(self.json("run", log), "Almost no job waits")[0])


class Load(support.TestCase):
    def run_jobs(self, conf: str, jobs: list[tuple[Any, ...]], *options: str) -> Any:
        rows = [",".join(map(str, (number, *job))) for number, job in enumerate(jobs, 1)]
        self.write("jobs.csv", "\n".join([HEADER, *rows, ""]))
        self.write("slurm.conf", "SelectType=select/cons_tres\nGresTypes=gpu\n" + conf)
        return self.json("run", "jobs.csv", "--machine=slurm.conf", "--policy=easy", *options)

    def overloads(self, result: dict[str, Any]) -> list[tuple[str, str, float]]:
        return [(each["resource"], each["queue"], round(each["load"], 2))
                for each in result["experiment"]["overloads"]]

    def test_gpus_can_be_overloaded_while_cores_are_idle(self) -> None:
        result = self.run_jobs("NodeName=g[1-2] CPUs=32 Gres=gpu:4\nPartitionName=p Nodes=ALL\n",
                               [(100 * n, 570, 4, 4, "p") for n in range(20)])
        self.assertEqual(self.overloads(result), [("gpus", None, 3)])
        self.assertTrue(noted(result, "3.00 times the capacity of the machine's GPUs"))
        self.assertIn("offered load 0.38 (3.00 for gpus)",
                      self.batchlab("run", "jobs.csv", "--machine=slurm.conf").stdout)

    def test_a_queue_bears_the_jobs_of_those_within_it(self) -> None:
        conf = ("NodeName=a CPUs=4 Feature=a\nNodeName=b CPUs=4 Feature=b\nNodeName=c CPUs=64\n"
                "PartitionName=all Nodes=ALL\nPartitionName=pair Nodes=a,b\n"
                "PartitionName=one Nodes=b\n")
        jobs = [(0, 700, 8, 0, "pair"), (0, 900, 4, 0, "one"), (1000, 1000, 30, 0, "all")]
        result = self.run_jobs(conf, jobs)
        self.assertEqual(self.overloads(result), [("cores", "pair", 1.15)])
        self.assertTrue(noted(result, "the cores of queue pair"))

    def test_small_jobs_can_use_up_whole_nodes(self) -> None:
        conf = "NodeName=n[1-2] CPUs=32\nPartitionName=p Nodes=ALL\n"
        jobs = [(100 * n, 400, 1, 0, "p") for n in range(5)]
        self.assertEqual(self.overloads(self.run_jobs(conf, jobs)), [])
        self.assertEqual(self.overloads(self.run_jobs(conf, jobs, "--sharing=exclusive")),
                         [("nodes", None, 2.5)])

    def test_licences_can_be_overloaded(self) -> None:
        self.write("jobs.csv", "job_id,submit,runtime,cores,licenses\n"
                   "1,0,100,1,matlab:1\n2,100,100,1,matlab:1\n")
        self.write("m.json", {"nodes": [{"name": "n", "count": 1, "cores": 8}],
                              "licenses": {"matlab": 1}})
        self.assertEqual(self.overloads(self.json("run", "jobs.csv", "--machine=m.json")),
                         [("licenses.matlab", None, 2)])

    def test_rejected_jobs_offer_no_load(self) -> None:
        conf = "NodeName=n[1-2] CPUs=4\nPartitionName=p Nodes=ALL MaxNodes=1\n"
        jobs = [(0, 1000, 4, 0, "p"), (0, 9000, 8, 0, "p"), (0, 9000, 1, 1, "p"),
                (1000, 400, 1, 0, "p")]
        for options, load in [((), 0.55), (("--load=0.11",), 0.11),
                              (("--limit=per=user,cores=2",), 0.05)]:
            result = self.run_jobs(conf, jobs, *options)
            self.assertAlmostEqual(result["experiment"]["offered_load"], load)
            self.assertEqual(self.overloads(result), [])

    def test_a_job_over_its_time_limit_offers_load_only_if_it_is_kept(self) -> None:
        conf = "NodeName=n CPUs=4\nPartitionName=p Nodes=ALL MaxTime=10\n"
        for rule, scale in ("reject", 0.1), ("split", 1.3):
            result = self.run_jobs(conf, [(0, 1200, 4, 0, "p"), (2000, 100, 4, 0, "p")],
                                   "--load=0.5", "--over-limit", rule)
            self.assertAlmostEqual(result["experiment"]["arrival_scale"], scale)
            self.assertAlmostEqual(result["experiment"]["offered_load"], 0.5)
            use = result["runs"][0]["utilization"]
            self.assertEqual(use["useful"], use["cores"])

    def test_splitting_one_job_leaves_the_others_their_applications(self) -> None:
        machine = self.write("m.json", {"nodes": [{"name": "n", "count": 1, "cores": 4}],
                                        "queues": [{"name": "q", "max_walltime": "1h"}]})
        self.write("pairs.csv", "app,neighbour,slowdown\nmilc,toast,1.2\ntoast,milc,1.5\n")
        log = self.write("jobs.csv", "job_id,submit,runtime,limit,cores,queue,app\n"
                         "a,0,2h,2h,2,q,milc\nb,3h,10m,1h,2,q,milc\nc,3h,10m,1h,2,q,toast\n")
        ends = []
        for rule in "clamp", "split":
            self.batchlab("run", log, "--machine", machine, "--over-limit", rule,
                          "--interference", "matrix:path=pairs.csv", "--jobs-out", "out.csv")
            ends.append([job["finish_time"] for job in self.rows("out.csv")[-2:]])
        self.assertEqual(*ends)
        self.assertNotEqual(*ends[0])

    def test_a_queue_that_still_grows_at_the_end(self) -> None:
        # Two of these never fit at once, so at a load of 0.7 work comes faster than it is done.
        crowd = [(100 * n, 110, 5) for n in range(200)]
        self.assertEqual(len(noted(self.json("run", self.swf(crowd)), "still growing")), 1)
        for jobs in crowd + [(40000, 1, 1)], [(100 * n, 90, 5) for n in range(200)]:
            self.assertEqual(noted(self.json("run", self.swf(jobs)), "growing"), [])

    def test_demand_that_rises_only_at_the_end(self) -> None:
        jobs = [(100 * n, 10 if n < 270 else 300, 8) for n in range(300)]
        self.assertTrue(noted(self.json("run", self.swf(jobs)), "still growing"))


class Use(support.TestCase):
    def test_runs_that_end_apart_are_also_measured_over_the_arrivals(self) -> None:
        log = self.swf([(0, 100, 4), (0, 100, 8), (0, 100, 2), (100, 1, 1)])
        command = ("compare", log, "--policy=fcfs", "--policy=easy")
        runs = self.json(*command)["runs"]
        self.assertEqual([(run["period"], run["utilization"]["common"]) for run in runs],
                         [(300, 0.5), (201, 0.75)])
        self.assertIn("not over one common period", self.batchlab(*command).stdout)
        self.assertNotIn("common period", self.batchlab(*command, "--cooldown=25%").stdout)
        self.write("study.json", {"scenario": {"log": str(log)}, "vary": {"procs": [8, 16]}})
        self.assertIn("not over one common period",
                      self.batchlab("sweep", "study.json", "--out=out").stdout)

    def test_work_that_is_killed_is_not_useful(self) -> None:
        self.write("jobs.csv", "job_id,submit,runtime,limit,cores\n1,0,100,100,4\n2,0,50,50,4\n")
        self.write("rules.csv", "name,job_type,allocation\n"
                   "default,RESOURCE_PARAMS_COMMAND,-n 4 --time 1\n")
        run = self.json("run", "jobs.csv", "--procs=8", "--requests=rules.csv")["runs"][0]
        self.assertEqual(run["jobs"]["killed"], 1)
        self.assertAlmostEqual(run["utilization"]["cores"], 110 / 120)
        self.assertAlmostEqual(run["utilization"]["useful"], 50 / 120)

    def test_work_that_failures_end_is_not_useful(self) -> None:
        self.write("m.json", {"nodes": [{"name": "n", "count": 2, "cores": 4}]})
        command = ("run", self.swf([(0, 7200, 4)] * 10), "--machine=m.json",
                   "--failures=mtbf=3h,repair=1m,retries=1")
        run = self.json(*command)["runs"][0]
        lost = run["utilization"]["cores"] - run["utilization"]["useful"]
        self.assertGreater(run["failures"]["jobs_hit"], run["failures"]["killed"])
        self.assertAlmostEqual(lost * 8 * run["period"] / 3600, run["failures"]["lost_core_hours"])
        self.assertIn("without lost work", self.batchlab(*command).stdout)


class Comparability(support.TestCase):
    def test_equal_counts_do_not_hide_that_other_jobs_were_rejected(self) -> None:
        self.write("jobs.csv", HEADER + "\n1,0,10,4,0,a\n2,0,10,4,0,b\n3,0,10,1,0,a\n")
        rules = [f"per=queue,cores={cores},queue={queue}" for cores, queue in ("2a", "3a", "2b")]
        self.write("study.json", {"scenario": {"log": "jobs.csv", "procs": 8},
                                  "vary": {"limit": rules}})
        result = self.json("sweep", "study.json", "--out=out")
        self.assertEqual([(cell["metrics"]["jobs.rejected"]["mean"], cell["is_comparable"])
                          for cell in result["cells"]], [(1, True), (1, True), (1, False)])
        self.assertIn(rules[2], noted(result, "not comparable")[0])

    def test_policies_that_reject_other_jobs(self) -> None:
        log = self.swf([(0, 10, 9, None, 1, 1, 5), (0, 10, 1, None, 1, 1, 5)])
        self.assertTrue(noted(self.json("compare", log, "--policy=recorded", "--policy=easy"),
                              "not comparable"))
