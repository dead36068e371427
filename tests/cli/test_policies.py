"""The scored and value-driven policies."""
from support import SANITIZED, TestCase

BLUE = "swf/SDSC-BLUE-2000-4.2-cln.swf.gz"


class Policies(TestCase):
    def order_of_starts(self, log, policy, *options):
        self.batchlab("run", log, "--policy", policy, "--check", "--jobs-out", "out.csv", *options)
        rows = sorted(self.rows("out.csv"), key=lambda row: float(row["starting_time"]))
        return "".join(row["job_id"] for row in rows)

    def test_each_score_orders_the_queue_as_published(self):
        # No two of the jobs fit together, and all wait until 1000.
        log = self.swf([(0, 1000, 8), (1, 900, 5), (500, 50, 8), (990, 60, 6)])
        for policy, order in [("saf", "1432"), ("wfp3", "1324"), ("unicef", "1324"),
                              ("f1", "1234"), ("score:formula=request", "1243"),
                              ("score:formula=max(size,7)-request/1000", "1342"),
                              ("saf:max-wait=900s", "1234"), ("saf:max-wait=1400s", "1432"),
                              ("lifo", "1432"), ("lifo:max-wait=900s", "1234")]:
            with self.subTest(policy):
                self.assertEqual(self.order_of_starts(log, policy), order)

    def test_queue_priorities_order_the_queue(self):
        log = self.write("log.csv", "job_id,submit,runtime,cores,queue\n"
                                    "1,0,100,8,a\n2,1,100,8,a\n3,2,100,8,b\n4,3,100,8,c\n")
        options = ["--procs", 8, "--queue-priorities"]
        self.assertEqual(self.order_of_starts(log, "prio", *options, "c=2,a=-1"), "1432")
        self.fails("run", log, *options, "c=9999999999", saying="too large")

    def test_formulas_can_restate_the_built_in_policies(self):
        for formula, policy in [("wait", "easy"), ("priority", "prio"),
                                ("value/(size*planned)", "firstprice"),
                                ("value/(size*planned)", "firstreward:alpha=1,discount=0")]:
            ours, theirs = self.json("compare", "--first", 4000, "--policy", policy,
                                     "--policy", f"score:formula={formula}")["runs"]
            self.assertEqual(ours["wait"], theirs["wait"], policy)

    def test_a_bad_formula_gives_its_position(self):
        for formula, saying in [("wait/reqest", ["position 6", "did you mean 'request'"]),
                                ("wait**2", "position 6"), ("size=7", ["position 5", "=="]),
                                ("(wait", "parenthesis"), ("wait+" * 500 + "1", "too long")]:
            self.fails("run", "--policy", f"score:formula={formula}", status=2, saying=saying)
        self.fails("run", "--policy", "score:formula=0/wait", saying="no value for wait=0")

    def test_max_wait_ends_starvation(self):
        # The wide job loses its value at once, while narrow ones keep the machine half busy.
        stream = [(100 * i, 150, 4, 150, 1, 1, 1000) for i in range(200)]
        log = self.swf(sorted(stream + [(10, 100, 8, 100, 2, 1, 0)]))
        for policy in ("ga", "value"):
            free, bound = self.json("compare", log, "--policy", policy,
                                    "--policy", f"{policy}:max-wait=1000s")["runs"]
            self.assertGreater(free["wait"]["max"], 10000)
            self.assertLess(bound["wait"]["max"], 1300)

    def test_value_beats_ga_on_the_real_log(self):
        log = self.data(BLUE)
        first = 5000 if SANITIZED else 60000
        ga, value = self.json("compare", log, "--first", first, "--policy", "ga",
                              "--policy", "value")["runs"]
        self.assertGreater(value["utility"]["share"], ga["utility"]["share"])
