"""When and where the `slurm` policy starts jobs. The figures were worked by hand from the rules."""
from test_slurm_requests import Requests, T0, row


def nodes_of(count, more=""):
    return f"NodeName=n[1-{count}] CPUs=4\nPartitionName=p Nodes=ALL Default=YES {more}\n"


def whole(number, nodes, options="", minutes=60, **others):
    """A job of whole nodes of four CPUs."""
    return row(number, f"-N {nodes} --ntasks-per-node=4 {options}",
               f"cpu={4 * nodes},node={nodes}", TimelimitRaw=minutes, **others)


def part(number, cpus, options="", **others):
    return row(number, f"-c {cpus} {options}", f"cpu={cpus},node=1", **others)


class Scheduling(Requests):
    def run_of(self, rows, conf, *options, policy="slurm"):
        """Each job's stints in order of time, as (start, end, hosts)."""
        self.jobs = self.replay(rows, *options, conf="SelectTypeParameters=CR_Core\n" + conf,
                                policy=policy)
        stints = {}
        for job in self.jobs:
            if job["starting_time"]:
                stints.setdefault(job["job_id"], []).append(
                    (float(job["starting_time"]) - T0, float(job["finish_time"]) - T0,
                     job["hosts"]))
        return [sorted(stints.get(str(each["JobID"]), [])) for each in rows]

    def starts_of(self, rows, conf, *options, **others):
        return [stints[-1][0] if stints else None
                for stints in self.run_of(rows, conf, *options, **others)]

    def hosts_of_last(self, rows, conf, *options, **others):
        return self.run_of(rows, conf, *options, **others)[-1][-1][2]


class Loops(Scheduling):
    def test_defer_only_gathers_submissions(self):
        conf = "SchedulerParameters=defer,bf_interval=300\n" + nodes_of(1)
        self.assertEqual(self.starts_of([part(1, 1), part(2, 1, at=5), part(3, 1, at=6)], conf),
                         [0, 5, 8])

    def test_without_the_main_loop_jobs_wait_for_backfill(self):
        conf = "SchedulerParameters=sched_interval=-1,bf_interval=300\n" + nodes_of(1)
        self.assertEqual(self.starts_of([part(1, 1), part(2, 1, at=5)], conf), [0, 300])

    def test_lag_delays_submissions_only_if_asked_or_the_version_is_known(self):
        rows = [whole(1, 1, at=10), whole(2, 1, at=20)]
        for settings, starts in (("", [10, 112]), (",version=22.05", [12, 114]),
                                 (",submit_lag=1s", [11, 113])):
            policy = "slurm:batch_sched_delay=0,lag=2s" + settings
            self.assertEqual(self.starts_of(rows, nodes_of(1), policy=policy), starts)

    def test_a_whole_nodes_cpus_count_in_its_size_only_after_the_first_period(self):
        conf = "PriorityWeightJobSize=1000\n" + nodes_of(1)
        for ran, first in (100, 2), (400, 1):
            rows = [whole(1, 1, ran=ran), part(2, 1, "--exclusive", at=5), part(3, 2, at=5)]
            self.assertEqual(self.starts_of(rows, conf)[first], ran)

    def test_a_job_whose_time_has_come_is_noticed_without_lag(self):
        rows = [whole(1, 1, "--begin=now+50", eligible=50), whole(2, 1, "--hold", eligible=70),
                whole(3, 1, "--hold", eligible=90), whole(4, 1, at=90)]
        policy = "slurm:batch_sched_delay=0,submit_lag=2s"
        self.assertEqual(self.starts_of(rows, nodes_of(4), policy=policy), [50, 70, 92, 92])

    def test_jobs_on_the_wrong_gpus_count_in_a_start_estimate(self):
        """Job 3 can only follow job 1, but is planned for the end of job 2 in the same batch."""
        conf = ("SchedulerParameters=bf_resolution=1\nGresTypes=gpu\n"
                "NodeName=n1 CPUs=4 Gres=gpu:a100:1\nNodeName=n[2-3] CPUs=4 Gres=gpu:v100:1\n"
                "PartitionName=p Nodes=ALL\n")
        rows = [part(1, 2, "-w n1", ran=3600), whole(2, 1, "-w n2", minutes=61, ran=3660),
                row(3, "-c 4 --gres=gpu:a100:1", "cpu=4,gres/gpu:a100=1,gres/gpu=1,node=1", at=5),
                part(4, 2, "-w n1", at=5), part(5, 1, "-w n3", TimelimitRaw=2)]
        self.assertEqual(self.starts_of(rows, conf)[3], 30)

    def test_a_start_is_estimated_late_so_that_a_longer_job_slips_in(self):
        """Job 4 could start at 60 minutes. The batch of ends that holds that one reaches to 66, so
        it is planned for the end at 63, and a job of 61 minutes fits before."""
        rows = [whole(1, 1, minutes=2, ran=120), whole(2, 1, minutes=60, ran=3600),
                whole(3, 1, minutes=63, ran=3780), whole(4, 3, at=1, ran=500),
                whole(5, 1, "-w n4", at=1, minutes=61)]
        for setting, slips_in in ("bf_window=1440", True), ("bf_window_linear=1", False):
            conf = f"SchedulerParameters=bf_resolution=1,{setting}\n" + nodes_of(4)
            self.assertEqual(self.starts_of(rows, conf)[4] == 30, slips_in)

    def test_a_pass_ends_when_its_table_of_slices_is_full(self):
        rows = [whole(1, 1, ran=3600), whole(2, 2, at=1), whole(3, 2, at=1, minutes=30),
                whole(4, 2, at=1, minutes=20), whole(5, 1, at=1, minutes=5)]
        for size, is_backfilled in (2, False), (20, True):
            conf = f"SchedulerParameters=bf_node_space_size={size}\n" + nodes_of(2)
            self.assertEqual(self.starts_of(rows, conf)[4] == 30, is_backfilled)

    def test_a_job_that_names_two_partitions_takes_the_first_that_can_start_it(self):
        conf = ("NodeName=n[1-2] CPUs=4\nPartitionName=p Nodes=n1 PriorityTier=2\n"
                "PartitionName=q Nodes=n2\n")
        self.assertEqual(self.hosts_of_last([whole(1, 1, "-p q,p")], conf), "n1")
        self.assertEqual(self.hosts_of_last([whole(1, 1), whole(2, 1, "-p p,q", at=9)], conf), "n2")
        self.assertEqual(self.jobs[1]["queue"], "q")

    def test_an_array_keeps_to_its_throttle_and_blocks_nobody(self):
        tasks = [whole(f"1_{task}", 1, "--array=0-4%2") for task in range(5)]
        self.assertEqual(self.starts_of([*tasks, whole(9, 1, at=5)], nodes_of(8)),
                         [0, 0, 100, 100, 200, 5])

    def test_a_job_short_of_licences_is_passed_over_unless_backfill_plans_them(self):
        rows = [row(number, f"-L foo:{count}", f"cpu=1,license/foo={count},node=1", at=at, ran=3000,
                    TimelimitRaw=60 * number)
                for number, count, at in ((1, 1, 0), (2, 2, 10), (3, 1, 20))]
        for setting, starts in ("bf_window=1440", [0, 3020, 20]), ("bf_licenses", [0, 3000, 6000]):
            conf = f"Licenses=foo:2\nSchedulerParameters={setting}\n" + nodes_of(2)
            self.assertEqual(self.starts_of(rows, conf), starts)


