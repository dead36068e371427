"""--workflows: one utility curve for several jobs."""
from support import TestCase
from test_python import PackageCase

HEADER = "job_id,turnaround,value\n"
OWN = "--utility", "file:path=curves.csv,others=zero"
LINKED = "--dependencies", "--workflows", "links"

# On 4 processors in order of arrival: a 0-100, x 100-150, b 150-350, c 350-400 and d 410-440.
# With room for all, d ends at 100 + 200 + 10 + 30 = 340, or by the requests at 690.
DIAMOND = """job_id,submit,runtime,limit,cores,after,think,run,array
a,0,100,200,4,,,r,
x,1,50,50,4,,,,
b,2,200,400,4,a,,r,pair
c,3,50,100,4,a,,r,pair
d,4,30,80,4,b&c,10,r,
"""


class WorkflowCurveTest(TestCase):
    def setUp(self):
        super().setUp()
        self.write("log.csv", DIAMOND)

    def utility(self, *arguments, procs=4):
        return self.json("run", "log.csv", "--procs", procs, *arguments)["runs"][0]["utility"]

    def curve_of(self, job, *arguments):
        self.utility(*arguments, "--utility-out", "out.csv")
        return [(float(row["turnaround"]), round(float(row["value"]) * 900, 6))
                for row in self.rows("out.csv") if row["job_id"] == job]

    def test_the_curve_of_any_task_is_earned_at_the_last_end(self):
        for task in "acd":
            self.write("curves.csv", HEADER + f"{task},400,100\n{task},500,0\nx,200,7\n")
            utility = self.utility(*OWN, *LINKED, "--jobs-out", "jobs.csv")
            self.assertEqual((utility["delivered"], utility["offered"]), (67, 107))
            self.assertEqual(
                [(row["workflow"], row["utility"], row["utility_offered"])
                 for row in self.rows("jobs.csv")],
                [("d", "0", "0"), ("", "7", "7"), ("d", "0", "0"), ("d", "0", "0"),
                 ("d", "60", "100")])

    def test_each_rule_groups_its_jobs_and_counts_from_their_first_submission(self):
        self.write("curves.csv", HEADER + "b,0,1000\nb,1000,0\n")
        for rule, turnaround in {"run": 440, "log": 440, "array": 400 - 2}.items():
            utility = self.utility(*OWN, "--dependencies", "--workflows", rule)
            self.assertAlmostEqual(utility["delivered"], 1000 - turnaround)

    def test_the_last_task_to_end_need_not_be_the_last_to_arrive(self):
        self.write("curves.csv", HEADER + "d,0,1000\nd,1000,0\n")
        self.assertAlmostEqual(self.utility(*OWN, "--workflows", "log", procs=99)["delivered"], 798)

    def test_a_late_workflow_is_one_missed_deadline(self):
        self.write("curves.csv", HEADER + "a,439,100\nx,200,7\n")
        utility = self.utility(*OWN, *LINKED)
        self.assertEqual((utility["missed_deadlines"], utility["missed_share"]), (1, 0.5))

    def test_a_task_that_is_rejected_or_killed_costs_all(self):
        self.write("curves.csv", HEADER + "a,1d,100\n")
        killed = self.utility(*OWN, *LINKED, "--estimates", "phi:max=150s")
        self.write("log.csv", DIAMOND.replace("c,3,50,100,4", "c,3,50,100,5"))
        for utility in (killed, self.utility(*OWN, *LINKED)):
            self.assertEqual(
                (utility["delivered"], utility["offered"], utility["missed_deadlines"]),
                (0, 100, 0))

    def test_a_generated_curve_is_flat_for_the_critical_path_and_worth_all_tasks(self):
        model = "synthetic:shape=linear,points=0,spread=0,deadline=fixed,decay=200s"
        self.assertEqual(self.curve_of("d", *LINKED, "--utility", model), [(340, 380), (540, 0)])
        self.assertEqual(self.curve_of("d", *LINKED, "--utility", model + ",anchor=request"),
                         [(690, 780), (890, 0)])
        self.assertEqual({row["job_id"] for row in self.rows("out.csv")}, {"x", "d"})

    def test_policies_see_a_part_of_the_curve_earlier_by_what_must_follow(self):
        """At 100, b and x are waiting. b requests 400 of the workflow's 780 s, and
        10 + 80 s must follow it, so it would seem to end the workflow at 100 + 400 + 90 = 590."""
        seen = 400 / 780 * (1000 - 590)
        for rival, first in ((seen - 0.01, "b"), (seen + 0.01, "x")):
            self.write("curves.csv", HEADER + f"a,0,1000\na,1000,0\nx,1d,{rival}\n")
            self.utility(*OWN, *LINKED, "--policy=score:formula=value", "--jobs-out", "jobs.csv")
            starts = {row["starting_time"]: row["job_id"] for row in self.rows("jobs.csv")}
            self.assertEqual(starts["100"], first)

    def test_written_curves_read_back_to_the_same_results(self):
        self.write("log.csv", "job_id,submit,runtime,limit,cores,wait,after\n" + "".join(
            f"{n},{40 * n},{20 + n * 37 % 90},150,{1 + n % 4},{n * 53 % 400},"
            f"{n - 1 if n % 4 else ''}\n" for n in range(60)))
        command = "compare", "log.csv", "--procs", 4, *LINKED
        for model in ("synthetic", "calendar"):
            written = self.json(*command, "--utility", model, "--utility-out", "curves.csv")
            self.assertEqual(len({row["job_id"] for row in self.rows("curves.csv")}), 15)
            self.assertEqual(self.json(*command, *OWN)["runs"], written["runs"])

    def test_what_cannot_be_done_is_refused(self):
        command = "run", "log.csv", "--procs", 4
        self.write("curves.csv", HEADER + "a,1d,1\nc,1d,1\n")
        self.fails(*command, *OWN, *LINKED, saying=["'a' and 'c'", "one workflow"])
        self.fails(*command, "--workflows", "links", saying="needs --dependencies")
        self.fails(*command, "--workflows", "batch", saying="no further column 'batch'")
        self.fails("run", "--first", 50, "--workflows", "log", "--feedback", saying="--feedback")


class BranchTest(PackageCase):
    def test_a_branch_sees_the_same_part_of_the_curve(self):
        curves = self.write("curves.csv", HEADER + "a,0,1000\na,1000,0\nx,1d,7\n")
        simulation = self.package.Simulation(
            self.write("log.csv", DIAMOND), procs=4, dependencies=True, workflows="links",
            utility=f"file:path={curves}")
        while simulation.advance() and simulation.now < 100:
            for job in simulation.waiting:
                simulation.try_start(job)
        branch = self.package.Branch(simulation)
        self.assertEqual(
            [round(branch.value(branch.job(job), 500), 6) for job in simulation.waiting],
            [7, round(400 / 780 * 410, 6), round(100 / 780 * 410, 6)])
