"""What a reader must know before trusting a result, and that it reaches them."""
import support


class Notes(support.TestCase):
    def test_they_reach_standard_error_whatever_takes_standard_output(self) -> None:
        log = self.swf([(0, 10, 2), (0, 10, 9), (0, -1, 1)], procs=4)
        for mode in "--jobs-out=-", "--utility-out=-", "--report=-", "--format=csv":
            done = self.batchlab("run", log, mode)
            self.assertIn("Rejected 1 job", done.stderr)
            self.assertIn("Cleaning dropped 1 of 3 records", done.stderr)
            self.assertNotIn("note:", done.stdout)
