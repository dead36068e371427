"""What paired sharing knows of which jobs hurt each other."""
import support

HOUR = 3600
EXACT = "learned:error=0"


def pairs(slowdown):
    return f"app,neighbour,slowdown\na,b,{slowdown}\nb,a,1\na,a,1\nb,b,1\n"


class Case(support.TestCase):
    def shared(self, profiles, *options, truth=None, jobs=None):
        """Whether each round's two jobs were put on one node. Each takes half of one."""
        jobs = jobs or [(4 * HOUR * each, HOUR * length, app) for each in range(2)
                        for length, app in ((1, "a"), (2, "b"))]
        lines = [f"{number},{submit},{runtime},{3 * HOUR},1,1,{app}"
                 for number, (submit, runtime, app) in enumerate(jobs, 1)]
        header = "job_id,submit,runtime,limit,cores,nodes,app"
        self.write("log.csv", "\n".join([header, *lines, ""]))
        self.write("m.json", {"nodes": [{"name": "n", "count": 4, "hosts": "n[1-4]", "cores": 2}]})
        self.write("truth.csv", truth or pairs(1.5))
        self.notes = self.batchlab(
            "run", "log.csv", "--machine", "m.json", "--sharing", "paired", "--check", "--jobs-out",
            "out.csv", "--interference", "matrix:path=truth.csv",
            *(("--profiles", profiles) if profiles else ()), *options).stderr
        hosts = [row["hosts"] for row in self.rows("out.csv")]
        return [one == other for one, other in zip(hosts[::2], hosts[1::2])]


class Oracle(Case):
    def test_it_knows_the_truth_from_the_start_and_says_so(self):
        for profiles in None, "oracle":
            self.assertEqual(self.shared(profiles), [False, False])
            self.assertIn("oracle", self.notes)
            self.assertEqual(self.shared(profiles, truth=pairs(1.1)), [True, True])


class Declared(Case):
    def test_pairs_are_believed_whatever_the_truth(self):
        for declared in 1.1, 1.5:
            self.write("said.csv", f"app,neighbour,slowdown\nb,b,1\nA,b,{declared}\n")
            for truth in 1, 2:
                self.assertEqual(self.shared("declared:pairs=said.csv", truth=pairs(truth)),
                                 [declared < 1.15] * 2)

    def test_a_pair_that_is_left_out_is_harmless_unless_it_is_fitted(self):
        self.write("said.csv", "app,neighbour,slowdown\na,a,1.5\nb,b,1.5\nother,b,1.5\n")
        self.assertEqual(self.shared("declared:pairs=said.csv"), [True, True])
        self.assertIn("such as 'other'", self.notes)
        self.assertEqual(self.shared("declared:pairs=said.csv,fit=yes"), [False, False])

    def test_applications_are_judged_by_contention(self):
        """Each would get half of the cache, so a is slowed by half of its sensitivity."""
        for sensitivity, shares in (0.29, True), (0.31, False):
            self.write("said.json", {"apps": [
                {"name": "b", "demand": {"l3": 1}},
                {"name": "a", "demand": {"l3": 1}, "sensitivity": {"l3": sensitivity}}]})
            self.assertEqual(self.shared("declared:apps=said.json"), [shares] * 2)

    def test_the_true_applications_declared_are_as_good_as_the_oracle(self):
        self.write("said.json", self.batchlab("list", "apps", "all").stdout)
        run = ("run", "--generator", "mixed:jobs=300,load=2", "--machine", "mixed", "--sharing",
               "paired", "--interference", "contention:isolation=all", "--jobs-out", "-")
        self.assertEqual(self.batchlab(*run, "--profiles", "declared:apps=said.json").stdout,
                         self.batchlab(*run).stdout)

    def test_mistakes_are_named(self):
        run = ("run", "--generator", "mixed:jobs=9", "--machine", "mixed", "--interference",
               "contention", "--profiles")
        self.fails(*run, "declared", saying="apps=FILE.json or pairs=FILE.csv", status=2)
        self.write("said.csv", pairs(1.5))
        self.fails(*run, "declared:pairs=said.csv", "--sharing", "paired",
                   saying=["said.csv", "none of the run's applications"])
        self.assertIn("no effect without --sharing paired", self.batchlab(*run, "learned").stderr)


class Learned(Case):
    def test_one_sighting_gives_the_estimate_of_the_worked_example(self):
        """It is 1.495, with a standard deviation of 0.050."""
        for spec, limit, shares in ((EXACT, 1.445, False), (EXACT, 1.446, True),
                                    (EXACT + ",optimism=0", 1.495, False),
                                    (EXACT + ",optimism=0", 1.496, True)):
            self.assertEqual(self.shared(spec, "--slowdown-limit", limit), [True, shares])
        self.assertIn("Accounting records alone", self.notes)

    def test_a_slowdown_is_weighed_by_the_time_together(self):
        """Job 1 has its neighbour for 1 h of 2 h, and is slowed by 1.2. The harm is put at
        0.2 x 0.25 / (0.25^2 + 0.05^2) = 0.769, or 0.385 for half a node."""
        jobs = [(0, 6000, "a"), (0, HOUR, "b"), (4 * HOUR, HOUR, "a"), (4 * HOUR, HOUR, "b")]
        for limit, shares in (1.384, False), (1.385, True):
            self.assertEqual(self.shared(EXACT + ",optimism=0", "--slowdown-limit", limit,
                                         jobs=jobs), [True, shares])

    def test_a_job_that_still_runs_has_taught_nothing(self):
        for second, shares in (1.5 * HOUR - 1, True), (1.5 * HOUR, False):
            jobs = [(0, HOUR, "a"), (0, 2 * HOUR, "b"), (second, HOUR, "b"), (second, HOUR, "a")]
            self.shared(EXACT, jobs=jobs)
            self.assertEqual(float(self.rows("out.csv")[3]["slowdown"]) > 1, shares)

    def test_the_truth_changes_no_decision_before_the_first_end(self):
        jobs = [(60 * i, HOUR, "ab"[i % 3 > 0]) for i in range(6)]
        for policy in "easy", "cons", "slurm", "value":
            decisions = {}
            for profiles in "learned", "oracle":
                for truth in 1, 3:
                    self.shared(profiles, "--policy", policy, truth=pairs(truth), jobs=jobs)
                    decisions[profiles, truth] = [(row["starting_time"], row["hosts"])
                                                  for row in self.rows("out.csv")]
            self.assertEqual(decisions["learned", 1], decisions["learned", 3])
            self.assertNotEqual(decisions["oracle", 1], decisions["oracle", 3])
