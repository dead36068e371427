"""The charging models, the charge command and grants."""
import csv
import io
import json

import support

JOBS = """job_id,submit,runtime,cores,memory,user,account,queue
1,0,3600,4,16G,ann,p1,normal
2,10,7200,2,64G,bob,p1,express
3,20,3600,1,1G,ann,p2,odd
"""


class ChargeCase(support.TestCase):
    def quote(self, charging, cores, memory, walltime, *more):
        return self.json("charge", "--charging", charging, "--cores", cores, "--memory", memory,
                         "--walltime", walltime, *more)["charge"]


class OneJob(ChargeCase):
    def test_the_seven_examples_of_nci(self):
        for queue, cores, memory, gpus, total, set_by in [
                ("normal", 4, 16, 0, 40, "cores"), ("normal", 8, 16, 0, 80, "cores"),
                ("normal", 8, 128, 0, 320, "memory"), ("normal", 8, 192, 0, 480, "memory"),
                ("express", 8, 16, 0, 240, "cores"), ("gpuvolta", 12, 90, 1, 180, "cores"),
                ("gpuvolta", 12, 380, 1, 716.23, "memory")]:
            charge = self.quote("gadi", cores, f"{memory}GB", "5h", "--queue", queue,
                                "--gpus", gpus)
            self.assertEqual((round(charge["total"], 2), charge["unit"], charge["set_by"]),
                             (total, "SU", set_by))

    def test_real_bills(self):
        bills = support.read_csv(self.data("charging/gadi_bills.csv"))
        self.assertEqual(len(bills), 60)
        for bill in bills:
            charge = self.quote("gadi", bill["ncpus"], bill["mem_requested"], bill["walltime_used"],
                                "--queue", bill["queue_inferred"] or "normal",
                                "--gpus", bill["ngpus"])
            self.assertAlmostEqual(charge["total"], float(bill["su_charged"]), delta=0.00501,
                                   msg=bill)

    def test_shows_the_arithmetic_and_a_cheaper_request(self):
        text = self.batchlab("charge", "--charging", "gadi", "--cores", 8, "--memory", "128G",
                             "--walltime", "5h").stdout
        for phrase in ["320.00 SU", "x 32 cores x 5 h", "80.00 SU for 8 cores and 32 GiB"]:
            self.assertIn(phrase, text)

    def test_broken_limits_warn_and_keep_the_price(self):
        for queue, cores, memory, walltime, total, phrase in [
                ("normal", 720, "1G", "25h", 36000, "walltime limit"),
                ("normal", 8, "192G", "1h", 96, "190 GiB"),
                ("normal", 50, "1G", "1h", 100, "whole nodes"),
                ("express", 4800, "1G", "1h", 28800, "3,168 cores"),
                ("hugemem", 1, "32G", "1h", 3, "at least 192"),
                ("gpuvolta", 12, "1G", "1h", 36, "for each GPU")]:
            charge = self.quote("gadi", cores, memory, walltime, "--queue", queue)
            self.assertEqual(charge["total"], total)
            self.assertIn(phrase, " ".join(charge["warnings"]))
        self.assertEqual(self.quote("gadi", 672, "1T", "48h")["warnings"], [])

    def test_nersc(self):
        for cores, more, total in [
                (1, [], 1), (129, [], 2), (4, ["--nodes", 4, "--queue", "premium"], 8),
                (255 * 128, [], 255), (256 * 128, [], 128), (128, ["--gpus", 512], 64),
                (32, ["--queue", "shared"], 0.25), (1, ["--queue", "shared", "--gpus", 2], 0.5),
                (1, ["--queue", "preempt"], 1), (1, ["--queue", "preempt", "--gpus", 1], 0.5)]:
            self.assertEqual(self.quote("nersc", cores, "1G", "1h", *more)["total"], total, more)

    def test_slurm(self):
        for weights in ['weights="CPU=1,Mem=0.25G,GRES/gpu=2"', "cpu=1,mem=0.25G,gpu=2"]:
            for mode, total in [("sum", 5), ("MAX_TRES", 2), ("MAX_TRES_GRES", 4)]:
                charge = self.quote(f"slurm:{weights},mode={mode}", 1, "8G", "1h", "--gpus", 1)
                self.assertEqual(charge["total"], total)
        self.assertEqual(self.quote("slurm:cpu=1.5", 3, "1G", "2h")["total"], 8)
        self.assertEqual(self.quote("slurm:mem=0.5", 3, "1G", "1h")["total"], 512)
        self.assertEqual(self.quote("slurm", 3, "1G", "2h")["total"], 6)

    def test_cloud(self):
        for model, cores, memory, time, total in [
                ("cloud:vm=m5.4xlarge", 4, "8G", "30m", 0.096),
                ("cloud:vm=m5.4xlarge", 2, "48G", "2h", 1.152), ("cloud", 2, "16G", "1h", 0.126)]:
            self.assertAlmostEqual(self.quote(model, cores, memory, time)["total"], total)

    def test_mistakes(self):
        job = ["--cores", 500, "--walltime", "1h"]
        self.fails("charge", "--charging", "gadi", "--queue", "normol", *job, saying="'normal'")
        self.fails("charge", "--charging", "cloud", *job, saying="no VM")
        self.fails("charge", "--charging", "cloud:vm=m5.4xlarg", *job, saying="m5.4xlarge")
        self.fails("charge", "--charging", "slurm:mem=1X", *job, saying="Mem", status=2)
        self.fails("charge", "--cores", 1, saying="--walltime", status=2)
        self.fails("charge", "log.swf", *job, saying="not both", status=2)


