"""What-ifs on the machine: new groups, settings that combine, outages and queues' time limits."""
import json

from support import TestCase

MACHINE = {"format": 1,
           "nodes": [{"name": "a", "count": 1, "cores": 4, "hosts": "a01"},
                     {"name": "b", "count": 1, "cores": 4, "hosts": "b01"}]}
CONF = """SelectType=select/cons_tres
NodeName=n[1-2] CPUs=4
NodeName=n3 CPUs=8 RealMemory=1000
PartitionName=small Nodes=n[1-2] Default=YES MaxTime=60
PartitionName=large Nodes=n3
"""


class Changes(TestCase):
    def jobs(self, *rows, header="submit,runtime,cores"):
        lines = [f"{number},{row}" for number, row in enumerate(rows, 1)]
        return self.write("jobs.csv", "\n".join([f"job_id,{header}", *lines, ""]))

    def replay(self, *arguments):
        """The rows of the jobs file, and the result."""
        result = self.json("run", *arguments, "--check", "--jobs-out", "out.csv")
        return self.rows("out.csv"), result

    def waits(self, *arguments):
        return [row["waiting_time"] for row in self.replay(*arguments)[0]]


class Groups(Changes):
    def test_inspect_names_each_group_as_machine_set_takes_it(self):
        conf = self.write("slurm.conf", CONF)
        before = self.json("inspect", "--machine", conf)["machine"]
        self.assertEqual([(group["count"], group["last_host"]) for group in before["groups"]],
                         [(2, "n2"), (1, "n3")])
        for place, group in enumerate(before["groups"]):
            self.assertIn(group["name"], self.batchlab("inspect", "--machine", conf).stdout)
            after = self.json("inspect", "--machine", conf, "--machine-set",
                              f"nodes.{group['name']}.count=7")["machine"]
            self.assertEqual([each["count"] for each in after["groups"]],
                             [[7, 1], [2, 7]][place])

    def test_a_new_group_takes_jobs(self):
        jobs = self.jobs(*["0,100,4"] * 4)
        machine = ("--machine", self.write("m.json", MACHINE))
        self.assertEqual(self.waits(jobs, *machine), ["0", "0", "100", "100"])
        for shape in ("cores=4", "like=a"):
            self.assertEqual(self.waits(jobs, *machine, "--machine-set", "nodes.new.count=2",
                                        "--machine-set", f"nodes.new.{shape}"), ["0"] * 4)

    def test_a_new_group_joins_the_queues_that_it_is_given_or_else_all(self):
        def queue_nodes(*settings):
            flags = [word for each in ("count=5", *settings)
                     for word in ("--machine-set", f"nodes.new.{each}")]
            result = self.json("inspect", "--machine", self.write("slurm.conf", CONF), *flags)
            return [queue["nodes"] for queue in result["machine"]["queues"]], result["notes"]
        self.assertEqual(queue_nodes("cores=2", "queues=large"), ([2, 6], []))
        nodes, notes = queue_nodes("cores=2")
        self.assertEqual(nodes, [7, 6])
        self.assertIn("Every queue may use the new group", notes[0])

    def test_a_misspelt_group_is_not_added(self):
        self.fails("inspect", "--machine", "perlmutter", "--machine-set", "nodes.gpus.count=8",
                   saying="did you mean 'gpu'?")


