"""Energy, cost and carbon: of the machine, of each job, and as logs measured it."""
import collections
import json
import random

import support
import tour

HOUR, KWH = 3600, 3.6e6
IDLE, PER_CORE = 90, 10


class EnergyCase(support.TestCase):
    def machine(self, nodes=1, cores=6, idle=IDLE, per_core=PER_CORE, **more):
        group = {"name": "n", "count": nodes, "cores": cores,
                 "power": {"idle": idle, "per_core": per_core}}
        return "--machine", self.write("machine.json", {"nodes": [group], **more})

    def log(self, *jobs, header="submit,runtime,cores"):
        lines = [",".join(map(str, (number, *job))) for number, job in enumerate(jobs, 1)]
        return self.write("log.csv", "\n".join([f"job_id,{header}", *lines, ""]))

    def series(self, *rows, name="series.csv"):
        self.write(name, "time,value\n" + "".join(f"{time},{value}\n" for time, value in rows))
        return name

    def replay(self, *arguments):
        """The run's figures, and its rows of jobs. Its notes are kept in `self.notes`."""
        result = self.json("run", *arguments, "--check", "--jobs-out", "out.csv")
        self.notes = " ".join(result["notes"])
        return result["runs"][0], self.rows("out.csv")

    def assert_column(self, rows, column, expected, factor=1):
        self.assertEqual([round(float(row[column]) * factor, 2) for row in rows], expected)


class ByHand(EnergyCase):
    def test_a_price_that_changes_within_a_job(self):
        price = self.series((0, 0.2), (1800, -0.1), (2700, 0.4), (9000, 9))
        carbon = self.series((0, 100), ("1h", 500), name="carbon.csv")
        run, rows = self.replay(self.log((0, 2 * HOUR, 1)), *self.machine(2, 1, 1000, 1000),
                                "--electricity-price", price, "--carbon", carbon)
        for_one_kw = 0.5 * 0.2 - 0.25 * 0.1 + 1.25 * 0.4
        expected = {"kwh": 6, "cost": 3 * for_one_kw, "carbon_kg": 3 * 0.6, "peak_kw": 3,
                    "jobs_kwh": 4, "idle_kwh": 2, "past_series": 0}
        for key, value in expected.items():
            self.assertAlmostEqual(run["energy"][key], value, msg=key)
        self.assertEqual(list(rows[0])[-3:], ["energy_kwh", "energy_cost", "carbon_kg"])
        self.assertAlmostEqual(float(rows[0]["energy_cost"]), 2 * for_one_kw)
        self.assertAlmostEqual(float(rows[0]["carbon_kg"]), 1.2)

    def test_three_jobs_on_one_node_divide_its_idle_power_by_their_cores(self):
        log = self.log((0, 100, 1, "ann"), (0, 200, 2, "bob"), (0, 300, 3, "ann"),
                       header="submit,runtime,cores,user")
        run, rows = self.replay(log, *self.machine(), "--by", "user")
        joules = [100 * (15 + 10), 100 * (30 + 36) + 200 * 20, 100 * (45 + 54 + 90) + 300 * 30]
        self.assert_column(rows, "energy_kwh", joules, KWH)
        self.assertEqual({group["name"]: round(group["energy"]["kwh"] * KWH)
                          for group in run["groups"]},
                         {"ann": joules[0] + joules[2], "bob": joules[1]})
        self.assertEqual(run["energy"]["idle_kwh"], 0)
        self.assertEqual(run["energy"]["peak_kw"], 0.15)

    def test_a_killed_job_draws_until_it_is_killed(self):
        log = self.log((0, 10, 2, 3), header="submit,runtime,cores,limit")
        run, rows = self.replay(log, *self.machine(2, 1, 95, 108))
        self.assertEqual(rows[0]["final_state"], "COMPLETED_WALLTIME_REACHED")
        self.assert_column(rows, "energy_kwh", [1218], KWH)
        self.assertAlmostEqual(run["energy"]["kwh"] * KWH, 1218)

    def test_preempted_and_suspended_jobs_pay_for_all_their_time_on_the_machine(self):
        log = self.log((0, 1000, 4, "ann", "low"), (300, 200, 4, "bob", "high"),
                       header="submit,runtime,cores,user,queue")
        for mode, seconds in ("REQUEUE", 1300), ("SUSPEND,GANG", 1000), ("CANCEL", 300):
            conf = self.write("slurm.conf", "NodeName=n1 CPUs=4\nSelectType=select/cons_tres\n"
                              f"PreemptType=preempt/partition_prio\nPreemptMode={mode}\n"
                              "PartitionName=low Nodes=n1 PriorityTier=1\n"
                              "PartitionName=high Nodes=n1 PriorityTier=2\n")
            run, _ = self.replay(log, "--machine", conf, "--by", "user", "--machine-set",
                                 "nodes.n.power.idle=60", "--machine-set",
                                 "nodes.n.power.per_core=10")
            self.assertEqual([round(group["energy"]["kwh"] * KWH) for group in run["groups"]],
                             [100 * seconds, 100 * 200], mode)

    def test_a_machine_with_no_power_says_why_it_has_no_cost(self):
        run, rows = self.replay(self.log((0, 10, 1)), "--procs", 1, "--carbon", 300)
        self.assertEqual(run["energy"], {"kwh": None, "carbon_kg": None})
        self.assertNotIn("energy_kwh", rows[0])
        self.assertIn("does not say what its nodes draw", self.notes)


