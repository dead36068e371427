"""Results depend on the scenario alone. compare_builds.py does the same for compilers."""
import json
import subprocess
import unittest

import tour
from support import BATCHLAB, SANITIZED, TestCase


class Surroundings(TestCase):
    def turkish(self):
        """The environment of a locale with a decimal comma, in which I is not the capital of i."""
        subprocess.run(["localedef", "-i", "tr_TR", "-f", "ISO-8859-9", self.folder / "tr_TR"],
                       check=True)
        return {"LOCPATH": str(self.folder), "LC_ALL": "tr_TR", "TZ": "Pacific/Chatham"}

    def test_the_program_ignores_locale_and_time_zone(self):
        turkish = self.turkish()
        for command in tour.commands(self, jobs=50):
            with self.subTest(" ".join(command)):
                plain = self.outcome([BATCHLAB, *command], env={"LC_ALL": "C", "TZ": "UTC"})
                self.assertEqual(plain.status, 0, plain.stderr)
                self.assertEqual(self.outcome([BATCHLAB, *command], env=turkish), plain)

    @unittest.skipIf(SANITIZED, "the host is not built with the sanitizers")
    def test_the_library_ignores_its_hosts_locale_and_leaves_it_alone(self):
        turkish, host = self.turkish(), self.host()
        names = tour.prepare(self, jobs=50)
        self.write("bad.json", {"load": 0.00005})
        for name in names:
            with self.subTest(name):
                *plain, half = json.loads(self.outcome([host, name], env={"LC_ALL": "C"}).stdout)
                self.assertEqual(half, "0.5")
                self.assertEqual(json.loads(self.outcome([host, name], env=turkish).stdout),
                                 [*plain, "0,5"])
        self.assertIn("0.001", self.outcome([host, "bad.json"], env=turkish).stderr)

    def test_any_number_of_threads_gives_the_same_bytes(self):
        for name in tour.prepare(self, jobs=200):
            with self.subTest(name):
                one, many = (self.batchlab("compare", "--scenario", name, "--format", "json",
                                           "--threads", threads).stdout for threads in (1, 7))
                self.assertEqual(one, many)
