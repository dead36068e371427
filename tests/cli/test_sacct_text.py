"""sacct quotes nothing, so free text can hold its delimiter and line breaks."""
import itertools
import re

from test_readers import ReaderCase

VALUES = {"Cluster": "c", "User": "ann", "Account": "phy", "Partition": "cpu", "QOS": "high",
          "Submit": "1740960000", "Eligible": "1740960000", "Start": "1740960060",
          "End": "1740963660", "ElapsedRaw": "3600", "Suspended": "00:00:00", "TimelimitRaw": "120",
          "State": "COMPLETED", "NNodes": "1", "NCPUS": "4", "ReqMem": "1000M", "ReqTRES": "cpu=4",
          "AllocTRES": "billing=9,cpu=4,mem=1000M,node=1", "Flags": "SchedMain", "NodeList": "n1",
          "JobName": "sim", "SubmitLine": "sbatch run.sh"}
NAMES = ["sim", "a|b", "|", "a||b|", "1|2|3", "a\nb", "a|b\nc|d", "\n", '"', "é|" * 40,
         "x\nJobID|User"]
CONSTRAINTS = ["", "fast", "fast|big|new"]
COMMANDS = ["sbatch run.sh", "/usr/bin/sbatch --wrap a | b || c", "sbatch --wrap " + "x|" * 900,
            "sbatch --wrap case $1 in\n1|2) a;;\n\n3) b;;\nesac\n",
            "sbatch --wrap sacct -o\nJobID,Submit,Elapsed,NCPUS", "srun a\n" + "b | " * 50]
SIX_COLUMNS = "JobID|Submit|ElapsedRaw|NCPUS|State|JobName\n"


def export(columns: list[str], jobs: list[dict[str, str]], delimiter: str = "|") -> str:
    rows = [[{**VALUES, "JobID": str(number), **job}.get(name, "") for name in columns]
            for number, job in enumerate(jobs, 1)]
    return "".join(delimiter.join(row) + "\n" for row in [columns, *rows])


class FreeText(ReaderCase):
    def recommended(self):
        advice = self.fails("inspect", self.write("bare", "JobID|State\n"), saying="sacct -a")
        return re.search(r" -o (\S+)", advice.stderr).group(1).split(",")

    def test_the_recommended_export_keeps_every_job(self):
        ours = [name for name in self.recommended() if name != "SubmitLine"]
        jobs = [{"JobName": name, "Constraints": wanted, "SubmitLine": command, "Comment": name}
                for name, wanted, command in itertools.product(NAMES, CONSTRAINTS, COMMANDS)]
        for columns in (ours, [*ours, "SubmitLine"], [*ours, "SubmitLine", "Comment"],
                        [*ours[:-1], "SubmitLine", "Priority", ours[-1]]):
            with self.subTest(columns[-3:]):
                log = self.write("log", export(columns, jobs))
                self.assertEqual(self.jobs("job_id user qos wait runtime cores billing", log),
                                 [(n, "ann", "high", 60, 3600, 4, 9)
                                  for n in range(1, len(jobs) + 1)])
                self.assertEqual([job["features"] for job in self.rows("read.csv")],
                                 [job["Constraints"] for job in jobs])
                self.assertEqual(self.dropped(log), {})

    def test_a_name_is_told_from_its_neighbours(self):
        job = {"JobName": "a|b", "Constraints": "x|y", "SubmitLine": "sbatch -J a|b"}
        for more in [], ["SubmitLine"]:
            log = self.write("log", export(list(dict.fromkeys(self.recommended() + more)), [job]))
            self.assertEqual(self.jobs("app features", log), [("a|b", "x|y")])
            self.assertEqual(self.json("inspect", log)["input"]["adjusted"], {})

    def test_all_fields_in_order_of_name(self):
        columns = sorted([*VALUES, "JobID", "AdminComment", "AssocID", "BlockID", "Comment",
                          "Constraints", "Container", "Layout", "McsLabel", "WCKey", "WorkDir"])
        job = {"JobName": "one|two", "Constraints": "a|b|c", "SubmitLine": "sbatch --wrap x | y"}
        log = self.write("log", export(columns, [{}, job]))
        self.assertEqual(self.jobs("app user cores", log),
                         [("sim", "ann", 4), ("one|two", "ann", 4)])

    def test_a_line_break_after_enough_delimiters_to_fill_the_row(self):
        columns = ["JobID", "Submit", "JobName", "ElapsedRaw", "NCPUS"]
        log = self.write("log", export(columns, [{"JobName": "a|b|c\nd"}, {}]))
        self.assertEqual(self.jobs("app runtime", log), [("a|b|c d", 3600), ("sim", 3600)])

    def test_a_row_whose_user_is_in_doubt_is_left_out(self):
        columns = ["JobID", "Submit", "ElapsedRaw", "NCPUS", "JobName", "User", "Comment"]
        log = self.write("log", export(columns, [{}, {"JobName": "a|b", "Comment": "c"}]))
        self.assertEqual(self.dropped(log), {"bad_row": 1})

    def test_a_quote_that_is_never_closed_is_text(self):
        jobs = [{"JobName": '"a'}, {}, {}]
        log = self.write("log", export(SIX_COLUMNS.strip().split("|"), jobs, "\t"))
        self.assertEqual(self.jobs("app", log), [('"a',), ("sim",), ("sim",)])

    def test_a_row_that_is_cut_short_is_not_taken_for_text(self):
        log = SIX_COLUMNS + "1|1740960000|60|4|FAILED|a\n2|17409\n3|1740960000|60|4|FAILED|c\n"
        self.assertEqual(self.jobs("app", self.write("log", log)), [("a",), ("c",)])
        self.assertEqual(self.dropped("log"), {"bad_row": 1})

    def test_nor_is_a_row_full_of_bad_values(self):
        odd = dict.fromkeys(["Submit", "ElapsedRaw", "NCPUS"], "#VALUE!")
        log = self.write("log", export(SIX_COLUMNS.strip().split("|"), [{}, odd]))
        self.assertEqual(self.dropped(log), {"bad_value": 1})
