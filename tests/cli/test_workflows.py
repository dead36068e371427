"""A Nextflow trace's waits, its figures in Seqera's terms, and its tasks that have no price."""
import support

T0 = 1700000000000
MINUTE = 60000
GIB = 1 << 30
HEADER = "task_id name status submit start complete realtime cpus memory %cpu peak_rss".split()


def task(number, status, submit, start, complete, cpus, gib, busy="-", peak_gib=None, real=None):
    """Times are in minutes."""
    times = [T0 + MINUTE * minutes for minutes in (submit, start, complete)]
    realtime = MINUTE * (complete - start if real is None else real)
    return [number, f"P ({number})", status, *times, realtime, cpus, gib * GIB, busy,
            "-" if peak_gib is None else peak_gib * GIB]


RUN = [task(1, "COMPLETED", 0, 10, 70, 2, 4, 100, 1, real=30),
       task(2, "COMPLETED", 5, 40, 160, 8, 16, 800, 12),
       task(3, "FAILED", 5, 100, 130, 4, 8, 4, 0),
       task(4, "CACHED", -900, -900, -840, 2, 4, 2, 0),
       task(5, "COMPLETED", 170, 180, 180, 1, 2, 0, 1)]


class Workflows(support.TestCase):
    def trace(self, rows, header=HEADER, name="trace.txt"):
        return self.write(name, "".join("\t".join(map(str, row)) + "\n" for row in [header, *rows]))

    def test_seqeras_figures_stand_beside_ours(self):
        for command in "charge", "inspect":
            arguments = command, self.trace(RUN), "--charging", "cloud"
            result = self.json(*arguments)
            ours = 0.085 + 2 * 0.34 + 0.5 * 0.192
            self.assertAlmostEqual(result["charge"]["total"], ours)
            self.assertEqual(result["usage"]["wall_hours"], 3.5)
            self.assertAlmostEqual(result["seqera"].pop("cost"), ours + 0.085)
            self.assertEqual(result["seqera"], {
                "wall_time": 180 * 60, "cpu_utilization": (0.5 + 1 + 0) / 3,
                "memory_utilization": (0.25 + 0.75 + 0.5) / 3, "unpriced": 0, "peak_cores": 12,
                "peak_tasks": 2})
            self.assertRegex(self.batchlab(*arguments).stdout, r"wall time +3h 30m +3h ")

    def test_a_task_in_two_files_counts_once_and_a_window_has_no_figures(self):
        whole = self.json("inspect", self.trace(RUN))["seqera"]
        again = self.trace(RUN[1:2], name="again.txt")
        self.assertEqual(self.json("inspect", "trace.txt", again)["seqera"], whole)
        self.assertNotIn("seqera", self.json("inspect", "trace.txt", "--first", 1))

    def test_the_default_columns_give_waits(self):
        for last, ends in [("duration", ["1h 10m", "1h"]),
                           ("complete", ["2025-03-03 01:10:00.000"] * 2)]:
            log = self.trace([[1, "2025-03-03 00:00:00.000", "10m", "99.0%", ends[0]],
                              [2, "2025-03-03 00:10:00.000", "10m", "99.0%", ends[1]]],
                             ["task_id", "submit", "realtime", "%cpu", last])
            result = self.json("inspect", log)
            waits = result["recorded"]["wait"]
            self.assertEqual((waits["max"], waits["mean"]), (3600, 3300))
            self.assertEqual(result["usage"]["peak_jobs"], 2)
            self.assertEqual({key: value for key, value in result["seqera"].items() if value},
                             {"wall_time": 4200, "peak_tasks": 2})

    def test_every_task_without_a_price_is_counted_and_mentioned(self):
        timeless = ["-"] * 3
        log = self.trace([RUN[0], task(2, "COMPLETED", 0, 0, 60, 500, 1),
                          task(3, "CACHED", 0, 0, 60, 500, 1),
                          [4, "P", "FAILED", T0, *timeless, 1, GIB, "-", "-"],
                          [5, "P", "CACHED", "-", *timeless, 1, GIB, "-", "-"]])
        result = self.json("charge", log, "--charging", "cloud")
        self.assertEqual((result["charge"]["unpriced"], result["seqera"]["unpriced"],
                          result["charge"]["incomplete_records"]), (1, 2, 2))
        self.assertIn("leave out 2 records", " ".join(result["notes"]))
        text = self.batchlab("charge", log, "--charging", "cloud").stdout
        for phrase in "1 job with no price", "1 cached task with no price", "2 records with no":
            self.assertIn(phrase, text)

    def test_a_fault_that_does_not_touch_the_price_keeps_the_task(self):
        clean = self.json("charge", self.trace(RUN))
        for column, value, reason in [("%cpu", "NaN", "bad_measurement"),
                                      ("peak_rss", "#N/A", "bad_measurement"),
                                      ("status", "COMPLETED.", "unknown_status")]:
            rows = [list(row) for row in RUN]
            rows[0][HEADER.index(column)] = value
            result = self.json("charge", self.trace(rows))
            self.assertEqual(result["charge"], clean["charge"])
            self.assertEqual(result["input"]["adjusted"][reason], 1)
            self.assertIn(f"trace.txt:2: column '{column}'", " ".join(result["notes"]))

    def test_a_bad_row_is_left_out_of_every_figure_and_counted(self):
        clean = self.json("charge", self.trace(RUN))
        result = self.json("charge", self.trace([*RUN, task(6, "COMPLETED", 0, 0, 999, "x", 1)]))
        self.assertEqual(result["seqera"], clean["seqera"])
        self.assertEqual(result["input"]["dropped"]["bad_value"], 1)
        self.assertEqual(result["charge"]["incomplete_records"],
                         clean["charge"]["incomplete_records"] + 1)

    def test_a_no_break_space_ends_a_process_too(self):
        log = self.trace([[1, "P\u00a0(a)", *RUN[0][2:]], RUN[1]])
        self.assertEqual([row["name"] for row in self.json("charge", log)["groups"]
                          if row["by"] == "process"], ["P"])
