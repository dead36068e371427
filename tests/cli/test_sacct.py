"""Slurm's accounting in each of its spellings."""
import csv
import io
import json

from support import TestCase

JOB = {"JobID": "1", "JobName": "sim", "User": "u1", "State": "COMPLETED",
       "Submit": "2025-03-01T10:00:00", "Eligible": "2025-03-01T10:01:00",
       "Start": "2025-03-01T10:03:00", "End": "2025-03-01T11:03:00", "Elapsed": "01:00:00",
       "Timelimit": "02:00:00", "NNodes": "2", "NCPUS": "4", "ReqMem": "8G", "AllocTRES": "",
       "SubmitLine": "sbatch"}
SONAR = ("JobID,JobIDRaw,User,Account,State,Start,End,AveCPU,AveDiskRead,AveDiskWrite,AveRSS,"
         "AveVMSize,ElapsedRaw,ExitCode,Layout,MaxRSS,MaxVMSize,MinCPU,ReqCPUS,ReqMem,ReqNodes,"
         "Reservation,Submit,Suspended,SystemCPU,TimelimitRaw,UserCPU,NodeList,Partition,"
         "AllocTRES,Priority,JobName")


def dump(*changes, delimiter="|"):
    rows = [JOB.keys(), *({**JOB, **change}.values() for change in changes)]
    return "".join(delimiter.join(row) + "\n" for row in rows)


