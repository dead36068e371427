"""--resample, --feedback and the Poisson generator."""
import random
import statistics

from support import TestCase

DAY = 86400
WEEK = 7 * DAY


def busy_jobs(count=1500, weeks=20):
    """Ten users who stay and thirty who pass through, working in bursts in two queues."""
    rng = random.Random(1)
    jobs = []
    while len(jobs) < count:
        user = rng.randint(1, 40)
        submit = (rng.randrange(weeks * WEEK) if user <= 10
                  else (user - 11) * weeks * WEEK // 32 + rng.randrange(WEEK))
        for _ in range(rng.randint(1, 6)):
            submit += rng.choice([0, 60, 900, 5000])
            runtime = rng.choice([30, 600, 7200, 40000])
            jobs.append((submit, runtime, rng.randint(1, 8), 2 * runtime, user, rng.randint(1, 2)))
    return sorted(jobs)


class Replay(TestCase):
    def replay(self, *arguments):
        self.batchlab("run", "log.swf", *arguments, "--check", "--jobs-out", "jobs.csv")
        return self.rows("jobs.csv")

    def arrivals(self, *arguments):
        return [(int(row["job_id"]), int(row["submission_time"]))
                for row in self.replay(*arguments)]

    def log_with_waits(self):
        """Writes the log that EASY itself would have left."""
        jobs = busy_jobs()
        self.swf(jobs)
        waits = [int(row["waiting_time"]) for row in self.replay("--policy", "easy")]
        self.assertGreater(sum(wait > 0 for wait in waits), 100)
        self.swf([(*job, wait) for job, wait in zip(jobs, waits)])


class Resampling(Replay):
    def setUp(self):
        super().setUp()
        self.jobs = busy_jobs()
        self.swf(self.jobs)

    def test_windows_partition_the_log(self):
        parts = [self.arrivals("--resample", f"windows:count=3,index={i}") for i in (1, 2, 3)]
        self.assertEqual(sum(parts, []), self.arrivals())
        for part in parts:
            self.assertLess(part[-1][1] - part[0][1], (self.jobs[-1][0] - self.jobs[0][0]) / 3)

    def test_a_window_can_start_warm(self):
        self.swf([(0, 500, 1, 500, 1, 1, 0), (100, 5, 1, 5, 1, 1, 0)])
        result = self.json("run", "log.swf", "--resample", "windows:count=2,index=2",
                           "--warm-start")
        self.assertEqual(result["experiment"]["inherited_jobs"], 1)

    def test_users_move_by_whole_weeks_as_the_seed_says(self):
        drawn = self.arrivals("--resample", "users")
        self.assertEqual(drawn, self.arrivals("--resample", "users"))
        self.assertNotEqual(drawn, self.arrivals("--resample", "users", "--seed", 2))
        self.assertEqual(drawn, sorted(drawn, key=lambda pair: pair[1]))
        self.assertEqual({(time - self.jobs[job - 1][0]) % WEEK for job, time in drawn}, {0})

    def test_the_expected_rate_follows_scale_and_weeks(self):
        rate = len(self.jobs) / ((self.jobs[-1][0] - self.jobs[0][0]) / WEEK)
        for scale, weeks in (1, 20), (2.5, 8), (0.5, 60):
            counts = [self.json("run", "log.swf", "--seed", seed, "--resample",
                                f"users:scale={scale},weeks={weeks}")["experiment"]["jobs"]
                      for seed in range(20)]
            self.assertAlmostEqual(statistics.mean(counts) / (rate * scale * weeks), 1, delta=0.1)

    def test_scaling_one_queue_only_adds_jobs_to_it(self):
        base = set(self.arrivals("--resample", "users"))
        raised = set(self.arrivals("--resample", "users:scale=2.5,queue=2"))
        self.assertLess(base, raised)
        self.assertEqual({self.jobs[job - 1][5] for job, _ in raised - base}, {2})

    def test_refusals(self):
        for arguments, saying in [
            (["users", "--first", 20], "must span 4 weeks"),
            (["users:class=gpu"], "no job is of that class"),
            (["users:queue=none"], "no job is of that class"),
            (["users:scale=1000,weeks=10000"], "lower scale or weeks"),
            (["users", "--dependencies"], "--dependencies"),
            (["users", "--from", "1d", "--warm-start"], "--warm-start"),
            (["users", "--utility-out", "curves.csv"], "--utility-out"),
            (["users", "--policy", "recorded"], "`recorded`"),
            (["windows:count=100000,index=2"], "use fewer windows"),
        ]:
            self.fails("run", "log.swf", "--resample", *arguments, saying=saying)
        self.fails("run", "--generator", "poisson:procs=1", "--resample", "users",
                   saying="fewer than two users")


class Feedback(Replay):
    def test_the_logged_waits_give_back_the_logged_submissions(self):
        self.log_with_waits()
        self.assertEqual(self.replay("--feedback"), self.replay())
        self.assertNotEqual(self.arrivals("--feedback", "--policy", "fcfs"), self.arrivals())

    def test_think_times_and_offsets_are_kept(self):
        # The first job waited 1000 s in the log and now waits none. The next two are a batch, and
        # the last opens a session.
        self.swf([(0, 100, 8, 100, 1, 1, 1000), (1150, 100, 8, 100, 1, 1, 0),
                  (1160, 100, 8, 100, 1, 1, 590), (9000, 10, 1, 10, 1, 1, 0)])
        rows = self.replay("--feedback")
        self.assertEqual([int(row["submission_time"]) for row in rows], [0, 150, 160, 7500])
        self.assertEqual([int(row["turnaround_time"]) for row in rows], [100, 100, 190, 10])

    def test_overload_shows_as_lost_throughput(self):
        self.log_with_waits()
        calm, = self.json("run", "log.swf", "--feedback")["runs"]
        self.assertEqual(calm["feedback"]["lateness"]["max"], 0)
        closed, = self.json("run", "log.swf", "--feedback", "--resample", "users:scale=4")["runs"]
        opened, = self.json("run", "log.swf", "--resample", "users:scale=4")["runs"]
        figures = closed["feedback"]
        self.assertLess(figures["jobs_per_day"], 0.9 * figures["offered_jobs_per_day"])
        self.assertGreater(figures["lateness"]["mean"], DAY)
        self.assertLess(closed["wait"]["mean"], opened["wait"]["mean"] / 2)

    def test_a_rejected_job_does_not_stop_its_user(self):
        self.swf([(0, 100, 8), (200, 100, 1)])
        self.assertEqual(self.arrivals("--feedback", "--procs", 4), [(1, 0), (2, 100)])

    def test_refusals(self):
        self.swf(busy_jobs(20))
        self.fails("run", "log.swf", "--feedback", "--dependencies", saying="leave one out")
        self.fails("run", "--generator", "poisson", "--feedback", saying="needs users")


class Poisson(TestCase):
    def test_load_and_run_times(self):
        result = self.json("run", "--generator", "poisson:jobs=40000,load=0.5,runtime=10m,size=2")
        run, = result["runs"]
        self.assertAlmostEqual(result["experiment"]["offered_load"], 0.5, delta=0.02)
        self.assertAlmostEqual(run["turnaround"]["mean"] - run["wait"]["mean"], 600, delta=15)
