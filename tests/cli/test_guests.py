"""Predictors and selectors as plug-ins, and classes in Python under the program's own commands."""
import json
import os
import runpy
import signal
import subprocess
import sys
import textwrap
import threading
import unittest

from support import BATCHLAB, HANG_SECONDS, ROOT, SANITIZED, TestCase
from test_python import PackageCase, starts

PYTHON = ROOT / "examples/python"
PLUGIN = ROOT / "examples/plugin"
POOL = ("--first", 300, "--load", 1.2)
CLUSTER = ("--generator", "mixed:jobs=150,load=1.5", "--machine", "mixed")
SELECTOR = """#include <batchlab.h>
#include <stdlib.h>
static int emptier_first(const void *left, const void *right) {
    const bl_free_node *a = *(const bl_free_node **)left, *b = *(const bl_free_node **)right;
    return a->free_cores != b->free_cores ? b->free_cores - a->free_cores : a->number - b->number;
}
static const bl_param params[] = {{"fault", BL_PARAM_INTEGER}, {0}};
static bool choose(void *fault, bl_view *view, const bl_request *job, bl_time start,
                   const bl_free_node **nodes, size_t *count, bl_error *error) {
    static bl_free_node copy;
    qsort(nodes, *count, sizeof *nodes, emptier_first);
    switch (*(int64_t *)fault) {
    case 1: nodes[1] = nodes[0]; break;
    case 2: copy = *nodes[0]; nodes[0] = &copy; break;
    case 3: *count = 1; break;
    case 4: ++*count; break;
    case 5: bl_view_try_start(view, job); break;
    case 6: bl_plan_earliest(bl_view_plan(view), job, BL_NEVER); break;
    case 7: return false;
    }
    return true;
}
static const bl_node_selector mine = {{"mine", "", params, sizeof(int64_t)}, .choose = choose};
BL_SELECTOR_PLUGIN(mine);
"""


class GuestCase(TestCase):
    def schedule(self, *arguments):
        self.batchlab("run", *arguments, "--check", "--jobs-out", "j.csv")
        return [(row["starting_time"], row["nodes"]) for row in self.rows("j.csv")]

    def plugin(self, source):
        self.compile(source, "-shared", "-fPIC", "-o", "mine.so")
        return "plugin:path=mine.so"

    def four_nodes(self):
        return "--machine", self.write("m.json", {"nodes": [{"name": "n", "count": 4, "cores": 4}],
                                                  "sharing": "shared"})


class Plugins(GuestCase):
    def test_a_selector_that_imitates_a_built_in_one_gives_its_schedule(self):
        log = self.swf([(3 * n, 20 + n * 7 % 31, 1 + n * 5 % 7, 60) for n in range(60)])
        mine = self.plugin(self.write("mine.c", SELECTOR))
        for policy in "easy", "cons", "value":
            own, built_in, first = (
                self.schedule(log, *self.four_nodes(), "--policy", policy, "--select", way)
                for way in (mine, "least-loaded", "first-fit"))
            self.assertEqual(own, built_in)
            self.assertNotEqual(own, first)

    def test_each_bad_choice_has_its_own_message(self):
        mine, log = self.plugin(self.write("mine.c", SELECTOR)), self.swf([(0, 9, 6)])
        for fault, saying in enumerate(
                ["for job 1: it chose node 0 twice", "position 0 is not one of the nodes",
                 "give 4 of the 6 cores", "only 4 were offered", "outside",
                 "may not use the plan", "failed without a message"], 1):
            self.fails("run", log, *self.four_nodes(), "--select", f"{mine},fault={fault}",
                       saying=[f"selector {mine},fault={fault}, at time 0 s", saying])
        self.fails("run", log, "--select", mine, saying="needs nodes")
        self.fails("run", log, "--predictor", mine, saying="BL_PREDICTOR_PLUGIN(your_predictor)")
        self.fails("run", log, "--select", "mine.so", saying="write plugin:path=mine.so", status=2)

    def test_a_predictor_reads_a_column_and_corrects_itself(self):
        # Job 3 may pass job 2 only if job 1 is expected to last for 50 s more. That guess doubles
        # to 80 s before job 4 brings a pass, and to 160 s before job 5 does.
        log = self.write("log.csv", "job_id,submit,runtime,cores,limit,guess,actual\n"
                                    "1,0,500,4,900,20,500\n2,1,10,8,10,,10\n3,2,50,4,50,,50\n"
                                    "4,45,1,8,1,,1\n5,90,1,8,1,,1\n")
        mine = self.plugin(PLUGIN / "stated.c")
        starts = [[float(start) for start, _ in self.schedule(log, "--procs", 8, "--predictor", by)]
                  for by in ("none", mine)]
        self.assertEqual([each[:3] for each in starts], [[0, 500, 2], [0, 500, 90]])
        self.fails("run", log, "--procs", 8, "--predictor", f"{mine},column=actual",
                   saying="'actual' is withheld")


