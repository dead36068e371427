"""The studies in examples/, at small size."""
import json
import math
import os
import shutil
import subprocess
import sys

import support

# Runs each job at once, so that a merge follows its array.
QSUB = """#!/bin/sh
script=$(cat)
tasks=$(echo "$*" | sed -n 's/.*-J 1-\\([0-9]*\\).*/\\1/p')
echo "$*" >>qsub.log
for index in $(seq "${tasks:-1}"); do
    (cd / && PBS_ARRAY_INDEX=$index sh -c "$script" >&2) || exit 1
done
echo '7[].server'
"""


class ExampleStudies(support.TestCase):
    def setUp(self):
        super().setUp()
        shutil.copytree(support.ROOT / "examples", self.folder / "examples")

    def shrunk(self, name):
        """The path of a small copy of the study, and how many runs that has."""
        path = f"examples/studies/{name}.json"
        study = json.loads((self.folder / path).read_text())
        self.assertTrue(study["description"])
        if name == "purchase":  # resampling users takes four weeks of jobs
            study["scenario"]["generator"] = "mixed:jobs=1200,load=0.01"
        else:
            study["scenario"]["first"] = 200
        study["replications"] = 2
        return self.write(path, study), 2 * math.prod(map(len, study["vary"].values()))

    def test_each_runs(self):
        for name in ("utility", "purchase", "queue-rules", "containment"):
            with self.subTest(name):
                study, runs = self.shrunk(name)
                self.batchlab("sweep", study, "--out", name)
                self.assertEqual(len(self.rows(f"{name}/runs.csv")), runs)
                differences = [row["difference"] for row in self.rows(f"{name}/summary.csv")]
                self.assertTrue(any(float(text) for text in differences if text))

    def test_the_study_of_energy_runs_on_a_log_and_prices_of_the_users(self):
        study = json.loads((self.folder / "examples/energy/study.json").read_text())
        self.write("examples/energy/study.json", {**study, "replications": 2})
        jobs = [
            f"{day * 9 + user},{1704067200 + 86400 * day + 3000 * user},7200,{500 * user},{user}"
            for day in range(35) for user in range(1, 9)
        ]
        self.write("log.csv", "\n".join(["job_id,submit,runtime,cores,user", *jobs, ""]))
        self.write("tariff.csv", "time,price\n00:00,0.3\n12:00,0.1\n")
        self.write("site.json", {"log": "log.csv", "electricity-price": "tariff.csv"})
        self.batchlab("sweep", "examples/energy/study.json", "--scenario", "site.json", "--out",
                      "o")
        saved = {row["measure"]: float(row["difference"] or 0) for row in self.rows("o/summary.csv")
                 if row["metric"] == "energy.cost"}
        self.assertLess(saved["Sleep at once"], saved["Sleep after 1 hour"])
        self.assertLess(saved["Shift by up to 12 hours"], 0)

    def test_the_tables_of_coscheduling_have_a_figure_for_each_case(self):
        script = [sys.executable, "examples/coscheduling/tables.py"]
        for name, table, cases in ("coscheduling", "pays", 10), ("pairing", "pairing", 4):
            with self.subTest(name):
                self.batchlab("sweep", self.shrunk(name)[0], "--out", name)
                done = self.outcome([*script, table, name])
                self.assertEqual(sum("±" in line for line in done.stdout.splitlines()), cases)
        self.write("pairs.csv", "app,neighbour,slowdown\na,a,1\na,b,2\nb,a,1\nb,b,1\n")
        subprocess.run([*script, "measured", "own", "--pairs", "pairs.csv"], cwd=self.folder,
                       check=True)
        self.batchlab("sweep", "own/study.json", "--out", "own/out", "--dry-run")

    def test_the_pbs_array_gives_the_same_files(self):
        study, _ = self.shrunk("purchase")
        self.batchlab("sweep", study, "--out", "direct")
        self.write("bin/qsub", QSUB).chmod(0o755)
        out = "it's $HOME `and` more"
        env = {**os.environ, "BATCHLAB": str(support.BATCHLAB),
               "PATH": f"{self.folder / 'bin'}:{os.environ['PATH']}"}
        done = subprocess.run(["examples/studies/pbs-array.sh", study, out, "3", "-q", "short"],
                              cwd=self.folder, env=env, capture_output=True, check=False)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertIn("depend=afterany:7[].server -q short", (self.folder / "qsub.log").read_text())
        for name in ("runs.csv", "summary.csv"):
            self.assertEqual((self.folder / out / name).read_bytes(),
                             (self.folder / "direct" / name).read_bytes())
