"""What users and their scripts rely on in each command."""
import csv
import gzip
import io
import json
import re

from support import TestCase, swf_line

# On 8 processors job 2 blocks the queue until 100. Job 3 fits before then; job 4 does not.
JOBS = [(0, 100, 6), (10, 100, 8), (20, 50, 2), (30, 200, 2)]
DEFAULT_POLICIES = ["cons", "easy", "prio", "ga"]


class WithLog(TestCase):
    def setUp(self):
        super().setUp()
        self.log = self.swf(JOBS)

    def runs(self, *arguments, **options):
        return self.json("run", *arguments, **options)["runs"]

    def column(self, name, *arguments):
        self.batchlab("run", *arguments, "--jobs-out", "jobs.csv")
        rows = sorted(self.rows("jobs.csv"), key=lambda row: int(row["job_id"]))
        return [float(row[name]) for row in rows]

    def assert_fits_terminal(self, text):
        self.assertTrue(text.endswith("\n"))
        self.assertNotIn("\x1b", text)
        self.assertEqual([line for line in text.splitlines() if len(line) > 100], [])


class Run(WithLog):
    def test_figures_equal_those_worked_out_by_hand(self):
        result = self.json("run", self.log, "--check")
        self.assertEqual(result["format"], 1)
        self.assertEqual((result["input"]["records"], result["input"]["jobs"]), (4, 4))
        [run] = result["runs"]
        self.assertEqual(run["policy"], "easy")
        self.assertEqual([run["jobs"][key] for key in ("finished", "killed", "rejected")],
                         [4, 0, 0])
        self.assertEqual((run["wait"]["mean"], run["wait"]["max"]), (65, 170))
        self.assertLessEqual({"mean", "p50", "p95", "p99", "max"}, set(run["wait"]))
        self.assertEqual(run["turnaround"]["mean"], 177.5)
        self.assertAlmostEqual(run["bounded_slowdown"]["mean"], (1 + 1.9 + 1 + 1.85) / 4)
        self.assertEqual(run["makespan"], 400)
        self.assertAlmostEqual(run["utilization"]["cores"], 1900 / 3200)
        self.assertAlmostEqual(run["charge"]["total"], 1900 / 3600)
        self.assertEqual(run["charge"]["unit"], "SU")
        utility = run["utility"]
        self.assertAlmostEqual(utility["share"], utility["delivered"] / utility["offered"])

    def test_policy_and_machine_decide_the_starts(self):
        for options, starts in (("--policy easy", [0, 100, 20, 200]),
                                ("--policy fcfs", [0, 100, 200, 200]),
                                ("--policy prio:backfill=none", [0, 100, 200, 200]),
                                ("--procs 18", [0, 10, 20, 30])):
            with self.subTest(options):
                self.assertEqual(self.column("starting_time", self.log, *options.split()), starts)

    def test_jobs_file_has_the_columns_that_evalys_reads(self):
        self.batchlab("run", self.log, "--jobs-out", "jobs.csv")
        second = next(row for row in self.rows("jobs.csv") if row["job_id"] == "2")
        numbers = {"submission_time": 10, "starting_time": 100, "finish_time": 200,
                   "waiting_time": 90, "execution_time": 100, "requested_time": 100,
                   "requested_number_of_resources": 8}
        self.assertEqual({name: float(second[name]) for name in numbers}, numbers)
        self.assertEqual((second["allocated_resources"], second["workload_name"]), ("0-7", "w0"))
        self.assertLessEqual({"final_state", "policy", "user", "queue", "utility", "charge"},
                             set(second))

    def test_arrival_scale_and_load_move_submissions(self):
        self.assertEqual(self.column("submission_time", self.log, "--arrival-scale", 0.25),
                         [0, 3, 5, 8])
        last = self.column("submission_time", self.log, "--load", 0.5)[-1]
        self.assertEqual(last, 1900 / 8 / 0.5)

    def test_exact_estimates_let_a_padded_job_backfill(self):
        log = self.swf([(0, 100, 6), (10, 100, 8), (20, 50, 2, 500)])
        self.assertEqual(self.column("starting_time", log)[2], 200)
        self.assertEqual(self.column("starting_time", log, "--estimates", "exact")[2], 20)

    def test_too_wide_a_job_is_rejected_and_blocks_nothing(self):
        [run] = self.runs(self.swf([(0, 100, 9), (1, 100, 8)]), "--policy", "fcfs", "--check")
        self.assertEqual((run["jobs"]["rejected"], run["jobs"]["finished"]), (1, 1))
        self.assertEqual(run["wait"]["max"], 0)

    def test_undefined_figures_are_null(self):
        [run] = self.runs(self.log, "--procs", 1)
        self.assertIsNone(run["wait"]["mean"])

    def test_standard_input_and_gzip_are_read_like_a_file(self):
        expected = self.runs(self.log)
        packed = gzip.compress(self.log.read_bytes())
        self.assertEqual(self.runs("-", stdin=self.log.read_bytes()), expected)
        self.assertEqual(self.runs("-", stdin=packed), expected)
        self.assertEqual(self.runs(self.write("no-extension", packed)), expected)

    def test_without_a_log_the_built_in_workload_is_used_and_named(self):
        done = self.batchlab("run", "--first", 200, "--format", "json")
        self.assertRegex(done.stderr, "built-in")
        self.assertRegex(done.stderr, "synthetic")
        self.assertEqual(json.loads(done.stdout)["runs"][0]["jobs"]["rejected"], 0)


