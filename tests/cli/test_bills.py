"""Bills as sites work them out: each machine's own scheme, and logs as the sites keep them."""
import json

import support

T0 = 1735689600
SACCT = "JobID|Partition|QOS|Submit|Start|ElapsedRaw|TimelimitRaw|State|NNodes|NCPUS|AllocTRES\n"
NODES = [{"name": "n", "count": 2, "cores": 8}]


def sacct_row(number, partition, qos, cpus, tres="", hours=1):
    return (f"{number}|{partition}|{qos}|{T0}|{T0}|{3600 * hours}|{60 * hours}|COMPLETED|1|{cpus}|"
            f"cpu={cpus},node=1{tres}\n")


def pbs_row(number, queue, cores, gib, gpus=0):
    return (f"01/01/2025 01:00:00;E;{number}.pbs;user=u queue={queue} ctime={T0} start={T0} "
            f"end={T0 + 3600} Resource_List.ncpus={cores} Resource_List.ngpus={gpus} "
            f"Resource_List.mem={gib}gb Resource_List.walltime=02:00:00\n")


class BillCase(support.TestCase):
    def bill(self, *arguments):
        """The total of `charge`, and its notes as one text."""
        result = self.json("charge", *arguments)
        return result["charge"]["total"], " ".join(result["notes"])

    def replay(self, *arguments):
        return self.json("run", *arguments, "--check")["runs"][0]

    def sacct(self, *rows):
        return self.write("sacct.txt", SACCT + "".join(
            sacct_row(number, *row) for number, row in enumerate(rows, 1)))

    def table(self, columns, *rows):
        return self.write("jobs.csv", f"job_id,submit,runtime,{columns}\n" + "".join(
            f"{number},0,{row}\n" for number, row in enumerate(rows, 1)))


class MachinesOwnScheme(BillCase):
    def test_every_command_uses_it_unless_told_otherwise(self):
        gadi = self.table("cores,memory,queue", "5h,8,128G,normal"), "--machine", "gadi"
        for more, total in ((), 320), (("--charging", "su"), 80):
            self.assertEqual(self.bill(*gadi, *more)[0], total)
            self.assertEqual(self.json("inspect", *gadi, *more)["charge"]["total"], total)
            self.assertEqual(self.replay(*gadi, *more)["charge"]["total"], total)
        self.assertIn("320.00 SU (gadi)", self.batchlab(
            "charge", *gadi[1:], "--cores", 8, "--memory", "128G", "--walltime", "5h").stdout)
        self.write("result.json", self.json("run", *gadi))
        self.assertEqual(self.replay("--scenario", "result.json")["charge"]["total"], 320)

    def test_every_preset_names_one(self):
        for name in (entry["name"] for entry in self.json("list", "presets")["components"]):
            named = json.loads(self.batchlab("list", "machines", name).stdout)["charging"]
            quote = self.json("charge", "--machine", name, "--cores", 1, "--walltime", 1)
            self.assertEqual(quote["charging"], named)
            self.assertEqual(self.json("inspect", "--machine", name)["machine"]["charging"], named)

    def test_a_schemes_file_lies_beside_the_machine_and_a_sweep_sees_it_change(self):
        (self.folder / "site").mkdir()
        self.write("site/m.json", {"nodes": NODES, "charging": "rates.json"})
        self.write("study.json", {"scenario": {"log": self.table("cores", "1h,2").name,
                                               "machine": "site/m.json"},
                                  "vary": {"policy": ["fcfs"]}})
        for rate in 3, 5:
            self.write("site/rates.json",
                       {"default_queue": "q", "queues": [{"name": "q", "rate": rate}]})
            self.batchlab("sweep", "study.json", "--out", "out")
            self.assertEqual(float(self.rows("out/runs.csv")[0]["charge.total"]), 2 * rate)

    def test_a_mistake_names_the_machines_file(self):
        self.write("m.json", {"nodes": NODES, "charging": "gady"})
        self.fails("charge", self.table("cores", "1h,2"), "--machine", "m.json",
                   saying=["m.json", "charging", "'gadi'"])

    def test_a_slurm_conf_with_weights_bills_by_them(self):
        self.write("slurm.conf", "NodeName=n1 CPUs=8\n"
                   "PartitionName=p Nodes=n1 Default=YES TRESBillingWeights=CPU=3\n")
        self.assertEqual(self.bill(self.table("cores", "1h,2"), "--machine", "slurm.conf")[0], 6)

    def test_a_rate_that_sets_no_price_is_pointed_out(self):
        what_if = (self.table("cores,memory,queue", "1h,1,1G,normal"), "--machine", "gadi",
                   "--machine-set", "queues.normal.charge_rate=7")
        self.assertIn("only under --charging su", self.bill(*what_if)[1])
        self.assertEqual(self.bill(*what_if, "--charging", "su")[0], 7)


