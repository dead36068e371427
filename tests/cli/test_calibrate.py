"""calibrate, on logs whose true rules are known and on real ones."""
import json
import random
import sys
import unittest

import support

sys.path.insert(0, str(support.ROOT / "scripts"))
import twins  # noqa: E402

DAY = 86400


def settings(calibration, kind):
    return [rule["setting"] for rule in calibration["rules"] if rule["kind"] == kind]


def words(text):
    return " ".join(text.split())


class Calibrating(support.TestCase):
    def twin(self, name, jobs=3000):
        """Writes log.csv, and returns the arguments that calibrate it."""
        twins.make_log(support.BATCHLAB, name, 1, jobs, self.folder)
        return "calibrate", "log.csv", "--procs", twins.PROCS

    def calibration(self, *arguments):
        return self.json(*arguments)["calibration"]

    def mean_wait(self, *arguments):
        return self.json("run", *arguments)["runs"][0]["wait"]["mean"]


class Twins(Calibrating):
    def test_plain_easy_gets_no_rules(self):
        found = self.calibration(*self.twin("plain"), "-o", "found")
        self.assertEqual((found["rules"], found["dropped"]), ([], []))
        self.assertEqual((found["held_out"]["mean_ratio"], found["grade"]), (1, "sizing"))
        self.assertEqual([path.name for path in (self.folder / "found").iterdir()],
                         ["scenario.json"])

    def test_caps_are_found_exactly(self):
        for name, caps in [("caps", ["per=user,jobs=4"]),
                           ("partition", ["per=array,jobs=5", "per=queue,cores=64,queue=bulk"])]:
            found = self.calibration(*self.twin(name))
            self.assertEqual(sorted(rule["setting"] for rule in found["rules"]),
                             [f"--limit {cap}" for cap in caps])
        self.assertRegex(found["rules"][0]["evidence"], r"no more than 64 .*reached \d+ times")

    @unittest.skipIf(support.SANITIZED, "the other tests take the same paths")
    def test_what_ifs_are_answered_as_the_hidden_rules_do(self):
        for name in "outages", "queues", "everything":
            outcome = twins.try_twin(support.BATCHLAB, name, 1, 5000, self.folder)
            self.assertTrue(outcome.passed, (name, outcome.errors))
            self.assertGreater(max(map(abs, outcome.plain_errors)), twins.TOLERANCE)


