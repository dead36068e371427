"""Estimate models, overruns, the predictor and the accuracy that `inspect` reports."""
import support

# Mean bounded slowdown of SJBF with AVE2 corrected to the request, from the result files of
# Gaussier, Glesser, Reis and Trystram (SC15).
EASY_PLUS_PLUS = {"KTH-SP2": 62.86, "CTC-SP2": 26.53, "SDSC-SP2": 65.06, "SDSC-BLUE": 16.83}
HALF = "padding:factor=0.5,spread=0"


class Estimates(support.TestCase):
    def log(self, name):
        return next(self.data("swf").glob(f"{name}-*.swf.gz"))

    def slowdown(self, log, *options):
        result = self.json("compare", self.log(log), *options)
        return result["runs"][0]["bounded_slowdown"]["mean"]

    def underestimated_job(self, overrun):
        self.batchlab("compare", self.swf([(0, 1000, 1, 2000)]), "--policy", "easy", "--check",
                      "--estimates", HALF, "--overrun", overrun, "--jobs-out", "jobs.csv")
        job = self.rows("jobs.csv")[0]
        self.assertEqual(float(job["requested_time"]), 500)
        self.assertGreater(float(job["utility_offered"]), 0)
        return job

    def test_an_underestimate_is_killed_and_earns_nothing(self):
        for overrun, ran in ("kill", 500), ("grace=100", 600):
            with self.subTest(overrun):
                job = self.underestimated_job(overrun)
                self.assertEqual(job["final_state"], "COMPLETED_WALLTIME_REACHED")
                self.assertEqual((float(job["execution_time"]), float(job["utility"])), (ran, 0))

    def stated(self, survey):
        """How many of 60 users, with accuracies from 1/60 to 1, are at least 4 sure: among the less
        accurate half, and among the rest. Only those go before a rival that scores 3.5."""
        jobs = [(100 * n, 1, 8, 1, 99) for n in range(60)]
        jobs += [(100 * n + 0.5, n + 1, 8, 60, n + 1) for n in range(60)]
        jobs += [(100 * n + 0.6, 1, 8, 1, 99) for n in range(60)]
        self.batchlab("run", self.swf(sorted(jobs)), "--estimates", f"survey:share=0,{survey}",
                      "--policy", "score:formula=request<2 ? 3.5 : feature_confidence",
                      "--jobs-out", "jobs.csv")
        sure = [float(job["waiting_time"]) < 1 for job in self.rows("jobs.csv")
                if job["user"] != "99"]
        return sum(sure[:30]), sum(sure[30:])

    def test_policies_see_confidence_which_a_link_ties_to_accuracy(self):
        # Of a binomial distribution with mean 3.5 of 5, 52.8% is at 4 or 5: 32 of 61 users.
        self.assertEqual(self.stated("link=1"), (1, 30))
        self.assertTrue(all(8 < count < 24 for count in self.stated("link=0")))

    def test_the_predictor_learns_what_each_level_of_confidence_uses(self):
        def log(confidence):
            """Jobs 1 and 2 teach. From 3000 to 3200 there is a hole, which 5 may fill."""
            return self.write("log.csv", "job_id,submit,runtime,limit,cores,confidence\n"
                              "1,0,100,1000,1,0\n2,0,1000,1000,1,5\n3,3000,200,200,1,5\n"
                              f"4,3001,50,50,2,5\n5,3002,100,1000,1,{confidence}\n")
        options = "--procs", 2, "--predictor", "confidence"
        for confidence, start in ((0, "3002"), (5, "3250"), ("", "3250")):
            self.batchlab("run", log(confidence), *options, "--jobs-out", "jobs.csv")
            self.assertEqual(self.rows("jobs.csv")[-1]["starting_time"], start)
        self.fails("run", log("high"), *options, saying=["'high'", "from 0 to 5"])

    def test_allow_or_enough_grace_lets_it_finish(self):
        for overrun in "allow", "grace=500":
            with self.subTest(overrun):
                job = self.underestimated_job(overrun)
                self.assertEqual(job["final_state"], "COMPLETED_SUCCESSFULLY")
                self.assertEqual(float(job["execution_time"]), 1000)
                self.assertEqual(job["utility"], job["utility_offered"])

    def test_easy_plus_plus_is_near_the_published_figures(self):
        for log, published in EASY_PLUS_PLUS.items():
            with self.subTest(log):
                measured = self.slowdown(log, "--policy", "sjbf", "--predictor", "last2")
                self.assertAlmostEqual(measured, published, delta=published / 10)

    def test_the_f_model_flatters_conservative_backfilling(self):
        f_model, exact, real = (self.slowdown("KTH-SP2", "--policy", "cons", "--estimates", model)
                                for model in ("f:f=3", "exact", "trace"))
        self.assertLess(f_model, min(exact, real))

    def test_modal_estimates_fit_a_real_log_and_kill_nothing(self):
        self.batchlab("compare", self.log("KTH-SP2"), "--policy", "easy", "--estimates", "modal",
                      "--check", "--jobs-out", "jobs.csv")
        self.assertEqual({job["final_state"] for job in self.rows("jobs.csv")},
                         {"COMPLETED_SUCCESSFULLY"})

    def test_inspect_reports_accuracy(self):
        log = self.swf([(0, 5, 1, 100), (1, 10, 1, 100), (2, 100, 1, 100), (3, 90, 1, 60)])
        estimates = self.json("inspect", log)["estimates"]
        self.assertAlmostEqual(estimates.pop("accuracy"), (0.05 + 0.1 + 1 + 1) / 4)
        self.assertEqual(estimates, {
            "under_tenth": 0.25, "hit_limit": 0.5,
            "commonest": [{"limit": 100, "share": 0.75}, {"limit": 60, "share": 0.25}]})
        self.assertIn("25.0% of jobs use under a tenth", self.batchlab("inspect", log).stdout)

    def test_inspect_finds_the_commonest_requests_of_blue_horizon(self):
        commonest = self.json("inspect", self.log("SDSC-BLUE"))["estimates"]["commonest"]
        # Counted over all records, including the 4% that cleaning drops.
        expected = {120: 0.204, 30: 0.187, 15: 0.160, 119: 0.056, 60: 0.049, 10: 0.045}
        self.assertEqual({request["limit"] / 60 for request in commonest}, set(expected))
        for request in commonest:
            self.assertAlmostEqual(request["share"], expected[request["limit"] / 60], delta=0.01)