class Nodes(Scheduling):
    def test_best_fit_takes_the_smallest_run_that_suffices_or_else_the_largest(self):
        for count, hosts in (2, "n[1-2]"), (3, "n[4-6]"), (6, "n1,n[4-8]"):
            rows = [whole(1, 1, "-w n3"), whole(2, count, at=9)]
            self.assertEqual(self.hosts_of_last(rows, nodes_of(8)), hosts)

    def test_one_cpu_goes_to_the_fullest_node_or_under_lln_the_emptiest(self):
        rows = [part(1, 3, "-w n2"), part(2, 1, "-w n3"), part(3, 1, at=9)]
        self.assertEqual(self.hosts_of_last(rows, nodes_of(3)), "n2")
        self.assertEqual(self.hosts_of_last(rows, nodes_of(3, "LLN=YES")), "n1")
        for method, host in ("best-fit", "n2"), ("least-loaded", "n1"), ("last-fit", "n3"):
            self.assertEqual(
                self.hosts_of_last(rows, nodes_of(3), "--select", method, policy="easy"), host)

    def test_best_fit_keeps_a_node_whole(self):
        rows = [part(1, 4), part(2, 3, at=10, ran=3600), part(3, 1, at=200, ran=3600),
                part(4, 4, at=300)]
        self.assertEqual(self.starts_of(rows, nodes_of(2)), [0, 10, 200, 300])

    def test_lighter_nodes_come_first_and_names_count_as_numbers(self):
        conf = ("NodeName=n1 CPUs=4 Weight=9\nNodeName=n10,n2 CPUs=4 Weight=1\n"
                "PartitionName=p Nodes=ALL\n")
        self.assertEqual(self.hosts_of_last([whole(1, 1)], conf), "n2")

    def test_a_job_with_gpus_takes_the_first_node_that_has_all_that_it_can_use(self):
        conf = "GresTypes=gpu\nNodeName=n[1-2] CPUs=4 Gres=gpu:2\nPartitionName=p Nodes=ALL\n"
        one_gpu = "cpu=1,gres/gpu=1,node=1"
        for first in part(1, 3, "-w n2"), row(1, "-w n1 --gres=gpu:1", one_gpu):
            rows = [first, row(2, "--gres=gpu:1", one_gpu, at=9)]
            self.assertEqual(self.hosts_of_last(rows, conf), "n1")

    def test_a_job_that_asks_to_be_spread_is(self):
        rows = [row(1, "-n 3 --spread-job", "cpu=3,node=1", "cpu=3,node=3")]
        self.assertEqual(self.hosts_of_last(rows, nodes_of(4)), "n[1-3]")


