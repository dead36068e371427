"""The Python package, its examples and its installation."""
import copy
import gc
import importlib
import importlib.util
import os
import runpy
import shutil
import subprocess
import sys
import unittest
import weakref
from unittest import mock

from support import BATCHLAB, HANG_SECONDS, ROOT, SANITIZED, TestCase

LIBRARY = {"BATCHLAB_LIBRARY": str(BATCHLAB.parent / "libbatchlab.so")}
EXAMPLES = ROOT / "examples/python"
BLOCKED = [(0, 100, 6), (1, 50, 8), (2, 500, 2), (3, 20, 2)]


def starts(result):
    return [job["start"] for job in result.jobs()]


@unittest.skipIf(SANITIZED, "Python cannot load a sanitized library")
class PackageCase(TestCase):
    @classmethod
    def setUpClass(cls):
        with mock.patch.dict(os.environ, LIBRARY), \
                mock.patch.object(sys, "path", [str(ROOT / "python"), *sys.path]):
            cls.package = importlib.import_module("batchlab")
        cls.Easy = runpy.run_path(str(EXAMPLES / "easy.py"))["Easy"]

    def refuses(self, saying):
        return self.assertRaisesRegex(self.package.Error, saying)

    def execute(self, *command, **env):
        inherited = {name: value for name, value in os.environ.items()
                     if name not in ("PYTHONPATH", "BATCHLAB_LIBRARY")}
        done = subprocess.run(command, cwd=self.folder, env={**inherited, **env}, text=True,
                              capture_output=True, timeout=HANG_SECONDS, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def python(self, *arguments):
        return self.execute(sys.executable, "-B", *arguments, PYTHONPATH=str(ROOT / "python"),
                            **LIBRARY)


class Runs(PackageCase):
    def test_jobs_have_their_energy_if_the_machine_gives_its_power(self):
        log = str(self.swf([(0, 3600, 1), (0, 3600, 3)]))
        node = {"name": "n", "count": 1, "cores": 4, "power": {"idle": 4000}}
        result = self.package.run(log, machine=str(self.write("m.json", {"nodes": [node]})),
                                  policy="easy", carbon=500)
        self.assertEqual([(job["energy_kwh"], job["carbon_kg"], job.get("energy_cost"))
                          for job in result.jobs()], [(1, 0.5, None), (3, 1.5, None)])
        self.assertNotIn("energy_kwh", self.package.run(log, policy="easy").jobs()[0])

    def test_rows_are_the_programs(self):
        result = self.package.run(policy=["easy", "fcfs"], first=300, arrival_scale=0.5, check=True)
        options = ("compare", "--policy=easy", "--policy=fcfs", "--first=300",
                   "--arrival-scale=0.5", "--check")
        self.assertEqual(result.document["runs"], self.json(*options)["runs"])
        header = self.batchlab(*options, "--format=csv").stdout.splitlines()[0]
        self.assertEqual(list(result.runs[0]), header.split(","))

    def test_a_job_under_way_at_a_warm_start_finishes(self):
        log = self.swf([(0, 100, 1, 100, 1, 1, 0), (50, 10, 1, 10, 1, 1, 0)])
        result = self.package.run(log, from_="50s", warm_start=True)
        self.assertEqual([row["state"] for row in result.jobs()], ["finished"] * 2)

    def test_classes_and_names_keep_their_order(self):
        result = self.package.run(self.swf(BLOCKED), policy=["fcfs", self.Easy(), "easy"])
        self.assertEqual([row["policy"] for row in result.runs], ["fcfs", "Easy", "easy"])
        self.assertEqual(starts(result), [0, 100, 150, 150] + [0, 100, 150, 3] * 2)

    def assert_easy_matches(self, workload):
        ours, built_in = (self.package.run(workload, policy=policy)
                          for policy in (self.Easy(), "easy"))
        self.assertGreater(built_in.runs[0]["wait.mean"], 0)
        self.assertTrue(starts(ours) == starts(built_in))

    def test_easy_gives_the_built_in_schedule_on_kth(self):
        log = self.data("swf/KTH-SP2-1996-2.1-cln.swf.gz")
        self.assert_easy_matches(self.package.Workload(log, check=True))

    def test_easy_gives_the_built_in_schedule_in_hard_cases(self):
        for options in ({"from_": "20d", "until": "25d", "warm_start": True},
                        {"first": 2000, "predictor": "last2", "load": 0.9}):
            with self.subTest(options):
                self.assert_easy_matches(self.package.Workload(**options))

    def test_a_plugin_loads(self):
        self.execute("cc", "-shared", "-fPIC", f"-I{ROOT}/include", "-o", "easy.so",
                     ROOT / "examples/plugin/easy.c")
        result = self.package.run(self.swf(BLOCKED), policy=f"plugin:path={self.folder}/easy.so")
        self.assertEqual(starts(result), [0, 100, 150, 3])

    def test_bad_input_is_named(self):
        log = self.swf(BLOCKED)
        for source, options, saying in (
                (self.folder / "absent.swf", {}, "absent.swf"), (log, {"lod": 1}, "lod"),
                (log, {"policy": "eazy"}, "eazy"), (log, {"report": "a.html"}, "program only"),
                (log, {"policy": "easy\0"}, "NUL"),
                (self.package.Workload(log), {"timezone": "UTC"}, "give it to Workload")):
            with self.subTest(saying), self.refuses(saying):
                self.package.run(source, **options)
        with self.assertRaisesRegex(TypeError, "instance of Policy"):
            self.package.run(log, policy=self.Easy)

    def test_a_policys_exception_reaches_the_caller(self):
        policy = self.Easy()
        policy.schedule = lambda simulation: 1 / 0
        with self.assertRaises(ZeroDivisionError):
            self.package.run(self.swf(BLOCKED), policy=policy)

    def test_an_idle_policy_is_an_error(self):
        policy = self.Easy()
        policy.name, policy.schedule = "idler", lambda simulation: None
        with self.refuses("policy idler"):
            self.package.run(self.swf(BLOCKED), policy=policy)

    def test_a_workload_lasts_exactly_as_long_as_its_results(self):
        workload = self.package.Workload(self.swf(BLOCKED))
        handle = weakref.ref(workload._handle)
        result = self.package.run(workload, policy=["easy", self.Easy()])
        del workload
        gc.collect()
        self.assertIsNotNone(handle())
        self.assertEqual([job["id"] for job in result.jobs()], list("12341234"))
        del result
        self.assertIsNone(handle())


class Steps(PackageCase):
    def blocked(self):
        """A simulation at time 2, with its first job running."""
        simulation = self.package.Simulation(self.swf(BLOCKED))
        simulation.advance()
        simulation.start(simulation.arrived[0])
        simulation.advance()
        simulation.advance()
        return simulation

    def test_reservations(self):
        simulation = self.blocked()
        wide, long = simulation.waiting
        self.assertEqual((simulation.now, simulation.cores, simulation.free_cores), (2, 8, 2))
        self.assertEqual((wide.index, wide.cores, wide.planned, wide.submit), (1, 8, 50, 1))
        self.assertEqual(simulation.reserve(wide), 100)
        self.assertFalse(simulation.try_start(wide))
        self.assertEqual(simulation.earliest(long), 150)
        with self.refuses("at time 2 s: .* does not fit"):
            simulation.start(long)
        simulation.release(wide)
        self.assertEqual(simulation.reserve(long), 2)
        simulation.start(long)
        self.assertEqual((long.start, simulation.free_cores), (2, 0))

    def test_values_and_waking(self):
        simulation = self.blocked()
        job = simulation.waiting[0]
        self.assertGreater(simulation.value(job, 51), simulation.value(job, float("inf")))
        simulation.wake(2.5)
        simulation.advance()
        self.assertEqual((simulation.now, simulation.arrived), (2.5, []))

    def test_stale_objects_are_refused(self):
        simulation, other = self.blocked(), self.blocked()
        first, waiting = simulation.running[0], simulation.waiting[0]
        while not simulation.ended:
            simulation.advance()
        self.assertEqual(simulation.ended, [first])
        for job in first, other.waiting[0]:
            for action in simulation.start, simulation.reserve, lambda j: simulation.value(j, 0):
                with self.refuses("is not waiting"):
                    action(job)
        with self.assertRaises(TypeError):
            copy.copy(simulation)
        simulation.reserve(waiting)
        simulation.close()
        for action in simulation.advance, lambda: simulation.start(waiting):
            with self.refuses("closed"):
                action()
        with self.refuses("no result"):
            simulation.result()
        self.assertEqual(waiting.cores, 8)


class Examples(PackageCase):
    def test_rows(self):
        log = self.swf([(100 * i, 400, 1 + i % 8) for i in range(50)])
        self.assertEqual(self.python(EXAMPLES / "rows.py", log).count("mean wait"), 6)

    def test_easy(self):
        self.assertEqual(self.python(EXAMPLES / "easy.py", self.swf(BLOCKED)),
                         "easy: mean wait 61.750 s\nEasy: mean wait 61.750 s\n")

    @unittest.skipUnless(importlib.util.find_spec("pip"), "needs python3-pip")
    def test_pip_installs_a_package_that_outlives_the_checkout(self):
        checkout = self.folder / "checkout"
        shutil.copytree(ROOT / "python", checkout / "python")
        for name in "pyproject.toml", "LICENSE", "sim/version.h":
            self.write(f"checkout/{name}", (ROOT / name).read_bytes())
        self.execute(sys.executable, "-m", "pip", "install", "--no-index", "--no-cache-dir",
                     "--disable-pip-version-check", "--target=site", checkout, **LIBRARY)
        shutil.rmtree(checkout)
        self.assertIn("Easy: mean wait 61.750 s", self.execute(
            sys.executable, EXAMPLES / "easy.py", self.swf(BLOCKED), PYTHONPATH="site"))
