"""What slowed jobs pay, and the users who opt out when sharing does not pay them."""
import support

HOUR = 3600
EAGER = "adaptive:review=1,tolerance=0"


class Case(support.TestCase):
    def replay(self, jobs, *options, nodes=2, slowdown=1.2):
        """For jobs of (hour of submission, user), which take an hour and half a node."""
        lines = [f"{number},{round(hour * HOUR)},{HOUR},{HOUR},1,{user},{user}"
                 for number, (hour, user) in enumerate(jobs, 1)]
        log = "\n".join(["job_id,submit,runtime,limit,cores,user,account", *lines, ""])
        self.write("pairs.csv", f"app,neighbour,slowdown\na,a,{slowdown}\n")
        result = self.json("run", self.write("log.csv", log), "--machine",
                           self.write("m.json", {"nodes": [{"name": "n", "count": nodes,
                                                            "cores": 2}]}),
                           "--interference", "matrix:path=pairs.csv", "--check", "--jobs-out",
                           "out.csv", *options)
        return result["runs"][0]["sharing"], self.rows("out.csv")

    @staticmethod
    def rounds(count):
        return [(3 * each, user) for each in range(count) for user in ("ann", "bob")]

    @staticmethod
    def column(rows, name):
        return [round(float(row[name]), 6) for row in rows]


class Charges(Case):
    def test_a_refund_takes_the_lost_speed_off_the_solo_price(self):
        for slowdown, charge in (1.25, 0.8), (1, 1), (0.8, 1):
            _, rows = self.replay(self.rounds(1), "--slowed-charging", "refund", slowdown=slowdown)
            self.assertEqual(self.column(rows, "charge"), [charge] * 2)

    def test_a_grant_is_drawn_by_what_the_job_is_charged(self):
        for how, charge in ("elapsed", 1.25), ("solo", 1), ("discount", 0.625), ("refund", 0.8):
            for spare, admitted in (0, 3 * HOUR), (-0.001, 24 * HOUR):
                self.write("grants.csv", f"account,amount,period\nann,{charge + 1 + spare},1d\n")
                _, rows = self.replay(self.rounds(2)[:3], "--slowed-charging", how,
                                      "--sharing-discount", 0.5, "--grants", "grants.csv",
                                      slowdown=1.25)
                self.assertEqual(self.column(rows, "starting_time")[2], admitted, how)

    def test_a_grant_is_drawn_for_what_the_job_was_given(self):
        """Each job asks for a seventh of a GPU, which costs 1, and gets three sevenths."""
        machine = self.write("m.json", {"nodes": [{"name": "g", "count": 1, "cores": 7, "gpus": 1,
                                                   "gpu_type": "a100", "mig": "3g.20gb:2"}]})
        scheme = self.write("scheme.json", {"default_queue": "q", "queues": [
            {"name": "q", "rate": 1, "cores_per_node": 7, "gpus_per_node": 1}]})
        log = self.write("log.csv", "job_id,submit,runtime,limit,cores,gpus,gpu_type,account\n"
                         f"1,0,1h,1h,1,1,1g.5gb,ann\n2,{2 * HOUR},1h,1h,1,1,1g.5gb,ann\n")
        for amount, admitted in (4.001, 2 * HOUR), (3.999, 24 * HOUR):
            self.write("grants.csv", f"account,amount,period\nann,{amount},1d\n")
            self.batchlab("run", log, "--machine", machine, "--charging", scheme, "--grants",
                          "grants.csv", "--check", "--jobs-out", "out.csv")
            rows = self.rows("out.csv")
            self.assertEqual(self.column(rows, "charge"), [3, 3])
            self.assertEqual(self.column(rows, "starting_time"), [0, admitted])

    def test_the_discount_goes_by_the_queue_in_which_a_job_starts(self):
        """The second job finds its logged partition full, and starts in its other one."""
        log = self.write("sacct.txt", "\n".join([
            "JobID|Submit|Start|End|Timelimit|NCPUS|Partition|State|SubmitLine",
            *(f"{number}|2024-01-01T00:00:00|2024-01-01T00:00:00|2024-01-01T01:00:00|01:00:00|1|"
              f"one|COMPLETED|sbatch -p {asked} a.sh"
              for number, asked in ((1, "one"), (2, "one,two"))), ""]))
        for one, two, charges in ("NO", "EXCLUSIVE", [0.8, 1]), ("EXCLUSIVE", "NO", [1, 0.8]):
            conf = self.write("slurm.conf", "NodeName=n[1-2] CPUs=1\n"
                              f"PartitionName=one Nodes=n1 OverSubscribe={one} Default=YES\n"
                              f"PartitionName=two Nodes=n2 OverSubscribe={two}\n")
            result = self.json("run", log, "--machine", conf, "--slowed-charging", "discount",
                               "--check", "--jobs-out", "out.csv")
            self.assertEqual(self.column(self.rows("out.csv"), "charge"), charges)
            camps = result["runs"][0]["sharing"]["cpu"]
            self.assertEqual([(camps[name]["jobs"], round(camps[name]["relative_charge"], 6))
                              for name in ("opted_in", "opted_out")], [(1, 0.8), (1, 1)])

    def test_revenue_and_work_count_until_the_last_submission(self):
        sharing, _ = self.replay(self.rounds(3), "--slowed-charging", "refund", slowdown=1.25)
        self.assertAlmostEqual(sharing["revenue"], 4 * 0.8)
        self.assertAlmostEqual(sharing["work_delivered"], 4)


