"""Files of prices and carbon: how they are read, and lined up with a log."""
import datetime
import gzip
import hashlib

from test_energy import HOUR, EnergyCase


def unix(text):
    return int(datetime.datetime.fromisoformat(text).timestamp())


class Series(EnergyCase):
    def arguments(self, price, submit, hours, *options):
        """One job on a machine of 1 kW, so that the cost is the sum of its hours' prices."""
        return ("run", self.log((submit, hours * HOUR, 1)), *self.machine(1, 1, 1000, 0),
                "--electricity-price", price, *options)

    def cost(self, *arguments):
        result = self.json(*self.arguments(*arguments))
        self.notes = " ".join(result["notes"])
        return round(result["runs"][0]["energy"]["cost"], 9)

    def days(self, first, count):
        """Each day's value is its number in the file."""
        start = datetime.date.fromisoformat(first)
        return self.series(*((start + datetime.timedelta(day), day) for day in range(count)))

    def test_a_file_in_other_units_is_pointed_out(self):
        market = self.series((0, 80), ("1h", 120))
        tonnes = self.series((0, 0.6), ("1h", 0.8), name="tonnes.csv")
        self.cost(market, 0, 1, "--carbon", tonnes)
        self.assertRegex(self.notes, "about 100.* for a kWh.*scale=0.001.*0.7.* grams.*scale=1000")
        self.cost(f"{market}:scale=0.001", 0, 1, "--carbon", f"{tonnes}:scale=1000")
        self.assertNotIn("scale=", self.notes)

    def test_files_as_they_are_saved(self):
        rows = ["2023-01-01T01:00+01:00,-5.5", "2023-01-01T00:15Z,10", "2023-01-01T02:00+01:00,20"]
        plain = "\n".join(rows) + "\n"
        files = {"bom.csv": "\ufeffDate,Price\r\n" + plain.replace("\n", "\r\n"),
                 "packed.csv.gz": gzip.compress(b"when,eur\n" + plain.encode()),
                 "wide.csv": "time,price,carbon\n" + plain.replace("\n", ",300\n"),
                 "bare.csv": plain,
                 "german.csv": "Preise\nDate;Preis\n" + plain.replace(",", ";").replace(".", ","),
                 "unix.csv": "t,p\n1672531200,-5.5\n1672532100,10\n1672534800,20\n"}
        for name, content in files.items():
            self.write(name, content)
            self.assertEqual(self.cost(f"{name}:scale=0.1", unix("2023-01-01T00:00Z"), 1.5),
                             1.6125, name)

    def test_the_hour_that_clocks_repeat(self):
        times = ["01:30", "02:00", "02:30", "02:00", "02:30", "03:00"]
        price = self.series(*((f"2023-10-29 {time}", 2 ** i) for i, time in enumerate(times)))
        start = unix("2023-10-29T00:30Z")
        self.assertEqual(self.cost(f"{price}:timezone=Europe/Berlin", start, 1.5), (4 + 8 + 16) / 2)
        self.assertEqual(self.cost(price, start, 1.5, "--timezone", "Europe/Berlin"), 14)
        self.fails(*self.arguments(price, start, 1), saying=["series.csv:5", "timezone="])

    def test_a_tariff_by_the_time_of_day_is_on_the_sites_clocks(self):
        price = self.series(("07:00", 3), ("22:00", 1))
        start = unix("2025-01-10T05:00+01:00")
        self.assertEqual(self.cost(price, start, 3, "--timezone", "Europe/Oslo"), 1 + 1 + 3)
        self.assertEqual(self.cost(price, start, 48), 2 * (15 * 3 + 9))

    def test_one_that_does_not_cover_the_log_is_refused_or_lined_up(self):
        price, monday = self.days("2020-01-01", 366), unix("2023-06-05T12:00Z")
        self.fails(*self.arguments(price, monday, 1),
                   saying=["does not cover", "2020-01-01", "2023-06-05 12:00", "align=week"])
        self.assertEqual(self.cost(f"{price}:align=week", monday, 1), 152)
        self.assertIn("falls on its 2020-06-01 12:00", self.notes)
        self.assertEqual(self.cost(f"{price}:align=week,repeat=52w", monday, 1), 152)
        self.assertEqual(self.cost(f"{price}:align=start", monday, 25), 1)
        self.assertEqual(self.cost(f"{price}:start=2020-01-11T23:00", monday, 2), 10 + 11)
        self.assertEqual(self.cost(f"{price}:hold=yes", monday, 1), 365)
        self.assertEqual(self.cost(f"{price}:repeat=1w", monday, 1), 5)
        self.fails(*self.arguments(f"{price}:hold=yes", 0, 1), saying="does not cover")

    def test_a_log_with_no_dates_begins_on_a_monday(self):
        self.assertEqual(self.cost(self.days("2020-01-01", 30) + ":align=week", 25 * HOUR, 1), 6)
        self.assertIn("start of a Monday", self.notes)

    def test_running_past_the_end_is_counted_and_noted(self):
        self.assertEqual(self.cost(self.series((0, 1), ("1h", 2)), 0, 4), 7)
        self.assertIn("last value is assumed for 50.0% of the energy", self.notes)
        self.assertIn("ends 2h before the jobs can", self.notes)

    def test_a_gap_and_a_stray_repeat_are_noted(self):
        rows = [(f"{hour}h", 1) for hour in [*range(1100), *range(1200, 1300)]]
        self.assertEqual(self.cost(self.series(rows[0], ("0h", 7), *rows[1:]), 0, 2), 8)
        self.assertIn("no row for 4d 5h before line 1103", self.notes)
        self.assertIn("repeats a time in 1 row, first in line 3", self.notes)

    def test_faulty_files_and_settings(self):
        for content, settings, saying in [
                ("time,a\n0,1\n0,2\n", "", "p.csv:3: column 'time': '0' is not after"),
                ("time,a\n0,1\n60,\n", "", "p.csv:3: column 'a': the cell is empty"),
                ("time,a\n0,1\n2020-01-01,2\n", "", "another kind of time"),
                ("time,a\nsoon,1\n", "", "'soon' is not a time"),
                ("time,a\n01/02/2020,1\n", "", "ambiguous"),
                ("time,a\n", "", "there is no row"),
                ("time,a,b\n0,1,2\n", "", "column=NAME with one of 'a', 'b'"),
                ("time,a\n0,1\n", ":align=week", "has no dates"),
                ("time,a\n2020-01-01,1\n2020-01-02,2\n", ":repeat=1w", "less than repeat")]:
            self.write("p.csv", content)
            self.fails(*self.arguments(f"p.csv{settings}", 0, 1), saying=saying)
        self.fails(*self.arguments("p.csv:scal=2", 0, 1), saying="scale", status=2)

    def test_a_file_goes_with_its_scenario_and_a_number_stays_one(self):
        content = "time,a,b\n0,1,2\n"
        self.write("in/p.csv", content)
        self.write("in/s.json", {"electricity-price": "p.csv:column=b", "carbon": 300})
        result = self.json("run", self.log((0, HOUR, 1)), *self.machine(1, 1, 1000, 0),
                           "--scenario", "in/s.json")
        self.assertEqual(result["runs"][0]["energy"]["cost"], 2)
        self.assertEqual(result["scenario"]["carbon"], 300)
        self.assertIn({"path": "in/p.csv", "sha256": hashlib.sha256(content.encode()).hexdigest()},
                      result["input"]["files"])

    def test_a_sweep_does_not_reuse_runs_of_a_series_that_has_changed(self):
        self.write("study.json", {"scenario": {"log": str(self.log((0, HOUR, 1))),
                                               "machine": str(self.machine(1, 1, 1000, 0)[1]),
                                               "electricity-price": "series.csv"},
                                  "vary": {"electricity-price.scale": [2]}})
        for value in 1, 3:
            self.series((0, value))
            self.batchlab("sweep", "study.json", "--out", "out")
            self.assertEqual(float(self.rows("out/runs.csv")[0]["energy.cost"]), 2 * value)