class Topology(Scheduling):
    CONF = ("TopologyPlugin=topology/tree\nNodeName=n[1-4],m[1-4],g1,b1 CPUs=4\n"
            "PartitionName=p Nodes=ALL\n")

    def setUp(self):
        super().setUp()
        self.write("topology.conf", "SwitchName=A Nodes=n[1-4]\nSwitchName=B Nodes=m[1-4]\n"
                   "SwitchName=C Nodes=g1,b1\nSwitchName=top Switches=A,B,C\n")

    def test_the_smallest_leaf_that_holds_the_rest_is_taken(self):
        for count, hosts in (1, "b1"), (3, "n[1-3]"), (6, "b1,g1,n[1-4]"):
            self.assertEqual(self.hosts_of_last([whole(1, count)], self.CONF), hosts)

    def test_a_job_holds_out_for_its_switches_only_so_long(self):
        busy = [whole(1, 2, "-w n1,m1", ran=1000)]
        for option, start in ("", 10), ("--switches=1@2:00", 150), ("--switches=1", 330):
            self.assertEqual(self.starts_of([*busy, whole(2, 4, option, at=10)], self.CONF)[1],
                             start)

    def test_nodes_with_no_switch_in_common_hold_no_job(self):
        self.write("topology.conf", "SwitchName=A Nodes=n[1-4],g1\nSwitchName=B Nodes=m[1-4],b1\n")
        self.assertEqual(self.starts_of([whole(1, 5), whole(2, 6)], self.CONF), [0, None])
        self.assertEqual(self.starts_of([whole(1, 5), whole(2, 6)], self.CONF, "--select", "tree",
                                        policy="easy"), [0, None])


