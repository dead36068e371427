"""What a study says of its choices, where the truth is known."""
import html
import re

import support

# One processor, and jobs whose limits are their run times: a plain single-server queue.
QUEUE = "poisson:jobs=400,procs=1,load=0.8"


class Contests(support.TestCase):
    def sweep(self, vary, scenario=None, replications=8, **keys):
        self.write("study.json", {"scenario": {"generator": QUEUE, **(scenario or {})},
                                  "vary": vary, "replications": replications, **keys})
        self.result = self.json("sweep", "study.json", "--out", "out")
        self.page = (self.folder / "out/report.html").read_text()
        opening = self.page[self.page.index('<p class="answer">'):self.page.index("<table")]
        self.said = " ".join(html.unescape(re.sub("<[^>]*>", " ", opening)).split())
        return [contest["verdict"] for contest in self.result["contests"]]

    def test_a_true_winner_is_named_under_each_condition_with_its_price(self):
        """Two servers must beat one, and a second does nothing for jobs that never meet."""
        self.write("m.json", {"nodes": [{"name": "n", "count": 1, "cores": 1, "price": 7000}]})
        verdicts = self.sweep(
            {"arrival-scale": [0.2, 1000], "machine-set.nodes.n.count": [1, 2]},
            {"machine": "m.json", "first": 12}, minimize="wait.mean",
            baseline={"machine-set.nodes.n.count": 1},
            labels={"arrival-scale": {"levels": ["a rush", "a trickle"]}})
        self.assertEqual(verdicts, ["winner", "same"])
        self.assertTrue(
            self.said.startswith("“2 n nodes” wins with a rush. With a trickle, it is "
                                 "a tie. With a rush: “2 n nodes” wins."), self.said)
        for words in "beyond noise", "the baseline, “1 n node”", "for a price of 7,000":
            self.assertIn(words, self.said)
        terminal = " ".join(self.batchlab("sweep", "study.json", "--out", "out").stdout.split())
        for finding in re.findall("<li>(With .*?)</li>", self.page.split('"findings"')[1])[:2]:
            self.assertIn(html.unescape(finding), terminal)

    def test_a_true_tie_is_called_a_tie_about_as_often_as_its_intervals_promise(self):
        """On one server, newest-first and oldest-first have the same expected wait."""
        verdicts = self.sweep({"seed": list(range(100, 4100, 100)), "policy": ["fcfs", "lifo"]},
                              {"generator": "poisson:jobs=60,procs=1,load=0.7"}, replications=6,
                              minimize="wait.mean")
        self.assertEqual(len(verdicts), 40)
        self.assertGreaterEqual(verdicts.count("tie"), 35)
        self.assertIn("it is a tie between", self.said)
        self.assertIn("a winner by luck. Only the first 12 of 40", self.said)

    def test_a_winner_must_beat_every_choice_and_not_only_the_baseline(self):
        vary = {"machine": [{"name": "one"}, {"name": "two", "procs": 2},
                            {"name": "two again", "procs": 2, "policy": "lifo"}]}
        self.assertEqual(self.sweep(vary, minimize="wait.mean", baseline={"machine": "one"}),
                         ["tie"])
        self.assertTrue(self.said.startswith("No one choice wins: 2 of the 3 tie for best."))
        self.assertEqual([row.get("is_tied") for row in self.result["contests"][0]["ranking"]],
                         [None, True, False])

    def test_one_replication_names_no_winner(self):
        self.assertEqual(self.sweep({"procs": [1, 2]}, replications=1), ["unreplicated"])
        self.assertNotIn(" wins", self.said)

    def test_turning_jobs_away_wins_nothing(self):
        vary = {"rule": [{"name": "open"}, {"name": "narrow", "limit": "per=user,cores=2"}]}
        self.assertEqual(self.sweep(vary, {"generator": "lublin:jobs=300"},
                                    minimize="usage.cpu_hours"), ["incomparable"])
        self.assertIn("no fair win", self.said)

    def time_limits(self, over_limit, **keys):
        self.write("m.json", {"nodes": [{"name": "n", "count": 1, "cores": 1}],
                              "queues": [{"name": "q", "default": True}]})
        short = {"name": "short", "machine-set": "queues.q.max_walltime=10m"}
        return self.sweep({"rule": [{"name": "open"}, short]},
                          {"machine": "m.json", "over-limit": over_limit}, **keys)

    def test_cutting_jobs_short_wins_nothing(self):
        self.assertEqual(self.time_limits("clamp", minimize="wait.mean"), ["incomparable"])
        self.assertIn("more jobs killed than another choice", self.said)

    def test_waits_that_are_short_for_want_of_jobs_are_not_held_up_as_a_merit(self):
        self.time_limits("reject")
        self.assertEqual(self.result["contests"][0]["by_mean_wait"]["has_more"], "rejected")
        self.assertNotIn("mean wait", self.said)
        self.time_limits("reject", minimize="wait.mean", baseline={"rule": "open"})
        self.assertRegex(self.said, "“short” lowers it by [^;]*, but has more jobs rejected")

    def test_the_page_says_that_runs_are_missing(self):
        self.write("study.json", {"scenario": {"generator": QUEUE}, "vary": {"procs": [1, 2]},
                                  "replications": 4})
        self.batchlab("sweep", "study.json", "--out", "out")
        next((self.folder / "out/runs").glob("*.json")).unlink()
        self.batchlab("sweep", "study.json", "--out", "out", "--merge", status=1)
        self.assertIn("<strong>Missing runs.</strong> 1 of the 8 runs",
                      (self.folder / "out/report.html").read_text())

    def test_the_headline_owns_to_what_it_could_not_compare(self):
        self.sweep({"prices": [{"name": "none"}, {"name": "some", "electricity-price": 0.1}],
                    "policy": ["fcfs", "easy"]}, {"machine": "mixed"}, replications=2,
                   minimize="energy.cost")
        self.assertEqual(len(self.result["contests"]), 1)
        self.assertIn("That leaves out 2 scenarios that could not be compared.", self.said)

    def test_a_choice_of_many_axes_is_named_by_what_it_changes(self):
        vary = {"procs": [1, 2], "policy": ["fcfs", "easy"], "overrun": ["kill", "allow"]}
        self.sweep(vary, replications=3, baseline={axis: vary[axis][0] for axis in vary})
        self.assertIn("tie between “2 processors”, “2 processors, overrun allow”", self.said)
        self.assertIn("the baseline, “1 processor, fcfs, overrun kill”", self.said)

    def test_overloads_are_counted_over_every_replication(self):
        self.sweep({"generator.load": [0.1, 3], "policy": ["fcfs", "lifo"]}, replications=3)
        caveat, = self.result["caveats"]
        self.assertRegex(caveat["text"], "^In 6 of the 12 replays .such as with “offered load 3, ")

    def test_a_circumstance_is_not_passed_off_as_a_choice(self):
        self.sweep({"load": [0.3, 0.9]})
        self.assertIn("nothing that a site can choose", self.said)
        self.sweep({"load": [0.3, 0.9]}, choices=["load"])
        self.assertNotIn("nothing that a site can choose", self.said)

    def test_the_first_chart_is_of_what_decides(self):
        for keys, title in ({}, "Utility"), ({"minimize": "turnaround.mean"}, "Mean turnaround"):
            self.sweep({"procs": [1, 2]}, replications=2, **keys)
            self.assertEqual(re.findall(r">([\w ]+) against processors", self.page)[0], title)

    def test_a_lead_beyond_noise_never_reads_as_none(self):
        rows = [(0, 600, 1), (1, 600, 1), *((9000 * n, 600, 1) for n in range(1, 3000))]
        self.write("study.json", {"scenario": {"log": self.swf(rows, procs=1).name},
                                  "vary": {"procs": [1, 2]}, "replications": 8})
        said = " ".join(self.batchlab("sweep", "study.json", "--out", "out").stdout.split())
        self.assertRegex(said, r"by 0\.0+[1-9] ± 0\.0+[1-9] points, which is beyond noise")

    def test_what_a_site_cannot_choose_is_a_condition_unless_the_study_says_otherwise(self):
        vary = {"load": [0.5, 0.9], "procs": [1, 2], "policy": ["fcfs", "lifo"]}
        for keys, choices in (({}, ["procs", "policy"]),
                              ({"baseline": {"load": 0.5, "procs": 1}}, ["procs"]),
                              ({"choices": ["load"]}, ["load"])):
            self.sweep(vary, replications=2, **keys)
            self.assertEqual(self.result["study"]["choices"], choices)
            self.assertEqual(len(self.result["contests"]), 8 // 2 ** len(choices))

    def test_axes_are_put_in_words_and_keep_their_labels(self):
        self.sweep({"resample.scale": [1, 1.6], "arrival-scale": [0.8]},
                   {"generator": "mixed:jobs=1200,load=0.01", "machine": "mixed",
                    "resample": "users:class=gpu"}, replications=2)
        cell = self.result["cells"][1]
        self.assertEqual(list(cell["captions"].values()),
                         ["60% more GPU jobs", "arrivals 25% faster"])
        self.assertEqual(list(cell["labels"].values()), ["1.6", "0.8"])
        self.assertNotIn("resample.scale", self.page.split("<h2>Scenario")[0])

    def test_no_interval_is_impossible(self):
        self.sweep({"generator.load": [0.05, 0.3, 0.9]}, {"generator": "poisson:jobs=30,procs=1"},
                   replications=2)
        self.assertLess(min(float(row["ci_low"] or 0) for row in self.rows("out/summary.csv")), 0)
        terminal = self.batchlab("sweep", "study.json", "--out", "out", "--figures", "f").stdout
        for text in terminal, self.page:
            ends = re.findall(r"\((-?[\d.]+)[^()]{0,9} to ([\d.]+)(%?)", text)
            self.assertEqual(min(float(low) for low, _, _ in ends), 0)
            self.assertEqual(max(float(high) for _, high, percent in ends if percent), 100)
        self.assertEqual(min(float(row["low"]) for row in self.rows("f/wait.mean.csv")), 0)

    def test_bad_keys_are_refused(self):
        for keys, saying in (({"minimize": "wait.meen"}, "wait.mean"),
                             ({"minimize": "wait.mean", "maximize": "makespan"}, "not both"),
                             ({"choices": ["porcs"]}, "procs"), ({"choices": "procs"}, "a list"),
                             ({"labels": {"procs": ["a", "b"]}}, '"levels"'),
                             ({"labels": {"procs": {"levels": ["a"]}}}, "2 texts"),
                             ({"labels": {"procs": {"levels": ["a", "a"]}}}, "given twice")):
            self.write("study.json", {"vary": {"procs": [1, 2]}, **keys})
            self.fails("sweep", "study.json", "--out", "out", saying=saying)
