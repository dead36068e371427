"""Energy, the gains of sharing nodes, charges for slowed jobs, and node failures."""
import math
import random

import support

IDLE, PER_CORE, PER_GPU = 250, 200 / 64, 425
NODE = {"name": "gh", "count": 1, "cores": 72, "memory": "480GiB", "gpus": 1,
        "power": {"idle": IDLE, "per_core": PER_CORE, "per_gpu": PER_GPU}}
ISOLATED = ("--interference", "contention:isolation=all")
UNMITIGATED = ("--interference", "contention")
HOUR = 3600


class Coscheduling(support.TestCase):
    def inputs(self, jobs, nodes=1):
        """The arguments for jobs of (submit, runtime, limit, cores, gpus, app).

        Only those as large as a node name a node count."""
        lines = [",".join(map(str, (number, *job, 1 if job[3] == 72 else "")))
                 for number, job in enumerate(jobs, 1)]
        header = "job_id,submit,runtime,limit,cores,gpus,app,nodes"
        return (self.write("log.csv", "\n".join([header, *lines, ""])), "--machine",
                self.write("machine.json", {"nodes": [{**NODE, "count": nodes}]}))

    def replay(self, jobs, *options, nodes=1):
        """The run's figures and its rows of jobs."""
        result = self.json("run", *self.inputs(jobs, nodes), "--policy", "easy", "--check",
                           "--jobs-out", "out.csv", *options)
        return result["runs"][0], self.rows("out.csv")

    def overlapping(self, gpu_app, cpu_app, *options):
        """Both jobs are stopped at one limit, so that they overlap totally."""
        jobs = [(0, 2 * HOUR, HOUR, 8, 1, gpu_app), (0, 2 * HOUR, HOUR, 64, 0, cpu_app)]
        return self.replay(jobs, "--stretch-limits=no", *options)

    @staticmethod
    def crowd(seed):
        draw = random.Random(seed)
        kinds = [(8, 1, "milc"), (16, 2, "chroma"), (64, 0, "toast"), (20, 0, "openfoam")]
        return [(60 * i, draw.randint(60, 900), draw.randint(300, 900), *draw.choice(kinds))
                for i in range(60)]

    def test_energy_is_the_integral_of_power(self):
        failing = ("--failures", "mtbf=1h,repair=5m,retries=1")
        for seed, options in enumerate([(), UNMITIGATED, failing, (*ISOLATED, *failing)]):
            run, rows = self.replay(self.crowd(seed), "--electricity-price", 0.25, *options,
                                    nodes=3)
            self.assertIn("COMPLETED_WALLTIME_REACHED", {row["final_state"] for row in rows})
            stints = [(float(row["starting_time"]), float(row["finish_time"]),
                       int(row["requested_number_of_resources"]) * PER_CORE
                       + int(row["gpus"]) * PER_GPU) for row in rows]
            times = sorted({0, *(time for stint in stints for time in stint[:2])})
            joules = sum((later - now) * (3 * IDLE + sum(watts for start, end, watts in stints
                                                         if start <= now < end))
                         for now, later in zip(times, times[1:]))
            self.assertAlmostEqual(run["energy"]["kwh"], joules / 3.6e6)
            self.assertAlmostEqual(run["energy"]["cost"], joules / 3.6e6 / 4)

    def test_a_pool_has_none_of_these_figures(self):
        run = self.json("run", self.swf([(0, 10, 1)]))["runs"][0]
        self.assertEqual(run["energy"], {"kwh": None})
        self.assertFalse({"sharing", "failures", "preemption"} & set(run))

    def test_isolated_pairs_save_a_twentieth_to_a_fifth_of_the_energy(self):
        for gpu_app in ("chroma", "gromacs", "milc"):
            for cpu_app in ("openfoam", "toast"):
                run, rows = self.overlapping(gpu_app, cpu_app, *ISOLATED)
                gpu, cpu = (1 / float(row["slowdown"]) for row in rows)
                saved = run["sharing"]["energy_saved"]
                self.assertAlmostEqual(saved, 1 - 900 / (700 * gpu + 450 * cpu))
                self.assertTrue(0.05 < saved < 0.2, (gpu_app, cpu_app, saved))
                self.assertAlmostEqual(run["sharing"]["throughput"], 2 * math.sqrt(gpu * cpu))

    def test_throughput_counts_the_cores_that_a_job_gave_up(self):
        jobs = [(0, 9 * HOUR, 20 * HOUR, 8, 1, "milc"), (0, 8 * HOUR, 20 * HOUR, 72, 0, "toast")]
        squeezed = float(self.replay(jobs, "--cpu-job-cores", 64)[1][1]["execution_time"])
        self.assertGreater(squeezed, 8.5 * HOUR)
        run, _ = self.replay([(0, squeezed, *jobs[0][2:]), jobs[1]], "--cpu-job-cores", 64)
        self.assertAlmostEqual(run["sharing"]["throughput"], 2 * math.sqrt(8 * HOUR / squeezed))

    def test_exclusive_nodes_gain_nothing(self):
        run, _ = self.replay(self.crowd(1), "--sharing", "exclusive", *UNMITIGATED, nodes=3)
        self.assertAlmostEqual(run["sharing"]["throughput"], 1)
        self.assertAlmostEqual(run["sharing"]["energy_saved"], 0)

    def test_slowdown_kills_jobs_only_if_limits_do_not_stretch(self):
        jobs = [(0, HOUR - 60, HOUR, 8, 1, "milc"), (0, 2 * HOUR, 3 * HOUR, 64, 0, "toast")]
        for stretch, killed in (("yes", 0), ("no", 1)):
            run, _ = self.replay(jobs, *UNMITIGATED, f"--stretch-limits={stretch}")
            self.assertEqual(run["sharing"]["killed_by_slowdown"], killed)
            self.assertEqual(run["jobs"]["killed"], killed)

    def test_charging_of_slowed_jobs(self):
        jobs = [(0, HOUR, HOUR, 8, 1, "milc"), (0, 2 * HOUR, 2 * HOUR, 64, 0, "toast")]
        price = float(self.replay(jobs)[1][0]["charge"])
        for mode in ("elapsed", "solo", "discount"):
            run, rows = self.replay(jobs, *UNMITIGATED, "--slowed-charging", mode)
            slowdown = float(rows[0]["slowdown"])
            self.assertGreater(slowdown, 1.2)
            factor = {"elapsed": slowdown, "solo": 1, "discount": 0.8 * slowdown}[mode]
            self.assertAlmostEqual(float(rows[0]["charge"]), factor * price)
            self.assertAlmostEqual(run["sharing"]["gpu"]["opted_in"]["relative_charge"], factor)

    def test_jobs_that_opt_out_get_no_discount(self):
        run, _ = self.replay(self.crowd(2), "--opt-out", 0.5, "--slowed-charging", "discount",
                             "--sharing-discount", 0.3, nodes=3)
        for kind in ("gpu", "cpu"):
            self.assertAlmostEqual(run["sharing"][kind]["opted_in"]["relative_charge"], 0.7)
            self.assertAlmostEqual(run["sharing"][kind]["opted_out"]["relative_charge"], 1)

    def test_a_shared_node_takes_down_two_jobs(self):
        jobs = [(0, 900 * HOUR, 900 * HOUR, 8, 1, "milc"), (0, 900 * HOUR, 900 * HOUR, 64, 0, "")]
        failing = ("--failures", "mtbf=1h,repair=1m,retries=2")
        alone, _ = self.replay(jobs, *failing, "--sharing", "exclusive")
        self.assertEqual(alone["failures"]["jobs_per_failure"], 1)
        run, rows = self.replay(jobs, *failing)
        lost = sum(float(row["execution_time"]) * int(row["requested_number_of_resources"])
                   for row in rows) / HOUR
        self.assertAlmostEqual(run["failures"].pop("lost_core_hours"), lost)
        expected = {"count": 3, "jobs_hit": 6, "jobs_per_failure": 2, "killed": 2}
        self.assertEqual({key: run["failures"][key] for key in expected}, expected)
        self.assertEqual([(row["final_state"], row["utility"]) for row in rows],
                         [("COMPLETED_KILLED", "0")] * 6)
        self.assertAlmostEqual(run["charge"]["total"], lost)

    def test_tables_fit_a_terminal(self):
        text = self.batchlab("run", *self.inputs(self.crowd(3), 3), *ISOLATED, "--opt-out", 0.3,
                             "--failures", "mtbf=1h,repair=5m").stdout
        for title in ("throughput", "CPU jobs opted out", "energy (kWh)", "node failures"):
            self.assertIn(title, text)
        self.assertLessEqual(max(map(len, text.splitlines())), 100)

    def test_inspect_finds_room_for_neighbours(self):
        log = self.write("log.csv", "job_id,submit,runtime,cores,gpus,memory,cpu_time,peak_memory\n"
                         "1,0,1h,17,1,239G,,\n2,0,1h,18,1,1G,2h,1G\n3,0,1h,8,1,240G,,\n"
                         "4,0,1h,34,2,1G,,\n5,0,1h,1,0,1G,,\n")
        self.assertEqual(
            self.json("inspect", log, "--machine", "grace-hopper")["room_for_neighbours"],
            {"gpu_jobs": 4,
             "requested": {"jobs": 4, "share_of_jobs": 0.5, "share_of_node_hours": 0.6},
             "used": {"jobs": 1, "share_of_jobs": 1, "share_of_node_hours": 1}})
        self.assertIn("give a --machine", self.batchlab("inspect", log).stdout)
