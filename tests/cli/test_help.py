"""Help, the man page, completion and the generated reference all cover every option."""
import re
import subprocess
import sys

from support import BATCHLAB, ROOT, TestCase

TABLE = re.findall(r'\{\{PARAM\(\w+, "([\w-]+)"', (ROOT / "app/scenario/options.c").read_text())
PAGES = ROOT / "docs/reference"


def flags(help_text: str) -> list[str]:
    return re.findall(r"^  (?:-\w, )?(--[\w-]+)", help_text, re.MULTILINE)


class WithCommands(TestCase):
    def helps(self, flag: str) -> dict[str, str]:
        commands = re.findall(r"^  (\w+) +[A-Z]", self.batchlab("--help").stdout, re.MULTILINE)
        self.assertLessEqual({"run", "calibrate", "list"}, set(commands))
        return {command: self.batchlab(command, flag).stdout for command in commands}


class Help(WithCommands):
    def test_it_fits_50_lines_of_80_columns_and_points_to_the_rest(self) -> None:
        for command, text in {"": self.batchlab("--help").stdout, **self.helps("--help")}.items():
            with self.subTest(command):
                self.assertLessEqual(len(text.splitlines()), 50)
                self.assertLessEqual(max(map(len, text.splitlines())), 80)
                self.assertIn("--help-all", text)
                self.assertIn(f"\nExamples:\n  batchlab {command}", text)

    def test_it_shows_the_commands_own_options_and_those_of_its_examples(self) -> None:
        short = self.helps("--help")
        for command, full in self.helps("--help-all").items():
            with self.subTest(command):
                own = "".join(re.findall(r"\nOptions:\n.*?\n\n", full, re.DOTALL))
                examples = re.findall(r"--[\w-]+", full.split("Examples:")[1])
                self.assertLessEqual({*flags(own), *examples}, set(flags(short[command])))
                self.assertLess(set(flags(short[command])), set(flags(full)))

    def test_the_full_help_has_each_option_of_the_table_once(self) -> None:
        self.assertGreater(len(TABLE), 60)
        self.assertCountEqual(
            flags(self.batchlab("run", "--help-all").stdout),
            [f"--{name}" for name in (*TABLE, "replications", "scenario", "help", "help-all")])

    def test_the_ways_of_asking(self) -> None:
        short, full = (self.batchlab("tune", flag).stdout for flag in ("--help", "--help-all"))
        for line, expected in (("tune -h", short), ("help tune", short), ("--help-all tune", full),
                               ("help tune --help-all", full), ("tune --help-all -h", full),
                               ("tune missing.swf --nonsense --help-all", full)):
            with self.subTest(line):
                self.assertEqual(self.batchlab(*line.split()).stdout, expected)
        self.fails("run", "--", "--help-all", saying="--help-all")

    def test_an_option_that_it_leaves_out_is_still_suggested(self) -> None:
        self.assertNotIn("--checkpoint", self.batchlab("run", "--help").stdout)
        for typed, saying in (("--chekpoint", "did you mean --checkpoint?"),
                              ("--help-al", "did you mean --help-all?"),
                              ("--help=all", "--help takes no value")):
            self.fails("run", typed, status=2, saying=[saying, "--help-all for every option"])


class Coverage(WithCommands):
    def test_completion_offers_every_option(self) -> None:
        script = self.batchlab("--bash-completion").stdout + """
            COMP_WORDS=(batchlab "$0" --) COMP_CWORD=2; _batchlab; echo "${COMPREPLY[@]}" """
        for command, full in self.helps("--help-all").items():
            with self.subTest(command):
                offered = subprocess.check_output(["bash", "-c", script, command], text=True)
                self.assertCountEqual(offered.split(), flags(full))

    def test_the_man_page_has_every_option(self) -> None:
        page = self.batchlab("--man").stdout.replace("\\-", "-").replace(".B \\&", "  ")
        sections = {text.split()[0]: text for text in page.split(".SS batchlab ")[1:]}
        for command, full in self.helps("--help-all").items():
            with self.subTest(command):
                self.assertCountEqual(flags(sections[command]), flags(full))

    def test_the_reference_has_every_option_component_and_parameter(self) -> None:
        options = (PAGES / "options.md").read_text("utf-8")
        for command, full in self.helps("--help-all").items():
            self.assertIn(f"\n### {command}\n", options)
            for flag in flags(full):
                self.assertRegex(options, rf"\n\| `(-\w, )?{flag}[ `]")
        components = (PAGES / "components.md").read_text("utf-8")
        for each in self.json("list")["components"]:
            self.assertIn(f"\n| `{each['name']}` |", components)
            section = components.partition(f"### `--{each['option']} {each['name']}`")[2]
            for parameter in each["parameters"]:
                self.assertIn(f"\n| `{parameter['name']}` |", section.split("\n#")[0])

    def test_the_generated_pages_are_current(self) -> None:
        subprocess.run([sys.executable, ROOT / "scripts/reference.py", BATCHLAB, self.folder],
                       check=True)
        self.assertEqual(self.files(), {"options.md", "components.md", "metrics.md"})
        for name in self.files():
            self.assertEqual((PAGES / name).read_text("utf-8"),
                             (self.folder / name).read_text("utf-8"), "run `make reference`")
