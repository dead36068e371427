"""Jobs that were cancelled while they waited, and licences, as the commands treat them."""
from support import TestCase

# Job 2 wants the whole machine and is withdrawn at 500. Until then it keeps job 3 from starting.
LOG = """\
; MaxProcs: 4
1 0 0 1000 3 -1 -1 3 1000 -1 1 1 1 -1 1 -1 -1 -1
2 10 490 -1 -1 -1 -1 4 9000 -1 5 2 1 -1 1 -1 -1 -1
3 20 480 2000 1 -1 -1 1 2000 -1 1 3 1 -1 1 -1 -1 -1
4 3000 0 100 1 -1 -1 1 100 -1 1 3 1 -1 1 -1 -1 -1
"""
FLAG = "--replay-cancelled"


class Cancelled(TestCase):
    def setUp(self):
        super().setUp()
        self.write("log.swf", LOG)

    def test_they_hold_a_reservation_only_when_asked_for(self):
        plain, kept = self.json("run", "log.swf"), self.json("run", "log.swf", FLAG, "--check")
        self.assertEqual([each["runs"][0]["wait"]["max"] for each in (plain, kept)], [0, 480])
        self.assertEqual([each["runs"][0]["jobs"]["cancelled"] for each in (plain, kept)], [0, 1])
        self.assertEqual(plain["experiment"]["offered_load"], kept["experiment"]["offered_load"])
        notes = " ".join(kept["notes"])
        self.assertIn("has 1 job that the log shows cancelled before starting", notes)
        self.assertNotIn("Rejected", notes)
        self.assertEqual(self.json("run", "--scenario", self.write("result.json", kept)), kept)

    def test_notes_say_what_was_assumed_or_that_there_were_none(self):
        self.assertIn("1 job that never ran in the log got to start, and took an assumed 0.5",
                      " ".join(self.json("run", "log.swf", FLAG, "--procs", 8)["notes"]))
        self.assertIn("--replay-cancelled changes nothing",
                      " ".join(self.json("run", "log.swf", FLAG, "--first", 1)["notes"]))

    def test_questions_about_the_log_leave_them_out(self):
        for command, keys in [("inspect", ["log", "usage", "charge", "recorded", "groups"]),
                              ("charge", ["charge", "groups"])]:
            with self.subTest(command):
                plain, kept = (self.json(command, "log.swf", "--by", "user", *more)
                               for more in ([], [FLAG]))
                # Only the flag tells a cancelled job from a record that has lost its run time.
                self.assertEqual([each["charge"].pop("incomplete_records", 0)
                                  for each in (plain, kept)], [command == "charge", 0])
                self.assertEqual([plain[key] for key in keys], [kept[key] for key in keys])
                self.assertIn("leaves out 1 job", " ".join(kept["notes"]))

    def test_validate_pairs_only_jobs_that_ran(self):
        result = self.json("validate", "log.swf", FLAG)
        validation = result["validation"]
        self.assertEqual((validation["wait"]["jobs"], validation["unpaired_jobs"]), (3, 0))
        self.assertEqual(validation["job_error"]["absolute"]["max"], 0)
        recorded = result["runs"][0]["jobs"]
        self.assertEqual((recorded["cancelled"], recorded["rejected"]), (1, 0))

    def test_a_warm_start_inherits_those_still_waiting(self):
        for start, inherited, wait in ("20s", 2, 480), ("600s", 0, 0):
            result = self.json("run", "log.swf", FLAG, "--from", start, "--warm-start", "--check")
            self.assertEqual(result["experiment"]["inherited_jobs"], inherited)
            self.assertEqual(result["runs"][0]["wait"]["max"], wait)

    def test_a_study_reads_the_log_both_ways(self):
        self.write("study.json", {"scenario": {"log": "log.swf"},
                                  "vary": {"replay-cancelled": [False, True]}})
        self.batchlab("sweep", "study.json", "--out", "out")
        self.assertEqual([row["wait.max"] for row in self.rows("out/runs.csv")], ["0", "480"])

    def test_capacity_need_not_fit_a_job_that_never_ran(self):
        result = self.json("capacity", "log.swf", FLAG, "--target", "wait.max<=1h")
        self.assertEqual(result["answer"], 3)

    def test_jobs_that_give_up_are_mentioned(self):
        self.write("jobs.csv", "job_id,submit,runtime,cores,cancel\n"
                               "a,0,100,3,\nb,1,100,4,\nc,2,10,1,50\n")
        notes = " ".join(self.json("compare", "jobs.csv", "--procs", 4, "--policy", "fcfs",
                                   "--policy", "easy")["notes"])
        self.assertIn("Under fcfs, 1 job waited too long", notes)
        self.assertNotIn("Under easy", notes)
        self.assertIn("The runs cancelled different jobs", notes)


