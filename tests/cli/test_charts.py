"""What charts draw and leave out, and how a reader looks into them."""
import json
import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import browser
from support import ROOT, TestCase

HOUR = 3600
# 29 March 2025, 12:00 in Oslo. Its clocks go forward 14 hours later.
NOON = 1743246000
ODD_ID = '=1+"é"<b>,%41'
CONTROL, SHIFT = 2, 8
A4_WIDTH = 680  # in pixels, within margins of 15 mm

# What sticks out of the page, or out of its own table or chart.
CUT_OFF = """[...document.querySelectorAll("th, td, figure > svg, figure text")].filter(e => {
    const own = e.getBoundingClientRect();
    const room = (e.ownerSVGElement ?? e.closest(".scroll, main")).getBoundingClientRect();
    return own.width > 0 && (own.left < room.left - 1 || own.right > room.right + 1 ||
                             e.matches("td") && e.scrollWidth > e.clientWidth + 1);
}).map(e => e.textContent)"""


def texts(path: Path) -> list[str]:
    return [element.text or "" for element in ElementTree.parse(path).findall(".//{*}text")]


def contrast(one: str, other: str) -> float:
    """WCAG 2's ratio between two colours as a browser gives them."""
    def luminance(colour: str) -> float:
        parts = [int(part) / 255 for part in re.findall(r"\d+", colour)]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in parts]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    darker, lighter = sorted([luminance(one), luminance(other)])
    return (lighter + 0.05) / (darker + 0.05)


class Charts(TestCase):
    def log(self, jobs: list[tuple[object, int, int, int]], start: int = NOON) -> str:
        """Each job is its id, its submission from `start`, its run time and its cores."""
        self.write("jobs.csv", "job_id,submit,runtime,cores,wait\n" + "".join(
            '"{}",{},{},{},0\n'.format(str(name).replace('"', '""'), start + submit, runtime, cores)
            for name, submit, runtime, cores in jobs))
        return "jobs.csv"

    def bills(self, accounts: list[str]) -> str:
        """The nth account, which is also a user, runs one core for n hours."""
        self.write("bills.csv", "job_id,submit,runtime,cores,account,user\n" + "".join(
            f"{n},0,{n * HOUR},1,{name},{name}\n" for n, name in enumerate(accounts, 1)))
        return "bills.csv"

    def compare(self, *arguments: object, policies: int = 2) -> str:
        labels = [f"--policy=easy:label=p{n}" for n in range(policies)]
        self.batchlab("compare", *arguments, *labels, "--figures", "f", "--report", "r.html")
        return (self.folder / "r.html").read_text()


