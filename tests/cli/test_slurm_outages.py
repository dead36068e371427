"""Slurm's reservations and node events. The log opens at midnight UTC on Wednesday 2025-01-01."""
from slurm_site import ONE_NODE, SlurmCase, job

HOUR = 3600
DAY = 24 * HOUR
TWO_NODES = "NodeName=n[1-2] CPUs=4\nPartitionName=p Nodes=ALL"
EVENTS = "Cluster|NodeName|TimeStart|TimeEnd|State|Reason|User\n"
HISTORY = "Cluster|Name|TRES|TimeStart|TimeEnd|UnusedWall\n"


class Reservations(SlurmCase):
    def reserve(self, flags: str = "", day: str = "2025-01-01", more: str = "",
                access: str = "Users=(null) Accounts=a", node: str = "n1") -> None:
        self.write("site/res.txt",
                   f"ReservationName=class StartTime={day}T10:00:00 EndTime={day}T12:00:00\n"
                   f"   Nodes={node} NodeCnt=1 CoreCnt=4 Flags={flags}\n{more}   TRES=cpu=4\n"
                   f"   {access} Licenses=(null) State=INACTIVE\n\n")

    def test_a_job_may_end_just_as_one_begins(self) -> None:
        self.reserve()
        self.assertEqual(self.waits(ONE_NODE, [job(9 * HOUR, HOUR, 1)]), [0])
        self.assertEqual(self.waits(ONE_NODE, [job(9 * HOUR, HOUR + 60, 1)]), [3 * HOUR])

    def test_a_job_must_name_it_unless_it_is_magnetic(self) -> None:
        jobs = [job(10 * HOUR, 60, 1, Reservation="class"), job(10 * HOUR, 60, 1),
                job(10 * HOUR, 60, 1, Account="b")]
        self.reserve()
        self.assertEqual(self.waits(ONE_NODE, jobs), [0, 2 * HOUR, 2 * HOUR])
        self.reserve("MAGNETIC")
        self.assertEqual(self.waits(ONE_NODE, jobs), [0, 0, 2 * HOUR])

    def test_a_magnetic_one_draws_those_whom_it_allows(self) -> None:
        jobs = [job(10 * HOUR, 60, 1, User=user, Account=account)
                for user, account in ("ua", "va", "ub")]
        for access, drawn in [("Users=u", [1, 0, 1]), ("Users=-u,-w", [0, 1, 0]),
                              ("Users=u,w Accounts=a", [1, 0, 0]), ("Accounts=-a", [0, 0, 1]),
                              ("Groups=staff Accounts=a", [0, 0, 0])]:
            self.reserve("MAGNETIC", access=access)
            for policy in "slurm", "easy":
                waits = self.waits(ONE_NODE, jobs, "--policy", policy)
                self.assertEqual([wait == 0 for wait in waits], drawn, access)
            self.assertEqual("groups and subaccounts" in self.notes, "Accounts" in access)

    def test_a_drawn_job_tries_inside_first_and_never_runs_half_in(self) -> None:
        self.reserve("MAGNETIC", node="n2")
        self.waits(TWO_NODES, [job(10 * HOUR, 600, 4)] * 2)
        self.assertEqual([row["hosts"] for row in self.rows("jobs.csv")], ["n2", "n1"])
        wide = job(10 * HOUR, 600, 8, ReqTRES="cpu=8,node=2", AllocTRES="cpu=8,node=2")
        self.assertEqual(self.waits(TWO_NODES, [wide]), [2 * HOUR])

    def test_a_drawn_job_passes_a_blocked_partition_and_outlasts_the_reservation(self) -> None:
        self.reserve("MAGNETIC", node="n2")
        others = [job(10 * HOUR, 9 * HOUR, 4, Account="b")] * 2
        jobs = [*others, *[job(10 * HOUR + 10, HOUR, 4)] * 3]
        conf = "SchedulerParameters=bf_interval=-1\n" + TWO_NODES
        self.assertEqual(self.waits(conf, jobs, "--policy", "slurm:version=25.05"),
                         [0, 2 * HOUR, 0, HOUR, 9 * HOUR - 10])
        self.assertEqual(self.rows("jobs.csv")[3]["execution_time"], str(HOUR - 10))
        self.assertEqual(self.waits(conf, jobs)[2:4], [0, 9 * HOUR - 10])

    def test_a_job_that_the_log_shows_drawn_is_not_bound_to_it(self) -> None:
        self.reserve("MAGNETIC", access="Groups=staff")
        jobs = [job(at * HOUR, 60, 1, Reservation="class") for at in (0, 10)]
        named = job(0, 60, 1, SubmitLine="sbatch --reservation=class job.sh")
        self.assertEqual(self.waits(ONE_NODE, [*jobs, named]), [0, 0, 10 * HOUR])

    def test_what_is_not_modelled_is_named(self) -> None:
        for flags, access, phrase in [
                ("MAINT,OVERLAP,PURGE_COMP=00:05:00,REPLACE", "", "are ignored: OVERLAP, REPLACE."),
                ("TIME_FLOAT", "", "TIME_FLOAT are left out (class)"),
                ("", "Licenses=foo:2", "stay free for all jobs (class)")]:
            self.reserve(flags, access=access)
            self.waits(ONE_NODE, [job(0, 60, 1)])
            self.assertIn(phrase, self.notes)

    def test_one_that_no_file_gives_is_named(self) -> None:
        self.reserve()
        jobs = [job(10 * HOUR, 60, 1, Reservation=name) for name in ("class", "gone", "gone")]
        self.assertEqual(self.waits(TWO_NODES, jobs), [0, 0, 0])
        self.assertIn("the reservation named by 2 jobs (gone)", self.notes)

    def test_its_jobs_use_it_on_a_machine_file_too(self) -> None:
        self.reserve()
        self.write("m.json", {"nodes": [{"name": "n", "count": 1, "cores": 4, "hosts": "n1"}]})
        self.log([job(10 * HOUR, 60, 1, Reservation="class"), job(10 * HOUR, 60, 1)])
        self.batchlab("run", "sacct.txt", "--machine", "m.json", "--outages", "site/res.txt",
                      "--check", "--jobs-out", "jobs.csv")
        self.assertEqual([row["waiting_time"] for row in self.rows("jobs.csv")], ["0", "7200"])

    def test_it_recurs_on_its_days(self) -> None:
        self.reserve("WEEKDAY", day="2025-02-03")
        jobs = [job(day * DAY + 11 * HOUR, 60, 1) for day in range(6)]
        self.assertEqual(self.waits(ONE_NODE, jobs), [HOUR, HOUR, HOUR, 0, 0, HOUR])
        self.assertIn("taken to have recurred throughout the log (class)", self.notes)

    def test_its_past_is_from_sacctmgr_and_its_nodes_from_scontrol(self) -> None:
        self.write("site/past.txt",
                   f"{HISTORY}lab|class|cpu=4|2025-01-02T10:00:00|2025-01-02T12:00:00|0.0\n")
        jobs = [job(day * DAY + 11 * HOUR, 60, 1) for day in range(3)]
        self.assertEqual(self.waits(ONE_NODE, jobs), [0, 0, 0])
        self.assertIn("whose nodes are not given are left out", self.notes)
        self.reserve("DAILY", day="2025-02-03")
        self.assertEqual(self.waits(ONE_NODE, jobs), [0, HOUR, 0])

    def test_sacctmgr_may_name_the_nodes_itself(self) -> None:
        self.write("past.txt", "Name|TimeStart|TimeEnd|NodeName|Flags|TRES\n"
                   "work|2025-01-01T10:00:00|2025-01-01T12:00:00|n[1,9]|MAINT|cpu=8\n")
        self.assertEqual(self.waits(ONE_NODE, [job(11 * HOUR, 60, 1)], "--outages", "past.txt"),
                         [HOUR])
        self.assertIn("1 node that the machine lacks (n9)", self.notes)

    def test_its_times_are_on_the_sites_clocks(self) -> None:
        self.reserve()
        self.assertEqual(self.waits(ONE_NODE, [job(9 * HOUR, 60, 1)], "--timezone", "+01:00"),
                         [2 * HOUR])

    def test_one_of_some_cores_is_named(self) -> None:
        self.reserve(more="     NodeName=n1 CoreIDs=0-1\n")
        self.assertEqual(self.waits(ONE_NODE, [job(11 * HOUR, 60, 1)]), [0])
        self.assertIn("only some cores of their nodes are left out (class)", self.notes)