class Sacct(TestCase):
    def jobs(self, content, *options):
        self.batchlab("convert", self.write("log", content), "--output", "out.csv", *options)
        return self.rows("out.csv")

    def counts(self, *contents):
        paths = [self.write(f"log{i}", content) for i, content in enumerate(contents)]
        found = self.json("inspect", *paths)["input"]
        return found["jobs"], found["dropped"]

    def test_real_logs(self):
        for name, count in {"slurm-micro/sacct.txt": 500, "sacct/xdmod-phillips.log": 4285,
                            "sacct/qiita.txt.gz": 21517, "sacct/sonar-src-sacct-output.txt": 29,
                            "sacct/slurm2sql-test-data1.txt": 2,
                            "sacct/sarc-slurm_21_8_8.json": 1,
                            "sacct/sarc-slurm_23_11_5.json": 1}.items():
            options = ["--columns", SONAR] if "sonar" in name else []
            found = self.json("inspect", self.data(name), *options)["input"]
            self.assertEqual(found["records"], found["jobs"] + sum(found["dropped"].values()))
            self.assertEqual(found["records"] - found["dropped"].get("step", 0), count, name)

    def test_a_value_cut_to_fit_its_column_is_refused_unless_it_can_be_spared(self):
        def aligned(**change):
            rows = [JOB.keys(), ["-" * 20] * len(JOB), {**JOB, **change}.values()]
            return "".join("".join(f"{cell:>20} " for cell in row) + "\n" for row in rows)
        self.assertEqual(self.jobs(aligned(JobName="s" * 19 + "+"))[0]["runtime"], "3600")
        self.fails("inspect", self.write("log", aligned(ReqMem="8" * 19 + "+")),
                   saying=["log:3", "ReqMem", "to fit its column"])

    def test_rows_without_a_header_need_their_columns_named(self):
        rows = dump({}).splitlines()[1]
        self.fails("inspect", self.write("log", rows), "--input-format", "sacct",
                   saying="there is no header")
        self.assertEqual(self.jobs(rows, "--columns", ",".join(JOB)), self.jobs(dump({})))

    def test_spellings_agree(self):
        clean = dump({"AllocTRES": "cpu=4,node=2"})
        expected = self.jobs(clean)
        self.assertEqual((expected[0]["runtime"], expected[0]["wait"]), ("3600", "120"))
        header, row = (line.split("|") for line in clean.splitlines())
        sheet = io.StringIO()
        csv.writer(sheet).writerows([header, row])
        fixed = "".join(" ".join(cell.rjust(20) for cell in line) + "\n"
                        for line in (header, ["-" * 20] * len(row), row))
        for content in ((clean + "|".join(row)).replace("|", "| "), clean.replace("|", "^|^"),
                        clean.replace("\n", "|\r\n"), clean + clean,
                        clean.encode("utf-16"), "March\n\n" + clean.replace("JobID", "jobid"),
                        sheet.getvalue(), clean.replace("sbatch", "sbatch a\nb"), fixed):
            self.assertEqual(self.jobs(content), expected, content)

    def test_free_text(self):
        jobs = self.jobs(dump({"JobName": "a|b"}, {"JobID": "2", "JobName": "c\nd"}))
        self.assertEqual([job["app"] for job in jobs], ["a|b", "c d"])

    def test_resources(self):
        for change, column, value in (
                ({}, "memory", 8 << 30), ({"ReqMem": "1Mc"}, "memory", 4 << 20),
                ({"ReqMem": "1Gn"}, "memory", 2 << 30), ({"ReqMem": "0n"}, "memory", ""),
                ({"AllocTRES": "gres/gpu:a100=1"}, "gpus", 1),
                ({"AllocTRES": "gres/gpu:a100=1,gres/gpu=1"}, "gpus", 1),
                ({"End": "2025-03-01T12:03:00"}, "runtime", 3600)):
            self.assertEqual(self.jobs(dump(change))[0][column], str(value), change)

    def test_every_row_is_counted(self):
        log = dump({"State": "REQUEUED"}, {"Submit": "2025-03-01T10:00:30"}, {"JobID": "1.batch"},
                   {"JobID": "6+0", "Timelimit": "Partition_Limit"}, {"JobID": "7_[1-9]"},
                   {"JobID": "7.0", "User": "u2"},
                   {"JobID": "7_0", "Timelimit": "UNLIMITED"}, {"JobID": "8", "Start": "0"},
                   {"JobID": "9", "Start": "None", "State": "CANCELLED by 1234567890"})
        self.assertEqual(self.counts(log), (5, {"step": 1, "array_range": 1, "never_started": 2}))

    def test_a_finished_row_replaces_a_running_one(self):
        logs = [dump({"State": "RUNNING", "End": "Unknown", "Elapsed": "00:10:00"}), dump({})]
        for order in (logs, logs[::-1]):
            self.assertEqual(self.counts(*order), (1, {"duplicate": 1}))

    def test_the_repeated_hour(self):
        times = {"Submit": "02:40", "Eligible": "02:40", "Start": "02:10", "End": "03:10"}
        log = dump({name: f"2025-10-26T{clock}:00" for name, clock in times.items()})
        self.assertEqual(self.jobs(log, "--timezone", "Europe/Oslo")[0]["wait"], "1800")

    def test_completion_file(self):
        job, = self.jobs("JobId=1 UserId=u1(7) Name=a b JobState=FAILED TimeLimit=5 "
                         "StartTime=2025-03-01T10:01:00 EndTime=2025-03-01T10:02:00 NodeCnt=1 "
                         "ProcCnt=2 SubmitTime=2025-03-01T10:00:00\n")
        self.assertEqual((job["user"], job["app"], job["runtime"]), ("u1", "a b", "60"))

    def test_json_on_one_long_line(self):
        times = {"submission": 1700000000, "start": 1700000009, "elapsed": 5}
        log = json.dumps({"jobs": [
            {"job_id": i, "allocation_nodes": 1, "name": '}"' * 400, "time": times,
             "required": {"CPUs": 2}} for i in range(1, 1501)]})
        self.assertEqual(self.counts(log), (1500, {}))
        self.fails("inspect", self.write("cut", log[:-50]), saying="cut short")

    def test_json_of_requeued_attempts_and_of_arrays_without_tasks(self):
        job = {"job_id": 6, "allocation_nodes": 1, "required": {"CPUs": 2}, "qos": "low",
               "time": {"submission": 1700000000, "start": 1700000009, "elapsed": 5},
               "tres": {"allocated": [{"type": "billing", "name": "", "count": 7}]}}
        array = {"job_id": 7, "task_id": {"set": False, "number": 0}, "task": ""}
        jobs = self.jobs({"jobs": [{**job, "state": {"current": ["PENDING", "REQUEUED"]}},
                                   {**job, "job_id": 7, "array": array}]})
        keys = "job_id", "runtime", "array", "qos", "billing"
        self.assertEqual([[job[key] for key in keys] for job in jobs],
                         [["6", "5", "", "low", "7"], ["7", "5", "7", "low", "7"]])

    def test_exports_of_other_widths_under_one_header(self):
        def aligned(cells, first=20, others=20):
            return "".join(f"{cell:>{others if i else first}} "
                           for i, cell in enumerate(cells)) + "\n"
        log = (aligned(JOB) + aligned(["-" * 20] * len(JOB)) + aligned(JOB.values(), first=23) +
               aligned({**JOB, "JobID": "2", "AllocTRES": "cpu=4"}.values(), others=9))
        self.assertEqual([job["runtime"] for job in self.jobs(log)], ["3600", "3600"])

    def test_the_memory_of_a_step_is_that_of_all_its_tasks(self):
        for step, gib in ("8|1792M|", 14), ("8|4G|1G", 8), ("8|3G|", 16), ("|2G|", 2):
            job, = self.jobs("JobID|Submit|ElapsedRaw|NCPUS|ReqMem|NTasks|MaxRSS|AveRSS\n"
                             f"7|1700000000|60|8|16G|||\n7.0|1700000000|60|8||{step}\n")
            self.assertEqual(int(job["peak_memory"]), gib << 30, step)

    def test_refusals(self):
        self.fails("inspect", self.write("log", dump({"Start": "45717.4"})), saying="spreadsheet")
        self.fails("inspect", self.write("log", "JobID|State\n1|FAILED\n"),
                   saying=["Submit", "sacct -a -X -D -P"])
        self.fails("inspect", self.write("log", dump({})[:-30]), saying=["log:2", "cut short"])
