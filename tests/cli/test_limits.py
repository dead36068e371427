"""Past each limit of docs/reference/commands.md comes a refusal, within caps on memory and time."""
import gzip
import json
import resource

from support import SANITIZED, TestCase, swf_line

MIB = 1 << 20
TABLE = "job_id,submit,runtime,cores"
NODE = {"name": "n", "count": 1, "cores": 8}
PARTITION = "PartitionName=p Nodes=ALL\n"


class LimitCase(TestCase):
    def setUp(self):
        super().setUp()
        self.swf([(0, 10, 1), (100, 10, 1)])

    def refused(self, *arguments, saying, status=1, memory=256 * MIB):
        caps = None if SANITIZED else {resource.RLIMIT_AS: memory, resource.RLIMIT_CPU: 20}
        self.fails(*arguments, saying=saying, status=status, limits=caps)

    def refused_file(self, option, content, saying):
        self.refused("run", "log.swf", "--policy", "slurm", option, self.write("input", content),
                     saying=saying)

    def endless(self, start, filler=b"1"):
        """A gzip file that unpacks to a line of 4 GiB."""
        block = gzip.compress(filler * (16 * MIB // len(filler)))
        return self.write("endless.gz", gzip.compress(start.encode()) + block * 256)


class Files(LimitCase):
    def test_an_endless_line_in_a_log(self):
        for start in swf_line(1, 0, 1, 1) + "\n", f"{TABLE}\n", f'{TABLE}\n"', "JobID|Submit|":
            with self.subTest(start):
                self.refused("inspect", self.endless(start), saying=["endless.gz", "1 MiB"])
        self.refused("inspect", self.endless(""), saying="not a log in a known format")

    def test_an_endless_line_in_any_other_table(self):
        endless = self.endless("a=").read_bytes()
        for option in "--machine", "--shares", "--outages", "--grants", "--requests":
            with self.subTest(option):
                self.refused_file(option, endless, "1 MiB")

    def test_an_endless_quoted_cell(self):
        self.refused("inspect", self.endless(f'{TABLE}\n"', b"text\n"), saying="quote")

    def test_endless_json(self):
        endless = self.endless('{"jobs": [{"job_id": "')
        for command in ["run", "--scenario"], ["inspect", "--input-format", "sacct-json"], [
                "inspect", "--input-format", "batsim"]:
            self.refused(*command, endless, saying="256 MiB", memory=1024 * MIB)

    def test_json_depth(self):
        self.refused_file("--scenario", '{"log": ' + "[" * 100000, "nesting over 1000 deep")

    def test_columns(self):
        header = TABLE + "".join(f",c{i}" for i in range(2000))
        self.refused("inspect", self.write("wide.csv", f"{header}\n1,0,1,1\n"), saying="2000")

    def test_nested_batsim_profiles(self):
        self.write("loop.json", {
            "nb_res": 1, "jobs": [{"id": 1, "subtime": 0, "res": 1, "profile": "a"}],
            "profiles": {"a": {"type": "composed", "seq": ["a", "a"]}}})
        self.refused("inspect", "loop.json", saying="100")

    def test_rows_of_tables(self):
        self.refused_file("--outages", "start,duration,nodes\n" + "1h,1h,1\n" * 100001, "100000")
        rules = "".join(f"r{i},T,-n 1\n" for i in range(10001))
        self.refused_file("--requests", "name,job_type,allocation\n" + rules, "10000")
        self.refused_file("--apps", {"apps": [{"name": f"a{i}"} for i in range(1001)]}, "1000")
        self.refused_file("--charging", {"queues": [{"name": "q"}] * 10001}, "10000")


class Jobs(LimitCase):
    def test_number(self):
        for model in "blue", "lublin", "poisson", "mixed":
            self.refused("run", "--generator", f"{model}:jobs=200000001", saying="out of range",
                         status=2)
        self.swf([(3600 * hour, 10, 1, 10, hour % 9) for hour in range(2000)])
        self.refused("run", "log.swf", "--resample", "users:scale=1000,weeks=5000",
                     saying="the limit is 200,000,000")

    def test_values(self):
        for row, saying in [("1,0,1,1000000001,", "1,000,000,000"), ("1,0,1,1,65P", "64 PiB"),
                            ("1,0,10000000001,1,", "10^10"), ("1,1e300,1,1,", "submit"),
                            ("1,0,1," + "9" * 30 + ",", "cores")]:
            with self.subTest(row):
                self.refused("inspect", self.write("log.csv", f"{TABLE},memory\n{row}\n"),
                             saying=["log.csv:2", saying])

    def test_stretched_arrivals(self):
        self.swf([(0, 10, 1), (10**9, 10, 1)])
        self.refused("run", "log.swf", "--arrival-scale", 1000, saying="years")

    def test_a_backlog_that_would_overflow_the_clock(self):
        self.swf([(0, 10**10, 8)] * 20000)
        self.refused("run", "log.swf", saying="years")


class Machines(LimitCase):
    def test_size(self):
        self.refused("run", "log.swf", "--procs", 10**9 + 1, saying="out of range", status=2)
        for nodes, saying in [
                ([{**NODE, "count": 10**6}, {**NODE, "name": "m"}], "1000000 nodes"),
                ([{**NODE, "count": 2, "cores": 10**9}], "1000000000 cores"),
                ([{**NODE, "name": f"n{i}"} for i in range(4097)], "4096")]:
            self.refused_file("--machine", {"nodes": nodes}, saying)
        queues = [{"name": f"q{i}"} for i in range(4097)]
        self.refused_file("--machine", {"nodes": [NODE], "queues": queues}, "4096")

    def test_host_lists(self):
        for hosts in "n[1-999999999]", "n" + "[0-9]" * 20, "n[1-600000],m[1-600000]":
            with self.subTest(hosts):
                self.refused_file("--machine", f"NodeName={hosts}\n{PARTITION}", "1000000")

    def test_includes(self):
        self.refused_file("--machine", "Include input\n", "16 deep")
        for level in range(10):
            self.write(f"{level}.conf", f"Include {level + 1}.conf\n" * 10)
        self.write("10.conf", "")
        self.refused_file("--machine", "Include 0.conf\n", "1000 files")
        self.write("long.conf", f"# {'x' * 1000}\n" * 1000)
        self.refused_file("--machine", "Include long.conf\n" * 100, "64 MiB")

    def test_account_depth(self):
        rows = "".join(f"{' ' * depth}a{depth}||1\n" for depth in range(70))
        self.refused_file("--shares", "Account|User|RawShares\n" + rows, "64 deep")


class Questions(LimitCase):
    def test_formulas(self):
        for formula in "1+" * 1000 + "1", "(" * 50000:
            self.refused("run", "--policy", f"score:formula=\"{formula}\"", saying="2000", status=2)
            self.write("rules.csv", f"name,job_type,allocation\ndefault,T,--mem {formula}\n")
            self.refused("request", "--rules", "rules.csv", "--type", "T", saying="2000")

    def test_values_of_one_option(self):
        self.refused_file("--scenario", {"policy": ["easy"] * 10001}, "10000 values")

    def test_studies(self):
        seeds = list(range(10000))
        for study, saying in [({"vary": {"seed": seeds + [10000]}}, "10000 values"),
                              ({"vary": {"seed": seeds}, "replications": 11}, "100,000"),
                              ({"vary": {key: seeds[1:] for key in ("seed", "procs", "first")}},
                               "100,000")]:
            self.refused("sweep", self.write("study.json", json.dumps(study)), "--dry-run",
                         saying=saying)
        self.refused("run", "--replications", 100001, saying="out of range", status=2)
        self.refused("run", "--threads", 4097, saying="out of range", status=2)

    def test_capacity(self):
        target = ["--target", "wait.mean<1h"]
        self.refused("capacity", "log.swf", *target * 9, saying="at most 8", status=2)
        self.refused("capacity", "log.swf", *target, "--max", 10**9, "--exhaustive",
                     saying="100,000")
