"""`--format csv` of the commands whose tables are not a row for each run."""
import csv
import io

import tour
from support import TestCase


class CsvResults(TestCase):
    def setUp(self):
        super().setUp()
        tour.prepare(self, jobs=1)

    def column(self, command, name):
        text = self.batchlab(*command.split(), "--format", "csv").stdout
        return [row[name] for row in csv.DictReader(io.StringIO(text))]

    def test_list_has_a_row_for_each_policy_and_the_tour_visits_them(self):
        self.assertEqual(set(self.column("list policies", "name")),
                         {*tour.POLICIES, "score", "plugin", "python", "recorded"})

    def test_capacity_has_a_row_for_each_point(self):
        command = "capacity jobs.csv --procs 64 --target wait.mean<1m --step 64 --max 128"
        self.assertEqual(self.column(command, "met"), ["false", "true"])

    def test_inspect_has_one_row_or_one_for_each_group(self):
        self.assertEqual(self.column("inspect sacct.txt", "input.jobs"), ["48"])
        self.assertEqual(self.column("inspect sacct.txt --by queue", "jobs"), ["17", "31"])

    def test_a_quote_and_a_request_have_one_row(self):
        quote = "charge --charging gadi --queue normal --cores 8 --walltime 5h"
        self.assertEqual(self.column(quote, "charge.total"), ["80"])
        self.assertEqual(self.column("request --rules rules.csv", "walltime"), ["43200"])

    def test_a_dry_run_has_a_row_for_each_run(self):
        self.assertEqual(self.column("sweep study.json --dry-run", "state"), ["to run"] * 8)