class Schemes(ChargeCase):
    def test_printed_presets_read_back(self):
        for name, model in [("gadi", "a,b.json"), ("nersc", "n.json"),
                            ("cloud", "cloud:prices=c.json")]:
            text = self.batchlab("charge", "--charging", name, "--print-scheme").stdout
            self.write(model.split("=")[-1], text)
            self.assertEqual(self.quote(model, 8, "100G", "3h"), self.quote(name, 8, "100G", "3h"))

    def test_whole_blocks_as_on_lumi(self):
        self.write("s.json", {"default_queue": "small", "queues": [
            {"name": "small", "rate": 1, "charge_memory_per_core": "2G", "whole_blocks": True}]})
        for memory in ["32G", "30.5G"]:
            self.assertEqual(self.quote("s.json", 4, memory, "24h")["total"], 384)

    def test_broken_files_name_the_key_or_line(self):
        def scheme(**keys):
            return json.dumps({"queues": [{"name": "q", "rate": 1, **keys}]})

        for text, phrase in [
                ('{\n"queues": [,]}', "s.json:2"), ("{}", "queues"),
                (scheme(rate=-1), "queues.q: rate"), (scheme(rat=1), "'rate'"),
                (scheme(whole_nodes=True), "cores_per_node"),
                (scheme(walltime=[{"limit": "soon"}]), "walltime[0]: limit"),
                ({"queues": [{"name": "q", "rate": 1}] * 2}, "repeated"),
                ({"default_queue": "x", "queues": [{"name": "q", "rate": 1}]}, "default_queue")]:
            self.write("s.json", text)
            self.fails("charge", "--charging", "s.json", "--cores", 1, "--walltime", "1h",
                       saying=["s.json", phrase])