class Compare(WithLog):
    def test_each_run_equals_that_policy_alone(self):
        runs = self.json("compare", "--first", 300)["runs"]
        self.assertEqual([run["policy"] for run in runs], DEFAULT_POLICIES)
        for run in runs:
            self.assertEqual(self.runs("--first", 300, "--policy", run["policy"]), [run])

    def test_table_fits_the_terminal_and_uses_human_units(self):
        table = self.batchlab("compare", self.swf([(0, 7860, 8), (0, 60, 8)] * 2)).stdout
        self.assert_fits_terminal(table)
        self.assertRegex(table, r"\dh \d+m")
        for word in DEFAULT_POLICIES + ["utility", "p95", "slowdown", "su"]:
            self.assertIn(word, table.lower())

    def test_csv_holds_the_figures_of_json(self):
        text = self.batchlab("compare", self.log, "--format", "csv").stdout
        rows = list(csv.DictReader(io.StringIO(text)))
        for row, run in zip(rows, self.json("compare", self.log)["runs"], strict=True):
            self.assertEqual(row["policy"], run["policy"])
            self.assertAlmostEqual(float(row["wait.mean"]), run["wait"]["mean"])
            self.assertAlmostEqual(float(row["utility.share"]), run["utility"]["share"], places=5)

    def test_jobs_file_has_a_row_per_policy_and_job(self):
        self.batchlab("compare", self.log, "--jobs-out", "jobs.csv")
        self.assertCountEqual([(row["policy"], row["job_id"]) for row in self.rows("jobs.csv")],
                              [(policy, job) for policy in DEFAULT_POLICIES for job in "1234"])

    def test_same_bytes_at_any_thread_count_and_no_progress_bar_in_a_pipe(self):
        outputs = set()
        for threads in 1, 2, 7:
            done = self.batchlab("compare", "--first", 1000, "--threads", threads,
                                 "--format", "json", "--jobs-out", "jobs.csv")
            self.assertNotRegex(done.stderr, "[\r\x1b]")
            outputs.add((done.stdout, (self.folder / "jobs.csv").read_bytes()))
        self.assertEqual(len(outputs), 1)

    def test_seed_changes_curves_and_not_the_schedule(self):
        [one], [other] = (self.runs(self.log, "--seed", seed) for seed in (1, 2))
        self.assertNotEqual(one["utility"], other["utility"])
        self.assertEqual(one["wait"], other["wait"])


class Scenario(WithLog):
    def test_file_equals_flags_and_flags_override_it(self):
        scenario = self.write("s.json", {"log": "log.swf", "policy": "fcfs", "arrival-scale": 2})
        self.assertEqual(self.runs("--scenario", scenario),
                         self.runs(self.log, "--policy", "fcfs", "--arrival-scale", 2))
        self.assertEqual(self.runs("--policy", "cons", "--scenario", scenario),
                         self.runs(self.log, "--policy", "cons", "--arrival-scale", 2))

    def test_paths_are_relative_to_the_file(self):
        self.swf(JOBS[:2], name="study/log.swf")
        self.write("study/s.json", {"log": "log.swf"})
        self.assertEqual(self.json("run", "--scenario", "study/s.json")["input"]["jobs"], 2)

    def test_a_result_can_be_rerun_from_its_own_scenario(self):
        result = self.json("compare", "log.swf", "--procs", 10, "--seed", 7, "--policy", "sjbf",
                           "--policy", "ga", "--utility", "synthetic:shape=step")
        self.write("again.json", result["scenario"])
        self.assertEqual(self.json("compare", "--scenario", "again.json"), result)

    def test_mistakes_name_the_file(self):
        self.write("key.json", {"polcy": "easy"})
        self.fails("run", "--scenario", "key.json", saying=["key.json", "polcy", "policy"])
        self.write("cut.json", '{"policy":\n')
        self.fails("run", "--scenario", "cut.json", saying="cut.json")


