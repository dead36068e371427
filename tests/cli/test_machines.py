"""Machine files, presets, what-ifs and outages, and the schedules that they lead to."""
import random

from support import TestCase

COLUMNS = "job_id,submit,runtime,cores,memory,gpus,nodes,queue,account,features".split(",")


def group(name, count=1, cores=4, **more):
    return {"name": name, "count": count, "cores": cores, **more}


def job(submit=0, runtime=100, cores=4, **more):
    return {"submit": submit, "runtime": runtime, "cores": cores, **more}


class WithJobs(TestCase):
    def log(self, jobs):
        rows = [[str({"job_id": number, **each}.get(column, "")) for column in COLUMNS]
                for number, each in enumerate(jobs, 1)]
        return self.write("jobs.csv", "".join(",".join(row) + "\n" for row in [COLUMNS, *rows]))

    def starts(self, log, *options):
        """Each job's start in a checked schedule, or None if it was rejected."""
        self.batchlab("run", log, "--check", "--jobs-out", "out.csv", *options)
        return [float(row["starting_time"]) if row["starting_time"] else None
                for row in self.rows("out.csv")]

    def on(self, nodes, jobs, *options, queues=()):
        machine = self.write("machine.json", {"nodes": nodes, "queues": queues})
        return self.starts(self.log(jobs), "--machine", machine, *options)


class Files(WithJobs):
    def test_a_printed_preset_is_the_same_machine(self):
        presets = [entry["name"] for entry in self.json("list", "presets")["components"]]
        self.assertLessEqual({"blue-horizon", "gadi", "perlmutter", "grace-hopper"}, set(presets))
        for name in presets:
            saved = self.write("saved.json", self.batchlab("list", "machines", name).stdout)
            runs = [self.json("run", "--generator", "mixed:jobs=200", "--machine", machine)["runs"]
                    for machine in (name, saved)]
            self.assertEqual(*runs)

    def test_mistakes_are_named(self):
        log = self.log([job()])
        self.write("bad.json", {"nodes": [group("a", memroy="1G")]})
        self.fails("run", log, "--machine", "bad.json", saying=["bad.json: nodes.a", "'memory'"])
        self.fails("run", log, "--machine", "perlmuter", saying="'perlmutter'")
        self.fails("list", "machines", "gady", saying="'gadi'", status=2)
        self.fails("run", log, "--machine-set", "sharing=shared", saying="give --machine")
        self.fails("run", log, "--machine", "mixed", "--machine-set", "nodes.gpu.cont=1",
                   saying=["--machine-set nodes.gpu.cont=1", "'count'"])

    def test_notes_say_what_the_machine_lacks(self):
        log = self.log([job(queue="long"), job(features="knl"), job(queue="cpu")])
        notes = " ".join(self.batchlab("run", log, "--machine", "mixed").stderr.split())
        self.assertIn("queue of 1 job (long); such jobs go to cpu", notes)
        self.assertIn("features asked for by 1 job (knl)", notes)