class Events(SlurmCase):
    def waits_around(self, state: str, reason: str = "fan") -> list[float]:
        self.write("site/events.txt", f"{EVENTS}lab||2024-12-01T00:00:00|Unknown||Registered|\n"
                   f"lab|n1|2025-01-01T01:00:00|2025-01-01T03:00:00|{state}|{reason}|root(0)\n")
        return self.waits(ONE_NODE, [job(0, 2 * HOUR, 1), job(HOUR + 600, 60, 1)])

    def test_a_drained_node_finishes_its_jobs(self) -> None:
        self.assertEqual(self.waits_around("DRAIN", "a|b"), [0, 2 * HOUR - 600])
        self.assertIn("dates a drain from when its node was empty", self.notes)

    def test_a_node_that_goes_down_loses_them(self) -> None:
        self.assertEqual(self.waits_around("DOWN*"), [3 * HOUR, 2 * HOUR - 600])

    def test_saving_power_is_no_outage(self) -> None:
        self.assertEqual(self.waits_around("IDLE~", "Powered down"), [0, 0])

    def test_an_open_event_outlasts_the_log(self) -> None:
        self.write("site/events.txt", f"{EVENTS}lab|n1|2024-06-01T00:00:00|Unknown|DOWN|x|\n")
        self.assertEqual(self.waits(TWO_NODES, [job(0, 600, 4), job(0, 600, 4)]), [0, 600])

    def test_a_bad_row_is_named(self) -> None:
        self.write("slurm.conf", ONE_NODE)
        self.log([job(0, 60, 1)])
        for start, cause in (("soon", "'soon' is not a date"), ("45658.5", "a spreadsheet")):
            self.write("events.txt", f"{EVENTS}lab|n1|{start}|Unknown|DOWN|x|\n")
            self.fails("run", "sacct.txt", "--machine", "slurm.conf", "--outages", "events.txt",
                       saying=["events.txt:2", cause])
