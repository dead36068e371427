"""`capacity`, against `run` at every size."""
import random

import support

MIXED = ("--generator", "mixed:jobs=400", "--machine", "mixed")


class Capacity(support.TestCase):
    def random_log(self, seed, widest=8):
        draw = random.Random(seed)
        submits = sorted(draw.randrange(3000) for _ in range(60))
        return self.swf([(at, draw.randint(10, 900), draw.randint(1, widest)) for at in submits],
                        procs=4 * widest)

    def mean_wait(self, *arguments):
        return self.json("run", *arguments)["runs"][0]["wait"]["mean"]

    def test_every_figure_that_is_a_time_takes_a_duration(self):
        self.write("outages.csv", "start,duration,nodes\n1h,1h,all\n")
        log = self.swf([(0, 10, 1), (20, 10, 1)])
        result = self.json("capacity", log, "--max=1", "--outages=outages.csv", "--feedback",
                           "--target=draining.duration<2h", "--target=feedback.lateness.max<2h")
        self.assertEqual([target["limit"] for target in result["capacity"]["targets"]], [7200] * 2)

    def test_a_search_agrees_with_trying_every_size(self):
        log = self.random_log(1)
        waits = {procs: self.mean_wait(log, "--procs", procs) for procs in range(8, 129)}
        for limit in (0, 30, 200, 1000, 5000):
            result = self.json("capacity", log, "--target", f"wait.mean<={limit}")
            self.assertEqual(result["answer"], min(p for p in waits if waits[p] <= limit))
            self.assertEqual(result["runs"][0]["wait"]["mean"], waits[result["answer"]])
            self.assertLess(len(result["capacity"]["points"]), len(waits) / 2)
            for point in result["capacity"]["points"]:
                self.assertEqual(point["values"], [waits[point["value"]]])

    def test_a_larger_size_may_fail(self):
        # From 5 processors the long job starts at once, and then holds up the three short ones.
        log = self.swf([(0, 10, 3), (1, 1000, 2), (2, 10, 4), (2, 10, 4), (2, 10, 4)], procs=4)
        policy = ("--policy", "saf")
        passing = [p for p in range(4, 9) if self.mean_wait(log, *policy, "--procs", p) <= 60]
        self.assertEqual(passing, [4, 6, 7, 8])
        for most in (8, 500):
            question = ("capacity", log, *policy, "--target", "wait.mean<=1m", "--max", most)
            result = self.json(*question)
            self.assertEqual((result["answer"], result["capacity"]["safe"]), (4, 6))
            self.assertIn("some larger sizes fail", self.batchlab(*question).stdout)

    def test_threads_change_nothing(self):
        question = ("capacity", self.random_log(2, widest=64), "--target", "wait.p95<10m")
        self.assertEqual(self.json(*question, "--threads", 1), self.json(*question, "--threads", 5))

    def test_rejecting_jobs_meets_no_target(self):
        log = self.swf([(0, 10, 1), (100, 10, 6), (200, 10, 50)])
        question = ("capacity", log, "--target", "wait.max<=0", "--min", 1, "--max", 10)
        self.assertEqual(self.json(*question)["answer"], 6)
        self.assertIn("Even the largest size rejects 1 job", self.batchlab(*question).stdout)

    def test_no_size_in_range(self):
        question = ("capacity", self.random_log(3), "--target", "wait.max<0")
        result = self.json(*question)
        self.assertEqual((result["answer"], result["runs"]), (None, []))
        self.assertIn("Nothing tried", self.batchlab(*question).stdout)

    def test_what_the_range_may_hide_is_said(self):
        log = self.swf([(0, 100, 5), (100, 10, 5), (100, 100, 5)], procs=10)
        for options, answer, said in [("--step 4", 12, "present size was not tried"),
                                      ("--min 20", 20, "present size was not tried"),
                                      ("--procs 30 --min 20", 20, "a lower --min may find less"),
                                      ("--step 4 --procs 8", 12, None), ("--step 1", 10, None),
                                      ("--vary load --max 0.5", 0.5, "a higher --max")]:
            with self.subTest(options):
                question = ("capacity", log, "--target", "wait.max<=0", *options.split())
                result = self.json(*question)
                gap = result["capacity"]["gap"]
                self.assertEqual((result["answer"], gap is None), (answer, said is None))
                if said:
                    self.assertIn(said, gap)
                    self.assertIn(gap, result["notes"])
                    self.assertIn(said, self.batchlab(*question).stdout)

    def test_load_is_resolved_once(self):
        log = self.random_log(4)
        scale = self.json("run", log, "--load", 0.9)["experiment"]["arrival_scale"]
        result = self.json("capacity", log, "--load", 0.9, "--target", "wait.mean<=5")
        self.assertGreater(result["answer"], 32)
        self.assertEqual(result["experiment"]["arrival_scale"], scale)

    def test_the_highest_load_under_two_targets(self):
        question = ("capacity", self.random_log(5), "--vary", "load", "--target", "wait.mean<2m",
                    "--target", "utilization.cores >= 10%")
        result, every = self.json(*question), self.json(*question, "--exhaustive")["capacity"]
        self.assertEqual([p["value"] for p in every["points"]], [n / 100 for n in range(5, 101)])
        self.assertEqual(result["answer"], max(p["value"] for p in every["points"]
                                               if p["values"][0] < 120 and p["values"][1] >= 0.1))

    def test_nodes_for_one_queue(self):
        answer = self.json("capacity", *MIXED, "--vary", "nodes.gpu", "--target",
                           "gpu:wait.mean<=10m")["answer"]
        for count in (answer - 1, answer):
            run = self.json("run", *MIXED, "--by", "queue", "--machine-set",
                            f"nodes.gpu.count={count}")["runs"][0]
            gpu = next(group for group in run["groups"] if group["name"] == "gpu")
            self.assertEqual(gpu["wait"]["mean"] <= 600 and not gpu["jobs"]["rejected"],
                             count == answer)

    def test_mistakes(self):
        log = self.random_log(6)
        for target, saying, status in [("wait.p95", "quotes", 2), ("wait.p95<=4%", "4%", 2),
                                       ("utility.share>4h", "4h", 2),
                                       ("wait.maen<1h", "'wait.mean'", 2),
                                       ("gpu:wait.max<1h", "unknown queue", 1)]:
            self.fails("capacity", log, "--target", target, saying=saying, status=status)
        target = ("--target", "wait.max<1h")
        self.fails("capacity", log, saying="--target", status=2)
        self.fails("capacity", log, *target, "--step", 0.5, saying="whole", status=2)
        self.fails("capacity", log, *target, "--max", 10**8, "--exhaustive", saying="limit")
        self.fails("capacity", *MIXED, *target, saying="nodes.GROUP", status=2)
        self.fails("capacity", *MIXED, *target, "--vary", "nodes.gpus", saying="'gpu'")

    def test_targets_for_a_class_and_a_queue_at_once(self):
        self.write("jobs.csv", "job_id,submit,runtime,cores,gpus,queue\n"
                   "1,0,100,2,0,a\n2,0,100,2,1,a\n3,0,100,2,0,b\n")
        question = ("capacity", "jobs.csv", "--procs=2", "--target=gpu-jobs:wait.max<=0")
        self.assertEqual(self.json(*question)["answer"], 4)
        both = self.json(*question, "--target=b:wait.max<=0")
        self.assertEqual(both["answer"], 6)
        self.assertEqual([(t["class"], t["queue"]) for t in both["capacity"]["targets"]],
                         [("gpu-jobs", None), (None, "b")])
        self.assertEqual(both["capacity"]["points"][0]["values"], [100, 200])
        self.fails("capacity", self.random_log(1), "--target=gpu-jobs:wait.max<1h",
                   saying="no measured job is of the class gpu-jobs")

    def test_a_queue_comes_before_a_class_of_its_name(self):
        self.write("jobs.csv", "job_id,submit,runtime,cores,gpus,queue\n"
                   "1,0,100,2,0,gpu-jobs\n2,0,100,2,1,a\n")
        result = self.json("capacity", "jobs.csv", "--procs=2", "--target=gpu-jobs:wait.max<=0")
        self.assertEqual(result["answer"], 2)


