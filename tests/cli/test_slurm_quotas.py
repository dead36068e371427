"""The limits of Slurm's QOSs and associations."""
import collections
import random

from slurm_accounts import AccountsCase, Job, spread
from slurm_site import OPENING, job

HOUR = 3600
DAY = 24 * HOUR
NODES = "NodeName=n[1-2] CPUs=32 RealMemory=65536 Gres=gpu:a100:4\nPartitionName=p Nodes=ALL"
LIMITS = "AccountingStorageEnforce=limits\n" + NODES
SAFE = "AccountingStorageEnforce=safe\n" + NODES
NO_DECAY = "PriorityDecayHalfLife=0\n"


def of(owner: str, cpus: int = 1, tres: str = "", **cells: str) -> Job:
    """Ten minutes at the opening. `owner` is a user and an account, such as "ua"."""
    return job(0, 600, cpus, tres, User=owner[0], Account=owner[1], **cells)


class Case(AccountsCase):
    def at_once(self, conf: str, jobs: list[Job], *options: str) -> int:
        return self.waits(conf, jobs, *options).count(0)

    def rejected(self, conf: str, jobs: list[Job], reason: str) -> list[int]:
        self.waits(conf, jobs)
        self.assertRegex(self.notes, rf"Rejected \d+ jobs? for {reason};")
        return [n for n, state in enumerate(self.column("final_state"), 1) if state == "REJECTED"]


class Precedence(Case):
    def test_the_first_value_wins_even_if_it_is_looser(self) -> None:
        jobs = [of("ua", QOS="own")] * 25
        self.associations(u="MaxJobs=4")
        for of_partition, own, most in [("MaxJobsPU=20", "MaxJobsPU=2", 20),
                                        ("MaxJobsPU=20", "MaxJobsPU=2 Flags=OverPartQOS", 2),
                                        ("", "MaxJobsPA=6", 6), ("", "", 4)]:
            self.qos(part=of_partition, own=own)
            self.assertEqual(self.at_once(LIMITS + " QOS=part", jobs), most)

    def test_each_tres_is_decided_apart(self) -> None:
        self.qos(part="MaxTRESPU=cpu=50", normal="MaxTRESPU=cpu=1,gres/gpu=3")
        self.assertEqual(self.at_once(LIMITS + " QOS=part", [of("ua", 1, "gres/gpu=1")] * 5), 3)

    def test_grp_limits_bind_at_every_level_unless_a_qos_sets_them(self) -> None:
        jobs = [of("ua"), of("ua"), of("va"), of("va"), of("wb"), of("wb")]
        self.associations(u="GrpJobs=1", a="GrpJobs=2", top="GrpJobs=9", root="GrpJobs=3")
        self.assertEqual([wait == 0 for wait in self.waits(LIMITS, jobs)], [1, 0, 1, 0, 1, 0])
        self.qos(normal="GrpJobs=5")
        self.assertEqual(self.at_once(LIMITS, jobs), 5)

    def test_max_limits_are_inherited_and_count_each_association_apart(self) -> None:
        self.associations(top="MaxJobs=1", v="MaxJobs=2")
        jobs = [of(owner) for owner in ("ua", "ua", "ub", "va", "va", "va")]
        self.assertEqual(self.waits(LIMITS, jobs), [0, 600, 0, 0, 0, 600])

    def test_an_association_for_one_partition_binds_only_there(self) -> None:
        self.associations(u="Partition='q' MaxJobs=1")
        conf = LIMITS + "\nPartitionName=q Nodes=ALL"
        self.assertEqual(self.waits(conf, [of("ua", Partition=p) for p in "ppqq"]), [0, 0, 0, 600])

    def test_nothing_binds_unless_the_site_enforces_it(self) -> None:
        self.associations(a="GrpJobs=1")
        jobs = [of("ua")] * 2
        for conf in NODES, "AccountingStorageEnforce=associations,qos\n" + NODES:
            self.assertEqual(self.at_once(conf, jobs), 2)
            self.assertIn("AccountingStorageEnforce lacks `limits`", self.notes)
        self.assertEqual(self.at_once(NODES, jobs, "--policy",
                                      "slurm:AccountingStorageEnforce=limits"), 1)


