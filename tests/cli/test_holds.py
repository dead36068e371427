"""--hold and --usable as their users meet them."""
from collections import Counter

from support import ROOT, TestCase

# Two users take turns, with jobs of one to four cores in two queues.
JOBS = [(10 * i, 1, 1 + i % 4, 1, 1 + i % 2, 1 + i % 3 // 2, 5) for i in range(600)]


class Holds(TestCase):
    def waits(self, *options: object) -> list[float]:
        """By job, on a machine so large that they are the holds."""
        self.batchlab("run", "log.swf", "--check", "--jobs-out", "out.csv", *options)
        return [float(row["waiting_time"]) for row in self.rows("out.csv")]

    def setUp(self) -> None:
        super().setUp()
        self.swf(JOBS, procs=4000)

    def test_a_job_gets_the_longest_of_the_rules_that_cover_it(self) -> None:
        rules = ["for=5", "for=7,user=2", "for=9,queue=2", "for=11,min-cores=2,max-cores=3,user=1",
                 "for=13,from=100s,until=200s"]
        expected = [max(5, 7 * (user == 2), 9 * (queue == 2), 11 * (cores == 3),
                        13 * (100 <= submit < 200))
                    for submit, _, cores, _, user, queue, _ in JOBS]
        options = [f"--hold={rule}" for rule in rules]
        self.assertEqual(self.waits(*options), expected)
        self.assertEqual(self.waits(*options, "--arrival-scale", 3), expected)
        self.assertEqual(self.waits(*options, "--policy", "recorded"), [5] * len(JOBS))

    def test_draws_depend_on_the_seed_and_the_rule_alone(self) -> None:
        rule = "--hold=for=1m/1h,share=0.5,user=1"
        alone = self.waits(rule)[::2]
        counts = Counter(alone)
        for length, expected in (0, 150), (60, 75), (3600, 75):
            self.assertAlmostEqual(counts[length], expected, delta=25)
        self.assertEqual(self.waits("--hold=for=1d,share=0.5,user=2", rule, "--procs", 999,
                                    "--policy", "cons")[::2], alone)
        self.assertEqual(self.waits(rule, "--from", "1000s")[::2], alone[50:])
        self.assertNotEqual(self.waits(rule, "--seed", 2)[::2], alone)

    def test_a_rule_that_covers_no_job_gets_a_note(self) -> None:
        notes = " ".join(self.json("run", "log.swf", "--hold=for=1,queue=zz",
                                   "--hold=for=1,min-cores=5")["notes"])
        self.assertIn("the log has no queue 'zz'", notes)
        self.assertIn("min-cores=5 changes nothing", notes)

    def test_bad_rules(self) -> None:
        for rule, saying in [("share=1", "say how long"), ("for=1m/", "for"), ("for=none", "for"),
                             ("for=1,share=2", "share"), ("for=1,qeue=a", "queue"),
                             ("for=1,min-cores=3,max-cores=2", "min-cores"),
                             ("for=1,from=2d,until=1d", "before until")]:
            with self.subTest(rule):
                self.fails("run", "log.swf", "--hold", rule, saying=saying, status=2)

    def test_many_rules_are_only_counted_in_the_heading(self) -> None:
        done = self.batchlab("run", "log.swf", *(f"--hold=for={n}" for n in range(7)))
        self.assertIn("With 7 hold rules;", done.stdout)

    def test_a_warm_start_serves_what_is_left_of_a_hold(self) -> None:
        self.swf([(0, 500, 1, 500, 1, 1, 0), (0, 1, 1, 1, 1, 1, 900), (100, 1, 1, 1, 1, 1, 0)])
        self.waits("--from", "100s", "--warm-start", "--hold", "for=150s")
        starts = [float(row["starting_time"]) for row in self.rows("out.csv")]
        self.assertEqual(starts, [100, 150, 250])


class Causes(TestCase):
    """Job 2 is held until 40 s, and then needs the cores that job 1 has until 100 s."""

    OPTIONS = "log.swf", "--hold", "for=40s,user=2", "--usable", 0.8, "--check"

    def setUp(self) -> None:
        super().setUp()
        self.swf([(0, 100, 8, 100, 1), (0, 10, 8, 10, 2)])

    def test_explain_tells_them_apart(self) -> None:
        for policy in "easy", "cons", "slurm:lag=0":
            result = self.json("explain", *self.OPTIONS, "--job", 2, "--policy", policy)
            self.assertEqual([(row["cause"], row["duration"]) for row in result["stretches"]],
                             [("hold", 40), ("cores", 60), ("unusable", 25)])
            self.assertEqual(result["stretches"][0]["limit"], "for=40s,user=2")

    def test_a_plug_in_needs_to_know_of_neither(self) -> None:
        self.compile(ROOT / "examples/plugin/easy.c", "-shared", "-fPIC", "-o", "easy.so")
        runs = self.json("compare", "--generator", "lublin:jobs=300", "--load", 0.8, "--check",
                         "--hold", "for=1m/1h,share=0.5", "--usable", 0.8,
                         "--policy", "easy", "--policy", "plugin:path=easy.so")["runs"]
        self.assertEqual(runs[0]["wait"], runs[1]["wait"])

    def test_the_parts_of_waiting_add_up(self) -> None:
        parts = self.json("run", *self.OPTIONS)["runs"][0]["held_up_by"]
        self.assertEqual((parts["hold"], parts["cores"]), (40 / 125, 85 / 125))

    def test_a_job_can_be_cancelled_during_its_hold(self) -> None:
        self.write("jobs.csv", "job_id,submit,runtime,cores,cancel\n1,0,10,1,30\n")
        result = self.json("explain", "jobs.csv", "--procs", 1, "--hold", "for=1m", "--job", 1,
                           "--policy", "cons", "--check")
        self.assertEqual(result["job"]["cancelled_after"], 30)
        self.assertEqual([row["cause"] for row in result["stretches"]], ["hold"])

    def test_an_overload_is_judged_against_what_is_usable(self) -> None:
        self.swf([(100 * i, 90, 8) for i in range(50)])
        self.assertEqual(self.json("run", "log.swf")["experiment"]["overloads"], [])
        result = self.json("run", "log.swf", "--usable", 0.8)
        self.assertIn("1.15 times the usable capacity", " ".join(result["notes"]))
        self.assertAlmostEqual(result["experiment"]["offered_load"], 0.918, places=3)
