"""What was written against the first release, or stored with it, keeps working.

The fixtures are in tests/compat, where record.py says how they were made. A failure here is mended
in the program and never in a fixture.
"""
import hashlib
import json
import re
import runpy
import shutil

from support import BATCHLAB, ROOT, SANITIZED, TestCase, read_csv

COMPAT = ROOT / "tests/compat"
VERSION = "0.1.0"
FIXTURES = COMPAT / VERSION
HEADERS = sorted((ROOT / "tests/abi/1").rglob("*.h"), key=str)
HEADERS_SHA256 = "5f1fa9660ea8a90f74e2de52559786bae77c0190aeb72404dc122b452399b65b"
RECORD = runpy.run_path(str(COMPAT / "record.py"))


class Compatibility(TestCase):
    def setUp(self):
        super().setUp()
        self.today = RECORD["Release"](ROOT, BATCHLAB.parent, self.folder)


class Scripts(Compatibility):
    def assert_kept(self, fixture, present):
        released = json.loads((FIXTURES / fixture).read_text())
        lost = {where: sorted(set(names) - set(present[where])) if where in present else "all"
                for where, names in released.items()}
        self.assertEqual({where: names for where, names in lost.items() if names}, {})

    def test_commands_flags_choices_and_parameters(self):
        self.assert_kept("words.json", self.today.words())

    def test_json_keys_and_their_types(self):
        self.assert_kept("keys.json", self.today.keys())

    def test_files_and_csv_columns(self):
        self.assert_kept("columns.json", self.today.columns())

    def test_the_script_that_its_manual_named(self):
        done = self.outcome([ROOT / "examples/coscheduling/run.sh", "--seed", "2"],
                            env={"BATCHLAB": str(BATCHLAB), "JOBS": "200"})
        self.assertEqual((done.status, done.stdout.count("| coscheduled |")), (0, 6))
        self.assertEqual(done.stderr.count("This workload is synthetic"), 1)


class Programs(Compatibility):
    def test_the_frozen_headers_are_unedited_and_every_function_in_them_is_called(self):
        headers = b"".join(path.read_bytes() for path in HEADERS)
        self.assertEqual(hashlib.sha256(headers).hexdigest(), HEADERS_SHA256)
        functions = re.findall(r"^BL_API [^(]*?(\w+)\(", headers.decode(), re.MULTILINE)
        programs = "".join(path.read_text() for path in COMPAT.glob("programs/*.c"))
        self.assertGreater(len(functions), 40)
        self.assertEqual([name for name in functions if f"{name}(" not in programs], [])

    def test_a_plug_in(self):
        self.assertEqual(self.today.plugin(), (FIXTURES / "plugin.txt").read_text())

    def test_a_program_that_uses_the_library(self):
        options = ["-fsanitize=address,undefined"] if SANITIZED else []
        self.assertEqual(self.today.library(*options), (FIXTURES / "library.txt").read_text())

    def test_a_python_policy(self):
        if SANITIZED:
            self.skipTest("Python cannot load a sanitized library")
        self.assertEqual(self.today.python(), (FIXTURES / "python.txt").read_text())


class Stored(Compatibility):
    def setUp(self):
        super().setUp()
        shutil.copytree(FIXTURES / "sweep", self.folder / "old")

    def sweep(self, *options, study="study.json", **how):
        return self.batchlab("sweep", study, "--out", "old", *options, **how)

    def versions(self):
        """Of the runs that the tables were made from."""
        return [json.loads((self.folder / "old" / row["result"]).read_text())["version"]
                for row in self.rows("old/runs.csv")]

    def test_a_result_reruns_to_the_same_jobs(self):
        for name in RECORD["RESULTS"]:
            shutil.copy(FIXTURES / f"result-{name}.json", self.folder / "result.json")
            self.assertEqual(self.today.jobs("compare --scenario result.json"),
                             (FIXTURES / f"result-{name}.jobs").read_text())

    def test_a_sweep_is_merged_whole_and_its_version_named(self):
        for table in self.folder.glob("old/*.csv"):
            table.unlink()
        self.write("old/runs/damaged.json", '{"format": 1, "ru')
        done = self.sweep("--merge", "--format", "json")
        self.assertIn(f"made by batchlab {VERSION}", done.stderr)
        self.assertIn(f"made by batchlab {VERSION}", (self.folder / "old/report.html").read_text())
        self.assertEqual(json.loads(done.stdout)["study"]["version"], VERSION)
        for table in "runs.csv", "summary.csv", "groups.csv":
            released = read_csv(FIXTURES / "sweep" / table)
            merged = [{name: row[name] for name in released[0]}
                      for row in self.rows(f"old/{table}")]
            self.assertEqual(merged, released)

    def test_old_runs_do_not_stand_in_for_changed_ones(self):
        self.write("curves.csv", "job_id,turnaround,value\n1,3600,5\n")
        self.assertIn("4 of 8 runs are missing", self.sweep("--merge", status=1).stderr)
        study = json.loads((self.folder / "study.json").read_text())
        study["scenario"]["first"] = 10
        self.write("study.json", study)
        self.assertIn("8 of 8 runs are missing", self.sweep("--merge", status=1).stderr)

    def test_resuming_reruns_old_runs_keeps_their_files_and_never_mixes(self):
        current = self.batchlab("--version").stdout.split()[1]
        self.assertNotEqual(current, VERSION)
        self.sweep("--shard", "1/2")
        self.assertIn("4 of 8 runs are missing", self.sweep("--merge", status=1).stderr)
        self.assertEqual(self.versions(), [current] * 4)
        done = self.sweep()
        self.assertIn(f"8 runs of this study by batchlab {VERSION}", done.stderr)
        self.assertIn("Made 4 runs", done.stderr)
        self.assertNotIn(VERSION, self.sweep("--merge").stderr)
        self.assertEqual(self.versions(), [current] * 8)
        for old in FIXTURES.glob("sweep/runs/*"):
            self.assertEqual((self.folder / "old/runs" / old.name).read_bytes(), old.read_bytes())
