"""What the end-to-end tests share: they run the program as a user does, in a scratch folder."""
import csv
import gzip
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BATCHLAB = Path(os.environ.get("BATCHLAB", ROOT / "build/batchlab")).resolve()
DATA = Path(os.environ.get("BATCHLAB_DATA", ROOT / "../shared/data")).resolve()
SANITIZED = bool(os.environ.get("BATCHLAB_SANITIZED"))

SANITIZER_REPORT = re.compile(r"(ERROR|WARNING): \w+Sanitizer|:\d+:\d+: runtime error: ")
HANG_SECONDS = 600


def swf_line(number, submit, runtime, cores, limit=None, user=1, queue=1, wait=-1):
    """One finished job in the Standard Workload Format. By default its request is exact."""
    limit = runtime if limit is None else limit
    fields = (number, submit, wait, runtime, cores, -1, -1, cores, limit, -1, 1, user, 1, -1,
              queue, -1, -1, -1)
    return " ".join(map(str, fields))


def read_csv(path):
    """The rows of a CSV file, plain or gzip, as dictionaries."""
    opener = gzip.open if str(path).endswith(".gz") else open
    with opener(path, "rt", newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


class TestCase(unittest.TestCase):
    """Each test has its own `self.folder`, which is the program's working and home folder."""

    maxDiff = 4000

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="batchlab-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def batchlab(self, *arguments, status=0, stdin=b"", env=None):
        """Runs the program and expects `status`. The result has `stdout` and `stderr` as text."""
        command = [str(BATCHLAB), *map(str, arguments)]
        home = {"HOME": str(self.folder), "XDG_CACHE_HOME": str(self.folder / ".cache")}
        done = subprocess.run(command, cwd=self.folder, env={**os.environ, **home, **(env or {})},
                              input=stdin.encode() if isinstance(stdin, str) else stdin,
                              capture_output=True, timeout=HANG_SECONDS, check=False)
        done.stderr = done.stderr.decode(errors="replace")
        account = f"\n$ {' '.join(command)}\n{done.stderr}"
        self.assertIsNone(SANITIZER_REPORT.search(done.stderr), account)
        self.assertEqual(done.returncode, status, account)
        done.stdout = done.stdout.decode()
        return done

    def json(self, *arguments, **options):
        """Runs the program with `--format json` and returns the parsed result."""
        return json.loads(self.batchlab(*arguments, "--format", "json", **options).stdout)

    def fails(self, *arguments, saying, status=1, **options):
        """Expects no result, and a message that holds `saying`: a phrase or a list of them."""
        done = self.batchlab(*arguments, status=status, **options)
        self.assertEqual(done.stdout, "")
        for phrase in [saying] if isinstance(saying, str) else saying:
            self.assertIn(phrase, done.stderr)
        return done

    def data(self, name):
        """The path of a real input. Without the data folder the test ends here as skipped."""
        if not DATA.is_dir():
            self.skipTest(f"no folder {DATA}")
        return DATA / name

    def write(self, name, content):
        """Writes text, bytes, or a dictionary as JSON to a scratch file and returns its path."""
        if isinstance(content, dict):
            content = json.dumps(content)
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def swf(self, jobs, procs=8, name="log.swf"):
        """Writes a log of (submit, runtime, cores[, limit, user, queue, wait]), numbered from 1."""
        lines = [swf_line(number, *job) for number, job in enumerate(jobs, 1)]
        return self.write(name, "\n".join([f"; MaxProcs: {procs}", *lines, ""]))

    def rows(self, name):
        """The rows of a CSV file in the scratch folder, as dictionaries."""
        return read_csv(self.folder / name)
