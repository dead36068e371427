"""Runs a build's unit tests and the end-to-end tests of tests/cli side by side, and counts them."""
import argparse
import collections
import concurrent.futures
import functools
import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
import traceback
import unittest
from pathlib import Path

TESTS = Path(__file__).resolve().parent
END_TO_END = TESTS / "cli"
UNIT_TOTALS = re.compile(r"^unit: (\d+) passed, (\d+) failed, (\d+) skipped\n", re.MULTILINE)


def execute(command, **options):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, text=True, errors="replace", check=False,
                          **options)
    return done.returncode, done.stdout


def run_unit_file(program, name):
    """Runs the tests of one C file. A crash, or a leak found at exit, is a failure."""
    status, output = execute([program, name], cwd=TESTS.parent)
    totals = UNIT_TOTALS.search(output)
    passed, failed, skipped = map(int, totals.groups()) if totals else (0, 0, 0)
    if not failed and (status != 0 or not totals):
        failed = 1
        output += f"FAILED {name}: ended with status {status}\n"
    counts = collections.Counter(passed=passed, failed=failed, skipped=skipped)
    return counts, UNIT_TOTALS.sub("", output)


def execute_forked(name):
    """As `python -m unittest -v NAME`, without the cost of starting Python and importing again."""
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        child = os.fork()
        if child == 0:
            status = 1
            try:
                os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
                os.dup2(output.fileno(), 1)
                os.dup2(output.fileno(), 2)
                os.chdir(END_TO_END)
                result = unittest.main(None, argv=["unittest", "-v", name], exit=False).result
                status = int(not result.wasSuccessful() or result.testsRun == 0)
            except BaseException:
                traceback.print_exc()
            finally:
                sys.stdout.flush()
                sys.stderr.flush()
                os._exit(status)
        status = os.waitpid(child, 0)[1]
        output.seek(0)
        return status, output.read()


def run_end_to_end(name):
    """Runs one test method, or a module that would not load, in a process of its own."""
    status, output = execute_forked(name)
    if status != 0:
        return collections.Counter(failed=1), f"FAILED {name}\n{output}"
    skipped = re.search(r"^\S.* \.\.\. skipped (.*)", output, re.MULTILINE)
    if skipped:
        return collections.Counter(skipped=1), f"skipped {name}: {skipped[1]}\n"
    return collections.Counter(passed=1), ""


def names_in(suite):
    for test in suite:
        if isinstance(test, unittest.TestSuite):
            yield from names_in(test)
        else:
            yield test.id().removeprefix("unittest.loader._FailedTest.")


def find_tasks(build):
    """Pairs of a name and a function that returns counts and text to show."""
    for name in names_in(unittest.defaultTestLoader.discover(str(END_TO_END))):
        yield name, functools.partial(run_end_to_end, name)
    for path in sorted(TESTS.rglob("test_*.c")):
        name = str(path.relative_to(TESTS.parent))
        yield name, functools.partial(run_unit_file, build / "unit-tests", name)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with batchlab and unit-tests")
    parser.add_argument("--only", default="", metavar="REGEX",
                        help="only the C files and the Python tests whose names match")
    options = parser.parse_args()
    build = options.build.resolve()
    sys.dont_write_bytecode = True
    os.environ["BATCHLAB"] = str(build / "batchlab")
    if "BATCHLAB_DATA" in os.environ:
        os.environ["BATCHLAB_DATA"] = os.path.abspath(os.environ["BATCHLAB_DATA"])

    tasks = [task for name, task in find_tasks(build) if re.search(options.only, name)]
    totals = collections.Counter()
    with concurrent.futures.ProcessPoolExecutor(max(2, len(os.sched_getaffinity(0))),
                                                multiprocessing.get_context("fork")) as pool:
        for finished in concurrent.futures.as_completed([pool.submit(task) for task in tasks]):
            counts, text = finished.result()
            totals += counts
            print(text, end="", flush=True)
    if totals["skipped"]:
        print(f"{totals['skipped']} skipped")
    print(f"{totals['passed']} passed, {totals['failed']} failed")
    return 0 if tasks and not totals["failed"] else 1


if __name__ == "__main__":
    sys.exit(main())
