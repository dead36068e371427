"""The line that shows a terminal what a command is doing."""
import os
import pty
import subprocess

from support import BATCHLAB, TestCase

LOG = b"job_id,submit,runtime,cores\na,0,10,2\n"
ERASE = b"\r\x1b[K"


def read_terminal(screen, until):
    """What the terminal is sent up to `until`, or up to the end of the program."""
    seen = b""
    try:
        while not (until and until in seen):
            seen += os.read(screen, 4096)
    except OSError:
        pass
    return seen


class Progress(TestCase):
    def start(self, *arguments):
        """With a terminal for its standard error, and a log that comes only when we send it."""
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        process = subprocess.Popen([BATCHLAB, *arguments, "-"], cwd=self.folder, stderr=terminal,
                                   stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        os.close(terminal)
        return process, screen

    def test_slow_work_shows_a_line_which_is_erased_before_anything_else_is_said(self):
        commands = (["run", "--procs", "2"], ["inspect"], ["charge"], ["convert", "-o", "a.csv"],
                    ["explain", "--procs", "2", "--job", "a"])
        for process, screen in [self.start(*command) for command in commands]:
            seen = read_terminal(screen, until=b"so far")
            result, _ = process.communicate(LOG)
            seen += read_terminal(screen, until=None)
            self.assertEqual(process.returncode, 0, seen)
            self.assertRegex(seen, rb"^(\rReading, \w+ so far\x1b\[K)+\r\x1b\[K")
            self.assertNotIn(b"\x1b", seen.rpartition(ERASE)[2] + result)
