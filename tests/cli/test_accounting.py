"""The logs of PBS, Torque, LSF and Grid Engine."""
import json
import time

from test_readers import GIB, T0, ReaderCase

HOUR = 3600
FOUR = "Resource_List.ncpus=4"
EIGHT = "Resource_List.ncpus=8 Resource_List.select=1:ncpus=8 Resource_List.walltime=12:00:00"
TORQUE = "exec_host=n1/0-3 Resource_List.nodes=1:ppn=4"


class AccountingCase(ReaderCase):
    def log(self, *lines, name="log"):
        return self.write(name, "".join(lines))

    def usage(self, keys, *arguments):
        usage = self.json("inspect", *arguments)["usage"]
        return tuple(usage[key] for key in keys.split())

    def adjusted(self, *arguments):
        adjusted = self.json("inspect", *arguments)["input"]["adjusted"]
        return {reason: count for reason, count in adjusted.items() if reason != "no_request"}

    def notes(self, *arguments):
        return " ".join(self.json("inspect", *arguments)["notes"])


def event(kind, job, at, message=""):
    """A record, on the clocks of a server that is five hours behind UTC."""
    stamp = time.strftime("%m/%d/%Y %H:%M:%S", time.gmtime(T0 + at - 5 * HOUR))
    return f"{stamp};{kind};{job};{message}\n"


def started(job, start, more=FOUR):
    return event("S", job, start, f"user=u ctime={T0} etime={T0} start={T0 + start} {more}")


def ended(job, start=100, end=700, more=FOUR, kind="E"):
    return event(kind, job, end, f"user=u ctime={T0} etime={T0} "
                 f"start={0 if start is None else T0 + start} {more} end={T0 + end}")


class PbsRequests(AccountingCase):
    def check_each(self, columns, cases):
        log = self.log(*(ended(number, more=more) for number, (more, _) in enumerate(cases, 1)))
        self.assertEqual([tuple(value or 0 for value in job) for job in self.jobs(columns, log)],
                         [expected for _, expected in cases])

    def test_sizes(self):
        self.check_each("cores nodes memory", [
            ("Resource_List.select=2:ncpus=8:mem=3gb:ngpus=2+ncpus=1", (17, 3, 6 * GIB)),
            ("Resource_List.select=2:ncpus=8 exec_host=a/0*8+a/1*8", (16, 1, 0)),
            ("Resource_List.nodes=2:ppn=4:fast+n7#excl Resource_List.ncpus=1", (9, 3, 0)),
            ("exec_host=a/0-2,5+b/0+b/1 Resource_List.pmem=1gb", (6, 2, 6 * GIB)),
            ("exec_host=a/0*0 exec_vnode=(a[0]:ncpus=4:mem=1gb+a[1]:ncpus=2)+(a:mem=1048576kb)",
             (6, 1, 2 * GIB))])

    def test_a_word_is_four_bytes_in_torque_and_eight_in_openpbs(self):
        self.check_each("memory", [(f"{TORQUE} Resource_List.mem=1gw", (4 * GIB,)),
                                   (f"{EIGHT} Resource_List.mem=1gw", (8 * GIB,)),
                                   ("Resource_List.select=2:mem=512mw", (8 * GIB,))])

    def test_gpus_in_each_spelling(self):
        self.check_each("gpus", [
            (f"{TORQUE} Resource_List.gpus=2", (2,)), (f"{TORQUE}:gpu=4", (4,)),
            ("Resource_List.nodes=2:ppn=4:gpus=1:shared", (2,)),
            (f"{TORQUE} exec_gpus=n1-gpu/0+n1-gpu/2+n1-gpu/3", (3,)),
            (f"{FOUR} Resource_List.ngpus=5", (5,)), ("Resource_List.select=3:ngpus=2", (6,)),
            ("exec_vnode=(a:ncpus=1:ngpus=3)+(b:ncpus=1:ngpus=4)", (7,)),
            (f"{TORQUE}:gpu", (0,)), ("Resource_List.select=1:gpu=True:ngpus=1", (1,))])

    def test_gpus_that_have_no_total_are_counted(self):
        log = self.log(ended(1, more=f"{TORQUE} Resource_List.gres=gpu:2"))
        self.assertEqual(self.adjusted(log), {"unread_resources": 1})

    def test_unreliable_quoting(self):
        self.check_each("account cores", [
            (f"account={account} {FOUR}", (read, 4)) for account, read in
            [('"a b"', "a b"), ("'a \"b\" c=d'", 'a "b" c=d'), ("a b", "a b"), ('"a', '"a')]])


