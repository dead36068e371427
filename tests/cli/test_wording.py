"""What pages say: the answer, its caveats, the glossary, and all that the terminal shows."""
import html
import re
from typing import Any

from support import ROOT, TestCase

DATA = ROOT / "examples/data"
SITE = [DATA / "sacct.txt", "--machine", DATA / "slurm.conf"]
HOUR = 3600
# What a page has in another form: its glossary, and a chart of utilisation.
ONLY_ON_A_TERMINAL = re.compile("|".join([
    r"Utility is the share.*?fare\salike\.", r"Throughput is that.*?neighbour\.",
    r"Ratios are the.*?moving\smean\.", r"Figures are means.*?by\sreplication\.",
    r'"If put back".*?now\.', r"Utilisation, in steps.*?\n\n", r" \(pt: .*?\)"]), re.S)
RAW_KEY = re.compile(r"\b(wait|utility|utilization|resample|cost|machine-set|nodes)\.[a-z]")


def words(markup: str) -> str:
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", re.sub("</?code>", "", markup))).split())


class Page:
    def __init__(self, source: str) -> None:
        body = source[source.index("<main>"):source.index("<h2>Scenario")]
        self.source = re.sub(r'<svg class="chart key".*?</svg>', "", body)
        self.text = words(re.sub("<svg.*?</svg>", "", body, flags=re.S))
        self.opening = body[:re.search('<table|<dl|<figure|<h2', body).start()]  # type: ignore
        self.answer = words(re.findall('"answer">(.*?)</p>', self.opening)[0])
        self.caveats = {words(subject): words(text) for subject, text in
                        re.findall(r"<strong>(.*?)\.</strong>(.*?)</li>", self.opening)}
        self.glossary = {words(term): words(meaning) for term, meaning in re.findall(
            "<dt>(.*?)</dt><dd>(.*?)</dd>", body[body.index('id="glossary"'):])}
        self.columns = {words(title) for title in re.findall("<th><button>(.*?)<", body)}


class Wording(TestCase):
    terminal = ""

    def page(self, *arguments: Any) -> Page:
        self.terminal = self.batchlab(*arguments, "--report", "r.html").stdout
        return Page((self.folder / "r.html").read_text("utf-8"))

    def study(self, **study: Any) -> list[str]:
        self.write("study.json", study)
        return ["sweep", "study.json", "--out", "out"]

    def rush(self, waits: int = -1) -> str:
        """Sixty jobs for one processor, which arrive twice as fast as it can run them."""
        return self.swf([(300 * n, 600, 1, 600, n % 3, 1, waits) for n in range(60)], procs=1).name


