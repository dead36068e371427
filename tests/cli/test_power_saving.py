"""Nodes that sleep and boot, by --power-saving and by a slurm.conf's SuspendTime."""
import random

import support
from slurm_site import SlurmCase, job

# Batsim's energy platform, with its times rounded to seconds as in its tests' timeline.
POWER = {"idle": 95, "per_core": 190.738 - 95, "off": 9.75, "shutdown": 101, "shutdown_time": 6,
         "boot": 125.17, "boot_time": 152}
BUSY = 190.738


class Sleep(support.TestCase):
    def inputs(self, jobs, nodes=1, **power):
        """The arguments for jobs of (submit, runtime, cores)."""
        lines = [f"{number},{submit},{runtime},{runtime},{cores}"
                 for number, (submit, runtime, cores) in enumerate(jobs, 1)]
        group = {"name": "n", "count": nodes, "cores": 1, "power": {**POWER, **power}}
        return (self.write("log.csv", "\n".join(["job_id,submit,runtime,limit,cores", *lines, ""])),
                "--machine", self.write("machine.json", {"nodes": [group]}))

    def replay(self, jobs, rule, *options, nodes=1):
        """The run's energy, and when each job started."""
        result = self.json("run", *self.inputs(jobs, nodes), "--check", "--power-saving", rule,
                           "--jobs-out", "out.csv", *options)
        return result["runs"][0]["energy"], [float(row["starting_time"])
                                             for row in self.rows("out.csv")]

    def assert_joules(self, energy, joules, key="kwh"):
        self.assertAlmostEqual(energy[key] * 3.6e6, joules, delta=joules * 1e-9)

    def test_batsims_timeline(self):
        """Shutdown from 30 to 36 s, off until 100 s, boot until 252 s, then a job until 262 s."""
        for policy in "fcfs", "easy", "cons", "slurm:batch_sched_delay=0":
            energy, starts = self.replay([(0, 10, 1), (100, 10, 1)], "idle=20", "--policy", policy)
            self.assertEqual(starts, [0, 252])
            asleep = 20 * 95 + 6 * 101 + 64 * 9.75 + 152 * 125.17
            self.assert_joules(energy, 20 * BUSY + asleep)
            self.assert_joules(energy, asleep, "idle_kwh")
            self.assertEqual((energy["boots"], energy["boot_wait"]), (1, 76))
            self.assertAlmostEqual(energy["asleep"], 70 / 262)

    def test_a_node_must_finish_shutting_down_and_is_not_asleep_at_the_very_moment(self):
        for submit, start in (30, 30), (31, 188), (36, 188), (37, 189):
            self.assertEqual(self.replay([(0, 10, 1), (submit, 10, 1)], "idle=20")[1], [0, start])

    def test_switching_off_pays_for_gaps_over_212_seconds(self):
        exact = {"shutdown_time": "6.1s", "boot_time": "151.52s"}
        for gap, pays in (211, False), (213, True):
            kwh = [self.json("run", *self.inputs([(0, 10, 1), (10 + gap - lead, 10, 1)], **exact),
                             "--power-saving", rule)["runs"][0]["energy"]["kwh"]
                   for rule, lead in (("idle=0", 151.52), ("none", 0))]
            self.assertEqual(kwh[0] < kwh[1], pays)

    def test_a_job_holds_the_nodes_that_are_up_while_the_others_boot(self):
        energy, starts = self.replay([(0, 95, 1), (100, 10, 3), (101, 10, 1)], "idle=20", nodes=3)
        self.assertEqual(starts, [0, 252, 262])
        self.assertEqual(energy["boots"], 2)
        self.assert_joules(energy, (95 + 40) * BUSY + (157 + 2 * 30) * 95
                           + 2 * (6 * 101 + 74 * 9.75 + 152 * 125.17))

    def test_every_selector_prefers_a_node_that_is_awake(self):
        """Whichever node the long job has, the other one is off when the last job comes."""
        for selector in "first-fit", "best-fit", "least-loaded", "busy-first", "fewest-neighbours":
            energy, starts = self.replay([(0, 10, 1), (0, 95, 1), (100, 10, 1)], "idle=20",
                                         "--select", selector, nodes=2)
            self.assertEqual((starts[2], energy["boots"]), (100, 0), selector)

    def test_spares_stay_on(self):
        jobs = [(0, 10, 1), (1000, 10, 2)]
        for keep, start, boots in (1, 1152, 1), (2, 1000, 0), (9, 1000, 0):
            energy, starts = self.replay(jobs, f"idle=20,keep={keep}", nodes=4)
            self.assertEqual((starts[1], energy["boots"]), (start, boots))

    def test_nodes_that_wake_at_once_change_no_wait_and_save_exactly_their_idle_power(self):
        draw = random.Random(1)
        jobs = [(40 * i, draw.randint(1, 90), draw.randint(1, 8)) for i in range(80)]
        inputs = self.inputs(jobs, 8, boot_time=0, shutdown_time=0, off=0)
        for policy in "fcfs", "easy":
            plain, saving = [self.json("run", *inputs, "--policy", policy, "--power-saving", rule)
                             for rule in ("none", "idle=0")]
            self.assertIn("no time is given for them to boot (n)", " ".join(saving["notes"]))
            if policy == "fcfs":
                self.assertEqual(saving["runs"][0]["wait"], plain["runs"][0]["wait"])
            self.assert_joules(saving["runs"][0]["energy"],
                               BUSY * sum(runtime * cores for _, runtime, cores in jobs))

    def test_explain_names_the_boot(self):
        result = self.json("explain", *self.inputs([(0, 10, 1), (100, 50, 1), (110, 10, 1)]),
                           "--power-saving", "idle=20", "--job", 2)
        self.assertEqual([(row["cause"], row["duration"]) for row in result["totals"]],
                         [("boot", 152)])

    def test_none_replaces_a_scenarios_rule_and_a_key_adds_to_it(self):
        inputs = self.inputs([(0, 10, 1), (100, 10, 1)])
        for stored, given, result in (("idle=20", "none", "none"), ("none", "keep=1", "keep=1"),
                                      ("idle=20", "keep=1", "idle=20,keep=1")):
            self.write("stored.json", {"power-saving": stored})
            self.assertEqual(
                self.json("run", *inputs, "--scenario", "stored.json", "--power-saving",
                          given)["scenario"]["power-saving"], result)

    def test_bad_rules_are_refused(self):
        inputs = self.inputs([(0, 10, 1)])
        self.fails("run", *inputs, "--power-saving", "idel=1m", saying="idle", status=2)
        self.fails("run", *inputs, "--power-saving", "keep=-1", saying="keep", status=2)
        self.fails("run", inputs[0], "--procs", 4, "--power-saving", "idle=1m",
                   saying="needs nodes; give --machine")


