"""Running out of memory ends with a message, never with a crash or a different result."""
import os
import random
import re
import resource
import unittest

import tour
from support import BATCHLAB, ROOT, SANITIZED, TestCase

MESSAGE = re.compile(r"out\s+of\s+memory|Cannot\s+allocate\s+memory")
# Of the places that allocate, how many each command tries. See CONTRIBUTING.md.
SAMPLE = int(os.environ.get("ALLOCATIONS", 25))


@unittest.skipIf(SANITIZED, "the sanitizers have their own allocator")
class Memory(TestCase):
    def check_ending(self, outcome, whole):
        if outcome.status == 0:
            self.assertEqual(outcome.stdout, whole.stdout)
            self.assertEqual(outcome.files, whole.files)
            return
        self.assertEqual(outcome.status, 1, outcome.stderr)
        self.assertRegex(outcome.stderr, MESSAGE)
        # A sweep sums up the runs that it has, and says that others are missing.
        if "sweeping again" not in outcome.stderr:
            self.assertLessEqual(outcome.files.items(), whole.files.items())

    def fail_allocations(self, commands):
        faults = {**self.faults(), "LC_ALL": "C"}
        for command in commands:
            whole = self.outcome(command, env={**faults, "LIST_ALLOCATIONS": "1"})
            self.assertEqual(whole.status, 0, whole.stderr[-500:])
            numbers = re.findall(r"allocation (\d+)\n", whole.stderr)
            self.assertTrue(numbers)
            for number in random.Random(1).sample(numbers, min(SAMPLE, len(numbers))):
                with self.subTest(" ".join(map(str, command)), allocation=number):
                    env = {**faults, "FAIL_ALLOCATION": number, "MALLOC_PERTURB_": "165"}
                    self.check_ending(self.outcome(command, env=env), whole)

    def test_any_allocation_of_a_command_may_fail(self):
        self.fail_allocations([BATCHLAB, *command] for command in tour.commands(self, jobs=30))

    def test_any_allocation_of_a_reader_may_fail(self):
        seeds = ["logs/cancel", "pbs/deleted", "pbs/course", "pbs/qstat", "lsf/jobs",
                 "grid_engine/colons", "grid_engine/json", "sacct/cancelled", "sacct/json",
                 "sacct/free-text", "logs/bad-rows", "swf/parts", "logs/batsim-links"]
        logs = [self.write(seed, (ROOT / "tests/fuzz/seeds" / seed).read_bytes()[2:])
                for seed in seeds]  # the first two bytes are the fuzzer's own
        self.fail_allocations([BATCHLAB, "convert", log, "--replay-cancelled", "-o", "out.csv"]
                              for log in logs)

    def test_any_allocation_of_the_library_may_fail(self):
        host = self.host()
        names = tour.prepare(self, jobs=30)
        names.remove("formulas.json")  # see docs/reference/commands.md
        self.fail_allocations([host, name] for name in names)

    def test_threads_meet_a_cap_on_the_address_space(self):
        command = [BATCHLAB, "compare", "--generator", "poisson:jobs=100000", "--threads", "3",
                   "--policy", "easy", "--policy", "fcfs", "--policy", "score:formula=wait"]
        whole = self.outcome(command)
        statuses = set()
        for mebibytes in 20, 24, 28, 32, 40, 48, 56, 64, 1024:
            with self.subTest(mebibytes=mebibytes):
                outcome = self.outcome(command, limits={resource.RLIMIT_AS: mebibytes << 20})
                self.check_ending(outcome, whole)
                statuses.add(outcome.status)
        self.assertEqual(statuses, {0, 1})
