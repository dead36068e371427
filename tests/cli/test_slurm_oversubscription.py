"""Partitions that put several jobs on one CPU."""
import random

from slurm_site import ONE_NODE, SlurmCase, job

TWO_NODES = "NodeName=n[1-2] CPUs=4 RealMemory=4096 Gres=gpu:1\nPartitionName=p Nodes=ALL"
FORCE = " OverSubscribe=FORCE:2"


class Oversubscription(SlurmCase):
    def test_so_many_jobs_may_have_each_cpu(self) -> None:
        jobs = [job(0, 600, 4)] * 5
        for setting, at_once in ("NO", 1), ("FORCE:1", 1), ("FORCE:2", 2), ("FORCE", 4), ("YES", 1):
            self.assertEqual(self.waits(f"{ONE_NODE} OverSubscribe={setting}", jobs).count(0),
                             at_once, setting)

    def test_under_select_linear_they_share_whole_nodes(self) -> None:
        self.assertEqual(self.waits(f"SelectType=select/linear\n{ONE_NODE}{FORCE}",
                                    [job(0, 600, 1)] * 3), [0, 0, 600])

    def test_idle_cpus_come_first(self) -> None:
        self.waits(TWO_NODES + FORCE, [job(0, 600, 4)] * 4)
        self.assertEqual([row["hosts"] for row in self.rows("jobs.csv")], ["n1", "n2", "n1", "n2"])

    def test_a_job_does_not_share_cpus_with_itself(self) -> None:
        self.assertEqual(self.waits(ONE_NODE + FORCE, [job(0, 60, 1), job(0, 60, 5)]), [0])

    def test_memory_and_gpus_are_not_shared(self) -> None:
        for tres in "mem=3G", "gres/gpu=1":
            self.assertEqual(self.waits(TWO_NODES + FORCE, [job(0, 600, 4, tres)] * 3), [0, 0, 600])

    def test_with_yes_only_the_willing_share_and_they_keep_apart_from_the_rest(self) -> None:
        conf = ONE_NODE + " OverSubscribe=YES:2"
        willing = job(0, 600, 3, SubmitLine="sbatch -s job.sh")
        self.assertEqual(self.waits(conf, [willing] * 3), [0, 0, 600])
        self.assertEqual(self.waits(conf, [job(0, 600, 1), willing]), [0, 600])

    def test_another_partitions_job_waits_for_the_whole_crowd(self) -> None:
        conf = f"{ONE_NODE}{FORCE}\nPartitionName=q Nodes=ALL"
        jobs = [job(0, 600, 4), job(0, 900, 1), job(0, 60, 1, Partition="q")]
        self.assertEqual(self.waits(conf, jobs), [0, 0, 900])

    def test_other_policies_do_not_and_a_note_says_so(self) -> None:
        self.assertEqual(self.waits(ONE_NODE + FORCE, [job(0, 600, 4)] * 2, "--policy", "easy"),
                         [0, 600])
        self.assertIn("in 1 partition (p), but only under the policy slurm", self.notes)

    def test_random_schedules_pass_the_checker(self) -> None:
        for seed in range(6):
            draw = random.Random(seed)
            conf = (f"{TWO_NODES} OverSubscribe=FORCE:3\n"
                    "PartitionName=q Nodes=ALL OverSubscribe=YES:2 PriorityTier=2\n"
                    + "PreemptType=preempt/partition_prio\nPreemptMode=REQUEUE" * (seed % 2))
            jobs = [job(40 * n, draw.randint(30, 900), draw.randint(1, 4),
                        draw.choice(["", "mem=1G", "gres/gpu=1"]), Partition=draw.choice("ppq"),
                        SubmitLine=f"sbatch {draw.choice(['', '-s', '-s', '--exclusive'])} job.sh")
                    for n in range(60)]
            self.assertEqual(len(self.waits(conf, jobs)), len(jobs))
