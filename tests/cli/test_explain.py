"""`explain`: what held one job back."""
from support import TestCase

# On 4 processors, job 3 finds room but would delay job 2.
JOBS = [(0, 100, 3), (1, 50, 4), (10, 200, 1)]


class Explain(TestCase):
    def story(self, log, job, *options):
        return [(row["cause"], row["duration"], row["jobs"])
                for row in self.json("explain", log, "--job", job, *options)["stretches"]]

    def test_a_reservation_and_then_cores(self):
        for policy in ("easy", "cons"):
            self.assertEqual(self.story(self.swf(JOBS, 4), 3, "--policy", policy),
                             [("reservation", 90, ["2"]), ("cores", 50, ["2"])])

    def test_jobs_ahead(self):
        self.assertEqual(self.story(self.swf(JOBS, 4), 3, "--policy", "fcfs")[0],
                         ("priority", 90, ["2"]))

    def test_the_largest_holder_comes_first(self):
        log = self.swf([(0, 100, 1), (0, 100, 3), (0, 5, 2)], 4)
        self.assertEqual(self.story(log, 3), [("cores", 100, ["2", "1"])])

    def test_memory_and_gpus(self):
        machine = self.write("m.json", {"nodes": [
            {"name": "n", "count": 1, "cores": 8, "memory": "8G", "gpus": 1}]})
        for cause, needs in (("memory", "6G,0"), ("gpus", "1G,1")):
            log = self.write("jobs.csv", "job_id,submit,runtime,cores,memory,gpus\n"
                             f"a,0,60,1,{needs}\nb,0,60,1,{needs}\n")
            self.assertEqual(self.story(log, "b", "--machine", machine), [(cause, 60, ["a"])])

    def test_an_outage(self):
        outages = self.write("outages.csv", "start,end,nodes\n50s,80s,4\n")
        log = self.swf([(0, 100, 4), (60, 1, 1)], 4)
        self.assertEqual(self.story(log, 1, "--outages", outages), [("outage", 80, [])])

    def test_a_dependency(self):
        log = self.write("jobs.csv", "job_id,submit,runtime,cores,after\n"
                         "a,0,60,1,\nb,10,5,1,a\n")
        self.assertEqual(self.story(log, "b", "--procs", 4, "--dependencies"),
                         [("dependency", 50, ["a"])])

    def test_the_backfill_cycle(self):
        log = self.swf([(0, 1000, 3), (1, 50, 4), (10, 20, 1)], 4)
        self.assertEqual([row[0] for row in self.story(log, 3, "--policy", "slurm")], ["cycle"])

    def test_totals_add_up_to_the_wait_that_run_gives(self):
        log = self.swf([(3 * n, 20 + n * 37 % 50, 1 + n * 5 % 7, 120) for n in range(300)])
        for policy in ("easy", "cons", "slurm"):
            self.batchlab("run", log, "--policy", policy, "--jobs-out", "jobs.csv")
            for row in self.rows("jobs.csv")[::37]:
                result = self.json("explain", log, "--policy", policy, "--job", row["job_id"])
                self.assertAlmostEqual(sum(total["duration"] for total in result["totals"]),
                                       float(row["waiting_time"]))
                self.assertLessEqual(len(result["stretches"]), 30)

    def test_table_csv_and_rejection(self):
        log = self.swf([*JOBS, (20, 1, 9)], 4)
        self.assertRegex(self.batchlab("explain", log, "--job=3").stdout,
                         "(?s)in all.*which jobs.*another job's reservation")
        self.assertEqual(
            len(self.batchlab("explain", log, "--job=3", "--format=csv").stdout.splitlines()), 3)
        self.assertIn("more than the machine", self.batchlab("explain", log, "--job=4").stdout)

    def test_the_machine_may_come_through_a_pipe(self):
        machine = '{"nodes": [{"name": "n", "count": 1, "cores": 4}]}'
        result = self.json("explain", self.swf(JOBS), "--job=3", "--machine=/dev/stdin",
                           stdin=machine)
        self.assertEqual(result["experiment"]["cores"], 4)

    def test_what_it_refuses(self):
        log = self.swf(JOBS, 4)
        self.fails("explain", log, status=2, saying="--job ID")
        self.fails("explain", log, "--job=9", saying="no job 9")
        self.fails("explain", log, "--job=3", "--first=1", saying="outside the window")
        self.fails("explain", log, "--job=3", "--policy=recorded", saying="simulated")