class EveryKindOfPage(Wording):
    def check(self, *arguments: Any, policies: tuple[str, ...] = ()) -> Page:
        page = self.page(*arguments)
        self.assertRegex(page.answer, r"\w.*\.$")
        self.assertIsNone(RAW_KEY.search(page.text))
        self.assertNotIn("`", page.text)
        self.assertEqual((page.columns | set(policies)) - set(page.glossary), set())
        self.assertIn("s, m, h, d", page.glossary)
        sentences = re.findall(r"[A-Z][^.]{50,}\.", words(page.opening))
        self.assertEqual([each for each in sentences if page.text.count(each) > 1], [])
        self.assert_has_the_terminal(page)
        return page

    def assert_has_the_terminal(self, page: Page) -> None:
        """Each cell and each line of text, but for columns' titles, which a page spells out."""
        body = ONLY_ON_A_TERMINAL.sub("", self.terminal.split("\n\n", 1)[1])
        for short, long in [(" pt", " points"), (" ~", " within noise"), ("  same", ""), ("`", ""),
                            ("Differences from", "Against")]:
            body = body.replace(short, long)
        lines = body.splitlines()
        self.assertGreater(len(lines), 5)
        for before, line in zip(["", *lines], lines):
            cells = re.split("  +", line.strip().removeprefix("- ").removesuffix(":"))
            has_titles = len(cells) > 2 and (not before or before.endswith(":"))
            for cell in [] if has_titles or cells[0] == "policy" else cells:
                self.assertIn(cell, page.text, line)

    def test_compare_at_a_site(self) -> None:
        page = self.check("compare", *SITE, "--shares", DATA / "sshare.txt", "--outages",
                          DATA / "outages.csv", "--by=account", "--policy=slurm", "--policy=ga",
                          "--policy=slurm:PriorityWeightAge=5,label=New", "--policy=recorded",
                          policies=("slurm", "ga", "New", "recorded"))
        for shown in "draining for outages", "share owed", "write PriorityWeightAge=5":
            self.assertIn(shown, page.text)

    def test_run_with_every_model(self) -> None:
        page = self.check(
            "run", "--generator=mixed:jobs=150", "--machine=mixed", "--interference=contention",
            "--opting=adaptive", "--failures=mtbf=20h", "--checkpoint=every=1h,cost=1m",
            "--electricity-price=0.2", "--carbon=100", "--power-saving=idle=10m", "--feedback",
            "--exaggerate=share=0.3", "--by=queue", policies=("easy",))
        self.assertGreater(len(page.columns), 40)

    def test_replications(self) -> None:
        self.check("compare", "--generator=blue:jobs=150", "--replications=3", "--policy=easy",
                   "--policy=sjbf:label=Short", policies=("easy", "Short"))

    def test_sweep(self) -> None:
        log = self.swf([(n * 9 * HOUR, 8 * HOUR, 1 + n % 8, 9 * HOUR, n % 7) for n in range(150)])
        self.check(*self.study(
            scenario={"log": log.name, "resample": "users"},
            vary={"resample.scale": [1, 1.6], "policy": ["easy", "fcfs"]}, replications=2,
            baseline={"policy": "easy"}), policies=("easy", "fcfs"))

    def test_validate(self) -> None:
        page = self.check("validate", *SITE, policies=("slurm", "recorded"))
        titles = re.findall("<button>(.*?)<", page.source.split("</thead>")[0])
        self.assertEqual(len(titles), len(set(titles)))
        self.assertIn("mean wait", set(page.glossary) - page.columns)  # from the charts alone

    def test_inspect(self) -> None:
        self.assertIn("GPU-hours", self.check("inspect", *SITE, "--by=queue").glossary)

    def test_a_log_without_requests_is_not_said_to_use_them_all(self) -> None:
        rows = "job_id,submit,runtime,cores,limit\n1,0,10,1,\n2,5,10,1,"
        page = self.page("inspect", self.write("none.csv", rows))
        self.assertIn("does not say how much time jobs requested", page.answer)
        self.assertNotIn("mean 100.0%", self.terminal)
        self.assertIn("used 75.0% of the time that it requested, if the 50.0% that requested none",
                      self.page("inspect", self.write("half.csv", rows + "20")).answer)

    def test_capacity(self) -> None:
        page = self.check("capacity", self.rush(), "--target=wait.max<=1h", "--max=3",
                          policies=("easy",))
        self.assertIn("is 2 processors, against 1 now", page.answer)
        self.assertIn("Target: longest wait at most 1h. With 2 processors it is 0s, which leaves "
                      "a margin of 1h. With 1 processor, as now, it is 4h 55m.",
                      words(page.opening))
        self.assertIn("One replay", page.caveats)
        page = self.check("capacity", self.rush(waits=60), "--target=wait.max<=1h", "--max=3")
        self.assertRegex(page.caveats["Far from what happened"], r"likely too large\.$")
        self.assertEqual(page.text.count("works out the site's rules"), 1)

    def test_calibrate(self) -> None:
        page = self.check("calibrate", DATA / "sacct.txt", "--procs=80", "--runs=4")
        self.assertRegex(page.answer, "a replay (is too far|can tell which)")
        self.assertIn("not tested on any time but", page.caveats["One log"])

    def test_tune(self) -> None:
        page = self.check("tune", *SITE, "--vary=policy.bf_interval=30,600", "--minimize=wait.mean",
                          "--vary=policy.PriorityWeightJobSize=0,100000",
                          "--target=cpu:wait.max<9d", policies=("slurm", "bf_interval"))
        self.assertIn("The aim was the lowest mean wait, with longest wait of cpu under 9d.",
                      words(page.opening))
        self.assertIn("One replay", page.caveats)

    def test_the_glossary_is_the_catalogs_and_has_only_what_is_shown(self) -> None:
        page = self.page("run", self.rush(), "--policy=cons")
        catalog = {each["title"]: each for each in self.json("list", "metrics")["metrics"]}
        for title in page.columns:
            self.assertIn(catalog[title]["meaning"], page.glossary[title])
            self.assertIn(f". {(catalog[title]['better'] or 'neither').title()} ",
                          page.glossary[title])
        self.assertIn(page.glossary["cons"].split(". ", 1)[1][:-1], self.batchlab("list").stdout)
        self.assertEqual({"easy", "kW, kWh", "GPU", "held out"} & set(page.glossary), set())