class Facts(Calibrating):
    def log_under(self, *options, days=40):
        """A log of jobs that keep 64 processors busy, with the waits that the options give."""
        rng = random.Random(5)
        limits = [rng.choice((900, 3600, 18000)) for _ in range(days * 330)]
        jobs = sorted((rng.randrange(days * DAY), rng.randint(60, limit), rng.choice((1, 2, 4, 8)),
                       limit, rng.randint(1, 9), 1) for limit in limits)
        self.batchlab("run", self.swf(jobs, 64), *options, "--jobs-out", "jobs.csv")
        waits = [round(float(row["waiting_time"])) for row in self.rows("jobs.csv")]
        return self.swf([(*job, wait) for job, wait in zip(jobs, waits)], 64)

    def test_an_outage_has_its_times_and_whether_it_was_announced(self):
        self.write("true.csv", "start,end,nodes,announced\n240h,250h,all,yes\n500h,509h,all,no\n")
        self.batchlab("calibrate", self.log_under("--outages", "true.csv"), "--runs=10",
                      "-o", "found")
        rows = self.rows("found/stoppages.csv")
        self.assertEqual([(row["end"], row["nodes"], row["announced"]) for row in rows],
                         [(f"{250 * 3600}s", "all", "yes"), (f"{509 * 3600}s", "all", "no")])
        for row, hour in zip(rows, (240, 500)):
            self.assertAlmostEqual(float(row["start"][:-1]), hour * 3600, delta=1800)

    def test_a_smaller_machine_is_a_percentage_that_follows_resizing(self):
        self.write("true.csv", "start,end,nodes,announced\n7d,13d,16,no\n")
        self.batchlab("calibrate", self.log_under("--outages", "true.csv"), "--runs=10",
                      "-o", "found")
        (row,) = self.rows("found/sizes.csv")
        self.assertEqual(row["nodes"], "25%")
        self.assertAlmostEqual(float(row["start"][:-1]), 7 * DAY, delta=DAY / 2)
        self.assertAlmostEqual(float(row["end"][:-1]), 13 * DAY, delta=DAY / 2)

    def test_a_cap_that_came_in_later_has_a_date(self):
        found = self.calibration("calibrate", self.log_under("--limit=per=user,jobs=2,from=20d"),
                                 "--runs=10")
        (cap,) = settings(found, "cap")
        self.assertAlmostEqual(float(cap.removeprefix("--limit per=user,jobs=2,from=")[:-1]),
                               20 * DAY, delta=DAY)

    def test_jobs_with_no_user_do_not_hide_a_cap(self):
        self.twin("plain")
        jobs = [job | {"user": "" if job["user"] < "u2" else job["user"]}
                for job in self.rows("jobs.csv")]
        twins.write_log(self.folder / "jobs.csv", jobs, twins.COLUMNS)
        self.batchlab("run", "jobs.csv", "--procs", twins.PROCS, "--check", "--jobs-out=out.csv",
                      "--limit=per=user,jobs=3,named=yes")
        jobs = [job | {"wait": row["waiting_time"]} for job, row in zip(jobs, self.rows("out.csv"))]
        twins.write_log(self.folder / "log.csv", jobs, (*twins.COLUMNS, "wait"))
        found = self.calibration("calibrate", "log.csv", "--procs", twins.PROCS)
        self.assertEqual(settings(found, "cap"), ["--limit per=user,jobs=3,named=yes"])
        self.assertGreater(self.mean_wait("log.csv", "--procs", twins.PROCS,
                                          "--limit=per=user,jobs=3"),
                           1.5 * found["whole"]["simulated"]["mean"])

    def test_a_hold_may_go_by_the_time_asked_for(self):
        log = self.swf([(0, 10, 1, limit) for limit in (60, 61, 120, 121)])
        self.batchlab("run", log, "--hold=for=5s,over-time=1m,max-time=2m", "--jobs-out=out.csv")
        self.assertEqual([row["waiting_time"] for row in self.rows("out.csv")], list("0550"))

    def test_holds_are_a_rule_over_a_class(self):
        log = self.log_under("--hold=user=3,share=0.5,for=6h", "--seed=9")
        self.assertRegex(settings(self.calibration("calibrate", log, "--runs=60"), "hold")[0],
                         r"^--hold user=3,for=[\dhms/]+,share=0\.[3-6]\d*$")

    def test_what_is_given_is_not_found_again(self):
        self.write("true.csv", "start,end,nodes\n240h,250h,all\n20d,25d,16\n")
        known = "--outages=true.csv", "--limit=per=user,jobs=3", "--policy=sjbf"
        found = self.calibration("calibrate", self.log_under(*known), *known)
        self.assertEqual((found["rules"], found["contradictions"]), ([], []))

    def test_waiting_for_memory_is_no_hold(self):
        rng = random.Random(2)
        self.write("m.json", {"nodes": [{"name": "n", "count": 4, "cores": 16, "memory": "64G"}]})
        jobs = [{"job_id": job, "submit": job * 400, "runtime": rng.randint(600, 3600), "cores": 2,
                 "limit": 3600, "memory": f"{rng.choice((8, 40, 60))}G"} for job in range(3000)]
        twins.write_log(self.folder / "log.csv", jobs, tuple(jobs[0]))
        self.batchlab("run", "log.csv", "--machine=m.json", "--policy=sjbf", "--jobs-out=out.csv")
        for job, row in zip(jobs, self.rows("out.csv")):
            job["wait"] = row["waiting_time"]
        twins.write_log(self.folder / "log.csv", jobs, tuple(jobs[0]))
        for machine, seems_held in ("--machine=m.json", False), ("--procs=64", True):
            found = self.calibration("calibrate", "log.csv", machine, "--runs=10")
            self.assertEqual(any(rule["kind"] == "hold"
                                 for rule in found["rules"] + found["dropped"]), seems_held)
        self.assertNotEqual(found["grade"], "sizing")

    def test_what_the_log_contradicts_is_shown_and_left_alone(self):
        log = self.log_under(days=10)
        self.write("wrong.csv", "start,end,nodes\n2d,3d,all\n")
        self.write("m.json", {"nodes": [{"name": "n", "count": 7, "cores": 8}]})
        found = self.calibration("calibrate", log, "--machine=m.json", "--outages=wrong.csv",
                                 "--limit=per=user,jobs=5", "--runs=1", "-o", "found")
        for sentence, phrase in zip(found["contradictions"], [
                "The machine has 56 processors", "per=user,jobs=5 is broken by",
                "said to have been down"], strict=True):
            self.assertIn(phrase, sentence)
        self.assertEqual(json.loads((self.folder / "found/scenario.json").read_text())["limit"],
                         ["per=user,jobs=5"])


