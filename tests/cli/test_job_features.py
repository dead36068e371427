"""What a policy may read of a job beyond its request, and what it may not."""
import datetime

from support import TestCase

RUN_TIMES = [4000, 9000, 2500, 7200, 30, 12345, 5000, 640]
PRINTER = """#include <batchlab.h>
#include <stdio.h>
static bool schedule(void *state, bl_view *view, bl_error *error) {
    const char *name;
    for (const bl_request *job; (job = bl_view_waiting(view)) && bl_view_try_start(view, job);)
        for (size_t n = 0; (name = bl_view_feature_name(view, n)); n++) {
            uint32_t feature = %s;
            fprintf(stderr, "%%s=%%s/", name, bl_view_text(view, job, feature));
            fprintf(stderr, "%%g\\n", bl_view_number(view, job, feature));
        }
    return true;
}
static const bl_policy mine = {.component.name = "mine", .schedule = schedule};
BL_PLUGIN(mine);
"""


def date(seconds):
    return (datetime.datetime(2025, 3, 1) + datetime.timedelta(seconds=seconds)).isoformat()


class Features(TestCase):
    def log(self, **columns):
        """Each further column is a function of a job's submit time, run time and cores."""
        rows = [[number, 10 * number, runtime, 5 + number % 3, 5, "ann"]
                for number, runtime in enumerate(RUN_TIMES)]
        return self.write("log.csv", "".join(
            ",".join(map(str, row)) + "\n" for row in
            [["job_id", "submit", "runtime", "cores", "wait", "user", *columns]]
            + [row + [cell(*row[1:4]) for cell in columns.values()] for row in rows]))

    def printer(self, feature="bl_view_feature(view, name, error)"):
        self.compile(self.write("mine.c", PRINTER % feature), "-shared", "-fPIC", "-o", "mine.so")
        return "--procs", 8, "--policy", "plugin:path=mine.so"

    def test_a_plugin_reads_features_as_text_and_as_numbers(self):
        log = self.log(qos=lambda *_: "high", name=lambda *_: "relax", gb=lambda *_: 2.5,
                       ExitCode=lambda *_: 0)
        seen = self.batchlab("run", log, *self.printer()).stderr
        for line in "id=3/3", "user=ann/nan", "qos=high/nan", "name=relax/nan", "gb=2.5/2.5":
            self.assertIn(line + "\n", seen)
        self.assertEqual(seen.count("\nname="), len(RUN_TIMES))
        self.assertNotIn("ExitCode", seen)

    def test_guessing_the_number_of_a_withheld_column_is_misuse(self):
        done = self.fails("run", self.log(x=lambda submit, runtime, cores: runtime),
                          *self.printer("n + 2"), saying="no such feature")
        self.assertNotIn("4000", done.stderr)

    def test_a_formula_orders_by_a_column(self):
        log = self.log(input_gb=lambda submit, runtime, cores: submit or "")
        self.batchlab("run", log, "--procs", 8, "--policy", "score:formula=feature_InputGB",
                      "--jobs-out", "j.csv")
        rows = sorted(self.rows("j.csv"), key=lambda row: float(row["starting_time"]))
        self.assertEqual("".join(row["job_id"] for row in rows), "07654321")
        for formula, saying in [("feature_input_g", "did you mean 'input_gb'"),
                                ("feature_user", "is 'ann' for a job"),
                                ("feature_runtime", "unknown feature"),
                                ("feature_wait", "unknown feature")]:
            self.fails("run", log, "--procs", 8, "--policy", f"score:formula={formula}",
                       saying=saying)

    def test_columns_that_tell_outcomes_are_withheld(self):
        telling = {
            "MaxRSS": (lambda *_: 7, "name is that of an outcome"),
            "end_time": (lambda *_: 7, "name is that of an outcome"),
            "billing": (lambda *_: 7, "read as an outcome"),
            "a": (lambda submit, runtime, cores: runtime, "run times"),
            "b": (lambda submit, runtime, cores: round(runtime / 60), "run times"),
            "c": (lambda submit, runtime, cores: date(runtime)[11:], "run times"),
            "d": (lambda submit, runtime, cores: f"{runtime * cores / 3600:.2f}", "their sizes"),
            "e": (lambda submit, runtime, cores: date(submit + 5 + runtime), "ends"),
            "f": (lambda submit, runtime, cores: 1000 * (10**9 + submit + runtime), "ends")}
        innocent = {"requested_duration": lambda *_: 7, "weekend": lambda *_: 1,
                    "is_long": lambda submit, runtime, cores: int(runtime > 3000),
                    "sent": lambda submit, runtime, cores: submit}
        log = self.log(**{name: cell for name, (cell, _) in telling.items()}, **innocent)
        for name, (_, saying) in telling.items():
            self.fails("run", log, "--procs", 8, "--policy", f"score:formula=feature_{name}",
                       saying=[f"'{name}' is withheld", saying])
        self.batchlab("run", log, "--procs", 8, "--policy",
                      "score:formula=" + "+".join(f"feature_{name}" for name in innocent))

    def test_a_column_that_is_read_as_an_outcome_is_withheld_under_any_name(self):
        self.fails("run", self.log(gone=lambda submit, *_: submit + 99999), "--procs", 8,
                   "--columns", "cancel=gone", "--policy", "score:formula=feature_gone",
                   saying="read as an outcome")
