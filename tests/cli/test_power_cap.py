"""--power-cap as users meet it. tests/sim/test_power_cap.c has the planning."""
import test_energy


class PowerCap(test_energy.EnergyCase):
    def setUp(self):
        """Ten nodes, which draw 1,000 W when idle and 50 W more for each that is busy."""
        super().setUp()
        self.nodes = self.machine(nodes=10, cores=1, idle=100, per_core=50)

    def test_waiting_and_rejection_are_named(self):
        log = self.log((0, 100, 4), (10, 100, 4), (20, 100, 7))
        for cap in ("1300", "1.3kW", "0.0013 MW", self.series((0, "1.3kW"))):
            run, rows = self.replay(log, *self.nodes, "--power-cap", cap)
            self.assertEqual([float(row["starting_time"]) for row in rows[:2]], [0, 100])
            self.assertEqual(run["held_up_by"]["power"], 1)
            self.assertEqual(run["energy"]["peak_kw"], 1.2)
            self.assertEqual(run["power_cap"]["rejected"], 1)
            self.assertEqual(run["power_cap"]["exceeded"], 0)
            self.assertIn("1 job for drawing more than the power cap ever leaves", self.notes)
        explain = ("explain", log, *self.nodes, "--power-cap", "1300", "--job")
        self.assertIn("the power cap", self.batchlab(*explain, "2").stdout)
        self.assertIn("drawing more than the power cap", self.batchlab(*explain, "3").stdout)

    def test_a_cap_that_falls_under_a_running_job(self):
        log = self.log((0, 7200, 6))
        caps = self.series((0, 1500), (600, 1100), (1200, 1200), (2400, 1300), (3600, 1250),
                           (4320, 1500))
        run, rows = self.replay(log, *self.nodes, "--power-cap", caps)
        self.assertEqual((float(rows[0]["starting_time"]), run["power_cap"]["exceeded"]), (4320, 0))
        for notice in ("announced=no", "ahead=5m"):
            run, rows = self.replay(log, *self.nodes, "--power-cap", f"{caps}:{notice}")
            over = run["power_cap"]
            self.assertEqual((over["exceeded"], over["excess_time"], over["excess_kw"]),
                             (2, 2520, 0.2))
            joules = 200 * 600 + 100 * 1200 + 50 * 720
            self.assertAlmostEqual(over["excess_kwh"], joules / test_energy.KWH)
            self.assertIn("went over the power cap 2 times", self.notes)

    def test_a_job_that_overruns_into_a_fall(self):
        log = self.log((0, 150, 6, 100), header="submit,runtime,cores,limit")
        caps = self.series((0, 1300), (100, 1200))
        run, _ = self.replay(log, *self.nodes, "--power-cap", caps, "--overrun", "allow")
        self.assertEqual(run["power_cap"]["excess_time"], 50)

    def test_boots_are_named_as_a_cause_of_excess(self):
        boots = [f"--machine-set=nodes.n.power.{each}" for each in ("boot=200", "boot_time=30")]
        run, _ = self.replay(self.log((0, 10, 1), (100, 10, 10)), *self.nodes, *boots,
                             "--power-saving=idle=0", "--power-cap=1500")
        over = run["power_cap"]
        self.assertEqual((over["excess_time"], over["excess_kw"]), (30, 0.5))
        self.assertIn("in booting", self.notes)

    def test_measured_energy_is_planned_with(self):
        log = self.log((0, 100, 1, 30000), (0, 100, 1, 25000),
                       header="submit,runtime,cores,consumed_energy")
        for cap, start in ((1350, 0), (1349, 100)):
            _, rows = self.replay(log, *self.nodes, "--power-cap", str(cap))
            self.assertEqual(float(rows[1]["starting_time"]), start)

    def test_capacity_finds_the_lowest_cap(self):
        log = self.log((0, 100, 4), (10, 100, 3))
        result = self.json("capacity", log, *self.nodes, "--vary", "power-cap", "--target",
                           "wait.max<=1s")
        self.assertEqual(result["answer"], 1350)

    def test_capacity_takes_units_and_ends_at_full_load(self):
        question = ("capacity", self.log((0, 100, 4), (10, 100, 6)), *self.nodes,
                    "--vary=power-cap", "--target=wait.max<=1s")
        for bounds, answer in ((("--min=1.1kW", "--max=0.002MW", "--step=0.3kW"), 1700),
                               (("--step=400",), 1500)):
            self.assertEqual(self.json(*question, *bounds)["answer"], answer)
        self.fails(*question, "--min=1kV", saying="--min: '1kV' is not a power", status=2)
        self.fails(*question, "--max=2kW", "--vary=load", saying="not a number", status=2)

    def test_mistakes(self):
        log = self.log((0, 100, 4))
        caps = self.series((0, 1300), (50, 999))
        for arguments, complaint in (
                ((*self.nodes, "--power-cap", "600"), "draws 1000 W when it is idle"),
                ((*self.nodes, "--power-cap", caps), "it falls to 999 W"),
                ((*self.nodes, "--power-cap", f"{caps}:announced=no,ahead=1h"), "exclude"),
                ((*self.nodes, "--carbon", f"{caps}:announced=no"), "only for --power-cap"),
                ((*self.nodes, "--carbon", "5kW"), "not a number"),
                (("--procs", "4", "--power-cap", "1kW"), "needs to know what nodes draw")):
            self.fails("run", log, *arguments, saying=complaint,
                       status=2 if "--carbon" in arguments or complaint == "exclude" else 1)
