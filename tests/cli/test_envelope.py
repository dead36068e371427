"""The formula for two machines of one price, against simulations of them."""
import json
import sys

import support

EXAMPLE = support.ROOT / "examples/coscheduling"


class Envelope(support.TestCase):
    def run_example(self, inputs, *options):
        return self.outcome([sys.executable, EXAMPLE / "envelope.py",
                             self.write("inputs.json", inputs), *options],
                            env={"BATCHLAB": str(support.BATCHLAB)})

    def figures(self, lent, gpu, cpu):
        """The formula's, that for whole nodes, and those simulated under three models."""
        keys = ("nodes", "cores", "price")
        done = self.run_example({"lent": lent, "gpu": dict(zip(keys, gpu)),
                                 "cpu": dict(zip(keys, cpu))}, "--hours", "12")
        self.assertEqual(done.status, 0, done.stderr)
        return [float(line.split("|")[2]) for line in done.stdout.splitlines()[-5:]]

    def test_lent_cores_replace_cpu_nodes(self):
        """12 x 48 cores are 9 CPU nodes, so 27 of the budget of 36 does the same work."""
        self.assertEqual(self.figures(0.75, (12, 64, 2), (12, 64, 1))[:3], [1.333] * 3)

    def test_interference_takes_from_the_gain(self):
        *ideal, unprotected, isolated = self.figures(64 / 72, (3, 72, 2), (6, 64, 1))
        self.assertEqual(ideal, [1.333] * 3)
        self.assertLess(max(unprotected, isolated), 1.333)

    def test_interference_is_no_gain_where_the_nodes_differ_in_size(self):
        """Jobs of 16 cores would fit both, and slow each other on the separate machine."""
        *ideal, unprotected, isolated = self.figures(0.75, (12, 64, 2), (6, 128, 2))
        self.assertEqual(ideal[:2], [1.333] * 2)
        self.assertLess(max(unprotected, isolated), ideal[2])
        self.assertAlmostEqual(ideal[2], 1.333)

    def test_cores_that_no_cpu_job_needs_are_worth_nothing(self):
        """Both CPU nodes go, and buy a third more GPU nodes."""
        self.assertEqual(self.figures(0.5, (3, 64, 2), (2, 32, 1))[:3], [1.333] * 3)

    def test_lending_nothing_gains_nothing(self):
        self.assertEqual(self.figures(0, (3, 64, 2), (2, 32, 1)), [1] * 5)

    def test_a_mistake_is_named(self):
        inputs = json.loads((EXAMPLE / "envelope.json").read_text())
        for wrong, saying in ({**inputs, "lent": 75}, "such as 0.75"), ({"lent": 0.5}, "'gpu'"):
            done = self.run_example(wrong)
            self.assertEqual(done.status, 1)
            self.assertRegex(done.stderr, f"inputs.json: .*{saying}")

    def test_the_machines_of_the_study_cost_the_same(self):
        prices = {sum(group["count"] * group["price"]
                      for group in json.loads((EXAMPLE / name).read_text())["nodes"])
                  for name in ("separate.json", "coscheduled.json")}
        self.assertEqual(len(prices), 1)