class PbsRecords(AccountingCase):
    def test_records_that_are_not_jobs_are_counted(self):
        log = self.log("rubbish\n", ended("1[].s"), ended("1[1].s"), ended("1[1].s", kind="e"),
                       ended("2.s", start=None), ended("3.s", more="Resource_List.ncpus=x"))
        self.assertEqual(self.dropped(log),
                         {"damaged": 2, "array_parent": 1, "other_event": 1, "never_started": 1})
        self.assertIn("log:1: 'rubbish' is not a record", self.notes(log))

    def test_a_file_that_is_mostly_damaged_is_refused(self):
        bad = ended(2, more=f"{FOUR} Resource_List.mem=lots")
        self.fails("inspect", self.log(ended(1), bad, bad), saying="log:2: Resource_List.mem")

    def test_lines_may_start_as_grep_writes_them(self):
        log = self.log("20250303:", ended(1, 0, HOUR, TORQUE),
                       "acct/20250304:17:", ended(2, 0, HOUR, TORQUE))
        self.assertEqual(self.usage("cpu_hours", log), (8,))

    def test_a_rerun_waits_only_from_the_end_of_the_attempt_before(self):
        log = self.log(ended(61, 0, 5 * HOUR, f"{EIGHT} run_count=1", "R"),
                       ended(61, 5 * HOUR, 6 * HOUR, f"{EIGHT} run_count=2"))
        self.assertEqual(self.jobs("wait runtime", log), [(0, HOUR)])
        self.assertEqual(self.usage("peak_cores peak_jobs cpu_hours", log), (8, 1, 48))
        self.assertEqual(self.adjusted(log), {"rerun": 1})

    def test_reruns_in_any_order_of_files_and_repeated(self):
        for requeued in ended(5, 100, 1900, kind="R"), event("R", 5, 1900):
            first = self.log(started(5, 100), requeued, started(5, 2000), name="1")
            second = self.log(ended(5, 2000, 5600), name="2")
            with self.subTest(requeued):
                self.assertEqual(self.dropped(second, first), {"other_event": 2, "requeued": 1})
                for files in (first, second), (second, first, second, first):
                    self.assertEqual(self.jobs("runtime wait", *files), [(HOUR, 100)])
                    self.assertEqual(self.json("charge", *files)["charge"]["cpu_hours"], 6)

    def test_a_requeued_job_that_never_runs_again_is_charged_once(self):
        for requeued in ended(1, 0, HOUR, kind="R"), event("R", 1, HOUR):
            log = self.log(started(1, 0), requeued, ended(1, 0, 9 * HOUR), ended(2, 0, HOUR))
            self.assertEqual(self.usage("cpu_hours", log), (8,))

    def test_attempts_that_the_log_does_not_show_are_counted(self):
        log = self.log(ended(1, more=f"{FOUR} run_count=2"),
                       started(2, 10), started(2, 100), ended(2))
        self.assertEqual(self.adjusted(log), {"unseen_attempt": 2})

    def test_an_id_that_comes_round_again_is_no_rerun(self):
        later = event("E", 1, 990, f"ctime={T0 + 800} start={T0 + 900} end={T0 + 990} {FOUR}")
        self.assertEqual(self.jobs("wait", self.log(ended(1), later)), [(100,), (100,)])

    def test_time_spent_suspended_is_left_out(self):
        used = "resources_used.cput=16:00:00 resources_used.walltime=02:00:00"
        request = EIGHT.replace("12:00:00", "03:00:00")
        pause = event("z", 11, HOUR, "resources_used.walltime=01:00:00") + event("r", 11, 9 * HOUR)
        for records in pause, "":
            log = self.log(records, ended(11, 0, 10 * HOUR, f"{request} {used}"))
            self.assertEqual(self.usage("cpu_hours cpu_efficiency", log), (16, 1))
            self.assertEqual(self.adjusted(log), {"suspended": 1})

    def test_a_short_difference_from_the_walltime_needs_a_record(self):
        used = f"{FOUR} resources_used.walltime=00:08:00"
        log = self.log(ended(1, more=used),
                       event("z", 2, 200), event("r", 2, 320), ended(2, more=used),
                       event("z", 3, 200), event("r", 3, 300), event("z", 3, 650), ended(3))
        self.assertEqual(self.jobs("runtime", log), [(600,), (480,), (450,)])

    def test_the_time_before_a_checkpoint_counts(self):
        used = f"{FOUR} resources_used.walltime=03:00:00 resources_used.cput=12:00:00"
        log = self.log(started(1, 0), event("C", 1, 600, "Checkpointed"), event("C", 1, 2 * HOUR),
                       event("T", 1, 5 * HOUR), ended(1, 5 * HOUR, 6 * HOUR, used))
        self.assertEqual(self.jobs("wait runtime", log), [(0, 2 * HOUR), (3 * HOUR, HOUR)])
        self.assertEqual(self.usage("cpu_hours cpu_efficiency", log), (12, 1))
        self.assertEqual(self.dropped(log), {"other_event": 3})

    def test_nodes_that_are_pruned_or_released_are_not_held_to_the_end(self):
        def nodes(count):
            return f"Resource_List.select={count}:ncpus=8:ngpus=1"
        log = self.log(started("7.s", 0, nodes(5)), event("s", "7.s", 1, nodes(4)),
                       event("u", "7.s", HOUR, nodes(4)), event("c", "7.s", HOUR, nodes(1)),
                       event("e", "7.s", 3 * HOUR, nodes(1)), ended("7.s", 0, 3 * HOUR, nodes(5)))
        self.assertEqual(self.jobs("job_id nodes runtime", log),
                         [("7.s", 1, 3 * HOUR), ("7.s+1", 3, HOUR)])
        self.assertEqual(self.usage("cpu_hours gpu_hours peak_cores", log), (48, 6, 32))
        self.assertEqual(self.json("inspect", log)["input"]["records"], 6)