class Logs(WithLog):
    def test_inspect_accounts_for_every_record_and_needs_no_machine(self):
        jobs = [(0, 100, 2), (5, 0, 2, 60), (9, 100, 2, 60)]
        log = self.write("bare.swf", "".join(swf_line(n, *job) + "\n"
                                             for n, job in enumerate(jobs, 1)))
        counts = self.json("inspect", log)["input"]
        self.assertEqual((counts["records"], counts["jobs"]), (3, 2))
        self.assertEqual(counts["dropped"], {"no_runtime": 1})
        self.assertEqual(counts["adjusted"], {"cut_to_limit": 1})
        self.assert_fits_terminal(self.batchlab("inspect", log).stdout)
        self.fails("run", log, saying="--procs")

    def test_converted_logs_give_the_same_run(self):
        for name in "copy.swf", "copy.csv":
            with self.subTest(name):
                self.batchlab("convert", self.log, "-o", name)
                self.assertEqual(self.runs(name, "--procs", 8), self.runs(self.log))

    def test_convert_writes_no_log_that_it_could_not_read(self):
        greedy = self.write("greedy.csv", "job_id,submit,runtime,cores,memory\n7,0,1,1,10TiB\n")
        self.fails("convert", greedy, "-o", "copy.swf", saying=["job 7", "10^10"])
        wide = self.write("wide.swf", "7 0 0 1 1000000 -1 1e10 -1 1 -1 1 1 1 1 1 1 -1 -1\n")
        self.fails("convert", wide, "-o", "copy.csv", saying=["job 7", "peak memory"])

    def test_generated_logs_depend_on_the_seed_alone_and_can_be_run(self):
        for model in "blue", "lublin":
            with self.subTest(model):
                logs = []
                for seed in 1, 2, 1:
                    self.batchlab("generate", f"{model}:jobs=300", "--seed", seed, "-o", "g.swf")
                    logs.append((self.folder / "g.swf").read_text())
                self.assertEqual(logs[0], logs[2])
                self.assertNotEqual(logs[0], logs[1])
                self.assertIn("synthetic", logs[0].lower())
                self.assertEqual(self.json("run", "g.swf", "--check")["input"]["jobs"], 300)


class Help(WithLog):
    def test_version_is_that_of_results(self):
        version = re.fullmatch(r"batchlab (\d+\.\d+\.\d+)\n", self.batchlab("--version").stdout)
        self.assertEqual(version[1], self.json("run", self.log)["version"])

    def test_list_shows_components_with_their_parameters(self):
        everything = self.batchlab("list").stdout
        self.assert_fits_terminal(everything)
        for word in "fcfs", "sjbf", *DEFAULT_POLICIES, "backfill", "shape", "lublin", "swf":
            self.assertRegex(everything, rf"\b{word}\b")
        policies = self.batchlab("list", "policies").stdout
        self.assertIn("sjbf", policies)
        self.assertNotIn("lublin", policies)


class Failures(WithLog):
    def test_a_bad_command_line_has_status_2_and_suggests_what_was_meant(self):
        for line, saying in (("", "compare"),
                             ("comapre", "compare"),
                             ("run log.swf --polcy easy", "--policy"),
                             ("run log.swf --policy", "--policy"),
                             ("run log.swf --policy eazy", "easy"),
                             ("run log.swf --policy prio:backfil=none", "backfill"),
                             ("run log.swf --format jsno", "json"),
                             ("run log.swf --estimates exakt", "exact"),
                             ("run log.swf --procs 0", "--procs"),
                             ("run log.swf --procs 8x", "--procs"),
                             ("run log.swf --arrival-scale nan", "--arrival-scale"),
                             ("run log.swf --arrival-scale 0", "--arrival-scale"),
                             ("run log.swf --arrival-scale 2 --load 0.5", "--load"),
                             ("inspect", "LOG"),
                             ("convert log.swf", "-o"),
                             ("generate lubin -o g.swf", "lublin"),
                             ("list polices", "policies")):
            with self.subTest(line):
                self.fails(*line.split(), status=2, saying=saying)

    def test_bad_input_has_status_1_and_names_the_place(self):
        text = self.log.read_text()
        self.write("word.swf", text.replace(" -1 -1 ", " -1 none "))
        self.write("cut.swf.gz", gzip.compress(text.encode())[:-6])
        self.write("empty.swf", "")
        for name, saying in (("absent.swf", "No such file"), ("word.swf", "word.swf:2"),
                             ("cut.swf.gz", "gzip"), ("empty.swf", "empty")):
            with self.subTest(name):
                self.fails("run", name, saying=[name, saying])

    def test_a_failed_command_leaves_no_file_and_harms_none(self):
        self.write("bad.swf", self.log.read_text() + "5 oops\n" * 5)
        kept = self.write("kept.csv", "precious")
        before = set(self.folder.iterdir())
        for name in "kept.csv", "new.csv":
            self.fails("run", "bad.swf", "--jobs-out", name, saying="bad.swf")
            self.fails("convert", "bad.swf", "-o", name, saying="bad.swf")
        self.assertEqual(set(self.folder.iterdir()), before)
        self.assertEqual(kept.read_text(), "precious")