class Honesty(Calibrating):
    def test_the_scenario_gives_the_figures_that_were_reported(self):
        found = self.calibration(*self.twin("everything"), "--runs=30", "-o", "here/found")
        (self.folder / "here").rename(self.folder / "there")
        for arguments, score in [(["--scenario=there/found/scenario.json"], "whole"),
                                 (["log.csv", "--procs", twins.PROCS], "before")]:
            validation = self.json("validate", *arguments)["validation"]
            self.assertEqual(validation["wait"]["jobs"], found[score]["jobs"])
            self.assertAlmostEqual(validation["wait"]["relative_error"]["mean"] + 1,
                                   found[score]["mean_ratio"])
            self.assertAlmostEqual(validation["moving_error"], found[score]["moving_error"])
        self.assertEqual(found["fitted"]["jobs"] + found["held_out"]["jobs"],
                         found["whole"]["jobs"])

    def test_held_out_waits_that_the_rules_cannot_explain_make_it_unfit(self):
        """Jobs of the held-out blocks are said to have come a day sooner than they did."""
        block = self.calibration(*self.twin("caps"))["block"]
        rows = self.rows("log.csv")
        first = int(rows[0]["submit"])
        for row in rows:
            sooner = (int(row["submit"]) - first) % (3 * block) - 2 * block
            if sooner > 0:
                row["submit"] = int(row["submit"]) - int(sooner)
                row["wait"] = float(row["wait"]) + sooner
        twins.write_log(self.folder / "log.csv", rows, (*twins.COLUMNS, "wait"))
        found = self.calibration("calibrate", "log.csv", "--procs", twins.PROCS, "--runs=20")
        self.assertEqual(found["grade"], "unfit")
        self.assertRegex(found["verdict"], r"^Not fit\. On held-out time, the mean wait is \d+%")

    def test_a_cap_that_the_log_cannot_show_forbids_sizing_wherever_the_scenario_goes(self):
        self.twin("partition", 8000)
        jobs = [job | {"queue": "", "array": ""} for job in self.rows("log.csv")]
        twins.write_log(self.folder / "log.csv", jobs, (*twins.COLUMNS, "wait"))
        found = self.calibration("calibrate", "log.csv", "--procs", twins.PROCS, "--runs=40",
                                 "-o", "found")
        self.assertNotEqual(found["grade"], "sizing")
        self.assertIn("account and queue", " ".join(found["would_help"]))
        answer = self.json("capacity", "--scenario=found/scenario.json", "--target=wait.mean<=0",
                           "--step=320")
        self.assertIn(f"This scenario was calibrated. {found['verdict']}", answer["notes"])
        self.assertIn("No hardware shortens a wait for", " ".join(answer["notes"]))

    def test_how_a_queues_cap_is_resized_is_said_to_be_a_guess(self):
        found = self.calibration(*self.twin("partition"))
        self.assertIn("Fit for sizing, if the queues' caps", found["verdict"])
        self.assertIn("cores=64,queue=bulk is taken to stay", found["assumptions"][0])

    def test_moving_error_is_that_of_fourteen_days_in_daily_steps(self):
        rng = random.Random(1)
        waits = [rng.randint(50, 500) for _ in range(20)]
        log = self.swf([(day * DAY, 10, 1, None, 1, 1, wait) for day, wait in enumerate(waits)])
        errors = [abs(100 * 14 / sum(waits[day:day + 14]) - 1) for day in range(7)]
        result = self.json("validate", log, "--hold=for=100s")
        self.assertAlmostEqual(result["validation"]["moving_error"], sum(errors) / 7)
        self.assertIsNone(self.json("validate", log, "--first=13")["validation"]["moving_error"])

    def test_any_number_of_threads_gives_the_same_bytes(self):
        command = *self.twin("holds", 2000), "--runs=40", "-o", "found", "--format=json"
        outcomes = [self.outcome([support.BATCHLAB, *map(str, command), f"--threads={threads}"])
                    for threads in (1, 5)]
        self.assertEqual(outcomes[0], outcomes[1])
        self.assertIn("found/scenario.json", outcomes[0].files)

    def test_a_short_log_is_fitted_but_not_scored(self):
        log = self.swf([(0, 600, 1, None, 1, 1, 600 * job) for job in range(30)])
        found = self.calibration("calibrate", log)
        self.assertEqual(settings(found, "cap"), ["--limit per=user,jobs=1"])
        self.assertEqual((found["fitted"]["mean_ratio"], found["grade"]), (1, "ranking"))
        self.assertEqual([found["held_out"][key] for key in ("mean_ratio", "p95_ratio",
                                                             "moving_error")], [None] * 3)
        self.assertIn("too short", found["verdict"])

    def test_one_job_and_no_waiting_are_no_trouble(self):
        for count in 1, 500:
            log = self.swf([(job * 9000, 10, 1, None, 1, 1, 0) for job in range(count)])
            self.assertEqual(self.calibration("calibrate", log)["grade"], "ranking")


