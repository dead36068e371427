"""Studies: their statistics, and that the way in which they are run leaves no trace."""
import math
import os
import statistics
import subprocess
import time

from support import BATCHLAB, SANITIZED, TestCase

STUDY = {"format": 1, "scenario": {"generator": "blue:jobs=1500"}, "replications": 6,
         "vary": {"policy": ["easy", "sjbf"], "load": [0.7, 0.9]}, "baseline": {"policy": "easy"}}


class Sweep(TestCase):
    def sweep(self, study=STUDY, *options, out="out", **how):
        return self.batchlab("sweep", self.write("study.json", study), "--out", out, *options,
                             **how)

    def files(self, out):
        return [(self.folder / out / name).read_bytes() for name in ("runs.csv", "summary.csv")]

    def estimates(self, metric):
        return [row for row in self.rows("out/summary.csv") if row["metric"] == metric]

    def test_threads_shards_and_a_kill_give_the_same_bytes(self):
        self.sweep(STUDY, "--threads", 1, out="one")
        self.sweep(STUDY, "--threads", 2, out="two")
        command = [BATCHLAB, "sweep", "study.json", "--threads", "1", "--out"]
        quiet = {"cwd": self.folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        shards = [subprocess.Popen([*command, "shards", "--shard", f"{i}/3"], **quiet)
                  for i in (1, 2, 3)]
        self.assertEqual([shard.wait() for shard in shards], [0, 0, 0])
        self.sweep(STUDY, "--merge", out="shards")
        with subprocess.Popen([*command, "killed"], **quiet) as victim:
            while len(list(self.folder.glob("killed/runs/*.json"))) < 6 and victim.poll() is None:
                time.sleep(0.001)
            victim.kill()
        next(self.folder.glob("killed/runs/[0-9a-f]*.json")).write_text('{"format": 1, "ru')
        self.assertNotIn("Made 24", self.sweep(out="killed").stderr)
        for out in ("two", "shards", "killed"):
            self.assertEqual(self.files(out), self.files("one"), out)

    def test_the_terminal_names_axes_and_the_scenario_of_a_note(self):
        study = {"format": 1, "scenario": {"log": str(self.swf([(0, 60, 8), (1, 60, 2)]))},
                 "vary": {"policy": ["easy"], "procs": [8, 4]}, "baseline": {"procs": 8}}
        done = self.sweep(study)
        self.assertIn("the baseline is procs = 8", done.stdout)
        self.assertRegex(done.stdout, r"\npolicy +processors +mean wait +p95 wait")
        self.assertRegex(done.stdout, r"[-+]\d+\.\d pt")
        self.assertIn("Rejected jobs neither wait", " ".join(done.stdout.split()))
        self.assertIn("With “easy, 4 processors”: ", done.stdout + done.stderr)

    def test_the_description_heads_the_summary_and_the_page(self):
        study = {"description": "Is 1 < 2?", "scenario": {"generator": "blue:jobs=50"}}
        self.assertEqual(self.sweep(study).stdout.splitlines()[0], "Is 1 < 2?")
        self.assertIn('"question">Is 1 &#60; 2?', (self.folder / "out/report.html").read_text())

    def test_a_note_of_one_replication_says_so(self):
        done = self.sweep({**STUDY, "scenario": {"generator": "poisson:jobs=200,load=2"},
                           "vary": {"policy": ["easy"]}})
        self.assertIn("note: In the first replication: The offered load", done.stderr)
        self.assertIn("note: This workload is synthetic", done.stderr)

    def test_long_labels_are_given_once(self):
        names = [{"name": letter * 70, "procs": 8} for letter in "xy"]
        text = self.sweep({"format": 1, "scenario": {"log": str(self.swf([(0, 60, 8)]))},
                           "vary": {"choice": names}}).stdout
        self.assertEqual(text.count("y" * 70), 1)
        self.assertLessEqual(max(map(len, text.splitlines())), 100)

    def test_differences_are_paired_and_use_students_t(self):
        self.sweep()
        waits = [float(row["wait.mean"]) for row in self.rows("out/runs.csv")]
        differences = [ours - theirs for ours, theirs in zip(waits[18:], waits[6:12])]
        row = self.estimates("wait.mean")[3]
        margin = 2.570582 * statistics.stdev(differences) / math.sqrt(6)
        self.assertEqual((row["policy"], row["load"]), ("sjbf", "0.9"))
        self.assertAlmostEqual(float(row["difference_ci_high"]),
                               statistics.mean(differences) + margin, places=2)
        self.assertEqual(self.estimates("charge.total")[3]["verdict"], "same")

    def test_identical_replications_get_no_interval(self):
        log = self.swf([(i, 100, 5) for i in range(20)])
        done = self.batchlab("compare", log, "--replications", 3, "--format", "csv")
        self.assertIn("identical in every replication", done.stderr)
        self.assertIn("\ncons,wait.mean,3,940.5,,,,,,baseline\n", done.stdout)

    def test_intervals_cover_the_mean_wait_of_an_m_m_c_queue(self):
        if SANITIZED:
            self.skipTest("slow; smaller studies take the same paths")
        servers, load, service = 4, 0.6, 1000
        offered = servers * load
        queued = offered ** servers / math.factorial(servers) / (1 - load)
        chance = queued / (queued + sum(offered ** k / math.factorial(k) for k in range(servers)))
        theory = chance * service / (servers - offered)
        generator = f"poisson:jobs=4000,procs={servers},load={load},runtime={service}"
        self.sweep({"scenario": {"generator": generator, "policy": "fcfs", "warmup": "5%"},
                    "vary": {"seed": list(range(0, 500, 5))}, "replications": 5})
        rows = self.estimates("wait.mean")
        covered = sum(float(row["ci_low"]) <= theory <= float(row["ci_high"]) for row in rows)
        self.assertTrue(89 <= covered <= 99, covered)
        self.assertAlmostEqual(statistics.mean(float(row["mean"]) for row in rows) / theory, 1,
                               delta=0.02)

    def test_a_changed_input_reruns_only_what_reads_it_and_a_failure_loses_nothing(self):
        self.swf([(0, 10, 1)], name="a.swf")
        self.swf([(0, 10, 1)], name="b.swf", procs=9)
        study = {"vary": {"log": ["a.swf", "b.swf"], "policy": ["easy", "cons"]}}
        self.assertIn("Made 4 runs", self.sweep(study).stderr)
        self.assertIn("Made 0 runs", self.batchlab("sweep", "study.json", "--out", "out").stderr)
        self.write("b.swf", "1 2 three\n")
        self.assertIn("2 of 4 runs failed", self.sweep(study, status=1).stderr)
        self.assertEqual([row["log"] for row in self.rows("out/runs.csv")], ["a.swf"] * 2)
        self.swf([(0, 20, 1)], name="b.swf")
        self.assertIn("Made 2 runs", self.sweep(study).stderr)

    def test_parameters_machine_keys_and_variants_are_axes(self):
        self.sweep({"scenario": {"generator": "mixed:jobs=200", "machine": "mixed"},
                    "vary": {"policy": ["easy", "ga"], "policy.population": [3],
                             "machine-set.nodes.gpu.count": [2],
                             "plan": [{"name": "=1+1", "estimates": "exact"}]}})
        last = self.rows("out/runs.csv")[-1]
        self.assertEqual(last["plan"], "'=1+1")
        again = self.json("run", "--scenario", f"out/{last['result']}")
        self.assertEqual(again["scenario"]["policy"], ["ga:population=3"])
        self.assertEqual(again["scenario"]["machine-set"], ["nodes.gpu.count=2"])
        self.assertEqual(again["runs"][0]["wait"]["mean"], float(last["wait.mean"]))

    def test_a_bad_study_is_refused_before_anything_runs(self):
        for change, saying in [
                ({"replication": 3}, "did you mean 'replications'"),
                ({"vary": {"polcy": ["easy"]}}, "did you mean 'policy'"),
                ({"vary": {"load": [0.5, -1]}}, "out of range"),
                ({"vary": {"load": 0.5}}, "list"),
                ({"vary": {"policy": ["ga"], "policy.populaton": [2]}}, "'population'"),
                ({"vary": {"machine": ["mixed"], "machine-set.nodes.gpus.count": [2]}}, "'gpu'"),
                ({"vary": {"log": ["absent.swf"]}, "baseline": {}}, "absent.swf"),
                ({"baseline": {"policy": "cons"}}, "choose from: easy, sjbf"),
                ({"replications": 90000}, "360,000 runs")]:
            with self.subTest(change):
                self.assertIn(saying, self.sweep({**STUDY, **change}, status=1).stderr)
                self.assertFalse((self.folder / "out").exists())

    def test_a_dry_run_lists_the_runs_and_makes_none(self):
        self.assertEqual(self.sweep(STUDY, "--dry-run").stdout.count("to run"), 24)
        self.assertFalse((self.folder / "out").exists())

    def test_a_job_array_keeps_odd_names_as_text(self):
        # It stands in for Slurm, running each task at once.
        self.write("bin/sbatch", '#!/bin/sh\necho "$*" >>calls\ncase $* in\n'
                   '*--array=1-2*) for i in 1 2; do SLURM_ARRAY_TASK_ID=$i sh shard.sh; done ;;\n'
                   '*) sh merge.sh ;;\nesac >/dev/null && echo "41;cluster"\n').chmod(0o755)
        out = "it's $(touch x) `a` \"b\"\n%j"
        self.sweep(STUDY, "--slurm", "--tasks", 2, "--sbatch=-p short", out=out,
                   env={"PATH": f"{self.folder}/bin:{os.environ['PATH']}"})
        self.sweep()
        self.assertEqual(self.files(out), self.files("out"))
        self.assertIn("--dependency=afterany:41 -p short merge.sh",
                      (self.folder / out / "slurm/calls").read_text())

    def test_a_job_array_stays_within_max_array_size(self):
        study = {"scenario": {"generator": "poisson:jobs=5"}, "replications": 1200}
        for options, tasks in ((), 1000), (("--max-array-size=101",), 100), \
                (("--max-array-size=5000",), 1200):
            done = self.sweep(study, "--slurm", "--dry-run", "--tasks=2000", *options)
            self.assertIn(f"--array=1-{tasks},", done.stderr)
            self.assertEqual("MaxArraySize" in done.stderr, tasks < 1200)
            self.assertIn(f'_ID/{tasks}"', (self.folder / "out/slurm/shard.sh").read_text())