class Schedules(WithJobs):
    def test_one_shared_node_is_a_pool(self):
        draw = random.Random(1).randint
        log = self.swf([(40 * i, run, draw(1, 24), run + draw(0, 400))
                        for i in range(400) for run in [draw(1, 130)]], procs=24)
        machine = self.write("one.json", {"nodes": [group("smp", cores=24)]})
        for policy in "fcfs", "easy", "cons":
            self.assertEqual(self.starts(log, "--policy", policy, "--machine", machine),
                             self.starts(log, "--policy", policy), policy)

    def test_a_pool_says_what_it_ignores(self):
        def notes(jobs, *options):
            return " ".join(self.json("run", self.log(jobs), *options)["notes"])

        both = [job(gpus=1), job(memory="1G")]
        self.assertIn("requests for GPUs and memory;", notes(both, "--procs", 8))
        self.assertIn("requests for GPUs;", notes(both[:1], "--procs", 8))
        self.assertIn("requests for memory;", notes(both[1:], "--procs", 8))
        self.assertNotIn("ignores", notes([job()], "--procs", 8))
        self.assertNotIn("ignores", notes(both, "--machine", "mixed"))

    def test_a_small_job_does_not_delay_one_that_waits_for_memory(self):
        jobs = [job(0, 100, 1, memory="6G"), job(1, 100, 1, memory="8G"),
                job(2, 500, 1, memory="1G"), job(3, 50, 1, memory="1G")]
        for policy in "easy", "cons":
            self.assertEqual(self.on([group("a", memory="8G")], jobs, "--policy", policy),
                             [0, 100, 200, 3])

    def test_overlapping_queues_share_their_common_nodes(self):
        queues = [{"name": "narrow", "nodes": ["a"]}, {"name": "wide", "nodes": ["a", "b"]}]
        jobs = [job(queue="wide"), job(queue="narrow"), job(queue="wide")]
        self.assertEqual(self.on([group("a"), group("b")], jobs, queues=queues), [0, 100, 0])

    def test_jobs_beyond_a_limit_are_rejected(self):
        for limit, beyond in ({"max_walltime": 100}, job(runtime=101)), \
                             ({"min_cores": 4}, job(cores=3)), ({"max_cores": 4}, job(cores=5)), \
                             ({"max_nodes": 1}, job(nodes=2)):
            queues = [{"name": "q", "default": True, **limit}]
            self.assertEqual(self.on([group("a", 4)], [job(), beyond], queues=queues), [0, None])

    def test_features_and_gpus_choose_nodes(self):
        nodes = [group("a", 2), group("b", features=["ib"]), group("c", gpus=1)]
        jobs = [job(features="ib")] * 2 + [job(cores=1, gpus=1)] * 2 + [job(features="knl")]
        self.assertEqual(self.on(nodes, jobs), [0, 100, 0, 100, None])

    def test_sharing_and_what_ifs(self):
        nodes, jobs = [group("a")], [job(cores=1, queue="q")] * 2
        self.assertEqual(self.on(nodes, jobs), [0, 0])
        self.assertEqual(self.on(nodes, jobs, "--sharing", "exclusive"), [0, 100])
        self.assertEqual(self.on(nodes, jobs, queues=[{"name": "q", "exclusive": True}]), [0, 100])
        self.assertEqual(self.on(nodes, jobs, "--sharing", "exclusive",
                                 "--machine-set", "nodes.a.count=2"), [0, 0])

    def test_jobs_keep_clear_of_an_outage(self):
        outage = "--outages", self.write("outages.csv", "start,duration,nodes\n1m,40,all\n")
        jobs = [job(), job(runtime=60)]
        self.assertEqual(self.on([group("a")], jobs, *outage), [100, 0])
        self.assertEqual(self.starts(self.log(jobs), "--procs", 4, *outage), [100, 0])

    def test_all_and_percentages_follow_a_resized_machine(self):
        self.write("o.csv", "start,end,nodes\n0s,50s,all\n0s,1h,50%\n")
        jobs, outages = [job(submit=7)] * 3, ("--outages", "o.csv")
        for nodes, expected in (2, [57, 157, 257]), (4, [57, 57, 157]):
            self.assertEqual(self.starts(self.log(jobs), "--procs", 4 * nodes, *outages), expected)
            self.assertEqual(self.on([group("a")], jobs, *outages,
                                     "--machine-set", f"nodes.a.count={nodes}"), expected)
        for machine, vary, least in ((["--procs", 8], "procs", 24),
                                     (["--machine", "machine.json"], "nodes.a", 6)):
            found = self.json("capacity", "jobs.csv", *machine, *outages, "--vary", vary,
                              "--target", "wait.max<=50s")
            self.assertEqual(found["answer"], least)

    def test_jobs_finish_through_a_pools_unannounced_outage(self):
        log = self.log([job(), job(submit=20), job(submit=20, cores=2)])
        for row, expected in [("10s,500s,all", [0, 500, 500]), ("10s,500s,75%", [0, 500, 100]),
                              ("0s,500s,all", [500, 500, 600])]:
            self.write("o.csv", f"start,end,nodes,announced\n{row},no\n")
            for policy in "easy", "cons":
                self.assertEqual(self.starts(log, "--procs", 8, "--outages", "o.csv",
                                             "--policy", policy), expected)

    def test_only_its_owners_use_a_reservation(self):
        for owner in "account", "queue":
            self.write("outages.csv", f"start,end,nodes,{owner}\n0,500s,a[1],ours\n")
            jobs = [job(), job(), job(**{owner: "ours"})]
            self.assertEqual(self.on([group("a", 2)], jobs, "--outages", "outages.csv"),
                             [0, 100, 0])

    def test_mixed_jobs_all_run_on_the_mixed_machine(self):
        result = self.json("compare", "--generator", "mixed:jobs=1500,cpu-nodes=8,gpu-nodes=2",
                           "--machine", "mixed", "--machine-set", "nodes.cpu.count=8",
                           "--machine-set", "nodes.gpu.count=2", "--check",
                           "--policy", "easy", "--policy", "cons")
        self.assertEqual([run["jobs"]["finished"] for run in result["runs"]], [1500, 1500])
