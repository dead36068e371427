"""GPUs that are cut into MIG slices."""
import random
from typing import Any

from slurm_site import SlurmCase, job

HOUR = 3600
NODE = {"name": "g", "count": 1, "cores": 28, "gpus": 2, "gpu_type": "a100",
        "mig": "3g.20gb:1,1g.5gb:4", "power": {"per_gpu": 700}}
Job = tuple[int, str]  # how many GPUs, and their type


class MachineFiles(SlurmCase):
    def inputs(self, jobs: list[Job], **changes: Any) -> list[Any]:
        """Each job comes at 0, and runs for an hour on a core for each GPU."""
        rows = [f"{n},0,1h,{gpus},{gpus},{kind},q\n" for n, (gpus, kind) in enumerate(jobs)]
        header = "job_id,submit,runtime,cores,gpus,gpu_type,queue\n"
        node = {key: value for key, value in {**NODE, **changes}.items() if value is not None}
        return [self.write("jobs.csv", header + "".join(rows)),
                "--machine", self.write("m.json", {"nodes": [node]})]

    def hours_waited(self, jobs: list[Job], *options: Any, **changes: Any) -> list[Any]:
        result = self.json("run", *self.inputs(jobs, **changes), "--check", "--jobs-out", "out.csv",
                           *options)
        self.figures, self.notes = result["runs"][0], " ".join(result["notes"])
        return [round(float(row["waiting_time"]) / HOUR) if row["waiting_time"] else None
                for row in self.rows("out.csv")]

    def test_each_slice_runs_out_by_itself(self) -> None:
        jobs = [(1, "1g.5gb")] * 4 + [(1, "3g.20gb"), (1, "a100"), (1, "1g.5gb"), (1, "3g.20gb")]
        for policy in ("easy", "cons", "slurm"):
            self.assertEqual(self.hours_waited(jobs, "--policy", policy), [0] * 6 + [1, 1])

    def test_only_slurm_gives_a_slice_to_a_job_that_names_no_type(self) -> None:
        jobs = [(1, ""), (1, "a100"), (1, ""), (2, "")]
        self.assertEqual(self.hours_waited(jobs), [0, 1, 2, None])
        self.assertEqual(self.figures["usage"]["gpu_hours"], 3)
        self.assertEqual(self.hours_waited(jobs, "--policy", "slurm"), [0, 0, 0, 0])
        self.assertIn("3 jobs that named no type of GPU could get MIG slices", self.notes)

    def test_a_job_takes_more_nodes_rather_than_slices(self) -> None:
        for kind in ("", "a100"):
            self.assertEqual(self.hours_waited([(3, kind), (1, "")], count=3), [0, 1])
            self.assertEqual(self.rows("out.csv")[0]["nodes"], "0-2")

    def test_a_slice_counts_as_its_fraction(self) -> None:
        self.hours_waited([(2, "1g.5gb"), (1, "3g.20gb"), (1, "")])
        gpus = 2 / 7 + 3 / 7 + 1
        self.assertAlmostEqual(self.figures["usage"]["gpu_hours"], gpus)
        self.assertAlmostEqual(self.figures["utilization"]["gpus"], gpus / 2)
        self.assertAlmostEqual(self.figures["energy"]["kwh"], gpus * 0.7)

    def test_a_power_cap_plans_a_slice_as_its_fraction(self) -> None:
        jobs = [(1, "3g.20gb")] + [(1, "1g.5gb")] * 3  # 300 W, and 100 W each
        for policy in ("easy", "cons", "slurm"):
            self.assertEqual(self.hours_waited(jobs, "--power-cap", 500, "--policy", policy),
                             [0, 0, 0, 1])
            self.assertAlmostEqual(self.figures["energy"]["peak_kw"], 0.5)

    def test_an_explanation_names_the_gpus_that_ran_out(self) -> None:
        for kind, count, noun in (("1g.5gb", 5, "1g.5gb GPUs"), ("", 2, "whole GPUs")):
            result = self.json("explain", *self.inputs([(1, kind)] * count), "--job", count - 1)
            self.assertIn(f"too few free {noun}", str(result))

    def test_full_load_counts_a_sliced_gpu_once(self) -> None:
        result = self.json("capacity", *self.inputs([(1, "a100")]), "--vary", "power-cap",
                           "--target", "wait.max<=1s")
        self.assertEqual(result["capacity"]["present"], 2 * 700)

    def test_a_slice_is_billed_as_its_fraction(self) -> None:
        self.write("rates.json", {"queues": [{"name": "q", "rate": 1, "cores_per_node": 28,
                                              "gpus_per_node": 2}]})
        self.write("vms.json", {"date": "2026-01-01", "vms": [
            {"name": "vm", "cores": 28, "memory": "1TiB", "gpus": 2, "price": 14}]})
        slurm = 'slurm:weights="GRES/gpu=1,GRES/gpu:a100=70,GRES/gpu:3g.20gb=30"'
        for charging, sliced, whole in [("rates.json", 6, 14), ("cloud:prices=vms.json", 3, 7),
                                        (slurm, 31, 71)]:
            with self.subTest(charging):
                jobs, option = [(1, "3g.20gb"), (1, "")], ("--charging", charging)
                self.hours_waited(jobs, *option)
                self.assertEqual([float(row["charge"]) for row in self.rows("out.csv")],
                                 [sliced, whole])
                self.hours_waited(jobs, *option, mig="none")
                self.assertAlmostEqual(self.figures["charge"]["total"], 2 * whole)
                quote = self.json("charge", *option, "--queue", "q", "--cores", 1, "--gpus", 1,
                                  "--gpu-type", "3g.20gb", "--walltime", "1h")
                self.assertAlmostEqual(quote["charge"]["total"], sliced)

    def test_the_cut_can_be_changed(self) -> None:
        jobs = [(1, "1g.5gb")] * 8
        for changes, waited, hours in [([], 4, 8 / 7), (["mig=1g.5gb:14"], 0, 8 / 7),
                                       (["mig=2g.10gb:3,3g.20gb:2"], 7, 16 / 7),
                                       (["mig=none"], 12, 8), (["gpus=8", "mig=none"], 0, 8),
                                       (["mig=1g.5gb:21", "gpus=3"], 0, 8 / 7)]:
            with self.subTest(changes):
                options = [f"--machine-set=nodes.g.{each}" for each in changes]
                self.assertEqual(sum(self.hours_waited(jobs, *options)), waited)
                self.assertAlmostEqual(self.figures["usage"]["gpu_hours"], hours)
                self.assertEqual("No node has the MIG slice" in self.notes, hours > 2)

    def test_a_study_can_vary_the_cut(self) -> None:
        log, _, machine = self.inputs([(1, "1g.5gb")] * 8)
        self.write("study.json", {"scenario": {"log": str(log), "machine": str(machine)}, "vary": {
            "machine-set.nodes.g.mig": ["none", "3g.20gb:1,1g.5gb:4", "1g.5gb:14"]}})
        self.batchlab("sweep", "study.json", "--out", "study")
        self.assertEqual([float(row["wait.mean"]) / HOUR for row in self.rows("study/runs.csv")],
                         [1.5, 0.5, 0])

    def test_a_new_group_can_be_like_one_that_is_cut(self) -> None:
        machine = self.json("inspect", *self.inputs([])[1:], "--machine-set", "nodes.h.like=g",
                            "--machine-set", "nodes.h.count=1", "--machine-set", "nodes.h.gpus=4")
        self.assertEqual([(group["gpus"], group["physical_gpus"], group["gres.gpu:a100"])
                          for group in machine["machine"]["groups"]], [(6, 2, 1), (8, 4, 3)])

    def test_an_impossible_layout_is_refused(self) -> None:
        for mig, saying in [("1g.5gb:15", "need 3 GPUs on each node, but gpus is 2"),
                            ("4g.20gb:3", "need 3 GPUs"), ("3g.20gb:4,1g.5gb:1", "need 3 GPUs"),
                            ("5g.25gb:1", "'5g.25gb' is no profile"), ("1g.5gb", "with a count"),
                            ("1g.5gb:1,3g.40gb:1", "no model of GPU has both 1g.5gb and 3g.40gb"),
                            ("1g.5gb:-1", "from 0 to 1024"), ("1g.5gb:1,1g.5gb:1", "given twice")]:
            self.fails("run", *self.inputs([(1, "")], mig=mig), saying=["m.json", "mig", saying])
        self.fails("run", *self.inputs([(1, "")], gpu_type="a100:1,v100:1"), saying="of one type")

    def test_random_jobs_pass_the_check_and_overuse_no_gpu(self) -> None:
        policies = ("fcfs", "easy", "cons", "sjbf", "value", "slurm")
        for seed in range(3):
            draw = random.Random(seed)
            jobs = [(draw.randint(1, 4), draw.choice(["", "a100", "1g.5gb", "2g.10gb", "7g.40gb"]))
                    for _ in range(40)]
            result = self.json("compare", *self.inputs(jobs, count=4, gpus=3), "--check",
                               *(("--power-cap", 4000) if seed else ()),
                               *(word for policy in policies for word in ("--policy", policy)))
            size = {"1g.5gb": 1 / 7, "2g.10gb": 3 / 7}
            for run in result["runs"][:-1]:
                self.assertAlmostEqual(run["usage"]["gpu_hours"],
                                       sum(gpus * size.get(kind, 1) for gpus, kind in jobs))