class Combining(Changes):
    def study(self, vary, **scenario):
        self.jobs(*["0,3600,4"] * 5)
        self.write("m.json", MACHINE)
        return self.write("study.json", {
            "format": 1, "scenario": {"log": "jobs.csv", "machine": "m.json", **scenario},
            "vary": vary})

    def test_an_axis_keeps_the_scenarios_changes_to_the_machine(self):
        study = self.study({"purchase": [{"name": "nothing"},
                                         {"name": "more b", "machine-set": "nodes.b.count=2"},
                                         {"name": "less a", "machine-set": "nodes.a.count=3"}]},
                           **{"machine-set": "nodes.a.count=4"})
        self.batchlab("sweep", study, "--out", "out")
        self.assertEqual([float(row["wait.mean"]) for row in self.rows("out/runs.csv")],
                         [0, 0, 720])

    def test_what_an_axis_replaces_is_noted(self):
        study = self.study({"seed": [1, 2], "kind": [{"name": "x", "seed": 3}]})
        notes = " ".join(self.json("sweep", study, "--out", "out")["notes"])
        self.assertIn("The axes seed and kind both set seed", notes)

    def test_flags_join_a_scenarios_lists_and_win_key_by_key(self):
        self.jobs("0,10,1,u,x", "0,10,1,u,y", "0,10,1,u,y",
                  header="submit,runtime,cores,user,queue")
        self.write("m.json", MACHINE)
        for name, hour in (("one.csv", 1), ("two.csv", 2)):
            self.write(name, f"start,duration,nodes\n{hour}h,1h,all\n")
        self.write("s.json", {
            "log": "jobs.csv", "machine": "m.json", "outages": "one.csv",
            "machine-set": ["nodes.a.count=4", "nodes.b.count=2"], "limit": "per=user,jobs=1",
            "queue-priorities": "x=1,y=2", "failures": "mtbf=900d,repair=1h"})
        self.assertEqual(self.json("run", "--scenario", "s.json")["scenario"]["outages"], "one.csv")
        flags = ("--scenario", "s.json", "--outages", "two.csv", "--machine-set", "nodes.b.count=3",
                 "--queue-priorities", "y=0", "--failures", "repair=2h",
                 "--limit", "per=user,jobs=2")
        rows, result = self.replay(*flags)
        scenario = result["scenario"]
        self.assertEqual(scenario["machine-set"], ["nodes.a.count=4", "nodes.b.count=3"])
        self.assertEqual(scenario["outages"], ["one.csv", "two.csv"])
        self.assertEqual(scenario["queue-priorities"], "x=1,y=0")
        self.assertEqual(scenario["failures"], "mtbf=900d,repair=2h")
        self.assertEqual([row["waiting_time"] for row in rows], ["0", "0", "10"])
        self.write("result.json", json.dumps(result))
        self.assertEqual(self.json("run", "--scenario", "result.json")["scenario"], scenario)


class Outages(Changes):
    def outages(self, text):
        return "--outages", self.write("outages.csv", text)

    def test_hosts_have_their_real_names(self):
        conf = self.write("slurm.conf", "NodeName=gn[001-003] CPUs=4\n"
                                        "PartitionName=p Nodes=ALL Default=YES\n")
        run = (self.jobs("0,5000,4", "0,100,4"), "--machine", conf, "--policy", "easy")
        self.assertEqual(
            self.waits(*run, *self.outages('start,duration,hosts\n0s,1h,"gn[001,003]"\n')),
            ["0", "3600"])
        self.fails("run", *run, *self.outages("start,duration,hosts\n0s,1h,gn004\n"),
                   saying=["outages.csv:2", "unknown host 'gn004'"])
        self.fails("run", *run, *self.outages("start,duration,nodes\n0s,1h,gn[001-003]\n"),
                   saying="host names go in a column called hosts")
        _, result = self.replay(*run, *self.outages("start,duration,nodes\n0s,1h,gn[001-002]\n"))
        self.assertIn("is read as positions", " ".join(result["notes"]))

    def test_a_column_of_the_users_own_is_noted(self):
        rows, result = self.replay(self.jobs("0,100,4"), "--procs", 4,
                                   *self.outages("start,duration,nodes,Notes\n0s,1h,all,agreed\n"))
        self.assertEqual(rows[0]["waiting_time"], "3600")
        self.assertIn("the column 'Notes' is not used", " ".join(result["notes"]))

    def test_the_scheduler_does_not_see_an_unannounced_outage_coming(self):
        jobs = self.jobs("0,200,4", "150,10,4")
        for machine in (("--procs", 8), ("--machine", self.write("m.json", MACHINE))):
            for cells, ends in (("yes,", [600, 410]), ("no,", [200, 410]),
                                ("no,requeue", [600, 410])):
                with self.subTest(machine=machine, cells=cells):
                    rows, result = self.replay(jobs, *machine, *self.outages(
                        f"start,end,nodes,announced,running\n100s,400s,all,{cells}\n"))
                    self.assertEqual([int(row["finish_time"]) for row in rows[:2]], ends)
                    self.assertEqual("failures" in result["runs"][0], "requeue" in cells)