class Logs(ChargeCase):
    def test_groups_add_up_and_agree_with_a_run(self):
        log = self.write("jobs.csv", JOBS)
        result = self.json("charge", log, "--charging", "gadi")
        self.assertEqual(result["charge"]["total"], 8 + 192 + 2)
        self.assertIn("'odd'", " ".join(result["notes"]))
        text = self.batchlab("charge", log, "--charging", "gadi", "--format", "csv").stdout
        self.assertEqual([(row["name"], row["total"]) for row in csv.DictReader(io.StringIO(text))],
                         [("bob", "192"), ("ann", "10"), ("p1", "200"), ("p2", "2"),
                          ("express", "192"), ("normal", "8"), ("odd", "2")])
        run = self.json("run", log, "--charging", "gadi", "--procs", 8)["runs"][0]
        self.assertEqual(run["charge"]["total"], 202)

    def test_a_running_job_counts_in_the_window_of_its_arrival(self):
        log = self.write("sacct.txt", "JobID|Submit|Start|ElapsedRaw|State|NCPUS\n"
                         "1|2025-03-01T08:00:00|2025-03-01T08:00:00|3600|COMPLETED|1\n"
                         "2|2025-03-01T09:00:00|2025-03-01T09:00:00|3600|RUNNING|2\n")
        for command in ("charge", "inspect"):
            for window, total in {"--until=2025-04-01": 3, "--until=1h": 1, "--first=1": 1}.items():
                self.assertEqual(self.json(command, log, window)["charge"]["total"], total)

    def test_jobs_without_a_price_are_counted(self):
        self.write("s.json", {"queues": [{"name": "normal", "rate": 1}]})
        result = self.json("charge", self.write("jobs.csv", JOBS), "--charging", "s.json")
        self.assertEqual((result["charge"]["total"], result["charge"]["unpriced"]), (4, 2))
        self.assertIn("2 jobs", " ".join(result["notes"]))
        self.assertIsNone(next(g for g in result["groups"] if g["name"] == "bob")["total"])


class Grants(ChargeCase):
    def test_broken_files_name_the_line(self):
        log = self.write("jobs.csv", JOBS)
        for rows, phrase in [("p1,lots,", "amount"), ("p1,-1,", "negative"), ("p1,1,91", "period"),
                             ("p2,1,", "repeated")]:
            self.write("g.csv", f"account,amount,period\np2,1,\n{rows}\n")
            self.fails("run", log, "--procs", 8, "--grants", "g.csv", saying=["g.csv:3", phrase])

    def test_a_job_is_held_until_its_project_can_pay(self):
        log = self.write("jobs.csv", "job_id,submit,runtime,limit,cores,account\n"
                         "1,0,1h,6h,10,p\n2,60,1h,6h,10,p\n3,2h,1h,9h,10,p\n"
                         "4,3h,1h,11h,10,p\n5,4h,1h,99h,10,other\n")
        self.write("g.csv", "account,amount,period\np,100,1d\nohter,5,\n")
        result = self.json("run", log, "--procs", 64, "--grants", "g.csv", "--check",
                           "--jobs-out", "out.csv")
        admitted = {row["job_id"]: float(row["eligible_time"]) for row in self.rows("out.csv")
                    if row["job_id"] != "4"}
        self.assertEqual(admitted, {"1": 0, "2": 86400, "3": 7200, "5": 14400})
        self.assertEqual(result["runs"][0]["jobs"]["rejected"], 1)
        for phrase in ["No grant limits 1 job", "more than a whole grant", "such as 'ohter'"]:
            self.assertIn(phrase, " ".join(result["notes"]))


class Machines(ChargeCase):
    def test_su_says_that_memory_is_free(self):
        self.assertIn("neither memory nor GPUs", self.quote("su", 1, "800G", "1h")["steps"][-1])

    def test_a_queue_that_the_machine_lacks_is_reported(self):
        job = "charge", "--machine", "gadi", "--cores", 1, "--walltime", "1h", "--queue"
        self.assertIn("no queue 'hugemm', so the job goes to normal",
                      " ".join(self.json(*job, "hugemm")["notes"]))
        self.assertEqual(self.json(*job, "hugemem")["notes"], [])

    def test_a_machines_queues_give_rates_weights_and_limits(self):
        self.write("m.json", {"nodes": [{"name": "n", "count": 2, "cores": 8}], "queues": [
            {"name": "q", "charge_rate": 3, "max_walltime": "1h",
             "billing_weights": "CPU=2,Mem=1G,License/x=4"}]})
        for model, total in [("su", 24), ("slurm", 26), ("slurm:cpu=1", 8)]:
            charge = self.quote(model, 4, "5G", "2h", "--machine", "m.json", "--queue", "q")
            self.assertEqual(charge["total"], total)
            self.assertIn("max_walltime", " ".join(charge["warnings"]))
