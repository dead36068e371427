"""The file system that all jobs share, and the larger shares of jobs with a high priority."""
import support

HOUR = 3600
APPS = {"apps": [
    {"name": "heavy", "storage": {"rate": "900MB", "time": 0.5}},
    {"name": "light", "storage": {"rate": "300MB", "time": 0.5}},
    {"name": "brief", "storage": {"rate": "300MB", "time": 0.1}},
    {"name": "quiet"},
    {"name": "stream", "demand": {"memory": 1}, "sensitivity": {"memory": 1}},
    {"name": "cached", "demand": {"l3": 1}, "sensitivity": {"l3": 1},
     "storage": {"rate": "900MB", "time": 0.5}}]}
STORAGE = "contention:storage=1000MB"
QOS = STORAGE + ",storage-qos=yes"
HEADER = "job_id,submit,runtime,limit,cores,nodes,app,queue,qos"


class Case(support.TestCase):
    def replay(self, jobs, model, *options, nodes=4, cores=1):
        """The result and the jobs' rows, for jobs of (runtime, nodes, app[, queue[, qos]])."""
        lines = [f"{number},0,{runtime},{HOUR},{width},{width}," + ",".join((*names, "", "")[:3])
                 for number, (runtime, width, *names) in enumerate(jobs, 1)]
        machine = {"nodes": [{"name": "n", "count": nodes, "cores": cores}],
                   "queues": [{"name": "normal", "default": True}, {"name": "high", "priority": 2},
                              {"name": "low", "priority": -1}]}
        result = self.json("run", self.write("log.csv", "\n".join([HEADER, *lines, ""])),
                           "--machine", self.write("machine.json", machine),
                           "--apps", self.write("apps.json", APPS), "--interference", model,
                           "--check", "--jobs-out", "out.csv", *options)
        return result, self.rows("out.csv")

    def assert_slowed(self, expected, jobs, model, *options, **machine):
        """All jobs are stopped at one limit, so that they overlap totally."""
        result, rows = self.replay([(2 * HOUR, *job) for job in jobs], model,
                                   "--stretch-limits=no", *options, **machine)
        self.assertEqual([round(float(row["slowdown"]), 5) for row in rows],
                         [round(each, 5) for each in expected])
        return result


class Storage(Case):
    def test_jobs_that_fit_are_not_slowed(self):
        result = self.assert_slowed([1, 1, 1], [(1, "light"), (1, "brief"), (1, "light")], STORAGE)
        self.assertEqual(result["runs"][0]["sharing"]["storage_saturated"], 0)
        self.assertIn("assumed", " ".join(result["notes"]))

    def test_there_is_always_enough_unless_a_bandwidth_is_given(self):
        result = self.assert_slowed([1, 1], [(1, "heavy"), (1, "heavy")], "contention")
        self.assertNotIn("storage_saturated", result["runs"][0]["sharing"])

    def test_a_job_alone_takes_its_logged_time_however_much_it_wants(self):
        self.assert_slowed([1], [(4, "heavy")], STORAGE)

    def test_without_qos_all_io_is_lengthened_alike(self):
        self.assert_slowed([1.2, 1.2, 1], [(1, "heavy"), (1, "light"), (1, "quiet")], STORAGE)
        # 0.9 / (1 + 0.5 x) + 0.3 / (1 + 0.1 x) = 1, or x^2 + 7.2 x - 4 = 0.
        longer = (3.6 ** 2 + 4) ** 0.5 - 3.6
        self.assert_slowed([1 + 0.5 * longer, 1 + 0.1 * longer], [(1, "heavy"), (1, "brief")],
                           STORAGE)

    def test_qos_protects_a_job_within_its_share(self):
        self.assert_slowed([0.9 / 0.7, 1], [(1, "heavy"), (1, "light")], QOS)
        self.assert_slowed([0.9 / 0.25, 0.9 / 0.75], [(1, "heavy"), (3, "light")], QOS)

    def test_a_job_speeds_up_when_another_ends(self):
        result, rows = self.replay([(1000, 1, "heavy"), (100, 1, "light")], STORAGE)
        self.assertEqual([float(row["finish_time"]) for row in rows], [120 + 900, 120])
        self.assertAlmostEqual(result["runs"][0]["sharing"]["storage_saturated"], 120 / 1020)

    def test_a_job_that_neighbours_slow_wants_less(self):
        """Each has half the cache, which slows it by 1.5, and then they want 1.2 together."""
        jobs = [(1, "cached"), (1, "cached")]
        for model in STORAGE, QOS:
            self.assert_slowed([1.8, 1.8], jobs, model, nodes=1, cores=2)
        self.assert_slowed([1.5, 1.5], jobs, "contention:storage=1300MB", nodes=1, cores=2)

    def test_mistakes_are_named(self):
        run = ("run", "--generator", "mixed:jobs=9", "--machine", "mixed", "--interference")
        self.fails(*run, "contention:storage-qos=yes", saying="storage=100GB", status=2)
        self.fails(*run, STORAGE + ",boost=1", saying="storage-qos=yes", status=2)
        apps = self.write("apps.json", {"apps": [{"name": "a", "storage": {"rate": "1MB"}}]})
        self.fails(*run, STORAGE, "--apps", apps, saying=["apps.json", "'a'", '"time"'])