class Caveats(Wording):
    def test_one_replay_names_no_sure_winner(self) -> None:
        page = self.page("compare", "--first=200", "--policy=easy", "--policy=fcfs")
        self.assertRegex(page.answer, "^In this one replay, ")
        self.assertLessEqual({"One replay", "Synthetic jobs", "Synthetic value"}, set(page.caveats))

    def test_replications_of_the_same_jobs_claim_no_more(self) -> None:
        arguments = ("compare", self.rush(), "--policy=fcfs", "--policy=lifo", "--replications=6")
        self.assertRegex(self.page(*arguments).answer, "wins. That holds only for these very jobs")
        self.assertNotIn("very jobs", self.page(*arguments, "--resample=windows").answer)

    def test_fidelity_is_told_when_it_is_good_bad_or_unknown(self) -> None:
        for wait, subject in [(-1, "Not checked against the log"), (60, "Far from what happened"),
                              (8850, "Checked against the log")]:
            page = self.page("run", self.rush(wait))
            self.assertEqual([each for each in page.caveats if re.search("log|happened", each)],
                             [subject])
            self.assertEqual(page.text.count(page.caveats[subject]), 1)
            self.assertNotIn("Synthetic jobs", page.caveats)

    def test_given_curves_are_not_called_synthetic(self) -> None:
        self.write("curves.csv", "job_id,turnaround,value\n1,0,5\n1,9000,0\n")
        page = self.page("run", self.rush(), "--utility=file:path=curves.csv,others=zero")
        self.assertNotIn("Synthetic value", page.caveats)

    def test_grave_notes_come_first_and_lesser_ones_last(self) -> None:
        log = self.swf([(300 * n, 600, 2 if n == 5 else 1) for n in range(60)], procs=2)
        page = self.page("run", log, "--procs=1", "--policy=prio", "--caveat=Mind the gap.")
        self.assertIn("1 of 60", page.caveats["Rejected jobs"])
        self.assertIn("keeps growing", page.caveats["More work than the machine can do"])
        self.assertEqual(page.caveats["From the scenario"], "Mind the gap.")
        for once in "keeps growing", "Mind the gap", "prio keeps arrival order":
            self.assertEqual(page.text.count(once), 1)
        self.assertNotIn("prio keeps arrival order", page.opening)

    def test_a_study_says_once_what_differs_only_in_figures(self) -> None:
        log = self.swf([(200 * n, 600, 1 + n % 4) for n in range(60)], procs=4)
        sweep = self.study(scenario={"log": log.name}, vary={"procs": [2, 3, 8, 64]})
        notes = self.json(*sweep)["notes"]
        for gist in "keeps growing", "Rejected":
            note, = [note for note in notes if gist in note]
            self.assertRegex(note, "^With “2 processors”: .*Likewise.* “3 processors”.$")
        caveats = self.page(*sweep).caveats
        self.assertIn("More work than the machine can do", caveats)
        self.assertIn("up to 30", caveats["Rejected jobs"])


class Fitness(Wording):
    EVIDENCE = "On held-out time, the mean wait is 4% too low."

    def warnings(self, grade: str, *arguments: Any) -> list[str]:
        """Those that come before the answer, both on the page and on standard output."""
        caveat = f"This scenario was calibrated. {grade}. {self.EVIDENCE}"
        page = self.page(*arguments, "--caveat", caveat)
        self.assertEqual(page.text.count(self.EVIDENCE), 1)
        found = re.findall(r"<strong>(.*?)\.<", page.opening.split('class="answer"')[0])
        before = " ".join(self.terminal.split()).split(page.answer)[0]
        self.assertEqual([each for each in found if each not in before], [])
        return found

    def test_a_size_needs_a_model_that_is_fit_for_sizing(self) -> None:
        log = self.rush(waits=8850)
        tune = ["tune", log, "--vary=procs=1,2", "--minimize=wait.mean"]
        for arguments in (["capacity", log, "--target=wait.max<=1h", "--max=3"],
                          [*tune, "--target=wait.max<=1h"]):
            self.assertEqual(self.warnings("Fit only for ranking options", *arguments),
                             ["The model is not fit for sizing"])
            self.assertEqual(self.warnings("Fit for sizing", *arguments), [])
        self.assertEqual(
            self.warnings("Fit only for ranking options", *tune, "--target=wait.max<=1*present"),
            [])

    def test_a_model_that_is_not_fit_cannot_even_rank(self) -> None:
        log = self.rush()
        for arguments in (["tune", log, "--vary=procs=1,2", "--minimize=wait.mean"], ["run", log],
                          ["run", log, "--replications=2"]):
            self.assertEqual(self.warnings("Not fit", *arguments), ["The model is not fit"])
            self.assertEqual(self.warnings("Fit only for ranking options", *arguments), [])

    def test_a_size_from_a_replay_that_is_far_off_is_warned_of_first(self) -> None:
        self.assertEqual(self.warnings("Fit for sizing", "capacity", self.rush(waits=60),
                                       "--target=wait.max<=1h", "--max=3"),
                         ["Far from what happened"])

    def test_a_what_if_points_to_the_check_that_it_lacks(self) -> None:
        page = self.page("run", self.rush(waits=60), "--arrival-scale=2")
        self.assertIn("<code>batchlab validate</code>", page.opening)

    def test_names_are_whole_or_visibly_cut(self) -> None:
        policy = "weighted:queue=0,shared-by=user,fair-share=16,depth=8,size=0,length=0"
        log = self.rush(waits=60)
        fidelity = self.json("run", log, "--policy", policy)["fidelity"]
        self.assertEqual(fidelity["policy"], policy)
        self.assertIn(policy + " is ", fidelity["verdict"])
        page = self.page(*self.study(scenario={"log": log}, vary={
            "x": [{"name": "é" * 200}, {"name": "b", "procs": 2}]}))
        self.assertRegex(page.text, "é{150}…")
        self.assertNotIn("é?", page.text)


