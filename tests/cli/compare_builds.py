"""For `make compare-builds`: the program $BATCHLAB_OTHER gives the same bytes as $BATCHLAB."""
import os
from pathlib import Path

import tour
from support import BATCHLAB, TestCase

OTHER = Path(os.environ["BATCHLAB_OTHER"])


class Builds(TestCase):
    def test_results_and_files_are_equal(self):
        for command in tour.commands(self, jobs=1000):
            if command[0] == "run":
                command += ["--jobs-out", "each.csv"]
            with self.subTest(" ".join(command)):
                ours, theirs = (self.outcome([program, *command]) for program in (BATCHLAB, OTHER))
                self.assertEqual(ours.status, 0, ours.stderr)
                self.assertEqual(ours.stdout.splitlines(), theirs.stdout.splitlines())
                self.assertEqual([name for name in {*ours.files, *theirs.files}
                                  if ours.files.get(name) != theirs.files.get(name)], [])
