"""Branches and the learning environment, in Python, and their examples."""
import contextlib
import gc
import importlib.util
import io
import math
import random
import re
import runpy
import unittest
import weakref

import test_python
from support import ROOT
from test_python import BLOCKED, EXAMPLES, starts

CROWDED = {"generator": "blue:jobs=600", "load": 1.2}
CLUSTER = {**CROWDED, "machine": "blue-horizon"}
QUICK_AND_SLOW = [(20 * i, 30 if i % 3 else 200, 5 + i % 4) for i in range(200)]


class Branches(test_python.PackageCase):
    def at_last_arrival(self, jobs, **options):
        """A simulation that has run EASY up to the decision at which the last job arrives."""
        simulation = self.package.Simulation(self.swf(jobs), **options)
        while simulation.advance() and simulation.now < jobs[-1][0]:
            self.Easy().schedule(simulation)
        return simulation

    def test_by_hand_and_by_a_policy_it_foretells_a_run_with_exact_estimates(self):
        simulation = self.at_last_arrival(BLOCKED, estimates="exact")
        played = self.package.Branch(simulation).play("easy")
        branch = self.package.Branch(simulation)
        self.assertEqual(branch.forecast()[0], (0, 0, math.inf))
        self.assertEqual(branch.forecast()[1].bounded_slowdown(), math.inf)
        for run in branch, simulation:
            self.Easy().schedule(run)
            while run.advance():
                self.Easy().schedule(run)
        self.assertEqual(branch.forecast(), played)
        for index, job in enumerate(simulation.result().jobs()):
            self.assertEqual((played[index].end, played[index].wait,
                              played[index].bounded_slowdown()),
                             (job["end"], job["wait"], job["bounded_slowdown"]))

    def test_jobs_run_as_requested_or_as_planned(self):
        log = self.write("jobs.csv", "job_id,submit,runtime,limit,cores,user\n"
                                     "1,0,10,500,1,a\n2,0,30,500,1,a\n3,100,77,500,1,a\n")
        simulation = self.package.Simulation(log, procs=2, predictor="last2")
        while simulation.advance() and simulation.now < 100:
            self.Easy().schedule(simulation)
        self.assertEqual(self.package.Branch(simulation).play("fcfs"), {2: (100, 100, 600)})
        self.assertEqual(self.package.Branch(simulation, "planned").play("fcfs"),
                         {2: (100, 100, 120)})

    def test_a_branch_of_a_branch_keeps_the_jobs_indices_and_outlasts_it(self):
        simulation = self.at_last_arrival(BLOCKED, estimates="exact")
        with self.package.Branch(simulation) as branch:
            branch.start(branch.job(simulation.waiting[1]))
            self.assertTrue(branch.advance())
            self.assertEqual((branch.now, [job.index for job in branch.ended]), (100, [0]))
            twig = self.package.Branch(branch)
        self.assertEqual({index: job.start for index, job in twig.play("fcfs").items()},
                         {1: 503, 2: 3, 3: 553})
        self.assertEqual([job.index for job in simulation.waiting], [1, 2, 3])

    def test_misuse(self):
        with self.refuses("no decision is open"):
            self.package.Branch(self.package.Simulation(self.swf(BLOCKED)))
        simulation = self.at_last_arrival(BLOCKED)
        with self.refuses("'requested' or 'planned', not 'true'"):
            self.package.Branch(simulation, "true")
        branch = self.package.Branch(simulation)
        with self.refuses(r"in a branch, at time 3 s: .* pass branch\.job\(job\)"):
            branch.start(simulation.waiting[-1])
        with self.refuses("is not waiting in this simulation"):
            simulation.start(branch.waiting[-1])
        with self.refuses("easy"):
            branch.play("eazy")
        with self.refuses("read its forecast"):
            branch.result()
        simulation.close()
        with self.refuses("is closed"):
            branch.play("easy")

    def test_a_forgotten_branch_is_freed_and_keeps_its_run_until_then(self):
        branch = self.package.Branch(self.at_last_arrival(BLOCKED))
        gc.collect()
        self.assertTrue(branch.advance())
        handle = weakref.ref(branch._handle)
        del branch
        self.assertIsNone(handle())

    def test_a_policy_that_the_library_calls_may_branch(self):
        log, example = self.swf(QUICK_AND_SLOW[:30]), EXAMPLES / "look_ahead.py"
        stepped = self.package.run(log, policy=runpy.run_path(str(example))["LookAhead"]())
        called = self.package.run(log, policy=f"python:path={example}")
        self.assertEqual(starts(called), starts(stepped))

    def test_the_examples_agree_and_beat_the_policy_that_they_play(self):
        self.compile(ROOT / "examples/plugin/look_ahead.c", "-shared", "-fPIC", "-o", "ahead.so",
                     "-lm")
        policies = ["easy", f"plugin:path={self.folder}/ahead.so",
                    runpy.run_path(str(EXAMPLES / "look_ahead.py"))["LookAhead"]()]
        result = self.package.run(policy=policies, first=200, estimates="exact", check=True,
                                  **CROWDED)
        self.assertEqual(starts(result)[200:400], starts(result)[400:])
        easy, ahead, _ = (row["bounded_slowdown.mean"] for row in result.runs)
        self.assertLess(ahead, easy)


