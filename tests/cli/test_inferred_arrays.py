"""--infer-arrays: bursts of equal jobs as job arrays."""
from support import TestCase

JOBS = """\
job_id,submit,runtime,limit,cores,user,array
a1,0,50,100,1,ann,
other-user,1,50,100,1,bob,
other-size,2,50,100,2,ann,
other-limit,3,50,200,1,ann,
recorded,4,50,100,1,ann,inferred-1
a2,10,100,100,1,ann,
a3,20,60,100,1,ann,
late,31,50,100,1,ann,
b1,40,100,,1,ann,
b2,41,70,,1,ann,
"""


class InferredArrays(TestCase):
    def setUp(self):
        super().setUp()
        self.write("jobs.csv", JOBS)

    def test_only_bursts_of_equal_requests_become_arrays(self):
        done = self.batchlab("convert", "jobs.csv", "--infer-arrays", "-o", "out.csv")
        self.assertEqual({row["job_id"]: row["array"] for row in self.rows("out.csv")
                          if row["array"]},
                         {"recorded": "inferred-1", "a1": "inferred-2", "a2": "inferred-2",
                          "a3": "inferred-2", "b1": "inferred-3", "b2": "inferred-3"})
        self.assertIn("made 2 arrays of 5 jobs", done.stderr)

    def test_a_study_tells_the_two_logs_apart(self):
        self.write("study.json", {
            "scenario": {"log": "jobs.csv", "procs": 64, "limit": "per=array,jobs=1"},
            "vary": {"infer-arrays": [False, True]}})
        self.batchlab("sweep", "study.json", "--out", "out")
        self.assertEqual([float(row["wait.max"]) for row in self.rows("out/runs.csv")], [0, 130])
