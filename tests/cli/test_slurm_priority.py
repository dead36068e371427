"""Slurm's priority factors, usage and billing."""
from slurm_accounts import AccountsCase, Job, spread
from slurm_site import OPENING, ONE_NODE, job

HOUR = 3600
FAIR = "PriorityWeightFairshare=100000\nPriorityDecayHalfLife=0\nPriorityUsageResetPeriod=NONE\n"
TYPED = ("NodeName=a1 CPUs=4 Gres=gpu:t4:1\nNodeName=b1 CPUs=4 Gres=gpu:h100:1\n"
         "PartitionName=p Nodes=ALL TRESBillingWeights=")


class Factors(AccountsCase):
    def assert_priority(self, conf: str, subject: Job, priority: int) -> None:
        """A waiting job keeps later ones back only if its priority reaches bf_min_prio_reserve.
        One CPU is free, which is too few for the subject."""
        machine = self.machine(conf)
        jobs = [spread(0, HOUR, machine["cores"] - 1, 1, machine["nodes"]), subject,
                job(20, 2 * HOUR, 1, SubmitLine="sbatch --nice=1000000 x")]
        for least, blocks in (priority, True), (priority + 1, False):
            waits = self.waits(conf, jobs, "--policy",
                               f"slurm:bf_interval=-1,bf_min_prio_reserve={least}")
            self.assertEqual(waits[2] > 0, blocks, least)

    def test_qos_association_and_nice_add_up(self) -> None:
        self.qos(mid="Priority=100", unused="Priority=400")
        self.associations(a="Priority=10", w="Priority=50")
        conf = "PriorityWeightQOS=20000\nPriorityWeightAssoc=1000\n" + ONE_NODE
        subject = job(10, 60, 4, QOS="mid", SubmitLine="sbatch --nice=150 x")
        self.assert_priority(conf, subject, 5000 + 200 - 150)
        self.assert_priority("PriorityFlags=NO_NORMAL_QOS\n" + conf, subject, 2000000 + 200 - 150)
        self.assert_priority("PriorityFlags=NO_NORMAL_ASSOC\n" + conf, subject, 5000 + 10000 - 150)

    def test_a_job_takes_the_default_qos_and_nothing_from_its_partitions(self) -> None:
        self.qos(mid="Priority=100", top="Priority=400")
        self.associations(top="DefaultQOS='mid'")
        self.assert_priority(f"PriorityWeightQOS=1000\n{ONE_NODE} QOS=top", job(10, 60, 4), 250)

    def test_the_partitions_factor_is_over_the_largest(self) -> None:
        conf = (f"PriorityWeightPartition=1000\n{ONE_NODE} PriorityJobFactor=2\n"
                "PartitionName=q Nodes=ALL PriorityJobFactor=8")
        self.assert_priority(conf, job(10, 60, 4), 250)

    def test_size_goes_by_the_fewest_nodes_that_a_job_names(self) -> None:
        conf = "PriorityWeightJobSize=200000\nNodeName=n[1-10] CPUs=12\nPartitionName=p Nodes=ALL"
        for nodes, priority in (1, 90000), (8, 160000):
            self.assert_priority(conf, spread(10, 600, 96, nodes, 8), priority)

    def test_nodes_that_a_job_did_not_ask_for_add_nothing_to_its_size(self) -> None:
        conf = "PriorityWeightJobSize=10000\nNodeName=n[1-4] CPUs=4\nPartitionName=p Nodes=ALL"
        jobs = [spread(0, 600, 16, 4), spread(10, 600, 9, 1, 4), spread(20, 600, 10, 1, 3)]
        self.assertEqual(self.order(conf, jobs), [1, 3, 2])

    def test_nodes_can_be_weighed(self) -> None:
        conf = "PriorityWeightTRES=Node=1000\nNodeName=n[1-2] CPUs=4\nPartitionName=p Nodes=ALL"
        jobs = [spread(0, 600, 8, 2), spread(10, 600, 4, 1), spread(20, 600, 8, 2)]
        self.assertEqual(self.order(conf, jobs), [1, 3, 2])

    def test_a_weight_of_memory_may_have_a_unit(self) -> None:
        conf = ("PriorityWeightTRES=CPU=1000,Mem=2048G\nNodeName=n1 CPUs=4 RealMemory=4096\n"
                "PartitionName=p Nodes=ALL\nDefMemPerCPU=1")
        self.assert_priority(conf, job(10, 60, 2, "mem=2G"), 500 + 1)


class Age(AccountsCase):
    AGE = "PriorityWeightAge=1440\nPriorityMaxAge=1-0\nAccountingStorageEnforce=limits\n"

    def test_under_accrue_always_it_counts_from_submission(self) -> None:
        jobs = [job(0, 2 * HOUR, 4), job(10, 600, 4), job(3000, 600, 4)]
        for each, eligible in zip(jobs, (0, 6000, 3000)):
            each["Eligible"] = each["Start"] = str(OPENING + eligible)
        self.assertEqual(self.order(self.AGE + ONE_NODE, jobs), [1, 3, 2])
        self.assertEqual(self.order(f"PriorityFlags=ACCRUE_ALWAYS\n{self.AGE}{ONE_NODE}", jobs),
                         [1, 2, 3])

    def test_it_counts_from_when_a_job_gets_a_place(self) -> None:
        """Job 3 gets job 2's place at 2 h, so at 3 h it is an hour old, like a rival from 2 h."""
        for owner in "qos", "association":
            self.qos(normal="MaxJobsAccruePU=1" * (owner == "qos"))
            self.associations(top="MaxJobsAccrue=1" * (owner != "qos"))
            for rival, order in (2 * HOUR - 120, [1, 2, 4, 3]), (2 * HOUR + 120, [1, 2, 3, 4]):
                jobs = [job(0, 2 * HOUR, 4, User="w", Account="b"), job(0, HOUR, 4), job(0, 60, 4),
                        job(rival, 60, 4, User="v")]
                self.assertEqual(self.order(self.AGE + ONE_NODE, jobs), order, owner)


