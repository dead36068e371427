"""What the end-to-end tests share: they run the program as a user does, in a scratch folder."""
import collections
import csv
import gzip
import json
import os
import re
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = ROOT / "tests/cli/programs"
BATCHLAB = Path(os.environ.get("BATCHLAB", ROOT / "build/batchlab")).resolve()
DATA = Path(os.environ.get("BATCHLAB_DATA", ROOT / "../shared/data")).resolve()
SANITIZED = bool(os.environ.get("BATCHLAB_SANITIZED"))

SANITIZER_REPORT = re.compile(r"(ERROR|WARNING): \w+Sanitizer|:\d+:\d+: runtime error: ")
HANG_SECONDS = 600

Outcome = collections.namedtuple("Outcome", "status stdout stderr files")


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


def limiter(limits):
    """For `preexec_fn`: applies a dictionary such as {resource.RLIMIT_CPU: 10}."""
    def apply():
        for kind, most in limits.items():
            resource.setrlimit(kind, (most, most))
    return apply if limits else None


class TestCase(unittest.TestCase):
    """Each test has its own `self.folder`, which is the program's working and home folder."""

    maxDiff = 4000

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="batchlab-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def environment_with(self, env):
        home = {"HOME": str(self.folder), "XDG_CACHE_HOME": str(self.folder / ".cache")}
        return {**os.environ, **home, **(env or {})}

    def batchlab(self, *arguments, status=0, stdin=b"", env=None, limits=None):
        """Runs the program and expects `status`. The result has `stdout` and `stderr` as text."""
        command = [str(BATCHLAB), *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder, env=self.environment_with(env),
                              preexec_fn=limiter(limits),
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

    def outcome(self, command, env=None, limits=None, stdout=subprocess.PIPE):
        """Runs any program, however it ends. Files that it made are returned and then removed."""
        before = self.files()
        if limits:  # which would cut short the counts of `make coverage`
            env = {**(env or {}), "GCOV_PREFIX": os.devnull}
        done = subprocess.run(command, cwd=self.folder, env=self.environment_with(env),
                              preexec_fn=limiter(limits), stdin=subprocess.DEVNULL, stdout=stdout,
                              stderr=subprocess.PIPE, errors="replace", timeout=HANG_SECONDS,
                              check=False)
        self.assertIsNone(SANITIZER_REPORT.search(done.stderr), done.stderr)
        files = {}
        for name in self.files() - before:
            files[name] = (self.folder / name).read_bytes()
            (self.folder / name).unlink()
        return Outcome(done.returncode, done.stdout, done.stderr, files)

    def files(self):
        """The names of all files under the scratch folder."""
        return {os.path.relpath(os.path.join(folder, name), self.folder)
                for folder, _, names in os.walk(self.folder) for name in names}

    def compile(self, source, *options):
        subprocess.run([os.environ.get("CC", "cc"), "-O1", f"-I{ROOT}/include", source, *options],
                       cwd=self.folder, check=True)

    def faults(self):
        """Builds programs/faults.c, and returns the environment that preloads it."""
        self.compile(PROGRAMS / "faults.c", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", "faults.so")
        return {"LD_PRELOAD": str(self.folder / "faults.so")}

    def host(self):
        """Builds programs/host.c with the library, and returns its path."""
        self.compile(PROGRAMS / "host.c", f"-L{BATCHLAB.parent}", "-lbatchlab",
                     f"-Wl,-rpath,{BATCHLAB.parent}", "-o", "host")
        return self.folder / "host"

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
