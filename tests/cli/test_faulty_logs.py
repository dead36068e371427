"""Bad rows, and numbers that a spreadsheet has changed, in each format of log."""
import json

from support import swf_line
from test_readers import T0, ReaderCase

# For each format: its header, and a row to be given an id, a submit time, a run time and a size.
FORMATS = {
    "csv": ("job_id,submit,runtime,cores", '{},"{}","{}","{}"'),
    "semicolons": ("job_id;submit;runtime;cores", "{};{};{};{}"),
    "sacct": ("JobID|Submit|ElapsedRaw|NCPUS", "{}|{}|{}|{}"),
    "swf": ("; MaxProcs: 4096", "{} {} 0 {} {} -1 -1 -1 -1 -1 1 1 1 1 1 -1 -1 -1"),
    "batsim-jobs": ("job_id;submission_time;execution_time;requested_number_of_resources",
                    "{};{};{};{}"),
    "nextflow": ("task_id\tsubmit\trealtime\tcpus", "{}\t{}\t{}\t{}"),
}
COUNT_FROM_ANY_ORIGIN = ("csv", "semicolons", "swf", "batsim-jobs")


class FaultCase(ReaderCase):
    def log(self, name, *rows):
        """A row is a line, or its submit time, run time and size."""
        header, pattern = FORMATS[name]
        lines = [row if isinstance(row, str) else pattern.format(number, *row)
                 for number, row in enumerate(rows, 1)]
        return self.write("log", "\n".join([header, *lines, ""]))


class BadRows(FaultCase):
    GOOD = (T0, 60, 4)

    def test_they_are_counted_by_reason_with_their_lines(self):
        for name in FORMATS:
            with self.subTest(name):
                log = self.log(name, self.GOOD, (T0, "long", 4), self.GOOD, "7", self.GOOD)
                result = self.json("inspect", log)
                read = result["input"]
                self.assertEqual((read["records"], read["jobs"], read["dropped"]),
                                 (5, 3, {"bad_value": 1, "bad_row": 1}))
                self.assertEqual([read["reasons"][key]["lines"] for key in read["dropped"]],
                                 [[3], [5]])
                self.assertRegex(" ".join(result["notes"]), "left out: .*log:3: .*'long'")

    def test_a_file_that_is_mostly_bad_is_refused(self):
        for name in FORMATS:
            log = self.log(name, self.GOOD, (T0, "long", 4), (T0, 60, "wide"))
            self.fails("inspect", log, saying=["log:3:", "'long'", "2 of 3 rows"])

    def test_each_file_is_judged_by_itself(self):
        good = self.swf([(0, 10, 1)] * 5)
        self.fails("inspect", good, self.log("swf", "7"), saying="log:2:")

    def test_a_long_bad_file_is_not_read_to_its_end(self):
        self.fails("inspect", self.log("csv", *["7"] * 20000), saying="10,000 of 10,000 rows")

    def test_steps_do_not_outweigh_bad_jobs(self):
        log = self.log("sacct", (T0, "long", 4), f"1.0|{T0}|60|4", f"1.1|{T0}|60|4")
        self.fails("inspect", log, saying="'long'")

    def test_an_open_quote_costs_only_its_own_row(self):
        rows = [f"{number},0,60,4" for number in range(2, 30000)]
        result = self.json("inspect", self.log("csv", '1,0,"60,4', *rows, "x"))["input"]
        self.assertEqual(result["jobs"], len(rows))
        self.assertEqual(result["reasons"]["bad_row"]["lines"], [2, len(rows) + 3])

    def test_in_json(self):
        job = {"id": 1, "subtime": 0, "res": 1, "profile": "p"}
        batsim = {"jobs": [job, {**job, "res": "two"}, job, {**job, "profile": "lost"}],
                  "profiles": {"p": {"type": "delay", "delay": 1}}}
        self.assertEqual(self.dropped(self.write("log", batsim)), {"bad_value": 2})
        job = {"job_id": 1, "allocation_nodes": 1, "required": {"CPUs": 1},
               "time": {"submission": T0, "start": T0, "elapsed": 5}}
        log = self.write("log", json.dumps({"jobs": [job, {"job_id": 2}]}))
        self.assertEqual(self.dropped(log), {"bad_value": 1})

    def test_a_comment_does_not_make_swf_another_format(self):
        log = self.write("log", "; JobID Submit Start End\n" + swf_line(1, 0, 10, 1))
        self.assertEqual(self.json("inspect", log)["input"]["format"], "swf")


class MangledNumbers(FaultCase):
    def refuses(self, names, row, saying):
        """Expects the row to spoil a file whose other rows are good."""
        for name in names:
            with self.subTest(name=name, row=row):
                self.fails("inspect", self.log(name, (T0, 60, 4), (T0, 70, 4), row),
                           saying=["log:4:", saying])

    def test_thousands_separators(self):
        for row in ("1.700.000.000", 60, 4), (T0, "1,234,567", 4), (T0, 60, "1.024"):
            self.refuses(FORMATS, row, "thousands separator")
        self.refuses(["semicolons", "sacct", "batsim-jobs", "nextflow"], (T0, "21.995", 4),
                     "thousands separator")
        self.refuses(["csv", "swf"], (T0, "21,995", 4), "thousands separator")
        self.refuses(["sacct"], f"1.234.567|{T0}|60|4", "JobID")

    def test_rounded_times(self):
        self.refuses(set(FORMATS) - {"swf"}, ("1.74E+09", 60, 4), "rounded")

    def test_a_duration_as_a_fraction_of_a_day(self):
        self.refuses(["sacct"], (T0, "0.0416666667", 4), "spreadsheet")

    def test_days_and_months_that_could_be_either_way_round(self):
        self.refuses(["csv", "sacct", "nextflow"], ("01/02/2025 10:00", 60, 4), "ambiguous")

    def test_serial_dates_where_only_dates_belong(self):
        self.refuses(["sacct", "nextflow"], ("45717.375", 60, 4), "serial date")

    def test_serial_dates_that_could_be_seconds_get_a_note(self):
        for name in COUNT_FROM_ANY_ORIGIN:
            log = self.log(name, ("45717.3333333333", 60, 4), ("45718", 60, 4))
            self.assertEqual(self.jobs("submit", log), [(45717.333,), (45718,)])
            self.assertIn("serial dates", " ".join(self.json("inspect", log)["notes"]))
            log = self.log(name, ("45717.5", 60, 4), (60000, 60, 4))
            self.assertNotIn("serial dates", " ".join(self.json("inspect", log)["notes"]))

    def test_run_times_are_not_taken_from_serial_dates(self):
        header = "job_id,submit,start,end,cores\n"
        for row in ("1,45800.25,45800.2534722222,45800.75,8", f"1,{T0},45800.25,45800.75,8"):
            self.fails("run", self.write("log", header + row), "--procs", 8, saying="serial date")
        log = self.write("log", header + "1,40000.5,40010.25,43610.25,8")
        self.assertEqual(self.jobs("runtime", log), [(3600,)])
