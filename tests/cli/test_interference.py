"""Jobs that share nodes slow each other, as the simulator's own schedules show."""
import statistics

import support

GPU_APPS = ("chroma", "gromacs", "milc")
CPU_APPS = ("openfoam", "toast")
MACHINE = ("--machine", "grace-hopper", "--machine-set", "nodes.gh200.count=4")
ISOLATED = "contention:isolation=all"
HEADER = "job_id,submit,runtime,limit,nodes,cores,gpus,app,exclusive"
SHORT, LONG = 1000, 100000


def gpu_job(app, runtime=SHORT, exclusive=""):
    return f"0,{runtime},{runtime},4,32,4,{app},{exclusive}"


def cpu_job(app, runtime=LONG, nodes=4, cores=64):
    return f"0,{runtime},{runtime},{nodes},{nodes * cores},0,{app},"


class Case(support.TestCase):
    def command(self, jobs, *options):
        lines = [HEADER, *(f"{number},{job}" for number, job in enumerate(jobs, 1)), ""]
        return ("run", self.write("jobs.csv", "\n".join(lines)), *MACHINE, "--policy", "fcfs",
                *options)

    def times(self, jobs, *options):
        self.batchlab(*self.command(jobs, *options), "--check", "--jobs-out", "out.csv")
        rows = sorted(self.rows("out.csv"), key=lambda row: int(row["job_id"]))
        return [float(row["execution_time"]) for row in rows]

    def slowdown(self, model, *jobs, options=()):
        """Of the first job, which its neighbours outlast."""
        return self.times(jobs, "--interference", model, *options)[0] / SHORT


class Contention(Case):
    def gpu_mean(self, model):
        return statistics.geometric_mean(self.slowdown(model, gpu_job(gpu), cpu_job(cpu))
                                         for gpu in GPU_APPS for cpu in CPU_APPS)

    def cpu_mean(self, model):
        return statistics.geometric_mean(
            self.slowdown(model, cpu_job(cpu, SHORT), gpu_job(gpu, LONG))
            for gpu in GPU_APPS for cpu in CPU_APPS)

    def test_mean_slowdowns(self):
        self.assertAlmostEqual(self.gpu_mean("contention"), 1.2004, places=3)
        self.assertAlmostEqual(self.gpu_mean(ISOLATED), 1.0509, places=3)
        self.assertAlmostEqual(self.cpu_mean(ISOLATED), 1.1406, places=3)
        self.assertAlmostEqual(self.cpu_mean(ISOLATED + ",caps=soft-memory"), 1.0564, places=3)

    def test_milc_waits_for_the_worst_node_of_each_resource(self):
        both = [cpu_job(app, nodes=2) for app in CPU_APPS]
        for model, neighbours, expected in [("contention", [cpu_job("openfoam")], 1.2539),
                                            ("contention", [cpu_job("toast")], 1.3061),
                                            ("contention", both, 1.5154),
                                            (ISOLATED, both, 1.1167)]:
            self.assertAlmostEqual(self.slowdown(model, gpu_job("MILC"), *neighbours), expected,
                                   places=3)

    def test_own_applications_add_to_the_presets_and_replace_them(self):
        self.write("apps.json", {"apps": [
            {"name": "mine", "gpu": True, "demand": {"l3": 1}, "sensitivity": {"l3": 0.5}},
            {"name": "toast"}]})
        for neighbour, expected in [("hog", 1.25), ("toast", 1)]:
            self.assertEqual(self.slowdown("contention", gpu_job("mine"), cpu_job(neighbour),
                                           options=("--apps", "apps.json")), expected)

    def test_jobs_without_a_name_draw_from_the_mix_of_their_kind(self):
        for name in ("", "17"):
            self.assertAlmostEqual(self.slowdown("contention", gpu_job(name), cpu_job(name),
                                                 options=("--app-mix", "milc=1,toast=2")),
                                   1.3061, places=3)

    def test_one_executable_is_one_application(self):
        def slowdowns(name):
            jobs = [cpu_job("hog", 100 * LONG), *[gpu_job(name)] * 30]
            return {round(time) for time in self.times(jobs, "--interference", "contention")[1:]}
        self.assertEqual(len(slowdowns("17")), 1)
        self.assertEqual(len(slowdowns("")), len(GPU_APPS))