class OverLimit(Changes):
    def setUp(self):
        super().setUp()
        self.machine = ("--machine", self.write("m.json", {
            "format": 1, "nodes": [{"name": "a", "count": 1, "cores": 4}],
            "queues": [{"name": "q", "max_walltime": "100s"}]}))

    def long_jobs(self):
        return self.jobs("0,250,4,400,q,", "10,50,4,60,q,", "20,50,4,400,q,1",
                         header="submit,runtime,cores,limit,queue,after")

    def spans(self, *arguments):
        rows, _ = self.replay(self.long_jobs(), *self.machine, "--policy", "fcfs", *arguments)
        return [(row["job_id"], int(row["starting_time"]), int(row["finish_time"])) for row in rows]

    def test_rejected_jobs_are_counted_above_the_table_with_their_work(self):
        done = self.batchlab("run", self.long_jobs(), *self.machine)
        self.assertIn("Left out: 2 jobs, with 85.7% of the work", done.stdout.split("\n\n")[0])
        self.assertIn("--over-limit", done.stdout + done.stderr)

    def test_clamp(self):
        self.assertEqual(self.spans("--over-limit", "clamp"),
                         [("1", 0, 100), ("2", 100, 150), ("3", 150, 200)])

    def test_each_piece_of_a_split_job_queues_anew(self):
        self.assertEqual(self.spans("--over-limit", "split"), [
            ("1", 0, 100), ("1", 200, 300), ("1", 300, 350), ("2", 100, 150), ("3", 150, 200)])

    def test_a_split_job_finishes_and_has_its_value_once(self):
        self.write("long.csv", "job_id,submit,runtime,cores,queue\n1,0,250,1,q\n")
        self.write("short.json", {"nodes": [{"name": "n", "count": 1, "cores": 1}],
                                  "queues": [{"name": "q", "max_walltime": 100}]})
        run = self.json("run", "long.csv", "--machine=short.json", "--over-limit=split",
                        "--jobs-out=pieces.csv")["runs"][0]
        self.assertEqual(run["jobs"]["killed"], 0)
        self.assertEqual([float(row["utility"]) > 0 for row in self.rows("pieces.csv")],
                         [False, False, True])

    def test_what_follows_a_split_job_waits_for_its_last_piece(self):
        self.assertEqual(self.spans("--over-limit", "split", "--dependencies")[-1], ("3", 300, 350))

    def test_a_job_that_slurm_let_past_max_time_is_replayed(self):
        log = self.write("sacct.txt", "JobID|Partition|Submit|Start|ElapsedRaw|TimelimitRaw|State|"
                                      "AllocTRES\n7|small|1700000000|1700000000|600|90|COMPLETED|"
                                      "cpu=1,node=1\n")
        run = ("run", log, "--machine", self.write("slurm.conf", CONF), "--check")
        result = self.json(*run)
        self.assertEqual(result["runs"][0]["jobs"]["rejected"], 0)
        self.assertIn("The log shows 1 job", " ".join(result["notes"]))
        for stricter in (("--over-limit", "reject"),
                         ("--machine-set", "queues.small.max_walltime=30m")):
            self.assertEqual(self.json(*run, *stricter)["runs"][0]["jobs"]["rejected"], 1)
