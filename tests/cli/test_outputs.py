"""Each kind of output, when the disk is full, the reader has gone or the user interrupts."""
import os
import resource
import signal
import subprocess
import unittest

from support import BATCHLAB, HANG_SECONDS, SANITIZED, TestCase

# A command, and the name of the file that stands for {}.
WRITERS = [
    ("run log.swf --jobs-out {}", "out.csv"),
    ("run log.swf --jobs-out {}", "out.csv.gz"),
    ("run log.swf --utility-out {}", "out.csv"),
    ("run log.swf --report {}", "out.html"),
    ("run log.swf --figures figures", "figures/charges-1.svg"),
    ("inspect log.swf --report {}", "out.html"),
    ("validate log.swf --report {}", "out.html"),
    ("capacity log.swf --target wait.mean<1h --step 8 --report {}", "out.html"),
    ("convert log.swf -o {}", "out.csv"),
    ("convert log.swf -o {}", "out.swf.gz"),
    ("sweep study.json --out results", "results/summary.csv"),
    ("sweep study.json --out results", "results/report.html"),
]
PRINTERS = ["--version", "--help", "list", "run log.swf", "run log.swf --format json",
            "run log.swf --format csv", "run log.swf --jobs-out -", "run log.swf --report -",
            "convert log.swf -o -", "sweep study.json --dry-run"]


class OutputCase(TestCase):
    def setUp(self):
        super().setUp()
        self.log = self.swf([(7 * i, 90 + i, 1 + i % 8, 200, 1, 1, 0) for i in range(40)])
        self.write("study.json", {"vary": {"log": ["log.swf"], "policy": ["easy", "fcfs"]}})

    def attempt(self, command, name="", **options):
        return self.outcome([BATCHLAB, *command.format(name).split()], **options)

    def assert_fails(self, outcome, saying):
        self.assertEqual(outcome.status, 1, outcome.stderr)
        self.assertIn(saying, outcome.stderr)


class Files(OutputCase):
    def each_writer(self, prepare, saying, **options):
        """`prepare` makes what the command finds at its output's path. It must still be there."""
        for command, name in WRITERS:
            with self.subTest(command, name=name):
                path = self.folder / name
                path.parent.mkdir(exist_ok=True)
                prepare(path)
                before = path.lstat()
                outcome = self.attempt(command, name, **options)
                after = path.lstat()
                path.rmdir() if path.is_dir() else path.unlink()
                self.assert_fails(outcome, saying)
                self.assertEqual((after.st_ino, after.st_size), (before.st_ino, before.st_size))
                self.assertEqual([made for made in outcome.files if made.endswith(".part")], [])

    def test_a_full_device(self):
        self.each_writer(lambda path: path.symlink_to("/dev/full"), "No space left on device")

    def test_a_disk_that_fills_keeps_the_old_file(self):
        self.each_writer(lambda path: path.write_text("old"), "File too large",
                         limits={resource.RLIMIT_FSIZE: 100})

    @unittest.skipIf(SANITIZED, "the sanitizers must be the first library")
    def test_a_disk_that_fills_where_every_file_needs_a_name(self):
        self.each_writer(lambda path: path.write_text("old"), "File too large",
                         limits={resource.RLIMIT_FSIZE: 100},
                         env={**self.faults(), "NO_TMPFILE": "1"})

    def test_a_folder_in_the_way(self):
        self.each_writer(lambda path: path.mkdir(), "Is a directory")

    def test_a_symbolic_link_to_an_input(self):
        self.each_writer(lambda path: path.symlink_to(self.log), "is also an input")

    def test_a_hard_link_to_an_input(self):
        self.each_writer(lambda path: os.link(self.log, path), "is also an input")

    def test_a_path_that_not_even_root_can_write(self):
        for option in "--jobs-out", "--utility-out", "--report", "--figures":
            self.fails("run", self.log, option, "log.swf/out", saying="log.swf")
        self.fails("sweep", "study.json", "--out", "log.swf/out", saying="log.swf")

    def test_every_kind_of_input_is_protected(self):
        self.write("scenario.json", {"log": "log.swf"})
        self.write("slurm.conf", "Include nodes.conf\nPartitionName=p Nodes=ALL\n")
        self.write("nodes.conf", "NodeName=n CPUs=8\n")
        self.write("curves.csv", "job_id,turnaround,value\n1,60,1\n")
        for name in "scenario.json", "slurm.conf", "nodes.conf", "curves.csv":
            self.fails("run", "--scenario", "scenario.json", "--machine", "slurm.conf", "--utility",
                       "file:path=curves.csv", "--jobs-out", name, saying="is also an input")
        with self.log.open("a") as log:
            self.assert_fails(self.attempt("convert log.swf -o -", stdout=log), "is also an input")

    def test_two_outputs_need_two_files(self):
        for one, other in ("out", "./out"), ("-", "-"), ("-", "/dev/stdout"):
            self.fails("run", self.log, "--jobs-out", one, "--report", other, saying="both name")
        self.batchlab("run", self.log, "--jobs-out", os.devnull, "--report", os.devnull)


