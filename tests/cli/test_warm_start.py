"""--warm-start: a window begins with what the log had running and queued."""
from support import TestCase

# On 4 processors. At 100 s job 1 has ended, job 3 is running, and job 2 is queued.
JOBS = [(0, 10, 4, 10, 1, 1, 0), (5, 50, 4, 50, 1, 1, 215), (20, 200, 3, 300, 1, 1, 0),
        (100, 30, 2, 200, 1, 1, 170)]
WINDOW = ("--from", "100s", "--warm-start")


class WarmStart(TestCase):
    def spans(self, *options):
        self.batchlab("run", self.swf(JOBS, 4), *options, "--jobs-out", "jobs.csv")
        return {row["job_id"]: (row["starting_time"], row["finish_time"], row["requested_time"])
                for row in self.rows("jobs.csv")}

    def test_running_jobs_go_on_and_queued_ones_keep_their_place(self):
        expected = {"2": ("220", "270", "50"), "3": ("100", "220", "220"),
                    "4": ("270", "300", "200")}
        for policy in ("fcfs", "easy", "recorded"):
            with self.subTest(policy):
                self.assertEqual(self.spans(*WINDOW, "--policy", policy, "--check"), expected)
                self.assertEqual({row["final_state"] for row in self.rows("jobs.csv")},
                                 {"COMPLETED_SUCCESSFULLY"})

    def test_a_cold_window_starts_empty(self):
        self.assertEqual(self.spans("--from", "100s"), {"4": ("100", "130", "200")})

    def test_inherited_jobs_are_counted_but_not_measured(self):
        result = self.json("run", self.swf(JOBS, 4), *WINDOW)
        self.assertEqual(result["experiment"]["measured_jobs"], 1)
        self.assertEqual(result["runs"][0]["wait"]["mean"], 170)
        self.assertAlmostEqual(result["runs"][0]["utilization"]["cores"], 620 / 800)
        self.assertIn("1 job running and 1 queued", " ".join(result["notes"]))

    def test_schedules_pass_the_check(self):
        jobs = [(7 * n, 20 + n % 50, 1 + n % 4, 90, n % 3, 1, n % 40) for n in range(200)]
        for policy in ("easy", "sjbf", "cons", "prio", "ga", "slurm"):
            with self.subTest(policy):
                self.batchlab("run", self.swf(jobs, 16), "--from", "700s", "--warm-start",
                              "--policy", policy, "--load", "0.9", "--check")

    def test_it_needs_a_window_and_recorded_waits(self):
        self.fails("run", self.swf(JOBS, 4), "--warm-start", saying="give --from")
        self.fails("run", self.swf([job[:4] for job in JOBS], 4), *WINDOW,
                   saying="needs recorded waits")
