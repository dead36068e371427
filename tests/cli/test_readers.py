"""Nextflow traces, Batsim's files, and other tables through --columns."""
import json

import support

EAGLE = ("submit=submit_time,start=start_time,end=end_time,limit=wallclock_req,cores=nodes_req,"
         "queue=partition")
THETA = ("job_id=job,submit=submit_time,wait=wait_time,runtime=run_time,limit=wall_time,"
         "cores=gpu_num,account=project")
GIB = 1 << 30
T0 = 1700000000


class ReaderCase(support.TestCase):
    def jobs(self, columns, *arguments, **options):
        """The named columns of each job as read, with numbers as numbers."""
        self.batchlab("convert", *arguments, "--output", "read.csv", **options)
        cells = [[row.get(name, "") for name in columns.split()] for row in self.rows("read.csv")]
        return [tuple(float(cell) if cell[:1].isdigit() and cell.replace(".", "", 1).isdigit()
                      else cell for cell in row) for row in cells]

    def dropped(self, *arguments):
        return self.json("inspect", *arguments)["input"]["dropped"]


class RealLogs(ReaderCase):
    def test_every_record_is_accounted_for(self):
        for name, columns, jobs, dropped in [
            ("pbs/torque2db-20130819", None, 223, {"other_event": 480, "no_runtime": 11}),
            ("nextflow/chipseq-default.trace.txt", None, 274, {"no_runtime": 1}),
            ("nextflow/co2footprint-raw.trace.tsv", None, 2, {}),
            ("nextflow/ichnos-rnaseq-comma.trace.csv", None, 1268, {"no_runtime": 1}),
            ("batsim/g5k_workload_delay_seed4_size32.json", None, 1200, {}),
            ("batsim/evalys-medium_late-easy-out_jobs.csv", None, 801, {}),
            ("csv/nrel-sample_eagle_data.csv", EAGLE, 1000, {}),
            ("csv/lumos-thetagpu.csv", THETA, 22606, {}),
        ]:
            with self.subTest(name):
                options = ["--columns", columns] if columns else []
                read = self.json("inspect", self.data(name), *options)["input"]
                self.assertEqual((read["jobs"], read["dropped"]), (jobs, dropped))

    def test_profiles_that_need_a_platform_are_refused(self):
        self.fails("inspect", self.data("batsim/test_walltime.json"),
                   saying=["'compute_only_10s'", "'ptask_homogeneous'", "platform model"])
        self.fails("inspect", self.data("batsim/test_various_profile_types.json"),
                   saying=["'simple'", "'ParallelTaskProfile'"])

    def test_dates_give_the_recorded_run_times(self):
        log = self.data("csv/nrel-sample_eagle_data.csv")
        recorded = sorted((float(row["run_time"]),) for row in support.read_csv(log))
        self.assertEqual(sorted(self.jobs("runtime", log, "--columns", EAGLE)), recorded)


TRACE_HEADER = "task_id name status submit start complete realtime cpus memory time %cpu".split()


def trace(rows, separator="\t"):
    return "".join(separator.join(map(str, row)) + "\n" for row in [TRACE_HEADER, *rows])


def task(number, name, status, cpus=2):
    start = T0 * 1000
    return (number, name, status, start, start, start + 3600000, "-", cpus, GIB, "-", "-")


