"""Licences, cancelled jobs and limits, under plug-ins and Python policies, and in `explain`."""
from support import ROOT, TestCase
from test_python import PackageCase, starts

EASY = ROOT / "examples/plugin/easy.c"
FIFO = """#include <batchlab.h>
#include <stdlib.h>
typedef struct fifo { const bl_request *jobs[100]; int count; } fifo;
static void *create(const void *config, bl_view *view, bl_error *error)
{ return calloc(1, sizeof(fifo)); }
static bool arrive(void *state, bl_view *view, const bl_request *job, bl_error *error)
{ fifo *self = state; self->jobs[self->count++] = job; return true; }
static bool forget(void *state, bl_view *view, const bl_request *job, bl_error *error)
{
    fifo *self = state;
    for (int i = 0; i < self->count; i++)
        self->jobs[i] = self->jobs[i] == job ? NULL : self->jobs[i];
    return true;
}
static bool schedule(void *state, bl_view *view, bl_error *error)
{
    fifo *self = state;
    for (int i = 0; i < self->count; i++) {
        if (!self->jobs[i] || bl_view_holder(view, self->jobs[i])) continue;
        if (!bl_view_try_start(view, self->jobs[i])) break;
        self->jobs[i] = NULL;
    }
    return true;
}
static const bl_policy mine = {.component.name = "fifo", .create = create, .destroy = free,
                               .arrive = arrive, .schedule = schedule, %s};
BL_PLUGIN(mine);
"""
JOBS = """job_id,submit,runtime,cores,user,licenses,cancel
a,0,100,1,ann,matlab:2,
b,1,100,1,ann,,
c,2,100,8,bob,,40
d,3,500,1,cy,,
e,50,10,1,dee,matlab:1,
"""
MACHINE = {"nodes": [{"name": "n", "count": 2, "cores": 4}], "licenses": {"matlab": 2}}
LIMIT = "--limit", "per=user,jobs=1"


class Seams(TestCase):
    def setUp(self):
        super().setUp()
        self.scenario = self.write("jobs.csv", JOBS), "--machine", self.write("m.json", MACHINE)

    def plugin(self, source, *options):
        self.compile(self.write("mine.c", source), *options, "-shared", "-fPIC", "-o", "mine.so")
        return "--policy", "plugin:path=mine.so"

    def starts(self, *arguments):
        self.batchlab("run", *self.scenario, *arguments, "--check", "--jobs-out", "out.csv")
        return {row["job_id"]: row["starting_time"] for row in self.rows("out.csv")
                if row["job_id"] != "c"}

    def test_a_plug_in_that_remembers_nothing_runs_under_all_three(self):
        expected = {"a": "0", "b": "100", "d": "40", "e": "100"}
        self.assertEqual(self.starts(*LIMIT), expected)
        self.assertEqual(self.starts(*LIMIT, *self.plugin(EASY.read_text())), expected)

    def test_a_plug_in_with_a_queue_runs_only_under_what_it_knows_of(self):
        self.fails("run", *self.scenario, *self.plugin(FIFO % ""),
                   saying="cannot be told that one is cancelled")
        policy = self.plugin(FIFO % ".cancel = forget")
        self.assertEqual(self.starts(*policy), self.starts("--policy", "fcfs"))
        self.fails("run", *self.scenario, *policy, *LIMIT, saying="does not know of limits")
        policy = self.plugin(FIFO % ".cancel = forget, .traits = BL_HEEDS_LIMITS")
        self.assertEqual(self.starts(*policy, *LIMIT), self.starts("--policy", "fcfs", *LIMIT))

    def test_a_plug_in_that_releases_twice_is_told_so(self):
        twice = EASY.read_text().replace("    while (count-- > 0)\n", """
            if (count) bl_plan_release(plan, blocked[0], &slots[0]);
            while (count-- > 0)""")
        self.fails("run", *self.scenario, *self.plugin(twice),
                   saying=["at time 2 s: job c has no such reservation", "(in bl_plan_release)"])

    def explain(self, job, *arguments):
        result = self.json("explain", *self.scenario, *LIMIT, "--job", job, *arguments)
        return result["job"], [(each["cause"], each["duration"], each["limit"], each["jobs"])
                               for each in result["stretches"]]

    def test_explain_names_the_licence_the_limit_and_the_cancelled_job(self):
        for policy in "easy", "cons", "ga", "saf":
            options = "--policy", policy
            self.assertEqual(self.explain("e", *options)[1], [("licenses.matlab", 50, None, ["a"])])
            (cause, duration, limit, _), = self.explain("b", *options)[1]
            self.assertEqual((cause, duration), ("limit", 99))
            self.assertIn("jobs=1", limit)
        self.assertEqual(self.explain("d")[1], [("reservation", 37, None, ["c"])])

    def test_explain_follows_a_job_until_it_is_cancelled(self):
        job, stretches = self.explain("c")
        self.assertEqual((job["wait"], job["cancelled_after"]), (None, 38))
        self.assertEqual(stretches, [("cores", 38, None, ["a"])])
        self.assertIn("it was cancelled after 38s",
                      self.batchlab("explain", *self.scenario, "--job", "c").stdout)


class InPython(PackageCase):
    def setUp(self):
        super().setUp()
        self.log = self.package.Workload(self.write("jobs.csv", JOBS), check=True,
                                         machine=self.write("m.json", MACHINE), limit=LIMIT[1])

    def assert_same_starts(self, policy, built_in):
        self.assertEqual(repr(starts(self.package.run(self.log, policy=policy))),
                         repr(starts(self.package.run(self.log, policy=built_in))))

    def test_a_policy_that_works_from_waiting_needs_no_change(self):
        self.assert_same_starts(self.Easy(), "easy")

    def test_a_policy_with_its_own_queue_must_say_that_it_keeps_it_current(self):
        class Fifo(self.package.Policy):
            queue = ()

            def schedule(self, simulation):
                self.queue = [job for job in [*self.queue, *simulation.arrived]
                              if job.start is None and job not in simulation.cancelled]
                for job in self.queue:
                    if not simulation.holder(job) and not simulation.try_start(job):
                        break

        with self.refuses("can be cancelled or held by a limit"):
            self.package.run(self.log, policy=Fifo())
        Fifo.keeps_queue = True
        self.assert_same_starts(Fifo(), "fcfs")