class Totals(Case):
    def test_a_total_holds_only_those_who_want_more_of_it(self) -> None:
        self.associations(a="GrpTRES=gres/gpu:a100=2,cpu=4")
        typed = of("ua", 1, "gres/gpu=2,gres/gpu:a100=2")
        jobs = [typed, of("va", 1, "gres/gpu=1"), of("va", 3), of("wb", 1, "gres/gpu=1")]
        self.assertEqual(self.waits(LIMITS, jobs), [0, 600, 0, 0])

    def test_nodes_are_counted_once(self) -> None:
        self.qos(normal="MaxTRESPU=node=1")
        self.assertEqual(self.waits(LIMITS, [of("ua", 16)] * 3), [0, 0, 600])

    def test_a_held_job_blocks_others_only_under_assoc_limit_stop(self) -> None:
        self.qos(normal="MaxJobsPU=1")
        jobs = [of("ua"), of("ua"), of("va")]
        self.assertEqual(self.waits(LIMITS, jobs), [0, 600, 0])
        self.assertEqual(self.waits(LIMITS, jobs, "--policy",
                                    "slurm:assoc_limit_stop=yes,bf_interval=-1"), [0, 600, 600])

    def test_commitment_falls_as_jobs_run(self) -> None:
        self.associations(a="GrpTRESRunMins=cpu=1000")
        self.assertEqual(self.waits(LIMITS, [job(0, HOUR, 10), job(0, 3000, 10)]), [0, 600])

    def test_the_limit_factor_scales_an_associations_totals(self) -> None:
        self.associations(a="GrpTRES=cpu=2")
        self.qos(double="LimitFactor=2")
        self.assertEqual(self.at_once(LIMITS, [of("ua", QOS="double")] * 6), 4)

    def test_relative_limits_are_percentages(self) -> None:
        self.qos(normal="Flags=Relative GrpTRES=cpu=25")
        self.assertEqual(self.at_once(LIMITS, [of("ua", 4)] * 6), 4)

    def test_a_node_that_mixes_gpus_has_only_so_many_of_each_type(self) -> None:
        conf = LIMITS.replace("gpu:a100:4", "gpu:v100:1,gpu:a100:4")
        self.qos(normal="Flags=Relative GrpTRES=gres/gpu:a100=50")
        self.assertEqual(self.at_once(conf, [of("ua", 1, "gres/gpu=1,gres/gpu:a100=1")] * 8), 4)
        self.qos(normal="GrpTRES=gres/gpu:a100=2")
        self.assertEqual(self.at_once(conf, [of("ua", 32, "gres/gpu=3")] * 2), 1)

    def test_explain_names_the_limit(self) -> None:
        self.qos(normal="MaxJobsPU=1")
        self.waits(LIMITS, [of("ua")] * 2)
        self.assertIn("MaxJobsPU=1 of the QOS normal",
                      self.batchlab("explain", "sacct.txt", "--site", "site", "--job", "2").stdout)


class Allowances(Case):
    SPENDING = [job(0, 4200, 10), job(2 * HOUR, 6000, 4)]

    def setUp(self) -> None:
        super().setUp()
        self.associations(a="GrpTRESMins=cpu=1000")

    def test_a_job_is_killed_once_the_allowance_is_spent(self) -> None:
        jobs = [*self.SPENDING, job(5 * HOUR, 60, 1)]
        reason = "GrpTRESMins cpu=1000 of the account a"
        self.assertEqual(self.rejected(NO_DECAY + LIMITS, jobs, reason), [3])
        self.assertEqual(self.column("execution_time")[:2], ["4200", str(75 * 60)])
        self.assertIn("cut short 1 job; the first is job 2", self.notes)

    def test_under_safe_it_must_cover_the_whole_job(self) -> None:
        jobs = [*self.SPENDING, job(3 * HOUR, 4500, 4)]
        self.assertEqual(self.rejected(NO_DECAY + SAFE, jobs, "GrpTRESMins.*"), [2])
        self.assertNotIn("cut short", self.notes)

    def test_a_job_that_waits_while_it_is_spent_is_rejected(self) -> None:
        jobs = [spread(0, HOUR, 64, 2), job(1, 60, 1), job(2, 60, 1, User="w", Account="b")]
        self.assertEqual(self.rejected(NO_DECAY + LIMITS, jobs, "GrpTRESMins.*"), [2])

    def test_a_reset_renews_it(self) -> None:
        conf = f"{NO_DECAY}PriorityUsageResetPeriod=YEARLY\n{SAFE}"
        waits = self.waits(conf, [job(0, HOUR, 10)] * 300)
        self.assertEqual(waits[:3], [0, 365 * DAY, 730 * DAY])
        self.assertEqual(len(waits), 300)

    def test_decay_renews_it_but_not_under_no_decay(self) -> None:
        """The 700 minutes must fall to 600, which takes 5.3 hours from the middle of the job."""
        conf = "PriorityDecayHalfLife=1-0\n" + SAFE
        self.assertAlmostEqual(self.waits(conf, self.SPENDING)[1], 3.9 * HOUR, delta=300)
        self.qos(normal="Flags=NoDecay GrpTRESMins=cpu=1000")
        self.assertEqual(self.rejected(conf, self.SPENDING, "GrpTRESMins.*QOS normal"), [2])

    def test_the_usage_factor_applies_to_a_request_only_under_its_flag(self) -> None:
        jobs = [job(0, HOUR, 20)]
        self.qos(normal="UsageFactor=0.5")
        self.assertEqual(self.rejected(SAFE, jobs, "GrpTRESMins.*"), [1])
        self.qos(normal="UsageFactor=0.5 Flags=UsageFactorSafe")
        self.assertEqual(self.waits(SAFE, jobs), [0])

    def test_wall_time_is_an_allowance_too(self) -> None:
        self.associations(a="GrpWall=25")
        self.assertEqual(self.rejected(NO_DECAY + SAFE, [job(at * HOUR, 600, 8) for at in range(3)],
                                       "GrpWall=25 of the account a"), [3])


