"""Windows, trimming, and what the table says about them."""
from support import TestCase


class Windows(TestCase):
    def setUp(self):
        super().setUp()
        self.log = self.swf([(100 * i, 50, 8, 50, i + 1) for i in range(10)])

    def test_a_moment_that_could_mean_two_things_is_refused(self):
        self.fails("run", self.log, "--from", "1997", status=2, saying="year or seconds")
        self.fails("run", self.log, "--until", "1997-02-31", status=2, saying="no such day")

    def test_the_table_names_what_changed_its_figures(self):
        table = self.batchlab("run", self.log, "--from", "200s", "--warmup", "25%").stdout
        for phrase in ("8 jobs", "from 200s", "warmup 25%", "cover 6 jobs"):
            self.assertIn(phrase, table)

    def test_inspect_counts_the_users_of_the_window(self):
        self.assertEqual(self.json("inspect", self.log, "--first", 3)["log"]["users"], 3)

    def test_jobs_on_standard_output_are_not_mixed_with_the_result(self):
        self.assertEqual(len(self.batchlab("run", self.log, "--jobs-out", "-").stdout.split()), 11)

    def test_logs_of_different_machines_get_a_note(self):
        other = self.swf([(5, 5, 1)], procs=16, name="other.swf")
        self.assertIn("different machine sizes", self.batchlab("run", self.log, other).stderr)

    def test_jobs_that_a_log_lists_as_they_ended_arrive_in_order_of_id(self):
        line = ("JobId={} JobState=COMPLETED TimeLimit=1 SubmitTime=2025-01-01T00:00:00 "
                "StartTime=2025-01-01T00:00:00 EndTime=2025-01-01T00:00:09 ProcCnt=1 NodeCnt=1\n")
        log = self.write("jobcomp.txt", "".join(line.replace(" ", " UserId=a(1) ", 1).format(job)
                                                for job in (10, 9, 11)))
        self.batchlab("run", log, "--procs", 1, "--jobs-out", "out.csv")
        self.assertEqual([row["job_id"] for row in self.rows("out.csv")], ["9", "10", "11"])