def qstat_job(state="F", **more):
    return {"Job_Name": "job", "Job_Owner": "u1@login", "job_state": state, "queue": "work",
            "ctime": "Mon Mar  3 00:00:00 2025", "stime": "Mon Mar  3 00:01:00 2025",
            "resources_used": {"walltime": "01:00:00"},
            "Resource_List": {"ncpus": 4, "walltime": "02:00:00"}, **more}


def qstat(jobs):
    return json.dumps({"timestamp": T0, "pbs_version": "23.06.06", "Jobs": jobs}, indent=4)


class Qstat(AccountingCase):
    def test_a_finished_job(self):
        log = self.log(qstat({"101.srv": qstat_job(Job_Name=12, Account_Name="a")}))
        self.assertEqual(self.jobs("job_id user account app cores wait runtime limit", log),
                         [("101.srv", "u1", "a", 12, 4, 60, HOUR, 2 * HOUR)])

    def test_each_state(self):
        log = self.log(qstat({
            "1.s": qstat_job("R"), "2.s": qstat_job("Q"), "3.s": qstat_job("M"),
            "4[].s": qstat_job("B"), "4[1].s": qstat_job("X"), "5.s": qstat_job("?"),
            "6.s": qstat_job(stime=None, etime="Mon Mar  3 00:00:00 2025",
                             mtime="Mon Mar  3 00:30:00 2025")}))
        self.assertEqual(self.dropped(log), {"running": 1, "never_started": 2, "moved": 1,
                                             "array_parent": 1, "bad_value": 1})
        self.assertEqual(self.usage("cpu_hours", log), (8,))
        self.assertEqual(self.adjusted(log, "--replay-cancelled"), {"never_ran": 1})

    def test_snapshots_may_be_joined(self):
        log = self.log(*(qstat({"1.s": qstat_job(state)}) for state in "RFF"))
        self.assertEqual(self.dropped(log), {"duplicate": 2})

    def test_a_wait_across_a_change_of_the_clocks(self):
        log = self.log(qstat({"1.s": qstat_job(ctime="Sun Oct 26 02:40:00 2025",
                                               stime="Sun Oct 26 02:10:00 2025")}))
        self.assertEqual(self.jobs("wait", log, "--timezone", "Europe/Oslo"), [(1800,)])

    def test_a_job_that_is_not_valid_json_costs_only_itself(self):
        text = qstat({"1.s": qstat_job(), "2.s": qstat_job(comment="@@"), "3.s": qstat_job()})
        for fault in "it\\'s", 'a " b':
            self.assertEqual(self.dropped(self.log(text.replace("@@", fault))), {"bad_row": 1})

    def test_advice_on_the_export(self):
        log = self.log(qstat({"1[].s": qstat_job(), "2.s": qstat_job()}))
        self.assertIn("with -t", self.notes(log))
        self.fails("inspect", self.log('{"pbs_version": "22"}'), saying="qstat -x -t -f -F json")


