"""`tune`: its search against brute force, its guards, and what it tells a site to edit."""
import itertools
import json
import os
import random
import re
import statistics

from support import ROOT, TestCase

HOUR = 3600
SIZE = "--vary=policy.size=-4..4:2"
LENGTH = "--vary=policy.length=-4..2:2"
WEIGHTED = "log.swf", "--policy=weighted", "--minimize=bounded_slowdown.mean"
MACHINE = {"nodes": [{"name": "cpu", "count": 1, "cores": 4, "price": 100},
                     {"name": "gpu", "count": 1, "cores": 4, "gpus": 1, "price": 300}],
           "queues": [{"name": "cpu", "nodes": ["cpu"]}, {"name": "gpu", "nodes": ["gpu"]}]}
COUNTS = "--vary=machine-set.nodes.cpu.count=1..6", "--vary=machine-set.nodes.gpu.count=1..4"


def busy_jobs(count, seed=1, load=0.85):
    """For 16 processors: (submit, runtime, cores, limit, user, queue, wait)."""
    draw, now, jobs = random.Random(seed), 0, []
    for _ in range(count):
        runtime, cores = int(20 * 100 ** draw.random()), draw.choice([1, 1, 2, 4, 8, 16])
        now += int(draw.expovariate(load / 143))
        jobs.append((now, runtime, cores, 2 * runtime, draw.randint(1, 5), 1, 600))
    return jobs


def contender(result, role):
    return next(each for each in result["tuning"]["contenders"] if each["role"] == role)


