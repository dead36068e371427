"""The catalog of metrics as users meet it."""
import csv

from support import TestCase


class Catalog(TestCase):
    def test_the_list_explains_every_column_of_a_run(self):
        listed = self.batchlab("list", "metrics", "--format=csv").stdout.splitlines()
        meanings = {row["path"]: row["meaning"] for row in csv.DictReader(listed)}
        table = self.batchlab("list", "metrics").stdout.split()
        header = self.batchlab("run", "--first", 9, "--format=csv").stdout.splitlines()[0]
        for column in set(header.split(",")) - {"policy", "charge.unit"}:
            self.assertTrue(meanings[column])
            self.assertIn(column, table)


class NewKindsOfJob(TestCase):
    """Job 2 waits for the one matlab licence, job 3 gives up, and ann's second job is limited."""

    def setUp(self):
        super().setUp()
        self.write("machine.json", {"nodes": [{"name": "n", "count": 1, "cores": 8}],
                                    "licenses": {"matlab": 1, "v1.2@srv": 4, "idle": 3}})
        self.write("jobs.csv", "job_id,submit,runtime,cores,user,licenses,cancel\n"
                               '1,0,300,1,ann,"matlab:1,v1.2@srv:2",\n'
                               "2,0,100,1,bob,matlab:1,\n"
                               "3,0,100,8,cy,,50\n"
                               "4,200,10,1,ann,,\n")
        self.scenario = ("jobs.csv", "--machine", "machine.json", "--limit", "per=user,jobs=1")

    def test_the_result_and_the_jobs_file(self):
        run = self.json("run", *self.scenario, "--check", "--jobs-out", "out.csv")["runs"][0]
        self.assertEqual(run["jobs"], {"finished": 3, "killed": 0, "rejected": 0, "cancelled": 1})
        self.assertEqual(run["utilization"]["licenses"],
                         {"matlab": 1, "v1.2@srv": 0.375, "idle": 0})
        self.assertEqual(run["held_up_by"]["licenses"]["matlab"], 0.75)
        self.assertEqual(run["held_up_by"]["limit"], 0.25)
        rows = self.rows("out.csv")
        self.assertEqual([row["licenses"] for row in rows],
                         ["matlab:1,v1.2@srv:2", "matlab:1", "", ""])
        self.assertEqual((rows[2]["final_state"], rows[2]["starting_time"], rows[2]["finish_time"]),
                         ("CANCELLED", "", "50"))

    def test_the_terminal_and_the_page(self):
        text = self.batchlab("run", *self.scenario, "--report", "r.html").stdout
        page = (self.folder / "r.html").read_text("utf-8")
        self.assertRegex(text, r"licenses.matlab +100.0% +75.0%")
        for shown in text, page:
            for words in "cancelled", "a limit", "licenses.matlab":
                self.assertIn(words, shown)
            self.assertNotIn("licenses.idle", shown)

    def test_a_study_and_its_charts(self):
        self.write("study.json", {"scenario": {"log": "jobs.csv", "machine": "machine.json"},
                                  "vary": {"policy": ["easy", "fcfs"]}})
        text = self.batchlab("sweep", "study.json", "--out", "out", "--figures", "figures").stdout
        self.assertIn("licenses.matlab used", text)
        self.assertIn("cancelled", text)
        self.assertIn("figures/utilization.licenses.v1.2@srv.svg", self.files())
        for run in self.folder.glob("out/runs/*.json"):
            run.write_text(run.read_text("utf-8").replace("v1.2@srv", "a/b"), "utf-8")
        self.batchlab("sweep", "study.json", "--out", "out", "--merge", "--figures", "figures")
        self.assertIn("figures/utilization.licenses.a_b.svg", self.files())

    def test_a_target_on_a_licence(self):
        question = ("capacity", *self.scenario, "--vary", "nodes.n", "--max", 2, "--target")
        self.assertEqual(self.json(*question, "utilization.licenses.matlab>90%")["answer"], 1)
        self.fails(*question, "utilization.licenses.matlib>90%", saying="did you mean 'matlab'")