class SlurmSites(SlurmCase):
    CONF = ("NodeName=g CPUs=8 Gres=gpu:a100:1,gpu:a100_3g.20gb:2\nPartitionName=p Nodes=ALL")
    JOBS = [job(0, HOUR, 1, "gres/gpu=1,gres/gpu:a100_3g.20gb=1")] * 3

    def test_slices_are_types_of_gpu(self) -> None:
        self.assertEqual(self.waits(self.CONF, self.JOBS), [0, 0, HOUR])
        self.assertEqual(self.machine(self.CONF)["groups"][0]["physical_gpus"], 2)

    def test_a_log_is_billed_by_the_slices_that_jobs_were_given(self) -> None:
        given = "cpu=1,node=1,gres/gpu=1,gres/gpu:a100_3g.20gb=1"
        self.log([self.JOBS[0], job(0, HOUR, 1, "gres/gpu=1", AllocTRES=given)])
        self.write("rates.json", {"queues": [{"name": "p", "rate": 1, "cores_per_node": 7,
                                              "gpus_per_node": 1}]})
        result = self.json("inspect", "sacct.txt", "--charging", "rates.json")
        self.assertAlmostEqual(result["usage"]["gpu_hours"], 6 / 7)
        self.assertAlmostEqual(result["charge"]["total"], 6)

    def test_a_whole_node_comes_with_all_its_slices(self) -> None:
        whole = job(0, HOUR, 1, "gres/gpu=1", AllocTRES="cpu=8,node=1,gres/gpu=3",
                    SubmitLine="sbatch --exclusive --gres=gpu:1 job.sh")
        self.log([whole])
        for policy in ("slurm", "easy"):
            result = self.on_site(self.CONF, "run", "sacct.txt", "--check", "--policy", policy)
            self.assertAlmostEqual(result["runs"][0]["usage"]["gpu_hours"], 1 + 6 / 7)

    def test_they_can_be_joined_or_cut_anew(self) -> None:
        self.assertEqual(self.waits(self.CONF, self.JOBS, "--machine-set", "nodes.g.mig=none"),
                         [0, 0, HOUR])
        self.assertIn("No node has the MIG slice asked for by 3 jobs", self.notes)
        self.assertEqual(self.waits(self.CONF, self.JOBS, "--machine-set", "nodes.g.mig=3g.20gb:4"),
                         [0, 0, 0])
