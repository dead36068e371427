"""Allocation tables, the jobs CSV's further columns, and usage totals."""
import math

from support import TestCase, read_csv

COMMAND = "RESOURCE_PARAMS_COMMAND"
GIB = 2**30
JOBS = """job_id,submit,runtime,cores,limit,memory,cpu_time,peak_memory,bytes_read,after,think,\
name,samples
a,0,1h,2,2h,4G,1h,1G,1000,,,align,10
b,10,2h,4,3h,8G,,6G,500,a,30,align,20
c,20,1h,1,1h,,,,,a&b&gone,,other,
"""


class RequestCase(TestCase):
    def rules(self, *allocations, names=("default", "align")):
        rows = [f'{name},{COMMAND},"{text}"\n' for name, text in zip(names, allocations)]
        return self.write("rules.csv", "name,job_type,allocation\n" + "".join(rows))

    def request(self, allocation, **values):
        settings = [f"--set={name}={value}" for name, value in values.items()]
        return self.json("request", "--rules", self.rules(allocation), *settings)


class Tables(RequestCase):
    def test_falling_back_to_the_default_row_is_reported(self):
        request = "request", "--rules", self.rules("-n 1", "-n 2"), "--name"
        self.assertIn("no row named 'algin'", self.json(*request, "algin")["notes"][0])
        self.assertEqual(self.json(*request, "align")["notes"], [])

    def test_a_variable_that_the_rule_does_not_use_is_reported(self):
        notes = self.request("--mem {a}*1e9 --time {b}*60", a=1, b=2, c=3)["notes"]
        self.assertEqual(notes, ["The rule on line 2 has no {c}, so setting it changes nothing."])

    def test_vmem_is_ignored_and_a_row_with_nothing_else_is_reported(self):
        both = self.request("-l mem=2gb -l vmem=9gb")
        self.assertEqual((both["request"]["memory_bytes"], both["notes"]), (2 * GIB, []))
        for allocation in "-l vmem=9gb", "-l nodes=1:ppn=2,pvmem=9gb":
            result = self.request(allocation)
            self.assertIsNone(result["request"]["memory_bytes"])
            self.assertIn("line 2 gives only vmem", result["notes"][0])
        findings = self.json("request", "--rules", "rules.csv", "--lint")["findings"]
        self.assertEqual([finding["check"] for finding in findings], ["no_walltime", "vmem_only"])
        run = self.json("run", self.write("jobs.csv", JOBS), "--procs", 8, "--requests=rules.csv")
        self.assertIn("line 2 gives only vmem", " ".join(run["notes"]))

    def test_every_row_of_qiita_gives_what_it_says(self):
        table = self.data("charging/qiita_allocations.csv")
        rows = read_csv(table)
        self.assertEqual(len(rows), 52)
        for row in rows:
            _, queue, _, nodes, _, cores, scope, memory, _, time = row["allocation"].split()
            shares = 1 if scope == "--mem" else int(cores)
            result = self.json("request", "--rules", table, "--type", row["job_type"],
                               "--name", row["name"])
            self.assertEqual(result["request"], {
                "queue": queue, "nodes": int(nodes), "cores": int(cores),
                "memory_bytes": int(memory[:-2]) * GIB * shares,
                "walltime": int(time.split(":")[0]) * 3600})

    def test_both_spellings_agree(self):
        for text in ("-q q -l nodes=2:ppn=3 -l mem=12gb -l walltime=4:00:00",
                     "-q q -l nodes=2:ppn=3,pmem=2gb,walltime=14400",
                     "-p q -N 2 -n 6 --mem 6144 --time 240",
                     "--partition=q -N2 -c 3 --mem-per-cpu=2G -t 0-4 --nice=10"):
            self.assertEqual(self.request(text)["request"], {
                "queue": "q", "nodes": 2, "cores": 6, "memory_bytes": 12 * GIB, "walltime": 14400})

    def test_formulas_give_exact_bytes(self):
        for formula, expected in {
            "{samples}*1000": 27000,
            "(({samples}+{columns})*1000000)+4000000": 84000000,
            "{input_size}+(2*1e+9)": 2000000116,
            "2**3**2 + -{samples}**2 + 1000 * 2**-1": 283,
            "1 if {samples} < 5 else 2 if {samples} < 30 and {columns} >= 53 else 3": 2,
            "10 * (1/({samples}-27) if {samples} != 27 else 7) + max(1, 2 if 1 > 2 else 3)": 73,
            "600 + 3000*nlog({samples}*{columns})": round(600 + 3000 * math.log(27 * 53)),
        }.items():
            for option in "--mem ", "-l mem=":
                result = self.request(option + formula, samples=27, columns=53, input_size=116)
                self.assertEqual(result["request"]["memory_bytes"], expected, formula)

    def test_qiitas_rounding_is_shown(self):
        result = self.request("--mem {x}*1000 --time 90000.9 + 0*{x}", x=27)
        self.assertEqual(result["qiita"], {"memory": "26K", "time": "1-1:00:00"})

    def test_mistakes_name_the_rule(self):
        for formula, cause in {
            "{colums}*2": "unknown variable {colums}", "{x}-5": "at least 1",
            "1/({x}-5)": "division by zero", "min(9, 1/({x}-5))": "division by zero",
            "2({x}+1)": "* is missing", "x*2": "needs braces", "np.log({x})": "write nlog",
            "{x}^2": "write **", "({x}": "not closed", "{x} if 1": "no 'else'",
            "1 if 1 < {x} < 3 else 2": "two comparisons", "2G+{x}": "no units",
            "{x}*1e30": "limit", "1G --mem 2G": "twice", "1G --tme 4": "--time",
        }.items():
            self.fails("request", "--rules", self.rules("--mem " + formula), "--set", "x=5",
                       saying=["rules.csv:2: rule 'default'", cause])

    def test_lookup(self):
        rules = self.rules("-n 1", "-n 2")
        for name, cores in ("align", 2), ("Align", 1):
            result = self.json("request", "--rules", rules, "--name", name)
            self.assertEqual(result["request"]["cores"], cores)
        self.fails("request", "--rules", rules, "--type", "VALIDATOR", saying="unknown job type")
        self.fails("request", "--rules", self.rules("-n 1", names="a"), saying="no 'default'")
        self.fails("request", "--rules", self.rules("-n 1", "-n 2", names="aa"), saying="same name")

    def test_lint(self):
        rules = self.rules("--mem 1G -t 1:00:00", "--mem-per-cpu 2G", "--mem {x}*9 -t 9",
                           names="abc")
        findings = self.json("request", "--rules", rules, "--lint")["findings"]
        self.assertEqual([(finding["line"], finding["check"]) for finding in findings], [
            (3, "memory_per_core"), (3, "no_walltime"), (4, "bare_minutes"), (4, "memory_floor")])


