"""Types of GPU, and other resources that jobs ask for by name."""
from typing import Any

from slurm_site import SlurmCase, job

HEADER = "job_id,submit,runtime,cores,gpus,gpu_type\n"
PARTITION = "\nPartitionName=p Nodes=ALL"
MIXED = "NodeName=g CPUs=8 Gres=gpu:a100:2,gpu:1g.5gb:1,gpu:1g.5gb:1" + PARTITION


def gpus(count: int, kind: str = "") -> dict[str, str]:
    return job(0, 600, 1, f"gres/gpu={count}" + f",gres/gpu:{kind}={count}" * bool(kind))


class SlurmSites(SlurmCase):
    def test_a_job_waits_for_its_type(self) -> None:
        conf = "NodeName=a CPUs=8 Gres=gpu:A100:4\nNodeName=v[1-2] CPUs=8 Gres=gpu:v100:4"
        jobs = [gpus(4, "a100"), gpus(4), gpus(4, "a100")]
        self.assertEqual(self.waits(conf + PARTITION, jobs), [0, 0, 600])

    def test_each_type_of_a_mixed_node_runs_out_by_itself(self) -> None:
        jobs = [gpus(2, "1g.5gb"), gpus(1, "a100"), gpus(1, "1g.5gb")]
        for policy in ("slurm", "easy", "cons"):
            self.assertEqual(self.waits(MIXED, jobs, "--policy", policy), [0, 0, 600])
        self.assertEqual(self.waits(MIXED, [gpus(3), gpus(2, "a100")]), [0, 600])
        self.assertIn("such a job is tied to none", self.notes)

    def test_a_type_may_be_alone_on_other_nodes(self) -> None:
        conf = f"NodeName=a CPUs=8 Gres=gpu:a100:4\n{MIXED}"
        jobs = [gpus(4, "a100"), gpus(2, "a100"), gpus(1, "a100")]
        self.assertEqual(self.waits(conf, jobs), [0, 0, 600])
        self.assertEqual(self.machine(conf)["resources"],
                         {"gres.gpu:a100": 6, "gres.gpu:1g.5gb": 2, "gres.whole_gpus": 6})

    def test_a_type_that_no_node_has_is_named(self) -> None:
        self.waits(MIXED, [gpus(1, "a100"), gpus(1, "h100")])
        self.assertIn("No node has the type of GPU asked for by 1 job (h100)", self.notes)

    def test_other_resources_of_a_node_run_out(self) -> None:
        conf = "NodeName=n CPUs=8\nNodeName=f CPUs=8 Gres=fpga:2,gpu:1,fast:no_consume" + PARTITION
        for asking, waits in ((job(0, 600, 1, "gres/fpga=1"), [0, 0, 600]),
                              (job(0, 600, 1, SubmitLine="sbatch --gres=fast,fpga:2 job.sh"),
                               [0, 600, 1200]),
                              (job(0, 600, 1, SubmitLine="sbatch --gres=fast job.sh"), [0, 0, 0])):
            self.assertEqual(self.waits(conf, [asking] * 3), waits)

    def test_licences_run_out(self) -> None:
        conf = "Licenses=foo:4,bar\nNodeName=n CPUs=8" + PARTITION
        self.assertEqual(self.machine(conf)["resources"], {"licenses.foo": 4, "licenses.bar": 1})
        self.assertEqual(self.waits(conf, [job(0, 600, 1, "license/foo=2")] * 3), [0, 0, 600])


class MachineFiles(SlurmCase):
    def describe(self, *types: str) -> None:
        self.write("m.json", {"nodes": [
            {"name": f"g{n}", "count": 1, "cores": 8, "gpus": 4, "gpu_type": kind}
            for n, kind in enumerate(types)]})

    def starts(self, log: str, *options: str) -> Any:
        self.batchlab("run", log, "--machine", "m.json", "--check", "--jobs-out", "out.csv",
                      *options)
        return [int(row["waiting_time"]) for row in self.rows("out.csv")]

    def test_a_tables_gres_may_name_gpus_as_slurm_does(self) -> None:
        self.describe("a100", "v100")
        for cell, nodes, waits in [("gpu:2", 1, [0, 0, 0]), ("gpu:3", "", [0, 0, 600]),
                                   ("gpu:2", 2, [0, 0, 600]), ("gres/gpu:a100:2", 1, [0, 0, 600]),
                                   ("gpu:v100=4", 1, [0, 600, 1200]), ("gpu", 2, [0, 0, 0])]:
            self.write("jobs.csv", "job_id,submit,runtime,cores,nodes,gres\n" + "".join(
                f"{number},0,600,2,{nodes},{cell}\n" for number in (1, 2, 3)))
            self.assertEqual(self.starts("jobs.csv"), waits, cell)
        self.write("jobs.csv", "job_id,submit,runtime,cores,gres\n1,0,600,1,gpu:a100:many\n")
        self.assertIn("'many' is not a number of GPUs",
                      " ".join(self.json("inspect", "jobs.csv")["notes"]))

    def test_types_bind_the_jobs_of_any_log(self) -> None:
        self.describe("a100", "v100")
        self.log([gpus(4, "a100")] * 2)
        self.write("jobs.csv", f"{HEADER}1,0,600,1,4,a100\n2,0,600,1,4,a100\n")
        for log in ("sacct.txt", "jobs.csv"):
            self.assertEqual(self.starts(log), [0, 600])
        self.assertEqual(self.starts("jobs.csv", "--machine-set", "nodes.g1.gpu_type=a100"), [0, 0])
        self.assertEqual(self.starts("jobs.csv", "--machine-set", "nodes.new.like=g1",
                                     "--machine-set", "nodes.new.count=1"), [0, 600])

    def test_a_group_may_mix_types(self) -> None:
        self.describe("a100:1, v100:3")
        self.write("jobs.csv", f"{HEADER}1,0,600,1,1,a100\n2,0,600,1,1,a100\n")
        self.assertEqual(self.starts("jobs.csv"), [0, 600])
        self.assertEqual(self.starts("jobs.csv", "--machine-set", "nodes.g0.gpu_type=a100"), [0, 0])

    def test_mistakes_are_named(self) -> None:
        for kind, cause in (("a100,v100", "with their counts"), ("a100:1,A100:1", "given twice"),
                            ("a100:3,v100:2", "counts 5 GPUs, but gpus is 4"), ("a100:x", "'x'")):
            self.describe(kind)
            self.fails("inspect", "--machine", "m.json", saying=["m.json", "gpu_type", cause])
