"""The catalog of metrics as users meet it."""
import csv
import subprocess
import sys

from support import BATCHLAB, ROOT, TestCase


class Catalog(TestCase):
    def test_the_manual_is_current(self):
        page = subprocess.run([sys.executable, ROOT / "scripts/metrics_page.py", BATCHLAB],
                              capture_output=True, text=True, check=True).stdout
        self.assertEqual((ROOT / "docs/metrics.md").read_text("utf-8"), page,
                         "run: scripts/metrics_page.py build/batchlab > docs/metrics.md")

    def test_the_list_explains_every_column_of_a_run(self):
        listed = self.batchlab("list", "metrics", "--format=csv").stdout.splitlines()
        meanings = {row["path"]: row["meaning"] for row in csv.DictReader(listed)}
        table = self.batchlab("list", "metrics").stdout.split()
        header = self.batchlab("run", "--first", 9, "--format=csv").stdout.splitlines()[0]
        for column in set(header.split(",")) - {"policy", "charge.unit"}:
            self.assertTrue(meanings[column])
            self.assertIn(column, table)
