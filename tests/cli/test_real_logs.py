"""Every log in the data folder loads, and accounts for each of its records."""
import unittest

from support import SANITIZED, TestCase
from test_readers import EAGLE, THETA
from test_sacct import SONAR

LOGS = ["**/*.swf.gz", "**/sacct.txt", "batsim/*", "csv/*", "gridengine/*", "lsf/*", "nextflow/*",
        "pbs/*", "sacct/*", "shapes/*.csv.gz", "sites/*"]
NEED_A_PLATFORM = "batsim/test_*"
COLUMNS = {
    "nrel-sample_eagle_data.csv": EAGLE,
    "lumos-thetagpu.csv": THETA,
    "sonar-src-sacct-output.txt": SONAR,
    "pegasus-2019-2021.csv.gz": "job_id=JobID,submit=SubmitTime,wait=WaitTime,runtime=RunTime,"
                                "cores=NNodes,queue=Partition,limit=Timelimit:min",
}


class RealLogs(TestCase):
    @unittest.skipIf(SANITIZED, "slow; other tests read logs of each format")
    def test_records_are_jobs_plus_dropped_and_none_is_bad(self):
        for pattern in LOGS:
            logs = [log for log in self.data("").glob(pattern) if not log.match(NEED_A_PLATFORM)]
            self.assertTrue(logs, pattern)
            for log in logs:
                with self.subTest(str(log)):
                    options = ["--columns", COLUMNS[log.name]] if log.name in COLUMNS else []
                    read = self.json("inspect", log, *options)["input"]
                    self.assertGreater(read["records"], 0)
                    self.assertEqual(read["records"], read["jobs"] + sum(read["dropped"].values()))
                    self.assertFalse({"bad_row", "bad_value", "damaged"} & set(read["dropped"]))