class Preemption(Scheduling):
    def tiers(self, mode, nodes=3, more="", low=""):
        return (f"PreemptType=preempt/partition_prio\nPreemptMode={mode}\n{more}\n"
                + nodes_of(nodes, low) + "PartitionName=hi Nodes=ALL PriorityTier=9\n")

    def test_a_requeued_job_sits_out_the_delay(self):
        rows = [whole(1, 3, ran=3600), whole(2, 1, at=200, ran=10, Partition="hi")]
        self.assertEqual(self.run_of(rows, self.tiers("REQUEUE")),
                         [[(0, 200, "n[1-3]"), (321, 3921, "n[1-3]")], [(200, 210, "n1")]])

    def test_the_victim_has_the_fewest_nodes_unless_the_youngest_go_first(self):
        rows = [whole(1, 1, ran=3600), whole(2, 2, at=100, ran=3600),
                whole(3, 1, at=200, Partition="hi")]
        for more, stints in ("", [2, 1, 1]), ("PreemptParameters=youngest_first", [1, 2, 1]):
            self.assertEqual([*map(len, self.run_of(rows, self.tiers("REQUEUE", more=more)))],
                             stints)

    def test_a_job_that_may_not_be_requeued_ends_for_good(self):
        urgent = whole(2, 1, at=200, Partition="hi")
        for mode, option in ("CANCEL", ""), ("REQUEUE", "--no-requeue"):
            rows = [whole(1, 3, option, ran=3600), urgent]
            self.assertEqual(self.run_of(rows, self.tiers(mode))[0], [(0, 200, "n[1-3]")])

    def test_a_suspended_job_keeps_its_work_and_its_nodes(self):
        rows = [whole(1, 1, ran=1000), whole(2, 1, at=200, Partition="hi"), whole(3, 1, at=250)]
        self.assertEqual(self.run_of(rows, self.tiers("SUSPEND,GANG", nodes=1)),
                         [[(0, 200, "n1"), (300, 1100, "n1")], [(200, 300, "n1")],
                          [(1100, 1200, "n1")]])

    def test_exempt_time_and_grace_come_before_the_delay(self):
        conf = self.tiers("REQUEUE", 1, "PreemptExemptTime=10:00", "GraceTime=120")
        rows = [whole(1, 1, ran=3000), whole(2, 1, at=100, ran=10, Partition="hi")]
        self.assertEqual(self.run_of(rows, conf),
                         [[(0, 720, "n1"), (841, 3841, "n1")], [(720, 730, "n1")]])

    def test_a_preemptor_does_not_wait_for_the_last_victims_first_node(self):
        rows = [whole(1, 2, "-w n[5-6]", ran=900), whole(2, 3, "-w n[1-2],n4", ran=900),
                whole(3, 1, "-w n3", ran=900, Partition="hi"), whole(4, 4, at=99, Partition="hi")]
        self.assertEqual(self.hosts_of_last(rows, self.tiers("CANCEL", 6)), "n[1-2],n4,n6")

    def test_a_job_needs_longer_than_any_attempt_that_did_not_finish(self):
        rows = [whole(1, 1, ran=500, State="PREEMPTED"), whole(1, 1, at=500, ran=100)]
        self.assertEqual(self.run_of(rows, nodes_of(1))[0], [(0, 501, "n1")])

    def test_a_job_that_has_preempted_in_one_partition_does_not_start_in_another(self):
        conf = ("PreemptType=preempt/partition_prio\nPreemptMode=CANCEL\nNodeName=n[1-2] CPUs=4\n"
                "PartitionName=p Nodes=n1\nPartitionName=hi Nodes=n1 PriorityTier=9\n"
                "PartitionName=q Nodes=n2\n")
        rows = [whole(1, 1, ran=900), whole(2, 1, "-p q,hi", at=99, Partition="hi")]
        self.assertEqual(self.hosts_of_last(rows, conf), "n1")

    def test_backfill_preempts_too(self):
        conf = self.tiers("CANCEL", 1, "SchedulerParameters=sched_interval=-1")
        rows = [whole(1, 1, ran=3000), whole(2, 1, at=100, Partition="hi")]
        self.assertEqual(self.run_of(rows, conf), [[(0, 120, "n1")], [(150, 250, "n1")]])

    def test_a_qos_preempts_those_that_it_lists_as_theirs_says_and_the_lowest_first(self):
        self.write("qos.txt", "Name|Priority|GraceTime|Preempt|PreemptMode|UsageFactor\n"
                   "normal|1|00:00:00||cluster|1\nspot|5|00:00:30||cancel|1\n"
                   "scavenger|2|00:00:00||cluster|1\nurgent|3|00:00:00|spot,scavenger|cluster|1\n"
                   "proud|99|00:00:00||cluster|1\n")
        conf = "PreemptType=preempt/qos\nPreemptMode=REQUEUE\n" + nodes_of(3)
        rows = [whole(1, 1, ran=900, QOS="normal"), whole(2, 1, ran=900, QOS="spot"),
                whole(3, 1, ran=900, QOS="scavenger"), whole(4, 1, at=300, QOS="proud"),
                whole(5, 1, at=100, ran=900, QOS="urgent"),
                whole(6, 1, at=200, ran=900, QOS="urgent")]
        stints = self.run_of(rows, conf, "--qos", "qos.txt")
        self.assertEqual([[stint[:2] for stint in job] for job in stints],
                         [[(0, 900)], [(0, 230)], [(0, 100), (900, 1800)], [(1000, 1100)],
                          [(100, 1000)], [(230, 1130)]])


class Reservations(Scheduling):
    def reserve(self, nodes):
        """From one hour after T0 until three hours after it."""
        self.write("res.txt", "ReservationName=course StartTime=2023-11-14T23:13:20 "
                   f"EndTime=2023-11-15T01:13:20 Duration=02:00:00\n   Nodes={nodes} NodeCnt=1 "
                   "Flags=SPEC_NODES\n   Users=ada Accounts=(null) State=INACTIVE\n")
        return "--outages", "res.txt", "--timezone", "UTC"

    def test_an_outside_job_may_end_exactly_as_it_begins(self):
        for minutes, start in (60, 0), (61, 10800):
            self.assertEqual(
                self.starts_of([whole(1, 1, minutes=minutes)], nodes_of(1), *self.reserve("n1")),
                [start])

    def test_an_inside_job_has_only_its_nodes_and_its_time(self):
        inside = "--reservation=course"
        rows = [whole(1, 1, inside, minutes=600, ran=9000), whole(2, 1, inside),
                whole(3, 2, inside)]
        self.assertEqual(self.run_of(rows, nodes_of(2), *self.reserve("n2")),
                         [[(3600, 10800, "n2")], [], []])

    def test_a_drain_is_not_seen_coming(self):
        self.write("events.txt", "Cluster|NodeName|TimeStart|TimeEnd|State|Reason|User\n"
                   "c|n1|2023-11-14T22:15:00|2023-11-14T23:13:20|DRAIN|repair|root(0)\n")
        rows = [whole(1, 1, ran=500), whole(2, 1, at=200)]
        self.assertEqual(
            self.starts_of(rows, nodes_of(1), "--outages", "events.txt", "--timezone", "UTC"),
            [0, 3600])