class Boost(Case):
    def test_a_queue_sets_the_share_of_storage_under_any_policy(self):
        for policy in "easy", "slurm":
            result = self.assert_slowed(
                [0.9 / 0.75, 0.9 / 0.25], [(1, "heavy", "high"), (1, "heavy", "normal")],
                QOS + ",boost=1", "--policy", policy, "--by", "queue")
            self.assertEqual({group["name"]: round(group["slowed"]["mean"], 5)
                              for group in result["runs"][0]["groups"]},
                             {"high": 1.2, "normal": 3.6})

    def test_a_negative_priority_divides(self):
        self.assert_slowed([0.9 * 3, 0.9 * 1.5], [(1, "heavy", "low"), (1, "heavy", "normal")],
                           QOS + ",boost=1")

    def test_a_qos_counts_by_its_rank_on_nodes_and_in_storage(self):
        qos = self.write("qos.txt", "Name|Priority\nnormal|10\nplain|10\nfast|500\nurgent|9000\n")
        for policy in "easy", "slurm":
            options = ("--qos", qos, "--policy", policy)
            self.assert_slowed([1.2, 3.6], [(1, "heavy", "", "urgent"), (1, "heavy", "", "plain")],
                               QOS + ",boost=1", *options)
            # The caps are 3/4 and 1/4; the pain is 1 / cap - 1 + (1 - cap)^4.
            self.assert_slowed([4 / 3 + 0.25 ** 4, 4 + 0.75 ** 4],
                               [(1, "stream", "", "urgent"), (1, "stream", "", "plain")],
                               "contention:isolation=mpam,boost=1", *options, nodes=1, cores=2)

    def test_the_partition_in_which_a_job_starts_counts(self):
        conf = self.write("slurm.conf", "NodeName=n[1-2] CPUs=1\n"
                          "PartitionName=normal Nodes=n1 PriorityTier=0 Default=YES\n"
                          "PartitionName=high Nodes=n2 PriorityTier=2\n")
        log = self.write("sacct.txt", "\n".join([
            "JobID|Submit|Start|End|Timelimit|NCPUS|Partition|State|SubmitLine",
            *(f"{number}|2024-01-01T00:00:00|2024-01-01T00:00:00|2024-01-01T00:10:00|01:00:00|1|"
              f"normal|COMPLETED|sbatch -p {asked} a.sh"
              for number, asked in ((1, "normal"), (2, "normal,high"))), ""]))
        self.batchlab("run", log, "--machine", conf, "--apps", self.write("apps.json", APPS),
                      "--app-mix", "heavy=1", "--interference", QOS + ",boost=1", "--check",
                      "--jobs-out", "out.csv")
        self.assertAlmostEqual(float(self.rows("out.csv")[1]["slowdown"]), 1.2, 4)