class LicencesAndArrays(TestCase):
    def setUp(self):
        super().setUp()
        self.write("jobs.csv", "job_id,submit,runtime,cores,user,licenses,array\n"
                               "a,0,100,1,ann,matlab:1,x\nb,0,100,1,ann,matlab:1,\n"
                               "c,0,100,1,bob,matlab:1,x\n")
        self.write("m.json", {"nodes": [{"name": "n", "count": 1, "cores": 8}],
                              "licenses": {"matlab": 2}})

    def starts(self, *arguments):
        self.batchlab("run", "jobs.csv", "--check", "--jobs-out", "out.csv", *arguments)
        return [float(row["starting_time"]) for row in self.rows("out.csv")]

    def test_jobs_wait_for_licences_that_the_machine_lists(self):
        self.assertEqual(self.starts("--machine", "m.json"), [0, 0, 100])
        self.assertEqual(self.starts("--procs", 8), [0, 0, 0])
        self.assertIn("does not list the licences asked for by 3 jobs",
                      " ".join(self.json("run", "jobs.csv", "--procs", 8)["notes"]))

    def test_limits_on_licences_and_arrays(self):
        self.assertEqual(self.starts("--machine", "m.json", "--limit",
                                     "per=user,licenses.matlab=1"), [0, 100, 0])
        self.assertEqual(self.starts("--procs", 8, "--limit", "per=array,jobs=1"), [0, 0, 100])
        self.fails("run", "jobs.csv", "--machine", "m.json", "--limit",
                   "per=user,licenses.matlba=1", saying="did you mean 'licenses.matlab'?")

    def test_a_job_may_follow_one_that_is_withdrawn_as_a_warm_start_begins(self):
        self.write("jobs.csv", "job_id,submit,wait,runtime,cores,cancel,after\n"
                               "1,0,900,10,1,20,\n2,10,950,10,1,,1\n3,100,0,10,1,,\n")
        run = self.json("run", "jobs.csv", "--procs=4", "--from=50s", "--warm-start",
                        "--dependencies", "--check")["runs"][0]
        self.assertEqual((run["jobs"]["finished"], run["wait"]["max"]), (1, 0))


class Interrupted(TestCase):
    """A job that loses its nodes before its cancel time is withdrawn then, wherever it waits."""

    def rows_of_first_job(self, *options):
        self.write("machine.json", {"nodes": [{"name": "n", "count": 1, "cores": 4}],
                                    "queues": [{"name": "low", "preemptible": True},
                                               {"name": "high", "priority": 1}]})
        self.batchlab("run", "jobs.csv", "--machine", "machine.json", "--check", *options,
                      "--jobs-out", "out.csv")
        return [(row["final_state"], float(row["finish_time"]))
                for row in self.rows("out.csv") if row["job_id"] == "1"]

    def test_while_it_is_kept_out_of_the_queue_after_a_preemption(self):
        for runtime in ("900", ""):
            with self.subTest(runtime=runtime):
                self.write("jobs.csv", "job_id,submit,runtime,limit,cores,queue,cancel\n"
                                       f"1,0,{runtime},900,4,low,100\n2,30,500,500,4,high,\n")
                rows = self.rows_of_first_job("--policy=slurm:PreemptType=preempt/partition_prio")
                self.assertEqual([state for state, _ in rows], ["CANCELLED", "COMPLETED_KILLED"])
                self.assertEqual(rows[0][1], 100)

    def test_after_it_was_running_at_a_warm_start(self):
        self.write("jobs.csv", "job_id,submit,wait,runtime,cores,queue,cancel\n"
                               "1,0,0,900,4,low,300\n2,60,900,10,4,low,\n")
        self.write("outages.csv",
                   "start,duration,nodes,announced,running\n100s,1h,all,no,requeue\n")
        self.assertEqual(
            self.rows_of_first_job("--from=50s", "--warm-start", "--outages=outages.csv"),
            [("CANCELLED", 300), ("COMPLETED_KILLED", 100)])
