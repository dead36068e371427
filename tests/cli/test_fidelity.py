"""What-ifs say how well a replay of the present matches the log."""
from pathlib import Path
from typing import Any

import support

TARGET = "--target=wait.max<=0"


def words(text: str) -> str:
    return " ".join(text.split())


class Fidelity(support.TestCase):
    def log(self, recorded: int, name: str = "log.swf") -> Path:
        """On its 8 processors the second job waits 100 s in a replay."""
        return self.swf([(0, 110, 8, None, 1, 1, 0), (10, 100, 8, None, 1, 1, recorded)], name=name)

    def sweep(self, scenario: dict[str, Any], vary: dict[str, Any], **more: Any) -> Any:
        self.write("study.json", {"scenario": scenario, "vary": vary, **more})
        return self.json("sweep", "study.json", "--out", "out")

    def test_the_line_above_the_answer_says_which_way_it_is_wrong(self) -> None:
        for recorded, vary, phrase in [(200, "procs", "50% of the recorded 1m 40s. So the answer "
                                        "is likely too small"), (40, "procs", "too large"),
                                       (200, "load", "too high a load")]:
            question = ("capacity", self.log(recorded), TARGET, "--vary", vary)
            above = words(self.batchlab(*question).stdout).split(" that meets every ")[0]
            result = self.json(*question)
            verdict = result["fidelity"]["verdict"]
            self.assertIn("Far from what happened. " + verdict, above)
            self.assertIn(phrase, verdict)
            self.assertIn("batchlab validate", verdict)
            self.assertIn(verdict, result["notes"])
            self.assertEqual(result["fidelity"]["mean_ratio"], 100 / recorded)

    def test_an_error_of_a_quarter_gets_no_warning(self) -> None:
        for recorded, is_off in (79, True), (80, False), (133, False), (134, True):
            result = self.json("capacity", self.log(recorded), TARGET)
            self.assertEqual(result["fidelity"]["is_off"], is_off)
            self.assertEqual("validate" in " ".join(result["notes"]), is_off)

    def test_the_replay_has_the_arrivals_of_the_log(self) -> None:
        for change in "--load=0.1", "--arrival-scale=5", "--feedback", "--checkpoint=every=10s":
            result = self.json("capacity", self.log(200), TARGET, change)
            self.assertEqual(result["fidelity"]["mean_ratio"], 0.5)
            self.assertNotIn("fidelity", self.json("run", "log.swf", change))

    def test_a_way_of_saving_power_is_no_fault_of_the_model(self) -> None:
        power = {"idle": 10, "per_core": 1, "boot": 10, "boot_time": "1h"}
        machine = self.write("m.json", {"nodes": [{"name": "n", "count": 2, "cores": 4,
                                                   "power": power}]})
        log = self.swf([(0, 10, 4, None, 1, 1, 0), (50, 110, 4, None, 1, 1, 0),
                        (60, 100, 4, None, 1, 1, 0), (70, 100, 4, None, 1, 1, 90)])
        for trial in "--power-cap=24", "--power-saving=idle=0", "--policy=shift:gain=0":
            scenario = (log, "--machine", machine, trial)
            self.assertNotIn("fidelity", self.json("run", *scenario))
            for question in (("capacity", TARGET, "--vary=nodes.n", "--max=2"),
                             ("tune", "--vary=machine-set.nodes.n.count=1..2")):
                fidelity = self.json(*question, *scenario)["fidelity"]
                self.assertEqual((fidelity["mean_ratio"], fidelity["policy"]), (1, "easy"))

    def test_there_is_none_without_real_waits(self) -> None:
        for workload in self.swf([(0, 10, 1)]), "--generator=blue:jobs=20":
            self.assertNotIn("fidelity", self.json("capacity", workload, TARGET, "--step=500"))

    def test_a_log_in_which_nothing_waited_has_no_ratio(self) -> None:
        fidelity = self.json("capacity", self.log(0), TARGET)["fidelity"]
        self.assertEqual((fidelity["mean_ratio"], fidelity["is_off"]), (None, True))

    def test_a_comparison_says_it_in_one_line(self) -> None:
        command = ("compare", self.log(200), "--policy=recorded", "--policy=fcfs", "--policy=easy")
        self.assertIn("On 8 processors, the mean wait under easy is 50% of the recorded 1m 40s; "
                      "see `batchlab validate` and `calibrate`.",
                      words(self.batchlab(*command).stdout))
        self.assertIn("50% of", self.batchlab(*command, "--format=csv").stderr)

    def test_a_pool_unlike_the_logs_own_is_pointed_out(self) -> None:
        for command in ["run"], ["capacity", TARGET]:
            verdict = self.json(*command, self.log(200), "--procs=16")["fidelity"]["verdict"]
            self.assertIn("0% of the recorded 1m 40s (on the log's own 8)", verdict)

    def test_a_study_replays_its_own_scenario_and_no_cell(self) -> None:
        result = self.sweep({"log": str(self.log(200)), "load": 0.1},
                            {"procs": [16, 32], "policy": ["sjbf", "fcfs"]},
                            baseline={"policy": "fcfs"})
        self.assertEqual((result["fidelity"]["mean_ratio"], result["fidelity"]["policy"]),
                         (0.5, "fcfs"))
        self.assertIn(result["fidelity"]["verdict"], result["notes"])
        self.assertIn("waits are likely too short",
                      words(self.batchlab("sweep", "study.json", "--out", "out").stdout))

    def test_a_study_of_several_logs_names_those_that_are_off(self) -> None:
        logs = [self.log(wait, f"{wait}.swf").name for wait in (100, 1000, 200)]
        result = self.sweep({}, {"log": logs})
        self.assertEqual(result["fidelity"]["mean_ratio"], 0.1)
        warnings = " ".join(note for note in result["notes"] if "validate" in note)
        self.assertEqual([name in warnings for name in logs], [False, True, True])

    def test_the_baseline_is_the_present_where_only_an_axis_gives_a_size(self) -> None:
        self.write("jobs.csv", "job_id,submit,runtime,cores,wait\n1,0,110,8,0\n2,10,100,8,200\n")
        result = self.sweep({"log": "jobs.csv"}, {"procs": [16, 8]}, baseline={"procs": 8})
        self.assertEqual(result["fidelity"]["mean_ratio"], 0.5)

    def test_a_pipe_is_not_read_twice(self) -> None:
        log = self.log(200).read_bytes()
        result = self.json("run", "-", "--replications=2", stdin=log)
        self.assertEqual(result["fidelity"]["mean_ratio"], 0.5)

    def test_theta_waits_half_as_long_in_a_replay(self) -> None:
        result = self.json("capacity", self.data("sites/theta-2023.csv.gz"), "--procs=4360",
                           "--target=wait.p95<=4h", "--min=8000", "--max=8000")
        self.assertAlmostEqual(result["fidelity"]["mean_ratio"], 0.5, delta=0.05)
        self.assertIn("likely too small", result["notes"][-1])
