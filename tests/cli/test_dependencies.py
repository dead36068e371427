"""Jobs that follow others."""
from support import TestCase


class Dependencies(TestCase):
    def test_a_job_joins_the_queue_after_its_predecessors_and_its_think_time(self):
        log = self.write("jobs.csv", "job_id,submit,runtime,cores,after,think\n"
                         "a,0,100,1,,\nb,0,300,1,,\nc,5,10,1,a&b,20\nd,1000,10,1,c,\n")
        for options, starts in [([], [0, 0, 5, 1000]), (["--dependencies"], [0, 0, 320, 1000])]:
            run = self.json("run", log, "--procs", 8, "--check", "--jobs-out", "out.csv",
                            *options)["runs"][0]
            self.assertEqual([int(row["starting_time"]) for row in self.rows("out.csv")], starts)
            self.assertEqual(run["wait"]["max"], 0)
        self.assertEqual(run["deferred"], {"jobs": 1, "mean_delay": 315})

    def test_rejections_are_explained_by_cause(self):
        log = self.write("jobs.csv", "job_id,submit,runtime,cores,after\n"
                         "wide,0,100,9999,\nlong,0,9d,1,\nnext,5,10,1,wide\n")
        notes = " ".join(self.json("run", log, "--machine", "mixed", "--dependencies")["notes"])
        for phrase in ("can ever give; the first is job wide", "limits; the first is job long",
                       "1 link on rejected jobs"):
            self.assertIn(phrase, notes)