class Gadi(BillCase):
    def test_exec_queues_are_their_parents(self):
        log = self.write("acct.log", pbs_row(1, "express-exec", 48, 96)
                         + pbs_row(2, "gpuvolta-exec", 12, 90, gpus=1))
        self.assertEqual(self.bill(log, "--charging", "gadi"), (288 + 36, ""))
        run = self.replay(log, "--machine", "gadi")
        self.assertEqual((run["jobs"]["finished"], run["charge"]["total"]), (2, 324))

    def test_every_queue_has_its_exec_queue(self):
        for command in ("list", "machines", "gadi"), ("charge", "--machine=gadi", "--print-scheme"):
            for queue in json.loads(self.batchlab(*command).stdout)["queues"]:
                self.assertEqual(queue["aliases"], [queue["name"] + "-exec"])

    def test_jobs_without_a_memory_request_are_mentioned(self):
        log = self.table("cores,memory,queue", "1h,1,,normal", "1h,1,1G,normal")
        self.assertIn("no memory request for 1 job", self.bill(log, "--charging", "gadi")[1])

    def test_faulty_aliases(self):
        for aliases, phrase in ("c", "list"), ([1], "quotes"), (["A"], "stands for a"):
            self.write("s.json", {"queues": [{"name": "a", "rate": 1},
                                             {"name": "b", "rate": 1, "aliases": aliases}]})
            self.fails("charge", "--charging", "s.json", "--cores", 1, "--walltime", "1h",
                       saying=["s.json: queues.b: aliases", phrase])


class Nersc(BillCase):
    def test_the_qos_sets_the_rate(self):
        for row, total in [(("regular_milan_ss11", "premium", 128, ",mem=487802M"), 2),
                           (("regular_milan_ss11", "regular_1", 256), 1),
                           (("regular_milan_ss11", "overrun", 256), 0),
                           (("gpu_ss11", "gpu_premium", 128, ",gres/gpu=4"), 2),
                           (("gpu_ss11", "gpu_preempt", 128, ",gres/gpu=4", 4), 1),
                           (("shared_milan_ss11", "shared", 64, ",mem=1G"), 0.25),
                           (("shared_gpu_ss11", "gpu_shared", 32, ",mem=56G,gres/gpu=1"), 0.25)]:
            charged, notes = self.bill(self.sacct(row), "--charging", "nersc")
            self.assertEqual(charged, total, row)
            self.assertNotIn("priced as", notes)

    def test_a_statement_is_broken_down_by_qos_too(self):
        bill = "charge", self.sacct(("p", "premium", 256), ("p", "debug", 256)), "--charging=nersc"
        for by, rows in [("none", [("premium", 2), ("debug", 1)]),
                         ("qos", [("premium", 2), ("debug", 1)]), ("app", [("(unknown)", 3)]),
                         ("class", [("cpu-jobs", 3)])]:
            self.assertEqual([(row["name"], row["total"])
                              for row in self.json(*bill, "--by", by)["groups"]
                              if row["by"] == by.replace("none", "qos")], rows)

    def test_a_qos_that_is_unknown_or_absent_is_mentioned(self):
        for qos, phrase in ("realtime", "'realtime', and is priced as in 'regular'"), ("", "QOS"):
            log = self.sacct(("regular_milan_ss11", qos, 256))
            self.assertIn(phrase, self.bill(log, "--charging", "nersc")[1])

    def test_slurms_cpus_are_threads(self):
        log = self.sacct(("regular_milan_ss11", "regular_1", 256, ",billing=256,mem=487802M"),
                         ("gpu_ss11", "gpu_regular", 128, ",gres/gpu=4"),
                         ("shared_milan_ss11", "shared", 128, ",mem=1G"))
        self.batchlab("convert", log, "-o", "converted.csv")
        for path in log, "converted.csv":
            run = self.replay(path, "--machine", "perlmutter")
            self.assertEqual((run["jobs"]["finished"], run["charge"]["total"]), (3, 2.5))
            self.assertIn("hardware threads", self.bill(path, "--machine", "perlmutter")[1])

    def test_threads_draw_the_power_of_their_cores(self):
        logs = self.sacct(("regular", "", 256)), self.table("cores,nodes", "1h,128,1")
        self.assertEqual(*[self.replay(log, "--machine", "perlmutter")["energy"]["kwh"]
                           for log in logs])

    def test_other_logs_count_cores(self):
        log = self.table("cores,memory,queue", "1h,256,1G,regular", "1h,64,1G,shared")
        self.assertEqual(self.bill(log, "--machine", "perlmutter")[0], 2.5)