def nodes_of(row):
    spans = [[int(end) for end in span.split("-")] for span in row["nodes"].split()]
    return {node for span in spans for node in range(span[0], span[-1] + 1)}


class Conservation(EnergyCase):
    NODES, STEP = 3, 900

    def integrate(self, rows, prices):
        """The kWh and cost of the whole machine and of its empty nodes, from the rows' times."""
        stints = [(float(row["starting_time"]), float(row["finish_time"]), nodes_of(row),
                   int(row["requested_number_of_resources"])) for row in rows]
        end = max(stint[1] for stint in stints)
        times = sorted({*range(0, int(end), self.STEP), *(t for each in stints for t in each[:2])})
        sums = collections.Counter()
        for now, later in zip(times, times[1:]):
            running = [stint for stint in stints if stint[0] <= now < stint[1]]
            empty = self.NODES - len(set().union(*(stint[2] for stint in running)))
            watts = self.NODES * IDLE + PER_CORE * sum(stint[3] for stint in running)
            sums["peak"] = max(sums["peak"], watts / 1000)
            for part, drawn in ("all", watts), ("empty", empty * IDLE):
                sums[part, "kwh"] += drawn * (later - now) / KWH
                sums[part, "cost"] += (drawn * (later - now) / KWH
                                       * prices[int(now // self.STEP) % len(prices)])
        return sums

    def test_jobs_and_empty_nodes_add_up_to_the_machine_under_every_policy(self):
        for seed, options in enumerate([(), ("--sharing", "exclusive"),
                                        ("--failures", "mtbf=2h,repair=5m,retries=1")]):
            draw = random.Random(seed)
            prices = [round(draw.uniform(-0.1, 0.5), 3) for _ in range(96)]
            price = self.series(*((i * self.STEP, each) for i, each in enumerate(prices)))
            log = self.log(*((200 * i, draw.randint(60, 900), draw.choice([1, 2, 3, 6, 7, 12]),
                              draw.randint(300, 900), f"a{i % 3}") for i in range(25)),
                           header="submit,runtime,cores,limit,account")
            result = self.json("compare", log, *self.machine(self.NODES), *options, "--check",
                               "--electricity-price", f"{price}:repeat=1d", "--by", "account",
                               *(f"--policy={name}" for name in tour.POLICIES),
                               "--jobs-out", "out.csv")
            every_row = self.rows("out.csv")
            for run in result["runs"]:
                with self.subTest(run["policy"], options=options):
                    rows = [row for row in every_row if row["policy"] == run["policy"]]
                    self.check_sums(run, rows, self.integrate(rows, prices))

    def check_sums(self, run, rows, sums):
        self.assertAlmostEqual(run["energy"]["peak_kw"], sums["peak"])
        self.assertAlmostEqual(run["energy"]["idle_kwh"], sums["empty", "kwh"])
        for key, column in ("kwh", "energy_kwh"), ("cost", "energy_cost"):
            of_jobs = sums["all", key] - sums["empty", key]
            self.assertAlmostEqual(run["energy"][key], sums["all", key])
            self.assertAlmostEqual(sum(float(row[column]) for row in rows), of_jobs)
            self.assertAlmostEqual(sum(group["energy"][key] for group in run["groups"]), of_jobs)


class Measured(EnergyCase):
    MODELLED = 100 * (IDLE + 6 * PER_CORE)

    def sacct(self, columns, *rows):
        """Each row is an id, a number of cores and nodes, and then the cells of `columns`."""
        lines = [f"{job}|{'' if '.' in job else 'ann'}|1740000000|1740000000|100|{cores}|{nodes}|"
                 f"COMPLETED|{cells}" for job, cores, nodes, cells in rows]
        header = f"JobID|User|Submit|Start|ElapsedRaw|NCPUS|NNodes|State|{columns}"
        return self.write("sacct.txt", "\n".join([header, *lines, ""]))

    def joules(self, log, *options, **machine):
        _, rows = self.replay(log, *self.machine(9, **machine), "--policy", "easy", *options)
        return [round(float(row["energy_kwh"]) * KWH) for row in rows]

    def test_each_spelling_is_read_and_a_failed_meter_is_not(self):
        cells = ["20000||", "|21.50K|", "|22.22K|cpu=6,energy=22222", "0|0|", "|0.03M|",
                 "18446744073709551614|18446.74P|", "4294967294||"]
        log = self.sacct("ConsumedEnergyRaw|ConsumedEnergy|AllocTRES",
                         *((str(job), 6, 1, each) for job, each in enumerate(cells, 1)))
        self.assertEqual(self.joules(log), [20000, 21500, 22222, self.MODELLED, 30000,
                                            self.MODELLED, self.MODELLED])
        self.assertIn("measured it for 4 of 7 jobs", self.notes)

    def test_a_step_counts_only_if_it_spans_its_job(self):
        log = self.sacct("ConsumedEnergyRaw", ("1", 6, 1, ""), ("1.batch", 6, 1, 20000),
                         ("1.0", 6, 1, 19000), ("2", 12, 2, ""), ("2.batch", 6, 1, 20000),
                         ("3", 12, 2, ""), ("3.extern", 12, 2, 41000),
                         ("4", 6, 1, 25000), ("4.extern", 6, 1, 24000))
        self.assertEqual(self.joules(log), [20000, 2 * self.MODELLED, 41000, 25000])

    def test_sacct_json(self):
        tres = [{"type": kind, "name": "", "count": count}
                for kind, count in (("cpu", 6), ("node", 1), ("energy", 31000))]
        job = {"job_id": 1, "allocation_nodes": 1, "tres": {"allocated": tres},
               "time": {"submission": 1740000000, "start": 1740000000, "elapsed": 100}}
        self.assertEqual(self.joules(self.write("jobs.json", json.dumps({"jobs": [job]}))), [31000])

    def test_it_is_not_used_for_a_job_that_may_have_had_neighbours(self):
        log = self.sacct("ConsumedEnergyRaw", ("1", 2, 1, 20000))
        for options in (), ("--sharing", "exclusive"):
            self.assertLessEqual(self.joules(log, *options)[0], self.MODELLED)
            self.assertIn("1 job is not used", self.notes)
        self.assertEqual(self.joules(log, sharing="exclusive"), [20000])

    def test_less_than_idle_power_is_doubted(self):
        self.assertEqual(self.joules(self.sacct("ConsumedEnergyRaw", ("1", 6, 1, 5000))), [5000])
        self.assertIn("less than idle nodes draw", self.notes)

    def test_it_survives_conversion_and_a_killed_job_uses_its_part(self):
        self.batchlab("convert", self.sacct("ConsumedEnergyRaw", ("1", 6, 1, 20001)), "-o", "a.csv")
        self.assertEqual(self.rows("a.csv")[0]["consumed_energy"], "20001")
        self.assertEqual(self.joules("a.csv"), [20001])
        log = self.log((0, 100, 6, 25, 0.01), header="submit,runtime,cores,limit,kwh")
        self.assertEqual(self.joules(log, "--columns", "consumed_energy=kwh:3600000"), [9000])