class Replications(support.TestCase):
    def log_of_users(self):
        draw = random.Random(1)
        return self.swf([(at, draw.randint(1, 40) * 3600, draw.randint(1, 4), None,
                          draw.randint(1, 9))
                         for at in sorted(draw.randrange(6 * 604800) for _ in range(120))])

    def test_the_answer_is_the_least_at_which_enough_resamples_pass(self):
        log = self.log_of_users()
        self.write("study.json", {"scenario": {"log": str(log), "resample": "users"},
                                  "vary": {"procs": list(range(4, 25))}, "replications": 9})
        self.batchlab("sweep", "study.json", "--out", "out")
        waits = {}
        for row in self.rows("out/runs.csv"):
            waits.setdefault(int(row["procs"]), []).append(float(row["wait.mean"]))
        answers = []
        for confidence, needed in (0.5, 5), (0.8, 8), (0.95, 9):
            result = self.json("capacity", log, "--target=wait.mean<=2h", "--max=24",
                               "--replications=9", "--confidence", confidence)
            self.assertEqual(result["capacity"]["confidence"], needed / 10)
            for point in result["capacity"]["points"]:
                sample = sorted(waits[point["value"]])
                self.assertEqual(point["passes"], sum(wait <= 7200 for wait in sample))
                self.assertAlmostEqual(point["values"][0], sample[needed - 1], places=3)
            self.assertEqual(result["answer"],
                             min(p for p in waits if sorted(waits[p])[needed - 1] <= 7200))
            answers.append(result["answer"])
        self.assertLess(answers[0], answers[2])
        self.assertIn("9 replications give a confidence of 90% at most; 95% takes 19.",
                      result["notes"])

    def test_the_basis_is_stated(self):
        question = ("capacity", self.log_of_users(), "--target=wait.mean<=2h", "--step=4")
        self.assertIn("rests on one replay", self.batchlab(*question).stdout)
        plain = self.json(*question)
        self.assertIsNone(plain["capacity"]["confidence"])
        self.assertIn("rests on one replay", " ".join(plain["notes"]))
        done = self.batchlab(*question, "--replications=19")
        self.assertIn("with 95% confidence", done.stdout)
        self.assertNotIn("one replay", done.stdout + done.stderr)

    def test_a_generator_is_drawn_again_and_windows_are_taken_in_turn(self):
        drawn = ("--generator=poisson:jobs=60",)
        for workload in drawn, (self.log_of_users(), "--resample=windows"):
            points = self.json("capacity", *workload, "--target=wait.mean<=1m", "--vary=load",
                               "--step=0.05", "--replications=4")["capacity"]["points"]
            self.assertTrue(any(0 < point["passes"] < 4 for point in points), workload)

    def test_mistakes(self):
        question = ("capacity", self.swf([(0, 10, 1), (5, 10, 1)]), "--target=wait.max<1h")
        self.fails(*question, "--replications=5", saying="use --resample windows")
        self.fails(*question, "--confidence=0.9", saying="at least 9", status=2)