class Refusals(Case):
    def test_a_job_that_breaks_a_limit_by_itself_is_rejected(self) -> None:
        jobs = [job(0, 600, 4, "mem=1G"), job(0, 1200, 8, "mem=2G")]
        for limit, number in [("MaxTRES=cpu=4", 2), ("MaxTRES=mem=1G", 2), ("MinTRES=cpu=5", 1),
                              ("MaxTRESPerNode=cpu=4", 2), ("MaxWall=00:10:00", 2),
                              ("MaxTRESMins=cpu=40", 2), ("GrpTRES=cpu=7", 2),
                              ("MaxTRESPA=billing=7", 2), ("GrpTRESRunMins=cpu=159", 2)]:
            self.qos(normal=limit)
            reason = limit.split("=")[0] + ".* of the QOS normal"
            self.assertEqual(self.rejected(LIMITS, jobs, reason), [number], limit)

    def test_a_limit_of_0_forbids(self) -> None:
        self.associations(v="MaxJobs=0")
        self.assertEqual(self.rejected(LIMITS, [of("ua"), of("va")], "MaxJobs=0.*"), [2])

    def test_a_job_is_rejected_if_the_only_nodes_for_it_break_a_limit(self) -> None:
        self.qos(normal="MaxTRESPU=gres/gpu:a100=1")
        jobs = [of("ua", 1, "gres/gpu=2"), of("va")]
        self.assertEqual(self.rejected(LIMITS, jobs, "MaxTRESPU gres/gpu:a100=1.*"), [1])

    def test_a_job_may_run_in_another_of_its_partitions(self) -> None:
        self.qos(small="MaxTRES=cpu=1")
        conf = LIMITS + " QOS=small PriorityTier=2\nPartitionName=q Nodes=ALL"
        self.waits(conf, [of("ua", cpus, SubmitLine="sbatch -p p,q x") for cpus in (1, 2)])
        self.assertEqual(self.column("queue"), ["p", "q"])

    def test_submissions_are_counted_until_their_jobs_end(self) -> None:
        self.qos(normal="MaxSubmitPU=2 MaxJobsPU=1")
        jobs = [job(at, 600, 1) for at in (0, 0, 0, 599, 601)]
        self.assertEqual(self.rejected(LIMITS, jobs, "MaxSubmitPU=2 of the QOS normal"), [3, 4])

    def test_a_qos_may_require_a_reservation(self) -> None:
        self.qos(booked="Flags=RequiresReservation")
        self.assertEqual(self.rejected(LIMITS, [of("ua"), of("ua", QOS="booked")],
                                       "naming no reservation.*"), [2])

    def test_a_qos_may_lift_a_partitions_limits(self) -> None:
        self.qos(wide="Flags=PartitionMaxNodes")
        jobs = [spread(0, 600, 2, 2, QOS=qos) for qos in ("normal", "wide")]
        self.assertEqual(self.rejected(LIMITS + " MaxNodes=1", jobs, ".*"), [1])

    def test_a_qos_may_lift_a_partitions_time_limit(self) -> None:
        """The jobs are not of a Slurm log, which would show that both were let in."""
        self.qos(long="Flags=PartitionTimeLimit")
        self.write("log.csv", "job_id,submit,runtime,cores,queue,qos\n"
                   "1,0,2h,1,p,normal\n2,0,2h,1,p,long\n")
        self.on_site(LIMITS + " MaxTime=60", "run", "log.csv", "--check", "--jobs-out", "jobs.csv")
        self.assertEqual(self.column("execution_time"), ["", "7200"])

    def test_deny_on_limit_refuses_a_job_that_asks_for_more_than_an_allowance(self) -> None:
        jobs = [of("ua", 1), of("ua", 4, TimelimitRaw="300")]
        self.qos(normal="GrpTRESMins=cpu=1000")
        self.assertEqual(self.waits(LIMITS, jobs), [0, 0])
        self.qos(normal="GrpTRESMins=cpu=1000 Flags=DenyOnLimit")
        self.assertEqual(self.rejected(LIMITS, jobs, "GrpTRESMins.* of the QOS normal"), [2])