class Nextflow(ReaderCase):
    def test_raw_and_readable_agree_with_any_separator(self):
        raw = (1, 'A:B (say "x")', "COMPLETED", T0 * 1000, T0 * 1000 + 1500, T0 * 1000 + 61852,
               352, 2, 3 * GIB // 2, 93605000, 150)
        readable = (*raw[:3], "2023-11-14 22:13:20.000", "2023-11-14 22:13:21.500",
                    "2023-11-14 22:14:21.852", "352ms", 2, "1.5 GB", "1d 2h 5s", "150.0%")
        for row in raw, readable:
            for separator in "\t,;|~":
                with self.subTest(row=row, separator=separator):
                    log = self.write("trace.txt", trace([row], separator))
                    self.assertEqual(self.jobs("app wait runtime limit memory cpu_time", log),
                                     [("A:B", 1.5, 60.352, 93605, 1.5 * GIB, 0.528)])

    def test_a_task_across_a_clock_change(self):
        row = (1, "A", "COMPLETED", "2025-10-26 02:40:00.000", "2025-10-26 02:10:00.000",
               "2025-10-26 03:10:00.000", "59m", 1, "1 GB", "-", "-")
        log = self.write("trace.txt", trace([row]))
        self.assertEqual(self.jobs("wait runtime", log, "--timezone", "Europe/Oslo"),
                         [(1800, 3600)])

    def test_cached_tasks_are_priced_apart(self):
        log = self.write("trace.txt", trace([
            task(1, "A (1)", "COMPLETED"), task(2, "A (2)", "FAILED"),
            task(3, "B", "COMPLETED"), task(4, "B", "CACHED", 8)]))
        result = self.json("charge", log, "--charging", "cloud")
        self.assertEqual(result["charge"]["cpu_hours"], 6)
        self.assertEqual(result["charge"]["parts"]["cached"]["cpu_hours"], 8)
        self.assertEqual([(row["name"], row["cpu_hours"]) for row in result["groups"]
                          if row["by"] == "process"], [("A", 4), ("B", 2)])
        self.assertIn("1 task taken from the cache", self.batchlab("charge", log).stdout)
        self.assertEqual(self.dropped(log), {"cached": 1})

    def test_default_columns_replay_but_are_not_priced(self):
        log = self.write("trace.txt", "task_id\tname\tsubmit\tduration\trealtime\t%cpu\n"
                                      "1\tA\t2025-01-01 10:00:00.000\t1h\t2m\t385.2%\n")
        self.assertEqual(self.jobs("runtime cores", log), [(120, 4)])
        self.assertIn("kept busy", self.batchlab("run", log, "--procs", 4).stderr)
        self.fails("charge", log, "--charging", "cloud", saying=["raw = true", "queue,%cpu,"])


class Batsim(ReaderCase):
    @staticmethod
    def workload(steps):
        return {"nb_res": 4, "jobs": [{"id": "a", "subtime": 1.5, "res": 2, "profile": "both"}],
                "profiles": {"nap": {"type": "DelayProfile", "delay": 2.25},
                             "both": {"type": "composed", "repeat": 3, "seq": steps}}}

    def test_sequences_of_delays_add_up(self):
        text = json.dumps(self.workload(["nap", "nap"]))
        self.assertEqual(self.jobs("submit runtime cores", "-", stdin=text), [(1.5, 13.5, 2)])

    def test_a_piped_workload_may_be_one_long_line(self):
        text = json.dumps(self.workload(["nap", "nap"]))[:-1] + " " * (20 << 20) + "}"
        self.assertEqual(self.jobs("submit runtime cores", "-", stdin=text), [(1.5, 13.5, 2)])

    def test_faulty_sequences(self):
        self.fails("inspect", self.write("w", self.workload(["both"])), saying="contains itself")
        self.fails("inspect", self.write("w", self.workload(["lost"])), saying="no profile 'lost'")

    def test_dependencies(self):
        workload = self.workload(["nap"])
        job = {"subtime": 0, "res": 1, "profile": "nap"}
        workload["jobs"] = [{**job, "id": 1}, {**job, "id": "b", "dependencies": [1]},
                            {**job, "id": "c", "dependencies": ["1", "w0!b"]}]
        self.batchlab("run", self.write("w", workload), "--dependencies", "--jobs-out", "j.csv")
        self.assertEqual([job["starting_time"] for job in self.rows("j.csv")], ["0", "2.25", "4.5"])

    def test_the_column_names_of_early_versions(self):
        log = self.write("out.csv", "jobID,submission_time,requested_number_of_processors,"
                                    "starting_time,execution_time\n3,10.000000,4,12.000000,50.0\n")
        self.assertEqual(self.jobs("job_id wait runtime cores", log), [(3, 2, 50, 4)])

    def test_our_own_schedule_reads_back(self):
        log = self.swf([(0, 100, 8, 200), (10, 50, 4, 60)])
        self.batchlab("compare", log, "--policy", "fcfs", "--policy", "easy", "--jobs-out", "j.csv")
        self.assertEqual(self.jobs("submit wait runtime limit cores", "j.csv"),
                         [(0, 0, 100, 200, 8), (10, 90, 50, 60, 4)])
        self.assertEqual(self.dropped("j.csv"), {"other_policy": 2})


class Columns(ReaderCase):
    def test_names_units_and_a_total(self):
        log = self.write("t.csv", "Usage\nJob;In;Mins;Nodes;RAM\n7;25.03.2025 10:00;1,5;2;1024\n"
                                  "8;25.03.2025 10:01;2;1;N/A\nTotal;;3,5;3;1024\n")
        columns = ["--columns",
                   "job_id=Job,submit=In,runtime=Mins:minutes,cores=Nodes:36,memory=RAM:MB"]
        jobs = self.jobs("runtime cores nodes memory", log, *columns)
        self.assertEqual(jobs[0], (90, 72, 2, GIB))
        self.assertEqual(self.dropped(log, *columns), {"total_row": 1})

    def test_no_header_and_a_clock_change(self):
        log = self.write("t.tsv", "x\t2025-03-30 01:00\t2025-03-30 01:30\t2025-03-30 03:30\t4\n"
                                  "y\t2025-03-30 03:00\t2025-03-30 03:00\t2025-03-30 03:01\t2\n")
        options = [log, "--columns", "job_id,submit,start,end,cores", "--timezone", "Europe/Oslo"]
        self.assertEqual(self.jobs("wait runtime", *options), [(1800, 3600), (0, 60)])
        for edge, hours in ("--from", 2 / 60), ("--until", 4):
            charge = self.json("charge", *options, edge, "30 Mar 2025 03:00")["charge"]
            self.assertAlmostEqual(charge["cpu_hours"], hours)

    def test_a_spreadsheets_day_numbers_are_not_taken_for_seconds(self):
        log = self.write("t.csv", "a,runtime,cores\n45718.375,5,1\n")
        self.fails("inspect", log, "--columns", "submit=a", saying="day numbers")
        self.assertEqual(self.jobs("submit", log, "--columns", "submit=a:s"), [(45718.375,)])

    def test_mistakes_are_named(self):
        log = self.write("t.csv", "a,b,c\n01/02/2025,5,1\n")
        for columns, saying in [("submit=a,runtime=b,cores=c", "t.csv:2: column 'a'"),
                                ("submit=a,runtime=b", "must also give cores"),
                                ("submit=a,runtime=b:MB,cores=c", "not a unit"),
                                ("submit=a,runtime=b,cores=d", "no column 'd'"),
                                ("submit=a,runtim=b", "did you mean 'runtime'")]:
            self.fails("inspect", log, "--columns", columns, saying=saying)


class SwfZone(ReaderCase):
    def test_the_named_zone_gives_the_offset(self):
        log = self.write("z.swf", f"; UnixStartTime: {T0}\n; TimeZoneString: Asia/Tokyo\n" +
                         support.swf_line(1, 0, 10, 1))
        self.assertEqual(self.json("inspect", log)["log"]["first_submit"], "2023-11-15T07:13:20")


class ArraysCancelsAndLicences(ReaderCase):
    HEADER = "job_id,submit,runtime,cores,limit,array,cancel,licenses\n"
    LOG = HEADER + '1,0,60,1,90,a,,matlab:2\n2,0,60,1,90,a,1,"matlab, ansys:3"\n3,20,,1,90,,2m,NA\n'
    COLUMNS = "runtime array cancel licenses"

    def notes(self, log):
        return " ".join(self.json("inspect", log)["notes"])

    def test_they_survive_converting_twice(self):
        expected = [(60, "a", "", "matlab:2"), (60, "a", "1s", "matlab:1,ansys:3"),
                    ("", "", 120, "")]
        self.assertEqual(self.jobs(self.COLUMNS, self.write("log.csv", self.LOG)), expected)
        once = (self.folder / "read.csv").read_text()
        self.assertEqual(once.splitlines()[0].split(",")[-4:], "wait array cancel licenses".split())
        self.assertEqual(self.jobs(self.COLUMNS, self.write("once.csv", once)), expected)

    def test_cancel_takes_any_form_that_submit_does(self):
        log = self.write("log.csv", "id,in,run,n,out\n1,2025-03-01 10:00,60,1,1 Mar 2025 11:00\n")
        names = "job_id=id,submit=in,runtime=run,cores=n,cancel=out"
        (submit, cancel), = self.jobs("submit cancel", log, "--columns", names)
        self.assertEqual(cancel - submit, 3600)
        log = self.write("log.csv", "in,runtime,cores,cancel\n1,60,1,2\n")
        self.assertEqual(self.jobs("cancel", log, "--columns", "submit=in:min"), [(120,)])

    def test_dates_saved_as_day_numbers_are_noticed(self):
        log = self.write("log.csv", self.HEADER + "1,45730.33,60,1,90,,45730.35,\n")
        self.assertIn("look like a spreadsheet's day numbers", self.notes(log))

    def test_swf_says_what_it_loses(self):
        done = self.batchlab("convert", self.write("log.csv", self.LOG), "-o", "log.swf")
        for words in ("licences of 2 jobs", "arrays of 2 jobs", "cancel times of 1 job",
                      "status 5 for 1 job"):
            self.assertIn(words, " ".join(done.stderr.split()))

    def test_columns_of_those_names_may_mean_something_else(self):
        for cancels, saying in [(("no", "yes"), "log.csv:2: column 'cancel': 'no' is not"),
                                (("1", "0"), "log.csv:3: column 'cancel': '0' is before"),
                                (("1", "1"), "holds only 0 and 1")]:
            submit = int(cancels[1] == "0")
            log = self.write("log.csv", f"{self.HEADER}1,0,60,1,90,5,{cancels[0]},3\n"
                                        f"2,{submit},9,1,90,6,{cancels[1]},4\n")
            self.assertIn(saying, self.notes(log))
            self.assertIn("log.csv:2: column 'licenses': '3' is not", self.notes(log))
            self.assertNotIn("cancel times", self.batchlab("convert", log, "-o", "o.swf").stderr)
            self.assertEqual([row[2:] for row in self.jobs(self.COLUMNS, log)],
                             [(cell if cell.isalpha() else float(cell), count)
                              for cell, count in zip(cancels, (3, 4))])

    def test_formulas_can_still_use_them(self):
        log = self.write("log.csv", self.HEADER + "1,0,60,1,90,2,30,3\n")
        self.write("rules.csv", "name,job_type,allocation\ndefault,RESOURCE_PARAMS_COMMAND,"
                                "-n 1 --mem 1G --time {array}*{cancel}*{licenses}\n")
        self.batchlab("run", log, "--procs", 1, "--requests", "rules.csv", "--jobs-out", "j.csv")
        self.assertEqual(self.rows("j.csv")[0]["requested_time"], "180")

    def test_an_odd_cell_among_clear_ones_is_noted_in_either_order(self):
        for good, bad, saying in [("5m,", "soon,", "column 'cancel': 'soon'"),
                                  ("5m,", "9,", "before the job's submit time"),
                                  (",a:1", ",a:x", "column 'licenses': 'a:x'")]:
            for line, cells in (3, (good, bad)), (2, (bad, good)):
                rows = "".join(f"1,10,60,1,90,,{cell}\n" for cell in cells)
                notes = self.notes(self.write("log.csv", self.HEADER + rows))
                self.assertRegex(notes, f"log.csv:{line}: .*{saying}.*1 in all")


class Tables(ReaderCase):
    def test_millicores(self):
        log = self.write("pods.csv", "pod,milli,made,bound,gone\na,7000,0,5,65\nb,250,9,9,69\n")
        columns = ["--columns", "job_id=pod,submit=made,start=bound,end=gone,cores=milli:0.001"]
        self.assertEqual(self.jobs("cores runtime", log, *columns), [(7, 60), (1, 60)])
        self.assertEqual(self.json("inspect", log, *columns)["input"]["adjusted"]["rounded_up"], 1)

    def test_words_for_unknown_need_no_option(self):
        log = self.write("t.csv", "job_id,submit,runtime,limit,cores,gpus\n1,0,60,NA,4,#N/A\n")
        self.assertEqual(self.jobs("limit gpus", log), [(60, "")])

    def test_negative_times_are_cleaned(self):
        log = self.write("t.csv", "job_id,submit,wait,runtime,cores\n1,0,-7,9,1\n2,0,0,-9,1\n")
        read = self.json("inspect", log)["input"]
        self.assertEqual((read["adjusted"]["negative_wait"], read["dropped"]),
                         (1, {"no_runtime": 1}))

    def test_a_quote_that_quotes_nothing_is_text(self):
        rows = 'job_id,submit,runtime,cores,app\n1,0,9,1,3"disk\n'
        self.assertEqual(self.jobs("app", self.write("t.csv", rows)), [('3"disk',)])
        rows = (rows + '2,0,9,1,"big" one\n').replace(",", "\t")
        self.assertEqual(self.jobs("app", self.write("t.tsv", rows)),
                         [('3"disk',), ('"big" one',)])

    def test_qos_and_billing_are_written_back(self):
        log = self.write("t.csv", "job_id,submit,runtime,cores,QOS,billing\n1,0,9,1,low,0\n"
                                  "2,0,9,1,,\n")
        self.assertEqual(self.jobs("qos billing", log), [("low", 0), ("", "")])


class SwfDialects(ReaderCase):
    REST = "1 1 1 1 -1 -1 -1"

    def test_the_parts_of_a_preempted_job_add_up(self):
        parts = [(1, 5, 100, 2), (2, 6, 0, 2), (1, -1, 200, 2), (2, -1, 40, 4), (1, -1, 300, 3)]
        log = self.write("log", "; Preemption: Yes\n" + "".join(
            f"{job} {submit} 3 {runtime} 4 -1 -1 4 500 -1 {status} {self.REST}\n"
            for job, submit, runtime, status in parts))
        self.assertEqual(self.jobs("job_id submit runtime", log), [(1, 5, 600), (2, 6, 40)])
        read = self.json("inspect", log)["input"]
        self.assertEqual((read["dropped"], read["adjusted"]),
                         ({"no_runtime": 1, "job_part": 2}, {"cut_to_limit": 1}))

    def test_an_allocation_unlike_the_request_is_counted(self):
        log = self.write("log", f"1 0 0 3600 512 -1 -1 64 7200 -1 1 {self.REST}\n")
        result = self.json("inspect", log)
        self.assertEqual(result["input"]["adjusted"], {"other_allocation": 1})
        self.assertRegex(result["notes"][0], "64 CPU-hours.* 512")

    def test_further_fields_may_look_like_slurms(self):
        log = self.write("log", f"{support.swf_line(1, T0, 60, 2)} {{{'4,' * 30}4}} 1:ppn=2\n")
        self.assertEqual(self.jobs("runtime cores", log), [(60, 2)])