def lsf(job=101, start=60, end=3660, hosts=("n1",) * 4, request="span[hosts=1]", task=0,
        running=None, submit=T0, begin=0, follows=""):
    """With `running`, it has the fields of release 10."""
    line = (f'"JOB_FINISH" "10.1" {T0 + end} {job} 1000 2 4 {submit} {begin} 0 '
            f'{start and T0 + start} "u1" "normal" "{request}" "{follows}" "" "login" "w" "" "" "" '
            f'"f" 1 "asked" {len(hosts)} ' + "".join(f'"{host}" ' for host in hosts) +
            '64 1.0 "a ""b"" c[1-9]" "run ""x y""" 7000.0 200.0 ' + "0 " * 17 +
            f'"" "p1" 0 4 "" "" {task} 2048 0')
    if running:
        line += (f' "" "" "" "" 0 "" 0 "" -1 "/u1" "" "" "" -1 "" "" 16 "" {T0 + start} "" "" '
                 f'1 1032 "0" 1 n1 9 0 70 2 0 7200 0 1024 "{request} rusage[mem=1GB/job]" '
                 f'"" -1 "" -1 0 "" 0 0 "" {running} "/w" 0 ""')
    return line + "\n"


class Lsf(AccountingCase):
    def test_a_finished_job(self):
        self.assertEqual(
            self.jobs("job_id user account cores nodes wait runtime cpu_time peak_memory",
                      self.log(lsf())), [(101, "u1", "p1", 4, 1, 60, HOUR, 7200, 2 << 20)])

    def test_later_fields_give_the_limit_the_request_and_the_time_running(self):
        log = self.log(lsf(running=1800))
        self.assertEqual(self.jobs("limit runtime memory", log), [(7200, 1800, GIB)])
        self.assertEqual(self.adjusted(log), {"suspended": 1})

    def test_hosts_and_what_is_reserved_on_them(self):
        requests = ["rusage[mem=1024.00:ngpus_physical=2.00]",
                    "rusage[mem=2G/task,ngpus_excl_p=1/job]",
                    "select[mem>9] rusage[swap_mem=5]", "2*{rusage[mem=9]} + 14*{rusage[mem=1]}"]
        log = self.log(*(lsf(job, hosts=("8*a", "8*b"), request=request)
                         for job, request in enumerate(requests)))
        self.assertEqual([tuple(value or 0 for value in job)
                          for job in self.jobs("cores nodes memory gpus", log)],
                         [(16, 2, 2 * GIB, 4), (16, 2, 32 * GIB, 1), (16, 2, 0, 0), (16, 2, 0, 0)])
        self.assertEqual(self.adjusted(log), {"unread_resources": 1})
        self.assertIn("RESOURCE_RESERVE_PER_TASK", self.notes(log))

    def test_tasks_reruns_and_late_beginnings(self):
        log = self.log(lsf(1, task=2), lsf(1, 4000, 5000, task=2),
                       "lsb.acct.1:", lsf(1, task=3, begin=T0 + 50, follows="done(9)"))
        self.assertEqual(self.jobs("job_id array app wait", log), [
            (job, 1, 'a "b" c', wait) for job, wait in [("1[2]", 60), ("1[3]", 10), ("1[2]", 340)]])
        self.assertEqual(self.adjusted(log), {"rerun": 1, "dependency_wait": 1})

    def test_records_that_are_not_jobs_are_counted(self):
        log = self.log(lsf(), lsf(), lsf(2, start=0, hosts=()), '"JOB_RESIZE" "10.1" 5\n',
                       lsf(3)[:150] + "\n", "rubbish\n")
        self.assertEqual(self.dropped(log), {"duplicate": 1, "never_started": 1, "other_event": 1,
                                             "bad_value": 1, "bad_row": 1})
        self.assertEqual(self.adjusted(log, "--replay-cancelled"), {"never_ran": 1})


