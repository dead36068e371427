"""The names by which a result tells its groups, policies and inputs apart."""
import support


class Groups(support.TestCase):
    def test_by_qos_app_and_class(self) -> None:
        self.write("jobs.csv", "job_id,submit,runtime,cores,gpus,qos,app\n"
                   "1,0,10,1,0,high,milc\n2,0,10,1,1,high,\n3,0,10,1,0,low,milc\n")
        for by, waits in [("qos", {"high": 5, "low": 20}), ("app", {"(unknown)": 10, "milc": 10}),
                          ("class", {"cpu-jobs": 10, "gpu-jobs": 10})]:
            run = self.json("run", "jobs.csv", "--procs=1", "--by", by)["runs"][0]
            self.assertEqual({group["name"]: group["wait"]["mean"] for group in run["groups"]},
                             waits)