PROGRAMS = "SuspendProgram=/s\nResumeProgram=/r\nResumeTimeout=600\n"
AT_ONCE = ("--policy", "slurm:batch_sched_delay=0", "--machine-set", "nodes.n.power.boot_time=90")


def wide(submit, nodes):
    tres = f"cpu={nodes},node={nodes}"
    return job(submit, 1, nodes, ReqTRES=tres, AllocTRES=tres)


class SuspendTime(SlurmCase):
    def last_wait(self, conf, submit, nodes=1, *options):
        """A first job opens the log and leaves its node at 1 s."""
        return self.waits(PROGRAMS + conf, [wide(0, 1), wide(submit, nodes)], *AT_ONCE, *options)[1]

    def test_a_node_is_unusable_for_its_timeout_and_boot_is_waiting(self):
        conf = "SuspendTime=600\nNodeName=n1\nPartitionName=p Nodes=ALL"
        self.assertEqual([self.last_wait(conf, 1 + at) for at in (500, 610, 700)], [0, 110, 90])
        self.assertNotIn("Suspend", self.notes)
        self.assertEqual(self.last_wait("SuspendTimeout=100\n" + conf, 611), 180)
        self.assertEqual(self.last_wait(conf, 701, 1, "--power-saving", "none"), 0)
        self.assertEqual(self.last_wait(conf, 701, 1, "--power-saving", "idle=1h"), 0)

    def test_a_nodes_time_comes_before_its_partitions_longest_and_then_the_clusters(self):
        for node, first, second, sleeps in (("", "", "", 100), ("", "50", "", 50),
                                            ("", "50", "70", 70), ("20", "50", "70", 20),
                                            ("", "50", "INFINITE", None), ("-1", "", "", None)):
            node, first, second = [f"SuspendTime={time}" * bool(time)
                                   for time in (node, first, second)]
            conf = (f"SuspendTime=100\nNodeName=n1 {node}\nPartitionName=p Nodes=n1 {first}\n"
                    f"PartitionName=q Nodes=n1 {second}")
            self.assertEqual(self.machine(conf)["groups"][0]["sleeps_after"], sleeps)

    def test_exceptions(self):
        site = "SuspendTime=10\nNodeName=n[1-10]\nNodeSet=low Nodes=n[1-3]\n" \
            "PartitionName=p Nodes=ALL\n"
        for line, awake in (("SuspendExcNodes=n[1,5-6]", 3), ("SuspendExcNodes=low", 3),
                            ("SuspendExcNodes=n[1-10]:4", 4),
                            ("SuspendExcNodes=n[1,3,5]:2,n[6-9]:1,n10", 4)):
            self.assertEqual([self.last_wait(site + line, 1000, nodes)
                              for nodes in (awake, awake + 1)], [0, 90], line)
            self.assertEqual(len(self.machine(site + line)["groups"]), 1)
        self.assertEqual(self.last_wait(site + "SuspendExcParts=p", 1000, 10), 0)
        self.machine(site + "SuspendExcNodes=gone1")
        self.assertIn("SuspendExcNodes=gone1", self.notes)

    def test_a_count_of_nodes_to_keep_includes_busy_ones(self):
        conf = PROGRAMS + "SuspendTime=10\nSuspendExcNodes=n[1-4]:2\nNodeName=n[1-4]\n" \
            "PartitionName=p Nodes=ALL"
        self.assertEqual(self.waits(conf, [job(0, 5000, 1), wide(1000, 1), wide(2000, 2)],
                                    *AT_ONCE), [0, 0, 90])

    def test_rates_let_nodes_go_in_batches(self):
        site = "SuspendTime=10\nNodeName=n[1-200]\nPartitionName=p Nodes=ALL\n"
        self.assertEqual(self.last_wait(site, 1000, 200), 90 + 30)
        self.assertEqual(self.last_wait(site + "ResumeRate=0", 1000, 200), 90)
        # Ten go at 10 s and then one a second, so about 100 are left.
        self.assertEqual([self.last_wait(site, 105, nodes) > 0 for nodes in (95, 105)],
                         [False, True])

    def test_a_node_that_is_up_is_taken_before_a_lighter_one_that_sleeps(self):
        conf = PROGRAMS + "SuspendTime=10\nNodeName=n1 Weight=1\n" \
            "NodeName=m1 Weight=9 SuspendTime=INFINITE\nPartitionName=p Nodes=ALL"
        self.assertEqual(self.waits(conf, [wide(0, 1), wide(1000, 1)], *AT_ONCE), [0, 0])

    def test_what_the_real_site_would_not_do_is_noted(self):
        self.waits("SuspendTime=10\nSuspendExcStates=DOWN\nNodeName=n1\nPartitionName=p Nodes=ALL",
                   [wide(0, 1)], *AT_ONCE)
        for words in "ResumeTimeout allows", "without a SuspendProgram", "SuspendExcStates":
            self.assertIn(words, self.notes)
        self.write("bad.conf", "SuspendTime=soon\nNodeName=n1\n")
        self.fails("inspect", "--machine", "bad.conf", saying="bad.conf:1: SuspendTime")
