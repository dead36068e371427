"""The manual's ```sh blocks run as written and print what the guides show, and its links work."""
import os
import re
import shutil
import subprocess
import unittest

from support import BATCHLAB, HANG_SECONDS, ROOT, SANITIZED, TestCase

README, DOCS = ROOT / "README.md", ROOT / "docs"
INDEX = DOCS / "reference/README.md"
REFERENCE = sorted(INDEX.parent.glob("*.md"))
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(DOCS.glob("*.md")), *REFERENCE,
         ROOT / "examples/data/README.md"]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)")
# Building, downloading and exporting have tests of their own. These scripts take the place of the
# programs that do them, so that no page reaches the network or a Slurm.
STAND_INS = {
    "make": "",
    "curl": "batchlab generate blue:jobs=9000 -o - 2>/dev/null | gzip -1",
    "batchlab-export-slurm": 'mkdir -p "$1/site" && cp "$SAMPLES/sacct.txt" "$1" && '
                             'cp "$SAMPLES/slurm.conf" "$SAMPLES/sshare.txt" "$1/site"',
}


def fenced(page):
    return FENCED.findall(page.read_text("utf-8"))


def blocks(page, language):
    return [body for tag, body in fenced(page) if tag == language]


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def links(page):
    """Each link within the project, as its file and its anchor."""
    return [((page.parent / path).resolve() if path else page, anchor)
            for path, anchor in LINK.findall(prose(page))]


def unwrapped(text):
    return " ".join(text.split())


class Pages(unittest.TestCase):
    def test_each_link_leads_to_one_place(self):
        headings = {page: anchors(page) for page in PAGES}
        for page in PAGES:
            for target, anchor in links(page):
                with self.subTest(page=page.name, link=f"{target}#{anchor}"):
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertEqual(headings[target].count(anchor), 1)

    def test_the_readme_and_the_index_list_every_page(self):
        for contents, pages in (README, {*DOCS.glob("*.md"), INDEX}), (INDEX, set(REFERENCE)):
            listed = {target for target, _ in links(contents)}
            self.assertEqual(pages - listed - {contents}, set())

    def test_the_source_names_only_pages_that_exist(self):
        folders = "app base examples include mk models packaging policies scripts sim workloads"
        files = [path for folder in folders.split() for path in (ROOT / folder).rglob("*")
                 if path.suffix in (".c", ".h", ".json", ".mk", ".py", ".sh")]
        named = {(path, page) for path in files
                 for page in re.findall(r"\bdocs/[\w/-]+\.md", path.read_text("utf-8"))}
        self.assertTrue(named)
        self.assertEqual([(path, page) for path, page in named if not (ROOT / page).exists()], [])


@unittest.skipIf(SANITIZED, "the other tests run these commands under the sanitizers")
class ShellCase(TestCase):
    def setUp(self):
        super().setUp()
        for name, script in STAND_INS.items():
            self.write(f"bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)

    def shell(self, script, folder):
        """Runs a script as if batchlab were installed, and returns its standard output."""
        environment = self.environment_with({
            "PATH": f"{self.folder}/bin:{BATCHLAB.parent}:{os.environ['PATH']}",
            "PKG_CONFIG_PATH": str(self.folder), "SAMPLES": str(ROOT / "examples/data")})
        done = subprocess.run(["bash", "-euxo", "pipefail", "-c", script], cwd=folder,
                              env=environment, stdin=subprocess.DEVNULL, capture_output=True,
                              encoding="utf-8", timeout=HANG_SECONDS, check=False)
        self.assertEqual(done.returncode, 0, done.stderr[-1500:])
        return done.stdout


class Guides(ShellCase):
    def walk(self, name):
        """From an empty folder. Each paragraph of a ```text block is from the commands before."""
        steps = fenced(DOCS / name)
        self.assertEqual({tag for tag, _ in steps}, {"sh", "text"})
        folder, printed = self.folder / "empty", ""
        folder.mkdir()
        for tag, body in steps:
            if tag == "sh":
                printed = self.shell(body, folder)
                continue
            for shown in body.split("\n\n"):
                if unwrapped(shown) not in unwrapped(printed):
                    self.fail(f"docs/{name} shows\n\n{shown}\n\nbut the output is\n\n{printed}")

    def test_comparing_policies(self):
        self.walk("comparing-policies.md")

    def test_utility_research(self):
        self.walk("utility-research.md")

    def test_planning_a_centre(self):
        self.walk("planning-a-centre.md")


class Reference(ShellCase):
    def folder_for(self, page):
        """The sample files, a log, the page's C code, and what a checkout offers after `make`."""
        folder = self.folder / page.relative_to(ROOT)
        shutil.copytree(ROOT / "examples/data", folder)
        (folder / "examples").symlink_to(ROOT / "examples")
        (folder / "build").symlink_to(BATCHLAB.parent)
        shutil.copy(self.folder / "log.swf", folder)
        for source in blocks(page, "c")[:1]:
            (folder / "mine.c").write_text(source, "utf-8")
        return folder

    def test_every_shell_block_runs(self):
        self.write("batchlab.pc", "Name: batchlab\nDescription: The checkout\nVersion: 0\n"
                                  f"Cflags: -I{ROOT}/include\n")
        self.batchlab("generate", "blue:jobs=9000", "-o", "log.swf")
        scripts = {page: "".join(blocks(page, "sh")) for page in [README, *REFERENCE]}
        self.assertIn("batchlab compare", scripts[README])
        for page, script in scripts.items():
            with self.subTest(page=str(page)):
                self.shell(script, self.folder_for(page))

    def test_every_command_is_listed(self):
        listing = self.batchlab("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
        reference = prose(DOCS / "reference/commands.md")
        for line in listing.splitlines():
            self.assertIn(f"| `{line.split()[0]}", reference)

    def test_every_column_of_jobs_out_is_listed(self):
        header = self.batchlab("run", "--first", 1, "--jobs-out", "-").stdout.splitlines()[0]
        reference = prose(DOCS / "reference/commands.md")
        for column in header.split(","):
            self.assertIn(f"`{column}`", reference)