class Opting(Case):
    def test_users_leave_just_when_sharing_costs_them_more(self):
        """Whole nodes are expected to cost 1 + 0.5, and sharing its charge + 0.5 x 1.2."""
        for terms, leave in ((["elapsed"], True), (["solo"], True), (["refund"], False),
                             (["discount", "--sharing-discount", 0.24], True),
                             (["discount", "--sharing-discount", 0.25], False)):
            sharing, rows = self.replay(self.rounds(2), "--opting", EAGER, "--slowed-charging",
                                        *terms)
            self.assertEqual(self.column(rows, "slowdown"), [1.2] * 2 + [1 if leave else 1.2] * 2)
            self.assertEqual(sharing["opting"],
                             {"jobs": leave / 2, "users_at_end": leave, "jobs_at_end": leave})
            self.assertEqual(sharing["cpu"]["opted_out"]["jobs"], 2 * leave)

    def test_only_the_named_kind_of_job_has_the_choice(self):
        for kind, slowdown in ("cpu-jobs", 1), ("gpu-jobs", 1.2):
            _, rows = self.replay(self.rounds(2), "--opting", f"{EAGER},jobs={kind}")
            self.assertEqual(self.column(rows, "slowdown")[2:], [slowdown] * 2)

    def test_those_who_leave_lose_the_discount(self):
        _, rows = self.replay(self.rounds(2), "--opting", EAGER, "--slowed-charging", "discount")
        self.assertEqual(self.column(rows, "charge"), [0.96, 0.96, 1, 1])

    def test_a_user_knows_only_their_own_jobs_that_have_ended(self):
        jobs = [(0, "ann"), (0, "bob"), (1.1, "ann"), (5, "cy"), (5, "cy"), (9, "bob")]
        sharing, rows = self.replay(jobs, "--opting", EAGER)
        self.assertEqual(self.column(rows, "slowdown")[3:5], [1.2, 1.2])
        self.assertEqual(sharing["opting"]["jobs"], 1 / 6)

    def test_a_user_returns_if_whole_nodes_take_too_long_to_get(self):
        """On one node Bob waits an hour for Ann, which costs him 2 against 1.8."""
        sharing, rows = self.replay([*self.rounds(2), (9, "ann")], "--opting", EAGER, nodes=1)
        self.assertEqual(self.column(rows, "waiting_time"), [0, 0, 0, HOUR, 0])
        self.assertEqual(sharing["opting"], {"jobs": 0.6, "users_at_end": 0.5, "jobs_at_end": 0.6})

    def test_tolerances_are_uniform_and_seeded(self):
        """Leaving gains 0.3, and tolerances run from 0 to 1.2."""
        jobs = [(3 * (user // 2), f"u{user}") for user in range(400)]
        left = [self.replay(jobs, "--opting", "adaptive:review=1,tolerance=0.6", "--seed",
                            seed)[0]["opting"]["users_at_end"] for seed in (1, 1, 2)]
        self.assertEqual(left[0], left[1])
        self.assertNotEqual(left[0], left[2])
        self.assertAlmostEqual(left[0], 0.25, delta=0.065)

    def test_a_note_says_that_opting_out_is_free(self):
        run = ("run", "--generator", "mixed:jobs=9", "--machine", "mixed")
        for options, is_said in ((("--opt-out", 0.5), True), (("--opting", "adaptive"), True),
                                 (("--opting", "fixed"), False)):
            notes = " ".join(self.json(*run, *options)["notes"])
            self.assertEqual("adds nothing to a job's price" in notes, is_said, options)

    def test_the_table_shows_it_and_a_note_says_that_it_is_assumed(self):
        done = self.batchlab("run", "--generator", "mixed:jobs=300", "--machine", "mixed",
                             "--interference", "contention:storage=1GB", "--opting", "adaptive",
                             "--by", "queue")
        for title in "users out at the end", "revenue", "storage full":
            self.assertIn(title, done.stdout)
        self.assertLessEqual(max(map(len, done.stdout.splitlines())), 100)
        self.assertIn("opt out is assumed", done.stderr)
