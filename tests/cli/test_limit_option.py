"""--limit: what may run at once, under any policy."""
import collections
import random

from support import TestCase
from tour import POLICIES

HEADER = "job_id,submit,runtime,cores,memory,gpus,user,account,queue\n"
JOBS = HEADER + """\
a,0,100,2,10G,1,ann,bio,long
b,1,100,2,10G,1,ann,bio,long
c,2,100,2,10G,0,bob,bio,long
d,3,100,2,1G,0,ann,art,short
"""


def flags(*rules):
    return [word for rule in rules for word in ("--limit", rule)]


class LimitOption(TestCase):
    def setUp(self):
        super().setUp()
        self.write("jobs.csv", JOBS)
        self.run_jobs = ["run", "jobs.csv", "--procs", 64]

    def starts(self, *arguments):
        self.batchlab(*self.run_jobs, "--check", "--jobs-out", "out.csv", *arguments)
        return [float(row["starting_time"]) if row["final_state"] != "REJECTED" else None
                for row in self.rows("out.csv")]

    def notes(self, *arguments):
        return " ".join(self.json(*arguments)["notes"])

    def test_each_scope_and_resource(self):
        for rules, expected in [
                (["per=user,jobs=1"], [0, 100, 2, 200]),
                (["per=user,jobs=1,queue=long"], [0, 100, 2, 3]),
                (["per=account,cores=4"], [0, 1, 100, 3]),
                (["per=queue,jobs=1"], [0, 100, 200, 3]),
                (["per=user,memory=12G"], [0, 100, 2, 3]),
                (["Per=Account, GPUs=1"], [0, 100, 2, 3]),
                (["per=user,jobs=9,jobs=2"], [0, 1, 2, 100]),
                (["per=user,jobs=2", "per=account,jobs=1"], [0, 100, 200, 3]),
                (["user=ann,jobs=2"], [0, 1, 2, 100]),
                (["per=account,user=ann,jobs=1"], [0, 100, 2, 3]),
                (["per=user,jobs=1,from=1s"], [0, 1, 2, 101]),
                (["per=user,jobs=1,until=3s"], [0, 100, 2, 3]),
                (["per=user,cores=1,alone=yes"], [0, 100, 2, 200]),
                (["per=account,cores=5.5%"], [0, 1, 100, 3]),
                (["per=account,cores=5.4%"], [0, 100, 200, 3])]:
            with self.subTest(rules):
                self.assertEqual(self.starts(*flags(*rules)), expected)

    def test_only_a_rule_for_the_same_user_and_dates_replaces_another(self):
        for later, expected in [("user=ann,until=24h", [0, 1, 2, 3]),
                                ("user=ann,until=2d", [0, 100, 2, 200]),
                                ("user=bob,until=1d", [0, 100, 2, 200]),
                                ("per=user,until=1d", [0, 100, 2, 200])]:
            with self.subTest(later):
                self.assertEqual(self.starts(*flags("user=ann,until=1d,jobs=1", later + ",jobs=9")),
                                 expected)

    def test_a_job_keeps_its_dated_rule_when_arrivals_move(self):
        rule = flags("per=user,jobs=1,until=3s")
        self.assertEqual(self.starts(*rule, "--arrival-scale", 10), [0, 100, 20, 30])
        self.assertEqual(self.starts(*rule, "--from", "1s"), [1, 2, 3])
        self.write("jobs.csv", "job_id,submit,runtime,cores\n" + "".join(
            f"{hour},2025-03-01T{hour}:00,1d,1\n" for hour in (10, 11, 12)))
        first, second, third = self.starts(*flags("per=user,jobs=1,from=2025-03-01T11:00"),
                                           "--timezone", "Asia/Tokyo")
        self.assertEqual([second - first, third - second], [3600, 86400])

    def test_a_percentage_follows_the_machine(self):
        self.run_jobs[-1] = 32
        self.assertEqual(self.starts(*flags("per=account,cores=6.25%")), [0, 100, 200, 3])
        self.fails(*self.run_jobs, *flags("per=user,gpus=50%"), saying="describes no GPUs")

    def test_explain_names_the_whole_rule(self):
        rule = "per=user,cores=2%,user=ann,from=0s,until=1d,alone=yes"
        told = self.batchlab("explain", *self.run_jobs[1:], *flags(rule), "--job", "b")
        self.assertIn(rule, told.stdout)

    def test_a_held_job_blocks_nobody_even_without_backfilling(self):
        self.assertEqual(self.starts("--policy", "fcfs", *flags("per=user,jobs=1")),
                         [0, 100, 2, 200])

    def test_no_policy_exceeds_a_limit(self):
        draw = random.Random(5)
        self.write("jobs.csv", HEADER + "".join(
            f"j{n},{20 * n},{draw.randint(1, 900)},{draw.randint(1, 12)},0,0,"
            f"u{draw.randrange(4)},a{draw.randrange(2)},q\n" for n in range(80)))
        policies = [word for policy in POLICIES for word in ("--policy", policy)]
        self.batchlab("run", "jobs.csv", "--procs", 48, *policies, "--check", "--jobs-out",
                      "out.csv", *flags("per=user,jobs=2", "per=account,cores=20"))
        changes = collections.defaultdict(list)
        for row in self.rows("out.csv"):
            self.assertEqual(row["final_state"], "COMPLETED_SUCCESSFULLY")
            cores = int(row["requested_number_of_resources"])
            for scope, amount in ("user", 1), ("account", cores):
                changes[row["policy"], scope, row[scope]] += [
                    (float(row["starting_time"]), amount), (float(row["finish_time"]), -amount)]
        peaks = collections.defaultdict(int)
        for (policy, scope, _), steps in changes.items():
            held = 0
            for _, amount in sorted(steps):
                held += amount
                peaks[policy, scope] = max(peaks[policy, scope], held)
        for policy in POLICIES:
            self.assertEqual(peaks[policy, "user"], 2, policy)
            self.assertLessEqual(peaks[policy, "account"], 20, policy)

    def test_a_job_over_a_limit_by_itself_is_rejected_and_mentioned(self):
        self.assertEqual(self.starts(*flags("per=user,gpus=0")), [None, None, 2, 3])
        self.assertIn("Rejected 2 jobs for needing more than a --limit allows; the first is job a",
                      self.notes(*self.run_jobs, *flags("per=user,gpus=0")))

    def test_a_limit_that_would_surprise_gets_a_note(self):
        self.write("plain.csv", "job_id,submit,runtime,cores\na,0,10,1\nb,0,10,1\n")
        for log, rule, note in [
                ("jobs.csv", "per=user,jobs=1,queue=lnog", "no queue 'lnog'; did you mean 'long'?"),
                ("jobs.csv", "user=anne,jobs=1", "no user 'anne'; did you mean 'ann'?"),
                ("jobs.csv", "per=user,jobs=1,from=1d", "no job that it covers is replayed"),
                ("jobs.csv", "per=array,jobs=1", "no job is a task of an array"),
                ("jobs.csv", "per=user,gpus=1,queue=short", "no job that it covers asks for gpus"),
                ("plain.csv", "per=user,jobs=1", "2 jobs with no user as those of a single user"),
                ("plain.csv", "per=account,jobs=1", "2 jobs with no account")]:
            with self.subTest(rule):
                self.assertIn(note, self.notes("run", log, "--procs", 64, "--limit", rule))
        self.assertNotIn("--limit", self.notes(*self.run_jobs, *flags("per=user,jobs=1,gpus=1")))

    def test_bad_rules_say_what_to_write(self):
        for rule, saying in [("jobs=8", "add per=user"),
                             ("per=user", "add a cap such as jobs=8"),
                             ("per=usr,jobs=1", "did you mean 'user'?"),
                             ("per=user,core=1", "did you mean 'cores'?"),
                             ("per=user,licences.matlab=1", "did you mean 'licenses'?"),
                             ("per=user,licenses=1", "as in licenses.NAME=2"),
                             ("per=user,gpus.a100=1", "write gpus=N"),
                             ("per=user,jobs=-1", "jobs: -1 is negative"),
                             ("per=user,jobs=many", "jobs: 'many'"),
                             ("per=user,memory=lots", "memory: 'lots'"),
                             ("per=user,jobs=1,queue=", "queue: the value is empty"),
                             ("per=user,jobs=1,user=", "user: the value is empty"),
                             ("per=user,jobs=1,from=soon", "from: 'soon'"),
                             ("per=user,jobs=1,from=2d,until=1d", "from must come before until"),
                             ("per=user,jobs=1,alone=maybe", "alone: "),
                             ("per=user,jobs=5%", "only a resource can be a percentage"),
                             ("per=user,cores=101%", "at most 100%"),
                             ("per=user,jobs", "not of the form key=value")]:
            with self.subTest(rule):
                self.fails(*self.run_jobs, "--limit", rule, status=2, saying=["--limit: ", saying])
        self.fails(*self.run_jobs, *flags("per=user,licenses.matlab=1"),
                   saying="the machine has no licences")

    def test_scenario_files_and_results_carry_limits(self):
        rules = ["per=user,jobs=1", "per=queue,cores=2"]
        self.write("s.json", {"log": "jobs.csv", "procs": 64, "limit": rules})
        result = self.json("run", "--scenario", "s.json")
        self.assertEqual(result, self.json(*self.run_jobs, *flags(*rules)))
        self.assertEqual(result["scenario"]["limit"], rules)
        self.assertEqual(self.json("run", "--scenario", self.write("r.json", result)), result)

    def test_a_study_varies_whole_limits_or_one_cap(self):
        def waits(scenario, vary):
            self.write("study.json", {"scenario": {"log": "jobs.csv", "procs": 64, **scenario},
                                      "vary": vary})
            self.batchlab("sweep", "study.json", "--out", "out")
            return [float(row["wait.max"]) for row in self.rows("out/runs.csv")]

        self.assertEqual(waits({}, {"limit": [None, "per=user,jobs=1",
                                              ["per=user,jobs=2", "per=queue,jobs=9"]]}),
                         [0, 197, 97])
        self.assertEqual(waits({"limit": ["per=queue,jobs=9", "per=user,jobs=5"]},
                               {"limit.jobs": [1, 2, 3]}), [197, 97, 0])
