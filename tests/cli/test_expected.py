"""Schedules of real logs against those of other implementations."""
from decimal import Decimal

from support import SANITIZED, TestCase, read_csv

PYSS_POLICIES = ("fcfs", "easy", "sjbf", "cons")


def policy_options(policies):
    return [word for policy in policies for word in ("--policy", policy)]


class PyssStarts(TestCase):
    def check_every_start(self, name):
        expected = read_csv(self.data(f"expected/{name}.tiefree.pyss-starts.csv.gz"))
        self.batchlab("compare", self.data(f"expected/{name}.tiefree.swf.gz"), "--check",
                      *policy_options(PYSS_POLICIES), "--jobs-out", "jobs.csv")
        rows = self.rows("jobs.csv")
        self.assertEqual(len(rows), len(expected) * len(PYSS_POLICIES))
        starts = {(row["policy"], row["job_id"]): Decimal(row["starting_time"]) for row in rows}
        for policy in PYSS_POLICIES:
            with self.subTest(policy):
                for job in expected:
                    self.assertEqual(starts[policy, job["job_id"]], Decimal(job[policy]),
                                     f"the start of job {job['job_id']}")

    def test_kth(self):
        self.check_every_start("KTH-SP2")

    def test_sdsc_blue(self):
        if SANITIZED:
            self.skipTest("slow; KTH takes the same paths")
        self.check_every_start("SDSC-BLUE-60k")


class Means(TestCase):
    """Between them these tests cover every row of means.csv, to its last printed digit."""

    def check_rows(self, wanted):
        comparisons = {}
        for row in filter(wanted, read_csv(self.data("expected/means.csv"))):
            setting = row["log"], row["estimates"], row["arrival_scale"]
            comparisons.setdefault(setting, []).append(row)
        self.assertTrue(comparisons)
        for (log, estimates, scale), rows in comparisons.items():
            result = self.json("compare", self.data(f"swf/{log}.swf.gz"), "--check",
                               "--estimates", estimates, "--arrival-scale", scale,
                               *policy_options(row["policy"] for row in rows))
            for row, run in zip(rows, result["runs"], strict=True):
                with self.subTest(log=log, policy=row["policy"], estimates=estimates):
                    self.assertEqual(result["input"]["jobs"], int(row["jobs"]))
                    self.assertEqual(f"{run['wait']['mean']:.2f}", row["mean_wait"])
                    self.assertEqual(f"{run['bounded_slowdown']['mean']:.3f}",
                                     row["mean_bounded_slowdown"])

    def test_kth(self):
        self.check_rows(lambda row: row["arrival_scale"] == "1" and "KTH" in row["log"])

    def test_other_logs(self):
        if SANITIZED:
            self.skipTest("slow; KTH takes the same paths")
        self.check_rows(lambda row: row["arrival_scale"] == "1" and "KTH" not in row["log"])

    def test_faster_arrivals(self):
        if SANITIZED:
            self.skipTest("takes minutes under the sanitizers")
        self.check_rows(lambda row: row["arrival_scale"] != "1")


class UtilityShares(TestCase):
    def test_sdsc_blue(self):
        if SANITIZED:
            self.skipTest("takes minutes under the sanitizers")
        result = self.json("compare", self.data("swf/SDSC-BLUE-2000-4.2-cln.swf.gz"), "--check")
        share = {run["policy"]: run["utility"]["share"] for run in result["runs"]}
        # An independent prototype's figures, which move by about 0.015 with the seed.
        for policy, expected in ("cons", 0.73), ("easy", 0.74), ("prio", 0.77):
            self.assertAlmostEqual(share[policy], expected, delta=0.02, msg=policy)
        self.assertGreaterEqual(share["ga"], 0.82)
