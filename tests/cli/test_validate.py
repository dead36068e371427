"""`validate` and `--policy recorded`."""
import csv
import subprocess
import sys

from support import BATCHLAB, ROOT, TestCase

# On 4 processors EASY gives waits of 0, 100 and 0; the log has 0, 200 and 300.
JOBS = [(0, 100, 3, 100, 1, 1, 0), (0, 100, 4, 100, 2, 1, 200), (0, 50, 1, 50, 1, 2, 300)]


class Recorded(TestCase):
    def test_it_is_a_row_of_a_comparison(self):
        runs = self.json("compare", self.swf(JOBS, 4), "--policy", "recorded", "--policy", "easy",
                         "--check")["runs"]
        self.assertEqual([run["wait"]["max"] for run in runs], [300, 100])
        self.assertEqual(runs[0]["longest_queue"], 2)

    def test_it_may_exceed_its_machine(self):
        log = self.swf([(0, 10, 3, 10, 1, 1, 0)] * 2, 4)
        run = self.json("run", log, "--policy", "recorded", "--jobs-out", "jobs.csv")["runs"][0]
        self.assertEqual(run["usage"]["peak_cores"], 6)
        self.assertEqual([row["allocated_resources"] for row in self.rows("jobs.csv")],
                         ["0-2", "3-5"])

    def test_it_claims_nothing_about_nodes(self):
        run = self.json("run", self.swf(JOBS), "--policy", "recorded", "--machine", "gadi",
                        "--sharing", "shared")["runs"][0]
        self.assertIsNone(run["energy"]["kwh"])
        self.assertFalse({"sharing", "stranded_gpus"} & set(run))

    def test_it_does_not_hide_the_other_policies_tables(self):
        self.assertIn("throughput", self.batchlab(
            "compare", self.swf(JOBS), "--policy", "recorded", "--policy", "easy",
            "--machine", "gadi", "--sharing", "shared").stdout)

    def test_it_needs_the_logs_own_jobs_and_waits(self):
        self.fails("run", self.swf(JOBS), "--policy", "recorded", "--arrival-scale", "2",
                   saying="own arrivals")
        self.fails("run", self.swf([(0, 1, 1)]), "--policy", "recorded", saying="recorded waits")

    def test_flags_are_shown_only_if_changed(self):
        self.assertNotIn("stretch-limits", self.batchlab("run", self.swf(JOBS)).stdout)
        self.assertIn("stretch-limits no",
                      self.batchlab("run", self.swf(JOBS), "--stretch-limits=no").stdout)


class Validate(TestCase):
    def test_figures_worked_by_hand(self):
        found = self.json("validate", self.swf(JOBS, 4))["validation"]
        self.assertAlmostEqual(found["wait"]["relative_error"]["mean"], -0.8)
        self.assertEqual([(row["recorded"]["mean"], row["simulated"]["mean"])
                          for row in found["by"]["queue"]], [(100, 50), (300, 0)])
        self.assertEqual(found["job_error"]["absolute"]["p50"], 100)
        self.assertAlmostEqual(found["job_error"]["within_minute"], 1 / 3)
        self.assertEqual(found["backfilled"], {"recorded": 0, "simulated": 1 / 3, "flagged": None})
        self.assertAlmostEqual(found["utilization"]["recorded"], 700 / 1200, places=3)
        self.assertEqual(found["utilization"]["series"][0],
                         {"time": 0, "recorded": 0.75, "simulated": 1})
        self.assertIn("80.0% too low", found["verdict"][0])

    def test_a_log_that_the_policy_made_has_no_error_even_in_a_window(self):
        jobs = [(9 * n, 20 + n * 37 % 50, 1 + n * 5 % 7, 90, 1, 1) for n in range(300)]
        self.batchlab("run", self.swf(jobs), "--jobs-out", "jobs.csv")
        log = self.swf([(*job, row["waiting_time"])
                        for job, row in zip(jobs, self.rows("jobs.csv"))])
        for window in ((), ("--from", "20m")):
            found = self.json("validate", log, *window)["validation"]
            self.assertEqual(found["job_error"]["absolute"]["max"], 0)
            self.assertEqual(found["verdict"][1:], ["Every job waits exactly as long as it did."])
        cold = self.json("validate", log, "--from", "20m", "--warm-start=no")["validation"]
        self.assertLess(cold["wait"]["relative_error"]["mean"], -0.1)

    def test_a_saved_result_repeats(self):
        result = self.json("validate", self.swf(JOBS, 4), "--policy", "fcfs")
        again = self.json("validate", "--scenario", self.write("result.json", result))
        self.assertEqual(again["validation"], result["validation"])

    def test_table_and_csv(self):
        log = self.swf(JOBS, 4)
        self.assertIn("-80.0%", self.batchlab("validate", log).stdout)
        rows = csv.DictReader(self.batchlab("validate", log, "--format=csv").stdout.splitlines())
        self.assertEqual({row["by"] for row in rows}, {"none", "queue", "size", "account"})

    def test_what_it_refuses(self):
        self.fails("validate", status=2, saying="name a log")
        self.fails("validate", self.swf([(0, 1, 1)]), saying="needs recorded waits")
        self.fails("validate", self.swf(JOBS[:2]), "--procs", "2", saying="no job")
        self.fails("validate", self.swf(JOBS), "--policy", "easy", "--policy", "cons",
                   saying="one simulated policy")

    def test_feedback_is_refused(self):
        for command in (["validate"], ["explain", "--job", "1"]):
            self.fails(*command, self.swf(JOBS), "--feedback", saying="leave --feedback out")


class RealSlurm(TestCase):
    def test_the_recorded_runs_of_a_cluster_of_16_nodes_are_matched(self):
        """With --replay the script starts no Slurm, and scores the runs by its usual bounds."""
        done = subprocess.run(
            [sys.executable, "-B", ROOT / "scripts/validate_slurm.py", BATCHLAB,
             self.data("slurm-live"), "--replay"], capture_output=True, text=True, check=False)
        self.assertEqual((done.returncode, done.stdout.count("passed")), (0, 8),
                         done.stdout + done.stderr)

    def test_the_waits_of_a_real_run_of_slurm_17_are_matched_over_ten_backfill_phases(self):
        policies = [word for offset in range(0, 30, 3) for word in
                    ("--policy", f"slurm:version=17.11,node_counts=outcome,bf_offset={offset}")]
        result = self.json("compare", self.data("slurm-micro/sacct.txt"),
                           "--machine", self.data("slurm-micro/as-run/slurm.conf"),
                           "--shares", self.data("slurm-micro/as-run/shares.txt"), *policies)
        for figure, recorded, margin in (("mean", 12455, 0.05), ("p50", 13197, 0.1)):
            simulated = sum(run["wait"][figure] for run in result["runs"]) / 10
            self.assertAlmostEqual(result["recorded"]["wait"][figure], recorded, delta=1)
            self.assertAlmostEqual(simulated / recorded, 1, delta=margin)
