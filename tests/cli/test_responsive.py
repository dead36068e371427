"""`responsive` and the predictor `learned`: what they learn, and the figures that we claim."""
import random
import statistics
import unittest

from support import SANITIZED, TestCase

HOUR = 3600


class Learning(TestCase):
    def starts(self, *options):
        self.batchlab("run", "log.swf", "--check", "--jobs-out=jobs.csv", *options)
        return [float(row["starting_time"]) for row in self.rows("jobs.csv")]

    def test_a_user_whose_jobs_fail_at_once_goes_first(self):
        """Both users ask for the same, and the slow one's job arrives first."""
        past = [(n * HOUR, 3000 if n % 2 else 5, 8, HOUR, 1 + n % 2) for n in range(20)]
        now = 30 * HOUR
        self.swf(
            [*past, (now, 100, 8, 100, 3), (now + 1, 3000, 8, HOUR, 2), (now + 2, 5, 8, HOUR, 1)])
        self.assertEqual(self.starts("--policy=responsive")[-2:], [now + 105, now + 100])
        self.assertEqual(self.starts("--policy=responsive", "--predictor=last2")[-2:],
                         [now + 105, now + 100])
        self.assertEqual(self.starts("--policy=responsive:ageing=1s,max-wait=99")[-2:],
                         [now + 100, now + 3100])

    def test_a_wide_job_is_not_starved(self):
        self.swf([(0, 50, 1, 100, 1), (1, HOUR, 8, HOUR, 2)] +
                 [(n * 40, 50, 1, 100, 1) for n in range(1, 1500)])
        waits = [self.starts(f"--policy=responsive:{settings}")[1] for settings in (
            "ageing=10m", "ageing=1h", "ageing=1h,max-wait=1h")]
        self.assertLess(waits[0], waits[1])
        self.assertLess(waits[2], HOUR + 100)

    def test_it_learns_which_past_jobs_to_believe(self):
        """A user mixes two programs, told apart by their sizes. At the end, one of each could
        slip in before a wide job, but only the short one would be gone in time."""
        draw = random.Random(1)
        past = [(n * HOUR, *draw.choice([(60, 1), (3000, 2)]), HOUR, 1) for n in range(200)]
        past += [((200 + n) * HOUR, 3000, 2, HOUR, 1) for n in range(3)]
        now = 300 * HOUR
        self.swf([*past, (now, 600, 4, 600, 2), (now + 1, 600, 8, 600, 3),
                  (now + 2, 3000, 2, HOUR, 1), (now + 3, 60, 1, HOUR, 1)])
        self.assertEqual(self.starts("--predictor=learned")[-3:], [now + 600, now + 1200, now + 3])
        self.assertEqual(self.starts("--predictor=last2")[-1], now + 1200)


@unittest.skipIf(SANITIZED, "the other tests run these policies under the sanitizers")
class PublishedFigures(TestCase):
    def test_it_is_ahead_of_the_best_of_gaussier_and_others(self):
        runs = [
            self.json("run", self.data(f"swf/{name}-cln.swf.gz"), "--policy=responsive")["runs"][0]
            for name in ("KTH-SP2-1996-2.1", "CTC-SP2-1996-3.1", "SDSC-SP2-1998-4.2",
                         "SDSC-BLUE-2000-4.2")
        ]
        self.assertLess(statistics.geometric_mean(run["bounded_slowdown"]["mean"] for run in runs),
                        26.3)
        self.assertLess(max(run["wait"]["max"] for run in runs), 14 * 24 * HOUR)

    def test_it_is_ahead_of_rlscheduler_on_sdsc_sp2(self):
        runs = [self.json("run", self.data(f"rl-windows/sp2-{n}.swf.gz"), "--policy=responsive",
                          "--overrun=allow")["runs"][0] for n in range(10)]
        self.assertLess(statistics.mean(run["bounded_slowdown"]["mean"] for run in runs), 397.82)