def engine(job=101, start=60, end=3660, category="-l h_rt=7200 -pe smp 4", task=0, pe_task="NONE",
           per_second=1, submit=None):
    times = [0 if at is None else (T0 + at) * per_second for at in (0, start, end)]
    return (f"all.q:n1:g1:u1:job:{job}:sge:0:{submit or times[0]}:{times[1]}:{times[2]}:0:0:"
            + "0:" * 18 + f"p1:dept:smp:4:{task}:7200.0:1.0:0.1:{category}:0.000000:{pe_task}:"
            "1048576.0:0:0\n")


class GridEngine(AccountingCase):
    def test_each_dialect(self):
        line = json.dumps({
            "job_number": 101, "task_number": 0, "start_time": (T0 + 60) * 10**6,
            "end_time": (T0 + 3660) * 10**6, "owner": "u1", "qname": "all.q", "project": "p1",
            "slots": 4, "submission_time": T0 * 10**6, "category": "-l h_rt=7200",
            "usage": {"eusage": {"cpu": 7200.0, "maxvmem": 1048576.0}}})
        for text in ("# Version: 8.1.9\n#\n" + engine(), "accounting.0:" + engine(), line,
                     engine(per_second=1000).replace("\n", ":NONE:qsub a:b:1.5\n"),
                     engine(category="-l h_rt=2:00:00 -binding linear:1")):
            with self.subTest(text):
                log = self.log(text)
                self.assertEqual(
                    self.jobs("job_id user account cores wait runtime limit cpu_time peak_memory",
                              log),
                    [(101, "u1", "p1", 4, 60, HOUR, 7200, 7200, 1 << 20)])
                self.assertEqual(self.dropped(log), {})

    def test_requests(self):
        log = self.log(engine(1, category="-l gpu=2,h_vmem=1.5G"),
                       engine(2, category="-l mem_free=1g,h_rt=INFINITY -soft -l gpu=1"))
        self.assertEqual([(memory, gpus or 0) for memory, gpus in self.jobs("memory gpus", log)],
                         [(6 * GIB, 2), (4 * 10**9, 0)])
        self.assertIn("for each slot", self.notes(log))

    def test_the_tasks_of_a_parallel_job_add_only_their_cpu_time(self):
        log = self.log(engine(pe_task="1.n2"), engine())
        self.assertEqual(self.usage("cpu_hours cpu_efficiency", log), (4, 1))
        self.assertEqual(self.dropped(log), {"step": 1})

    def test_tasks_reruns_and_faults(self):
        log = self.log(engine(1, None, None, task=2), engine(1, task=2),
                       engine(1, 3700, 4000, task=2), engine(2, category="-l h_vmem=big"),
                       engine(3)[:40] + "\n")
        self.assertEqual(self.jobs("job_id array wait", log), [(1.2, 1, 60), (1.2, 1, 40)])
        self.assertEqual(self.dropped(log), {"never_started": 1, "bad_value": 1, "bad_row": 1})


class EveryFormat(AccountingCase):
    def test_times_that_a_spreadsheet_changed_are_refused(self):
        for stamp, cause in [("45244.92593", "serial date"), ("1.700.000.000", "thousands"),
                             ("1.7E+09", "rounded")]:
            for text in (ended(1) + ended(2) + ended(3).replace(f"ctime={T0}", f"ctime={stamp}"),
                         qstat({"1": qstat_job(), "2": qstat_job(ctime=stamp)}),
                         lsf(1) + lsf(2, submit=stamp), engine(1) + engine(2, submit=stamp)):
                with self.subTest(text):
                    self.fails("inspect", self.log(text), saying=[stamp, cause])

    def test_a_job_past_a_limit_is_named(self):
        wide = 2 * 10**9
        for text in (ended(1, more=f"Resource_List.ncpus={wide}"), lsf(hosts=[f"{wide}*a"]),
                     qstat({"1": qstat_job(Resource_List={"ncpus": wide})}),
                     engine().replace("smp:4", f"smp:{wide}")):
            self.fails("inspect", self.log(text), saying=["log:", "too wide"])

    def test_real_records(self):
        first = (1, 333733, 60, 36000)
        for name, jobs in [
            ("lsf/xdmod-lsb.acct", [(128, 453, 40368, 43200)]),
            ("gridengine/xdmod-sge.log", [first]),
            ("gridengine/xdmod-uge.log", [first, (16, 1.587, 12837.318, 12837.318)]),
        ]:
            self.assertEqual(self.jobs("cores wait runtime limit", self.data(name)), jobs)