class Search(TestCase):
    def setUp(self):
        super().setUp()
        self.jobs = busy_jobs(3000)
        self.swf(self.jobs, procs=16)

    def sides(self, policy):
        """The mean slowdown on the blocks that choose, and on the others, from the jobs file."""
        self.batchlab("run", "log.swf", "--policy", policy, "--jobs-out=jobs.csv")
        first, last = self.jobs[0][0], self.jobs[-1][0]
        sides = [], []
        for job, row in zip(self.jobs, self.rows("jobs.csv")):
            block = int(24 * (job[0] - first) / (last - first + 0.01))
            sides[block // 3 % 2].append(max(1, (float(row["waiting_time"]) + job[1]) / job[1]))
        return [statistics.mean(side) for side in sides]

    def test_a_small_space_is_tried_in_full_and_judged_on_other_time(self):
        result = self.json("tune", *WEIGHTED, "--vary=policy.size=-2,0,2",
                           "--vary=policy.length=-2,0")
        truth = {point: self.sides("weighted:size=%d,length=%d" % point)
                 for point in itertools.product((-2, 0, 2), (-2, 0))}
        tuning = result["tuning"]
        self.assertEqual((tuning["method"], tuning["runs"], tuning["blocks"]),
                         ("exhaustive", 6, 24))
        for point in tuning["points"]:
            self.assertAlmostEqual(point["choosing"], truth[tuple(point["settings"].values())][0])
        self.assertEqual(tuple(tuning["points"][0]["settings"].values()), min(truth, key=truth.get))
        best, held_out = contender(result, "best"), truth[tuple(result["answer"].values())][1]
        self.assertAlmostEqual(best["gain"], 1 - held_out / truth[0, 0][1])
        self.assertTrue(0 < best["gain_low"] < best["gain"] < best["gain_high"] < 1)
        self.assertEqual(tuning["decision"], "change")
        self.assertGreater(result["fidelity"]["mean_ratio"], 0)

    def test_held_out_time_has_no_say_in_the_winner(self):
        arguments = "tune", *WEIGHTED, "--vary=policy.size=-4..4", LENGTH, "--runs=16"
        before = self.json(*arguments)
        self.swf(self.jobs[:-60] + [(job[0], 5, 16, 9000) for job in self.jobs[-60:]], procs=16)
        after = self.json(*arguments)
        self.assertEqual(*([point["settings"] for point in each["tuning"]["points"]]
                           for each in (before, after)))
        self.assertEqual(*(contender(each, "best")["settings"] for each in (before, after)))
        self.assertNotEqual(*(contender(each, "best")["held_out"] for each in (before, after)))

    def test_the_answers_scenario_keeps_the_targets_and_shows_who_pays(self):
        result = self.json("tune", *WEIGHTED, SIZE, "--vary=policy.length=-1,-0.1,-0.03,0",
                           "--target=wait.max<=1.5*present", "-o",
                           "tuned.json")
        (self.folder / "elsewhere").mkdir()
        os.rename(self.folder / "tuned.json", self.folder / "elsewhere/tuned.json")
        after, before = (self.json("run", *more, "--by=size")["runs"][0] for more in (
            ["--scenario=elsewhere/tuned.json"], ["log.swf", "--policy=weighted"]))
        self.assertLessEqual(after["wait"]["max"], 1.5 * before["wait"]["max"])
        self.assertEqual(after["wait"], result["runs"][1]["wait"])
        self.assertLess(after["bounded_slowdown"]["mean"], before["bounded_slowdown"]["mean"])
        self.assertTrue(any(not point["met"] for point in result["tuning"]["points"]))
        result = self.json("tune", "log.swf", "--minimize=wait.p50", "--vary=policy=easy,saf")
        after = self.json("run", "log.swf", "--policy=saf", "--by=size")["runs"][0]
        worse = {
            new["name"]: new["wait"]["mean"]
            for old, new in zip(before["groups"], after["groups"])
            if new["wait"]["mean"] > 1.01 * old["wait"]["mean"]
        }
        losers = {each["name"]: each["mean_wait_after"] for each in result["tuning"]["losers"]
                  if each["by"] == "size"}
        self.assertEqual(losers, worse)
        self.assertIn("9-16", losers)

    def test_a_winner_by_luck_is_not_recommended(self):
        result = self.json("tune", "log.swf", "--estimates=modal", "--minimize=wait.mean",
                           "--vary=seed=1..25")
        self.assertLess(
            contender(result, "best")["choosing"],
            contender(result, "present")["choosing"])
        self.assertEqual((result["answer"], result["tuning"]["reason"]), ({
            "seed": 1
        }, "within noise"))
        self.assertIn("Keep what you have", result["tuning"]["verdict"])

    def test_a_setting_that_does_not_matter_is_put_back(self):
        result = self.json("tune", *WEIGHTED, "--vary=policy.length=-4,0",
                           "--vary=policy.half-life=1d,2d")
        self.assertEqual(result["answer"], {"policy.length": -4, "policy.half-life": "7d"})
        self.assertEqual([axis["effect"] for axis in result["tuning"]["axes"]],
                         ["mattered", "put back"])

    def test_on_an_idle_machine_no_setting_matters(self):
        self.swf([(HOUR * n, 600, 1) for n in range(500)])
        result = self.json("tune", "log.swf", "--policy=slurm", "--runs=12")
        self.assertEqual(result["tuning"]["reason"], "nothing matters")
        self.assertIn("No setting matters on this log", result["tuning"]["verdict"])
        self.assertEqual(result["answer"]["policy.bf_window"], 1440)
        self.assertNotIn("edits", result["tuning"])

    def test_impossible_targets_give_no_answer_and_the_nearest_miss(self):
        result = self.json("tune", "log.swf", "--minimize=wait.mean", "--target=wait.p95<=1",
                           "--vary=procs=16..20", "-o", "tuned.json")
        self.assertEqual((result["answer"], result["tuning"]["nearest_miss"]), (None, {
            "procs": 20
        }))
        self.assertNotIn("tuned.json", self.files())

    def test_nothing_wins_by_turning_jobs_away(self):
        result = self.json("tune", "log.swf", "--minimize=wait.max", "--vary=procs=4,15,16")
        self.assertEqual(result["answer"], {"procs": 16})
        self.assertLess(min(point["whole"] for point in result["tuning"]["points"]),
                        contender(result, "present")["whole"])

    def test_nothing_wins_by_killing_jobs_unless_a_target_allows_it(self):
        self.write("m.json", {"nodes": [{"name": "n", "count": 1, "cores": 16}],
                              "queues": [{"name": "1"}]})
        arguments = ("tune", "log.swf", "--first=500", "--machine=m.json", "--over-limit=clamp",
                     "--minimize=wait.mean", "--vary=machine-set.queues.1.max_walltime=5m")
        tuning = self.json(*arguments)["tuning"]
        self.assertEqual(tuning["decision"], "keep")
        self.assertIn("1 combination did better only with more jobs", tuning["cautions"])
        for target in "jobs.killed<=400", "jobs.finished>=100":
            self.assertIn("The number of killed jobs goes from 0",
                          self.json(*arguments, "--target", target)["tuning"]["verdict"])
        tuning = self.json(*arguments, "--target=wait.max<=0.5*present", "--target=wait.mean<=300")
        self.assertIsNone(tuning["answer"])
        self.assertIn("more jobs than now", tuning["tuning"]["verdict"])

    def test_a_figure_of_the_whole_run_is_not_called_held_out(self):
        text = self.batchlab("tune", "log.swf", "--policy=fcfs", "--minimize=makespan",
                             "--vary=policy=easy").stdout
        self.assertNotRegex(text, r"held[ -]out")

    def test_an_answer_that_no_site_could_set_says_so(self):
        tuning = self.json("tune", "log.swf", "--maximize=wait.mean", "--vary=load=1.2")["tuning"]
        self.assertIn("load is one to the work that arrives", tuning["cautions"])
        self.assertIn("--minimize is usual", tuning["cautions"])

    def test_a_short_log_confirms_nothing(self):
        self.swf([(0, 100, 8), (1, 1000, 8), (2, 10, 8)])
        result = self.json("tune", "log.swf", "--minimize=wait.mean", "--vary=policy=easy,saf")
        self.assertEqual((result["answer"], result["tuning"]["reason"]),
                         ({"policy": "saf"}, "unconfirmed"))
        self.assertIsNone(contender(result, "best")["gain_low"])
        self.assertRegex(result["tuning"]["verdict"], "^Perhaps change 1 setting")

    def test_a_part_keeps_its_value_when_the_whole_changes(self):
        result = self.json("tune", "log.swf", "--first=500", "--policy=saf:max-wait=1h",
                           "--minimize=wait.max", "--vary=policy=f1,easy",
                           "--vary=policy.max-wait=1h,2h")
        found = {
            tuple(point["settings"].values()): point["whole"]
            for point in result["tuning"]["points"]
        }
        run = self.json("run", "log.swf", "--first=500", "--policy=f1:max-wait=1h")["runs"][0]
        self.assertEqual(found["f1", "1h"], run["wait"]["max"])

    def test_a_long_log_is_screened_and_the_search_still_comes_close(self):
        self.swf(busy_jobs(10000, load=0.8), procs=16)
        arguments = "tune", *WEIGHTED, "--vary=policy.size=-0.5..0.5:0.1"
        best = self.json(*arguments, "--vary=policy.length=-1..0:0.5")["tuning"]["points"][0]
        tuning = self.json(*arguments, "--vary=policy.length=-1..9:0.5", "--runs=120")["tuning"]
        self.assertEqual((tuning["runs"], tuning["whole_runs"]), (120, 60))
        self.assertLess(tuning["points"][0]["choosing"], 1.05 * best["choosing"])

    def test_ranges_become_round_values(self):
        self.swf([(0, 10, 1)])
        for axis, expected in [("policy.depth=2..5", [2, 3, 4, 5]),
                               ("policy.size=-0.1..0.5:0.2", [-0.1, 0.1, 0.3, 0.5]),
                               ("policy.half-life=1h..3h:30m", ["1h", "90m", "2h", "150m", "3h"]),
                               ("policy.size=0.5..1", [n / 100 for n in range(50, 101)]),
                               ("policy.depth=1..8:log", list(range(1, 9))),
                               ("policy='saf:backfill=none,max-wait=1h',easy",
                                ["saf:backfill=none,max-wait=1h", "easy"])]:
            with self.subTest(axis):
                points = self.json("tune", *WEIGHTED, "--vary", axis)["tuning"]["points"]
                tried = {next(iter(point["settings"].values())) for point in points}
                self.assertEqual(tried - set(expected),
                                 tried & {0, 1, "7d", "weighted"} - set(expected))
                self.assertLessEqual(set(expected), tried)

    def test_bad_questions_are_refused_before_the_search(self):
        for arguments, status, saying in [
            (["--vary=procs"], 2, "NAME=A..B"), (["--vary=prcs=1..2"], 2, "did you mean 'procs'"),
            (["--vary=procs=9..2"], 2, "lower end first"), (["--vary=procs=a..b"], 2, "both ends"),
            (["--vary=procs=1..99999:1"], 2, "larger step"), (["--vary=procs=1,1"], 2, "twice"),
            (["--vary=first=5,20"], 2, "which jobs are measured"),
            (["--vary=warmup=0,1d"], 2, "which jobs are measured"),
            (["--vary=machine-set.nodes.cpu.price=1,2"], 2, "not the buyer's"),
            (["--vary=procs=0..9"], 1, "--vary procs=0"),
            (["--vary=load=-1..1:log"], 2, "logarithmic"),
            (["--vary=policy.size=1..2"], 1, "unknown parameter"), ([], 1, "say what to vary"),
            (["--vary=procs=8,9", "--minimize=wait.meen"], 2, "wait.mean"),
            (["--vary=procs=8,9", "--minimize=cost.purchase"], 1, "have prices"),
            (["--vary=procs=8,9", "--minimize=gpu:wait.p95"], 1, "--minimize gpu:wait.p95"),
            (["--vary=procs=8,9", "--shard=1/2"], 2, "--folder"),
            (["--vary=procs=8,9", "-o", "log.swf"], 1, "log.swf")
        ]:
            with self.subTest(arguments):
                self.fails("tune",
                           "log.swf",
                           "--first=20",
                           *arguments,
                           status=status,
                           saying=saying)


class Reproducing(TestCase):
    SEARCH = "tune", *WEIGHTED, "--vary=policy.size=-4..4", LENGTH, "--runs=20", "--format=json"

    def setUp(self):
        super().setUp()
        self.swf(busy_jobs(800), procs=16)
        self.expected = self.batchlab(*self.SEARCH, "--threads=1").stdout

    def runs(self):
        return {path: path.stat().st_ino for path in (self.folder / "kept/runs").iterdir()}

    def test_threads_change_nothing_and_the_seed_does(self):
        self.assertEqual(self.batchlab(*self.SEARCH, "--threads=5").stdout, self.expected)
        other = json.loads(self.batchlab(*self.SEARCH, "--seed=2").stdout)
        self.assertNotEqual(other["tuning"]["points"],
                            json.loads(self.expected)["tuning"]["points"])

    def test_an_interrupted_search_makes_only_what_is_missing(self):
        self.assertEqual(self.batchlab(*self.SEARCH, "--folder=kept").stdout, self.expected)
        made = self.runs()
        lost = sorted(made)[::3]
        for path in lost:
            path.unlink()
        lost[0].write_text('{"rejected": 0, "metr')
        self.assertEqual(self.batchlab(*self.SEARCH, "--folder=kept").stdout, self.expected)
        self.assertEqual(set(self.runs()), set(made))
        self.assertTrue(all(self.runs()[path] == made[path] for path in set(made) - set(lost)))

    def test_a_changed_log_does_not_get_old_runs(self):
        self.batchlab(*self.SEARCH, "--folder=kept")
        self.swf(busy_jobs(800, seed=2), procs=16)
        self.assertEqual(self.batchlab(*self.SEARCH, "--folder=kept").stdout,
                         self.batchlab(*self.SEARCH).stdout)

    def test_a_job_array_gives_the_same_answer(self):
        # It stands in for Slurm, running each task at once.
        self.write("bin/sbatch", '#!/bin/sh\ncase $* in\n*--array=1-2*) for i in 1 2; do '
                   'SLURM_ARRAY_TASK_ID=$i sh shard.sh; done; ls ../runs >sharded ;;\n'
                   '*) sh merge.sh >merged ;;\nesac && echo 41\n').chmod(0o755)
        self.batchlab(*self.SEARCH, "--folder=kept", "--slurm",
                      env={"PATH": f"{self.folder}/bin:{os.environ['PATH']}"})
        self.assertEqual((self.folder / "kept/slurm/merged").read_text(), self.expected)
        self.assertGreater(len((self.folder / "kept/slurm/sharded").read_text().split()), 20)


class Purchases(TestCase):
    """Six CPU jobs and two GPU jobs, of an hour and a whole node each, arrive together."""

    def setUp(self):
        super().setUp()
        self.write("m.json", MACHINE)
        self.write("jobs.csv", "job_id,submit,runtime,cores,gpus,queue\n" + "".join(
            f"{n},0,3600,4,{'0,cpu' if n < 6 else '1,gpu'}\n" for n in range(8)))

    def tune(self, *arguments):
        return self.json("tune", "jobs.csv", "--machine=m.json", *COUNTS, *arguments)

    def test_the_cost_is_that_of_the_nodes_added(self):
        for changes, cost in [([], 0), (["nodes.cpu.count=3", "nodes.gpu.count=2"], 500),
                              (["nodes.cpu.count=3", "nodes.gpu.count=0"], 200),
                              (["nodes.new.like=gpu", "nodes.new.count=2"], 600),
                              (["nodes.new.cores=4", "nodes.new.count=2"], None)]:
            run = self.json("run", "jobs.csv", "--machine=m.json",
                            *(f"--machine-set={change}" for change in changes))["runs"][0]
            self.assertEqual(run["cost"]["purchase"], cost)

    def test_each_budget_gets_its_best_mix(self):
        result = self.tune("--minimize=wait.mean", "--target=cost.purchase<=500")
        self.assertEqual(list(result["answer"].values()), [6, 1])
        self.assertEqual(result["tuning"]["runs"], 9)
        self.assertEqual([(mix["cost"], mix["value"] * 8 / HOUR, mix["is_knee"])
                          for mix in result["tuning"]["budgets"]],
                         [(0, 16, False), (100, 7, False), (200, 4, True), (300, 3, False),
                          (400, 2, False), (500, 1, False)])

    def test_the_cheapest_mix_that_meets_the_targets(self):
        result = self.tune("--minimize=cost.purchase", "--target=cpu:wait.max<=1h",
                           "--target=gpu-jobs:wait.max<1h", "--report=page.html")
        self.assertEqual(list(result["answer"].values()), [3, 2])
        self.assertIn("It costs 500.", result["tuning"]["verdict"])
        self.assertEqual(
            re.findall(r'<figure id="([^"]*)"', (self.folder / "page.html").read_text()),
            ["budgets", "trade-off-1", "trade-off-2"])

    def test_the_chart_of_budgets_has_steps_and_names_its_group(self):
        self.tune("--minimize=gpu:wait.max", "--target=cost.purchase<=300", "--figures=figures")
        self.assertEqual([(row["cost"], row["figure"]) for row in self.rows("figures/budgets.csv")],
                         [("0", "3600"), ("300", "3600"), ("300", "0")])
        self.assertIn("longest wait of gpu", (self.folder / "figures/budgets.svg").read_text())

    def test_a_free_order_that_beats_an_unconfirmed_purchase_is_named(self):
        self.write("jobs.csv", "job_id,submit,runtime,cores,queue\n" + "".join(
            f"{n},0,{3600 if n < 3 else 60},4,cpu\n" for n in range(20)))
        text = self.batchlab("tune", "jobs.csv", "--machine=m.json", *COUNTS,
                             "--minimize=wait.mean", "--target=cost.purchase<=100").stdout
        self.assertRegex(" ".join(text.split()),
                         "Perhaps buy.* might gain more.* mean wait gain longest wait purchase")

    def test_groups_whose_names_hold_dots_are_named_in_full(self):
        self.write("m.json", {"nodes": [{"name": name, "count": 1, "cores": 4, "price": price}
                                        for name, price in [("x.old", 900), ("x.new", 100)]]})
        self.write("jobs.csv", "job_id,submit,runtime,cores\n"
                   + "".join(f"{n},0,3600,4\n" for n in range(8)))
        text = self.batchlab(
            "tune", "jobs.csv", "--machine=m.json", "--minimize=wait.mean",
            "--target=cost.purchase<=200",
            *(f"--vary=machine-set.nodes.x.{age}.count=1..3" for age in ("old", "new"))).stdout
        self.assertIn("3 x.new nodes", " ".join(text.split()))
        self.assertNotIn("x nodes", text)

    def test_evolution_stays_within_the_budget(self):
        result = self.json(
            "tune", "jobs.csv", "--machine=m.json", "--minimize=wait.mean",
            "--target=cost.purchase<=900", "--runs=16",
            *(f"--vary=machine-set.nodes.{name}.count=1..900" for name in ("cpu", "gpu")))
        self.assertEqual(result["tuning"]["method"], "evolution")
        self.assertLessEqual(max(point["cost"] for point in result["tuning"]["points"]), 900)
        self.assertLessEqual(contender(result, "best")["whole"], HOUR / 8)

    def test_larger_nodes_are_said_to_be_unpriced(self):
        result = self.tune("--minimize=wait.mean", "--target=cost.purchase<=0",
                           "--vary=machine-set.nodes.cpu.cores=4,24")
        self.assertIn("nodes.cpu.cores counts as free", result["tuning"]["cautions"])

    def test_nodes_without_a_price_are_not_free(self):
        self.fails("tune",
                   "jobs.csv",
                   "--machine=m.json",
                   "--machine-set=nodes.gpu.price=0",
                   *COUNTS,
                   "--target=cost.purchase<=500",
                   saying="the nodes of gpu have no price")


class Edits(TestCase):
    def setUp(self):
        super().setUp()
        self.conf = (ROOT / "examples/data/slurm.conf").read_text().replace(
            "bf_interval=30,bf_window=1440", "bf_continue,max_job_bf=1,bf_window=1440")
        self.conf = re.sub(
            r"NodeName=.*",
            "PriorityWeightJobSize=5000\n"
            "NodeName=n1 CPUs=16\nPartitionName=all Nodes=n1 Default=YES\n",
            self.conf,
            flags=re.DOTALL)
        self.write("site/slurm.conf", self.conf)
        self.swf(busy_jobs(600), procs=16)

    def mean_wait(self, *options):
        return self.json("run", "log.swf", "--site=site", *options)["runs"][0]["wait"]["mean"]

    def forced(self, option, axis):
        """The edits for the axis's one value, which targets force, and the mean wait with it."""
        wait = self.mean_wait(option)
        result = self.json("tune", "log.swf", "--site=site", f"--vary={axis}",
                           f"--target=wait.mean>={wait - 0.002:.3f}",
                           f"--target=wait.mean<={wait + 0.002:.3f}")
        return result["tuning"]["edits"], wait

    def test_the_edited_slurm_conf_replays_as_the_answer_does(self):
        for setting, line in [
            ("bf_max_job_test=100",
             "SchedulerParameters=bf_continue,bf_window=1440,bf_max_job_test=100"),
            ("priorityfavorsmall=true", "PriorityFavorSmall=YES"),
            ("PriorityWeightAge=3e4", "PriorityWeightAge=30000"),
            ("PriorityDecayHalfLife=90m", "PriorityDecayHalfLife=0-01:30:00")
        ]:
            with self.subTest(setting):
                self.write("site/slurm.conf", self.conf)
                edits, wait = self.forced(f"--policy=slurm:{setting}", f"policy.{setting}")
                self.assertEqual(edits["lines"], [line])
                self.write("site/slurm.conf", f"{self.conf}{line}\n")
                self.assertEqual(self.mean_wait(), wait)

    def test_the_lines_hold_all_that_the_policy_has_beyond_the_site(self):
        policy = "slurm:lag=1s,bf_window=20,PriorityWeightAge=7"
        for options in ([f"--policy={policy}", "--vary=policy.bf_max_job_test=100"],
                        [f"--vary=policy='{policy},bf_max_job_test=100'"]):
            edits = self.json("tune", "log.swf", "--site=site", "--minimize=wait.mean",
                              "--target=wait.mean<=0.9*present", *options)["tuning"]["edits"]
            self.assertEqual(edits["lines"][0], "PriorityWeightAge=7")
            self.assertCountEqual(edits["lines"][1].partition("=")[2].split(","),
                                  ["bf_continue", "bf_window=20", "bf_max_job_test=100"])
            self.assertEqual(["slurmdbd" in remark for remark in edits["remarks"]], [True])

    def test_lines_come_with_what_the_controller_needs_to_follow_them(self):
        policy = ("slurm:bf_max_job_test=100,PreemptType=preempt/qos,PreemptExemptTime=90s,"
                  "PriorityDecayHalfLife=0,PriorityType=priority/basic,bf_max_job_start=20000")
        edits, _ = self.forced(f"--policy={policy}", f"policy='{policy}'")
        self.assertLessEqual({"PreemptMode=REQUEUE", "PreemptExemptTime=0-00:01:30",
                              "PriorityUsageResetPeriod=NONE"}, set(edits["lines"]))
        self.assertRegex(" ".join(edits["remarks"]), "bf_max_job_start over 10000.*Restart")

    def test_a_site_has_usual_settings_and_starts_from_its_own(self):
        axes = self.json("tune", "log.swf", "--site=site", "--first=50",
                         "--runs=2")["tuning"]["axes"]
        present = {axis["name"]: axis["present"] for axis in axes}
        self.assertEqual((present["policy.PriorityWeightFairshare"], present["policy.bf_window"],
                          present["policy.PriorityDecayHalfLife"]), (10000, 1440, "7d"))
        self.assertNotIn("policy.PriorityWeightQOS", present)

    def test_a_cap_that_slurm_would_drop_does_not_matter(self):
        alone, dropped = (
            self.json("tune", "log.swf", "--vary=policy.bf_max_job_user=1", "--minimize=wait.mean",
                      f"--policy=slurm:bf_max_job_assoc={cap}")["tuning"]["reason"]
            for cap in (0, 400))
        self.assertNotEqual(alone, "nothing matters")
        self.assertEqual(dropped, "nothing matters")

    def test_limits_become_commands(self):
        self.assertEqual(
            self.forced("--policy=slurm:MaxJobsPerUser=1",
                        "policy.MaxJobsPerUser=1")[0]["commands"],
            ["sacctmgr modify qos normal set MaxJobsPerUser=1"])
        self.swf([(0, 600, 4, 600, 1)] * 4)
        rule = "per=user,cores=4,queue=1"
        edits, _ = self.forced(f"--limit={rule}", f"limit='{rule}'")
        self.assertEqual(edits["commands"], ["sacctmgr add qos 1_caps",
                                             "sacctmgr modify qos 1_caps set MaxTRESPerUser=cpu=4"])
        self.assertIn("AccountingStorageEnforce", edits["remarks"][-1])
