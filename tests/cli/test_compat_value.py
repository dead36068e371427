"""Files from before `value` had editions keep their figures, and newer ones say which they mean."""
import json

from support import TestCase

WORKLOAD = {"generator": "lublin:jobs=400", "load": 1.1, "estimates": "padding"}
POLICY = "value:max-wait=1d"
FLAGS = [f"--{name}={value}" for name, value in WORKLOAD.items()]
RELEASED_SHARE = 0.5701135159822137  # as 0.1.0 gave it
NOTE = "edition 1 of `value`"


def share(result: dict) -> float:
    return result["runs"][0]["utility"]["share"]


class Editions(TestCase):
    def test_a_file_that_names_no_edition_gets_the_first_and_a_note(self) -> None:
        scenario = {**WORKLOAD, "policy": [POLICY]}
        for old in scenario, {"format": 1, "version": "0.1.0", "scenario": scenario}:
            result = self.json("run", "--scenario", self.write("old.json", old))
            self.assertEqual(share(result), RELEASED_SHARE)
            self.assertEqual(result["runs"][0]["policy"], POLICY)
            self.assertEqual(result["scenario"]["edition"], 1)
            self.assertIn(NOTE, " ".join(result["notes"]))
        newer = self.json("run", "--scenario", "old.json", "--edition", 2)
        self.assertNotEqual(share(newer), RELEASED_SHARE)

    def test_flags_get_the_latest_and_the_result_records_it(self) -> None:
        result = self.json("run", *FLAGS, "--policy", POLICY)
        self.assertNotEqual(share(result), RELEASED_SHARE)
        self.assertEqual(result["scenario"]["edition"], 2)
        self.assertNotIn(NOTE, " ".join(result["notes"]))
        self.assertEqual(self.json("run", "--scenario", self.write("new.json", result)), result)
        bare = self.write("bare.json", WORKLOAD)
        self.assertEqual(self.json("run", "--scenario", bare, "--policy", POLICY), result)
        self.assertNotIn("edition", self.json("run", *FLAGS)["scenario"])

    def test_the_parameter_overrides_the_option(self) -> None:
        result = self.json("run", *FLAGS, "--policy", f"{POLICY},edition=1", "--edition", 2)
        self.assertEqual(share(result), RELEASED_SHARE)
        self.fails("run", "--policy", "value:edition=3", saying="edition", status=2)

    def test_a_tuned_scenario_records_its_edition(self) -> None:
        self.batchlab("tune", *FLAGS, "--policy", POLICY, "--maximize", "utility.share",
                      "--vary", "policy.window=1,8", "-o", "tuned.json")
        written = json.loads((self.folder / "tuned.json").read_text())
        self.assertEqual(written["edition"], 2)

    def test_a_study_keeps_its_runs_until_it_names_another_edition(self) -> None:
        def sweep(**more: int) -> dict:
            self.write("study.json", {"scenario": {**WORKLOAD, **more},
                                      "vary": {"policy": [POLICY]}})
            self.batchlab("sweep", "study.json", "--out", "out")
            path = self.rows("out/runs.csv")[0]["result"]
            return {"path": path, **json.loads((self.folder / "out" / path).read_text())}

        old, first, second = sweep(), sweep(edition=1), sweep(edition=2)
        self.assertEqual(share(old), RELEASED_SHARE)
        self.assertEqual(first["path"], old["path"])
        self.assertNotEqual(second["path"], old["path"])
        self.assertNotEqual(share(second), RELEASED_SHARE)