class RecordedBilling(BillCase):
    ROWS = (("gpu", "", 10, ",billing=1,gres/gpu=1", 10), ("gpu", "", 4, ",billing=4", 10))

    def test_it_counts_where_no_weights_are_given(self):
        log = self.sacct(*self.ROWS)
        total, notes = self.bill(log, "--charging", "slurm")
        self.assertEqual(total, 10 + 40)
        self.assertIn("the one in the log", notes)
        run = self.replay(log, "--charging", "slurm", "--procs", 16)
        self.assertEqual(run["charge"]["total"], 50)

    def test_weights_come_first(self):
        log = self.sacct(*self.ROWS)
        self.assertEqual(self.bill(log, "--charging", "slurm:cpu=1")[0], 140)
        self.write("m.json", {"nodes": NODES, "charging": "slurm",
                              "queues": [{"name": "gpu", "billing_weights": "CPU=2"}]})
        self.assertEqual(self.bill(log, "--machine", "m.json")[0], 280)

    def test_jobs_without_one_are_counted(self):
        total, notes = self.bill(self.sacct(*self.ROWS, ("gpu", "", 3)), "--charging", "slurm")
        self.assertEqual(total, 53)
        self.assertIn("no billing for 1 job", notes)

    def test_the_default_model_points_to_it(self):
        self.assertIn("--charging slurm", self.bill(self.sacct(*self.ROWS))[1])
        self.assertNotIn("--charging slurm", self.bill(self.sacct(self.ROWS[1]))[1])


class Cloud(BillCase):
    def test_held_gpus_count(self):
        for gpus, total in (8, 21.957642), (2, 21.957642 / 4):
            log = self.table("cores,memory,gpus", f"1h,8,64G,{gpus}")
            self.assertAlmostEqual(self.bill(log, "--charging", "cloud")[0], total)
        charge = self.json("charge", "--charging", "cloud", "--cores", 1, "--gpus", 1,
                           "--walltime", "1h")["charge"]
        self.assertEqual((charge["total"], charge["set_by"]), (0.526, "gpus"))

    def test_a_burstable_type_is_not_chosen_for_its_price(self):
        log = self.table("cores,memory", "10h,2,4G")
        self.assertAlmostEqual(self.bill(log, "--charging", "cloud")[0], 0.85)
        for cheap, total in [({"name": "t4g.large"}, 20), ({"name": "Standard_B2s"}, 20),
                             ({"name": "x", "burstable": True}, 20), ({"name": "trn1.x"}, 10),
                             ({"name": "t2.x", "burstable": False}, 10)]:
            self.write("p.json", {"date": "today", "vms": [
                {"cores": 2, "memory": "4G", "price": 1, **cheap},
                {"cores": 2, "memory": "4G", "price": 2, "name": "steady"}]})
            self.assertEqual(self.bill(log, "--charging", "cloud:prices=p.json")[0], total, cheap)

    def test_a_burstable_type_that_is_named_gets_a_note(self):
        for job in [self.table("cores,memory", "1h,2,4G")], ["--cores", 2, "--walltime", "1h"]:
            total, notes = self.bill(*job, "--charging", "cloud:vm=t3.medium")
            self.assertEqual(total, 0.0416)
            self.assertIn("surplus CPU", notes)

    def test_a_task_with_no_memory_request_pays_for_its_peak(self):
        log = self.write("trace.txt", "task_id\tsubmit\trealtime\tcpus\tmemory\tpeak_rss\n"
                                      "1\t2025-03-03 00:00:00.000\t1h\t1\t-\t60 GB\n")
        total, notes = self.bill(log, "--charging", "cloud")
        self.assertAlmostEqual(total, 0.504 * 60 / 64)
        self.assertIn("1 job asked for no memory", notes)
        self.assertIn("no memory request for 1 job",
                      self.bill(self.table("cores", "1h,1"), "--charging", "cloud")[1])

    def test_every_command_counts_and_mentions_a_job_without_a_price(self):
        log = self.table("cores,memory", "1h,2,4G", "1h,500,4G")
        for command in "charge", "inspect", "run":
            result = self.json(command, log, "--charging", "cloud", "--procs", 512)
            self.assertEqual(result.get("runs", [result])[0]["charge"]["unpriced"], 1)
            self.assertIn("1 job of the log that cannot be priced", " ".join(result["notes"]))

    def test_so_does_a_run_in_which_a_job_outgrows_every_vm(self):
        self.write("rules.csv", "name,job_type,allocation\ndefault,RESOURCE_PARAMS_COMMAND,-n 500")
        result = self.json("run", self.table("cores,memory", "1h,2,4G"), "--charging", "cloud",
                           "--procs", 512, "--requests", "rules.csv")
        self.assertEqual(result["runs"][0]["charge"]["unpriced"], 1)
        self.assertIn("1 job that cannot be priced in this run", " ".join(result["notes"]))
