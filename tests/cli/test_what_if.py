"""The figures that an administrator needs before changing the rules."""
from support import TestCase

CONF = """NodeName=n1 CPUs=4
PartitionName=all Nodes=n1 Default=YES
PriorityType=priority/multifactor
PriorityWeightFairshare=1000
SchedulerParameters=bf_interval=30
"""
HOUR = 3600


class WhatIf(TestCase):
    def test_draining_counts_idle_cores_from_when_a_job_is_too_long_to_start(self):
        log = self.swf([(0, 8 * HOUR, 2), (5 * HOUR, 6 * HOUR, 4), (13 * HOUR, HOUR, 1)])
        self.write("all.csv", "start,duration,nodes\n10h,2h,all\n11h,2h,all\n90h,1h,all\n")
        run, = self.json("run", log, "--outages", "all.csv")["runs"]
        self.assertEqual(run["draining"], {"duration": 5 * HOUR, "idle_core_hours": 5 * 8 - 3 * 2})
        self.write("some.csv", "start,duration,nodes\n10h,2h,7\n")
        self.assertNotIn("draining", self.json("run", log, "--outages", "some.csv")["runs"][0])

    def test_draining_begins_no_earlier_than_a_warm_start(self):
        log = self.swf([(0, 9 * HOUR, 8, None, 1, 1, 0), (HOUR, 9 * HOUR, 8, None, 1, 1, 11 * HOUR),
                        (7 * HOUR, 1, 1, None, 1, 1, 0)])
        self.write("all.csv", "start,duration,nodes\n10h,2h,all\n")
        run, = self.json("run", log, "--outages", "all.csv", "--from", "7h", "--warm-start")["runs"]
        self.assertEqual(run["draining"]["duration"], 3 * HOUR)

    def test_overlapping_outages_of_a_huge_pool_keep_it_shut(self):
        self.write("all.csv", "start,duration,nodes\n" + "1s,1h,all\n" * 4)
        log = self.swf([(0, 1, 1), (1, 10, 1)], procs=10**9)
        run, = self.json("run", log, "--outages", "all.csv", "--check")["runs"]
        self.assertEqual(run["wait"]["max"], HOUR)

    def shares(self, weight):
        self.write("slurm.conf", CONF)
        self.write("shares.txt", "Account|User|RawShares\nroot||\n big||3\n  big|ann|1\n"
                   "  big|idle|5\n small||1\n  small|bob|1\n unused||9\n")
        owners = ["ann,big", "bob,small"] * 400
        jobs = [f"{number},0,600,600,1,{owner}" for number, owner in enumerate(owners)]
        self.write("jobs.csv", "\n".join(["job_id,submit,runtime,limit,cores,user,account", *jobs,
                                          "last,40000,1,1,1,ann,big"]))
        run, = self.json("run", "jobs.csv", "--machine", "slurm.conf", "--shares", "shares.txt",
                         "--by", "account", "--policy", f"slurm:PriorityWeightFairshare={weight}"
                         )["runs"]
        return {group["name"]: group["fair_share"] for group in run["groups"]}

    def test_fair_share_brings_the_share_received_to_the_share_owed(self):
        fair, blind = self.shares(1000), self.shares(0)
        self.assertEqual([fair["big"]["owed"], fair["small"]["owed"]], [0.75, 0.25])
        self.assertAlmostEqual(fair["big"]["received"], 0.75, delta=0.02)
        self.assertAlmostEqual(blind["big"]["received"], 0.5, delta=0.02)

    def test_changes_name_the_lines_of_the_slurm_conf(self):
        self.write("slurm.conf", CONF)
        command = ("run", self.swf([(0, 10, 1)]), "--machine", "slurm.conf", "--policy",
                   "slurm:priorityweightfairshare=5,bf_interval=60,PriorityWeightAge=7,"
                   "MaxJobsPerUser=2,lag=1s,submit_lag=1s")
        self.assertEqual(self.json(*command)["runs"][0]["slurm_changes"], [
            "slurm.conf:4: write PriorityWeightFairshare=5, instead of 1000",
            "slurm.conf:5: write bf_interval=60 in SchedulerParameters, instead of 30",
            "add PriorityWeightAge=7",
            "MaxJobsPerUser=2 is a limit to set with sacctmgr"])
        self.assertIn("\n  add PriorityWeightAge=7\n", self.batchlab(*command).stdout)
