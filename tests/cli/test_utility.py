"""Utility models, curve files, exaggeration and fairness."""
from support import TestCase, swf_line

HEADER = "job_id,turnaround,value\n"
OWN = ("--utility", "file:path=curves.csv,others=zero")
BUSY = ("--first", 400, "--load", 1.5)


class UtilityTest(TestCase):
    def first_run(self, *arguments):
        return self.json("run", *arguments)["runs"][0]

    def three_in_a_row(self):
        """Three users' jobs, which end after 100, 200 and 300 s in order of arrival."""
        return self.swf([(0, 100, 8, 100, user) for user in (1, 2, 3)])

    def test_own_curves_give_the_figures_worked_out_by_hand(self):
        self.write("curves.csv", HEADER + "2,100,8\n1,100,4\n3,299,5\n2,300,0\n")
        run = self.first_run(self.three_in_a_row(), *OWN)
        self.assertEqual((run["utility"]["delivered"], run["utility"]["offered"]), (8, 17))
        self.assertEqual(run["utility"]["missed_deadlines"], 1)
        self.assertAlmostEqual(run["utility"]["missed_share"], 1 / 3)
        self.assertAlmostEqual(run["fairness"]["utility"], 1.5**2 / (3 * 1.25))
        self.assertAlmostEqual(run["fairness"]["slowdown"], 6**2 / (3 * 14))

    def test_the_bound_of_slowdown_holds_in_results_jobs_and_studies(self):
        log = self.three_in_a_row()
        run = self.first_run(log, "--slowdown-bound", "200s", "--jobs-out", "jobs.csv")
        self.assertEqual([row["bounded_slowdown"] for row in self.rows("jobs.csv")],
                         ["1", "1", "1.5"])
        self.assertAlmostEqual(run["bounded_slowdown"]["mean"], 3.5 / 3)
        self.assertAlmostEqual(run["fairness"]["slowdown"], 3.5**2 / (3 * 4.25))
        self.write("study.json", {"scenario": {"log": log.name},
                                  "vary": {"slowdown-bound": ["10s", "150s"]}})
        self.batchlab("sweep", "study.json", "--out", "out")
        means = [float(row["bounded_slowdown.mean"]) for row in self.rows("out/runs.csv")]
        self.assertEqual([round(9 * mean, 5) for mean in means], [18, 13])
        table = self.batchlab("run", log, "--slowdown-bound", "2m", "--report", "r.html").stdout
        for text in (" ".join(table.split()), (self.folder / "r.html").read_text()):
            self.assertIn("bounded at 120 s.", text)
        self.fails("run", log, "--slowdown-bound", "0s", saying="--slowdown-bound", status=2)

    def test_a_curve_may_be_long_and_other_jobs_get_the_chosen_model(self):
        self.write("curves.csv", HEADER + "".join(f"2,{t},{1000 - t}\n" for t in range(1000)))
        log = self.three_in_a_row()
        self.assertEqual(self.first_run(log, *OWN)["utility"]["delivered"], 800)
        for model in ("synthetic", "calendar", "synthetic:anchor=request,spread=0"):
            self.batchlab("run", log, "--utility", model, "--utility-out", "all.csv")
            self.batchlab("run", log, "--utility", f'file:path=curves.csv,others="{model}"',
                          "--utility-out", "some.csv")
            self.assertEqual(*([row for row in self.rows(name) if row["job_id"] != "2"]
                               for name in ("all.csv", "some.csv")))

    def test_written_curves_read_back_to_the_same_results(self):
        for model in ("synthetic", "calendar"):
            command = ("compare", "--first", 150, "--load", 1.5)
            written = self.json(*command, "--utility", model, "--utility-out", "curves.csv")
            self.assertEqual(self.json(*command, *OWN)["runs"], written["runs"])

    def test_repeated_ids_are_told_apart_by_occurrence(self):
        log = self.write("log.swf", "; MaxProcs: 8\n" + "".join(
            swf_line(7, submit, 100 + submit, 8) + "\n" for submit in (0, 10, 20)))
        written = self.first_run(log, "--utility-out", "curves.csv")
        self.assertEqual({row["occurrence"] for row in self.rows("curves.csv")}, {"1", "2", "3"})
        self.assertEqual(self.first_run(log, *OWN), written)
        self.write("curves.csv", HEADER + "7,100,1\n")
        self.fails("run", log, *OWN, saying=["curves.csv:2", "occurrence"])

    def test_bad_curves_are_refused_with_their_line(self):
        for row, cause in [("1,200,6", "rises"), ("1,50,1", "back in time"), ("1,200,nan", "nan"),
                           ("1,200,-1", "negative"), ("3,-5,1", "-5"), ("9,1,1", "no job '9'"),
                           ("1,200,", "value")]:
            with self.subTest(row):
                self.write("curves.csv", f"{HEADER}1,100,5\n2,100,9\n{row}\n")
                self.fails("run", self.three_in_a_row(), *OWN, saying=["curves.csv:4", cause])

    def test_contradictory_settings_are_refused(self):
        for model, cause in [("synthetic:linear=0,exponential=0,step=0", "weight"),
                             ("synthetic:deadline=fixed", "decay="),
                             ("calendar:night-level=0.9", "never rises")]:
            self.fails("run", "--utility", model, saying=cause, status=2)
        for model, cause in [("synthetic:rates=nowhere=2", "nowhere"),
                             ("file:path=x.csv,others=nothing", "calendar or zero")]:
            self.fails("run", self.three_in_a_row(), "--utility", model, saying=cause)
        self.fails("run", "--jobs-out", "-", "--utility-out", "-", saying="its own file")
        self.fails("run", "--exaggerate", "share=2", saying="out of range", status=2)

    def test_rates_set_the_value_of_a_queue(self):
        log = self.swf([(0, 3600, 2, 3600, 1, queue) for queue in (1, 2, 3)])
        run = self.first_run(log, "--utility", 'synthetic:spread=0,floor=0.5,rates="1=7,2=0"')
        self.assertEqual(run["utility"]["offered"], 2 * (7 + 0.5 + 1))

    def test_policies_see_the_claim_and_scores_use_the_truth(self):
        log = self.swf([(0, 100, 8, 100, user) for user in (1, 2)])
        self.write("curves.csv", HEADER + "1,100,3\n2,100,2\n")
        self.assertEqual(self.first_run(log, *OWN, "--policy", "ga")["utility"]["delivered"], 3)
        delivered = set()
        for seed in range(8):
            run = self.first_run(log, *OWN, "--policy", "ga", "--seed", seed,
                                 "--exaggerate", "share=0.5,factor=10")
            camps = run["exaggeration"]
            self.assertEqual((camps["honest"]["share"], camps["exaggerating"]["share"]), (0, 1))
            self.assertEqual(run["utility"]["offered"], 5)
            delivered.add(run["utility"]["delivered"])
        self.assertEqual(delivered, {2, 3})

    def test_exaggeration_changes_nothing_for_a_policy_that_ignores_value(self):
        run = self.first_run(*BUSY, "--exaggerate", "share=0.3")
        camps = run.pop("exaggeration").values()
        self.assertEqual(run, self.first_run(*BUSY))
        self.assertAlmostEqual(sum(camp["share"] * camp["offered"] for camp in camps)
                               / run["utility"]["delivered"], 1)
        table = self.batchlab("run", *BUSY, "--exaggerate", "share=0.3").stdout
        self.assertIn("exaggerating user", table)
        self.assertLessEqual(max(map(len, table.splitlines())), 100)

    def test_a_log_without_users_has_no_fairness(self):
        log = self.swf([(0, 100, 8, 100, -1)] * 2)
        self.assertEqual(self.first_run(log)["fairness"], {"utility": None, "slowdown": None})
        self.fails("run", log, "--exaggerate", "share=0.2", saying="names its users")

    def test_groups_add_up_to_the_totals(self):
        for by in ("user", "queue", "size"):
            run = self.first_run(*BUSY, "--by", by)
            self.assertGreater(len(run["groups"]), 1)
            for figure in ("delivered", "offered", "missed_deadlines"):
                total = sum(group["utility"][figure] for group in run["groups"])
                self.assertAlmostEqual(total / run["utility"][figure], 1)