def play(env, choose, **how):
    """Each step's observation and reward, and the metrics."""
    observation, info = env.reset(**how)
    steps, is_over = [(observation, 0)], False
    while not is_over:
        observation, reward, is_over, _, info = env.step(choose(info["action_mask"]))
        steps.append((observation, reward))
    return steps, info["metrics"]


def at_random():
    chance = random.Random(1)
    return lambda mask: chance.randrange(sum(mask))


class Environments(test_python.PackageCase):
    def test_choosing_the_oldest_is_easy_or_fcfs(self):
        for options in CROWDED, CLUSTER, {**CROWDED, "limit": "per=user,jobs=2"}:
            for backfill, policy in (True, "easy"), (False, "fcfs"):
                env = self.package.Environment(jobs=150, visible=4, backfill=backfill, **options)
                _, metrics = play(env, lambda mask: 0, seed=1)
                self.assertGreater(metrics["wait.mean"], 0)
                self.assertEqual(starts(env.simulation.result()), starts(env.run(policy)))

    def test_rewards_come_on_the_way_and_sum_to_the_metric(self):
        for objective in "wait", "bounded_slowdown":
            for options in {}, {"warmup": "20%"}, {"slowdown_bound": 600}:
                env = self.package.Environment(jobs=100, objective=objective, **CROWDED, **options)
                steps, metrics = play(env, at_random(), seed=2)
                rewards = [reward for _, reward in steps]
                self.assertAlmostEqual(-sum(rewards), metrics[f"{objective}.mean"])
                if "warmup" not in options:
                    self.assertLessEqual(max(rewards), 1e-6)
                    self.assertLess(sum(rewards[:-1]), rewards[-1])

    def test_an_observation_has_a_row_for_each_job_that_the_mask_allows(self):
        env = self.package.Environment(jobs=300, visible=3, **CLUSTER)
        masks = []
        steps, _ = play(env, lambda mask: masks.append((mask, env.action_masks())) or 2, seed=1)
        self.assertEqual({sum(mask) for mask, _ in masks}, {1, 2, 3})
        for (rows, _), (mask, asked) in zip(steps, masks):
            self.assertEqual(([row[0] == 1 for row in rows], asked), (mask, mask))
            self.assertEqual({len(row) for row in rows}, {len(env.features)})
            self.assertTrue(all(0 <= value <= 1 for row in rows for value in row))

    def test_nothing_shows_a_run_time_before_its_job_ends(self):
        def steps_with(runtime):
            rows = [f"{i},{10 * i},{runtime + i},900,{1 + i % 4}" for i in range(30)]
            log = self.write("jobs.csv",
                             "\n".join(["job_id,submit,runtime,limit,cores", *rows]))
            env = self.package.Environment(log, procs=40, jobs=30, held_out=0)
            times = []
            steps, _ = play(env, lambda mask: times.append(env.simulation.now) or 0)
            return [step for step, time in zip(steps, times) if time < 400], steps

        (early, whole), (other_early, other_whole) = steps_with(400), steps_with(800)
        self.assertGreater(len(early), 10)
        self.assertEqual(early, other_early)
        self.assertNotEqual(whole, other_whole)

    def test_windows_follow_the_seed_and_keep_to_their_side_of_the_log(self):
        workload = self.package.Workload(self.swf([(i // 7, 5, 1) for i in range(100)]))

        def ids(env, **how):
            env.reset(**how)
            return tuple(int(job["id"]) for job in env.run("fcfs").jobs())

        train, test = (self.package.Environment(workload, jobs=10, split=split, held_out=0.25)
                       for split in ("train", "test"))
        seen = [ids(train, seed=seed) for seed in range(30)]
        first, again = ([ids(train, seed=3), ids(train), ids(train)] for _ in range(2))
        self.assertEqual((first[0], first), (seen[3], again))
        self.assertGreater(len(set(seen)), 5)
        held_out = [ids(test, seed=seed) for seed in range(10)]
        held_out += [ids(test, options={"window": n}) for n in range(test.window_count)]
        self.assertEqual({len(window) for window in seen + held_out}, {10})
        self.assertLess(max(map(max, seen)), min(map(min, held_out)))

    def test_misuse(self):
        log = self.swf(BLOCKED)
        for options, saying in (({}, "has 3 jobs, but a window needs 256"),
                                ({"from_": "1s"}, "leave out --from"),
                                ({"split": "eval"}, "'train' or 'test'"),
                                ({"objective": "utility"}, "'bounded_slowdown' or 'wait'")):
            with self.refuses(saying):
                self.package.Environment(log, **options)
        with self.refuses("no job of the window .* can run"):
            self.package.Environment(log, jobs=2, procs=1).reset()
        env = self.package.Environment(log, jobs=2)
        with self.refuses(r"call reset\(\) first"):
            env.step(0)
        with self.refuses("there is no window 1"):
            env.reset(options={"window": 1})
        env.reset()
        with self.refuses("there is no action -1"):
            env.step(-1)
        play(env, lambda mask: 0)
        with self.refuses("the episode is over"):
            env.step(0)

    def test_the_example_learns(self):
        main = runpy.run_path(str(EXAMPLES / "learn.py"))["main"]
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            main(self.package.Workload(self.swf(QUICK_AND_SLOW)), jobs=12, generations=1)
        output = printed.getvalue()
        slowdown = {name: float(value) for name, value in re.findall(r"  (\w+): (\S+)", output)}
        self.assertEqual(slowdown["before"], slowdown["easy"])
        self.assertLess(slowdown["after"], 0.8 * slowdown["before"])

    def test_the_manual(self):
        text = (ROOT / "docs/reference/python.md").read_text()
        programs = re.findall(r"```python\n(.*?)```", text, re.S)
        self.assertTrue(programs)
        for program in programs:
            if "gymnasium" not in program or importlib.util.find_spec("gymnasium"):
                self.assertTrue(self.python("-c", program))

    def test_the_package_imports_neither_gymnasium_nor_numpy(self):
        program = "import batchlab, sys; print({'gymnasium', 'numpy'} & set(sys.modules))"
        self.assertEqual(self.python("-c", program), "set()\n")

    @unittest.skipUnless(importlib.util.find_spec("gymnasium"), "needs gymnasium")
    def test_gymnasium_accepts_it_with_no_warning(self):
        self.assertEqual(self.python("-W", "error", "-c", """if True:
            import batchlab.gym, gymnasium.utils.env_checker
            env = gymnasium.make("batchlab/Scheduling-v0", jobs=50, generator="blue:jobs=600")
            gymnasium.utils.env_checker.check_env(env.unwrapped)
            _, info = env.reset(seed=1)
            print(env.action_space.sample(info["action_mask"]),
                  env.get_wrapper_attr("action_masks")().dtype)"""), "0 bool\n")
