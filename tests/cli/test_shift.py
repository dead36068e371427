"""The policy that delays flexible jobs towards cheap or clean hours."""
import random

from test_energy import HOUR, EnergyCase

DAY = 24 * HOUR
NIGHTS = (("06:00", 3), ("22:00", 1))


class Shift(EnergyCase):
    def starts(self, log, policy, *options, nodes=9):
        _, rows = self.replay(log, *self.machine(nodes), "--policy", policy, *options)
        return [float(row["starting_time"]) / HOUR if row["starting_time"] else None
                for row in rows]

    def crowd(self, seed):
        draw = random.Random(seed)
        return self.log(*((i * 3000, draw.randint(600, 9000), draw.choice([1, 2, 6, 12]),
                           draw.randint(3000, 9000), f"u{i % 3}",
                           i * 3000 + draw.randint(2, 5 * HOUR) if i % 5 == 0 else "")
                          for i in range(150)), header="submit,runtime,cores,limit,user,cancel")

    def test_a_job_waits_for_the_night_if_that_comes_within_the_delay(self):
        log = self.log(("9h", "1h", 6), ("12h", "1h", 6), ("23h", "1h", 6))
        price = ("--electricity-price", self.series(*NIGHTS))
        self.assertEqual(self.starts(log, "shift", *price), [9, 22, 23])
        self.assertEqual(self.starts(log, "shift:max-delay=13h", *price), [22, 22, 23])
        self.assertEqual(self.starts(log, "shift:max-delay=9.5h", *price), [9, 21.5, 23])
        self.assertEqual(self.starts(log, "shift:gain=0.7", *price), [9, 12, 23])
        self.assertIn("delayed no job", self.notes)

    def test_the_signal_is_chosen(self):
        log = self.log(("12h", "1h", 6))
        price = ("--electricity-price", self.series(*NIGHTS))
        carbon = ("--carbon", self.series(("14:00", 50), ("16:00", 400), name="carbon.csv"))
        self.assertEqual(self.starts(log, "shift", *price, *carbon), [22])
        self.assertEqual(self.starts(log, "shift:signal=carbon", *price, *carbon), [14])
        self.assertEqual(self.starts(log, "shift", "--electricity-price", 1, *carbon), [14])

    def test_which_jobs_are_flexible(self):
        log = self.log(*(("12h", "1h", 1, *job) for job in (("a", "TRUE"), ("b", 0), ("ab", 1))),
                       header="submit,runtime,cores,queue,patient")
        price = ("--electricity-price", self.series(*NIGHTS))
        self.assertEqual(self.starts(log, "shift:queues=a/b", *price), [22, 22, 12])
        self.assertEqual(self.starts(log, "shift:column=patient", *price), [22, 12, 22])
        self.assertEqual(self.starts(log, "shift:column=patient,queues=ab", *price), [12, 12, 22])
        many = self.log(*[("12h", "1h", 1)] * 200)
        self.assertIn(self.starts(many, "shift:share=0.3", *price, nodes=40).count(22),
                      range(45, 76))

    def test_it_is_easy_with_no_series_or_no_flexible_job(self):
        price = ("--electricity-price", self.series(*NIGHTS))
        for options in (), ("--limit", "per=user,jobs=1"):
            easy = self.starts(self.crowd(1), "easy", *options, nodes=2)
            self.assertEqual(self.starts("log.csv", "shift", *options, nodes=2), easy)
            self.assertEqual(self.starts("log.csv", "shift:share=0", *price, *options, nodes=2),
                             easy)

    def test_it_saves_under_limits_cancellations_and_failures(self):
        easy, shift = self.json("compare", self.crowd(2), *self.machine(9), "--check",
                                "--electricity-price", self.series(*NIGHTS), "--by", "size",
                                "--limit", "per=user,jobs=3", "--failures", "mtbf=2d,repair=5m",
                                "--policy", "easy", "--policy", "shift")["runs"]
        self.assertGreater(shift["jobs"]["cancelled"], easy["jobs"]["cancelled"])
        paid = [sum(group["energy"]["cost"] for group in run["groups"]) / run["energy"]["jobs_kwh"]
                for run in (easy, shift)]
        self.assertLess(paid[1], 0.8 * paid[0])

    def test_no_decision_depends_on_what_is_not_yet_published(self):
        draw, log, parting = random.Random(3), self.crowd(3), 72
        past = [(f"{hour}h", round(draw.uniform(1, 9), 2)) for hour in range(parting)]
        for ahead in 0, 11:
            schedules = []
            for later in 0.01, 100:
                price = self.series(*past, *((f"{hour}h", later) for hour in range(parting, 200)))
                schedules.append(self.starts(log, "shift", "--electricity-price",
                                             f"{price}:ahead={ahead}h"))
            parted = min(min(start for start in pair if start is not None)
                         for pair in zip(*schedules) if pair[0] != pair[1])
            self.assertGreaterEqual(parted, parting - ahead)
            self.assertLess(parted, parting - ahead + 6)

    def test_a_surprise_is_used_only_if_it_was_published(self):
        log = self.log((2 * DAY, "1h", 6))
        price = self.series((0, 5), ("53h", 1), ("54h", 5), ("9d", 5))
        self.assertEqual(self.starts(log, "shift", "--electricity-price", price), [48])
        self.assertEqual(self.starts(log, "shift", "--electricity-price", f"{price}:ahead=11h"),
                         [53])

    def test_the_delay_is_waiting_and_explain_names_it(self):
        arguments = (self.log(("12h", "1h", 6)), *self.machine(), "--policy", "shift",
                     "--electricity-price", self.series(*NIGHTS))
        run, _ = self.replay(*arguments)
        self.assertEqual((run["wait"]["max"], run["held_up_by"]["shift"]), (10 * HOUR, 1))
        totals = self.json("explain", *arguments, "--job", 1)["totals"]
        self.assertEqual([(each["cause"], each["duration"]) for each in totals],
                         [("shift", 10 * HOUR)])
