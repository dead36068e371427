"""The manual's ```sh blocks run as written, and its links lead somewhere."""
import os
import re
import shutil
import subprocess
import unittest

from support import BATCHLAB, HANG_SECONDS, ROOT, SANITIZED, TestCase

MANUAL = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)")
# Building, installing and downloading have tests of their own.
RUNNABLE = [page for page in MANUAL if page.name != "install.md"]
NOT_RUN = re.compile(r"^(make\b|sudo\b|.*\bpip install|\S*batchlab fetch +[^\s#])(.*\\\n)*.*$",
                     re.MULTILINE)
ARCHIVE_LOGS = ["SDSC-BLUE-2000-4.2-cln.swf.gz", "SDSC-SP2-1998-4.2-cln.swf.gz",
                "KTH-SP2-1996-2.1-cln.swf.gz"]


def blocks(page, language):
    return [body for tag, body in FENCED.findall(page.read_text("utf-8")) if tag == language]


def prose(page):
    return FENCED.sub("", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


class Pages(unittest.TestCase):
    def test_links_and_anchors_resolve(self):
        for page in [*MANUAL, ROOT / "CONTRIBUTING.md", ROOT / "examples/data/README.md"]:
            for path, anchor in LINK.findall(prose(page)):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors(target))

    def test_the_readme_lists_every_page(self):
        listed = {ROOT / path for path, _ in LINK.findall(prose(MANUAL[0]))}
        self.assertEqual(set(MANUAL[1:]) - listed, set())


@unittest.skipIf(SANITIZED, "the other tests run these commands under the sanitizers")
class Commands(TestCase):
    def setUp(self):
        """Stands in for an installation, and for logs that were fetched."""
        super().setUp()
        self.write("batchlab.pc", "Name: batchlab\nDescription: The checkout\nVersion: 0\n"
                                  f"Cflags: -I{ROOT}/include\n"
                                  f"Libs: -L{BATCHLAB.parent} -lbatchlab\n")
        self.environment = {**os.environ, "HOME": str(self.folder),
                            "PATH": f"{BATCHLAB.parent}{os.pathsep}{os.environ['PATH']}",
                            "XDG_CACHE_HOME": str(self.folder / ".cache"),
                            "PKG_CONFIG_PATH": str(self.folder),
                            "LD_LIBRARY_PATH": str(BATCHLAB.parent)}
        cache = self.folder / ".cache/batchlab"
        cache.mkdir(parents=True)
        for name in ARCHIVE_LOGS:
            self.batchlab("generate", "blue:jobs=1000", "-o", cache / name)
        self.batchlab("generate", "blue:jobs=9000", "-o", "log.swf")

    def folder_for(self, page):
        """The sample files, a log, the page's C code, and what a checkout offers after `make`."""
        folder = self.folder / page.stem
        shutil.copytree(ROOT / "examples/data", folder)
        shutil.copytree(ROOT / "examples", folder / "examples")
        shutil.copy(self.folder / "log.swf", folder)
        (folder / "build").symlink_to(BATCHLAB.parent)
        for source in blocks(page, "c")[:1]:
            (folder / "mine.c").write_text(source, "utf-8")
        return folder

    def test_every_shell_block_runs(self):
        scripts = {page: NOT_RUN.sub("", "".join(blocks(page, "sh"))) for page in RUNNABLE}
        self.assertIn("batchlab compare", scripts[ROOT / "README.md"])
        for page, script in scripts.items():
            with self.subTest(page=page.name):
                done = subprocess.run(["bash", "-euxo", "pipefail", "-c", script],
                                      cwd=self.folder_for(page), env=self.environment,
                                      stdin=subprocess.DEVNULL, capture_output=True, text=True,
                                      timeout=HANG_SECONDS, check=False)
                self.assertEqual(done.returncode, 0, done.stderr[-1500:])

    def test_every_command_is_in_the_reference(self):
        listing = self.batchlab("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
        reference = prose(ROOT / "docs/reference/commands.md")
        for line in listing.splitlines():
            self.assertIn(f"| `{line.split()[0]}", reference)

    def test_every_column_of_jobs_out_is_in_the_reference(self):
        header = self.batchlab("run", "--first", 1, "--jobs-out", "-").stdout.splitlines()[0]
        reference = prose(ROOT / "docs/reference/commands.md")
        for column in header.split(","):
            self.assertIn(f"`{column}`", reference)