class Choices(Case):
    def test_a_job_can_refuse_neighbours(self):
        self.assertEqual(
            self.slowdown("contention", gpu_job("milc", exclusive="yes"), cpu_job("hog")), 1)

    def test_who_opts_out_stays_out_as_the_share_grows(self):
        pairs = [job.replace("0", str(10 * LONG * pair), 1) for pair in range(40)
                 for job in (gpu_job("milc"), cpu_job("toast"))]

        def alone(share):
            times = self.times(pairs, "--interference", "contention", "--opt-out", share)
            return {pair for pair, time in enumerate(times[::2]) if time == SHORT}
        self.assertTrue(set() == alone(0) < alone(0.2) < alone(0.5) < alone(1) == set(range(40)))

    def test_fewer_cores_cost_time_without_any_neighbour(self):
        jobs = [cpu_job("toast", SHORT, cores=72), cpu_job("toast", SHORT, cores=36),
                gpu_job("milc")]
        self.assertEqual(self.times(jobs, "--cpu-job-cores", 36), [1950, SHORT, SHORT])


class Matrix(Case):
    def test_the_worst_neighbour_wins(self):
        self.write("pairs.csv", "app,neighbour,slowdown\na,a,3\na,b,1.2\na,c,1.5\nb,a,1.1\n")
        self.assertEqual(self.slowdown("matrix:path=pairs.csv", gpu_job("a"),
                                       cpu_job("b", cores=8), cpu_job("c", cores=8)), 1.5)

    def test_an_unmeasured_pair_is_predicted(self):
        rows = [f"p{i},p{j},{1 + i * j / 10}" for i in range(6) for j in range(6)
                if (i, j) != (2, 4)]
        self.write("pairs.csv", "\n".join(["app,neighbour,slowdown", *rows]))
        self.assertAlmostEqual(self.slowdown("matrix:path=pairs.csv", gpu_job("p2"), cpu_job("p4")),
                               1.8, delta=0.02)

    def test_a_pool_must_be_chosen(self):
        model = f"matrix:path={self.data('interference/elise_pairs.csv')}"
        jobs = [gpu_job(""), cpu_job("")]
        self.fails(*self.command(jobs, "--interference", model), saying="choose one with pool=")
        self.assertNotEqual(self.slowdown(model + ",pool=aris.compute-SPEC", *jobs), 1)


class Errors(Case):
    def refuses(self, *options, app="milc", **expected):
        self.fails(*self.command([gpu_job(app)], *options), **expected)

    def test_unknown_application(self):
        self.refuses("--interference", "contention", app="milk",
                     saying=["jobs.csv: job 1", "unknown application 'milk'", "'milc'"])
        self.refuses("--app-mix", "tost=1", saying=["--app-mix", "'toast'"])

    def test_shares(self):
        self.refuses("--interference", ISOLATED + ",gpu-memory=0.6,cpu-memory=0.7", status=2,
                     saying="add up to 1.3")
        self.refuses("--interference", "contention:gpu-l3=0.5", status=2, saying="isolation=mpam")

    def test_what_is_missing_is_named(self):
        self.refuses("--sharing", "paired", saying="give --interference")
        self.fails("run", self.swf([(0, 10, 1)]), "--interference", "contention",
                   saying="give --machine")

    def test_bad_files(self):
        self.write("apps.json", {"apps": [{"name": "mine", "demand": {"memory": 2}}]})
        self.refuses("--apps", "apps.json", saying=["apps.json", "mine", "memory"])
        self.write("pairs.csv", "app,neighbour,slowdown\nmilc,milc,0\n")
        self.refuses("--interference", "matrix:path=pairs.csv", saying=["pairs.csv:2", "0.1 to"])
        self.fails(*self.command([gpu_job("milc", exclusive="maybe")]), saying="column exclusive")