class StandardOutput(OutputCase):
    def test_a_full_disk(self):
        with open("/dev/full", "wb") as full:
            for command in PRINTERS:
                self.assert_fails(self.attempt(command, stdout=full),
                                  "standard output could not be written: No space left on device")

    def test_a_closed_pipe_ends_the_program_by_its_signal(self):
        reading, writing = os.pipe()
        self.addCleanup(os.close, writing)
        os.close(reading)
        for command in [*PRINTERS, "run log.swf --jobs-out - --utility-out out.csv"]:
            outcome = self.attempt(command, stdout=writing)
            self.assertEqual((outcome.status, outcome.files), (-signal.SIGPIPE, {}), command)
            self.assertNotIn("batchlab:", outcome.stderr)

    def test_no_file_stands_in_for_a_closed_stream(self):
        outcome = self.outcome(["sh", "-c", 'exec "$@" >&-', "sh", BATCHLAB, "run", self.log,
                                "--jobs-out", "jobs.csv", "--utility-out", "-"])
        self.assert_fails(outcome, "cannot be written")
        self.assertNotIn(b"turnaround,value", outcome.files.get("jobs.csv", b""))


class Signals(OutputCase):
    def interrupt(self, arguments, number, env):
        """Sends the signal while the program waits for more of a log, its outputs being open."""
        before = self.files()
        with subprocess.Popen([BATCHLAB, *arguments], cwd=self.folder, stdin=subprocess.PIPE,
                              env=self.environment_with(env),
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
                              ) as program:
            program.stdin.write(self.log.read_bytes() * 200)
            program.stdin.flush()  # more than a pipe holds, so the program is reading
            drafts = self.files() - before
            program.send_signal(number)
            self.assertEqual(program.wait(HANG_SECONDS), -number)
        self.assertEqual(self.files(), before)
        return drafts

    def test_nothing_is_left_even_by_a_kill(self):
        for number in signal.SIGINT, signal.SIGKILL:
            self.interrupt(["run", "-", "--jobs-out", "a.csv", "--report", "a.html"], number, {})
            self.interrupt(["convert", "-", "-o", "a.swf.gz"], number, {})

    @unittest.skipIf(SANITIZED, "the sanitizers must be the first library")
    def test_drafts_are_removed_where_every_file_needs_a_name(self):
        env = {**self.faults(), "NO_TMPFILE": "1"}
        arguments = ["run", "-", "--jobs-out", "a.csv", "--utility-out", "b.csv"]
        for number in signal.SIGINT, signal.SIGTERM:
            self.assertEqual(len(self.interrupt(arguments, number, env)), 2)
        outcome = self.attempt("run log.swf --jobs-out a.csv", env=env)
        self.assertEqual(outcome, self.attempt("run log.swf --jobs-out a.csv"))

    def test_an_interrupted_download_leaves_nothing(self):
        self.write("bin/curl", "#!/bin/sh\necho half\nkill -TERM $PPID\n").chmod(0o755)
        outcome = self.attempt(f"fetch sdsc-blue --mirror file://{self.folder}",
                               env={"PATH": str(self.folder / "bin")})
        self.assertEqual((outcome.status, outcome.files), (-signal.SIGTERM, {}))