class Drawing(Charts):
    def test_dates_follow_the_clocks_of_the_zone(self) -> None:
        log = self.log([(1, 0, HOUR, 1), (2, 29 * HOUR, HOUR, 1)])
        self.compare(log, "--procs=1", "--timezone=Europe/Oslo")
        rows = self.rows("f/queue.csv")
        self.assertEqual([row["date"] for row in (rows[0], rows[55], rows[56])],
                         ["2025-03-29 12:07:30", "2025-03-30 01:52:30", "2025-03-30 03:07:30"])
        self.assertIn("29 Mar 2025 to 30 Mar 2025, Europe/Oslo", texts(self.folder / "f/queue.svg"))
        places = {element.text: float(element.attrib["x"]) for element in
                  ElementTree.parse(self.folder / "f/queue.svg").findall(".//{*}text")}
        self.assertAlmostEqual((places["03:00"] - places["30 Mar"]) /
                               (places["06:00"] - places["03:00"]), 2 / 3, places=2)

    def test_an_swf_keeps_its_first_offset_unless_a_zone_is_given(self) -> None:
        self.write("a.swf", f"; UnixStartTime: {NOON}\n; TimeZoneString: Europe/Oslo\n" + "".join(
            f"{n} {n * 24 * HOUR} 0 60 1 -1 -1 1 60 -1 1 1 1 1 1 1 -1 -1\n" for n in range(2)))
        for option, hour, zone in (("--seed=1", 12, "UTC+01:00"),
                                   ("--timezone=Europe/Oslo", 13, "Europe/Oslo")):
            page = self.compare("a.swf", "--procs=1", f"--gantt-from=2025-03-30T{hour}:00", option)
            self.assertIn(f"Jobs that ran from 2025-03-30 {hour}:00:00", page)
            self.assertEqual(self.rows("f/gantt-1.csv")[0]["started"], "0")
            self.assertIn(f"30 Mar 2025, {zone}", texts(self.folder / "f/gantt-1.svg"))

    def test_a_page_holds_a_lines_values_once(self) -> None:
        page = self.compare(self.log([(1, 0, 60, 1)]), "--procs=3")
        self.assertEqual(page.count('data-measure="jobs waiting"'), 2)

    def test_a_long_log_is_marked_in_weeks_months_or_years(self) -> None:
        for days, tick in (40, "7 Apr"), (300, "Jul 2025"), (3000, "2030"):
            self.batchlab("inspect", self.log([(1, 0, 60, 1), (2, days * 24 * HOUR, 60, 1)]),
                          "--figures", "f")
            self.assertIn(tick, texts(self.folder / "f/queue.svg"))

    def test_times_that_are_not_the_logs_dates_get_none(self) -> None:
        jobs: Any = [(n, n * HOUR, HOUR, 1) for n in range(9)]
        for start, option in (0, "--seed=1"), (NOON, "--load=0.5"):
            self.compare(self.log(jobs, start), "--procs=1", option)
            self.assertIn("time since the first job", texts(self.folder / "f/queue.svg"))
            self.assertNotIn("date", self.rows("f/queue.csv")[0])

    def test_a_tenth_policy_is_in_every_chart(self) -> None:
        self.compare(self.log([(1, 0, 60, 1), (2, 0, 60, 1)]), "--procs=1", policies=10)
        for name in "gantt-10", "wait-by-size-and-runtime-10", "queue", "waits", "utility":
            self.assertRegex(" ".join(texts(self.folder / f"f/{name}.svg")), r"\bp9\b")

    def test_a_chart_says_when_it_cannot_hold_every_series(self) -> None:
        self.write("study.json", {"scenario": {"generator": "blue:jobs=5"}, "vary": {
            "policy": [f"easy:label=p{n}" for n in range(41)], "load": [0.8, 0.9]}})
        self.batchlab("sweep", "study.json", "--out", "s", "--figures", "f")
        self.assertIn("Only the first 40 series are drawn; the CSV has all.",
                      texts(self.folder / "f/utility.share.svg"))

    def test_resources_without_a_chart_are_counted(self) -> None:
        names = [f"l{n}" for n in range(14)]
        self.write("m.json", {"nodes": [{"name": "n", "count": 1, "cores": 4}],
                              "licenses": dict.fromkeys(names, 1)})
        self.write("jobs.csv", "job_id,submit,runtime,cores,licenses\n" +
                   "".join(f"{name},0,60,1,{name}:1\n" for name in names))
        self.assertIn("leave out 2 more resources", self.compare("jobs.csv", "--machine=m.json"))
        self.write("study.json", {"scenario": {"log": "jobs.csv", "machine": "m.json"}})
        self.batchlab("sweep", "study.json", "--out", "s")
        self.assertIn("More resources are in use", (self.folder / "s/report.html").read_text())

    def test_a_box_says_how_long_its_job_ran_in_the_replay(self) -> None:
        self.compare("--generator=mixed:jobs=200", "--machine=mixed", "--interference=contention")
        lengths = {row["job"]: float(row["ended"]) - float(row["started"])
                   for row in self.rows("f/gantt-1.csv")}
        stated = [(60 * int(ran[1]) + int(ran[2]), length) for job, length in lengths.items()
                  if (ran := re.search(r"ran (\d+)m (\d+)s", job))]
        self.assertGreater(len(stated), 20)
        self.assertLess(max(abs(ran - length) for ran, length in stated), 1)

    def test_a_crowded_window_keeps_a_small_job_that_starts_in_it(self) -> None:
        log = self.log([*((n, 0, HOUR, 2) for n in range(1000)), ("small", 600, 1, 1)])
        page = self.compare(log, "--procs=2001", "--gantt-from=9m", "--gantt-until=11m")
        self.assertIn("small", [row["id"] for row in self.rows("f/gantt-1.csv")])
        self.assertIn("The smallest 100 of 1,001 boxes are left out", page)
        self.assertIn("less the smallest 100. To see another", page)

    def test_jobs_with_no_account_are_not_among_the_others(self) -> None:
        for last, others in ("z", "others"), ("others", "(others)"):
            self.compare(self.bills([*"abcdefghijk", last, ""]), "--procs=1")
            charges = [(row["name"], float(row["charge"])) for row in self.rows("f/charges-1.csv")]
            self.assertEqual([charges[0], *charges[10:]],
                             [(last, 12), (others, 1 + 2), ("(no account)", 13)])

    def test_broad_characters_get_their_room_and_are_never_split(self) -> None:
        self.compare(self.bills(["x" + "研" * 40]), "--procs=1")
        self.assertEqual([text for text in texts(self.folder / "f/charges-1.svg") if "研" in text],
                         ["x" + "研" * 11, "研" * 12, "研" * 11 + "…"])
        self.assertIn(f"user x{'研' * 19}…, ", self.rows("f/gantt-1.csv")[0]["job"])

    def test_no_row_of_charts_is_half_empty(self) -> None:
        counts = set()
        for policies in 2, 3:
            page = self.compare(self.bills(["a", "b"]), "--procs=1", policies=policies)
            counts.add(len(re.findall('<figure id="[^"]*">', page)) % 2)
        self.assertEqual(counts, {0})

    def test_a_target_is_named_above_the_plot(self) -> None:
        self.batchlab("capacity", self.bills(["a", "b"]), "--procs=1", "--target=wait.max<=10m",
                      "--max=4", "--figures", "f")
        heights = {element.text: float(element.attrib["y"]) for element in
                   ElementTree.parse(self.folder / "f/capacity-1.svg").findall(".//{*}text")}
        self.assertLess(heights["target 10m"], heights["longest wait"])


