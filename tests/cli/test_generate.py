"""The built-in workload."""
from support import TestCase


class BuiltIn(TestCase):
    def test_it_ranks_the_policies_as_the_real_log_does(self):
        runs = self.json("compare", "--check")["runs"]
        ranked = sorted(runs, key=lambda run: run["utility"]["share"])
        self.assertEqual([run["policy"] for run in ranked], ["cons", "easy", "prio", "ga"])