class Use(Calibrating):
    def test_other_commands_take_the_scenario(self):
        self.batchlab(*self.twin("everything", 2000), "--runs=20", "-o", "found",
                      "--report=found/fit.html")
        page = (self.folder / "found/fit.html").read_text()
        for title in "Mean wait over time", "Mean wait by size", "Mean wait by queue":
            self.assertIn(title, page)
        scenario = "--scenario=found/scenario.json"
        self.assertLess(self.mean_wait(scenario, "--procs=320", "--check"),
                        self.mean_wait(scenario))
        answer = self.json("capacity", scenario, "--target=wait.p50<=5m", "--step=80")
        self.assertFalse(answer["fidelity"]["is_off"])
        self.assertIn("stretches", self.json("explain", scenario, "--job=900"))
        self.write("study.json", {"vary": {"procs": [160, 200]}})
        by_flag = self.json("sweep", "study.json", scenario, "--out=study")
        self.assertEqual(by_flag["fidelity"]["mean_ratio"], answer["fidelity"]["mean_ratio"])
        self.batchlab("sweep", "study.json", scenario, "--out=study", "--slurm", "--dry-run")
        for script in (self.folder / "study/slurm").glob("*.sh"):
            self.assertIn("found/scenario.json", script.read_text())
        self.write("found/study.json", {"scenario": "scenario.json", "vary": {"procs": [160, 200]}})
        self.assertEqual(self.json("sweep", "found/study.json", "--out=again")["cells"],
                         by_flag["cells"])

    def test_a_poor_replay_gives_the_command_to_run(self):
        self.swf([(0, 110, 8, None, 1, 1, 0), (10, 100, 8, None, 1, 1, 900)], name="our log.swf")
        for command in ["capacity", "--target=wait.max<=0"], ["validate"], ["explain", "--job=2"]:
            done = self.batchlab(*command, "our log.swf")
            self.assertIn("`batchlab calibrate 'our log.swf' -o calibrated`",
                          words(done.stdout + done.stderr))

    def test_what_cannot_be_calibrated_is_refused(self):
        self.fails("calibrate", self.swf([(0, 10, 1)]), "-o", "found",
                   saying="needs recorded waits")
        log = self.swf([(0, 10, 1, None, 1, 1, 5)])
        self.fails("calibrate", log, "--load=0.9", saying="--load changes them", status=2)
        self.fails("calibrate", log, "--policy=recorded", saying="one --policy", status=2)
        self.assertFalse((self.folder / "found").exists())

    def test_no_input_is_written_over(self):
        log = self.swf([(0, 10, 1, None, 1, 1, 5)])
        self.write("stoppages.csv", "start,end,nodes\n1d,2d,all\n")
        self.fails("calibrate", log, "--outages=stoppages.csv", "-o", ".", saying="also an input")


@unittest.skipIf(support.SANITIZED, "they are slow, and the twins take the same paths")
class RealLogs(Calibrating):
    def test_a_partition_of_one_node_is_found_unaided(self):
        found = self.calibration("calibrate", self.data("sacct/xdmod-phillips.log"), "-o", "found")
        self.assertLess(found["before"]["mean_ratio"], 0.01)
        self.assertAlmostEqual(found["fitted"]["mean_ratio"], 1, delta=0.1)
        self.assertEqual(settings(found, "nodes"), ["--machine nodes.json"])

    def test_kth_comes_close_on_held_out_time_in_a_small_folder(self):
        found = self.calibration("calibrate", self.data("swf/KTH-SP2-1996-2.1-cln.swf.gz"),
                                 "--runs=60", "-o", "found")
        self.assertLess(found["held_out_before"]["mean_ratio"], 0.6)
        self.assertAlmostEqual(found["held_out"]["mean_ratio"], 1, delta=0.25)
        self.assertLess(sum(path.stat().st_size for path in (self.folder / "found").iterdir()),
                        64000)