class Usage(AccountsCase):
    def first_of_rivals(self, conf: str, earlier: list[Job], *options: str,
                        at: int = 10 * HOUR) -> str:
        """After the earlier jobs, which of u and v is served first. A tie goes to u."""
        machine = self.machine(conf)
        rivals = [spread(at + delay, 600, machine["cores"], machine["nodes"], User=user)
                  for delay, user in enumerate("xuv")]
        order = self.order(conf, earlier + rivals, *options)
        return "u" if order[-1] == len(order) else "v"

    def test_half_a_unit_of_billing_counts(self) -> None:
        conf = FAIR + "NodeName=n1 CPUs=1\nPartitionName=p Nodes=ALL TRESBillingWeights=CPU=0.5"
        self.assertEqual(self.first_of_rivals(conf, [job(0, HOUR, 1)]), "v")

    def test_the_usage_factor_scales_it(self) -> None:
        """Billing 8 for an hour at 0.5 is 14,400, as are 4 hours at 1."""
        self.qos(cheap="UsageFactor=0.5")
        conf = f"{FAIR}AccountingStorageEnforce=limits\n{ONE_NODE.replace('4', '9')}"
        for seconds, first in (14399, "v"), (14401, "u"):
            earlier = [job(0, HOUR, 8, QOS="cheap"), job(0, seconds, 1, User="v")]
            self.assertEqual(self.first_of_rivals(conf, earlier), first)

    def test_the_lag_after_a_job_is_no_part_of_it(self) -> None:
        conf = f"{FAIR}AccountingStorageEnforce=limits\n{ONE_NODE}"
        earlier = [job(0, 100, 1), job(0, 100, 1), job(0, 205, 1, User="v")]
        self.assertEqual(self.first_of_rivals(conf, earlier, "--policy", "slurm:lag=10s"), "u")

    def test_it_is_of_what_a_job_was_given(self) -> None:
        whole = job(0, HOUR, 1, SubmitLine="sbatch --exclusive x")
        self.assertEqual(self.first_of_rivals(FAIR + ONE_NODE, [whole, job(0, HOUR, 3, User="v")]),
                         "v")
        earlier = [job(0, 2 * HOUR, 1, "gres/gpu=1,gres/gpu:t4=1", User="v"),
                   job(1, HOUR, 1, "gres/gpu=1")]
        self.assertEqual(self.first_of_rivals(FAIR + TYPED + "GRES/gpu:t4=1,GRES/gpu:h100=10",
                                              earlier), "v")

    def test_a_reset_forgets_it(self) -> None:
        for period, first in ("NONE", "v"), ("DAILY", "u"), ("WEEKLY", "v"):
            conf = FAIR.replace("NONE", period) + ONE_NODE
            self.assertEqual(self.first_of_rivals(conf, [job(0, HOUR, 1)], at=25 * HOUR), first)

    def test_periods_count_from_the_controllers_start(self) -> None:
        """Until the first has ended, u's running job has cost nothing."""
        jobs = [job(0, 40, 4), job(1, 60, 4), job(2, 60, 4, User="v")]
        for boot, order in ("23:00:30", [1, 3, 2]), ("23:00:50", [1, 2, 3]):
            self.assertEqual(self.order(FAIR + ONE_NODE, jobs, "--policy",
                                        f"slurm:BOOT_TIME=2024-12-31T{boot}"), order)


class Billing(AccountsCase):
    def charges(self, conf: str, jobs: list[Job]) -> list[float]:
        self.waits(conf, jobs, "--charging", "slurm")
        return [float(charge) for charge in self.column("charge")]

    def test_typed_and_untyped_gpus_both_count(self) -> None:
        h100 = job(0, HOUR, 4, "gres/gpu=1,gres/gpu:h100=1")
        for flags, billing in ("FAIR_TREE", 16), ("MAX_TRES", 10), ("MAX_TRES_GRES", 16):
            conf = f"PriorityFlags={flags}\n{TYPED}CPU=1,GRES/gpu=2,GRES/gpu:h100=10"
            self.assertEqual(self.charges(conf, [h100]), [billing])

    def test_a_job_pays_for_the_type_that_it_was_given(self) -> None:
        conf = TYPED + "GRES/gpu:t4=1,GRES/gpu:h100=10"
        typed = [job(0, HOUR, 1, f"gres/gpu=1,gres/gpu:{kind}=1") for kind in ("t4", "h100")]
        self.assertEqual(self.charges(conf, typed), [1, 10])
        either = typed[1] | {"ReqTRES": "cpu=1,node=1,gres/gpu=1"}
        self.assertEqual(self.charges(conf, [either, either]), [1, 10])
        logged = self.on_site(conf, "charge", "sacct.txt", "--charging", "slurm")
        self.assertEqual(logged["charge"]["total"], 20)

    def test_any_tres_may_have_a_weight(self) -> None:
        conf = ("Licenses=x:4\nNodeName=n1 CPUs=4 RealMemory=8192\nPartitionName=p Nodes=ALL "
                'TRESBillingWeights="CPU=1,Mem=0.25G,Billing=0,License/x=3"')
        self.assertEqual(self.charges(conf, [job(0, HOUR, 1, "mem=8G,license/x=2")]), [1 + 2 + 6])