class Notes(Case):
    def test_what_is_missing_or_not_modelled_is_named(self) -> None:
        self.qos(normal="UsageThres=0.5 GrpTRES=energy=9", high="Preempt=gone")
        self.associations(root="QOS='normal'")
        self.waits(LIMITS + " QOS=lost", [of("ua", QOS="high"), of("ua", QOS="other")])
        for phrase in ["UsageThreshold is not modelled", "GrpTRES=energy is not modelled",
                       "may preempt gone", "The partition p has the QOS lost",
                       "(such as other) is not defined", "does not allow the QOS of 1 job"]:
            self.assertIn(phrase, self.notes)


class Backfill(Case):
    def test_a_qos_can_keep_its_jobs_from_reserving(self) -> None:
        jobs = [spread(0, HOUR, 60, 2), spread(1, 600, 64, 2, QOS="meek"), job(2, 2 * HOUR, 1)]
        for setting, reserves in ("", True), ("Flags=NoReserve", False), ("MinPrioThres=9", False):
            self.qos(meek=setting)
            self.assertEqual(self.waits(LIMITS, jobs)[2] > 60, reserves, setting)


class RandomSites(Case):
    def test_no_total_is_ever_exceeded_and_each_is_reached(self) -> None:
        """The limits are of different kinds, so that none displaces another."""
        reached = collections.Counter[str]()
        for seed in range(8):
            draw = random.Random(seed)
            most = {name: draw.randint(low, 2 * low) for name, low in [
                ("user", 2), ("account", 10), ("top", 20), ("a", 3), ("gpus", 2)]}
            self.qos(normal=f"MaxJobsPU={most['user']}", high="Priority=9 Preempt=normal",
                     part=f"MaxTRESPA=cpu={most['account']} GrpTRES=gres/gpu={most['gpus']}")
            self.associations(top=f"GrpTRES=cpu={most['top']}", a=f"GrpJobs={most['a']}")
            jobs = [job(10 * n, draw.randint(30, 900), draw.randint(1, 10),
                        draw.choice(["", "", "gres/gpu=1", "gres/gpu=2"]),
                        QOS=draw.choice(["normal", "normal", "high"]), Partition=draw.choice("pq"),
                        **dict(zip(("User", "Account"), draw.choice(["ua", "va", "ub", "wb"]))))
                    for n in range(80)]
            conf = (f"PriorityWeightQOS=10\nPriorityWeightFairshare=10\n{LIMITS} QOS=part\n"
                    "PartitionName=q Nodes=ALL\n" + "PreemptType=preempt/qos\n" * (seed % 2))
            self.assertEqual(len(self.waits(conf, jobs)), len(jobs))
            for (name, _), peak in self.peaks(jobs).items():
                self.assertLessEqual(peak, most[name], (seed, name))
                reached[name] += peak == most[name]
        self.assertEqual(len(+reached), 5)

    def peaks(self, jobs: list[Job]) -> dict[tuple[str, str], int]:
        changes = []
        for row in self.rows("jobs.csv"):
            own = jobs[int(row["job_id"]) - 1]
            cpus, in_p = int(row["requested_number_of_resources"]), own["Partition"] == "p"
            held = {("user", own["User"]): own["QOS"] == "normal", ("top", ""): cpus,
                    ("account", own["Account"]): cpus * in_p, ("a", ""): own["Account"] == "a",
                    ("gpus", ""): int(row["gpus"]) * in_p}
            changes += [(float(row["starting_time"]) - OPENING, 1, held),
                        (float(row["finish_time"]) - OPENING, -1, held)]
        now, peaks = collections.Counter[tuple[str, str]](), collections.Counter[tuple[str, str]]()
        for _, sign, held in sorted(changes, key=lambda change: change[:2]):
            now.update({key: sign * amount for key, amount in held.items()})
            peaks |= now
        return peaks
