"""The checks of the source's structure, on small trees that break their rules."""
import shutil
import subprocess
import sys

from support import ROOT, TestCase


class Includes(TestCase):
    def test_each_layer_may_include_only_those_below_it(self):
        for source, header, complaint in [
                ("sim/a.c", "base/b.h", ""),
                ("app/cli/a.c", "app/report/b.h", ""),
                ("base/a.c", "batchlab/time.h", ""),
                ("base/a.c", "sim/b.h", "base may not include sim"),
                ("policies/a.c", "models/b.h", "policies may not include models"),
                ("app/measure/a.h", "app/report/b.h", "app/measure may not include app/report"),
                ("include/batchlab/a.h", "base/b.h", "include may not include base"),
                ("base/a.c", "../sim/b.h", "by its path from the root"),
                ("elsewhere/a.c", "base/b.h", "this folder has no place")]:
            with self.subTest(source=source, header=header):
                self.write(source, f'#include "{header}"\n')
                done = self.outcome([ROOT / "scripts/check_includes.sh", source])
                self.assertEqual(done.status, 1 if complaint else 0)
                self.assertIn(complaint, done.stdout)


class Lint(TestCase):
    def lint(self, files):
        if subprocess.run([ROOT / "scripts/packages.sh", "check", "lint"], capture_output=True,
                          check=False).returncode != 0:
            self.skipTest("the linters are not installed")
        shutil.copytree(ROOT / "scripts", self.folder / "scripts")
        for name, text in files.items():
            self.write(name, text)
        done = self.outcome(["scripts/lint.sh", *files])
        return done.status, done.stderr

    def test_it_fails_on_an_include_that_points_the_wrong_way(self):
        self.assertEqual(self.lint({"base/low.h": '#include "sim/high.h"\n'}),
                         (1, "lint failed: includes\n"))

    def test_it_fails_on_scripts_that_a_browser_would_refuse(self):
        status, said = self.lint({"a.js": "const tip = 1;\n", "b.js": "const tip = 2;\n"})
        self.assertEqual((status, said.splitlines()[-1]), (1, "lint failed: javascript"))

    def test_it_fails_on_a_circle(self):
        self.assertEqual(self.lint({"sim/a.h": '#include "sim/b.h"\n',
                                    "sim/b.h": '#include "sim/a.h"\n'}),
                         (1, "lint failed: circles\n"))


class Circles(TestCase):
    def check(self, files):
        for name, text in files.items():
            self.write(name, text)
        for name in files:
            if name.endswith(".c"):
                self.compile(name, "-c", "-o", name[:-1] + "o")
        return self.outcome([sys.executable, "-B", ROOT / "scripts/check_circles.py", ".", *files])

    def test_calls_in_one_direction_and_a_files_own_header_are_no_circle(self):
        done = self.check({"a.h": "int a(void);\n", "b.h": "int b(void);\n",
                           "a.c": '#include "a.h"\n#include "b.h"\nint a(void) { return b(); }',
                           "b.c": '#include "b.h"\nint b(void) { return 1; }'})
        self.assertEqual((done.status, done.stdout), (0, ""))

    def test_calls_through_a_shared_header_make_one(self):
        calling = '#include "both.h"\nint %s(void) { return %s(); }'
        done = self.check({"both.h": "int a(void), b(void);\n", "a.c": calling % ("a", "b"),
                           "b.c": calling % ("b", "a")})
        self.assertEqual(done.status, 1)
        self.assertIn("a.c uses b of b.c\n    b.c uses a of a.c\n", done.stdout)

    def test_so_do_includes_by_way_of_a_third_file(self):
        done = self.check({"a.h": "", "a.c": '#include "b.h"\nint a;', "b.h": '#include "c.h"\n',
                           "c.h": '#include "a.h"\n'})
        self.assertEqual(done.status, 1)
        self.assertIn("c.h includes a.h", done.stdout)