class Validation(Wording):
    def verdict(self, groups: list[tuple[str, int, int]]) -> Page:
        """For each (account, pairs, wait): the second job of a pair waits 1h in the replay."""
        rows = ["job_id,submit,runtime,cores,wait,account"]
        for account, pairs, wait in groups:
            for _ in range(pairs):
                n = len(rows)
                rows += [f"{n},{n * 9 * HOUR},{HOUR},1,0,first",
                         f"{n + 1},{n * 9 * HOUR},{HOUR},1,{wait},{account}"]
        return self.page("validate", self.write("jobs.csv", "\n".join(rows)), "--procs=1")

    def test_the_group_with_most_of_the_gap_is_named_though_its_mean_is_close(self) -> None:
        opening = words(self.verdict([("large", 10, HOUR + 61), ("small", 1, HOUR - 390)]).opening)
        self.assertRegex(opening, "'large' account for 61.0% .*'small' account for 39.0%")

    def test_what_the_text_names_is_in_the_chart_however_few_its_jobs(self) -> None:
        page = self.verdict([(f"busy{n}", 2, HOUR) for n in range(13)] + [("rare", 1, 0)])
        self.assertIn("Jobs of the account 'rare' account for 100.0%", words(page.opening))
        chart, = [each for each in re.findall("<figure.*?</figure>", page.source, re.S)
                  if "by account" in each]
        self.assertIn(">rare<", chart)
        self.assertRegex(self.terminal, "(?m)^rare ")

    def test_sizes_are_in_cores(self) -> None:
        log = self.swf([(0, HOUR, 12, HOUR, 1, 1, HOUR), (9 * HOUR, 60, 1, 60, 1, 1, 0)], procs=16)
        self.assertIn("Jobs of 9 to 16 cores account", self.page("validate", log).text)

    def test_errors_that_offset_each_other_are_not_called_close(self) -> None:
        answer = self.verdict([("a", 5, 0), ("b", 5, 2 * HOUR)]).answer
        self.assertRegex(answer, "close only on average.* single job's wait is off by 30m")
        self.assertIn("is close: ", self.verdict([("a", 5, HOUR)]).answer)


class Intervals(Wording):
    def test_a_changed_wait_is_never_below_zero(self) -> None:
        log = self.swf([(0, 2 * HOUR, 1), (1, HOUR, 2), (2, 60, 1, 9 * HOUR),
                        (9 * HOUR, 60, 1, 9 * HOUR)], procs=2)
        text = self.batchlab("explain", log, "--if", "limit=1h").stdout
        self.assertRegex(text, r"  0s to \d")

    def test_a_gain_in_a_percentage_is_in_points_and_stops_at_all(self) -> None:
        log = self.swf([(day * 24 * HOUR + n, 600, 1) for day in range(48)
                        for n in range(31 if day % 16 < 4 else 1)], procs=1)
        arguments = ("tune", log, "--vary=procs=1,40", "--maximize=utility.share")
        tuning = self.json(*arguments)["tuning"]
        present, best = tuning["contenders"][:2]
        self.assertAlmostEqual(present["held_out"] * (1 + best["gain_high"]), 1)
        self.assertRegex(tuning["verdict"], r"which is [\d.]+ points better")
        self.assertIn(f"{100 * (best['held_out'] - present['held_out']):+.1f} points",
                      self.page(*arguments).text)

    def test_percentages_are_never_over_a_hundred_points_apart(self) -> None:
        page = self.page("compare", "--generator=poisson:jobs=8,procs=1,load=1.5", "--policy=fcfs",
                         "--policy=lifo", "--replications=2")
        self.assertRegex(page.text, r"to \+100.0\) points")
        for mean, margin in re.findall(r"([\d.]+) ± ([\d.]+) points", page.text):
            self.assertLessEqual(float(mean) + float(margin), 100)
