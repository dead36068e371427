"""scripts/utility_study.py, on a tiny log."""
import shutil
import sys
from unittest import mock
from xml.etree import ElementTree

from support import BATCHLAB, ROOT, TestCase

sys.path.insert(0, str(ROOT / "scripts"))
import utility_study  # noqa: E402
from study import design, paired, replays  # noqa: E402


class UtilityStudyTest(TestCase):
    def test_the_interval_is_that_of_a_ratio_over_blocks(self):
        """Blocks gain 0 and 2 of 10 in turn: 10 points, with a standard error of 10 / sqrt(11)."""
        old = replays.Replay("old", [5] * 12, [10] * 12, 0)
        new = replays.Replay("new", [5, 7] * 6, [10] * 12, 0)
        self.assertEqual(str(paired.difference([new], [old])), "+10.0 ± 6.6")
        self.assertEqual(str(paired.difference([old, old], [new, new])), "−10.0 ± 4.7")
        self.assertAlmostEqual(paired.autocorrelation(new, old), -11 / 12)

    @mock.patch.object(design, "CONSTANTS", {"defaults": design.HONEST})
    def test_it_fills_the_page_and_resumes_without_replaying(self):
        self.batchlab("generate", "blue:jobs=60", "-o", "log.swf")
        log = design.Log("tiny", self.folder / "log.swf")
        page = self.folder / "utility-study.md"
        shutil.copy(ROOT / "docs/reference" / page.name, page)
        replayer = replays.Replayer(BATCHLAB, self.folder / "cache")
        utility_study.write(utility_study.Study(replayer, [log], []), self.folder)

        written = page.read_text("utf-8")
        self.assertNotIn("| KTH-SP2 | regular", written)
        self.assertNotRegex(written, r"\|\n[^|\n]", "a blank line must end each table")
        run = self.json("run", "log.swf", "--policy", "easy", "--load", 0.9)["runs"][0]
        self.assertIn(f"| tiny | heavy | {100 * run['utility']['share']:.1f} "
                      f"({run['wait']['max'] / 86400:.1f} d) |", written)
        for name in ("worth", "constants"):
            figure = ElementTree.parse(self.folder / f"images/utility-{name}.svg")
            self.assertTrue(figure.findall("{*}circle"))

        with mock.patch.object(replayer, "run", side_effect=AssertionError("it replayed")):
            utility_study.write(utility_study.Study(replayer, [log], []), self.folder)
        self.assertEqual(page.read_text("utf-8"), written)