class Workloads(RequestCase):
    def setUp(self):
        super().setUp()
        self.jobs = self.write("jobs.csv", JOBS)

    def run_jobs(self, *arguments):
        result = self.json("run", *arguments, "--procs", 8, "--jobs-out", "out.csv")
        return " ".join(result["notes"]), self.rows("out.csv")

    def test_a_table_sets_requests(self):
        rules = self.rules("-t 1:00:00", "-n 3 --mem 2G --time {samples}*100")
        notes, rows = self.run_jobs(self.jobs, "--requests", rules)
        self.assertIn("changed 2 of 3 jobs, leaving 2 short of time and 1 short of memory", notes)
        self.assertIn("1 got a default row", notes)
        self.assertEqual([(int(row["requested_number_of_resources"]), float(row["requested_time"]))
                          for row in rows], [(3, 1000), (3, 2000), (1, 3600)])
        self.fails("run", self.jobs, "--procs", 8, "--requests", self.rules("-t {samples}*9"),
                   saying=["job 'c'", "rule 'default'", "{samples}"])

    def test_files_may_have_different_columns(self):
        more = self.write("more.csv", "job_id,submit,runtime,cores,size,Samples\nd,30,5,1,7,40\n")
        self.batchlab("convert", self.jobs, more, "-o", "both.csv")
        self.assertEqual([(row["samples"], row["size"]) for row in self.rows("both.csv")],
                         [("10", ""), ("20", ""), ("", ""), ("40", "7")])

    def test_links_survive_conversion(self):
        self.batchlab("convert", self.jobs, "-o", "log.swf")
        self.batchlab("convert", "log.swf", "-o", "back.csv")
        self.assertEqual([(row["after"], row["think"]) for row in self.rows("back.csv")],
                         [("", ""), ("1", "30"), ("1&2", "0")])
        self.assertIn("ignores 1 link ", self.run_jobs(self.jobs, "--dependencies")[0])

    def test_usage_totals(self):
        self.assertEqual(self.json("inspect", self.jobs)["usage"], {
            "wall_hours": 4, "cpu_hours": 11, "gb_hours": 20, "gpu_hours": 0, "bytes_read": 1500,
            "bytes_written": None, "cpu_efficiency": 0.5, "memory_efficiency": 13 / 20,
            "peak_cores": 7, "peak_jobs": 3, "unreplayed_jobs": 0})