@unittest.skipIf(SANITIZED, "Python keeps its memory to the end")
class Python(GuestCase):
    def environment_with(self, env):
        return super().environment_with({"BATCHLAB_PYTHON": sys.executable, **(env or {})})

    def mine(self, text):
        self.write("mine.py", "import batchlab\n" + textwrap.dedent(text))
        return "python:path=mine.py"

    def test_a_policy_gives_the_schedule_of_the_one_that_it_imitates(self):
        log = self.write("log.csv", "job_id,submit,runtime,cores,user,cancel\n" + "".join(
            f"{n},{3 * n},{20 + n * 7 % 31},{1 + n * 5 % 7},u{n % 3},{3 * n + 90}\n"
            for n in range(60)))
        for jobs in POOL, (log, "--procs", 8, "--limit", "per=user,jobs=1"):
            self.assertEqual(self.schedule(*jobs, "--policy", f"python:path={PYTHON}/easy.py"),
                             self.schedule(*jobs, "--policy", "easy"))

    def test_the_examples_pass_over_a_job_that_a_start_has_just_held(self):
        log = self.swf([(0, 100, 4, 100, 1), (1, 100, 1, 100, 2), (1, 9, 1, 9, 2),
                        (1, 9, 8, 9, 3), (1, 900, 1, 900, 4)])
        jobs = log, "--limit", "per=user,jobs=1", "--policy"
        for example in f"python:path={PYTHON}/easy.py", self.plugin(PLUGIN / "easy.c"):
            self.assertEqual(self.schedule(*jobs, example), self.schedule(*jobs, "easy"))

    def test_a_running_jobs_planned_time_follows_its_correction(self):
        mine = self.mine("""
            class Short(batchlab.Predictor):
                def predict(self, view, job):
                    return 10
            class Mine(batchlab.Policy):
                def schedule(self, simulation):
                    for job in simulation.running:
                        print("planned", job.planned)
                    for job in simulation.waiting:
                        simulation.start(job)""")
        done = self.batchlab("run", self.swf([(0, 50, 1, 99), (20, 9, 1)]), "--policy", mine,
                             "--predictor", mine)
        self.assertIn("planned 99.0", done.stderr)

    def test_a_file_that_serves_two_roles_and_a_branch_can_pickle_its_objects(self):
        mine = self.mine("""
            import pickle
            class First(batchlab.Selector):
                def choose(self, view, job, start, nodes):
                    pickle.dumps(self)
                    return nodes
            class Mine(batchlab.Policy):
                def schedule(self, simulation):
                    for job in simulation.waiting:
                        with batchlab.Branch(simulation) as branch:
                            branch.play("responsive")
                        pickle.dumps(self)
                        simulation.start(job)""")
        self.assertEqual(len(self.schedule(self.swf([(0, 9, 1), (1, 9, 1)]), *self.four_nodes(),
                                           "--policy", mine, "--select", mine)), 2)

    def test_a_predictor_gives_the_schedule_of_the_one_that_it_imitates(self):
        own, built_in, none = (self.schedule(*POOL, "--policy", "sjbf", "--predictor", predictor)
                               for predictor in (f"python:path={PYTHON}/advisers.py", "last2",
                                                 "none"))
        self.assertEqual(own, built_in)
        self.assertNotEqual(own, none)

    def test_a_selector_gives_the_schedule_of_the_same_one_in_c(self):
        own, in_c, first = (self.schedule(*CLUSTER, "--select", way) for way in (
            f"python:path={PYTHON}/advisers.py", self.plugin(PLUGIN / "fullest.c"), "first-fit"))
        self.assertEqual(own, in_c)
        self.assertNotEqual(own, first)

    def test_each_run_begins_afresh_on_any_threads(self):
        mine = self.mine("""
            import random
            made = []
            class Mine(batchlab.Policy):
                def __init__(self):
                    made.append(self)
                    print("made", len(made))
                def schedule(self, simulation):
                    for job in sorted(simulation.waiting, key=lambda job: random.random()):
                        simulation.try_start(job)
            """)
        command = ["compare", *POOL, "--format", "json"]
        for label in "abc":
            command += ["--policy", f"{mine},label={label}"]
        one, many = (self.batchlab(*command, "--threads", threads) for threads in (1, 3))
        self.assertEqual(one.stdout, many.stdout)
        self.assertEqual(many.stderr.count("made 1\n"), 3)
        self.assertNotIn("Traceback", many.stderr)
        self.assertEqual(len({run["wait"]["mean"] for run in json.loads(one.stdout)["runs"]}), 1)

    def test_a_branch_does_not_seed_again(self):
        mine = self.mine("""
            import random
            class Same(batchlab.Selector):
                def choose(self, view, job, start, nodes):
                    return nodes
            class Mine(batchlab.Policy):
                def schedule(self, simulation):
                    for job in simulation.waiting:
                        batchlab.Branch(simulation).close()
                        print("drew", random.random())
                        simulation.start(job)
            """)
        said = self.batchlab("run", self.swf([(0, 9, 1), (1, 9, 1)]), *self.four_nodes(),
                             "--policy", mine, "--select", mine).stderr
        self.assertEqual(len({line for line in said.splitlines() if "drew" in line}), 2)

    def test_a_sweep_varies_a_parameter_and_notices_an_edit(self):
        source = (PYTHON / "weighted.py").read_text()
        self.write("study/s.json", {"scenario": {"first": 300, "load": 1.2,
                                                 "policy": "python:path=mine.py"},
                                    "vary": {"policy.weight": [0, 9]}})

        def waits(text):
            self.write("study/mine.py", text)
            self.batchlab("sweep", "study/s.json", "--out", "out")
            return [row["wait.mean"] for row in self.rows("out/runs.csv")]

        first = waits(source)
        self.assertNotEqual(*first)
        self.assertEqual(waits(source.replace("= weight\n", "= 9 - weight\n")), first[::-1])

    def test_tune_searches_over_a_parameter(self):
        mine = f"python:path={PYTHON}/weighted.py"
        printed = self.batchlab("tune", *POOL, "--policy", f"{mine},weight=3", "--vary",
                                "policy.weight=0,9", "--runs", 4).stdout
        self.assertRegex(printed, r"\nweight +3 +[039]\b")

    def test_tune_says_that_a_range_of_whole_ends_has_nothing_between(self):
        done = self.batchlab("tune", self.swf([(0, 9, 8), (1, 9, 8)]), "--policy",
                             f"python:path={PYTHON}/weighted.py", "--vary", "policy.weight=0..1")
        self.assertIn("tries only whole numbers", " ".join((done.stdout + done.stderr).split()))

    def test_an_exception_is_shown_with_the_users_file_and_line(self):
        mine = self.mine("""
            class Mine(batchlab.Policy):
                def schedule(self, simulation):
                    return 1 / 0
            class Other(batchlab.Policy):
                def schedule(self, simulation):
                    simulation.number(simulation.waiting[0], "runtime")
            """)
        done = self.fails("run", *POOL, "--policy", f"{mine},class=Mine",
                          saying=["ZeroDivisionError", '"mine.py", line 5, in schedule', "1 / 0"])
        self.assertNotIn("_guests", done.stderr)
        self.fails("run", *POOL, "--policy", f"{mine},class=Other",
                   saying=["unknown feature 'runtime'", '"mine.py", line 8'])
        self.fails("run", *POOL, "--policy", mine, saying="choose one, as in class=Mine")
        self.fails("run", *POOL, "--policy", self.mine("def f(:"),
                   saying=["SyntaxError", '"mine.py", line 2'])

    def test_each_bad_setting_has_its_own_message(self):
        weighted = f"python:path={PYTHON}/weighted.py"
        for option, value, saying in [
                ("--policy", f"{weighted},wieght=2", "did you mean 'weight'"),
                ("--policy", f"{weighted},weight=high", "weight: 'high' is not a number"),
                ("--policy", "python:path=absent.py", "absent.py: No such file"),
                ("--predictor", weighted, "no subclass of batchlab.Predictor")]:
            self.fails("run", *POOL, option, value, saying=saying)
        self.fails("run", "--policy", "mine.py", saying="write python:path=mine.py", status=2)
        self.fails("run", *POOL, "--policy", weighted, env={"BATCHLAB_PYTHON": "./absent"},
                   saying="set BATCHLAB_PYTHON")

    def test_bad_answers_are_refused(self):
        mine = self.mine("""
            class Guess(batchlab.Predictor):
                def predict(self, view, job):
                    return float("nan")
            class Twice(batchlab.Selector):
                def choose(self, view, job, start, nodes):
                    return nodes + nodes
            """)
        self.fails("run", *POOL, "--predictor", mine, saying="predict() returned nan")
        self.fails("run", *CLUSTER, "--select", mine, saying="is there twice")

    def test_ctrl_c_ends_a_policy_that_never_returns(self):
        mine = self.mine("""
            class Mine(batchlab.Policy):
                def schedule(self, simulation):
                    print("looping")
                    while True:
                        pass
            """)
        with subprocess.Popen([BATCHLAB, "run", "--first", "9", "--policy", mine], cwd=self.folder,
                              env=self.environment_with({}), stderr=subprocess.PIPE,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
                              ) as program:
            self.assertIn(b"looping\n", program.stderr)
            program.send_signal(signal.SIGINT)
            self.assertEqual(program.wait(HANG_SECONDS), -signal.SIGINT)


