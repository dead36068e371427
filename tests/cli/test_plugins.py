"""Plug-ins and the library's C examples, built as their comments say."""
import subprocess

from support import BATCHLAB, ROOT, SANITIZED, TestCase

EASY = ROOT / "examples/plugin/easy.c"
POLICY = """#include <batchlab.h>
static bool schedule(void *state, bl_view *view, bl_error *error) { %s return true; }
static const bl_policy mine = {.component.name = "mine", .schedule = schedule,
                               .guarantee = BL_GUARANTEES_OLDEST};
BL_PLUGIN(mine);
"""
EACH = ("for (const bl_request *job = bl_view_waiting(view), *next; job; job = next)"
        "{ next = bl_view_next(job); %s }")


class Plugins(TestCase):
    def plugin(self, text):
        self.compile(self.write("mine.c", text), "-shared", "-fPIC", "-o", "mine.so")
        return "plugin:path=mine.so"

    def assert_same_starts(self, *arguments):
        self.batchlab("compare", *arguments, "--policy", "easy", "--check", "--jobs-out", "j.csv",
                      "--policy", self.plugin(EASY.read_text()))
        starts = [(row["starting_time"], row["nodes"]) for row in self.rows("j.csv")]
        self.assertTrue(starts[:len(starts) // 2] == starts[len(starts) // 2:])

    def test_the_example_gives_easys_schedule_on_kth(self):
        self.assert_same_starts(self.data("swf/KTH-SP2-1996-2.1-cln.swf.gz"))

    def test_the_example_gives_easys_schedule_on_a_cluster(self):
        self.assert_same_starts("--generator", "mixed:jobs=5000,load=1.1", "--machine", "mixed")

    def test_its_parameters_are_parsed_like_a_built_in_ones(self):
        policy = self.plugin(EASY.read_text())
        one, many = self.json("compare", "--first", 3000, "--policy", policy,
                              "--policy", "plugin:depth=8,label=Deep,path=mine.so")["runs"]
        self.assertEqual(many["policy"], "Deep")
        self.assertNotEqual(one["wait"], many["wait"])
        self.fails("run", "--policy", f"{policy},dept=2", saying="did you mean 'depth'")
        self.fails("run", "--policy", f"{policy},depth=0", saying="out of range")

    def test_each_kind_of_bad_file_has_its_own_message(self):
        for short in "mine.so", "plugin:mine.so":
            self.fails("run", "--policy", short, saying="write plugin:path=mine.so", status=2)
        self.fails("run", "--policy", "plugin:path=absent.so", saying="absent.so: No such file")
        self.fails("run", "--policy", f"plugin:path={EASY}", saying="cc -shared -fPIC")
        self.fails("run", "--policy", self.plugin("int x;"), saying="not a batchlab plug-in")
        newer = "#include <batchlab.h>\nconst bl_plugin batchlab_plugin = {99, 0};"
        self.fails("run", "--policy", self.plugin(newer), saying="built for plug-in ABI 99")

    def test_a_wrong_decision_names_the_policy_the_time_and_the_job(self):
        log = self.swf([(0, 10, 6), (3, 10, 8), (4, 50, 2)])
        for body, saying in [
                (EACH % "bl_view_start(view, job);", "3 s: job 2 was started but does not fit"),
                (EACH % "bl_view_start(view, job); bl_view_start(view, job);", "started twice"),
                ("bl_request made_up = {0}; bl_view_start(view, &made_up);", "is not waiting"),
                ("", "job 1 is left waiting for ever"),
                (EACH % "bl_view_try_start(view, job);", "job 2: it was due to start by 10 s"),
                ("return false;", "failed without a message")]:
            self.fails("run", log, "--check", "--policy", self.plugin(POLICY % body),
                       saying=["plugin:path=mine.so", saying])

    def test_the_library_examples_agree_with_the_program(self):
        if SANITIZED:
            self.skipTest("the examples are not built with the sanitizers")
        for name, options in [("loads", ["--load", 0.8]), ("steps", ["--policy", "fcfs"])]:
            self.compile(ROOT / f"examples/library/{name}.c", f"-L{BATCHLAB.parent}", "-lbatchlab",
                         f"-Wl,-rpath,{BATCHLAB.parent}", "-o", name)
            wait = self.json("run", *options)["runs"][0]["wait"]["mean"]
            self.assertIn(f"mean wait {wait:.0f} s",
                          subprocess.check_output(self.folder / name, text=True))

    def test_examples_are_short(self):
        for folder in ("plugin", "library", "python"):
            for example in (ROOT / "examples" / folder).glob("*.*"):
                self.assertLess(len(example.read_text().splitlines()), 60, example)
