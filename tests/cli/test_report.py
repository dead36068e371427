"""Reports and figures, as a browser and a spreadsheet see them."""
import functools
import hashlib
import re
import shlex
from xml.etree import ElementTree

import browser
from support import SANITIZED, TestCase

ODD = '</script><b>&"'
FIGURES = """[...document.querySelector("table").tBodies[0].rows].map(row =>
    Object.fromEntries([...row.cells].map(c => [c.dataset.path ?? "policy",
                                                c.dataset.value ?? c.textContent])))"""


class Report(TestCase):
    def browse(self):
        if not browser.PROGRAM:
            self.skipTest("no chromium")
        return browser.Browser()

    def assert_quiet(self, page, name):
        requests = [event["request"]["url"] for event in page.seen("Network.requestWillBeSent")]
        self.assertEqual([url for url in requests if not url.startswith("data:")],
                         [(self.folder / name).as_uri()])
        for kind in ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"):
            self.assertEqual(page.seen(kind), [])

    def test_the_page_matches_the_result_and_responds(self):
        runs = self.json("compare", "--first", 3000, "--report", "r.html")["runs"]
        with self.browse() as page:
            page.open(self.folder / "r.html")
            rows = page.evaluate(FIGURES)
            self.assertEqual([row.pop("policy") for row in rows], [run["policy"] for run in runs])
            for row, run in zip(rows, runs):
                self.assertGreater(len(row), 6)
                for path, value in row.items():
                    self.assertEqual(float(value), functools.reduce(dict.get, path.split("."), run))
            for descending in (False, True):
                page.mouse("th:nth-child(3)", "mousePressed", "mouseReleased")
                self.assertEqual([float(row["wait.mean"]) for row in page.evaluate(FIGURES)],
                                 sorted((run["wait"]["mean"] for run in runs), reverse=descending))
            page.mouse("#utility .mark .bar")
            self.assertIn(f"{runs[0]['utility']['share']:.1%}",
                          page.evaluate("tip.hidden ? '' : tip.textContent"))
            self.assert_quiet(page, "r.html")

    def test_every_kind_of_page_is_quiet_and_fits_a_phone(self):
        self.batchlab("generate", "blue:jobs=1500", "-o", "log.swf")
        self.write("study.json", {"scenario": {"generator": "blue:jobs=500"}, "replications": 3,
                                  "vary": {"policy": ["easy", "sjbf"], "load": [0.9, 0.7]}})
        commands = ["inspect log.swf", "validate log.swf", "sweep study.json --out s",
                    "capacity log.swf --target wait.p95<=4h --step 64",
                    "compare --generator mixed:jobs=800 --machine mixed --interference contention"]
        with self.browse() as page:
            for command in commands:
                self.batchlab(*command.split(), "--report", "r.html")
                page.open(self.folder / "r.html", width=375, dark=True)
                self.assertLessEqual(page.evaluate("document.documentElement.scrollWidth"), 375)
                self.assertGreater(page.evaluate("document.querySelectorAll('.mark').length"), 3)
                self.assertEqual(page.evaluate("document.documentElement.className"), "dark")
                self.assert_quiet(page, "r.html")

    def test_each_resource_that_jobs_hold_has_a_chart(self):
        self.write("m.json", {"nodes": [{"name": "n", "count": 1, "cores": 4, "gpus": 4}],
                              "licenses": {"idle": 1, "matlab": 2}})
        self.write("jobs.csv", "job_id,submit,runtime,cores,gpus,memory,licenses\n"
                               "1,0,60,4,0,1G,matlab:1\n2,0,60,4,1,1G,\n")
        self.batchlab("run", "jobs.csv", "--machine", "m.json", "--figures", "f")
        charts = [self.rows(path) for path in sorted(self.folder.glob("f/resource-*.csv"))]
        self.assertEqual({rows[0]["resource"]: [float(row["utilization"]) for row in rows]
                          for rows in charts},
                         {"GPUs": [0] * 60 + [0.25] * 60,
                          "licences of matlab": [0.5] * 60 + [0] * 60})

    def test_names_stay_text(self):
        quoted = ODD.replace('"', '""')
        log = self.write("<b>&'.csv", "job_id,submit,runtime,cores,user,account,queue\n" + "".join(
            f'"{quoted}{i}",{i},100,3,"{quoted}",=1+1,"{quoted}"\n' for i in range(9)))
        self.batchlab("compare", log.name, "--procs", 4, "--by", "user", "--report", "r.html",
                      "--figures", "f")
        texts = [element.text for svg in self.folder.glob("f/*.svg")
                 for element in ElementTree.parse(svg).iter("{http://www.w3.org/2000/svg}text")]
        self.assertIn(ODD, texts)
        self.assertEqual(self.rows("f/charges-1.csv")[0]["name"], "'=1+1")
        with self.browse() as page:
            page.open(self.folder / "r.html")
            self.assertEqual(page.evaluate("document.querySelectorAll('b').length"), 0)
            self.assertIn(ODD, page.evaluate("document.body.innerText"))
            self.assertEqual(shlex.split(page.evaluate("command.textContent"))[2], log.name)
            self.assertIn(hashlib.sha256(log.read_bytes()).hexdigest(),
                          page.evaluate("input.textContent"))
            self.assert_quiet(page, "r.html")

    def test_no_jobs_one_job_and_equal_values_give_no_nan(self):
        for jobs in ([], [(0, 10, 1, 10, 1, 1, 0)], [(0, 10, 1, 10, 1, 1, 0)] * 8):
            for command in ("compare", "inspect"):
                self.batchlab(command, self.swf(jobs), "--report", "r.html")
                page = (self.folder / "r.html").read_text()
                self.assertIsNone(re.search(r"(?i)(?<![a-z])(nan|inf|null)(?![a-z])|[ML\"]nan",
                                            page[page.index("<body>"):page.index("<script>")]))
                self.assertRegex(page, r'class="answer">\w')

    def test_the_size_does_not_grow_with_the_jobs(self):
        for jobs in (3000, 30000) if SANITIZED else (30000, 300000):
            self.batchlab("compare", "--generator", f"blue:jobs={jobs}", "--report", "r.html",
                          *"--policy cons --policy easy --policy prio --policy sjbf".split())
            self.assertLess((self.folder / "r.html").stat().st_size, 1_500_000)

    def test_a_chart_of_groups_keeps_to_ten_when_they_tie(self):
        self.write("jobs.csv", "job_id,submit,runtime,cores,wait,account\n" +
                   "".join(f"{n},0,10,1,{n},a{n}\n" for n in range(30)))
        self.batchlab("validate", "jobs.csv", "--procs", 4, "--figures", "f")
        self.assertEqual(len({row["account"] for row in self.rows("f/recorded-by-account.csv")}),
                         10)

    def test_charts_of_a_warm_start_begin_with_its_window(self):
        log = self.swf([(0, 1000, 4, 1000, 1, 1, 0), (500, 500, 4, 500, 1, 1, 0)])
        self.batchlab("run", log, "--from=500s", "--warm-start", "--figures", "f")
        self.assertAlmostEqual(float(self.rows("f/utilization.csv")[0]["utilization"]), 1)

    def test_four_policies_on_a_real_log_stay_under_one_and_a_half_megabytes(self):
        self.batchlab("compare", self.data("swf/SDSC-BLUE-2000-4.2-cln.swf.gz"), "--report",
                      "r.html", *(["--first", 5000] if SANITIZED else []),
                      *"--policy cons --policy easy --policy prio --policy sjbf".split())
        self.assertLess((self.folder / "r.html").stat().st_size, 1_500_000)

    def test_a_study_keeps_its_series_and_intervals_apart(self):
        self.write("study.json", {
            "scenario": {"generator": "blue:jobs=500"}, "replications": 3,
            "vary": {"load": [0.9, 0.7], "estimates": ["trace", "exact"],
                     "policy": ["easy", "fcfs"]}, "baseline": {"policy": "easy"}})
        self.batchlab("sweep", "study.json", "--out", "s")
        with self.browse() as page:
            page.open(self.folder / "s/report.html")

            def each(selector, expression):
                return page.evaluate(
                    f"[...document.querySelectorAll('{selector}')].map(e => {expression})")

            chart = '[id="wait.mean"]'
            self.assertEqual(len(set(each(f"{chart} .interval", "e.getBBox().x"))), 8)
            self.assertEqual(set(each(f"{chart} .line", "e.getAttribute(`class`)")),
                             {f"line c{c} d{d}" for c in (0, 1) for d in (0, 1)})
            waits = each('td[data-path="wait.mean"]', "e.textContent")
            self.assertEqual([text[0] == "+" for text in waits], [False] * 8 + [True] * 4)
            self.assertEqual(each("#scenario dt", "e.textContent"), ["generator"])
            self.assertIn("seed", each("#defaults dt", "e.textContent"))
            self.assertIn("No choice wins", each(".answer", "e.textContent")[0])

    def test_a_sweep_always_writes_its_report(self):
        self.write("study.json", {"scenario": {"generator": "blue:jobs=200"}})
        self.batchlab("sweep", "study.json", "--out", "s")
        self.assertIn("There is one scenario", (self.folder / "s/report.html").read_text())