class Package(PackageCase):
    def test_each_run_gets_its_own_copy_of_a_predictor(self):
        mine = runpy.run_path(str(PYTHON / "advisers.py"))["LastTwo"]()
        own, built_in = (self.package.run(policy=["sjbf", self.Easy()], predictor=predictor,
                                          first=300, load=1.2) for predictor in (mine, "last2"))
        self.assertEqual(starts(own), starts(built_in))
        self.assertEqual(own.document["scenario"]["predictor"], "python:object=LastTwo")
        self.assertEqual(mine.latest, {})

    def test_a_simulation_reads_features_but_no_outcome(self):
        log = self.write("log.csv", "job_id,submit,runtime,cores,gb,elapsed\n1,0,70,1,2.5,70\n")
        simulation = self.package.Simulation(log, procs=1)
        simulation.advance()
        job, = simulation.waiting
        self.assertEqual((simulation.number(job, "GB"), simulation.text(job, "id")), (2.5, "1"))
        self.assertNotIn("70", [simulation.text(job, name) for name in simulation.features])
        with self.refuses("'elapsed' is withheld"):
            simulation.number(job, "elapsed")
        simulation.close()
        with self.refuses("no decision is open"):
            simulation.text(job, "id")

    def test_a_view_that_is_kept_answers_no_more(self):
        kept = []

        class Keeper(self.package.Predictor):
            def predict(self, view, job):
                kept.append((view, job))

        self.package.run(predictor=Keeper(), first=3)
        view, job = kept[0]
        with self.refuses("only during a call"):
            view.text(job, "user")

    def test_ctrl_c_reaches_the_caller_wherever_it_falls(self):
        class Idle(self.package.Predictor):
            def predict(self, view, job):
                begun.set()

        def interrupt():
            begun.wait()
            os.kill(os.getpid(), signal.SIGINT)

        self.addCleanup(signal.signal, signal.SIGINT,
                        signal.signal(signal.SIGINT, signal.default_int_handler))
        jobs = self.package.Workload(first=50000)
        for _ in range(5):
            begun = threading.Event()
            threading.Thread(target=interrupt).start()
            with self.assertRaises(KeyboardInterrupt):
                self.package.run(jobs, predictor=Idle())
            self.assertIs(signal.getsignal(signal.SIGINT), signal.default_int_handler)