class Looking(Charts):
    def test_in_a_browser(self) -> None:
        """One test, as starting the browser takes longer than most of the checks."""
        if not browser.PROGRAM:
            self.skipTest("no chromium")
        steady: Any = [(n, n * HOUR, HOUR // 2, 1 + n % 60) for n in range(120)]
        rush: Any = [(f"r_{n}", 15 * HOUR, 120, 64) for n in range(30)]
        self.compare(self.log([*steady, *rush, (ODD_ID, 13 * HOUR + 2700, 1200, 1)]), "--procs=64",
                     "--timezone=Europe/Oslo", "--gantt-from=0s", "--gantt-until=2d")
        checks = [self.check_the_tip_at_a_peak, self.check_keys, self.check_zoom, self.check_touch,
                  self.check_search, self.check_downloads, self.check_sorting, self.check_contrast,
                  self.check_an_interrupted_job, self.check_widths]
        with browser.Browser() as self.page:
            self.page.open(self.folder / "r.html")
            for check in checks:
                with self.subTest(check.__name__):
                    check()
                    self.assertEqual(self.page.seen("Runtime.exceptionThrown"), [])

    def each(self, selector: str, expression: str = "e.textContent") -> Any:
        return self.page.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})].map(e => {expression})")

    def tip(self) -> Any:
        return self.each("#tip:not([hidden]) > div")

    def point(self, action: str, x: float, y: float, **more: object) -> None:
        self.page.call("Input.dispatchMouseEvent", type=action, x=x, y=y, **more)

    def times(self) -> Any:
        return self.each("#gantt-1 .wide .ticks .middle")

    def click(self, selector: str) -> None:
        self.each(selector, "e.click()")

    def find(self, name: str) -> Any:
        self.each("#gantt-1 input", f"e.value = {json.dumps(name)}")
        self.click("#gantt-1 form button")
        return self.each("#gantt-1 [role=status]")[0]

    def check_the_tip_at_a_peak(self) -> None:
        peak = max(self.rows("f/queue.csv"), key=lambda row: float(row["queue"]))
        self.page.mouse("#queue .wide")
        x, top, bottom = self.each("#queue .wide .series .line", r"""{
            const points = e.getAttribute("d").match(/[\d.]+ [\d.]+/g).map(p => p.split(" "));
            const [x] = points.sort((a, b) => a[1] - b[1])[0], box = e.getBoundingClientRect();
            return [new DOMPoint(x).matrixTransform(e.getScreenCTM()).x, box.top, box.bottom];
        }""")[0]
        queue = f"{float(peak['queue']):.1f}"
        for y in top, bottom:
            self.point("mouseMoved", x + 2, y)
            self.assertEqual(self.tip(),
                             [peak["date"], "jobs waiting", f"p0: {queue}", f"p1: {queue}"])

    def check_keys(self) -> None:
        self.point("mouseMoved", 0, 0)
        self.each("#queue .wide", "e.focus()")
        for key, row in ("Home", 0), ("ArrowRight", 1), ("End", 119):
            self.page.press(key)
            self.assertEqual(self.tip()[0], self.rows("f/queue.csv")[row]["date"])
        self.each("#utility .chart", "e.focus()")
        self.page.press("End")
        self.assertEqual(self.tip()[0], "p1")
        self.each("#gantt-1 .wide", "e.focus()")
        self.page.press("Home")
        self.assertEqual(self.tip(), ["job 0, 1 core, ran 30m", "start: 2025-03-29 12:00:00",
                                      "end: 2025-03-29 12:30:00", "waited: 0s"])

    def check_zoom(self) -> None:
        def area() -> Any:
            return self.each("#gantt-1 .wide .box", "e.getAttribute(`d`)")

        whole = area()
        x, y = self.page.mouse("#gantt-1 .wide", "mousePressed", "mouseReleased")
        self.page.press("+")
        self.assertEqual(self.times(), ["30 Mar", "03:00", "06:00", "09:00", "12:00", "15:00",
                                        "18:00", "21:00", "31 Mar"])
        self.page.press("ArrowLeft", SHIFT)
        self.assertEqual(self.times()[:3], ["18:00", "21:00", "30 Mar"])
        self.assertNotEqual(area(), whole)
        self.point("mousePressed", x, y, button="left")
        self.point("mouseMoved", x + 400, y, button="left")
        self.point("mouseReleased", x + 400, y, button="left")
        self.assertEqual(self.times()[:2], ["12:00", "15:00"])
        self.click('#gantt-1 [title="Show all"]')
        self.assertEqual(area(), whole)
        self.point("mouseWheel", x, y, deltaX=0, deltaY=-100, modifiers=CONTROL)
        self.page.pass_frame()
        self.assertNotEqual(area(), whole)
        self.click('#gantt-1 [title="Zoom out"]')
        self.assertEqual(area(), whole)

    def check_touch(self) -> None:
        x, y = self.page.mouse("#gantt-1 .wide")
        for action, spread in ("touchStart", 20), ("touchMove", 50), ("touchMove", 80):
            self.page.call("Input.dispatchTouchEvent", type=action,
                           touchPoints=[{"x": x - spread, "y": y}, {"x": x + spread, "y": y}])
        self.page.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        self.assertEqual(self.times(),
                         ["30 Mar 08:00", "10:00", "12:00", "14:00", "16:00", "18:00"])

    def check_search(self) -> None:
        self.assertIn("start: 2025-03-30 01:45:00; end: 2025-03-30 03:05:00", self.find(ODD_ID))
        self.assertGreater(self.each("#gantt-1 .wide .found", "e.getBBox().height")[0], 10)
        self.page.mouse("#gantt-1 .wide .found")
        self.assertEqual(self.tip()[0], f"job {ODD_ID}, 1 core, ran 20m")
        self.assertEqual(self.find("r"), "This chart has 30 of the tasks of array r, which ran "
                         "from 2025-03-30 04:30:00 to 2025-03-30 05:30:00.")
        (outlines,) = self.each("#gantt-1 .wide .found", "e.getAttribute(`d`)")
        self.assertEqual(outlines.count("M"), 30)
        self.assertRegex(self.find("100"),
                         "^Job 100 is not on this chart. It has only the jobs that ran "
                         "from 2025-03-29 12:00:00 to 2025-03-31 13:00:00.*--gantt-from")
        self.assertEqual(self.each("b"), [])

    def check_downloads(self) -> None:
        saved = self.page.download("#gantt-1 .downloads a", self.folder)
        self.assertEqual(saved.read_bytes(), (self.folder / "f/gantt-1.csv").read_bytes())
        self.assertIn("'" + ODD_ID, [row["id"] for row in self.rows(saved)])
        saved = self.page.download("#queue .downloads button", self.folder)
        self.assertEqual(texts(saved), texts(self.folder / "f/queue.svg"))
        self.assertIn(".chart .c0", ElementTree.parse(saved).findtext("{*}style", ""))

    def check_sorting(self) -> None:
        for rising in (["45s", "9m 5s", "2h 3m", "1d", "-"], ["<1m", "1-10m", "10m-1h", ">1h"],
                       ["8", "900", "1,250", "2.5M"], ["a2", "a10", "b"]):
            rows = "".join(f"<tr><td class=text>{text}" for text in reversed(rising))
            self.assertEqual(self.page.evaluate(f"""(table => {{
                table.innerHTML = {json.dumps("<thead><tr><th><tbody>" + rows)};
                sortBy(table.querySelector("th"));
                return [...table.tBodies[0].rows].map(row => row.textContent);
            }})(document.createElement("table"))"""), rising)

    def check_contrast(self) -> None:
        marks = re.findall(r"\.chart \.([cf]\d)",
                           (ROOT / "app/report/html/assets/chart.css").read_text())
        self.assertEqual(len(marks), 18)
        self.each("#utility .chart", f"""e.append(...{marks}.map(name =>
            svg("path", {{class: `probe ${{name}}`}})))""")
        for _ in range(2):
            self.click("#theme")
            grounds = self.each("body, pre", "getComputedStyle(e).backgroundColor")
            inks = {*self.each("main :not(svg *)", "getComputedStyle(e).color"),
                    *self.each("text", "getComputedStyle(e).fill")}
            self.assertEqual([(ink, ground) for ink in inks for ground in grounds
                              if contrast(ink, ground) < 4.5], [])
            paints = {*self.each(".probe", "getComputedStyle(e).fill"),
                      *self.each(".axis, .line", "getComputedStyle(e).stroke")}
            self.assertEqual([paint for paint in paints if contrast(paint, grounds[0]) < 3], [])
            shades = [contrast(paint, "0 0 0") for paint in
                      self.each(".probe[class*=' f']", "getComputedStyle(e).fill")]
            self.assertEqual(shades, sorted(shades, reverse=True))

    def check_an_interrupted_job(self) -> None:
        self.write("m.json", {"nodes": [{"name": "n", "count": 1, "cores": 1}]})
        self.write("outages.csv", "start,end,nodes,announced,running\n1h,2h,all,no,requeue\n")
        self.batchlab("run", self.log([(7, 0, 2 * HOUR, 1)]), "--machine=m.json",
                      "--report=cut.html", "--outages=outages.csv", "--figures=cut")
        self.assertEqual([row["job"] for row in self.rows("cut/gantt-1.csv")],
                         ["job 7, 1 core, ran 2h", "job 7, 1 core, ran 1h, then was interrupted"])
        self.page.open(self.folder / "cut.html")
        self.assertEqual(self.find("7"), "Job 7 was interrupted. On this chart it ran from "
                         "2025-03-29 11:00:00 to 2025-03-29 12:00:00, and from "
                         "2025-03-29 13:00:00 to 2025-03-29 15:00:00.")

    def check_widths(self) -> None:
        self.write("study.json", {
            "scenario": {"generator": "mixed:jobs=150", "machine": "mixed",
                         "electricity-price": 0.15},
            "vary": {"demand": [{"name": f"{n}% more jobs that need GPUs", "load": 2 + n / 100}
                                for n in (0, 30, 60)], "policy": ["easy", "fcfs"]},
            "baseline": {"policy": "fcfs"}, "replications": 2})
        self.batchlab("sweep", "study.json", "--out", "s")
        self.batchlab("run", self.bills(["p96967752183306", "MACHINE_LEARNING_GROUP", "W" * 90]),
                      "--procs=1", f"--policy=easy:label={'M' * 60}", "--report", "names.html")
        for name, width, options in (
                ("names.html", 1200, {}),
                ("s/report.html", 1200, {}), ("s/report.html", 390, {}),
                ("s/report.html", 390, {"scripts": False}),
                ("s/report.html", A4_WIDTH, {"media": "print"}), ("r.html", 390, {})):
            self.page.open(self.folder / name, width=width, **options)
            self.assertEqual(self.page.evaluate(CUT_OFF), [], (name, width, options))
            self.assertLessEqual(self.page.evaluate("document.documentElement.scrollWidth"), width)
            self.assertEqual(self.each("[transform*=rotate]"), [])
